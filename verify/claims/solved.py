"""What counts as an answer to `solve`, whether it is new or stored."""

from dataclasses import replace

from ..kernel.terms import BINDERS, Term
from ..result import Result
from ..values import Formula, value_of


def is_closed_form(target: Term, form: Term) -> bool:
    """It has no sum, and a sequence that is solved for appears at other indices only."""
    return not any(
        part.op in BINDERS or part == target or _is_neighbour(part, target)
        for part in form.subterms()
    )


def _is_neighbour(part: Term, target: Term) -> bool:
    """Such as a(n - 1) of a(n)."""
    if target.op != "sequence" or (part.op, part.name) != (target.op, target.name):
        return False
    pairs = zip(part.args, target.args, strict=True)
    return any(one != other and one.variables & other.variables for one, other in pairs)


def with_closed_form(result: Result, form: Term) -> Result:
    value = Formula(form) if form.names else value_of(form)
    return replace(result, values={"closed_form": value})
