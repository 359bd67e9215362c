"""Collects the leads that bear on a goal, in layers: each speaks of the monomials of the last."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import permutations

from ...kernel.errors import KernelError
from ...kernel.terms import ONE, RANGED, Relation, Term, variable
from ..polynomials import canonical, coefficients, constant, is_call, is_zero
from . import convexity, explicit, functions, products, ranges, recurrences, series
from .eliminating import plain_bounds
from .forms import (
    Span,
    as_sequence,
    cofactor,
    divides,
    factors,
    form,
    function_parts,
    heads,
    is_leaf,
    is_opaque,
    is_plain,
    opaque_atoms,
    plus,
    solved,
    span_of,
    unknowns,
)
from .generals import generals, instance, instances, unprompted
from .linearity import (
    basic_body,
    linear,
    summation,
    summed_for,
    summed_lead,
    weight_and_rest,
    weighted,
)
from .place import Lead, Place, at_least

_LAYERS = (8, 10, 12, 14, 14)  # by level
_MONOMIALS = (40, 70, 110, 160, 200)
_MAX_LIGHTLY = 6
_PAIRED_CHAIN = 2  # atoms that are farther from the goal are not compared with each other
Chain = tuple[Hashable, ...]  # the origins of the leads that led to a monomial


def _kept(place: Place, key: Hashable, leads: Callable[[], Iterable[Lead]]) -> list[Lead]:
    """Made once for each level. A lead that was made before stays the same object."""
    cache, run = place.context.cache, place.run
    if (key := (key, run.level, place.is_thorough, len(place.facts))) not in cache:
        cache[key], found = [], []  # a bound on an argument may ask for these very leads
        try:
            with suppress(KernelError):
                for lead in leads():
                    run.spend(1)
                    if lead.relation.op != "!=" and not is_zero(lead.relation.gap):
                        found.append(cache.setdefault((lead.relation, lead.origin), lead))
        finally:
            del cache[key]
        cache[key] = found
    result: list[Lead] = cache[key]
    return result


def _derived(leads: Iterable[Lead]) -> Iterator[Lead]:
    return (replace(each, derived=True) for each in leads)


def hypotheses(place: Place) -> list[Lead]:
    facts = [each for each in place.facts if not is_plain(each.relation)]
    return [
        place.root.once(("lead", each), partial(Lead.of, each))
        for each in facts
        if each.relation.op != "!="
        and each.relation.left.op not in ("for", "for real", "converges")
    ]


def about_atom(place: Place, atom: Term) -> list[Lead]:
    return _kept(place, ("atom", atom), partial(_about_atom, place, atom))


def _about_atom(place: Place, atom: Term) -> Iterator[Lead]:
    yield from instances(place, atom)
    if is_leaf(atom):
        yield from recurrences.invariants(place, atom) if place.run.level else ()
    elif atom.op == "series":
        yield from series.about_series(place, atom, bounds)
    elif atom.op in ("maximum", "minimum"):
        yield from products.about_extremum(place, atom, bounds)
        yield from _summed_hypotheses(place, atom)
    elif atom.op in RANGED and ranges.is_short(atom):
        yield from ranges.written_out(place, atom)
    elif (
        atom.op in RANGED
        and place.samples.count
        and place.samples.allow(Relation(atom.args[1], "<", atom.args[0]))
    ):
        yield from ranges.fact(place, "empty", atom)
    elif atom.op == "prod":
        yield from products.about_product(place, atom, bounds)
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
    if not is_leaf(opaque) and (side := inner.side(weight)):
        yield _sign(place, span, whole, side)
    if closed:
        yield from closed
        return
    yield from explicit.simplified(place, span, body)
    if opaque == ONE:
        if place.is_thorough or not place.inductions:
            yield from explicit.by_integral(place, span, body)
        if place.run.level and series.seems_summable(body, index):
            values = {"a": span.start, "b": span.end, "f": as_sequence(whole)}
            yield from place.standard("series-partial", **values)
    else:
        for lead in about(inner, opaque):
            yield from summed_for(place, span, body, lead)
        yield from linear(place, whole, finely=True)
        yield from ranges.exchanged(place, whole)
        if place.is_thorough:
            yield from convexity.jensen(place, span, body)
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
        if edge and edge.variables <= place.variables and "=" in guard.op:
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
    return _kept(place, ("monomial", whole), partial(_about, place, whole))


def _about(place: Place, whole: Term) -> Iterator[Lead]:
    powers = factors(whole)
    is_single = list(powers.values()) == [1]
    for atom in opaque_atoms(whole):
        if atom not in powers or powers[atom] != 1:
            known = [*hypotheses(place), *instances(place, atom)]
            yield from _derived(functions.unfolded(place, whole, atom, known))
        if atom not in powers:
            yield from (lead for lead in instances(place, atom) if _has(lead, whole))
    for base, power in powers.items():
        own = [] if base.op == "add" else about_atom(place, base)
        if place.is_thorough:
            own = [*own, *_kept(place, (base, power), partial(_monotone, place, base, power))]
        yield from own if is_single else multiples(place, whole, [*own, *hypotheses(place)])
    yield from _derived(functions.sign_of(place, whole))


def _monotone(place: Place, base: Term, power: int) -> Iterator[Lead]:
    return _derived(functions.monotone(place, base, power, bounds))


def _has(lead: Lead, whole: Term) -> bool:
    return any(divides(each, whole) for each in unknowns(lead.relation.gap))


def multiples(place: Place, whole: Term, leads: Iterable[Lead]) -> Iterator[Lead]:
    for lead in leads:
        for each in unknowns(lead.relation.gap):
            if divides(each, whole):
                yield weighted(place, lead, cofactor(whole, each))


def between(place: Place, first: Term, second: Term) -> list[Lead]:
    """The leads on the first atom that the second suggests."""
    return _kept(place, ("pair", first, second), partial(_between, place, first, second))


def _between(place: Place, first: Term, second: Term) -> Iterator[Lead]:
    yield from instances(place, first, [second])
    if first.op == "sequence" != second.op and second.op not in ("maximum", "minimum"):
        return
    if is_leaf(first) and first.name == second.name and is_leaf(second):
        if place.run.level or (place.is_thorough and place.parent):
            yield from recurrences.in_order(place, first, second)
            yield from recurrences.in_order(place, second, first)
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
            for lead in multiples(inner, opaque, between(inner, atom, each)):
                yield from summed_for(place, span, body, lead)


def _among(place: Place, atoms: Sequence[Term], monomials: Iterable[Term]) -> Iterator[Lead]:
    """Cauchy and Schwarz, for up to three sums over one range."""
    bodies: dict[Span, dict[Term, Term]] = {}
    for atom in atoms:
        if atom.op == "sum" and heads(atom) and not ranges.is_short(atom):
            span = span_of(atom)
            if body := basic_body(atom, place.inside(span)[1]):
                bodies.setdefault(span, {})[body] = atom
    squared = {base for each in monomials for base, power in factors(each).items() if power == 2}
    for span, own in bodies.items():
        for body, atom in own.items():
            for squares in (*convexity.root_splits(body), *convexity.pool_splits(body, list(own))):
                make = partial(convexity.cauchy_schwarz, place, span, body, squares)
                yield from _kept(place, (span, body, squares), make)[: 1 + (atom in squared)]


class Pool:
    def __init__(self, place: Place, term: Term) -> None:
        self.place, self.term = place, term
        self.chains: dict[Term, Chain] = {}
        self.atoms: dict[Term, Chain] = {}
        self.leads: dict[Relation, Lead] = {}
        self.fresh: list[Term] = []

    def see(self, term: Term, chain: Chain) -> None:
        for each in unknowns(term):
            if each not in self.chains and len(self.chains) < _MONOMIALS[self.place.run.level]:
                self.chains[each] = chain
                self.fresh.append(each)
                for inner in function_parts(each):
                    self.see(inner, chain)
                if len(factors(each)) > 1 or each not in factors(each):
                    for base in factors(each):
                        self.see(base, chain)

    def add(self, leads: Iterable[Lead], chain: Chain) -> None:
        for lead in leads:
            repeats = 1 + (self.place.run.level > 0)
            if lead.relation in self.leads or not lead.is_open(self.place.run):
                continue
            is_numeric = not any(
                arg.variables for atom in opaque_atoms(lead.relation.gap) for arg in atom.outer
            )
            if lead.origin is None or chain.count(lead.origin) < repeats + 8 * (
                is_numeric and self._descends(lead)
            ):
                self.leads[lead.relation] = lead
                self.see(lead.relation.gap, (*chain, lead.origin) if lead.origin else chain)

    def _descends(self, lead: Lead) -> bool:
        """Whether it unrolls a recurrence toward its start."""
        values = [each for each in opaque_atoms(lead.relation.gap) if is_leaf(each) and each.args]
        last = max(values, key=lambda each: constant(each.args[-1]) or 0, default=None)
        return last is not None and canonical(last) in self.chains

    def layers(self) -> Iterator[list[Lead]]:
        place, given = self.place, hypotheses(self.place)
        self.see(self.term, ())
        wanted = heads(self.term)
        self.leads = {each.relation: each for each in given}
        yield given
        for layer in range(_LAYERS[place.run.level]):
            before = len(self.leads)
            wanted = wanted.union(*map(heads, self.chains))
            if place.is_thorough:
                linked = [heads(each.body.gap) for each in generals(place)]
                wanted = wanted.union(*[each for each in linked if each & wanted])
            for lead in given:
                gap = lead.relation.gap
                if not heads(gap) or heads(gap) & wanted or gap.variables & loose(place, self.term):
                    self.see(gap, ())
            if layer == 0:
                self._prompt()
            self._unroll()
            self._grow()
            if len(self.leads) > before:
                yield list(self.leads.values())
            elif not self.fresh and layer > 1:
                return

    def _prompt(self) -> None:
        """For the general facts that share only a variable with the goal."""
        names = loose(self.place, self.term)
        for general in generals(self.place):
            if general.body.variables & names and not heads(general.body.gap) & heads(self.term):
                if general.span is None or self.place.run.level:
                    self.add(unprompted(self.place, general), ())
                if (
                    span := general.span
                ) and span.start.variables | span.end.variables <= self.place.variables:
                    inner, index = self.place.inside(span)
                    leads = instance(inner, general, dict.fromkeys(general.names, index))
                    self.add((summed_lead(self.place, span, each) for each in leads), ())

    def _unroll(self) -> None:
        place = self.place
        if place.is_thorough and not place.inductions and place.run.depth <= 2:
            for leaf in [
                each
                for key in self.fresh
                if not self.chains[key]
                for each in opaque_atoms(key)
                if is_leaf(each)
            ]:
                for way in (recurrences.unrolled, recurrences.summed_up):
                    self.add(_kept(place, (way, leaf), partial(way, place, leaf)), ())

    def _grow(self) -> None:
        place, fresh, self.fresh = self.place, self.fresh, []
        new = [each for each in fresh if opaque_atoms(each) == (each,)]
        self.atoms |= {each: self.chains[each] for each in new}
        known = list(self.chains)
        for each in fresh:
            self.add(about(place, each), self.chains[each])
        for first, second in permutations(self.atoms, 2):
            chain = max(self.atoms[first], self.atoms[second], key=len)
            if (first in new or second in new) and len(chain) <= _PAIRED_CHAIN + place.run.level:
                leads = between(place, first, second)
                self.add(leads, chain)
                for each in known if leads else ():
                    if each != first and first in factors(each):
                        self.add(multiples(place, each, leads), chain)
        if new and place.is_thorough:
            self.add(_among(place, list(self.atoms), known), ())


def loose(place: Place, term: Term, anywhere: bool = False) -> frozenset[str]:
    """The variables of a term that opaque facts may say more about than plain ones do.

    Only those in which it is linear, unless `anywhere`.
    """

    def find() -> frozenset[str]:
        bodies = [each.relation for each in hypotheses(place)] + [g.body for g in generals(place)]
        bodies = [each for each in bodies if not is_plain(each)]
        alone = {side.name for each in bodies for side in each[::2] if side.op == "variable"}
        tied = {name for each in place.plain.hypotheses for name in each.relation.variables}
        free = {name for each in bodies for name in each.variables} - tied
        return frozenset(alone | free)

    names = place.once(("loose", len(place.facts)), find) & term.variables
    return frozenset(name for name in names if anywhere or variable(name) in form(term, name))


def bounds(place: Place, term: Term, side: int) -> list[tuple[Term, Lead]]:
    """Plain upper bounds or, with side -1, lower ones."""
    run = place.run

    def find() -> list[tuple[Term, Lead]]:
        with run.light(), suppress(KernelError):
            key = ("pool", term, run.level, len(place.facts))
            leads = place.once(key, lambda: [*Pool(place, term).layers()][-1])
            return plain_bounds(place, term, side, leads)
        return []

    is_too_deep = run.lightly >= _MAX_LIGHTLY
    return [] if is_too_deep else place.once(("bounds", term, side, run.stage), find)
