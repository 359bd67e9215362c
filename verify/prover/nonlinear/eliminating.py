"""Removes one unknown from a goal: by an equation, or by completing a square."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..known import Known
from ..polynomials import Poly
from .ratios import by_ratios
from .signs import stripped, with_signs
from .system import Fact, Sign, System, by_power, small_power


def linear_in(fact: Fact) -> list[int]:
    """The places of the unknowns whose only power is the first, by their coefficients' degrees."""
    found = [place for place, degree in enumerate(fact.poly.degrees()) if degree == 1]
    return sorted(found, key=lambda place: fact.poly.derivative(place).total_degree())


def forced_elimination(system: System, goal: Poly) -> tuple[Fact, int] | None:
    """An equation and an unknown whose removal, or whose lowering to lesser powers, is a gain."""
    if not any(fact.is_equation for fact in system.facts):
        return None
    equations, degrees = [fact for fact in system.near(goal) if fact.is_equation], goal.degrees()
    roots = {fact.root for fact in system.facts}
    for equation in (each for each in equations if each.root is None):
        if equation.defines is not None and equation.defines in set(linear_in(equation)) - roots:
            return equation, equation.defines
        plain = [k for k in linear_in(equation) if equation.poly.derivative(k).is_constant()]
        if usable := [place for place in plain if place not in roots]:
            is_linear = equation.poly.total_degree() == 1
            return equation, min(usable, key=degrees.__getitem__) if is_linear else usable[0]
    for each in equations:
        if each.root is None or degrees[each.root] < each.poly.degrees()[each.root]:
            continue
        # Another removal may have given it middle terms, which `modulo` does not allow for.
        if all(term.is_zero() for term in by_power(each.poly, each.root)[1:-1]):
            return each, each.root
    return None


def modulo(poly: Poly, equation: Poly, place: int) -> tuple[Poly, tuple[Poly, int]]:
    """Puts r/c for x^k, where the equation is c x^k = r. Gives c^n poly, reduced, with c and n."""
    low, *middle, high = by_power(equation, place)
    step, row, unknown = len(middle) + 1, by_power(poly, place) or [poly], poly.context().gen(place)
    count = (len(row) - 1) // step
    reduced = sum(
        each
        * unknown ** (k % step)
        * small_power(-low, k // step)
        * small_power(high, count - k // step)
        for k, each in enumerate(row)
    )
    return reduced, (high, count)


def leading_sign(system: System, fact: Fact, place: int) -> Sign | None:
    low, *middle, high = by_power(fact.poly, place)
    others, unknown = system.without(fact).hasty, system.ring.gens[place]
    if (sign := others.sign_of(high, strict=True)) or middle:
        return sign
    # With x > 0 and r > 0, either c x = r or c x >= r gives c > 0.
    if (own := others.nonnegative(unknown, True)) is None:
        return None
    for side in (1, -1) if fact.is_equation else (1,):
        if rest := others.nonnegative(-side * low, True):
            claim, share = system.claim(side * high, True), system.ring.part([(unknown, -1)])
            source = share._replace(scale=share.scale * side, of=(fact.known,))
            return Sign(side, system.following(claim, share, rest, [source], [own]))
    return None


def rewritten(system: System, old: Fact, source: Fact, place: int, sign: Sign) -> Fact | None:
    reduced, (scale, count) = modulo(old.poly, sign.side * source.poly, place)
    excess = (reduced - scale**count * old.poly) / source.poly
    parts = [system.ring.part([(scale, count)], old.known)]
    parts.append(system.ring.part([(excess, 1)], source.known))
    return stripped(system, system.derived(old, reduced, parts, [sign.known]))


def with_scale(system: System, facts: Sequence[Fact | None], scale: Poly, sign: Sign) -> System:
    if scale.total_degree() > 1:
        facts = [*facts, stripped(system, Fact(scale, sign.known))]
    return with_signs(system.having(filter(None, facts)))


class Removal(NamedTuple):
    """An equation, solved for the highest power of one unknown."""

    equation: Fact
    place: int
    sign: Sign  # of that power's coefficient
    rest: System  # without the unknown, if that power is the first


def removal(system: System, equation: Fact, place: int) -> Removal | None:
    def remove() -> Removal | None:
        if (sign := leading_sign(system, equation, place)) is None:
            return None
        if equation.poly.degrees()[place] > 1:
            return Removal(equation, place, sign, system)
        system.allowance.spend(5 * len(system.facts))
        facts = [
            rewritten(system, fact, equation, place, sign) if place in fact.places else fact
            for fact in system.without(equation).facts
        ]
        scale = sign.side * equation.poly.derivative(place)
        return Removal(equation, place, sign, with_scale(system, facts, scale, sign))

    return system.once((equation, place), remove)


def after(
    removals: Sequence[Removal], goal: Poly, prove: Callable[[System, Poly], Known | None]
) -> Known | None:
    """`prove` gets what is left of the system and of the goal."""
    (equation, place, sign, rest), *later = removals
    reduced, factor = modulo(goal, sign.side * equation.poly, place)
    known = after(later, reduced, prove) if later else prove(rest, reduced)
    if known is None or not factor[1]:
        return known
    return lifted(rest, goal, known, reduced, factor, equation, [sign.known])


def eliminating(
    system: System, goal: Poly, strict: bool, equation: Fact, place: int
) -> Known | None:
    def prove(rest: System, reduced: Poly) -> Known | None:
        known = None if rest is system else by_ratios(rest, reduced, strict, equation.poly)
        return known or rest.nonnegative(reduced, strict)

    if found := removal(system, equation, place):
        return after([found], goal, prove)
    return None if strict else _by_reciprocal(system, goal, equation, place)


def _by_reciprocal(system: System, goal: Poly, equation: Fact, place: int) -> Known | None:
    """Where c x is a number r, an even power of x/r stands for that of 1/c, whatever its sign."""
    low, *rest = by_power(equation.poly, place)
    if len(rest) > 1 or low.is_zero() or not low.is_constant():
        return None
    reduced, (scale, count) = modulo(goal, equation.poly, place)
    if count % 2:
        reduced, count = reduced * scale, count + 1
    inner = system.having(fact for fact in system.facts if place not in fact.places)
    if (known := inner.nonnegative(reduced, False)) is None:
        return None
    ring, reciprocal = system.ring, system.ring.gens[place] / low
    excess = ring.part([((goal - reciprocal**count * reduced) / equation.poly, 1)], equation.known)
    claim = system.claim(goal, False)
    return system.following(claim, ring.part([(reciprocal, count)]), known, [excess])


def lifted(
    system: System,
    goal: Poly,
    known: Known,
    reduced: Poly,
    factor: tuple[Poly, int],
    fact: Fact,
    needs: Sequence[Known],
) -> Known:
    """With the factor c^n: c^n goal is what is known, plus a multiple of the fact."""
    (scale, count), ring = factor, system.ring
    excess = (scale**count * goal - reduced) / fact.poly
    rest = [ring.part([(excess, 1), (scale, -count)], fact.known)]
    claim = system.claim(goal, known.strict)
    return system.following(claim, ring.part([(scale, -count)]), known, rest, needs)


def completing_square(system: System, goal: Poly, strict: bool, among: set[int]) -> Known | None:
    """a x^2 + b x + c = (2 a x + b)^2/(4 a) + (4 a c - b^2)/(4 a)"""
    ring, degrees = system.ring, goal.degrees()
    rows = {place: by_power(goal, place) for place in sorted(among) if degrees[place] == 2}
    for place in sorted(rows, key=lambda each: rows[each][2].total_degree())[:2]:
        c, b, a = rows[place]
        if (sign := system.hasty.nonnegative(a, True)) is None:
            continue
        if known := system.nonnegative(4 * a * c - b * b, strict):
            square = ring.part([(2 * a * ring.gens[place] + b, 2), (4 * a, -1)])
            claim = system.claim(goal, strict)
            return system.following(claim, ring.part([(4 * a, -1)]), known, [square], [sign])
        return None
    return None
