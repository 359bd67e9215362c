"""Lets a tactic be written as a plain proof that asks for the facts it needs.

The script runs twice: with stand-ins, to list what it needs, and later with the proofs of those.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple, cast

from ...kernel.domains import conditions
from ...kernel.errors import KernelError
from ...kernel.records import Use
from ...kernel.terms import ZERO, Relation, Term
from ..context import Context, Reduction
from ..known import Evident, Known, Part, Sum, flattened, part, positive, restated, summed
from ..workspace import Stuck
from .shapes import Monomial, sides


class NoWay(Exception):
    """The script does not apply."""


class Plan:
    """With no `answer`, nothing is checked or proved: only the terms that result are of use."""

    def __init__(self, context: Context, answer: Callable[[Relation], Known] | None = None) -> None:
        self.context, self.answer = context, answer

    def need(self, relation: Relation) -> Known:
        """The result has the gap of the relation."""
        if self.answer is None:
            return Known(relation)
        if known := self.context.evident(relation):
            return known
        known = self.answer(sides(relation).relation)
        # The sign tables may show one way of writing it, and not the other.
        if isinstance(known.how, Evident) and known.relation != relation:
            return summed(self.context, relation, [part(known.gap)], [known])
        affine = self.context.scope.algebra.affine
        if known.how and affine(known.gap) != affine(relation.gap):
            return restated(self.context, known, relation)
        return known

    def exactly(self, relation: Relation) -> Known:
        """For a fact that is to be rewritten, where its very letters matter."""
        known = self.need(relation)
        return known if self.answer is None else restated(self.context, known, relation)

    def signed(self, term: Term, side: int = 1, strict: bool = False) -> Known:
        return self.need(positive(term if side > 0 else -term, strict))

    def multiplier(self, each: Monomial, strict: bool = False) -> list[Known]:
        """What makes it evident that the product is not negative, or is positive."""
        if self.answer and side_of(self.context, each.term) != 1:
            raise NoWay
        return [
            self.signed(base, side_of(self.context, base) or 1, strict or power < 0)
            if power % 2 or side_of(self.context, base)
            else self.need(Relation(base, "!=", ZERO))
            for base, power in each.factors
            if power % 2 or strict or power < 0
        ]

    def defined(self, term: Term) -> list[Known]:
        needs = []
        for _, options, _ in conditions(term, self.context.scope.integers):
            likely = [each for each in options if self.context.samples.allow(each)]
            needs.append(self.need((likely or options)[0]))
        return needs

    def evident(self, claim: Relation, needs: Iterable[Known]) -> Known:
        return Known(claim, Evident(), self.context, tuple(needs))

    def sum(self, claim: Relation, parts: Iterable[Part], needs: Iterable[Known] = ()) -> Known:
        """A fact that is itself a short sum gets no line of its own."""
        parts = list(parts)
        single = [(each._replace(of=()), each.of[0]) for each in parts if _is_plain(each)]
        spliced = flattened(self.context, claim, single, needs, splice=False)
        inner, inlined = cast(Sum, spliced.how)
        others = tuple(each for each in parts if each.scale and not _is_plain(each))
        match inner + others:
            case [Part(1, (), [known])] if isinstance(known.how, Use):
                return restated(self.context, known, claim)
        return replace(spliced, how=Sum(inner + others, inlined))


def _is_plain(each: Part) -> bool:
    return len(each.of) == 1 and each.of[0].relation.op != "="


def weighted(multiplier: Monomial, *of: Known) -> Part:
    factors = (Monomial(Fraction(1), multiplier.factors).term,) if multiplier.factors else ()
    return Part(multiplier.scale, factors, of)


Script = Callable[[Plan], Known]


class Bound(NamedTuple):
    """`term <= value`, or one of the other three orders."""

    relation: Relation
    script: Script | None = None  # with none, the relation is a goal for the search

    @property
    def side(self) -> int:
        return 1 if "<" in self.relation.op else -1

    @property
    def strict(self) -> bool:
        return 0 not in self.relation.signs

    def prove(self, plan: Plan) -> Known:
        if self.script is None or plan.answer is None:
            return plan.need(self.relation)
        return plan.context.evident(self.relation) or self.script(plan)


def side_of(context: Context, term: Term) -> int:
    """1 if the term seems never to be negative, else -1 if never positive, else 0."""
    signs = context.samples.signs(term)
    return 1 if -1 not in signs else -1 if 1 not in signs else 0


def is_positive(context: Context, term: Term) -> bool:
    return context.samples.signs(term) <= {1}


def seems_true(context: Context, relation: Relation) -> bool:
    if not (context.samples.allow(relation) and context.samples.define(relation.gap)):
        return False
    # Far out, a small gap may look like none.
    return context.wide.signs(relation.gap) <= relation.signs | {0}


def planned(context: Context, script: Script) -> Iterator[Reduction]:
    """Nothing, if the script needs something that looks false, or raises `NoWay`."""
    wanted: dict[Relation, None] = {}

    def note(relation: Relation) -> Known:
        if relation not in wanted and not seems_true(context, relation):
            raise NoWay
        wanted[relation] = None
        return Known(relation)

    try:
        script(Plan(context, note))
    except (NoWay, Stuck, KernelError):
        return
    goals = sorted(wanted, key=lambda each: each.gap.size)

    def build(proofs: list[Known]) -> Known:
        return script(Plan(context, dict(zip(goals, proofs, strict=True)).__getitem__))

    yield Reduction([(context, goal) for goal in goals], build)


def rearranged(context: Context, goal: Relation, new: Relation) -> Iterator[Reduction]:
    """The new goal has the same gap."""
    return planned(context, lambda plan: plan.need(new))


def scaled(plan: Plan, goal: Relation, multiplier: Monomial, new: Relation) -> Known:
    """The goal's gap is the multiplier times that of the new goal."""
    needs = [] if goal.op == "=" else plan.multiplier(multiplier, 0 not in goal.signs)
    return summed(plan.context, goal, [weighted(multiplier, plan.need(new))], needs)
