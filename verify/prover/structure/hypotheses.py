"""What the hypotheses say of one part of a goal."""

from collections.abc import Iterator
from functools import partial

from ...kernel.terms import Relation, Term
from ..context import Context
from ..known import Known, summed
from .plans import Bound, Plan, is_positive, weighted
from .shapes import Monomial, Sides, beyond, factor, identity, monomial, sides, sum_of


def orders(context: Context) -> list[tuple[Known, int, Sides]]:
    """Each as small <= large, with the sign that turns its gap so; an equation twice."""

    def read() -> Iterator[tuple[Known, int, Sides]]:
        for known in context.hypotheses:
            small, op, large = sides(known.relation)
            if op == "=":
                yield known, 1, Sides(small, "<=", large)
                yield known, -1, Sides(large, "<=", small)
            elif op != "!=":
                yield known, 1, Sides(small, op, large)

    return context.once("orders", lambda: list(read()))


def solved_for(context: Context, part: Term, side: int) -> list[Bound]:
    """From each hypothesis in which the part is a factor. The bound may mention the part again."""
    return context.once(("solved for", part, side), lambda: list(_solutions(context, part, side)))


def _solutions(context: Context, part: Term, side: int) -> Iterator[Bound]:
    for known, turn, order in orders(context):
        if not part.variables <= known.relation.variables:
            continue
        for form in dict.fromkeys([order, order.distributed()]):
            if found := _solution(context, part, side, form):
                relation, multiplier = found
                script = partial(_multiple, relation, multiplier, known, turn)
                yield Bound(relation, script)
                break


def _solution(
    context: Context, part: Term, side: int, order: Sides
) -> tuple[Relation, Monomial] | None:
    """The bound, and what its gap is in units of the gap of the hypothesis."""
    holding = [each for each in order.gap if each.power_of(part)]
    powers = {each.power_of(part) for each in holding}
    if powers not in ({1}, {-1}) or identity(part) != identity(monomial(part).term):
        return None
    [power] = powers
    # gap = weight * part^power + rest
    weight = monomial(sum_of([each.over(factor(part, power)) for each in holding]))
    rest = [each for each in order.gap if each not in holding]
    way = -side * power
    if not is_positive(context, (weight := weight.scaled(way)).term):
        return None
    limit = monomial(sum_of(Sides.of([each.scaled(-way) for each in rest], "<=").gap))
    if power == 1:
        return beyond(part, side, limit.over(weight).term, order.strict), weight.to(-1)
    if not (rest and is_positive(context, limit.term) and is_positive(context, part)):
        return None
    return beyond(part, side, weight.over(limit).term, order.strict), factor(part).over(limit)


def _multiple(claim: Relation, multiplier: Monomial, known: Known, turn: int, plan: Plan) -> Known:
    needs = plan.multiplier(multiplier, strict=True)
    return summed(plan.context, claim, [weighted(multiplier.scaled(turn), known)], needs)
