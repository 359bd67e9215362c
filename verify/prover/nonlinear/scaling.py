"""Measures the unknowns in units of some of them, which then drop out.

Where L and n occur only as L/n, that quotient is one unknown.
"""

from dataclasses import replace
from fractions import Fraction
from functools import cache
from math import prod
from operator import mul

from flint import fmpq_mat, fmpz_mat

from ..known import Known
from ..laurent import over
from ..polynomials import Poly, product
from ..simplex import Rational
from .system import Fact, Point, Ring, System, places

Scalings = dict[int, list[int]]  # by the place of a unit: the weight of each unknown


def _scalings(system: System, polys: list[Poly]) -> Scalings:
    """Weights for which each of the polynomials is homogeneous."""
    degrees = polys[0].degrees()
    units = [place for place, bound in system.signs.items() if bound.shows_positive()]
    used = sorted(set().union(*map(places, polys)), key=lambda k: (k not in units, -degrees[k], k))
    steps = [over(each, first) for first, *rest in (p.monoms() for p in polys) for each in rest]
    if not steps:
        return {}
    basis, count = fmpz_mat([[step[place] for place in used] for step in steps]).nullspace()
    found = {}
    for row in fmpq_mat(basis.transpose()).rref()[0].tolist()[:count]:
        weights = {place: weight for place, weight in zip(used, row, strict=True) if weight}
        if (unit := next(iter(weights))) in units and all(each.q == 1 for each in row):
            found[unit] = [int(weights.get(place, 0)) for place in range(len(degrees))]
    # Cells make use of equal weights by themselves.
    return {} if [{row[k] for k in used} for row in found.values()] == [{1}] else found


def by_scaling(system: System, goal: Poly, strict: bool, facts: list[Fact]) -> Known | None:
    """Of the facts about one unknown, only its sign is kept."""
    ties = [fact for fact in facts if len(fact.places) > 1]
    if not (scalings := _scalings(system, [goal, *(fact.poly for fact in ties)])):
        return None
    old, ones = system.ring, dict.fromkeys(scalings, 1)
    needs = [system.signs[unit].known for unit in scalings]

    def units(poly: Poly, side: int) -> list[tuple[Poly, int]]:
        powers = poly.monomial(0)
        return [
            (old.gens[k], side * int(sum(map(mul, row, powers)))) for k, row in scalings.items()
        ]

    def measured(values: list[Rational]) -> list[Rational]:
        return [
            value / prod(values[unit] ** row[place] for unit, row in scalings.items())
            for place, value in enumerate(values)
        ]

    def points() -> list[Point]:
        usable = (each for each in system.points() if all(each.rough[unit] for unit in scalings))
        return [Point(*map(measured, each)) for each in usable]

    unknowns = [
        product(
            Fraction(1), [(term, 1), *((old.unknowns[k], -row[at]) for k, row in scalings.items())]
        )
        for at, term in enumerate(old.unknowns)
    ]
    inner = replace(system, ring=Ring(unknowns, len(old.gens)), points=cache(points))
    for place in sorted(places(goal).union(*(fact.places for fact in ties)) - scalings.keys()):
        if bound := system.signs.get(place):
            sign = system.evidently(old.gens[place], bound.shows_positive(), [bound.known])
            ties.append(Fact(old.gens[place], sign))
    inner = inner.having(
        inner.derived(f, f.poly.subs(ones), [old.part(units(f.poly, -1), f.known)], needs)
        for f in ties
    )
    known = inner.nonnegative(goal.subs(ones), strict)
    return known and system.following(
        system.claim(goal, strict), old.part(units(goal, 1)), known, (), needs
    )
