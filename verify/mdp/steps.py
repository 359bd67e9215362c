"""What the table of an instance shows, for each route of the theorem."""

from collections.abc import Mapping
from typing import NamedTuple

from ..jao.routes import ROUTES
from .equations import HYPOTHESES

_RECURSION = "one-step closed-form reference-sum d-nonnegative telescoping 34 35 35-lower 36"


class Steps(NamedTuple):
    labels: str  # in order
    summed_labels: str  # those that need every planting
    parameters: Mapping[str, str]  # kappa's default; a and b, for which any 0 < a < b is valid
    hypotheses: str = HYPOTHESES
    reference_tallies: tuple[str, ...] = ()  # the names of those of an `Outcome`


STEPS = {
    "direct": Steps(
        f"{_RECURSION} arm-count lemma-13 37 gain", "cauchy-schwarz", ROUTES["direct"].parameters
    ),
    "last-arm": Steps(
        f"{_RECURSION} rises credited-plays gain one-arm kl-bound change-of-measure",
        "disjoint-credit early-plays all-arms",
        ROUTES["last-arm"].parameters,
        reference_tallies=("U0", "M"),
    ),
    "two-sided": Steps(
        f"{_RECURSION} gain one-arm kl-bound change-of-measure",
        "disjoint-arms early-plays early-plays-high all-arms",
        {"kappa": "1/2", "a": "1/14", "b": "3/2"},
        hypotheses="0 < 2*eps <= delta <= 1/2",
        reference_tallies=("M", "M_high"),
    ),
}
