"""A relation as two sums of products, with nothing multiplied out or factored."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import product as pairs
from math import prod
from typing import NamedTuple

from ...kernel.errors import KernelError, Rejected
from ...kernel.terms import ZERO, Relation, Term
from ..orders import ascending
from ..polynomials import canonical, flat_factors, is_atom, product, tidy, total

_CACHED = 1 << 14
_MAX_DISTRIBUTED = 40


@lru_cache(_CACHED)
def identity(base: Term) -> Term:
    """The same for two ways of writing one factor."""
    try:
        return canonical(base) if is_atom(base) else tidy(base)
    except KernelError:
        return base


class Monomial(NamedTuple):
    """A number times whole powers of variables, calls and bracketed sums."""

    scale: Fraction
    factors: tuple[tuple[Term, int], ...] = ()

    @property
    def term(self) -> Term:
        return product(self.scale, self.factors)

    @property
    def key(self) -> frozenset[tuple[Term, int]]:
        """Equal for like terms."""
        return frozenset((identity(base), power) for base, power in self.factors)

    @property
    def varying(self) -> Monomial:
        return Monomial(Fraction(1), tuple(pair for pair in self.factors if pair[0].variables))

    @property
    def constant(self) -> Monomial:
        return Monomial(self.scale, tuple(pair for pair in self.factors if not pair[0].variables))

    def power_of(self, base: Term) -> int:
        return dict(self.key).get(identity(base), 0)

    def times(self, other: Monomial) -> Monomial:
        return _merged(self.scale * other.scale, self.factors + other.factors)

    def over(self, other: Monomial) -> Monomial:
        return self.times(other.to(-1))

    def to(self, power: int) -> Monomial:
        if power < 0 and not self.scale:
            raise Rejected("a divisor is 0")
        return _merged(self.scale**power, [(base, own * power) for base, own in self.factors])

    def scaled(self, scale: Fraction | int) -> Monomial:
        return Monomial(self.scale * scale, self.factors)


UNIT = Monomial(Fraction(1))


def _merged(scale: Fraction, factors: Iterable[tuple[Term, int]]) -> Monomial:
    found: dict[Term, tuple[Term, int]] = {}
    for base, power in factors:
        first, before = found.get(key := identity(base), (base, 0))
        found[key] = (first, before + power)
    return Monomial(scale, tuple(pair for pair in found.values() if pair[1]))


@lru_cache(_CACHED)
def monomial(term: Term) -> Monomial:
    scale, powers = flat_factors(term)
    factors: list[tuple[Term, int]] = []
    for base, power in powers.items():
        inner = (
            _bracket(base)
            if base.op == "add" and base != term
            else Monomial(Fraction(1), ((base, 1),))
        )
        scale *= inner.scale**power
        factors += [(each, own * power) for each, own in inner.factors]
    return _merged(scale, factors)


@lru_cache(_CACHED)
def _bracket(base: Term) -> Monomial:
    """With like terms added up, or factored where that is much shorter."""
    terms = collected(map(monomial, base.args))
    if len(terms) == 1:
        return terms[0]
    short = sum_of(terms) if 1 < len(terms) < len(base.args) else base
    if identity(base) != ZERO and 3 * identity(base).size < 2 * short.size:
        scale, powers = flat_factors(identity(base))
        return _merged(scale, powers.items())
    return Monomial(Fraction(1), ((short, 1),))


def factor(base: Term, power: int = 1) -> Monomial:
    return monomial(base).to(power)


def _flattened(each: Monomial) -> Iterator[Monomial]:
    match each.factors:
        case [(base, 1)] if base.op == "add":
            for part in base.args:
                yield from _flattened(monomial(part).scaled(each.scale))
        case _:
            yield each


def collected(monomials: Iterable[Monomial]) -> list[Monomial]:
    """With like terms added up."""
    found: dict[object, Monomial] = {}
    for each in (part for whole in monomials for part in _flattened(whole)):
        before = found.get(key := each.key)
        found[key] = Monomial(before.scale + each.scale, before.factors) if before else each
    return [each for each in found.values() if each.scale]


def distributed(each: Monomial) -> list[Monomial]:
    """Its brackets multiplied out, but for those that are constant, divisors or under a power."""
    brackets = [b for b, power in each.factors if b.op == "add" and power == 1 and b.variables]
    rows = [[p for part in collected([monomial(b)]) for p in distributed(part)] for b in brackets]
    if not brackets or prod(map(len, rows)) > _MAX_DISTRIBUTED:
        return [each]
    rest = tuple(pair for pair in each.factors if pair[0] not in brackets)
    return [
        _merged(
            each.scale * prod(part.scale for part in choice),
            [*(pair for part in choice for pair in part.factors), *rest],
        )
        for choice in pairs(*rows)
    ]


def sum_of(monomials: Iterable[Monomial]) -> Term:
    return total([each.term for each in monomials])


def plain(term: Term) -> Term:
    """With its arithmetic on numbers done: x for 1 + x - 1, and 4 T for 8 T/2."""
    return sum_of(sorted(collected([monomial(term)]), key=lambda each: each.scale < 0))


class Sides(NamedTuple):
    """Every scale is positive, and `op` is not > or >=."""

    small: tuple[Monomial, ...]
    op: str
    large: tuple[Monomial, ...]

    @classmethod
    def of(cls, gap: Iterable[Monomial], op: str) -> Sides:
        """The terms add up to the large side minus the small one."""
        terms = collected(gap)
        small = tuple(each.scaled(-1) for each in terms if each.scale < 0)
        return cls(small, op, tuple(each for each in terms if each.scale > 0))

    @property
    def relation(self) -> Relation:
        small, large = sum_of(self.small), sum_of(self.large)
        # The gap of an equation is its left side minus its right.
        return (
            Relation(small, self.op, large) if "<" in self.op else Relation(large, self.op, small)
        )

    @property
    def gap(self) -> list[Monomial]:
        return [*self.large, *(each.scaled(-1) for each in self.small)]

    @property
    def strict(self) -> bool:
        return self.op == "<"

    @property
    def pair(self) -> tuple[Monomial, Monomial] | None:
        """Both sides, if each is one product."""
        return (self.small[0], self.large[0]) if len(self.small) == len(self.large) == 1 else None

    @property
    def bases(self) -> list[Term]:
        found = [base for each in self.small + self.large for base, _ in each.factors]
        return list({identity(base): base for base in reversed(found)}.values())[::-1]

    def times(self, multiplier: Monomial) -> Sides:
        return Sides.of([each.times(multiplier) for each in self.gap], self.op)

    def distributed(self) -> Sides:
        return Sides.of([part for each in self.gap for part in distributed(each)], self.op)

    def grouped(self) -> Sides:
        """On each side, terms that differ in irrational constants alone are one term."""
        return Sides(_grouped(self.small), self.op, _grouped(self.large))


def _grouped(monomials: Iterable[Monomial]) -> tuple[Monomial, ...]:
    groups: dict[object, list[Monomial]] = {}
    for each in monomials:
        groups.setdefault(each.varying.key or each, []).append(each)
    return tuple(
        monomial(sum_of(each.constant for each in group)).times(group[0].varying)
        if len(group) > 1
        else group[0]
        for group in groups.values()
    )


@lru_cache(_CACHED)
def sides(relation: Relation) -> Sides:
    """Its gap is that of the relation."""
    small, op, large = ascending(relation)
    if "<" not in op:
        small, large = large, small
    return Sides.of([monomial(large), monomial(small).scaled(-1)], op)


def at_most(small: Term, large: Term, strict: bool = False) -> Relation:
    return Relation(small, "<" if strict else "<=", large)


def beyond(term: Term, side: int, value: Term, strict: bool = False) -> Relation:
    """The value is above the term for side 1, and below it for side -1."""
    return Relation(term, ("<" if side > 0 else ">") + ("" if strict else "="), value)
