"""Exact points: an example that meets the hypotheses, or a counterexample.

A variable with no closed form is a `Root`. The point's other values may mention it, and all that
is shown of them is shown on the root's whole interval.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import ceil, floor
from typing import NamedTuple

from .domains import fixed_exponent
from .elementary import Interval
from .enclosure import Enclosure, Undefined, Unresolved, indices, interval_signs
from .errors import Rejected
from .limits import MAX_PRECISION_BITS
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
    place = _Place({}, constants)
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
        if violation := place.violation(claim.substitute(point), indices):
            return violation._replace(claim=claim)
    raise Rejected("no claim is shown to fail at the point")


def _equation(statement: Statement, root: Root) -> Relation:
    equations = {n: each for n, each in enumerate(statement.hypotheses, 1) if each.op == "="}
    if root.solves not in equations:
        raise Rejected(f"{root.name} must solve an equation, and hypothesis {root.solves} is none")
    return equations[root.solves]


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

    def violation(self, claim: Relation, given: Sequence[Term]) -> Violation | None:
        if claim.is_general:
            with suppress(Rejected):
                for index in given[:1] or self._span(claim) or ():
                    body = self._at(claim, index)
                    if body is not None and (found := self.violation(body, given[1:])):
                        return found._replace(indices=(index, *found.indices))
            return None
        try:
            with suppress(Unresolved):
                return Violation(claim, None) if self.meets(claim.negated()) else None
        except Undefined as undefined:
            return Violation(claim, undefined)
        for part in claim.gap.subterms():
            if part.op == "series":
                converges = Term("converges", part.args, part.name)
                if self.is_proved(Relation(converges, "<=", ZERO)):
                    return Violation(claim, Undefined(part, "it does not converge"))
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
