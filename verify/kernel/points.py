"""Exact points: an example that meets the hypotheses, or a counterexample.

A variable with no closed form is a `Root`. The point's other values may mention it, and all that
is shown of them is shown on the root's whole interval.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .domains import fixed_exponent
from .elementary import Interval
from .enclosure import Enclosure, Undefined, Unresolved, interval_signs
from .errors import Rejected
from .limits import MAX_PRECISION_BITS
from .records import Root
from .scope import Scope
from .terms import ONE, Relation, Signs, Statement, Term, call, variable

Point = Mapping[str, Term]
_PRECISIONS = (64, 512, MAX_PRECISION_BITS)


class Violation(NamedTuple):
    claim: Relation
    undefined: Undefined | None  # None if both sides have values, and the relation is false


def confirm_example(
    statement: Statement, point: Point, constants: Scope, roots: Sequence[Root] = ()
) -> "_Place":
    """`constants` holds proved facts without variables, which can settle an exact tie."""
    unknowns = [root.name for root in roots]
    if sorted([*point, *unknowns]) != sorted(statement.variables):
        raise Rejected(f"the point must give exactly: {', '.join(sorted(statement.variables))}")
    for name, value in point.items():
        if not value.variables.issubset(unknowns):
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
        if not place.signs(hypothesis.substitute(point).gap) <= hypothesis.signs:
            raise Rejected(f"the point is not shown to meet the hypothesis {hypothesis}")
    return place


def confirm_counterexample(
    statement: Statement, point: Point, constants: Scope, roots: Sequence[Root] = ()
) -> Violation:
    """The first claim that is certainly false or undefined at a point that meets the hypotheses."""
    place = confirm_example(statement, point, constants, roots)
    for claim in statement.claims:
        try:
            if place.signs(claim.substitute(point).gap).isdisjoint(claim.signs):
                return Violation(claim, None)
        except Undefined as undefined:
            return Violation(claim, undefined)
        except Unresolved:
            continue
    raise Rejected("no claim is shown to fail at the point")


def _equation(statement: Statement, root: Root) -> Relation:
    equations = {n: each for n, each in enumerate(statement.hypotheses, 1) if each.op == "="}
    if root.solves not in equations:
        raise Rejected(f"{root.name} must solve an equation, and hypothesis {root.solves} is none")
    return equations[root.solves]


class _Place(NamedTuple):
    """A box, and facts that hold together at some point of it."""

    box: Mapping[Term, Interval]
    facts: Scope

    def interval(self, term: Term, bits: int = MAX_PRECISION_BITS) -> Interval:
        return Enclosure(self.box, bits, self.facts.algebra.budget)(term)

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
        wider = self._replace(box={**self.box, variable(root.name): (low, high)})
        wider.signs(equation.gap)
        for part in equation.gap.subterms():
            if root.name in part.variables:
                wider.require_continuous(part)
        return wider._replace(facts=self.facts.assuming(f"#{root.name}", equation))

    def require_continuous(self, term: Term) -> None:
        """In its arguments. kl and a real power must keep off the edges of their domains."""
        match term.name if term.op == "call" else term.op, term.args:
            case "floor" | "ceil", _:
                raise Rejected(f"{term} may jump, so a change of sign shows no root")
            case "kl", (p, _):
                self.signs(call("log", p * (ONE - p)))
            case "pow", (base, exponent) if fixed_exponent(exponent) is None:
                self.signs(call("log", base))
