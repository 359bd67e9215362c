"""Removes abs, min and max: by the bounds that they give, or else by cases."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction

from ...kernel.errors import KernelError
from ...kernel.terms import ONE, ZERO, Relation, Term, number
from ..cases import branches, by_cases
from ..context import Context
from ..known import FALSE, Known, part, rewriting, summed, using
from ..lemmas import premises_of
from ..linear import combination
from ..polynomials import canonical, coefficients, compound_atoms, constant, is_call, is_zero
from .system import Effort
from .translating import reduced, seems_false

_MAX_PIECES = 7
_SIGN_UNITS, _GOAL_UNITS = 300, 2_000  # allowances
# The standard facts: two bounds, and the value where the first argument is the larger, or is not.
PIECES = {
    "abs": ("abs-above", "abs-above-negation", "abs-nonnegative", "abs-nonpositive"),
    "max": ("max-above-left", "max-above-right", "max-left", "max-right"),
    "min": ("min-below-left", "min-below-right", "min-right", "min-left"),
}


def pieces_in(context: Context, goal: Relation) -> list[Term]:
    """Those that no hypothesis gives a value, inner ones first."""
    near = [k.relation for k in context.hypotheses if k.relation.variables & goal.variables]
    valued = {known.relation.left for known in context.hypotheses if is_value(known.relation)}
    parts = (part for each in (goal, *near) for part in each.gap.subterms())
    return list(dict.fromkeys(p for p in parts if is_call(p, *PIECES) and p not in valued))


def is_value(relation: Relation) -> bool:
    left, op, right = relation
    return op == "=" and right in (*left.args, *(-arg for arg in left.args))


def cases_of(atom: Term) -> list[tuple[Relation, str]]:
    """Each with the standard fact that gives the atom's value there."""
    split = Relation(atom.args[0], ">=", atom.args[1] if atom.name != "abs" else ZERO)
    return list(zip((split, split._replace(op="<=")), PIECES[atom.name][2:], strict=True))


def _standard(context: Context, name: str, atom: Term, *needs: Known) -> Known:
    return using(context, name, dict(zip("xy", atom.args, strict=False)), needs)


def by_pieces(
    context: Context, goal: Relation, prove: Callable[[Context, Relation], Known | None]
) -> Known | None:
    """`prove` gets the goal with the value of one more piece among the hypotheses."""
    pieces = pieces_in(context, goal)
    bounds = [_standard(context, name, atom) for atom in pieces for name in PIECES[atom.name][:2]]
    if known := combination(context, goal, [*context.hypotheses, *bounds]):
        return known
    if (hypotheses := _without_caps(context, goal, pieces)) != list(context.hypotheses):
        return prove(context.changed(hypotheses), goal)
    if _are_mere_sizes(context, goal, pieces) and (
        known := _briefly(context.adding(*bounds), goal, _GOAL_UNITS)
    ):
        return known
    if len(pieces) > _MAX_PIECES:
        return None
    for atom in pieces:
        for relation, name in cases_of(atom):
            if sign := context.evident(relation):
                return prove(context.adding(_standard(context, name, atom, sign)), goal)
    atom = _first_to_split(context, goal, pieces)
    (split, _), _ = cases = cases_of(atom)
    for relation, name in cases:
        if sign := _shown(context, relation):
            return prove(context.adding(_standard(context, name, atom, sign)), goal)
    proofs = []
    is_alone = not any(atom in known.gap.subterms() for known in context.hypotheses)
    for inner, (_, name) in zip(branches(context, split).values(), cases, strict=True):
        value = _standard(inner, name, atom)
        if is_alone and _cap_weight(goal, atom):
            # The goal holds for both values if it holds at all, so the case need not be used.
            known = prove(context, goal.rewritten(value.relation))
            known = known and rewriting(inner, goal, [value], known)
        else:
            valued = inner.adding(value)
            known = prove(valued, goal) or combination(valued, FALSE, valued.hypotheses)
        if known is None:
            return None
        proofs.append(known)
    return by_cases(context, goal, split, proofs)


def _are_mere_sizes(context: Context, goal: Relation, pieces: list[Term]) -> bool:
    """Several absolute values, deep in the hypotheses, as in x <= e/(abs(y) + 1)."""
    sides = {side for left, _, right in premises_of(context) for side in (left, right)}
    sides.update(goal.gap.subterms())
    return len(pieces) > 1 and all(each.name == "abs" and each not in sides for each in pieces)


def _shown(context: Context, relation: Relation) -> Known | None:
    if seems_false(context, relation):
        return None
    return combination(context, relation, context.hypotheses) or _briefly(
        context, relation, _SIGN_UNITS
    )


def _briefly(context: Context, goal: Relation, units: int) -> Known | None:
    """With each piece as an unknown."""
    with suppress(KernelError):
        return reduced(context, goal, units, Effort.QUICK)
    return None


def _cap_weight(relation: Relation, atom: Term) -> Fraction | None:
    """If the relation bounds an abs or a max from above, or a min from below: the atom's weight."""
    row = coefficients(relation.gap, canonical(atom))
    if relation.op in ("=", "!=") or len(row) != 2 or canonical(atom) in compound_atoms(row[0]):
        return None
    # Written in two ways, the atom would be replaced in only one of them.
    weight = constant(row[1]) if is_zero(relation.gap.replace(atom, ZERO) - row[0]) else None
    return abs(weight) if weight and (weight > 0) == (atom.name == "min") else None


def _without_caps(context: Context, goal: Relation, pieces: list[Term]) -> list[Known]:
    """abs(x) <= 1 says no more than x <= 1 and -x <= 1 do, and they need no cases."""
    hypotheses, free = [], [each for each in pieces if each not in goal.gap.subterms()]
    for known in context.hypotheses:
        own = (each for each in free if each in known.gap.subterms())
        caps = ((each, weight) for each in own if (weight := _cap_weight(known.relation, each)))
        if cap := next(caps, None):
            atom, weight = cap
            for name in PIECES[atom.name][:2]:
                bound = _standard(context, name, atom)
                claim = known.relation.rewritten(bound.relation._replace(op="="))
                parts = [part(ONE, known), part(number(weight), bound)]
                hypotheses.append(summed(context, claim, parts))
        else:
            hypotheses.append(known)
    return hypotheses


def _first_to_split(context: Context, goal: Relation, pieces: list[Term]) -> Term:
    """Bounds serve for a min that the gap falls with, or a max or abs that it grows with.

    So the outermost of the others is split. Where that is unknown, an innermost one is.
    """
    values = {k.relation.left: k.relation.right for k in context.hypotheses if is_value(k.relation)}
    waiting = [(goal.gap, 1)] if goal.op not in ("=", "!=") else []
    for term, side in waiting:
        if term in values:
            waiting.append((values[term], side))
        elif term in pieces and (side > 0) == (term.name == "min"):
            return term
        elif term.op == "add" or is_call(term, "min", "max"):
            waiting += [(arg, side) for arg in term.args]
        elif term.op == "neg":
            waiting.append((term.args[0], -side))
    innermost = [p for p in pieces if not any(q in p.subterms() for q in pieces if q != p)]
    return min(innermost, key=lambda each: not hurts(goal, each))


def hurts(goal: Relation, atom: Term) -> bool:
    small, large = (goal.left, goal.right) if "<" in goal.op else (goal.right, goal.left)
    return atom in (large if atom.name == "min" else small).subterms()
