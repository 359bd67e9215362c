"""Numbers that are easy to read: what they cost the reader, and some in any range."""

from fractions import Fraction
from functools import lru_cache
from math import inf, isfinite
from typing import NamedTuple

import numpy as np

from ...kernel.terms import Term
from ...values import short_number
from ..plain import Number, rational
from .floats import POINTS, ROUNDING, Floats, draws, values
from .limits import LOWER, UPPER, Limit

# The digits of a number, written d.ddd, cost as much as the first factor that makes them whole.
_DIGIT_COSTS: dict[float, float] = {1: 1, 3: 1.3, 2: 1.5, 10: 2, 7: 2.2, 9: 2.2, 100: 3}
_DIGIT_COSTS |= {10**places: 2.5 + places / 2 for places in range(3, 12)} | {0: 12}
_FACTORS, _COSTS = np.array(list(_DIGIT_COSTS.items())).T.copy()
_PLAIN = [0, 1, -1, 2, 1 / 2, 3, -2, 1 / 3, 4, 1 / 4, -1 / 2, 10, 0.1]
_FURTHER = [5, 2 / 3, 0.9, 3 / 4, 3 / 2, 100, 0.01, -3, 0.99, 9, 1e3, 1e-3, -10, -0.1, 20, 0.2, 7]
_FURTHER += [0.999, 1.1, 1e6, 1e-5, -1e3, 1e4]
_SHARES = [1 / 2, 0.1, 0.9, 0.01, 0.99, 0.999, 1e-3]  # of the way from one end to the other
_STEPS = [1, 0.1, 9, 0.01, 99, 1e-3, 1e4]  # from the only end
_RUNGS = len(_PLAIN + _FURTHER + _STEPS) + 1
_CLEARANCE = 1e-11  # from a strict limit, so that rounding does not put a point on it
_COMPARED = 96
# At these points a variable with no fixed limit has either sign, and no limit is guessed.
UNGUIDED = (np.arange(POINTS) % 3 == 2) & (np.arange(POINTS) > _RUNGS)
_is_plain = frozenset(_PLAIN).issuperset


class Range(NamedTuple):
    low: float
    high: float
    ladder: Floats  # short numbers in it, roughly the simplest first


def cheapest(table: Floats, among: Floats) -> list[float] | None:
    """The simplest of those columns. Only the early ones are compared."""
    places = among.nonzero()[0][:_COMPARED]
    if not len(places):
        return None
    point: list[float] = table[:, places[0]].tolist()
    if not _is_plain(point):
        totals = np.fmin(_costs(table.take(places, 1)).sum(0), inf)
        point = table[:, places[totals.argmin()]].tolist()
    return point


@lru_cache(1 << 12)
def cost(value: float) -> float:
    return float(_costs(np.float64(value)))


def _costs(numbers: Floats) -> Floats:
    """About the digits that each takes to write, and the powers of ten that it is from 1."""
    size = abs(numbers)
    power = np.log10(size + (numbers == 0))
    leading = size / 10.0 ** np.floor(power + 1e-13)
    scaled = leading[..., None] * _FACTORS
    digits = _COSTS[(abs(scaled - np.rint(scaled)) <= ROUNDING * scaled).argmax(-1)]
    digits -= 0.3 * (leading < 1 + ROUNDING)  # 100 reads better than 80
    twelfths = 12 * numbers
    fractional = 0.2 * (numbers != np.rint(numbers)) + 0.9 * (twelfths != np.rint(twelfths))
    return (digits + abs(power)) * (numbers != 0) + fractional + 0.2 * (numbers < 0)


@lru_cache(1 << 12)
def exactly(value: float) -> tuple[Number, Term]:
    """The short number that the float stands for."""
    texts = {bottom: f"{value * bottom:.14g}" for bottom in (1, 3, 7, 9)}
    bottom = next((each for each in texts if len(texts[each]) < 13 and isfinite(value * each)), 1)
    number = Fraction(texts[bottom]) / bottom
    return rational(number), short_number(number)


@lru_cache(1 << 10)
def range_of(limits: tuple[Limit, ...], whole: bool) -> Range:
    ends, excluded = {LOWER: -inf, UPPER: inf}, []
    for term, side, strict in limits:
        end = float(whole_limit(values(term, {}), side, strict) if whole else values(term, {}))
        if strict and not whole:
            excluded.append(end)
        if side * end < side * ends[side]:
            ends[side] = end
    low, high = ends[LOWER], ends[UPPER]
    if high - low < inf:
        near = [low + (high - low) * share for share in _SHARES]
    else:
        end, inward = (low, 1) if low > -inf else (high, -1)
        near = [end + inward * max(1, abs(end)) * step for step in _STEPS]
    plain = [each for each in _PLAIN if low <= each <= high]
    numbers = [*plain[:1], low, high, *plain, *(np.rint(near) if whole else near), *_FURTHER]
    kept = [
        each
        for each in dict.fromkeys(filter(isfinite, numbers))
        if low <= each <= high and each not in excluded and not (whole and each % 1)
    ]
    low += _CLEARANCE * abs(low) if low in excluded else 0
    high -= _CLEARANCE * abs(high) if high in excluded else 0
    return Range(low, high, np.array(kept or [np.nan], float))


def whole_limit(end: Floats, side: int, strict: bool) -> Floats:
    """The nearest integer on the inner side of a limit."""
    nudge = (ROUNDING * abs(end) + 1e-300) * (-side if strict else side)
    return np.ceil(end + nudge) if side == LOWER else np.floor(end + nudge)


@lru_cache(1 << 10)
def short_column(limits: tuple[Limit, ...], whole: bool, axis: int, count: int) -> Floats:
    """A short number at each point, for one of `count` variables. Simple points come first."""
    column = range_of(limits, whole).ladder.take(_rungs(count)[axis], mode="wrap")
    if limits:
        return column
    size = np.where(column == 0, 1, abs(column))
    return np.where(UNGUIDED, np.copysign(size, draws(count)[1][axis] - 0.5), column)


@lru_cache(32)
def _rungs(count: int) -> Floats:
    """Mostly low ones. At some points all are the same, as symmetric claims are tight there."""
    heights = draws(count)[0] ** np.linspace(1, 2, POINTS) * np.linspace(0, 3, POINTS).clip(0.1, 1)
    rungs = (heights * _RUNGS).astype(int)
    rungs[:, :_RUNGS] = np.arange(_RUNGS)
    return rungs[:, np.sqrt(rungs).sum(0).argsort(kind="stable")]
