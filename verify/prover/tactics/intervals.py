"""Interval arithmetic: on numbers, on the whole box of the hypotheses, and on pieces of it."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from ...kernel.elementary import Interval
from ...kernel.enclosure import Enclosure, interval_signs
from ...kernel.errors import Rejected
from ...kernel.records import Enclose, Range
from ...kernel.terms import Relation, Term, variable
from ...values import bounds, short_number
from ..bounds import bounds_of, sides
from ..cases import branches, by_cases
from ..context import Context, Reduction, done
from ..known import Known
from ..numeric import simplest_between
from ..polynomials import compound_atoms
from ..workspace import Clock

Box = dict[Term, Interval]
_BITS = (32, 64, 512)
_MAX_CUTS = 300
_MAX_DEPTH = 30


class _Cut(NamedTuple):
    split: Relation
    below: "_Cut | Box"
    above: "_Cut | Box"


def gap_bounds(goal: Relation, box: Box, bits: int, clock: Clock) -> Interval | None:
    clock.tick()
    try:
        return Enclosure(box, bits, clock)(goal.gap)
    except Rejected:
        return None


def holds_on(goal: Relation, box: Box, clock: Clock, bits: int = _BITS[1]) -> bool:
    interval = gap_bounds(goal, box, bits, clock)
    return interval is not None and interval_signs(interval) <= goal.signs


def least_precision(goal: Relation, box: Box, clock: Clock) -> int | None:
    return next(
        (bits for bits in _BITS[: 2 if box else 3] if holds_on(goal, box, clock, bits)), None
    )


def _enclosed(context: Context, goal: Relation, box: Box, bits: int) -> Known:
    ranges = [Range(term, *map(short_number, ends)) for term, ends in box.items()]
    return Known(goal, Enclose(bits, tuple(ranges)), context)


def evaluated(context: Context, goal: Relation, box: Box) -> Known | None:
    bits = least_precision(goal, box, context.workspace.clock)
    return _enclosed(context, goal, box, bits) if bits else None


def evaluate(context: Context, goal: Relation) -> Reduction | None:
    known = None if goal.variables else evaluated(context, goal, {})
    return done(known) if known else None


def constant_range(context: Context, name: str) -> tuple[Fraction | None, Fraction | None]:
    """Rational ends, rounded outward where a bound is irrational."""
    lows, highs = sides([b for b in bounds_of(context, variable(name)) if not b.value.variables])
    return (
        max((rounded_outward(bound.value, -1) for bound in lows), default=None),
        min((rounded_outward(bound.value, 1) for bound in highs), default=None),
    )


def rounded_outward(value: Term, side: int) -> Fraction:
    low, high = bounds(value)
    if low == high:
        return low
    slack = side * max(abs(low), abs(high)) / 10**9
    return simplest_between(high + slack / 100, high + slack)


def _box(context: Context, goal: Relation) -> Box | None:
    box = {}
    for name in sorted(goal.variables):
        low, high = constant_range(context, name)
        if low is None or high is None:
            return None
        box[variable(name)] = (low, high)
    return box


def enclose_whole(context: Context, goal: Relation) -> Reduction | None:
    box = _box(context, goal) if compound_atoms(goal.gap) else None
    known = box and holds_on(goal, box, context.workspace.clock) and evaluated(context, goal, box)
    return done(known) if known else None


def branch_and_bound(context: Context, goal: Relation) -> Iterator[Reduction]:
    box = _box(context, goal)
    has_room = box and min(context.tightest(goal).margins(goal), default=0) > 1e-7
    if (
        box
        and has_room
        and (plan := _cover(context, goal, box, iter(range(_MAX_CUTS // len(box)))))
    ):
        yield done(_proved(context, goal, plan))


def _cover(
    context: Context, goal: Relation, box: Box, cuts: Iterator[int], depth: int = 0
) -> _Cut | Box | None:
    """Cuts the side whose halves come nearest to settling the goal, while `cuts` lasts."""
    if holds_on(goal, box, context.workspace.clock):
        return box
    options = [_halved(box, term) for term, (low, high) in box.items() if low < high]
    if not options or depth == _MAX_DEPTH or next(cuts, None) is None:
        return None

    def promise(option: tuple[Relation, Box, Box]) -> Fraction:
        found = [gap_bounds(goal, half, _BITS[0], context.workspace.clock) for half in option[1:]]
        return sum((each[0] if each else Fraction(-(10**9)) for each in found), Fraction(0))

    split, lower, upper = max(options, key=promise) if len(options) > 1 else options[0]
    below = _cover(context, goal, lower, cuts, depth + 1)
    above = below and _cover(context, goal, upper, cuts, depth + 1)
    return _Cut(split, below, above) if below and above else None


def _halved(box: Box, term: Term) -> tuple[Relation, Box, Box]:
    low, high = box[term]
    middle = simplest_between((3 * low + 2 * high) / 5, (2 * low + 3 * high) / 5)
    split = Relation(term, "<=", short_number(middle))
    return split, {**box, term: (low, middle)}, {**box, term: (middle, high)}


def _proved(context: Context, goal: Relation, plan: _Cut | Box) -> Known:
    if isinstance(plan, dict):
        return _enclosed(context, goal, plan, _BITS[1])
    holds, fails = branches(context, plan.split).values()
    results = [_proved(holds, goal, plan.below), _proved(fails, goal, plan.above)]
    return by_cases(context, goal, plan.split, results)
