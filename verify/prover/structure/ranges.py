"""Numbers that bound each part of a goal, carried from the hypotheses through the operations.

A hypothesis such as T > 34 A log(T) gives more in each round, as the bounds that it uses improve.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import product as pairs
from math import ceil, floor
from typing import NamedTuple

from ...kernel.domains import is_integer
from ...kernel.errors import KernelError
from ...kernel.terms import ONE, Relation, Term, number
from ...values import bounds, short_number
from ..context import Context
from ..known import Known, part, summed, using
from ..numeric import simplest_between
from ..polynomials import constant, is_atom
from .congruence import Mover
from .hypotheses import orders, solved_for
from .plans import Bound, Plan, Script
from .shapes import beyond, monomial
from .standard import envelopes

_MAX_ROUNDS = 4
_LEAST_GAIN = Fraction(1, 100)
_MAX_SIZE = 10**30


class Edge(NamedTuple):
    """One end of a term's range."""

    value: Fraction
    bound: Bound  # to that value
    unrounded: Bound | None = None  # if it comes from the ranges of the term's parts


def rational_bound(term: Term, side: int, digits: int = 4) -> Fraction | None:
    """A short number on that side of a constant; the constant itself if it is rational."""
    try:
        low, high = bounds(term, 64)
        if low != high and (exact := constant(term)) is not None:
            return exact
    except KernelError:
        return None
    if low == high:
        return low
    end = high if side > 0 else low
    room = side * abs(end) / 10**digits
    return simplest_between(end + room / 100, end + room)


def edge(context: Context, term: Term, side: int, rounds: int) -> Edge | None:
    return context.once(("edge", term, side, rounds), lambda: _best(context, term, side, rounds))


def last_round(context: Context) -> int:
    """After it, the range of nothing in the hypotheses improves."""

    def count() -> int:
        bases = [base for _, _, order in orders(context) for base in order.bases if base.variables]
        places = list(pairs(dict.fromkeys(bases), (-1, 1)))

        def edges(rounds: int) -> list[Edge | None]:
            return [edge(context, base, side, rounds) for base, side in places]

        for rounds in range(_MAX_ROUNDS):
            if edges(rounds) == edges(rounds + 1):
                return rounds
        return _MAX_ROUNDS

    return context.once("last round", count)


def _best(context: Context, term: Term, side: int, rounds: int) -> Edge | None:
    best = edge(context, term, side, rounds - 1) if rounds else None
    for found in _edges(context, term, side, rounds):
        if abs(found.value) > _MAX_SIZE:
            continue
        if is_integer(term, context.scope.integers):
            found = _whole(term, side, found)
        gain = side * (best.value - found.value) if best else 1
        is_stricter = best and found.bound.strict and not best.bound.strict
        if gain > abs(found.value) * _LEAST_GAIN * bool(rounds) or (gain == 0 and is_stricter):
            best = found
    return best


def _edge(term: Term, side: int, value: Fraction, strict: bool, script: Script | None) -> Edge:
    return Edge(value, Bound(beyond(term, side, short_number(value), strict), script))


def _edges(context: Context, term: Term, side: int, rounds: int) -> Iterator[Edge]:
    if not term.variables:
        if (value := rational_bound(term, side)) is not None:
            yield _edge(term, side, value, False, None)
        return
    if not rounds:
        for fact, multiple, offset in context.scope.matches(term):
            signs = fact.relation.signs
            if signs == {0} or (-1 not in signs and multiple * side < 0):
                yield _edge(term, side, offset, 0 not in signs, None)
    if term.args:
        yield from _from_parts(context, term, side, rounds)
    for bound in envelopes(context, term, side):
        yield from _through(context, bound, rounds)
    if rounds and (is_atom(term) or term.op == "add"):
        for bound in solved_for(context, term, side):
            yield from _through(context, bound, rounds - 1)
    signs = context.scope.signs(term)
    if side not in signs:
        yield _edge(term, side, Fraction(0), 0 not in signs, None)
    elif side < 0 and term.op in ("mul", "div", "pow") and not is_atom(term):
        lows = [edge(context, base, -1, rounds) for base, _ in monomial(term).factors]
        if monomial(term).scale > 0 and all(low and low.value >= 0 for low in lows):
            strict = all(low and (low.value > 0 or low.bound.strict) for low in lows)
            yield _edge(term, side, Fraction(0), strict, None)


def cornering(plan: Plan, rounds: int, strict: bool) -> Mover:
    """Moves each part that varies to the end of its range."""

    def bound_for(term: Term, side: int) -> Bound | None:
        found = edge(plan.context, term, side, rounds) if term.variables else None
        if found and found.unrounded:
            # The parts give the same, and with no rounding.
            return None
        return found.bound if found else None

    return Mover(plan, bound_for, strict)


def _from_parts(context: Context, term: Term, side: int, rounds: int) -> Iterator[Edge]:
    corner = cornering(Plan(context), rounds, True).inside(term, side)
    if corner.term.variables or (value := rational_bound(corner.term, side)) is None:
        return
    claim = beyond(term, side, short_number(value), corner.strict)

    def script(plan: Plan) -> Known:
        mover = cornering(plan, rounds, corner.strict)
        return mover.known(term, side, mover.inside(term, side))

    unrounded = Bound(beyond(term, side, corner.term, corner.strict), script)
    rounding = Bound(beyond(corner.term, side, claim.right))
    yield Edge(value, Bound(claim, partial(_chained, claim, unrounded, rounding)), unrounded)


def _through(context: Context, bound: Bound, rounds: int) -> Iterator[Edge]:
    term, _, limit = bound.relation
    if (further := edge(context, limit, bound.side, rounds)) is None:
        return
    strict = bound.strict or further.bound.strict
    claim = beyond(term, bound.side, further.bound.relation.right, strict)
    yield Edge(further.value, Bound(claim, partial(_chained, claim, bound, further.bound)))


def _chained(claim: Relation, first: Bound, second: Bound, plan: Plan) -> Known:
    return plan.sum(claim, [part(ONE, first.prove(plan)), part(ONE, second.prove(plan))])


def _whole(term: Term, side: int, found: Edge) -> Edge:
    """An integer above 5/2 is at least 3."""
    outward = -side * found.value
    inward = floor(outward) + 1 if found.bound.strict else ceil(outward)
    if inward == outward:
        return found
    value, outside = Fraction(-side * inward), number(-side * (inward - 1))

    def script(plan: Plan) -> Known:
        slack = number(outward - inward + 1)
        parts = [part(ONE, found.bound.prove(plan)), part(slack)]
        inside = summed(plan.context, beyond(term, side, outside, True), parts)
        at = {"j": term, "n": outside} if side > 0 else {"j": outside, "n": term}
        return using(plan.context, "integer-gap", at, [inside], beyond(term, side, number(value)))

    return _edge(term, side, value, False, script)


def distinct_edges(context: Context, term: Term, side: int) -> list[Edge]:
    """The first that is found, which has the shortest proof, and the best."""
    every = [edge(context, term, side, rounds) for rounds in range(last_round(context) + 1)]
    found = list(filter(None, every))
    return list({each.bound.relation: each for each in found[:1] + found[-1:]}.values())
