"""Removes the roots or divisors of a cyclic sum at once, by Hölder's inequality.

Where z^(n + 1) = x^n y for each term, (sum z)^(n + 1) <= (sum x)^n (sum y). The terms stand for x
to be bounded from below, and for z to be bounded from above. The other of the two is a *weight*:
some factors of the term, times a form whose coefficients are picked from a grid.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import islice
from itertools import product as choices
from typing import NamedTuple

from ...kernel.terms import ONE, Relation, Statement, Term, number, variable
from ..context import Context
from ..known import Known, part, positive, restated, summed, using
from ..lemmas import lemma, premises_of
from ..numeric import Samples
from ..polynomials import (
    compound_atoms,
    expanded,
    factored,
    flat_factors,
    negated,
    power_of,
    product,
    quotient,
    total,
)
from .families import (
    Family,
    families_of,
    forms,
    group_of,
    hard_and_rest,
    is_fixed,
    keeping,
    root_degree,
)
from .radicals import radical
from .rays import spread_for
from .symmetry import Prover, symmetry_of
from .system import by_degree

_MAX_DEGREE = {2: 40, 3: 27, 4: 16}  # of the inequality that is left, by the count of variables
_MAX_SHAPES = 60
_MAX_COEFFICIENTS = 9
_MAX_FAILURES = 2
Powers = dict[Term, int]


class _Sum(NamedTuple):
    """The terms of a family, none of which is negative."""

    family: Family
    order: int  # that power of a term has no root
    scale: Fraction  # with `powers`, that power
    powers: Powers
    from_below: bool

    @property
    def whole(self) -> Term:
        return total(self.family.each(self.family.term))

    @property
    def lift(self) -> int:
        """The power of the weight that is set against that of the term."""
        return self.order + 1 if self.from_below else self.order - 1

    def partner(self, weight: Powers) -> Term:
        """The y of the inequality."""
        side = -1 if self.from_below else 1
        bases = {**weight, **self.powers}
        powers = [(b, side * (self.powers.get(b, 0) - self.lift * weight.get(b, 0))) for b in bases]
        return product(self.scale**side, powers)


def by_holder(context: Context, goal: Relation, prove: Prover) -> Known | None:
    symmetry = symmetry_of(context, goal)
    if not symmetry or len(symmetry.names) != len(goal.variables):
        return None
    hard, rest = hard_and_rest(goal.gap, symmetry)
    rest += [each for each in hard if is_fixed(each, symmetry)]
    families = families_of([each for each in hard if each not in rest], symmetry.rotations())
    if not families or len(families) > 2 or (points := spread_for(context, goal)) is None:
        return None
    samples = points.samples.rows(range(points.plain_count))
    sums = [found for each in families if (found := _sum_of(each, samples))]
    if len(sums) == 1 == len(families):
        target = total([_opposite(each) if sums[0].from_below else each for each in rest])
    elif len({each.from_below for each in sums}) == 2 and sums[0].order == sums[1].order:
        if rest:
            return None
        target = (sums[0].whole + sums[1].whole) / number(2)
    else:
        return None
    if not samples.allow(positive(target, False)):
        return None
    searches = (_weights(context, goal, each, target, samples) for each in sums)
    for weights in islice(zip(*searches, strict=False), _MAX_FAILURES):
        if known := _proof(context, goal, list(zip(sums, weights, strict=True)), target, prove):
            return known
    return None


def _opposite(term: Term) -> Term:
    return term.args[0] if term.op == "neg" else -term


def _sum_of(family: Family, samples: Samples) -> _Sum | None:
    signs, order = samples.signs(family.term) - {0}, root_degree(family.term)
    if len(signs) != 1 or (order == 1 and -1 in signs):
        return None
    scale, powers = flat_factors(family.term if 1 in signs else -family.term)
    raised = [
        (found.radicand, power * order // found.degree)
        if (found := radical(base)) and order % found.degree == 0
        else (base, power * order)
        for base, power in powers.items()
    ]
    if compound_atoms(power := product(scale**order, raised)):
        return None
    term, (scale, factors) = product(scale, powers.items()), factored(power)
    if any(samples.signs(base) >= {-1, 1} and power % 2 for base, power in factors):
        return None
    turned = {negated(b) if 1 not in samples.signs(b) else b: power for b, power in factors}
    return _Sum(family._replace(term=term), order, abs(scale), turned, 1 in signs)


def _weights(
    context: Context, goal: Relation, terms: _Sum, target: Term, samples: Samples
) -> Iterator[Powers]:
    """Those with which the bound stays on the right side of the target at the samples."""
    from .grid import Grid

    names, family = sorted(goal.variables), terms.family
    gaps = [*terms.powers, *(each.gap for each in premises_of(context))]
    is_homogeneous = all(len(by_degree(quotient(each).top)) == 1 for each in gaps)
    bases = [*map(variable, names), *([] if is_homogeneous else [ONE])]
    moves = keeping(family.term, group_of(symmetry_of(context, goal)))

    @cache
    def values(term: Term) -> list[list[float]]:
        return [list(map(float, samples.values(each))) for each in family.each(term)]

    signed = terms.order if terms.from_below else -terms.order
    grid = Grid(values(family.term), list(map(float, samples.values(target))), signed)
    spans = [forms(bases, degree, moves) for degree in range(3)]
    for carrier, degree in _shapes(terms, _MAX_DEGREE.get(len(names), 10)):
        context.workspace.clock.tick()
        carried = product(Fraction(1), carrier.items())
        if len(spans[degree]) > _MAX_COEFFICIENTS or -1 in samples.signs(carried):
            continue
        if found := grid.shortest(values(carried), list(map(values, spans[degree]))):
            chosen = zip(map(Fraction, found), spans[degree], strict=True)
            form = total([product(k, [(each, int(each != ONE))]) for k, each in chosen if k])
            yield carrier if form == ONE else {**carrier, form: carrier.get(form, 0) + 1}


def _shapes(terms: _Sum, most: int) -> list[tuple[Powers, int]]:
    """Factors of the term, and the degree of a form. Those that leave the least to do are first."""
    ranges = []
    for power in terms.powers.values():
        ends = (0, power // terms.order, -(-power // terms.order))
        ranges.append(range(min(ends), max(ends) + 1))
    degrees = {base: int(quotient(base).top.total_degree()) for base in terms.powers}
    copies = {
        base: len({expanded(each) for each in terms.family.each(base)}) for base in terms.powers
    }
    count, found = len(terms.family.rotations), []
    for powers in islice(choices(*ranges), 10 * _MAX_SHAPES):
        carrier = dict(zip(terms.powers, powers, strict=True))
        partner = flat_factors(terms.partner(carrier))[1]
        # The degree of a sum, over its common denominator.
        own, other = (
            sum(abs(k) * degrees[b] * (1 if k > 0 else copies[b]) for b, k in each.items())
            for each in (carrier, partner)
        )
        for degree in range(3):
            spread = 1 if terms.from_below else count
            found.append((terms.lift * (own + spread * degree) + other, degree, carrier))
    found.sort(key=lambda each: each[:2])
    return [(carrier, degree) for cost, degree, carrier in found[:_MAX_SHAPES] if cost <= most]


class _Chain(NamedTuple):
    """small^n <= above, and below <= large^n * divisor. It is left to compare those."""

    small: Term
    above: Term
    below: Term
    large: Term
    divisor: Term

    def links(self, order: int, op: str) -> list[Relation]:
        left = product(
            Fraction(1), [(each, 1) for each in (self.above, self.divisor) if each != ONE]
        )
        return [
            Relation(power_of(self.small, order), "<=", self.above),
            Relation(left, op, self.below),
            Relation(self.below, "<=", power_of(self.large, order) * self.divisor),
        ]


def _proof(
    context: Context,
    goal: Relation,
    weighted: list[tuple[_Sum, Powers]],
    target: Term,
    prove: Prover,
) -> Known | None:
    order, op = weighted[0][0].order, "<=" if 0 in goal.signs else "<"
    chain = _Chain(target, power_of(target, order), power_of(target, order), target, ONE)
    first = last = None
    for terms, weight in weighted:
        family = terms.family
        own, partners = family.each(family.term), family.each(terms.partner(weight))
        shares = family.each(product(Fraction(1), weight.items()))
        for each in (*shares, *partners):
            if context.definedness(each) is None or not context.show(positive(each, False), 1):
                return None
        raised, others = power_of(total(shares), terms.lift), total(partners)
        if terms.from_below:
            chain = chain._replace(below=raised, large=terms.whole, divisor=others)
            last = _holder(context, order, shares, own, partners)
        else:
            chain = chain._replace(small=terms.whole, above=raised * others)
            first = _holder(context, order - 1, own, shares, partners)
    sign = context.require(positive(chain.divisor, True))
    if (middle := prove(context, chain.links(order, op)[1])) is None:
        return None
    sides = (chain.above, chain.below, chain.divisor)
    if chain.divisor == ONE or all(quotient(each).bottom.is_one() for each in sides):
        return _joined(context, goal, chain, order, [first, middle, last, sign])
    # The kernel takes no gcd, so it is spared a division by a sum of quotients.
    general = _Chain(*map(variable, _Chain._fields))
    signs = [
        positive(general.divisor, True),
        *(positive(each, False) for each in (general.small, general.large)),
    ]
    claim = Relation(general.small, op, general.large)
    statement = Statement(frozenset(), (*general.links(order, op), *signs), (claim,))
    step = lemma(
        context.workspace,
        statement,
        lambda inner, _: _joined(inner, claim, general, order, inner.hypotheses[:4]),
    )
    needs = tuple(filter(None, (first, middle, last, sign)))
    return step and replace(step.used(context, goal, chain._asdict()), needs=needs)


def _joined(
    context: Context, goal: Relation, chain: _Chain, order: int, knowns: Sequence[Known | None]
) -> Known:
    """From the links, where they say anything, and the sign of the divisor."""
    shares, op = (ONE, ONE / chain.divisor, ONE / chain.divisor), "<=" if 0 in goal.signs else "<"
    parts = [part(share, known) for share, known in zip(shares, knowns, strict=False) if known]
    raised = Relation(power_of(chain.small, order), op, power_of(chain.large, order))
    powers = summed(context, raised, parts, filter(None, knowns[3:]))
    if order == 1:
        return restated(context, powers, goal)
    name = "power-cancel" if op == "<=" else "power-strict-cancel"
    at = {"x": chain.small, "y": chain.large, "r": number(order)}
    return using(context, name, at, [powers], goal)


def _holder(context: Context, n: int, zs: list[Term], xs: list[Term], ys: list[Term]) -> Known:
    """(sum z)^(n + 1) <= (sum x)^n (sum y), one more term at a time."""

    def bound(z: Term, x: Term, y: Term) -> Relation:
        return Relation(power_of(z, n + 1), "<=", power_of(x, n) * y)

    exact = [context.require(bound(*each)) for each in zip(zs, xs, ys, strict=True)]
    known = exact[0]
    for k in range(1, len(zs)):
        at = {"n": number(n), "b": zs[k], "y": xs[k], "v": ys[k]}
        at |= {"a": total(zs[:k]), "x": total(xs[:k]), "u": total(ys[:k])}
        claim = bound(*(total(each[: k + 1]) for each in (zs, xs, ys)))
        known = using(context, "holder-two-terms", at, [known, exact[k]], claim)
    return known
