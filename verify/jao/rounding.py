"""Short decimals for the constants."""

from fractions import Fraction
from itertools import count
from math import floor

from ..kernel.parser import parse_term
from ..kernel.terms import Term
from ..values import bounds

_DECIMALS = (6, 9, 12, 20, 40)


def rounded_down(value: Fraction, decimals: int = _DECIMALS[0]) -> Term:
    """A positive value keeps more decimals where these would leave nothing."""
    value += Fraction(1, 10**60)  # a least value that is itself short must not lose a unit
    places = next(each for each in count(decimals) if floor(value * 10**each) > 0)
    whole, digits = divmod(floor(value * 10**places), 10**places)
    return parse_term(f"{whole}.{digits:0{places}}".rstrip("0").rstrip("."))


def arms_constant_for(least: Fraction, needed: Fraction) -> Term:
    """The shortest rounding of `least` that is still enough, if one is."""
    options = [rounded_down(least, decimals) for decimals in _DECIMALS]
    return next((each for each in options if bounds(each)[0] >= needed), options[0])
