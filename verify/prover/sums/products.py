"""Leads on products, maxima and minima over a range."""

from collections.abc import Iterator
from functools import partial

from ...kernel.records import Member
from ...kernel.terms import ONE, ZERO, Relation, Term, call, function
from ..known import Known, part, rewriting, summed
from ..polynomials import canonical, constant, is_call, tidy
from .forms import (
    Span,
    as_sequence,
    at,
    cofactor,
    factors,
    is_opaque,
    neat,
    offset_between,
    plus,
    span_of,
    times,
)
from .linearity import expansion, summation, summed_lead, telescoping
from .place import Place, bounded
from .ranges import fact
from .run import Lead
from .scalars import from_facts


def about_product(place: Place, whole: Term) -> Iterator[Lead]:
    span = span_of(whole)
    inner, index = place.inside(span)
    body = whole.body_at(index)
    if index.name not in body.variables:
        yield from place.standard("prod-constant", a=span.start, b=span.end, x=body)
        return
    if is_call(body, "exp"):
        yield from fact(place, "exp", span.over(index, body.args[0], "prod"))
    if not inner.seems(Relation(body, ">=", ZERO)):
        return
    yield from fact(place, "positive", whole) if inner.seems(Relation(body, ">", ZERO)) else ()
    yield from fact(place, "nonnegative", whole)
    if not place.is_thorough:
        return
    for side in (1, -1):
        others = [each for each, _ in inner.bounds(body, side)] if is_opaque(body) else []
        for other in dict.fromkeys(others or [ONE]):
            if inner.seems(bounded(body, side, other)):
                yield from ordered(place, span, *[body, other][::side])
    claim = Relation(whole, "<=", call("exp", expansion(place, span, body - ONE)))
    yield Lead(claim, partial(_below_exponential, place, span, claim), "exponential", True)
    if is_opaque(body) and place.run.level and place.seems(Relation(span.start, "<=", span.end)):
        mean = Relation(whole, "<=", (expansion(place, span, body) / span.length) ** span.length)
        yield Lead(mean, partial(_below_mean, place, span, mean), "mean", True)


def _below_mean(place: Place, span: Span, claim: Relation) -> Known:
    """Jensen's inequality for the logarithm."""
    index, whole, mean = place.inside(span)[1], claim.left, claim.right.args[0]
    total = span.over(index, call("log", whole.body_at(index)))
    facts = [place.require_sign(each, strict=True) for each in (whole, mean)]
    facts.append(place.need(Relation(total, "<=", span.length * call("log", mean))))
    facts.append(place.use("prod-log", a=span.start, b=span.end, f=as_sequence(whole)))
    return from_facts(place, claim, facts, [mean])


def weights_total(place: Place, span: Span, body: Term) -> Iterator[Lead]:
    """The weights (1 - f(j))*f(j + 1)*...*f(n) are the differences of such products."""
    index = place.inside(span)[1]
    for tail in (base for base in factors(body) if base.op == "prod"):
        start, end = span_of(tail)
        if (
            index.name in end.variables | tail.args[2].variables
            or offset_between(index, start) is None
        ):
            continue
        before = plus(start, -1)
        scale = tidy(cofactor(body, tail) / (ONE - tail.body_at(before)))
        if index.name not in scale.variables and place.has_values(scale):
            longer = Term("prod", (before, *tail.args[1:]), tail.name)
            yield from telescoping(place, span, span.over(index, body), "=", times(scale, longer))


def ordered(place: Place, span: Span, low: Term, high: Term) -> Iterator[Lead]:
    index = place.inside(span)[1]
    values = {"f": function([index.name], low), "g": function([index.name], high)}
    return place.standard("prod-order", a=span.start, b=span.end, **values)


def _below_exponential(place: Place, span: Span, claim: Relation) -> Known:
    """Each factor x is at most exp(x - 1)."""
    index = place.inside(span)[1]
    body = claim.left.body_at(index)
    less = tidy(body - ONE)
    order = next(ordered(place, span, body, call("exp", less))).force(place.run)
    merged = place.use("prod-exp", a=span.start, b=span.end, f=function([index.name], less))
    single = merged.relation.right
    direct = Relation(claim.left, "<=", single)
    known = summed(place.context, direct, [part(ONE, order), part(-ONE, merged)])
    linear = summation(place, span, Relation(single.args[0], "=", claim.right.args[0]))
    return rewriting(place.context, claim, [linear], known)


def logarithm_of(place: Place, atom: Term) -> Iterator[Lead]:
    if is_call(atom, "log") and atom.args[0].op == "prod":
        yield from fact(place, "log", atom.args[0])


def side_of(extremum: Term) -> int:
    return 1 if extremum.op == "maximum" else -1


def member(place: Place, extremum: Term, position: Term) -> Iterator[Lead]:
    guards = span_of(extremum).containing(position)
    if position.variables <= place.variables and all(map(place.seems, guards)):
        claim = bounded(neat(extremum.body_at(position)), side_of(extremum), extremum)
        rule = Member(extremum, position)
        yield Lead(claim, lambda: Known(claim, rule, place.context, (*map(place.need, guards),)))


def about_extremum(place: Place, extremum: Term) -> Iterator[Lead]:
    span, side = span_of(extremum), side_of(extremum)
    inner, index = place.inside(span)
    for lead in member(inner, extremum, index):
        yield summed_lead(place, span, lead)
    for end in dict.fromkeys(span[::-1]):
        yield from member(place, extremum, end)
    if constant(span.length) == 1:
        yield from fact(place, "bound", extremum, x=neat(extremum.body_at(span.start)))
    if not place.is_thorough:
        return
    body = extremum.body_at(index)
    values = [each for each, _ in inner.bounds(body, side)] if is_opaque(body) else [body]
    for value in values:
        for end in dict.fromkeys(neat(at(value, index, each)) for each in span):
            if inner.has_values(end) and inner.seems(bounded(value, side, end)):
                yield from fact(place, "bound", extremum, x=end)


def between_extrema(place: Place, first: Term, second: Term) -> Iterator[Lead]:
    own, other, side = span_of(first), span_of(second), side_of(first)
    if place.seems(Relation(other.start, "<=", own.start)) and place.seems(
        Relation(own.end, "<=", other.end)
    ):
        yield from fact(place, "bound", first, x=second)
    if own == Span(other.start, plus(other.end, 1)):
        last = neat(first.body_at(own.end))
        relation = bounded(first, side, call(first.op[:3], second, last))
        yield place.conjecture(relation, "last", aside=False)


def at_extremum(place: Place, curve: Term, extremum: Term, index: Term) -> Iterator[Lead]:
    """A function of the body is bounded by the same function of the extremum."""
    body = canonical(extremum.body_at(index))
    moved = curve.replace(body, extremum)
    if curve != body and index.name not in moved.variables:
        for side in (1, -1):
            yield place.conjecture(bounded(curve, side, moved), "extremum")
