"""Writes out the author's definitions and logarithms to base 2, or does without a definition."""

from collections.abc import Iterator, Sequence

from ...kernel.terms import ONE, ZERO, Relation, Term
from ..context import Context, Reduction
from ..known import Known, multiple, restated, rewriting, using
from ..normalising import defining, tightened
from ..polynomials import is_call, variables_of
from .plans import seems_true

_LONG = 5  # parts
_RANGES = (((">=", ONE), (">", ZERO), (">=", ZERO)), (("<", ONE), ("<=", ONE)))  # the best first


def _as_definition(context: Context, known: Known) -> Known | None:
    left, op, right = known.relation
    if op == "=" and left.op == "variable" and left.name not in right.variables:
        return known
    if op == "=" and right.op == "variable" and right.name not in left.variables:
        return multiple(context, Relation(right, "=", left), known)
    return None


def _in_base_e(context: Context, relation: Relation) -> tuple[Relation, list[Known]]:
    equations = []
    while atom := next((each for each in relation.gap.subterms() if is_call(each, "log2")), None):
        equations.append(using(context, "log2-definition", {"x": atom.args[0]}))
        relation = relation.rewritten(equations[-1].relation)
    return relation, equations


def _unfolded(context: Context) -> Context:
    for known in context.hypotheses:
        if definition := _as_definition(context, known):
            rest = [each for each in context.hypotheses if each is not known]
            return _unfolded(defining(context, definition, rest))
    rewritten = [(known, *_in_base_e(context, known.relation)) for known in context.hypotheses]
    hypotheses = [rewriting(context, new, by, known) for known, new, by in rewritten]
    hypotheses = [
        tightened(context, k) if k.strict and variables_of(k.gap) else k for k in hypotheses
    ]
    return context if tuple(hypotheses) == context.hypotheses else context.changed(hypotheses)


def unfold(context: Context, goal: Relation) -> Iterator[Reduction]:
    inner, new, equations = context.once("unfolded", lambda: _unfolded(context)), goal, []
    for definition in inner.definitions:
        if _mentions(new, definition.relation.left):
            equations.append(definition)
            new = new.rewritten(definition.relation)
    new, more = _in_base_e(inner, new)

    def build(proofs: list[Known]) -> Known:
        exact = multiple(inner, new, proofs[0])
        return rewriting(inner, goal, equations + more, exact) if new != goal else proofs[0]

    if inner is not context or new != goal:
        yield Reduction([(inner, new)], build)


def _mentions(relation: Relation, name: Term) -> bool:
    return name.name in relation.variables


def keeping_names(context: Context, claims: Sequence[Relation]) -> Context | None:
    """Without the long definitions that the claims seem not to need, but for their ranges."""
    found = None
    for known in context.hypotheses:
        definition = _as_definition(context, known)
        if definition is None or definition.relation.right.size < _LONG:
            continue
        name = definition.relation.left
        kept = [each for each in (found or context).hypotheses if each is not known]
        if not any(_mentions(each, name) for each in claims):
            continue
        ranges = [_first_shown(context, name, options) for options in _RANGES]
        trial = context.changed([*kept, *filter(None, ranges)], parent=None)
        if trial.samples.count and all(_holds_up(trial, claim) for claim in claims):
            found = trial
    return found


def _first_shown(context: Context, name: Term, options: Sequence[tuple[str, Term]]) -> Known | None:
    for op, end in options:
        relation = Relation(name, op, end)
        if seems_true(context, relation) and (known := context.show(relation, 1)):
            return restated(context, known, relation)
    return None


def _holds_up(context: Context, claim: Relation) -> bool:
    margins = seems_true(context, claim) and context.tightest(claim).margins(claim)
    return bool(margins and min(margins) >= 0)
