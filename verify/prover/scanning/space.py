"""Places points within the limits of a statement's variables, and judges them."""

from math import inf, isfinite
from typing import NamedTuple

import numpy as np
from flint import arb

from ...kernel.errors import TooLarge
from ...kernel.terms import Statement, Term
from ...values import short_number
from ..numeric import fraction
from ..plain import Number, Tests, evaluator, is_exact, whole
from .floats import NOISE, POINTS, ROUNDING, Columns, Floats, margins, values
from .limits import LOWER, Axis, arranged
from .short import UNGUIDED, exactly, range_of, short_column, whole_limit

_WEAK = {"<": "<=", ">": ">="}
_SHORT_BITS = 24
_AMPLE = np.ones(POINTS)


class Exact(NamedTuple):
    numbers: dict[str, Number]
    terms: dict[str, Term]


class Space:
    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.axes, self.tested = arranged(statement)
        self.may_be_negative = not all(each.fixed or each.solution for each in self.axes)

    def short_columns(self) -> list[Floats]:
        """Within the fixed limits."""
        count = len(self.axes)
        return [short_column(a.fixed, a.whole, n, count) for n, a in enumerate(self.axes)]

    def nearest(self, wishes: Floats) -> Columns:
        """Each variable takes its wish, or else the moving limit that is in the way."""
        columns: dict[str, Floats] = {}
        for axis, wish in zip(self.axes, wishes, strict=True):
            if axis.solution:
                wish = _solved(axis.solution, axis.whole, columns)
            elif axis.moving:
                low, high = _ends(axis, columns, None, None)
                kept = wish if low is None else np.fmax(wish, low)
                kept = kept if high is None else np.fmin(kept, high)
                wish = np.where(UNGUIDED, wish, kept) if self.may_be_negative else kept
            columns[axis.name] = wish
        return columns

    def between(self, growths: Floats) -> Columns:
        """A growth near 0 puts a variable on its lower limit, and a huge one on its upper."""
        columns: dict[str, Floats] = {}
        for axis, growth in zip(self.axes, growths, strict=True):
            if axis.solution:
                columns[axis.name] = _solved(axis.solution, axis.whole, columns)
                continue
            least, most, _ = range_of(axis.fixed, axis.whole)
            low, high = _ends(
                axis, columns, least if least > -inf else None, most if most < inf else None
            )
            if low is None and high is None:
                column = growth - 1 / growth
            elif low is None or high is None:
                end: Floats = high if low is None else low
                step = growth * (abs(end) + (end == 0))
                column = end - step if low is None else end + step
            else:
                column = (low + high * growth) / (1 + growth)
            columns[axis.name] = np.rint(column) if axis.whole else column
        return columns

    def room(self, columns: Columns) -> Floats:
        """The least margin of the hypotheses. It is positive where they all seem to hold."""
        least = _AMPLE
        for each in self.tested:
            margin = margins(each, columns) + (NOISE if 0 in each.signs else -NOISE)
            least = np.minimum(least, margin)
        return least

    def slack(self, columns: Columns) -> Floats:
        """The least margin of the claims. It is negative where one seems to fail."""
        least = _AMPLE
        for each in self.statement.claims:
            margin = margins(each, columns) + (NOISE if 0 in each.signs else -ROUNDING / 10)
            least = np.minimum(least, margin)
        return least

    def table(self, columns: Columns) -> Floats:
        """A row for each variable, and a column for each point."""
        return np.array([columns[axis.name] for axis in self.axes])

    def exact(self, floats: list[float]) -> Exact | None:
        """The point that the floats stand for, unless it is too long to write."""
        if not all(map(isfinite, floats)):
            return None
        numbers: dict[str, Number] = {}
        terms: dict[str, Term] = {}
        for axis, value in zip(self.axes, floats, strict=True):
            number, term = exactly(value)
            if form := axis.solution or _touched(axis, numbers, value, number):
                number = evaluator(form)(numbers)
                try:
                    term = (
                        short_number(fraction(number))
                        if is_exact(number)
                        else form.substitute(terms)
                    )
                except TooLarge:
                    return None
            if axis.whole and whole(number) is None:  # every large float is an integer
                return None
            numbers[axis.name], terms[axis.name] = number, term
        return Exact(numbers, dict(sorted(terms.items())))

    def fails_at(self, floats: list[float], by_a_tie: bool = True) -> bool:
        """Whether it looks like a counterexample in more precise arithmetic too."""
        _, hypotheses, claims = self.statement
        if not by_a_tie:
            claims = tuple(each._replace(op=_WEAK.get(each.op, each.op)) for each in claims)
        point = self.exact(floats)
        if point is None:
            return False
        return Tests(claims).break_at(point.numbers) and Tests(hypotheses).hold(point.numbers)


def _solved(solution: Term, is_whole: bool, columns: Columns) -> Floats:
    """NaN where it ought to be an integer, and is not."""
    column = values(solution, columns)
    if not column.shape:
        column = np.full(POINTS, column)
    if is_whole:
        nearest = np.rint(column)
        column = np.where(abs(column - nearest) <= ROUNDING * abs(column), nearest, np.nan)
    return column


def _ends(
    axis: Axis, columns: Columns, low: Floats | None, high: Floats | None
) -> tuple[Floats | None, Floats | None]:
    for term, side, strict in axis.moving:
        end = values(term, columns)
        end = whole_limit(end, side, strict) if axis.whole else end
        if side == LOWER:
            low = end if low is None else np.fmax(low, end)
        else:
            high = end if high is None else np.fmin(high, end)
    return low, high


def _touched(axis: Axis, earlier: dict[str, Number], value: float, number: Number) -> Term | None:
    """The limit that a variable is on, if its value is too long to be meant as it stands."""
    if axis.whole or number.height_bits() < _SHORT_BITS:
        return None
    for term, _, strict in axis.fixed + axis.moving:
        if not strict and abs(arb(evaluator(term)(earlier)) - value) <= NOISE * abs(value):
            return term
    return None
