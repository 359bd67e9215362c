"""Finds short rational numbers that meet linear conditions given in floats."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import inf

from ..simplex import loaded, optimum
from .leaves import simplest_fraction

_LARGEST = 500.0
_TOLERANCE = 1e-8
_NOISE = Fraction(1, 100_000)
_MAX_ITERATIONS = 1_000


def short_solution(
    rows: Sequence[Sequence[float]], share_count: int, tick: Callable[[], None]
) -> list[Fraction] | None:
    """No row times the solution is negative. Its first entries are shares, which add up to 1.

    Each entry in turn becomes the simplest fraction in the middle of the range that is left to it.
    So the solution stays clear of every condition that allows it, and meets the others exactly.
    """
    count = len(rows[0])
    scaled = [[value / size for value in row] for row in rows if (size := max(map(abs, row)))]
    scaled.append([float(k < share_count) for k in range(count)])
    columns = [
        {k: v for k, v in enumerate(each) if abs(v) > 1e-9} for each in zip(*scaled, strict=True)
    ]
    ranges = [(0.0 if k < share_count else -_LARGEST, _LARGEST) for k in range(count)]
    solver = loaded(columns, [(-_TOLERANCE, inf)] * (len(scaled) - 1) + [(1, 1)], ranges)
    solver.setOptionValue("simplex_iteration_limit", _MAX_ITERATIONS)
    solution = []
    for place in range(count):
        ends = []
        for way in (1, -1):
            tick()
            if (found := optimum(solver, [way * (k == place) for k in range(count)])) is None:
                return None
            ends.append(Fraction(found[place]))
        low, high = ends[0] - _NOISE, ends[1] + _NOISE
        value = simplest_fraction(low, high)
        # A narrow range that holds a very simple fraction would be a point, given more conditions.
        if (high - low) * value.denominator**2 > Fraction(1, 5):
            value = simplest_fraction((3 * low + high) / 4, (low + 3 * high) / 4)
        solution.append(value)
        solver.changeColBounds(place, float(value) - _TOLERANCE, float(value) + _TOLERANCE)
    return solution
