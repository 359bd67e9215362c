"""Exact points: an example that meets the hypotheses, or a counterexample.

A variable with no closed form is a `Root`. The point's other values may mention it, and all that
is shown of them is shown on the root's whole interval.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import ceil, floor
from typing import NamedTuple

from .domains import exponents_of, fixed_exponent
from .elementary import Interval
from .enclosure import Enclosure, Undefined, Unresolved, indices, interval_signs
from .errors import Rejected
from .indices import all_parts, quantified
from .limits import MAX_PRECISION_BITS, Budget
from .records import Root
from .scope import Scope
from .terms import (
    BINDERS,
    ONE,
    RANGED,
    ZERO,
    Relation,
    Signs,
    Statement,
    Term,
    call,
    number,
    opened,
    parameters,
    variable,
)

Point = Mapping[str, Term]
_PRECISIONS = (64, 512, MAX_PRECISION_BITS)


class Violation(NamedTuple):
    claim: Relation
    undefined: Undefined | None  # None if both sides have values, and the relation is false
    indices: tuple[Term, ...] = ()  # where a general claim fails


def confirm_example(
    statement: Statement, point: Point, constants: Scope, roots: Sequence[Root] = ()
) -> "_Place":
    """`constants` holds proved facts without variables, which can settle an exact tie."""
    unknowns = [root.name for root in roots]
    arities = dict.fromkeys(statement.variables, 0) | statement.sequences
    given = [(name, len(parameters(value)[0])) for name, value in point.items()]
    if sorted(given + [(name, 0) for name in unknowns]) != sorted(arities.items()):
        wanted = [
            f"{name} of {n} argument(s)" if n else name for name, n in sorted(arities.items())
        ]
        raise Rejected(f"the point must give exactly: {', '.join(wanted)}")
    for name, value in point.items():
        if value.sequences or not value.variables.issubset(unknowns):
            raise Rejected(f"the value of {name} is not a number: {value}")
    facts = constants.recording(constants.consulted)
    facts.variables |= frozenset(unknowns)  # so that no index is taken for a root
    place = _Place({}, facts)
    for root in roots:
        place = place.with_root(root, _equation(statement, root).substitute(point))
    for name in sorted(statement.variables):
        place.signs(value := point.get(name, variable(name)))
        if name in statement.integers:
            low, high = place.interval(value)
            if low != high or low.denominator != 1:
                raise Rejected(f"the value of {name} is not an integer: {value}")
    for hypothesis in statement.hypotheses:
        if not place.meets(hypothesis.substitute(point)):
            raise Rejected(f"the point is not shown to meet the hypothesis {hypothesis}")
        if not place.has_whole_arguments(hypothesis, point):
            raise Rejected(f"an argument of a sequence may be a fraction in {hypothesis}")
    return place


def confirm_counterexample(
    statement: Statement,
    point: Point,
    constants: Scope,
    roots: Sequence[Root] = (),
    indices: Sequence[Term] = (),
) -> Violation:
    """The first claim that is certainly false or undefined at a point that meets the hypotheses.

    A general claim is tried at `indices`, and past those at each index of a finite range.
    """
    place = confirm_example(statement, point, constants, roots)
    for claim in statement.claims:
        if violation := place.violation(claim, point, indices):
            return violation._replace(claim=claim)
    raise Rejected("no claim is shown to fail at the point")


def _equation(statement: Statement, root: Root) -> Relation:
    equations = {n: each for n, each in enumerate(statement.hypotheses, 1) if each.op == "="}
    if root.solves not in equations:
        raise Rejected(f"{root.name} must solve an equation, and hypothesis {root.solves} is none")
    return equations[root.solves]


class _Entries(Enclosure):
    """Where the term that gives a sequence is undefined, the sequence still has some value."""

    def __init__(self, box: Mapping[Term, Interval], budget: Budget, point: Point) -> None:
        super().__init__(box, MAX_PRECISION_BITS, budget)
        self.point, self.in_entry = point, False

    def is_undefined(self, term: Term) -> bool:
        try:
            self(term)
        except Rejected as fault:
            return isinstance(fault, Undefined) and not self.in_entry
        return False

    def _evaluate(self, term: Term) -> Interval:
        if term.op == "variable" and term.name in self.point:
            return self(self.point[term.name])
        if term.op != "sequence":
            return super()._evaluate(term)
        for arg in term.args:
            self(arg)
        self.in_entry = True
        value = self(term.substitute(self.point))
        self.in_entry = False
        return value


class _Place:
    """A box, and facts that hold together at some point of it."""

    def __init__(self, box: Mapping[Term, Interval], facts: Scope) -> None:
        self.box, self.facts = box, facts
        self._enclosures = {
            bits: Enclosure(box, bits, facts.algebra.budget) for bits in _PRECISIONS
        }

    def interval(self, term: Term, bits: int = MAX_PRECISION_BITS) -> Interval:
        return self._enclosures[bits](term)

    def is_proved(self, relation: Relation) -> bool:
        with suppress(Rejected):
            self.facts.require(relation, "")
            return True
        return False

    def meets(self, relation: Relation) -> bool:
        if not relation.is_general:
            # A sum may be too long to evaluate.
            if any(p.op in RANGED for p in relation.gap.subterms()) and self.is_proved(relation):
                return True
            try:
                return self.signs(relation.gap) <= relation.signs
            except Unresolved:
                if self.is_proved(relation):
                    return True
                raise
        if self.is_proved(relation):
            return True
        span = self._span(relation)
        return span is not None and all(
            body is None or self.meets(body) for body in (self._at(relation, each) for each in span)
        )

    def has_whole_arguments(self, relation: Relation, point: Point) -> bool:
        """An author's sequence has integer arguments, and 2^k is one only if k >= 0."""
        if not (relation.left.sequences or relation.right.sequences):
            return True
        for bound, part in all_parts(relation, self.facts.variables.union(point)):
            arguments = part.args if part.op == "sequence" else ()
            for exponent in [each for arg in arguments for each in exponents_of(arg)]:
                wanted = Relation(exponent, ">=", ZERO)
                guards = [guard.substitute(point) for index in bound for guard in index.guards]
                if not (
                    self.facts.assuming_all("@", guards).evident(wanted.substitute(point))
                    or self.meets(quantified(bound, wanted).substitute(point))
                ):
                    return False
        return True

    def violation(self, claim: Relation, point: Point, given: Sequence[Term]) -> Violation | None:
        there = claim.substitute(point)
        if claim.is_general:
            with suppress(Rejected):
                for index in given[:1] or self._span(there) or ():
                    if self._at(there, index) is not None and (
                        found := self.violation(opened(claim, index).body, point, given[1:])
                    ):
                        return found._replace(indices=(index, *found.indices))
            return None
        if not self.has_whole_arguments(claim, point):
            return None
        try:
            with suppress(Unresolved):
                return Violation(claim, None) if self.meets(there.negated()) else None
        except Undefined as undefined:
            entries = _Entries(self.box, self.facts.algebra.budget, point)
            is_own = not claim.gap.sequences or entries.is_undefined(claim.gap)
            return Violation(claim, undefined) if is_own else None
        for part in claim.gap.subterms():
            if part.op == "series":
                series = part.substitute(point)
                converges = Term("converges", series.args, series.name)
                if self.is_proved(Relation(converges, "<=", ZERO)):
                    return Violation(claim, Undefined(series, "it does not converge"))
        return None

    def _span(self, general: Relation) -> list[Term] | None:
        """Integers that include all those in its range, if that has two ends."""
        integer, guards, _ = opened(general, variable("@"))
        if not integer or [guard.op[0] for guard in guards] not in (["<", "<"], [">", ">"]):
            return None
        low, high = (guards[0].left, guards[1].right)[:: 1 if "<" in guards[0].op else -1]
        first, last = self.interval(low, _PRECISIONS[1])[0], self.interval(high, _PRECISIONS[1])[1]
        self.facts.algebra.budget.spend(len(span := indices(ceil(first), floor(last))))
        return list(map(number, span))

    def _at(self, general: Relation, index: Term) -> Relation | None:
        """Its body there, or None if the index is not one of its range."""
        self.facts.algebra.budget.spend(general.left.size)
        integer, guards, body = opened(general, index)
        low, high = self.interval(index, _PRECISIONS[0])
        if integer and (low != high or low.denominator != 1):
            return None
        for guard in guards:
            if (signs := self.signs(guard.gap)).isdisjoint(guard.signs):
                return None
            if not signs <= guard.signs:
                raise Unresolved(f"the bounds do not show whether {guard}")
        return body

    def signs(self, term: Term) -> Signs:
        """The signs at that point. Raises unless the term is shown defined on the whole box."""
        for bits in _PRECISIONS:
            try:
                signs = interval_signs(self.interval(term, bits))
            except Unresolved:
                if bits == _PRECISIONS[-1]:
                    raise
                continue
            # Having an interval, the term is defined, so its normal form can be believed.
            signs = signs if len(signs) == 1 else signs & self.facts.signs(term)
            if len(signs) == 1:
                break
        return signs

    def with_root(self, root: Root, equation: Relation) -> "_Place":
        """The intermediate value theorem."""
        low, high = fixed_exponent(root.low), fixed_exponent(root.high)
        if low is None or high is None or low >= high:
            raise Rejected(f"the ends of {root.name} must be rational numbers, in order")
        first, last = (equation.gap.substitute({root.name: end}) for end in (root.low, root.high))
        if 1 in self.signs(first * last):
            raise Rejected(f"the sides of {equation} are not shown to cross between the ends")
        wider = _Place({**self.box, variable(root.name): (low, high)}, self.facts)
        wider.signs(equation.gap)
        for part in equation.gap.subterms():
            if root.name in part.variables:
                wider.require_continuous(part)
        return _Place(wider.box, self.facts.assuming(f"#{root.name}", equation))

    def require_continuous(self, term: Term) -> None:
        """In its arguments. kl and a real power must keep off the edges of their domains."""
        match term.name if term.op == "call" else term.op, term.args:
            case op, _ if op in ("floor", "ceil", "if", *BINDERS):
                raise Rejected(f"{term} may jump, so a change of sign shows no root")
            case "kl", (p, _):
                self.signs(call("log", p * (ONE - p)))
            case "pow", (base, exponent) if fixed_exponent(exponent) is None:
                self.signs(call("log", base))
