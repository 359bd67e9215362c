"""Exact arithmetic in Q(sqrt(n)), on numbers that may have millions of digits."""

from __future__ import annotations

from fractions import Fraction
from functools import total_ordering
from numbers import Rational
from typing import NamedTuple

from flint import arb, fmpq, fmpz

from ..precision import precision
from .digits import rounded

_SHORT_BITS = 4096
_ZERO, _ONE = fmpz(0), fmpz(1)


class NotQuadratic(ArithmeticError):
    """The result does not have the form p + q*sqrt(n)."""


@total_ordering
class Quadratic:
    """(whole + surd*sqrt(radicand))/bottom, where radicand is no square unless surd is 0.

    A gcd of long numbers costs more than computing them, so only short ones are kept reduced.
    Every prime of `bottom` divides the short number `support`, which makes reducing cheap.
    """

    __slots__ = ("_hash", "bottom", "radicand", "support", "surd", "whole")

    def __init__(
        self, whole: fmpz, surd: fmpz, radicand: fmpz, bottom: fmpz, support: fmpz
    ) -> None:
        if bottom.bit_length() <= _SHORT_BITS or not (whole or surd):
            if (common := bottom.gcd(whole).gcd(surd)) != 1:
                whole, surd, bottom = whole // common, surd // common, bottom // common
            support = bottom
        self.whole, self.surd, self.bottom, self.support = whole, surd, bottom, support
        self.radicand = radicand if surd else _ONE
        self._hash: int | None = None

    @staticmethod
    def of(value: Operand | fmpq) -> Quadratic:
        if isinstance(value, Quadratic):
            return value
        bottom = fmpz(value.denominator)
        return Quadratic(fmpz(value.numerator), _ZERO, _ONE, bottom, bottom)

    @staticmethod
    def root(value: Quadratic) -> Quadratic:
        """The square root of a short rational number."""
        if value.surd or value.whole < 0:
            raise NotQuadratic
        outside, inside = _ONE, value.whole * value.bottom
        if inside.is_square():
            return Quadratic(inside.isqrt(), _ZERO, _ONE, value.bottom, value.support)
        # A square factor that stays inside makes the text longer, but no result wrong.
        factors = inside.factor() if inside.bit_length() <= 80 else _small_factors(inside)
        for prime, exponent in factors:
            outside *= prime ** (exponent // 2)
        return Quadratic(_ZERO, outside, inside // outside**2, value.bottom, value.support)

    def _shared_radicand(self, other: Quadratic) -> fmpz:
        if self.surd and other.surd and self.radicand != other.radicand:
            raise NotQuadratic
        return self.radicand if self.surd else other.radicand

    def __add__(self, other: Operand) -> Quadratic:
        if not isinstance(other, Quadratic):
            return self + Quadratic.of(other) if isinstance(other, Rational) else NotImplemented
        # This gcd is quick on long numbers too: both are mostly powers of the same few primes.
        common = self.bottom.gcd(other.bottom)
        mine, theirs = other.bottom // common, self.bottom // common
        return Quadratic(
            self.whole * mine + other.whole * theirs,
            self.surd * mine + other.surd * theirs,
            self._shared_radicand(other),
            self.bottom * mine if mine < theirs else other.bottom * theirs,
            self.support.lcm(other.support),
        )

    def __mul__(self, other: Operand) -> Quadratic:
        if not isinstance(other, Quadratic):
            return self * Quadratic.of(other) if isinstance(other, Rational) else NotImplemented
        bottom, support = self.bottom * other.bottom, self.support.lcm(other.support)
        if self.radicand != other.radicand and not (self.whole or other.whole):
            scale = Quadratic(self.surd * other.surd, _ZERO, _ONE, bottom, support)
            product = Quadratic.of(int(self.radicand * other.radicand))
            return scale * Quadratic.root(product) if scale else scale
        radicand = self._shared_radicand(other)
        whole = self.whole * other.whole + self.surd * other.surd * radicand
        surd = self.whole * other.surd + self.surd * other.whole
        return Quadratic(whole, surd, radicand, bottom, support)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Quadratic:
        return Quadratic(-self.whole, -self.surd, self.radicand, self.bottom, self.support)

    def __sub__(self, other: Operand) -> Quadratic:
        return self + -other

    def __rsub__(self, other: Operand) -> Quadratic:
        return -self + other

    def __truediv__(self, other: Operand) -> Quadratic:
        divisor = Quadratic.of(other)
        norm = divisor.whole**2 - divisor.surd**2 * divisor.radicand
        if not norm:
            raise ZeroDivisionError
        scale, size = (divisor.bottom if norm > 0 else -divisor.bottom), abs(norm)
        whole, surd = divisor.whole * scale, -divisor.surd * scale
        return self * Quadratic(whole, surd, divisor.radicand, size, size)

    def __rtruediv__(self, other: Operand) -> Quadratic:
        return Quadratic.of(other) / self

    def __pow__(self, exponent: int) -> Quadratic:
        if exponent < 0:
            return (1 / self) ** -exponent
        if not self.surd:
            return Quadratic(self.whole**exponent, _ZERO, _ONE, self.bottom**exponent, self.support)
        result = ONE
        for bit in bin(exponent)[2:]:
            result = result * result * (self if bit == "1" else ONE)
        return result

    def sign(self) -> int:
        whole, surd = _sign(self.whole), _sign(self.surd)
        if whole * surd >= 0:
            return whole or surd
        if self.long and not (ball := self.ball(128)).contains(0):
            return 1 if ball > 0 else -1
        return whole * _sign(self.whole**2 - self.surd**2 * self.radicand)

    def __bool__(self) -> bool:
        return bool(self.whole or self.surd)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Quadratic | int | Fraction):
            return NotImplemented
        other = Quadratic.of(other)
        return self.radicand == other.radicand and not self - other

    def __lt__(self, other: Operand) -> bool:
        return (self - other).sign() < 0

    def __gt__(self, other: Operand) -> bool:
        return (self - other).sign() > 0

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(self.fraction()) + hash(self.parts()[1].fraction())
        return self._hash

    def reduced(self) -> Quadratic:
        whole, surd, bottom, probe = self.whole, self.surd, self.bottom, self.support
        while (common := probe.gcd(whole).gcd(surd).gcd(bottom)) != 1:
            whole, surd, bottom = whole // common, surd // common, bottom // common
            probe = common * common  # any prime that is still shared divides this
        return Quadratic(whole, surd, self.radicand, bottom, self.support)

    def parts(self) -> tuple[Quadratic, Quadratic]:
        """The rational p and q of p + q*sqrt(n), each in lowest terms."""
        return (
            Quadratic(self.whole, _ZERO, _ONE, self.bottom, self.support).reduced(),
            Quadratic(self.surd, _ZERO, _ONE, self.bottom, self.support).reduced(),
        )

    def fraction(self) -> Fraction:
        """The rational part."""
        part = self.parts()[0]
        return Fraction(_LowestTerms(int(part.whole), int(part.bottom)))  # type: ignore[call-overload,no-any-return]

    @property
    def bits(self) -> int:
        parts = (self.whole, self.surd, self.bottom, self.radicand)
        return max(part.bit_length() for part in parts)

    @property
    def long(self) -> bool:
        return self.bits > _SHORT_BITS

    def ball(self, bits: int) -> arb:
        with precision(bits):
            top = +arb(self.whole) + (+arb(self.surd)) * arb(self.radicand).sqrt()
            return top / +arb(self.bottom)

    def exact(self) -> str:
        whole, surd = (
            f"{part.whole}" if part.bottom == 1 else f"{part.whole}/{part.bottom}"
            for part in self.parts()
        )
        return sum_text(whole, surd, f"sqrt({self.radicand})")

    def as_factor(self) -> str:
        return f"({self})" if self.surd else self.exact()

    def decimal(self) -> str:
        return rounded(self)

    def __float__(self) -> float:
        return float(self.ball(128))

    def __repr__(self) -> str:
        return self.exact()


Operand = Quadratic | int | Fraction
ZERO, ONE = Quadratic.of(0), Quadratic.of(1)


@Rational.register
class _LowestTerms(NamedTuple):
    """`Fraction` copies a `Rational` as it is, where two integers would cost it a gcd."""

    numerator: int
    denominator: int


def sum_text(base: str, scale: str, unit: str) -> str:
    """base + scale*unit, without the parts that are 0 or 1."""
    if scale == "0":
        return base
    product = f"{scale[:-1]}{unit}" if scale in ("1", "-1") else f"{scale}*{unit}"
    if base == "0":
        return product
    return f"{base} - {product[1:]}" if product[0] == "-" else f"{base} + {product}"


def _sign(number: fmpz) -> int:
    return (number > 0) - (number < 0)


def _small_factors(number: fmpz) -> list[tuple[fmpz, int]]:
    factors = []
    for divisor in map(fmpz, range(2, 1000)):
        while not number % divisor**2:
            number //= divisor**2
            factors.append((divisor, 2))
    return factors
