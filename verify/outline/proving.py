"""Proves the claims of an outline: their `steps`, then their links, each from what it uses."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from ..errors import InputError
from ..kernel.algebra import Algebra
from ..kernel.book import Book
from ..kernel.checker import entry_of
from ..kernel.errors import KernelError
from ..kernel.records import Combine, Product, Step
from ..kernel.scope import Scope
from ..kernel.terms import ONE, Relation, variable
from ..prover.steps import Draft
from ..prover.workspace import Clock, Stuck
from .by_hand import given_values
from .labels import own_steps
from .lines import Helpers, Lines
from .model import Outline, Reference, label_of
from .parts import names_of
from .pool import Pool
from .trimming import without_idle_lines
from .using import Guesser, Instance, Lemma

# The weight of a term in the goal, in a lemma that is used or an earlier step, and in a hypothesis.
_IN_GOAL, _IN_LEMMA, _IN_HYPOTHESIS = 4, 2, 1
_FEW, _MANY = 2, 5  # instances of one lemma
_PATIENCE = (1, 4, 16)  # seconds for one statement, in each round of `prove_outline`


class Unproved(InputError):
    """A claim of an outline was not proved."""


def prove_outline(outline: Outline, draft: Draft) -> list[Step]:
    """The steps of every claim, in order, under the labels of `label_of`. They join the draft.

    It looks for no example and no counterexample. Raises `Unproved` or `OutOfTime`.
    """
    for name in outline.claims:
        attempt = Attempt(outline, name, draft)
        if not any(map(attempt.advance, _PATIENCE)):
            raise Unproved(f"{name}: left open: {attempt.left_open}")
        enter(draft, attempt.steps())
    return draft.steps


def enter(draft: Draft, steps: Iterable[Step]) -> None:
    for step in steps:
        draft.steps.append(step)
        draft.book[step.label] = entry_of(step, draft.book, draft.theory)


class Attempt:
    """The proof of one claim, as far as it has got. The draft has the claims that it uses."""

    def __init__(self, outline: Outline, name: str, draft: Draft) -> None:
        own, self.label = outline.claims[name], label_of(name)
        self.statement = outline.statement(name)
        self.stated = [*outline.relations(name, own.steps), *self.statement.claims]
        self.author_steps = len(self.stated) - len(self.statement.claims)
        self.done = 0
        self.obstacles: dict[str, Relation] = {}  # by lemma: a hypothesis that could not be shown

        self.draft = Draft(bool(draft.theory.symbols), draft.clock)
        self.draft.book = dict(draft.book)
        used = {each.name for each in own.uses}
        facts = [fact for fact in outline.setting.facts if fact.name in used]
        given = outline.statement(name, facts).hypotheses
        scope = Scope.of(self.statement, Algebra(Clock(), theory=draft.theory))
        self.lines = Lines.of(Helpers(self.draft), scope, given)
        self.names = names_of([*self.statement.hypotheses, *self.stated])
        references = [each for each in own.uses if each.name not in {f.name for f in facts}]
        self.lemmas = [
            lemma for each in references for lemma in _lemmas(outline, name, each, draft.book)
        ]

    @property
    def left_open(self) -> Relation:
        return self.stated[self.done]

    def advance(self, seconds: float) -> bool:
        """Whether all is proved. The prover gets that long for each statement that is put to it."""
        self.lines.helpers.seconds = seconds
        with suppress(Stuck):
            for relation in self.stated[self.done :]:
                self._show(self.lines, relation)
                self.done += 1
        return self.done == len(self.stated)

    def steps(self) -> list[Step]:
        step = Step(self.label, self.statement, tuple(self.lines.lines))
        step = without_idle_lines(step, self.stated, self.draft)
        return own_steps([*self.draft.steps, step], self.label)

    def _show(self, lines: Lines, goal: Relation, guards: Sequence[Relation] = ()) -> None:
        if goal.is_general:
            outside = lines.known
            lines.each(
                goal,
                lambda inner, body: self._show(
                    inner, body, [*guards, *inner.given[len(outside) :]]
                ),
            )
        elif not any(lines.show(goal, each) for each in self._premises(lines, goal, guards)):
            raise Stuck(goal)

    def _premises(
        self, lines: Lines, goal: Relation, guards: Sequence[Relation]
    ) -> Iterator[list[Relation]]:
        """What to offer the prover, in turn. Less makes a search quicker, and a proof shorter."""
        given = [*self.lines.given, *guards]
        steps = self.stated[: min(self.done, self.author_steps)]
        pool = Pool(lines.scope, self.names | self.draft.theory.rigid)
        pool.add(goal, _IN_GOAL)
        for relations, weight in ((steps, _IN_LEMMA), (given, _IN_HYPOTHESIS)):
            for relation in relations:
                pool.add(relation, weight)
        ranked = _instances(self.lemmas, pool, [*given, *steps])
        likely = [each for found in ranked for each in self._used(lines, found, _FEW, pool)]
        yield [*given, *steps, *likely]
        yield [*given, *steps]
        yield given
        wide = [each for found in ranked for each in self._used(lines, found, _MANY, None)]
        yield [*given, *self.stated[: self.done], *wide]

    def _used(
        self, lines: Lines, instances: Sequence[Instance], most: int, pool: Pool | None
    ) -> list[Relation]:
        """What the best instances give. With a pool, only those near the best, and in brief."""
        found, least = list[Relation](), None
        for instance in instances[: most + 2]:
            if not most or (pool and least is not None and instance.score < least):
                break
            try:
                found += _use(lines, instance, pool)
            except Stuck as stuck:
                self.obstacles.setdefault(instance.lemma.label, stuck.goal)
            except KernelError:
                continue
            else:
                most, least = most - 1, least or max(instance.score * 3 / 4, 1)
        return found


def _lemmas(outline: Outline, user: str, reference: Reference, book: Book) -> list[Lemma]:
    label = label_of(reference.name) if reference.name in outline.claims else reference.name
    entry = book[label]
    fixed = entry.rigid | names_of(outline.setting.statement.hypotheses)
    groups: dict[object, list[int]] = {}
    for position, part in enumerate(entry.parts, 1):
        groups.setdefault(part.hypotheses, []).append(position)
    at, ranges = given_values(outline, user, reference)
    lemmas = []
    for parts in groups.values():
        claims = tuple(entry.parts[position - 1].claims[0] for position in parts)
        statement = entry.parts[parts[0] - 1]._replace(claims=claims)
        lemmas.append(Lemma(label, tuple(parts), statement, fixed, at, ranges))
    return lemmas


def _instances(lemmas: Sequence[Lemma], pool: Pool, facts: list[Relation]) -> list[list[Instance]]:
    """For each lemma. One may bring in the term that the next is about, so there are two passes."""
    guessers = [Guesser(lemma, pool, facts) for lemma in lemmas]
    ranked: list[list[Instance]] = []
    for _ in range(min(len(lemmas), 2)):
        ranked = []
        for guesser in guessers:
            ranked.append(found := guesser.instances())
            if found and (found[0].score > 0 or not guesser.own):
                for link in found[0].links:
                    pool.add(link, _IN_LEMMA, guesser.lemma.label)
    return ranked


def _use(lines: Lines, instance: Instance, pool: Pool | None) -> list[Relation]:
    """Gives its links lines. With a pool, a chain whose middle is of no use is just its ends."""
    label, parts, *_ = instance.lemma
    links = []
    for part, link in zip(parts, instance.links, strict=True):
        links.append(general := instance.general(link))
        if lines.label_of(general) is None:
            _use_inside(lines, general, instance, part, {})
    if pool is None or (ends := _ends(links)) is None:
        return links
    if any(pool.weight(link.right, label) for link in links[:-1]):
        return links
    if lines.label_of(ends) is None:
        rising = "<" in ends.op
        products = [
            Product(-ONE if link.op == "=" and rising else ONE, (str(lines.label_of(link)),))
            for link in links
        ]
        lines.add(ends, Combine(tuple(products)))
    return [ends]


def _use_inside(
    lines: Lines, general: Relation, instance: Instance, part: int, indices: dict[str, str]
) -> None:
    if len(indices) == len(instance.ranges):
        renamed = {old: variable(new) for old, new in indices.items()}
        statement = lines.helpers.draft.book[instance.lemma.label].parts[part - 1]
        names = names_of([*statement.hypotheses, *statement.claims])
        at = {k: v.substitute(renamed) for k, v in instance.values.items() if k in names}
        lines.use(instance.lemma.label, part, at)
        return

    def inside(inner: Lines, body: Relation) -> None:
        [fresh] = inner.scope.variables - lines.scope.variables
        more = indices | {instance.ranges[len(indices)].name: fresh}
        _use_inside(inner, body, instance, part, more)

    lines.each(general, inside)


def _ends(links: Sequence[Relation]) -> Relation | None:
    """The relation between the two ends of a chain."""
    ops = {link.op for link in links} - {"="}
    is_chain = all(one.right == two.left and not one.is_general for one, two in pairwise(links))
    if len(links) < 2 or not is_chain or len({op[0] for op in ops}) > 1:
        return None
    return Relation(links[0].left, min(ops, key=len, default="="), links[-1].right)
