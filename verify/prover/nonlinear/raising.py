"""Removes roots, by raising both sides to a power."""

from collections.abc import Iterator
from dataclasses import replace
from math import lcm

from ...kernel.terms import ONE, TWO, Relation, number
from ..cases import branches, by_cases
from ..known import Known, part, summed
from ..orders import from_squares, power_quotient
from ..polynomials import Poly
from .system import Fact, Prover, System, grouped, small_power

_MAX_DEGREE = 6


def raising(system: System, goal: Poly, strict: bool, rooted: list[Fact]) -> Iterator[Known | None]:
    """`rooted` has the equation of each root in the goal."""
    roots = {f.root: int(f.poly.degrees()[f.root]) for f in rooted if f.root is not None}
    groups = list(grouped(goal, lambda powers: tuple(powers[k] for k in roots)).values())
    if len(groups) == 2 and 1 < (degree := lcm(*roots.values())) <= _MAX_DEGREE:
        yield by_powers(system, goal, strict, groups, degree, System.nonnegative)
    elif len(roots) <= (4 if system.effort else 2):
        for place, degree in roots.items():
            is_outermost = sum(place in fact.places for fact in rooted) == 1
            halves = _by_parity(goal, place)
            if is_outermost and degree % 2 == 0 and len(halves) == 2:
                yield by_powers(system, goal, strict, halves, 2, System.nonnegative)


def _by_parity(poly: Poly, place: int) -> list[Poly]:
    return list(grouped(poly, lambda powers: powers[place] % 2).values())


def by_powers(
    system: System, goal: Poly, strict: bool, halves: list[Poly], degree: int, prove: Prover
) -> Known | None:
    """The goal is the sum of two halves. One is not negative, and outweighs the other."""
    claim, signed = system.claim(goal, strict), []
    for large, other in (halves, halves[::-1]):
        if sign := system.nonnegative(large, degree > 2):
            if plain := system.hasty.nonnegative(other, strict):
                return summed(system.context, claim, [part(ONE, sign), part(ONE, plain)])
            if known := _outweighing(system, claim, sign, large, -other, degree, prove):
                return known
            signed.append((sign, large, other))
    for sign, large, other in signed[:1] if degree == 2 else ():
        if system.hasty.nonnegative(-other, False):
            return None
        # The other half has both signs, and needs to be outweighed only where it is negative.
        split = system.claim(other, strict)
        holds, fails = branches(system.context, split).values()
        inner = system.assuming(fails, -other)
        if known := _outweighing(inner, claim, sign, large, -other, degree, prove):
            easy = summed(holds, claim, [part(ONE, sign), part(ONE, holds.hypotheses[-1])])
            return by_cases(system.context, claim, split, [easy, known])
    return None


def _outweighing(
    system: System,
    claim: Relation,
    sign: Known,
    large: Poly,
    small: Poly,
    degree: int,
    prove: Prover,
) -> Known | None:
    needs = [sign]
    if degree > 3:
        if (own := system.nonnegative(small, False)) is None:
            return None
        needs.append(own)
    powers = small_power(large, degree) - small_power(small, degree)
    if (known := prove(system, powers, 0 not in claim.signs)) is None:
        return None
    first, second = system.ring.term(large), system.ring.term(small)
    if degree == 2:
        ordered = from_squares(system.context, Relation(first, claim.op, second), sign, known)
        return replace(ordered, relation=claim)
    # The difference of the powers, over this, is the difference. It is plainly positive.
    if degree == 3:
        share = (second + first / TWO) ** TWO + number(3) * (first / TWO) ** TWO
    else:
        share = power_quotient(first, second, degree)
    return summed(system.context, claim, [part(ONE / share, known)], needs)
