"""For a name that stands both inside a function and outside it, as in t >= a log(t) + b.

An author checks such a relation at one value of the name, and says that it is monotone from there.
"""

from collections.abc import Iterator

from ...kernel.terms import ONE, Relation, Term, variable
from ..context import Context, Reduction
from ..known import positive
from ..polynomials import has_varying_exponent, is_call
from ..solving import slope
from ..tactics.monotone import Shape, one_side
from ..tactics.splitting import refuting
from .hypotheses import orders
from .plans import is_positive, seems_true
from .shapes import UNIT, Monomial, Sides, factor, sides, sum_of


def _is_implicit(order: Sides, name: str) -> bool:
    holders = [base for base in order.bases if name in base.variables]
    parts = [part for base in holders for part in base.subterms() if name in part.variables]
    hides = any(is_call(part, "log", "exp") or has_varying_exponent(part) for part in parts)
    return hides and variable(name) in holders


def _divisors(context: Context, order: Sides, name: str) -> Iterator[Monomial]:
    """Without the name before a logarithm, the derivative has no logarithm."""
    x = variable(name)
    for each in order.gap if is_positive(context, x) else ():
        if (power := each.power_of(x)) and name in each.over(factor(x, power)).term.variables:
            yield factor(x, power)
    yield UNIT


def _stated_ends(order: Sides) -> Iterator[tuple[str, Term, int]]:
    """A name that has one side to itself, the other side, and 1 if the name is the larger."""
    for side, own, other in ((1, order.large, order.small), (-1, order.small, order.large)):
        name, end = sum_of(own), sum_of(other)
        if name.op == "variable" and name.name not in end.variables:
            yield name.name, end, side


def from_stated_end(context: Context, goal: Relation) -> Iterator[Reduction]:
    for _, _, order in orders(context) if "<" in sides(goal).op else ():
        for name, end, side in _stated_ends(order):
            if end.variables and _is_implicit(sides(goal), name):
                yield from _from_end(context, goal, name, end, side)


def _from_end(
    context: Context, goal: Relation, name: str, anchor: Term, side: int
) -> Iterator[Reduction]:
    order = sides(goal)
    for divisor in _divisors(context, order, name):
        function = sum_of(each.over(divisor) for each in order.gap)
        if (derivative := slope(function, name)) is None:
            return
        rising = positive(derivative if side > 0 else -derivative, False)
        start = positive(function.substitute({name: anchor}), False)
        if seems_true(context, rising) and seems_true(context, start):
            shape = Shape(function, divisor.term, derivative)
            yield from filter(None, [one_side(context, goal, name, shape, anchor, side)])
            return


def against_hypothesis(context: Context, goal: Relation) -> Iterator[Reduction]:
    """To bound such a name, supposes it past the bound, where the hypothesis then fails."""
    if context.supposing or "<" not in sides(goal).op:
        return
    plain = [name for name in goal.variables if not _is_implicit(sides(goal), name)]
    for known, _, order in orders(context):
        is_open = known.relation.op != "=" and not any(_stated_ends(order))
        if is_open and any(_is_implicit(order, name) for name in plain):
            yield from refuting(context, goal, known, ONE)
