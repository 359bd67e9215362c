"""Ways to reduce a goal with opaque terms. Each returns a proof, or None, or raises `Stuck`."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ...kernel.calculus import summand
from ...kernel.domains import needs as needs_of
from ...kernel.scope import Scope
from ...kernel.terms import ONE, ZERO, Relation, Term, number
from ..known import Known, part, positive, restated, summed
from ..laurent import divisors_of
from ..linear import combination
from ..polynomials import canonical, coefficients, constant, is_zero, tidy
from ..workspace import Stuck
from . import induction
from .eliminating import Outcome, assembled, useful
from .forms import (
    Span,
    as_sequence,
    balanced,
    combined,
    factors,
    form,
    gap_op,
    is_leaf,
    is_linear,
    is_plain,
    leaves,
    opaque_atoms,
    span_of,
    unknowns,
)
from .generals import hypotheses
from .linearity import summation
from .place import Place, at_least
from .pool import loose
from .run import Lead
from .scalars import as_lemma, from_facts

_MAX_ATOMS = (10, 13, 16, 20, 26)  # by level


def _written(goal: Relation, atom: Term) -> Term:
    return next(
        (
            each
            for each in goal.gap.subterms()
            if each.args and each.op == atom.op and canonical(each) == atom
        ),
        atom,
    )


def termwise(place: Place, goal: Relation, dividing: bool = False) -> Known | None:
    """Compares the sums over one range. What stands beside them is shared among the terms.

    It must be a multiple of their number, unless `dividing`.
    """
    spans = dict.fromkeys(span_of(each) for each in opaque_atoms(goal.gap) if each.op == "sum")
    for span in spans if len(spans) == 1 or not dividing else ():
        with suppress(Stuck):
            if known := _termwise(place, goal, span, dividing):
                return known
    return None


def _termwise(place: Place, goal: Relation, span: Span, dividing: bool) -> Known | None:
    sums = [each for each in opaque_atoms(goal.gap) if each.op == "sum" and span_of(each) == span]
    own = set(map(canonical, sums))
    inner, index = place.inside(span)

    def each_term(target: Relation) -> Known:
        if (
            known := inner.prove(target, aside=place.run.level == 0 or not leaves(target.gap))
        ) is None:
            where = f"the comparison of the terms at {index}, {target}"
            place.run.blame(goal, where, 0 if dividing else 2)
            raise Stuck(target)
        return known

    linear = [each for each in unknowns(goal.gap) if not own.isdisjoint(opaque_atoms(each))]
    if any(sum(abs(k) for b, k in factors(each).items() if b in own) != 1 for each in linear):
        return None
    if not dividing and all(summand(side, index, *span) is not None for side in goal[::2]):
        return summation(place, span, goal, each_term)
    pieces, rest = [], goal.gap
    for each in dict.fromkeys(map(canonical, sums)):
        row = coefficients(rest, each)
        if len(row) == 2 and own.isdisjoint(opaque_atoms(row[1])):
            pieces.append((row[1], span.over(index, _written(goal, each).body_at(index))))
            rest = row[0]
    if not pieces or not own.isdisjoint(opaque_atoms(rest)):
        return None
    if not is_zero(rest):
        share = tidy(rest / span.length) if constant(span.length) not in (0, 1) else None
        if share is None or not (place.seems(span.proper) and place.has_values(share)):
            return None
        if dividing == (divisors_of(share)[1] == divisors_of(rest)[1]):
            return None
        place.define(share)
        pieces.append((share, span.length))
    known = summation(place, span, balanced(pieces, gap_op(goal)), each_term)
    return place.added(goal, known)


def with_a_hypothesis(place: Place, goal: Relation) -> Known | None:
    """Termwise, once hypotheses on sums have taken the place of the plain part."""
    rest = form(goal.gap).get(ONE)
    spans = {span_of(each) for each in opaque_atoms(goal.gap) if each.op == "sum"}
    weights: dict[Lead, Term] = {}
    for lead in hypotheses(place) if rest and len(spans) == 1 else ():
        gap = lead.relation.gap
        own = form(gap).get(ONE)
        if own and {span_of(a) if a.op == "sum" else None for a in opaque_atoms(gap)} == spans:
            weight = tidy((rest or ZERO) / own)
            is_allowed = lead.relation.op == "=" or (goal.op != "=" and place.side(weight) > 0)
            weights |= {lead: weight} if place.has_values(weight) and is_allowed else {}
    # Each does it alone, or all share it evenly.
    for chosen in dict.fromkeys(
        [*((lead,) for lead in weights), *([(*weights,)] if weights else [])]
    ):
        outcome = Outcome({}, goal.gap)
        for lead in chosen:
            outcome = outcome.using(lead, tidy(weights[lead] / number(len(chosen))))
        with suppress(Stuck):
            if known := termwise(place, outcome.left(goal)):
                return assembled(place, goal, outcome, known)
    return None


def from_every_part(place: Place, goal: Relation, aside: bool) -> Known | None:
    """A maximum is below what each of its parts is below. So for minima, abs and series."""
    for atom, weight in form(goal.gap).items():
        name = atom.name if atom.op == "call" else atom.op
        sides = {"maximum": -1, "max": -1, "abs": -1, "minimum": 1, "min": 1, "series": 0}
        if name not in sides or is_leaf(atom) or not (side := place.side(weight)):
            continue
        if sides[name] not in (0, side) or not place.seems(at_least(weight, side, True)):
            continue
        atom, strict = _written(goal, atom), 0 not in goal.signs
        others = [
            (-value / weight, key)
            for key, value in form(goal.gap).items()
            if key != canonical(atom)
        ]
        bound = combined(others)
        if canonical(atom) in map(canonical, opaque_atoms(bound)) or (name == "series" and strict):
            continue
        claim = at_least(atom, side, strict)._replace(right=bound)
        with suppress(Stuck):
            known = _each_part(place, claim, aside)
            factor = tidy(weight * number(side))
            if constant(factor) == 1:
                return restated(place.context, known, goal)
            return summed(
                place.context, goal, [part(factor, known)], [place.need(positive(factor, True))]
            )
    return None


def _each_part(place: Place, claim: Relation, aside: bool) -> Known:
    atom, op, bound = claim
    if atom.op == "call":
        values = atom.args if atom.name != "abs" else (atom.args[0], -atom.args[0])
        if not all(place.may_hold(Relation(each, op, bound)) for each in values):
            raise Stuck(claim)
        facts = [place.need_as_written(Relation(each, op, bound), aside) for each in values]
        return from_facts(place, claim, facts, [*atom.args, bound])
    start, sequence = atom.args[0], as_sequence(atom)
    if atom.op == "series":
        name, values_at = "series-upper" if "<" in op else "series-lower", {"n": start}
    else:
        name, values_at = f"{atom.op}-{'' if '=' in op else 'strict-'}bound", {"b": atom.args[1]}
    return place.use(name, claim, aside, a=start, f=sequence, x=bound, **values_at)


def by_scalars(place: Place, goal: Relation, leads: Sequence[Lead]) -> Known | None:
    """The scalar prover, with a variable for each opaque atom. Few atoms are tried first."""
    too_hard: set[Relation] = place.once(("too hard", place.run.stage), set)
    if goal in too_hard:
        return None
    leads = _connected(place, goal, [each for each in leads if not each.derived])
    gaps = [goal.gap, *(each.relation.gap for each in leads)]
    is_settled = not (is_plain(goal) or loose(place, goal.gap, True))
    if place.run.level < 2 and all(map(is_linear, gaps)) and is_settled:
        return None  # elimination has done all that can be done
    room = _MAX_ATOMS[place.run.level] - len(place.variables) // 2
    named = _atoms(goal.gap, *(each.relation.gap for each in hypotheses(place)))
    every, domain = _atoms(*gaps), _domain(place, goal)
    near = named | {each for each in every if not is_leaf(each)}
    for kept in dict.fromkeys(map(frozenset, (named & every, near & every, every))):
        chosen = _connected(place, goal, [e for e in leads if _atoms(e.relation.gap) <= kept])
        is_small = len(_atoms(goal.gap, *(each.relation.gap for each in chosen))) <= room
        try:
            if is_small and (known := _by_lemma(place, goal, [*domain, *chosen])):
                return known
        except Stuck:
            if place.run.level < 2:  # the samples may have missed where the lemma fails
                too_hard.add(goal)
                break
    return None


def _domain(place: Place, goal: Relation) -> list[Lead]:
    """What the goal needs in order to be defined, which a lemma must assume."""
    conditions = [each.options[0] for each in needs_of(goal, place.context.scope.integers)]
    wanted = [each for each in dict.fromkeys(conditions) if not is_plain(each)]
    return [
        place.once(("domain", each), partial(place.conjecture, each, None))
        for each in (c._replace(op=">") if c.op == "!=" else c for c in wanted)
    ]


def _by_lemma(place: Place, goal: Relation, leads: Sequence[Lead]) -> Known | None:
    """Guesses are settled first, and the other leads only if the lemma assumes them."""
    for lead in _connected(place, goal, leads):
        if lead.guess:
            with suppress(Stuck), place.run.light():
                lead.force(place.run)
    plain = {each.relation: Lead.of(each) for each in place.plain.hypotheses}
    for _ in range(3):
        usable = {
            each.relation: each
            for each in _connected(place, goal, [e for e in leads if e.is_open(place.run)])
        }
        usable = {
            r: each
            for r, each in usable.items()
            if not Scope(place.context.scope.algebra).evident(r)
        }
        if not usable and is_plain(goal):
            return None
        if (found := as_lemma(place, goal, list(usable))) is None:
            return None
        known, assumed = found
        with suppress(Stuck):
            needs = [(plain | usable)[each].force(place.run) for each in assumed]
            facts = [*needs, *place.plain.hypotheses]
            return combination(place.context, goal, facts) or replace(known, needs=tuple(needs))
    return None


def _atoms(*terms: Term) -> set[Term]:
    return {canonical(atom) for term in terms for atom in opaque_atoms(term)}


def _connected(place: Place, goal: Relation, leads: Sequence[Lead]) -> list[Lead]:
    """Without the leads that have a term which nothing else can cancel."""

    def sides(relation: Relation, way: int) -> dict[Term, int]:
        found: dict[Term, int] = {}
        for key, weight in form(relation.gap).items():
            is_free = relation.op == "=" or key not in opaque_atoms(key)
            for atom in opaque_atoms(key):
                found[atom] = 0 if is_free or atom in found else way * place.side(weight)
        return found

    # An atom within a function may bound that function, though nothing else mentions it.
    inner = [key for each in leads for key in unknowns(each.relation.gap) if not is_linear(key)]
    wanted = sides(goal, -1) | {atom: 0 for key in inner for atom in opaque_atoms(key)}
    return useful({lead: sides(lead.relation, 1) for lead in leads}, wanted)


def by_cases(place: Place, goal: Relation) -> Known | None:
    """On a condition that a lead needs, and that fails only at some points."""
    known = place.context.scope.facts.values()
    splits = [each for each in place.doubts if each not in known and each.negated() not in known]
    splits = [each for each in splits if not each.variables.isdisjoint(goal.variables)]
    splits = [each for each in splits if each.variables & place.root.variables <= goal.variables]
    for split in sorted(splits, key=lambda each: each.gap.size)[: 2 + place.run.level]:
        with suppress(Stuck):
            return induction.cases(place, goal, split)
    return None
