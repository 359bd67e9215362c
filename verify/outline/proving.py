"""Proves the claims of an outline: their `steps`, then their links, each from what it uses."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, chain, combinations, islice

from ..errors import InputError
from ..kernel.algebra import Algebra
from ..kernel.checker import entry_of
from ..kernel.records import Step
from ..kernel.scope import Scope
from ..kernel.terms import BINDERS, ONE, ZERO, Relation
from ..prover.pruning import without_idle_lines
from ..prover.steps import Draft
from ..prover.workspace import Clock, Stuck
from .citing import Citer, joined, lemmas_of, ranked_instances
from .generals import (
    is_over_reals,
    meanings,
    opened_claims,
    opened_facts,
    with_definitions_applied,
    without_idle_index,
)
from .guessing import Guesser, Lemma
from .helpers import Helpers, Paused
from .inlining import inlined
from .labels import own_steps
from .lines import Lines
from .model import HELPER_MARK, Outline, Reference, label_of
from .parts import connected, names_of
from .pool import IN_GOAL, IN_HYPOTHESIS, IN_LEMMA, Pool
from .trimming import is_short_bound, is_simple_bound, statement_of, without_loose_ends
from .tuning import scales

_TRIED_ALONE = 5  # lemmas, for a side condition
_LATEST_STEPS = 4  # of the author's, that are each tried alone
_PATIENCE = (2_000, 8_000, 25_000, 1e5, 1e6)  # the work for one statement, in each round
_FROM_STEPS = 300  # the work for each of `_step_offers`, in every round
_MOST_WORK = 300_000  # for one claim of `prove_outline`


class Unproved(InputError):
    """A claim of an outline was not proved."""


def prove_outline(outline: Outline, draft: Draft) -> list[Step]:
    """The steps of every claim, in order, under the labels of `label_of`. They join the draft.

    It looks for no example and no counterexample. Raises `Unproved` or `OutOfTime`.
    """
    for name in outline.claims:
        enter(draft, proof_of(outline, name, draft))
    return draft.steps


def proof_of(outline: Outline, name: str, draft: Draft) -> list[Step]:
    attempt = Attempt(outline, name, draft)
    if not attempt.advance(_MOST_WORK):
        raise Unproved(f"{name}: left open: {attempt.left_open}")
    return attempt.steps()


def enter(draft: Draft, steps: Iterable[Step]) -> None:
    for step in steps:
        draft.steps.append(step)
        draft.book[step.label] = entry_of(step, draft.book, draft.theory)


class Attempt:
    """The proof of one claim, as far as it has got. The draft has the claims that it uses."""

    def __init__(self, outline: Outline, name: str, draft: Draft) -> None:
        own, self.label = outline.claims[name], label_of(name)
        self.statement = outline.statement(name)
        self.chains = [outline.relations(name, [text]) for text in own.steps]
        self.stated = [*chain(*self.chains), *self.statement.claims]
        self.author_steps = len(self.stated) - len(self.statement.claims)
        self.done = self._round = 0
        self.citer = Citer()
        self.undefined: dict[Relation, Relation] = {}  # what one needs in order to be defined
        self._fixed = names_of(outline.setting.statement.hypotheses)

        self.draft = Draft(draft.clock, draft.theory)
        self.draft.book = dict(draft.book)
        used = {each.name for each in own.uses}
        facts = [fact for fact in outline.setting.facts if fact.name in used]
        given = outline.statement(name, facts).hypotheses
        scope = Scope.of(self.statement, Algebra(Clock(), theory=draft.theory))
        self.lines = Lines.of(Helpers(self.draft), scope, given)
        self.names = names_of([*self.statement.hypotheses, *self.stated])
        direct = [each for each in own.uses if each.name not in {fact.name for fact in facts}]
        self._names_beneath = outline.lemmas(name)
        beneath = [Reference(each) for each in self._names_beneath if each not in used]
        self.lemmas, self.beneath = (
            [lemma for each in references for lemma in lemmas_of(outline, name, each, draft)]
            for references in (direct, beneath)
        )
        self.lemmas += self._opened(outline, name, given)
        for step in draft.steps:
            self.beneath += self._steps_of(outline, name, step)
        self.lines.last_resort = self._show_condition

    def _opened(self, outline: Outline, user: str, given: Sequence[Relation]) -> list[Lemma]:
        """What is given for every real, as lemmas."""
        steps = list(opened_facts(given, self.statement.integers, self._fixed))
        for label in dict.fromkeys(each.label for each in self.lemmas):
            steps += opened_claims(label, self.draft.book[label].parts, self._fixed)
        enter(self.draft, steps)
        return [
            lemma
            for step in steps
            for lemma in lemmas_of(outline, user, Reference(step.label), self.draft)
        ]

    def _steps_of(self, outline: Outline, user: str, step: Step) -> list[Lemma]:
        """The author's steps of a lemma beneath the claim, as the claims of a copy of its step."""
        for name in (each for each in self._names_beneath if label_of(each) == step.label):
            if stated := outline.relations(name, outline.claims[name].steps):
                integers, hypotheses, _ = step.statement
                copy = Step(
                    HELPER_MARK + step.label, statement_of(integers, hypotheses, stated), step.proof
                )
                enter(self.draft, [copy])
                return lemmas_of(outline, user, Reference(copy.label), self.draft)
        return []

    @property
    def left_open(self) -> Relation:
        return self.stated[self.done]

    def advance(self, work: float) -> bool:
        """Whether all is proved after about that much work. The next call goes on from there."""
        self.lines.helpers.spell = work
        with suppress(Paused):
            while self.done < len(self.stated) and self._round < len(_PATIENCE):
                self.lines.helpers.work = _PATIENCE[self._round]
                try:
                    self._show(self.lines, self.left_open)
                    self.done += 1
                except Stuck:
                    self._round += 1
                    if self.lines.helpers.spell < 3 * self.lines.helpers.work:
                        break  # the next round would run far past the pause
        return self.done == len(self.stated)

    def steps(self) -> list[Step]:
        step = Step(self.label, self.statement, tuple(self.lines.lines))
        step = without_idle_lines(inlined(step, self.draft), self.stated, self.draft)
        return own_steps([*self.draft.steps, step], self.label)

    def _show(self, lines: Lines, goal: Relation) -> None:
        if goal.is_general:
            lines.each(goal, self._show)
            return
        if split := self._split(lines):
            with suppress(Stuck):
                lines.cases(goal, split, self._show)
                return
        try:
            lines.define(goal.left, goal.right)
        except Stuck as stuck:
            self.undefined[self.left_open] = stuck.goal
            raise
        self.undefined.pop(self.left_open, None)
        with lines.helpers.briefly(_FROM_STEPS / _PATIENCE[self._round]):
            if lines.show_shortest(goal, self._step_offers(lines, goal)):
                return
        given = without_idle_index(lines, [*self.lines.given, *lines.supposed])
        with lines.helpers.briefly(1 / 2):
            if any(lines.show(goal, *each) for each in self._plain_offers(lines, goal, given)):
                return
        for position, offer in enumerate(self._offers(lines, goal, given, self.lemmas)):
            meant = [each for each in offer if each not in given and each not in self.stated]
            if lines.show(goal, offer, meant):
                return
            if not position and (lines.through(goal, offer) or lines.termwise(goal, offer)):
                return
        # The goal may be easy where a lemma does not apply.
        for split in [] if lines.supposed else list(self.citer.obstacles.values()):
            is_order = split.op != "=" and not split.is_general
            if is_order and split.variables <= lines.scope.variables:
                with suppress(Stuck), lines.helpers.briefly(1 / 4):
                    lines.cases(goal, split, self._show)
                    return
        raise Stuck(goal)

    def _split(self, lines: Lines) -> Relation | None:
        """Where one lemma assumes x <= 1 and another x > 1, the author argues by cases."""
        assumed = [
            (lemma.label, each)
            for lemma in self.lemmas
            for each in lemma.statement.hypotheses
            if each not in self.statement.hypotheses and each.variables <= lines.scope.variables
        ]
        affine = lines.scope.algebra.affine
        for (first, one), (second, two) in combinations(assumed, 2):
            own, other = affine(one.gap), affine(two.gap)
            if first != second and own.shape == other.shape and own.scale * other.scale < 0:
                is_order = one.op != "=" and not one.is_general
                if is_order and not any(lines.show(e, lines.known) for e in (one, one.negated())):
                    return one
        return None

    def _show_condition(self, lines: Lines, goal: Relation) -> bool:
        """A lemma need not be told again why its terms are defined: all beneath it may be used."""
        given = list(dict.fromkeys([*self.statement.hypotheses, *lines.known]))
        lemmas = [
            each
            for each in self.lemmas + self.beneath
            if each.label not in self.citer.in_use and _may_bear_on(each, goal, given)
        ]
        # Those that are about nothing else come first, and alone.
        nearest = sorted(lemmas, key=lambda each: _distance(each, goal))
        return any(
            lines.show(goal, offer)
            for some in (*[[each] for each in nearest[:_TRIED_ALONE]], lemmas)
            for offer in islice(self._offers(lines, goal, given, some), 1)
        )

    def _step_offers(self, lines: Lines, goal: Relation) -> list[list[Relation]]:
        """Some of the author's earlier steps, and little else to prove the goal anew from."""
        if goal in self.lines.given:
            return [[goal]]
        counts = accumulate(map(len, self.chains))
        done = [each for each, count in zip(self.chains, counts, strict=True) if count <= self.done]
        is_whole_claim = self.done == self.author_steps == len(self.stated) - 1
        if not done or lines.supposed or (is_whole_claim and self.lemmas):
            return []
        bounds = list(filter(is_short_bound, self.lines.given))
        signs = [each for each in bounds if {each.left, each.right} & {ZERO, ONE}]
        ends = [joined(lines, links) for links in done]
        choices = [ends[-1], chain(*ends), chain(*done), *ends[-_LATEST_STEPS:-1]]
        return [*[[*bounds, *each] for each in choices], [*signs, *chain(*ends)], bounds]

    def _plain_offers(
        self, lines: Lines, goal: Relation, given: list[Relation]
    ) -> Iterator[tuple[list[Relation], list[Relation]]]:
        """Premises that need no guess at a lemma's values, and those of them that are meant."""
        if self.done == len(self.stated) - 1 and self.chains and len(self.chains[-1]) > 1:
            yield [*given, *joined(lines, self.chains[-1])], []  # it often ends in the claim
        known = [*given, *self.stated[: min(self.done, self.author_steps)]]
        pool = Pool(lines.scope, self.names | self.draft.theory.rigid)
        written = [Guesser(each, pool, known).as_written() for each in self.lemmas]
        if written and all(written):  # the author keeps to one set of names
            has_sums = any(part.op in BINDERS for part in goal.gap.subterms())
            cited = self.citer.all(lines, [[found[-1 if has_sums else 0]] for found in written])
            yield [*known, *cited], cited

    def _offers(
        self, lines: Lines, goal: Relation, given: list[Relation], lemmas: Sequence[Lemma]
    ) -> Iterator[list[Relation]]:
        """The premises for the prover, in turn. With fewer, it is quicker and its proof shorter."""
        steps = self.stated[: min(self.done, self.author_steps)]
        wanted = names_of([goal, *steps, *chain(*[each.statement.claims for each in lemmas])])
        given = without_loose_ends(given, wanted | self.draft.theory.rigid)
        pool = Pool(lines.scope, self.names | self.draft.theory.rigid)
        pool.add(goal, IN_GOAL)
        pool.scales += scales(goal, self._fixed)
        meant = list(meanings(given, goal))
        for relations, weight in ((meant, IN_GOAL), (steps, IN_LEMMA), (given, IN_HYPOTHESIS)):
            for relation in relations:
                pool.add(relation, weight)
        ranked = ranked_instances(lemmas, pool, [*given, *steps])
        likely = self.citer.likely(lines, ranked, pool)
        # Beside its instances, what holds for every real only slows the search.
        rest = [each for each in (*given, *steps) if not is_over_reals(each)]
        yield [*rest, *[each for each in likely if not is_over_reals(each)]]
        certain = [found[:1] for found in ranked if found[0].is_certain]
        yield (sure := [*given, *steps, *self.citer.all(lines, certain)])
        yield with_definitions_applied(lines, [*rest, *likely], goal)
        untuned = [found for found in ranked if not any(each.is_tuned for each in found)]
        settled = self.citer.likely(lines, untuned, pool)
        yield from ([*rest, *settled, *each] for each in self.citer.tuned(lines, ranked))
        if signs := self._signs(lines, [goal, *sure, *likely]):
            yield [*rest, *likely, *signs]
        yield [*given, *steps]
        yield given
        yield [*given, *self.stated[: self.done], *self.citer.all(lines, ranked)]
        yield [*self.statement.hypotheses, *rest, *likely]  # a fact that `uses` forgets

    def _signs(self, lines: Lines, premises: Sequence[Relation]) -> list[Relation]:
        """An author seldom cites x >= 0 again, so such bounds come from all beneath the claim."""
        stated = [*self.statement.hypotheses, *chain(*[e.statement.claims for e in self.beneath])]
        wanted = set(connected(list(filter(is_simple_bound, stated)), premises)) - set(premises)
        pool = Pool(lines.scope, self.names | self.draft.theory.rigid)
        lemmas = [each for each in self.beneath if wanted.intersection(each.statement.claims)]
        written = [Guesser(each, pool, self.lines.given).as_written()[-1:] for each in lemmas]
        with lines.helpers.briefly(1 / 4):
            cited = filter(is_simple_bound, self.citer.all(lines, written))
        return [*[each for each in self.statement.hypotheses if each in wanted], *cited]


def _distance(lemma: Lemma, goal: Relation) -> tuple[int, int]:
    indices = lemma.statement.integers
    names, wanted = names_of(lemma.statement.claims), names_of([goal]) - indices
    return -bool(names & wanted), sum(each.gap.size for each in lemma.statement.claims)


def _may_bear_on(lemma: Lemma, goal: Relation, given: Sequence[Relation]) -> bool:
    names = names_of(lemma.statement.claims)
    return not names <= lemma.fixed or bool(names & names_of([goal, *connected(given, [goal])]))
