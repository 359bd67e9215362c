"""The standard bounds on each function: what a person would quote without proof."""

from collections.abc import Iterator
from functools import partial

from ...kernel.domains import is_integer
from ...kernel.library import LIBRARY
from ...kernel.terms import ONE, Relation, Term, call
from ..context import Context
from ..known import Known, using
from ..polynomials import is_atom, total
from .plans import Bound, Plan
from .shapes import plain

# By function and side. These lose little or nothing, so they also give ranges.
_ENVELOPES = {
    ("min", 1): ("min-below-left", "min-below-right"),
    ("max", -1): ("max-above-left", "max-above-right"),
    ("abs", -1): ("abs-above", "abs-above-negation"),
    ("floor", 1): ("floor-below",),
    ("ceil", -1): ("ceil-above",),
    ("ceil", 1): ("ceil-near",),
}
_ESTIMATES = {
    ("log", 1): ("log-tangent", "log-below-ratio", "log-below-root"),
    ("log", -1): ("log-reverse-tangent",),
    ("exp", -1): ("exp-tangent",),
    ("exp", 1): ("exp-reverse-tangent",),
    ("kl", -1): ("kl-nonnegative", "kl-above-square", "kl-above-ratio"),
    ("kl", 1): ("kl-below-square",),
    ("max", 1): ("max-below-sum",),
}
_SUBADDITIVE = {"sqrt": "sqrt-subadditive", "abs": "abs-triangle"}


def by_fact(name: str, at: dict[str, Term], claim: Relation, plan: Plan) -> Known:
    [statement] = LIBRARY[name]
    needs = [plan.need(guard.substitute(at)) for guard in statement.hypotheses]
    return using(plan.context, name, at, needs, claim)


def _quoted(context: Context, name: str, term: Term, **at: Term) -> Iterator[Bound]:
    """The fact's left side is the term."""
    [statement] = LIBRARY[name]
    at = at or dict(zip("pq" if term.name == "kl" else "xy", term.args, strict=False))
    _, op, value = statement.claims[0].substitute(at)
    if all(context.samples.allow(guard.substitute(at)) for guard in statement.hypotheses):
        claim = Relation(term, op, _plain(value))
        yield Bound(claim, partial(by_fact, name, at, claim))


def _plain(term: Term) -> Term:
    if term.op == "call" and term.name == "exp":
        return call("exp", _plain(term.args[0]))
    if is_atom(term):
        return term
    return plain(Term(term.op, tuple(map(_plain, term.args)), term.name))


def envelopes(context: Context, term: Term, side: int) -> Iterator[Bound]:
    if term.op == "call":
        for name in _ENVELOPES.get((term.name, side), ()):
            yield from _quoted(context, name, term)
        if (term.name, side) == ("floor", -1):
            claim = Relation(term, ">", _plain(term.args[0] - ONE))
            yield Bound(claim, partial(by_fact, "floor-near", {"x": term.args[0]}, claim))


def estimates(context: Context, term: Term, side: int) -> Iterator[Bound]:
    if term.op == "pow" and (is_atom(term) or term.args[0].op == "add"):
        base, exponent = term.args
        if side > 0:
            yield from _quoted(context, "power-below-exp", term, x=base, r=exponent)
        elif is_integer(exponent, context.scope.integers):
            yield from _quoted(context, "power-bernoulli", term, x=base, n=exponent)
    if term.op != "call":
        return
    for name in _ESTIMATES.get((term.name, side), ()):
        yield from _quoted(context, name, term)
    if side > 0 and term.name in _SUBADDITIVE and term.args[0].op == "add":
        first, *rest = term.args[0].args
        yield from _quoted(context, _SUBADDITIVE[term.name], term, x=first, y=total(rest))
