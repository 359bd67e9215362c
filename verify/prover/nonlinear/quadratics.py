"""Solves a fact such as x^2 <= b x + c for x, and with no root."""

from collections.abc import Iterator

from ..cases import branches, by_cases
from ..known import FALSE, Known, summed
from ..polynomials import Poly
from .system import Fact, System, by_power


def by_quadratics(
    system: System, goal: Poly, strict: bool, facts: list[Fact]
) -> Iterator[Known | None]:
    degrees = goal.degrees()
    for fact in (each for each in facts if not each.is_equation):
        for place, degree in enumerate(fact.poly.degrees()):
            if degree == 2 and 0 < degrees[place] <= 2:
                yield _by_quadratic(system, goal, strict, fact, place)


def _by_quadratic(system: System, goal: Poly, strict: bool, fact: Fact, place: int) -> Known | None:
    """The fact is c + b x - a x^2, and the goal is a multiple of it plus h = u - v x.

    Since v^2 fact + (a u^2 - b u v - c v^2) + a h^2 - (2 a u - b v) h = 0, h is not negative if
    neither bracket is.
    """
    ring, (c, b, minus_a), row = system.ring, by_power(fact.poly, place), by_power(goal, place)
    a, share = -minus_a, -row[2] if len(row) > 2 else ring.one * 0
    if not system.is_plain(a, True) or not system.is_plain(share, False):
        return None
    line = a * goal - share * fact.poly if share else goal
    if line.degrees()[place] != 1 or any(point.refutes(line) for point in system.points()):
        return None
    u, minus_v = by_power(line, place)
    others, v = system.without(fact), -minus_v
    slope, excess = 2 * a * u - b * v, a * u * u - b * u * v - c * v * v
    if (beyond := others.nonnegative(slope, False)) is None:
        return None
    if (outside := others.nonnegative(excess, strict)) is None:
        return None
    needs = [each for poly in (a, share) if (each := system.nonnegative(poly, poly is a))]
    claim = system.claim(line, strict)
    holds, fails = branches(system.context, claim).values()
    denial = fails.hypotheses[-1]
    parts = [
        ring.part([(v, 2)], fact.known),
        ring.part([(excess, 1)]),
        ring.part([(a, 1)], denial, denial),
        ring.part([(slope, 1)], denial),
    ]
    absurd = summed(fails, FALSE, parts, [*needs, beyond, outside])
    known = by_cases(system.context, claim, claim, [holds.hypotheses[-1], absurd])
    if not share:
        return known
    rest = [ring.part([(share, 1), (a, -1)], fact.known)]
    return system.following(system.claim(goal, strict), ring.part([(a, -1)]), known, rest, needs)
