"""The points that meet some hypotheses, as the image of free coordinates.

Variables are placed one after another, each between the limits that the earlier ones give it. An
infinite coordinate puts it on a limit, so that edges and corners are met exactly.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from itertools import product as pairs
from math import exp, inf, log
from random import Random
from typing import NamedTuple

from flint import arb

from ..kernel.errors import KernelError
from ..kernel.scope import Scope
from ..kernel.signs import NEGATIVE, NONNEGATIVE, POSITIVE
from ..kernel.terms import ZERO, Relation, Term, call, variable
from ..values import short_number
from .crossings import crossings
from .numeric import NAN, Ball, Samples, fraction, simplest_between
from .polynomials import constant, factored, is_call, product
from .solving import isolate, peel, remainder, roots
from .workspace import count_work

Coordinates = list[float]
FAR = 60.0  # the largest finite coordinate
_MAX_PROJECTIONS = 6


class Limit(NamedTuple):
    value: Term
    direction: Term  # positive for a lower limit, negative for an upper one
    strict: bool


class _End(NamedTuple):
    value: Ball
    limit: Limit


class Region:
    def __init__(
        self,
        hypotheses: Sequence[Relation],
        names: Sequence[str],
        scope: Scope,
        seed: int = 0,
        given: Mapping[str, Ball] = {},
    ) -> None:
        """`scope` has the integers, and signs that hold throughout; `given`, any other variable."""
        self.hypotheses, self.scope, self.given = list(hypotheses), scope, given
        self.random = Random(seed)
        self.order: list[str] = []
        self.limits: dict[str, list[Limit]] = {}
        self.solutions: dict[str, tuple[Term, ...]] = {}
        self.unsolved: dict[str, Relation] = {}  # equations that are solved only numerically
        pending, left = list(map(self._pinched, hypotheses)), sorted(names)
        if seed:
            self.random.shuffle(left)
        while left:
            name = min(left, key=lambda each: self._difficulty(each, pending))
            left.remove(name)
            self.order.insert(0, name)
            pending = self._eliminate(name, pending)

    def _pinched(self, relation: Relation) -> Relation:
        """a <= b is an equation if b <= a is a hypothesis too."""
        left, op, right = relation
        if op in ("<=", ">="):
            opposite = (
                Relation(right, op, left),
                Relation(left, "<=" if op == ">=" else ">=", right),
            )
            if any(each in self.hypotheses for each in opposite):
                return Relation(left, "=", right)
        return relation

    def _difficulty(self, name: str, pending: list[Relation]) -> tuple[object, ...]:
        """The variable that is placed last should be solvable wherever it meets others."""
        own = [each for each in pending if name in each.variables and each.op != "!="]
        is_integer = name in self.scope.integers
        if solved := self._solved(name, own):
            equation, found = solved
            loses_others = len(found) > 1 and sum(each.op == "=" for each in own) > 1
            return 0, equation.left != variable(name), loses_others, is_integer, found[0].size
        shared = [each for each in own if len(each.variables) > 1]
        unsolved = sum(not list(self._limits(each, name)) for each in shared)
        return 1, unsolved, not shared, is_integer, len(own) - len(shared)

    def _solved(self, name: str, own: list[Relation]) -> tuple[Relation, tuple[Term, ...]] | None:
        """The equation with the fewest roots, and those."""
        options, origin = [], Samples(1, {})
        for equation in (each for each in own if each.op == "="):
            with suppress(KernelError):
                written = roots(equation.gap, name)
                if found := tuple(x for x in written if x.variables or origin.define(x)):
                    options.append((equation, found))
        return min(options, key=lambda option: len(option[1]), default=None)

    def _eliminate(self, name: str, pending: list[Relation]) -> list[Relation]:
        own = [each for each in pending if name in each.variables]
        rest = [each for each in pending if name not in each.variables]
        self.limits[name] = []
        if solved := self._solved(name, own):
            equation, found = solved
            self.solutions[name] = found
            others = [each for each in own if each != equation]
            with suppress(KernelError):
                if len(found) == 1:
                    return rest + [each.substitute({name: found[0]}) for each in others]
                # Another equation, less a multiple of this one, may have one root or none.
                for other in (each for each in others if each.op == "="):
                    if (gap := remainder(other.gap, equation.gap, variable(name))) != other.gap:
                        kept = [each for each in pending if each != other]
                        return self._eliminate(name, [*kept, Relation(gap, "=", ZERO)])
            return rest
        if (
            equations := [each for each in own if each.op == "="]
        ) and name not in self.scope.integers:
            self.unsolved[name] = equations[0]
        self.limits[name] = [limit for each in own for limit in self._limits(each, name)]
        lows, highs = (
            [each for each in self.limits[name] if self.scope.signs(each.direction) == side]
            for side in (POSITIVE, NEGATIVE)
        )
        ordered = [
            Relation(low.value, "<" if low.strict or high.strict else "<=", high.value)
            for low, high in pairs(lows, highs)
        ]
        return rest + [each for each in ordered if each.variables][:_MAX_PROJECTIONS]

    def _limits(self, relation: Relation, name: str) -> Iterator[Limit]:
        if relation.op not in ("=", "!="):
            with suppress(KernelError):
                yield from self._solve(relation.gap, name, 0 not in relation.signs)

    def _has_sign(self, term: Term) -> bool:
        return self.scope.signs(term) in (POSITIVE, NEGATIVE, NONNEGATIVE)

    def _solve(self, gap: Term, name: str, strict: bool) -> Iterator[Limit]:
        unknown = variable(name)
        if (found := isolate(gap, unknown, self._has_sign)) is None:
            return
        scale, factors = factored(found.coefficient)
        for factor, power in factors:
            if name in factor.variables and self.scope.signs(factor) == NEGATIVE:
                scale *= (-1) ** abs(power)
        direction = product(scale, [pair for pair in factors if name not in pair[0].variables])
        _, atom, power, value = found
        if atom == unknown and power == 1:
            yield Limit(value, direction, strict)
            return
        side, inner = self.scope.signs(direction), []
        peeled = peel(atom, power, value)
        if power % 2 == 0 and peeled and not self.scope.signs(atom) <= NONNEGATIVE:
            atom, value = call("abs", atom), peeled[1]
            peeled = None
        if peeled and power == 1 and is_call(atom, "sqrt"):
            inner = [(atom.args[0], value * call("abs", value))]  # a negative value is no limit
        elif peeled:
            inner = [peeled]
        elif is_call(atom, "abs") and side == NEGATIVE:
            inner = [(atom.args[0], value), (-atom.args[0], value)]
        elif is_call(atom, "max" if side == NEGATIVE else "min"):
            inner = [(arg, value) for arg in atom.args]
        for left, right in inner:
            if name in left.variables:
                yield from self._solve(direction * (left - right), name, strict)

    def draw(self, count: int) -> list[Coordinates]:
        """Some corners, and then points of all kinds."""
        corners = [list(each) for each in islice(pairs((-inf, inf), repeat=len(self.order)), 64)]
        others = self.random.sample(corners[1:], len(corners) - 1)
        points = [corners[0], *others][: max(1, count // 6)]
        return points + [
            [self._coordinate() for _ in self.order] for _ in range(count - len(points))
        ]

    def draw_far(self, count: int) -> list[Coordinates]:
        """Corners, and points so far out that one logarithm can outgrow another."""
        values = (-inf, -inf, inf, 0.0, FAR * 2 / 3, FAR * 2 / 3, -FAR * 2 / 3)
        return [[self.random.choice(values) for _ in self.order] for _ in range(count)]

    def _coordinate(self) -> float:
        kind, side = self.random.random(), self.random.choice((-1, 1))
        if kind < 0.26:
            return side * inf
        if kind < 0.30:
            return 0.0
        if kind < 0.35:
            return side * 10 ** self.random.uniform(-5, -1)
        if kind < 0.75:
            return log(1 / self.random.uniform(0.002, 0.998) - 1)
        return side * self.random.uniform(2, 15)

    def place(self, points: Sequence[Coordinates]) -> Samples:
        """Every point, whether or not it meets the hypotheses."""
        count_work(len(points) * len(self.order) / 30)
        samples = Samples(
            len(points), {name: [self.given[name]] * len(points) for name in self.given}
        )
        for axis, name in enumerate(self.order):
            coordinates = [point[axis] for point in points]
            if name in self.solutions:
                options = [samples.values(each) for each in self.solutions[name]]
                column = [options[_pick(t, len(options))][row] for row, t in enumerate(coordinates)]
                if name in self.scope.integers:
                    column = [x if x.contains_integer() else NAN for x in column]
            elif name in self.unsolved:
                column = self._crossing(name, samples, coordinates)
            else:
                ends = self._ends(name, samples)
                column = [self._value(name, t, *ends[row]) for row, t in enumerate(coordinates)]
            samples.columns[name] = column
        return samples

    def _crossing(self, name: str, samples: Samples, coordinates: list[float]) -> list[Ball]:
        gap, column, found = self.unsolved[name].gap, [], None
        for row, t in enumerate(coordinates):
            if found is None or len(gap.variables) > 1:
                others = {each: samples.columns[each][row] for each in gap.variables - {name}}
                found = crossings(gap, name, others)
            column.append(found[_pick(t, len(found))] if found else NAN)
        return column

    def sample(self, count: int) -> tuple[list[Coordinates], Samples]:
        """About `count` points that meet the hypotheses; fewer if they are hard to hit."""
        count = count if set(self.order) - self.solutions.keys() else 8 if self.order else 1
        points: list[Coordinates] = []
        found = Samples(0, {name: [] for name in (*self.order, *self.given)})
        for tries in (count, 2 * count, 6 * count):
            if 2 * found.count < count:
                placed = self.place(drawn := self.draw(tries))
                kept = placed.meeting(self.hypotheses)[:count]
                points, found = (
                    points + [drawn[row] for row in kept],
                    found.joined(placed.rows(kept)),
                )
        return points, found

    def _ends(self, name: str, samples: Samples) -> list[list[_End | None]]:
        ends: list[list[_End | None]] = [[None, None] for _ in range(samples.count)]
        for limit in self.limits[name]:
            columns = zip(samples.values(limit.value), samples.values(limit.direction), strict=True)
            for row, (value, direction) in zip(ends, columns, strict=True):
                if value.is_finite() and direction != 0:
                    upper = bool(direction < 0)
                    if (old := row[upper]) is None:
                        row[upper] = _End(value, limit)
                        continue
                    gain = old.value - value if upper else value - old.value
                    if gain > 0 or (limit.strict and not gain < 0):
                        row[upper] = _End(value, limit)
        return ends

    def _value(self, name: str, t: float, low: _End | None, high: _End | None) -> Ball:
        if name not in self.scope.integers:
            if end := _touched(t, low, high):
                return end.value
            return _between(t, low, high)
        low, high = _whole_end(low, 1), _whole_end(high, -1)
        end = _touched(t, low, high)
        return end.value if end else (_between(t, low, high) + 0.5).mid().floor()

    def exact(
        self, point: Coordinates, digits: int, move: Callable[[str, Term], Term] | None = None
    ) -> dict[str, Term] | None:
        """A point nearby, in numbers of about `digits` digits, or on the same limits.

        `move` may write such a number in terms of the given variables.
        """
        exact: dict[str, Term] = {}
        samples = Samples(1, {name: [value] for name, value in self.given.items()})
        for name, t in zip(self.order, point, strict=True):
            if name in self.solutions:
                term = self.solutions[name][_pick(t, len(self.solutions[name]))].substitute(exact)
            else:
                [(low, high)] = self._ends(name, samples)
                end = None if name in self.scope.integers else _touched(t, low, high)
                if not (value := self._value(name, t, low, high)).is_finite():
                    return None
                if end:
                    term = end.limit.value.substitute(exact)
                else:
                    term = self._shortened(name, value, [e.value for e in (low, high) if e], digits)
                    term = move(name, term) if move else term
            rational = constant(term)
            exact[name] = term if rational is None else short_number(rational)
            samples.columns[name] = samples.values(exact[name])
        return exact

    def _shortened(self, name: str, value: Ball, ends: list[Ball], digits: int) -> Term:
        centre = fraction(value)
        room = min([abs(centre), *[abs(centre - fraction(end)) for end in ends]])
        slack = room * Fraction(9, 10**digits)
        short = simplest_between(centre - slack, centre + slack)
        return short_number(Fraction(round(short)) if name in self.scope.integers else short)


def _pick(t: float, count: int) -> int:
    return 0 if t >= 0 else count - 1 if t < -1 else count // 2


def _touched(t: float, low: _End | None, high: _End | None) -> _End | None:
    end = None if abs(t) < inf else (low or high) if t < 0 else high if low else None
    return None if end is None or end.limit.strict else end


def _whole_end(end: _End | None, inward: int) -> _End | None:
    if end is None:
        return None
    nudged = end.value * inward + (1e-40 if end.limit.strict else -1e-40)
    return _End(nudged.mid().ceil() * inward, end.limit._replace(strict=False))


def _between(t: float, low: _End | None, high: _End | None) -> Ball:
    growth = arb(exp(max(-FAR, min(FAR, t)) if abs(t) < inf else 9.0 if t > 0 else -17.0))
    if low and high:
        return low.value + (high.value - low.value) * (growth / (1 + growth)).mid()
    if end := low or high:
        step = (growth * abs(end.value).max(1)).mid()
        return end.value + step if low else end.value - step
    return ((growth - 1 / growth) / 2).mid() if t > -inf else arb(0)
