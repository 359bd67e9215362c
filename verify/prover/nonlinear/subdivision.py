"""Cuts a region into cells, until a polynomial is plainly not negative in each.

A cut along u >= v puts u - v for u. That is the method of difference substitution, and on an
interval it is Bernstein's. Cuts go through the goal's zeros, which then lie at corners.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, pairwise
from math import prod
from operator import mul
from typing import NamedTuple

from flint import fmpq_poly

from ...kernel.errors import TooLarge
from ..isolating import complex_roots
from ..laurent import rational
from ..numeric import fraction
from ..polynomials import Poly
from .cell import Cell, Side, fitted, weights_of, whole_region
from .leaves import Leaf, leaf_for, near_root, simplest_fraction
from .system import Fact, System, places

_MAX_DEPTH = 30
_WIDE = 2
_MAX_COEFFICIENTS = 2_500
_MAX_CHECKING_WORK = 600_000
Choice = tuple[int, int, Poly]  # as `Cell.halves` takes it


class Cut(NamedTuple):
    side: Side
    holds: Tree
    fails: Tree


Tree = Leaf | Cut


def subdivision(
    system: System, goal: Poly, strict: bool, facts: Sequence[Fact], cuts: int
) -> Tree | None:
    """With at most that many cuts."""
    # Curved facts make each cell dear, so most of the allowance is kept for other attempts.
    is_curved = any(fact.is_equation or fact.poly.total_degree() > 1 for fact in facts)
    checking_work, reserve = 0, system.allowance.left * 2 / 3 if is_curved else 0

    def tree(cell: Cell, depth: int) -> Tree | None:
        nonlocal checking_work, cuts
        cell = _without_met_facts(fitted(cell))
        system.allowance.spend(20 + len(cell.goal))
        if _fails_far_out(cell):
            return None
        if leaf := leaf_for(system, cell, strict):
            checking_work += leaf.checking_work
            return leaf if checking_work <= _MAX_CHECKING_WORK else None
        if depth > _MAX_DEPTH or cell.capacity > _MAX_COEFFICIENTS or (cuts := cuts - 1) < 0:
            return None
        if system.allowance.left < reserve or (choice := _cut(system, cell)) is None:
            return None
        first, second = cell.halves(*choice)
        holds = tree(first, depth + 1)
        fails = holds and tree(second, depth + 1)
        return Cut(first.sides[choice[0]], holds, fails) if holds and fails else None

    whole = whole_region(system, goal, facts)
    with suppress(TooLarge):
        return whole and tree(whole, 0)
    return None


def _without_met_facts(cell: Cell) -> Cell:
    """A fact that plainly holds in the whole cell adds nothing, unless it is strictness."""
    kept = [
        (p, f) for p, f in cell.curved if f.is_equation or f.known.strict or not cell.is_plain(p)
    ]
    return cell._replace(curved=tuple(kept), axes=cell.axes if kept else ())


def _cut(system: System, cell: Cell) -> Choice | None:
    gens = cell.goal.context().gens()
    polys = [cell.goal, *(poly for poly, _ in cell.curved)]
    used = sorted(set().union(*map(places, polys)))
    for place in used:
        if cell.sides[place].free:
            # The first half includes 0, where the goal is more likely to hold than to be excluded.
            is_negative = cell.goal(*(int(k == place) for k in range(len(gens)))) < 0
            return place, place, -gens[place] if is_negative else gens[place]
    for form, _ in cell.walls[:1]:
        weights = weights_of(form)
        high, low = weights.index(max(weights)), weights.index(min(weights))
        return high, low, weights[high] * gens[high] + weights[low] * gens[low]
    if len(used) < 2:
        return None
    pairs = list(combinations(used, 2))
    dips = [(*dip, pair) for pair in pairs if (dip := _dip(cell, *pair))]
    if dips:
        clearance, ratio, pair = min(dips)
        return None if clearance < 0 else _through(cell, ratio, *pair)
    if not cell.curved and cell.is_plain(cell.goal):
        return None  # only strictness is lacking
    if cell.axes:
        return _halving_longest_edge(cell, pairs)
    system.allowance.spend(len(cell.goal) * len(used))
    bare = cell._replace(units=())
    choices = [(first, second, gens[first] - gens[second]) for first, second in pairs]
    return min(choices, key=lambda each: sum(_negativity(h.goal) for h in bare.halves(*each)))


def _halving_longest_edge(cell: Cell, pairs: list[tuple[int, int]]) -> Choice:
    """As the angle between its corners measures it."""
    corners = list(zip(*map(weights_of, cell.axes), strict=True))

    def inner(first: int, second: int) -> Fraction:
        return rational(sum(map(mul, corners[first], corners[second])))

    def closeness(pair: tuple[int, int]) -> Fraction:
        return inner(*pair) * abs(inner(*pair)) / prod(inner(each, each) for each in pair)

    first, second = min(pairs, key=closeness)
    return _through(cell, near_root(inner(second, second) / inner(first, first), 3), first, second)


def _through(cell: Cell, ratio: Fraction, first: int, second: int) -> Choice:
    gens = cell.goal.context().gens()
    return first, second, ratio.denominator * gens[first] - ratio.numerator * gens[second]


def _negativity(poly: Poly) -> float:
    values = poly.coeffs()
    negative = [value for value in values if value < 0]
    return float(sum(negative) / -sum(map(abs, values))) ** 0.25 if negative else 0.0


def _fails_far_out(cell: Cell) -> bool:
    """Whether the goal is negative, and all facts hold, where some coordinates dwarf the others.

    There the term that comes first in an order of the monomials decides each sign.
    """
    facts = cell.curved + cell.walls
    if min(cell.goal.coeffs(), default=0) >= 0 or any(fact.is_equation for _, fact in facts):
        return False
    polys = [(poly.monoms(), poly.coeffs()) for poly in (-cell.goal, *(p for p, _ in facts))]
    columns = [(list(zip(*monomials, strict=True)), values) for monomials, values in polys]
    return any(
        all(values[powers[place].index(pick(powers[place]))] > 0 for powers, values in columns)
        for place in range(len(cell.sides))
        for pick in (max, min)
    )


def _along(poly: Poly, first: int, second: int) -> Poly:
    """On the edge between two corners, in the ratio of the first coordinate to the second."""
    others = {k: 0 for k in range(poly.context().nvars()) if k not in (first, second)}
    row = [0] * (int(poly.total_degree()) + 1)
    for powers, value in poly.subs(others).terms():
        row[powers[first]] = value
    return fmpq_poly(row)


def _separations(goal: Poly, facts: list[Poly]) -> Iterator[tuple[Fraction, Fraction]]:
    """Ratios in wide gaps between a zero of the goal and one of a fact. The wider, the better."""
    zeros = sorted(
        (fraction(zero.real), poly is goal)
        for poly in (goal, *facts)
        if poly.degree() > 0
        for zero, _ in complex_roots(poly)
        if zero.real > 0 and zero.imag == 0
    )
    for (low, is_own), (high, is_next_own) in pairwise(zeros):
        if is_own != is_next_own and high > _WIDE * low:
            yield (1 + low / high) / 2, near_root(low * high, 6)


def _dip(cell: Cell, first: int, second: int) -> tuple[Fraction, Fraction] | None:
    """How far the goal stays from 0 along an edge (-1 if it crosses), and where it is nearest."""
    goal = _along(cell.goal, first, second)
    if min(goal.coeffs(), default=0) >= 0:
        return None
    if cell.curved:
        # The goal matters only where the facts hold, so the zeros there come first.
        facts = [(_along(poly, first, second), fact.is_equation) for poly, fact in cell.curved]
        broken = {
            rational(zero): sum(p(zero) != 0 if exact else p(zero) < 0 for p, exact in facts)
            for zero, _ in goal.roots()
            if zero > 0
        }
        zeros = [(Fraction(count), zero) for zero, count in broken.items()]
        return min([*zeros, *_separations(goal, [poly for poly, _ in facts])], default=None)
    found = []
    for factor, power in goal.factor()[1]:
        if factor.degree() == 1:
            roots = [(rational(-factor[0] / factor[1]), Fraction(0))]
        else:
            roots = [(fraction(z.real), abs(fraction(z.imag))) for z, _ in complex_roots(factor)]
        for real, imaginary in (each for each in roots if each[0] > 0):
            if not imaginary and (power % 2 or factor.degree() > 1):
                return Fraction(-1), real
            if imaginary or factor.degree() == 1:
                reach = min(imaginary, real) / 2
                found.append((imaginary / real, simplest_fraction(real - reach, real + reach)))
    return min(found, default=None)
