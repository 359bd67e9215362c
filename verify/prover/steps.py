"""Builds the steps of a certificate, one statement at a time."""

import gc
import sys
from collections.abc import Sequence

from ..kernel.book import open_book
from ..kernel.records import Step
from ..kernel.terms import Statement
from ..kernel.theory import NO_THEORY, Theory
from ..precision import precision
from .context import Context
from .known import Known
from .lemmas import lemmas_for, step_of
from .numeric import PRECISION
from .search import search
from .workspace import Clock, Searcher, Workspace

_RECURSION_LIMIT = 6_000
# A search keeps nearly all that it makes until it ends. What has outlived a collection by then is
# freed only by a full one, which would stop some later claim for seconds.
_OBJECTS_BETWEEN_COLLECTIONS = 3_000_000


class searching(precision):
    """The process-wide settings that a search needs. One thread has them at a time."""

    def __init__(self) -> None:
        self.bits = PRECISION

    def __enter__(self) -> None:
        super().__enter__()
        self._limit, self._thresholds = sys.getrecursionlimit(), gc.get_threshold()
        sys.setrecursionlimit(max(self._limit, _RECURSION_LIMIT))
        if self._thresholds[0]:  # 0 means that the collector is off
            gc.set_threshold(max(self._thresholds[0], _OBJECTS_BETWEEN_COLLECTIONS))

    def __exit__(self, *_: object) -> None:
        try:
            sys.setrecursionlimit(self._limit)
            gc.set_threshold(*self._thresholds)
        finally:
            super().__exit__()


class Draft:
    """The steps so far. None of them counts as proved until the kernel has read the whole."""

    def __init__(self, clock: Clock, theory: Theory = NO_THEORY) -> None:
        self.theory = theory
        self.book, self.clock = open_book(self.theory), clock
        self.steps: list[Step] = []

    def context(self, statement: Statement, searcher: Searcher = search) -> Context:
        return Context.of(statement, Workspace(self.book, self.clock, searcher, self.theory))

    def add(
        self, label: str, statement: Statement, context: Context, proofs: Sequence[Known]
    ) -> None:
        """`proofs` has one entry for each claim."""
        step = step_of(label, statement, context, proofs)
        self.steps += [*lemmas_for(step, context.workspace), step]
