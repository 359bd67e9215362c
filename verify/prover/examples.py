"""Finds a point that meets the hypotheses, or shows that there is none."""

from contextlib import suppress
from math import inf
from typing import NamedTuple

from ..kernel.checker import Checker
from ..kernel.errors import KernelError
from ..kernel.limits import Budget
from ..kernel.terms import Relation, Statement
from .confirming import Example
from .steps import Draft
from .witnesses import Hunter
from .workspace import Clock, OutOfEffort, OutOfTime, Stuck

_FIRST_EFFORT = 250
_MAX_DEPTH = 14


class Contradiction(NamedTuple):
    """The kernel has checked that the hypotheses before this one rule it out."""

    hypothesis: Relation
    needs_others: bool


def find_example(statement: Statement, clock: Clock) -> Example | Contradiction | None:
    hunter = Hunter(statement, Draft(False, clock).context(statement))
    with suppress(OutOfTime):
        for seed in range(_MAX_DEPTH):
            if found := hunter.example(seed) or _contradiction(statement, hunter, seed):
                return found
    return None


def _contradiction(statement: Statement, hunter: Hunter, depth: int) -> Contradiction | None:
    """Takes the hypotheses in order, each after what it needs in order to be defined."""
    relations = hunter.hypotheses
    for position in range(len(relations)):
        earlier = Statement(
            frozenset(), tuple(relations[:position]), (relations[position].negated(),)
        )
        earlier = earlier._replace(integers=statement.integers & earlier.variables)
        draft = Draft(False, hunter.clock)
        context = draft.context(earlier)
        context.workspace.effort_left = _FIRST_EFFORT * (1 + depth)
        with suppress(OutOfEffort, Stuck, KernelError):
            if known := context.show(earlier.claims[0], depth):
                context.workspace.effort_left = inf
                draft.add("contradiction", earlier, context, [known])
                Checker(False, Budget(100_000)).add(draft.steps[0])
                return Contradiction(relations[position], position > 0)
    return None
