"""Shows a polynomial's sign: by its factors, by removing equations and roots, and then by cells."""

from collections.abc import Iterator, Sequence
from math import prod

from ...kernel.terms import Relation
from ..known import Known, summed
from ..polynomials import Poly, safe_factors
from ..simplex import Rational
from .bounding import at_bounds, between_ends, by_one_fact, projected
from .cases import by_cells
from .eliminating import (
    Removal,
    after,
    completing_square,
    eliminating,
    forced_elimination,
    linear_in,
)
from .homogenising import homogenised
from .quadratics import by_quadratics
from .raising import raising
from .rationalising import spoils_bounds, suits, varying_roots, without_roots
from .ratios import by_ratios
from .scaling import by_scaling
from .squares import by_squares
from .subdivision import subdivision
from .system import Effort, Fact, System, by_power, places

_FEW_CUTS, _MAX_CUTS = 3, 80
Factors = list[tuple[Poly, int]]


def reduced_to_cells(system: System, goal: Poly, strict: bool) -> Known | None:
    # Factoring first would undo the squaring of a root.
    if forced := forced_elimination(system, goal):
        return eliminating(system, goal, strict, *forced)
    return by_factors(system, system.claim(goal, strict), goal, system.ring.one)


def by_factors(system: System, claim: Relation, top: Poly, bottom: Poly) -> Known | None:
    strict, ring = 0 not in claim.signs, system.ring
    system.allowance.spend(10 + len(top))
    if top.is_zero():
        return None if strict else summed(system.context, claim, [])
    above = sorted(safe_factors(top)[1], key=lambda pair: (pair[0].total_degree(), len(pair[0])))
    main = next((base for base, power in reversed(above) if power % 2), None)
    outside: Factors = []
    needs = []
    for base, power in [*((base, -power) for base, power in safe_factors(bottom)[1]), *above]:
        if base is main or (power % 2 == 0 and not (strict and power > 0)):
            outside.append((base, int(power - power % 2)))
        elif power > 0 and forced_elimination(system, base):
            continue  # an equation may make it 0, and then either sign would be found
        elif sign := system.sign_of(base, strict or power < 0):
            outside.append((sign.side * base, int(power)))
            needs.append(sign.known)
        elif power < 0:
            return None
        elif not strict:
            outside.append((base, int(power - 1)))
    if strict and main is not None:
        outside = [pair for pair in outside if pair[0] is not main]
    core = top * prod(base**-power for base, power in outside if power < 0)
    core /= bottom * prod(base**power for base, power in outside if power > 0)
    if core.is_constant():
        if core.leading_coefficient() > 0:
            return summed(system.context, claim, [ring.part([(core, 1), *outside])], needs)
        return None
    known = next(filter(None, _attempts(system, core, strict)), None)
    if known is None or known.relation == claim:
        return known
    return system.following(claim, ring.part(outside), known, (), needs)


def _attempts(system: System, goal: Poly, strict: bool) -> Iterator[Known | None]:
    if forced := forced_elimination(system, goal):
        yield eliminating(system, goal, strict, *forced)
        return
    if system.for_signs:
        yield _by_cells(system, goal, strict, _strongest(system.near(goal)), _FEW_CUTS)
        return
    system, own = _without_idle_roots(system, goal), places(goal)
    facts = _strongest(system.near(goal))
    linear = [fact for fact in facts if fact.poly.total_degree() == 1 and not fact.is_equation]
    curved = [fact for fact in facts if fact not in linear]
    rooted = [fact for fact in curved if fact.root in own]
    free = own.difference(*(fact.places for fact in facts))
    yield completing_square(system, goal, strict, free)
    yield by_one_fact(system, goal, strict, curved)
    inner = [fact for fact in linear if fact.places <= own]
    if rooted or varying_roots(facts):
        yield _by_cells(system, goal, strict, inner, 0)
        yield from at_bounds(system, goal, strict, facts, plainly=True)
    removals: list[Removal] = []
    for removals in _root_removals(system, goal):
        yield after(removals, goal, lambda rest, reduced: rest.nonnegative(reduced, strict))
    # A change of variables loses nothing, so a quick search does not start again without it.
    if removals and not system.effort and not varying_roots(removals[-1].rest.facts):
        return
    if rooted:
        yield from by_quadratics(system, goal, strict, curved)
        yield from raising(system, goal, strict, rooted)
    elif curved:
        yield _by_cells(system, goal, strict, system.having(linear).near(goal), 1)
        if (smaller := projected(near := system.having(facts), goal)) is not near:
            yield smaller.nonnegative(goal, strict)
            if not system.effort:
                return
        yield from _with_curved_facts(system, goal, strict, facts, curved)
    else:
        if len(own) > 2:
            yield _by_cells(system, goal, strict, linear, 0)
            yield between_ends(system, goal, strict) if len(own) > 3 else None
            yield by_scaling(system, goal, strict, facts)
        if len(inner) < len(linear):
            yield _by_cells(system, goal, strict, inner, _FEW_CUTS)
        yield _by_cells(system, goal, strict, linear, _MAX_CUTS)
    for equation in (fact for fact in curved if fact.is_equation):
        for place in _loosest(equation, linear) if not rooted or equation in rooted else ():
            yield eliminating(system, goal, strict, equation, place)
    bounds = curved or (linear if len(own) > 3 else [])
    yield from at_bounds(system, goal, strict, bounds, plainly=False)
    # A variable that a hypothesis such as x^2 = 2 defines is no root term, and cells can take it.
    if not any(system.ring.unknowns[fact.root].args for fact in rooted if fact.root is not None):
        yield from (by_ratios(system, goal, strict, f.poly) for f in curved if not f.is_equation)
        if curved:
            yield _by_cells(system, goal, strict, facts, _MAX_CUTS if system.effort else _FEW_CUTS)
        yield completing_square(system, goal, strict, own - free)


def _with_curved_facts(
    system: System, goal: Poly, strict: bool, facts: list[Fact], curved: list[Fact]
) -> Iterator[Known | None]:
    yield from at_bounds(system, goal, strict, curved, plainly=True)
    yield _by_cells(system, goal, strict, facts, 0)
    yield from by_quadratics(system, goal, strict, curved)
    yield between_ends(system, goal, strict)
    if not any(fact.is_equation for fact in curved):
        yield by_scaling(system, goal, strict, facts)
    own = places(goal)
    yield from (homogenised(system, goal, strict, fact) for fact in curved if fact.places == own)


def _root_removals(system: System, goal: Poly) -> Iterator[list[Removal]]:
    near = system.having(system.near(goal))
    if not system.raised and varying_roots(near.facts) and suits(near, goal):
        ways = (False, True) if spoils_bounds(near) else (False,)
        yield from filter(None, (without_roots(near, apart) for apart in ways))


def _strongest(facts: list[Fact]) -> list[Fact]:
    """Of inequalities that differ only in their constants, keeps the one that says most."""
    best: dict[object, tuple[tuple[Rational, bool], Fact]] = {}
    for fact in facts:
        poly = fact.poly / abs(fact.poly.leading_coefficient())
        constant = poly[(0,) * poly.context().nvars()]
        key = fact if fact.is_equation else str(poly - constant)
        slack = constant, not fact.known.strict
        if key not in best or slack < best[key][0]:
            best[key] = slack, fact
    return [fact for _, fact in best.values()]


def _loosest(equation: Fact, linear: Sequence[Fact]) -> list[int]:
    """The unknown to solve for, if any. The fewer facts bound it from above, the better."""

    def cost(place: int) -> tuple[int, int]:
        caps = sum(fact.poly.derivative(place).leading_coefficient() < 0 for fact in linear)
        return equation.poly.derivative(place).total_degree(), caps

    return sorted(linear_in(equation), key=cost)[:1]


def _without_idle_roots(system: System, goal: Poly) -> System:
    """The equation of a root that nothing else mentions says only what its radicand's sign does."""
    for fact in system.facts:
        if fact.root is not None:
            others = (f.poly for f in system.facts if f is not fact and len(f.poly) > 1)
            is_alone = all(poly.degrees()[fact.root] <= 0 for poly in (goal, *others))
            if is_alone and (
                system.ring.unknowns[fact.root].args or _is_solvable(system, fact, fact.root)
            ):
                return _without_idle_roots(system.without(fact), goal)
    return system


def _is_solvable(system: System, equation: Fact, place: int) -> bool:
    """Whether the linear facts show that some x meets x^n = r, and has the sign that it needs."""
    low, *middle, high = by_power(equation.poly, place)
    own = [fact for fact in system.facts if fact.places == {place} and fact is not equation]
    if any(middle) or not high.is_constant() or any(fact.floor != 0 for fact in own):
        return False
    return bool(system.linear.nonnegative(-low / high, any(fact.known.strict for fact in own)))


def _by_cells(
    system: System, goal: Poly, strict: bool, facts: Sequence[Fact], cuts: int
) -> Known | None:
    squares = system.effort == Effort.SQUARES and cuts == _MAX_CUTS
    if tree := subdivision(system, goal, strict, facts, _FEW_CUTS if squares else cuts):
        return by_cells(system, goal, strict, tree)
    return by_squares(system, goal, strict, facts) if squares else None
