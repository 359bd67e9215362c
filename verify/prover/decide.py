"""Decides a statement, by turns of looking for a counterexample and looking for a proof."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from ..kernel.errors import KernelError
from ..kernel.terms import Relation, Statement
from .context import Context
from .known import Known
from .nonlinear.methods import Method, exact_search, exhaustively, quickly, thoroughly
from .polynomials import is_atom
from .search import open_part
from .steps import Draft
from .witnesses import Counterexample, Hunter
from .workspace import OutOfEffort, OutOfTime, Stuck

_FIRST_EFFORT = 150
_MAX_DEPTH = 29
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
    attempt = _Attempt(draft.context(statement), statement.claims)
    hunter, stuck = Hunter(statement, attempt.context), 0
    # Roots are better compared by structure first, which often takes a line or two.
    thorough_turn = int(any(map(_has_calls, statement.claims)))
    with suppress(OutOfTime):
        if found := hunter.at_samples():
            return found
        for turn in range(_MAX_TURNS):
            if turn == thorough_turn and _add_exactly(
                draft, label, statement, exact, quickly, thoroughly
            ):
                return Proved()
            if turn == thorough_turn + 1 and _add_exactly(
                draft, label, statement, exact, quickly, thoroughly, exhaustively
            ):
                return Proved()
            if proofs := attempt.turn(_FIRST_EFFORT * (1 + turn) ** 1.4):
                try:
                    draft.add(label, statement, attempt.context, proofs)
                    return Proved()
                except (Stuck, KernelError):
                    # Other samples, or the other search alone, may lead to easier side conditions.
                    stuck, attempt = stuck + 1, _Attempt(draft.context(statement), statement.claims)
                    attempt.context.workspace.seed = turn + 1
                    if stuck % 2:
                        del attempt.searches[0]
            if found := hunter.by_descent(turn) if turn else hunter.at_special_points():
                return found
    return attempt.left_open(stuck > 0)


@dataclass
class _Search:
    """One way of searching, and how deep it has got."""

    context: Context
    stride: int  # from one depth to the next
    levels: int  # how many depths one turn may try
    depth: int = 1
    retried: bool = False


class _Attempt:
    """Takes turns between comparing by structure and expanding."""

    def __init__(self, context: Context, claims: Sequence[Relation]) -> None:
        self.context, self.claims = context, claims
        self.written = context.changed(context.hypotheses, as_written=True)
        self.written.cache["algebraic"] = context
        self.searches = [_Search(self.written, 1, 3), _Search(context, 2, 1)]
        self.proofs: dict[Relation, Known] = {}

    def turn(self, effort: float) -> list[Known] | None:
        """The proofs of all claims, once they are found."""
        workspace = self.context.workspace
        for search in self.searches:
            workspace.effort_left = effort
            for _ in range(search.levels):
                for claim in self.claims:
                    with suppress(OutOfEffort):
                        if claim not in self.proofs and (known := _prove(search, claim)):
                            self.proofs[claim] = known
                if all(claim in self.proofs for claim in self.claims):
                    workspace.effort_left = inf
                    return [self.proofs[claim] for claim in self.claims]
                # A depth that ran out of effort gets one more turn before the search goes deeper.
                search.retried = workspace.effort_left < 0 and not search.retried
                if not search.retried:
                    search.depth = min(_MAX_DEPTH, search.depth + search.stride)
                if workspace.effort_left < 0:
                    break
        if all(len(claim.variables) == 1 for claim in self.claims):
            # In one variable, derivatives do more than a deeper comparison.
            self.searches.sort(key=lambda search: search.context.as_written)
        return None

    def left_open(self, stuck: bool) -> Open:
        left = [claim for claim in self.claims if claim not in self.proofs] or self.claims
        text = "; ".join(map(str, left))
        if (part := open_part(self.written, left[0])) is not None:
            text += f". The search stopped at {part}"
        elif stuck:
            text += ". A proof was begun, but a side condition stayed open"
        return Open(text, left[0])


def _prove(search: _Search, claim: Relation) -> Known | None:
    context = search.context
    if context.definedness(claim.gap, search.depth // 2) is None:
        return None
    return context.workspace.search(context, claim, search.depth)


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
