"""Bounds each hard term of a sum by a quotient of polynomials, and then proves the sum of those.

With a constant denominator this is the tangent-line trick. The coefficients are fitted at sample
points. Terms that a rotation of the variables turns into each other share one bound, and one lemma.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, permutations
from math import lcm
from typing import NamedTuple

from ...kernel.terms import ONE, ZERO, Relation, Term, variable
from ..context import Context
from ..known import Known, part, positive, summed
from ..lemmas import lemma, premises_of, statement_in
from ..numeric import Ball, Samples, fraction
from ..polynomials import (
    compound_atoms,
    expanded,
    factored,
    is_call,
    is_zero,
    power_of,
    product,
    quotient,
    root,
    root_of,
    tidy,
    total,
)
from .fitting import short_solution
from .rays import Spread, spread
from .symmetry import Prover, Symmetry, symmetry_of

_FEW_VARIABLES = 4
_MAX_COEFFICIENTS = 32
_MAX_FAILURES = 3
_MAX_DEGREE = 4  # of the denominator
Rotation = dict[str, Term]


class _Family(NamedTuple):
    """A term, and the rotations that give each term of its kind."""

    term: Term
    rotations: list[Rotation]
    unit: Term = ONE  # a root that its bound has as a factor


class _Shape(NamedTuple):
    """What the denominator, and each family's numerator, are combinations of."""

    below: list[Term]
    above: list[list[Term]]


def by_tangents(context: Context, goal: Relation, prove: Prover) -> Known | None:
    names, premises = sorted(goal.variables), premises_of(context)
    if len(names) < 2 or any(each.variables - goal.variables for each in premises):
        return None
    if not all(context.scope.evident(positive(variable(name), False)) for name in names):
        return None
    terms, symmetry = list(_summands(goal.gap)), symmetry_of(context, goal)
    hard = [each for each in terms if _root_degree(each) > 1]
    if not hard and symmetry:
        hard = [each for each in terms if _is_curved(each) and not _is_fixed(each, symmetry)]
    families = _families(hard, symmetry.rotations() if symmetry else [{}])
    if len(hard) < 2 or not families:
        return None
    rest = total([each for each in terms if each not in hard])
    points, whole = spread(goal, premises, names), total([*map(variable, names)])
    if points.plain_count < 40:
        return None
    degrees = [_degree(each.term, points.samples) for each in families]
    families = [
        _with_unit(each, d, whole, points.centre) for each, d in zip(families, degrees, strict=True)
    ]
    failures = 0
    for shape in _shapes(families, degrees, names, symmetry, points.samples):
        if len(shape.below) + sum(map(len, shape.above)) > _MAX_COEFFICIENTS:
            continue
        rows = _conditions(families, rest, shape, points)
        weights = short_solution(rows, len(shape.below), context.workspace.clock.tick)
        if weights:
            known = _proof(context, goal, families, rest, shape, weights, prove)
            if known or (failures := failures + 1) == _MAX_FAILURES:
                return known
    return None


def _summands(term: Term) -> Iterator[Term]:
    """Multiplies out only the factors that hold no root."""
    match term.op, term.args:
        case "add", args:
            yield from (each for arg in args for each in _summands(arg))
        case "neg", (inner,):
            yield from (-each for each in _summands(inner))
        case "mul" | "div", (left, right) if _root_degree(left) > 1 == _root_degree(right):
            yield from (Term(term.op, (each, right)) for each in _summands(left))
        case "mul", (left, right) if _root_degree(left) == 1 < _root_degree(right):
            yield from (left * each for each in _summands(right))
        case _:
            yield term


def _root_degree(term: Term) -> int:
    roots = (atom for atom in term.subterms() if atom.op in ("call", "pow") and atom.variables)
    return lcm(*[found[1] for atom in roots if (found := root_of(atom))])


def _is_curved(term: Term) -> bool:
    _, top, bottom = quotient(term)
    return bool(top.total_degree() > 2 or not bottom.is_one())


def _is_fixed(term: Term, symmetry: Symmetry) -> bool:
    return is_zero(term.substitute(symmetry.rotations()[1]) - term)


def _families(terms: list[Term], rotations: list[Rotation]) -> list[_Family] | None:
    left, found = [tidy(each) for each in terms], []
    for term in terms:
        if tidy(term) in left:
            images = {tidy(term.substitute(each)): each for each in reversed(rotations)}
            if any(image not in left for image in images):
                return None
            for image in images:
                left.remove(image)
            found.append(_Family(term, list(images.values())[::-1]))
    return found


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


def _with_unit(family: _Family, degree: Fraction | None, whole: Term, centre: Samples) -> _Family:
    """Over its unit, a term has a whole degree, and a rational value at the centre."""
    order = _root_degree(family.term)
    radicand = [(whole, int((degree or 0) % 1 * order))]
    scale: Fraction | None = Fraction(1)
    for value in centre.values(family.term / root(product(Fraction(1), radicand), order)):
        scale = Fraction(1) if _short(value) is not None else _short(abs(value) ** order)
    inside = product(scale or Fraction(1), radicand)
    return family if inside == ONE else family._replace(unit=root(inside, order))


def _shapes(
    families: list[_Family],
    degrees: list[Fraction | None],
    names: list[str],
    symmetry: Symmetry | None,
    samples: Samples,
) -> Iterator[_Shape]:
    """From the simplest."""
    owns = [sorted(each.term.variables) for each in families]
    if all(len(own) < len(names) for own in owns):
        for top in (1, 2):
            yield _Shape([ONE], [_monomials([*map(variable, own), ONE], top) for own in owns])
    whole, few = total([*map(variable, names)]), len(names) <= _FEW_VARIABLES
    group = _group(symmetry) if few else [{}]
    keeping = [[g for g in group if is_zero(f.term.substitute(g) - f.term)] for f in families]

    def shape(low: int, lifts: list[int], pad: list[Term], rich: bool) -> _Shape:
        below = _monomials([*map(variable, names), *pad], low) if few else [power_of(whole, low)]
        above = []
        for family, own, lift, moves in zip(families, owns, lifts, keeping, strict=True):
            bases = [*map(variable, names), *pad] if few else [*map(variable, own), whole, *pad]
            above.append(_symmetrised(_monomials(bases, low + lift), moves))
            if rich and (carrier := _carrier(family)):
                degree = _degree(carrier, samples)
                room = low + lift - int(lift if degree is None else degree)
                above[-1] += [carrier * m for m in _symmetrised(_monomials(bases, room), moves)]
        return _Shape(_symmetrised(below, group), above)

    # A term that is not homogeneous may be so in effect, under a constraint.
    guesses = [[int(guess if d is None else d // 1) for d in degrees] for guess in (0, 1)]
    kinds: list[tuple[list[int], list[Term]]] = [(guesses[0], [])]
    if None in degrees:
        kinds += [(guesses[1], []), ([1] * len(families), [ONE])]
    for rich in (False, True) if any(map(_carrier, families)) else (False,):
        for low in range(_MAX_DEGREE + 1):
            yield from (
                shape(low, lifts, pad, rich) for lifts, pad in kinds if low + min(lifts) >= 0
            )


def _carrier(family: _Family) -> Term | None:
    """The term with its square root squared, which shares its zeros and poles."""
    roots = [pair for pair in factored(family.term).factors if is_call(pair[0], "sqrt")]
    varying = [atom for atom, power in roots if atom.variables and abs(power) == 1]
    if len(varying) != 1 or len(compound_atoms(family.term)) != 1:
        return None
    others = [pair for pair in factored(family.term).factors if pair[0].variables]
    return tidy(product(Fraction(1), others).replace(varying[0], varying[0].args[0]))


def _group(symmetry: Symmetry | None) -> list[Rotation]:
    if symmetry and symmetry.full:
        images = permutations(map(variable, symmetry.names))
        return [dict(zip(symmetry.names, each, strict=True)) for each in images]
    return symmetry.rotations() if symmetry else [{}]


def _monomials(bases: Sequence[Term], degree: int) -> list[Term]:
    chosen = combinations_with_replacement(bases, degree) if degree >= 0 else ()
    return [
        product(Fraction(1), [(base, each.count(base)) for base in bases if base != ONE])
        for each in chosen
    ]


def _symmetrised(monomials: list[Term], group: list[Rotation]) -> list[Term]:
    if len(group) == 1:
        return monomials
    orbits = ({expanded(each.substitute(move)) for move in group} for each in monomials)
    return list(dict.fromkeys(total(sorted(orbit, key=str)) for orbit in orbits))


def _conditions(
    families: list[_Family], rest: Term, shape: _Shape, points: Spread
) -> list[list[float]]:
    """Each is a row of terms, one for each coefficient, whose weighted sum must not be negative."""
    conditions, last = [], [rest * each for each in shape.below]
    for family, above in zip(families, shape.above, strict=True):
        own = [family.term * each for each in shape.below] + [ZERO] * (len(last) - len(shape.below))
        conditions.append(own + [-(family.unit * each) for each in above])
        if _root_degree(family.term) % 2 == 0 and 1 in points.samples.signs(family.term):
            conditions.append(own + [family.unit * each for each in above])  # it will be squared
        for each in above:
            last.append(family.unit * total([each.substitute(move) for move in family.rotations]))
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
    families: list[_Family],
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
        parts += [
            part(ONE, found.used(context, claim.substitute(at), at)) for at in family.rotations
        ]
        every = total([above.substitute(at) for at in family.rotations])
        every = expanded(every) if quotient(every).bottom.is_one() else every
        bounds.append(_quotient(family.unit, every, below))
    known = prove(context, positive(total([*bounds, rest]), 0 not in goal.signs))
    return known and summed(context, goal, [*parts, part(ONE, known)])


def _quotient(unit: Term, above: Term, below: Term) -> Term:
    return (above if unit == ONE else unit * above) / below
