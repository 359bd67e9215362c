"""Turns a counterexample into the simplest one nearby. The kernel confirms each move."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import islice, permutations
from math import ceil, floor, inf, log10

from ..kernel.errors import KernelError
from ..kernel.points import Point
from ..kernel.terms import Statement
from .confirming import Counterexample, as_counterexample
from .numeric import fraction
from .plain import Number, evaluator, is_exact, rational
from .simple_points import USUAL, Choice, SimplePoints
from .workspace import Clock, OutOfTime

_WIDE_EFFORT, _WIDE_POINTS = 1_500, 400
_EFFORT = 6_000
_IRRATIONAL = 8.0
_PAIRED = 12  # how many values a variable tries while another is free to follow it
_MAX_DIGITS = 30


def among_simple_points(statement: Statement, clock: Clock) -> Counterexample | None:
    """A longer look than the first."""
    simple = SimplePoints(statement, clock)
    simple.effort = _WIDE_EFFORT
    seen = islice(simple.points(), _WIDE_POINTS)
    breaking = [found for found in seen if simple.claims.break_at(found.values)]
    breaking.sort(key=lambda found: _total(found.values))
    confirmed = (as_counterexample(statement, found.point(), clock) for found in breaking[:3])
    return next(filter(None, confirmed), None)


def simplest(statement: Statement, found: Counterexample, clock: Clock) -> Counterexample:
    with suppress(OutOfTime, KernelError):
        other = among_simple_points(statement, clock)
        if other and _total(_values(other.point)) < _total(_values(found.point)):
            found = other
        simple = SimplePoints(statement, clock)
        simple.effort = _EFFORT
        while simpler := next(_simpler(simple, found.point), None):
            found = simpler
    return found


def _simpler(simple: SimplePoints, point: Point) -> Iterator[Counterexample]:
    values = _values(point)
    for offered in _offers(point, values):
        if simple.effort <= 0:
            return
        for found in simple.points(offered):
            if _total(found.values) < _total(values) and simple.claims.break_at(found.values):
                simple.effort -= 100
                if confirmed := as_counterexample(simple.statement, found.point(), simple.clock):
                    yield confirmed


def _offers(point: Point, values: Mapping[str, Number]) -> Iterator[dict[str, Sequence[Choice]]]:
    """One variable moves, the most awkward first, and then two."""
    kept: dict[str, Sequence[Choice]] = {
        name: [Choice(value, None if is_exact(value) else point[name])]
        for name, value in values.items()
    }
    names = sorted(values, key=lambda name: -_cost(values[name]))
    ladders = {name: _ladder(values[name]) for name in names}
    below = {
        name: [each for each in ladders[name] if _cost(each.value) < _cost(values[name])]
        for name in names
    }
    yield from ({**kept, name: below[name]} for name in names if below[name])
    for name, other in permutations(names, 2):
        if below[name]:
            yield {**kept, name: below[name][:_PAIRED], other: ladders[other]}


def _ladder(value: Number) -> list[Choice]:
    """The usual numbers, round ones on the way to the value, and its roundings; simplest first."""
    centre, rungs = fraction(value), set[Fraction]()
    if centre:
        side, size = (1 if centre > 0 else -1), floor(_log(centre))
        powers = [*range(0, size, (1 + abs(size) // 20) * (1 if size > 0 else -1)), size, size + 1]
        rungs |= {side * lead * Fraction(10) ** power for lead in (1, 2, 5) for power in powers}
        for digits in range(int(min(_MAX_DIGITS, _digits(centre)))):
            place = Fraction(10) ** (size - digits)
            rungs |= {floor(centre / place) * place, ceil(centre / place) * place}
        rungs |= {side * lead * Fraction(10) ** size for lead in range(1, 10)}
        rungs |= {centre.limit_denominator(most) for most in (9, 99)}
    choices = {*USUAL, *(Choice(rational(each)) for each in rungs)}
    return sorted(choices, key=lambda each: (_cost(each.value), each.value))


def _values(point: Point) -> dict[str, Number]:
    return {name: evaluator(term)({}) for name, term in point.items()}


def _total(values: Mapping[str, Number]) -> float:
    return round(sum(map(_cost, values.values())), 9)


def _cost(value: Number) -> float:
    """About the digits that it takes to write, and the powers of ten that it is from 1."""
    if not is_exact(value):
        return _IRRATIONAL + (abs(_log(fraction(value))) if value != 0 else 0)
    return _exact_cost(*fraction(value).as_integer_ratio())


@lru_cache(1024)
def _exact_cost(top: int, bottom: int) -> float:
    if not (number := Fraction(top, bottom)):
        return 0
    written = _digits(number)
    if number.denominator > 1:
        written = min(written + 0.4, _log(Fraction(number.numerator * number.denominator)) + 1.1)
    return written + abs(_log(number)) + (0.2 if number < 0 else 0)


def _log(number: Fraction) -> float:
    return log10(abs(number.numerator)) - log10(number.denominator)


def _digits(number: Fraction) -> float:
    """The significant digits of its decimal expansion, which may not end."""
    scaled = abs(number) * 10 ** number.denominator.bit_length()
    if scaled.denominator > 1:
        return inf
    whole = scaled.numerator
    while whole % 10 == 0:
        whole //= 10
    return floor(log10(whole)) + 1
