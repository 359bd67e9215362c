"""The lines of a direct proof, and what they put in scope."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import count

from ...kernel.algebra import Algebra
from ...kernel.errors import Rejected
from ...kernel.frames import frames
from ...kernel.limits import Budget
from ...kernel.records import Cases, Combine, Line, Rule, Use
from ...kernel.rules import apply_rule
from ...kernel.scope import NotEstablished, Scope
from ...kernel.terms import Relation, Statement, Term
from ..emitter import label_in
from ..quoting import stated
from ..workspace import Clock, Stuck

_WORK = 10_000  # far below what the kernel allows, and done in milliseconds


class Page:
    """Each method raises `Stuck` if it fails. `prove` returns the line that states a relation."""

    def __init__(
        self, statement: Statement, clock: Clock, prove: Callable[[Page, Relation], Line]
    ) -> None:
        budget = Budget()
        budget.left = _WORK
        self.clock, self.algebra, self.prove = clock, Algebra(budget), prove
        self.scope = Scope.of(statement, self.algebra)
        self.lines: list[Line] = []
        self._labels: Iterator[int] = count(1)
        self.tries = 0  # how many more relations may be weighed
        self.assumption = ""  # the label of what the innermost case assumes

    def line(self, claim: Relation, rule: Rule) -> Line:
        line = Line(f"L{next(self._labels)}", claim, rule)
        if self.assumption and isinstance(rule, Combine):
            # A case may be impossible, and then the kernel can find other signs than we did.
            try:
                apply_rule(line, self.scope, {})
            except Rejected:
                raise Stuck(claim) from None
        return line

    def spend(self, claim: Relation) -> None:
        self.tries -= 1
        if self.tries < 0:
            raise Stuck(claim)

    def know(self, line: Line) -> str:
        """The label of the line, or of one before it that says the same."""
        if label := label_in(self.scope, line.claim):
            return label
        self.lines.append(line)
        self.scope = self.scope.assuming(line.label, line.claim)
        return line.label

    def show(self, claim: Relation) -> None:
        """Makes a relation evident, whose sides are defined."""
        if not self.scope.evident(claim):
            line = self.prove(self, claim)
            if not self.scope.evident(claim):  # the lines before it may do that already
                self.know(line)

    def either(self, *options: Relation) -> Relation:
        """Makes one of them evident."""
        for option in options:
            if self.scope.evident(option):
                return option
        for option in options:
            with self.attempt():
                self.show(option)
                return option
        raise Stuck(options[0])

    def attempt(self) -> _Attempt:
        """What gets stuck inside is given up, and leaves no line behind."""
        return _Attempt(self)

    def define(self, *terms: Term) -> None:
        while True:
            try:
                return self.scope.require_defined(*terms)
            except NotEstablished as missing:
                self.spend(missing.options[0])
                self.either(*missing.options)

    def using(self, claim: Relation, use: Use) -> Line:
        """A standard fact, after its guards."""
        for guard in reversed(stated(use).hypotheses):
            self.show(guard)
        return self.line(claim, use)

    def by_cases(self, claim: Relation, split: Relation, *ends: Callable[[], Line]) -> Line:
        """For each case, a function that returns its last line."""
        line = self.line(claim, Cases(split, (), ()))
        outside, blocks = (self.scope, self.lines, self.assumption), []
        try:
            for frame, end in zip(frames(line).values(), ends, strict=True):
                self.scope, self.lines = frame.enter(outside[0], line.label), []
                self.assumption = f"{line.label}.{frame.first}"
                last = end()
                blocks.append((*self.lines, last))
        finally:
            self.scope, self.lines, self.assumption = outside
        return line._replace(rule=Cases(split, *blocks))

    def unless_denied(self, claim: Relation, end: Callable[[], Line]) -> Line:
        """`end` gets the denial of the claim, and returns the claim or an absurdity."""
        return self.by_cases(claim, claim, lambda: self.prove(self, claim), end)


class _Attempt:
    def __init__(self, page: Page) -> None:
        self.page, self.scope, self.length = page, page.scope, len(page.lines)

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: object, __: object) -> bool:
        if is_stuck := isinstance(error, Stuck):
            self.page.scope, self.page.lines[self.length :] = self.scope, []
        return is_stuck
