"""Finds a point that meets the hypotheses, or shows that there is none."""

from contextlib import suppress
from fractions import Fraction
from math import inf
from typing import NamedTuple

from ..kernel.checker import Checker
from ..kernel.errors import KernelError
from ..kernel.terms import Relation, Statement, number
from .confirming import Example, as_example
from .plain import Tests
from .simple_points import SimplePoints
from .steps import Draft
from .witnesses import Hunter
from .workspace import Clock, OutOfEffort, OutOfTime, Stuck, TimedBudget

_FIRST_EFFORT = 250
_MAX_DEPTH = 14
_MANY = 5


class Contradiction(NamedTuple):
    """The kernel has checked that this hypothesis is impossible, alone or given the others."""

    hypothesis: Relation
    needs_others: bool


def find_example(statement: Statement, clock: Clock) -> Example | Contradiction | None:
    with suppress(OutOfTime):
        if found := _with_most_equal(statement, clock):
            return found
        hunter = Hunter(statement, Draft(False, clock).context(statement))
        for seed in range(_MAX_DEPTH):
            if outcome := hunter.example(seed) or _contradiction(statement, hunter, seed):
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
            if found := Hunter(rest, Draft(False, clock).context(rest)).example():
                others = dict.fromkeys(order, number(value))
                if whole := as_example(statement, {**others, **found.point}, clock):
                    return whole
    return None


def _contradiction(statement: Statement, hunter: Hunter, depth: int) -> Contradiction | None:
    """Sets each hypothesis against those before it, and then against all the others."""
    relations = hunter.hypotheses
    trials = [(relations[:place], each) for place, each in enumerate(relations)]
    if depth:
        trials += [([h for h in relations if h != each], each) for each in relations[:-1]]
    for given, relation in trials:
        others = Statement(frozenset(), tuple(given), (relation.negated(),))
        others = others._replace(integers=statement.integers & others.variables)
        draft = Draft(False, hunter.clock)
        context = draft.context(others)
        context.workspace.effort_left = _FIRST_EFFORT * (1 + depth)
        with suppress(OutOfEffort, Stuck, KernelError):
            if known := context.show(others.claims[0], depth):
                context.workspace.effort_left = inf
                draft.add("contradiction", others, context, [known])
                checker = Checker(False, TimedBudget(100_000))
                for step in draft.steps:
                    checker.add(step)
                return Contradiction(relation, bool(given))
    return None
