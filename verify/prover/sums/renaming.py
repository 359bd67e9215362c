"""Calls k + t0 just x, and h*sigma just p, in a goal about powers such as (k + t0)^(h*sigma).

The scalar prover is far quicker with few variables. It is told the simple bounds that they have.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import permutations

from ...kernel.terms import ONE, ZERO, Relation, Term, number, variable
from ..known import Known, restated
from ..polynomials import (
    constant,
    expanded,
    flat_factors,
    has_varying_exponent,
    product,
    summands,
    total,
)
from ..workspace import Stuck
from .place import Place
from .scalars import from_facts

_EDGES = (0, 1, 2, 4)
_MULTIPLES = (8, 4, 2)


def by_renaming(place: Place, goal: Relation) -> Known | None:
    if not (named := _cores(goal)) or not place.samples.allow(goal):
        return None
    claim = Relation(_in_terms_of(goal.left, named), goal.op, _in_terms_of(goal.right, named))
    hidden = claim
    for each in named:
        hidden = hidden.rewritten(Relation(each, "=", ONE))
    others = [variable(name) for name in sorted(hidden.variables)]
    signs = [known for each in others for known in place.best_sign(each)]
    for most in range(1, len(_EDGES) + 1):  # each fact more is a burden to the scalar prover
        facts = place.once(("bounds", most, *named), partial(_simple_bounds, place, named, most))
        with suppress(Stuck):
            known = from_facts(place, claim, [*facts, *signs], named, alone=True)
            return restated(place.context, known, goal)
    return None


def _core(term: Term) -> Term:
    """Without its constant term."""
    return total([each for each in summands(term) if each.variables])


def _cores(goal: Relation) -> list[Term]:
    """Of the bases and exponents of its powers, where they have several variables."""
    powers = [p for p in goal.gap.subterms() if has_varying_exponent(p)]
    bases = [base for each in powers for base in flat_factors(each.args[0])[1]]
    found: list[Term] = []
    for core in sorted(map(_core, [*bases, *(p.args[1] for p in powers)]), key=lambda t: t.size):
        if len(core.variables) > 1 and not any(constant(core / each) for each in found):
            found.append(expanded(-core) if core.op == "neg" else core)
    return found


def _in_terms_of(term: Term, named: Sequence[Term]) -> Term:
    """The same term, with each of these written out wherever a part is linear in it."""
    for core in named if term.op in ("add", "mul", "div", "neg") else ():
        if slope := constant(_core(term) / core):
            scaled, rest = product(slope, [(core, 1)]), expanded(term - _core(term))
            return scaled if rest == ZERO else Term("add", (scaled, rest))
    return Term(term.op, tuple(_in_terms_of(arg, named) for arg in term.args), term.name)


def _simple_bounds(place: Place, terms: Sequence[Term], most: int) -> list[Known]:
    """The best of each kind that is easily proved, with that many of the edges."""
    edges, found = list(map(number, _EDGES[:most])), []
    kinds = [
        [Relation(term, op, edge) for edge in edges[::way] for op in ops]
        for term in terms
        for ops, way in (((">", ">="), -1), (("<", "<="), 1))
    ]
    for large, small in permutations(terms, 2) if most == len(_EDGES) else ():
        kinds.append([Relation(large, ">=", small + gap) for gap in (ONE, ZERO)])
        kinds.append([Relation(large, ">=", number(each) * small) for each in _MULTIPLES])
    for kind in kinds:
        likely = (
            each for each in kind if place.samples.allow(each) and place.plain.wide.allow(each)
        )
        for relation in likely:
            if known := place.prove_lightly(relation):
                found.append(restated(place.context, known, relation))
                break
    return found
