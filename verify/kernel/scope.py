"""What is known at one place in a proof, and what is evident from it."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from fractions import Fraction
from typing import NamedTuple

from .algebra import Algebra
from .domains import conditions, is_integer, needs
from .errors import Rejected
from .model import RIGID
from .signs import ANY, NEGATIVE, from_parts, plus, sign_of, times
from .terms import BINDERS, ZERO, Relation, Signs, Statement, Term, bit_size


class Fact(NamedTuple):
    label: str
    relation: Relation


class NotEstablished(Rejected):
    """An earlier line that states one of `options` would have met the need."""

    def __init__(self, need: str, options: tuple[Relation, ...]) -> None:
        super().__init__(f"{need} {' or '.join(map(str, options))} is not established")
        self.options = options


class Scope:
    """Adding to a scope gives a new one. No divisor in any of its facts can be 0."""

    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self.variables: frozenset[str] = frozenset()
        self.integers: frozenset[str] = frozenset()
        self.facts: dict[str, Relation] = {}
        self.consulted: set[str] = set()  # for readers and for pruning; no verdict reads it
        self._by_shape: dict[Hashable, tuple[Fact, ...]] = {}
        self._signs: dict[Term, Signs] = {}
        self._defined: set[Term] = set()

    @classmethod
    def of(cls, statement: Statement, algebra: Algebra) -> Scope:
        """Hypotheses are h1, h2, ...; what they need in order to be defined is h1.1, h1.2, ..."""
        scope = cls(algebra)
        scope.variables, scope.integers = statement.variables, statement.integers
        for position, hypothesis in enumerate(statement.hypotheses, 1):
            needed = [need.options[0] for need in needs(hypothesis, scope.integers)]
            scope = scope.assuming_all(f"h{position}", needed).assuming(f"h{position}", hypothesis)
        return scope

    def recording(self, consulted: set[str]) -> Scope:
        scope = Scope(self.algebra)
        vars(scope).update(vars(self), consulted=consulted, _signs={}, _defined=set())
        return scope

    def assuming(self, label: str, relation: Relation) -> Scope:
        if label in self.facts:
            raise Rejected(f"the label {label} is taken")
        self.algebra.budget.spend(3 + len(self.facts) // 100)
        shape = self.algebra.affine(relation.gap).shape
        alike = (*self._by_shape.get(shape, ()), Fact(label, relation))
        scope = self.recording(self.consulted)
        scope.facts = {**self.facts, label: relation}
        scope._by_shape = {**self._by_shape, shape: alike}
        return scope

    def assuming_all(self, prefix: str, relations: list[Relation]) -> Scope:
        scope = self
        for position, relation in enumerate(relations, 1):
            scope = scope.assuming(f"{prefix}.{position}", relation)
        return scope

    def declaring(self, name: str, integer: bool) -> Scope:
        if name in self.variables or name in RIGID:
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

    def matches(self, term: Term) -> Iterator[tuple[Fact, Fraction, Fraction]]:
        """Each fact with numbers for which term = multiple * (the fact's gap) + offset."""
        scale, shape, offset = self.algebra.affine(term)
        for fact in self._by_shape.get(shape, ()) if scale else ():
            known = self.algebra.affine(fact.relation.gap)
            numbers = (scale, offset, known.scale, known.offset)
            self.algebra.budget.spend(3, max(map(bit_size, numbers)))
            multiple = scale if known.scale == 1 else scale / known.scale
            yield fact, multiple, offset - multiple * known.offset if known.offset else offset

    def signs(self, term: Term) -> Signs:
        """The signs that a defined term may have."""
        if term not in self._signs:
            self._signs[term] = self._infer(term)
        return self._signs[term]

    def _infer(self, term: Term) -> Signs:
        self.algebra.budget.spend(1 + len(term.args) // 8)
        if (value := self.algebra.constant(term)) is not None:
            return sign_of(value)
        signs = ANY
        for fact, multiple, offset in self.matches(term):
            implied = plus(times(sign_of(multiple), fact.relation.signs), sign_of(offset))
            if not signs <= implied:
                signs &= implied
                self.consulted.add(fact.label)
        return signs if len(signs) <= 1 else signs & from_parts(term, self.signs)

    def evident(self, relation: Relation) -> bool:
        """Whether the sign tables show a relation whose sides are defined."""
        return self.signs(relation.gap) <= relation.signs

    def require(self, relation: Relation, role: str) -> None:
        self.require_defined(relation.left, relation.right)
        if not self.evident(relation):
            raise NotEstablished(role, (relation,))

    def require_integer(self, term: Term) -> None:
        if not is_integer(term, self.integers):
            raise Rejected(f"{term} is not known to be an integer")

    def require_defined(self, *terms: Term) -> None:
        for term in terms:
            self.algebra.budget.spend(term.size * (1 + term.depth // 16))
            if term in self._defined:
                continue
            if unknown := term.variables - self.variables:
                raise Rejected(f"the variable {min(unknown)} is not in scope")
            for part, options, _ in conditions(term, self.integers):
                if not any(map(self.evident, options)):
                    raise NotEstablished(f"{part} may be undefined:", options)
            for part in term.subterms():
                if part.op in BINDERS:
                    if part.name in RIGID:
                        raise Rejected(f"{part.name} is rigid, so it cannot be the index of {part}")
                    self.require_integer(part.args[0])
                    index = part.anonymous_index()
                    inner = self.declaring(index.name, integer=True)
                    inner = inner.assuming_all(index.name, index_range(index, part.args[0]))
                    inner.require_defined(part.body_at(index))
            self._defined.add(term)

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


def index_range(index: Term, limit: Term) -> list[Relation]:
    return [Relation(ZERO, "<=", index), Relation(index, "<", limit)]
