"""A goal's unknowns and hypotheses, as polynomials in one ring."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from fractions import Fraction
from functools import cache, cached_property, reduce
from itertools import combinations_with_replacement
from math import prod
from typing import Any, NamedTuple, TypeVar, cast

from flint import fmpq, fmpq_mpoly_ctx

from ...kernel.errors import TooLarge
from ...kernel.terms import ZERO, Relation, Term
from ..context import Context
from ..known import Evident, Known, Part, Sum, flattened, positive, summed
from ..laurent import rational
from ..polynomials import MAX_MONOMIALS, Poly, product, quotient, raised, total
from ..simplex import Rational
from ..workspace import Clock

Prover = Callable[["System", Poly, bool], Known | None]  # the flag is for a strict inequality
Result = TypeVar("Result")
PRECISIONS = (40, 90)  # bits


@dataclass(frozen=True, eq=False)
class Fact:
    poly: Poly
    known: Known  # its gap is the polynomial
    defines: int | None = None  # the place of r, if this began as an equation r^n = ...

    @cached_property
    def places(self) -> set[int]:
        return places(self.poly)

    @cached_property
    def root(self) -> int | None:
        """The place that it defines, unless that is by the first power."""
        is_root = self.defines is not None and self.poly.degrees()[self.defines] > 1
        return self.defines if is_root else None

    @cached_property
    def floor(self) -> Rational | None:
        """If it bounds one unknown from below: by what."""
        if self.is_equation or len(self.places) != 1 or self.poly.total_degree() != 1:
            return None
        slope, *rest = self.poly.coeffs()
        return -sum(rest) / slope if slope > 0 else None

    def shows_positive(self) -> bool:
        """Of one whose floor is not negative."""
        return bool(self.floor) or self.known.strict

    @cached_property
    def is_equation(self) -> bool:
        return self.known.relation.op == "="


class Point(NamedTuple):
    """The values of the unknowns, to two precisions."""

    rough: list[Rational]
    fine: list[Rational]

    def refutes(self, poly: Poly, strict: bool = False) -> bool:
        """A value that only the rounding keeps from 0 differs much between the precisions."""
        if not (value := poly(*self.rough)):
            return strict and not poly(*self.fine)
        return bool(value < 0 and 2 * value < poly(*self.fine) < value / 2)


class Sign(NamedTuple):
    side: int  # 1 or -1
    known: Known


class Effort(IntEnum):
    QUICK = 0  # no sample points, and no large linear programs
    THOROUGH = 1
    SQUARES = 2  # sums of squares take the place of long subdivisions


class Spent(Exception):
    """An attempt has used its allowance."""


@dataclass
class Allowance:
    """Counted work, in units of about one coefficient handled, so that results repeat."""

    left: float
    clock: Clock

    def spend(self, units: float) -> None:
        self.clock.work(units / 100)
        self.left -= units
        if self.left < 0:
            raise Spent


class Ring:
    def __init__(self, unknowns: Sequence[Term], room: int = 1) -> None:
        """With room for that many unknowns, it can gain some and keep its polynomials."""
        self.unknowns = tuple(unknowns)
        self.places = {term: place for place, term in enumerate(unknowns)}
        self.flint = fmpq_mpoly_ctx.get(("x", max(room, len(unknowns))), "deglex")
        self.gens, self.one = self.flint.gens(), self.flint.constant(1)

    def fraction(self, term: Term) -> tuple[Poly, Poly]:
        atoms, top, bottom = quotient(term)
        images = [self.gens[self.places[atom]] for atom in atoms] or [self.one]
        return top.compose(*images, ctx=self.flint), bottom.compose(*images, ctx=self.flint)

    def term(self, poly: Poly) -> Term:
        if len(poly) > MAX_MONOMIALS:
            raise TooLarge("a polynomial is too long to write down")
        if len(poly) > 2 and not (common := poly.term_content()).is_constant():
            return self.term(common) * self.term(poly / common)
        parts = [
            product(rational(value), zip(self.unknowns, map(int, powers), strict=False))
            for powers, value in poly.terms()
        ]
        return total(sorted(parts, key=lambda part: part.op == "neg"))

    def part(self, factors: Iterable[tuple[Poly, int]], *of: Known) -> Part:
        """The product of these powers, and of the gaps of facts."""
        scale, written = Fraction(1), []
        for poly, power in factors:
            if not poly.is_constant():
                written.append((self.term(poly), power))
            elif power:
                scale *= rational(poly.leading_coefficient()) ** power
        varies = any(power for _, power in written)
        return Part(scale, (product(Fraction(1), written),) if varies else (), of)


def content_of(poly: Poly) -> Rational:
    """The positive number over which the coefficients are integers with no common factor."""
    return reduce(fmpq.gcd, poly.coeffs(), fmpq(0))


def small_power(poly: Poly, power: int) -> Poly:
    """FLINT cannot be interrupted, so what is multiplied further must stay short."""
    if len(found := raised(poly, power)) > MAX_MONOMIALS:
        raise TooLarge("a power is too large to work with")
    return found


def monomials(bases: Sequence[Poly], degree: int) -> list[Poly]:
    chosen = combinations_with_replacement(bases, degree) if degree >= 0 else ()
    return [prod(each, start=bases[0] ** 0) for each in chosen]


def places(poly: Poly) -> set[int]:
    """Of the unknowns that occur."""
    return {place for place, degree in enumerate(poly.degrees()) if degree > 0}


def grouped(poly: Poly, key: Callable[[tuple[int, ...]], object]) -> dict[object, Poly]:
    """The polynomial as a sum, with one summand for each key of its monomials."""
    groups: dict[object, dict[tuple[int, ...], object]] = defaultdict(dict)
    for powers, value in poly.terms():
        groups[key(powers)][powers] = value
    return {name: poly.context().from_dict(terms) for name, terms in groups.items()}


def by_power(poly: Poly, place: int) -> list[Poly]:
    """The coefficients of one unknown's powers, from the 0th."""
    row, unknown = [], poly.context().gen(place)
    while not poly.is_zero():
        poly, rest = divmod(poly, unknown)
        row.append(rest)
    return row


def by_degree(poly: Poly) -> dict[int, Poly]:
    """The homogeneous components, from the lowest."""
    found = grouped(poly, sum).values()
    return {int(each.total_degree()): each for each in reversed(found)}


@dataclass(frozen=True, eq=False)
class System:
    context: Context
    ring: Ring
    facts: tuple[Fact, ...]
    allowance: Allowance
    effort: Effort
    points: Callable[[], list[Point]]  # where the hypotheses hold; asked for only if needed
    prover: Prover
    for_signs: bool = False  # only factors and a few cuts are tried
    raised: bool = False  # inside a case that raising to a power has made
    # Shared by all systems that come from one, so that equal ones share their results.
    family: dict[Hashable, System] = field(default_factory=dict)
    _results: dict[Hashable, Any] = field(default_factory=dict, init=False)

    def once(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        if key not in self._results:
            self._results[key] = compute()
        result: Result = self._results[key]
        return result

    @cached_property
    def signs(self) -> dict[int, Fact]:
        """By place: a bound that shows the unknown positive, or else not negative."""
        bounds = [fact for fact in self.facts if fact.floor is not None and fact.floor >= 0]
        return {min(fact.places): fact for fact in sorted(bounds, key=Fact.shows_positive)}

    def evidently(self, poly: Poly, strict: bool, needs: Sequence[Known]) -> Known:
        claim = self.claim(poly, strict)
        same = (each for each in needs if each.relation == claim)
        return next(same, None) or Known(claim, Evident(), self.context, tuple(needs))

    def is_plain(self, poly: Poly, strict: bool) -> bool:
        """No coefficient is negative, and no unknown that has an odd power."""
        if min(poly.coeffs(), default=0) < 0:
            return False
        own = places(poly)
        if (free := own - self.signs.keys()) and any(m[k] % 2 for m in poly.monoms() for k in free):
            return False
        if not strict:
            return True
        weak = {k: 0 for k in own if k in free or not self.signs[k].shows_positive()}
        return not (poly.subs(weak) if weak else poly).is_zero()

    def plain_needs(self, poly: Poly) -> list[Known]:
        return [self.signs[place].known for place in sorted(places(poly) & self.signs.keys())]

    @cached_property
    def linear(self) -> System:
        """With only the linear inequalities, for signs that must cost little."""
        kept = (f for f in self.facts if f.poly.total_degree() == 1 and not f.is_equation)
        return self._relative(tuple(kept), Effort.QUICK, for_signs=True)

    def _relative(self, facts: tuple[Fact, ...], effort: Effort, for_signs: bool = False) -> System:
        key = self.context, self.ring, self.points, facts, effort, for_signs
        if key not in self.family:
            self.family[key] = replace(self, facts=facts, effort=effort, for_signs=for_signs)
        return self.family[key]

    def having(self, facts: Iterable[Fact]) -> System:
        return self._relative(tuple(facts), self.effort, self.for_signs)

    def assuming(self, case: Context, poly: Poly) -> System:
        """In a case that assumes that the polynomial is not negative."""
        points = cache(lambda: [point for point in self.points() if point.refutes(-poly)])
        facts = (*self.facts, Fact(poly, case.hypotheses[-1]))
        return replace(self, context=case, facts=facts, points=points, raised=True)

    def without(self, fact: Fact) -> System:
        return self.having(each for each in self.facts if each is not fact)

    @cached_property
    def hasty(self) -> System:
        return self._relative(self.facts, Effort.QUICK, self.for_signs) if self.effort else self

    def near(self, poly: Poly) -> list[Fact]:
        """The facts that share an unknown with the polynomial, or with such a fact."""
        reached = places(poly)
        while more := [f.places for f in self.facts if f.places & reached and f.places - reached]:
            reached = reached.union(*more)
        return [fact for fact in self.facts if fact.places & reached]

    def nonnegative(self, poly: Poly, strict: bool) -> Known | None:
        if len(poly) > MAX_MONOMIALS or self.is_plain(-poly, not strict):
            return None
        if (key := (str(poly), strict)) not in self._results:
            self._results[key] = None  # it may be asked for again along the way
            if self.is_plain(poly, strict):
                self._results[key] = self.evidently(poly, strict, self.plain_needs(poly))
            elif not any(point.refutes(poly, strict) for point in self.points()):
                self._results[key] = self.prover(self, poly, strict)
        known: Known | None = self._results[key]
        return known

    def sign_of(self, poly: Poly, strict: bool) -> Sign | None:
        likely = 1 if sum(poly.coeffs()) >= 0 else -1
        for attempt in (self.linear, self.hasty, self):
            for side in (likely, -likely):
                if known := attempt.nonnegative(side * poly, strict):
                    return Sign(side, known)
        return None

    def claim(self, poly: Poly, strict: bool) -> Relation:
        return positive(self.ring.term(poly), strict)

    def derived(self, old: Fact, poly: Poly, parts: list[Part], needs: Iterable[Known]) -> Fact:
        """A fact of the same kind, whose gap is the sum of the parts."""
        claim = Relation(self.ring.term(poly), old.known.relation.op.replace("<", ">"), ZERO)
        return Fact(poly, summed(self.context, claim, parts, needs), old.defines)

    def following(
        self,
        claim: Relation,
        multiplier: Part,
        known: Known,
        rest: Sequence[Part] = (),
        needs: Iterable[Known] = (),
    ) -> Known:
        """The claim's gap is multiplier * (the gap of `known`) + rest."""
        whole = flattened(self.context, claim, [(multiplier, known)], needs, not multiplier.factors)
        parts, inlined = cast(Sum, whole.how)
        return replace(whole, how=Sum((*parts, *(each for each in rest if each.scale)), inlined))
