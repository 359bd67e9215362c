"""Shifts and cuts the sums of a goal until their ranges agree, as in summation by parts."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from ...kernel.terms import ONE, Relation, Term, variable
from ..known import Known
from ..polynomials import constant, expanded, is_zero
from ..workspace import Stuck
from .eliminating import Outcome, assembled
from .forms import (
    Span,
    balanced,
    cofactor,
    factors,
    form,
    leaves,
    offset_between,
    plus,
    span_of,
    times,
)
from .linearity import linear, summation
from .place import Place
from .ranges import fact, is_short, last_term, written_out
from .run import Lead

_MOST_PEELED = 3
_MOST_CUTS = 30


def sums_in(term: Term) -> list[tuple[Term, Term]]:
    """The sums in which it is linear, each after its coefficient."""
    found = []
    for key, weight in form(term).items():
        own = [(base, power) for base, power in factors(key).items() if base.op == "sum"]
        if len(own) == 1 and own[0][1] == 1:
            found.append((times(weight, cofactor(key, own[0][0])), own[0][0]))
    return found


def by_range(place: Place, term: Term) -> dict[Span, list[tuple[Term, Term]]]:
    """The coefficients and bodies of its sums, at the index of each range."""
    found: dict[Span, list[tuple[Term, Term]]] = {}
    for weight, whole in sums_in(term):
        index = place.inside(span := span_of(whole))[1]
        found.setdefault(span, []).append((weight, whole.body_at(index)))
    return found


def _offsets(whole: Term) -> dict[str, list[Term]]:
    """For each sequence, what its arguments add to the index."""
    index, found = variable("?index"), dict[str, list[Term]]()
    for leaf in leaves(whole.body_at(index)):
        for offset in (expanded(arg - index) for arg in leaf.args):
            if offset.variables <= whole.variables:
                found.setdefault(leaf.name, []).append(offset)
    return {
        n: sorted(set(own), key=lambda t: (constant(t) or 0, str(t))) for n, own in found.items()
    }


def _uneven(term: Term) -> dict[str, list[Term]]:
    """The sequences that its sums take at more than one offset."""
    found: dict[str, dict[Term, None]] = {}
    for _, whole in sums_in(term):
        for name, own in _offsets(whole).items():
            found.setdefault(name, {}).update(dict.fromkeys(own))
    return {name: list(own) for name, own in sorted(found.items()) if len(own) > 1}


def _shifted(place: Place, outcome: Outcome, names: Sequence[str]) -> Outcome:
    """In each term, the first of these sequences that it has is taken at one offset."""
    usual = {n: min(own, key=lambda t: t.size) for n, own in _uneven(outcome.rest).items()}
    for weight, whole in sums_in(outcome.rest):
        if not usual.keys().isdisjoint(_offsets(whole)):
            for lead in linear(place, whole):
                outcome = outcome.using(lead, weight)
    for weight, whole in sums_in(outcome.rest):
        offsets = _offsets(whole)
        name = next((each for each in names if each in offsets), None)
        if name and not is_zero(shift := expanded(usual[name] - offsets[name][0])):
            outcome = outcome.using(next(fact(place, "shift", whole, j=shift)), weight)
    return outcome


def _cut(place: Place, outcome: Outcome) -> Outcome:
    """Each sum is cut wherever another begins or ends."""
    for _ in range(_MOST_CUTS):
        sums = sums_in(outcome.rest)
        spans = [span_of(whole) for _, whole in sums]
        edges = dict.fromkeys(edge for span in spans for edge in (span.start, plus(span.end, 1)))
        cuts = ((weight, lead) for weight, whole in sums for lead in _cuts(place, whole, [*edges]))
        if (found := next(cuts, None)) is None:
            break
        outcome = outcome.using(found[1], found[0])
    return outcome


def _cuts(place: Place, whole: Term, edges: Sequence[Term]) -> Iterator[Lead]:
    start, end = span_of(whole)
    if is_short(whole):
        yield from written_out(place, whole)
        return
    for edge in edges:
        head, tail = offset_between(start, edge), offset_between(edge, plus(end, 1))
        if head is not None:
            yield from fact(place, "first", whole) if 0 < head <= _MOST_PEELED else ()
        elif tail is not None:
            yield from last_term(place, whole) if 0 < tail <= _MOST_PEELED else ()
        else:
            yield from fact(place, "split", whole, j=plus(edge, -1))


def _settled(place: Place, goal: Relation, outcome: Outcome) -> Outcome:
    """Without the ranges on which the terms, taken together, have the sign that is wanted."""
    for span, pieces in by_range(place, outcome.rest).items():
        inner, index = place.inside(span)
        op = "=" if goal.op == "=" else ">="
        terms = balanced(pieces, op)
        if inner.seems(terms) and inner.models.allow(terms):
            claim = balanced([(weight, span.over(index, body)) for weight, body in pieces], op)
            lead = Lead(claim, partial(summation, place, span, claim), guess=True)
            if place.models.allow((later := outcome.using(lead, ONE)).left(goal)):
                outcome = later
    return outcome


def by_aligning(place: Place, goal: Relation) -> Known | None:
    names = list(_uneven(goal.gap))
    aligned: set[frozenset[Term]] = place.once("aligned", set)  # another shift would undo the last
    if frozenset(form(goal.gap)) in aligned:
        return None
    if not names and len({span_of(whole) for _, whole in sums_in(goal.gap)}) < 2:
        return None
    orders = [names] if goal.op == "=" else [[name] for name in names[:3]]
    for order in orders or [names]:
        with suppress(Stuck):
            start = Outcome({}, goal.gap)
            outcome = _cut(place, _shifted(place, start, order) if order else start)
            if outcome.weights:
                outcome = _settled(place, goal, outcome)
                aligned.add(frozenset(form(outcome.rest)))
                return assembled(place, goal, outcome)
    return None
