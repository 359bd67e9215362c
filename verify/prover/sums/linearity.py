"""Sums a relation over a range, and writes the result in basic sums.

The body of a basic sum is one monomial, all of whose factors have the index.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache

from ...kernel.frames import frames
from ...kernel.records import Line, Summation
from ...kernel.terms import ONE, ZERO, Relation, Term, function
from ..known import Evident, Known, Nested, part, restated, summed
from ..polynomials import constant, is_zero, tidy
from ..workspace import Stuck
from .forms import (
    Form,
    Span,
    at,
    balanced,
    combined,
    factors,
    form_by,
    form_in,
    is_opaque,
    monomial,
    neat,
    plus,
    separated,
    span_of,
    times,
)
from .place import Place
from .run import Lead


@lru_cache(1 << 12)
def split(term: Term, index: Term, finely: bool = False) -> Form:
    """A plain weight of an opaque monomial stays whole, unless the split is fine."""
    found: Form = {}
    for opaque, weight in form_by(
        term, lambda p: index.name in p.variables and is_opaque(p)
    ).items():
        pieces = form_in(weight, index) if finely or opaque == ONE else {weight: ONE}
        for piece, outer in pieces.items():
            fixed, moving = separated(piece, index)
            key = monomial([*factors(moving).items(), *factors(opaque).items()])
            found[key] = found[key] + times(outer, fixed) if key in found else times(outer, fixed)
    return found


@lru_cache(1 << 12)
def weight_and_rest(body: Term) -> tuple[Term, Term]:
    """The plain factors of a monomial, and the opaque ones."""
    powers = factors(body).items()
    plain, opaque = ([p for p in powers if is_opaque(p[0]) == kind] for kind in (False, True))
    return monomial(plain), monomial(opaque)


@lru_cache(1 << 12)
def basic_body(summed_term: Term, index: Term) -> Term | None:
    """None unless the sum is basic."""
    pieces = split(summed_term.body_at(index), index)
    if len(pieces) == 1 and constant(*pieces.values()) == 1:
        return next(iter(pieces))
    return None


def pieces(place: Place, span: Span, term: Term, finely: bool = False) -> list[tuple[Term, Term]]:
    """The sum of a term in the span's index, as coefficients and basic sums."""
    index = place.inside(span)[1]
    found = []
    for body, weight in split(term, index, finely).items():
        counts = body == ONE and constant(span.length) not in (0, 1) and place.seems(span.proper)
        found.append((weight, span.length if counts else span.over(index, body)))
    return found


def expansion(place: Place, span: Span, term: Term) -> Term:
    return combined(pieces(place, span, term))


def summation(
    place: Place, span: Span, claim: Relation, each: Callable[[Relation], Known] | None = None
) -> Known:
    """`each` proves the relation between the summands; by default, the search does."""
    inner, index = place.inside(span)
    if span.length == ZERO:
        raise Stuck(claim)  # the kernel would read a side 0 as the number of terms
    rule = Summation(index.name, *span, ())
    target = frames(Line("", claim, rule))["each"].target or claim
    needs = [] if 0 in claim.signs else [place.need(Relation(span.start, "<=", span.end))]
    if is_zero(target.gap) and 0 in claim.signs:
        result = Known(target, Evident(), inner.context)
    else:
        result = inner.absurdity() or (each or inner.need)(target)
    nested = Nested(rule, {"each": inner.context}, {"each": result})
    return Known(claim, nested, place.context, tuple(needs))


def linear(place: Place, whole: Term, finely: bool = False) -> Iterator[Lead]:
    span = span_of(whole)
    index = place.inside(span)[1]
    body = whole.body_at(index)
    claim = Relation(span.over(index, body), "=", combined(pieces(place, span, body, finely)))
    if not is_zero(claim.gap):
        yield Lead(claim, lambda: summation(place, span, claim))


def weighted(place: Place, lead: Lead, weight: Term) -> Lead:
    """The weight must not be negative, unless the lead is an equation."""
    if weight == ONE:
        return lead
    is_equation = lead.relation.op == "="
    left, op, right = lead.relation
    claim = Relation(times(weight, left), op.rstrip("=") + "=", times(weight, right))

    def script() -> Known:
        needs = [] if is_equation else [place.require_sign(weight)]
        place.define(weight)
        return summed(place.context, claim, [part(weight, lead.force(place.run))], needs)

    guess = lead.guess or (is_opaque(weight) and not is_equation)
    return place.once((lead, weight), lambda: Lead(claim, script, lead.origin, guess, derived=True))


def summed_lead(place: Place, span: Span, lead: Lead, finely: bool = False) -> Lead:
    def make() -> Lead:
        op = "=" if lead.relation.op == "=" else ">="
        claim = balanced(pieces(place, span, lead.relation.gap, finely), op)
        return Lead(
            claim,
            lambda: summation(place, span, claim, lambda _: lead.force(place.run)),
            lead.origin,
            lead.guess,
        )

    return place.once((span, lead, finely), make)


def summed_for(place: Place, span: Span, body: Term, lead: Lead) -> Iterator[Lead]:
    """The lead, times the plain weight that gives it this monomial, and then summed."""
    inner, index = place.inside(span)
    weight, opaque = weight_and_rest(body)
    for other in split(lead.relation.gap, index):
        own, rest = weight_and_rest(other)
        if rest == opaque and inner.has_values(ratio := tidy(weight / own)):
            side = 1 if lead.relation.op == "=" else inner.side(ratio)
            if side:
                yield summed_lead(place, span, weighted(inner, lead, ratio if side > 0 else -ratio))


def telescoping(
    place: Place,
    span: Span,
    left: Term,
    op: str,
    potential: Term,
    each: Callable[[Relation], Known] | None = None,
) -> Iterator[Lead]:
    """Compares `left`, a combination of sums, with the sum of the potential's differences."""
    index = place.inside(span)[1]
    first, last = (at(potential, index, end) for end in (span.start, plus(span.end, 1)))
    if not (place.seems(span.proper) and place.has_values(last - first)):
        return
    claim = Relation(left, op, neat(last) - neat(first))
    differences = span.over(index, neat(at(potential, index, plus(index, 1))) - potential)

    def script() -> Known:
        is_same = is_zero(left - differences)
        compared = (
            None if is_same else summation(place, span, Relation(left, op, differences), each)
        )
        place.define(claim.right, differences)
        values = {"a": span.start, "b": span.end, "f": function([index.name], potential)}
        collapsed = place.use("sum-telescope", Relation(differences, "=", claim.right), **values)
        if compared is None:
            return restated(place.context, collapsed, claim)
        return summed(
            place.context, claim, [part(ONE, compared), part(-ONE if "<" in op else ONE, collapsed)]
        )

    yield Lead(claim, script, "telescoping")
