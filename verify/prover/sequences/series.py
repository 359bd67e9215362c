"""What a point needs of a series whose terms are written out: exceptions, bounds, divergence."""

from fractions import Fraction

from flint import arb

from ...kernel.limits import MAX_EVALUATED_RANGE
from ...kernel.records import Enclose
from ...kernel.terms import ONE, ZERO, Relation, Term, call, function, number, variable
from ..context import Context
from ..known import Evident, Known, part, summed, using
from ..numeric import fraction, simplest_between
from ..plain import evaluator, rational, sign, whole
from ..polynomials import is_zero
from ..sums.forms import as_sequence, parameters_of
from .unfolding import Plain, without_exceptions

_SLACK = Fraction(1, 10**5)  # more than the enclosure of a partial sum loses
_NOTHING = {"n": ONE, "r": ONE, "x": ZERO, "y": ZERO}  # each partial sum is 0
_FROM = (1, 10, 1_000)


def converges(series: Term) -> Relation:
    return Relation(Term("converges", series.args, series.name), ">", ZERO)


def _term_at(series: Term, index: int) -> arb:
    return arb(evaluator(series.args[1])({series.name: rational(index)}))


def _tail(context: Context, series: Term) -> tuple[Term, Term] | None:
    """From past its exceptions, with them and without."""
    start, body = series.args
    found = without_exceptions(context, series.name, body)
    if series.variables or not isinstance(found, Plain) or found.body == body:
        return None
    cut, plain = found
    later = number(max(int(cut or 0) + 1, whole(evaluator(start)({})) or 0))
    return Term(series.op, (later, body), series.name), Term(series.op, (later, plain), series.name)


def convergence(context: Context, goal: Relation) -> Known | None:
    """For a goal about `converges` that the prover does not take."""
    series = goal.left
    if goal.op == "<=":
        return _divergence(context, goal)
    if is_zero(series.args[1]):
        return using(context, "converges-limit", parameters_of(series) | _NOTHING, (), goal)
    if (tails := _tail(context, series)) is None:
        return None
    own, plain = tails
    signs = {sign(_term_at(plain, k)) for k in (1_000, 1_001)}
    body = plain.args[1]
    larger = body if -1 not in signs else -body if 1 not in signs else call("abs", body)
    compared = parameters_of(own) | {"g": function([series.name], larger)}
    late = using(context, "converges-comparison", compared, (), converges(own))
    return using(
        context, "converges-start", parameters_of(own) | {"b": series.args[0]}, [late], goal
    )


def _divergence(context: Context, goal: Relation) -> Known | None:
    """Its terms, from some index on, are at least a multiple of 1/k."""
    series = goal.left
    side = sign(_term_at(series, 10**6)) or 1
    for first in _FROM if not series.variables else ():
        sizes = [_term_at(series, k) * k * side for k in (first, 2 * first, 10**3 * first, 10**9)]
        if all(each > 0 for each in sizes):
            least = min(map(fraction, sizes))
            scale = number(simplest_between(least / 10, least / 2))
            at = parameters_of(series) | {"n": number(first), "x": scale, "y": number(side)}
            known = using(context, "diverges-harmonic", at, (), goal)
            statement = context.workspace.book["diverges-harmonic"].parts[0]
            if context.show(statement.hypotheses[-1].substitute(at)):
                return known
    return None


def past_exceptions(context: Context, series: Term) -> Known | None:
    """An equation: a finite sum, and a series with no `if`."""
    if is_zero(series.args[1]):
        return using(context, "series-limit", parameters_of(series) | _NOTHING)
    if (tails := _tail(context, series)) is None:
        return None
    own, plain = tails
    if own != series:
        end = number(fraction(evaluator(own.args[0] - ONE)({})))
        head = Term("sum", (series.args[0], end, series.args[1]), series.name)
        claim = Relation(series, "=", head + own)
        return using(context, "series-split", parameters_of(series) | {"b": end}, (), claim)
    orders = tuple(
        using(context, "series-order", parameters_of(low) | {"g": as_sequence(high)})
        for low, high in ((own, plain), (plain, own))
    )
    return Known(Relation(own, "=", plain), Evident(), context, orders)


def partial_bound(context: Context, series: Term, goal: Relation) -> Known | None:
    """A number below a series of terms >= 0, large enough for the goal: one of its partial sums."""
    if goal.variables or (start := whole(evaluator(series.args[0])({}))) is None:
        return None
    gap, total = evaluator(goal.gap.replace(series, variable(series.name))), arb(0)
    if sign(gap({series.name: evaluator(series)({})})) != 1 or not _term_at(series, start + 99) > 0:
        return None
    for end in range(start, start + MAX_EVALUATED_RANGE):
        total += _term_at(series, end)
        if total > 0 and sign(gap({series.name: total * rational(1 - _SLACK)})) == 1:
            reached = fraction(total)
            bound = number(simplest_between(reached * (1 - _SLACK), reached * (1 - _SLACK / 2)))
            head = Term("sum", (series.args[0], number(end), series.args[1]), series.name)
            below = using(context, "series-partial", parameters_of(series) | {"b": number(end)})
            value = Known(Relation(head, ">=", bound), Enclose(32, ()), context)
            claim = Relation(series, ">=", bound)
            return summed(context, claim, [part(ONE, below), part(ONE, value)])
    return None
