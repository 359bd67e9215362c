"""Bounds each hard term of a sum by a quotient of polynomials, and then proves the sum of those.

With a constant denominator this is the tangent-line trick. The coefficients are fitted at sample
points. Terms that a rotation of the variables turns into each other share one bound, and one lemma.
"""

from collections.abc import Iterator
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from ...kernel.terms import ONE, ZERO, Relation, Term, variable
from ..context import Context
from ..known import Known, part, positive, summed
from ..lemmas import lemma, statement_in
from ..numeric import Ball, Samples, fraction
from ..polynomials import (
    expanded,
    power_of,
    product,
    quotient,
    root,
    total,
)
from .families import (
    FEW_VARIABLES,
    Family,
    families_of,
    forms,
    group_of,
    hard_and_rest,
    keeping,
    root_degree,
)
from .fitting import short_solution
from .rays import Spread, spread_for
from .symmetry import Prover, Symmetry, symmetry_of

_MAX_COEFFICIENTS = 32
_MAX_FAILURES = 3
_MAX_DEGREE = 4  # of the denominator


class _Shape(NamedTuple):
    """What the denominator, and each family's numerator, are combinations of."""

    below: list[Term]
    above: list[list[Term]]


def by_tangents(
    context: Context, goal: Relation, prove: Prover, quotients: bool = True
) -> Known | None:
    """Without quotients, each bound is a line or a parabola in its term's own variables."""
    names, symmetry = sorted(goal.variables), symmetry_of(context, goal)
    hard, others = hard_and_rest(goal.gap, symmetry)
    families = families_of(hard, symmetry.rotations() if symmetry else [{}])
    if len(hard) < 2 or not families or (points := spread_for(context, goal)) is None:
        return None
    rest, whole = total(others), total([*map(variable, names)])
    degrees = [_degree(each.term, points.samples) for each in families]
    families = [
        _with_unit(each, d, whole, points.centre) for each, d in zip(families, degrees, strict=True)
    ]
    failures = 0
    shapes = _shapes(families, degrees, names, symmetry)
    for shape in shapes if quotients else _lines(families, names):
        if len(shape.below) + sum(map(len, shape.above)) > _MAX_COEFFICIENTS:
            continue
        rows = _conditions(families, rest, shape, points)
        weights = short_solution(rows, len(shape.below), context.workspace.clock.tick)
        if weights:
            known = _proof(context, goal, families, rest, shape, weights, prove)
            if known or (failures := failures + 1) == _MAX_FAILURES:
                return known
    return None


def _short(value: Ball) -> Fraction | None:
    guess = fraction(value).limit_denominator(10**6)
    return guess if abs(fraction(value) - guess) < Fraction(1, 10**30) else None


def _degree(term: Term, samples: Samples) -> Fraction | None:
    """If the term is homogeneous."""
    few = samples.rows([samples.count // 3, samples.count // 4])
    doubled = Samples(2, {name: [2 * x for x in column] for name, column in few.columns.items()})
    ratios = [a / b for a, b in zip(doubled.values(term), few.values(term), strict=True)]
    found = {_short(each.log_base(2)) if each > 0 else None for each in ratios}
    return found.pop() if len(found) == 1 else None


def _with_unit(family: Family, degree: Fraction | None, whole: Term, centre: Samples) -> Family:
    """Over its unit, a term has a whole degree, and a rational value at the centre."""
    order = root_degree(family.term)
    radicand = [(whole, int((degree or 0) % 1 * order))]
    scale: Fraction | None = Fraction(1)
    for value in centre.values(family.term / root(product(Fraction(1), radicand), order)):
        scale = Fraction(1) if _short(value) is not None else _short(abs(value) ** order)
    inside = product(scale or Fraction(1), radicand)
    return family if inside == ONE else family._replace(unit=root(inside, order))


def _lines(families: list[Family], names: list[str]) -> Iterator[_Shape]:
    owns = [[*map(variable, sorted(each.term.variables)), ONE] for each in families]
    if all(len(own) <= len(names) for own in owns):
        yield from (_Shape([ONE], [forms(own, top, [{}]) for own in owns]) for top in (1, 2))


def _shapes(
    families: list[Family],
    degrees: list[Fraction | None],
    names: list[str],
    symmetry: Symmetry | None,
) -> Iterator[_Shape]:
    """From the simplest."""
    owns = [sorted(each.term.variables) for each in families]
    whole, few = total([*map(variable, names)]), len(names) <= FEW_VARIABLES
    group = group_of(symmetry) if few else [{}]
    kept = [keeping(family.term, group) for family in families]

    def shape(low: int, lifts: list[int], pad: list[Term]) -> _Shape:
        every, above = [*map(variable, names), *pad], []
        for own, lift, moves in zip(owns, lifts, kept, strict=True):
            bases = every if few else [*map(variable, own), whole, *pad]
            above.append(forms(bases, low + lift, moves))
        return _Shape(forms(every, low, group) if few else [power_of(whole, low)], above)

    # A term that is not homogeneous may be so in effect, under a constraint.
    guesses = [[int(guess if d is None else d // 1) for d in degrees] for guess in (0, 1)]
    kinds: list[tuple[list[int], list[Term]]] = [(guesses[0], [])]
    if None in degrees:
        kinds += [(guesses[1], []), ([1] * len(families), [ONE])]
    for low in range(_MAX_DEGREE + 1):
        yield from (shape(low, lifts, pad) for lifts, pad in kinds if low + min(lifts) >= 0)


def _conditions(
    families: list[Family], rest: Term, shape: _Shape, points: Spread
) -> list[list[float]]:
    """Each is a row of terms, one for each coefficient, whose weighted sum must not be negative."""
    conditions, last = [], [rest * each for each in shape.below]
    for family, above in zip(families, shape.above, strict=True):
        own = [family.term * each for each in shape.below] + [ZERO] * (len(last) - len(shape.below))
        conditions.append(own + [-(family.unit * each) for each in above])
        if root_degree(family.term) % 2 == 0 and 1 in points.samples.signs(family.term):
            conditions.append(own + [family.unit * each for each in above])  # it will be squared
        for each in above:
            last.append(family.unit * total(family.each(each)))
    rows = []
    for condition in (*conditions, last):
        padded = condition + [ZERO] * (len(last) - len(condition))
        values = list(zip(*map(points.samples.values, padded), strict=True))
        rows += [[float(value) for value in row] for row in values[: points.plain_count]]
        # Each bound must be exact at a tight point, so it may not fall in any direction.
        close = values[points.plain_count :] if _must_touch(condition, conditions) else []
        for at, beside in zip(close[::2], close[1::2], strict=True):
            rows.append([float(new - old) for old, new in zip(at, beside, strict=True)])
    return [row for row in rows if all(abs(value) < 1e300 for value in row)]


def _must_touch(condition: list[Term], conditions: list[list[Term]]) -> bool:
    return condition not in conditions or condition[-1].op == "neg"


def _proof(
    context: Context,
    goal: Relation,
    families: list[Family],
    rest: Term,
    shape: _Shape,
    weights: list[Fraction],
    prove: Prover,
) -> Known | None:
    whole = iter([each * lcm(*(w.denominator for w in weights)) for each in weights])

    def combined(terms: list[Term]) -> Term:
        return total([product(w, [(each, 1)]) for each, w in zip(terms, whole, strict=False) if w])

    below, parts, bounds = combined(shape.below), [], []
    for family, above in zip(families, map(combined, shape.above), strict=True):
        claim = Relation(family.term, ">=", _quotient(family.unit, above, below))
        if (found := lemma(context.workspace, statement_in(context, claim), prove)) is None:
            return None
        for at in family.rotations:
            own = {name: at[name] for name in at if name in found.statement.variables}
            parts.append(part(ONE, found.used(context, claim.substitute(at), own)))
        every = total(family.each(above))
        every = expanded(every) if quotient(every).bottom.is_one() else every
        bounds.append(_quotient(family.unit, every, below))
    known = prove(context, positive(total([*bounds, rest]), 0 not in goal.signs))
    return known and summed(context, goal, [*parts, part(ONE, known)])


def _quotient(unit: Term, above: Term, below: Term) -> Term:
    top = above if unit == ONE else unit * above
    return top if below == ONE else top / below
