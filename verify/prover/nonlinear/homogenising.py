"""Makes a goal homogeneous, by a fact such as a b + b c + c a = 1."""

from functools import partial

from ..known import Known
from ..polynomials import Poly
from .eliminating import lifted
from .raising import by_powers
from .system import Fact, System, by_degree, grouped, small_power


def homogenised(system: System, goal: Poly, strict: bool, fact: Fact) -> Known | None:
    """The fact compares two homogeneous polynomials, whose quotient makes up for lower degrees."""
    sides, parts = by_degree(fact.poly), by_degree(goal)
    if len(sides) != 2 or len(parts) < 2:
        return None
    (low_degree, low), (high_degree, high) = sides.items()
    step, top, others = high_degree - low_degree, max(parts), system.without(fact)
    classes = grouped(goal, lambda powers: (top - sum(powers)) % step)
    if step % 2 == 0 and set(classes) == {0, step // 2}:
        halves = list(classes.values())
        return by_powers(system, goal, strict, halves, 2, partial(homogenised, fact=fact))
    if len(classes) > 1 or (sign := others.hasty.sign_of(-low, strict=True)) is None:
        return None
    scale, unit, count = -low * sign.side, high * sign.side, (top - min(parts)) // step
    reduced = sum(
        each * small_power(unit, (top - k) // step) * small_power(scale, count - (top - k) // step)
        for k, each in parts.items()
    )
    needs = [sign.known]
    if not fact.is_equation:
        if (
            slope := others.nonnegative((scale**count * goal - reduced) / fact.poly, False)
        ) is None:
            return None
        needs.append(slope)
    kept = [each for each in others.facts if len(by_degree(each.poly)) == 1]
    known = system.having(kept).nonnegative(reduced, strict)
    return known and lifted(system, goal, known, reduced, (scale, count), fact, needs)
