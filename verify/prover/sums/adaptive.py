"""Sums such as that of a(t)/sqrt(a(1) + ... + a(t)): by an integral, or by parts."""

from collections.abc import Iterator
from dataclasses import replace

from ...kernel.terms import ONE, Relation, Term, variable
from ..polynomials import canonical, is_zero, tidy
from .forms import Span, at, cofactor, divides, neat, offset_between, opaque_atoms, plus, span_of
from .generals import generals
from .growth import antiderivative
from .linearity import telescoping
from .place import Place
from .recurrences import COUNTER, inductive
from .run import Lead

_X = variable("?x")


def by_parts(place: Place, span: Span, body: Term) -> Iterator[Lead]:
    """Abel's summation, where a hypothesis speaks of the running total of a factor."""
    inner, index = place.inside(span)
    totals = [each for general in generals(place) for each in general.patterns if each.op == "sum"]
    for total in totals:
        step = canonical(total.body_at(index))
        is_running = total.args[1].variables - place.variables and is_zero(
            total.args[0] - span.start
        )
        is_flat = all(each.op != "sum" for each in opaque_atoms(body))
        if is_running and is_flat and step != body and divides(step, body):
            weight, other = cofactor(body, step), inner.new_index(span)
            upto = Span(span.start, index).over(other, total.body_at(other))
            change = upto * (weight - neat(at(weight, index, plus(index, 1))))
            last = at(upto * weight, index, COUNTER)
            claim = Relation(
                Span(span.start, COUNTER).over(index, body),
                "=",
                last + Span(span.start, COUNTER - ONE).over(index, change),
            )
            yield from inductive(place, claim, span.end, span.start)


def by_running_total(place: Place, span: Span, body: Term) -> Iterator[Lead]:
    """For a body a(t)*f(total), where f falls, and the total runs up to t or to t - 1."""
    inner, index = place.inside(span)
    for total in opaque_atoms(body):
        lag = offset_between(total.args[1], index) if total.op == "sum" else None
        if lag not in (0, 1) or index.name in total.args[0].variables | total.args[2].variables:
            continue
        step = total.body_at(index)
        curve = tidy((body / step).replace(total, _X))
        if index.name in curve.variables or not (integral := antiderivative(curve, _X)):
            continue
        before = Span(span_of(total).start, plus(index, -1)).over(
            variable(total.name), total.args[2]
        )
        # A total that lags costs at most the largest step, times the fall of the curve.
        steps = inner.bounds(step, 1) if lag else []
        largest = [each for each, _ in steps if index.name not in each.variables]
        for potential in [integral - each * curve for each in largest] if lag else [integral]:
            whole = span.over(index, body)
            for lead in telescoping(place, span, whole, "<=", at(potential, _X, before)):
                yield replace(lead, guess=True)
