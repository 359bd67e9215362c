"""Brings a goal and its hypotheses into one vocabulary of simple, independent atoms."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from math import ceil, floor
from typing import NamedTuple

from ..kernel.domains import is_integer
from ..kernel.scope import Scope
from ..kernel.signs import NEGATIVE, POSITIVE
from ..kernel.terms import ONE, ZERO, Relation, Term, number, variable
from .bounds import solved
from .cases import branches, by_cases
from .context import Context
from .dependence import separate
from .identities import Rounding, Split, identity_for
from .known import Evident, Known, multiple, part, positive, rewriting, summed, using
from .polynomials import (
    atoms,
    coefficients,
    constant,
    expanded,
    factored,
    is_atom,
    neatened,
    product,
    summands,
    tidy,
    total,
    variables_of,
)
from .solving import isolate

_MAX_REWRITES = 80
_ENVELOPES = {
    "abs": (-1, "abs-above", "abs-above-negation"),
    "max": (-1, "max-above-left", "max-above-right"),
    "min": (1, "min-below-left", "min-below-right"),
}


class Simplified(NamedTuple):
    relation: Relation
    equations: list[Known]
    obstacle: Split | Rounding | None  # what would let it go on


def simplified(context: Context, relation: Relation) -> Simplified:
    equations: list[Known] = []
    for definition in context.definitions:
        if (
            definition.relation.left.op == "variable"
            and definition.relation.left.name in relation.variables
        ):
            equations.append(definition)
            relation = relation.rewritten(definition.relation)
    obstacle = None
    while len(equations) < _MAX_REWRITES:
        batch, obstacle = _next_equations(context, relation)
        if not batch:
            break
        for equation in batch:
            relation = relation.rewritten(equation.relation)
        equations += batch
    if equations:
        relation = Relation(neatened(relation.left), relation.op, neatened(relation.right))
    return Simplified(relation, equations, obstacle)


def _next_equations(
    context: Context, relation: Relation
) -> tuple[list[Known] | None, Split | Rounding | None]:
    obstacle, blocked = None, set[Term]()
    for atom in dict.fromkeys(
        each for each in relation.gap.subterms() if each.args and is_atom(each)
    ):
        if blocked and not blocked.isdisjoint(atom.subterms()):
            continue
        outcome = identity_for(context, atom)
        if isinstance(outcome, list):
            return outcome, None
        if outcome is not None:
            obstacle = obstacle or outcome
            blocked.add(atom)
    return (None, obstacle) if obstacle else (separate(context, [relation.gap]), None)


def settled(context: Context) -> tuple[Context, Split | None]:
    """Equations are solved and substituted. The split is one that a hypothesis still needs."""
    raw = context.changed(context.hypotheses, settled=True)
    for known in sorted(raw.hypotheses, key=lambda each: each.relation.left.op != "variable"):
        if known.relation.op == "=" and (solution := _solution(raw, known)):
            rest = [each for each in raw.hypotheses if each is not known]
            return settled(defining(raw, solution, rest))
    hypotheses, obstacles = [], []
    for known in (each for original in raw.hypotheses for each in _unwrapped(raw, original)):
        relation, equations, obstacle = simplified(raw, known.relation)
        obstacles.append(obstacle)
        if variables_of(relation.gap):
            hypotheses.append(tightened(raw, rewriting(raw, relation, equations, known)))
    if not any(obstacles):
        hypotheses = _pinched(raw, _essential(raw.changed(hypotheses, settled=True)))
    result = raw.changed(hypotheses, settled=True)
    for obstacle in obstacles:
        if isinstance(obstacle, Rounding):
            return settled(naming_rounded(result, obstacle.atom))
    relations = {known.relation for known in raw.hypotheses}
    if any(each.relation not in relations and each.relation.op == "=" for each in hypotheses):
        return settled(result)
    return result, next((each for each in obstacles if isinstance(each, Split)), None)


def _solution(context: Context, equation: Known) -> Known | None:
    left = equation.relation.left
    if left.op == "variable" and left.name not in equation.relation.right.variables:
        return equation
    found = [
        solutions[0]
        for name in variables_of(equation.gap)
        if (solutions := solved(context, equation, variable(name)))
    ]

    def awkwardness(known: Known) -> tuple[bool, int, int]:
        name, _, value = known.relation
        loses_integer = name.name in context.scope.integers and not is_integer(
            value, context.scope.integers
        )
        return loses_integer, sum(bool(atom.args) for atom in atoms(value)), value.size

    return min(found, key=awkwardness, default=None)


def defining(context: Context, equation: Known, hypotheses: list[Known]) -> Context:
    """The equation's left side is rewritten away, in the hypotheses now and in goals later."""
    left = equation.relation.left
    aware = context.changed([*hypotheses, equation], settled=True)
    rewritten = [
        known
        if (relation := known.relation.rewritten(equation.relation)) == known.relation
        else rewriting(aware, relation, [equation], known)
        for known in hypotheses
    ]
    return aware.changed(
        rewritten,
        definitions=(*context.definitions, equation),
        variables=context.variables - {left.name} if left.op == "variable" else context.variables,
    )


def naming_rounded(context: Context, atom: Term) -> Context:
    named, equation = context.naming(atom)
    name, at = equation.relation.left, {"x": atom.args[0]}
    facts = ("floor-below", "floor-near") if atom.name == "floor" else ("ceil-above", "ceil-near")
    reverse = multiple(named, Relation(atom, "=", name), equation)
    return defining(
        named, reverse, [*named.hypotheses, *(using(named, each, at) for each in facts)]
    )


def _essential(context: Context) -> list[Known]:
    """Adds the signs of the variables, and drops the factors and hypotheses that those settle."""
    learned = [
        sign
        for name in sorted(context.variables)
        if len(signs := context.samples.signs(variable(name))) < 3
        and not context.own_scope.signs(variable(name)) <= signs
        and (sign := context.sign(variable(name)))
    ]
    for known in context.hypotheses:
        learned += [*_nonzero_factors(context, known), *_under_even_powers(context, known)]
    bases = dict.fromkeys(
        base for known in context.hypotheses for base, _ in factored(known.gap).factors
    )
    numbers = [
        sign for base in bases if not base.variables and (sign := context.sign(base, strict=True))
    ]
    context, kept = context.adding(*numbers), list[Known]()
    scope = Scope(context.scope.algebra).assuming_all(
        "number", [known.relation for known in numbers]
    )
    for known in sorted([*learned, *context.hypotheses], key=lambda each: tidy(each.gap).size):
        plain = known.relation._replace(
            left=tidy(known.gap), op=known.relation.op.replace("<", ">"), right=ZERO
        )
        if scope.evident(plain):
            continue
        scale, factors = factored(known.gap)
        signed = [pair for pair in factors if scope.signs(pair[0]) in (POSITIVE, NEGATIVE)]
        if not any(pair[0].variables for pair in factors if pair not in signed):
            continue
        if signed:
            cofactor = product(Fraction(1), signed)
            cofactor = cofactor if scope.signs(cofactor) == POSITIVE else -cofactor
            reduced = plain._replace(left=tidy(known.gap / cofactor / number(abs(scale))))
            multiplier = ONE / (cofactor * number(abs(scale)))
            known = tightened(context, summed(context, reduced, [part(multiplier, known)]))
        kept.append(known)
        scope = scope.assuming(str(len(kept)), known.relation)
    return kept


def _nonzero_factors(context: Context, known: Known) -> Iterator[Known]:
    """x y > 0 and x >= 0 give x > 0."""
    factors = factored(known.gap).factors
    for base, power in factors if known.strict and sum(abs(p) for _, p in factors) > 1 else ():
        if power > 0 and 0 in context.scope.signs(base):
            zero = Relation(base, "=", ZERO)
            holds, fails = branches(context, zero).values()
            parts = [part(ONE, known), part(tidy(-known.gap / base), holds.hypotheses[-1])]
            absurd = summed(holds, Relation(ZERO, known.relation.op, ZERO), parts)
            yield by_cases(context, zero.negated(), zero, [absurd, fails.hypotheses[-1]])


def _under_even_powers(context: Context, known: Known) -> Iterator[Known]:
    """x^2 <= r gives r >= 0, without which x could not be solved for."""
    for name in variables_of(known.gap) if known.relation.op != "!=" else ():
        found = isolate(known.gap, variable(name), lambda _: False)
        scale = constant(found.coefficient) if found and found.power % 2 == 0 else None
        if found and scale and found.value.variables and (scale < 0 or known.relation.op == "="):
            parts = [part(number(-1 / scale), known), part(found.atom ** number(found.power))]
            yield summed(context, positive(found.value, False), parts)


def _unwrapped(context: Context, known: Known) -> Iterator[Known]:
    """abs(x) <= c is two plain hypotheses, and needs no cases; likewise max and min."""
    for atom in atoms(known.gap) if known.relation.op not in ("=", "!=") else ():
        side, *facts = _ENVELOPES.get(atom.name, (0,)) if atom.op == "call" else (0,)
        row = coefficients(known.gap, atom) if side else ()
        weight = expanded(number(int(side)) * row[1]) if len(row) == 2 else ZERO
        if weight != ZERO and (sign := context.evident(positive(weight, False))):
            for fact in facts:
                bound = using(context, str(fact), dict(zip("xy", atom.args, strict=False)))
                weaker = positive(tidy(known.gap + weight * bound.gap), known.strict)
                parts = [part(ONE, known), part(weight, bound)]
                yield from _unwrapped(context, summed(context, weaker, parts, [sign]))
            return
    yield known


def tightened(context: Context, known: Known) -> Known:
    """Between integers, n > 5/2 is n >= 3."""
    op = known.relation.op
    if op == "=" or not known.relation.variables <= context.scope.integers:
        return known
    if op == "!=":
        sign = context.adding(known).evident
        strict = sign(Relation(known.gap, ">", ZERO)) or sign(Relation(known.gap, "<", ZERO))
        return tightened(context, strict) if strict else known
    varying = total([each for each in summands(known.gap) if each.variables])
    offset, scale = constant(known.gap - varying), abs(factored(varying).scale)
    whole = expanded(varying / number(scale))
    if offset is None or not is_integer(whole, context.scope.integers):
        return known
    edge = -offset / scale
    least = floor(edge) + 1 if known.strict else ceil(edge)
    if least == edge:
        return known
    slack = [part(number(1 / scale), known), part(number(edge - least + 1))]
    above = summed(context, Relation(number(least - 1), "<", whole), slack)
    claim = Relation(whole, ">=", number(least))
    return using(context, "integer-gap", {"j": number(least - 1), "n": whole}, [above], claim)


def _pinched(context: Context, hypotheses: list[Known]) -> list[Known]:
    """x >= 1 with x <= 1 is an equation."""
    closed = [known for known in hypotheses if known.relation.op in ("<=", ">=")]
    for first, second in combinations(closed, 2):
        if first.relation.variables == second.relation.variables:
            (scale, factors), other = factored(first.gap), factored(second.gap)
            if factors == other.factors and scale * other.scale < Fraction(0):
                pinch = Relation(first.relation.left, "=", first.relation.right)
                rest = [known for known in hypotheses if known not in (first, second)]
                return [*rest, Known(pinch, Evident(), context, (first, second))]
    return hypotheses
