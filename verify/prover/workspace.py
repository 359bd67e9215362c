"""What one search shares: the statements it may use, fresh names, and the clock."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from time import monotonic
from typing import TYPE_CHECKING

from ..kernel.algebra import Algebra
from ..kernel.book import Book
from ..kernel.limits import Budget
from ..kernel.records import Step
from ..kernel.terms import Relation
from ..kernel.theory import Theory

if TYPE_CHECKING:
    from .context import Context
    from .known import Known

FRESH_PREFIX = "fresh_"
Searcher = Callable[["Context", Relation, int], "Known | None"]


class OutOfTime(Exception):
    """The claim's timeout has passed."""


class OutOfEffort(Exception):
    """One round of the search has used its share. Effort is counted, so results are repeatable."""


class Stuck(Exception):
    """The prover could not show a side condition."""

    def __init__(self, goal: Relation) -> None:
        super().__init__(str(goal))
        self.goal = goal


class Allowance:
    """Counted work. Where it runs out is the same on every machine."""

    def __init__(self, error: type[Exception]) -> None:
        self.error, self.left = error, inf

    def spend(self, amount: float) -> None:
        self.left -= amount
        if self.left < 0:
            raise self.error

    @contextmanager
    def at_most(self, amount: float) -> Iterator[None]:
        """Ends the work inside, with no error, once it has used that much."""
        before = self.left
        self.left = allowed = min(before, amount)
        try:
            yield
        except self.error:
            if allowed < amount:
                raise
        finally:
            self.left = before if before == inf else before - (allowed - self.left)


class Clock(Budget):
    """Stands in for the kernel's budget during a search, so that its arithmetic stops on time."""

    def __init__(self, seconds: float = inf, within: Clock | None = None) -> None:
        super().__init__()
        self.deadline = monotonic() + seconds
        self.within = within  # it is charged for the work too
        self.work_left = inf

    def share(self, part: float) -> Clock:
        """A clock with that part of the time that is left."""
        return Clock((self.deadline - monotonic()) * part, self)

    def allowing(self, work: float) -> Clock:
        """A clock that also stops after that much work, whatever the load on the machine."""
        clock = self.share(1)
        clock.work_left = work
        return clock

    def extended(self, seconds: float) -> Clock:
        return Clock(self.deadline - monotonic() + seconds)

    def tick(self) -> None:
        if self.work_left < 0 or monotonic() > self.deadline:
            raise OutOfTime

    def work(self, amount: float) -> None:
        """A unit takes about half a millisecond. Work that a cache may save is not counted."""
        self.work_left -= amount
        if self.within:
            self.within.work(amount)
        self.tick()

    def spend(self, operations: int, bits: int = 0) -> None:
        if operations > 8 or bits > 1000:
            self.tick()
            if operations > 1000 or bits > 1000:
                Budget().spend(operations, bits)

    def running(self) -> _Running:
        """Inside, `keep_time` reads this clock."""
        return _Running(self)


class _Running:
    def __init__(self, clock: Clock) -> None:
        self.clock = clock

    def __enter__(self) -> None:
        self._token = _RUNNING.set(self.clock)

    def __exit__(self, *_: object) -> None:
        _RUNNING.reset(self._token)


_RUNNING: ContextVar[Clock | None] = ContextVar("clock", default=None)


def keep_time() -> None:
    """For arithmetic that is shared between searches, and so is handed no clock."""
    if clock := _RUNNING.get():
        clock.tick()


def count_work(amount: float) -> None:
    if clock := _RUNNING.get():
        clock.work(amount)


class TimedBudget(Budget):
    """The kernel's own budget, which also stops when the running clock does."""

    def before_long_work(self) -> None:
        keep_time()


class Workspace:
    def __init__(self, book: Book, clock: Clock, search: Searcher, theory: Theory) -> None:
        self.book, self.clock, self.search = book, clock, search
        self.algebra = Algebra(clock, theory=theory)
        self.definitions: dict[str, Known] = {}
        self.lemmas: dict[str, Step] = {}  # in the book, but not yet among the steps
        self.effort = Allowance(OutOfEffort)
        self.labels: set[str] = set()  # of all lemmas, also those still being written
        self.nesting = 0
        self.seed = 0
        self._names = 0

    def fresh_name(self, taken: frozenset[str]) -> str:
        self._names += 1
        name = f"{FRESH_PREFIX}{self._names:04}"
        return self.fresh_name(taken) if name in taken else name

    def exert(self, effort: int = 1) -> None:
        self.clock.work(effort)
        self.effort.spend(effort)
