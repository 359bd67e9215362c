"""Writes a polynomial in one unknown as a sum of terms that are plainly not negative."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import product as pairs

from ...kernel.terms import ONE, TWO, ZERO, Relation, Term, number, variable
from ..bounds import Bound, bounds_of, sides, without
from ..cases import split_on
from ..context import Context, Reduction
from ..known import Evident, Known, Part, flattened, part, positive
from ..polynomials import (
    atoms,
    coefficients,
    compound_atoms,
    constant,
    expanded,
    polynomial,
    power_of,
    tidy,
    total,
)

MAX_EXPANDED_DEGREE = 36
_Y = variable("#y")


def unknowns(context: Context, term: Term) -> list[tuple[Term, Callable[[], Context]]]:
    """The atoms to expand in, best first, each with the context that is left without it."""
    hidden = {name for atom in compound_atoms(term) for name in atom.variables}
    plain = [atom.name for atom in atoms(term) if atom.op == "variable" and atom.name not in hidden]
    order = context.region.order if len(plain) > 1 else []
    plain.sort(key=lambda name: -order.index(name) if name in order else 0)
    compound = [atom for atom in atoms(term) if atom.args and atom.variables]
    return [(atom, partial(_rest, context, atom)) for atom in (*map(variable, plain), *compound)]


def _rest(context: Context, atom: Term) -> Context:
    return context if atom.args else without(context, atom.name)


def expand(context: Context, goal: Relation) -> Iterator[Reduction]:
    """In powers of the distance from one bound, or from two (the Bernstein basis)."""
    for unknown, rest in unknowns(context, goal.gap):
        row = coefficients(goal.gap, unknown)
        if not 0 < len(row) <= MAX_EXPANDED_DEGREE + 1:
            continue
        bounds = sorted(bounds_of(context, unknown), key=lambda bound: bound.value.size)
        found = [from_bound(context, goal, row, bound, rest) for bound in bounds]
        yield from filter(None, found)
        if not any(found):
            for low, high in pairs(*sides(bounds)):
                yield from filter(None, [_between(context, goal, row, low, high, rest)])


def from_bound(
    context: Context, goal: Relation, row: Sequence[Term], bound: Bound, rest: Callable[[], Context]
) -> Reduction | None:
    shifted = polynomial(row, bound.value + _Y if bound.is_lower else bound.value - _Y)
    weights = coefficients(shifted, _Y)
    basis = [Part(Fraction(1), (), (bound.known,) * power) for power in range(len(weights))]
    return _weighted(context, goal, weights, basis, rest, [])


def _between(
    context: Context,
    goal: Relation,
    row: Sequence[Term],
    low: Bound,
    high: Bound,
    rest: Callable[[], Context],
) -> Reduction | None:
    degree, width = len(row) - 1, tidy(high.value - low.value)
    point, unit = low.value + high.value * _Y, ONE + _Y
    parts = [each * power_of(point, k) * power_of(unit, degree - k) for k, each in enumerate(row)]
    weights = coefficients(total(parts), _Y)
    if not all(context.samples.allow(positive(weight, False)) for weight in weights):
        return None
    if (wide := context.show(positive(width, True))) is None:
        return None
    scale, factors, _ = part(ONE / power_of(width, degree))
    basis = [
        Part(scale, factors, (low.known,) * power + (high.known,) * (degree - power))
        for power in range(len(weights))
    ]
    found = _weighted(context, goal, weights, basis, rest, [wide])
    if found or low.known.strict or not context.samples.allow(positive(weights[-1], True)):
        return found
    # Both ends are closed, so no one term is positive; off the lower end, the last one is.
    return split_on(context, goal, low.known.relation._replace(op="="))


def _weighted(
    context: Context,
    goal: Relation,
    weights: Sequence[Term],
    basis: Sequence[Part],
    rest: Callable[[], Context],
    needs: list[Known],
) -> Reduction | None:
    """The goal's gap is the sum of weight * basis. It remains to show the weights' signs."""
    terms = [pair for pair in zip(weights, basis, strict=True) if pair[0] != ZERO]
    if not all(context.samples.allow(positive(weight, False)) for weight, _ in terms):
        return None
    strict_at = None
    if 0 not in goal.signs:
        able = [
            position
            for position, (weight, element) in enumerate(terms)
            if all(fact.strict for fact in element.of)
            and context.samples.allow(positive(weight, True))
        ]
        if (strict_at := min(able, key=lambda k: terms[k][0].size, default=None)) is None:
            return None
    inner = rest() if any(constant(weight) is None for weight, _ in terms) else context
    subgoals = [(inner, positive(weight, k == strict_at)) for k, (weight, _) in enumerate(terms)]
    elements = [element for _, element in terms]
    return Reduction(
        subgoals, lambda p: flattened(context, goal, zip(elements, p, strict=True), needs)
    )


def complete_square(context: Context, goal: Relation) -> Iterator[Reduction]:
    """a x^2 + b x + c = ((2 a x + b)^2 + 4 a c - b^2)/(4 a)"""
    for unknown, rest in unknowns(context, goal.gap):
        row = coefficients(goal.gap, unknown)
        if len(row) % 2 == 0 or any(
            each != ZERO for k, each in enumerate(row) if k % (len(row) // 2)
        ):
            continue
        c, b, a = row[:: len(row) // 2]
        wanted = [
            positive(a, True),
            positive(expanded(number(4) * a * c - b * b), 0 not in goal.signs),
        ]
        if all(map(context.samples.allow, wanted)):
            square = tidy(TWO * a * power_of(unknown, len(row) // 2) + b) ** TWO
            yield _square_plus(context, goal, [(rest(), each) for each in wanted], square, a)


def _square_plus(
    context: Context,
    goal: Relation,
    subgoals: list[tuple[Context, Relation]],
    square: Term,
    a: Term,
) -> Reduction:
    share = part(ONE / (number(4) * a))

    def build(proofs: list[Known]) -> Known:
        unit = Known(positive(square, False), Evident(), context)
        return flattened(context, goal, [(share, unit), (share, proofs[1])], proofs[:1])

    return Reduction(subgoals, build)
