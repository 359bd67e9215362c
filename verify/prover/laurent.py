"""Gaps as sparse polynomials in shared unknowns, whose exponents may be negative."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from operator import add, sub

from flint import fmpq

from ..kernel.terms import Term
from .polynomials import Poly, factored, product, quotient, total
from .simplex import Rational

Monomial = tuple[int, ...]
Sparse = dict[Monomial, Rational]
Powers = tuple[tuple[Term, int], ...]
Named = tuple[tuple[Powers, Rational], ...]  # each monomial names its own unknowns


def rational(value: Rational) -> Fraction:
    return Fraction(int(value.numerator), int(value.denominator))


def times(first: Monomial, second: Monomial) -> Monomial:
    return tuple(map(add, first, second))


def over(first: Monomial, second: Monomial) -> Monomial:
    return tuple(map(sub, first, second))


def summed_up(terms: Iterable[tuple[Monomial, Rational]]) -> Sparse:
    found: Sparse = {}
    for monomial, value in terms:
        found[monomial] = found[monomial] + value if monomial in found else value
    return {monomial: value for monomial, value in found.items() if value}


def multiplied(first: Sparse, second: Sparse) -> Sparse:
    return summed_up((times(m, n), a * b) for m, a in first.items() for n, b in second.items())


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


class Unknowns:
    """Gives each unknown its place in a monomial."""

    def __init__(self, polynomials: Iterable[Named]) -> None:
        found = (base for each in polynomials for powers, _ in each for base, _ in powers)
        self.terms = list(dict.fromkeys(found))
        self.places = {term: place for place, term in enumerate(self.terms)}
        self.one: Monomial = (0,) * len(self.terms)

    def monomial(self, powers: Powers) -> Monomial:
        exponents = list(self.one)
        for base, power in powers:
            exponents[self.places[base]] += power
        return tuple(exponents)

    def sparse(self, polynomial: Named) -> Sparse:
        return summed_up((self.monomial(powers), value) for powers, value in polynomial)

    def powers(self, monomial: Monomial) -> Powers:
        return tuple(pair for pair in zip(self.terms, monomial, strict=True) if pair[1])

    def term(self, polynomial: Sparse) -> Term:
        parts = [product(rational(value), self.powers(m)) for m, value in polynomial.items()]
        return total(sorted(parts, key=lambda part: part.op == "neg"))
