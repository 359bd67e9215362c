"""Writes each variable as a power, so that the roots of products of variables go away."""

from dataclasses import replace
from fractions import Fraction
from math import lcm

from ...kernel.domains import fixed_exponent
from ...kernel.terms import Relation, Statement, Term, number, variable
from ..context import Context
from ..known import Known, positive, rewriting, using
from ..lemmas import lemma, premises_of
from ..orders import undone
from ..polynomials import factored, product, root
from .radicals import Radical, radical
from .symmetry import Prover

_MAX_ORDER = 6


def by_unrooting(context: Context, goal: Relation, prove: Prover) -> Known | None:
    """All variables get the same power, which keeps their symmetry."""
    premises, names = premises_of(context), sorted(goal.variables)
    parts = dict.fromkeys(part for each in (goal, *premises) for part in each.gap.subterms())
    roots = {part: found for part in parts if (found := radical(part)) and _is_monomial(found)}
    order = lcm(*(each.degree for each in roots.values()))
    if len(roots) < 2 or order > _MAX_ORDER or any(p.variables - goal.variables for p in premises):
        return None
    signs = [context.scope.signs(variable(name)) for name in names]
    if any(-1 in each for each in signs):
        return None
    at = {name: root(variable(name), order) for name in names}
    powers = {name: variable(name) ** number(order) for name in names}
    values = {atom: _value(found, order) for atom, found in roots.items()}

    def translated(term: Term) -> Term:
        if term in values or not term.args:
            return values.get(term) or term.substitute(powers)
        return Term(term.op, tuple(map(translated, term.args)), term.name)

    stated = [positive(variable(n), 0 not in each) for n, each in zip(names, signs, strict=True)]
    sources = [k for k in context.hypotheses if k.relation in premises and k.relation not in stated]
    relations = (*(known.relation for known in sources), goal)
    *given, wanted = (Relation(translated(a), op, translated(b)) for a, op, b in relations)
    statement = Statement(frozenset(), (*stated, *given), (wanted,))
    if (step := lemma(context.workspace, statement, prove)) is None:
        return None
    equations = [
        _taken(context, atom, roots[atom], value.substitute(at))
        for atom, value in values.items()
        if atom != value.substitute(at)
    ]
    equations += [undone(context, each) for each in at.values()]
    needs = [
        rewriting(context, new.substitute(at), equations, old)
        for new, old in zip(given, sources, strict=True)
    ]
    used = replace(step.used(context, wanted.substitute(at), at), needs=tuple(needs))
    return rewriting(context, goal, equations, used)


def _is_monomial(found: Radical) -> bool:
    scale, factors = factored(found.radicand)
    return scale == 1 and bool(factors) and all(base.op == "variable" for base, _ in factors)


def _value(found: Radical, order: int) -> Term:
    factors = factored(found.radicand).factors
    return product(Fraction(1), [(base, power * order // found.degree) for base, power in factors])


def _taken(context: Context, atom: Term, found: Radical, value: Term) -> Known:
    claim, at = Relation(atom, "=", value), {"x": atom.args[0], "y": value}
    if atom.op == "call":
        return using(context, "sqrt-unique", at, (), claim)
    above = (fixed_exponent(atom.args[1]) or 0) * found.degree
    at |= {"j": number(above), "n": number(found.degree)}
    return using(context, "root-unique", at, (), claim)
