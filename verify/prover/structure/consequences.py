"""Draws from the hypotheses what an author would, before turning to the goal."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from ...kernel.errors import KernelError
from ...kernel.terms import ONE, TWO, Relation, Term, call, number
from ..cases import as_is
from ..context import Context, Reduction
from ..known import Known, part, positive, summed, using
from ..orders import from_squares, modulo_roots
from ..polynomials import is_call
from ..workspace import Stuck
from .congruence import Mover
from .hypotheses import orders, solved_for
from .plans import Bound, NoWay, Plan, Script, is_positive, seems_true, side_of
from .shapes import Monomial, Sides, at_most, factor, monomial, plain, sides, sum_of
from .standard import envelopes, estimates

_MAX_CONSEQUENCES = 8
_MAX_SIZE = 300


def with_consequences(context: Context, goal: Relation) -> Iterator[Reduction]:
    if "has consequences" not in context.cache:
        key = ("consequences", goal.variables)
        if (inner := context.once(key, partial(_extended, context, goal.variables))) is not context:
            yield as_is(context, goal, inner)


def _extended(context: Context, names: frozenset[str]) -> Context:
    found: list[Known] = []
    for known, turn, order in orders(context):
        if turn > 0 and known.relation.op != "=" and known.gap.size < _MAX_SIZE:
            found += islice(_consequences(context, names, known, order), _MAX_CONSEQUENCES)
    if not found:
        return context
    inner = context.adding(*found)
    inner.cache["has consequences"] = True
    return inner


def _consequences(
    context: Context, names: frozenset[str], known: Known, order: Sides, left: int = 2
) -> Iterator[Known]:
    for script in _solutions(context, names, known, order):
        yield from _proved(context, script)
    for bound in _weakenings(context, names, order) if left else ():
        for weaker in _proved(context, partial(_weakened, known, order, bound)):
            if not weaker.relation.variables.isdisjoint(names):
                further = _consequences(context, names, weaker, sides(weaker.relation), left - 1)
                # An eliminated name is of use only if the rest can then be solved.
                yield from [weaker] if bound.relation.left.args else []
                yield from further


def _proved(context: Context, script: Script) -> Iterator[Known]:
    def answer(relation: Relation) -> Known:
        if seems_true(context, relation) and (known := context.show(relation, 1)):
            return known
        raise NoWay

    with suppress(NoWay, Stuck, KernelError):
        yield script(Plan(context, answer))


def _weakenings(context: Context, names: frozenset[str], order: Sides) -> Iterator[Bound]:
    """For a function that hides its arguments, and for a name that the goal does not have."""
    places: dict[tuple[Term, int], None] = {}
    Mover(Plan(context), lambda *place: places.setdefault(place)).move(sum_of(order.gap), 1)
    for term, side in places:
        if is_call(term, "kl"):
            yield from (each for each in estimates(context, term, side) if each.relation.right.args)
        elif term.op == "variable" and term.name not in names and len(order.gap) > 2:
            found = solved_for(context, term, side)
            yield from [each for each in found if each.relation.right.variables][:1]
        else:
            yield from envelopes(context, term, side)


def _weakened(known: Known, order: Sides, bound: Bound, plan: Plan) -> Known:
    wanted = (bound.relation.left, bound.side)
    mover = Mover(plan, lambda *place: bound if place == wanted else None)
    moved = mover.move(sum_of(order.gap), 1)
    claim = sides(positive(moved.term, order.strict)).relation
    return plan.sum(claim, [part(ONE, known), *moved.parts], mover.needs)


def _solutions(
    context: Context, names: frozenset[str], known: Known, order: Sides
) -> Iterator[Script]:
    """From w u^2 <= a + b u, where u is a name, a bracket, or the root of a name."""
    opened = order.distributed()
    for unknown in opened.bases:
        gap = [_in_terms_of(unknown, each) for each in opened.gap]
        if unknown.variables.isdisjoint(names) or {e.power_of(unknown) for e in gap} - {0, 1} != {
            2
        }:
            continue
        a, b, w = (
            sum_of(each.over(factor(unknown, k)) for each in gap if each.power_of(unknown) == k)
            for k in range(3)
        )
        weight = monomial(plain(-w))
        if is_positive(context, weight.term):
            a, b = (monomial(each).over(weight).term for each in (a, b))
            quadratic = partial(_quadratic, known, unknown, a, b, weight)
            yield from (partial(_by_square, quadratic, unknown, a, b, side) for side in (1, -1))
            if b.variables and side_of(context, a) == side_of(context, b) == 1:
                yield partial(_by_parts, quadratic, unknown, a, b)


def _in_terms_of(unknown: Term, each: Monomial) -> Monomial:
    """x is sqrt(c x)^2/c."""
    if is_call(unknown, "sqrt"):
        radicand = monomial(unknown.args[0])
        for base, power in each.varying.factors:
            if power == radicand.power_of(base) == 1 and not each.power_of(unknown):
                return each.times(factor(unknown, 2)).over(radicand)
    return each


def _quadratic(
    known: Known, unknown: Term, a: Term, b: Term, weight: Monomial, plan: Plan
) -> Known:
    claim = at_most(unknown**TWO, a + b * unknown, known.strict)
    found = modulo_roots(plan.context, claim, (weight.to(-1).term, known))
    return Known(claim, found.how, plan.context, tuple(plan.multiplier(weight, True)))


def _by_square(quadratic: Script, unknown: Term, a: Term, b: Term, side: int, plan: Plan) -> Known:
    """By completing the square."""
    known, context = quadratic(plan), plan.context
    centred, radicand = plain(number(side) * (unknown - b / TWO)), plain(a + (b / TWO) ** TWO)
    if side_of(context, centred) < 0:
        raise NoWay
    inside = summed(context, positive(radicand, False), [part(ONE, known), part(centred**TWO)])
    root = call("sqrt", radicand)
    undo = using(context, "sqrt-square", {"x": radicand}, [inside])
    squares = Relation(centred**TWO, known.relation.op, root**TWO)
    compared = summed(context, squares, [part(ONE, known), part(ONE, undo)])
    return from_squares(context, Relation(centred, squares.op, root), inside, compared)


def _by_parts(quadratic: Script, unknown: Term, a: Term, b: Term, plan: Plan) -> Known:
    needs = [quadratic(plan), plan.signed(a), plan.signed(b)]
    return using(plan.context, "quadratic-bound", {"x": unknown, "a": a, "b": b}, needs)
