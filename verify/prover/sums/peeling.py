"""Writes the sums and products of a claim at n + 1 in terms of those of the claim at n."""

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce

from ...kernel.errors import KernelError
from ...kernel.terms import RANGED, Relation, Term
from ..known import Known, restated, rewriting
from ..polynomials import is_zero, tidy
from ..workspace import Stuck
from .forms import Span, plus, span_of
from .growth import powers_of
from .linearity import expansion, summation
from .place import Place
from .ranges import fact, is_short, last_term, written_out
from .run import Lead
from .scalars import power_zero

_NESTING = 4  # a new term may have sums of its own


def peeled(place: Place, goal: Relation, before: Relation) -> tuple[Relation, list[Known]]:
    """The goal without its new terms, and the equations that lead to it."""
    old, steps = [each for each in before.gap.subterms() if each.op in RANGED], []
    for _ in range(_NESTING):
        for each in dict.fromkeys(p for p in goal.gap.subterms() if p.op in ("sum", "prod")):
            with suppress(Stuck, KernelError):
                for lead in _equations(place, each, old):
                    equation = Relation(each, "=", lead.relation.right)
                    steps.append(restated(place.context, lead.force(place.run), equation))
                    goal = goal.rewritten(equation)
                    break
    for each in dict.fromkeys(goal.gap.subterms()):
        if known := power_zero(place.context, each):
            steps.append(known)
            goal = goal.rewritten(known.relation)
    return goal, steps


def _equations(place: Place, whole: Term, old: list[Term]) -> Iterator[Lead]:
    start, end = span = span_of(whole)
    ranges = set(map(span_of, old))
    if is_short(whole) and span not in ranges:
        yield from written_out(place, whole)
    elif span in ranges:
        if whole.op == "sum" and not any(is_zero(whole - each) for each in old):
            for each in old:
                if each.op == "sum" and span_of(each) == span:
                    yield from _rescaled(place, whole, each)
    elif Span(start, plus(end, -1)) in ranges:
        yield from last_term(place, whole)
    elif Span(plus(start, 1), end) in ranges:
        yield from fact(place, "first", whole)


def _rescaled(place: Place, new: Term, old: Term) -> Iterator[Lead]:
    """Where the terms depend on n, the old ones change too: often all by one factor."""
    span = span_of(new)
    inner, index = place.inside(span)
    now, before = new.body_at(index), old.body_at(index)
    simpler, steps = peeled(inner, Relation(now, "=", now), Relation(before, "=", before))
    ratio, varying = powers_of(simpler.left / before, index)
    if not varying and place.has_values(ratio):
        value = tidy(ratio) * span.over(index, before)
    elif steps:
        value = expansion(place, span, simpler.left)
    else:
        return
    claim = Relation(span.over(index, now), "=", value)

    def each_term(target: Relation) -> Known:
        rest = reduce(Relation.rewritten, [each.relation for each in steps], target)
        return rewriting(inner.context, target, steps, inner.need_as_written(rest))

    def script() -> Known:
        place.define(claim.right)
        return place.added(claim._replace(left=new), summation(place, span, claim, each_term))

    yield Lead(claim, script)
