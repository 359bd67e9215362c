"""Turns a point at which a claim fails into the simplest counterexample nearby."""

from functools import lru_cache
from itertools import compress

import numpy as np
from flint import arb

from ...kernel.terms import Statement
from ..confirming import Counterexample, as_counterexample
from ..plain import values_at
from ..workspace import Clock
from .floats import POINTS, Floats, draws
from .short import cheapest, cost, range_of
from .space import Space

_ROUNDS = 16
_EASY = 2.4  # just above the cost of 20, 1/4 or 0.9
_TOLERATED = 1.5  # one 0.01, or two of 0.99
_ALONG = np.linspace(0, 1, POINTS)


@np.errstate(all="ignore")
def simplified(statement: Statement, found: Counterexample, clock: Clock) -> Counterexample:
    """For one that was found in another way. It stays as it is if floats cannot see it."""
    space, numbers = Space(statement), values_at(found.point)
    start = [float(arb(numbers[axis.name])) for axis in space.axes]
    return _last_confirmed(space, _trail(space, start, clock)[1:], clock) or found


def shrunk(space: Space, start: list[float], clock: Clock) -> Counterexample | None:
    return _last_confirmed(space, _trail(space, start, clock), clock)


def _last_confirmed(space: Space, trail: list[list[float]], clock: Clock) -> Counterexample | None:
    for point in filter(None, map(space.exact, reversed(trail))):
        if found := as_counterexample(space.statement, point.terms, clock):
            return found
    return None


def _trail(space: Space, start: list[float], clock: Clock) -> list[list[float]]:
    """Ever simpler points at which a claim seems to fail. An awkward one gets more tries."""
    trail, misses = [start], 0
    free = [axis.solution is None for axis in space.axes]
    for turn in range(_ROUNDS):
        excess = sum([max(0, cost(value) - _EASY) for value in compress(trail[-1], free)])
        if excess <= _TOLERATED or misses > excess // 4:
            break
        clock.tick()
        old = np.array(trail[-1])[:, None]
        table = space.table(columns := space.nearest(_variants(space, old, turn)))
        failing = (space.room(columns) > 0) & (space.slack(columns) < 0)
        point = cheapest(table, failing & (table != old).any(0)) or trail[-1]
        if (gain := sum(map(cost, trail[-1])) - sum(map(cost, point))) > 0:
            trail.append(point)
        misses += gain < 1
    return trail


def _variants(space: Space, point: Floats, turn: int) -> Floats:
    """Each value is kept, or replaced by a short number, or rounded on its way toward 1."""
    kept, replaced, sources, powers, places = _changes(len(point), turn)
    moved = abs(point) ** powers
    unit = 10.0 ** (np.floor(np.log10(moved)) - places)
    rounded = np.rint(moved / unit) * unit * np.sign(point)
    low, high = np.array([range_of(each.fixed, each.whole)[:2] for each in space.axes]).T[..., None]
    rounded += unit * (rounded < low) - unit * (rounded > high)
    rounded = np.where([[each.whole] for each in space.axes], np.rint(rounded), rounded)
    rounded = np.where((rounded >= low) & (rounded <= high), rounded, point)
    short = np.array(space.short_columns()).take(sources, 1)
    return np.where(kept, point, np.where(replaced, short, rounded))


@lru_cache(128)
def _changes(count: int, turn: int) -> tuple[Floats, ...]:
    """Bold changes come first. Some take all variables to one power, which keeps a product."""
    keeping, replacing, own_power = draws(count, turn + 1)
    (kind, share), (common_power, source), (length, _) = draws(2, turn + 40)
    in_place = kind < 0.4
    powers = 1.1 * np.sqrt(np.where(kind < 0.7, common_power, own_power))
    return (
        keeping > 1.3 + (0.8 / count - 1.3) * _ALONG,
        replacing < 0.8 * share,
        (source * POINTS).astype(int),
        np.where(in_place, 1, powers),
        np.where(in_place, np.floor(15 * _ALONG**0.5 * length**2), length > 0.8),
    )
