"""Convergence, and leads on the value of a series, mostly from bounds on its partial sums."""

from collections.abc import Iterator
from functools import partial

from ...kernel.terms import (
    ONE,
    TWO,
    ZERO,
    Relation,
    Term,
    call,
    for_all,
    function,
    number,
    variable,
)
from ..known import Known, using
from ..linear import combination
from ..polynomials import constant, expanded, is_zero, neatened, tidy, total
from ..workspace import Stuck
from .definitions import written_series
from .explicit import HEADS
from .forms import Span, as_sequence, at, form_in, heads, is_opaque, neat, parameters_of, plus
from .growth import antidifference, geometric_part, powers_of, slope_in
from .induction import induct
from .linearity import split
from .place import Place, at_least, bounded
from .run import Lead
from .scalars import from_facts

_SPEEDS = (1, 10, 1_000)  # y, in a distance of y/i from the limit


def limits(place: Place, series: Term, side: int) -> Iterator[Term]:
    """Plain terms that seem to bound all partial sums."""
    start = series.args[0]
    tail, last = place.beyond(start, "i")
    for value, _ in tail.bounds(
        Span(start, last).over(variable(series.name), series.args[1]), side
    ):
        limit = neatened(form_in(value, last).get(ONE, ZERO))
        if tail.seems(bounded(value, side, limit)):
            yield limit
    body = series.body_at(last)
    if (
        side > 0
        and is_opaque(body)
        and not heads(body)
        and (potential := antidifference(body, last))
    ):
        yield neat(-at(potential, last, start))


def converging(place: Place, goal: Relation) -> Iterator[Lead]:
    """Each lead has the goal as its relation."""
    series = goal.left
    start, values = series.args[0], parameters_of(series)
    tail, index = place.beyond(start, "k")
    body = series.body_at(index)
    for known in place.facts:
        other = known.relation.left
        if other.op == "converges" and is_zero(other.body_at(index) - body):
            yield from place.standard("converges-start", a=other.args[0], b=start, f=values["f"])
    if written := written_series(place, series, plainly=False):
        yield from place.standard("converges-comparison", g=as_sequence(written), **values)
    if (mixture := _mixture(body, index)) is not None:
        yield from place.standard("converges-linear", a=start, **mixture)
    if body.op == "pow" and body.args[1] == index:
        yield from place.standard("converges-geometric", a=start, x=body.args[0])
    if tail.seems(at_least(body, 1)):
        for limit in limits(place, series, 1):
            yield from place.standard("converges-bounded", n=start, x=limit, **values)
    if is_opaque(body):
        above, below = (tail.bounds(body, side) for side in (1, -1))
        for (high, _), (low, _) in zip(above, below, strict=False):
            larger = next(
                (g for g in (high, -low) if tail.seems(Relation(g, ">=", call("max", high, -low)))),
                high - low,
            )
            yield from place.standard(
                "converges-comparison", g=function([index.name], larger), **values
            )


def _mixture(body: Term, index: Term) -> dict[str, Term] | None:
    """x, f, y and g, with body = x*f + y*g. None if the body is one monomial."""
    (first, weight), *others = split(body, index).items() or [(ONE, ONE)]
    if not others and constant(weight) == 1:
        return None
    rest = tidy(body - weight * first) if others else first
    f, g = (function([index.name], each) for each in (first, rest))
    return {"x": tidy(weight), "f": f, "y": ONE if others else ZERO, "g": g}


def about_series(place: Place, series: Term) -> Iterator[Lead]:
    start, values = series.args[0], parameters_of(series)
    index = place.beyond(start, "k")[1]
    body = series.body_at(index)
    if not heads(body):
        yield from _value(place, series, index)
    if (mixture := _mixture(body, index)) is not None:
        yield from place.standard("series-linear", a=start, **mixture)
        if mixture["y"] == ZERO:
            return
    for side, name in ((1, "series-upper"), (-1, "series-lower")):
        for limit in limits(place, series, side):
            yield from place.standard(name, n=start, x=limit, **values)
    if constant(tidy(body * index**TWO)) == 1:
        yield from place.standard(
            "series-upper", n=start, x=call("pi") ** TWO / number(6), **values
        )
    for length in HEADS[place.run.level] if not is_opaque(body) else ():
        yield from place.standard("series-split", b=plus(start, length - 1), **values)


def _value(place: Place, series: Term, index: Term) -> Iterator[Lead]:
    start, body = series.args[0], series.body_at(index)
    if body.op == "pow" and body.args[1] == index:
        yield from place.standard("series-geometric", a=start, x=body.args[0])
        return
    potential, curved = antidifference(body, index), geometric_part(body, index)
    if potential is None or curved is None:
        return
    value = neat(-at(potential, index, start))
    if is_opaque(potential) or curved[0] != ONE:
        claim = Relation(series, "=", value)
        way = _by_falling_tail if is_opaque(potential) else _by_shifting
        yield Lead(claim, partial(way, place, claim, index, potential), guess=True)
        return
    first = start if place.seems(Relation(start, ">=", ONE)) else ONE
    tail, last = place.beyond(first, "i")
    distance = call("abs", at(potential, index, last + ONE))
    for speed in map(number, _SPEEDS):
        if tail.seems(Relation(distance, "<=", speed / last)):
            given = {"a": start, "f": as_sequence(series), "n": first, "r": ONE, "y": speed}
            yield from place.standard("series-limit", x=value, **given)
            return


def _by_falling_tail(place: Place, claim: Relation, index: Term, potential: Term) -> Known:
    """What is left after i terms, times i + 1, falls. So it is at most a multiple of 1/i."""
    series, _, value = claim
    start = series.args[0]
    tail, last = place.beyond(start, "i")
    left, most = tidy(-at(potential, index, plus(last, 1))), tidy(value * start)
    partial_sum = Span(start, last).over(variable(series.name), series.args[1])
    relations = [Relation(partial_sum, "=", value - left), at_least(left, 1)]
    facts = list(map(tail.need_as_written, relations))
    facts.append(induct(tail, Relation(left * plus(last, 1), "<=", most), last.name, start))
    near = Relation(call("abs", partial_sum - value), "<=", most / last**ONE)
    known = from_facts(tail, near, facts, [left, value])
    general = tail.generalised(for_all(last.name, [Relation(last, ">=", start)], near), last, known)
    given = {"a": start, "f": as_sequence(series), "n": start, "r": ONE, "x": value, "y": most}
    return using(place.context, "series-limit", given, [general], claim)


def _by_shifting(place: Place, claim: Relation, index: Term, potential: Term) -> Known:
    """The series of a potential converges too, and its differences leave only its first term."""
    start, later = claim.left.args[0], plus(claim.left.args[0], 1)
    now, then = (function([index.name], at(potential, index, k)) for k in (index, index + ONE))
    facts = [place.use("converges-start", a=start, b=later, f=now)]
    facts.append(place.use("converges-shift", a=later, j=ONE, f=now))
    both = {"a": start, "x": ONE, "f": then, "y": -ONE, "g": now}
    for known in facts:
        place.learn(known)
    steps = function([index.name], then.body_at(index) - potential)
    own = as_sequence(claim.left)
    leads = [
        *place.standard("series-linear", **both),
        *place.standard("series-shift", a=later, j=ONE, f=now),
        *place.standard("series-split", a=start, b=start, f=now),
        *place.standard("sum-single", a=start, f=now),
        *place.standard("series-order", a=start, f=own, g=steps),
        *place.standard("series-order", a=start, f=steps, g=own),
    ]
    place.learn(place.use("converges-linear", **both))
    if proof := combination(place.context, claim, [each.force(place.run) for each in leads]):
        return proof
    raise Stuck(claim)


def with_series(place: Place, series: Term, other: Term) -> Iterator[Lead]:
    """Compares a series with another, or with a finite sum of its terms."""
    start, values = series.args[0], parameters_of(series)
    tail, index = place.beyond(start, "k")
    body, wanted = series.body_at(index), other.body_at(index)
    if is_zero(body - wanted):
        if other.op == "sum" and is_zero(start - other.args[0]):
            yield from place.standard("series-partial", b=other.args[1], **values)
            yield from place.standard("series-split", b=other.args[1], **values)
        elif not is_zero(start - other.args[0]):
            yield from place.standard("series-split", b=plus(other.args[0], -1), **values)
    elif other.op == "series":
        for shift in dict.fromkeys([ONE, expanded(start - other.args[0])]):
            if constant(at(body, index, index + shift) / wanted):
                later = {**values, "a": expanded(other.args[0] + shift)}
                yield from place.standard("series-shift", j=shift, **later)
        if is_zero(start - other.args[0]) and tail.seems(Relation(body, "<=", wanted)):
            yield from place.standard("series-order", g=as_sequence(other), **values)


def seems_summable(body: Term, index: Term) -> bool:
    """Whether its powers of the index fall faster than 1/k."""
    exponents = powers_of(body, index).exponents.items()
    degree = total([power for base, power in exponents if slope_in(base, index)])
    return (constant(degree) or 0) < -1
