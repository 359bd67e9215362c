"""Finds a point with sequences that meets the hypotheses."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

from ...kernel.errors import KernelError
from ...kernel.points import Point
from ...kernel.terms import (
    ONE,
    RANGED,
    Relation,
    Statement,
    Term,
    for_all,
    opened,
    unused_name,
    variable,
)
from ..confirming import Example
from ..contradictions import Contradiction
from ..examples import find_example
from ..indices import parts_of
from ..plain import evaluator
from ..workspace import Clock, OutOfTime
from .climbing import UNIFORM, Climber
from .confirming import Confirmation
from .contradictions import indexed_contradiction
from .filling import Filling, is_met
from .instances import Values, endless_axes, is_endless, sequences_of
from .layout import Layout, Style
from .shapes import Seed, Shapes, seed_of
from .tails import Tails, steady

_WORK = 2_500
_MOST_CELLS = 1_500
_LONG = 60  # a longer range is not followed index by index
_TAILS = 2  # how many ways to extend one table are put to the kernel


def indexed_example(
    statement: Statement, clock: Clock, turn: int
) -> Example | Contradiction | None:
    """A later turn looks longer."""
    examples = Examples(statement, clock)
    if (first := examples.shapes.at_least({})) is None:
        plain = find_example(examples.shapes.plain, clock)
        if not isinstance(plain, Example) or plain.roots:
            return plain if isinstance(plain, Contradiction) else None
        first = seed_of(plain.point)
    if found := examples.find(turn and turn + 1, first, clock.allowing(_WORK * (1 + turn))):
        return found
    if contradiction := indexed_contradiction(statement, clock, turn):
        return contradiction
    return None if turn else examples.find(1, first, clock.allowing(_WORK))


class Examples:
    def __init__(self, statement: Statement, clock: Clock) -> None:
        self.statement = statement
        self.shapes = Shapes(statement, clock)
        self.tried: set[tuple[object, ...]] = set()

    def find(self, turn: int, first: Seed, clock: Clock) -> Example | None:
        """A later turn looks longer. `first` meets the hypotheses on plain variables."""
        with suppress(OutOfTime), clock.running():
            for seed in self._seeds(turn, first):
                for point in _points(self.statement, seed, self.shapes.sizes_of(seed), turn):
                    if found := self._confirmed(point, clock):
                        return found
        return None

    def _seeds(self, turn: int, first: Seed) -> list[Seed]:
        seeds = [first]
        if turn:
            seeds += islice(self.shapes.small(2_000), 1, 4 * turn**2)
            seeds += islice(self.shapes.varied(2_000), 1, 12 * turn**2)
            larger = (dict.fromkeys(self.shapes.sizes, size) for size in (3, 10, 30, 100)[:turn])
            seeds += filter(None, map(self.shapes.at_least, larger))
        return seeds

    def _confirmed(self, point: Point, clock: Clock) -> Example | None:
        if (key := tuple(point.values())) in self.tried:
            return None
        self.tried.add(key)
        return Confirmation(self.statement, point, clock).example()


def _points(statement: Statement, seed: Seed, sizes: Values, turn: int) -> Iterator[Point]:
    statement = statement._replace(claims=_mentions(statement))
    if _is_light(statement, sizes, _MOST_CELLS):
        return _directly(statement, seed, sizes, turn)
    statement = statement._replace(
        hypotheses=tuple(_uncapped(each, sizes) for each in statement.hypotheses)
    )
    return chain(_steady(statement, seed, sizes, turn), _in_parts(statement, seed, sizes, turn))


def _directly(statement: Statement, seed: Seed, sizes: Values, turn: int) -> Iterator[Point]:
    """One value for each sequence is tried first, as it is the quickest to confirm."""
    names = frozenset(statement.sequences)
    styles = [Style(1, names), Style(1), Style(0), Style(2, names), Style(2, by_index=True)]
    styles.insert(2, Style(1, extra=4 + 4 * turn))
    seen, trials = set(), (25 + 5 * len(names)) * max(1, turn) ** 2
    for style in styles if names else [Style(1), Style(2)]:
        with suppress(KernelError):
            filling = Filling(Layout(statement, sizes, style, 20 * _MOST_CELLS), seed, 1)
            for pattern in UNIFORM:
                climber = Climber(
                    filling, dict.fromkeys(names | (filling.layout.scalars - seed.keys()), pattern)
                )
                if climber.climb(3_000 * turn, is_met, True) if turn else is_met(climber.score):
                    filling.fill(climber.wishes)
                    if (key := str(filling.known)) not in seen:
                        seen.add(key)
                        yield from islice(Tails(filling, trials).points(), _TAILS + turn)


def _is_light(statement: Statement, sizes: Values, most: int) -> bool:
    limits = (p.outer for h in statement.hypotheses for p in parts_of(h.gap) if p.op in RANGED)
    if any(_is_long(start, end, sizes) for start, end in limits):
        return False
    with suppress(KernelError):
        Layout(statement, sizes, Style(), most)
        return True
    return False


def _is_long(start: Term, end: Term, sizes: Values) -> bool:
    span = end - start
    return (
        not span.sequences
        and span.variables <= sizes.keys()
        and abs(evaluator(span)(sizes)) > _LONG
    )


def _uncapped(relation: Relation, sizes: Values) -> Relation:
    """A long range loses its upper end. That asks for more, but a formula can meet it."""
    if not relation.is_general:
        return relation
    index = variable(name := unused_name("k", relation.variables | sizes.keys()))
    integer, guards, body = opened(relation, index)
    if (
        len(guards) == 2
        and "<" in guards[0].op
        and _is_long(guards[0].left, guards[1].right, sizes)
    ):
        guards = (Relation(index, guards[0].op.replace("<", ">"), guards[0].left),)
    return for_all(name, guards, _uncapped(body, sizes), integer)


def _steady(statement: Statement, seed: Seed, sizes: Values, turn: int) -> Iterator[Point]:
    """With a variable for each sequence, no sum takes long to evaluate."""
    arities = statement.sequences
    constants = {name: steady(arity, variable(f"#{name}")) for name, arity in arities.items()}
    for point in _directly(statement.substitute(constants), seed, sizes, turn):
        rest = {name: point[name] for name in statement.variables}
        yield rest | {name: each.substitute(point) for name, each in constants.items()}


def _in_parts(statement: Statement, seed: Seed, sizes: Values, turn: int) -> Iterator[Point]:
    """First the sequences that need a formula, and then what their long sums give."""
    endless = frozenset().union(*map(sequences_of, filter(is_endless, statement.hypotheses)))
    first = [
        each
        for each in statement.hypotheses
        if sequences_of(each) <= endless and _is_near(statement, each, sizes)
    ]
    part = Statement(statement.integers, tuple(first), ())
    for early in islice(_directly(part, seed, sizes, turn), _TAILS * (1 + turn)):
        later = tuple(each for each in statement.hypotheses if each not in first)
        rest = statement._replace(hypotheses=later).substitute(early)
        yield from (
            {**early, **late} for late in islice(_directly(rest, seed, sizes, turn), _TAILS)
        )


def _is_near(statement: Statement, hypothesis: Relation, sizes: Values) -> bool:
    """Whether it keeps to the first few cells of each sequence that has no end."""
    alone = statement._replace(hypotheses=(hypothesis,), claims=())
    if not _is_light(alone, sizes, 10 * _MOST_CELLS):
        return False
    cells = Layout(alone, sizes, Style(), 10 * _MOST_CELLS).cells
    return all(
        cell[axis] < _LONG for name, axis in endless_axes(statement) for cell in cells.get(name, ())
    )


def _mentions(statement: Statement) -> tuple[Relation, ...]:
    """In place of the claims, which need not be evaluated: relations with the same names."""
    terms = list(map(variable, sorted(statement.variables)))
    given = Statement(frozenset(), statement.hypotheses, ()).sequences
    for name, arity in statement.sequences.items():
        terms += [] if name in given else [Term("sequence", (ONE,) * arity, name)]
    return tuple(Relation(term, "=", term) for term in terms)
