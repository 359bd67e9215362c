"""Treats each call as an unknown, and combines the hypotheses with what is known of the calls."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, permutations

from ...kernel.errors import KernelError
from ...kernel.terms import ONE, Relation, Term, number
from ..context import Context, Reduction, done
from ..known import Known, Sum, part
from ..linear import combination
from ..orders import through, undone
from ..polynomials import atoms, is_call, root_of, written_atoms
from .factors import comparisons
from .hypotheses import orders
from .logarithms import Splitter
from .plans import Bound, NoWay, Plan, is_positive, planned, seems_true, weighted
from .ranges import distinct_edges, rational_bound
from .shapes import UNIT, Monomial, Sides, at_most, beyond, identity, sides
from .standard import envelopes, estimates

_MAX_RETRIES = 3


def from_hypotheses(context: Context, goal: Relation) -> Iterator[Reduction]:
    """Not tried where the small side has a call of which nothing else speaks."""
    order = sides(goal)
    spoken = context.once("calls", lambda: _calls(known.gap for known in context.hypotheses))
    small, large = (_calls(each.term for each in side) for side in (order.small, order.large))
    if not small <= spoken | large:
        return
    if known := combination(context, goal, context.hypotheses):
        yield done(known)


def by_transitivity(context: Context, goal: Relation) -> Iterator[Reduction]:
    """A hypothesis has, as one of its sides, a sum that the goal has too."""

    def script(known: Known, weight: Monomial, turn: int, rest: Sides, plan: Plan) -> Known:
        strict = rest.strict and not (known.strict and is_positive(context, weight.term))
        parts = [weighted(weight.scaled(turn), known)]
        parts.append(part(ONE, plan.need(rest._replace(op="<" if strict else "<=").relation)))
        return plan.sum(goal, parts, plan.multiplier(weight, rest.strict and not strict))

    order = sides(goal)
    for known, turn, given in orders(context) if "<" in order.op else ():
        for shared, own in ((given.small, order.small), (given.large, order.large)):
            for each in own if 1 < len(shared) <= len(own) else ():
                weight = each.over(shared[0])
                if {term.times(weight).key for term in shared} <= {term.key for term in own}:
                    taken = [term.times(weight).scaled(-1) for term in given.gap]
                    rest = Sides.of([*order.gap, *taken], order.op)
                    yield from planned(context, partial(script, known, weight, turn, rest))


def _calls(terms: Iterable[Term]) -> set[Term]:
    return {identity(atom) for term in terms for atom in written_atoms(term) if atom.args}


def _logarithms_of_hypotheses(context: Context) -> Iterator[Bound]:
    """T >= S A gives log(T) >= log(S) + log(A)."""
    for small, large, bound in comparisons(context):
        ratio = large.over(small)
        if is_positive(context, small.term) and len(ratio.varying.factors) > 1:
            terms = Splitter(Plan(context)).split(ratio.term)
            claim = Sides.of(terms, "<" if bound.strict else "<=").distributed().relation
            yield Bound(claim, partial(_logarithm, claim, small.term, large.term, bound))


def _logarithm(claim: Relation, small: Term, large: Term, bound: Bound, plan: Plan) -> Known:
    splitter = Splitter(plan)
    splitter.split(small)
    splitter.split(large, UNIT.scaled(-1))
    needs = [bound.prove(plan), plan.signed(small, 1, True)]
    ordered = through(plan.context, "log", at_most(small, large, bound.strict), *needs)
    return plan.sum(claim, [part(ONE, ordered), *splitter.parts])


def _about(context: Context, atom: Term) -> Iterator[Bound]:
    for side in (-1, 1):
        if not atom.variables:
            if (value := rational_bound(atom, side, 5)) is not None:
                yield Bound(beyond(atom, side, number(value)))
            continue
        for found in distinct_edges(context, atom, side):
            yield found.bound
            if found.unrounded and found.value:
                yield found.unrounded
        yield from envelopes(context, atom, side)
        yield from islice(estimates(context, atom, side), 1)
    if root_of(atom):
        equation = undone(context, atom)
        yield Bound(equation.relation, lambda _: equation)


def _facts(context: Context, goal: Relation) -> list[Bound]:
    own = atoms(goal.gap)
    facts: list[Bound] = []
    if any(is_call(atom, "log") for atom in own):
        facts += context.once("logarithms", lambda: list(_logarithms_of_hypotheses(context)))
    gaps = [known.gap for known in context.hypotheses] + [each.relation.gap for each in facts]
    near = dict.fromkeys(own)
    for gap in gaps:
        with suppress(KernelError):
            if not set(atoms(gap)).isdisjoint(atom for atom in own if atom.variables):
                near |= dict.fromkeys(atoms(gap))
    facts += [bound for atom in near for bound in _about(context, atom)]
    fixed = {atom for each in facts for atom in atoms(each.relation.gap) if not atom.variables}
    facts += [b for atom in sorted(fixed - near.keys(), key=str) for b in _about(context, atom)]
    for low, high in permutations([atom for atom in near if atom.args and atom.variables], 2):
        if (low.op, low.name) == (high.op, high.name):
            strict = seems_true(context, at_most(low, high, True)) and 0 not in goal.signs
            if strict or seems_true(context, at_most(low, high)):
                facts.append(Bound(at_most(low, high, strict)))
    given = {sides(known.relation) for known in context.hypotheses}
    distinct = {sides(each.relation): each for each in facts}
    return [
        each
        for shape, each in distinct.items()
        if shape not in given and (each.script or shape.gap != sides(goal).gap)
    ]


def _cited(known: Known) -> Iterator[Known]:
    yield known
    inner = [k for each in known.how.parts for k in each.of] if isinstance(known.how, Sum) else []
    for each in (*inner, *known.needs):
        yield from _cited(each)


def with_facts(degree: int, context: Context, goal: Relation) -> Iterator[Reduction]:
    """The facts are guesses until they are used. If one then stays open, others are tried."""
    if goal.op == "!=" or not goal.variables:
        return
    guesses = {Known(each.relation): each for each in _facts(context, goal)}

    def script(used: list[Bound], plan: Plan) -> Known:
        facts = [*context.hypotheses, *(each.prove(plan) for each in used)]
        if (known := combination(context, goal, facts, degree)) is None:
            raise NoWay
        return known

    for _ in range(_MAX_RETRIES if guesses else 0):
        if (found := combination(context, goal, [*context.hypotheses, *guesses], degree)) is None:
            return
        used = [known for known in dict.fromkeys(_cited(found)) if known in guesses]
        yield from planned(context, partial(script, [guesses[known] for known in used]))
        if not (open_ones := [known for known in used if guesses[known].script is None]):
            return
        del guesses[max(open_ones, key=lambda known: known.gap.size)]
