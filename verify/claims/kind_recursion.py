"""Equations (34) and (35) for given numbers, in exact arithmetic."""

from fractions import Fraction

from ..claim import NAME, Claim, Keys
from ..errors import InputError
from ..keys import Key, exact_term, integer, rational
from ..result import Result


def _start_class(value: object) -> int:
    if (exact := rational(value)) not in (0, 1):
        raise InputError(f"expected 0 or 1, not {exact_term(value)}")
    return int(exact)


def _delta(value: object) -> Fraction:
    if not (delta := rational(value)):
        raise InputError("(34) and (35) divide by delta, so it cannot be 0")
    return delta


KEYS = Keys(
    Key("delta", "the probability of changing class, a rational number", _delta, required=True),
    Key("eps", "what the planting adds to it: p or p + q*sqrt(r)", exact_term, required=True),
    Key("horizon", "T, the number of rounds", integer(0), required=True),
    Key("start_class", "the class of the start state, 0 or 1", _start_class, 0),
    Key(
        "plays",
        "Q, the probability in each round of playing the planted pair: one number, T numbers, "
        "or a file with one number a line",
        lambda value: value,
        required=True,
        many=True,
    ),
    NAME,
)


def solve(claim: Claim) -> Result:
    from ..mdp.recursion_checks import check_recursion

    return check_recursion(claim)


def restore(claim: Claim, stored: str) -> Result:
    from ..mdp.tabulating import confirm

    return confirm(solve(claim), stored)
