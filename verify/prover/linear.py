"""Proves a goal as a combination of known facts, of their products, and of plain squares.

Each atom is an unknown. The products that might help are found backward from the goal: a term of
the wrong sign asks for a product that has that term, whose other terms may ask for more. Linear
programming then finds the weights.
"""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations_with_replacement, islice
from math import prod
from typing import NamedTuple

from flint import fmpq

from ..kernel.errors import KernelError
from ..kernel.terms import TWO, ZERO, Relation, Term
from .context import Context, direction
from .known import Evident, Known, Part, summed
from .laurent import (
    Monomial,
    Named,
    Powers,
    Sparse,
    Unknowns,
    as_written,
    divisors_of,
    multiplied,
    numerator,
    over,
    rational,
    times,
)
from .polynomials import product
from .simplex import Rational, nonnegative_weights, strict_weights

# By degree: how many products are tried, and how many facts are multiplied with each other.
_MAX_PRODUCTS = {1: 40, 2: 400, 3: 1_600}
_MAX_FACTORS = {2: 14, 3: 8}
_MAX_TERMS = 300
_FEW_FACTS, _PRODUCTS_PER_FACT = 10, 25  # many facts leave less room for each


def combination(
    context: Context, goal: Relation, facts: Sequence[Known], degree: int = 1
) -> Known | None:
    """Up to `degree` facts (1, 2 or 3) stand in one product, with a monomial of known sign.

    From degree 2 on, squares of binomials are used too. No sample point is needed, unless a
    denominator has a sign that is not evident.
    """
    facts = [known for known in facts if known.relation.op != "!="]
    try:
        if goal.op == "!=":
            sides = (combination(context, goal._replace(op=op), facts, degree) for op in "><")
            found = next(filter(None, sides), None)
            return found and Known(goal, Evident(), context, (found,))
        if goal.op != "=":
            return _inequality(context, goal, facts, degree)
        equations = [known for known in facts if known.relation.op == "="]
        if found := _inequality(context, goal, equations, degree):
            return found
        above = _inequality(context, goal._replace(op=">="), facts, degree)
        below = above and _inequality(context, goal._replace(op="<="), facts, degree)
        return Known(goal, Evident(), context, (above, below)) if above and below else None
    except KernelError:
        return None


class _Gap(NamedTuple):
    """A gap, times divisors that `signs` show to have a positive product."""

    polynomial: Named
    side: int = 1
    divisors: Powers = ()
    signs: tuple[Known, ...] = ()


def _inequality(context: Context, goal: Relation, facts: list[Known], degree: int) -> Known | None:
    written = {}
    for known in facts:
        try:
            written[known] = _Gap(as_written(known.gap))
        except KernelError:
            continue  # too large to expand; the others may do
    if found := _Search(context, goal, _Gap(as_written(goal.gap)), written).run(degree):
        return found
    near = [known for known in written if not known.relation.variables.isdisjoint(goal.variables)]
    gaps = [goal.gap, *(known.gap for known in near)]
    if all(base.op != "add" for gap in gaps for base, _ in divisors_of(gap)[1]):
        return None
    if (target := _cleared(context, goal.gap)) is None:
        return None
    written |= {known: gap for known in near if (gap := _cleared(context, known.gap))}
    return _Search(context, goal, target, written).run(degree)


def _cleared(context: Context, gap: Term) -> _Gap | None:
    side, signs, (_, divisors) = 1, [], divisors_of(gap)
    for base, power in divisors:
        if power % 2:
            if (sign := evident_sign(context, base) or context.sign(base, strict=True)) is None:
                return None
            side *= direction(sign)
            signs.append(sign)
    polynomial = tuple((powers, side * value) for powers, value in numerator(gap))
    return _Gap(polynomial, side, divisors, tuple(signs))


def evident_sign(context: Context, term: Term) -> Known | None:
    signs = context.scope.signs(term)
    if signs >= {-1, 1}:
        return None
    relation = Relation(term, ("<" if -1 in signs else ">") + ("=" if 0 in signs else ""), ZERO)
    known = context.evident(relation)
    if known is None or known.relation == relation:
        return known
    return Known(relation, Evident(), context, (known,))


class _Product(NamedTuple):
    """side * multiplier * square^2 * the gaps of the facts"""

    polynomial: Sparse
    facts: tuple[Known, ...]
    multiplier: Monomial
    side: int = 1
    square: Sparse | None = None

    @property
    def vanishes(self) -> bool:
        return any(known.relation.op == "=" for known in self.facts)

    def scaled(self, side: int, monomial: Monomial) -> "_Product":
        polynomial = {times(m, monomial): side * value for m, value in self.polynomial.items()}
        multiplier = times(self.multiplier, monomial)
        return _Product(polynomial, self.facts, multiplier, self.side * side, self.square)


class _Search:
    def __init__(
        self, context: Context, goal: Relation, target: _Gap, gaps: dict[Known, _Gap]
    ) -> None:
        self.context, self.goal, self.cleared, self.gaps = context, goal, target, gaps
        self.unknowns = Unknowns(gap.polynomial for gap in (target, *gaps.values()))
        self.target, one = self.unknowns.sparse(target.polynomial), self.unknowns.one
        every = [_Product(self.unknowns.sparse(g.polynomial), (k,), one) for k, g in gaps.items()]
        self.facts = [each for each in every if 0 < len(each.polynomial) <= _MAX_TERMS]
        self.signs = [evident_sign(context, term) for term in self.unknowns.terms]
        self._sides: dict[Monomial, int] = {}
        while any([self._learn_sign(each) for each in self.facts]):  # noqa: C419 - all get a turn
            self._sides.clear()

    def _learn_sign(self, fact: _Product) -> bool:
        """From a fact such as x > y^2, in which one unknown must outweigh all the other terms."""
        rest = [(m, v) for m, v in fact.polynomial.items() if self._side(m) * v >= 0]
        if len(rest) != 1 or sum(map(abs, rest[0][0])) != 1 or 1 not in rest[0][0]:
            return False
        [(monomial, value)] = rest
        others = [m for m in fact.polynomial if m != monomial]
        place, strict = monomial.index(1), fact.facts[0].strict or any(map(self._nonzero, others))
        if (old := self.signs[place]) and (old.strict or not strict):
            return False
        op = (">" if value > 0 else "<") + ("" if strict else "=")
        used = [(self._alone(m), abs(fact.polynomial[m] / value)) for m in others]
        claim = Relation(self.unknowns.terms[place], op, ZERO)
        self.signs[place] = self._known(claim, _Gap(()), [(fact, 1 / abs(value)), *used])
        return True

    def _side(self, monomial: Monomial) -> int:
        """1 if the monomial is not negative, -1 if it is not positive, and 0 if that is unknown."""
        if monomial not in self._sides:
            odd = [sign for sign, power in zip(self.signs, monomial, strict=True) if power % 2]
            self._sides[monomial] = prod(direction(sign) if sign else 0 for sign in odd)
        return self._sides[monomial]

    def _nonzero(self, monomial: Monomial) -> bool:
        return all(sign and sign.strict for sign, k in zip(self.signs, monomial, strict=True) if k)

    def _alone(self, monomial: Monomial) -> _Product:
        return _Product({monomial: fmpq(self._side(monomial))}, (), monomial, self._side(monomial))

    def run(self, degree: int) -> Known | None:
        if len(self.target) > _MAX_TERMS:
            return None
        one = self.unknowns.one
        products = self.facts + [each.scaled(-1, one) for each in self.facts if each.vanishes]
        more, batch = islice(self._wanted(degree), self._most_products(degree)), 10
        while (found := self._solve(products)) is None:
            if not (added := list(islice(more, batch))):
                return None
            products, batch = products + added, 4 * batch
        return found

    def _most_products(self, degree: int) -> int:
        vectors = [self.target, *(each.polynomial for each in self.facts)]
        if all(sum(m) <= 1 and min(m, default=0) >= 0 for vector in vectors for m in vector):
            return 0  # between linear facts and a linear goal, no further factor is of use
        return max(_MAX_PRODUCTS[degree], _PRODUCTS_PER_FACT * (len(self.facts) - _FEW_FACTS))

    def _factors(self, degree: int) -> list[_Product]:
        """Facts and their products. Those that share the most unknowns with the goal are first."""
        places = {place for m in self.target for place, power in enumerate(m) if power}

        def distance(fact: _Product) -> tuple[bool, int]:
            own = {place for m in fact.polynomial for place, power in enumerate(m) if power}
            return own.isdisjoint(places), len(own - places)

        found = [
            each
            for each in sorted(self.facts, key=distance)
            if each.vanishes or any(self._side(m) * v <= 0 for m, v in each.polynomial.items())
        ]
        short = [each for each in found if len(each.polynomial) <= 8 and not each.vanishes]
        for count in range(2, degree + 1):
            for chosen in combinations_with_replacement(short[: _MAX_FACTORS[count]], count):
                polynomial = reduce(multiplied, [each.polynomial for each in chosen])
                facts = tuple(each.facts[0] for each in chosen)
                found.append(_Product(polynomial, facts, self.unknowns.one))
        return found

    def _wanted(self, degree: int) -> Iterator[_Product]:
        """Breadth first: products with a term that the goal, or an earlier product, leaves over."""
        factors, every = self._factors(degree), self.goal.op != "<=" and self.goal.op != ">="
        waiting = deque((m, v) for m, v in self.target.items() if self._side(m) * v <= 0 or every)
        asked = {(monomial, value > 0) for monomial, value in waiting}
        seen = {(each.facts, each.multiplier, 1) for each in self.facts}
        positives = {m: abs(v) for m, v in self.target.items() if self._side(m) * v > 0}
        while waiting:
            self.context.workspace.clock.tick()
            monomial, value = waiting.popleft()
            if degree > 1 and self.goal.op != "=":
                yield from self._squares(monomial, value, positives)
            for factor, side, multiplier in self._covers(monomial, value, factors):
                found = factor.scaled(side, multiplier)
                if (key := (factor.facts, multiplier, side)) not in seen:
                    seen.add(key)
                    yield found
                for other, entry in found.polynomial.items():
                    if self._side(other) * entry < 0:
                        positives.setdefault(other, abs(entry))
                    elif other != monomial and (other, entry < 0) not in asked:
                        asked.add((other, entry < 0))
                        waiting.append((other, -entry))

    def _covers(
        self, monomial: Monomial, value: Rational, factors: list[_Product]
    ) -> Iterator[tuple[_Product, int, Monomial]]:
        for factor in factors:
            for own, entry in factor.polynomial.items():
                multiplier, side = over(monomial, own), 1 if entry * value > 0 else -1
                if (self._side(multiplier) == side or factor.vanishes) and (
                    min(multiplier, default=0) >= 0
                    or self._nonzero(tuple([min(power, 0) for power in multiplier]))
                ):
                    yield factor, side, multiplier

    def _squares(self, middle: Monomial, value: Rational, ends: Sparse) -> Iterator[_Product]:
        """Squares of binomials, times a monomial, that have this middle term and known ends."""
        for first, weight in list(ends.items()):
            last, side = over(times(middle, middle), first), self._side(first)
            if last not in ends or last == first:
                continue
            step = over(middle, first)
            left, right = (tuple([max(0, way * power) for power in step]) for way in (-1, 1))
            common = over(first, times(left, left))
            unit = fmpq(side if value > 0 else -side)
            for ratio in dict.fromkeys([unit, side * value / (2 * weight)]):
                base = {left: fmpq(ratio.q), right: fmpq(ratio.p)}
                square = _Product(multiplied(base, base), (), self.unknowns.one, 1, base)
                yield square.scaled(side, common)

    def _solve(self, products: list[_Product]) -> Known | None:
        if self.goal.op != "=":
            vectors = [self.target, *(each.polynomial for each in products)]
            monomials = dict.fromkeys(m for vector in vectors for m in vector)
            products = [self._alone(m) for m in monomials if self._side(m)] + products
        columns, tick = [each.polynomial for each in products], self.context.workspace.clock.tick
        weights = nonnegative_weights(columns, self.target, tick)
        if weights is not None and 0 not in self.goal.signs:
            strict = {position for position, each in enumerate(products) if self._is_strict(each)}
            weights = strict_weights(columns, self.target, weights, strict)
        if weights is None:
            return None
        return self._known(self.goal, self.cleared, [(products[k], w) for k, w in weights.items()])

    def _is_strict(self, each: _Product) -> bool:
        strict = all(known.strict for known in each.facts)
        return strict and not each.square and self._nonzero(each.multiplier)

    def _known(self, claim: Relation, goal: _Gap, used: list[tuple[_Product, Rational]]) -> Known:
        parts, needs = [], list(goal.signs)
        for each, weight in used:
            powers = Counter(dict(self.unknowns.powers(each.multiplier)))
            scale = rational(weight) * each.side * goal.side
            powers.subtract(dict(goal.divisors))
            for gap in map(self.gaps.__getitem__, each.facts):
                powers.update(dict(gap.divisors))
                scale *= gap.side
                needs += gap.signs
            factors = [self.unknowns.term(each.square) ** TWO] if each.square else []
            if any(powers.values()):
                factors.insert(0, product(Fraction(1), powers.items()))
            parts.append(Part(scale, tuple(factors), each.facts))
            if not each.vanishes:
                signs = zip(self.signs, each.multiplier, strict=True)
                needs += [s for s, k in signs if s and (k % 2 or (k and 0 not in claim.signs))]
        return summed(self.context, claim, parts, dict.fromkeys(needs))
