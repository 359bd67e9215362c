"""Proves a goal as a combination of known facts, in which each atom is an unknown."""

from collections.abc import Sequence
from typing import NamedTuple

from ..kernel.errors import KernelError
from ..kernel.terms import TWO, ZERO, Relation, Term
from .context import Context, direction
from .known import Evident, Known, Part, summed
from .laurent import Cleared, Named, Powers, Unknowns, as_written, cleared, divisors_of, numerator
from .polynomials import product
from .weighing import Scales, Sign, Weighed

_MAX_PRODUCTS = {1: 40, 2: 400, 3: 1_600}  # by degree
_FEW_FACTS, _PRODUCTS_PER_FACT = 10, 25  # many facts leave less room for each


def combination(
    context: Context, goal: Relation, facts: Sequence[Known], degree: int = 1
) -> Known | None:
    """Up to `degree` facts (1, 2 or 3) stand in one product, with a monomial of known sign.

    From degree 2 on, squares of binomials are used too. No sample point is needed, unless a
    denominator has a sign that is not evident.
    """
    facts = [known for known in facts if known.relation.op != "!="]
    try:
        if goal.op == "!=":
            sides = (combination(context, goal._replace(op=op), facts, degree) for op in "><")
            found = next(filter(None, sides), None)
            return found and Known(goal, Evident(), context, (found,))
        if goal.op != "=":
            return _inequality(context, goal, facts, degree)
        equations = [known for known in facts if known.relation.op == "="]
        if found := _inequality(context, goal, equations, degree):
            return found
        above = _inequality(context, goal._replace(op=">="), facts, degree)
        below = above and _inequality(context, goal._replace(op="<="), facts, degree)
        return Known(goal, Evident(), context, (above, below)) if above and below else None
    except KernelError:
        return None


class _Gap(NamedTuple):
    """A gap, times divisors that `signs` show to have a positive product."""

    polynomial: Named
    side: int = 1
    divisors: Powers = ()
    signs: tuple[Known, ...] = ()


def _inequality(context: Context, goal: Relation, facts: list[Known], degree: int) -> Known | None:
    written = {}
    for known in facts:
        try:
            written[known] = _Gap(as_written(known.gap))
        except KernelError:
            continue  # too large to expand; the others may do
    if found := _Search(context, _Gap(as_written(goal.gap)), written).run(goal, degree):
        return found
    near = [known for known in written if not known.relation.variables.isdisjoint(goal.variables)]
    gaps = [goal.gap, *(known.gap for known in near)]
    if all(base.op != "add" for gap in gaps for base, _ in divisors_of(gap)[1]):
        return None
    if (target := _cleared(context, goal.gap)) is None:
        return None
    written |= {known: gap for known in near if (gap := _cleared(context, known.gap))}
    return _Search(context, target, written).run(goal, degree)


def _cleared(context: Context, gap: Term) -> _Gap | None:
    side, signs, (_, divisors) = 1, [], divisors_of(gap)
    for base, power in divisors:
        if power % 2:
            if (sign := evident_sign(context, base) or context.sign(base, strict=True)) is None:
                return None
            side *= direction(sign)
            signs.append(sign)
    polynomial = tuple((powers, side * value) for powers, value in numerator(gap))
    return _Gap(polynomial, side, divisors, tuple(signs))


def evident_sign(context: Context, term: Term) -> Known | None:
    signs = context.scope.signs(term)
    if signs >= {-1, 1}:
        return None
    relation = Relation(term, ("<" if -1 in signs else ">") + ("=" if 0 in signs else ""), ZERO)
    known = context.evident(relation)
    if known is None or known.relation == relation:
        return known
    return Known(relation, Evident(), context, (known,))


class _Search:
    def __init__(self, context: Context, target: _Gap, gaps: dict[Known, _Gap]) -> None:
        self.context, self.target, self.facts = context, target, list(gaps.items())
        monomials = (powers for gap in (target, *gaps.values()) for powers, _ in gap.polynomial)
        self.unknowns = Unknowns(list({base: None for powers in monomials for base, _ in powers}))
        self.gaps = list(map(self._sparse, gaps.values()))
        self.signs: dict[int, Known | None] = {}  # by the identity of a `Sign`

    def _sparse(self, gap: _Gap) -> Cleared:
        return cleared(self.unknowns.sparse(gap.polynomial), gap.side, gap.divisors)

    def run(self, goal: Relation, degree: int) -> Known | None:
        target, context = self._sparse(self.target), self.context
        scales = Scales(
            [gap.polynomial for gap in self.gaps],
            [known.relation.signs for known, _ in self.facts],
            [context.scope.signs(term) for term in self.unknowns.terms],
            context.workspace.clock.tick,
        )
        most = max(_MAX_PRODUCTS[degree], _PRODUCTS_PER_FACT * (len(self.facts) - _FEW_FACTS))
        wanted = target.polynomial, goal.signs
        found = scales.linearly(*wanted) or scales.with_products(*wanted, degree, most)
        return found and self._known(goal, target, found, self.target.signs)

    def _sign(self, sign: Sign) -> Known | None:
        if id(sign) not in self.signs:
            term = self.unknowns.terms[sign.place]
            self.signs[id(sign)] = (
                self._known(Relation(term, sign.op, ZERO), Cleared({}), sign.reason, ())
                if sign.reason
                else evident_sign(self.context, term)
            )
        return self.signs[id(sign)]

    def _known(
        self, claim: Relation, goal: Cleared, found: Weighed, signs: Sequence[Known]
    ) -> Known:
        parts, needs = [], list(signs)
        for each, weight in found.products:
            scale, powers = self.unknowns.multiplier(each, weight, goal, self.gaps)
            factors = [product(1, powers)] if powers else []
            factors += [self.unknowns.term(each.square) ** TWO] if each.square else []
            facts = [self.facts[position] for position in each.facts]
            needs += [sign for _, gap in facts for sign in gap.signs]
            parts.append(Part(scale, tuple(factors), tuple([known for known, _ in facts])))
        needs += filter(None, map(self._sign, found.needs))
        return summed(self.context, claim, parts, dict.fromkeys(needs))
