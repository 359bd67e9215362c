"""Words a counterexample."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction

from ..kernel.errors import KernelError
from ..kernel.terms import Statement, Term
from ..prover.confirming import Counterexample
from ..prover.polynomials import neatened
from ..prover.workspace import OutOfTime
from ..result import Result
from ..values import ClosedForm, Value, contrasted, exact_text, short_number, value_of
from .certificates import link_of


def refuted(name: str, goal: Statement, found: Counterexample) -> Result:
    point: dict[str, Value] = {key: _value(term) for key, term in found.point.items()}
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
    claim, undefined = found.violation
    if undefined:
        parts = (
            part for part in claim.gap.subterms() if part.substitute(found.point) == undefined.term
        )
        return {}, f"{next(parts, undefined.term)} is undefined: {undefined.cause}"
    left, right = (_value(term.substitute(found.point)) for term in (claim.left, claim.right))
    left_text, right_text = contrasted(left, right)
    return {"left": left, "right": right}, f"the left side is {left_text}, the right {right_text}"


def _value(term: Term) -> Fraction | ClosedForm:
    """An irrational one has its arithmetic carried out: 2*log(4), not 1*2*log(2/(1/2))."""
    with suppress(KernelError):
        if isinstance(value := value_of(term), Fraction):
            return value
    with suppress(KernelError, OutOfTime):
        term = min(term, neatened(term), key=lambda each: len(str(each)))
    return ClosedForm(term)
