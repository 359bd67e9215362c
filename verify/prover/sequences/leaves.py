"""Hands one small statement to the prover, for a part of the time."""

from collections.abc import Sequence
from contextlib import suppress

from ...kernel.terms import Statement
from ..confirming import Counterexample
from ..decide import Proved, decide
from ..first_look import first_look
from ..steps import Draft
from ..sums.proving import Search
from ..sums.run import STAGES
from ..workspace import Clock, OutOfTime
from .instances import has_indices

_MOST_SECONDS = 2  # another point is then likelier to do


def add_leaf(
    draft: Draft,
    label: str,
    statement: Statement,
    share: float | None = None,
    uses: Sequence[str] = (),
    stages: int = 4,
) -> bool:
    """Whether the step is now in the draft. `share` is its part of the time that is left."""
    clock = draft.clock
    brief = min(clock.share(1 / 4), Clock(_MOST_SECONDS), key=lambda each: each.deadline)
    draft.clock = clock.share(share) if share else brief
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
