"""The search for proofs of statements with sums and sequences, in stages of growing effort."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from ...kernel.errors import KernelError
from ...kernel.terms import Relation, Statement, Term
from ..attempt import Open
from ..context import Context
from ..indices import Indices
from ..known import Known, restated
from ..pruning import without_idle_lines
from ..search import search as scalar_search
from ..steps import Draft
from ..workspace import OutOfTime, Stuck
from .definitions import learn_with_definitions
from .forms import is_plain
from .generals import (
    learn_general_claims,
    learn_needs,
)
from .models import models_of
from .place import MAX_DEPTH, Place
from .pool import bounds
from .run import STAGES, Run
from .ways import ways_for, weight

_UNDEFINED = 3  # the greatest weight of an obstacle
_SIDE_EFFORT = 60  # for each level of depth


def prove(draft: Draft, label: str, statement: Statement, uses: Sequence[str] = ()) -> Open | None:
    """Puts the step in the draft, or says what is left open.

    `uses` names earlier steps and cited facts of the draft's book, to be used at any values.
    """
    search = Search(draft, label, statement, uses)
    with suppress(OutOfTime):
        if any(map(search.turn, range(len(STAGES)))):
            return None
    return search.left_open()


class Search:
    def __init__(
        self, draft: Draft, label: str, statement: Statement, uses: Sequence[str] = ()
    ) -> None:
        self.draft, self.label, self.statement = draft, label, statement
        context = draft.context(statement, _side_condition)
        models = partial(models_of, statement, draft.clock)
        run = Run(_search, bounds, models, draft, Indices(statement, draft.theory.rigid), uses)
        self.place = Place(run, context, context.hypotheses)
        self.proofs: dict[Relation, Known] = {}

    def turn(self, stage: int) -> bool:
        """Whether the step is now in the draft."""
        place, claims = self.place, self.statement.claims
        place.run.stage = stage
        if stage == 0:
            with suppress(KernelError):
                learn_general_claims(place)
                learn_needs(place)
                learn_with_definitions(place)
        for claim in claims:
            if claim not in self.proofs and (known := self._prove(claim)):
                self.proofs[claim] = known
                if not is_plain(claim):
                    place.learn(restated(place.context, known, claim))
        if not all(claim in self.proofs for claim in claims):
            return False
        try:
            self.draft.add(
                self.label, self.statement, place.context, [*map(self.proofs.__getitem__, claims)]
            )
            steps = self.draft.steps
            steps[-1] = without_idle_lines(steps[-1], claims, self.draft)
        except (Stuck, KernelError):
            return False
        return True

    def _prove(self, claim: Relation) -> Known | None:
        try:
            if not claim.is_general:
                self.place.define(claim.left, claim.right)
        except Stuck as missing:
            self.place.run.blame(
                claim,
                f"what it needs in order to be defined, {_readable(missing.goal)}",
                _UNDEFINED,
            )
            return None
        except KernelError:
            return None
        if self.place.run.obstacles.get(claim, (0,))[0] == _UNDEFINED:
            del self.place.run.obstacles[claim]
        return self.place.prove(claim, aside=False)

    def left_open(self) -> Open:
        run = self.place.run
        left = [each for each in self.statement.claims if each not in self.proofs]
        text = "; ".join(map(str, left or self.statement.claims))
        if not left:
            text += ". A proof was begun, but a side condition stayed open"
        elif left[0] in run.obstacles:
            text += f". The search stopped at {run.obstacles[left[0]][1]}"
        return Open(text, (left or self.statement.claims)[0])


def _readable(condition: Relation) -> str:
    if condition.left.op == "converges":
        return f"that {Term('series', condition.left.args, condition.left.name)} converges"
    return str(condition)


def _side_condition(context: Context, goal: Relation, depth: int) -> Known | None:
    """What the emitter, or the scalar prover, asks of a context."""
    place: Place | None = context.cache.get(Place)
    if place is None:
        with context.workspace.effort.at_most(_SIDE_EFFORT * depth):
            return scalar_search(context, goal, depth)
        return None
    stage = place.run.stage
    try:
        place.run.stage = max(stage, min(depth // 2, len(STAGES) - 1))
        return place.prove(goal)
    finally:
        place.run.stage = stage


@dataclass
class _Node:
    known: Known | None = None
    failed: tuple[int, bool, bool] = (-1, False, False)  # the stage; with all tactics; all leads
    active: bool = False


def _search(place: Place, goal: Relation, aside: bool) -> Known | None:
    node, run = place.once(("node", goal), _Node), place.run
    effort = (run.stage, not aside, place.is_thorough)
    share = STAGES[run.stage].fuel / (1 + (place.splits > 0) + 2 * (run.lightly > 0))
    if node.known or node.active or node.failed >= effort or run.depth >= MAX_DEPTH:
        return node.known
    node.active = True
    try:
        run.spend(2)
        with run.deeper(), suppress(KernelError):
            for way in ways_for(place, goal, aside):
                if not (is_plain(goal) or place.may_hold(goal)):  # models may have come since
                    break
                with suppress(Stuck, KernelError), run.fuel.at_most(share * weight(way)):
                    if known := way():
                        node.known = known
                        return known
    finally:
        node.active = False
    node.failed = effort
    return None
