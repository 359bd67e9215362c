"""Compares two products factor by factor.

In their exponents, products multiply as vectors add, so linear programming finds which known
comparisons to multiply.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import product as pairs
from math import lcm
from typing import NamedTuple

from flint import fmpq

from ...kernel.terms import Relation, Term, number
from ..context import Context, Reduction
from ..identities import MAX_ROOT_DEGREE
from ..known import Known, Part, rewriting, using
from ..laurent import rational
from ..numeric import Samples, fraction
from ..orders import power_quotient
from ..simplex import nonnegative_weights
from .hypotheses import orders
from .plans import Bound, NoWay, Plan, is_positive, planned, seems_true, side_of, weighted
from .products import from_powers, raised, root_degree
from .ranges import edge, last_round
from .shapes import Monomial, Sides, at_most, factor, identity, monomial, sides, sum_of

_SIZE = "the logarithm of the constant"
_TIE = fmpq(1, 10**12)
_MAX_WEIGHT = 40


class Comparison(NamedTuple):
    small: Monomial
    large: Monomial
    bound: Bound

    @property
    def ratio(self) -> Monomial:
        return self.large.over(self.small)


def comparisons(context: Context) -> list[Comparison]:
    """The hypotheses that compare two products, with their roots removed."""
    return context.once("comparisons", lambda: list(_comparisons(context)))


def _comparisons(context: Context) -> Iterator[Comparison]:
    for _, _, order in orders(context):
        large = monomial(sum_of(order.large))
        # A term of a sum of positive terms is below whatever the sum is below.
        for small in dict.fromkeys([monomial(sum_of(order.small)), *order.small]):
            relation = at_most(small.term, large.term, order.strict)
            if not (small.scale and large.scale and seems_true(context, relation)):
                continue
            if any(side_of(context, base) != 1 for base, _ in small.factors + large.factors):
                continue
            yield Comparison(small, large, Bound(relation))
            if 1 < (degree := root_degree(small.varying, large.varying)) <= MAX_ROOT_DEGREE:
                low, high = (raised(Plan(context), each, degree).after for each in (small, large))
                claim = at_most(low, high, order.strict)
                script = partial(_raised_hypothesis, claim, small, large, degree)
                yield Comparison(monomial(low), monomial(high), Bound(claim, script))


def _raised_hypothesis(
    claim: Relation, small: Monomial, large: Monomial, degree: int, plan: Plan
) -> Known:
    low, high = raised(plan, small, degree), raised(plan, large, degree)
    needs = [plan.need(Relation(small.term, claim.op, large.term)), plan.signed(small.term)]
    name = "power-strict-order" if claim.op == "<" else "power-order"
    at = {"x": small.term, "y": large.term, "r": number(degree)}
    powers = using(plan.context, name, at, needs, Relation(low.before, claim.op, high.before))
    equations = sorted(low.equations + high.equations, key=lambda each: -each.gap.size)
    return rewriting(plan.context, claim, equations, powers)


def _edges(context: Context, bases: list[Term], rounds: int) -> Iterator[Comparison]:
    for base, side in pairs(bases, (-1, 1)):
        if (found := edge(context, base, side, rounds)) and found.value > 0:
            small, large = (factor(base), Monomial(found.value))[::side]
            yield Comparison(small, large, found.bound)


def _guesses(context: Context, small: Monomial, large: Monomial) -> Iterator[Comparison]:
    """A factor of the small side may be below one of the large side."""
    if len(small.varying.factors) + len(large.varying.factors) <= 2:
        return
    for (low, _), (high, _) in pairs(small.varying.factors, large.varying.factors):
        if (low.args or high.args) and seems_true(context, at_most(low, high)):
            yield Comparison(factor(low), factor(high), Bound(at_most(low, high)))


def by_factors(context: Context, goal: Relation) -> Iterator[Reduction]:
    order = sides(goal)
    if not order.pair or "<" not in order.op or not goal.variables:
        return
    facts = comparisons(context)
    near = [*order.bases, *(base for each in facts for base, _ in each.ratio.factors)]
    bases = [base for base in {identity(base): base for base in near}.values() if base.variables]
    guesses, tried = list(_guesses(context, *order.pair)), []
    for guessed, rounds in pairs(
        [[], guesses][: 1 + bool(guesses)], sorted({0, last_round(context)})
    ):
        usable = [*facts, *_edges(context, bases, rounds), *guessed]
        usable = [
            each for each in usable if each.bound.script or sides(each.bound.relation) != order
        ]
        weights = _weights(usable, order.pair[1].over(order.pair[0]), context)
        if weights and (chosen := {usable[k]: w for k, w in weights.items()}) not in tried:
            tried.append(chosen)
            yield from planned(context, partial(_multiplied, goal, order, chosen))


def _vector(ratio: Monomial, sized: bool) -> dict[object, fmpq]:
    vector: dict[object, fmpq] = {base: fmpq(power) for base, power in ratio.varying.key}
    if sized and (size := Samples(1, {}).values(ratio.constant.term)[0]) > 0 and size != 1:
        vector[_SIZE] = fmpq(round(fraction(size.log()) * 10**15), 10**15)
    return vector


def _weights(
    facts: list[Comparison], wanted: Monomial, context: Context
) -> dict[int, Fraction] | None:
    """How often to take each fact, so that only a constant of at least 1 is left."""
    tick, target = context.workspace.clock.tick, _vector(wanted, True)
    columns = [_vector(each.ratio, True) for each in facts]
    target[_SIZE] = room = target.get(_SIZE, 0) + _TIE
    if (found := nonnegative_weights([{_SIZE: fmpq(1)}, *columns], target, tick)) is None:
        return None
    support = [position - 1 for position in found if position]
    # Weights that use up the whole constant are a mixture of simpler ones.
    for dropped in (None, *support):
        kept = [position for position in support if position != dropped]
        plain = [_vector(facts[position].ratio, False) for position in kept]
        if (exact := nonnegative_weights(plain, _vector(wanted, False), tick)) is not None:
            weights = {kept[k]: weight for k, weight in exact.items()}
            if sum(w * columns[k].get(_SIZE, 0) for k, w in weights.items()) <= room:
                return {position: rational(weight) for position, weight in weights.items()}
    return None


def _multiplied(
    goal: Relation, order: Sides, chosen: dict[Comparison, Fraction], plan: Plan
) -> Known:
    degree = lcm(*[weight.denominator for weight in chosen.values()])
    if degree > MAX_ROOT_DEGREE or degree * max(chosen.values()) > _MAX_WEIGHT:
        raise NoWay
    [small], [large] = order.small, order.large
    current, strict = small.to(degree), order.strict
    waiting = {each: int(weight * degree) for each, weight in chosen.items()}
    parts, needs = [], []
    while waiting:
        # A fact whose small side is at hand divides by nothing.
        fact = min(waiting, key=lambda each: _divisors(current.over(each.small.to(waiting[each]))))
        count = waiting.pop(fact)
        cofactor = current.over(fact.small.to(count))
        low, high = fact.small.term, fact.large.term
        firm = strict and fact.bound.strict and is_positive(plan.context, cofactor.term)
        scale, factors, of = weighted(cofactor, fact.bound.prove(plan))
        needs += plan.multiplier(cofactor, firm)
        if count > 1:
            factors += (power_quotient(high, low, count),)
            needs += [*plan.multiplier(fact.small), *plan.multiplier(fact.large, firm)]
        parts.append(Part(scale, factors, of))
        current, strict = cofactor.times(fact.large.to(count)), strict and not firm
    whole = large.to(degree)
    if strict or current.constant != whole.constant:
        spare = plan.need(at_most(current.constant.term, whole.constant.term, strict))
        needs += plan.multiplier(whole.varying, strict)
        parts.append(weighted(whole.varying, spare))
    if degree == 1:
        return plan.sum(goal, parts, needs)
    powers = plan.sum(Relation(small.to(degree).term, order.op, whole.term), parts, needs)
    return from_powers(plan, small.term, order.op, large.term, degree, powers)


def _divisors(each: Monomial) -> int:
    return sum(power < 0 for _, power in each.varying.factors)
