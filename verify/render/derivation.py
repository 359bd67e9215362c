"""What each line of a checked step rests on, seen through the steps that are not printed."""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, TypeVar

from ..kernel.algebra import Algebra
from ..kernel.book import instantiate
from ..kernel.checker import Checked, lines_of
from ..kernel.errors import KernelError
from ..kernel.frames import frames
from ..kernel.limits import MAX_CERTIFICATE_CHARACTERS, Budget
from ..kernel.records import (
    Block,
    Combine,
    Define,
    Induction,
    Instance,
    Line,
    Needed,
    Rewrite,
    Rule,
    Step,
    Summation,
    Use,
    blocks,
)
from ..kernel.rules import scope_after
from ..kernel.scope import Scope
from ..kernel.terms import ZERO, Relation, Term, unused_name, variable
from .tidy import tidy

SHORT = 15  # parts of a formula that may stand among the words of a reason
_MOST_OPENED = 400  # uses of unprinted steps in one proof; any more are named, and not looked into
_Formula = TypeVar("_Formula", Term, Relation)


class _Unmetered(Budget):
    """The kernel has done this same work within its limits."""

    def spend(self, operations: int, bits: int = 0) -> None:
        pass


class Edge(NamedTuple):
    node: Node
    main: bool  # and not only for a sign or a guard


@dataclass(eq=False)
class Node:
    """A fact. Its kind is line, hypothesis, supposed (by a block), inductive, or evident."""

    kind: str
    written: Relation  # in the names of its own step
    values: Mapping[str, Term] = field(default_factory=dict)  # those names, in the printed step's
    rule: Rule | None = None
    supposing: tuple[Node, ...] = ()  # what the blocks around it assume
    integers: tuple[Term, ...] = ()  # the integers that those blocks introduce
    find_edges: Callable[[], list[Edge]] = list
    ends: dict[str, Node] = field(default_factory=dict)  # the last line of each of its blocks
    named: int = 0  # its first edges are the facts that its rule names
    is_opened: bool = False  # it uses an unprinted step, whose last line is its one edge

    def put(self, written: _Formula) -> _Formula:
        try:
            return written.substitute(self.values)
        except KernelError:
            return _UNPRINTABLE if isinstance(written, Relation) else _UNPRINTABLE.left

    @cached_property
    def claim(self) -> Relation:
        return self.put(self.written)

    @cached_property
    def edges(self) -> list[Edge]:
        return self.find_edges()


# Stands for what is past the kernel's limits once values are put in. It is too long to be chosen.
_UNPRINTABLE = Relation(Term("add", (ZERO,) * 5000), "=", ZERO)


def size(relation: Relation) -> int:
    return relation.left.size + relation.right.size


def named_by(rule: Rule) -> list[str]:
    """The facts that a rule names. A line's other support is guards and side conditions."""
    match rule:
        case Combine(products=products):
            return [label for product in products for label in product.of]
        case Rewrite(by=by, of=of):
            return [*([of] if of else []), *by]
        case Instance(of=of) | Needed(of=of):
            return [of]
    return []


def is_bound(relation: Relation) -> bool:
    """Such as x > 0 or 2*n*T >= 1."""
    left, op, right = relation
    sides = sorted((left, right), key=lambda side: bool(side.names))
    plain = all(part.op != "add" for part in sides[1].subterms())
    return op != "=" and not relation.is_general and not sides[0].names and plain


def algebra_of(checked: Checked) -> Algebra:
    certificate = checked.certificate
    return Algebra(_Unmetered(MAX_CERTIFICATE_CHARACTERS), certificate.version, certificate.theory)


def scopes_of(step: Step, algebra: Algebra) -> dict[str, Scope]:
    """The facts in which the kernel checked each line."""
    found: dict[str, Scope] = {}

    def walk(block: Block, scope: Scope) -> Scope:
        for line in block:
            found[line.label] = around = scope
            for name, frame in frames(line).items():
                inner = walk(blocks(line.rule)[name], frame.enter(around, line.label))
                around = inner if name == "closed" else around
            scope = scope_after(line, scope)
        return scope

    walk(step.proof, Scope.of(step.statement, algebra))
    return found


class Derivation:
    """The nodes of one printed step. `printed` has the labels of the steps to cite, not open."""

    def __init__(
        self, checked: Checked, step: Step, printed: Container[str], values: Mapping[str, Term] = {}
    ) -> None:
        self.checked, self.printed, self.algebra = checked, printed, algebra_of(checked)
        self.steps = {each.label: each for each in checked.certificate.steps}
        self.names = step.statement.variables.union(step.statement.sequences)
        self.opened = 0
        self._comparing = algebra_of(checked)  # apart, since it is metered
        self._scopes: dict[str, dict[str, Scope]] = {}
        self.given = [Node("hypothesis", each, values) for each in step.statement.hypotheses]
        self.nodes = _Copy(self, step, values, self.given, None).nodes

    def scope(self, step: Step, line: Line) -> Scope:
        if step.label not in self._scopes:
            self._scopes[step.label] = scopes_of(step, self.algebra)
        return self._scopes[step.label][line.label]

    def shape(self, claim: Relation) -> Hashable:
        """The same for relations that differ by a rearrangement; None if the gap is 0."""
        self._comparing.budget = Budget()
        try:
            scale, shape, offset = self._comparing.affine(tidy(claim.gap))
        except KernelError:
            return claim
        if not scale:
            return offset or None
        return shape, Fraction(offset, scale), scale > 0 or claim.op == "="

    def is_hidden(self, rule: Rule | None) -> bool:
        return isinstance(rule, Use) and rule.name in self.steps and rule.name not in self.printed


class _Copy:
    """One step, at the values with which it is used."""

    def __init__(
        self,
        whole: Derivation,
        step: Step,
        values: Mapping[str, Term],
        given: Iterable[Node],
        around: Node | None,
    ) -> None:
        self.whole, self.step = whole, step
        self.nodes = {f"h{position}": node for position, node in enumerate(given, 1)}
        supposing, integers = (around.supposing, around.integers) if around else ((), ())
        self._block(step.proof, dict(values), supposing, integers)

    def _block(
        self,
        block: Block,
        values: dict[str, Term],
        supposing: tuple[Node, ...],
        integers: tuple[Term, ...],
    ) -> dict[str, Term]:
        for line in block:
            if isinstance(line.rule, Define):
                meaning = Node("line", line.claim, values).put(line.claim.right)
                values = values | {line.rule.fresh: meaning}
            node = Node("line", line.claim, self._renamed(line, values, supposing), line.rule)
            node.supposing, node.find_edges = supposing, _Edges(self, line, node).find
            node.integers, self.nodes[line.label] = integers, node
            inner = dict(node.values)
            for name, frame in frames(line).items():
                assumed = []
                for position, relation in enumerate(frame.assumptions, frame.first):
                    is_inductive = isinstance(line.rule, Induction) and position == 2
                    kind = "inductive" if is_inductive else "supposed"
                    self.nodes[f"{line.label}.{position}"] = Node(kind, relation, node.values)
                    assumed.append(self.nodes[f"{line.label}.{position}"])
                if isinstance(line.rule, Summation):  # its last two say the same
                    assumed = [assumed[0], min(assumed[1:], key=lambda each: size(each.written))]
                if name == "step" and not self._is_consulted(f"{line.label}.3"):
                    assumed.pop()
                lines = blocks(line.rule)[name]
                new = [node.put(variable(frame.fresh))] if frame.fresh and frame.integer else []
                after = self._block(lines, inner, (*supposing, *assumed), (*integers, *new))
                inner = after if name == "closed" else inner
                if lines:
                    node.ends[name] = self.nodes[lines[-1].label]
        return values

    def _is_consulted(self, label: str) -> bool:
        return any(label in used for used in self.whole.checked.support[self.step.label].values())

    def _renamed(
        self, line: Line, values: dict[str, Term], supposing: tuple[Node, ...]
    ) -> dict[str, Term]:
        """A name that is fresh in its own step may be taken in the printed one."""
        if not (blocks(line.rule) and (fresh := getattr(line.rule, "fresh", None))):
            return values
        taken = self.whole.names.union(
            *[value.names for value in values.values()],
            *[each.claim.variables for each in supposing],
        )
        return values | {fresh: variable(unused_name(fresh, taken))}


class _Edges(NamedTuple):
    """What shows that terms are defined is left out."""

    copy: _Copy
    line: Line
    node: Node

    def find(self) -> list[Edge]:
        rule, nodes = self.line.rule, self.copy.nodes
        edges = [Edge(nodes[label], True) for label in named_by(rule) if label in nodes]
        edges += [Edge(end, True) for name, end in self.node.ends.items() if name != "closed"]
        self.node.named = sum(label in nodes for label in named_by(rule))
        if isinstance(rule, Needed):
            return [Edge(node, False) for node, _ in edges]
        if isinstance(rule, Use):
            return self._of_use(rule)
        if isinstance(rule, Combine):
            for product in rule.products:
                if all(self._scope.facts[label].op != "=" for label in product.of):
                    edges += self._of_multiplier(product.times)
        return edges

    @property
    def _scope(self) -> Scope:
        return self.copy.whole.scope(self.copy.step, self.line)

    def _consulted(self, term: Term) -> list[Node]:
        """The facts that give the term its sign."""
        labels: set[str] = set()
        self._scope.recording(labels).signs(term)
        return [node for label, node in self.copy.nodes.items() if label in labels]

    def _of_multiplier(self, times: Term) -> list[Edge]:
        """A bound such as u <= 1/4 is a main ground where a factor is 1/4 - u."""
        below = [node for each in _divisors(times) for node in self._consulted(each)]
        sums = [part for part in times.subterms() if part.op == "add"]
        compared = [part for part in sums if any(each.op == "neg" for each in part.args)]
        names = {name for part in compared for name in self.node.put(part).names}

        def is_main(node: Node) -> bool:
            if times == self.line.claim.gap:  # the line is evident from its facts
                return not is_bound(node.claim) or self.node.claim.gap.names <= node.claim.gap.names
            is_telling = not is_bound(node.claim) or bool(names & node.claim.gap.names)
            return is_telling and node not in below

        return [Edge(node, is_main(node)) for node in self._consulted(times)]

    def _meeting(self, guard: Relation) -> list[Node]:
        facts, nodes = self._scope.facts, self.copy.nodes
        same = [nodes[label] for label in facts if facts[label] == guard and label in nodes]
        return same[:1] or self._consulted(guard.gap)

    def _of_use(self, use: Use) -> list[Edge]:
        whole = self.copy.whole
        statement, values = instantiate(use, whole.checked.book)
        guards = statement.substitute(values).hypotheses
        if whole.is_hidden(use) and whole.opened < _MOST_OPENED:
            whole.opened += 1
            self.node.is_opened = True
            return [Edge(self._opened(use, values, guards), True)]
        is_standard = whole.checked.book[use.name].source == "library"
        return [
            Edge(node, is_standard and not (is_bound(general) and is_plain(general)))
            for general, guard in zip(statement.hypotheses, guards, strict=True)
            for node in self._meeting(guard)
            if is_standard or node.kind in ("line", "supposed")
        ]

    def _opened(self, use: Use, values: Mapping[str, Term], guards: Iterable[Relation]) -> Node:
        def given(guard: Relation) -> Node:
            node = Node("evident", guard, self.node.values, supposing=self.node.supposing)
            node.find_edges = lambda: [Edge(each, True) for each in self._meeting(guard)]
            return node

        step = self.copy.whole.steps[use.name]
        names = step.statement.variables.union(step.statement.sequences)
        outer = {name: value for name, value in self.node.values.items() if name in names}
        put = outer | {name: self.node.put(value) for name, value in values.items()}
        copy = _Copy(self.copy.whole, step, put, map(given, guards), self.node)
        return copy.nodes[line_stating(step, step.statement.claims[use.part - 1]).label]


def line_stating(step: Step, claim: Relation) -> Line:
    return next(line for line in step.proof if line.claim == claim)


def uses_of(step: Step) -> list[Use]:
    return [line.rule for line in lines_of(step.proof) if isinstance(line.rule, Use)]


def is_plain(claim: Relation) -> bool:
    return all(part.op not in ("call", "sequence") for part in claim.gap.subterms())


def _divisors(term: Term) -> list[Term]:
    return [term.args[1], *_divisors(term.args[0])] if term.op == "div" else []
