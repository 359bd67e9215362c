"""Takes off what the two sides of a goal share: a factor, a divisor or a function."""

from ...kernel.terms import BINDERS, ONE, RANGED, Relation, Term
from ..known import Known, part, positive, restated, rewriting, summed
from ..polynomials import is_zero, tidy
from .forms import (
    balanced,
    cofactor,
    factors,
    form,
    gap_op,
    is_leaf,
    is_opaque,
    monomial,
    opaque_atoms,
    unknowns,
)
from .place import Place
from .scalars import from_facts

_MIRRORED = str.maketrans("<>", "><")


def _scaled(place: Place, goal: Relation, factor: Term, claim: Relation, aside: bool) -> Known:
    """The goal's gap is a positive factor times that of the claim."""
    sign = place.need(positive(factor, True))
    return summed(place.context, goal, [part(factor, place.need(claim, aside))], [sign])


def cancelled(place: Place, goal: Relation, aside: bool) -> Known | None:
    """Divides by an opaque factor that all terms have."""
    first, *others = [factors(key).items() for key in form(goal.gap)] or [{}.items()]
    common = monomial(pair for pair in first if all(pair in each for each in others))
    if common == ONE or not others:
        return None
    pieces = [(weight, cofactor(key, common)) for key, weight in form(goal.gap).items()]
    needs = [] if goal.op == "=" else [place.require_sign(common, 0 not in goal.signs)]
    known = place.need(balanced(pieces, gap_op(goal)), aside)
    return summed(place.context, goal, [part(common, known)], needs)


def cleared(place: Place, goal: Relation, aside: bool) -> Known | None:
    """Multiplies by a sum that divides a term of the goal."""
    for each in unknowns(goal.gap):
        for base, power in factors(each).items():
            has_sum = any(atom.op in RANGED for atom in opaque_atoms(base))
            if (
                power < 0
                and has_sum
                and (base.op in RANGED or (base.op == "add" and place.run.level))
            ):
                pieces = [(weight, tidy(key * base)) for key, weight in form(goal.gap).items()]
                return _scaled(place, goal, ONE / base, balanced(pieces, gap_op(goal)), aside)
    return None


def _arguments(left: Term, right: Term) -> tuple[Term, Term] | None:
    """Of the innermost function that the sides share, if they differ only there."""
    if (left.op, left.name, len(left.args)) != (right.op, right.name, len(right.args)):
        return None
    pairs = [(a, b) for a, b in zip(left.args, right.args, strict=True) if not is_zero(a - b)]
    if len(pairs) != 1 or is_leaf(left) or left.op in BINDERS:
        return None
    is_function = left.op in ("call", "pow") or (left.op == "div" and pairs[0][0] == left.args[1])
    return _arguments(*pairs[0]) or (pairs[0] if is_function else None)


def through_function(place: Place, goal: Relation, aside: bool) -> Known | None:
    """Such as sqrt(x) <= sqrt(y), from x <= y."""
    if (found := _arguments(goal.left, goal.right)) is None or not any(map(is_opaque, found)):
        return None
    for op in dict.fromkeys([goal.op, goal.op.translate(_MIRRORED)]):
        inner = Relation(found[0], op, found[1])
        if place.models.allow(inner) and (known := place.prove(inner, aside)):
            known = restated(place.context, known, inner)
            if op == "=":
                return rewriting(place.context, goal, [known], None)
            signs = [sign for each in found for sign in place.best_sign(each)]
            return from_facts(place, goal, [known, *signs], found)
    return None
