"""Decides a statement, by turns of looking for a counterexample and looking for a proof."""

from contextlib import suppress
from math import inf
from typing import NamedTuple

from ..kernel.errors import KernelError
from ..kernel.terms import Relation, Statement
from .context import Context
from .known import Known
from .nonlinear.methods import Method, exact_search, quickly, thoroughly
from .steps import Draft
from .witnesses import Counterexample, Hunter
from .workspace import OutOfEffort, OutOfTime, Stuck

_FIRST_EFFORT = 250
_MAX_DEPTH = 14
_MAX_TURNS = 40


class Proved(NamedTuple):
    """The step is in the draft. The kernel has yet to check it."""


class Open(NamedTuple):
    left: str  # what was neither proved nor refuted
    claim: Relation | None = None


def decide(draft: Draft, label: str, statement: Statement) -> Proved | Counterexample | Open:
    exact = draft.context(statement, exact_search)
    with suppress(OutOfTime):
        if _add_exactly(draft, label, statement, exact, quickly):
            return Proved()
    context = draft.context(statement)
    hunter = Hunter(statement, context)
    proofs: dict[Relation, Known] = {}
    depth, retried, stuck = 0, False, None
    with suppress(OutOfTime):
        if found := hunter.at_samples():
            return found
        if _add_exactly(draft, label, statement, exact, quickly, thoroughly):
            return Proved()
        for turn in range(_MAX_TURNS):
            context.workspace.effort_left = _FIRST_EFFORT * (1 + turn) ** 1.3
            for claim in statement.claims:
                with suppress(OutOfEffort):
                    if claim not in proofs and (known := _defined_and_true(context, claim, depth)):
                        proofs[claim] = known
            # A depth that ran out of effort gets one more turn before the search goes deeper.
            retried = context.workspace.effort_left < 0 and not retried
            depth = min(_MAX_DEPTH, depth + (not retried))
            if len(proofs) == len(set(statement.claims)):
                context.workspace.effort_left = inf
                try:
                    draft.add(label, statement, context, [proofs[c] for c in statement.claims])
                    return Proved()
                except (Stuck, KernelError) as error:
                    # Other samples lead to another proof, whose side conditions may be easier.
                    stuck, proofs, context = error, {}, draft.context(statement)
                    context.workspace.seed = turn + 1
            if found := hunter.by_descent(turn) if turn else hunter.at_special_points():
                return found
    left = [claim for claim in statement.claims if claim not in proofs] or statement.claims
    is_readable = isinstance(stuck, Stuck) and stuck.goal.variables <= statement.variables
    cause = f" (a proof was begun, but stopped at: {stuck})" if is_readable else ""
    return Open("; ".join(map(str, left)) + cause, left[0])


def _add_exactly(
    draft: Draft, label: str, statement: Statement, context: Context, *methods: Method
) -> bool:
    """Whether these methods, with no other search, have put the step in the draft."""
    proofs = []
    for claim in statement.claims:
        if (known := next(filter(None, (each(context, claim) for each in methods)), None)) is None:
            return False
        proofs.append(known)
    try:
        draft.add(label, statement, context, proofs)
    except (Stuck, KernelError):
        return False
    return True


def _defined_and_true(context: Context, claim: Relation, depth: int) -> Known | None:
    return None if context.definedness(claim.gap, depth) is None else context.show(claim, depth)
