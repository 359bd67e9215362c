"""Puts in what a hypothesis such as `for t >= 1: eta(t) = 1/sqrt(t)` defines, under sums too."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import product
from typing import NamedTuple

from ...kernel.errors import KernelError
from ...kernel.records import Member
from ...kernel.terms import RANGED, Relation, Term, for_all, opened, variable
from ..known import Evident, Instantiating, Known, restated, rewriting, using
from ..workspace import Stuck
from .forms import as_sequence, heads, is_leaf, is_opaque, neat, span_of
from .generals import General, generals, hypotheses, instances_of
from .linearity import summation
from .place import Place, bounded
from .products import side_of
from .run import Lead


class Written(NamedTuple):
    """A relation with definitions put in, and the equations that lead to it."""

    relation: Relation
    equations: list[Lead]

    def known(self, place: Place) -> list[Known]:
        return [each.force(place.run) for each in self.equations]


class _Definition(NamedTuple):
    defined: Term  # a variable, or a value of a sequence
    value: Term
    source: General | Lead


def _definitions(place: Place, plainly: bool) -> list[_Definition]:
    """None leads back to what it defines, as a recurrence would."""
    stated: list[tuple[Relation, General | Lead]] = [
        *((each.body, each) for each in generals(place.root) if isinstance(each.source, Known)),
        *((each.relation, each) for each in hypotheses(place.root) if not plainly),
    ]
    found, needs = [], dict[str, set[str]]()
    for (left, op, right), source in stated:
        kind = "sequence" if isinstance(source, General) else "variable"
        defined, value = (left, right) if left.op == kind else (right, left)
        is_wanted = op == "=" and defined.op == kind and not (plainly and is_opaque(value))
        is_wanted = is_wanted and (kind == "sequence" or not is_leaf(value))
        if is_wanted and defined.name not in _names(value):
            found.append(_Definition(defined, value, source))
            needs.setdefault(defined.name, set()).update(_names(value))
    for name, other in product(needs, repeat=2):
        needs[other] |= needs[name] if name in needs[other] else set()
    return [each for each in found if each.defined.name not in needs[each.defined.name]]


def _in_force(place: Place, plainly: bool) -> list[_Definition]:
    key = ("definitions", plainly, *place.root.given)
    return place.root.once(key, partial(_definitions, place, plainly))


def _names(term: Term) -> frozenset[str]:
    return term.variables | heads(term)


def _values(place: Place, atom: Term, plainly: bool) -> Iterator[tuple[Term, Lead]]:
    for defined, value, source in _in_force(place, plainly):
        if isinstance(source, Lead):
            yield from [(value, source)] if defined == atom else []
            continue
        for lead in instances_of(place, source, defined, atom):
            left, _, right = lead.relation
            yield neat(right if source.body.left == defined else left), lead


def _equation(place: Place, atom: Term, plainly: bool) -> Lead | None:
    if atom.op in (*RANGED, "series"):
        return (_under_series if atom.op == "series" else _under)(place, atom, plainly)
    for value, lead in _values(place, atom, plainly):
        claim = Relation(atom, "=", value)
        return Lead(claim, partial(_restated, place, lead, claim))
    return None


def _restated(place: Place, lead: Lead, claim: Relation) -> Known:
    return restated(place.context, lead.force(place.run), claim)


def _under(place: Place, whole: Term, plainly: bool) -> Lead | None:
    span = span_of(whole)
    inner, index = place.inside(span)
    body = whole.body_at(index)
    written = put_in(inner, Relation(body, "=", body), plainly)
    if not written.equations:
        return None
    old, new = (span.over(index, each, whole.op) for each in (body, written.relation.left))
    claim, ends = Relation(whole, "=", new), {"a": span.start, "b": span.end}

    def each_term(target: Relation) -> Known:
        return rewriting(inner.context, target, written.known(inner), None)

    def script() -> Known:
        if whole.op == "prod":
            return place.use("prod-equal", claim, f=as_sequence(old), g=as_sequence(new), **ends)
        if whole.op == "sum":
            known = summation(place, span, Relation(old, "=", new), each_term)
            return known if old == whole else place.added(claim, known)
        both = (_extremum_below(place, *pair, plainly) for pair in ((old, new), (new, old)))
        return Known(claim, Evident(), place.context, tuple(both))

    return Lead(claim, script)


def _extremum_below(place: Place, first: Term, second: Term, plainly: bool) -> Known:
    """Two maxima or minima have the same terms, once the definitions are in."""
    span, name = span_of(first), variable(first.name)
    guards = span.containing(name)
    general = for_all(name.name, guards, bounded(first.body_at(name), side_of(first), second))
    inner, index = place.within(general)
    bodies = Relation(first.body_at(index), "=", second.body_at(index))
    own = bounded(bodies.right, side_of(first), second)
    known = Known(own, Member(second, index), inner.context)
    equations = put_in(inner, bodies, plainly).known(inner)
    body = rewriting(inner.context, opened(general, index).body, equations, known)
    values = {"a": span.start, "b": span.end, "f": as_sequence(first), "x": second}
    return using(
        place.context, f"{first.op}-bound", values, [inner.generalised(general, index, body)]
    )


def written_series(place: Place, series: Term, plainly: bool) -> Term | None:
    """Of a series, or of `converges`. None if it has nothing that is defined."""
    inner, index = place.beyond(series.args[0], "k")
    body = series.body_at(index)
    written = put_in(inner, Relation(body, "=", body), plainly)
    new = Term(series.op, (series.args[0], written.relation.left), index.name)
    return new if written.equations else None


def _under_series(place: Place, series: Term, plainly: bool) -> Lead | None:
    if (new := written_series(place, series, plainly)) is None:
        return None
    claim = Relation(series, "=", new)

    def script() -> Known:
        both = (
            place.use("series-order", a=series.args[0], f=as_sequence(low), g=as_sequence(high))
            for low, high in ((series, new), (new, series))
        )
        return Known(claim, Evident(), place.context, tuple(both))

    return Lead(claim, script)


def _candidates(term: Term) -> Iterator[Term]:
    if term.op in ("variable", "sequence", "series", *RANGED):
        yield term
    elif term.op != "if":
        for arg in term.outer:
            yield from _candidates(arg)


def put_in(place: Place, relation: Relation, plainly: bool) -> Written:
    """`plainly` keeps to the definitions that have no sum or sequence in them."""
    equations: list[Lead] = []
    wanted = {each.defined.name for each in _in_force(place, plainly)}
    while True:
        before = relation
        for atom in dict.fromkeys(_candidates(relation.gap)):
            make = partial(_equation, place, atom, plainly)
            if wanted & _names(atom) and (lead := place.once(("put in", atom, plainly), make)):
                equations.append(lead)
                relation = relation.rewritten(lead.relation)
        if relation == before:
            return Written(relation, equations)


def by_definitions(place: Place, goal: Relation, written: Written, aside: bool) -> Known:
    known = place.need_as_written(written.relation, aside)
    place.define(written.relation.left, written.relation.right)
    return rewriting(place.context, goal, written.known(place), known)


def learn_with_definitions(place: Place) -> None:
    """Each hypothesis gives way to itself with the plain definitions put in."""
    plain = _in_force(place, plainly=True)
    own = {each.source.source for each in plain if isinstance(each.source, General)}
    for position, known in enumerate(place.given):
        if known not in own and any(each.defined.name in heads(known.gap) for each in plain):
            with suppress(Stuck, KernelError):
                place.given[position] = _written(place, known)


def _written(place: Place, known: Known) -> Known:
    if not (relation := known.relation).is_general:
        written = put_in(place, relation, plainly=True)
        place.define(written.relation.left, written.relation.right)
        return rewriting(place.context, written.relation, written.known(place), known)
    inner, index = place.within(relation)
    integer, guards, body = opened(relation, index)
    result = _written(inner, Known(body, Instantiating(known, (index,)), inner.context))
    if result.relation == body:
        return known
    return inner.generalised(for_all(index.name, guards, result.relation, integer), index, result)
