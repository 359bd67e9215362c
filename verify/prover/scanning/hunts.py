"""Finds a point at which a claim fails: among short numbers, or by walking downhill."""

from functools import lru_cache
from math import inf

import numpy as np

from ...kernel.terms import Statement
from ..confirming import Counterexample, Example, as_example
from ..plain import Tests
from ..workspace import Clock
from .floats import NOISE, POINTS, Floats, draws, margins
from .short import cheapest
from .shrinking import shrunk
from .space import Space

_WALKERS = 8
_MOVES = POINTS // _WALKERS
_WALKER = np.arange(POINTS) // _MOVES  # whose move each point is
_FIRST_MOVES = np.arange(_WALKERS) * _MOVES
_FAR = 6.2  # a coordinate t stands for a growth of exp(sinh(t)), so this is about 1e100
_REACH = np.linspace(1.2, 3.6, _WALKERS)[_WALKER]
_ALONG = np.arange(POINTS) % _MOVES / _MOVES  # the share of its walker's moves that come before it
_DOUBTS = 2


@np.errstate(all="ignore")
def among_short_numbers(statement: Statement, clock: Clock) -> Counterexample | Example | None:
    """A counterexample, or else a point that meets the hypotheses."""
    space = Space(statement)
    columns = space.nearest(space.short_columns())
    inside, slack = space.room(columns) > 0, space.slack(columns)
    table = space.table(columns)
    if np.count_nonzero(suspects := inside > (slack >= 0)):
        start = cheapest(table, suspects)
        if start and not space.fails_at(start):
            # Where there is no value, the cause may be a mere overflow.
            defined = cheapest(table, suspects & (slack < 0))
            start = defined if defined and defined != start and space.fails_at(defined) else None
        if start and (found := shrunk(space, start, clock)):
            return found
    return _example(space, table, inside, clock)


def _example(space: Space, table: Floats, inside: Floats, clock: Clock) -> Example | None:
    """The kernel confirms an example with the certificate, and agrees with exact arithmetic."""
    hypotheses = Tests(space.statement.hypotheses)
    point = space.exact(table[:, inside.argmax()].tolist())
    if not (point and hypotheses.hold_exactly(point.numbers)):
        point = space.exact(floats) if (floats := cheapest(table, inside)) else None
        if not (point and hypotheses.hold_exactly(point.numbers)):
            return as_example(space.statement, point.terms, clock) if point else None
    return Example(point.terms, [])


@np.errstate(all="ignore")
def by_descent(statement: Statement, rounds: int, clock: Clock) -> Counterexample | None:
    """In each round, each walker tries many moves, and takes the one nearest to failing."""
    space = Space(statement)
    count, doubts = len(space.axes), 0
    links = [each for each in statement.claims if each.op != "="] or statement.claims
    places = np.zeros((count, _WALKERS))
    for turn in range(rounds):
        clock.tick()
        moved = places.repeat(_MOVES, 1) + _moves(count, turn)
        moved = np.minimum(np.maximum(moved, -_FAR), _FAR)
        columns = space.between(np.exp(np.sinh(moved)))
        room, slack = space.room(columns), margins(links[0], columns)
        # Each walker follows one link, or a link that is always tight would hide the others.
        for position, link in enumerate(links[1:], 1):
            slack = np.where(_WALKER % len(links) == position, margins(link, columns), slack)
        # A walker that breaks a hypothesis first mends that. `fmin` turns NaN into infinity.
        scores = np.fmin(np.where(room > 0, slack, 2 - room), inf)
        if np.count_nonzero(failing := scores < -1e3 * NOISE):
            tamest = np.where(failing, abs(moved).sum(0), inf).argmin()
            start = space.table(columns)[:, tamest].tolist()
            if space.fails_at(start, by_a_tie=False) and (found := shrunk(space, start, clock)):
                return found
            if (doubts := doubts + 1) == _DOUBTS:
                break
        places = moved.take(scores.reshape(_WALKERS, _MOVES).argmin(1) + _FIRST_MOVES, 1)
    return None


@lru_cache(256)
def _moves(count: int, turn: int) -> Floats:
    """At first each walker looks around, some farther than others. Then steps have all sizes."""
    steps, kinds, sizes = draws(count, turn)
    steps = 2 * steps - 1
    if not turn:
        on_limit = kinds < 0.3 * (_WALKER % 2)
        return np.where(on_limit, (_REACH + 2.6) * np.sign(steps), _REACH * steps)
    size = 5 * 10 ** (-min(1.5 + turn / 3, 4) * sizes[0])
    return steps * size * ((kinds < 1 / count + _ALONG) & (_ALONG > 0))
