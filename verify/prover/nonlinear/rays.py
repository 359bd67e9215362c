"""Points for fitting: spread out, and near the tight ones."""

from itertools import product as pairs
from operator import ne
from random import Random
from typing import NamedTuple

from flint import arb, arb_poly, fmpq

from ...kernel.terms import Relation, Term, variable
from ..context import Context
from ..lemmas import premises_of
from ..numeric import Ball, Samples
from ..polynomials import quotient
from .system import Ring, by_degree

STEP = 1e-10
_TIGHT = 1e-12
_NEARLY_ZERO = 1e-60
_SPREAD_COUNT = 260
_MAX_TIGHT = 8
_FEWEST = 40
_HALVINGS, _NEWTON_STEPS = 12, 6
_UNITS = [fmpq(*pair) for pair in ((1, 1), (1, 2), (2, 1), (1, 3), (3, 1), (1, 4), (4, 1), (3, 2))]
Ray = list[Ball]


class Spread(NamedTuple):
    """The last rows are tight points, each followed by one that is a `STEP` away."""

    samples: Samples
    plain_count: int
    centre: Samples  # where all variables are equal; empty unless the goal is tight there


class _Surface(NamedTuple):
    op: str
    parts: dict[int, Term]  # homogeneous, by how far their degree exceeds the least


def spread_for(context: Context, goal: Relation) -> Spread | None:
    """None unless the premises are about the goal's variables alone."""
    names, premises = sorted(goal.variables), premises_of(context)
    if len(names) < 2 or any(each.variables - goal.variables for each in premises):
        return None
    signed = [-1 in context.scope.signs(variable(name)) for name in names]
    points = context.once(("spread", goal), lambda: _spread(goal, premises, names, signed))
    return points if points.plain_count >= _FEWEST else None


def _spread(
    goal: Relation, premises: list[Relation], names: list[str], signed: list[bool]
) -> Spread:
    random, count = Random(0), len(names)
    surfaces = [found for each in premises if (found := _surface(each))]
    equations = [each for each in surfaces if each.op == "="]

    def placed(rays: list[Ray], surface: _Surface | None) -> Samples:
        samples = Samples(len(rays), {n: [ray[k] for ray in rays] for k, n in enumerate(names)})
        if surface is None:
            return samples
        rows = zip(*map(samples.values, surface.parts.values()), strict=True)
        scales = [_scale(dict(zip(surface.parts, row, strict=True))) for row in rows]
        columns = samples.columns.items()
        return Samples(len(rays), {n: list(map(arb.__mul__, c, scales)) for n, c in columns})

    def admitted(samples: Samples) -> list[int]:
        closed = [
            each._replace(op=each.op[0] + "=") if each.op != "=" else each for each in premises
        ]
        return [row for row in samples.meeting(closed) if samples.values(goal.gap)[row].is_finite()]

    def nudged(ray: Ray, size: float) -> Ray:
        moves = [random.uniform(-1, 1) * random.choice((1, 1, 0.1)) for _ in ray]
        return [
            x + size * (abs(m) ** 3 if x < size else m) for x, m in zip(ray, moves, strict=True)
        ]

    main = next(iter(equations or surfaces), None)
    margins = placed([[arb(each)] * count for each in _UNITS], main).margins(goal)
    unit = next((u for u, m in zip(_UNITS, margins, strict=True) if abs(m) < _TIGHT), _UNITS[0])
    patterns = [
        [unit * arb(level or _NEARLY_ZERO) for level in levels]
        for levels in (
            pairs((1, 0, 2), repeat=count)
            if count <= 4
            else ([1] * ones + [0] * (count - ones) for ones in range(count, 0, -1))
        )
        if 1 in levels
    ]
    corners = placed(patterns, main)
    margins = corners.margins(goal)
    tight = [row for row in admitted(corners) if abs(margins[row]) < _TIGHT][:_MAX_TIGHT]
    rays = list(patterns)
    for _ in range(_SPREAD_COUNT):
        width = random.choice((0.4, 1, 1, 2, 4))
        signs = [random.choice((1, 1, -1)) if each else 1 for each in signed]
        rays.append([sign * arb(random.gauss(0, width)).exp() for sign in signs])
        rays.append(nudged(random.choice(patterns), random.choice((0.9, 0.5, 0.1))))
    for row, size, _ in pairs(tight, (0.2, 0.03, 0.005), range(4 * count)):
        rays.append(nudged(patterns[row], size))
    plain = placed(rays, main)
    if main and not equations:
        plain = plain.joined(placed(rays[::2], None))
    plain = plain.rows(admitted(plain))
    close = [
        each
        for row, _ in pairs(tight, range(4 * count))
        for each in (patterns[row], nudged(patterns[row], STEP))
    ]
    near = placed(close, main)
    kept = [k for row in admitted(near) if row % 2 for k in (row - 1, row)]
    return Spread(
        plain.joined(near.rows(kept)), plain.count, corners.rows([0] if 0 in tight else [])
    )


def _surface(premise: Relation) -> _Surface | None:
    """For a premise whose lower degrees have one sign and its higher ones the other."""
    atoms, top, _ = quotient(premise.gap)
    parts, ring = by_degree(top), Ring(atoms)
    signs = [sum(part.coeffs()) > 0 for part in parts.values()]
    if any(atom.args for atom in atoms) or sum(map(ne, signs, signs[1:])) != 1:
        return None
    return _Surface(premise.op, {k - min(parts): ring.term(part) for k, part in parts.items()})


def _scale(parts: dict[int, Ball]) -> Ball:
    """The positive root of the polynomial with these coefficients."""
    if len(parts) == 2:
        (_, low), (degree, high) = parts.items()
        return (-low / high).root(degree)
    poly = arb_poly([parts.get(k, 0) for k in range(max(parts) + 1)])
    root, is_rising, slope = arb(1), parts[0] < 0, poly.derivative()
    for step in range(_HALVINGS):  # of the logarithm's range
        root = (
            root * arb(2) ** (64 / 2**step * (1 if (poly(root) < 0) == is_rising else -1))
        ).mid()
    for _ in range(_NEWTON_STEPS):
        root = (root - poly(root) / slope(root)).mid()
    return root * arb(1, _NEARLY_ZERO)
