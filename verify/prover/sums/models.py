"""Small cases of a statement, at which sums and sequences have values. They only guide the search.

A goal that fails in a model has no proof, so it is not tried.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from random import Random

from flint import arb, fmpq

from ...kernel.errors import KernelError
from ...kernel.frames import Frame
from ...kernel.terms import RANGED, Relation, Statement, Term
from ..numeric import NAN, Column, Samples
from ..plain import Number, Tests, evaluator, sequence_key
from ..sequences.climbing import Climber
from ..sequences.filling import Filling, fails, is_met
from ..sequences.instances import Values, has_series
from ..sequences.layout import Key, Layout, Style
from ..sequences.shapes import Seed, Shapes
from ..workspace import Clock, count_work
from .forms import is_opaque, leaves

_SIZES = (3, 5, 2, 8)
_LONG = 24  # without sequences, a long sum is cheap, and tells more
_PER_SIZE = 3
_MOST = 20
_MOST_CELLS = 600
_CLIMB = 800
_REACH = range(-2, 26)  # the values of an index


class Models(Samples):
    def __init__(self, points: Sequence[Values]) -> None:
        names = [name for each in points[:1] for name in each if not callable(each[name])]
        super().__init__(len(points), {n: [arb(each[n]) for each in points] for n in names})
        self.points = points

    def _evaluate(self, term: Term) -> Column:
        if term.op not in ("sequence", *RANGED) and (term.variables or not is_opaque(term)):
            return super()._evaluate(term)
        if has_series(Relation(term, "=", term)):
            return [NAN] * self.count
        count_work(self.count * term.size / 200)
        with suppress(KeyError):  # a name that the statement does not have
            return [arb(evaluator(term)(each)) for each in self.points]
        return [NAN] * self.count

    def _long_sum(self, term: Term) -> Column:
        return [sum(row[1:], row[0]) for row in zip(*map(self.values, term.args), strict=True)]

    def confirm(self, relation: Relation) -> bool:
        """Whether it has a value at some, and fails at none."""
        return bool(self.signs(relation.gap)) and self.allow(relation)

    def within(self, frame: Frame) -> Models:
        """Those that meet the assumptions of a block, with values for its integer."""
        fresh, assumptions = frame.fresh, frame.assumptions
        if fresh and not frame.integer:
            return Models([])
        tests = Tests(each for each in assumptions if not (each.is_general or has_series(each)))
        found = []
        with suppress(KeyError):
            for turn, point in enumerate(self.points):
                options = [point | {fresh: fmpq(k)} for k in _REACH] if fresh else [point]
                kept = [each for each in options if tests.hold(each)][: None if turn % 3 else 9]
                places = (0, len(kept) - 1, len(kept) // 2, min(1, len(kept) - 1)) if kept else ()
                found += [kept[k] for k in dict.fromkeys(places[turn % 4 :][:2])]
        return Models(found if len(found) <= _MOST else Random(0).sample(found, _MOST))


def models_of(statement: Statement, clock: Clock) -> Models:
    """Some are random, and some are moved toward where a claim is tight."""
    relations = statement.hypotheses + statement.claims
    if any(map(has_series, relations)) or any(_has_symbol(each) for each in relations):
        return Models([])
    random, found = Random(0), list[Values]()
    shapes = Shapes(statement, clock)
    for seed in _seeds(shapes, random, _SIZES if statement.sequences else (*_SIZES, _LONG)):
        for late in (0, 1):  # some variables are easily chosen only after the cells
            before = len(found)
            with suppress(KernelError):
                layout = Layout(statement, shapes.sizes_of(seed), Style(late, extra=2), _MOST_CELLS)
                found += _filled(Filling(layout, seed), random)
            if len(found) > before + 1 or not statement.sequences:
                break
    return Models(found)


def _has_symbol(relation: Relation) -> bool:
    return any(each.op == "call" for each in leaves(relation.gap))


def _seeds(shapes: Shapes, random: Random, sizes: Sequence[int]) -> Iterator[Seed]:
    yield from filter(None, [shapes.at_least({})])
    for size in sizes:
        # Sizes that differ keep ranges such as m..n from being short.
        uneven = {name: random.randint(1, size) for name in shapes.sizes}
        even = dict.fromkeys(shapes.sizes, size)
        wishes = (
            [even] if len(even) < 2 else [uneven | {random.choice(shapes.sizes): size + 1}, even]
        )
        yield from filter(None, map(shapes.at_least, wishes[: 1 + (size == _SIZES[0])]))


def _filled(filling: Filling, random: Random) -> Iterator[Values]:
    climber = Climber(filling, {})
    for turn in range(_PER_SIZE if filling.free else 1):
        climber.scatter(random)
        if turn == 1:
            climber.climb(_CLIMB, fails, True)
        elif climber.score.shortfall:
            climber.climb(_CLIMB, is_met, True)
        # A table that fails the claim may have no way to go on, or else the claim is false.
        if not (climber.score.shortfall or climber.score.fails):
            filling.fill(climber.wishes)
            table = dict(filling.known)
            point = {name: filling.values[name] for name in filling.seed}
            yield point | {sequence_key(n): partial(_cell, table, n) for n in filling.layout.cells}


def _cell(table: dict[Key, Number], name: str, *cell: int) -> Number:
    return table.get((name, cell), NAN)
