"""Writes the step of one claim. Each relation that it needs is proved as a step of its own."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import count

from ..kernel.book import instantiate
from ..kernel.errors import KernelError
from ..kernel.frames import frames
from ..kernel.records import Block, Cases, Combine, Each, Instance, Line, Product, Rule, Step, Use
from ..kernel.rules import apply_rule, scope_after
from ..kernel.scope import NotEstablished, Scope
from ..kernel.terms import ONE, Relation, Term, opened, unused_name
from ..prover.emitter import label_in
from ..prover.sequences.instances import levels
from ..prover.sums.forms import is_plain
from ..prover.workspace import Stuck
from .helpers import Helpers
from .parts import connected, names_of
from .trimming import closest, is_simple_bound, statement_of, with_definitions, without_loose_ends

_HYPOTHESIS = re.compile(r"h\d+")
Show = Callable[["Lines", Relation], object]  # gives the relation a line of that block


class Lines:
    """One block of the step. A method raises `Stuck` if it cannot show what it needs."""

    def __init__(
        self, helpers: Helpers, scope: Scope, given: Sequence[Relation], labels: Iterator[int]
    ) -> None:
        self.helpers, self.scope, self.labels = helpers, scope, labels
        self.given = list(given)  # the hypotheses that the author lets the prover see
        self.lines: list[Line] = []
        self.supposed: list[Relation] = []  # by the blocks around it: ranges and cases
        self.last_resort: Callable[[Lines, Relation], bool] = lambda *_: False  # for definedness
        self._sources: dict[Relation, tuple[Relation, ...]] = {}  # what each was shown from
        self._pending: set[Relation] = set()

    @classmethod
    def of(cls, helpers: Helpers, scope: Scope, given: Sequence[Relation]) -> Lines:
        return cls(helpers, scope, given, count(1))

    def label_of(self, relation: Relation) -> str | None:
        return label_in(self.scope, relation)

    def add(self, claim: Relation, rule: Rule) -> None:
        line = Line(f"L{next(self.labels)}", claim, rule)
        self._meeting_needs(lambda: apply_rule(line, self.scope, self.helpers.draft.book))
        self._append(line)

    def define(self, *terms: Term) -> list[Relation]:
        """The facts that show them defined."""
        self._meeting_needs(lambda: self.scope.require_defined(*terms), are_conditions=True)
        self.scope.recording(used := set[str]()).require_defined(*terms)
        return [fact for label, fact in self.scope.facts.items() if label in used]

    def _append(self, line: Line) -> None:
        self.lines.append(line)
        self.scope = scope_after(line, self.scope)

    def use(self, label: str, part: int, at: Mapping[str, Term]) -> Relation:
        statement, values = instantiate(rule := Use(label, part, at), self.helpers.draft.book)
        claim = statement.claims[0].substitute(values)
        if self.label_of(claim) is None:
            self.define(*[value for value in at.values() if value.op != "function"])
            for guard in statement.substitute(values).hypotheses:
                if self.label_of(guard) is None:
                    self._meeting_needs(partial(self._require, guard))
            self.define(claim.left, claim.right)
            self.add(claim, rule)
        return claim

    def instance(self, general: Relation, indices: Sequence[Term]) -> Relation | None:
        """A fact in scope at these indices, if they can be shown to be in its range."""
        body = at_indices(general, indices)
        with suppress(Stuck, KernelError):
            if self.label_of(body) is None:
                self.add(body, Instance(str(self.label_of(general)), tuple(indices)))
            return body
        return None

    def _require(self, guard: Relation) -> None:
        self.scope.require(guard, "")

    def show(
        self, relation: Relation, premises: Sequence[Relation], meant: Sequence[Relation] = ()
    ) -> bool:
        """Whether it now has a line. The premises are in scope; some are `meant` for it."""
        return self.show_shortest(relation, [premises], meant)

    def show_shortest(
        self, goal: Relation, offers: Iterable[Sequence[Relation]], meant: Sequence[Relation] = ()
    ) -> bool:
        """Like `show`, from that list of premises which gives the shortest proof."""
        self.define(goal.left, goal.right)
        if self.scope.evident(goal):
            self.add(goal, Combine((Product(goal.gap, ()),)))
            return True
        steps = [step for premises in offers if (step := self._step(goal, premises, meant))]
        if steps:
            step = min(steps, key=self.helpers.length)
            self.add(goal, Use(step.label, 1, {}))
            self._sources[goal] = step.statement.hypotheses
        return bool(steps)

    def _step(
        self, relation: Relation, premises: Sequence[Relation], meant: Sequence[Relation]
    ) -> Step | None:
        defining = self.define(relation.left, relation.right)
        theory = self.helpers.draft.theory
        wanted = names_of([relation]) | theory.rigid
        selections = _selections(premises, meant, relation, bool(theory.symbols))
        kept = [without_loose_ends(each, wanted) for each in selections]
        kept = [[*some, *[e for e in defining if not self._follows(e, some)]] for some in kept]
        statements = [
            statement_of(
                self.scope.integers, connected(each, [relation], theory.symbols), [relation]
            )
            for each in kept
        ]
        for statement in dict.fromkeys(statements):
            with self.helpers.briefly(1 if statement == statements[-1] else 1 / 2):
                step = self.helpers.step(statement)
            if step:
                return step
        return None

    def _follows(self, fact: Relation, premises: Sequence[Relation]) -> bool:
        """A fact on a sum can mislead an induction, so the prover is left to find it again."""
        sources = self._sources.get(fact)
        return sources is not None and not is_plain(fact) and set(sources) <= set(premises)

    def through(self, goal: Relation, premises: Sequence[Relation], links: int = 3) -> bool:
        """Like `show`, for a <= c where a <= b is a premise: b <= c is left, and is smaller."""
        low, op, high = _rising(goal)
        for premise in premises if links and op != "=" else ():
            start, own, end = _rising(premise)
            weight = ONE
            if own == "=" and (end == low or start == high):
                start, end = end, start
            elif own == "=":
                weight = -ONE
            rest = Relation(end if start == low else low, op, start if end == high else high)
            rest = rest._replace(op="<=") if own == "<" else rest
            dropped = names_of([goal]) - names_of([rest])
            if not premise.is_general and dropped and (start == low) != (end == high):
                others = [each for each in premises if each != premise]
                with suppress(Stuck):
                    if self.show(rest, others) or self.through(rest, others, links - 1):
                        self.combine(goal, [(weight, premise), (ONE, rest)])
                        return True
        return False

    def termwise(self, goal: Relation, premises: Sequence[Relation]) -> bool:
        """Like `show`, for a + b <= c + d: from a <= c and b <= d."""
        left, op, right = goal
        if left.op != "add" or right.op != "add" or len(left.args) != len(right.args):
            return False
        pairs = [Relation(a, op, b) for a, b in zip(left.args, right.args, strict=True) if a != b]
        with suppress(Stuck):
            if pairs and all(self.show(each, premises) for each in pairs):
                self.combine(goal, [(ONE, each) for each in pairs])
                return True
        return False

    def combine(self, claim: Relation, multiples: Iterable[tuple[Term, Relation]]) -> None:
        products = [Product(times, (str(self.label_of(fact)),)) for times, fact in multiples]
        self.add(claim, Combine(tuple(products)))

    def each(self, general: Relation, show_body: Show) -> None:
        taken = self.scope.variables | self.helpers.draft.theory.rigid | general.left.names
        fresh = unused_name(general.left.name, taken)
        line = Line(f"L{next(self.labels)}", general, Each(fresh, ()))
        self._meeting_needs(lambda: apply_rule(line, self.scope, self.helpers.draft.book))
        self._append(line._replace(rule=Each(fresh, *self._blocks(line, show_body))))

    def cases(self, goal: Relation, split: Relation, show: Show) -> None:
        self.define(split.left, split.right)
        line = Line(f"L{next(self.labels)}", goal, Cases(split, (), ()))
        self._append(line._replace(rule=Cases(split, *self._blocks(line, show))))

    def _blocks(self, line: Line, show: Show) -> Iterator[Block]:
        for frame in frames(line).values():
            scope, target = frame.enter(self.scope, line.label), frame.target or line.claim
            inner = Lines(self.helpers, scope, [*self.known, *frame.assumptions], self.labels)
            inner._pending, inner.last_resort = self._pending, self.last_resort
            inner.supposed = [*self.supposed, *frame.assumptions]
            show(inner, target)
            if not inner.lines or inner.lines[-1].claim != target:
                inner.add(target, Combine((Product(target.gap, ()),)))
            yield tuple(inner.lines)

    @property
    def known(self) -> list[Relation]:
        """For side conditions."""
        shown = [line.claim for line in self.lines if not _is_bare_definedness(line.claim)]
        return list(dict.fromkeys([*self.given, *shown]))

    @property
    def _bounds(self) -> list[Relation]:
        """Any fact that the claim rests on may give a sign, whether or not it is in `uses`."""
        stated = (fact for label, fact in self.scope.facts.items() if _HYPOTHESIS.fullmatch(label))
        return list(filter(is_simple_bound, stated))

    def _meeting_needs(self, attempt: Callable[[], object], are_conditions: bool = False) -> None:
        met: set[tuple[Relation, ...]] = set()
        while True:
            try:
                attempt()
                return
            except NotEstablished as missing:
                options = missing.options
            if options in met or not any(self._establish(each, are_conditions) for each in options):
                raise Stuck(options[0])
            met.add(options)

    def _establish(self, relation: Relation, is_condition: bool) -> bool:
        if relation in self._pending:
            return False
        self._pending.add(relation)
        try:
            with suppress(Stuck):
                self._need(relation, is_condition)
                return True
            return False
        finally:
            self._pending.remove(relation)

    def _need(self, relation: Relation, is_condition: bool) -> None:
        if relation.is_general:
            self.each(relation, lambda inner, body: inner._need(body, is_condition))
        elif _is_bare_definedness(relation):
            self.define(relation.left)
            self.add(relation, Combine(()))
        elif not (
            self.show(relation, [*self.known, *self._bounds])
            or (is_condition and self.last_resort(self, relation))
        ):
            raise Stuck(relation)


def at_indices(general: Relation, indices: Sequence[Term]) -> Relation:
    for index in indices:
        general = opened(general, index).body
    return general


def _selections(
    premises: Sequence[Relation], meant: Sequence[Relation], goal: Relation, has_theory: bool
) -> Iterator[Sequence[Relation]]:
    """From few to all. Too few are soon seen to be, and a premise too many slows a search."""
    plain = list(filter(is_plain, premises))
    if not has_theory:
        near = [each for each in meant if each.variables <= goal.variables]
        simple = [each for each in plain if len(each.variables) <= 1 or each in near]
        yield from [simple] if is_plain(goal) else []
        yield closest(premises, goal)
        if not names_of(unfolded := with_definitions(premises, goal)) <= names_of([goal]):
            yield unfolded
    yield from [plain] if is_plain(goal) else []
    yield premises


def _is_bare_definedness(relation: Relation) -> bool:
    """t = t only says that t is defined."""
    _, (left, op, right) = levels(relation)
    return left == right and op == "="


def _rising(relation: Relation) -> Relation:
    left, op, right = relation
    return Relation(right, op.replace(">", "<"), left) if ">" in op else relation
