"""The search for a proof of scalar claims, one turn at a time."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from ..kernel.errors import KernelError
from ..kernel.terms import Relation
from .context import Context
from .known import Known
from .search import open_part
from .structure.definitions import keeping_names
from .workspace import OutOfEffort

_FIRST_EFFORT = 150
_MAX_DEPTH = 29
GLANCE = -1  # a turn that may come before the first: one comparison by structure, to depth 1


class Open(NamedTuple):
    left: str  # what was neither proved nor refuted
    claim: Relation | None = None


@dataclass
class _Search:
    """One way of searching, and how deep it has got."""

    context: Context
    stride: int  # from one depth to the next
    levels: int  # how many depths one turn may try
    depth: int = 1
    retried: bool = False


class Attempt:
    """Takes turns between comparing by structure and expanding."""

    def __init__(self, context: Context, claims: Sequence[Relation]) -> None:
        self.context, self.claims = context, claims
        self.written = context.changed(context.hypotheses, as_written=True)
        self.written.cache["algebraic"] = context
        self.searches = [_Search(self.written, 1, 3), _Search(context, 2, 2)]
        self.proofs: dict[Relation, Known] = {}
        self.is_new = True

    def turn(self, turn: int) -> list[Known] | None:
        """The proofs of all claims, once they are found."""
        workspace = self.context.workspace
        if turn <= 0 and self.is_new:
            self.is_new = False
            workspace.effort.left = _FIRST_EFFORT
            with suppress(OutOfEffort, KernelError):
                if named := keeping_names(self.written, self.claims):
                    self.searches.insert(0, _Search(named, 1, 3))
        for search in self.searches[: 1 if turn == GLANCE else None]:
            workspace.effort.left = _FIRST_EFFORT * max(1, 1 + turn) ** 1.4
            for _ in range(1 if turn == GLANCE else search.levels):
                for claim in self.claims:
                    with suppress(OutOfEffort):
                        if claim not in self.proofs and (known := _prove(search, claim)):
                            self.proofs[claim] = known
                if all(claim in self.proofs for claim in self.claims):
                    workspace.effort.left = inf
                    return [self.proofs[claim] for claim in self.claims]
                # A depth that ran out of effort gets one more turn before the search goes deeper.
                search.retried = workspace.effort.left < 0 and not search.retried
                if not search.retried:
                    search.depth = min(_MAX_DEPTH, search.depth + search.stride)
                if workspace.effort.left < 0:
                    break
        if turn != GLANCE and all(len(claim.variables) == 1 for claim in self.claims):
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
