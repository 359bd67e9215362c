"""The products of facts, and the squares, that might add up to a polynomial.

They are found backward from the goal: a term of the wrong sign asks for a product that has that
term, whose other terms may ask for more.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from functools import reduce
from itertools import chain, combinations_with_replacement
from math import gcd, prod
from typing import NamedTuple

from ..kernel.signs import NONNEGATIVE, NULL, times
from ..kernel.terms import Signs
from .sparse import UNIT, Monomial, Sides, Sparse, exponents, multiplied, unknown

_MAX_FACTORS = {2: 14, 3: 8}  # by degree: how many facts are multiplied with each other
_MAX_FACTOR_TERMS = 8


class Product(NamedTuple):
    """side * multiplier * square^2 * the facts"""

    polynomial: Sparse
    facts: tuple[int, ...]  # their positions
    signs: Signs  # of square^2 * the facts
    multiplier: Monomial = UNIT
    side: int = 1
    square: tuple[tuple[Monomial, int], ...] = ()

    def scaled(self, side: int, monomial: Monomial) -> Product:
        polynomial = {m + monomial: side * value for m, value in self.polynomial.items()}
        monomial, side = self.multiplier + monomial, self.side * side
        return Product(polynomial, self.facts, self.signs, monomial, side, self.square)


def joined(factors: Sequence[Product]) -> Product:
    polynomials, facts, signs, multipliers, sides, _ = zip(*factors, strict=True)
    polynomial, sign = reduce(multiplied, polynomials), reduce(times, signs)
    return Product(polynomial, sum(facts, ()), sign, sum(multipliers), prod(sides))


_Move = tuple[Product, int, Monomial]  # a product, and the side and monomial to scale it by
_Wanted = list[tuple[Monomial, int]]


class Candidates:
    def __init__(
        self, target: Sparse, signs: Signs, facts: list[Product], sides: Sides, degree: int
    ) -> None:
        self.target, self.signs, self.facts, self.sides = target, signs, facts, sides
        self.factors, self.divisor = self._factors(degree), sides.divisor(target)
        self.has_squares = degree > 1 and signs != NULL
        # The terms that have the right sign, and so may be the ends of a square.
        self.ends = {m: abs(v) for m, v in target.items() if sides.side(m) * v > 0}
        self.later: list[_Move] = []

    def _factors(self, degree: int) -> list[Product]:
        """Facts and their products. Those that share the most unknowns with the goal are first."""
        side, places = self.sides.side, self.sides.occurring(self.target)

        def distance(fact: Product) -> tuple[bool, int]:
            own = self.sides.occurring(fact.polynomial)
            return not own & places, (own & ~places).bit_count()

        found = [
            each
            for each in self.facts
            if each.signs == NULL or any(side(m) * v <= 0 for m, v in each.polynomial.items())
        ]
        found.sort(key=distance)
        short = [e for e in found if len(e.polynomial) <= _MAX_FACTOR_TERMS and e.signs != NULL]
        for size in range(2, degree + 1):
            found += map(joined, combinations_with_replacement(short[: _MAX_FACTORS[size]], size))
        return found

    def layers(self, most: int) -> Iterator[list[Product]]:
        """Products with a term that the goal leaves over, then one that those do, and so on."""
        side, terms = self.sides.side, self.target.items()
        waiting = [(m, v) for m, v in terms if m not in self.ends or self.signs == NULL]
        # Only a strict goal can need a fact about a term that already has the right sign.
        spare = [(m, v) for m, v in terms if m in self.ends and 0 not in self.signs]
        asked = {monomial for monomial, _ in waiting}
        seen: set[Hashable] = {(each.facts, 1, UNIT) for each in self.facts}
        self._add_equal_ends()
        while most and (waiting or self.later or spare):
            if not (waiting or self.later):
                waiting, spare = spare, []
            layer, moves = [], chain(self._moves(waiting), self.later)
            waiting, self.later = [], []
            for factor, way, multiplier in moves:
                if (key := (factor.facts or factor.square, way, multiplier)) in seen:
                    continue
                seen.add(key)
                layer.append(found := factor.scaled(way, multiplier))
                if not (most := most - 1):
                    break
                for other, entry in found.polynomial.items():
                    if side(other) * entry < 0:
                        self.ends.setdefault(other, abs(entry))
                    elif other not in asked:
                        asked.add(other)
                        waiting.append((other, -entry))
            yield layer

    def _add_equal_ends(self) -> None:
        """Other ways to write the ends, by an equation such as sqrt(x)^2 = x."""
        ends = list(self.ends.items())
        for fact in self.facts if self.has_squares else ():
            if fact.signs == NULL and len(fact.polynomial) == 2:
                new, old = fact.polynomial
                for end, value in ends:
                    if self.sides.is_defined(end - old) and self.sides.side(end + new - old):
                        self.ends.setdefault(end + new - old, value)

    def _moves(self, wanted: _Wanted) -> Iterator[_Move]:
        """Where one fact times a monomial has the term, all else waits for the next layer."""
        sides = self.sides
        for monomial, value in wanted:
            plain: list[_Move] = []
            others: list[_Move] = []
            for factor in self.factors:
                for own, entry in factor.polynomial.items():
                    multiplier, way = monomial - own, 1 if entry * value > 0 else -1
                    has_sign = sides.side(multiplier) == way or factor.signs == NULL
                    if has_sign and sides.is_defined(multiplier):
                        is_whole = sides.is_natural(multiplier + self.divisor)
                        kind = plain if is_whole and len(factor.facts) == 1 else others
                        kind.append((factor, way, multiplier))
            if self.has_squares:
                others[:0] = self._squares(monomial, value, not (plain or others))
            self.later += others if plain else ()
            yield from plain or others

    def _squares(self, middle: Monomial, value: int, may_open: bool) -> Iterator[_Move]:
        """Squares of binomials, times a monomial, that have this middle term and known ends.

        If there are none, and `may_open`, one end may be a new term to cover.
        """
        ends, is_natural = self.ends, self.sides.is_natural
        firsts = [first for first in ends if 2 * middle - first in ends and first != middle]
        if may_open and not firsts:
            firsts = [m for m in ends if is_natural(2 * middle - m + self.divisor) and m != middle]
        for first in firsts:
            side, step = self.sides.side(first), middle - first
            left = sum(-power * unknown(place) for place, power in exponents(step) if power < 0)
            common, least = gcd(value, 2 * ends[first]), ends.get(middle + step, abs(value))
            even = 1, side if value > 0 else -side
            completing = 2 * ends[first] // common, side * value // common
            is_lopsided = abs(value) > 2 * min(ends[first], least)
            for a, b in dict.fromkeys([completing, even] if is_lopsided else [even, completing]):
                yield _square(left, a, left + step, b), side, first - 2 * left


def _square(left: Monomial, a: int, right: Monomial, b: int) -> Product:
    """(a*left + b*right)^2, for a > 0. Each has one spelling, as in (x - y)^2 and (x - 1)^2."""
    base = (left, a), (right, b)
    if (right < left) != (UNIT in (left, right)):
        base = (right, abs(b)), (left, a if b > 0 else -a)
    polynomial = {2 * left: a * a, left + right: 2 * a * b, 2 * right: b * b}
    return Product(polynomial, (), NONNEGATIVE, square=base)
