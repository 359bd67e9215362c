"""The search for a proof about sums, with pauses for the hunt for a counterexample."""

from collections.abc import Sequence
from contextlib import suppress
from math import inf

from ...kernel.records import Step
from ...kernel.terms import Statement
from ..attempt import Open
from ..confirming import Counterexample
from ..steps import Draft
from ..sums.proving import prove
from ..workspace import Clock, OutOfTime
from .hunting import Hunt
from .leaves import add_leaf

_HUNTS = (1_000, 2_000, 2_500, 6_000, inf, inf)  # the work of each turn of the hunt
_SPELLS = (500, 1_500, 6_000)  # that of the proof, before each pause
_LEMMA_WORK = 5_000


class Turns:
    def __init__(self, statement: Statement, clock: Clock) -> None:
        self.statement, self.clock = statement, clock
        self.hunt, self.done = Hunt(statement, clock), 0

    def has_more(self) -> bool:
        return self.done < len(_HUNTS)

    def hunt_once(self) -> Counterexample | None:
        turn, self.done = self.done, self.done + 1
        with suppress(OutOfTime), (share := self.clock.allowing(_HUNTS[turn])).running():
            return self.hunt.turn(turn, share)
        return None

    def prove(self, label: str, lemmas: Sequence[Statement]) -> list[Step] | Counterexample | Open:
        """Those of the lemmas that can be proved may be used."""
        clock = _Pausing(self)
        draft, uses = Draft(clock), list[str]()
        try:
            with clock.running():
                for position, lemma in enumerate(lemmas, 1):
                    name = f"lemma-{position}"
                    if add_leaf(draft, name, lemma, _LEMMA_WORK, tuple(uses)):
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
        super().__init__(within=turns.clock)
        self.deadline, self.turns = turns.clock.deadline, turns
        self._start_spell()

    def _start_spell(self) -> None:
        done = self.turns.done
        self.spell = _SPELLS[done - 1] if done <= len(_SPELLS) else inf

    def work(self, amount: float) -> None:
        super().work(amount)
        self.spell -= amount
        if self.spell < 0:
            if found := self.turns.hunt_once():
                raise _Refuted(found)
            self._start_spell()
