"""The routes: which files of claims each is made of, and the numbers that it leaves free."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from ..kernel.theories import THEORIES
from ..kernel.theory import Theory


class Route(NamedTuple):
    name: str
    lemmas: tuple[str, ...]  # the files that hold whatever the claim's numbers are
    parameters: Mapping[str, str] = {}  # their defaults
    ranges: Mapping[str, tuple[Fraction, Fraction]] = {}  # in which to tune those beside kappa
    conditions: tuple[str, ...] = ()  # the files with further conditions on the numbers
    largest_kappa: Fraction | None = None

    @property
    def theory_name(self) -> str:
        return next(name for name, theory in THEORIES.items() if self.name in theory.routes)

    @property
    def theory(self) -> Theory:
        return THEORIES[self.theory_name]


_RECURSION = ("gadget", "recursion", "plays")
_WEIGHTS = {"a": (Fraction(1, 10**9), Fraction(99, 100)), "b": (Fraction(1001, 1000), Fraction(20))}

TWO_SIDED = Route(
    "two-sided", ("two-sided-gadget", "recursion", "two-sided", "depth", "two-sided-sizes")
)
_ROUTES = (
    Route(
        "direct",
        (*_RECURSION, "pinsker", "regret", "direct", "averaging", "corner"),
        {"kappa": "1/5"},
    ),
    Route(
        "sharp",
        (*_RECURSION, "divergence", "sharp", "averaging", "sharp-corner"),
        {"kappa": "1", "a": "1/8", "b": "7/4"},
        _WEIGHTS,
    ),
    Route(
        "printed",
        (*_RECURSION, "pinsker", "printed", "averaging", "corner"),
        {"kappa": "1/5"},
        conditions=("printed-conditions",),
        largest_kappa=Fraction(1, 4),
    ),
    Route(
        "last-arm",
        (*_RECURSION, "divergence", "regret", "last-arm", "averaging", "last-arm-corner"),
        {"kappa": "7/5", "a": "1/8", "b": "5/3"},
        _WEIGHTS,
    ),
    TWO_SIDED,
)
ROUTES = {route.name: route for route in _ROUTES}
