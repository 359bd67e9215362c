"""Proves that no better value of a constant holds, with one step for each range of values."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice, takewhile
from typing import NamedTuple

from ..kernel.errors import KernelError
from ..kernel.records import Step
from ..kernel.terms import Relation, Statement, Term, bit_size
from ..optimality import LABEL, MAX_RANGES, last_digit
from .best import HUGE, BestValue
from .confirming import length
from .decide import Proved, decide
from .obstacles import Witness
from .plain import Tests
from .steps import Draft
from .workspace import Clock, OutOfTime

_ATTEMPTS = 3
_DIGITS = (0, 1, 2, 3, 4, 6, 9)
_SHORT_BITS = 64


class _Range(NamedTuple):
    reach: int  # how many of the merits ahead it rules out
    witness: Witness
    failure: Relation


def no_better_value(search: BestValue, value: Term, merit: Fraction, clock: Clock) -> list[Step]:
    """Steps that rule out all that is better, or all past the last digit. Empty if it fails."""
    with suppress(OutOfTime):
        place = Fraction(1) if search.aim.is_whole else last_digit(merit)
        cover = _Cover(search, clock)
        cover.gather(merit + place)
        with suppress(OutOfTime):
            if steps := cover.steps(value, merit, clock.share(1 if search.aim.is_whole else 1 / 3)):
                return steps
        if not search.aim.is_whole:
            limit = (merit + place) // place * place
            cover.gather(limit)
            return cover.steps(search.term(limit), limit, clock)
    return []


class _Cover:
    def __init__(self, search: BestValue, clock: Clock) -> None:
        self.search, self.aim, self.clock = search, search.aim, clock
        self.witnesses = list(search.witnesses)
        self.gathered: set[Fraction] = set()

    def gather(self, merit: Fraction) -> None:
        """Adds short witnesses against this merit."""
        if merit in self.gathered or not self.aim.statement.variables - {self.aim.name}:
            return
        self.gathered.add(merit)
        obstacles, value = self.search.obstacles, self.search.value(merit)
        region, points = obstacles.worst(value, 0)
        for point in points:
            for digits in _DIGITS:
                found = obstacles.witnesses(region, point, self.aim.sense * merit, digits)
                if blocking := [each for each in found if obstacles.blocks(each, value)]:
                    self.witnesses += [each for each in blocking if each not in self.witnesses]
                    break

    def steps(self, start: Term, merit: Fraction, clock: Clock, position: int = 1) -> list[Step]:
        label, ahead = f"{LABEL}-{position}", self._ahead(merit)
        if not any(map(self.search.is_allowed, ahead)):
            return _proof(label, self.aim.excluding(start), clock)
        if position == MAX_RANGES:
            return []
        ahead = [each for each in ahead if self.search.obstacles.allows(self.search.value(each))]
        ranges = sorted(self._ranges(ahead), key=lambda each: (-each.reach, length(each.witness)))
        for reach, witness, failure in islice(ranges, _ATTEMPTS):
            ends = [each for each in ahead[:reach] if bit_size(each) <= _SHORT_BITS]
            if reach < len(ahead) and not ends:
                continue
            stop = None if reach == len(ahead) else self.search.term(ends[-1])
            statement = self.aim.failing(start, stop, witness, failure)
            if steps := _proof(label, statement, clock.share(1 / 2)):
                if stop is None:
                    return steps
                self.gather(ahead[reach])
                rest = self.steps(stop, ends[-1], clock, position + 1)
                return steps + rest if rest else []
        return []

    def _ahead(self, merit: Fraction) -> list[Fraction]:
        """Better merits to test at, short of where a ball may overflow."""
        place = last_digit(merit)
        near = [1] if self.aim.is_whole else [place / 10**20, place, place * 100, place * 10**4]
        known = self.search.standing | self.search.fallen | {merit + each for each in near}
        return sorted(each for each in known if merit + near[0] <= each <= HUGE + 2 * abs(merit))

    def _ranges(self, ahead: list[Fraction]) -> Iterator[_Range]:
        failures = [(each, Tests([each])) for each in dict.fromkeys(self.aim.failures())]
        for witness in self.witnesses:
            self.clock.tick()
            for failure, test in failures:
                points = (self.search.obstacles.point(witness, self.search.value(m)) for m in ahead)
                if reach := len(list(takewhile(bool, (p and test.hold(p) for p in points)))):
                    yield _Range(reach, witness, failure)


def _proof(label: str, statement: Statement, clock: Clock) -> list[Step]:
    draft = Draft(clock)
    with suppress(OutOfTime, KernelError):
        if isinstance(decide(draft, label, statement), Proved):
            return draft.steps
    return []
