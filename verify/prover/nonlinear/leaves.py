"""Shows that a polynomial is not negative in one cell, without cutting it."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement
from math import comb, floor, isqrt, prod
from typing import NamedTuple

from ..laurent import Monomial, over, rational, times
from ..polynomials import MAX_MONOMIALS, Poly
from ..simplex import nonnegative_weights, strict_weights
from .cell import Cell, Side
from .system import Fact, System

_MAX_ROWS = {False: 21, True: 300}  # by whether the search is thorough
_MAX_NEGATIVE = {False: 3, True: 30}
_SQUARES_FOR_EACH = 5


class Summand(NamedTuple):
    """multiplier * square^2 * the facts, of which the first two are in a cell's coordinates."""

    multiplier: Poly
    facts: tuple[Fact, ...] = ()
    square: Poly | None = None


class Leaf(NamedTuple):
    sides: tuple[Side, ...]
    summands: list[Summand]  # they add up to the goal
    is_empty: bool = False  # they add up to 0 instead, which is absurd

    @property
    def checking_work(self) -> int:
        """Roughly what the kernel will spend on it."""
        width = sum(len(side.form) for side in self.sides) / len(self.sides)
        sizes = [len(each.multiplier) for each in self.summands]
        return int((sum(size**1.5 for size in sizes) + 4 * max(sizes) * len(sizes)) * 2 * width**2)


class _Option(NamedTuple):
    summand: Summand
    value: Poly
    strict: bool = False


def _plain_leaf(cell: Cell, strict: bool) -> Leaf | None:
    if not cell.is_plain(goal := cell.goal):
        return None
    if not strict or any(map(cell.is_strict, goal.monoms())):
        return Leaf(cell.sides, [Summand(goal)])
    for (_, facts, _), power, _ in _positive_powers(cell):
        share = min(goal[monomial] / value for monomial, value in power.terms())
        if share > 0 and cell.is_plain(rest := goal - share * power):
            return Leaf(cell.sides, [Summand(share * goal**0, facts), Summand(rest)])
    return None


def _empty_leaf(cell: Cell) -> Leaf | None:
    """A fact plainly fails in the whole cell."""
    for poly, fact in cell.curved:
        for side in (1, -1) if fact.is_equation else (1,):
            if leaf := _plain_leaf(cell._replace(goal=-side * poly), not fact.known.strict):
                return Leaf(cell.sides, [*leaf.summands, Summand(side * poly**0, (fact,))], True)
    return None


def leaf_for(system: System, cell: Cell, strict: bool) -> Leaf | None:
    if leaf := _plain_leaf(cell, strict) or _empty_leaf(cell):
        return leaf
    if cell.curved and cell.capacity <= _MAX_ROWS[bool(system.effort)]:
        options = list(_multiples(cell))
    else:
        options = _squares(cell, _MAX_NEGATIVE[bool(system.effort)])
    if not options:
        return None
    return _weighed(system, cell, strict, options + list(_positive_powers(cell) if strict else ()))


def _weighed(system: System, cell: Cell, strict: bool, options: list[_Option]) -> Leaf | None:
    """What the options leave of the goal must be plain."""
    ring, target = cell.goal.context(), cell.goal.to_dict()
    columns = [each.value.to_dict() for each in options]
    system.allowance.spend(2 * sum(map(len, columns)))
    rows = dict.fromkeys(row for column in columns for row in column)
    rows |= {row: None for row, value in target.items() if value < 0 or not cell.is_signed(row)}
    spare = [row for row in rows if cell.is_signed(row)]
    columns = [{row: ring.constant(1).leading_coefficient()} for row in spare] + columns
    strict = strict and not any(cell.is_strict(row) for row in target if row not in rows)
    target = {row: value for row, value in target.items() if row in rows}
    weights = nonnegative_weights(columns, target, system.allowance.clock.tick)
    if weights is not None and strict:
        marks = [*map(cell.is_strict, spare), *(each.strict for each in options)]
        weights = strict_weights(columns, target, weights, {k for k, m in enumerate(marks) if m})
    if weights is None:
        return None
    rest, summands = cell.goal, dict[object, Summand]()
    for position, weight in weights.items():
        if position >= len(spare):
            (multiplier, facts, square), value, _ = options[position - len(spare)]
            rest -= weight * value
            earlier = summands.get(key := (facts, str(square)), Summand(0)).multiplier
            summands[key] = Summand(earlier + weight * multiplier, facts, square)
    return Leaf(cell.sides, [*summands.values(), Summand(rest)])


def _positive_powers(cell: Cell) -> Iterator[_Option]:
    degree = int(cell.goal.total_degree())
    for form, fact in cell.units:
        if comb(degree + len(form) - 1, degree) <= MAX_MONOMIALS:
            yield _Option(Summand(form**0, (fact,) * degree if fact else ()), form**degree, True)


def _multiples(cell: Cell) -> Iterator[_Option]:
    """Of the facts that are no sides."""
    ring = cell.goal.context()
    for poly, fact in cell.curved + cell.walls:
        if (degree := int(cell.goal.total_degree() - poly.total_degree())) < 0:
            continue
        for chosen in combinations_with_replacement(ring.gens(), degree):
            powers = (monomial := prod(chosen, start=ring.constant(1))).monomial(0)
            if fact.is_equation:
                yield from (_Option(Summand(m, (fact,)), m * poly) for m in (monomial, -monomial))
            elif cell.is_signed(powers):
                strict = fact.known.strict and cell.is_strict(powers)
                yield _Option(Summand(monomial, (fact,)), monomial * poly, strict)


def _squares(cell: Cell, limit: int) -> list[_Option]:
    """For each negative term, squares of binomials whose ends are positive terms (AM-GM)."""
    if sum(value < 0 for value in cell.goal.coeffs()) > limit:
        return []
    terms = {tuple(map(int, powers)): value for powers, value in cell.goal.terms()}
    ends = {
        powers: value for powers, value in terms.items() if value > 0 and cell.is_signed(powers)
    }
    options = []
    for middle, value in terms.items():
        if middle not in ends:
            double = times(middle, middle)
            pairs = [(m, n) for m in ends if (n := over(double, m)) in ends and m < n]
            pairs.sort(key=lambda pair: -ends[pair[0]] * ends[pair[1]])
            pairs = pairs[:_SQUARES_FOR_EACH]
            if 4 * len(pairs) * sum(ends[m] * ends[n] for m, n in pairs) < value**2:
                return []
            for first, last in pairs:
                balance = rational(ends[last] / ends[first])
                for ratio in dict.fromkeys([near_root(balance, 20), near_root(balance, 1)]):
                    options.append(_square(cell, first, middle, ratio if value > 0 else -ratio))
    return options


def near_root(square: Fraction, closeness: int) -> Fraction:
    """A short fraction, whose ratio to the square root is within 1 + 1/closeness."""
    top, bottom = square.as_integer_ratio()
    root, spread = Fraction(isqrt(top * bottom << 20), bottom << 10), 1 + Fraction(1, closeness)
    return simplest_fraction(root / spread, root * spread)


def _square(cell: Cell, first: Monomial, middle: Monomial, ratio: Fraction) -> _Option:
    ring, step = cell.goal.context(), over(middle, first)
    left, right = (tuple([max(0, way * power) for power in step]) for way in (-1, 1))
    base = ring.from_dict({left: ratio.denominator, right: ratio.numerator})
    common = ring.from_dict({over(first, times(left, left)): 1})
    return _Option(Summand(common, (), base), common * base**2)


def simplest_fraction(low: Fraction, high: Fraction) -> Fraction:
    """The fraction with the least numerator and denominator from one to the other."""
    if low <= 0:
        return Fraction(0) if high >= 0 else -simplest_fraction(-high, -low)
    if low == high:
        return low
    if (whole := floor(low)) == low or whole + 1 <= high:
        return Fraction(whole + (whole < low))
    return whole + 1 / simplest_fraction(1 / (high - whole), 1 / (low - whole))
