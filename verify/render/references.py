"""How the proof of one step refers to its lines, its hypotheses and earlier results."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

from ..kernel.algebra import Algebra
from ..kernel.frames import frames
from ..kernel.records import (
    Define,
    Induction,
    Instance,
    Line,
    Member,
    Needed,
    Step,
    Swap,
    Unfold,
    Use,
)
from ..kernel.scope import Scope
from ..kernel.terms import ZERO, Relation, variable
from .document import Item, Math, Spans, assigned, listed, math
from .selection import Selection, named_by
from .statements import Conclusions

THIS: Spans = ["this"]
THE_CLAIM: Spans = ["the claim"]
_LETTERS = "abcdefghjklmnopqrstuwyz"  # i, v and x number the parts of a statement


class References:
    """`cite` gives the reference for what a line uses."""

    def __init__(
        self,
        step: Step,
        selection: Selection,
        conclusions: Conclusions,
        cite: Callable[[Use], Spans],
        algebra: Algebra,
    ) -> None:
        self.step, self.selection, self.conclusions = step, selection, conclusions
        self.cite, self.algebra = cite, algebra
        self.lines, self.full = selection.lines, selection.full
        self._assumptions: dict[str, Relation] = {}
        self._inductive: set[str] = set()
        self._referred: set[str] = set(self.lines) if self.full else set()
        self._indices = [ZERO]  # values that go without saying inside a block
        self.restart()

    def restart(self) -> None:
        """Keeps only the knowledge of which lines are referred to, and so need a letter."""
        self.previous: str | None = None  # the line that "this" would mean
        self._letters: dict[str, Item] = {}
        self._mentioned: set[str] = set()

    def enter(self, line: Line) -> None:
        for frame in frames(line).values():
            for position, assumption in enumerate(frame.assumptions, frame.first):
                self._assumptions[f"{line.label}.{position}"] = assumption
            if frame.fresh and frame.integer:
                self._indices.append(variable(frame.fresh))
        if isinstance(line.rule, Induction):
            self._inductive.add(f"{line.label}.2")

    @cached_property
    def _hypotheses(self) -> Mapping[str, Relation]:
        return Scope.of(self.step.statement, self.algebra).facts

    def relation(self, label: str) -> Relation:
        if label in self.lines:
            return self.lines[label].claim
        return self._assumptions.get(label) or self._hypotheses[label]

    def own_name(self, label: str) -> Spans | None:
        """What the statement of the step calls this line, if it is among its claims."""
        parts = self.selection.claims.get(label, [])
        return self.conclusions.from_inside(parts[0]) if len(parts) == 1 and not self.full else None

    def result(self, line: Line, target: Spans | None = None) -> Spans:
        """The line, where it is proved."""
        if name := target or self.own_name(line.label):
            return name
        if line.label not in self._referred:
            return [Math(line.claim, stated=True)]
        rounds, position = divmod(len(self._letters), len(_LETTERS))
        self._letters[line.label] = Item(f"({_LETTERS[position]}{rounds or ''})")
        return [Math(line.claim, stated=True, item=self._letters[line.label])]

    def is_restated(self, label: str) -> bool:
        """Whether the reference to a fact is its formula."""
        if label in self.lines:
            return label in self.selection.routine and label not in self.selection.stated
        return label not in self._inductive

    def fact(self, label: str) -> Spans:
        self._mentioned.add(label)
        if self.is_restated(label):
            return [Math(self.relation(label))]
        if label in self._inductive:
            return ["the induction hypothesis"]
        if label not in self.selection.stated:
            return self.source(self.lines[label])
        if label == self.previous and not self.full:
            return THIS
        if name := self.own_name(label):
            return name
        self._referred.add(label)
        return [self._letters.get(label, Item(label))]

    def source(self, line: Line) -> Spans:
        """What a line that needs no other line rests on."""
        match line.rule:
            case Use(name=name, at=at) as use:
                if self.selection.book[name].source == "library" and not self.full:
                    return self.cite(use)
                values: list[Spans] = [
                    [assigned(key, ":=", value)]
                    for key, value in at.items()
                    if value != variable(key) and (self.full or value not in self._indices)
                ]
                return [*self.cite(use), *([" at ", *listed(values, ", ")] if values else [])]
            case Instance(of=of, indices=indices):
                at_indices = listed([[math(index)] for index in indices], ", ")
                return [*self.fact(of), *([" at ", *at_indices] if indices else [])]
            case Needed(of=of):
                return ["the definedness of ", *self.fact(of)]
            case Unfold(term=term) if term.op == "if":
                return ["the condition that holds"]
            case Member(term=term) if term.op == "minimum":
                return ["the definition of a minimum"]
            case Unfold(term=term):
                gap = line.claim.gap
                empty = any(self.algebra.equal(side, term) for side in (gap, -gap))
                return ["the value of an empty sum" if empty else "splitting off the last term"]
            case Swap():
                return ["exchanging the sums"]
        return ["the definition of a maximum"]

    def premises(self, line: Line) -> list[Spans]:
        """The guards of a line that names no facts. They are its reasons, so none is left out."""
        labels = self.selection.guards(line)
        self._mentioned -= self.selection.stated.intersection(labels)
        return self._unmentioned(labels)

    def side_conditions(self, line: Line) -> list[Spans]:
        """What the line, and those that it cites in place, needed besides the facts named."""
        labels = self.selection.guards(line)
        for label in named_by(line):
            if label in self.lines and label not in self.selection.stated:
                labels += self.selection.guards(self.lines[label])
        # An earlier claim of the same step stands in the statement, just above.
        return self._unmentioned(each for each in labels if not self.own_name(each))

    def _unmentioned(self, labels: Iterable[str]) -> list[Spans]:
        """A summary gives the reason for a side condition only once."""
        found: list[Spans] = []
        for label in labels:
            known = label in self._mentioned or isinstance(self.lines[label].rule, Define)
            if self.full or not known:
                found.append(self.fact(label))
                if label not in self.selection.stated:
                    found += self._unmentioned(self.selection.guards(self.lines[label]))
        return found
