"""Where equations leave a gap only a few values, finds the polynomial whose roots those are."""

from dataclasses import replace
from itertools import count
from math import comb

from flint import fmpq_mat, fmpq_poly

from ...kernel.terms import ZERO, Relation, Statement, variable
from ..known import Known, restated, summed
from ..laurent import rational
from ..lemmas import lemma
from ..polynomials import Poly, product, total
from .symmetry import Prover
from .system import Fact, System, monomials, places

_MAX_ROWS = 500
_MAX_SPARE_DEGREES = 6
_T = variable("t")


def by_values(system: System, goal: Relation, prove: Prover) -> Known | None:
    """The goal must hold at each root that the signs of the unknowns do not rule out."""
    ring = system.ring
    gap, bottom = ring.fraction(goal.gap)
    equations = [fact for fact in system.near(gap) if fact.is_equation]
    used = sorted(places(gap).union(*(fact.places for fact in equations)))
    if not bottom.is_one() or len(equations) < (1 if goal.op == "=" else max(1, len(used))):
        return None
    least = int(max(poly.total_degree() for poly in (gap, *(fact.poly for fact in equations))))
    bases = [*(ring.gens[place] for place in used), ring.one]
    for degree in range(least, least + _MAX_SPARE_DEGREES + 1):
        if (rows := comb(degree + len(used), degree)) > _MAX_ROWS:
            break
        system.allowance.spend(10 * rows)
        if found := _vanishing(gap, equations, bases, degree):
            return _from_roots(system, goal, gap, *found, prove)
    return None


def _vanishing(
    gap: Poly, equations: list[Fact], bases: list[Poly], degree: int
) -> tuple[fmpq_poly, dict[Fact, Poly]] | None:
    """The least p for which p(gap) is a sum of multiples of the equations, within that degree."""
    multiples = [
        (monomial, fact)
        for fact in equations
        for monomial in monomials(bases, degree - int(fact.poly.total_degree()))
    ]
    powers = [gap**k for k in range(degree // int(gap.total_degree()) + 1)]
    columns = [monomial * fact.poly for monomial, fact in multiples] + powers
    rows = {each.monomial(0): k for k, each in enumerate(monomials(bases, degree))}
    matrix = fmpq_mat(len(rows), len(columns))
    for place, column in enumerate(columns):
        for monomial, value in column.terms():
            matrix[rows[monomial], place] = value
    reduced, rank = matrix.rref()
    pivots: list[int] = []
    for row in range(rank):
        pivots.append(next(k for k in count(pivots[-1] + 1 if row else 0) if reduced[row, k]))
    last = next((k for k in range(len(multiples), len(columns)) if k not in pivots), None)
    if last is None:
        return None
    vanishing, shares = fmpq_poly([0] * (last - len(multiples)) + [1]), dict[Fact, Poly]()
    for row, place in enumerate(pivots):
        if place >= len(multiples):
            vanishing[place - len(multiples)] -= reduced[row, last]
        elif reduced[row, last]:
            monomial, fact = multiples[place]
            shares[fact] = shares.get(fact, 0) + reduced[row, last] * monomial
    return vanishing, shares


def _from_roots(
    system: System,
    goal: Relation,
    gap: Poly,
    vanishing: fmpq_poly,
    shares: dict[Fact, Poly],
    prove: Prover,
) -> Known | None:
    context, signs, divisors = system.context, [], []
    inequalities = system.having(fact for fact in system.facts if not fact.is_equation)
    for factor, power in vanishing.factor()[1]:
        value = sum(c * gap**k for k, c in enumerate(factor.coeffs()))
        if factor[0] and (sign := inequalities.sign_of(value, strict=True)):
            signs.append(sign.known)
            divisors.append((value, -int(power)))
            vanishing //= factor**power
    parts = [system.ring.part([(share, 1), *divisors], f.known) for f, share in shares.items()]
    written = total(
        [product(rational(c), [(_T, k)]) for k, c in enumerate(vanishing.coeffs()) if c]
    )
    equation, at = Relation(written, "=", ZERO), {_T.name: goal.gap}
    known = summed(context, equation.substitute(at), parts, signs)
    if written == _T:
        return restated(context, known, goal) if 0 in goal.signs else None
    claim = Relation(_T, goal.op.replace("<", ">"), ZERO)
    found = lemma(context.workspace, Statement(frozenset(), (equation,), (claim,)), prove)
    return found and replace(found.used(context, goal, at), needs=(known,))
