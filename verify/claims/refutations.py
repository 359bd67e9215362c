"""Words a counterexample."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from ..kernel.enclosure import Enclosure
from ..kernel.errors import KernelError
from ..kernel.limits import Budget
from ..kernel.points import Point, Violation
from ..kernel.records import Root
from ..kernel.terms import Relation, Statement, Term, bit_size, number, opened, parameters, variable
from ..prover.confirming import Counterexample, Doubt
from ..prover.numeric import fraction
from ..prover.plain import evaluator, is_exact, values_at
from ..prover.polynomials import neatened
from ..prover.sequences.instances import is_indexed
from ..prover.workspace import OutOfTime
from ..result import Result
from ..values import (
    ClosedForm,
    Formula,
    Value,
    bounds,
    certified_decimal,
    contrasted,
    decimal_text,
    exact_text,
    short_number,
    value_of,
)
from .certificates import link_of

_ARITHMETIC = ("number", "add", "neg", "mul", "div", "pow", "call")
_SHORT_BITS = 32
_OPPOSITES = {"<": "at least", "<=": "above", ">": "at most", ">=": "below", "=": "other than"}


@dataclass(frozen=True)
class AtRoots:
    """The value of a term whose variables are known only to lie between two numbers."""

    term: Term
    roots: tuple[Root, ...]
    words: str

    def exact(self) -> str:
        return self.words

    def decimal(self) -> str:
        box = {
            variable(name): (bounds(low)[0], bounds(high)[1]) for name, low, high, _ in self.roots
        }
        return certified_decimal(lambda bits: Enclosure(box, bits, Budget())(self.term))

    def __str__(self) -> str:
        return self.words


def refuted(name: str, goal: Statement, found: Counterexample) -> Result:
    point: dict[str, Value] = {}
    for unknown, low, high, solves in found.roots:
        words = f"a solution of {goal.hypotheses[solves - 1]} between {low} and {high}"
        point[unknown] = AtRoots(variable(unknown), found.roots, words)
    point |= _values(found.point, found.roots)
    sides, cause = failure(found)
    indices = _indices(found.violation)
    step = link_of(goal, found.violation.claim, "refuted")
    where = f" at {point_text(point)}" if point else ""
    where += f", for {point_text(indices)}" if indices else ""
    return Result(
        name,
        "inequality",
        "refuted",
        values=indices | sides,
        steps=(step,),
        failed_step=step.label,
        counterexample=point,
        message=f"{step.label} fails{where}: {cause}",
    )


def doubt_text(doubt: Doubt) -> str:
    claim, point, unmet = doubt
    where = f" at {point_text(_values(point, ()))}" if point else ""
    if unmet is None:
        return f"{claim}. It seems to fail{where}, but that could not be confirmed"
    return f"{claim}. It seems to fail{where}, but that point is not shown to meet {unmet}"


def _values(point: Point, roots: tuple[Root, ...]) -> dict[str, Value]:
    """Variables come first. The key of a sequence names its arguments too."""
    values: dict[str, Value] = {}
    for name, term in sorted(point.items(), key=lambda each: each[1].op == "function"):
        if term.op == "function":
            arguments, body = parameters(term)
            values[f"{name}({', '.join(arguments)})"] = Formula(body)
        else:
            values[name] = _value(term, roots)
    return values


def _indices(violation: Violation) -> dict[str, Value]:
    claim, found = violation.claim, dict[str, Value]()
    for index in violation.indices:
        name = claim.left.name
        found[name], claim = _value(index, ()), opened(claim, variable(name)).body
    return found


def point_text(point: Mapping[str, Value]) -> str:
    return ", ".join(
        _sequence_text(name, value.term)
        if isinstance(value, Formula)
        else f"{name} = {_short_text(value)}"
        for name, value in point.items()
    )


def _sequence_text(head: str, body: Term) -> str:
    """A short table reads a(0) = 5, a(1) = 2, otherwise a(k) = 1/k."""
    name, _, arguments = head.removesuffix(")").partition("(")
    entries, rest = [], body
    while rest.op == "if" and rest.name == "=" and str(rest.args[0]) == arguments:
        entries.append(f"{name}({rest.args[1]}) = {rest.args[2]}")
        rest = rest.args[3]
    return ", ".join([*entries, f"{'otherwise ' if entries else ''}{head} = {rest}"])


def _short_text(value: Value) -> str:
    return str(short_number(value)) if isinstance(value, Fraction) else exact_text(value)


def failure(found: Counterexample) -> tuple[dict[str, Value], str]:
    """The two sides at the point, where they have values, and what is wrong in words."""
    claim, undefined, indices = found.violation
    for index in indices:
        claim = opened(claim, index).body
    if undefined:
        parts = (
            part for part in claim.gap.subterms() if part.substitute(found.point) == undefined.term
        )
        return {}, f"{next(parts, undefined.term)} is undefined: {undefined.cause}"
    if is_indexed(claim):
        return _long_sides(claim.substitute(found.point))
    left, right = (_side(term, found) for term in (claim.left, claim.right))
    if isinstance(left, AtRoots) or isinstance(right, AtRoots):
        left_text, right_text = (_within(left), _within(right))
    else:
        left_text, right_text = contrasted(left, right)
    return {"left": left, "right": right}, f"the left side is {left_text}, the right {right_text}"


def _side(term: Term, found: Counterexample) -> Fraction | ClosedForm | AtRoots:
    if not found.roots:
        numbers = values_at({name: found.point[name] for name in term.variables})
        if is_exact(value := evaluator(term)(numbers)):
            return fraction(value)
    return _value(term.substitute(found.point), found.roots)


def _long_sides(claim: Relation) -> tuple[dict[str, Value], str]:
    """A series has no bounds to print, and a long sum may have none within the limits."""
    with suppress(KernelError):
        left, right = value_of(claim.left), value_of(claim.right)
        left_text, right_text = contrasted(left, right)
        words = f"the left side is {left_text}, the right {right_text}"
        return {"left": left, "right": right}, words
    return {}, f"the left side is {_OPPOSITES[claim.op]} the right"


def _within(side: Value) -> str:
    text = decimal_text(side)
    return f"in {text}" if text.startswith("[") else text


def _value(term: Term, roots: tuple[Root, ...]) -> Fraction | ClosedForm | AtRoots:
    """An irrational one has its arithmetic carried out: 2*log(4), not 1*2*log(2/(1/2))."""
    if term.variables:
        return AtRoots(term, roots, str(term))
    if (rational := _rational(term)) is not None:
        return rational
    term = _folded(term)
    with suppress(KernelError, OutOfTime):
        term = min(term, neatened(term), key=lambda each: len(str(each)))
    with suppress(KernelError):
        return value_of(term)
    return ClosedForm(term)


def _rational(term: Term) -> Fraction | None:
    """The value, if exact arithmetic gives one. Which way an `if` goes may be an estimate."""
    if all(part.op in _ARITHMETIC for part in term.subterms()):
        return fraction(value) if is_exact(value := evaluator(term)({})) else None
    return None


def _folded(term: Term) -> Term:
    """With a number for each part that has a short rational value."""
    if not term.args or term.op not in _ARITHMETIC:
        return term
    if (value := _rational(term)) is not None and bit_size(value) < _SHORT_BITS:
        return number(value)
    return Term(term.op, tuple(map(_folded, term.args)), term.name)
