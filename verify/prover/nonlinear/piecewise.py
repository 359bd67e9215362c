"""Removes abs, min and max: by the bounds that they give, or else by cases."""

from collections.abc import Callable

from ...kernel.terms import ZERO, Relation, Term
from ..cases import branches, by_cases
from ..context import Context
from ..known import FALSE, Known, using
from ..linear import combination
from ..polynomials import is_call

_MAX_PIECES = 7
# The standard facts: two bounds, and the value where the first argument is the larger, or is not.
_FACTS = {
    "abs": ("abs-above", "abs-above-negation", "abs-nonnegative", "abs-nonpositive"),
    "max": ("max-above-left", "max-above-right", "max-left", "max-right"),
    "min": ("min-below-left", "min-below-right", "min-right", "min-left"),
}


def pieces_in(context: Context, goal: Relation) -> list[Term]:
    """Those that no hypothesis gives a value, inner ones first."""
    near = [k.relation for k in context.hypotheses if k.relation.variables & goal.variables]
    valued = {known.relation.left for known in context.hypotheses if _is_value(known.relation)}
    parts = (part for each in (goal, *near) for part in each.gap.subterms())
    return list(dict.fromkeys(p for p in parts if is_call(p, *_FACTS) and p not in valued))


def _is_value(relation: Relation) -> bool:
    left, op, right = relation
    return op == "=" and right in (*left.args, *(-arg for arg in left.args))


def _standard(context: Context, name: str, atom: Term, *needs: Known) -> Known:
    return using(context, name, dict(zip("xy", atom.args, strict=False)), needs)


def by_pieces(
    context: Context, goal: Relation, prove: Callable[[Context, Relation], Known | None]
) -> Known | None:
    """`prove` gets the goal with the value of one more piece among the hypotheses."""
    pieces = pieces_in(context, goal)
    bounds = [_standard(context, name, atom) for atom in pieces for name in _FACTS[atom.name][:2]]
    if known := combination(context, goal, [*context.hypotheses, *bounds]):
        return known
    if len(pieces) > _MAX_PIECES:
        return None
    # A piece that the gap grows with is covered by its bounds, so the others are split first.
    innermost = [p for p in pieces if not any(q in p.subterms() for q in pieces if q != p)]
    atom = min(innermost, key=lambda each: not _hurts(goal, each))
    split = Relation(atom.args[0], ">=", atom.args[1] if atom.name != "abs" else ZERO)
    cases = list(zip((split, split._replace(op="<=")), _FACTS[atom.name][2:], strict=True))
    for relation, name in cases:
        if sign := context.evident(relation) or combination(context, relation, context.hypotheses):
            return prove(context.adding(_standard(context, name, atom, sign)), goal)
    proofs = []
    for inner, (_, name) in zip(branches(context, split).values(), cases, strict=True):
        valued = inner.adding(_standard(inner, name, atom))
        known = prove(valued, goal) or combination(valued, FALSE, valued.hypotheses)
        if known is None:
            return None
        proofs.append(known)
    return by_cases(context, goal, split, proofs)


def _hurts(goal: Relation, atom: Term) -> bool:
    small, large = (goal.left, goal.right) if "<" in goal.op else (goal.right, goal.left)
    return atom in (large if atom.name == "min" else small).subterms()
