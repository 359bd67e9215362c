"""Hands one small statement to the prover, for a limited amount of work."""

from collections.abc import Sequence
from contextlib import suppress

from ...kernel.terms import Statement
from ..confirming import Counterexample
from ..decide import Proved, decide
from ..first_look import first_look
from ..steps import Draft
from ..sums.proving import Search
from ..sums.run import STAGES
from ..workspace import OutOfTime
from .instances import has_indices

_BRIEF = 3_000  # another point is then likelier to do


def add_leaf(
    draft: Draft,
    label: str,
    statement: Statement,
    work: float = _BRIEF,
    uses: Sequence[str] = (),
    stages: int = 4,
) -> bool:
    """Whether the step is now in the draft."""
    clock = draft.clock
    draft.clock = clock.allowing(work)
    try:
        with suppress(OutOfTime), draft.clock.running():
            if has_indices(statement):
                return any(
                    map(Search(draft, label, statement, uses).turn, range(min(stages, len(STAGES))))
                )
            if not isinstance(first_look(statement, clock), Counterexample):
                return isinstance(decide(draft, label, statement), Proved)
        return False
    finally:
        draft.clock = clock
