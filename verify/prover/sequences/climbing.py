"""Changes the wishes of a filling, one at a time, toward a point where a claim fails."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random

from flint import fmpq

from ..plain import Number, is_exact
from .filling import HIGH, LOW, Filling, Score

# A wish for each cell of a sequence, from its place among them and their count.
Pattern = Callable[[int, int], Number]
Plan = Mapping[str, Pattern | Number]  # by name; a variable that is left out keeps its first value
_MOST_CELLS = 30


def _steady(value: Number) -> Pattern:
    return lambda place, count: value


ZEROS, ONES, HALVES, HIGHS, LOWS = map(_steady, (fmpq(0), fmpq(1), fmpq(1, 2), HIGH, LOW))
SHARES: Pattern = lambda place, count: fmpq(1, count)  # noqa: E731
UNIFORM = (ZEROS, ONES, HIGHS, LOWS, HALVES, SHARES)
PATTERNS: tuple[Pattern, ...] = (
    *UNIFORM,
    *map(_steady, (fmpq(-1), fmpq(2), fmpq(1, 10), fmpq(10), fmpq(1, 1000), fmpq(1000))),
    lambda place, count: HIGH if place == 0 else LOW,
    lambda place, count: LOW if place == 0 else HIGH,
    lambda place, count: HIGH if place == count - 1 else LOW,
    lambda place, count: LOW if place == count - 1 else HIGH,
    lambda place, count: fmpq(place == 0),
    lambda place, count: fmpq(place == count - 1),
    lambda place, count: fmpq(place + 1),
    lambda place, count: fmpq(1, place + 1),
    lambda place, count: fmpq(2) ** min(place, 90),
    lambda place, count: fmpq(1, 2) ** min(place, 90),
    lambda place, count: LOW if place % 2 else HIGH,
)
_SIMPLE = tuple(fmpq(*each) for each in ((0, 1), (1, 1), (-1, 1), (1, 2), (2, 1)))
_NUMBERS = (HIGH, LOW, *_SIMPLE, fmpq(1, 1000), fmpq(999, 1000), fmpq(1000))


class Climber:
    def __init__(self, filling: Filling, plan: Plan) -> None:
        self.filling, self.plan = filling, dict(plan)
        self.places: dict[str, list[int]] = {}
        for position, (name, _) in sorted(enumerate(filling.free), key=lambda each: each[1]):
            self.places.setdefault(name, []).append(position)
        self.wishes: list[Number] = [fmpq(0)] * len(filling.free)
        for name in self.places:
            usual = filling.seed[name].value if name in filling.seed else ZEROS
            self.wishes = self._with(self.places[name], plan.get(name, usual))
        self.score = filling.fill(self.wishes)
        self.values = self._values()

    def _with(self, positions: Sequence[int], wish: Pattern | Number) -> list[Number]:
        wishes = list(self.wishes)
        for place, position in enumerate(positions):
            wishes[position] = wish(place, len(positions)) if callable(wish) else wish
        return wishes

    def _values(self) -> list[Number]:
        return [self.filling.known[key] for key in self.filling.free]

    def _take(self, wishes: list[Number], keeps: Callable[[Score], bool]) -> bool:
        if wishes == self.wishes or not keeps(score := self.filling.fill(wishes)):
            return False
        self.wishes, self.score, self.values = wishes, score, self._values()
        return True

    def _improves(self, score: Score) -> bool:
        return score.fails or score[:3] < self.score[:3]

    def climb(self, work: int, done: Callable[[Score], bool], by_cell: bool = False) -> bool:
        """Whether it got to a score that will do, with about that much work."""
        limit, digits = self.filling.work + work, 0
        while not done(self.score) and digits < 5:
            before = self.score
            for name, positions, wish in self._moves(digits, by_cell):
                if self._take(self._with(positions, wish), self._improves) and name:
                    self.plan[name] = wish
                if done(self.score) or self.filling.work > limit:
                    return done(self.score)
            gain = before.shortfall - self.score.shortfall or before.margin - self.score.margin
            digits += not gain > 1e-3
        return done(self.score)

    def _moves(
        self, digits: int, by_cell: bool
    ) -> Iterator[tuple[str | None, list[int], Pattern | Number]]:
        """Variables and whole sequences move first, and single cells last."""
        several = {name: own for name, own in self.places.items() if len(own) > 1}
        is_small = len(self.wishes) < _MOST_CELLS
        ranked = sorted(self.places.items(), key=lambda each: len(each[1]), reverse=is_small)
        for name, positions in ranked:
            if name in several and not digits:
                yield from ((name, positions, each) for each in PATTERNS)
            if all(self.values[each] == self.values[positions[0]] for each in positions):
                yield from ((name, positions, each) for each in self._near(positions[0], digits))
        for positions in several.values():
            ends = [*positions[:2], *positions[2:][-1:]]
            for position in positions if by_cell and len(positions) < _MOST_CELLS else ends:
                yield from ((None, [position], each) for each in self._near(position, digits))

    def _near(self, position: int, digits: int) -> Iterator[Number]:
        if not digits:
            yield from _NUMBERS
        if not is_exact(value := self.values[position]) or value.height_bits() > 100:
            return
        if not digits:
            yield from (value * 2, value / 2, value * 10, value / 10, value + 1, value - 1)
            return
        size = fmpq(10) ** (len(str(abs(value).floor())) - digits)
        for step in (size / 2, size / 10):
            yield from (value + step, value - step)

    def scatter(self, random: Random) -> None:
        """Starts afresh, somewhere else."""
        for position in range(len(self.wishes)):
            far = fmpq(random.choice((1, 1, 1, -1)) * random.randint(1, 30), 10)
            self.wishes[position] = random.choice((far, far, far * 10, far / 10, HIGH, LOW))
        self.score, self.values = self.filling.fill(self.wishes), self._values()

    def try_corners(self, random: Random, count: int) -> None:
        """What is linear in the cells is at its worst with each at an end of its range."""
        cells = [position for position, (_, cell) in enumerate(self.filling.free) if cell]
        for _ in range(count if len(cells) > 1 else 0):
            wishes = list(self.wishes)
            for position in cells:
                wishes[position] = random.choice((HIGH, LOW))
            if self.score.fails:
                return
            self._take(wishes, self._improves)

    def simplify(self) -> None:
        """Of a point where a claim fails. The filling is left at the simpler point."""
        limit = self.filling.work + 30_000
        groups = [*self.places.values()]
        groups += [[each] for own in self.places.values() if 1 < len(own) < 12 for each in own]
        for positions in groups:
            for wish in (*_SIMPLE, fmpq(10), fmpq(1, 10), HIGH, LOW):
                if self.filling.work < limit:
                    self._take(self._with(positions, wish), self._is_simpler)
        self.filling.fill(self.wishes)

    def _is_simpler(self, score: Score) -> bool:
        return score.fails and self._clutter(self._values()) < self._clutter(self.values)

    def _clutter(self, values: list[Number]) -> int:
        distinct = [{str(values[each]) for each in own} for own in self.places.values()]
        return sum(3 + len(text) + (text != "0") for own in distinct for text in own)
