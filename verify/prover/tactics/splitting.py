"""Case splits that the goal does not force, but that often help."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from math import floor

from ...kernel.terms import ONE, Relation, Term, number, variable
from ...values import short_number
from ..bounds import bounds_of, sides, solved
from ..cases import branches, by_cases, split_in_turn, split_on
from ..context import Context, Reduction
from ..known import FALSE, Known, part, positive, summed
from ..numeric import Samples, fraction, simplest_between
from ..polynomials import (
    atoms,
    coefficients,
    compound_atoms,
    factored,
    neatened,
    only_variable,
    summands,
    variables_of,
)
from ..solving import landmarks, roots, slope
from .intervals import constant_range

_SMALL_INTEGER = 1000


def faces(context: Context, goal: Relation) -> Iterator[Reduction]:
    """Treats the edges of the domain apart, so that inside it every hypothesis is strict."""
    edges = [
        Relation(known.relation.left, "=", known.relation.right)
        for known in context.hypotheses
        if known.relation.op in ("<=", ">=")
        and 0 in context.samples.signs(known.gap)
        and not context.evident(positive(known.gap, True))
    ]
    degenerate = [edge for edge in edges if len(summands(edge.gap)) == 1]
    for chosen in dict.fromkeys(map(tuple, (degenerate, edges))):
        if chosen and (reduction := split_in_turn(context, goal, chosen)):
            yield reduction


def between_integers(context: Context, goal: Relation) -> Iterator[Reduction]:
    """Cuts out a gap between two neighbouring integers, if the goal is false inside it."""
    hypotheses = [known.relation for known in context.hypotheses]
    for name in sorted(context.scope.integers.intersection(variables_of(goal.gap))):
        tightest = context.tightest(goal)
        for offset in (0.5, -0.5, 0.125, -0.125):
            moved = [value + offset for value in tightest.values(variable(name))]
            near = Samples(tightest.count, {**tightest.columns, name: moved})
            if rows := near.meeting([*hypotheses, goal.negated()]):
                yield from _cut(context, goal, name, Fraction(floor(fraction(moved[rows[0]]))))
                break


def least_integer(context: Context, goal: Relation) -> Iterator[Reduction]:
    """Treats an integer's least value apart, where rounding costs the most."""
    for name in variables_of(goal.gap):
        if name in context.scope.integers:
            least = min(map(fraction, context.samples.values(variable(name))))
            is_a_face = context.evident(Relation(variable(name), ">=", number(round(least))))
            if abs(least) < _SMALL_INTEGER and not is_a_face:
                yield from _cut(context, goal, name, Fraction(round(least)))


def _midpoint(context: Context, name: str) -> Fraction:
    low, high = constant_range(context, name)
    if low is not None and high is not None:
        if low > 0 and high > 100 * low:
            return simplest_between(5 * low, 20 * low)
        return simplest_between((3 * low + 2 * high) / 5, (2 * low + 3 * high) / 5)
    if low is None and high is None:
        return Fraction(0)
    end, side = (low, 1) if low is not None else (high or Fraction(0), -1)
    reach = max(Fraction(1), 2 * abs(end))
    if end * side < 0:
        return Fraction(0)
    return simplest_between(end + side * reach, end + 2 * side * reach)


def _cut(context: Context, goal: Relation, name: str, value: Fraction) -> Iterator[Reduction]:
    split = Relation(variable(name), "<=", short_number(value))
    if all(inner.samples.count for inner in branches(context, split).values()):
        yield from filter(None, [split_on(context, goal, split)])


def near_open_ends(context: Context, goal: Relation) -> Iterator[Reduction]:
    """Cuts off the neighbourhood of an end where a logarithm is unbounded, or of infinity."""
    name = only_variable(goal.gap)
    if not name or not compound_atoms(goal.gap):
        return
    low, high = constant_range(context, name)
    width = high - low if low is not None and high is not None else Fraction(1)
    for share in (Fraction(1, 20), Fraction(1, 1000)):
        for end, other, side in ((low, high, 1), (high, low, -1)):
            if end is None:
                reach = max(Fraction(1), abs(other or Fraction(0))) / share
                yield from _cut(context, goal, name, -side * simplest_between(reach / 2, reach))
            elif not context.samples.define(goal.gap.substitute({name: short_number(end)})):
                step = simplest_between(width * share / 2, width * share)
                yield from _cut(context, goal, name, end + side * step)


def by_signs(context: Context, goal: Relation) -> Iterator[Reduction]:
    seen = set()
    for test in _sign_tests(context, goal.gap):
        if context.samples.signs(test) >= {-1, 1} and (key := factored(test).factors) not in seen:
            seen.add(key)
            yield from filter(None, [split_on(context, goal, positive(neatened(test), False))])


def _sign_tests(context: Context, gap: Term) -> Iterator[Term]:
    """Terms whose sign may decide how to go on, the most promising first."""
    names = variables_of(gap)
    turning = {name: roots(slope(gap, name) or ONE, name) for name in names}
    for name in names:
        for side in sides(bounds_of(context, variable(name))):
            yield from (first.value - second.value for first, second in combinations(side, 2))
    # Where the least value is not negative, the goal holds whatever the variable's bounds.
    yield from (gap.substitute({name: value}) for name in names for value in turning[name])
    for name in names:
        others = [variable(other) for other in names if other < name]
        for value in dict.fromkeys([*landmarks(gap, name), *others, ONE, *turning[name]]):
            if context.samples.signs(gap.substitute({name: value})) == {0}:
                yield variable(name) - value
    for atom in compound_atoms(gap):
        yield atom.args[0] - ONE if atom.name == "log" else atom.args[0]
    hypotheses = [known.gap for known in context.hypotheses]
    leading = [
        (coefficients(each, atom) or [ONE])[-1]
        for each in (gap, *hypotheses)
        for atom in atoms(each)
    ]
    yield from (base for each in leading + hypotheses for base, _ in factored(each).factors)
    yield from map(variable, names)


def bisect(context: Context, goal: Relation) -> Iterator[Reduction]:
    """At the point where the goal is tightest, if that is inside; else in the middle."""
    tightest = context.tightest(goal)
    for name in variables_of(goal.gap):
        values = sorted(map(fraction, context.samples.values(variable(name))))
        for value in map(fraction, tightest.values(variable(name))[:1]):
            if values[len(values) // 5] < value < values[-len(values) // 5]:
                yield from _cut(
                    context, goal, name, simplest_between(value * 49 / 50, value * 51 / 50)
                )
    for name in variables_of(goal.gap):
        yield from _cut(context, goal, name, _midpoint(context, name))


def contrapose(context: Context, goal: Relation) -> Iterator[Reduction]:
    """Supposes that the goal fails, and refutes a hypothesis that cannot be solved."""
    if context.supposing or not any(roots(goal.gap, name) for name in variables_of(goal.gap)):
        return
    for known in context.hypotheses:
        if known.relation.op == "!=" or known.relation.variables.isdisjoint(goal.variables):
            continue
        if any(solved(context, known, variable(name)) is None for name in variables_of(known.gap)):
            for side in (ONE, -ONE) if known.relation.op == "=" else (ONE,):
                yield from refuting(context, goal, known, side)


def refuting(
    context: Context, goal: Relation, hypothesis: Known, side: Term
) -> Iterator[Reduction]:
    """An equation is refuted from either side."""
    holds, fails = branches(context, goal).values()
    rest = [known for known in fails.hypotheses if known is not hypothesis]
    supposing = fails.changed(rest, parent=None, supposing=True)
    if not supposing.samples.count:
        return

    def build(proofs: list[Known]) -> Known:
        absurd = summed(fails, FALSE, [part(side, hypothesis), part(ONE, *proofs)])
        return by_cases(context, goal, goal, [holds.hypotheses[-1], absurd])

    excess = -hypothesis.gap if side == ONE else hypothesis.gap
    yield Reduction([(supposing, positive(excess, not hypothesis.strict))], build)
