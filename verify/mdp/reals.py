"""Exact values that leave Q(sqrt(n)): one more root, a power too long to hold, or logarithms."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from flint import arb

from ..precision import precision
from ..values import Value, readable
from .digits import accurate_ball, rounded
from .limits import MAX_HELD_BITS, MAX_INPUT_BITS, MAX_SIGN_BITS, power_bits, within
from .logarithms import Logs
from .quadratic import ONE, ZERO, NotQuadratic, Quadratic, sum_text


@dataclass(frozen=True)
class Root:
    radicand: Quadratic

    def ball(self, bits: int) -> arb:
        with precision(bits):
            return self.radicand.ball(bits).nonnegative_part().sqrt()

    def __str__(self) -> str:
        return f"sqrt({self.radicand})"


@dataclass(frozen=True)
class Power:
    """Of a rational number other than 0, 1 and -1."""

    base: Quadratic
    exponent: int

    @property
    def bits(self) -> int:
        return power_bits(int(max(abs(self.base.whole), self.base.bottom)), self.exponent)

    def ball(self, bits: int) -> arb:
        bits += self.exponent.bit_length()
        with precision(bits):
            size = (abs(self.base.ball(bits)).log() * self.exponent).exp()
            return -size if self.base < 0 and self.exponent % 2 else size

    def __str__(self) -> str:
        return f"({self.base})^{self.exponent}"


@dataclass(frozen=True)
class Affine:
    """base + scale*unit, where scale is not 0."""

    base: Quadratic
    scale: Quadratic
    unit: Root | Power | Logs

    def __add__(self, other: Real | Fraction) -> Real:
        if not isinstance(other, Affine):
            return _affine(self.base + other, self.scale, self.unit)
        if isinstance(self.unit, Logs) and isinstance(other.unit, Logs):
            terms = self.unit.scaled(self.scale) + other.unit.scaled(other.scale)
            return _affine(self.base + other.base, ONE, Logs.summed(terms))
        if other.unit != self.unit:
            raise NotQuadratic
        return _affine(self.base + other.base, self.scale + other.scale, self.unit)

    def __mul__(self, other: Real) -> Real:
        if isinstance(other, Affine):
            raise NotQuadratic
        return _affine(self.base * other, self.scale * other, self.unit)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Affine:
        return Affine(-self.base, -self.scale, self.unit)

    def __sub__(self, other: Real | Fraction) -> Real:
        return self + -other

    def __rsub__(self, other: Quadratic) -> Real:
        return -self + other

    def ball(self, bits: int) -> arb:
        with precision(bits):
            return self.base.ball(bits) + self.scale.ball(bits) * self.unit.ball(bits)

    def sign(self) -> int:
        if isinstance(self.unit, Power):
            # The value is not 0: `_affine` leaves only a power far longer than base/scale.
            return 1 if accurate_ball(self) > 0 else -1
        if isinstance(self.unit, Logs):
            bits = 128
            while (ball := self.ball(bits)).contains(0):  # as does the log of too wide a ball
                within(bits := 4 * bits, MAX_SIGN_BITS, "bits to tell two logarithms apart")
            return 1 if ball > 0 else -1
        if not (ball := self.ball(128)).contains(0):
            return 1 if ball > 0 else -1
        base, scale = self.base.sign(), self.scale.sign()
        if base * scale >= 0:
            return scale
        return base * (self.base**2 - self.scale**2 * self.unit.radicand).sign()

    @property
    def long(self) -> bool:
        if isinstance(self.unit, Logs):
            return self.base.long or self.scale.long or self.unit.long
        return self.base.long or (isinstance(self.unit, Root) and self.unit.radicand.long)

    def exact(self) -> str:
        if isinstance(self.unit, Logs):
            return self.unit.text(self.base.exact(), self.scale)
        return sum_text(self.base.exact(), self.scale.as_factor(), str(self.unit))

    def decimal(self) -> str:
        return rounded(self)

    def __float__(self) -> float:
        return float(self.decimal())

    def __repr__(self) -> str:
        return self.exact()


Real = Quadratic | Affine


@dataclass(frozen=True)
class Infinite:
    """The diameter of an MDP in which some state cannot reach another."""

    def exact(self) -> str:
        return "inf"

    decimal = __repr__ = exact

    def __float__(self) -> float:
        return float("inf")


def _affine(base: Quadratic, scale: Quadratic, unit: Root | Power | Logs) -> Real:
    if not scale or unit == Logs(()):
        return base
    if isinstance(unit, Power) and unit.bits <= 2 * (base.bits + scale.bits):
        return base + scale * unit.base**unit.exponent  # it might cancel, which no ball can show
    return Affine(base, scale, unit)


def root(value: Quadratic) -> Real:
    if value < 0:
        raise NotQuadratic
    if not value.surd:
        value = value.reduced()
        if value.whole.is_square() and value.bottom.is_square():
            whole, bottom = value.whole.isqrt(), value.bottom.isqrt()
            return Quadratic(whole, value.surd, value.radicand, bottom, value.support)
    return Affine(ZERO, ONE, Root(value))


def log(value: Quadratic) -> Real:
    if value.sign() <= 0:
        raise NotQuadratic
    return _affine(ZERO, ONE, Logs.of(value))


def power(base: Quadratic, exponent: int) -> Real:
    if base.surd or exponent <= 2:
        within(base.bits * abs(exponent), 25 * MAX_INPUT_BITS, "bits in a power")
        return base**exponent
    if base in (0, 1, -1):
        return base ** (2 + exponent % 2)
    unit = Power(base, exponent)
    return base**exponent if unit.bits <= MAX_HELD_BITS else _affine(ZERO, ONE, unit)


class Values(Mapping[str, Value]):
    """Named values, which become `Fraction`s when they are read, if they are rational.

    They travel between processes unconverted, because unpickling a `Fraction` takes a gcd.
    """

    def __init__(self, reals: Mapping[str, Real | Infinite]) -> None:
        self.reals = reals
        self._fractions: dict[int, Fraction] = {}

    def __getitem__(self, name: str) -> Value:
        value = self.reals[name]
        if not isinstance(value, Quadratic) or value.surd:
            return value
        if id(value) not in self._fractions:
            self._fractions[id(value)] = value.fraction()
        return self._fractions[id(value)]

    def __iter__(self) -> Iterator[str]:
        return iter(self.reals)

    def __len__(self) -> int:
        return len(self.reals)

    def __reduce__(self) -> tuple[type[Values], tuple[Mapping[str, Real | Infinite]]]:
        return Values, (self.reals,)

    def __repr__(self) -> str:
        return f"{{{', '.join(f'{name!r}: {readable(self.reals[name])}' for name in self)}}}"
