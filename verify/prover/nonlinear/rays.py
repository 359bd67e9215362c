"""Points for fitting, where no variable is negative: spread out, and near the tight ones."""

from itertools import product as pairs
from random import Random
from typing import NamedTuple

from flint import arb

from ...kernel.terms import Relation, Term, variable
from ..context import Context
from ..known import positive
from ..lemmas import premises_of
from ..numeric import Ball, Samples
from ..polynomials import quotient
from .system import Ring, by_degree

STEP = 1e-10
_NEARLY_ZERO = 1e-60
_SPREAD_COUNT = 260
_MAX_TIGHT = 8
_FEWEST = 40
Ray = list[Ball]


class Spread(NamedTuple):
    """The last rows are tight points, each followed by one that is a `STEP` away."""

    samples: Samples
    plain_count: int
    centre: Samples  # where all variables are equal; empty unless the goal is tight there


def spread_for(context: Context, goal: Relation) -> Spread | None:
    """None unless the premises are about the goal's variables alone, and none can be negative."""
    names, premises = sorted(goal.variables), premises_of(context)
    if len(names) < 2 or any(each.variables - goal.variables for each in premises):
        return None
    if not all(context.scope.evident(positive(variable(name), False)) for name in names):
        return None
    points = context.once(("spread", goal), lambda: _spread(goal, premises, names))
    return points if points.plain_count >= _FEWEST else None


def _spread(goal: Relation, premises: list[Relation], names: list[str]) -> Spread:
    random, count = Random(0), len(names)
    surfaces = [found for each in premises if (found := _surface(each))]
    equations = [each for each in surfaces if each[0].op == "="]

    def placed(rays: list[Ray], surface: tuple[Relation, Term, int] | None) -> Samples:
        samples = Samples(len(rays), {n: [ray[k] for ray in rays] for k, n in enumerate(names)})
        if surface is None:
            return samples
        scales = [value.root(surface[2]) for value in samples.values(surface[1])]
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

    patterns = [
        [arb(level or _NEARLY_ZERO) for level in levels]
        for levels in (
            pairs((1, 0, 2), repeat=count)
            if count <= 4
            else ([1] * ones + [0] * (count - ones) for ones in range(count, 0, -1))
        )
        if 1 in levels
    ]
    main = next(iter(equations or surfaces), None)
    corners = placed(patterns, main)
    margins = corners.margins(goal)
    tight = [row for row in admitted(corners) if abs(margins[row]) < 1e-12][:_MAX_TIGHT]
    rays = list(patterns)
    for _ in range(_SPREAD_COUNT):
        width = random.choice((0.4, 1, 1, 2, 4))
        rays.append([arb(random.gauss(0, width)).exp() for _ in names])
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


def _surface(premise: Relation) -> tuple[Relation, Term, int] | None:
    """For a premise between two homogeneous sides: a power of the scale that makes them equal."""
    atoms, top, _ = quotient(premise.gap)
    if any(atom.args for atom in atoms) or len(sides := by_degree(top)) != 2:
        return None
    (low_degree, low), (high_degree, high), ring = *sides.items(), Ring(atoms)
    return premise, ring.term(-low) / ring.term(high), high_degree - low_degree
