"""Exact numbers, and how they are written out."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from itertools import count
from math import floor, log10
from typing import Protocol

from .kernel.algebra import Algebra, bit_size
from .kernel.elementary import Interval
from .kernel.enclosure import Enclosure, Unresolved
from .kernel.errors import KernelError, TooLarge
from .kernel.limits import MAX_PRECISION_BITS, Budget
from .kernel.terms import Term, number

DIGITS = 12
_MOST_DIGITS = 30
_BRIEF_CHARACTERS = 36
_PRECISIONS = (128, 512, MAX_PRECISION_BITS)
_LONG_BITS = 10_000  # past this, str(int) is slow, and soon refuses


class Exact(Protocol):
    """A real number that a `Fraction` cannot hold."""

    def exact(self) -> str: ...

    def decimal(self) -> str: ...


Value = Fraction | Exact


@dataclass(frozen=True)
class ClosedForm:
    """The value of a term without variables."""

    term: Term

    def exact(self) -> str:
        return str(self.term)

    def decimal(self) -> str:
        return self._decimal

    @cached_property
    def _decimal(self) -> str:
        return certified_decimal(partial(bounds, self.term))

    def __str__(self) -> str:
        return self.exact()


@dataclass(frozen=True)
class Formula:
    """A term with variables. It has no digits, so its text stands for them too."""

    term: Term

    def exact(self) -> str:
        return str(self.term)

    decimal = __str__ = exact


@lru_cache(16)  # a value is enclosed to see whether it is rational, and then for its digits
def bounds(term: Term, bits: int = _PRECISIONS[0]) -> Interval:
    return Enclosure({}, bits, Budget())(term)


def value_of(term: Term) -> Fraction | ClosedForm:
    """Raises a `KernelError` unless the term is a defined number."""
    low, high = bounds(term, _PRECISIONS[0])
    rational = low if low == high else Algebra(Budget()).constant(term)
    return ClosedForm(term) if rational is None else rational


def short_number(value: Fraction) -> Term:
    """A decimal literal where that is exact and reads better (0.033), else a fraction (1/3)."""
    if value.denominator <= 20 and abs(value.numerator) < 10**DIGITS:
        return number(value)
    for length in (DIGITS, _MOST_DIGITS):
        text = _rounded(abs(value), length)
        if Fraction(text) == abs(value) and (
            length == DIGITS or len(text) < len(exact_text(value))
        ):
            literal = Term("number", name=text)
            return literal if value > 0 else -literal
    return number(value)


def exact_text(value: Value) -> str:
    if not isinstance(value, Fraction):
        return value.exact()
    if bit_size(value) <= _LONG_BITS:
        return str(value)
    top = _long_digits(value.numerator)
    return top if value.denominator == 1 else f"{top}/{_long_digits(value.denominator)}"


@lru_cache(12)  # the sides of a table's equations repeat its values, and share denominators
def _long_digits(integer: int) -> str:
    from flint import fmpz

    return str(fmpz(integer))


def decimal_text(value: Value) -> str:
    """Rounded to the nearest number with 12 significant digits."""
    return _rounded(value, DIGITS) if isinstance(value, Fraction) else value.decimal()


def _rounded(value: Fraction, length: int) -> str:
    top, bottom = abs(value.numerator), value.denominator
    if bottom == 1 and top < 10**length:
        return str(value)
    # The logarithm only picks where to start; the comparison decides.
    for shift in count(length - 2 - floor(log10(top) - log10(bottom))):
        scaled, unit = (top * 10**shift, bottom) if shift >= 0 else (top, bottom * 10**-shift)
        whole, rest = divmod(scaled, unit)
        if whole >= 10 ** (length - 1):
            break
    digits = str(whole + (2 * rest >= unit))
    kept = digits.rstrip("0")
    rounded = Decimal(f"{'-' * (value < 0)}{kept}e{len(digits) - len(kept) - shift}")
    return format(rounded, "f" if -7 < rounded.adjusted() < length else "e")


def common_digits(
    ends: Interval,
    written: Callable[[Fraction], str],
    side_of: Callable[[Fraction], int] | None = None,
) -> str:
    """The digits of a value between the ends, or both ends in brackets if they do not fix them.

    `side_of` gives the exact sign of the value minus a number, which settles a tie in rounding.
    """
    low, high = map(written, ends)
    if low == high:
        return low
    if side_of is None:
        return f"[{low}, {high}]"
    return high if side_of((Fraction(low) + Fraction(high)) / 2) > 0 else low


def certified_decimal(enclose: Callable[[int], Interval], length: int = DIGITS) -> str:
    """The digits on which both ends agree, or the two ends if no precision makes them agree."""
    text = "[-inf, inf]"
    for bits in _PRECISIONS:
        # An exact 0 in disguise takes the precision up, perhaps past the limit on work.
        with suppress(Unresolved, *([TooLarge] if bits > _PRECISIONS[0] else [])):
            text = common_digits(enclose(bits), partial(_rounded, length=length))
        if not text.startswith("["):
            break
    return text


def short_exact(value: Value, decimal: str | None = None) -> str | None:
    """The exact text, if it is short and says more than the decimal."""
    # A value may say that it is `long`, so that millions of digits are not written to be dropped.
    if bit_size(value) > 64 if isinstance(value, Fraction) else getattr(value, "long", False):
        return None
    exact, decimal = exact_text(value), decimal or decimal_text(value)
    if exact == decimal:
        return None
    if re.fullmatch(r"[-\d/]+", exact):
        fraction = value if isinstance(value, Fraction) else Fraction(exact)
        return None if bit_size(fraction) > 64 or Decimal(decimal) == fraction else exact
    return exact if len(exact) <= 72 else None


def readable(value: Value) -> str:
    """The decimal, after the exact value if that is short and says more."""
    if (exact := short_exact(value, decimal := decimal_text(value))) is None:
        return decimal
    trails_off = len(decimal) >= DIGITS - 2 and "e" not in decimal  # unlike 0.5 or 5e+17
    return f"{exact} = {decimal}..." if trails_off else f"{exact} (about {decimal})"


def contrasted(left: Fraction | ClosedForm, right: Fraction | ClosedForm) -> tuple[str, str]:
    """Two values for a reader to compare: with more digits, if they differ only there."""
    if decimal_text(left) == decimal_text(right) and left != right:
        with suppress(KernelError):
            terms = [v.term if isinstance(v, ClosedForm) else number(v) for v in (left, right)]
            for length in range(DIGITS + 2, _MOST_DIGITS + 1, 4):
                one, other = (certified_decimal(partial(bounds, each), length) for each in terms)
                if one != other:
                    return one, other
            for bits in _PRECISIONS[1:]:
                low, high = bounds(terms[1] - terms[0], bits)
                if low * high > 0 and (gap := decimal_text(abs(low))) == decimal_text(abs(high)):
                    return readable(left), f"{gap} {'more' if low > 0 else 'less'}"
    return _brief(left), _brief(right)


def _brief(value: Fraction | ClosedForm) -> str:
    """A long closed form would hide the digits that are to be compared."""
    is_long = isinstance(value, ClosedForm) and len(value.exact()) > _BRIEF_CHARACTERS
    return decimal_text(value) if is_long else readable(value)
