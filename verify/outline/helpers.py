"""Puts one statement at a time to the prover."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import inf

from ..kernel.checker import entry_of
from ..kernel.errors import KernelError
from ..kernel.records import Step
from ..kernel.terms import Statement
from ..prover.confirming import Counterexample
from ..prover.decide import Proved, decide
from ..prover.first_look import first_look
from ..prover.sequences.hunting import Hunt
from ..prover.sequences.instances import has_indices
from ..prover.steps import Draft
from ..prover.workspace import Clock, OutOfTime
from .labels import own_steps
from .model import HELPER_MARK
from .trimming import without_idle_hypotheses


class Helpers:
    """Has the prover prove statements, and keeps their steps in a draft."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.seconds = 0.0  # for each statement
        self._proved: dict[Statement, Step] = {}
        self._tried: dict[Statement, float] = {}

    def step(self, statement: Statement) -> Step | None:
        """It assumes only those of the hypotheses that it needs."""
        if statement not in self._proved and self._tried.get(statement, -1) < self.seconds:
            self._tried[statement] = self.seconds
            if steps := self._search(statement):
                for step in own_steps(steps, f"{HELPER_MARK}{len(self._proved)}"):
                    self._enter(step)
                self.draft.steps.pop()
                with suppress(KernelError):
                    self._proved[statement] = self._enter(without_idle_hypotheses(step, self.draft))
            self.draft.clock.tick()
        return self._proved.get(statement)

    @contextmanager
    def briefly(self, part: float) -> Iterator[None]:
        """For what is only a guess."""
        before, self.seconds = self.seconds, self.seconds * part
        try:
            yield
        finally:
            self.seconds = before

    def _enter(self, step: Step) -> Step:
        self.draft.steps.append(step)
        self.draft.book[step.label] = entry_of(step, self.draft.book, self.draft.theory)
        return step

    def _search(self, statement: Statement) -> list[Step]:
        """In a draft of its own, so that the prover's labels cannot be those of a claim."""
        clock = min(Clock(self.seconds), self.draft.clock, key=lambda each: each.deadline)
        draft = Draft(clock, self.draft.theory)
        with suppress(OutOfTime, KernelError), clock.running():
            outcome = self._plainly_false(statement, clock) or decide(draft, "goal", statement)
            if isinstance(outcome, Proved):
                return draft.steps
            if isinstance(outcome, Counterexample):
                self._tried[statement] = inf
        return []

    def _plainly_false(self, statement: Statement, clock: Clock) -> Counterexample | None:
        """Many statements here are guesses, on which a search would spend all its time."""
        found: object = None
        if not self.draft.theory.symbols:
            with suppress(OutOfTime, KernelError), (share := clock.share(1 / 8)).running():
                is_indexed = has_indices(statement)
                found = (
                    Hunt(statement, share).turn(0, share)
                    if is_indexed
                    else first_look(statement, share)
                )
        return found if isinstance(found, Counterexample) else None
