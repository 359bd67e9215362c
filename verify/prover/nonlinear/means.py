"""The inequalities between weighted means, for a product of powers whose exponents vary."""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from operator import mul

from ...kernel.terms import ONE, Relation, Term, call, number
from ..context import Context
from ..known import Known, part, rewriting, summed, using
from ..orders import through, undone
from ..polynomials import tidy, total


def mean_bound(powers: Sequence[Term], op: str, weight: Fraction) -> Relation:
    """The arithmetic mean from above, or the harmonic one from below. The exponents add up to
    the weight."""
    mean = _mean(powers, op, weight)
    return Relation(reduce(mul, powers), op, mean if weight == 1 else mean ** number(weight))


def _mean(powers: Sequence[Term], op: str, weight: Fraction) -> Term:
    pairs = [each.args for each in powers]
    if op == "<=":
        return tidy(total([w * x for x, w in pairs]) / number(weight))
    return tidy(number(weight) / total([w / x for x, w in pairs]))


def by_means(context: Context, powers: Sequence[Term], op: str, weight: Fraction) -> Known:
    """Each logarithm lies below its tangent at the mean. Raises `Stuck` if a guard stays open."""
    bound, mean = mean_bound(powers, op, weight), _mean(powers, op, weight)
    side, uses = ONE if op == "<=" else -ONE, []
    for count, power in enumerate(powers):
        base, exponent = power.args
        top, bottom = (base, mean) if op == "<=" else (mean, base)
        uses += [
            (exponent, using(context, "log-tangent", {"x": top / bottom})),
            (exponent, using(context, "log-quotient", {"x": top, "y": bottom})),
            (-side, using(context, "log-power", {"x": base, "y": exponent})),
        ]
        if count:
            at = {"x": reduce(mul, powers[:count]), "y": power}
            uses.append((-side, using(context, "log-product", at)))
    if weight != 1:
        uses.append((side, using(context, "log-power", {"x": mean, "y": number(weight)})))
    whole = context.require(Relation(total([each.args[1] for each in powers]), "=", number(weight)))
    logs = Relation(call("log", bound.left), op, call("log", bound.right))
    rest = tidy((logs.gap - total([share * known.gap for share, known in uses])) / whole.gap)
    signs = [context.require(Relation(each.args[1], ">=", number(0))) for each in powers]
    known = summed(context, logs, [part(*each) for each in (*uses, (rest, whole))], signs)
    undoing = [undone(context, each) for each in (logs.left, logs.right)]
    return rewriting(context, bound, undoing, through(context, "exp", logs, known))
