"""Removes roots, by raising both sides to a power."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from math import lcm

from ...kernel.terms import ONE, TWO, Relation, number
from ..cases import branches, by_cases
from ..known import Known, Sum, part, restated, summed
from ..orders import from_squares, power_quotient
from ..polynomials import Poly
from .system import Fact, Prover, System, grouped, small_power

_MAX_DEGREE = 6


def raising(system: System, goal: Poly, strict: bool, rooted: list[Fact]) -> Iterator[Known | None]:
    """`rooted` has the equation of each root in the goal."""
    roots = {f.root: int(f.poly.degrees()[f.root]) for f in rooted if f.root is not None}
    groups = by_roots(goal, roots)
    if len(groups) == 2 and 1 < (degree := lcm(*roots.values())) <= _MAX_DEGREE:
        yield by_powers(system, goal, strict, groups, degree, System.nonnegative)
        return
    outermost = [k for k in roots if sum(k in fact.places for fact in rooted) == 1]
    splits = [
        _by_parity(goal, place)
        for place in outermost
        if roots[place] % 2 == 0 and len(roots) <= (4 if system.effort else 2)
    ]
    if len(outermost) == len(roots) and set(roots.values()) == {2} and len(groups) in (3, 4):
        # Squaring one against two, or two against two, leaves one group fewer.
        sides = groups if len(groups) == 3 else [groups[0] + each for each in groups[1:]]
        splits += [[side, goal - side] for side in sides]
    distinct = {frozenset(map(str, halves)): halves for halves in splits if len(halves) == 2}
    for halves in sorted(distinct.values(), key=lambda each: _mixed(system, each)):
        yield by_powers(system, goal, strict, halves, 2, System.nonnegative)


def by_roots(poly: Poly, roots: Collection[int]) -> list[Poly]:
    """One summand for each product of the roots at those places."""
    return list(grouped(poly, lambda powers: tuple(powers[k] for k in roots)).values())


def _by_parity(poly: Poly, place: int) -> list[Poly]:
    return list(grouped(poly, lambda powers: powers[place] % 2).values())


def _mixed(system: System, halves: list[Poly]) -> int:
    """How many have no sign that is easy to show, which takes cases."""
    return sum(not system.linear.sign_of(half, False) for half in halves)


def by_powers(
    system: System, goal: Poly, strict: bool, halves: list[Poly], degree: int, prove: Prover
) -> Known | None:
    """The goal is the sum of two halves. One is not negative, and outweighs the other."""
    claim, signed = system.claim(goal, strict), []
    for large, other in (halves, halves[::-1]):
        if system.linear.nonnegative(-large, False):
            continue
        if sign := system.nonnegative(large, degree > 2):
            opposed = system.linear.nonnegative(-other, False)
            if not opposed and (plain := system.hasty.nonnegative(other, strict)):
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
    if isinstance(known.how, Sum):  # its line need not multiply the powers out
        order = Relation(first ** number(degree), known.relation.op, second ** number(degree))
        known = restated(system.context, known, order)
    if degree == 2:
        ordered = from_squares(system.context, Relation(first, claim.op, second), sign, known)
        return replace(ordered, relation=claim)
    # The difference of the powers, over this, is the difference. It is plainly positive.
    if degree == 3:
        share = (second + first / TWO) ** TWO + number(3) * (first / TWO) ** TWO
    else:
        share = power_quotient(first, second, degree)
    return summed(system.context, claim, [part(ONE / share, known)], needs)
