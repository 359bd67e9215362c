"""Writes a polynomial as a sum of known facts, of their products, and of plain squares.

The products that might help are found backward from the goal: a term of the wrong sign asks for a
product that has that term, whose other terms may ask for more. Linear programming then finds the
weights.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import reduce
from itertools import chain, combinations_with_replacement, compress, count, filterfalse
from math import gcd, prod
from typing import NamedTuple

from flint import fmpq

from ..kernel.signs import NONNEGATIVE, NULL, POSITIVE, times
from ..kernel.terms import Signs
from .simplex import Rational, nonnegative_weights, strict_weights
from .sparse import UNIT, Monomial, Sides, Sparse, exponents, lone_place, multiplied, unknown

_MAX_TERMS = 300
_FEW_FACTS, _FEW_TERMS = 6, 6
_MAX_FACTORS = {2: 14, 3: 8}  # by degree: how many facts are multiplied with each other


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
        multiplier = self.multiplier + monomial
        return Product(
            polynomial, self.facts, self.signs, multiplier, self.side * side, self.square
        )


def _joined(factors: Sequence[Product]) -> Product:
    polynomials, facts, signs, multipliers, sides, _ = zip(*factors, strict=True)
    polynomial, sign = reduce(multiplied, polynomials), reduce(times, signs)
    return Product(polynomial, sum(facts, ()), sign, sum(multipliers), prod(sides))


_Move = tuple[Product, int, Monomial]  # a product, and the side and monomial to scale it by


class Weighed(NamedTuple):
    products: list[tuple[Product, Rational]]
    needs: list[Sign]  # what gives the multipliers their signs


class Sign(NamedTuple):
    """Of an unknown."""

    place: int
    side: int
    strict: bool
    reason: Weighed | None = None  # unless it was given

    @property
    def op(self) -> str:
        return (">" if self.side > 0 else "<") + ("" if self.strict else "=")


class Scales:
    """Facts about unknowns, against which goals are weighed."""

    def __init__(
        self,
        facts: Sequence[Sparse],
        fact_signs: Sequence[Signs],
        signs: Sequence[Signs],
        tick: Callable[[], None],
    ) -> None:
        """`signs` has those of each unknown."""
        self.tick, self.sides, self.signs = tick, Sides(len(signs)), dict[int, Sign]()
        for place, own in enumerate(signs):
            if not (-1 in own and 1 in own):
                self._record(Sign(place, -1 if -1 in own else 1, 0 not in own))
        self.facts = [
            Product(polynomial, (position,), own)
            for position, (polynomial, own) in enumerate(zip(facts, fact_signs, strict=True))
            if 0 < len(polynomial) <= _MAX_TERMS
        ]
        while any([self._learn_sign(each) for each in self.facts]):  # noqa: C419 - all get a turn
            pass
        self.facts = [each for each in self.facts if not self._is_idle(each)]

    def _is_idle(self, fact: Product) -> bool:
        """Whether it says no more than the signs of the unknowns do."""
        if len(fact.polynomial) > 1 or fact.signs == NULL:
            return False
        [(monomial, value)] = fact.polynomial.items()
        is_as_strong = 0 in fact.signs or self.sides.is_nonzero(monomial)
        return self.sides.side(monomial) * value > 0 and is_as_strong

    def _record(self, sign: Sign) -> None:
        self.signs[sign.place] = sign
        self.sides.learn(*sign[:3])

    def _learn_sign(self, fact: Product) -> bool:
        """From a fact such as x > y^2, in which one unknown must outweigh all the other terms."""
        side, terms = self.sides.side, fact.polynomial
        rest = [m for m, value in terms.items() if side(m) * value >= 0]
        if len(rest) != 1 or (place := lone_place(rest[0])) is None:
            return False
        if (old := self.signs.get(place)) and old.strict:
            return False
        value, others = terms[rest[0]], [m for m in terms if m != rest[0]]
        strict = 0 not in fact.signs or any(map(self.sides.is_nonzero, others))
        if old and not strict:
            return False
        used = [(fact, fmpq(1, abs(value)))]
        used += [(self._alone(m), abs(fmpq(terms[m], value))) for m in others]
        self._record(Sign(place, 1 if value > 0 else -1, strict, self._weighed(used, strict)))
        return True

    def _alone(self, monomial: Monomial) -> Product:
        side = self.sides.side(monomial)
        return Product({monomial: side}, (), POSITIVE, monomial, side)

    def weigh(self, target: Sparse, signs: Signs, degree: int, most: int) -> Weighed | None:
        """Shows that the target has one of the signs, with at most so many products.

        Up to `degree` facts (1, 2 or 3) stand in one product, with a monomial of known sign. From
        degree 2 on, squares of binomials are used too.
        """
        if len(target) > _MAX_TERMS:
            return None
        facts = [each for each in self.facts if signs != NULL or each.signs == NULL]
        products = facts + [each.scaled(-1, UNIT) for each in facts if each.signs == NULL]
        if (found := self._solve(target, signs, products)) or not most:
            return found
        tried = len(products)
        for layer in self._layers(target, signs, facts, degree, most):
            products += layer
            if 2 * len(products) >= 3 * tried:
                if found := self._solve(target, signs, products):
                    return found
                tried = len(products)
        return self._solve(target, signs, products) if len(products) > tried else None

    def absurdity(self) -> Weighed | None:
        """Products of two facts, or of one and an unknown, that add up to 0 though one is above."""
        if any(len(each.polynomial) > _FEW_TERMS for each in self.facts):
            return None
        facts = [self._undivided(each) for each in self.facts[-_FEW_FACTS:]]
        places = {place for each in facts for m in each.polynomial for place, _ in exponents(m)}
        products = [
            fact.scaled(way, monomial)
            for fact in facts
            for monomial in (UNIT, *map(unknown, sorted(places)))
            for way in ((1, -1) if fact.signs == NULL else (self.sides.side(monomial),))
            if way
        ]
        products += map(_joined, combinations_with_replacement(facts, 2))
        return self._solve({}, POSITIVE, products)

    def _undivided(self, fact: Product) -> Product:
        """Times what divides it, if that has a sign."""
        divisor = self.sides.divisor(fact.polynomial)
        return fact.scaled(way, divisor) if (way := self.sides.side(divisor)) else fact

    def _factors(self, target: Sparse, facts: list[Product], degree: int) -> list[Product]:
        """Facts and their products. Those that share the most unknowns with the goal are first."""
        side, places = self.sides.side, self.sides.occurring(target)

        def distance(fact: Product) -> tuple[bool, int]:
            own = self.sides.occurring(fact.polynomial)
            return not own & places, (own & ~places).bit_count()

        found = [
            each
            for each in facts
            if each.signs == NULL or any(side(m) * v <= 0 for m, v in each.polynomial.items())
        ]
        found.sort(key=distance)
        short = [each for each in found if len(each.polynomial) <= 8 and each.signs != NULL]
        for size in range(2, degree + 1):
            found += map(_joined, combinations_with_replacement(short[: _MAX_FACTORS[size]], size))
        return found

    def _layers(
        self, target: Sparse, signs: Signs, facts: list[Product], degree: int, most: int
    ) -> Iterator[list[Product]]:
        """Products with a term that the goal leaves over, then one that those do, and so on."""
        vectors = [target, *[each.polynomial for each in facts]]
        if all(m == UNIT or lone_place(m) is not None for vector in vectors for m in vector):
            return  # between linear facts and a linear goal, no further factor is of use
        side, factors = self.sides.side, self._factors(target, facts, degree)
        positives = {m: abs(v) for m, v in target.items() if side(m) * v > 0}
        waiting = [(m, v) for m, v in target.items() if m not in positives or signs == NULL]
        asked = {(monomial, value > 0) for monomial, value in waiting}
        seen: set[Hashable] = {(each.facts, 1, UNIT) for each in facts}
        later: list[_Move] = []
        divisor = self.sides.divisor(target)
        positives |= self._equals(positives, facts) if degree > 1 else {}

        def is_plain(move: _Move) -> bool:
            return len(move[0].facts) == 1 and self.sides.is_natural(move[2] + divisor)

        def moves(wanted: list[tuple[Monomial, int]]) -> Iterator[_Move]:
            """All but one fact times a monomial waits for the next layer."""
            for monomial, value in wanted:
                self.tick()
                covers = self._covers(monomial, value, factors)
                plain = list(filter(is_plain, covers))
                others = list(filterfalse(is_plain, covers))
                if degree > 1 and signs != NULL:
                    others[:0] = self._squares(
                        monomial, value, positives, None if covers else divisor
                    )
                later.extend(others if plain else ())
                yield from plain or others

        # Only a strict goal can need a fact about a term that already has the right sign.
        spare = [(m, v) for m, v in target.items() if m in positives and 0 not in signs]
        while waiting or later or spare:
            if not (waiting or later):
                waiting, spare = spare, []
            layer, pending = list[Product](), chain(moves(waiting), later)
            waiting, later = [], []
            for factor, way, multiplier in pending:
                if (key := (factor.facts or factor.square, way, multiplier)) in seen:
                    continue
                seen.add(key)
                layer.append(found := factor.scaled(way, multiplier))
                if len(layer) == most:
                    break
                for other, entry in found.polynomial.items():
                    if side(other) * entry < 0:
                        positives.setdefault(other, abs(entry))
                    elif (other, entry < 0) not in asked and (other, entry > 0) not in asked:
                        asked.add((other, entry < 0))
                        waiting.append((other, -entry))
            yield layer
            if not (most := most - len(layer)):
                return

    def _equals(self, terms: Sparse, facts: list[Product]) -> Sparse:
        """Other ways to write the terms, by an equation such as sqrt(x)^2 = x."""
        found = {}
        for fact in facts:
            if fact.signs == NULL and len(fact.polynomial) == 2:
                new, old = fact.polynomial
                for monomial, value in terms.items():
                    other = monomial + new - old
                    if self.sides.is_defined(monomial - old) and self.sides.side(other):
                        found[other] = value
        return {m: value for m, value in found.items() if m not in terms}

    def _covers(self, monomial: Monomial, value: int, factors: list[Product]) -> list[_Move]:
        side, moves = self.sides.side, []
        for factor in factors:
            for own, entry in factor.polynomial.items():
                multiplier, way = monomial - own, 1 if entry * value > 0 else -1
                has_sign = side(multiplier) == way or factor.signs == NULL
                if has_sign and self.sides.is_defined(multiplier):
                    moves.append((factor, way, multiplier))
        return moves

    def _squares(
        self, middle: Monomial, value: int, ends: Sparse, divisor: Monomial | None
    ) -> Iterator[_Move]:
        """Squares of binomials, times a monomial, that have this middle term and known ends.

        If there are none, and a divisor is given, one end may be a new term over that divisor.
        """
        firsts = [first for first in ends if 2 * middle - first in ends and first != middle]
        if divisor is not None and not firsts:
            is_natural = self.sides.is_natural
            firsts = [m for m in ends if is_natural(2 * middle - m + divisor) and m != middle]
        for first in firsts:
            side, step = self.sides.side(first), middle - first
            left = sum(-power * unknown(place) for place, power in exponents(step) if power < 0)
            common = gcd(value, 2 * ends[first])
            balanced = 2 * ends[first] // common, side * value // common
            ratios = [(1, side if value > 0 else -side), balanced]
            is_lopsided = abs(value) > 2 * min(
                ends[first], ends.get(2 * middle - first, abs(value))
            )
            for a, b in dict.fromkeys(ratios[::-1] if is_lopsided else ratios):
                base = ((left, a), (left + step, b))
                if (step < 0) != (UNIT in (left, left + step)):  # (x - y)^2 and (x - 1)^2
                    base = ((left + step, abs(b)), (left, a if b > 0 else -a))
                square = {2 * left: a * a, 2 * left + step: 2 * a * b, 2 * (left + step): b * b}
                yield Product(square, (), NONNEGATIVE, square=base), side, first - 2 * left

    def _solve(self, target: Sparse, signs: Signs, products: list[Product]) -> Weighed | None:
        columns, side = [each.polynomial for each in products], self.sides.side
        for monomial, value in target.items():  # most failures show at once
            if side(monomial) * value <= 0 and all(
                c.get(monomial, 0) * value <= 0 for c in columns
            ):
                return None
        monomials = dict.fromkeys(chain(target, *columns) if signs != NULL else ())
        spare = list(filter(side, monomials))
        columns[:0] = [{monomial: side(monomial)} for monomial in spare]
        weights = nonnegative_weights(columns, target, self.tick)
        if weights is not None and 0 not in signs:
            nonzero = self.sides.is_nonzero
            marks = [*map(nonzero, spare)]
            marks += [0 not in each.signs and nonzero(each.multiplier) for each in products]
            weights = strict_weights(columns, target, weights, set(compress(count(), marks)))
        if weights is None:
            return None
        used = [
            (self._alone(spare[k]) if k < len(spare) else products[k - len(spare)], weight)
            for k, weight in weights.items()
        ]
        return self._weighed(used, 0 not in signs)

    def _weighed(self, used: list[tuple[Product, Rational]], strict: bool) -> Weighed:
        places = {
            place: None
            for each, _ in used
            if each.signs != NULL
            for place, power in exponents(each.multiplier)
            if power % 2 or strict or power < 0
        }
        return Weighed(used, [self.signs[place] for place in places if place in self.signs])
