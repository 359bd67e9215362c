"""What the table of an instance shows, for each route of the theorem."""

from fractions import Fraction
from typing import NamedTuple

from .equations import HYPOTHESES

_RECURSION = "one-step closed-form reference-sum d-nonnegative telescoping 34 35 35-lower 36"


class Route(NamedTuple):
    steps: str  # the labels, in order
    summed_steps: str  # those that need every planting
    kappa: str  # the default
    hypotheses: str = HYPOTHESES
    weights: tuple[Fraction, ...] = ()  # a and b of the change of measure; any 0 < a < b is valid
    reference_tallies: tuple[str, ...] = ()  # the names of those of an `Outcome`


ROUTES = {
    "direct": Route(f"{_RECURSION} arm-count lemma-13 37 gain", "cauchy-schwarz", "1/5"),
    "last-arm": Route(
        f"{_RECURSION} credit credit-plays gain regret kl-bound change-of-measure",
        "disjoint-credit earlier-plays all-arms",
        "7/5",
        weights=(Fraction(1, 8), Fraction(5, 3)),
        reference_tallies=("U0", "M"),
    ),
    "two-sided": Route(
        f"{_RECURSION} gain regret kl-bound change-of-measure",
        "disjoint-arms earlier-plays earlier-plays-high all-arms",
        "1/2",
        hypotheses="0 < 2*eps <= delta <= 1/2",
        weights=(Fraction(1, 14), Fraction(3, 2)),
        reference_tallies=("M", "M_high"),
    ),
}
