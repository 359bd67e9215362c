"""What one search shares, how hard it tries, and the leads that it may follow."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from ...kernel.errors import KernelError
from ...kernel.terms import Relation, Term
from ..indices import Indices
from ..known import Known
from ..steps import Draft
from ..workspace import Allowance, Stuck, count_work

if TYPE_CHECKING:
    from .models import Models
    from .place import Place


_WORK_PER_FUEL = 1 / 3


class OutOfFuel(Exception):
    """One way of proving a goal has used its share. Fuel is counted, so results are repeatable."""


class Stage(NamedTuple):
    level: int  # how far to look for leads and cases
    turns: int  # of the scalar search; a sign or a bound gets one less
    fuel: int  # for each way of proving the claim; a lead takes 1


STAGES = (
    *[Stage(0, 1, 700), Stage(1, 2, 1_800), Stage(1, 3, 4_500)],
    *[Stage(2, 4, 8_000), Stage(3, 6, 20_000), Stage(4, 12, 100_000)],
)


@dataclass
class Run:
    """What all places of one search share."""

    search: Callable[[Place, Relation, bool], Known | None]
    bounds: Callable[[Place, Term, int], list[tuple[Term, Lead]]]
    models: Callable[[], Models]
    draft: Draft
    indices: Indices
    uses: Sequence[str]  # the names in the book that may be used
    stage: int = 0  # a position in STAGES
    depth: int = 0  # of goals within goals
    fuel: Allowance = field(default_factory=lambda: Allowance(OutOfFuel))
    spent: float = 0
    lightly: int = 0  # the depth of searches for a sign or a bound, which gather fewer leads
    memory: dict[Hashable, object] = field(default_factory=dict)
    obstacles: dict[Relation, tuple[int, str]] = field(default_factory=dict)

    @property
    def level(self) -> int:
        return STAGES[self.stage].level

    def blame(self, goal: Relation, part: str, weight: int) -> None:
        """Notes the part that a goal stops at. The first of the greatest weight is reported."""
        if weight > self.obstacles.get(goal, (-1, ""))[0]:
            self.obstacles[goal] = weight, part

    def spend(self, fuel: float) -> None:
        count_work(fuel * _WORK_PER_FUEL)
        self.spent += fuel
        self.fuel.spend(fuel)

    @contextmanager
    def light(self, by: int = 1) -> Iterator[None]:
        self.lightly += by
        try:
            yield
        finally:
            self.lightly -= by

    @contextmanager
    def deeper(self) -> Iterator[None]:
        self.depth += 1
        try:
            yield
        finally:
            self.depth -= 1


@dataclass(eq=False)
class Lead:
    """A relation that may be of use. It is proved only once a proof needs it."""

    relation: Relation
    script: Callable[[], Known]  # raises `Stuck`; the result has the relation's gap
    origin: Hashable = None  # leads of one origin are not chained without end
    guess: bool = False  # it may well be false
    derived: bool = False  # the scalar prover could get it from the others
    known: Known | None = None
    failed_stage: int = -1
    active: bool = False

    @classmethod
    def of(cls, known: Known) -> Lead:
        return cls(known.relation, lambda: known, known=known)

    def is_open(self, run: Run) -> bool:
        return not self.active and (self.known is not None or self.failed_stage < run.stage)

    def force(self, run: Run) -> Known:
        if self.known is None and self.is_open(run):
            self.active = True
            try:
                with suppress(Stuck, KernelError):
                    self.known = self.script()
                self.failed_stage = run.stage
            finally:
                self.active = False
        if self.known is None:
            raise Stuck(self.relation)
        return self.known
