"""Replaces a logarithm, an exponential or a root by a simpler bound on it."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import permutations
from math import factorial

from ...kernel.terms import ONE, TWO, ZERO, Relation, Term, call, number, variable
from ...values import short_number
from ..bounds import Bound
from ..context import Context, Reduction
from ..known import Known, part, restated, rewriting, summed, using
from ..numeric import fraction, simplest_between
from ..orders import through
from ..polynomials import (
    as_polynomial,
    atoms,
    compound_atoms,
    expanded,
    is_call,
    is_zero,
    polynomial,
    root_of,
    tidy,
    total,
)
from .expansion import from_bound

_U = variable("#u")
_TAYLOR_ORDERS = range(2, 7)


def _atoms(goal: Relation) -> list[Term]:
    return [
        atom for atom in atoms(goal.gap) if atom.variables and is_call(atom, "log", "exp", "sqrt")
    ]


def _estimated(
    context: Context, goal: Relation, estimate: Relation, prove: Callable[[], Known]
) -> Iterator[Reduction]:
    """The estimate is proved only once it has turned out to be of use."""
    atom, _, value = estimate
    if not (context.samples.define(value) and context.samples.allow(estimate)):
        return
    row = as_polynomial(goal.gap, atom)

    def reduction(known: Known) -> Reduction | None:
        return from_bound(context, goal, row, Bound(value, known), lambda: context)

    def build(proofs: list[Known]) -> Known:
        return (reduction(restated(context, prove(), estimate)) or trial).build(proofs)

    if (found := reduction(Known(estimate))) and context.definedness(value, 0) is not None:
        trial = found
        yield Reduction(trial.subgoals, build)


def standard_estimates(context: Context, goal: Relation) -> Iterator[Reduction]:
    """The tangent at 1 or 0, or at another atom's argument; and values at the ends of the range."""
    for atom in _atoms(goal):
        g = atom.args[0]
        if atom.name == "log":
            tangent = Relation(atom, "<=", tidy(g - ONE))
            yield from _estimated(context, goal, tangent, _fact(context, "log-tangent", g))
            reverse = Relation(atom, ">=", tidy(ONE - ONE / g))
            yield from _estimated(context, goal, reverse, _reverse_tangent(context, reverse))
        elif atom.name == "exp":
            tangent = Relation(atom, ">=", tidy(ONE + g))
            yield from _estimated(context, goal, tangent, _fact(context, "exp-tangent", g))
    for atom, other in permutations(_atoms(goal), 2):
        if atom.name == other.name:
            yield from _compared(context, goal, atom, other)
    for atom in _atoms(goal):
        yield from _at_range_ends(context, goal, atom)


def _reverse_tangent(context: Context, estimate: Relation) -> Callable[[], Known]:
    g = estimate.left.args[0]

    def prove() -> Known:
        inverse = using(context, "log-power", {"x": g, "y": -ONE})
        tangent = using(context, "log-tangent", {"x": ONE / g})
        return summed(context, estimate, [part(ONE, tangent), part(ONE, inverse)])

    return prove


def _compared(context: Context, goal: Relation, atom: Term, other: Term) -> Iterator[Reduction]:
    (g,), (h,) = atom.args, other.args
    order = Relation(g, "<=" if atom.name == "sqrt" or 0 in goal.signs else "<", h)
    for reduction in _estimated(
        context, goal, Relation(atom, order.op, other), _at_edge(context, atom, order)
    ):
        if context.show(order, 1):
            yield reduction
    if atom.name == "log":
        estimate = Relation(atom, "<=", other + tidy(g / h - ONE))
        tangent, split = (
            using(context, "log-tangent", {"x": g / h}),
            using(context, "log-quotient", {"x": g, "y": h}),
        )
        parts = [part(ONE, tangent), part(ONE, split)]
    elif atom.name == "exp":
        estimate = Relation(atom, ">=", other * tidy(ONE + g - h))
        tangent, split = (
            using(context, "exp-tangent", {"x": g - h}),
            using(context, "exp-sum", {"x": h, "y": g - h}),
        )
        parts = [part(other, tangent), part(ONE, split)]
    else:
        return
    yield from _estimated(context, goal, estimate, lambda: summed(context, estimate, parts))


def _at_range_ends(context: Context, goal: Relation, atom: Term) -> Iterator[Reduction]:
    g = atom.args[0]
    values = sorted(fraction(value) for value in context.samples.values(g) if value.is_finite())
    for value, op, side in ((values[0], ">=", -1), (values[-1], "<=", 1)) if values else ():
        slack = abs(value) / 500 + Fraction(1, 10**6)
        ends = sorted([value - side * abs(value) / 10**40, value + side * slack])
        edge = Relation(g, op, short_number(simplest_between(*ends)))
        estimate = Relation(atom, op, call(atom.name, edge.right))
        for reduction in _estimated(context, goal, estimate, _at_edge(context, atom, edge)):
            if context.show(edge):
                yield reduction


def _fact(context: Context, name: str, argument: Term) -> Callable[[], Known]:
    return lambda: using(context, name, {"x": argument})


def _at_edge(context: Context, atom: Term, edge: Relation) -> Callable[[], Known]:
    return lambda: through(context, atom.name, edge, context.require(edge))


def finer_estimates(context: Context, goal: Relation) -> Iterator[Reduction]:
    """Pade and Taylor bounds, and tangents where the goal is tightest. Each is proved in turn."""
    for atom in _atoms(goal):
        g, row = atom.args[0], as_polynomial(goal.gap, atom)
        for template in _templates(context, goal, atom):
            value = tidy(template.substitute({_U.name: g}))
            if is_zero(polynomial(row, value)):
                continue  # the goal is this very estimate
            for op in ("<=", ">="):
                general = Relation(call(atom.name, _U), op, template)
                yield from _estimated(
                    context, goal, Relation(atom, op, value), _in_general(context, general, g)
                )


def _templates(context: Context, goal: Relation, atom: Term) -> Iterator[Term]:
    step = _U - ONE
    if atom.name == "log":
        yield from (TWO * step / (_U + ONE), (_U - ONE / _U) / TWO)
        if any(map(root_of, compound_atoms(goal.gap))):
            radical = call("sqrt", _U)
            yield from (TWO * (radical - ONE), TWO * (ONE - ONE / radical), step / radical)
        for order in _TAYLOR_ORDERS[:3]:
            yield polynomial(
                [ZERO, *(number(Fraction((-1) ** (k + 1), k)) for k in range(1, order + 1))], step
            )
    elif atom.name == "exp":
        yield ONE / (ONE - _U)
        for order in _TAYLOR_ORDERS:
            taylor = polynomial([number(Fraction(1, factorial(k))) for k in range(order + 1)], _U)
            yield taylor
            if -1 in context.samples.signs(atom.args[0]):
                yield ONE / expanded(taylor.substitute({_U.name: -_U}))
    for value in context.tightest(goal).values(atom if atom.name == "sqrt" else atom.args[0])[:1]:
        if not value.is_finite() or not 1e-4 < abs(centre := fraction(value)) < 1e7:
            continue
        for digits in (2, 5):
            c = short_number(
                simplest_between(
                    centre - abs(centre) / 10**digits, centre + abs(centre) / 10**digits
                )
            )
            if atom.name == "log":
                yield from (call("log", c) + _U / c - ONE, call("log", c) + ONE - c / _U)
            elif atom.name == "exp":
                yield call("exp", c) * (ONE + _U - c)
            else:
                yield total([_U / c, c]) / TWO


def _in_general(context: Context, general: Relation, argument: Term) -> Callable[[], Known]:
    """Proves the estimate for a variable of which only the side of 0 and 1 is kept."""

    def prove() -> Known:
        named, equation = context.naming(argument)
        name = equation.relation.left
        kept = [
            rewriting(named, sign.relation._replace(left=name - edge), [equation], sign)
            for edge in (ZERO, ONE)
            if (sign := context.sign(argument - edge))
        ]
        alone = named.changed(kept, variables=name.variables, definitions=(), parent=None)
        known = alone.require(general.substitute({_U.name: name}))
        return rewriting(named, general.substitute({_U.name: argument}), [equation], known)

    return prove
