"""Gaps as sparse polynomials in shared unknowns, whose exponents may be negative."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from operator import add, sub
from typing import NamedTuple

from flint import fmpq

from ..kernel.terms import Term
from .candidates import Product
from .polynomials import Poly, factored, product, quotient, total
from .simplex import Rational, integral
from .sparse import Sparse, exponents, summed_up, unknown

Monomial = tuple[int, ...]
Powers = tuple[tuple[Term, int], ...]
Named = tuple[tuple[Powers, Rational], ...]  # each monomial names its own unknowns


def rational(value: Rational) -> Fraction:
    return Fraction(int(value.numerator), int(value.denominator))


def times(first: Monomial, second: Monomial) -> Monomial:
    return tuple(map(add, first, second))


def over(first: Monomial, second: Monomial) -> Monomial:
    return tuple(map(sub, first, second))


def _named(poly: Poly, atoms: Sequence[Term], divisors: Powers = ()) -> Named:
    return tuple(
        ((*[(a, int(k)) for a, k in zip(atoms, powers, strict=False) if k], *divisors), value)
        for powers, value in poly.terms()
    )


@lru_cache(1 << 12)
def divisors_of(term: Term) -> tuple[Rational, Powers]:
    """The denominator, as a number times irreducible factors."""
    atoms, _, bottom = quotient(term)
    if bottom.is_one():
        return 1, ()
    written = total([product(rational(value), powers) for powers, value in _named(bottom, atoms)])
    scale, factors = factored(written)
    return fmpq(*scale.as_integer_ratio()), factors


@lru_cache(1 << 12)
def numerator(term: Term) -> Named:
    """The term, times its divisors."""
    atoms, top, _ = quotient(term)
    return _named(top / divisors_of(term)[0], atoms)


@lru_cache(1 << 12)
def as_written(term: Term) -> Named:
    """Summand by summand. A sum that divides one of them counts as an unknown."""
    if term.op == "add":
        return tuple(each for part in term.args for each in as_written(part))
    if term.op == "neg":
        return tuple((powers, -value) for powers, value in as_written(term.args[0]))
    below = tuple((base, -power) for base, power in divisors_of(term)[1])
    return tuple((powers + below, value) for powers, value in numerator(term))


class Cleared(NamedTuple):
    """A gap is the polynomial, times the scale, over the divisors. It has the polynomial's sign."""

    polynomial: Sparse
    scale: Rational = 1
    divisors: Powers = ()


def cleared(terms: Mapping[int, Rational], scale: Rational, divisors: Powers) -> Cleared:
    polynomial, factor = integral(terms)
    return Cleared(polynomial, scale if factor == 1 else fmpq(scale) / factor, divisors)


class Unknowns:
    """Gives each unknown its place in a monomial."""

    def __init__(self, terms: list[Term]) -> None:
        self.terms = terms

    def sparse(self, polynomial: Named) -> dict[int, Rational]:
        place = self.terms.index
        return summed_up(
            (sum([power * unknown(place(base)) for base, power in powers]), value)
            for powers, value in polynomial
        )

    def multiplier(
        self, used: Product, weight: Rational, goal: Cleared, facts: Sequence[Cleared]
    ) -> tuple[Fraction, Powers]:
        """What the gaps of the product's facts, and its square, are multiplied by in the goal."""
        scale, powers = weight * (used.side * goal.scale), dict(self.powers(used.multiplier))
        for divisor, power in goal.divisors:
            powers[divisor] = powers.get(divisor, 0) - power
        for position in used.facts:
            scale /= facts[position].scale
            for divisor, power in facts[position].divisors:
                powers[divisor] = powers.get(divisor, 0) + power
        return rational(scale), tuple([pair for pair in powers.items() if pair[1]])

    def powers(self, monomial: int) -> Powers:
        return tuple([(self.terms[place], power) for place, power in exponents(monomial)])

    def term(self, terms: Iterable[tuple[int, int]]) -> Term:
        parts = [product(value, self.powers(monomial)) for monomial, value in terms]
        return total(sorted(parts, key=lambda part: part.op == "neg"))
