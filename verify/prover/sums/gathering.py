"""The leads on one monomial, and on one pair of atoms."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from ...kernel.errors import KernelError
from ...kernel.terms import ONE, RANGED, Relation, Term
from ..polynomials import canonical, coefficients, constant, is_call, is_zero
from . import adaptive, convexity, explicit, functions, products, ranges, recurrences, series
from .forms import (
    Span,
    as_sequence,
    cofactor,
    divides,
    factors,
    heads,
    is_leaf,
    is_opaque,
    is_plain,
    offset_between,
    opaque_atoms,
    plus,
    solved,
    span_of,
    unknowns,
)
from .generals import hypotheses, instances
from .linearity import (
    basic_body,
    linear,
    summation,
    summed_for,
    summed_lead,
    weight_and_rest,
    weighted,
)
from .place import Place, at_least
from .run import Lead
from .signs import may_be_nonnegative, sign_of
from .unrolling import in_order, summed_up, telescoped_product, unrolled


def kept(place: Place, key: Hashable, leads: Callable[[], Iterable[Lead]]) -> list[Lead]:
    """Made once for each level. A lead that was made before stays the same object."""
    cache, run = place.context.cache, place.run
    if (key := (key, run.level, place.is_thorough, len(place.facts))) not in cache:
        cache[key], found = [], []  # a bound on an argument may ask for these very leads
        try:
            with suppress(KernelError):
                for lead in leads():
                    run.spend(1)
                    if _tells(place, lead):
                        found.append(cache.setdefault((lead.relation, lead.origin), lead))
        finally:
            del cache[key]
        cache[key] = found
    result: list[Lead] = cache[key]
    return result


def _tells(place: Place, lead: Lead) -> bool:
    if lead.relation.op == "!=" or is_zero(lead.relation.gap):
        return False
    return not lead.guess or place.may_hold(lead.relation)


def _derived(leads: Iterable[Lead]) -> Iterator[Lead]:
    return (replace(each, derived=True) for each in leads)


def from_recurrences(place: Place, leaf: Term) -> list[Lead]:
    """What a recurrence says of this value, from its start or its end."""
    if not place.is_thorough or place.inductions or not recurrences.links(place, leaf):
        return []
    ways = (unrolled, summed_up)
    return [lead for way in ways for lead in kept(place, (way, leaf), partial(way, place, leaf))]


def about_atom(place: Place, atom: Term) -> list[Lead]:
    return kept(place, ("atom", atom), partial(_about_atom, place, atom))


def _about_atom(place: Place, atom: Term) -> Iterator[Lead]:
    yield from instances(place, atom)
    if is_leaf(atom):
        yield from recurrences.invariants(place, atom, signs=place.run.level > 0)
    elif atom.op == "series":
        yield from series.about_series(place, atom)
    elif atom.op in ("maximum", "minimum"):
        yield from products.about_extremum(place, atom)
        yield from _summed_hypotheses(place, atom)
    elif atom.op in RANGED and ranges.is_short(atom):
        yield from ranges.written_out(place, atom)
    elif (
        atom.op in RANGED
        and place.samples.signs(atom.args[1] - atom.args[0])
        and place.samples.allow(Relation(atom.args[1], "<", atom.args[0]))
    ):
        yield from ranges.fact(place, "empty", atom)
    elif atom.op == "prod":
        yield from telescoped_product(place, atom) if place.is_thorough else ()
        yield from products.about_product(place, atom)
    elif atom.op == "sum":
        yield from _about_sum(place, atom)
    else:
        yield from _derived(functions.pieces_of(place, atom))
        if is_call(atom, "abs") and atom.args[0].op == "sum":
            yield from ranges.fact(place, "abs", atom.args[0])
        yield from products.logarithm_of(place, atom)


def _summed_hypotheses(place: Place, extremum: Term) -> Iterator[Lead]:
    """With their own weights, which a mean may then share."""
    span = span_of(extremum)
    inner, index = place.inside(span)
    for atom in opaque_atoms(extremum.body_at(index)):
        yield from (summed_lead(place, span, lead) for lead in instances(inner, canonical(atom)))


def _about_sum(place: Place, whole: Term) -> Iterator[Lead]:
    span = span_of(whole)
    inner, index = place.inside(span)
    written = whole.body_at(index)
    closed = [] if is_opaque(written) else list(explicit.closed_form(place, span, written))
    if (body := basic_body(whole, index)) is None or body == ONE:
        yield from closed
        yield from linear(place, whole)
        if (
            written != ONE
            and not is_opaque(written)
            and not closed
            and (side := inner.side(written))
        ):
            yield _sign(place, span, whole, side)
        if body is None:
            return
    weight, opaque = weight_and_rest(body)
    is_signed = not is_leaf(opaque) and may_be_nonnegative(inner, opaque)
    if is_signed and (side := inner.side(weight)):
        yield _sign(place, span, whole, side)
    if closed:
        yield from closed
        return
    yield from explicit.simplified(place, span, body)
    if opaque == ONE:
        if place.is_thorough or not place.inductions:
            yield from explicit.by_integral(place, span, body)
            yield from explicit.at_corners(place, span, body)
        if place.run.level and series.seems_summable(body, index):
            values = {"a": span.start, "b": span.end, "f": as_sequence(whole)}
            yield from place.standard("series-partial", **values)
    else:
        if any(base.op == "prod" for base in factors(opaque)):
            yield from explicit.closed_form(place, span, body)
            yield from products.weights_total(place, span, body)
        yield from ranges.window(place, whole)
        for lead in about(inner, opaque):
            yield from summed_for(place, span, body, lead)
        yield from linear(place, whole, finely=True)
        yield from ranges.exchanged(place, whole)
        if place.is_thorough:
            yield from adaptive.by_running_total(place, span, body)
            yield from adaptive.by_parts(place, span, body)
            yield from convexity.jensen(place, span, body)
            for squares in convexity.root_splits(body):
                yield from islice(convexity.cauchy_schwarz(place, span, body, squares), 1)
        yield from _cuts(place, whole)
    if place.run.level and (place.is_thorough or opaque == ONE):
        yield from explicit.frozen(place, span, body)
        yield from explicit.variants(place, span, body)


def _cuts(place: Place, whole: Term) -> Iterator[Lead]:
    """Where a hypothesis on the terms stops holding."""
    span = span_of(whole)
    for guard in list(place.inside(span)[0].doubts):
        index = place.inside(span)[1]
        edge = solved(guard.gap, index.name) if is_plain(guard) else None
        is_near = edge and any(offset_between(edge, each) is not None for each in span)
        if edge and "=" in guard.op and (place.run.level or not is_near):
            is_start = (constant(coefficients(guard.gap, index)[1]) or 0) > 0
            yield from ranges.fact(place, "split", whole, j=plus(edge, -is_start))


def _sign(place: Place, span: Span, whole: Term, side: int) -> Lead:
    inner, index = place.inside(span)
    claim = at_least(span.over(index, whole.body_at(index)), side)
    return Lead(
        claim, partial(summation, place, span, claim, inner.need_lightly), guess=bool(heads(whole))
    )


def about(place: Place, whole: Term) -> list[Lead]:
    """The leads on a monomial. Most have it among their own."""
    return kept(place, ("monomial", whole), partial(_about, place, whole))


def _about(place: Place, whole: Term) -> Iterator[Lead]:
    powers = factors(whole)
    is_single = list(powers.values()) == [1]
    for atom in opaque_atoms(whole):
        if atom not in powers or powers[atom] != 1:
            is_short = atom.op in RANGED and ranges.is_short(atom)
            known = [*hypotheses(place), *(about_atom if is_short else instances)(place, atom)]
            yield from _derived(functions.unfolded(place, whole, atom, known))
        if atom not in powers:
            yield from (lead for lead in instances(place, atom) if _has(lead, whole))
    for base, power in powers.items():
        own = [] if base.op == "add" else about_atom(place, base)
        if power == 2 and is_leaf(base):
            own = [*own, *_derived(functions.square(place, base))]
        if power == 2 and base.op == "sum" and heads(base):
            own = [*own, *convexity.square_of_sum(place, base)]
        if place.is_thorough:
            own = [*own, *kept(place, (base, power), partial(_monotone, place, base, power))]
        yield from own if is_single else multiples(place, whole, [*own, *hypotheses(place)])
    roots = [base for base, power in powers.items() if is_call(base, "sqrt") and power == 1]
    if len(roots) == len(powers) == 2:
        yield from _derived(place.standard("sqrt-product", x=roots[0].args[0], y=roots[1].args[0]))
    yield from _derived(sign_of(place, whole))


def _monotone(place: Place, base: Term, power: int) -> Iterator[Lead]:
    return _derived(functions.monotone(place, base, power))


def _has(lead: Lead, whole: Term) -> bool:
    return any(divides(each, whole) for each in unknowns(lead.relation.gap))


def multiples(place: Place, whole: Term, leads: Iterable[Lead]) -> Iterator[Lead]:
    for lead in leads:
        for each in unknowns(lead.relation.gap):
            if divides(each, whole):
                weight = cofactor(whole, each)
                if lead.relation.op == "=" or may_be_nonnegative(place, weight):
                    yield weighted(place, lead, weight)


def carried(place: Place, whole: Term, atom: Term, leads: list[Lead]) -> Iterator[Lead]:
    """Leads on an atom, as leads on a monomial that has it."""
    if factors(whole).get(atom) == 1:
        return multiples(place, whole, leads)
    return _derived(functions.unfolded(place, whole, atom, leads))


def between(place: Place, first: Term, second: Term) -> list[Lead]:
    """The leads on the first atom that the second suggests."""
    return kept(place, ("pair", first, second), partial(_between, place, first, second))


def _between(place: Place, first: Term, second: Term) -> Iterator[Lead]:
    yield from instances(place, first, [second])
    if first.op == "sequence" != second.op and second.op not in ("maximum", "minimum"):
        return
    if is_leaf(first) and first.name == second.name and is_leaf(second):
        if place.run.level or (place.is_thorough and not place.inductions):
            yield from in_order(place, first, second)
            yield from in_order(place, second, first)
    elif first.op == "series" and second.op in ("sum", "series"):
        yield from series.with_series(place, first, second)
    elif first.op == second.op and first.op in ("sum", "prod"):
        yield from ranges.aligned(place, first, second)
    elif first.op == second.op and first.op in RANGED:
        yield from products.between_extrema(place, first, second)
    if second.op in ("maximum", "minimum") and first.op not in ("maximum", "minimum"):
        for position in ranges.positions(second, first):
            yield from products.member(place, second, position)
    if first.op == "prod" == second.op and place.is_thorough and span_of(first) == span_of(second):
        index = place.inside(span_of(first))[1]
        yield from products.ordered(
            place, span_of(first), first.body_at(index), second.body_at(index)
        )
    if first.op == "sum" and not ranges.is_short(first):
        yield from _termwise_between(place, first, second)


def _termwise_between(place: Place, whole: Term, other: Term) -> Iterator[Lead]:
    span = span_of(whole)
    inner, index = place.inside(span)
    if (body := basic_body(whole, index)) is None:
        return
    weight, opaque = weight_and_rest(body)
    if other.op == "sum" and span_of(other) == span:
        if (partner := basic_body(other, index)) is None:
            return
        own, rest = weight_and_rest(partner)
        if rest == opaque:
            yield from explicit.alike(place, span, weight, own, opaque)
        others = [each for each in opaque_atoms(rest) if each not in opaque_atoms(opaque)]
    else:
        others = [other] if heads(other) & heads(whole) and other.op != "sum" else []
        for position in ranges.positions(whole, other) if body == opaque or place.run.level else ():
            if position.variables <= place.variables:
                yield from ranges.fact(place, "member", whole, j=position)
    if other.op in ("maximum", "minimum") and span_of(other) == span:
        for lead in products.at_extremum(inner, opaque, other, index):
            yield from summed_for(place, span, body, lead)
    for atom in opaque_atoms(opaque):
        for each in others:
            for lead in carried(inner, opaque, atom, between(inner, atom, each)):
                yield from summed_for(place, span, body, lead)
