"""Equations that do away with an `if` or shorten a sum, where all that is unknown is an index."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from ...kernel.enclosure import Enclosure, interval_signs
from ...kernel.errors import KernelError
from ...kernel.frames import frames
from ...kernel.records import BlockRule, Enclose, Line, Range, Summation, Unfold
from ...kernel.signs import NONNEGATIVE
from ...kernel.terms import ONE, RANGED, ZERO, Relation, Term, condition, function, number, variable
from ..context import Context
from ..indices import parts_of
from ..known import Known, Nested, using
from ..normalising import tightened
from ..numeric import fraction
from ..plain import Tests, evaluator, is_exact, rational
from ..polynomials import constant, expanded, is_zero
from ..sums.forms import as_sequence, parameters_of
from ..workspace import Stuck
from .instances import is_indexed

_SHORT = 24  # a sum of at most this many terms is unfolded
_NEAR = 4


def fresh(context: Context) -> str:
    return context.workspace.fresh_name(context.scope.variables)


def with_whole_bounds(context: Context) -> Context:
    return context.changed(
        known if is_indexed(known.relation) else tightened(context, known)
        for known in context.hypotheses
    )


def nested(context: Context, goal: Relation, rule: BlockRule) -> Known:
    contexts, proofs = {}, {}
    for name, frame in frames(Line("", goal, rule)).items():
        contexts[name] = context.entering(frame)
        proofs[name] = with_whole_bounds(contexts[name]).require(frame.target or goal)
    return Known(goal, Nested(rule, contexts, proofs), context)


def _bounds(context: Context, term: Term) -> tuple[float, float]:
    """Those that a single fact gives."""
    if (value := constant(term)) is not None:
        return float(value), float(value)
    found = [
        (multiple > 0, float(edge))
        for fact, multiple, edge in context.scope.matches(term)
        if fact.relation.signs <= NONNEGATIVE
    ]
    low = max((edge for is_lower, edge in found if is_lower), default=-float("inf"))
    return low, min((edge for is_lower, edge in found if not is_lower), default=float("inf"))


def evaluated(context: Context, goal: Relation) -> Known | None:
    """By interval arithmetic, if each variable is pinned to one integer."""
    pinned = {name: _bounds(context, variable(name)) for name in sorted(goal.variables)}
    if any(low != high or not low.is_integer() for low, high in pinned.values()):
        return None
    values = {name: rational(int(low)) for name, (low, _) in pinned.items()}
    if Tests([goal]).break_at(values) and not any(p.op == "converges" for p in parts_of(goal.gap)):
        raise Stuck(goal)
    box = {variable(name): (fraction(value),) * 2 for name, value in values.items()}
    for bits in (64, 512):
        with suppress(KernelError):
            if (
                interval_signs(Enclosure(box, bits, context.workspace.clock)(goal.gap))
                <= goal.signs
            ):
                ranges = (Range(term, number(at), number(at)) for term, (at, _) in box.items())
                return Known(goal, Enclose(bits, tuple(ranges)), context)
    return None


def neighbours(context: Context, parts: list[Term]) -> Iterator[Known]:
    """Takes a step off a sum, product or power that is a little longer than another."""
    given = [part for known in context.hypotheses for part in known.gap.subterms()]
    longs, shorts = (
        [p for p in own if p.op in ("sum", "prod", "pow", "iterate") and p.args[1].variables]
        for own in (parts, parts + given)
    )
    for long, short in product(longs, shorts):
        others = [each.anonymous().args[::2] for each in (long, short)]
        if long.op == short.op and all(is_zero(a - b) for a, b in zip(*others, strict=True)):
            lead = constant(long.args[1] - short.args[1]) or 0
            if 0 < lead <= _NEAR and context.scope.is_integer(long.args[1]):
                first = long.args[0] if long.op in RANGED else ONE
                if nonempty := context.evident(Relation(first, "<=", long.args[1])):
                    yield last_step(context, long, nonempty)
                    return


def last_step(context: Context, term: Term, nonempty: Known) -> Known:
    first, steps, *body = term.args
    shorter = Term(term.op, (first, before := expanded(steps - ONE), *body), term.name)
    if term.op == "pow":
        claim = Relation(term, "=", first * shorter) if before.variables else None
        return using(context, "power-step", {"x": first, "n": before}, [nonempty], claim)
    each = as_sequence(term)
    if term.op == "iterate":
        claim = Relation(term, "=", term.body_at(shorter))
        return using(
            context, "iterate-step", {"x": first, "n": before, "f": each}, [nonempty], claim
        )
    if term.op == "prod":
        claim = Relation(term, "=", shorter * term.body_at(steps))
        return using(context, "prod-last", parameters_of(term), [nonempty], claim)
    return Known(
        Relation(term, "=", shorter + term.body_at(steps)), Unfold(term), context, (nonempty,)
    )


def simpler(context: Context, part: Term) -> Known | Relation | None:
    """An equation that does away with the part, or else a relation to split on."""
    if part.op == "if":
        return _branch(context, part)
    if part.op not in (*RANGED, "iterate"):
        return None
    if not part.variables and is_exact(value := evaluator(part)({})):
        return evaluated(context, Relation(part, "=", number(fraction(value))))
    if part.op == "iterate":
        first, steps = part.outer
        if over := context.evident(Relation(steps, "<=", ZERO)):
            at = {"x": first, "n": steps, "f": as_sequence(part)}
            return using(context, "iterate-zero", at, [over], Relation(part, "=", first))
        return None
    return _shorter(context, part) if part.op in ("sum", "prod") else None


def _branch(context: Context, choice: Term) -> Known | Relation:
    test = condition(choice)
    cases = list(zip((test, test.negated()), choice.args[2:], strict=True))
    for case, value in cases:
        if known := context.evident(case):
            return Known(Relation(choice, "=", value), Unfold(choice), context, (known,))
    if test.op != "=":
        return test
    below = test._replace(op="<")
    return test._replace(op="<=") if context.evident(below.negated()) else below


def _shorter(context: Context, part: Term) -> Known | Relation | None:
    start, end, body = part.args
    at = parameters_of(part)
    if empty := context.evident(Relation(end, "<", start)):
        claim = Relation(part, "=", ZERO if part.op == "sum" else ONE)
        return using(context, f"{part.op}-empty", at, [empty], claim)
    if part.op == "sum" and is_zero(body):
        return nested(context, Relation(part, "=", ZERO), Summation(fresh(context), start, end, ()))
    if part.name not in body.variables:
        if not (counted := context.show(Relation(start, "<=", end + ONE))):
            return Relation(start, "<=", end)
        many = expanded(end - start + ONE)
        claim = Relation(part, "=", many * body if part.op == "sum" else body**many)
        at = {"a": start, "b": end, "x": body}
        return using(context, f"{part.op}-constant", at, [counted], claim)
    if _bounds(context, end - start)[1] < _SHORT:
        nonempty = context.evident(Relation(start, "<=", end))
        return last_step(context, part, nonempty) if nonempty else Relation(start, "<=", end)
    return _past_exceptions(context, part)


class Plain(NamedTuple):
    last: Fraction | None  # the last index that is an exception
    body: Term


def without_exceptions(context: Context, index: str, body: Term) -> Plain | Relation | None:
    """What a body is for all large indices, or else a relation to split on first."""
    edges = []
    while choices := [each for each in body.subterms() if each.op == "if"]:
        choice = choices[-1]
        if index not in (test := condition(choice)).variables:
            if not isinstance(found := _branch(context, choice), Known):
                return found
            body = body.replace(choice, found.relation.right)
        elif (edge := constant(variable(index) - test.left + test.right)) is None:
            return None
        else:
            edges.append(edge)
            body = body.replace(choice, choice.args[3])
    return Plain(max(edges, default=None), body)


def _past_exceptions(context: Context, part: Term) -> Known | Relation | None:
    """A long sum is cut where the exceptions of its body end. From there on it has none."""
    start, end, body = part.args
    if not isinstance(found := without_exceptions(context, part.name, body), Plain):
        return found
    last, plain = found
    if plain == body:
        return None
    at = parameters_of(part)
    if last is not None and not context.evident(Relation(start, ">", cut := number(last))):
        for wanted in (Relation(start, "<=", cut), Relation(cut, "<=", end)):
            if not context.evident(wanted):
                return wanted
        head = Term(part.op, (start, cut, body), part.name)
        rest = Term(part.op, (number(last + 1), end, body), part.name)
        claim = Relation(part, "=", head + rest if part.op == "sum" else head * rest)
        return using(context, f"{part.op}-split", at | {"j": cut}, (), claim)
    claim = Relation(part, "=", Term(part.op, (start, end, plain), part.name))
    if part.op == "prod":
        return using(context, "prod-equal", at | {"g": function([part.name], plain)}, (), claim)
    return nested(context, claim, Summation(fresh(context), start, end, ()))
