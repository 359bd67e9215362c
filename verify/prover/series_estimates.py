"""Guesses the value of a series from some of its terms. It guides; it never decides."""

from collections.abc import Callable

from flint import arb, fmpq

from .numeric import NAN, UNKNOWN, Ball

_HEAD = 96
_FAR = 2**60


def series_estimate(term: Callable[[int], Ball], start: int) -> Ball:
    """NaN if it seems to diverge. The radius is a guess too."""
    end = max(start, 0) + _HEAD
    if end - start > 100 * _HEAD:
        return UNKNOWN
    head = sum(map(term, range(start, end)), fmpq(0))
    now, following, later = term(end), term(end + 1), term(2 * end)
    if now == 0 and following == 0:
        return head
    if now != 0 and later != 0:
        ratio = following / now
        if not arb(term(2 * end + 1) / later - ratio).abs_lower() > 1e-40:
            return head + now / (1 - ratio) if abs(ratio) < 1 else NAN
    if not now * following > 0:
        return head + now / 2 + arb(0, arb(now).abs_upper()) if abs(later) < abs(now) else NAN
    if _falls_too_slowly(term):
        return NAN
    # Terms like 1/k^p have a tail close to the integral from half a step back.
    power = arb(now / following).log() / arb(fmpq(end + 1, end)).log()
    if not power > 1:
        return UNKNOWN
    tail = now * end * arb(1 - fmpq(1, 2 * end)) ** (1 - power) / (power - 1)
    # The power may still be drifting, as for 1/(k*(k + 5)).
    drift = abs(arb(now / later).log() / arb(2).log() - power) / (power - 1)
    return head + tail * arb(1, (1e-3 + 10 * drift).abs_upper())


def _falls_too_slowly(term: Callable[[int], Ball]) -> bool:
    """No faster than 1/(k log k)."""
    near, far = (abs(arb(term(k))) * k * arb(k).log() for k in (_FAR, _FAR**2))
    return bool(far > near * 0.99 > 0)
