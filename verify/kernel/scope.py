"""What is known at one place in a proof, and what is evident from it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from .algebra import Affine, Algebra, Coefficient
from .domains import index_range, is_integer, needs, operations, own_conditions
from .errors import Rejected
from .indices import inside
from .signs import ANY, NEGATIVE, NO_SIGN, from_parts, plus, sign_of, times
from .terms import (
    BINDERS,
    RANGED,
    Relation,
    Signs,
    Statement,
    Term,
    bit_size,
    call,
    condition,
    for_all,
    opened,
    unused_name,
    variable,
)


class Fact(NamedTuple):
    label: str
    relation: Relation


class NotEstablished(Rejected):
    """An earlier line that states one of `options` would have met the need."""

    def __init__(self, need: str, options: tuple[Relation, ...]) -> None:
        super().__init__(f"{need} {' or '.join(map(str, options))} is not established")
        self.options = options


class Scope:
    """Adding to a scope gives a new one. Each of its facts is defined."""

    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self.variables: frozenset[str] = frozenset()
        self.integers: frozenset[str] = frozenset()
        self.facts: dict[str, Relation] = {}
        # The symbols that count, and each term t with a fact t = floor(t), with that fact's label.
        self.wholes: dict[Term | str, str] = dict.fromkeys(algebra.theory.counts, "")
        self.consulted: set[str] = set()  # for readers and for pruning; no verdict reads it
        self._by_shape: dict[Hashable, tuple[tuple[Fact, Affine], ...]] = {}
        self._sketches: frozenset[int] = frozenset()  # of those shapes
        self._signs: dict[Term, tuple[Signs, bool]] = {}  # and whether they are the last word
        self._defined: set[Term] = set()

    @classmethod
    def of(cls, statement: Statement, algebra: Algebra) -> Scope:
        """Hypotheses are h1, h2, ...; what they need in order to be defined is h1.1, h1.2, ..."""
        scope = cls(algebra)
        scope.variables, scope.integers = statement.variables, statement.integers
        return scope._with(labelled_hypotheses(statement))

    def recording(self, consulted: set[str]) -> Scope:
        scope = Scope.__new__(Scope)
        scope.__dict__ = {**vars(self), "consulted": consulted, "_signs": {}, "_defined": set()}
        return scope

    def assuming(self, label: str, relation: Relation) -> Scope:
        return self._with([(label, relation)])

    def assuming_all(self, prefix: str, relations: Iterable[Relation]) -> Scope:
        return self._with((f"{prefix}.{n}", each) for n, each in enumerate(relations, 1))

    def _with(self, facts: Iterable[tuple[str, Relation]]) -> Scope:
        """Each fact is paid for before the next is asked for."""
        scope, algebra = self.recording(self.consulted), self.algebra
        scope.facts, scope._by_shape = self.facts.copy(), (by_shape := self._by_shape.copy())
        for label, relation in facts:
            if label in scope.facts:
                raise Rejected(f"the label {label} is taken")
            algebra.budget.spend(3 + len(scope.facts) // 100)
            scope.facts[label] = relation
            known = algebra.affine(gap := relation.gap)
            by_shape[known.shape] = (*by_shape.get(known.shape, ()), (Fact(label, relation), known))
            if (sketch := algebra.sketch(gap)) not in scope._sketches:
                scope._sketches |= {sketch}
            left, op, right = relation
            if op == "=" and (right.op, right.name, right.args) == ("call", "floor", (left,)):
                scope.wholes = {**scope.wholes, left: label}
        return scope

    def declaring(self, name: str, integer: bool) -> Scope:
        if name in self.variables or name in self.algebra.theory.rigid:
            raise Rejected(f"the variable {name} is not fresh")
        self.algebra.budget.spend(1 + len(self.variables) // 100)
        scope = self.recording(self.consulted)
        scope.variables = self.variables | {name}
        scope.integers = self.integers | {name} if integer else self.integers
        return scope

    def fact(self, label: str) -> Relation:
        if label not in self.facts:
            raise Rejected(f"{label!r} is not a hypothesis or an earlier line in scope")
        self.consulted.add(label)
        return self.facts[label]

    def _alike(self, term: Term) -> tuple[tuple[Fact, Affine], ...]:
        """The facts whose gaps have the shape of the term."""
        if self.algebra.sketch(term) not in self._sketches:
            return ()
        scale, shape, _ = self.algebra.affine(term)
        return self._by_shape.get(shape, ()) if scale else ()

    def _excess(self, own: Affine, known: Affine) -> Coefficient:
        """The offset of a match, times the scale of its fact."""
        if not (own.offset or known.offset):
            self.algebra.budget.spend(1)
            return 0
        self.algebra.budget.spend(3, max(map(bit_size, own[::2] + known[::2])))
        return own.offset * known.scale - own.scale * known.offset

    def matches(self, term: Term) -> Iterator[tuple[Fact, Fraction, Fraction]]:
        """Each fact with numbers for which term = multiple * (the fact's gap) + offset."""
        for fact, known in self._alike(term):
            excess = self._excess(own := self.algebra.affine(term), known)
            yield fact, Fraction(own.scale, known.scale), Fraction(excess, known.scale)

    def signs(self, term: Term, enough: Signs = NO_SIGN) -> Signs:
        """The signs that a defined term may have. The work may stop once they are in `enough`."""
        signs, is_final = self._signs.get(term) or self._from_facts(term)
        if not (is_final or signs <= enough):
            signs, is_final = signs & from_parts(term, self.signs), True
        self._signs[term] = signs, is_final
        return signs

    def _from_facts(self, term: Term) -> tuple[Signs, bool]:
        self.algebra.budget.spend(1 + len(term.args) // 8)
        top, bottom = self.algebra.form(term)
        if not bottom and len(top) == (() in top):
            return sign_of(top.get((), 0)), True
        signs = ANY
        for (label, relation), known in self._alike(term):
            own = self.algebra.affine(term)
            scaled = times(sign_of(own.scale), relation.signs)
            implied = times(sign_of(known.scale), plus(scaled, sign_of(self._excess(own, known))))
            if not signs <= implied:
                signs &= implied
                self.consulted.add(label)
        return signs, len(signs) <= 1

    def evident(self, relation: Relation) -> bool:
        """Whether the sign tables show a relation whose sides are defined."""
        return self.signs(relation.gap, wanted := relation.signs) <= wanted

    def require(self, relation: Relation, role: str) -> None:
        self.require_defined(relation.left, relation.right)
        if not self.evident(relation):
            raise NotEstablished(role, (relation,))

    def require_either(self, role: str, *options: Relation) -> None:
        """Of relations whose sides are defined."""
        if not any(map(self.evident, options)):
            raise NotEstablished(role, options)

    def is_integer(self, term: Term) -> bool:
        self.consulted.update(self.wholes[part] for part in term.subterms() if part in self.wholes)
        return is_integer(term, self.integers, self.wholes)

    def require_integer(self, term: Term) -> None:
        if self.is_integer(term):
            return
        for part in term.subterms():
            if (
                part.op == "pow"
                and not self.is_integer(part)
                and all(map(self.is_integer, part.args))
            ):
                whole = Relation(part, "=", call("floor", part))
                raise NotEstablished(f"{term} is not known to be an integer:", (whole,))
        raise Rejected(f"{term} is not known to be an integer")

    def require_defined(self, *terms: Term) -> None:
        for term in terms:
            if not term.variables <= self.variables:
                raise Rejected(
                    f"the variable {min(term.variables - self.variables)} is not in scope"
                )
            self.algebra.budget.spend(term.size * (1 + term.depth // 16))
            for part in () if term.is_total else operations(term):
                if part in self._defined:
                    continue
                try:
                    self._require_own_needs(part)
                except Rejected:
                    if not self._is_part_of_a_fact(part):
                        raise
                self._defined.add(part)

    def _is_part_of_a_fact(self, term: Term) -> bool:
        for label, (left, _, right) in self.facts.items():
            self.algebra.budget.spend(1 + (left.size + right.size) // 16)
            for part in (*left.subterms(), *right.subterms()):
                if (part.op, part.size, part.variables) == (term.op, term.size, term.variables):
                    self.algebra.budget.spend(term.size)
                    if part == term or part.anonymous() == term.anonymous():
                        self.consulted.add(label)
                        return True
        return False

    def _require_own_needs(self, part: Term) -> None:
        """The part's own parts are defined."""
        if part.op == "if":
            cases = (condition(part), condition(part).negated())
            for case, branch in zip(cases, part.args[2:], strict=True):
                if not self.evident(case.negated()):
                    self.assuming(f"@{len(self.facts)}", case).require_defined(branch)
        elif part.op in BINDERS:
            for limit in part.outer[1:] if part.op == "iterate" else part.outer:
                self.require_integer(limit)
            self._require_body_defined(part)
        elif part.op == "pow" and self.wholes:
            self.is_integer(part.args[1])  # to consult the facts that `own_conditions` goes by
        for _, options, _ in own_conditions(part, self.integers, self.wholes):
            if not any(map(self.evident, options)):
                raise NotEstablished(f"{part} may be undefined:", options)

    def _require_body_defined(self, binder: Term) -> None:
        rigid = self.algebra.theory.rigid
        if binder.name in rigid:
            raise Rejected(f"{binder.name} is rigid, so it cannot be the index of {binder}")
        index = variable(unused_name(binder.name, self.variables | rigid | binder.names))
        integer, guards, body = inside(binder, index)
        inner = self.declaring(index.name, integer).recording(used := set[str]())
        try:
            inner.require_defined(*[side for each in guards for side in (each.left, each.right)])
            known = index_range(index, *binder.outer) if binder.op in RANGED else guards
            inner = inner.assuming_all(f"@{index}", known)._with_instances(index, integer)
            inner.require_defined(body.left, body.right)
        except NotEstablished as missing:
            if not any(index.name in option.variables for option in missing.options):
                raise
            wanted = for_all(index.name, guards, _merely_defined(body), integer)
            raise NotEstablished(f"{missing.reason}, so", (wanted,)) from None
        self.consulted.update(self.facts.keys() & {label.partition("@")[0] for label in used})

    def _with_instances(self, index: Term, is_whole: bool) -> Scope:
        """Adds what each general fact says at the index, if its guards are evident there."""
        scope = self
        for label, fact in self.facts.items():
            if fact.is_general:
                self.algebra.budget.spend(fact.left.size)
                integer, guards, body = opened(fact, index)
                if (is_whole or not integer) and all(map(self.evident, guards)):
                    scope = scope.assuming(f"{label}@{index}", body)
        return scope

    def require_implied(self, known: Relation, wanted: Relation) -> None:
        """`wanted` is `known` rearranged, and perhaps weakened."""
        self.require_defined(known.left, known.right, wanted.left, wanted.right)
        if known.signs <= wanted.signs and self.algebra.equal(known.gap, wanted.gap):
            return
        reversed_signs = times(NEGATIVE, known.signs)
        if not (reversed_signs <= wanted.signs and self.algebra.equal(-known.gap, wanted.gap)):
            raise Rejected(f"{wanted} is needed, but what follows is {known}")

    def is_absurd(self, relation: Relation) -> bool:
        value = self.algebra.constant(relation.gap)
        return value is not None and not sign_of(value) <= relation.signs


def labelled_hypotheses(statement: Statement) -> Iterator[tuple[str, Relation]]:
    for position, hypothesis in enumerate(statement.hypotheses, 1):
        for place, need in enumerate(needs(hypothesis, statement.integers), 1):
            yield f"h{position}.{place}", need.options[0]
        yield f"h{position}", hypothesis


def _merely_defined(relation: Relation) -> Relation:
    """A relation that holds wherever this one is defined, and has its sides among its parts."""
    if relation.is_general:
        integer, guards, body = opened(relation, variable(relation.left.name))
        return for_all(relation.left.name, guards, _merely_defined(body), integer)
    side = relation.left if relation.left == relation.right else relation.gap
    return Relation(side, "=", side)
