"""Cancels common factors, and removes roots by raising both sides."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial, reduce
from itertools import combinations
from math import isqrt, lcm
from typing import NamedTuple

from ...kernel.domains import fixed_exponent
from ...kernel.terms import Relation, Term, call, number
from ..context import Context, Reduction
from ..identities import MAX_ROOT_DEGREE
from ..known import Known, part, rewriting, summed, using
from ..orders import from_squares, root_remainder
from ..polynomials import compound_atoms, is_atom, is_call, is_zero, power_of, product
from .congruence import Mover
from .plans import Bound, NoWay, Plan, planned, rearranged, scaled, side_of, weighted
from .shapes import UNIT, Monomial, Sides, at_most, collected, factor, monomial, sides, sum_of


def cancel(context: Context, goal: Relation) -> Iterator[Reduction]:
    """Takes out what all terms share. Between two products, it also clears the divisors."""
    order, common = sides(goal), UNIT
    if len(order.gap) < 2 or order.op == "!=":
        return
    for base in order.bases:
        powers = [each.power_of(base) for each in order.gap]
        shared = min(powers) if order.pair or min(powers) > 0 else min(max(powers), 0)
        if shared and (way := 1 if order.op == "=" else side_of(context, base) or 1 - shared % 2):
            common = common.times(factor(base, shared)).scaled(way ** abs(shared))
    if common.factors:
        new = order.times(common.to(-1)).relation
        yield from planned(context, lambda plan: scaled(plan, goal, common, new))


def turn_brackets(context: Context, goal: Relation) -> Iterator[Reduction]:
    """Writes 1 - x for a bracket x - 1 that is never positive."""

    def turned(each: Monomial) -> Monomial:
        for base, power in each.factors:
            if base.op == "add" and side_of(context, base) < 0:
                other = sum_of(part.scaled(-1) for part in collected([monomial(base)])[::-1])
                each = each.over(factor(base, power)).times(factor(other, power))
                each = each.scaled((-1) ** abs(power))
        return each

    order = sides(goal)
    new = Sides.of(map(turned, order.gap), order.op)
    if new != order and not any(b.op == "add" and side_of(context, b) < 0 for b in new.bases):
        yield from rearranged(context, goal, new.relation)


def clear_divisors(context: Context, goal: Relation) -> Iterator[Reduction]:
    order, common = sides(goal), UNIT
    for base in order.bases if "<" in order.op else ():
        if (least := min(each.power_of(base) for each in order.gap)) < 0:
            common = common.times(factor(base, least)).scaled(
                (side_of(context, base) or 1) ** -least
            )
    if common.factors:
        new = order.times(common.to(-1)).distributed().relation
        yield from planned(context, lambda plan: scaled(plan, goal, common, new))


def radical(base: Term) -> tuple[Term, Fraction] | None:
    """The radicand and the exponent of a root, or of another fixed power that is not whole."""
    if is_call(base, "sqrt"):
        return base.args[0], Fraction(1, 2)
    exponent = fixed_exponent(base.args[1]) if base.op == "pow" and is_atom(base) else None
    return (base.args[0], exponent) if exponent and exponent.denominator > 1 else None


def root_degree(*monomials: Monomial) -> int:
    """The least power that leaves these products with no root."""
    found = [(radical(base), power) for each in monomials for base, power in each.factors]
    return lcm(*[(root[1] * power).denominator for root, power in found if root])


class Raised(NamedTuple):
    """A product to some power, before and after its roots are cancelled by the equations."""

    before: Term
    after: Term
    equations: list[Known]


def raised(plan: Plan, each: Monomial, degree: int) -> Raised:
    before, after, equations = [], [], []
    for base, power in each.to(degree).factors:
        if (found := radical(base)) is None or power % found[1].denominator:
            before.append((base, power))
            after.append((base, power))
            continue
        radicand, exponent = found
        undone = base ** number(exponent.denominator)
        value = power_of(radicand, exponent.numerator)
        claim = Relation(undone, "=", value)
        needs = [plan.signed(radicand, 1, exponent < 0)]
        if base.op == "call":
            equations.append(using(plan.context, "sqrt-square", {"x": radicand}, needs, claim))
        else:
            at = {"x": radicand, "a": base.args[1], "b": undone.args[1]}
            name = "power-power" if exponent > 0 else "positive-power-power"
            equations.append(using(plan.context, name, at, needs, claim))
        before.append((undone, power // exponent.denominator))
        after.append((value, power // exponent.denominator))
    scale = each.scale**degree
    return Raised(product(scale, before), product(scale, after), equations)


def from_powers(plan: Plan, small: Term, op: str, large: Term, degree: int, of: Known) -> Known:
    """`of` compares the two sides to this power."""
    claim = Relation(small, op, large)
    if op == "=":
        return _equal_by_powers(plan, claim, degree, of)
    if degree == 2:
        return from_squares(plan.context, claim, of, plan.signed(large))
    at = {"x": small, "y": large, "r": number(degree)}
    name = "power-strict-cancel" if op == "<" else "power-cancel"
    return using(plan.context, name, at, [of, plan.signed(small), plan.signed(large)], claim)


def _equal_by_powers(plan: Plan, claim: Relation, degree: int, of: Known) -> Known:
    at = {"x": claim.left, "y": claim.right, "r": number(degree)}
    needs = [of, plan.signed(claim.left), plan.signed(claim.right)]
    return using(plan.context, "power-equal", at, needs, claim)


def _as_products(order: Sides) -> tuple[Monomial, Monomial]:
    return monomial(sum_of(order.small)), monomial(sum_of(order.large))


def remove_roots(context: Context, goal: Relation) -> Iterator[Reduction]:
    """Between two products."""
    order = sides(goal)
    if order.pair and root_degree(*[each.varying for each in order.pair]) > 1:
        yield from _raising(context, goal, order)


def remove_lone_root(context: Context, goal: Relation) -> Iterator[Reduction]:
    """Between a product with a root, and a short sum."""
    order = sides(goal)
    is_short = order.small and order.large and not order.pair and len(order.gap) <= 4
    if is_short and root_degree(*[each.varying for each in _as_products(order)]) == 2:
        yield from _raising(context, goal, order)


def _raising(context: Context, goal: Relation, order: Sides) -> Iterator[Reduction]:
    small, large = _as_products(order)
    degree = root_degree(small.varying, large.varying)
    if order.op == "!=" or degree > MAX_ROOT_DEGREE:
        return
    if context.samples.signs(small.term) >= {-1, 1}:
        return

    def script(plan: Plan) -> Known:
        if order.op != "=" and all(_is_plain_root(each) for each in (small, large)):
            return _root_order(plan, goal, small, large)
        low, high = raised(plan, small, degree), raised(plan, large, degree)
        ends = (high, low) if order.op == "=" else (low, high)
        without = plan.exactly(Relation(ends[0].after, order.op, ends[1].after))
        with_roots = Relation(ends[0].before, order.op, ends[1].before)
        # Longer ones first, since a radicand may hold another of the roots.
        equations = sorted(low.equations + high.equations, key=lambda each: -each.gap.size)
        powers = rewriting(context, with_roots, equations, without)
        first, second = (large, small) if order.op == "=" else (small, large)
        return from_powers(plan, first.term, order.op, second.term, degree, powers)

    yield from planned(context, script)


def merge_roots(context: Context, goal: Relation) -> Iterator[Reduction]:
    """sqrt(m/T) sqrt(m T) is m, wherever it stands."""

    def script(term: Term, roots: Monomial, value: Monomial, plan: Plan) -> Known:
        cofactor = monomial(term).over(roots)
        claim = Relation(term, "=", cofactor.times(value).term)
        degree = root_degree(roots)
        power = raised(plan, roots, degree)
        merged = Relation(power.before, "=", value.to(degree).term)
        known = rewriting(context, merged, power.equations, None)
        if degree > 1:
            known = from_powers(plan, roots.term, "=", value.term, degree, known)
        equation = summed(context, claim, [weighted(cofactor, known)])
        return rewriting(context, goal, [equation], plan.exactly(goal.rewritten(claim)))

    for term in reversed(dict.fromkeys(goal.gap.subterms())):
        if term.op in ("mul", "div", "pow") and not is_atom(term):
            for roots, value in _square_products(context, monomial(term)):
                yield from planned(context, partial(script, term, roots, value))


def _square_products(context: Context, each: Monomial) -> Iterator[tuple[Monomial, Monomial]]:
    """Products of its roots that are no roots, with their values."""
    roots = [(base, power) for base, power in each.factors if is_call(base, "sqrt")]
    chosen = [((base, power - power % 2),) for base, power in roots if power not in (1, -1)]
    for factors in (*chosen, *combinations(roots, 2)):
        square = reduce(Monomial.times, [factor(base.args[0], power) for base, power in factors])
        if (value := _exact_root(square)) and side_of(context, value.term) > 0:
            yield Monomial(Fraction(1), factors), value


def _exact_root(square: Monomial) -> Monomial | None:
    scale = Fraction(*map(isqrt, abs(square.scale).as_integer_ratio()))
    root = Monomial(scale, tuple((base, power // 2) for base, power in square.factors))
    return root if root.to(2) == square else None


def _is_plain_root(each: Monomial) -> bool:
    return is_call(each.term, "sqrt")


def _root_order(plan: Plan, goal: Relation, small: Monomial, large: Monomial) -> Known:
    [(low, _)], [(high, _)] = small.factors, large.factors
    inner = Bound(at_most(low.args[0], high.args[0], 0 not in goal.signs))
    mover = Mover(plan, lambda _term, _side: inner, inner.strict)
    if not (moved := mover.inside(low, 1)).parts:
        raise NoWay
    return moved.parts[0].of[0]


def take_common_root(context: Context, goal: Relation) -> Iterator[Reduction]:
    """x^2 <= 4 y^2 follows from x <= 2 y. To free a bracket with calls, a root may be left."""
    order = sides(goal)
    if not order.pair or "<" not in order.op:
        return
    small, large = order.pair
    odd = Monomial(Fraction(1), tuple((b, 1) for b, power in large.varying.factors if power % 2))
    is_freeing = any(b.op == "add" and compound_atoms(b) for b, _ in small.varying.factors)
    if any(power % 2 for _, power in small.varying.factors) or not goal.variables:
        return
    if odd.factors and not is_freeing:
        return
    low, high = (
        Monomial(Fraction(1), tuple((b, n // 2) for b, n in each.varying.factors if n != 1))
        for each in order.pair
    )
    ratio = large.constant.over(small.constant).times(odd)
    root = (
        exact.term
        if not ratio.factors and (exact := _exact_root(ratio))
        else call("sqrt", ratio.term)
    )

    def script(plan: Plan) -> Known:
        new = at_most(low.term, monomial(root).times(high).term, order.strict)
        weight = (new.left + new.right) * small.constant.term
        needs = [plan.signed(new.left), *plan.multiplier(small.constant, True)]
        known = plan.need(new)
        # (b - a)(b + a) = (b - a)^2 + 2 a (b - a)
        rest, roots = root_remainder(context, goal.gap - weight * known.gap)
        if not is_zero(rest):
            raise NoWay
        scale = small.constant.term
        parts = [part(scale, known, known), part(number(2) * new.left * scale, known)]
        return summed(context, goal, [*parts, *(part(*each) for each in roots)], needs)

    yield from planned(context, script)
