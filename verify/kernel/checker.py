"""Checks a certificate from its first step to its goal."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any, NamedTuple

from .algebra import Algebra
from .book import Book, Entry, open_book, step_entry
from .errors import Rejected, located
from .frames import frames
from .library import LIBRARY
from .limits import Budget
from .migration import with_implied_hypotheses
from .points import confirm_example
from .reader import read_certificate
from .records import VERSION, Block, Certificate, Line, Monotone, Step, Use, blocks
from .rules import apply_rule, scope_after
from .scope import Scope
from .theory import Theory

# For each line of a step, the labels of the facts that it was checked with.
Support = dict[str, set[str]]
Memory = dict[Hashable, Any]  # only `check` may put anything in one


class Checked(NamedTuple):
    """Only `check` makes one, and only for a certificate that proves its goal."""

    certificate: Certificate
    book: Book
    support: dict[str, Support]  # by step

    @property
    def cited(self) -> list[str]:
        """The cited facts that any step rests on, in the order of the model."""
        used = {name for step in self.certificate.steps for name in self.book[step.label].cited}
        return [name for name in self.book if name in used]


def check(text: str, budget: type[Budget] = Budget, memory: Memory | None = None) -> Checked:
    """Raises a `KernelError` unless the text is a certificate that proves its claim.

    Certificates that share a `memory` have the steps that they share read and checked once.
    """
    certificate = read_certificate(text, memory)
    try:
        return _check(certificate, budget(len(text)), memory)
    except Rejected:
        if (
            certificate.version > 1
            or (migrated := with_implied_hypotheses(certificate)) == certificate
        ):
            raise
    return _check(migrated, budget(len(text)))


def _check(certificate: Certificate, budget: Budget, memory: Memory | None = None) -> Checked:
    checker = Checker(certificate.theory, budget, certificate.version)
    # A step may have the name of a standard fact that was added after it was written.
    for label in {step.label for step in certificate.steps if step.label in LIBRARY}:
        del checker.book[label]
    support = {step.label: checker.add(step, memory) for step in certificate.steps}
    if not certificate.steps:
        raise Rejected("the certificate has no steps")
    last, goal = certificate.steps[-1], certificate.goal
    with located(step=last.label):
        for field, stated, wanted in zip(goal._fields, last.statement, goal, strict=True):
            if stated != wanted:
                listed = ", ".join(sorted(map(str, wanted))) or "none"
                raise Rejected(f"the last step is not the goal, whose {field} are: {listed}")
    checker.algebra.budget.start_line()
    with located(step="example"):
        confirm_example(goal, certificate.example, checker.constants, certificate.roots)
    return Checked(certificate, checker.book, support)


def lines_of(block: Iterable[Line]) -> Iterator[Line]:
    """Every line, those in blocks too."""
    for line in block:
        yield line
        for inner in blocks(line.rule).values():
            yield from lines_of(inner)


def uses_of(step: Step) -> list[str]:
    return [line.rule.name for line in lines_of(step.proof) if isinstance(line.rule, Use)]


def entry_of(step: Step, book: Book, theory: Theory) -> Entry:
    return step_entry(step.statement, [book[name] for name in uses_of(step)], theory)


class _Proved(NamedTuple):
    step: Step
    entry: Entry
    support: Support
    work: int


class Checker:
    """Holds the steps that have been proved so far."""

    def __init__(self, theory: Theory, budget: Budget, version: int = VERSION) -> None:
        self.book = open_book(theory)
        self.algebra = Algebra(budget, version, theory)
        self.constants = Scope(self.algebra)

    def add(self, step: Step, memory: Memory | None = None) -> Support:
        label, statement, _ = step
        budget = self.algebra.budget
        with located(step=label):
            if label in self.book:
                raise Rejected("the label is taken")
            proved = self._proved(step) if memory is None else self._recalled(step, memory)
            budget.start_line()
            budget.spend(0)
            if not (statement.variables or statement.hypotheses or statement.sequences):
                self.constants = self.constants.assuming_all(label, list(statement.claims))
        self.book[label] = proved.entry
        return proved.support

    def _recalled(self, step: Step, memory: Memory) -> _Proved:
        # A step's verdict depends on these alone. The memory keeps the step, and so its id.
        used = map(self.book.get, uses_of(step))
        key = (id(step), id(self.algebra.theory), self.algebra.version, *used)
        if key in memory:
            self.algebra.budget.left -= memory[key].work
        else:
            memory[key] = self._proved(step)
        proved: _Proved = memory[key]
        return proved

    def _proved(self, step: Step) -> _Proved:
        support: Support = {}
        (budget := self.algebra.budget).start_line()
        before, shown = budget.left, {line.claim for line in step.proof}
        self._block(step.proof, Scope.of(step.statement, self.algebra), support)
        for claim in step.statement.claims:
            if claim not in shown:
                raise Rejected(f"no line of the proof states the claim {claim}")
        entry = entry_of(step, self.book, self.algebra.theory)
        return _Proved(step, entry, support, before - budget.left)

    def _block(self, block: Block, scope: Scope, support: Support) -> Scope:
        for line in block:
            self.algebra.budget.start_line()
            with located(line=line.label):
                self._line(line, scope.recording(support.setdefault(line.label, set())), support)
                scope = scope_after(line, scope)
        return scope

    def _line(self, line: Line, scope: Scope, support: Support) -> None:
        apply_rule(line, scope, self.book)
        for name, frame in frames(line).items():
            block = blocks(line.rule)[name]
            inner = self._block(block, frame.enter(scope, line.label), support)
            if isinstance(line.rule, Monotone) and name == "closed":
                inner.require_defined(line.rule.function)
                scope = inner
            if frame.target is not None:
                if not block:
                    raise Rejected(f"the block {name} is empty, but must show {frame.target}")
                if not inner.is_absurd(inner.fact(block[-1].label)):
                    inner.require_implied(block[-1].claim, frame.target)
