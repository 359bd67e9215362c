"""Moves between ranges: single terms, splitting, shifting, reversing and exchanging."""

from collections.abc import Iterator

from ...kernel.records import Swap, Unfold
from ...kernel.terms import ONE, Relation, Term, function, variable
from ..known import Known, restated
from ..polynomials import canonical, constant, expanded, is_zero, tidy, total
from .forms import (
    Span,
    as_sequence,
    at,
    factors,
    heads,
    neat,
    offset_between,
    opaque_atoms,
    plus,
    span_of,
    times,
)
from .generals import match
from .linearity import summation, telescoping
from .place import Place
from .run import Lead

_MAX_WRITTEN_OUT = 24
_POSITION = variable("?0")


def fact(place: Place, name: str, ranged: Term, **values: Term) -> Iterator[Lead]:
    """The standard fact of that name for a sum, a product or an extremum."""
    start, end = span_of(ranged)
    return place.standard(f"{ranged.op}-{name}", a=start, b=end, f=as_sequence(ranged), **values)


def is_short(ranged: Term) -> bool:
    length = offset_between(*ranged.outer)
    return length is not None and length < _MAX_WRITTEN_OUT


def written_out(place: Place, ranged: Term) -> Iterator[Lead]:
    """A sum or product with a fixed, small number of terms."""
    span, index = span_of(ranged), variable(ranged.name)
    length = int(constant(span.length) or 0)
    if length <= 0:
        yield from fact(place, "empty", ranged)
    elif ranged.op == "prod":
        yield from (Lead(each.relation, each.script) for each in last_term(place, ranged))
    else:
        ends = [plus(span.start, offset) for offset in range(length)]
        claim = Relation(ranged, "=", total([neat(ranged.body_at(end)) for end in ends]))

        def script() -> Known:
            first = place.use("sum-single", a=span.start, f=as_sequence(ranged))
            shorter = [Span(span.start, end).over(index, ranged.args[-1]) for end in ends[1:]]
            steps = [each.force(place.run) for sum_ in shorter for each in last_term(place, sum_)]
            if not steps:
                return restated(place.context, first, claim)
            return place.added(claim, first, *steps)

        yield Lead(claim, script)


def last_term(place: Place, ranged: Term) -> Iterator[Lead]:
    span = span_of(ranged)
    if ranged.op == "prod":
        yield from fact(place, "last", ranged)
    elif place.seems(nonempty := Relation(span.start, "<=", span.end)):
        shorter = Span(span.start, plus(span.end, -1)).over(variable(ranged.name), ranged.args[-1])
        claim = Relation(ranged, "=", shorter + neat(ranged.body_at(span.end)))
        yield Lead(
            claim,
            lambda: Known(claim, Unfold(ranged), place.context, (place.need(nonempty),)),
            "last",
        )


def exchanged(place: Place, outer: Term) -> Iterator[Lead]:
    """A sum of sums, over a rectangle or a triangle."""
    span = span_of(outer)
    row = place.inside(span)[1]
    body = outer.body_at(row)
    inner = next((each for each in body.subterms() if each.op == "sum"), None)
    weight = tidy(body / (inner or ONE))
    if inner is None or any(each.op == "sum" for each in weight.subterms()):
        return
    own = span_of(inner)
    column = place.inside(span)[0].inside(own)[1]
    term = times(weight, inner.body_at(column))
    nested = span.over(row, own.over(column, term))
    if weight != ONE:
        inward = Relation(span.over(row, body), "=", nested)
        yield Lead(inward, lambda: summation(place, span, inward), "exchange")
    if row.name not in own.start.variables | own.end.variables:
        claim = Relation(nested, "=", own.over(column, span.over(row, term)))
        yield Lead(claim, lambda: Known(claim, Swap(nested), place.context), "exchange")
    elif own in (Span(span.start, row), Span(row, span.end)):
        names = [row.name, column.name][:: 1 if own.end == row else -1]
        values = {"a": span.start, "b": span.end, "f": function(names, term)}
        yield from place.standard("sum-triangle", **values)


def window(place: Place, whole: Term) -> Iterator[Lead]:
    """A range that slides with an outer index is made to stand still."""
    span = span_of(whole)
    sliding = span.start.variables - place.root.variables
    if sliding and sliding.isdisjoint(expanded(span.length).variables):
        yield from fact(place, "shift", whole, j=span.start)


def positions(ranged: Term, value: Term) -> Iterator[Term]:
    """The indices at which the body speaks of this value of a sequence, or this inner sum."""
    for pattern in opaque_atoms(ranged.body_at(_POSITION)):
        for binding in match(pattern, value, {}):
            yield from map(expanded, binding.values())


def aligned(place: Place, first: Term, second: Term) -> Iterator[Lead]:
    """Brings the range of the first sum or product nearer to that of the second."""
    if heads(first) != heads(second) or is_short(first) or is_short(second):
        return
    own, other = span_of(first), span_of(second)
    index = place.inside(own)[1]
    body = first.body_at(index)
    below, above = offset_between(own.start, other.start), offset_between(other.end, own.end)
    is_same = body == second.body_at(index)
    if above in (1, 2) and (is_same or below == 0):
        yield from last_term(place, first)
    if below in (1, 2) and (is_same or above == 0):
        yield from fact(place, "first", first)
    if is_same or (place.is_thorough and place.run.level and 0 in (below, above)):
        for cut, offset in ((plus(other.start, -1), below), (other.end, above)):
            is_inside = not (is_zero(cut - own.end) or is_zero(cut + ONE - own.start))
            if is_inside and offset not in (0, 1, 2):
                yield from fact(place, "split", first, j=cut)
    if is_same and is_zero(own.end + ONE - other.start):
        joined = Span(own.start, other.end).over(index, body)
        yield from fact(place, "split", joined, j=own.end)
    if not is_same and len(factors(body)) == len(factors(second.body_at(index))):
        yield from _moved(place, first, second, index)


def _moved(place: Place, first: Term, second: Term, index: Term) -> Iterator[Lead]:
    own, other = span_of(first), span_of(second)
    body, wanted = first.body_at(index), second.body_at(index)

    def ratio_at(position: Term) -> Term | None:
        moved = at(body, index, position)
        if {*map(canonical, opaque_atoms(moved))} != {*map(canonical, opaque_atoms(wanted))}:
            return None
        ratio = tidy(moved / wanted)
        return ratio if constant(ratio) else None

    if own == other and first.op == "sum" and (ratio := ratio_at(plus(index, 1))):
        left = times(ratio, own.over(index, wanted)) - own.over(index, body)
        yield from telescoping(place, own, left, "=", body)
        return
    for shift in dict.fromkeys([own.start - other.start, own.end - other.end]):
        if not is_zero(shift) and ratio_at(index + shift):
            yield from fact(place, "shift", first, j=expanded(shift))
    if first.op == "sum" and ratio_at((mirror := expanded(own.start + other.end)) - index):
        yield from fact(place, "reverse", first, j=mirror)
