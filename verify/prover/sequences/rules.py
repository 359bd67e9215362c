"""Reads a definition or a recurrence off a hypothesis."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from ...kernel.errors import KernelError
from ...kernel.terms import ONE, ZERO, Relation, Term, variable
from ..indices import parts_of
from ..polynomials import constant, neatened, tidy
from ..solving import roots
from .instances import levels
from .solutions import PREVIOUS

# A formula is a term in these, one for each argument.
ARGUMENTS = tuple(variable(f"#arg{axis}") for axis in range(4))
NEXT = variable("#next")


class Rule(NamedTuple):
    """A hypothesis taken with equality, and solved for one value of a sequence."""

    value: Term  # in ARGUMENTS, and in PREVIOUS if it is a recurrence
    axis: int | None  # the argument along which it recurs


@lru_cache(1 << 10)
def rules(hypothesis: Relation, name: str) -> tuple[Rule, ...]:
    with suppress(KernelError):
        return tuple(_rules(hypothesis, name))
    return ()


def _rules(hypothesis: Relation, name: str) -> Iterator[Rule]:
    ranges, body = levels(hypothesis)
    indices = {index for index, _ in ranges}
    uses = [p for p in dict.fromkeys(parts_of(body.gap)) if (p.op, p.name) == ("sequence", name)]
    for use in uses:
        if (renaming := _inverse(use.args, indices)) is None:
            continue
        steps = {other: _step_back(use, other) for other in uses if other != use}
        marked = body.rewritten(Relation(use, "=", NEXT))
        axis = None
        if len(steps) == 1 and None not in steps.values():
            [(other, axis)] = steps.items()
            marked = marked.rewritten(Relation(other, "=", PREVIOUS))
        if name in marked.gap.names or (steps and axis is None):
            axis, marked = None, body._replace(left=_level(body.gap, name), right=ZERO)
        for value in _solutions(marked):
            if not (value := value.substitute(renaming)).variables & indices:
                yield Rule(value, axis)


def _inverse(args: Sequence[Term], indices: set[str]) -> dict[str, Term] | None:
    """The indices in terms of the arguments, where those are shifts of them."""
    found: dict[str, Term] = {}
    for argument, arg in zip(ARGUMENTS, args, strict=False):
        if len(own := arg.variables & indices) == 1:
            shift = tidy(arg - variable(min(own)))
            if not shift.variables & indices:
                found[min(own)] = argument if shift == ZERO else neatened(argument - shift)
    return found or None


def _step_back(use: Term, other: Term) -> int | None:
    shifts = [constant(a - b) for a, b in zip(use.args, other.args, strict=True)]
    is_step = shifts.count(Fraction(0)) == len(shifts) - 1 and 1 in shifts
    return shifts.index(Fraction(1)) if is_step else None


def _level(term: Term, name: str) -> Term:
    """As if the sequence had one value everywhere."""
    if (term.op, term.name) == ("sequence", name):
        return NEXT
    args = tuple(_level(arg, name) for arg in term.args)
    if term.op == "sum" and term.name not in args[2].variables:
        return (args[1] - args[0] + ONE) * args[2]
    return Term(term.op, args, term.name)


def _solutions(relation: Relation) -> Sequence[Term]:
    for side, other in ((relation.left, relation.right), (relation.right, relation.left)):
        if side == NEXT and NEXT.name not in other.variables:
            return [other]
    return [each for each in roots(relation.gap, NEXT.name) if NEXT.name not in each.variables]
