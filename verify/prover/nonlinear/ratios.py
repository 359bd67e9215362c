"""Difference substitution for products: where a b c = 1, the natural coordinates are ratios.

A chart is a list of monomials, each at least 1, of which every other monomial is a product. Facts
such as a >= b, and cases, narrow the region down to such charts.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mat

from ...kernel.terms import ONE, Relation, Term
from ..cases import branches, by_cases
from ..known import Known, Part, part, summed
from ..laurent import Monomial, over, rational, times
from ..polynomials import Poly, product
from ..simplex import Rational
from .system import Fact, Ring, System, places

_MAX_CHARTS = 8
Wall = tuple[Monomial, Fact]  # the fact says that this product of the coordinates is at least 1


class _Ratio(NamedTuple):
    powers: Monomial  # of the unknowns
    bounded: bool = False
    fact: Fact | None = None  # None where a case assumes the bound


class _Cases(NamedTuple):
    powers: Monomial
    holds: _Plan
    fails: _Plan


_Plan = _Cases | tuple[_Ratio, ...]


def _scaled(count: int, powers: Monomial) -> Monomial:
    return tuple([count * power for power in powers])


def _size(plan: _Plan) -> int:
    return _size(plan.holds) + _size(plan.fails) if isinstance(plan, _Cases) else 1


def _replacing(
    chart: tuple[_Ratio, ...], walls: list[Wall], place: int, new: Monomial, fact: Fact | None
) -> tuple[tuple[_Ratio, ...], list[Wall]]:
    """The product `new` has the coordinate at that place to the power 1 or -1."""
    powers = _scaled(0, chart[0].powers)
    for count, ratio in zip(new, chart, strict=True):
        powers = times(powers, _scaled(count, ratio.powers))
    moved = []
    for wall, source in walls:
        rest = over(wall, _scaled(count := wall[place] * new[place], new))
        moved.append(((*rest[:place], count, *rest[place + 1 :]), source))
    return (*chart[:place], _Ratio(powers, True, fact), *chart[place + 1 :]), moved


def _plans(chart: tuple[_Ratio, ...], walls: list[Wall], depth: int) -> Iterator[_Plan]:
    """A wall that cannot be used is ignored, which only makes the charts cover more."""
    free = [place for place, ratio in enumerate(chart) if not ratio.bounded]
    walls = [(w, f) for w, f in walls if any(w[k] for k in free) or min(w) < 0 < max(w)]
    options = [
        (place, wall, fact)
        for wall, fact in walls
        for place, power in enumerate(wall)
        if (abs(power) == 1 and place in free)
        or (power == 1 and not any(wall[k] for k in free) and sum(k > 0 for k in wall) == 1)
    ]
    for option in options:
        yield from _plans(*_replacing(chart, walls, *option), depth)
    if options:
        return
    if not free and not (walls and depth):
        yield chart
        return
    high, low = free[:1] * 2 or [walls[0][0].index(pick(walls[0][0])) for pick in (max, min)]
    cut = tuple([1 if k == high else -(k == low) for k in range(len(chart))])
    halves = [
        _replacing(chart, walls, k, _scaled(way, cut), None) for k, way in ((high, 1), (low, -1))
    ]
    holds, fails = (min(_plans(*half, depth - (not free)), key=_size) for half in halves)
    yield _Cases(halves[0][0][high].powers, holds, fails)


def _unit(binomial: Poly) -> Rational | None:
    """A value of all unknowns at which the two terms cancel."""
    (first, high), (second, low) = binomial.terms()
    degree, power = int(sum(first) - sum(second)), -low / high
    unit = fmpq(power.p.root(degree), power.q.root(degree)) if degree and power > 0 else fmpq(1)
    return unit if unit**degree == power else None


def by_ratios(system: System, goal: Poly, strict: bool, fact: Poly) -> Known | None:
    """If the fact compares two monomials, it sets the unit in which unknowns are measured."""
    if not system.effort or len(fact) != 2 or fact.total_degree() < 2 or not (unit := _unit(fact)):
        return None
    found = {k: system.hasty.nonnegative(system.ring.gens[k], True) for k in sorted(places(goal))}
    signs = {place: sign for place, sign in found.items() if sign}
    return (
        _in_charts(system, goal, strict, unit, signs) if 1 < len(signs) == len(found) <= 4 else None
    )


def _in_charts(
    system: System, goal: Poly, strict: bool, unit: Rational, signs: dict[int, Known]
) -> Known | None:
    """`signs` shows the goal's unknowns positive."""
    used = sorted(signs)
    unknowns = [system.ring.unknowns[place] for place in used]

    def measured(poly: Poly) -> dict[Monomial, Rational]:
        return {tuple([int(m[k]) for k in used]): v * unit ** sum(m) for m, v in poly.terms()}

    def term(powers: Monomial, scale: Rational = 1) -> Term:
        return product(rational(scale / unit ** sum(powers)), zip(unknowns, powers, strict=True))

    walls, shares = [], {}
    for fact in system.facts:
        within = fact.places <= signs.keys()
        terms = sorted(measured(fact.poly).items(), key=lambda pair: pair[1])
        if within and not fact.is_equation and len(terms) == 2 and terms[0][1] == -terms[1][1]:
            walls.append((over(terms[1][0], terms[0][0]), fact))
            shares[fact] = term(_scaled(-1, terms[0][0]), 1 / terms[1][1])
    claim, terms_of_goal = system.claim(goal, strict), measured(goal)

    def proof(inner: System, plan: _Plan) -> Known | None:
        if isinstance(plan, _Cases):
            split = Relation(term(plan.powers), ">=", ONE)
            first, second = (
                replace(inner, context=c) for c in branches(inner.context, split).values()
            )
            holds = proof(first, plan.holds)
            fails = holds and proof(second, plan.fails)
            return (
                by_cases(inner.context, claim, split, [holds, fails]) if holds and fails else None
            )
        ring, facts = Ring([term(ratio.powers) for ratio in plan]), []
        for gen, unknown, ratio in zip(ring.gens, ring.unknowns, plan, strict=True):
            bound = Relation(unknown, ">=", ONE)
            if ratio.fact:
                source = part(shares[ratio.fact], ratio.fact.known)
            else:
                source = _assumed(inner, bound, term(_scaled(-1, ratio.powers)))
            facts.append(Fact(gen - 1, summed(inner.context, bound, [source], signs.values())))
        inverse: Any = fmpq_mat([list(ratio.powers) for ratio in plan]).inv()
        rows = (fmpq_mat([list(powers) for powers in terms_of_goal]) * inverse).tolist()
        lowest = [min(column) for column in zip(*rows, strict=True)]
        shifted = [tuple(map(int, over(row, tuple(lowest)))) for row in rows]
        poly = ring.flint.from_dict(dict(zip(shifted, terms_of_goal.values(), strict=True)))
        chart = replace(inner, ring=ring, facts=tuple(facts), points=list)
        if (known := chart.nonnegative(poly, strict)) is None:
            return None
        common = product(Fraction(1), zip(ring.unknowns, map(int, lowest), strict=True))
        return inner.following(claim, part(common), known, (), signs.values())

    start = tuple(_Ratio(tuple([int(j == k) for j in used])) for k in used)
    plan = min(_plans(start, walls, 3), key=_size)
    return proof(system, plan) if _size(plan) <= _MAX_CHARTS else None


def _assumed(system: System, bound: Relation, reciprocal: Term) -> Part:
    """The bound's gap, from the case that assumes it, or assumes that the reciprocal is less."""
    cases = {known.relation: known for known in system.context.hypotheses}
    if bound in cases:
        return part(ONE, cases[bound])
    return part(bound.left, cases[Relation(reciprocal, "<", ONE)])
