"""Simplifications of the hypotheses, and of the atoms in the goal."""

from ...kernel.terms import Relation
from ..bounds import is_solvable, without
from ..cases import as_is, split_on
from ..context import Context, Reduction
from ..identities import Rounding, Split
from ..known import rewriting
from ..normalising import naming_rounded, settled, simplified


def settle_hypotheses(context: Context, goal: Relation) -> Reduction | None:
    if context.settled:
        return None
    inner, obstacle = context.once("settled", lambda: settled(context))
    return (obstacle and split_on(inner, goal, obstacle.relation)) or as_is(context, goal, inner)


def simplify_atoms(context: Context, goal: Relation) -> Reduction | None:
    found = simplified(context, goal)
    if found.equations:
        return Reduction(
            [(context, found.relation)],
            lambda proofs: rewriting(context, goal, found.equations, proofs[0]),
        )
    match found.obstacle:
        case Split(relation):
            return split_on(context, goal, relation)
        case Rounding(atom):
            return as_is(context, goal, context.once(atom, lambda: naming_rounded(context, atom)))
    return None


def focus(context: Context, goal: Relation) -> Reduction | None:
    """Eliminates a variable that the goal does not mention, where that loses nothing."""
    for name in sorted(context.variables - goal.variables):
        if is_solvable(context, name):
            return as_is(context, goal, without(context, name))
    return None
