"""Hands one small statement to the prover, for a part of the time."""

from collections.abc import Sequence
from contextlib import suppress

from ...kernel.terms import Statement
from ..confirming import Counterexample
from ..decide import Proved, decide
from ..first_look import first_look
from ..steps import Draft
from ..sums.place import STAGES
from ..sums.proving import Search
from ..workspace import OutOfTime
from .instances import has_indices


def add_leaf(
    draft: Draft,
    label: str,
    statement: Statement,
    share: float = 1 / 4,
    uses: Sequence[str] = (),
    stages: int = 4,
) -> bool:
    """Whether the step is now in the draft."""
    clock = draft.clock
    draft.clock = clock.share(share)
    try:
        with suppress(OutOfTime):
            if has_indices(statement):
                return any(
                    map(Search(draft, label, statement, uses).turn, range(min(stages, len(STAGES))))
                )
            if not isinstance(first_look(statement, clock), Counterexample):
                return isinstance(decide(draft, label, statement), Proved)
        return False
    finally:
        draft.clock = clock
