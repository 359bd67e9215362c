"""Follows a recurrence over many steps: by adding them up, or by a formula and an induction."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import permutations, product
from operator import mul

from ...kernel.terms import ONE, ZERO, Relation, Term, call, number
from ..polynomials import canonical, coefficients, constant, expanded, factored, is_call, tidy
from .forms import (
    Span,
    at,
    combined,
    form,
    heads,
    leaves,
    neat,
    plus,
    span_of,
)
from .generals import instances
from .linearity import expansion, summed_lead, telescoping
from .place import Place, bounded
from .recurrences import COUNTER, inductive, leaf_of, links, moved, trends
from .run import Lead

_MAX_SHIFT = 4


def in_order(place: Place, early: Term, late: Term) -> Iterator[Lead]:
    """The steps from one value to another, added up. The sequence may be monotone, for one."""
    for position in dict.fromkeys(link.position for link in links(place, late)):
        span = Span(early.args[position], plus(late.args[position], -1))
        is_in_line = moved(early, position, COUNTER) == moved(late, position, COUNTER)
        if is_in_line and constant(span.length) is None and place.seems(span.proper):
            inner, index = place.inside(span)
            now, then = (moved(late, position, k) for k in (index, plus(index, 1)))
            sides = [k for k in (1, -1) if inner.models.allow(bounded(now, k, then))]
            for side in trends(place, late) or sides:
                op = "<=" if side > 0 else ">="
                for lead in telescoping(place, span, ZERO, op, now, inner.need_lightly):
                    yield replace(lead, guess=True)
            for lead in instances(inner, canonical(then)):
                yield from _differences(place, span, now, lead)


def _differences(place: Place, span: Span, now: Term, lead: Lead) -> Iterator[Lead]:
    """If the lead bounds the change in a potential that has this value, the sum of that."""
    inner, index = place.inside(span)
    pieces = form(lead.relation.gap)
    before = {
        key: tidy(at(key, index, plus(index, -1))) for key in pieces if index.name in key.variables
    }
    later = [key for key in before if not form(before[key]).keys().isdisjoint(pieces)]
    following = combined((-pieces[key], key) for key in later)
    potential = neat(at(following, index, plus(index, -1)))
    step = tidy(following - potential + lead.relation.gap)
    if heads(now) <= heads(potential) and heads(step).isdisjoint(heads(now)):
        op = "=" if lead.relation.op == "=" else ">="
        left = expansion(place, span, step)
        yield from telescoping(place, span, left, op, potential, inner.need_lightly)


def _steps(place: Place, leaf: Term) -> Iterator[tuple[int, Span, Term, Lead]]:
    """The links from the start up to this value, or from it to the end, at a general index."""
    for position, start, end in links(place, leaf):
        value = leaf_of(leaf).args[position]
        for span in [Span(start, plus(value, -1)), *([Span(value, plus(end, -1))] if end else [])]:
            if constant(span.length) is None and place.seems(span.proper):
                inner, index = place.inside(span)
                then = canonical(moved(leaf, position, index + ONE))
                beyond = canonical(moved(leaf, position, plus(index, 2)))
                for lead in instances(inner, then):
                    if beyond not in map(canonical, leaves(lead.relation.gap)):
                        yield position, span, index, lead


def telescoped_product(place: Place, whole: Term) -> Iterator[Lead]:
    """Takes out a factor f(k + j)/f(k), or its inverse, for a small j."""
    span = span_of(whole)
    index = place.inside(span)[1]
    body = whole.body_at(index)
    powers = [pair for pair in factored(body).factors if index.name in pair[0].variables]
    for ((low, way), (high, other)), shift in product(
        permutations(powers, 2), range(1, _MAX_SHIFT)
    ):
        later = at(low, index, plus(index, shift))
        if way == -other and abs(way) == 1 and constant(high / later):
            first, last = (
                reduce(mul, [at(low, index, plus(end, k)) for k in range(shift)])
                for end in (span.start, COUNTER + ONE)
            )
            bottom, top = (last, first)[::way]
            rest = tidy(body * (later / low) ** number(way))
            moving = Span(span.start, COUNTER)
            top = top if rest == ONE else top * moving.over(index, rest, "prod")
            left = moving.over(index, body, "prod")
            claim = (
                Relation(left, "=", top / bottom)
                if heads(low)
                else Relation(left * bottom, "=", top)
            )
            yield from inductive(place, claim, span.end, plus(span.start, -1))


def summed_up(place: Place, leaf: Term) -> Iterator[Lead]:
    for position, span, index, lead in _steps(place, leaf):
        differences = list(_differences(place, span, moved(leaf, position, index), lead))
        yield from differences or [summed_lead(place, span, lead)]


def unrolled(place: Place, leaf: Term) -> Iterator[Lead]:
    """Of a(k + 1) <= q*a(k) + b, where b/(1 - q) does not vary. Also backward, and for >=."""
    for position, span, index, lead in _steps(place, leaf):
        is_forward = span.start != leaf_of(leaf).args[position]
        order = (index + ONE, index) if is_forward else (index, index + ONE)
        new, old = (canonical(moved(leaf, position, k)) for k in order)
        row = coefficients(lead.relation.gap, new)
        side = -place.inside(span)[0].side(row[1]) if len(row) == 2 and not heads(row[1]) else 0
        step = coefficients(tidy(-row[0] / row[1]), old) if side else ()
        if len(step) != 2 or any(heads(leaf) & heads(each) for each in step) or step[1] == ONE:
            continue
        (shift, factor), last = map(tidy, step), plus(span.end, 1)
        anchor = span.start if is_forward else last
        reached = anchor + COUNTER if is_forward else anchor - COUNTER
        if index.name not in shift.variables | factor.variables:
            gain = factor**COUNTER
            rest = ZERO if shift == ZERO else shift * (gain - ONE) / (factor - ONE)
        elif index.name not in (still := tidy(shift / (ONE - factor))).variables:
            passed = Span(anchor, reached - ONE) if is_forward else Span(reached, span.end)
            gain = passed.over(index, factor, "prod")
            if is_call(factor, "exp"):
                gain = call("exp", passed.over(index, factor.args[0]))
            rest = ZERO if still == ZERO else still * (ONE - gain)
        else:
            yield from _with_sum(place, leaf, position, span, side, lead.relation.op, shift, factor)
            continue
        value = gain * moved(leaf, position, anchor)
        claim = bounded(
            moved(leaf, position, reached), side, value if rest == ZERO else value + rest
        )
        op = "=" if lead.relation.op == "=" else claim.op
        yield from inductive(place, claim._replace(op=op), expanded(span.length), ZERO)


def _with_sum(
    place: Place,
    leaf: Term,
    position: int,
    span: Span,
    side: int,
    op: str,
    shift: Term,
    factor: Term,
) -> Iterator[Lead]:
    """Each shift counts with the factors that lie between it and this value."""
    inner, index = place.inside(span)
    is_forward = span.start != leaf_of(leaf).args[position]
    passed = Span(span.start, COUNTER - ONE)

    def gain(over: Span) -> Term:
        if index.name not in factor.variables:
            return factor ** expanded(over.length)
        other = inner.new_index(over)
        return over.over(other, at(factor, index, other), "prod")

    first, last = (moved(leaf, position, each) for each in (span.start, COUNTER))
    between = Span(plus(index, 1), passed.end) if is_forward else Span(span.start, plus(index, -1))
    near, far = (last, first) if is_forward else (first, last)
    claim = bounded(near, side, gain(passed) * far + passed.over(index, gain(between) * shift))
    claim = claim._replace(op="=") if op == "=" else claim
    yield from inductive(place, claim, plus(span.end, 1), span.start)
