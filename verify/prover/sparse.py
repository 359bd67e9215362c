"""Sparse polynomials whose exponents may be negative, and the signs of their monomials.

A monomial is one integer, with a digit for each unknown. So a product of monomials is a sum.
"""

from collections.abc import Iterable, Iterator
from itertools import filterfalse

from .simplex import Rational

Monomial = int
Sparse = dict[Monomial, int]  # no coefficient is 0
UNIT: Monomial = 0
_WIDTH = 40
_HALF = 1 << (_WIDTH - 1)
_DIGIT = (1 << _WIDTH) - 1


def unknown(place: int) -> Monomial:
    return 1 << (_WIDTH * place)


def exponents(monomial: Monomial) -> Iterator[tuple[int, int]]:
    """Each place that occurs, with its power."""
    place = 0
    while monomial:
        if power := ((monomial + _HALF) & _DIGIT) - _HALF:
            yield place, power
        monomial, place = (monomial - power) >> _WIDTH, place + 1


def lone_place(monomial: Monomial) -> int | None:
    """If the monomial is one unknown, to the first power."""
    place = monomial.bit_length() // _WIDTH
    return place if monomial == unknown(place) else None


def summed_up(terms: Iterable[tuple[Monomial, Rational]]) -> dict[Monomial, Rational]:
    found: dict[Monomial, Rational] = {}
    for monomial, value in terms:
        found[monomial] = found[monomial] + value if monomial in found else value
    return {monomial: value for monomial, value in found.items() if value}


def multiplied(first: Sparse, second: Sparse) -> Sparse:
    return summed_up([(m + n, a * b) for m, a in first.items() for n, b in second.items()])


class Sides:
    """What is known of the sign of each unknown, as masks with which to test a monomial."""

    def __init__(self, count: int) -> None:
        ones = (unknown(count) - 1) // _DIGIT
        self._bias = _HALF * ones  # with it added, no digit borrows from the next
        self._unsigned, self._negative, self._may_vanish = ones, 0, _DIGIT * ones

    def learn(self, place: int, side: int, strict: bool) -> None:
        own = unknown(place)
        self._unsigned &= ~own
        self._negative = self._negative | own if side < 0 else self._negative & ~own
        if strict:
            self._may_vanish &= ~(_DIGIT * own)

    def side(self, monomial: Monomial) -> int:
        """1 if it is not negative, -1 if it is not positive, and 0 if that is unknown."""
        digits = monomial + self._bias
        if digits & self._unsigned:
            return 0
        return -1 if (digits & self._negative).bit_count() & 1 else 1

    def is_nonzero(self, monomial: Monomial) -> bool:
        return not ((monomial + self._bias) ^ self._bias) & self._may_vanish

    def is_defined(self, monomial: Monomial) -> bool:
        return not ~(monomial + self._bias) & self._bias & self._may_vanish

    def is_natural(self, monomial: Monomial) -> bool:
        """Whether no exponent is negative."""
        return not ~(monomial + self._bias) & self._bias

    def divisor(self, polynomial: Sparse) -> Monomial:
        """The least monomial that clears its negative exponents."""
        least: dict[int, int] = {}
        for monomial in filterfalse(self.is_natural, polynomial):
            for place, power in exponents(monomial):
                least[place] = min(power, least.get(place, 0))
        return -sum([power * unknown(place) for place, power in least.items()])

    def occurring(self, polynomial: Sparse) -> int:
        """One bit for each unknown in it."""
        digits = 0
        for monomial in polynomial:
            digits |= (monomial + self._bias) ^ self._bias
        return (digits | (digits & ~self._bias) + self._bias - self._bias // _HALF) & self._bias
