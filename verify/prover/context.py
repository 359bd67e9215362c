"""The hypotheses in force at one point of a search, and sample points that meet them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from ..kernel.domains import conditions
from ..kernel.frames import Frame
from ..kernel.records import Define
from ..kernel.scope import Scope
from ..kernel.terms import ZERO, Relation, Statement, Term, variable
from .descent import descend, spread_starts
from .known import Evident, Known
from .numeric import Samples
from .region import Coordinates, Region
from .workspace import Stuck, Workspace

SAMPLE_COUNT = 48
WIDE_SAMPLE_COUNT = 60
_DEEPEST_SIDE_SEARCH = 5
Result = TypeVar("Result")


class Reduction(NamedTuple):
    """If all the subgoals are proved, `build` proves the goal from them."""

    subgoals: Sequence[tuple[Context, Relation]]
    build: Callable[[list[Known]], Known]


Tactic = Callable[["Context", Relation], Iterator[Reduction]]


def done(known: Known) -> Reduction:
    return Reduction((), lambda _: known)


@dataclass(eq=False)
class Context:
    workspace: Workspace
    hypotheses: tuple[Known, ...]  # those that tactics work with; the scope has all the others too
    variables: frozenset[str]
    scope: Scope
    facts: dict[str, Known]  # by their labels in the scope
    definitions: tuple[Known, ...] = ()  # equations whose left sides are rewritten away
    parent: Context | None = None  # it lends its sample points
    resample: bool = True
    settled: bool = False  # the hypotheses need no more simplifying
    newest: Relation | None = None  # defines the one variable that the parent lacks
    as_written: bool = False  # goals keep the author's terms, and are compared by structure
    supposing: bool = False  # inside a proof by contradiction
    block: object = None  # identifies the block of the proof that these hypotheses belong to
    cache: dict[Hashable, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, statement: Statement, workspace: Workspace) -> Context:
        scope = Scope.of(statement, workspace.algebra)
        facts = {label: Known(relation) for label, relation in scope.facts.items()}
        return cls(workspace, tuple(facts.values()), statement.variables, scope, facts)

    def once(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        if key not in self.cache:
            self.cache[key] = compute()
        result: Result = self.cache[key]
        return result

    def changed(self, hypotheses: Iterable[Known], **changes: Any) -> Context:
        """A context with other hypotheses. All that was known stays in scope."""
        hypotheses = tuple({known.relation: known for known in hypotheses}.values())
        scope, facts = changes.pop("scope", self.scope), dict(self.facts)
        present = set(scope.facts.values())
        for known in hypotheses:
            if known.relation not in present:
                facts[label := f"#{len(facts)}"] = known
                scope = scope.assuming(label, known.relation)
        changes = {"parent": self, "resample": False, "settled": False, "cache": {}, **changes}
        changes.setdefault("newest", None)
        return replace(self, hypotheses=hypotheses, scope=scope, facts=facts, **changes)

    def adding(self, *knowns: Known) -> Context:
        return self.changed((*self.hypotheses, *knowns))

    def entering(self, frame: Frame) -> Context:
        scope = self.scope.declaring(frame.fresh, frame.integer) if frame.fresh else self.scope
        return self.changed(
            (*self.hypotheses, *map(Known, frame.assumptions)),
            variables=self.variables | {frame.fresh} if frame.fresh else self.variables,
            scope=scope,
            resample=True,
            block=object(),
        )

    def naming(self, term: Term, name: str | None = None) -> tuple[Context, Known]:
        """A context with a new variable, and the equation that defines it, not yet in force."""
        name = name or self.workspace.fresh_name(self.scope.variables)
        equation = Known(Relation(variable(name), "=", term), Define(name), self)
        self.workspace.definitions[name] = equation
        scope = self.scope.declaring(name, self.scope.is_integer(term))
        changes = {"scope": scope, "settled": self.settled, "newest": equation.relation}
        return self.changed(self.hypotheses, variables=self.variables | {name}, **changes), equation

    @cached_property
    def own_scope(self) -> Scope:
        """Without what was known earlier, and has since been set aside."""
        relations = [known.relation for known in self.hypotheses]
        return Scope(self.scope.algebra).assuming_all("own", relations)

    @cached_property
    def region(self) -> Region:
        relations = [known.relation for known in self.hypotheses]
        return Region(relations, sorted(self.variables), self.scope, self.workspace.seed)

    @cached_property
    def drawn(self) -> tuple[list[Coordinates], Samples]:
        return self.region.sample(SAMPLE_COUNT)

    @cached_property
    def samples(self) -> Samples:
        if self.parent and self.newest:
            lent, (name, _, value) = self.parent.samples, self.newest
            return Samples(lent.count, {**lent.columns, name.name: lent.values(value)})
        if self.parent is None or not self.variables <= self.parent.samples.columns.keys():
            return self.drawn[1]
        lent = self.parent.samples
        if not self.resample:
            return lent
        kept = lent.meeting(known.relation for known in self.hypotheses)
        return lent.rows(kept[: SAMPLE_COUNT // 2]).joined(self.drawn[1])

    @cached_property
    def drawn_wide(self) -> tuple[list[Coordinates], Samples]:
        points, samples = self.region.sample(WIDE_SAMPLE_COUNT)
        placed = self.region.place(far := self.region.draw_far(WIDE_SAMPLE_COUNT))
        kept = placed.meeting(self.region.hypotheses)
        return points + [far[row] for row in kept], samples.joined(placed.rows(kept))

    @property
    def wide(self) -> Samples:
        """More points, and some far out, for a second look at what has passed the first."""
        return self.drawn_wide[1]

    def tightest(self, goal: Relation) -> Samples:
        """The points found by walking toward where the goal is nearest to failing, best first."""

        def walk() -> Samples:
            points, samples = self.drawn
            starts = spread_starts(points, samples.margins(goal), 4)
            tick = self.workspace.clock.tick
            walkers = descend(self.region, starts, lambda at: at.margins(goal), 24, tick, -1e-30)
            return self.region.place([walker.point for walker in walkers])

        return self.once(("tightest", goal), walk)

    def evident(self, relation: Relation) -> Known | None:
        consulted: set[str] = set()
        if not self.scope.recording(consulted).evident(relation):
            return None
        needs = tuple(self.facts[label] for label in sorted(consulted))
        for known in needs:
            if known.relation.signs == relation.signs and known.gap == relation.gap:
                return known
        return Known(relation, Evident(), self, needs)

    def show(self, relation: Relation, depth: int = 0) -> Known | None:
        return self.workspace.search(self, relation, 1 + 2 * depth)

    def require(self, *options: Relation) -> Known:
        """One of the options, which ought to be easy. Raises `Stuck` otherwise."""
        for depth in range(_DEEPEST_SIDE_SEARCH + 1):
            for option in options:
                if known := self.show(option, depth):
                    return known
        raise Stuck(options[0])

    def sign(self, term: Term, strict: bool = False, depth: int = 0) -> Known | None:
        """`term > 0` or `term < 0` if one can be shown; else, unless strict, `>=` or `<=`."""
        options = [Relation(term, op, ZERO) for op in (">", "<", ">=", "<=")[: 2 if strict else 4]]
        # What is evident comes first, as it needs no search.
        for relation in sorted(options, key=lambda each: ("=" in each.op, not self.evident(each))):
            if known := self.show(relation, depth):
                same = known.relation == relation
                return known if same else Known(relation, Evident(), self, (known,))
        return None

    def definedness(self, term: Term, depth: int = 1) -> list[Known] | None:
        """Proofs of all that the term needs in order to be defined."""
        proofs = []
        for options in dict.fromkeys(
            each.options for each in conditions(term, self.scope.integers)
        ):
            known = next(filter(None, (self.show(option, depth) for option in options)), None)
            if known is None:
                return None
            proofs.append(known)
        return proofs


def direction(sign: Known) -> int:
    """1 or -1, for a result of `Context.sign`."""
    return 1 if ">" in sign.relation.op else -1
