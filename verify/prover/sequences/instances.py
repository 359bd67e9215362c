"""A relation with `for`, at the indices that are worth a look."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from math import ceil, floor
from typing import NamedTuple

from flint import fmpq

from ...kernel.errors import TooLarge
from ...kernel.limits import MAX_EVALUATED_RANGE
from ...kernel.terms import BINDERS, Opened, Relation, Statement, opened, variable
from ..indices import binders_in, parts_of
from ..numeric import fraction
from ..plain import Number, Tests, evaluator, whole

Values = dict[str, Number]
# Given the least index of a range that has no end, the indices to try.
Reach = Callable[[int], Iterable[int]]
_REALS = [fmpq(*each) for each in ((0, 1), (1, 1), (1, 2), (2, 1), (-1, 1), (1, 10), (10, 1))]


class Instance(NamedTuple):
    body: Relation
    at: Values  # its indices


def has_indices(statement: Statement) -> bool:
    return any(map(is_indexed, statement.hypotheses + statement.claims))


@lru_cache(1 << 12)
def is_indexed(relation: Relation) -> bool:
    gap = relation.gap
    return bool(gap.sequences or (not gap.is_total and binders_in(gap)))


def sequences_of(relation: Relation) -> frozenset[str]:
    return frozenset(name for name, _ in relation.left.sequences | relation.right.sequences)


@lru_cache(1 << 12)
def levels(relation: Relation) -> tuple[tuple[tuple[str, Opened], ...], Relation]:
    """Each index, under a name that no text can spell, and the relation inside them all."""
    found: list[tuple[str, Opened]] = []
    while relation.is_general:
        name = f"#{len(found)}"
        found.append((name, opened(relation, variable(name))))
        relation = found[-1][1].body
    return tuple(found), relation


def is_endless(relation: Relation) -> bool:
    """Whether it is about infinitely many indices."""
    return any(not each.integer or len(each.guards) < 2 for _, each in levels(relation)[0])


def endless_axes(statement: Statement) -> set[tuple[str, int]]:
    """The arguments, by sequence and place, that a hypothesis may follow without an end."""
    found = set()
    for hypothesis in filter(is_endless, statement.hypotheses):
        ranges, body = levels(hypothesis)
        endless: set[str] = set()
        for name, level in ranges:
            if len(level.guards) < 2 or any(each.variables & endless for each in level.guards):
                endless.add(name)
        for part in parts_of(body.gap):
            if part.op in BINDERS and any(limit.variables & endless for limit in part.outer):
                endless.add(part.name)
            elif part.op == "sequence":
                found |= {(part.name, n) for n, a in enumerate(part.args) if a.variables & endless}
    return found


def has_series(relation: Relation) -> bool:
    return any(part.op == "series" for part in parts_of(relation.gap))


def instances(relation: Relation, values: Mapping[str, Number], reach: Reach) -> Iterator[Instance]:
    ranges, body = levels(relation)

    def inside(depth: int, at: Values) -> Iterator[Instance]:
        if depth == len(ranges):
            yield Instance(body, at)
            return
        name, level = ranges[depth]
        tried = indices_of(name, level, {**values, **at}, reach)
        for index in tried if name in level.body.variables else tried[:1]:
            yield from inside(depth + 1, {**at, name: index})

    return inside(0, {})


def indices_of(name: str, level: Opened, values: Values, reach: Reach) -> list[Number]:
    low = high = None
    for left, op, right in level.guards:
        index_is_left = left == variable(name)
        bound = evaluator(right if index_is_left else left)(values)
        is_upper = ("<" in op) == index_is_left
        if level.integer:
            bound = _whole_bound(bound, is_upper, "=" not in op)
        low, high = (low, bound) if is_upper else (bound, high)
    if not level.integer:
        ends = [each for each in (low, high) if each is not None]
        near = [each + step for each in ends for step in (0, fmpq(1, 100), fmpq(-1, 100), 1, -1)]
        tried = [*_REALS, *near, *([(low + high) / 2] if len(ends) == 2 else [])]  # type: ignore[operator]
        guards = Tests(level.guards)
        return [each for each in tried if guards.hold({**values, name: each})]
    if low is None:
        below = [-each for each in reach(-(high or 0))]
        return list(map(fmpq, below if high is not None else sorted({*below, *reach(0)})))
    if high is not None and high - low >= MAX_EVALUATED_RANGE:
        raise TooLarge("a range is too long to be evaluated")
    return list(map(fmpq, reach(low) if high is None else range(low, high + 1)))


def _whole_bound(bound: Number, is_upper: bool, strict: bool) -> int:
    if (exact := whole(bound)) is not None:
        return exact + strict * (-1 if is_upper else 1)
    return floor(fraction(bound)) if is_upper else ceil(fraction(bound))
