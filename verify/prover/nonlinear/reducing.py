"""Shows a polynomial's sign: by its factors, by removing equations and roots, and then by cells."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from math import lcm, prod

from flint import fmpq

from ...kernel.domains import whole_exponent
from ...kernel.errors import KernelError
from ...kernel.terms import ONE, TWO, Relation, Term, number
from ..context import Context
from ..known import Known, part, summed
from ..linear import evident_sign
from ..orders import from_squares, power_quotient, undone
from ..polynomials import MAX_MONOMIALS, Poly, quotient, root_of, safe_factors
from ..simplex import Rational
from .cases import by_cells
from .ratios import by_ratios
from .squares import by_squares
from .subdivision import subdivision
from .system import Allowance, Fact, Ring, Sign, System, by_degree, by_power, grouped, places

_MAX_ROOT_DEGREE = 6
_MAX_CUTS = 80
Prover = Callable[[System, Poly, bool], Known | None]
Factors = list[tuple[Poly, int]]


def system_of(context: Context, goal: Relation, allowance: Allowance, thorough: bool) -> System:
    """With the hypotheses that bear on the goal, and what is known of each atom."""
    names, knowns = goal.variables, [k for k in context.hypotheses if k.relation.op != "!="]
    for _ in knowns:
        knowns_near = [known for known in knowns if known.relation.variables & names]
        if (wider := names.union(*(known.relation.variables for known in knowns_near))) == names:
            break
        names = wider
    waiting = [known for known in knowns if known.relation.variables & names]
    unknowns, usable = dict.fromkeys(quotient(goal.gap).atoms), []
    seen: set[Term] = set()
    while waiting or len(seen) < len(unknowns):
        for atom in [each for each in unknowns if each not in seen]:
            seen.add(atom)
            if root_of(atom):
                waiting.append(undone(context, atom))
            if (atom.args or context.parent) and (sign := evident_sign(context, atom)):
                waiting.append(sign)
        with suppress(KernelError):
            for known in waiting[:1]:
                unknowns |= dict.fromkeys(quotient(known.gap).atoms)
                usable.append(known)
        waiting = waiting[1:]
    ring = Ring(list(unknowns))
    facts, quotients = [], []
    for known in usable:
        top, bottom = ring.fraction(known.gap)
        fact = Fact(top, known, _root_defined(ring, known.relation))
        if bottom.is_one():
            facts.append(fact)
        else:
            quotients.append((fact, bottom))
    # Where all facts are linear, a false goal soon fails at a corner, and no sample is needed.
    sampled = thorough and (quotients or any(fact.poly.total_degree() > 1 for fact in facts))
    points = cache(lambda: ring.points(context.samples) if sampled else [])
    system = System(context, ring, tuple(facts), allowance, thorough, points)
    for fact, bottom in quotients:
        if found := sign_of(system, bottom, strict=True):
            parts = [ring.part([(found.side * bottom, 1)], fact.known)]
            facts.append(system.derived(fact, found.side * fact.poly, parts, [found.known]))
    return system.having(fact for fact in facts if not fact.poly.is_constant())


def _root_defined(ring: Ring, relation: Relation) -> int | None:
    left, op, right = relation
    if op != "=" or left.op != "pow" or (whole_exponent(left) or 0) < 2:
        return None
    return None if left.args[0] in right.subterms() else ring.places.get(left.args[0])


def shown(system: System, goal: Relation) -> Known | None:
    """The goal is an inequality."""
    top, bottom = system.ring.fraction(goal.gap)
    return _by_factors(system, goal, top, bottom)


def sign_of(system: System, poly: Poly, strict: bool) -> Sign | None:
    likely = 1 if sum(poly.coeffs()) >= 0 else -1
    for attempt in (system.hasty, system):
        for side in (likely, -likely):
            if known := nonnegative(attempt, side * poly, strict):
                return Sign(side, known)
    return None


def nonnegative(system: System, poly: Poly, strict: bool) -> Known | None:
    if len(poly) > MAX_MONOMIALS:
        return None
    if (key := (str(poly), strict)) not in system.proofs:
        system.proofs[key] = None  # the sign of a coefficient may be asked for along the way
        system.proofs[key] = _unfactored(system, poly, strict)
    return system.proofs[key]


def _unfactored(system: System, poly: Poly, strict: bool) -> Known | None:
    if any(point.refutes(poly) for point in system.points()):
        return None
    if forced := _forced(system, poly):
        return _eliminating(system, poly, strict, *forced)
    return _by_factors(system, system.claim(poly, strict), poly, system.ring.one)


def _forced(system: System, goal: Poly) -> tuple[Fact, int] | None:
    """An equation and an unknown whose removal, or whose lowering to lesser powers, is a gain."""
    equations = [fact for fact in system.near(goal) if fact.is_equation]
    for equation in (each for each in equations if each.root is None):
        for place, row in _binomials(equation):
            if len(row) == 2 and row[1].is_constant() and not _is_root(system, place):
                return equation, place
    for each in equations:
        if (
            each.root is not None
            and goal.degrees()[each.root] >= each.poly.degrees()[each.root] > 1
        ):
            return each, each.root
    return None


def _by_factors(system: System, claim: Relation, top: Poly, bottom: Poly) -> Known | None:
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
        elif sign := sign_of(system, base, strict or power < 0):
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
    if forced := _forced(system, goal):
        yield _eliminating(system, goal, strict, *forced)
        return
    system, own = _without_idle_roots(system, goal), places(goal)
    facts = system.near(goal)
    roots = {f.root: int(f.poly.degrees()[f.root]) for f in facts if f.root is not None}
    roots = {place: degree for place, degree in roots.items() if place in own and degree > 1}
    linear = [fact for fact in facts if fact.poly.total_degree() == 1 and not fact.is_equation]
    cuts = 0 if roots else 3 if len(linear) < len(facts) else _MAX_CUTS
    yield _by_cells(system, goal, strict, system.having(linear).near(goal), cuts)
    if roots:
        yield from _raising(system, goal, strict, roots)
    if roots or len(linear) == len(facts):
        return
    for fact in facts:
        if fact.poly.total_degree() > 1:
            yield _homogenised(system, goal, strict, fact)
    for equation in (fact for fact in facts if fact.is_equation):
        for place, row in _binomials(equation):
            if len(row) == 2 and goal.degrees()[place] > 0:
                yield _eliminating(system, goal, strict, equation, place)
                break
    yield _by_cells(system, goal, strict, facts)


def _without_idle_roots(system: System, goal: Poly) -> System:
    """The equation of a root that nothing else mentions says only what its radicand's sign does."""
    for fact in system.facts:
        if fact.root is not None and system.ring.unknowns[fact.root].args:
            others = (f.poly for f in system.facts if f is not fact and len(f.poly) > 1)
            if all(poly.degrees()[fact.root] <= 0 for poly in (goal, *others)):
                return _without_idle_roots(system.without(fact), goal)
    return system


def _by_cells(
    system: System, goal: Poly, strict: bool, facts: Sequence[Fact], cuts: int = _MAX_CUTS
) -> Known | None:
    if tree := subdivision(system, goal, strict, facts, min(cuts, 3) if system.squares else cuts):
        return by_cells(system, goal, strict, tree)
    return by_squares(system, goal, strict, facts) if system.squares and cuts == _MAX_CUTS else None


def _is_root(system: System, place: int) -> bool:
    return any(fact.root == place for fact in system.facts)


def _binomials(equation: Fact) -> list[tuple[int, list[Poly]]]:
    """Each unknown that occurs in one power only, with its coefficients. The simplest are first."""
    rows = [(place, by_power(equation.poly, place)) for place in sorted(places(equation.poly))]
    found = [(place, row) for place, row in rows if all(each.is_zero() for each in row[1:-1])]
    return sorted(found, key=lambda pair: (len(pair[1]), pair[1][-1].total_degree()))


def _modulo(poly: Poly, equation: Poly, place: int, side: int) -> tuple[Poly, Poly, int]:
    """Puts r/c for x^k, where the equation is c x^k = r. Gives c^n poly, reduced, with c and n."""
    low, *middle, high = by_power(side * equation, place)
    step, row, unknown = len(middle) + 1, by_power(poly, place), poly.context().gen(place)
    count = (len(row) - 1) // step
    reduced = sum(
        each * unknown ** (k % step) * (-low) ** (k // step) * high ** (count - k // step)
        for k, each in enumerate(row)
    )
    return reduced, high, count


def _eliminating(
    system: System, goal: Poly, strict: bool, equation: Fact, place: int
) -> Known | None:
    ring, row = system.ring, by_power(equation.poly, place)
    if (sign := sign_of(system.without(equation), row[-1], strict=True)) is None:
        return None
    facts, needs = [], [] if row[-1].is_constant() else [sign.known]
    for fact in system.facts:
        if len(row) > 2 or place not in places(fact.poly):
            facts.append(fact)
        elif fact is not equation:
            reduced, scale, count = _modulo(fact.poly, equation.poly, place, sign.side)
            excess = (reduced - scale**count * fact.poly) / equation.poly
            parts = [ring.part([(scale, count)], fact.known)]
            parts.append(ring.part([(excess, 1)], equation.known))
            if not reduced.is_constant():
                facts.append(system.derived(fact, reduced, parts, needs))
    inner = system.having(facts) if len(row) == 2 else system
    reduced, scale, count = _modulo(goal, equation.poly, place, sign.side)
    unit = _unit(equation.poly) if needs and len(row) == 2 else None
    known = unit and _in_ratios(inner, reduced, strict, unit)
    known = known or nonnegative(inner, reduced, strict)
    return known and _lifted(system, goal, known, reduced, (scale, count), equation, needs)


def _unit(equation: Poly) -> Rational | None:
    """For an equation between two monomials, a value of all unknowns that meets it."""
    if len(equation) != 2:
        return None
    (first, high), (second, low) = equation.terms()
    degree, power = int(sum(first) - sum(second)), -low / high
    unit = fmpq(power.p.root(degree), power.q.root(degree)) if degree and power > 0 else fmpq(1)
    return unit if unit**degree == power else None


def _in_ratios(system: System, goal: Poly, strict: bool, unit: Rational) -> Known | None:
    signs = {k: nonnegative(system.hasty, system.ring.gens[k], True) for k in sorted(places(goal))}
    known = {place: sign for place, sign in signs.items() if sign}
    if not system.thorough or not 1 < len(known) == len(signs) <= 4:
        return None
    return by_ratios(system, goal, strict, unit, known, nonnegative)


def _lifted(
    system: System,
    goal: Poly,
    known: Known,
    reduced: Poly,
    factor: tuple[Poly, int],
    fact: Fact,
    needs: list[Known],
) -> Known | None:
    """scale^count * goal is what is known, plus a multiple of the fact."""
    (scale, count), ring = factor, system.ring
    excess = (scale**count * goal - reduced) / fact.poly
    if not fact.is_equation:
        if (sign := nonnegative(system.without(fact), excess, False)) is None:
            return None
        needs = [*needs, sign]
    rest = [ring.part([(excess, 1), (scale, -count)], fact.known)]
    claim = system.claim(goal, known.strict)
    return system.following(claim, ring.part([(scale, -count)]), known, rest, needs)


def _homogenised(system: System, goal: Poly, strict: bool, fact: Fact) -> Known | None:
    """The fact compares two homogeneous polynomials, whose quotient makes up for lower degrees."""
    sides, parts = by_degree(fact.poly), by_degree(goal)
    if len(sides) != 2 or len(parts) < 2:
        return None
    (low_degree, low), (high_degree, high) = sides.items()
    step, top = high_degree - low_degree, max(parts)
    classes = grouped(goal, lambda powers: (top - sum(powers)) % step)
    if len(classes) == 2 and set(classes) == {0, step // 2} and step % 2 == 0:
        halves = list(classes.values())
        return _by_powers(system, goal, strict, halves, 2, partial(_homogenised, fact=fact))
    if len(classes) > 1 or (sign := sign_of(system.without(fact), -low, strict=True)) is None:
        return None
    scale, unit, count = -low * sign.side, high * sign.side, (top - min(parts)) // step
    reduced = sum(
        each * unit ** ((top - k) // step) * scale ** (count - (top - k) // step)
        for k, each in parts.items()
    )
    kept = [each for each in system.facts if len(by_degree(each.poly)) == 1]
    known = nonnegative(system.having(kept), reduced, strict)
    return known and _lifted(system, goal, known, reduced, (scale, count), fact, [sign.known])


def _raising(
    system: System, goal: Poly, strict: bool, roots: dict[int, int]
) -> Iterator[Known | None]:
    groups = list(grouped(goal, lambda powers: tuple(powers[k] for k in roots)).values())
    if len(groups) == 2 and (degree := lcm(*roots.values())) <= _MAX_ROOT_DEGREE:
        yield _by_powers(system, goal, strict, groups, degree, nonnegative)
    elif len(roots) <= (3 if system.thorough else 2):
        outermost = sorted(roots, key=lambda place: -system.ring.unknowns[place].depth)
        if roots[place := outermost[0]] % 2 == 0:
            halves = list(grouped(goal, lambda powers: powers[place] % 2).values())
            yield (
                _by_powers(system, goal, strict, halves, 2, nonnegative)
                if len(halves) == 2
                else None
            )


def _by_powers(
    system: System, goal: Poly, strict: bool, halves: list[Poly], degree: int, prove: Prover
) -> Known | None:
    """The goal is the sum of two halves. One is not negative, and outweighs the other."""
    ring, claim = system.ring, system.claim(goal, strict)
    for large, other in (halves, halves[::-1]):
        if (sign := nonnegative(system, large, degree > 2)) is None:
            continue
        if plain := nonnegative(system, other, strict):
            return summed(system.context, claim, [part(ONE, sign), part(ONE, plain)])
        below = degree == 2 or nonnegative(system, -other, False)
        if not (below or degree == 3) or len(large) * len(other) > 10 * MAX_MONOMIALS:
            continue
        if (known := prove(system, large**degree - (-other) ** degree, strict)) is None:
            continue
        first, second = ring.term(large), ring.term(-other)
        if degree == 2:
            ordered = Relation(first, claim.op, second)
            known = from_squares(system.context, ordered, sign, known)
            return summed(system.context, claim, [part(ONE, known)])
        if isinstance(below, Known):
            share, needs = power_quotient(first, second, degree), [sign, below]
        else:
            share, needs = (second + first / TWO) ** TWO + number(3) * (first / TWO) ** TWO, [sign]
        return summed(system.context, claim, [part(ONE / share, known)], needs)
    return None
