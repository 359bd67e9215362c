"""Has the kernel confirm an exact point, proving the ties there that intervals cannot show."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from ..kernel.algebra import Algebra
from ..kernel.checker import Checker
from ..kernel.errors import KernelError
from ..kernel.points import Point, Violation, confirm_counterexample, confirm_example
from ..kernel.records import Root, Step
from ..kernel.scope import Scope
from ..kernel.terms import Relation, Statement
from ..kernel.theory import NO_THEORY
from .plain import Tests, evaluator, is_exact, sign, values_at
from .steps import Draft
from .workspace import Clock, OutOfEffort, Stuck, TimedBudget

_TIE_EFFORT = 300


class Example(NamedTuple):
    point: Point
    ties: list[Step]  # steps without variables that the kernel needs in order to confirm the point
    roots: tuple[Root, ...] = ()  # the variables that `point` leaves out


class Counterexample(NamedTuple):
    point: Point
    violation: Violation
    roots: tuple[Root, ...] = ()


class Doubt(NamedTuple):
    """A claim fails at a point that is not a whole counterexample."""

    claim: Relation
    point: Point
    unmet: Relation | None  # the hypothesis that is not shown; None if it is the failure itself


def length(point: Point) -> int:
    """How much there is to read. A function counts as several characters more."""
    return sum(
        len(str(value)) + 6 * any(p.op == "call" for p in value.subterms())
        for value in point.values()
    )


def as_example(statement: Statement, point: Point, clock: Clock) -> Example | None:
    with suppress(KernelError):
        ties, constants = _ties(point, statement.hypotheses, clock)
        confirm_example(statement, point, constants)
        return Example(point, ties)
    return None


def as_counterexample(statement: Statement, point: Point, clock: Clock) -> Counterexample | None:
    with suppress(KernelError):
        hypotheses, claims = statement.hypotheses, statement.claims
        if len(claims) > 1 and (failing := _clearly_failing(point, claims)):
            # The ties of the other links need no proof, and the kernel need not look at them.
            statement = statement._replace(claims=(failing, *claims))
            claims = (failing,)
        _, constants = _ties(point, hypotheses + claims, clock)
        return Counterexample(point, confirm_counterexample(statement, point, constants))
    return None


def _clearly_failing(point: Point, claims: Sequence[Relation]) -> Relation | None:
    values = values_at(point)
    for claim in claims:
        gap = evaluator(claim.gap)(values)
        if Tests([claim]).break_at(values) and (is_exact(gap) or sign(gap) != 0):
            return claim
    return None


def _ties(point: Point, relations: Sequence[Relation], clock: Clock) -> tuple[list[Step], Scope]:
    values = values_at(point)
    ties = [
        Relation(each.left, "=", each.right).substitute(point)
        for each in relations
        if not is_exact(gap := evaluator(each.gap)(values)) and sign(gap) == 0
    ]
    if not (ties := [tie for tie in dict.fromkeys(ties) if not _is_plain(tie)]):
        return [], Scope(Algebra(TimedBudget()))
    draft, checker = Draft(clock), Checker(NO_THEORY, TimedBudget())
    for tie in ties:
        with suppress(KernelError, Stuck, OutOfEffort):
            statement = Statement(frozenset(), (), (tie,))
            context = draft.context(statement)
            context.workspace.effort.left = _TIE_EFFORT
            draft.add(f"tie-{len(draft.steps) + 1}", statement, context, [context.require(tie)])
            checker.add(draft.steps[-1])
    return draft.steps, checker.constants


def _is_plain(tie: Relation) -> bool:
    if tie.left == tie.right:
        return True
    with suppress(KernelError):
        confirm_example(Statement(frozenset(), (tie,), ()), {}, Scope(Algebra(TimedBudget())))
        return True
    return False
