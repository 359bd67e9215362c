"""Puts algebraic bounds in the place of exp, log, constants, and powers whose exponents vary."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial, reduce
from math import ceil
from operator import mul
from typing import NamedTuple

from ...kernel.terms import ONE, ZERO, Relation, Term, number
from ...values import short_number
from ..cases import branches, by_cases
from ..context import Context
from ..known import Known, part, positive, summed
from ..lemmas import premises_of
from ..numeric import Samples, fraction, simplest_between
from ..polynomials import (
    canonical,
    coefficients,
    has_varying_exponent,
    is_call,
    tidy,
    total,
    written_atoms,
)
from ..tactics.intervals import evaluated
from .approximants import approximant, at_argument, proved
from .means import by_means, mean_bound
from .radicals import is_algebraic, radical
from .symmetry import Prover

_MAX_ORDER = 7
_MAX_FAILURES = 3
_MAX_ATOMS = 4
_LARGEST_CAP = 12


class _Estimate(NamedTuple):
    atom: Term
    value: Term  # what takes its place
    bound: Relation
    prove: Callable[[], Known | None]


class _Step(NamedTuple):
    estimate: _Estimate
    before: Term
    after: Term


def by_replacing(context: Context, goal: Relation, prove: Prover) -> Known | None:
    """With the simplest bounds that leave the goal true at the samples."""
    atoms = [each for each in dict.fromkeys(written_atoms(goal.gap)) if _is_foreign(each)]
    powers = [each for each in atoms if has_varying_exponent(each)]
    groups = [[each] for each in atoms if each not in powers] + ([powers] if powers else [])
    if not 0 < len(groups) <= _MAX_ATOMS:
        return None
    drawn, failures = context.wide.joined(context.tightest(goal)), 0
    samples = drawn.rows(drawn.meeting([goal, *premises_of(context)]))
    if not samples.count:
        return None
    if split := _turning(goal, atoms, samples):
        holds, fails = branches(context, split).values()
        first = by_replacing(holds, goal, prove)
        second = first and by_replacing(fails, goal, prove)
        return by_cases(context, goal, split, [first, second]) if first and second else None
    for order in range(1, 2 if groups == [powers] else _MAX_ORDER + 1):
        steps, gap = [], goal.gap
        for group in groups:
            for estimate in _estimates(context, group, order, samples, prove):
                after = gap.replace(estimate.atom, estimate.value)
                if samples.define(after) and samples.allow(Relation(after, "<=", gap)):
                    steps.append(_Step(estimate, gap, after))
                    gap = after
                    break
        if len(steps) == len(groups) and samples.allow(positive(gap, False)):
            known = _proof(context, goal, steps, prove)
            if known or (failures := failures + 1) == _MAX_FAILURES:
                return known
    return None


def _turning(goal: Relation, atoms: list[Term], samples: Samples) -> Relation | None:
    """Where an atom's coefficient changes sign, the atom needs its other bound."""
    for atom in atoms:
        if len(row := coefficients(goal.gap, canonical(atom))) == 2:
            split = positive(tidy(row[1]), False)
            if is_algebraic(split) and samples.signs(split.gap) >= {-1, 1}:
                return split
    return None


def _is_foreign(atom: Term) -> bool:
    if atom.variables:
        return not is_algebraic(positive(atom, False))
    return not radical(atom) or any(map(_is_foreign, written_atoms(atom.args[0])))


def _estimates(
    context: Context, group: list[Term], order: int, samples: Samples, prove: Prover
) -> Iterator[_Estimate]:
    """From above, and from below."""
    atom = group[0]
    if not atom.variables:
        value = fraction(Samples(1, {}).values(atom)[0])
        for op, side in (("<=", 1), (">=", -1)):
            slack = side * (abs(value) or 1) / Fraction(100) ** order
            bound = Relation(
                atom, op, short_number(simplest_between(value + slack / 9, value + slack))
            )
            yield _Estimate(atom, bound.right, bound, partial(evaluated, context, bound, {}))
    elif not all(is_algebraic(positive(arg, False)) for each in group for arg in each.args):
        return
    elif is_call(atom, "exp", "log"):
        for op in ("<=", ">="):
            general, cap = approximant(atom.name, op, order), None
            if (atom.name, op) == ("exp", "<="):
                top = max(map(fraction, samples.values(atom.args[0])), default=Fraction(0))
                cap = max(Fraction(ceil(top * 4), 4), Fraction(0))
            bound = at_argument(general, atom.args[0])
            if (cap or 0) <= _LARGEST_CAP and samples.allow(bound):
                proof = partial(proved, context, general, atom.args[0], cap, prove)
                yield _Estimate(atom, bound.right, bound, proof)
    elif atom.op == "pow":
        whole = total([each.args[1] for each in group])
        weight = fraction(samples.values(whole)[0]).limit_denominator(12)
        if 0 < weight <= _LARGEST_CAP and samples.allow(Relation(whole, "=", number(weight))):
            for op in ("<=", ">="):
                bound = mean_bound(group, op, weight)
                share = bound.right / reduce(mul, group[1:], ONE)
                yield _Estimate(atom, share, bound, partial(by_means, context, group, op, weight))


def _proof(context: Context, goal: Relation, steps: list[_Step], prove: Prover) -> Known | None:
    rest = positive(tidy(steps[-1].after), 0 not in goal.signs)
    if not is_algebraic(rest) or context.definedness(rest.left) is None:
        return None
    if (known := prove(context, rest)) is None:
        return None
    parts, signs = [part(ONE, known)], []
    for estimate, before, after in steps:
        share = tidy((before - after) / estimate.bound.gap)
        sign = prove(context, Relation(share, ">=", ZERO))
        if not (sign and (bound := estimate.prove())):
            return None
        parts.append(part(share, bound))
        signs.append(sign)
    return summed(context, goal, parts, signs)
