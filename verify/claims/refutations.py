"""Words a counterexample."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from ..kernel.enclosure import Enclosure
from ..kernel.errors import KernelError
from ..kernel.limits import Budget
from ..kernel.records import Root
from ..kernel.terms import Statement, Term, variable
from ..prover.confirming import Counterexample
from ..prover.polynomials import neatened
from ..prover.workspace import OutOfTime
from ..result import Result
from ..values import (
    ClosedForm,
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
    point |= {key: _value(term, found.roots) for key, term in found.point.items()}
    sides, cause = failure(found)
    step = link_of(goal, found.violation.claim, "refuted")
    where = f" at {point_text(point)}" if point else ""
    return Result(
        name,
        "inequality",
        "refuted",
        values=sides,
        steps=(step,),
        failed_step=step.label,
        counterexample=point,
        message=f"{step.label} fails{where}: {cause}",
    )


def point_text(point: Mapping[str, Value]) -> str:
    return ", ".join(f"{name} = {_short_text(value)}" for name, value in point.items())


def _short_text(value: Value) -> str:
    return str(short_number(value)) if isinstance(value, Fraction) else exact_text(value)


def failure(found: Counterexample) -> tuple[dict[str, Value], str]:
    """The two sides at the point, where they have values, and what is wrong in words."""
    claim, undefined, _ = found.violation
    if undefined:
        parts = (
            part for part in claim.gap.subterms() if part.substitute(found.point) == undefined.term
        )
        return {}, f"{next(parts, undefined.term)} is undefined: {undefined.cause}"
    left, right = (
        _value(term.substitute(found.point), found.roots) for term in (claim.left, claim.right)
    )
    if isinstance(left, AtRoots) or isinstance(right, AtRoots):
        left_text, right_text = (_within(left), _within(right))
    else:
        left_text, right_text = contrasted(left, right)
    return {"left": left, "right": right}, f"the left side is {left_text}, the right {right_text}"


def _within(side: Value) -> str:
    text = decimal_text(side)
    return f"in {text}" if text.startswith("[") else text


def _value(term: Term, roots: tuple[Root, ...]) -> Fraction | ClosedForm | AtRoots:
    """An irrational one has its arithmetic carried out: 2*log(4), not 1*2*log(2/(1/2))."""
    if term.variables:
        return AtRoots(term, roots, str(term))
    with suppress(KernelError):
        if isinstance(value := value_of(term), Fraction):
            return value
    with suppress(KernelError, OutOfTime):
        term = min(term, neatened(term), key=lambda each: len(str(each)))
    return ClosedForm(term)
