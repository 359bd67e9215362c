"""Goals that follow from the signs of their parts, or from numbers that bound those parts."""

from collections.abc import Iterator
from functools import partial
from math import isnan

from ...kernel.terms import ONE, ZERO, Relation, Term
from ..context import Context, Reduction
from ..known import Known, part, positive, summed
from ..polynomials import is_call
from .plans import NoWay, Plan, is_positive, planned, side_of, weighted
from .ranges import cornering, last_round
from .shapes import Monomial, Sides, beyond, sides, sum_of

_NOISE = 1e-9


def nonzero(context: Context, goal: Relation) -> Iterator[Reduction]:
    def by_sign(plan: Plan) -> Known:
        return plan.evident(goal, [plan.signed(goal.gap, side_of(context, goal.gap), True)])

    def by_factors(plan: Plan) -> Known:
        needs = [plan.need(Relation(base, "!=", ZERO)) for base, _ in terms[0].factors]
        return summed(context, goal, [weighted(terms[0])], needs)

    if goal.op == "!=":
        terms = sides(goal).gap
        if side_of(context, goal.gap):
            yield from planned(context, by_sign)
        elif len(terms) == 1 and len(terms[0].factors) > 1:
            yield from planned(context, by_factors)


def by_signs(context: Context, goal: Relation) -> Iterator[Reduction]:
    """Every term has the right sign, because of the signs of its factors."""
    order = sides(goal)
    if "<" not in order.op or not all(side_of(context, each.term) > 0 for each in order.gap):
        return
    if not all(_has_signed_factors(context, each) for each in order.gap):
        return
    firm = [each for each in order.gap if order.strict and is_positive(context, each.term)][:1]
    if order.strict and not firm:
        return

    def script(plan: Plan) -> Known:
        match order.gap:
            case [Monomial(scale, [(base, 1)])]:
                needs = _inner_signs(plan, base, 1 if scale > 0 else -1, order.strict)
            case _:
                needs = [k for each in order.gap for k in plan.multiplier(each, each in firm)]
        return summed(context, goal, map(weighted, order.gap), needs)

    yield from planned(context, script)


def _has_signed_factors(context: Context, each: Monomial) -> bool:
    return all(side_of(context, base) for base, power in each.factors if power % 2)


def _inner_signs(plan: Plan, atom: Term, side: int, strict: bool) -> list[Known]:
    """What the kernel's sign tables need, in order to give the atom its sign."""
    if is_call(atom, "log", "log2"):
        return [plan.need(beyond(atom.args[0], -side, ONE, strict))]
    if side > 0 and (is_call(atom, "sqrt") or atom.op == "pow"):
        return [plan.signed(atom.args[0], 1, strict)]
    raise NoWay


def by_ranges(context: Context, goal: Relation) -> Iterator[Reduction]:
    """With each part at the worse end of its range, the goal still holds."""
    order = sides(goal)
    if "<" not in order.op or not goal.variables:
        return
    if sum(_least(context, each.term) for each in order.gap) < -_NOISE:
        return
    for rounds in range(last_round(context) + 1):
        for reduction in planned(context, partial(_at_the_corner, goal, order, rounds)):
            yield reduction
            return


def _least(context: Context, term: Term) -> float:
    least = min((value for value in context.wide.floats(term) if not isnan(value)), default=0)
    return least + abs(least) * _NOISE


def _at_the_corner(goal: Relation, order: Sides, rounds: int, plan: Plan) -> Known:
    gap = sum_of(order.gap)
    if cornering(Plan(plan.context), rounds, False).move(gap, -1).term.variables:
        raise NoWay
    mover = cornering(plan, rounds, order.strict)
    moved = mover.move(gap, -1)
    corner = plan.need(positive(moved.term, order.strict and not moved.strict))
    return plan.sum(goal, [*moved.parts, part(ONE, corner)], mover.needs)
