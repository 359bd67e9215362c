"""Padé's quotients of polynomials, which bound exp and log ever more closely, with their proofs."""

from fractions import Fraction
from functools import partial
from math import comb, factorial

from flint import fmpq, fmpq_poly

from ...kernel.frames import frames
from ...kernel.records import Line, Monotone
from ...kernel.terms import ONE, ZERO, Relation, Statement, Term, call, number, variable
from ..cases import branches, by_cases
from ..context import Context
from ..known import Known, Nested, part, summed, using
from ..laurent import rational
from ..lemmas import lemma
from ..polynomials import product, tidy, total
from ..solving import slope
from .symmetry import Prover

_U, _FRESH = variable("u"), "t"


def approximant(function: str, op: str, order: int) -> Relation:
    """function(u) op a quotient. That for exp from above holds only below its least pole."""
    if function == "exp":
        low, high = (2 * order - 1, 2 * order - 2) if op == ">=" else (2 * order - 2, 2 * order - 1)
        top, bottom = _exp_part(low, high), _exp_part(high, low)(fmpq_poly([0, -1]))
    else:
        top, bottom = _log_parts(order)
        if op == ">=":  # log(u) = -log(1/u)
            top, bottom = (fmpq_poly([p[k] for k in range(order, -1, -1)]) for p in (-top, bottom))
    scale = top.denom().lcm(bottom.denom())
    above, below = _written(top * scale), _written(bottom * scale)
    return Relation(call(function, _U), op, above if below == ONE else above / below)


def _exp_part(own: int, other: int) -> fmpq_poly:
    return fmpq_poly(
        [fmpq(comb(own, k), comb(own + other, k) * factorial(k)) for k in range(own + 1)]
    )


def _log_parts(order: int) -> tuple[fmpq_poly, fmpq_poly]:
    """From the continued fraction x/(1 + x/(2 + x/(3 + 4x/(4 + 4x/(5 + ...))))), at x = u - 1."""
    x, one = fmpq_poly([-1, 1]), fmpq_poly([1])
    before, now = (0 * one, one), (x, one)
    for k in range(2, 2 * order):
        step = (k // 2) ** 2 * x
        before, now = now, (k * now[0] + step * before[0], k * now[1] + step * before[1])
    content = now[1].numer().content()
    return now[0] / content, now[1] / content


def _written(poly: fmpq_poly) -> Term:
    parts = [product(rational(c), [(_U, k)]) for k, c in enumerate(poly.coeffs()) if c]
    return total(sorted(parts, key=lambda each: each.op == "neg"))


def at_argument(bound: Relation, argument: Term) -> Relation:
    return bound.substitute({_U.name: argument})


def proved(
    context: Context, bound: Relation, argument: Term, cap: Fraction | None, prove: Prover
) -> Known | None:
    """The bound at an argument that does not exceed the cap."""
    guards = [Relation(_U, ">", ZERO)] if bound.left.name == "log" else []
    guards += [] if cap is None else [Relation(_U, "<=", number(cap))]
    statement = Statement(frozenset(), tuple(guards), (bound,))
    found = lemma(context.workspace, statement, partial(_by_slope, prove=prove))
    return found and found.used(context, at_argument(bound, argument), {_U.name: argument})


def _by_slope(context: Context, bound: Relation, prove: Prover) -> Known | None:
    """The gap, over exp(u) if it has that, is 0 at the anchor and grows away from it."""
    is_exp, t = bound.left.name == "exp", variable(_FRESH)
    anchor, unit = (ZERO, bound.left) if is_exp else (ONE, ONE)
    function = bound.gap / unit if is_exp else bound.gap
    value = using(context, "exp-zero" if is_exp else "log-one", {})
    start, varied = (at_argument(Relation(function, "=", ZERO), at).left for at in (anchor, t))
    split, proofs = Relation(_U, ">=", anchor), []
    for case, op in zip(branches(context, split).values(), (">=", "<="), strict=True):
        ends = (anchor, _U) if op == ">=" else (_U, anchor)
        rule = Monotone(varied, _FRESH, *ends, op, (), ())
        blocks = frames(Line("", bound, rule))
        inside = (closed := case.entering(blocks["closed"])).entering(blocks["inside"])
        if not (sloped := prove(inside, Relation(slope(varied, _FRESH) or ZERO, op, ZERO))):
            return None
        nested = Nested(rule, {"closed": closed, "inside": inside}, {"inside": sloped})
        rise = Known(Relation(function, ">=", start), nested, case)
        parts = [part(unit, rise), part(tidy(unit * start / value.gap), value)]
        proofs.append(summed(case, bound, parts))
    return by_cases(context, bound, split, proofs)
