"""Has the kernel confirm a point with sequences."""

from collections.abc import Sequence
from contextlib import suppress

from flint import arb

from ...kernel.algebra import Algebra
from ...kernel.checker import Checker
from ...kernel.errors import KernelError
from ...kernel.limits import BASE_WORK, MAX_CERTIFICATE_CHARACTERS, Budget
from ...kernel.points import Point, confirm_counterexample, confirm_example
from ...kernel.records import Step
from ...kernel.scope import Scope
from ...kernel.terms import Relation, Statement, Term, opened
from ...kernel.theory import NO_THEORY
from ..confirming import Counterexample, Example
from ..plain import evaluator, sign
from ..workspace import Clock, TimedBudget
from .instances import has_series, is_endless
from .series import converges
from .ties import Ties

_GLANCE = 15_000  # past this much work, a proof may be cheaper than evaluating


class Confirmation:
    def __init__(self, statement: Statement, point: Point, clock: Clock) -> None:
        self.statement, self.point, self.clock = statement, point, clock
        self.ties = Ties(clock)
        self.unmet: Relation | None = None  # the hypothesis that could not be shown

    def example(self) -> Example | None:
        """It goes into a certificate, so it has to keep within the kernel's limits."""
        with suppress(KernelError):
            if self._meets_hypotheses():
                constants = self._constants(TimedBudget(MAX_CERTIFICATE_CHARACTERS))
                constants.algebra.budget = TimedBudget()
                confirm_example(self.statement, self.point, constants)
                return Example(self.point, self._steps())
        return None

    def counterexample(self, claim: Relation, indices: Sequence[Term]) -> Counterexample | None:
        others = [each for each in self.statement.claims if each != claim]
        statement = self.statement._replace(claims=(claim, *others))
        with suppress(KernelError):
            there = claim.substitute(self.point)
            for index in indices:
                there = opened(there, index).body
            if self._meets_hypotheses():
                self._show_failure(there)
                constants = self._constants(self.clock)
                violation = confirm_counterexample(statement, self.point, constants, (), indices)
                return Counterexample(self.point, violation)
        return None

    def _steps(self) -> list[Step]:
        return self.ties.draft.steps

    def _constants(self, budget: Budget) -> Scope:
        checker = Checker(NO_THEORY, budget)
        for step in self._steps():
            checker.add(step)
        return checker.constants

    def _prove(self, relation: Relation) -> bool:
        return self.ties.add(relation)

    def _meets_hypotheses(self) -> bool:
        for hypothesis in self.statement.hypotheses:
            there = hypothesis.substitute(self.point)
            can_be_seen = not (is_endless(there) or has_series(there))
            if not (
                (can_be_seen and _is_seen(there, _GLANCE))
                or self._prove(there)
                or (can_be_seen and _is_seen(there, BASE_WORK))
            ):
                self.unmet = hypothesis
                return False
        return True

    def _show_failure(self, claim: Relation) -> None:
        for part in claim.gap.subterms():
            if part.op == "series" and not arb(evaluator(part)({})).is_finite():
                self._prove(converges(part).negated())
                return
        found = sign(evaluator(claim.gap)({}))
        if has_series(claim) and claim.op == "=" and found:
            self._prove(claim._replace(op=">" if found > 0 else "<"))
        elif has_series(claim):
            self._prove(claim.negated())
        elif found == 0 and not _is_seen(tie := claim._replace(op="="), BASE_WORK):
            self._prove(tie)


def _is_seen(relation: Relation, work: int) -> bool:
    """Whether the kernel sees that it holds, with no proof and within that much work."""
    budget = TimedBudget()
    budget.left = work
    with suppress(KernelError):
        confirm_example(Statement(frozenset(), (relation,), ()), {}, Scope(Algebra(budget)))
        return True
    return False
