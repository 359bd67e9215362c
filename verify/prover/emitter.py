"""Writes the lines that prove a `Known`, asking the kernel which side conditions are missing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import count
from math import prod
from typing import Any

from ..kernel.book import Book
from ..kernel.frames import Frame, frames
from ..kernel.records import (
    Combine,
    Each,
    Induction,
    Instance,
    Line,
    Monotone,
    Needed,
    Product,
    Rewrite,
    Rule,
)
from ..kernel.rules import apply_rule, scope_after
from ..kernel.scope import NotEstablished, Scope
from ..kernel.signs import NULL
from ..kernel.terms import ONE, Relation, Term, number
from ..values import short_number
from .context import Context
from .known import (
    Evident,
    Instantiating,
    Known,
    Needing,
    Nested,
    Part,
    Rewriting,
    Sum,
    part,
    positive,
    restated,
    summed,
)
from .polynomials import one_fraction, product
from .workspace import Stuck


def label_in(scope: Scope, relation: Relation) -> str | None:
    return next((label for label, fact in scope.facts.items() if fact == relation), None)


class Emitter:
    """One block of a proof. A line goes into the outermost block whose hypotheses it needs."""

    def __init__(self, scope: Scope, book: Book, parent: Emitter | None, block: object) -> None:
        self.scope, self.book, self.parent, self.block = scope, book, parent, block
        self.lines: list[Line] = []
        self.children: list[Emitter] = []
        self.labels: Iterator[int] = parent.labels if parent else count(1)
        self.pending: set[Relation] = parent.pending if parent else set()

    def label(self, known: Known) -> str:
        return label_in(self.scope, known.relation) or self._home(known).write(known)

    def _home(self, known: Known) -> Emitter:
        emitter: Emitter | None = self
        while emitter and known.context and emitter.block is not known.context.block:
            emitter = emitter.parent
        return emitter or self

    def _shows(self, relation: Relation) -> bool:
        return relation.variables <= self.scope.variables and self.scope.evident(relation)

    def ensure(self, known: Known) -> None:
        """Make the relation evident, with no line of its own if its needs already do that."""
        if not self._shows(known.relation):
            self._home(known).prepare(known)
        if not self._shows(known.relation):
            self.label(known)

    def prepare(self, known: Known) -> None:
        if known.context is None:
            raise Stuck(known.relation)
        for need in known.needs:
            self.ensure(need)
        if isinstance(known.how, Sum):
            for inner in known.how.inlined:
                self._home(inner).prepare(inner)
            for each in known.how.parts:
                for fact in each.of:
                    self._cite(fact)
                for factor in each.factors:
                    self.define(known.context, factor)
                    if all(fact.relation.op != "=" for fact in each.of):
                        self._ensure_sign(known.context, factor, known.strict)

    def _ensure_sign(self, context: Context, factor: Term, strict: bool) -> None:
        """The search may have relied on a sign that was evident to it without being stated."""
        for wanted in [positive(factor, True)] * strict + [positive(factor, False)]:
            if self._shows(wanted):
                return
            if wanted.variables <= context.scope.variables and (sign := context.evident(wanted)):
                self.ensure(sign)
                return

    def define(self, context: Context, *terms: Term) -> None:
        self._declare(context, *terms)
        self._meeting_needs(context, lambda: self.scope.require_defined(*terms))

    def _declare(self, context: Context, *terms: Term) -> None:
        for name in sorted({name for term in terms for name in term.variables}):
            if name not in self.scope.variables and name in context.workspace.definitions:
                self.label(context.workspace.definitions[name])

    def _meeting_needs(self, context: Context, attempt: Callable[[], object]) -> None:
        met = set()
        while True:
            try:
                attempt()
                return
            except NotEstablished as missing:
                if missing.options in met:
                    raise Stuck(missing.options[0]) from None
                met.add(missing.options)
                self._establish(context, missing.options)

    def _establish(self, context: Context, options: tuple[Relation, ...]) -> None:
        if options[0] in self.pending:
            raise Stuck(options[0])
        self.pending.add(options[0])
        context, known = _required(context, options)
        self.ensure(known)
        if known.relation.is_general:
            self.label(known)  # its parts show a term defined only to the letter
        if not any(map(self._shows, options)):
            wanted = next(option for option in options if context.show(option) is known)
            self.label(restated(context, known, wanted))
        if not any(map(self._shows, options)):
            raise Stuck(options[0])
        self.pending.remove(options[0])

    def write(self, known: Known) -> str:
        """A new line here, even if the relation is in scope already."""
        self.prepare(known)
        context, how, claim = known.context, known.how, known.relation
        if context is None or how is None:
            raise Stuck(claim)
        is_definition = context.workspace.definitions.get(claim.left.name) is known
        if not _shows_itself_defined(known):
            self.define(context, *[] if is_definition else [claim.left], claim.right)
        rule = self._rule(known)
        self._declare(context, *_terms_of(rule))
        self._meeting_needs(
            context, lambda: apply_rule(Line("", claim, rule), self.scope, self.book)
        )
        line = Line(f"L{next(self.labels)}", claim, rule)
        if isinstance(how, Nested):
            line = line._replace(rule=how.rule._replace(**self._blocks(line, how)))
        self.lines.append(line)
        self._extend(line)
        return line.label

    def _extend(self, line: Line) -> None:
        self.scope = scope_after(line, self.scope)
        for child in self.children:
            child._extend(line)

    def _rule(self, known: Known) -> Rule:
        match how := known.how:
            case Evident() | None:
                return evident_rule(self.scope, known.relation)
            case Sum():
                return Combine(tuple(map(self._product, how.parts)))
            case Rewriting():
                by = tuple(map(self.label, how.by))
                return Rewrite(by, self.label(how.of) if how.of else None)
            case Instantiating():
                return Instance(self.label(how.of), how.indices)
            case Needing():
                return Needed(self.label(how.of))
            case Nested():
                return how.rule
        return how

    def _cite(self, known: Known) -> tuple[str, Fraction]:
        """A fact in scope of which this one is a multiple, so that no line merely restates it."""
        for fact, scale, offset in self.scope.matches(known.gap):
            signs = fact.relation.signs
            if not offset and signs == known.relation.signs and (scale > 0 or signs == NULL):
                return fact.label, scale
        return self.label(known), Fraction(1)

    def _product(self, each: Part) -> Product:
        cited = [self._cite(fact) for fact in each.of]
        scale = each.scale * prod(multiple for _, multiple in cited)
        labels = tuple(label for label, _ in cited)
        if not each.factors:
            return Product(short_number(scale), labels)
        whole = product(scale, Counter(each.factors).items())
        merged = one_fraction(whole)
        # A sign that is known only of a factor as a whole would be lost in the merging.
        return Product(
            merged if self.scope.signs(merged) <= self.scope.signs(whole) else whole, labels
        )

    def _blocks(self, line: Line, how: Nested) -> dict[str, Any]:
        written, outer = {}, self
        for name, frame in frames(line).items():
            context = how.contexts[name]
            inner = Emitter(frame.enter(outer.scope, line.label), self.book, outer, context.block)
            outer.children.append(inner)
            if isinstance(how.rule, Monotone) and name == "closed":
                inner.define(context, how.rule.function)
                outer = inner
            else:
                inner.conclude(context, frame, how.results[name])
                outer.children.remove(inner)
            written[name] = inner
        if outer is not self:
            self.children.remove(outer)
        return {name: tuple(inner.lines) for name, inner in written.items()}

    def conclude(self, context: Context, frame: Frame, known: Known) -> None:
        if frame.target is not None and not self.scope.is_absurd(known.relation):
            for need in known.needs:
                self.ensure(need)
            if isinstance(known.how, Instantiating):
                self.label(known)  # it shows its own parts defined
            self.define(context, frame.target.left, frame.target.right)
        self.state(context, known)

    def state(self, context: Context, known: Known) -> None:
        """End this block with a line that states the relation."""
        label = self.label(known)
        if not self.lines or self.lines[-1].label != label:
            self.write(summed(context, known.relation, [part(ONE, known)]))


def evident_rule(scope: Scope, claim: Relation) -> Combine:
    """Names the fact that gives the claim, where one does alone."""
    for fact, scale, offset in scope.matches(claim.gap):
        alone = Scope(scope.algebra).assuming(*fact)
        is_kind = fact.relation.op == "=" or (fact.relation.op != "!=" and claim.op != "=")
        is_multiple = is_kind and alone.evident(claim)
        if is_multiple and offset >= 0 and (scale > 0 or fact.relation.op == "="):
            products = [Product(number(scale), (fact.label,)), Product(number(offset), ())]
            rule = Combine(tuple(products if offset else products[:1]))
            if 0 in claim.signs or offset or 0 not in fact.relation.signs:
                return rule
    return Combine((Product(claim.gap, ()),))


def _required(context: Context, options: tuple[Relation, ...]) -> tuple[Context, Known]:
    """A side condition may need a hypothesis that was set aside, since the goal did not."""
    try:
        return context, context.require(*options)
    except Stuck:
        earlier, own = context.parent, {known.relation for known in context.hypotheses}
        while earlier and own.issuperset(known.relation for known in earlier.hypotheses):
            earlier = earlier.parent
        if earlier and all(option.variables <= earlier.variables for option in options):
            return _required(earlier, options)
        raise


def _shows_itself_defined(known: Known) -> bool:
    rule = known.how.rule if isinstance(known.how, Nested) else known.how
    return isinstance(rule, Instantiating | Each | Induction)


def _terms_of(rule: Rule) -> list[Term]:
    """The terms that a rule names, for the definitions that they rest on."""
    found: list[Term] = []
    pending: list[object] = [rule]
    while pending:
        if isinstance(item := pending.pop(), Term):
            found.append(item)
        elif isinstance(item, tuple | dict):
            pending += item.values() if isinstance(item, dict) else item
    return found
