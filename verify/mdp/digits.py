"""Certified decimal digits, from FLINT's ball arithmetic."""

from fractions import Fraction
from typing import Protocol, Self

from flint import arb

from ..values import common_digits, decimal_text

_ENCLOSURE_DIGITS = 30
_MAX_HELD_EXPONENT = 10_000


class Enclosed(Protocol):
    def ball(self, bits: int) -> arb: ...

    def sign(self) -> int: ...

    def __sub__(self, other: Fraction) -> "Self | Enclosed": ...


def accurate_ball(value: Enclosed) -> arb:
    """A ball that fixes the leading digits of a value that is not 0."""
    bits = 128
    while (ball := value.ball(bits)).rel_accuracy_bits() < 100:
        bits *= 4
    return ball


def rounded(value: Enclosed) -> str:
    """As `decimal_text` rounds a fraction."""
    if not (sign := value.sign()):
        return "0"
    middle, radius, tens = map(int, accurate_ball(value).mid_rad_10exp(_ENCLOSURE_DIGITS))
    ends = Fraction(middle - radius), Fraction(middle + radius)
    if abs(tens) > _MAX_HELD_EXPONENT:
        return common_digits(ends, lambda end: _shifted(decimal_text(end), tens))
    unit = Fraction(10) ** tens
    # No precision separates 499999999997.5 + 0.8^(10^12) from the tie, but its exact sign does.
    return common_digits(
        ends, lambda end: decimal_text(end * unit), lambda tie: (value - tie).sign() or sign
    )


def _shifted(scientific: str, tens: int) -> str:
    digits, _, exponent = scientific.partition("e")
    return f"{digits}e{int(exponent) + tens:+d}"
