"""The roots of a polynomial in one variable, where FLINT can find them quickly."""

from .numeric import Ball
from .polynomials import Poly

_MAX_BITS, _MAX_SPREAD_BITS = 1_000, 200


def complex_roots(poly: Poly) -> list[tuple[Ball, int]]:
    """Empty if they may be very close or very far apart: FLINT would then take minutes."""
    sizes = [abs(each).bit_length() for each in poly.numer().coeffs() if each]
    if poly.degree() > 1 and (max(sizes) > _MAX_BITS or max(sizes) - min(sizes) > _MAX_SPREAD_BITS):
        return []
    return list(poly.complex_roots())
