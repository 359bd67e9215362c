"""The search for a proof about sums, with pauses for the hunt for a counterexample."""

from collections.abc import Sequence
from contextlib import suppress

from ...kernel.records import Step
from ...kernel.terms import Statement
from ..attempt import Open
from ..confirming import Counterexample
from ..steps import Draft
from ..sums.proving import prove
from ..workspace import Clock, OutOfTime
from .hunting import Hunt
from .leaves import add_leaf

# For each turn of the hunt, the part of the time left that it may take.
_SHARES = (1 / 4, 1 / 4, 1 / 5, 1 / 2, 1, 1)
# Before each pause, the proof gets this part of the time left, but at most so many seconds.
_SPELLS = ((1 / 30, 0.3), (1 / 4, 5))


class Turns:
    def __init__(self, statement: Statement, clock: Clock) -> None:
        self.statement, self.clock = statement, clock
        self.hunt, self.done = Hunt(statement, clock), 0

    def has_more(self) -> bool:
        return self.done < len(_SHARES)

    def hunt_once(self) -> Counterexample | None:
        turn, self.done = self.done, self.done + 1
        with suppress(OutOfTime), (share := self.clock.share(_SHARES[turn])).running():
            return self.hunt.turn(turn, share)
        return None

    def prove(self, label: str, lemmas: Sequence[Statement]) -> list[Step] | Counterexample | Open:
        """Those of the lemmas that can be proved may be used."""
        clock = _Pausing(self)
        draft, uses = Draft(clock), list[str]()
        try:
            with clock.running():
                for position, lemma in enumerate(lemmas, 1):
                    if add_leaf(draft, name := f"lemma-{position}", lemma, 1 / 2, tuple(uses)):
                        uses.append(name)
                return prove(draft, label, self.statement, uses) or draft.steps
        except _Refuted as refuted:
            return refuted.found


class _Refuted(Exception):
    def __init__(self, found: Counterexample) -> None:
        self.found = found


class _Pausing(Clock):
    """A false claim would keep the prover busy to the end, so the hunt runs from its clock."""

    def __init__(self, turns: Turns) -> None:
        super().__init__()
        self.deadline, self.turns = turns.clock.deadline, turns
        self._start_spell()

    def _start_spell(self) -> None:
        self.spell = Clock()
        if self.turns.done <= len(_SPELLS):
            share, most = _SPELLS[self.turns.done - 1]
            self.spell.deadline = min(self.share(share).deadline, Clock(most).deadline)

    def tick(self) -> None:
        super().tick()
        try:
            self.spell.tick()
        except OutOfTime:
            if found := self.turns.hunt_once():
                raise _Refuted(found) from None
            self._start_spell()
