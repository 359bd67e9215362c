"""Solves an equation numerically, where its gap changes sign."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import pairwise

from flint import arb

from ..kernel.terms import Term
from .plain import Number, evaluator, rational, sign
from .workspace import count_work

_SHARES = [Fraction(each) for each in ("1e-12", "1e-6", "1e-3", "0.03", "0.1", "0.2", "0.3", "0.4")]
_LARGE = [
    Fraction(each) for each in ("1.5", "2", "3", "5", "10", "30", "1e2", "1e4", "1e7", "1e12")
]
_POSITIVE = [*_SHARES, Fraction(1, 2), *(1 - each for each in _SHARES), Fraction(1), *_LARGE]
_GRID = [rational(each) for each in (Fraction(0), *_POSITIVE, *(-each for each in _POSITIVE))]
_HALVINGS, _SECANTS = 40, 6


def crossings(gap: Term, name: str, others: Mapping[str, Number]) -> list[Number]:
    """Values of the variable at which the gap is 0 to the working precision, in rising order."""
    evaluate = evaluator(gap)
    count_work(gap.size / 6)

    def at(value: Number) -> Number:
        return arb(evaluate({**others, name: value}))

    def solutions() -> Iterator[Number]:
        # A gap such as kl(p, q) - 1e-9 is negative only very near another variable.
        near = [arb(others[each]).mid() for each in sorted(gap.variables - {name})]
        grid = sorted([*map(arb, _GRID), *[each for each in near if each.is_finite()]])
        signed = [(x.mid(), found) for x in grid if (found := sign(at(x))) is not None]
        for (low, first), (high, last) in pairwise(signed):
            if first == 0:
                yield low
            elif first == -last:
                for _ in range(_HALVINGS):
                    middle = ((low + high) / 2).mid()
                    low, high = (middle, high) if sign(at(middle)) == first else (low, middle)
                for _ in range(_SECANTS):
                    if (rise := at(high) - at(low)) != 0:
                        low, high = high, (high - at(high) * (high - low) / rise).mid()
                yield high

    balls = (arb(x, abs(x) * 1e-60) for x in solutions())
    return [each for each in balls if sign(at(each)) == 0]  # a pole changes the sign too
