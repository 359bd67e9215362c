"""Removes an unknown by the inequalities that bound it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from math import prod
from typing import NamedTuple

from ...kernel.terms import ONE
from ..cases import branches, by_cases
from ..known import Known, part
from ..polynomials import Poly
from .eliminating import leading_sign, lifted, linear_in, modulo, rewritten, with_scale
from .signs import stripped, with_signs
from .system import Fact, Sign, System, places


def by_one_fact(system: System, goal: Poly, strict: bool, facts: list[Fact]) -> Known | None:
    """A multiple of one fact takes away a term that may be negative, and the rest is easy."""
    wanted = _doubtful_term(system, goal)
    for fact in (each for each in facts if wanted and not each.is_equation):
        if (own := _doubtful_term(system, fact.poly)) is None:
            continue
        share, excess = divmod(wanted, own)
        if not excess and system.is_plain(share, False):
            is_strict = fact.known.strict and system.is_plain(share, True)
            rest = goal - share * fact.poly
            if len(rest) <= len(goal) and (
                known := system.linear.nonnegative(rest, strict and not is_strict)
            ):
                claim, multiple = (
                    system.claim(goal, strict),
                    system.ring.part([(share, 1)], fact.known),
                )
                return system.following(
                    claim, part(ONE), known, [multiple], system.plain_needs(share)
                )
    return None


def _doubtful_term(system: System, poly: Poly) -> Poly | None:
    terms = (poly.context().term(value, powers) for powers, value in poly.terms())
    return next((each for each in terms if not system.is_plain(each, False)), None)


def at_bounds(
    system: System, goal: Poly, strict: bool, facts: list[Fact], plainly: bool
) -> Iterator[Known | None]:
    """Plainly means: only an unknown that is linear in the goal, and that one fact ties."""
    degrees = goal.degrees()
    ties = Counter(k for fact in system.near(goal) if len(fact.places) > 1 for k in fact.places)

    def cost(place: int) -> tuple[int, bool]:
        return ties[place], place in system.signs

    options = [
        (fact, place)
        for fact in facts
        if not fact.is_equation
        for place in sorted((k for k in linear_in(fact) if degrees[k] > 0), key=cost)[:2]
        if not plainly or degrees[place] == ties[place] == 1 < len(fact.places)
    ]
    for fact, place in sorted(options, key=lambda option: cost(option[1])):
        yield _at_bound(system, goal, strict, fact, place, plainly and place in system.signs)


def _at_bound(
    system: System, goal: Poly, strict: bool, fact: Fact, place: int, cheaply: bool
) -> Known | None:
    """The fact bounds the unknown, and the goal is least at that bound.

    Cheaply means that the linear facts alone must show this.
    """
    if cheaply:
        others, sign = system.linear, system.linear.sign_of(fact.poly.derivative(place), True)
    else:
        others, sign = system.without(fact).hasty, leading_sign(system, fact, place)
    if sign is None:
        return None
    reduced, factor = modulo(goal, sign.side * fact.poly, place)
    if any(point.refutes(reduced) for point in system.points()):
        return None
    excess = (factor[0] ** factor[1] * goal - reduced) / fact.poly
    if (slope := others.nonnegative(excess, False)) is None:
        return None
    facts: list[Fact | None] = []
    for other in system.without(fact).facts:
        weight = -sign.side * other.poly.derivative(place)
        if weight.is_zero() or other.is_equation:
            facts.append(other)
        elif weight.is_constant() and weight.leading_coefficient() > 0:
            facts.append(rewritten(system, other, fact, place, sign))
    if (known := with_scale(system, facts, factor[0], sign).nonnegative(reduced, strict)) is None:
        return None
    return lifted(system, goal, known, reduced, factor, fact, [sign.known, slope])


class _Bound(NamedTuple):
    fact: Fact
    slope: Sign  # of the unknown's coefficient


def _bounds(system: System, place: int) -> tuple[list[_Bound], list[_Bound]] | None:
    """The lower and the upper ones, if each fact about the unknown is one."""
    own = [fact for fact in system.facts if place in fact.places]
    if any(fact.is_equation or fact.poly.degrees()[place] > 1 for fact in own):
        return None
    sides: dict[int, list[_Bound]] = {1: [], -1: []}
    for fact in own:
        if (slope := system.linear.sign_of(fact.poly.derivative(place), True)) is None:
            return None
        sides[slope.side].append(_Bound(fact, slope))
    return sides[1], sides[-1]


def _without(system: System, place: int, lower: list[_Bound], upper: list[_Bound]) -> System:
    """What remains is that each lower bound is below each upper one."""
    facts: list[Fact | None] = [fact for fact in system.facts if place not in fact.places]
    for (low, rise), (high, fall) in product(lower, upper):
        weights = {low: -high.poly.derivative(place), high: low.poly.derivative(place)}
        poly = sum(weight * fact.poly for fact, weight in weights.items())
        parts = [system.ring.part([(weight, 1)], fact.known) for fact, weight in weights.items()]
        model = low if low.known.strict else high
        facts.append(stripped(system, system.derived(model, poly, parts, [rise.known, fall.known])))
    return with_signs(system.having(filter(None, facts)))


def projected(system: System, goal: Poly) -> System:
    """Without the unknowns that the goal lacks, as long as no more facts come than go."""
    for place in sorted(set().union(*(fact.places for fact in system.facts)) - places(goal)):
        if (bounds := _bounds(system, place)) and prod(map(len, bounds)) <= sum(map(len, bounds)):
            return projected(_without(system, place, *bounds), goal)
    return system


def between_ends(system: System, goal: Poly, strict: bool) -> Known | None:
    """A goal that is linear in an unknown holds between two bounds at which it holds."""
    system = system.having(f for f in system.facts if len(f.poly) > 1 or len(f.places) == 1)
    for place in (k for k, degree in enumerate(goal.degrees()) if degree == 1):
        if (bounds := _bounds(system, place)) and len(bounds[0]) == len(bounds[1]) == 1:
            rest = _without(system, place, *bounds)
            return _at_ends(rest, goal, strict, place, (bounds[0][0], bounds[1][0]))
    return None


def _at_ends(
    rest: System, goal: Poly, strict: bool, place: int, ends: tuple[_Bound, _Bound]
) -> Known | None:
    """The lower end serves where the goal rises, and the upper one where it falls."""
    slope = goal.derivative(place)

    def at(end: _Bound, system: System, direction: Known) -> Known | None:
        fact, (side, sign) = end
        reduced, factor = modulo(goal, side * fact.poly, place)
        known = rest.nonnegative(reduced, strict)
        if known is None and strict and fact.known.strict and direction.strict:
            known = rest.nonnegative(reduced, False)
        found = known and lifted(system, goal, known, reduced, factor, fact, [sign, direction])
        return found and replace(found, relation=system.claim(goal, strict))

    if sign := rest.linear.sign_of(slope, strict) or rest.linear.sign_of(slope, False):
        return at(ends[sign.side < 0], rest, sign.known)
    split = rest.claim(slope, False)
    rising, falling = (replace(rest, context=c) for c in branches(rest.context, split).values())
    holds = at(ends[0], rising, rising.context.hypotheses[-1])
    fails = holds and at(ends[1], falling, falling.context.hypotheses[-1])
    if holds is None or fails is None:
        return None
    return by_cases(rest.context, rest.claim(goal, strict), split, [holds, fails])
