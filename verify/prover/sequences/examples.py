"""Finds a point with sequences that meets the hypotheses."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from ...kernel.errors import KernelError
from ...kernel.points import Point
from ...kernel.terms import ONE, Relation, Statement, Term, variable
from ..confirming import Example
from ..workspace import Clock
from .climbing import UNIFORM, Climber
from .confirming import Confirmation
from .filling import Filling, Score
from .layout import Layout, Style
from .shapes import Seed, Shapes
from .tails import Tails

_MOST_CELLS = 6_000
_TAILS = 2  # how many ways to extend one table are put to the kernel


class Examples:
    def __init__(self, statement: Statement, clock: Clock) -> None:
        self.statement, self.clock = statement, clock
        self.shapes = Shapes(statement, clock)
        self.tried: set[tuple[object, ...]] = set()
        self.unmet: Relation | None = None

    def find(self, turn: int, first: Seed) -> Example | None:
        """A later turn looks longer. `first` meets the hypotheses on plain variables."""
        seeds = [first]
        if turn:
            seeds += islice(self.shapes.small(2_000), 1, 4 * turn**2)
            seeds += islice(self.shapes.varied(2_000), 1, 4 * turn**2)
            sizes = (dict.fromkeys(self.shapes.sizes, size) for size in (3, 10, 30, 100)[:turn])
            seeds += filter(None, map(self.shapes.at_least, sizes))
        for seed in seeds:
            for filling in self._fillings(seed, turn):
                with suppress(KernelError):
                    for point in islice(Tails(filling).points(), _TAILS + turn):
                        if found := self._confirmed(point):
                            return found
        return None

    def _confirmed(self, point: Point) -> Example | None:
        if (key := tuple(point.values())) in self.tried:
            return None
        self.tried.add(key)
        confirmation = Confirmation(self.statement, point, self.clock)
        found = confirmation.example()
        self.unmet = confirmation.unmet or self.unmet
        return found

    def _fillings(self, seed: Seed, turn: int) -> Iterator[Filling]:
        """One value for each sequence is tried first, as it is the quickest to confirm."""
        statement = self.statement._replace(claims=_mentions(self.statement))
        fixed = {name: seed[name].value for name in self.shapes.sizes}
        names = frozenset(statement.sequences)
        styles = [Style(1, names), Style(1), Style(0), Style(2, names), Style(2, by_index=True)]
        styles += [Style(1, extra=4 * turn)] if turn else []
        for style in styles:
            try:
                filling = Filling(Layout(statement, fixed, style, _MOST_CELLS), seed, 1)
            except KernelError:
                continue
            seen = set()
            for pattern in UNIFORM if names else UNIFORM[:1]:
                climber = Climber(filling, dict.fromkeys(names, pattern))
                if climber.climb(3_000 * turn, _is_met, True) if turn else _is_met(climber.score):
                    filling.fill(climber.wishes)
                    if (key := str(filling.known)) not in seen:
                        seen.add(key)
                        yield filling


def _is_met(score: Score) -> bool:
    return not score.shortfall


def _mentions(statement: Statement) -> tuple[Relation, ...]:
    """In place of the claims, which need not be evaluated: relations with the same names."""
    terms = list(map(variable, sorted(statement.variables)))
    given = Statement(frozenset(), statement.hypotheses, ()).sequences
    for name, arity in statement.sequences.items():
        terms += [] if name in given else [Term("sequence", (ONE,) * arity, name)]
    return tuple(Relation(term, "=", term) for term in terms)
