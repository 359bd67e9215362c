"""Exact linear programming: writes a vector as a combination of others, with no negative weight.

A small problem is pivoted in integers, which is quicker than loading a solver. In a large
one, HiGHS guesses which columns to use, and their weights are then solved for exactly.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence, Set
from contextlib import suppress
from math import gcd, lcm
from typing import Any, TypeVar

from flint import fmpq, fmpq_mat

Rational = Any  # an int or an fmpq, whose stubs do not cover mixed arithmetic
Vector = Mapping[Any, Rational]  # by the name of the row; no entry is 0
Weights = dict[int, Rational]  # by the position of the column; each is positive
_Row = dict[int, int]  # by the position of the column
Key = TypeVar("Key")

_MAX_UNSIFTED_ENTRIES, _MAX_PIVOTED_ENTRIES = 60, 400
_MAX_UPDATES = 8_000
_QUICK_BITS = 2_000  # past this, a gcd takes the time
_MAX_ITERATIONS = 20_000
_TARGET = -1
_INT = frozenset([int])
_STRICT = "strict"


def nonnegative_weights(
    columns: Sequence[Vector], target: Vector, tick: Callable[[], None] = lambda: None
) -> Weights | None:
    """Weights with which the columns add up to the target. Few are used, and early ones first.

    For a weight of either sign, list the column and its negation. `tick` is called now and then.
    """
    is_small = sum(map(len, columns)) <= _MAX_UNSIFTED_ENTRIES
    if (usable := dict(enumerate(columns)) if is_small else _usable(columns, target)) is None:
        return None
    if is_small or sum(map(len, usable.values())) <= _MAX_PIVOTED_ENTRIES:
        with suppress(_TooDense):
            return _pivoted(usable, target)
    tick()
    chosen = _guessed(usable, target)
    tick()
    return None if chosen is None else _solved({k: usable[k] for k in chosen}, target)


def strict_weights(
    columns: Sequence[Vector], target: Vector, weights: Weights, strict: Set[int]
) -> Weights | None:
    """Given some weights, finds ones that use a column from `strict`."""
    if not strict.isdisjoint(weights):
        return weights
    # Asks for any multiple of the target in which those columns weigh 1 together.
    marked = [{**each, _STRICT: fmpq(1)} if k in strict else each for k, each in enumerate(columns)]
    marked.append({row: -value for row, value in target.items()})
    if (found := nonnegative_weights(marked, {_STRICT: fmpq(1)})) is None:
        return None
    if multiple := found.pop(len(columns), None):
        return {position: weight / multiple for position, weight in found.items()}
    return {k: weights.get(k, 0) + found.get(k, 0) for k in sorted({*weights, *found})}


def _usable(columns: Sequence[Vector], target: Vector) -> dict[int, Vector] | None:
    """Without the columns that have an entry which nothing can balance."""
    holders: dict[tuple[Hashable, bool], set[int]] = defaultdict(set)
    for row, value in target.items():
        holders[row, value < 0].add(_TARGET)
    for position, column in enumerate(columns):
        for row, value in column.items():
            holders[row, value > 0].add(position)
    usable = dict(enumerate(columns))
    lonely = [(row, side) for row, side in holders if (row, not side) not in holders]
    while lonely:
        for position in list(holders[lonely.pop()]):
            if position == _TARGET:
                return None
            for row, value in usable.pop(position).items():
                holders[key := (row, value > 0)].remove(position)
                if not holders[key]:
                    lonely.append((row, not key[1]))
    return usable


class _TooDense(Exception):
    """The rows have filled up, so a solver will be quicker."""


def _pivoted(columns: dict[int, Vector], target: Vector) -> Weights | None:
    """The first phase of the simplex method, with Bland's rule, which cannot cycle.

    Each row is kept as a positive multiple of itself that has integer entries.
    """
    rows, basis = _first_basis(columns, target)
    shortfall: _Row = {}
    for row, position in zip(rows, basis, strict=True):
        for k, value in row.items() if position == _TARGET else ():
            shortfall[k] = shortfall.get(k, 0) + value
    updates = 0
    while shortfall.get(_TARGET):
        if updates > _MAX_UPDATES:
            raise _TooDense
        if not (helpful := [k for k, value in shortfall.items() if value > 0 and k != _TARGET]):
            return None
        entering = min(helpful)
        touched = [index for index, row in enumerate(rows) if entering in row]
        pivot = rows[leaving := _tightest(rows, basis, touched, entering)]
        basis[leaving], shortfall = entering, _without(entering, shortfall, pivot)
        for index in touched:
            if index != leaving:
                rows[index] = _without(entering, rows[index], pivot)
        longest = max(map(int.bit_length, pivot.values()))
        updates += len(touched) * len(pivot) * (1 + (longest // _QUICK_BITS) ** 2)
    used = [(k, row) for k, row in zip(basis, rows, strict=True) if _TARGET in row]
    return dict(sorted([(k, fmpq(row[_TARGET], row[k])) for k, row in used]))


def _first_basis(columns: dict[int, Vector], target: Vector) -> tuple[list[_Row], list[int]]:
    """A row starts with a column that is in no other, if that can meet its target alone."""
    by_name: dict[Hashable, dict[int, Rational]] = defaultdict(dict)
    own: dict[Hashable, list[int]] = defaultdict(list)
    for position, column in (*columns.items(), (_TARGET, target)):
        for name, value in column.items():
            by_name[name][position] = value
        if len(column) == 1 and position != _TARGET:
            own[name].append(position)
    rows, basis = [], []
    for name, entries in by_name.items():
        wanted, first = (row := integral(entries)[0]).get(_TARGET, 0), _TARGET
        for position in own.get(name, ()):
            if row[position] * wanted >= 0:
                first = position
                break
        rows.append({k: -value for k, value in row.items()} if row.get(first, 0) < 0 else row)
        basis.append(first)
    return rows, basis


def integral(vector: Mapping[Key, Rational]) -> tuple[dict[Key, int], int]:
    """The least multiple whose entries are integers, and its factor."""
    if _INT.issuperset(map(type, vector.values())):
        return dict(vector), 1
    ratios = [(key, int(each.numerator), int(each.denominator)) for key, each in vector.items()]
    factor = lcm(*[bottom for _, _, bottom in ratios])
    return {key: top * (factor // bottom) for key, top, bottom in ratios}, factor


def _tightest(rows: list[_Row], basis: list[int], among: list[int], entering: int) -> int:
    """The row that lets the entering column grow least."""
    best, top, bottom = 0, 1, 0
    for index in among:
        if (entry := rows[index][entering]) > 0:
            excess = (wanted := rows[index].get(_TARGET, 0)) * bottom - top * entry
            if excess < 0 or (not excess and basis[index] < basis[best]):
                best, top, bottom = index, wanted, entry
    return best


def _without(position: int, row: _Row, pivot: _Row) -> _Row:
    """A combination of the two that has no entry there. The row is used up."""
    common = gcd(row[position], pivot[position])
    times, scale = row[position] // common, pivot[position] // common
    if scale != 1:
        row = {k: scale * value for k, value in row.items()}
    for k, value in pivot.items():
        if rest := row.get(k, 0) - times * value:
            row[k] = rest
        else:
            del row[k]
    if scale != 1 and (common := gcd(*row.values())) > 1:
        return {k: value // common for k, value in row.items()}
    return row


def _row_numbers(vectors: Sequence[Vector]) -> dict[Hashable, int]:
    names = dict.fromkeys(name for vector in vectors for name in vector)
    return {name: position for position, name in enumerate(names)}


def _guessed(columns: dict[int, Vector], target: Vector) -> list[int] | None:
    numbers = _row_numbers([target, *columns.values()])

    def scaled(vector: Vector) -> dict[int, float]:
        size = fmpq(max(map(abs, vector.values()), default=1))
        return {numbers[name]: float(value / size) for name, value in vector.items()}

    wanted = scaled(target)
    sides = [(wanted.get(row, 0.0),) * 2 for row in range(len(numbers))]
    costs = [1 + rank / len(columns) for rank in range(len(columns))]
    found = optimum(loaded(list(map(scaled, columns.values())), sides), costs)
    return [k for k, weight in zip(columns, found, strict=True) if weight > 0] if found else None


def loaded(
    columns: Sequence[Mapping[int, float]],
    row_ranges: Sequence[Sequence[float]],
    ranges: Sequence[Sequence[float]] | None = None,
) -> Any:
    """HiGHS, with a problem in floats. Without ranges, the weights run from 0 upward."""
    import highspy

    problem: Any = highspy.HighsLp()
    problem.num_col_, problem.num_row_ = len(columns), len(row_ranges)
    problem.col_cost_ = [0.0] * len(columns)
    ranges = ranges or [(0.0, highspy.kHighsInf)] * len(columns)
    problem.col_lower_, problem.col_upper_ = zip(*ranges, strict=True)
    problem.row_lower_, problem.row_upper_ = zip(*row_ranges, strict=True)
    starts = [0]
    for column in columns:
        starts.append(starts[-1] + len(column))
    problem.a_matrix_.start_ = starts
    problem.a_matrix_.index_ = [row for column in columns for row in column]
    problem.a_matrix_.value_ = [value for column in columns for value in column.values()]
    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("threads", 1)
    solver.setOptionValue("presolve", "off")  # it can loop, and the limit does not count it
    solver.setOptionValue("solver", "simplex")
    solver.setOptionValue("simplex_iteration_limit", _MAX_ITERATIONS)
    solver.passModel(problem)
    return solver


def optimum(solver: Any, costs: Sequence[float]) -> list[float] | None:
    solver.changeColsCost(len(costs), range(len(costs)), costs)
    solver.run()
    if solver.getModelStatus().name != "kOptimal":
        return None
    return list(solver.getSolution().col_value)


def _solved(columns: dict[int, Vector], target: Vector) -> Weights | None:
    vectors, positions = [*columns.values(), target], list(columns)
    numbers = _row_numbers(vectors)
    matrix = fmpq_mat(len(numbers), len(vectors))
    for index, vector in enumerate(vectors):
        for name, value in vector.items():
            matrix[numbers[name], index] = value
    reduced, rank = matrix.rref()
    weights, index = {}, 0
    for row in range(rank):
        while not reduced[row, index]:
            index += 1
        if index == len(positions) or (weight := reduced[row, len(positions)]) < 0:
            return None
        if weight:
            weights[positions[index]] = weight
    return weights
