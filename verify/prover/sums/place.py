"""One block of a proof: what is known there, and the ways to ask for more."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property

from ...kernel.domains import index_range
from ...kernel.frames import Frame
from ...kernel.records import Each
from ...kernel.scope import NotEstablished, Scope
from ...kernel.terms import ONE, ZERO, Relation, Term, for_all, opened, unused_name, variable
from ..context import SAMPLE_COUNT, Context
from ..known import FALSE, Known, Nested, part, restated, summed, using
from ..linear import combination
from ..numeric import Samples
from ..region import Region
from ..workspace import Stuck
from .forms import Span, is_opaque, is_plain, neat_sides
from .models import Models
from .run import STAGES, Lead, Run

MAX_DEPTH = 12
_BEFORE_MODELS = 200  # fuel
_FEW_SAMPLES = 8
_SAMPLING_FUEL = 10


class Place:
    def __init__(
        self,
        run: Run,
        context: Context,
        given: Iterable[Known],
        parent: Place | None = None,
        frame: Frame | None = None,
    ) -> None:
        self.run, self.context, self.parent = run, context, parent
        self.frame, self.given = frame, list(given)
        self.splits: int = parent.splits if parent else 0  # inductions and cases around it
        self.inductions: int = parent.inductions if parent else 0
        self.doubts: dict[Relation, None] = {}  # conditions that fail only at some points
        self.defined: list[Known] = []  # general facts `t = t`
        self.once = context.once
        context.cache[Place] = self
        for known in tuple(self.given):
            self._tighten(known)

    def _tighten(self, known: Known) -> None:
        left, op, right = known.relation
        whole = self.context.scope.is_integer
        if op in ("<", ">") and is_plain(known.relation) and whole(left) and whole(right):
            low, high = (left, right) if op == "<" else (right, left)
            tight = using(self.context, "integer-gap", {"j": low, "n": high}, [known])
            if not self.context.scope.evident(tight.relation):
                self.given.append(tight)

    @property
    def facts(self) -> list[Known]:
        return [*(self.parent.facts if self.parent else []), *self.given]

    @property
    def is_thorough(self) -> bool:
        """Whether to gather estimates too, and not only what hypotheses and identities give."""
        return self.run.lightly <= self.run.level // 2 and (
            self.run.stage > 0 or not self.inductions
        )

    @property
    def variables(self) -> frozenset[str]:
        return self.context.scope.variables

    @property
    def plain(self) -> Context:
        """For the scalar prover."""
        return self.plain_with([])

    def plain_with(self, more: Sequence[Known]) -> Context:
        facts = (*[each for each in self.facts if _tells(each.relation)], *more)
        return self.once(
            ("plain", facts), lambda: self.context.changed(facts, parent=None, resample=True)
        )

    @property
    def samples(self) -> Samples:
        """If the integers are hard to hit, real numbers stand in for them."""
        plain = self.plain
        if plain.samples.count >= _FEW_SAMPLES or not plain.scope.integers:
            return plain.samples

        def relaxed() -> Samples:
            relations = [each.relation for each in plain.hypotheses]
            scope = Scope(plain.scope.algebra).assuming_all("own", relations)
            return Region(relations, sorted(plain.variables), scope).sample(SAMPLE_COUNT)[1]

        return plain.samples if plain.samples.count else plain.once("relaxed", relaxed)

    def absurdity(self) -> Known | None:
        """That no point meets what is assumed here, as in an empty range."""
        if self.plain.samples.count:
            return None
        return self.once("absurd", lambda: combination(self.plain, FALSE, self.plain.hypotheses))

    def entering(self, frame: Frame) -> Place:
        self.run.spend(_SAMPLING_FUEL)
        context = self.context.entering(frame)
        given = context.hypotheses[len(self.context.hypotheses) :]
        return Place(self.run, context, given, self, frame)

    @cached_property
    def models(self) -> Models:
        return (
            self.parent.models.within(self.frame)
            if self.parent and self.frame
            else self.run.models()
        )

    def may_hold(self, relation: Relation) -> bool:
        """Whether no model speaks against it. A proof that is found at once needs no models."""
        is_due = self.run.spent > _BEFORE_MODELS and not relation.is_general
        return not is_due or self.models.allow(relation)

    def inside(self, span: Span) -> tuple[Place, Term]:
        """The block in which the terms of a sum are compared, and its index."""

        def enter() -> tuple[Place, Term]:
            index = self.new_index(span)
            inner = self.entering(Frame(index.name, True, index_range(index, *span), None))
            strict = index_range(index, *span)[1]
            inner.given = [each for each in inner.given if each.relation != strict]
            return inner, index

        return self.once(("inside", span), enter)

    def within(self, general: Relation) -> tuple[Place, Term]:
        """The block in which a general relation is proved, and its index."""
        name = general.left.name
        is_free = name not in self.variables | self.run.indices.taken and name[0].isalpha()
        index = variable(name) if is_free else self.new_index(())
        integer, guards, _ = opened(general, index)
        frame = Frame(index.name, integer, guards, None)
        return self.once(frame, lambda: self.entering(frame)), index

    def generalised(self, general: Relation, index: Term, body: Known) -> Known:
        """The general relation, whose body was proved in this block."""
        nested = Nested(Each(index.name, ()), {"each": self.context}, {"each": body})
        return Known(general, nested, (self.parent or self).context)

    def beyond(self, start: Term, name: str) -> tuple[Place, Term]:
        """The block in which a standard fact's guard `for name >= start` is proved."""
        name = unused_name(name, start.variables)
        first = Relation(variable(name), ">=", start)
        return self.within(for_all(name, [first], first))

    def new_index(self, limits: tuple[Term, ...]) -> Term:
        return variable(self.run.indices.name(limits, self.variables))

    def prove(self, goal: Relation, aside: bool = True) -> Known | None:
        """A goal that is `aside` ought to be easy, and gets no induction or cases of its own."""
        return self.run.search(self, goal, aside)

    def need(self, goal: Relation, aside: bool = True) -> Known:
        if (known := self.prove(goal, aside)) is None:
            raise Stuck(goal)
        return known

    def need_as_written(self, goal: Relation, aside: bool = True) -> Known:
        """What `need` gives may be rearranged, or stronger."""
        return restated(self.context, self.need(goal, aside), goal)

    def added(self, claim: Relation, *facts: Known) -> Known:
        """The claim, as the sum of these facts."""
        return summed(self.context, claim, [part(ONE, each) for each in facts])

    def bounds(self, term: Term, side: int) -> list[tuple[Term, Lead]]:
        """Plain upper bounds or, with side -1, lower ones."""
        return self.run.bounds(self, term, side)

    def seems(self, relation: Relation) -> bool:
        """Whether no sample point speaks against it."""
        if not is_plain(relation) or self.context.scope.evident(relation):
            return True
        if self.samples.allow(relation):
            return True
        if self.context.scope.is_integer(relation.gap) and self.samples.meeting([relation]):
            self.doubts[relation] = None
        return False

    def side(self, term: Term) -> int:
        """1 if a plain term seems never to be negative, -1 if never positive, and otherwise 0."""
        signs = self.context.scope.signs(term)
        if signs >= {-1, 1}:
            signs = self.samples.signs(term)
        return 1 if -1 not in signs else -1 if 1 not in signs else 0

    def has_values(self, term: Term) -> bool:
        """Whether its plain parts seem to be defined."""
        if is_opaque(term):
            return all(map(self.has_values, term.outer))
        return self.samples.define(term)

    def define(self, *terms: Term) -> None:
        """Shows them defined, or raises `Stuck`. The scalar prover learns what that took."""
        scope = self.context.scope
        while True:
            try:
                scope.require_defined(*terms)
                return
            except NotEstablished as missing:
                options = missing.options
            with self.run.light():
                known = next(filter(None, map(self.prove, options)), None)
            if known is None or known.relation in scope.facts.values():
                raise Stuck(options[0])
            scope = scope.assuming(f"defined {len(scope.facts)}", known.relation)
            if is_plain(known.relation) and known.context is self.context:
                self.learn(known)
            elif known.relation.is_general and known not in self.defined:
                self.defined.append(known)

    def learn(self, known: Known) -> None:
        if known not in self.given:
            self.given.append(known)

    def use(
        self, name: str, claim: Relation | None = None, aside: bool = True, /, **values: Term
    ) -> Known:
        """A standard fact, perhaps rearranged. Raises `Stuck` unless its guards can be shown."""
        _, guards, (stated,) = self.context.workspace.book[name].parts[0].substitute(values)
        needs = [self.need(each, aside) for each in guards]
        return using(self.context, name, values, needs, claim or _neat(stated))

    def standard(self, name: str, **values: Term) -> Iterator[Lead]:
        """A standard fact, unless a guard looks false."""
        _, guards, (claim,) = self.context.workspace.book[name].parts[0].substitute(values)
        if all(map(self.seems, guards)):
            guess = not all(map(is_plain, guards))
            yield Lead(_neat(claim), lambda: self.use(name, **values), name, guess)

    def prove_lightly(self, goal: Relation) -> Known | None:
        """For what a proof can do without, so it gets little fuel."""
        with self.run.light(), self.run.fuel.at_most(STAGES[self.run.stage].fuel / 5):
            return self.prove(goal)
        return None

    def need_lightly(self, goal: Relation) -> Known:
        with self.run.light():
            return self.need(goal)

    def require_sign(self, term: Term, strict: bool = False) -> Known:
        return self.need_lightly(at_least(term, 1, strict))

    def sign(self, term: Term, strict: bool = False) -> Known | None:
        """That the term is not negative, or is positive, if that is easy to see."""
        return self.prove_lightly(at_least(term, 1, strict))

    def best_sign(self, term: Term) -> list[Known]:
        """Stated of this very term."""
        if (weak := self.sign(term)) is None:
            return []
        strict = self.sign(term, strict=True)
        return [restated(self.context, strict or weak, at_least(term, 1, strict is not None))]

    def conjecture(self, relation: Relation, origin: Hashable, aside: bool = True) -> Lead:
        return Lead(relation, lambda: self.need(relation, aside), origin, guess=True)

    @cached_property
    def root(self) -> Place:
        return self.parent.root if self.parent else self


def at_least(term: Term, side: int, strict: bool = False) -> Relation:
    """That the term is not negative or, with side -1, not positive."""
    return Relation(term, (">" if side > 0 else "<") + ("" if strict else "="), ZERO)


def bounded(term: Term, side: int, bound: Term) -> Relation:
    """With side 1, the bound is an upper one."""
    return Relation(term, "<=" if side > 0 else ">=", bound)


def _neat(relation: Relation) -> Relation:
    # `floor` makes a term an integer only to the letter.
    return relation if relation.right.name == "floor" else neat_sides(relation)


def _tells(relation: Relation) -> bool:
    """Whether the scalar prover has a use for it."""
    return is_plain(relation) and bool(relation.variables)
