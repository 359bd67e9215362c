"""Makes roots into free unknowns, by solving the equation of each for a variable under it.

With r = sqrt(2 p L/n), the variable p is r^2 n/(2 L), and r is any number that is not negative.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from math import gcd, prod
from typing import NamedTuple

from flint import arb, ctx

from ...kernel.terms import Relation, Term, number
from ..identities import prime_powers
from ..known import Known, summed, using
from ..laurent import rational
from ..orders import undone
from ..polynomials import Poly, product, root, safe_factors
from ..simplex import Rational
from .eliminating import Removal, linear_in, removal
from .raising import by_roots
from .system import PRECISIONS, Fact, Point, Ring, System, by_power, places


class _Factor(NamedTuple):
    base: Poly
    power: int
    sign: Known  # the base is not negative


class _Root(NamedTuple):
    """The equation says: divisor * unknown^degree = divisor * scale * the factors."""

    equation: Fact
    place: int
    degree: int
    divisor: Poly
    scale: Fraction
    factors: list[_Factor]


def varying_roots(facts: Iterable[Fact]) -> dict[int, Fact]:
    """Their equations, by their places."""
    return {fact.root: fact for fact in facts if fact.root is not None and len(fact.places) > 1}


def suits(system: System, goal: Poly) -> bool:
    """Whether this does better than raising both sides to a power."""
    roots = varying_roots(system.facts)
    groups, is_tied = len(by_roots(goal, roots)), any(_is_tied(system, each) for each in roots)
    if groups <= 2 and not is_tied:
        return False
    rows = [by_power(fact.poly, place) for place, fact in roots.items()]
    bases = {str(base): base for row in rows for each in row for base, _ in safe_factors(each)[1]}
    simple = [min(places(base)) for base in bases.values() if _is_simple(base)]
    if len(set(simple)) < len(simple):  # as with x and 1 - x, of whose roots one would stay
        return max(map(len, rows)) > 3
    return is_tied or groups > 3 or len(simple) == len(bases) or max(map(len, rows)) > 3


def _is_tied(system: System, place: int) -> bool:
    """Whether a hypothesis speaks of the root."""
    return any(len(f.poly) > 1 and f.root is None and place in f.places for f in system.facts)


def _is_simple(base: Poly) -> bool:
    """Solving a longer base for a variable would make that variable's bounds curved."""
    return base.total_degree() == 1 and len(places(base)) == 1


def spoils_bounds(system: System) -> bool:
    """Whether a root is of a product, and solving it for any variable makes a bound curved."""
    roots = varying_roots(system.facts)
    bounded = {k for f in system.linear.facts if len(f.poly) > 1 for k in f.places}
    return any(len(f.places) > 2 and f.places - {k} <= bounded for k, f in roots.items())


def without_roots(system: System, apart: bool) -> list[Removal]:
    """Each removal applies to what the last one leaves. Roots that resist keep their equations.

    Apart means that each variable under a root gets a root of its own.
    """

    def remove(system: System) -> list[Removal]:
        if (step := next(filter(None, _steps(system, apart)), None)) is None:
            return []
        return [step, *remove(step.rest)] if isinstance(step, Removal) else remove(step)

    return system.once((without_roots, apart), lambda: remove(system))


def _steps(system: System, apart: bool) -> Iterator[Removal | System | None]:
    every, roots = {fact.root for fact in system.facts}, []
    for place, fact in varying_roots(system.facts).items():
        if fact.places & every == {place} and (found := _factored(system, fact, place)):
            if all(each.power % found.degree == 0 for each in found.factors):
                yield _extracted(system, found)
            else:
                roots.append(found)
    roots.sort(key=lambda each: (len(each.equation.places), -each.degree))
    for each in (each for each in roots if not apart or len(each.factors) == 1):
        yield from (removal(system, each.equation, place) for place in _solvable(system, each))
    yield from (_with_simpler_root(system, each, apart) for each in roots)


def _factored(system: System, fact: Fact, place: int) -> _Root | None:
    low, *middle, high = by_power(fact.poly, place)
    if low.is_zero() or any(middle):
        return None
    common, scale, factors = low.gcd(high), Fraction(1), []
    for poly, side in ((-low / common, 1), (high / common, -1)):
        content, powers = safe_factors(poly)
        scale *= rational(content) ** side
        for base, power in powers:
            sign = system.linear.sign_of(base, True) or system.linear.sign_of(base, side < 0)
            if sign is None:
                return None
            scale *= sign.side ** int(power)
            factors.append(_Factor(sign.side * base, side * int(power), sign.known))
    return _Root(fact, place, len(middle) + 1, high, scale, factors) if scale > 0 else None


def _solvable(system: System, found: _Root) -> list[int]:
    """The variables to solve for. The fewer facts say more of one than its sign, the better."""
    is_tied = _is_tied(system, found.place)
    usable = {k for base, *_ in found.factors if is_tied or _is_simple(base) for k in places(base)}

    def cost(place: int) -> tuple[int, int]:
        own = [each for each in system.facts if place in each.places and len(each.poly) > 1]
        return sum(not each.is_equation for each in own), len(own)

    return sorted(usable.intersection(linear_in(found.equation)), key=cost)


def _with_simpler_root(system: System, found: _Root, apart: bool) -> System | None:
    """A root that can be solved for a variable, and that leaves this one nearer to rational."""
    degree, scale = found.degree, found.scale
    left = [
        each._replace(power=each.power - degree * int(each.power / degree))
        for each in found.factors
        if each.power % degree
    ]
    if not all(_is_simple(each.base) for each in left):
        return None
    # One factor that may be 0 can be solved for, but none can be divided by.
    weak = [each for each in left if not each.sign.strict]
    if apart or len(weak) > 1 or all(abs(each.power) > 1 for each in weak or left):
        first = (weak or left)[0]
        scale, left = Fraction(1), [first._replace(power=1)]
        degree //= gcd(degree, first.power)
    wider = _with_root(system, scale, left, degree)
    return wider[0] if wider and wider[0] is not system else None


def _extracted(system: System, found: _Root) -> Removal | None:
    """From (q r)^n = c p^n to q r = c^(1/n) p."""
    fact, place, degree, divisor, scale, factors = found
    ring, unknown = system.ring, system.ring.gens[place]
    top, bottom = _fraction(ring, [each._replace(power=each.power // degree) for each in factors])
    common = divisor / bottom**degree
    own, nonzero = system.linear.nonnegative(unknown, False), system.linear.sign_of(common, True)
    if own is None or nonzero is None:
        return None
    whole = prod((p.value ** (k // degree) for p, k in prime_powers(scale)), start=Fraction(1))
    top, parts = top * whole.numerator / whole.denominator, [ring.part([(common, -1)], fact.known)]
    if scale != whole**degree:
        if (wider := _with_root(system, scale / whole**degree, [], degree)) is None:
            return None
        system, place_of_number, equation = wider
        parts.append(ring.part([(-(top**degree), 1)], equation.known))
        top *= ring.gens[place_of_number]
    x, y, r = system.ring.term(bottom * unknown), system.ring.term(top), number(degree)
    powers = summed(system.context, Relation(x**r, "=", y**r), parts, [nonzero.known])
    needs = [own, *(each.sign for each in factors), powers]
    known = using(system.context, "power-equal", {"x": x, "y": y, "r": r}, needs)
    taken = Fact(bottom * unknown - top, known)
    return removal(system.having((*system.without(fact).facts, taken)), taken, place)


def _fraction(ring: Ring, factors: list[_Factor]) -> tuple[Poly, Poly]:
    top = prod((base**power for base, power, _ in factors if power > 0), start=ring.one)
    return top, prod((base**-power for base, power, _ in factors if power < 0), start=ring.one)


def _with_root(
    system: System, scale: Fraction, factors: list[_Factor], degree: int
) -> tuple[System, int, Fact] | None:
    """With an unknown for the root of that product: the system, its place and its equation."""
    ring, signs = system.ring, [each.sign for each in factors]
    atom = root(product(scale, [(ring.term(base), power) for base, power, _ in factors]), degree)
    if (place := ring.places.get(atom)) is not None:
        return next(((system, place, fact) for fact in system.facts if fact.root == place), None)
    if (place := len(ring.unknowns)) == len(ring.gens):
        return None
    (top, bottom), unknown = _fraction(ring, factors), ring.gens[place]
    top = top * scale.numerator / scale.denominator
    wider = _widened(system, atom, top, bottom, degree)
    known = replace(undone(system.context, atom), needs=tuple(signs))
    equation = Fact(unknown**degree * bottom - top, known, place)
    if not bottom.is_one():
        equation = wider.derived(equation, equation.poly, [ring.part([(bottom, 1)], known)], signs)
    sign = Fact(unknown, wider.evidently(unknown, all(each.strict for each in signs), signs))
    return wider.having((*system.facts, equation, sign)), place, equation


def _widened(system: System, atom: Term, top: Poly, bottom: Poly, degree: int) -> System:
    """With one more unknown, whose power is top/bottom."""
    place = len(system.ring.unknowns)

    def extended(values: list[Rational], bits: int) -> list[Rational]:
        with ctx.workprec(bits):
            power = abs(top(*values) / bottom(*values))
            value = arb(power).root(degree).mid().fmpq() if power else power
        return [*values[:place], value, *values[place + 1 :]]

    def points() -> list[Point]:
        usable = [each for each in system.points() if all(bottom(*at) for at in each)]
        return [Point(*map(extended, each, PRECISIONS)) for each in usable]

    ring = Ring([*system.ring.unknowns, atom], len(system.ring.gens))
    return replace(system, ring=ring, points=cache(points))
