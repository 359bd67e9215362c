"""Compares a function with its value at an anchor, by the sign of its derivative."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from ...kernel.frames import frames
from ...kernel.records import Line, Monotone
from ...kernel.terms import ONE, ZERO, Relation, Term, variable
from ...values import short_number
from ..bounds import bounds_of, without
from ..cases import split_in_turn, split_on
from ..context import Context, Reduction
from ..known import Known, Nested, part, positive, summed
from ..numeric import Samples, ball, fraction, simplest_between
from ..polynomials import (
    as_polynomial,
    atoms,
    compound_atoms,
    factored,
    is_call,
    neatened,
    negated,
    only_variable,
    power_of,
    product,
    summands,
    tidy,
    total,
    variables_of,
)
from ..solving import landmarks, roots, slope
from .intervals import holds_on

_MAX_ANCHORS = 10
_MAX_NARROWING = 90


class Shape(NamedTuple):
    function: Term  # the goal's gap over the divisor
    divisor: Term
    derivative: Term


def _difficulty(term: Term, name: str) -> tuple[int, int]:
    """Of a derivative: the atoms that its largest factor still has, and that factor's size."""
    above = [base for base, power in factored(term).factors if power > 0 and base.op == "add"]
    hard = {atom for base in above for atom in compound_atoms(base) if name in atom.variables}
    weight = sum(1 if atom.name == "sqrt" else 2 for atom in hard)
    return weight, sum(base.size for base in above)


def shapes(context: Context, gap: Term, name: str) -> list[Shape]:
    """The simplest derivative first.

    Dividing by the coefficient of an atom lets the derivative lose that atom.
    """
    return context.once(("shapes", gap, name), lambda: _shapes(context, gap, name))


def _shapes(context: Context, gap: Term, name: str) -> list[Shape]:
    divisors = [ONE]
    for atom in (each for each in atoms(gap) if name in each.variables):
        row = as_polynomial(gap, atom)
        leading = [row[-1], row[-1] * power_of(atom, len(row) - 1), row[0]]
        divisors += leading if is_call(atom, "exp") or not atom.args else leading[:1]
    found = []
    for divisor in dict.fromkeys(_varying_part(each, name) for each in divisors):
        signs = context.samples.signs(divisor)
        if len(signs) == 1 and 0 not in signs:
            divisor = divisor if 1 in signs else negated(divisor)
            function = _quotient(gap, divisor, name)
            if (derivative := slope(function, name)) is not None:
                found.append(Shape(function, divisor, derivative))
    return sorted(found, key=lambda shape: _difficulty(shape.derivative, name))


def _varying_part(term: Term, name: str) -> Term:
    return product(
        Fraction(1), [pair for pair in factored(term).factors if name in pair[0].variables]
    )


def _quotient(gap: Term, divisor: Term, name: str) -> Term:
    """gap/divisor, grouped by its atoms, as a reader would write it."""
    groups: dict[Term, list[Term]] = {}
    for piece in summands(gap):
        own = [
            pair for pair in factored(piece).factors if pair[0].args and name in pair[0].variables
        ]
        groups.setdefault(product(Fraction(1), own), []).append(piece)
    grouped = total([tidy(total(pieces) / divisor) for pieces in groups.values()])
    return min(grouped, tidy(gap / divisor), key=lambda each: each.size)


def to_fewer_atoms(context: Context, goal: Relation) -> Iterator[Reduction]:
    return _anchored(context, goal, simpler=True)


def from_anchor(context: Context, goal: Relation) -> Iterator[Reduction]:
    return _anchored(context, goal, simpler=False)


def _anchored(context: Context, goal: Relation, simpler: bool) -> Iterator[Reduction]:
    """`simpler` picks the functions whose derivatives have lost an atom, or else the others."""
    hidden = {name for atom in compound_atoms(goal.gap) for name in atom.variables}
    options = [
        (name not in hidden, _difficulty(shape.derivative, name), name, shape)
        for name in variables_of(goal.gap)
        for shape in shapes(context, goal.gap, name)
        if (_difficulty(shape.derivative, name)[0] < _difficulty(goal.gap, name)[0]) == simpler
    ]
    for _, _, name, shape in sorted(options, key=lambda each: each[:3]):
        function, _, derivative = shape
        ends = [bound.value for bound in bounds_of(context, variable(name))]
        anchors = dict.fromkeys([*ends, *roots(derivative, name), *landmarks(function, name)])
        for anchor in list(anchors)[:_MAX_ANCHORS]:
            rising = positive(derivative * (variable(name) - anchor), False)
            start, samples = function.substitute({name: anchor}), context.samples
            likely = all(map(samples.allow, (rising, positive(start, False)))) and samples.define(
                start
            )
            if likely and (reduction := _either_side(context, goal, name, shape, anchor)):
                yield reduction
                break


def _either_side(
    context: Context, goal: Relation, name: str, shape: Shape, anchor: Term
) -> Reduction | None:
    above, below = (
        partial(one_side, goal=goal, name=name, shape=shape, anchor=anchor, side=side)
        for side in (1, -1)
    )
    signs = context.samples.signs(variable(name) - anchor)
    if signs >= {-1, 1}:
        return split_on(context, goal, Relation(variable(name), ">=", anchor), above, below)
    return below(context) if -1 in signs else above(context)


class _Between(NamedTuple):
    """The contexts of a fresh variable that runs from one end to the other."""

    outer: Context
    fresh: str
    closed: Context
    inside: Context


def _between(context: Context, ordered: Known, start: Term, end: Term) -> _Between:
    outer, fresh = context.adding(ordered), context.workspace.fresh_name(context.scope.variables)
    blocks = frames(Line("", ordered.relation, Monotone(ZERO, fresh, start, end, "=", (), ())))
    closed = outer.entering(blocks["closed"])
    inside = closed.entering(blocks["inside"])
    strict_only = [known for known in inside.hypotheses if known not in closed.hypotheses[-2:]]
    return _Between(outer, fresh, closed, inside.changed(strict_only, parent=None))


def one_side(
    context: Context, goal: Relation, name: str, shape: Shape, anchor: Term, side: int
) -> Reduction | None:
    """`side` is 1 where the variable is above the anchor, and -1 where it is below."""
    function, divisor, _ = shape
    at_anchor, strict = neatened(function.substitute({name: anchor})), 0 not in goal.signs
    steep = strict and not context.samples.allow(positive(at_anchor, True))
    start, end = (anchor, variable(name))[::side]
    order = Relation(start, "<" if steep else "<=", end)
    if (ordered := context.show(order) or context.show(order, 1)) is None:
        return None
    outer, fresh, closed, inside = context.once(
        ("between", order), lambda: _between(context, ordered, start, end)
    )
    varied, rest = function.substitute({name: variable(fresh)}), without(outer, name)
    if rest.definedness(anchor) is None or without(closed, name).definedness(varied) is None:
        return None
    rule = Monotone(
        varied, fresh, start, end, (">" if side > 0 else "<") + "=" * (not steep), (), ()
    )
    wanted = [
        (outer, positive(divisor, True)),
        (rest, positive(at_anchor, strict and not steep)),
        (without(inside, name), Relation(slope(varied, fresh) or ZERO, rule.slope, ZERO)),
    ]

    def build(proofs: list[Known]) -> Known:
        nested = Nested(rule, {"closed": closed, "inside": inside}, {"inside": proofs[2]})
        rise = Known(
            Relation(function, ">" if steep else ">=", at_anchor), nested, outer, (ordered,)
        )
        return summed(outer, goal, [part(divisor, rise), part(divisor, proofs[1])], proofs[:1])

    return Reduction(wanted, build)


def turning_points(
    context: Context, name: str, function: Term, derivative: Term
) -> list[tuple[Fraction, Fraction]]:
    """Brackets where the derivative changes sign, so narrow that the function's sign shows."""
    samples = context.samples
    signed = zip(samples.values(variable(name)), samples.sign_column(derivative), strict=True)
    points = sorted({(fraction(value), sign) for value, sign in signed if sign})
    brackets = []
    for (low, before), (high, after) in pairwise(points):
        if before == after:
            continue
        ends: set[int] = set()
        for step in range(_MAX_NARROWING):
            if (
                len(ends) == 2
                and (step < 8 or step % 4 == 0)
                and holds_on(
                    positive(function, True), {variable(name): (low, high)}, context.workspace.clock
                )
            ):
                brackets.append((low, high))
                break
            middle = simplest_between((2 * low + high) / 3, (low + 2 * high) / 3)
            [sign] = Samples(1, {name: [ball(middle)]}).sign_column(derivative)
            low, high = (middle, high) if sign == before else (low, middle)
            ends.add(sign == before)
    return brackets


def between_turning_points(context: Context, goal: Relation) -> Iterator[Reduction]:
    """In one variable: the function is monotone between brackets, and plainly positive in them."""
    name = only_variable(goal.gap)
    if not name or not compound_atoms(goal.gap):
        return
    for function, _, derivative in shapes(context, goal.gap, name)[:3]:
        if brackets := turning_points(context, name, function, derivative):
            cuts = [
                Relation(variable(name), "<=", short_number(end))
                for pair in brackets
                for end in pair
            ]
            if reduction := split_in_turn(context, goal, cuts):
                yield reduction
