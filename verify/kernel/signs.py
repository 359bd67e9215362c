"""The sign tables. A set of signs holds every sign (-1, 0, 1) that a value may have."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, reduce

from .domains import whole_exponent
from .terms import ONE, Signs, Term

ANY: Signs = frozenset([-1, 0, 1])
POSITIVE: Signs = frozenset([1])
NEGATIVE: Signs = frozenset([-1])
NONNEGATIVE: Signs = frozenset([0, 1])
NULL: Signs = frozenset([0])
NO_SIGN: Signs = frozenset()


def sign_of(value: int | Fraction) -> Signs:
    return POSITIVE if (top := value.numerator) > 0 else NEGATIVE if top < 0 else NULL


@cache
def plus(left: Signs, right: Signs) -> Signs:
    if any(a * b < 0 for a in left for b in right):
        return ANY
    return frozenset(a or b for a in left for b in right)


@cache
def times(left: Signs, right: Signs) -> Signs:
    return frozenset(a * b for a in left for b in right)


def from_parts(term: Term, signs: Callable[[Term], Signs]) -> Signs:
    """The signs of a defined term, given the signs of its parts."""
    if term.op == "variable":
        return ANY
    match term.name if term.op == "call" else term.op, term.args:
        case "add", args:
            return reduce(plus, map(signs, args))
        case "neg", (inner,):
            return times(NEGATIVE, signs(inner))
        case "mul", (left, right):
            return times(signs(left), signs(right))
        case "div", (left, right):
            return times(signs(left), signs(right) - NULL)
        case "pow", (base, _) if (power := whole_exponent(term)) is not None:
            return frozenset(sign ** abs(power) for sign in signs(base))
        case "pow", (base, exponent) if signs(base) <= NONNEGATIVE:
            may_be_one = 0 in signs(base) and not signs(exponent) <= POSITIVE  # 0^0 is 1
            return signs(base) | POSITIVE if may_be_one else signs(base)
        case "sqrt", (inner,):
            return signs(inner) & NONNEGATIVE
        case "abs", (inner,):
            return frozenset(map(abs, signs(inner)))
        case "log" | "log2", (inner,):
            return signs(Term("add", (inner, -ONE)))
        case "exp" | "pi", _:
            return POSITIVE
    return ANY
