"""Compares two sums term by term, giving each small term its share of a large one."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import islice
from itertools import product as pairs
from math import inf, isnan, log
from typing import NamedTuple

from ...kernel.terms import ONE, Relation, Term, call, number
from ..context import Context, Reduction
from ..descent import descend, spread_starts
from ..known import Known, part
from ..numeric import Samples, simplest_between
from ..polynomials import compound_atoms
from .plans import Plan, is_positive, planned, rearranged, seems_true
from .shapes import Monomial, Sides, collected, distributed, monomial, sides, sum_of

_TIE = 1e-7


def distribute(context: Context, goal: Relation) -> Iterator[Reduction]:
    if (opened := sides(goal).distributed().grouped()) != sides(goal):
        yield from rearranged(context, goal, opened.relation)


def distribute_to_compare(context: Context, goal: Relation) -> Iterator[Reduction]:
    """Where terms then cancel, or a bracket hides some of the terms of a long sum."""
    order = sides(goal)
    pieces = [piece for each in order.gap for piece in distributed(each)]
    hiding = [b for b in order.bases if b.op == "add" and compound_atoms(b) and not order.pair]
    if hiding or len(collected(pieces)) < len(pieces):
        yield from distribute(context, goal)


def _peeled(goal: Relation, pieces: list[Sides], plan: Plan) -> Known:
    """The gaps of the pieces add up to that of the goal. One strict piece is enough."""
    weak = [each._replace(op="<=").relation for each in pieces]
    if 0 not in goal.signs:
        firm = [k for k, each in enumerate(weak) if seems_true(plan.context, each._replace(op="<"))]
        position = min(firm, key=lambda k: weak[k].gap.size, default=0)
        weak[position] = weak[position]._replace(op="<")
    return plan.sum(goal, [part(ONE, plan.need(each)) for each in weak])


def _peeling(
    context: Context, goal: Relation, order: Sides, small: list[Monomial], large: list[Monomial]
) -> Iterator[Reduction]:
    piece = Sides.of([*large, *(each.scaled(-1) for each in small)], "<=")
    rest = Sides.of([*order.gap, *(each.scaled(-1) for each in piece.gap)], "<=")
    if piece.gap and rest.gap:
        yield from planned(context, partial(_peeled, goal, [piece, rest]))


def _likeness(small: Monomial, large: Monomial) -> tuple[float, int]:
    """Least for the terms that an author would have paired."""
    own, other = (set(each.term.subterms()) for each in (small, large))
    return len(own ^ other) / len(own | other), -small.term.size


def term_by_term(context: Context, goal: Relation) -> Iterator[Reduction]:
    order = sides(goal)
    if "<" not in order.op or len(order.gap) < 3:
        return
    if min(len(order.small), len(order.large)) > 1:
        for small, large in sorted(pairs(order.small, order.large), key=lambda p: _likeness(*p)):
            yield from _peeling(context, goal, order, [small], [large])


class _Share(NamedTuple):
    small: Monomial
    large: Monomial
    least: float  # of the large term, for the small one to be below it
    most: float  # for the other terms to be left enough


def by_shares(context: Context, goal: Relation) -> Iterator[Reduction]:
    """The slack is spread over the small terms, so that no comparison is needlessly tight."""
    order = sides(goal)
    if "<" not in order.op or len(order.small) < 2 or not order.large:
        return
    units = [each for each in order.large if is_positive(context, each.term)]
    if len(order.large) > 1 and is_positive(context, whole := sum_of(order.large)):
        units.append(monomial(whole))
    shares = [_share(context, order, *pair, _sampled) for pair in pairs(order.small, units)]
    likely = [each for each in shares if 0 < each.least <= each.most * (1 + _TIE)]
    likely.sort(key=lambda each: (each.large not in order.large, each.least))
    # The largest term is left for last, where it gets all that remains, and needs no estimate.
    for rough in likely[:2]:
        share = _share(context, order, rough.small, rough.large, greatest)
        if share.least <= share.most * (1 + _TIE):
            for weight in _weights(share, len(order.small)):
                given = [monomial(weight).times(share.large)]
                if share.large not in order.large:
                    given = [monomial(weight).times(each) for each in order.large]
                yield from _peeling(context, goal, order, [share.small], given)


def _share(
    context: Context,
    order: Sides,
    small: Monomial,
    large: Monomial,
    find: Callable[[Context, Term], float],
) -> _Share:
    others = sum_of([each.scaled(-1) for each in order.gap if each != small.scaled(-1)])
    least = find(context, small.over(large).term)
    return _Share(small, large, least, -find(context, others / large.term) if least < 1e9 else 0)


def _weights(share: _Share, sharers: int) -> Iterator[Term]:
    _, _, least, most = share
    room = (most - least) * (least / (least + max(0.0, 1 - most)) + 1 / sharers) / 2
    if most >= 1 - _TIE and least <= 1 + _TIE:
        yield ONE
    elif room > least * _TIE * 10:
        yield number(simplest_between(Fraction(least + room * 0.6), Fraction(least + room * 1.2)))
    else:
        yield from islice(_closed_forms(least), 1)


def _closed_forms(value: float) -> Iterator[Term]:
    for power in (1, 2):
        exact = Fraction(value**power).limit_denominator(1000)
        if abs(exact - value**power) < _TIE * value**power:
            yield number(exact) if power == 1 else call("sqrt", number(exact))


def _floats(samples: Samples, term: Term) -> list[float]:
    return [-inf if isnan(value) else value for value in samples.floats(term)]


def _sampled(context: Context, term: Term) -> float:
    return max(_floats(context.wide, term), default=inf)


def greatest(context: Context, term: Term) -> float:
    """An estimate of the term's supremum."""

    def lowness(samples: Samples) -> list[float]:
        values = _floats(samples, term)
        return [-log(1 + v) if v >= 0 else log(1 - v) for v in values]

    def climb() -> float:
        points, samples = context.drawn_wide
        starts = spread_starts(points, lowness(samples), 1)
        walkers = descend(context.region, starts, lowness, 8, context.workspace.clock.tick)
        peaks = context.region.place([walker.point for walker in walkers])
        return max([_sampled(context, term), *_floats(peaks, term)])

    return context.once(("greatest", term), climb)
