"""Writes a polynomial as a weighted sum of products whose signs are known."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import chain, combinations_with_replacement, compress, count
from typing import NamedTuple

from flint import fmpq

from ..kernel.signs import NULL, POSITIVE
from ..kernel.terms import Signs
from .candidates import Candidates, Product, joined
from .simplex import Rational, nonnegative_weights, strict_weights
from .sparse import UNIT, Monomial, Sides, Sparse, exponents, lone_place, unknown

_MAX_TERMS = 300
_FEW_FACTS, _FEW_TERMS = 6, 6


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

    def linearly(self, target: Sparse, signs: Signs) -> Weighed | None:
        """Shows that the target has one of the signs, with numbers as multipliers of the facts."""
        if len(target) > _MAX_TERMS:
            return None
        return self._solve(target, signs, _both_ways(self._usable(signs)))

    def with_products(self, target: Sparse, signs: Signs, degree: int, most: int) -> Weighed | None:
        """Where `linearly` has failed: with at most so many products more.

        Up to `degree` facts (1, 2 or 3) stand in one product, with a monomial of known sign. From
        degree 2 on, squares of binomials are used too.
        """
        if len(target) > _MAX_TERMS:
            return None
        products = _both_ways(facts := self._usable(signs))
        vectors = [target, *[each.polynomial for each in facts]]
        if all(m == UNIT or lone_place(m) is not None for vector in vectors for m in vector):
            return None  # between linear facts and a linear goal, no further factor is of use
        tried = len(products)
        for layer in Candidates(target, signs, facts, self.sides, degree).layers(most):
            self.tick()
            products += layer
            if 2 * len(products) >= 3 * tried:
                if found := self._solve(target, signs, products):
                    return found
                tried = len(products)
        return self._solve(target, signs, products) if len(products) > tried else None

    def _usable(self, signs: Signs) -> list[Product]:
        """Only equations add up to an equation."""
        return [each for each in self.facts if signs != NULL or each.signs == NULL]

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
        products += map(joined, combinations_with_replacement(facts, 2))
        return self._solve({}, POSITIVE, products)

    def _undivided(self, fact: Product) -> Product:
        """Times what divides it, if that has a sign."""
        divisor = self.sides.divisor(fact.polynomial)
        return fact.scaled(way, divisor) if (way := self.sides.side(divisor)) else fact

    def _solve(self, target: Sparse, signs: Signs, products: list[Product]) -> Weighed | None:
        columns, side = [each.polynomial for each in products], self.sides.side
        for m, value in target.items():  # most failures show at once
            if side(m) * value <= 0 and all(each.get(m, 0) * value <= 0 for each in columns):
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


def _both_ways(facts: list[Product]) -> list[Product]:
    """An equation may be subtracted too."""
    return facts + [each.scaled(-1, UNIT) for each in facts if each.signs == NULL]
