"""A relation together with the way to prove it. Lines are written only if it comes to be used."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from ..kernel.book import instantiate
from ..kernel.records import (
    BlockRule,
    Cases,
    Define,
    Enclose,
    GivingRule,
    Monotone,
    Use,
)
from ..kernel.terms import ZERO, Relation, Term
from .polynomials import constant, is_zero, tidy

if TYPE_CHECKING:
    from .context import Context


FALSE = Relation(ZERO, ">", ZERO)


class Part(NamedTuple):
    """scale * factors * the gaps of facts"""

    scale: Fraction
    factors: tuple[Term, ...]
    of: tuple[Known, ...]


class Evident(NamedTuple):
    """The sign tables show it, once its needs are in scope."""


class Sum(NamedTuple):
    parts: tuple[Part, ...]
    inlined: tuple[Known, ...] = ()  # facts whose own parts stand among these


class Rewriting(NamedTuple):
    by: tuple[Known, ...]
    of: Known | None


class Instantiating(NamedTuple):
    of: Known  # a general fact
    indices: tuple[Term, ...]


class Needing(NamedTuple):
    """The relation is a condition for this fact to be defined."""

    of: Known


class Nested(NamedTuple):
    rule: BlockRule  # with empty blocks
    contexts: Mapping[str, Context]
    results: Mapping[str, Known]


How = Evident | Sum | Rewriting | Instantiating | Needing | Nested | Define | Enclose | GivingRule


@dataclass(frozen=True, eq=False)
class Known:
    relation: Relation
    how: How | None = None  # None for a hypothesis, or the assumption of a block
    context: Context | None = None  # where its side conditions are proved
    needs: tuple[Known, ...] = ()  # to be made evident first

    @property
    def gap(self) -> Term:
        return self.relation.gap

    @property
    def strict(self) -> bool:
        return 0 not in self.relation.signs


def positive(term: Term, strict: bool) -> Relation:
    return Relation(term, ">" if strict else ">=", ZERO)


def part(multiplier: Term, *of: Known) -> Part:
    value = constant(multiplier)
    return Part(Fraction(1), (multiplier,), of) if value is None else Part(value, (), of)


def summed(
    context: Context, claim: Relation, parts: Iterable[Part], needs: Iterable[Known] = ()
) -> Known:
    return Known(claim, Sum(tuple(each for each in parts if each.scale)), context, tuple(needs))


def flattened(
    context: Context,
    claim: Relation,
    products: Iterable[tuple[Part, Known]],
    needs: Iterable[Known] = (),
    splice: bool = True,
) -> Known:
    """A sum of parts, each times one more fact. A fact that is itself a sum can be spliced in."""
    parts, inlined, needed = [], [], list(needs)
    for (scale, factors, of), known in products:
        if isinstance(known.how, Sum) and (splice or len(known.how.parts) == 1):
            inlined.append(known)
            inner = known.how.parts
        elif isinstance(known.how, Evident):
            needed.append(known)
            inner = (part(known.gap),)
        else:
            inner = (Part(Fraction(1), (), (known,)),)
        parts += [Part(scale * p.scale, factors + p.factors, of + p.of) for p in inner]
    return Known(
        claim, Sum(tuple(p for p in parts if p.scale), tuple(inlined)), context, (*needed,)
    )


def multiple(context: Context, claim: Relation, known: Known, needs: Iterable[Known] = ()) -> Known:
    """The claim, whose gap is that of `known` times something whose sign `needs` make evident."""
    if is_zero(claim.gap - known.gap) and not (needs := tuple(needs)):
        return restated(context, known, claim)
    return summed(context, claim, [part(tidy(claim.gap / known.gap), known)], needs)


def restated(context: Context, known: Known, claim: Relation) -> Known:
    """The same fact, rearranged or weakened; in the same line, where its rule allows."""
    if claim == known.relation:
        return known
    rule = known.how.rule if isinstance(known.how, Nested) else known.how
    same_gap = is_zero(claim.gap - known.gap)
    keeps_sense = claim.signs == known.relation.signs and same_gap
    free_form = isinstance(rule, GivingRule | Instantiating | Monotone)
    same_words = known.context is not None and claim.variables <= known.context.scope.variables
    if same_words and (free_form or (isinstance(rule, Sum | Cases) and keeps_sense)):
        return replace(known, relation=claim)
    return summed(context, claim, [Part(Fraction(1 if same_gap else -1), (), (known,))])


def using(
    context: Context,
    name: str,
    at: Mapping[str, Term],
    needs: Iterable[Known] = (),
    claim: Relation | None = None,
    position: int = 1,
) -> Known:
    """A standard fact, a cited fact or an earlier step. Guards not in `needs` are proved later."""
    use = Use(name, position, dict(at))
    statement, values = instantiate(use, context.workspace.book)
    return Known(claim or statement.claims[0].substitute(values), use, context, tuple(needs))


def rewriting(context: Context, claim: Relation, by: Sequence[Known], of: Known | None) -> Known:
    if not by and of is not None:
        return restated(context, of, claim)
    return Known(claim, Rewriting(tuple(by), of), context)
