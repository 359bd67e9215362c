"""Writes the step of one claim. Each relation that it needs is proved as a step of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count

from ..kernel.book import instantiate
from ..kernel.checker import entry_of
from ..kernel.errors import KernelError
from ..kernel.frames import frames
from ..kernel.records import Block, Cases, Combine, Each, Line, Product, Rule, Step, Use
from ..kernel.rules import apply_rule, scope_after
from ..kernel.scope import NotEstablished, Scope
from ..kernel.terms import ONE, Relation, Statement, Term, unused_name
from ..prover.decide import Proved, decide
from ..prover.steps import Draft
from ..prover.sums.forms import is_plain
from ..prover.workspace import Clock, OutOfTime, Stuck
from .labels import own_steps
from .model import HELPER_MARK
from .parts import connected, names_of
from .trimming import statement_of, without_idle_hypotheses, without_loose_ends

Show = Callable[["Lines", Relation], object]  # gives the relation a line of that block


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
            if isinstance(decide(draft, "goal", statement), Proved):
                return draft.steps
        return []


class Lines:
    """One block of the step. A method raises `Stuck` if it cannot show what it needs."""

    def __init__(
        self, helpers: Helpers, scope: Scope, given: Sequence[Relation], labels: Iterator[int]
    ) -> None:
        self.helpers, self.scope, self.labels = helpers, scope, labels
        self.given = list(given)  # the hypotheses that the author lets the prover see
        self.lines: list[Line] = []
        self.supposed: list[Relation] = []  # by the blocks around it: ranges and cases
        self.conditions: list[Relation] = []  # what has been shown for terms to be defined
        self.last_resort: Callable[[Lines, Relation], bool] = lambda *_: False  # for those
        self._pending: set[Relation] = set()

    @classmethod
    def of(cls, helpers: Helpers, scope: Scope, given: Sequence[Relation]) -> Lines:
        return cls(helpers, scope, given, count(1))

    def label_of(self, relation: Relation) -> str | None:
        return next((label for label, fact in self.scope.facts.items() if fact == relation), None)

    def add(self, claim: Relation, rule: Rule) -> None:
        line = Line(f"L{next(self.labels)}", claim, rule)
        self._meeting_needs(lambda: apply_rule(line, self.scope, self.helpers.draft.book))
        self._append(line)

    def define(self, *terms: Term) -> None:
        self._meeting_needs(lambda: self.scope.require_defined(*terms), are_conditions=True)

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

    def _require(self, guard: Relation) -> None:
        self.scope.require(guard, "")

    def show(self, relation: Relation, premises: Sequence[Relation]) -> bool:
        """Whether it now has a line. The premises are facts in scope."""
        with suppress(NotEstablished, KernelError):
            self.scope.require(relation, "")
            self.add(relation, Combine((Product(relation.gap, ()),)))
            return True
        symbols, rigid = self.helpers.draft.theory.symbols, self.helpers.draft.theory.rigid
        plain = [list(filter(is_plain, premises))] if is_plain(relation) else []
        for offered in [*plain, premises]:
            kept = without_loose_ends(offered, names_of([relation]) | rigid)
            kept = connected(kept, [relation], symbols)
            if step := self.helpers.step(statement_of(self.scope.integers, kept, [relation])):
                self.add(relation, Use(step.label, 1, {}))
                return True
        return False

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
                    self.define(rest.left, rest.right)
                    if self.show(rest, others) or self.through(rest, others, links - 1):
                        self.combine(goal, [(weight, premise), (ONE, rest)])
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
            inner.conditions = list(self.conditions)
            show(inner, target)
            if not inner.lines or inner.lines[-1].claim != target:
                inner.add(target, Combine((Product(target.gap, ()),)))
            yield tuple(inner.lines)

    @property
    def known(self) -> list[Relation]:
        """For side conditions."""
        return list(dict.fromkeys([*self.given, *[line.claim for line in self.lines]]))

    def _meeting_needs(self, attempt: Callable[[], object], are_conditions: bool = False) -> None:
        met: set[tuple[Relation, ...]] = set()
        while True:
            try:
                attempt()
                return
            except NotEstablished as missing:
                options = missing.options
            shown = (each for each in options if self._establish(each, are_conditions))
            if options in met or (found := next(shown, None)) is None:
                raise Stuck(options[0])
            self.conditions += [found] if are_conditions else []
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
        elif relation.left == relation.right and relation.op == "=":
            self.define(relation.left)
            self.add(relation, Combine(()))  # it only says that its side is defined
        elif not (
            self.show(relation, self.known) or (is_condition and self.last_resort(self, relation))
        ):
            raise Stuck(relation)


def _rising(relation: Relation) -> Relation:
    left, op, right = relation
    return Relation(right, op.replace(">", "<"), left) if ">" in op else relation
