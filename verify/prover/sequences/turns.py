"""The search for a proof about sums, in turns that leave time for the hunt for a counterexample."""

from collections.abc import Sequence

from ...kernel.records import Step
from ...kernel.terms import Statement
from ..attempt import Open
from ..steps import Draft
from ..sums.place import STAGES
from ..sums.proving import Search
from ..workspace import Clock, OutOfTime
from .leaves import add_leaf

# For each turn: how many stages are done after it, and its part of the time that is left.
_TURNS = ((2, 1 / 3), (4, 1 / 2), (5, 2 / 3), (len(STAGES), 19 / 20))


class Prover:
    def __init__(
        self, label: str, statement: Statement, lemmas: Sequence[Statement], clock: Clock
    ) -> None:
        self.label, self.statement, self.lemmas, self.clock = label, statement, lemmas, clock
        self.search: Search | None = None
        self.stage: int | None = None  # the next; None if the search has to start again

    def turn(self, number: int) -> list[Step] | None:
        """The steps of a proof, once there is one."""
        stages, share = _TURNS[min(number, len(_TURNS) - 1)]
        pace = self.clock.share(share)
        try:
            if self.search is None or self.stage is None:
                self.search, self.stage = self._started(pace), 0
            self.search.draft.clock.deadline = pace.deadline
            while self.stage < stages:
                if self.search.turn(self.stage):
                    return self.search.draft.steps
                self.stage += 1
        except OutOfTime:
            self.stage = None
        return None

    def _started(self, pace: Clock) -> Search:
        draft, uses = Draft(pace), list[str]()
        for position, lemma in enumerate(self.lemmas, 1):
            if add_leaf(draft, label := f"lemma-{position}", lemma, 1, tuple(uses)):
                uses.append(label)
        return Search(draft, self.label, self.statement, uses)

    def left_open(self) -> Open:
        if self.search:
            return self.search.left_open()
        return Open("; ".join(map(str, self.statement.claims)), self.statement.claims[0])
