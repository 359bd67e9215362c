"""Chooses what to prove by induction: the claim as it is, or a stronger one."""

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce

from ...kernel.errors import KernelError
from ...kernel.terms import ONE, ZERO, Relation, Term, call, number, variable
from ..known import Known, part, positive, summed
from ..polynomials import canonical, is_call, tidy
from ..workspace import Stuck
from . import induction, recurrences
from .forms import (
    at,
    combined,
    factors,
    form,
    gap_op,
    is_opaque,
    leaves,
    neat,
    opaque_atoms,
    plus,
    span_of,
    unknowns,
)
from .gathering import about
from .place import Place
from .recurrences import COUNTER


def by_induction(place: Place, goal: Relation) -> Known | None:
    rigid = place.context.scope.algebra.theory.rigid
    for name in recurrences.counters(place, goal)[: 1 + place.run.level]:
        for start in recurrences.starts(place, goal, name):
            with suppress(Stuck, KernelError):
                if name not in rigid:
                    return induction.induct(place, goal, name, start)
                moving = goal.substitute({name: COUNTER})
                return induction.induct_on_term(place, moving, variable(name), start, COUNTER)
    return None


def backward(place: Place, goal: Relation) -> Known | None:
    """Induction from the last index of a recurrence down."""
    for leaf in opaque_atoms(goal.gap):
        for link in recurrences.links(place, leaf):
            name = leaf.args[link.position]
            if link.end and name.op == "variable" and name.name not in link.end.variables:
                moving = goal.substitute({name.name: link.end - COUNTER})
                with suppress(Stuck):
                    return induction.induct_on_term(
                        place, moving, link.end - name, ZERO, COUNTER, goal
                    )
    return None


def by_potential(place: Place, goal: Relation) -> Known | None:
    """Induction on a stronger claim, which keeps the last term of a sum that almost telescopes."""
    for whole, weight in form(goal.gap).items() if goal.op != "=" else ():
        if whole.op != "sum" or not (side := place.side(weight)) or not leaves(whole):
            continue
        span = span_of(whole)
        inner, index = place.inside(span)
        scale = tidy(weight * number(side))
        pieces = [(value / scale, key) for key, value in form(goal.gap).items()]
        for last in _last_terms(inner, index, number(side) * whole.body_at(index)):
            kept = neat(at(last, index, span.end))
            claim = Relation(combined(pieces), gap_op(goal), kept)
            with suppress(Stuck, KernelError):
                sign = place.require_sign(kept)
                place.define(claim.gap)
                if known := by_induction(place, claim):
                    needs = [place.need(positive(scale, True))]
                    return summed(
                        place.context, goal, [part(scale, known), part(scale, sign)], needs
                    )
    return None


def by_slack(place: Place, goal: Relation) -> Known | None:
    """A bound in max(c, total) stands still while the total is below c.

    So the induction spends on those first terms what the claim has to spare when there are none.
    """
    for clipped in (each for each in goal.gap.subterms() if is_call(each, "max")):
        edge, total = sorted(clipped.args, key=is_opaque)
        if total.op != "sum" or is_opaque(edge) or goal.op == "=":
            continue
        sums = [Relation(each, "=", ZERO) for each in opaque_atoms(goal.gap) if each.op == "sum"]
        spare = reduce(Relation.rewritten, [Relation(clipped, "=", edge), *sums], goal).gap
        spare = tidy(spare.replace(call("sqrt", ONE), ONE) / edge)
        unspent = spare * (edge - call("min", edge, total))
        claim = Relation(goal.gap, gap_op(goal), unspent)
        if place.may_hold(claim) and (known := by_induction(place, claim)):
            return place.added(goal, known, place.need(positive(unspent, False)))
    return None


def _last_terms(inner: Place, index: Term, term: Term) -> Iterator[Term]:
    """In a lower bound of the term, the part that has the next value of a sequence."""
    options = [term]
    for key, weight in form(term).items():
        for lead in about(inner, key) if key != ONE else ():
            if own := form(lead.relation.gap).get(key):
                options.append(term - weight / own * lead.relation.gap)
    found = []
    for option in options:
        values = {canonical(each) for key in unknowns(option) for each in opaque_atoms(key)}
        later = {
            canonical(at(each, index, plus(index, 1)))
            for each in values
            if index.name in each.variables
        } & values
        pieces = [
            (v, k)
            for k, v in form(option).items()
            if later & factors(k).keys() and all(factors(k).get(e, 1) > 0 for e in later)
        ]
        if pieces:
            found.append(combined(pieces))
    return iter(dict.fromkeys(found))


def by_strong_induction(place: Place, goal: Relation) -> Known | None:
    for name in recurrences.counters(place, goal)[:1]:
        for start in recurrences.starts(place, goal, name)[:1]:
            return induction.strongly(place, goal, name, start)
    return None
