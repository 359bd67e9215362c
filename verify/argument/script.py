"""A small language for writing steps by hand. The prover fills in the side conditions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..kernel.book import mentions_model
from ..kernel.frames import frames
from ..kernel.model import JAO, SYMBOLS
from ..kernel.parser import parse_chain, parse_statement, parse_term
from ..kernel.records import (
    BlockRule,
    Cases,
    Induction,
    Line,
    Member,
    Monotone,
    Summation,
    Swap,
    Unfold,
)
from ..kernel.terms import ONE, ZERO, Relation, Statement, Term
from ..prover.context import Context
from ..prover.known import Known, Nested, part, positive, restated, rewriting, summed, using
from ..prover.orders import from_squares, root_remainder
from ..prover.polynomials import constant, is_zero, neatened, tidy, total
from ..prover.steps import Draft
from ..values import short_number

INTEGERS = ("i", "n", "m", "T", "rho", "S", "A", "k")
Multiple = Known | tuple[str] | tuple[str, Known] | tuple[str, Known, Known]


def term(text: str | Term) -> Term:
    return parse_term(text, SYMBOLS) if isinstance(text, str) else text


def relation(text: str | Relation) -> Relation:
    return parse_chain(text, SYMBOLS)[0] if isinstance(text, str) else text


def folded(written: Term) -> Term:
    """With its arithmetic on numbers done, as a person would after putting them in."""
    args = tuple(map(folded, written.args))
    if args and not written.variables and (value := constant(written)) is not None:
        return short_number(value)
    if written.op == "mul" and ONE in args:
        return args[1] if args[0] == ONE else args[0]
    return Term(written.op, args, written.name)


def folded_relation(written: Relation) -> Relation:
    return Relation(folded(written.left), written.op, folded(written.right))


class Lemma(NamedTuple):
    label: str
    statement: Statement
    prove: Callable[[Proof], Known | Sequence[Known]]  # one result for each claim

    def add_to(self, draft: Draft) -> None:
        context = draft.context(self.statement)
        proofs = self.prove(Proof(context, self.statement.claims))
        draft.add(
            self.label, self.statement, context, [proofs] if isinstance(proofs, Known) else proofs
        )


def lemma(
    label: str, assume: Sequence[str], *claims: str, integers: Sequence[str] = INTEGERS
) -> Callable[[Callable[[Proof], Known | Sequence[Known]]], Lemma]:
    """Decorates the proof of a step."""
    return lambda prove: Lemma(label, parse_statement(integers, assume, claims, SYMBOLS), prove)


class Proof:
    """One block of a proof. Its methods take text, and return facts for later lines to use."""

    def __init__(self, context: Context, claims: Sequence[Relation]) -> None:
        # The prover samples its hypotheses, which it cannot do for the model's symbols.
        plain = [known for known in context.hypotheses if not mentions_model(known.gap, JAO)]
        self.context, self.claims = context.changed(plain, parent=None), claims

    @property
    def claim(self) -> Relation:
        return self.claims[-1]

    def given(self, text: str) -> Known:
        return next(
            known for known in self.context.facts.values() if known.relation == relation(text)
        )

    def note(self, *facts: Known) -> None:
        """Makes facts available to the side conditions of all later lines."""
        self.context = self.context.changed(facts).changed(
            self.context.hypotheses, parent=self.context
        )

    def show(self, claim: str | Relation, given: Sequence[Known] | None = None) -> Known:
        """By the general prover; from the facts `given` alone, if there are any."""
        context = self.context if given is None else self.context.changed(given, parent=None)
        return restated(self.context, context.require(relation(claim)), relation(claim))

    def name(self, name: str, value: str) -> Known:
        self.context, equation = self.context.naming(term(value), name)
        return equation

    def use(self, name: str, part: int = 1, claim: str | None = None, **at: str | Term) -> Known:
        values = {key: term(value) for key, value in at.items()}
        return using(self.context, name, values, (), relation(claim) if claim else None, part)

    def add(self, claim: str | Relation, *multiples: Multiple) -> Known:
        """The claim's gap is these multiples of facts, and a rest that the prover shows >= 0."""
        goal, parts, needs, gaps = relation(claim), [], [], []
        for each in multiples:
            text, *facts = ("1", each) if isinstance(each, Known) else each
            multiplier = term(text)
            parts.append(part(multiplier, *facts))
            if all(fact.relation.op != "=" for fact in facts):
                needs.append(self.context.require(positive(multiplier, False)))
            for fact in facts:
                multiplier *= fact.gap
            gaps.append(multiplier)
        rest, roots = root_remainder(self.context, goal.gap - total(gaps))
        parts += [part(*each) for each in roots]
        if not is_zero(rest):
            parts.append(part(rest := tidy(rest)))
            needs.append(self.context.require(positive(rest, False)))
        return summed(self.context, goal, parts, needs)

    def rewrite(self, claim: str | Relation, of: Known | None, *by: Known) -> Known:
        return rewriting(self.context, relation(claim), by, of)

    def by_squares(self, claim: str | Relation, *multiples: Multiple) -> Known:
        """The multiples add up to the difference of the squares of the two sides."""
        left, op, right = goal = relation(claim)
        squares = self.add(Relation(left ** term("2"), op, right ** term("2")), *multiples)
        return from_squares(self.context, goal, squares)

    def _by_rule(self, rule: Unfold | Swap | Member, claim: str) -> Known:
        return Known(relation(claim), rule, self.context)

    def unfold(self, claim: str) -> Known:
        """The claim's left side is a sum, and its right side is 0 or the sum unfolded once."""
        return self._by_rule(Unfold(relation(claim).left), claim)

    def swap(self, claim: str) -> Known:
        return self._by_rule(Swap(relation(claim).left), claim)

    def member(self, claim: str, position: str) -> Known:
        return self._by_rule(Member(relation(claim).right, term(position)), claim)

    def induction(
        self, base: Callable[[Proof], Known], step: Callable[[Proof, Known], Known]
    ) -> Known:
        """Proves the block's claim by induction on n. The step goes from t to t + 1."""

        def advance(proof: Proof) -> Known:
            return step(proof, proof.given(str(self.claim.substitute({"n": term("t")}))))

        return self._nested(self.claim, Induction("n", "t", (), ()), base=base, step=advance)

    def cases(
        self, split: str, holds: Callable[[Proof], Known], fails: Callable[[Proof], Known]
    ) -> Known:
        return self._nested(self.claim, Cases(relation(split), (), ()), holds=holds, fails=fails)

    def over(self, index: str, claim: str | Relation, each: Callable[[Proof], Known]) -> Known:
        """Sums a fact over `index`, which reads like `i < m`."""
        fresh, _, limit = relation(index)
        rule = Summation(fresh.name, ZERO, Term("add", (limit, -ONE)), ())
        return self._nested(relation(claim), rule, each=each)

    def increasing(
        self, function: Term, name: str, start: str, end: str, slope: Callable[[Proof], Known]
    ) -> Known:
        """The function is no less at the end than at the start; `slope` shows its derivative."""
        first, last = (neatened(function.substitute({name: term(each)})) for each in (start, end))
        rule = Monotone(function, name, term(start), term(end), ">=", (), ())
        return self._nested(Relation(last, ">=", first), rule, inside=slope)

    def _nested(
        self, claim: Relation, rule: BlockRule, **blocks: Callable[[Proof], Known]
    ) -> Known:
        contexts: dict[str, Context] = {}
        results = {}
        for name, frame in frames(Line("", claim, rule)).items():
            outer = contexts.get("closed", self.context)
            proof = Proof(outer.entering(frame), [frame.target] if frame.target else [])
            if name in blocks:
                results[name] = blocks[name](proof)
            contexts[name] = proof.context
        return Known(claim, Nested(rule, contexts, results), self.context)
