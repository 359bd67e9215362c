"""Puts a bound in place of one term after another, as long as the goal still holds in the models.

Elimination has to remove every sum and sequence. This stops as soon as what is left can be compared
term by term, or proved by induction.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from heapq import heappop, heappush
from itertools import count, permutations, product

from ...kernel.errors import KernelError
from ...kernel.terms import ONE, ZERO, Relation, Term
from ..known import Known
from ..polynomials import tidy
from ..workspace import Stuck
from . import products
from .aligning import by_range
from .eliminating import Outcome, assembled
from .forms import (
    cofactor,
    combined,
    factors,
    form,
    heads,
    is_leaf,
    monomial,
    opaque_atoms,
    span_of,
    unknowns,
)
from .gathering import about, between, carried, from_recurrences
from .generals import hypotheses, instances
from .linearity import summed_lead, weighted
from .place import Place, at_least
from .ranges import positions
from .run import Lead

Closer = Callable[[Relation], Known | None]
_STATES = (6, 14, 30, 60, 120)  # by level
_MOST_STEPS = 6
_STEP_COST = 6


def by_bounding(place: Place, goal: Relation, close: Closer) -> Known | None:
    """The simplest goal that has been reached is taken up first."""
    if not place.models.count:
        return None
    order, seen = count(), {frozenset(form(goal.gap).items())}
    waiting = [(0, next(order), Outcome({}, goal.gap))]
    for _ in range(_STATES[place.run.level]):
        if not waiting:
            break
        outcome = heappop(waiting)[-1]
        if not all(each.is_open(place.run) for each in outcome.weights):
            continue
        with suppress(Stuck, KernelError):
            if outcome.weights and (known := close(outcome.left(goal))):
                return assembled(place, goal, outcome, known)
        for later in _steps(place, goal, outcome) if len(outcome.weights) < _MOST_STEPS else ():
            key = frozenset((k, tidy(value)) for k, value in form(later.rest).items())
            if key not in seen:
                seen.add(key)
                heappush(waiting, (_difficulty(later), next(order), later))
    return None


def _difficulty(outcome: Outcome) -> int:
    """Sums over one range count as one, since they can be compared term by term."""
    keys = unknowns(outcome.rest)
    spans = {span_of(each) for each in keys if each.op == "sum"}
    sizes = [each.size // 4 if each.op == "sum" else 2 + each.size for each in keys]
    kinds = len(spans) + len(heads(outcome.rest))
    return sum(sizes) + 4 * kinds + _STEP_COST * len(outcome.weights)


def _steps(place: Place, goal: Relation, outcome: Outcome) -> Iterator[Outcome]:
    for lead, weight in (*_outside(place, outcome.rest), *_inside(place, outcome.rest)):
        is_equation = lead.relation.op == "="
        if lead not in outcome.weights and (is_equation or goal.op != "="):
            place.run.spend(2)
            with suppress(KernelError):
                later = outcome.using(lead, weight)
                if is_equation or _holds(place, later.left(goal)):
                    yield later


def _holds(place: Place, relation: Relation) -> bool:
    return place.seems(relation) and place.models.confirm(relation)


def _weights(
    place: Place, term: Term, part: Term, leads: Iterable[Lead]
) -> Iterator[tuple[Lead, Term]]:
    """Those with which a lead takes the part out of the term."""
    wanted = _coefficient(term, part)
    for lead in leads:
        own = _coefficient(lead.relation.gap, part)
        if own != ZERO and lead.is_open(place.run) and place.has_values(ONE / own):
            weight = tidy(wanted / own)
            if lead.relation.op == "=" or _holds(place, at_least(weight, 1)):
                yield lead, weight


def _coefficient(term: Term, part: Term) -> Term:
    [power] = factors(part).items()
    having = [(value, key) for key, value in form(term).items() if power in factors(key).items()]
    return combined((value, cofactor(key, part)) for value, key in having)


def _outside(place: Place, term: Term) -> Iterator[tuple[Lead, Term]]:
    leads = {each: [*about(place, each), *hypotheses(place)] for each in _parts(term)}
    atoms = [each for each in leads if each in opaque_atoms(each)]
    for first, second in permutations(atoms, 2):
        leads[first] += between(place, first, second)
    for part in (each for each in leads if each not in atoms):
        for first, second in product(opaque_atoms(part), opaque_atoms(term)):
            if is_leaf(first) and first != second:
                leads[part] += carried(place, part, first, between(place, first, second))
    for leaf in atoms:
        leads[leaf] += from_recurrences(place, leaf)
    for part, own in leads.items():
        yield from _weights(place, term, part, own)


def _inside(place: Place, term: Term) -> Iterator[tuple[Lead, Term]]:
    """Under all sums over one range at once, since only their total may have a sign."""
    for span, pieces in by_range(place, term).items():
        inner, index = place.inside(span)
        body = combined(pieces)
        for part in _parts(body):
            leads = [lead for atom in opaque_atoms(part) for lead in instances(inner, atom)]
            for extremum in (a for a in opaque_atoms(term) if a.op in ("maximum", "minimum")):
                for position in [index] if part == extremum else positions(extremum, part):
                    leads += products.member(inner, extremum, position)
            for lead, weight in _weights(inner, body, part, leads):
                yield summed_lead(place, span, weighted(inner, lead, weight)), ONE


def _parts(term: Term) -> list[Term]:
    """The factors of its monomials, each with its power."""
    found = (monomial([pair]) for key in unknowns(term) for pair in factors(key).items())
    return list(dict.fromkeys(found))
