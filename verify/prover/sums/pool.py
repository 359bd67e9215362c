"""Collects the leads on a goal in layers: each speaks of the monomials of the last."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import permutations

from ...kernel.errors import KernelError
from ...kernel.terms import Relation, Term, variable
from ..polynomials import canonical, constant
from . import convexity, ranges
from .eliminating import plain_bounds
from .forms import (
    Span,
    factors,
    form,
    function_parts,
    heads,
    is_leaf,
    is_opaque,
    is_plain,
    opaque_atoms,
    span_of,
    unknowns,
)
from .gathering import about, between, carried, from_recurrences, kept
from .generals import generals, hypotheses, instance, instances, unprompted
from .linearity import (
    basic_body,
    summed_lead,
)
from .place import Place
from .restating import restatements
from .run import Lead

_LAYERS = (8, 10, 12, 14, 14)  # by level
_MONOMIALS = (40, 70, 110, 160, 200)
_MAX_LIGHTLY = 6
_PAIRED_CHAIN = 2  # atoms that are farther from the goal are not compared with each other
Chain = tuple[Hashable, ...]  # the origins of the leads that led to a monomial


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
                yield from kept(place, (span, body, squares), make)[: 1 + (atom in squared)]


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
        for lead in tuple(given) if place.is_thorough else ():
            given += kept(place, ("restated", lead), partial(restatements, place, lead))
        self.see(self.term, ())
        wanted = heads(self.term)
        self.leads = {each.relation: each for each in given}
        # Most small goals need no more than what the hypotheses say of their own terms.
        direct = [lead for key in self.fresh if is_leaf(key) for lead in instances(place, key)]
        yield [*given, *dict.fromkeys(direct)]
        for layer in range(_LAYERS[place.run.level]):
            before = len(self.leads)
            wanted = wanted.union(*map(heads, self.chains))
            if place.is_thorough:
                linked = [heads(each.body.gap) for each in generals(place)]
                wanted = wanted.union(*[each for each in linked if each & wanted])
            for lead in given:
                gap = lead.relation.gap
                # A goal without sequences may be tied to them only by a limit or an argument.
                names = loose(place, self.term) if is_opaque(self.term) else self.term.variables
                if not heads(gap) or heads(gap) & wanted or gap.variables & names:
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
        values = [each for key in self.fresh if not self.chains[key] for each in opaque_atoms(key)]
        for leaf in values if self.place.run.depth <= 3 else ():
            self.add(from_recurrences(self.place, leaf), ())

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
                    if each != first and first in opaque_atoms(each):
                        self.add(carried(place, each, first, leads), chain)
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
    run = place.run

    def find() -> list[tuple[Term, Lead]]:
        with run.light(), suppress(KernelError):
            key = ("pool", term, run.level, len(place.facts))
            leads = place.once(key, lambda: [*Pool(place, term).layers()][-1])
            return plain_bounds(place, term, side, leads)
        return []

    is_too_deep = run.lightly >= _MAX_LIGHTLY
    return [] if is_too_deep else place.once(("bounds", term, side, run.stage), find)
