"""Decides a statement, by turns of looking for a counterexample and looking for a proof."""

from contextlib import suppress
from typing import NamedTuple

from ..kernel.errors import KernelError
from ..kernel.terms import Relation, Statement
from .attempt import GLANCE, Attempt
from .attempt import Open as Open
from .context import Context
from .nonlinear.methods import (
    Method,
    directly,
    exact_search,
    exhaustively,
    goes_first,
    quickly,
)
from .nonlinear.radicals import is_algebraic
from .polynomials import is_atom
from .steps import Draft
from .sums.forms import is_plain
from .witnesses import Counterexample, Hunter
from .workspace import OutOfTime, Stuck
from .writer import steps_text

_MAX_TURNS = 40
_FEW_VARIABLES = 4
_SHORT_PROOF = 8_000  # characters


class Proved(NamedTuple):
    """The step is in the draft. The kernel has yet to check it."""


def decide(draft: Draft, label: str, statement: Statement) -> Proved | Counterexample | Open:
    if not all(map(is_plain, statement.hypotheses + statement.claims)):
        from .sums.proving import prove  # most claims have no sums, and start sooner without it

        return prove(draft, label, statement) or Proved()
    exact = draft.context(statement, exact_search)
    with suppress(OutOfTime):
        if _add_exactly(draft, label, statement, exact, quickly):
            return Proved()
    attempt = Attempt(draft.context(statement), statement.claims)
    hunter, stuck, count = Hunter(statement, attempt.context), 0, len(draft.steps)
    with suppress(OutOfTime):
        if found := hunter.at_samples():
            return found
        first = _first_exact_turn(exact, statement)
        exact_turns = {first: [directly], first + 1: [directly, exhaustively]}
        is_early = first and all(map(is_algebraic, statement.hypotheses + statement.claims))
        for turn in range(GLANCE if is_early else 0, _MAX_TURNS):
            if is_early and turn == 0 and _add_exactly(draft, label, statement, exact, directly):
                if len(steps_text(draft.steps[count:])) <= _SHORT_PROOF:
                    return Proved()
                # A comparison by structure may find a far shorter one.
                del draft.steps[count:]
                exact = draft.context(statement, exact_search)
            methods = exact_turns.get(turn)
            if methods and _add_exactly(draft, label, statement, exact, *methods):
                return Proved()
            if proofs := attempt.turn(turn):
                try:
                    draft.add(label, statement, attempt.context, proofs)
                    return Proved()
                except (Stuck, KernelError):
                    # Other samples, or the other search alone, may lead to easier side conditions.
                    stuck, attempt = stuck + 1, Attempt(draft.context(statement), statement.claims)
                    attempt.context.workspace.seed = turn + 1
                    if stuck % 2:
                        del attempt.searches[0]
            if turn == GLANCE:
                continue
            if found := hunter.by_descent(turn) if turn else hunter.at_special_points():
                return found
    return attempt.left_open(stuck > 0)


def _first_exact_turn(context: Context, statement: Statement) -> int:
    """The exact methods expand, so they wait where there are roots to compare by structure."""
    if all(not _has_calls(each) or goes_first(context, each) for each in statement.claims):
        return 0
    return 1 if len(statement.variables) <= _FEW_VARIABLES else 3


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


def _has_calls(claim: Relation) -> bool:
    return any(part.args and part.variables and is_atom(part) for part in claim.gap.subterms())
