"""Decides an inequality that has a context, facts, `uses` or `steps`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf

from ..errors import InputError
from ..kernel.errors import KernelError
from ..kernel.terms import Relation, Statement
from ..outline.examples import Found, example_for, moved_roots, starting_points
from ..outline.labels import relabelled
from ..outline.model import GOAL_LABEL, Assertion, Outline, Setting, label_of
from ..outline.parts import connected, names_of
from ..outline.placing import Surroundings, asked_of, record_for, with_value
from ..outline.proving import Attempt, enter
from ..outline.steady import steady_counterexample
from ..outline.trimming import statement_of
from ..prover.confirming import Counterexample, Doubt, Example
from ..prover.contradictions import Contradiction
from ..prover.decide import Open
from ..prover.first_look import first_look, second_look
from ..prover.sequences.hunting import Hunt
from ..prover.sequences.instances import has_indices
from ..prover.steps import Draft, searching
from ..prover.workspace import Clock, OutOfTime
from ..result import Result, Step
from .certificates import link_of
from .refutations import doubt_text, refuted
from .settling import Proof, certified, oversized, settle

# For each turn: the work of the hunt for a counterexample, and then that of the search for a proof.
# Work is counted, so the timeout only says where this list is cut off.
_TURNS = ((500, 2_500), (2_000, 0), (3_000, 20_000), (6_000, 8e4), (2e4, 3e5), (1e5, inf))
_NO_EXAMPLE = (
    "whether any point meets the hypotheses. Give one as `example` in [context], "
    "or give each `for` a last index"
)
_TO_CHECK = 30  # seconds; the kernel's own limits on work end it well before


def setting_examples(setting: Setting, seconds: float) -> Found:
    """Raises `InputError` if no point meets the context and the facts."""
    found = starting_points(setting)
    with searching():
        outcome = example_for(setting.statement, found, Clock(seconds))
    if isinstance(outcome, Contradiction):
        raise _contradictory(Outline(setting, {"": Assertion("", "0 = 0")}), "", outcome)
    return found


def _contradictory(outline: Outline, name: str, found: Contradiction) -> InputError:
    places = {f"fact {fact.name!r}": fact.claim for fact in outline.setting.facts}
    places = {"context": outline.setting.assume, **places, "assume": outline.claims[name].assume}
    stated = {place: outline.relations(name, texts) for place, texts in places.items()}
    place = next((each for each in reversed(stated) if found.hypothesis in stated[each]), "assume")
    names = names_of([found.hypothesis])
    others = [each for each in stated if each != place and names & names_of(stated[each])]
    given = f", given the rest (see {', '.join(others)})" if others else ", given the others"
    return InputError(
        f"{place}: the hypotheses are contradictory: {found.hypothesis} is impossible"
        f"{given if found.needs_others else ''}"
    )


def decide_in_outline(
    own: Assertion, surroundings: Surroundings, seconds: float, best: Mapping[str, object] = {}
) -> Result:
    """`best` has the key maximize or minimize, and the value to prove the claim for."""
    with searching():
        decision = _Decision(own, surroundings, seconds, best)
        with suppress(OutOfTime), decision.clock.running():
            if (result := decision.result()) is not None:
                return result
        return decision.undecided()


class _Decision:
    def __init__(
        self, own: Assertion, surroundings: Surroundings, seconds: float, best: Mapping[str, object]
    ) -> None:
        self.asked = asked_of(surroundings.outline(own), own.name) | dict(best)
        self.record = record_for(surroundings.outline(own), own.name, self.asked)
        own = with_value(own, best)
        self.name, self.clock = own.name, Clock(seconds)
        self.outline, self.examples = (
            surroundings.outline(own),
            {**starting_points(surroundings.setting), **surroundings.examples},
        )
        self.draft = Draft(self.clock)
        enter(self.draft, [step for each in surroundings.lemmas.values() for step in each.steps])
        self.goal = self.outline.statement(own.name)
        self.attempt = Attempt(self.outline, own.name, self.draft)
        stated, facts = tuple(self.attempt.stated), self.outline.setting.facts
        self.whole = self.outline.statement(own.name, facts)._replace(claims=stated)
        self.hunt = _Hunt(self.whole, self.clock)
        self.narrow_hunt = _Hunt(self.goal._replace(claims=stated), self.clock)
        self.example: Example | None = None
        self.cause = ""  # why it stays open, where more is known than that no proof was found

    def result(self) -> Result | None:
        for turn, (hunting, proving) in enumerate(_TURNS):
            if found := self.hunt.turn(turn, self.clock.allowing(hunting)):
                return self._refuted(found)
            if not turn and (refusal := oversized(self.whole)):
                raise refusal
            if proving and not self.cause:
                self.example = self.example or self._example(4 * proving)
                if self.example and self.attempt.advance(proving):
                    return self._certified(self.example)
                # It gives only a better message, so it keeps a turn behind.
                self._look_with_fewer_facts(max(turn - 1, 0), hunting)
        return None

    def _example(self, work: float) -> Example | None:
        found = example_for(self.goal, self.examples, self.clock.allowing(work))
        if isinstance(found, Contradiction):
            raise _contradictory(self.outline, self.name, found)
        return found

    def _certified(self, example: Example) -> Result | None:
        own = relabelled(self.attempt.steps(), {label_of(self.name): GOAL_LABEL})
        proof, clock = Proof(example, own), Clock(_TO_CHECK)
        result = certified(self.name, self.asked, proof, clock, self.draft.steps, self.record)
        if isinstance(result, Open):
            self.cause = result.left
            return None
        return result

    def _look_with_fewer_facts(self, turn: int, work: float) -> None:
        """If it fails under the facts that it rests on, no proof can be found."""
        if self.narrow_hunt.statement == self.hunt.statement:
            return
        if found := self.narrow_hunt.turn(turn, self.clock.allowing(work)):
            failure = self._failure(self.narrow_hunt.statement, found).message
            cited = self.outline.cited(self.name)
            left = [
                repr(fact.name)
                for fact in self.outline.setting.facts
                if fact not in cited
                and set(self.outline.relations(self.name, fact.claim))
                & set(self.hunt.statement.hypotheses)
            ]
            self.cause = (
                f"it does not follow from what it uses: {failure}. "
                f"That point is not shown to meet these facts, which it does not use: "
                f"{', '.join(left)}"
            )

    def _refuted(self, found: Counterexample) -> Result | None:
        """The hypotheses that share no name with the claim are met by a point of their own."""
        part = self.hunt.statement
        others = [each for each in self.whole.hypotheses if each not in part.hypotheses]
        rest = statement_of(self.whole.integers, others)
        more = example_for(rest, self.examples, self.clock.extended(1))
        if isinstance(more, Contradiction):
            raise _contradictory(self.outline, self.name, more)
        if more is None:
            self.cause = (
                f"{self._failure(part, found).message}. But no point was found that meets "
                f"the rest of the context and the facts: {'; '.join(map(str, others))}"
            )
            return None
        roots = moved_roots(found.roots, part, self.whole) + moved_roots(
            more.roots, rest, self.whole
        )
        joined = Counterexample({**found.point, **more.point}, found.violation, tuple(roots))
        point = self._failure(self.whole, joined).counterexample
        return replace(self._failure(part, found), counterexample=point)

    def _failure(self, statement: Statement, found: Counterexample) -> Result:
        result = refuted(self.name, statement, found)
        step = self._step(found.violation.claim)._replace(verdict="refuted")
        message = step.label + result.message.removeprefix(str(result.failed_step))
        return replace(result, steps=(step,), failed_step=step.label, message=message)

    def _step(self, relation: Relation) -> Step:
        if relation in self.goal.claims:
            return link_of(self.goal, relation, "undecided")
        steps = [self.outline.relations(self.name, [each]) for each in self._own.steps]
        position = next(k for k, each in enumerate(steps, 1) if relation in each)
        return Step(f"step-{position}", "undecided", str(relation))

    @property
    def _own(self) -> Assertion:
        return self.outline.claims[self.name]

    def undecided(self) -> Result:
        attempt, doubt = self.attempt, self.hunt.doubt
        left = attempt.stated[attempt.done : attempt.done + 1]
        cause = self.cause or (doubt and doubt_text(doubt))
        if not (cause or self.example):
            cause, left = _NO_EXAMPLE, []
        elif not self.cause:
            cause = ". ".join([cause or str(*left), *self._advice(left)])
        steps = tuple(map(self._step, left))
        return Result(
            self.name, "inequality", "undecided", {}, steps, message=f"left open: {cause}"
        )

    def _advice(self, left: Sequence[Relation]) -> Iterator[str]:
        for needed in filter(None, map(self.attempt.undefined.get, left)):
            yield f"For it to be defined, show {needed}"
        names = {label_of(name): name for name in self.outline.claims}
        for label, needed in self.attempt.citer.obstacles.items():
            if label in names:
                yield f"To use {names[label]!r}, show {needed}"


class _Hunt:
    """For a counterexample to the claims, under the hypotheses that bear on them."""

    def __init__(self, whole: Statement, clock: Clock) -> None:
        kept = connected(whole.hypotheses, whole.claims)
        self.statement = statement_of(whole.integers, kept, whole.claims)
        self.indexed: Hunt | None = None
        self.clock, self.is_true = clock, False

    @property
    def doubt(self) -> Doubt | None:
        return self.indexed.doubt if self.indexed else None

    def turn(self, number: int, clock: Clock) -> Counterexample | None:
        found: object = None
        if number == 1 and has_indices(self.statement):
            own = self.clock.allowing(clock.work_left)
            with suppress(OutOfTime, KernelError), own.running():
                if steady := steady_counterexample(self.statement, own):
                    return steady
        with suppress(OutOfTime), clock.running():
            if has_indices(self.statement):
                self.indexed = self.indexed or Hunt(self.statement, self.clock)
                found = self.indexed.turn(number, clock)
            elif not number:
                if not isinstance(found := first_look(self.statement, clock), Counterexample):
                    found = second_look(self.statement, clock)
            elif not self.is_true:
                with suppress(InputError):  # the search for an example reports it, with its place
                    self.is_true = isinstance(found := settle(self.statement, clock), Proof)
        return found if isinstance(found, Counterexample) else None
