"""Finds a point that meets the hypotheses, or shows that there is none."""

from contextlib import suppress
from fractions import Fraction

from ..kernel.errors import KernelError
from ..kernel.terms import Statement, number
from .confirming import Counterexample, Example, as_example
from .contradictions import Contradiction, contradiction
from .plain import Tests
from .root_points import at_roots
from .simple_points import SimplePoints
from .steps import Draft
from .witnesses import Hunter
from .workspace import Clock, OutOfTime

_MAX_DEPTH = 14
_MANY = 5


def find_example(
    statement: Statement, clock: Clock
) -> Example | Counterexample | Contradiction | None:
    with suppress(OutOfTime):
        if found := _with_most_equal(statement, clock):
            return found
        hunter = Hunter(statement, Draft(clock).context(statement))
        for seed in range(_MAX_DEPTH):
            seen = hunter.example(seed) or (None if seed else at_roots(statement, clock))
            if outcome := seen or contradiction(statement, hunter.hypotheses, seed, clock):
                return outcome
    return None


def _with_most_equal(statement: Statement, clock: Clock) -> Example | None:
    """With many variables, all take one simple value but for those that the equations need."""
    order = SimplePoints(statement, clock).order
    loose = sum(each.op == "=" for each in statement.hypotheses)
    if len(order) < max(_MANY, loose + 1):
        return None
    for value in (Fraction(1), Fraction(1, len(order)), Fraction(1, 2 * len(order)), Fraction(2)):
        pinned = dict.fromkeys(order[: len(order) - loose], number(value))
        hypotheses = statement.substitute(pinned).hypotheses
        if not Tests(each for each in hypotheses if not each.variables).hold({}):
            continue
        rest = Statement(frozenset(), tuple(each for each in hypotheses if each.variables), ())
        rest = rest._replace(integers=statement.integers & rest.variables)
        with suppress(KernelError):
            if found := Hunter(rest, Draft(clock).context(rest)).example():
                others = dict.fromkeys(order, number(value))
                if whole := as_example(statement, {**others, **found.point}, clock):
                    return whole
    return None
