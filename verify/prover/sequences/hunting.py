"""Looks for a counterexample with sequences, at small sizes and then at large ones."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from random import Random

from ...kernel.errors import KernelError, Rejected
from ...kernel.points import Point
from ...kernel.terms import ZERO, Relation, Statement, opened, unused_name, variable
from ..confirming import Counterexample, Doubt
from ..plain import Tests, values_at
from ..workspace import Clock, OutOfTime
from .climbing import HIGHS, LOWS, ONES, UNIFORM, Climber, Pattern, Plan
from .confirming import Confirmation
from .filling import HIGH, Filling, Score, fails
from .instances import has_series, levels
from .layout import Layout, Style
from .shapes import Seed, Shapes
from .tails import Tails, steady

_SIZES = (4, 6, 10, 16, 30, 60, 128, 300, 1_000, 3_000, 9_900)
_MOST_CELLS = 40_000
_CONFIRMATIONS = 3  # for each turn
_CONFIRMING_WORK = 4_000


class Hunt:
    def __init__(self, statement: Statement, clock: Clock) -> None:
        groups: dict[object, list[Relation]] = {}
        for claim in statement.claims:
            ranges = tuple(level[:2] for _, level in levels(claim)[0])
            groups.setdefault(ranges, []).append(claim)
        self.parts = [_Part(statement, claims, clock) for claims in groups.values()]

    def turn(self, number: int, clock: Clock) -> Counterexample | None:
        """Turn 0 takes a few milliseconds, and each later one looks longer."""
        return next(filter(None, (part.turn(number, clock) for part in self.parts)), None)

    @property
    def doubt(self) -> Doubt | None:
        return next((part.doubt for part in self.parts if part.doubt), None)


class _Part:
    """The claims that have the same `for`. Its indices count as variables."""

    def __init__(self, whole: Statement, claims: list[Relation], clock: Clock) -> None:
        self.whole, self.claims, self.clock = whole, claims, clock
        self.whole_clock = clock  # `clock` is that of one turn
        self.indices: list[str] = []
        integers, hypotheses = whole.integers, whole.hypotheses
        while claims[0].is_general:
            taken = whole.variables.union(whole.sequences, self.indices)
            self.indices.append(name := unused_name(claims[0].left.name, taken))
            integer, guards, _ = opened(claims[0], variable(name))
            integers, hypotheses = integers | {name} if integer else integers, hypotheses + guards
            claims = [opened(each, variable(name)).body for each in claims]
        self.bodies = claims
        self.statement = Statement(integers, hypotheses, tuple(claims))
        self.shapes = Shapes(self.statement, clock)
        self.names = frozenset(self.statement.sequences)
        self.best: tuple[Score, Plan, Style] | None = None
        self.random = Random(0)
        self.tried: set[tuple[object, ...]] = set()
        self.chances = 0
        self.doubt: Doubt | None = None

    def turn(self, number: int, clock: Clock) -> Counterexample | None:
        self.clock = self.shapes.clock = clock
        self.chances = _CONFIRMATIONS * (1 + number)
        for climber in self._failures(number):
            if found := self._confirmed(climber):
                return found
            if self.chances <= 0:
                break
        return None

    def _failures(self, turn: int) -> Iterator[Climber]:
        count = (5, 14, 40)[min(turn, 2)]
        for rank, seed in enumerate(self.shapes.ascending(300 * (1 + turn) ** 2, count)):
            yield from self._at(seed, turn, 0 if not turn else 6_000 * turn // (2 + rank))
        sizes = [[name] for name in self.shapes.sizes]
        for grown in [self.shapes.sizes, *sizes[: 0 if len(sizes) == 1 else None]]:
            if grown and turn:
                yield from self._growing(grown, turn)

    def _styles(self, turn: int) -> list[Style]:
        if not self.names:
            return [Style()]
        styles = [Style(), Style(1, self.names), Style(1, by_index=True), Style(2)]
        styles += [Style(1, self.names & {name}) for name in sorted(self.names)]
        if any(map(has_series, self.statement.hypotheses + self.statement.claims)):
            styles.insert(2, Style(extra=10 * turn**2))
        return styles[: 1 + turn * turn] + ([Style(extra=3)] if turn > 1 else [])

    def _filling(self, seed: Seed, style: Style, most: int) -> Filling | None:
        with suppress(KernelError):
            return Filling(Layout(self.statement, self.shapes.sizes_of(seed), style, most), seed)
        return None

    def _at(self, seed: Seed, turn: int, work: int) -> Iterator[Climber]:
        for style in self._styles(turn):
            if (filling := self._filling(seed, style, 300 * 10 ** min(turn, 2))) is None:
                continue
            patterns = UNIFORM[:4] if self.names else UNIFORM[:1]
            starts = [Climber(filling, self._plan(seed, each)) for each in patterns]
            starts.sort(key=_promise)
            starts[0].try_corners(self.random, 10 * turn)
            for _ in range(turn - 1 if filling.free else 0):
                starts.insert(1, Climber(filling, {}))
                starts[1].scatter(self.random)
            for climber in starts[: 1 + 2 * max(0, turn - 1)]:
                if climber.climb(work, fails, True) if work else climber.score.fails:
                    yield climber
                elif self.best is None or climber.score < self.best[0]:
                    self.best = climber.score, climber.plan, style

    def _plan(self, seed: Seed, pattern: Pattern) -> Plan:
        """A variable at 0 would make most claims trivial."""
        idle = [name for name, choice in seed.items() if choice.value == 0]
        return dict.fromkeys(idle, ONES) | dict.fromkeys(self.names, pattern)

    def _growing(self, grown: list[str], turn: int) -> Iterator[Climber]:
        """What came nearest to failing at one size is where the next starts."""
        first = self.shapes.at_least({}) or {}
        plans = [self._plan(first, each) for each in (HIGHS, ONES, LOWS)]
        plans = [*plans[: 3 if self.names else 1], *([self.best[1]] if self.best else [])]
        for style in self._styles(turn)[: 1 + turn]:
            carried, reached = list(plans), 0
            for size in _SIZES[: 7 + 2 * turn if self.names else 9 + turn]:
                most = min(_MOST_CELLS, 1_500 * turn**3)
                if (seed := self.shapes.at_least(dict.fromkeys(grown, size))) is None:
                    break
                if (filling := self._filling(seed, style, most)) is None:
                    break
                starts = (Climber(filling, plan) for plan in carried)
                climber = min(starts, key=_promise)
                if climber.climb(2_500 * turn**2 if self.names else 100 * turn, fails):
                    yield self._least(climber, grown, reached, size)
                    break
                carried, reached = [*plans[:2], climber.plan], size

    def _least(self, failing: Climber, grown: list[str], low: int, high: int) -> Climber:
        """The same plan at the least size that it fails at, if it fails from there on."""
        style = failing.filling.layout.style
        while high - low > 1:
            middle = (low + high) // 2
            seed = self.shapes.at_least(dict.fromkeys(grown, middle))
            filling = self._filling(seed, style, _MOST_CELLS) if seed else None
            if filling and (climber := Climber(filling, failing.plan)).climb(0, fails):
                failing, high = climber, middle
            else:
                low = middle
        return failing

    def _confirmed(self, climber: Climber) -> Counterexample | None:
        points: list[Point] = []
        for filling in _variants(climber):
            with suppress(KernelError):
                points += self._whole_points(Tails(filling))
        if not points and self.names:
            with suppress(KernelError):
                points += self._whole_points(Tails(_continued(climber)))
        self.chances -= 1
        for point in sorted(points, key=lambda each: len(str(each)))[:3]:
            if (key := tuple(point.values())) not in self.tried:
                if found := self._put_to_kernel(point):
                    return found
                self.tried.add(key)
        return None

    def _whole_points(self, tails: Tails) -> list[Point]:
        tests = Tests(self.bodies)
        failing = (each for each in islice(tails.points(), 20) if tests.break_at(values_at(each)))
        points = list(islice(failing, 3))
        if not points and tails.unmet and not self.doubt and not any(map(has_series, self.bodies)):
            point = tails.tables()
            self.doubt = Doubt(self._failing(point), point, tails.unmet)
        return points

    def _failing(self, point: Point) -> Relation:
        values, pairs = values_at(point), zip(self.claims, self.bodies, strict=True)
        return next((c for c, body in pairs if Tests([body]).break_at(values)), self.claims[0])

    def _put_to_kernel(self, point: Point) -> Counterexample | None:
        claim, indices = self._failing(point), [point[name] for name in self.indices]
        # Names that only other claims mention can have any value.
        whole = dict.fromkeys(self.whole.variables, ZERO)
        whole |= {name: steady(n, ZERO) for name, n in self.whole.sequences.items()}
        whole = {name: point.get(name, whole[name]) for name in sorted(whole)}
        # The point is likely to be right, so its confirmation may outlast the turn.
        clock = self.whole_clock.allowing(_CONFIRMING_WORK)
        confirmation, found = Confirmation(self.whole, whole, clock), None
        with suppress(OutOfTime), clock.running():
            found = confirmation.counterexample(claim, indices)
        if found is None:
            self.doubt = self.doubt or Doubt(claim, point, confirmation.unmet)
        return found


def _variants(climber: Climber) -> Iterator[Filling]:
    """As it was found, with simpler values, and with those rounded. Any may read best."""
    exact, found = climber.filling, climber.wishes
    exact.fill(found)
    yield exact
    climber.simplify()
    if climber.wishes != found:
        yield exact
    if any(len(str(value)) > 7 for value in climber.values):
        rounded = (Filling(exact.layout, exact.seed, digits) for digits in (1, 2, 4, 8))
        yield from islice((each for each in rounded if each.fill(climber.wishes).fails), 1)


def _continued(climber: Climber) -> Filling:
    """With a few cells more, from which a formula may be plainer to see."""
    old = climber.filling
    filling = Filling(old.layout.deeper(), old.seed)
    wishes = dict(zip(old.free, climber.wishes, strict=True))
    by_name = {name: wish for (name, _), wish in wishes.items()}
    if not filling.fill([wishes.get(key, by_name.get(key[0], HIGH)) for key in filling.free]).fails:
        raise Rejected("the point does not go on")
    return filling


def _promise(climber: Climber) -> tuple[bool, Score]:
    """The less, the nearer to a counterexample."""
    return not climber.score.fails, climber.score
