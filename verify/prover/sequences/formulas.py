"""Formulas that a sequence might follow: guessed from its values, or read off a hypothesis."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from ...kernel.errors import KernelError
from ...kernel.terms import ONE, TWO, ZERO, Relation, Term, call, number, variable
from ..polynomials import coefficients, constant, is_zero, neatened, tidy
from ..solving import roots
from .instances import all_parts, levels

# A formula is a term in these, one for each argument.
ARGUMENTS = tuple(variable(f"#arg{axis}") for axis in range(4))
NEXT, PREVIOUS = variable("#next"), variable("#previous")
_STEP = variable("#step")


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
    uses = [p for p in dict.fromkeys(all_parts(body.gap)) if (p.op, p.name) == ("sequence", name)]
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


def offset(argument: Term, shift: int) -> Term:
    return argument + number(shift) if shift else argument


def following(step: Term, argument: Term, start: int, first: Term) -> Iterator[Term]:
    """Sequences that are `first` at `start`, and `step` of their previous value after that."""
    row = coefficients(step, PREVIOUS)
    if len(row) != 2 or any(PREVIOUS.name in each.variables for each in row):
        if argument.name not in step.variables:
            yield Term("iterate", (first, offset(argument, -start), step), PREVIOUS.name)
        return
    added, factor = map(tidy, row)
    if argument.name not in added.variables | factor.variables:
        if factor == ONE:
            yield neatened(first + added * offset(argument, -start))
        else:
            rest = tidy(added / (ONE - factor))
            yield _plus(rest, geometric(first - rest, factor, argument, start))
        return

    def over(op: str, body: Term, end: Term) -> Term:
        return Term(op, (number(start + 1), end, body.substitute({argument.name: _STEP})), "#step")

    if factor == ONE:
        yield _plus(first, over("sum", added, argument))
        return
    is_steady = argument.name not in factor.variables
    grown = factor ** offset(argument, -start) if is_steady else over("prod", factor, argument)
    total = first if added == ZERO else _plus(first, over("sum", added / grown, argument))
    yield _scaled(total, grown)


def _plus(left: Term, right: Term) -> Term:
    if right.op == "mul" and (constant(right.args[0]) or 0) < 0:
        right = -_scaled(tidy(-right.args[0]), right.args[1])
    return right if left == ZERO else left if right == ZERO else left + right


def _scaled(scale: Term, term: Term) -> Term:
    return term if scale == ONE else scale * term


def geometric(first: Term, ratio: Term, argument: Term, start: int) -> Term:
    if is_zero(first) or ratio == ONE:
        return tidy(first)
    if ratio == ZERO:
        return ZERO
    options = [(tidy(first), offset(argument, -start))]
    if 0 < start < 30:
        options.insert(0, (tidy(first / ratio ** number(start)), argument))
    written = [_scaled(scale, ratio**power) for scale, power in options]
    return min(written, key=lambda term: len(str(term)))


def guesses(argument: Term, values: Mapping[int, Term]) -> Iterator[Term]:
    """Simple ways to go on from the last of these values."""
    end = max(values)
    last = values[end]
    yield last
    if (before := values.get(end - 1, last)) != last:
        yield neatened(last + tidy(last - before) * offset(argument, -end))
        if constant(before) and constant(last):
            yield geometric(last, tidy(last / before), argument, end)
            yield tidy(ONE / (ONE / last + (ONE / last - ONE / before) * offset(argument, -end)))
    shift = max(0, 1 - min(values))
    position, there = offset(argument, shift), number(end + shift)
    yield from (tidy(last * (position / there) ** number(power)) for power in (-1, 1, -2, 2))
    yield neatened(last + offset(argument, -end))
    yield neatened(last - offset(argument, -end))
    for ratio in (ONE / TWO, TWO, ONE / number(10), number(10)):
        yield geometric(last, ratio, argument, end)
    yield tidy(last * call("sqrt", there)) / call("sqrt", position)
