"""Shows that a term is positive, or not negative, from its parts."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from ...kernel.terms import ONE, ZERO, Relation, Term
from ..known import Evident, Known
from ..polynomials import canonical, is_call
from ..workspace import Stuck
from .forms import (
    as_sequence,
    factors,
    form,
    is_leaf,
    is_opaque,
    neat,
    offset_between,
    opaque_atoms,
    span_of,
)
from .generals import hypotheses, instances
from .linearity import summation
from .place import Place, at_least
from .ranges import fact
from .run import Lead


def may_be_nonnegative(place: Place, whole: Term) -> bool:
    """False if a monomial has an odd power of a value that nothing bounds from below by 0."""
    odd = [base for base, power in factors(whole).items() if power % 2 and is_leaf(base)]
    return all(_has_lower_bound(place, canonical(each)) for each in odd)


def _has_lower_bound(place: Place, leaf: Term) -> bool:
    for lead in (*hypotheses(place), *instances(place, leaf)):
        weights = form(lead.relation.gap)
        if leaf in weights and (lead.relation.op == "=" or place.side(weights[leaf]) > 0):
            is_negative = weights.keys() == {leaf, ONE} and lead.relation.op != "="
            if not is_negative or place.side(weights[ONE]) < 0:
                return True
    return False


def sign_of(place: Place, whole: Term) -> Iterator[Lead]:
    """That a monomial is not negative."""
    claim = at_least(whole, 1)
    if known := place.context.evident(claim):
        yield Lead.of(known)
    elif whole not in opaque_atoms(whole) and may_be_nonnegative(place, whole):
        yield Lead(claim, partial(place.require_sign, whole), guess=True)


def is_about_sign(goal: Relation) -> bool:
    return goal.right == ZERO and goal.op in (">", ">=")


def by_parts(place: Place, goal: Relation) -> Known | None:
    term, strict = goal.left, goal.op == ">"
    if term.op == "sum":
        return _of_sum(place, goal)
    if term.op == "prod":
        leads = fact(place, "positive" if strict else "nonnegative", term)
        return next((each.force(place.run) for each in leads), None)
    if term.op == "add":
        if any(each.op == "neg" and is_opaque(each) for each in term.args):
            return None
        needs = [place.require_sign(each) for each in term.args]
        smallest_first = sorted(term.args, key=lambda each: each.size) if strict else []
        needs += islice(filter(None, (place.sign(each, True) for each in smallest_first)), 1)
    elif is_call(term, "max"):
        for side, arg in zip(("left", "right"), term.args, strict=True):
            if known := place.sign(arg, strict):
                above = place.use(f"max-above-{side}", x=term.args[0], y=term.args[1])
                return place.added(goal, above, known)
        return None
    else:
        needs = list(_of_factors(place, term, strict))
    scope = place.context.scope.assuming_all("sign", [each.relation for each in needs])
    return Known(goal, Evident(), place.context, tuple(needs)) if scope.evident(goal) else None


def _of_factors(place: Place, term: Term, strict: bool) -> Iterator[Known]:
    for base, power in factors(term).items():
        is_nonzero = strict or power < 0
        if is_call(base, "sqrt") or base.op == "pow":
            yield place.require_sign(base.args[0], is_nonzero)
        elif is_call(base, "log", "log2"):
            yield place.require_sign(base.args[0] - ONE, is_nonzero)
        elif base == term:
            raise Stuck(at_least(term, 1, strict))
        elif power % 2 or strict:
            yield place.require_sign(base, is_nonzero)


def _of_sum(place: Place, goal: Relation) -> Known | None:
    """It is positive also if its first or last term is, and no term is negative."""
    whole, span = goal.left, span_of(goal.left)
    inner, index = place.inside(span)
    body, strict = whole.body_at(index), goal.op == ">"
    if not strict and (offset_between(*span) or 0) < 0:
        return place.use("sum-empty", goal, a=span.start, b=span.end, f=as_sequence(whole))
    weak = inner.require_sign(body)
    if known := inner.sign(body, True) if strict else weak:
        claim = at_least(span.over(index, body), 1, strict)
        return summation(place, span, claim, lambda _: known)
    for end in span:
        if sign := place.sign(neat(whole.body_at(end)), strict=True):
            for lead in fact(place, "member", whole, j=end):
                return place.added(goal, sign, lead.force(place.run))
    return None
