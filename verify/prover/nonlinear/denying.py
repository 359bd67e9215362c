"""Proofs by contradiction: shows that one hypothesis fails, given the others."""

from ...kernel.terms import ONE, Relation
from ..cases import branches, by_cases
from ..context import Context
from ..known import FALSE, Known, part, positive, summed
from ..linear import combination
from ..polynomials import quotient
from .symmetry import Prover

_MAX_DENIED = 3


def absurdity(context: Context, prove: Prover) -> Known | None:
    """0 > 0. The hypotheses of the highest degree are the first to be denied."""
    if known := combination(context, FALSE, context.hypotheses):
        return known
    chosen = sorted(context.hypotheses, key=_degree, reverse=True)[:_MAX_DENIED]
    return next(filter(None, (_denied(context, each, prove) for each in chosen)), None)


def by_contraposing(context: Context, goal: Relation, prove: Prover) -> Known | None:
    """The denied goal may be a simpler hypothesis than one that is given."""
    hardest = max(context.hypotheses, key=_degree, default=None)
    if hardest is None or _degree(hardest) < max(2, _degree(Known(goal))):
        return None
    holds, fails = branches(context, goal).values()
    absurd = _denied(fails, hardest, prove)
    return absurd and by_cases(context, goal, goal, [holds.hypotheses[-1], absurd])


def _degree(known: Known) -> int:
    return -1 if known.relation.op == "!=" else int(quotient(known.gap).top.total_degree())


def _denied(context: Context, hypothesis: Known, prove: Prover) -> Known | None:
    rest = [each for each in context.hypotheses if each is not hypothesis]
    others = context.changed(rest, parent=None)
    for side in {"!=": (), "=": (ONE, -ONE)}.get(hypothesis.relation.op, (ONE,)):
        excess = -hypothesis.gap if side == ONE else hypothesis.gap
        if known := prove(others, positive(excess, not hypothesis.strict)):
            return summed(context, FALSE, [part(side, hypothesis), part(ONE, known)])
    return None
