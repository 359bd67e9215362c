"""Writes the line that adds up a claim from facts."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from fractions import Fraction
from functools import lru_cache
from math import lcm

from flint import fmpq

from ...kernel.algebra import Monomial
from ...kernel.records import Combine, Line, Product
from ...kernel.signs import NULL
from ...kernel.terms import TWO, ZERO, Relation, Term, call
from ...values import short_number
from .. import candidates
from ..laurent import Cleared, Powers, Unknowns, cleared
from ..polynomials import product, total
from ..simplex import Rational
from ..sparse import exponents, summed_up, unknown
from ..weighing import Scales, Weighed
from ..workspace import Stuck
from .facts import Definitions, facts_of
from .page import Page

_MAX_PRODUCTS = 50
_MAX_BITS = 256  # of a coefficient
_MAX_LOWERED = 60  # terms of a goal, and multiples of facts
_Share = tuple[Fraction, Powers]


class Adding:
    """Each atom of the kernel's algebra is an unknown."""

    def __init__(self, page: Page, claim: Relation, definitions: Definitions) -> None:
        self.page, self.claim, self.unknowns = page, claim, Unknowns(page.algebra.atoms)
        goal, self.facts, self.gaps = self._gap(claim.gap, page.either), [], []
        for fact in facts_of(page, definitions):
            try:
                self.gaps.append(self._gap(fact.relation.gap, self._evident))
                self.facts.append(fact)
            except Stuck:
                continue
        self.scales = Scales(
            [gap.polynomial for gap in self.gaps],
            [fact.relation.signs for fact in self.facts],
            list(map(page.scope.signs, page.algebra.atoms)),
            page.clock.tick,
        )
        self.goal, self.taken = self._lowered(goal)

    def aimed_at(self, claim: Relation) -> Adding:
        """With the same facts, for a claim that has no other atoms."""
        other = copy(self)
        other.claim = claim
        other.goal, other.taken = self._lowered(self._gap(claim.gap, self._evident))
        return other

    def linearly(self) -> Line | None:
        """With numbers as the multipliers of the facts."""
        return self._line(self.scales.linearly(self.goal.polynomial, self.claim.signs))

    def with_products(self) -> Line | None:
        """Where `linearly` has failed."""
        target, signs = self.goal.polynomial, self.claim.signs
        return self._line(self.scales.with_products(target, signs, 2, _MAX_PRODUCTS))

    def absurdly(self) -> Line | None:
        """For a claim whose gap is 0."""
        return self._line(self.scales.absurdity())

    def _line(self, found: Weighed | None) -> Line | None:
        whole = found and Weighed(found.products + self.taken, found.needs)
        return whole and self._written(self.claim, self.goal, whole)

    def _lowered(self, goal: Cleared) -> tuple[Cleared, list[tuple[candidates.Product, Rational]]]:
        """The goal without the squares of roots, and the multiples of facts that this takes."""
        rest: dict[int, Rational] = goal.polynomial
        used: list[tuple[candidates.Product, Rational]] = []
        for position, (relation, _) in enumerate(self.facts):
            if not _squares_root(relation) or self.gaps[position].divisors:
                continue
            equation = candidates.Product(self.gaps[position].polynomial, (position,), NULL)
            [square] = map(_packed, self.page.algebra.form(relation.left)[0])
            [(place, _)] = exponents(square)
            while high := [m for m in rest if dict(exponents(m)).get(place, 0) >= 2]:
                if len(used) + len(rest) > _MAX_LOWERED:
                    raise Stuck(self.claim)
                weight = fmpq(rest[high[0]]) / equation.polynomial[square]
                used.append((each := equation.scaled(1, high[0] - square), weight))
                taken = [(m, -weight * value) for m, value in each.polynomial.items()]
                rest = summed_up([*rest.items(), *taken])
        if not used:
            return goal, []
        lower = cleared(rest, goal.scale, goal.divisors)
        return lower, [(each, weight * goal.scale / lower.scale) for each, weight in used]

    def _gap(self, term: Term, choose: Callable[[Relation, Relation], Relation]) -> Cleared:
        """`choose` says which sign a divisor has."""
        algebra = self.page.algebra
        top, bottom = algebra.form(term)
        scale: Rational = 1
        side, divisors, waiting = 1, [], list(bottom.items())
        for factor, power in waiting:
            # The factor is the divisor's own top, over the first coefficient of that.
            own, below = algebra.form(divisor := algebra.divisors[factor])
            divisors.append((divisor, power))
            waiting += [(inner, power * times) for inner, times in below.items()]
            scale *= fmpq(*own[min(own)].as_integer_ratio()) ** power
            if power % 2:
                sign = choose(Relation(divisor, ">", ZERO), Relation(divisor, "<", ZERO))
                side *= 1 if sign.op == ">" else -1
        way = 1 if (side < 0) == (scale < 0) else -1
        terms = {_packed(m): top[m] if way > 0 else -top[m] for m in top}
        gap = cleared(terms, way * scale, tuple(divisors))
        if max(map(int.bit_length, gap.polynomial.values()), default=0) > _MAX_BITS:
            raise Stuck(self.claim)
        return gap

    def _evident(self, *options: Relation) -> Relation:
        for option in filter(self.page.scope.evident, options):
            return option
        raise Stuck(options[0])

    def _written(self, claim: Relation, goal: Cleared, found: Weighed) -> Line:
        page = self.page
        for sign in found.needs:
            if sign.reason:
                wanted = Relation(self.unknowns.terms[sign.place], sign.op, ZERO)
                if not page.scope.evident(wanted):
                    page.know(self._written(wanted, Cleared({}), sign.reason))
        groups: dict[tuple[tuple[int, ...], Powers], dict[Powers, list[_Share]]] = {}
        for each, weight in found.products:
            scale, powers = self.unknowns.multiplier(each, weight, goal, self.gaps)
            above = tuple([pair for pair in powers if pair[1] > 0])
            below = tuple([pair for pair in powers if pair[1] < 0])
            square = ((self.unknowns.term(each.square), 2),) if each.square else ()
            by_square = groups.setdefault((each.facts, below), {})
            by_square.setdefault(square, []).append((scale, above))
        products = []
        for (positions, below), by_square in groups.items():
            shares = by_square.pop((), [])
            shares += [_gathered(own, square) for square, own in by_square.items()]
            labels = tuple([self.facts[position].label(page) for position in positions])
            for times in _multipliers(shares, below):
                if not times.is_total and times.variables:
                    page.define(times)
                products.append(Product(times, labels))
        return page.line(claim, Combine(tuple(products)))


@lru_cache(1 << 12)
def _packed(monomial: Monomial) -> int:
    return sum([doubled // 2 * unknown(atom) for atom, doubled in monomial])


def _squares_root(relation: Relation) -> bool:
    left, op, right = relation
    return (op, left.op) == ("=", "pow") and left.args == (call("sqrt", right), TWO)


def _multipliers(shares: list[_Share], below: Powers) -> list[Term]:
    """Those that have the same divisors become one fraction."""
    return [
        product(scale, powers) if powers else short_number(scale)
        for scale, powers in ([_gathered(shares, below)] if below else shares)
    ]


def _gathered(shares: list[_Share], common: Powers) -> _Share:
    """Their sum, times a common factor."""
    if len(shares) == 1:
        return shares[0][0], shares[0][1] + common
    whole = lcm(*[scale.denominator for scale, _ in shares])
    top = total([product(scale * whole, powers) for scale, powers in shares])
    return Fraction(1, whole), ((top, 1), *common)
