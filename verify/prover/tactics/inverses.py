"""Removes a root by squaring both sides, or an exponential by taking logarithms."""

from collections.abc import Iterator
from fractions import Fraction
from math import lcm

from ...kernel.terms import ONE, TWO, ZERO, Relation, Term, call
from ..cases import split_on
from ..context import Context, Reduction, direction
from ..identities import MAX_ROOT_DEGREE
from ..known import Known, multiple, part, positive, rewriting, summed, using
from ..orders import REVERSED, from_squares, power_quotient, root_remainder, through, undone
from ..polynomials import (
    as_polynomial,
    atoms,
    coefficients,
    compound_atoms,
    constant,
    factored,
    is_call,
    negated,
    power_of,
    product,
    root_of,
    summands,
    tidy,
    total,
)


def _by_root_monomial(term: Term) -> list[Term]:
    """The term as a sum, with one summand for each product of roots."""
    groups: dict[Term, list[Term]] = {}
    for piece in summands(term):
        roots = [pair for pair in factored(piece).factors if root_of(pair[0]) and pair[0].variables]
        groups.setdefault(product(Fraction(1), roots), []).append(piece)
    return [tidy(total(pieces)) for pieces in groups.values()]


def raise_sides(context: Context, goal: Relation) -> Iterator[Reduction]:
    """Puts the positive terms on one side and the negative on the other, and raises both."""
    degrees = [(root_of(atom) or (atom, 0))[1] for atom in compound_atoms(goal.gap)]
    if not 2 <= (degree := lcm(*degrees)) <= MAX_ROOT_DEGREE:
        return
    groups = _by_root_monomial(goal.gap)
    above = [each for each in groups if context.samples.allow(positive(each, False))]
    below = [each for each in groups if context.samples.allow(Relation(each, "<=", ZERO))]
    if not 2 <= len(groups) == len(above) + len(below) <= 4 or not (above and below):
        return
    large, small = total(above), tidy(-total(below))
    raised = Relation(power_of(large, degree), goal.op, power_of(small, degree))
    if len(_by_root_monomial(root_remainder(context, raised.gap)[0])) >= len(groups):
        return
    if degree == 2:
        wanted = [*(positive(each, False) for each in above), raised]
        yield _by_squares(context, goal, large, -small, wanted)
        return
    share = ONE / power_quotient(large, small, degree)
    subgoals = [(context, each) for each in (positive(large, True), positive(small, False), raised)]
    yield Reduction(subgoals, lambda p: summed(context, goal, [part(share, p[2])], p[:2]))


def square_out(context: Context, goal: Relation) -> Iterator[Reduction]:
    """The gap is a + b sqrt(g). The part that is not negative must have the larger square."""
    if not all(map(root_of, compound_atoms(goal.gap))):
        return
    outermost_first = sorted(atoms(goal.gap), key=lambda atom: -atom.depth)
    for atom in (each for each in outermost_first if is_call(each, "sqrt")):
        if len(row := coefficients(goal.gap, atom)) != 2 or not (
            atom.variables or not goal.variables
        ):
            continue
        rooted, mixed = row[1] * atom, []
        for large, other, sign in ((row[0], rooted, row[0]), (rooted, row[0], row[1])):
            squares = Relation(large**TWO, goal.op, other**TWO)
            if not context.samples.allow(positive(sign, False)):
                mixed += [sign] if 1 in context.samples.signs(sign) else []
            elif context.samples.allow(squares):
                yield _by_squares(context, goal, large, other, [positive(sign, False), squares])
                break
        else:
            for sign in sorted(mixed, key=lambda each: each.size)[:1]:
                yield from filter(None, [split_on(context, goal, positive(sign, False))])


def _by_squares(
    context: Context, goal: Relation, large: Term, other: Term, wanted: list[Relation]
) -> Reduction:
    claim = Relation(large, goal.op, tidy(-other))
    return Reduction(
        [(context, each) for each in wanted], lambda p: from_squares(context, claim, *p)
    )


def take_logarithms(context: Context, goal: Relation) -> Iterator[Reduction]:
    """The gap is a + b exp(g)^n, with a and b of opposite signs."""
    exponentials = [atom for atom in atoms(goal.gap) if is_call(atom, "exp")]
    exponentials = [atom for atom in exponentials if atom.variables or not goal.variables]
    for atom in sorted(exponentials, key=lambda each: -each.size):
        low, *middle, high = as_polynomial(goal.gap, atom)
        if any(each != ZERO for each in middle):
            continue
        grown = high * power_of(atom, len(middle) + 1)
        for large, small in ((grown, negated(low)), (low, negated(grown))):
            if not context.samples.allow(positive(large, True)):
                continue
            if context.samples.allow(positive(small, True)):
                yield _by_logarithms(context, goal, tidy(large), tidy(small))
            elif 1 in context.samples.signs(small):
                factor = negated(low if large is grown else high)
                yield from filter(None, [split_on(context, goal, Relation(factor, "<=", ZERO))])


def _by_logarithms(context: Context, goal: Relation, large: Term, small: Term) -> Reduction:
    ratio = tidy(large / small)
    logarithm = Relation(call("log", ratio), goal.op, ZERO)

    def build(proofs: list[Known]) -> Known:
        lifted = through(context, "exp", logarithm, *proofs)
        unit = using(context, "exp-zero", {})
        above_one = rewriting(
            context, Relation(ratio, goal.op, ONE), [undone(context, logarithm.left), unit], lifted
        )
        return summed(context, goal, [part(small, above_one)], proofs[:1])

    wanted = [positive(small, True), positive(large, True), logarithm]
    return Reduction([(context, each) for each in wanted], build)


def exponentiate(context: Context, goal: Relation) -> Iterator[Reduction]:
    """The gap is a + b log(g). Worth it where exp(a/b) takes other logarithms away too."""
    logarithms = [atom for atom in atoms(goal.gap) if is_call(atom, "log") and atom.variables]
    for atom in sorted(logarithms, key=lambda each: -each.depth)[:1]:
        if len(row := coefficients(goal.gap, atom)) != 2:
            continue
        value = tidy(-row[0] / row[1])
        rows = [coefficients(value, other) for other in logarithms if other != atom]
        if not all(len(each) == 2 and constant(each[1]) is not None for each in rows):
            continue
        if (rows or atom.depth > 3) and (sign := context.sign(row[1], strict=True)):
            yield _by_exponentials(context, goal, atom, value, sign)


def _by_exponentials(
    context: Context, goal: Relation, atom: Term, value: Term, sign: Known
) -> Reduction:
    op = goal.op if direction(sign) > 0 else REVERSED[goal.op]
    lifted = Relation(atom.args[0], op, call("exp", value))

    def build(proofs: list[Known]) -> Known:
        lowered = through(context, "log", lifted, *proofs)
        plain = rewriting(
            context, Relation(atom, op, value), [undone(context, lifted.right)], lowered
        )
        return multiple(context, goal, plain, [sign])

    return Reduction([(context, lifted)], build)
