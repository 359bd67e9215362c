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
from ..prover.pruning import without_idle_hypotheses
from ..prover.sequences.hunting import Hunt
from ..prover.sequences.instances import has_indices
from ..prover.steps import Draft
from ..prover.workspace import OutOfTime
from ..prover.writer import steps_text
from .labels import own_steps
from .model import HELPER_MARK

_GLANCE = 150  # work, for a counterexample in plain sight


class Paused(Exception):
    """The work of this spell is done. No search is cut short, so none has to be made again."""


class Helpers:
    """Has the prover prove statements, and keeps their steps in a draft."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.work = 0.0  # for each statement, as a `Clock` counts it
        self.spell = 0.0  # the work left until the next pause
        self._proved: dict[Statement, Step] = {}
        self._tried: dict[Statement, float] = {}
        self._doubted: set[Statement] = set()

    def step(self, statement: Statement) -> Step | None:
        """It assumes only those of the hypotheses that it needs."""
        is_open = statement not in self._proved and self._tried.get(statement, -1) < self.work
        if is_open and (steps := self._search(statement)):
            for step in own_steps(steps, f"{HELPER_MARK}{len(self._proved)}"):
                self._enter(step)
            self.draft.steps.pop()
            with suppress(KernelError):
                self._proved[statement] = self._enter(without_idle_hypotheses(step, self.draft))
        return self._proved.get(statement)

    def length(self, step: Step) -> int:
        """Of its proof as text, with the steps that serve it."""
        steps = self.draft.steps[: self.draft.steps.index(step) + 1]
        return len(steps_text(own_steps(steps, step.label)))

    @contextmanager
    def briefly(self, part: float) -> Iterator[None]:
        """For what is only a guess."""
        before, self.work = self.work, self.work * part
        try:
            yield
        finally:
            self.work = before

    def _enter(self, step: Step) -> Step:
        self.draft.steps.append(step)
        self.draft.book[step.label] = entry_of(step, self.draft.book, self.draft.theory)
        return step

    def _search(self, statement: Statement) -> list[Step]:
        """In a draft of its own, so that the prover's labels cannot be those of a claim."""
        if self.spell <= 0:
            raise Paused
        clock, outcome = self.draft.clock, None
        if statement not in self._tried and self._is_plainly_false(statement):
            self._tried[statement] = inf
            return []
        # A statement that fails on a few terms is probably false, though that could not be shown.
        work = self.work / 6 if statement in self._doubted else self.work
        draft = Draft(clock.allowing(work), self.draft.theory)
        with suppress(OutOfTime, KernelError), draft.clock.running():
            outcome = decide(draft, "goal", statement)
        self.spell -= work - draft.clock.work_left
        if isinstance(outcome, Proved):
            return draft.steps
        clock.tick()
        self._tried[statement] = inf if isinstance(outcome, Counterexample) else self.work
        return []

    def _is_plainly_false(self, statement: Statement) -> bool:
        """Many statements here are guesses, on which a search would spend all its work."""
        if self.draft.theory.symbols:
            return False
        found: object = None
        hunt, clock = None, self.draft.clock.allowing(_GLANCE)
        with suppress(OutOfTime, KernelError), clock.running():
            hunt = Hunt(statement, clock) if has_indices(statement) else None
            found = hunt.turn(0, clock) if hunt else first_look(statement, clock)
        if hunt and hunt.doubt:
            self._doubted.add(statement)
        return isinstance(found, Counterexample)
