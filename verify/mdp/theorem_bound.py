"""The certified lower bound, beside the mean regret of an instance."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import NamedTuple

from ..kernel.model import JAO
from ..kernel.terms import Relation, Term
from ..kernel.two_sided import TWO_SIDED
from ..values import readable
from .equations import Check, check, holds, not_applicable
from .quadratic import Quadratic
from .reals import Real


class Theorem(NamedTuple):
    """What an instance needs of the theorem."""

    regime: Mapping[str, Term]  # the default numbers of its hypotheses
    certified: Callable[[str, Term], tuple[str, Fraction] | None]  # by route and kappa: who, and c


def theorem_bound(
    theorem: Theorem, route: str, kappa: Term | None, symbols: Mapping[str, Quadratic]
) -> tuple[Check, dict[str, Real]]:
    """The step `constant`, and the values that it adds."""
    if kappa is None:
        return not_applicable("constant", "the theorem sets eps from kappa", route), {}
    if outside := [each for each in _hypotheses(theorem, route) if not _meets(each, symbols)]:
        needs = " and ".join(map(str, outside))
        return not_applicable("constant", f"the theorem needs {needs}", route), {}
    if (certified := theorem.certified(route, kappa)) is None:
        reason = f"no route proves a constant at kappa = {kappa}"
        return not_applicable("constant", reason, route), {}
    prover, constant = certified
    note = f"route {prover} proves c = {readable(constant)}; a single planting may be below it"
    result = check("constant", {**symbols, "c": Quadratic.of(constant)}, note, route)
    return result, {"constant": Quadratic.of(constant), "bound": result.sides["right"]}


def _hypotheses(theorem: Theorem, route: str) -> list[Relation]:
    """In the default regime. One that has kappa in it is how eps was chosen."""
    if route == "two-sided":
        return list(TWO_SIDED.theorems["dsat"].statement.hypotheses)
    hypotheses = JAO.theorems["arms"].statement.substitute(theorem.regime).hypotheses
    return [each for each in hypotheses if "kappa" not in each.variables]


def _meets(hypothesis: Relation, symbols: Mapping[str, Quadratic]) -> bool:
    left, op, right = hypothesis
    # D >= 20*log(S)/log(A) has no exact right side. Each such divisor is positive.
    if right.op == "div":
        left, right = left * right.args[1], right.args[0]
    return holds(Relation(left, op, right), symbols)
