"""What the facts of a system say about signs, and how signs make a fact shorter."""

from math import gcd, prod

from ...kernel.terms import ONE, ZERO, Relation, number
from ..known import summed, using
from ..polynomials import safe_factors
from .system import Fact, System, by_power


def with_signs(system: System) -> System:
    """Adds the sign of each unknown that a fact such as c x >= d gives, for positive c and d."""
    ties = [each for each in system.facts if len(each.places) > 1]
    for fact in sorted(ties, key=lambda each: (each.is_equation, len(each.poly))):
        for place in sorted(fact.places):
            bound = system.signs.get(place)
            if not (bound and bound.shows_positive()) and (sign := _sign(system, fact, place)):
                return with_signs(system.having((*system.facts, sign)))
    return system


def _sign(system: System, fact: Fact, place: int) -> Fact | None:
    low, *middle, high = by_power(fact.poly, place)
    is_signed, unknown = place in system.signs, system.ring.gens[place]
    if any(middle) or (middle and not is_signed):
        return None
    for side in (1, -1) if fact.is_equation else (1,):
        if not system.is_plain(-side * low, False):
            continue
        strict = fact.known.strict or system.is_plain(-side * low, True)
        if (strict or not is_signed) and (own := system.linear.nonnegative(side * high, True)):
            power, degree = system.ring.part([(side * high, -1)], fact.known), len(middle) + 1
            parts = [power._replace(scale=side * power.scale)]
            parts += [system.ring.part([(-side * low, 1), (side * high, -1)])] if low else []
            needs = [own, *system.plain_needs(low)]
            known = summed(system.context, system.claim(unknown**degree, strict), parts, needs)
            return _unraised(system, Fact(unknown**degree, known))
    return None


def with_whole_bounds(system: System) -> System:
    """A positive integer is at least 1."""
    facts = list(system.facts)
    for place, bound in system.signs.items():
        unknown = system.ring.unknowns[place]
        if (
            bound.floor == 0
            and bound.known.strict
            and not unknown.args
            and unknown.name in system.context.scope.integers
        ):
            at, claim = {"j": ZERO, "n": unknown}, Relation(unknown, ">=", ONE)
            known = using(system.context, "integer-gap", at, [bound.known], claim)
            facts.append(Fact(system.ring.gens[place] - 1, known))
    return system.having(facts)


def simplified(system: System) -> System:
    return system.having(filter(None, (stripped(system, fact) for fact in system.facts)))


def stripped(system: System, fact: Fact) -> Fact | None:
    """Without the factors whose signs the linear facts show. None if it says no more than they."""
    if fact.floor is not None or fact.is_equation:
        return None if fact.poly.is_constant() else fact
    if fact.poly.is_constant() or system.is_plain(fact.poly, fact.known.strict):
        return None
    if fact.poly.total_degree() == 1:
        return fact
    factors, linear = safe_factors(fact.poly)[1], system.linear
    is_split = all(base.total_degree() == 1 for base, _ in factors)
    if is_split and linear.nonnegative(fact.poly, fact.known.strict):
        return None
    easy = [pair for pair in factors if pair[0].total_degree() == 1 or min(pair[0].coeffs()) > 0]
    signs = [
        (sign.side * base, int(power), sign.known)
        for base, power in easy
        if len(factors) > 1 and (sign := linear.sign_of(base, True))
    ]
    if signs:
        rest = fact.poly / prod(base**power for base, power, _ in signs)
        share = system.ring.part([(base, -power) for base, power, _ in signs], fact.known)
        fact = system.derived(fact, rest, [share], [known for _, _, known in signs])
    return None if fact.poly.is_constant() else _unraised(system, fact)


def _unraised(system: System, fact: Fact) -> Fact:
    """From x^n >= y^n to x >= y, for monomials that may be 0."""
    if len(fact.poly) > 2 or not fact.places <= system.signs.keys():
        return fact
    terms = sorted(fact.poly.terms(), key=lambda pair: -pair[1])
    degree = gcd(*(int(power) for powers, _ in terms for power in powers))
    if degree < 2 or terms[0][1] < 0 or (len(terms) == 2 and terms[0][1] != -terms[1][1]):
        return fact
    ring = system.ring
    roots = [ring.flint.from_dict({tuple(k // degree for k in powers): 1}) for powers, _ in terms]
    large, small, *_ = *roots, ring.one * 0
    at = {"x": ring.term(small), "y": ring.term(large), "r": number(degree)}
    name = "power-strict-cancel" if fact.known.strict else "power-cancel"
    needs = [fact.known, *system.plain_needs(fact.poly)]
    return Fact(large - small, using(system.context, name, at, needs))
