"""Recognises a goal that is a standard fact, such as the triangle inequality, at some values."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import permutations, takewhile

from ..kernel.algebra import Algebra
from ..kernel.library import LIBRARY
from ..kernel.records import Use
from ..kernel.terms import Relation, Statement, Term
from .context import Context
from .known import Known
from .polynomials import written_atoms

_MAX_CALLS = 3


def _calls(term: Term) -> list[Term]:
    return [atom for atom in written_atoms(term) if atom.op in ("call", "pow") and atom.variables]


def _heads(calls: list[Term]) -> tuple[str, ...]:
    return tuple(sorted([each.name for each in calls]))


@cache
def _facts() -> dict[tuple[str, ...], list[tuple[str, list[Term]]]]:
    """By the functions and powers in its claim: each inequality, and those that give it values."""
    found: dict[tuple[str, ...], list[tuple[str, list[Term]]]] = {}
    for name, (statement, *_) in LIBRARY.items():
        calls = _calls((claim := statement.claims[0]).gap)
        plain = [each for each in calls if all(arg.op == "variable" for arg in each.args)]
        given = {arg.name for each in plain for arg in each.args}
        is_real = not (statement.integers or statement.sequences)
        if claim.op != "=" and given == statement.variables and is_real:
            found.setdefault(_heads(calls), []).append((name, plain))
    return found


def _values(patterns: list[Term], calls: list[Term]) -> Iterator[dict[str, Term]]:
    for chosen in permutations(calls, len(patterns)):
        pairs = list(zip(patterns, chosen, strict=True))
        if all(pattern.name == each.name for pattern, each in pairs):
            yield {x.name: v for p, each in pairs for x, v in zip(p.args, each.args, strict=True)}


def stated(use: Use) -> Statement:
    """A standard fact, at the values of this use."""
    return LIBRARY[use.name][0].substitute(use.at)


def standard_facts(goal: Relation, algebra: Algebra) -> Iterator[Use]:
    """Those that give the goal, if their guards hold."""
    if goal.gap.is_total or not 0 < len(calls := _calls(goal.gap)) <= _MAX_CALLS:
        return
    for name, patterns in _facts().get(_heads(calls), ()):
        [claim] = LIBRARY[name][0].claims
        for at in _values(patterns, calls) if claim.signs == goal.signs else ():
            if algebra.equal(claim.substitute(at).gap, goal.gap):
                yield Use(name, 1, at)


def by_standard_fact(
    context: Context, goal: Relation, prove: Callable[[Context, Relation], Known | None]
) -> Known | None:
    """`prove` gets the guards of the fact."""
    for use in standard_facts(goal, context.scope.algebra):
        guards = stated(use).hypotheses
        needs = list(takewhile(bool, (prove(context, guard) for guard in guards)))
        if len(needs) == len(guards):
            return Known(goal, use, context, tuple(filter(None, needs)))
    return None
