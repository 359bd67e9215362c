"""Proves a plain claim in a few lines, with no search and no sample points.

A line is evident, or a standard fact, or a weighted sum of known facts. Most short steps need no
more, and for them setting up a search would take longer than the proof does.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from math import lcm
from typing import NamedTuple

from flint import fmpq

from ..kernel import algebra
from ..kernel.errors import KernelError
from ..kernel.library import LIBRARY
from ..kernel.records import Combine, Enclose, Line, Product, Rule, Step, Use
from ..kernel.scope import NotEstablished, Scope
from ..kernel.terms import ZERO, Relation, Statement, Term
from ..values import short_number
from .emitter import evident_rule
from .laurent import Cleared, Powers, Unknowns, cleared
from .nonlinear.piecewise import PIECES, cases_of
from .orders import by_squares
from .polynomials import is_call, product, total
from .quoting import standard_facts
from .simplex import Rational
from .sparse import unknown
from .tactics.intervals import least_precision
from .weighing import Scales, Weighed
from .workspace import Clock, Stuck

_MAX_PRODUCTS = 50
_MAX_WEIGHINGS = 8
_MAX_SIZE = 300


class _Fact(NamedTuple):
    relation: Relation
    source: str | Use  # its label, or how to state it once it is needed


def direct_proof(label: str, statement: Statement, clock: Clock) -> Step | None:
    """For a statement without sums or sequences."""
    if sum([each.gap.size for each in statement.hypotheses + statement.claims]) > _MAX_SIZE:
        return None
    try:
        proof = _Proof(statement, clock)
        for claim in statement.claims:
            proof.state(claim)
    except (Stuck, KernelError):
        return None
    return Step(label, statement, tuple(proof.lines))


class _Proof:
    """Each method raises `Stuck` if it fails."""

    def __init__(self, statement: Statement, clock: Clock) -> None:
        self.clock, self.algebra = clock, algebra.Algebra(clock)
        self.scope = Scope.of(statement, self.algebra)
        self.unknowns = Unknowns(self.algebra.atoms)
        self.lines: list[Line] = []
        self.weighings = 0

    def state(self, claim: Relation) -> str:
        self._define(claim.left, claim.right)
        return self._add(claim, self._rule(claim))

    def _add(self, claim: Relation, rule: Rule) -> str:
        self.lines.append(Line(label := f"L{len(self.lines)}", claim, rule))
        return label

    def _know(self, claim: Relation, rule: Rule) -> str:
        self.scope = self.scope.assuming(label := self._add(claim, rule), claim)
        return label

    def _show(self, claim: Relation) -> None:
        """Makes a relation evident, whose sides are defined."""
        if claim.op == "!=":
            self._either(claim._replace(op=">"), claim._replace(op="<"))
        elif not self.scope.evident(claim):
            rule = self._rule(claim)
            if not (self.lines and self.lines[-1].claim == claim):  # it was learnt on the way
                self._know(claim, rule)

    def _either(self, *options: Relation) -> Relation:
        for option in sorted(options, key=self.scope.evident, reverse=True):
            if self._attempt(self._show, option):
                return option
        raise Stuck(options[0])

    def _attempt(self, work: Callable[[Relation], object], claim: Relation) -> bool:
        """What fails leaves no line behind."""
        scope, count = self.scope, len(self.lines)
        with suppress(Stuck):
            work(claim)
            return True
        self.scope, self.lines[count:] = scope, []
        return False

    def _define(self, *terms: Term) -> None:
        while True:
            try:
                return self.scope.require_defined(*terms)
            except NotEstablished as missing:
                self._spend(missing.options[0])
                self._either(*missing.options)

    def _spend(self, claim: Relation) -> None:
        self.weighings += 1
        if self.weighings > _MAX_WEIGHINGS:
            raise Stuck(claim)

    def _rule(self, claim: Relation) -> Rule:
        if self.scope.evident(claim):
            return evident_rule(self.scope, claim)
        if not claim.variables and (bits := least_precision(claim, {}, self.clock)):
            return Enclose(bits, ())
        for use in standard_facts(claim, self.algebra):
            if self._attempt(lambda _: self._guarded(use), claim):  # noqa: B023 - called at once
                return use
        self._spend(claim)
        if halves := _around_root(claim):
            with suppress(Stuck):
                return self._combined(claim, 0)
            return self._guarded(by_squares(*halves))
        if claim.op != "=":
            return self._combined(claim, _MAX_PRODUCTS)
        with suppress(Stuck):
            return self._combined(claim, _MAX_PRODUCTS)
        self._show(claim._replace(op=">="))
        self._show(claim._replace(op="<="))
        return evident_rule(self.scope, claim)

    def _guarded(self, use: Use) -> Use:
        for guard in reversed(LIBRARY[use.name][0].hypotheses):
            self._show(guard.substitute(use.at))
        return use

    def _combined(self, claim: Relation, most: int) -> Combine:
        goal, facts, gaps = self._gap(claim.gap, self._either), [], []
        for fact in self._facts():
            try:
                gaps.append(self._gap(fact.relation.gap, self._evident))
                facts.append(fact)
            except Stuck:
                continue
        scales = Scales(
            [gap.polynomial for gap in gaps],
            [fact.relation.signs for fact in facts],
            list(map(self.scope.signs, self.algebra.atoms)),
            self.clock.tick,
        )
        if (found := scales.weigh(goal.polynomial, claim.signs, 2, most)) is None:
            raise Stuck(claim)
        return self._written(goal, found, facts, gaps)

    def _gap(self, term: Term, choose: Callable[[Relation, Relation], Relation]) -> Cleared:
        """`choose` says which sign a divisor has."""
        top, bottom = self.algebra.form(term)
        scale: Rational = 1
        side, divisors, waiting = 1, [], list(bottom.items())
        for factor, power in waiting:
            own, below = self.algebra.form(divisor := self.algebra.divisors[factor])
            divisors.append((divisor, power))
            waiting += [(inner, power * times) for inner, times in below.items()]
            scale *= fmpq(*own[min(own)].as_integer_ratio()) ** power
            if power % 2:
                sign = choose(Relation(divisor, ">", ZERO), Relation(divisor, "<", ZERO))
                side *= 1 if sign.op == ">" else -1
        if (side < 0) == (scale < 0):
            return cleared({_packed(m): top[m] for m in top}, scale, tuple(divisors))
        return cleared({_packed(m): -top[m] for m in top}, -scale, tuple(divisors))

    def _evident(self, *options: Relation) -> Relation:
        if (found := next(filter(self.scope.evident, options), None)) is None:
            raise Stuck(options[0])
        return found

    def _facts(self) -> Iterator[_Fact]:
        """Those in scope, and what standard facts say of each root, abs, min and max."""
        known = self.scope.facts
        yield from [_Fact(known[label], label) for label in known if known[label].op != "!="]
        for atom in self.algebra.atoms:
            for name in self._about(atom) if atom.args else ():
                at = dict(zip("xy", atom.args, strict=False))
                if (relation := LIBRARY[name][0].claims[0].substitute(at)) not in known.values():
                    yield _Fact(relation, Use(name, 1, at))

    def _about(self, atom: Term) -> tuple[str, ...]:
        if not is_call(atom, *PIECES):
            return ("sqrt-square",) if is_call(atom, "sqrt") else ()
        values = [name for case, name in cases_of(atom) if self.scope.evident(case)]
        return (values[0],) if values else PIECES[atom.name][:2]

    def _written(
        self, goal: Cleared, found: Weighed, facts: list[_Fact], gaps: list[Cleared]
    ) -> Combine:
        for sign in found.needs:
            if sign.reason:
                claim = Relation(self.algebra.atoms[sign.place], sign.op, ZERO)
                if not self.scope.evident(claim):
                    self._know(claim, self._written(Cleared({}), sign.reason, facts, gaps))
        groups: dict[tuple[tuple[int, ...], Powers], list[tuple[Fraction, Powers]]] = {}
        for each, weight in found.products:
            scale, powers = self.unknowns.multiplier(each, weight, goal, gaps)
            above = tuple([pair for pair in powers if pair[1] > 0])
            above += ((self.unknowns.term(each.square), 2),) if each.square else ()
            below = tuple([pair for pair in powers if pair[1] < 0])
            groups.setdefault((each.facts, below), []).append((scale, above))
        products = []
        for (positions, below), parts in groups.items():
            labels = tuple([self._label(facts[position]) for position in positions])
            for times in _multipliers(parts, below):
                if below:
                    self._define(times)
                products.append(Product(times, labels))
        return Combine(tuple(products))

    def _label(self, fact: _Fact) -> str:
        if isinstance(fact.source, str):
            return fact.source
        stated = (label for label, each in self.scope.facts.items() if each == fact.relation)
        return next(stated, None) or self._know(fact.relation, self._guarded(fact.source))


@lru_cache(1 << 12)
def _packed(monomial: algebra.Monomial) -> int:
    return sum([doubled // 2 * unknown(atom) for atom, doubled in monomial])


def _multipliers(parts: list[tuple[Fraction, Powers]], below: Powers) -> list[Term]:
    """Those that share their divisors become one fraction."""
    if len(parts) == 1 or not below:
        return [
            product(scale, above + below) if above or below else short_number(scale)
            for scale, above in parts
        ]
    common = lcm(*[scale.denominator for scale, _ in parts])
    top = total([product(scale * common, above) for scale, above in parts])
    return [product(Fraction(1, common), [(top, 1), *below])]


def _around_root(claim: Relation) -> tuple[Term, str, Term] | None:
    """The claim, with the one summand that a square root multiplies alone on its side."""
    if claim.op == "=" or claim.gap.is_total:
        return None
    summands = list(_summands(claim.gap, 1))
    roots = [(root, each) for each in summands for root in _roots(each[0])]
    counts = Counter([root for root, _ in roots])
    if (lone := next((each for root, each in roots if counts[root] == 1), None)) is None:
        return None
    summands.remove(lone)
    rest = [term if side != lone[1] else -term for term, side in summands]
    rest.sort(key=lambda each: each.op == "neg")
    op = "<=" if 0 in claim.signs else "<"
    return (total(rest), op, lone[0]) if lone[1] > 0 else (lone[0], op, total(rest))


def _summands(term: Term, side: int) -> Iterator[tuple[Term, int]]:
    if term.op == "neg":
        yield from _summands(term.args[0], -side)
    elif term.op == "add":
        for arg in term.args:
            yield from _summands(arg, side)
    elif term != ZERO:
        yield term, side


def _roots(term: Term) -> list[Term]:
    if term.op in ("mul", "div"):
        return _roots(term.args[0]) + _roots(term.args[1])
    return [term] if is_call(term, "sqrt") else []
