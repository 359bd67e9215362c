"""Extends tables of values to whole sequences, which also meet the hypotheses without an end.

A sequence is written as a formula, with the cells at which its table differs as exceptions.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice

from ...kernel.errors import KernelError, TooLarge
from ...kernel.points import Point
from ...kernel.terms import (
    BINDERS,
    ONE,
    ZERO,
    Relation,
    Term,
    function,
    number,
    unused_name,
    variable,
)
from ..indices import parts_of
from ..plain import Number, Tests, evaluator, is_exact, sequence_key, sign, values_at
from ..polynomials import has_varying_exponent, neatened
from ..workspace import count_work
from .filling import Filling
from .instances import Values, endless_axes, has_series, instances, is_endless, levels, sequences_of
from .rules import ARGUMENTS, rules
from .solutions import PREVIOUS, following, guesses

Cell = tuple[int, ...]
# The formula of each earlier sequence, without and with its exceptions.
Chosen = Mapping[str, tuple[Term, Term]]
_TRIALS = 150
_FAR = 10**5
_CHAIN = 8  # a longer table is a tree, which keeps it shallow
_MOST_EXCEPTIONS = 400
_NAMES = {1: "k", 2: "ik", 3: "ijk", 4: "hijk"}


class Tails:
    def __init__(self, filling: Filling, trials: int = _TRIALS) -> None:
        self.filling, self.layout = filling, filling.layout
        self.statement = statement = self.layout.statement
        self.arities = statement.sequences
        self.scalars = {name: filling.term_of((name, ())) for name in sorted(statement.variables)}
        self.open = [each for each in statement.hypotheses if is_endless(each) or has_series(each)]
        self.endless = endless_axes(statement)
        self.order = self._order()
        self.trials = trials
        self.unmet: Relation | None = None  # the hypothesis that the last formula failed

    def points(self) -> Iterator[Point]:
        """Those that seem to meet every hypothesis."""
        values = values_at(self.scalars)
        if all(self._holds(each, values) for each in self.open if not sequences_of(each)):
            yield from self._extended({}, values)

    def tables(self) -> Point:
        """With the shortest formulas, whether or not they meet the hypotheses."""
        self.open, self.trials = [], _TRIALS
        return next(self.points(), self.scalars)

    def _order(self) -> list[str]:
        """A sequence comes after those in its equations, and if it can, after its bounds."""
        needs: dict[str, set[str]] = {name: set() for name in self.arities}

        def reaches(start: str, goal: str) -> bool:
            return start == goal or any(reaches(each, goal) for each in needs[start])

        bodies = [levels(each)[1] for each in self.statement.hypotheses if each.is_general]
        for body in sorted(bodies, key=lambda each: each.op != "="):
            sides = [{name for name, _ in side.sequences} for side in (body.left, body.right)]
            for subject in next((side for side in sides if len(side) == 1), ()):
                needs[subject] |= {n for n in sequences_of(body) if not reaches(n, subject)}
        order: dict[str, None] = {}
        while len(order) < len(needs):
            order |= dict.fromkeys(name for name in needs if needs[name] <= order.keys())
        return list(order)

    def _extended(self, chosen: Chosen, values: Values) -> Iterator[Point]:
        if len(chosen) == len(self.order):
            yield self.scalars | {name: _spelled(whole) for name, (_, whole) in chosen.items()}
            return
        name = self.order[len(chosen)]
        mine = [each for each in self.open if name in sequences_of(each)]
        due = [each for each in self._about(name, chosen) if each in mine]
        is_free = not mine and not any(map(has_series, self.statement.claims))
        for formula, body in islice(self._candidates(name, chosen), 1 if is_free else None):
            if self.trials <= 0:
                return
            self.trials -= 1
            whole = self._function(name, body)
            extended = {**values, sequence_key(name): evaluator(whole)({})}
            if all(self._holds(each, extended) for each in due):
                both = self._function(name, formula), whole
                yield from self._extended({**chosen, name: both}, extended)

    def _function(self, name: str, body: Term) -> Term:
        return function([each.name for each in ARGUMENTS[: self.arities[name]]], body)

    def _holds(self, hypothesis: Relation, values: Values) -> bool:
        count_work(1)
        (ranges, body), horizon = levels(hypothesis), self.layout.horizon
        tests, gap = Tests([body]), evaluator(body.gap)
        is_cheap = len(ranges) == 1 and not has_series(hypothesis)
        far = (11, 40, _FAR) if is_cheap else (11,)

        def reach(first: int) -> list[int]:
            edge = max(first + 1, horizon)
            return [*range(max(first, edge - 40), edge + 4), *[edge + each for each in far]]

        with suppress(TooLarge):
            for _, at in instances(hypothesis, values, reach):
                there = {**values, **at}
                # So far out, a sum is not evaluated, and what is made of it may have no value.
                is_far = any(abs(index) >= _FAR for index in at.values())
                if tests.break_at(there) and not (is_far and sign(gap(there)) is None):
                    self.unmet = hypothesis
                    return False
        return True

    def _candidates(self, name: str, chosen: Chosen) -> Iterator[tuple[Term, Term]]:
        """Formulas, without and with exceptions. The shortest come first."""
        cells = sorted(self.layout.cells[name])
        seen: set[Term] = set()
        with suppress(KernelError):
            first = self._term(name, cells[0]) if cells else ZERO
            if first.size < 5 and not self._exceptions(name, first, cells):
                seen.add(first)
                yield first, first
        ranked = []
        defining = set(self._definitions(name, chosen))
        for formula in self._formulas(name, cells, chosen):
            with suppress(KernelError):
                if formula not in seen:
                    seen.add(formula)
                    odd = self._exceptions(name, formula, cells)
                    weight = 5 if formula in defining else _weight(formula)
                    # Past the horizon, a cell has not been held to every hypothesis.
                    settled = [cell for cell in odd if self._is_settled(name, cell)]
                    for cells_kept in (odd, settled)[: 1 + (settled != odd)]:
                        ranked.append((weight + self._cost(name, cells_kept), formula, cells_kept))
        for _, formula, odd in sorted(ranked, key=lambda each: each[0]):
            with suppress(KernelError):
                if len(odd) <= _MOST_EXCEPTIONS:
                    yield formula, _table({cell: self._term(name, cell) for cell in odd}, formula)

    def _is_settled(self, name: str, cell: Cell) -> bool:
        axes = (axis for own, axis in self.endless if own == name)
        return all(cell[axis] <= self.layout.horizon for axis in axes)

    def _definitions(self, name: str, chosen: Chosen) -> Iterator[Term]:
        """With such a formula, the hypothesis that it comes from needs no proof."""
        for hypothesis in self._about(name, chosen):
            if hypothesis in self.open and levels(hypothesis)[1].op == "=":
                for value, axis in rules(hypothesis, name):
                    with suppress(KernelError):
                        yield from [value.substitute(self._given(chosen))] if axis is None else []

    def _given(self, chosen: Chosen, exceptions: bool = True) -> dict[str, Term]:
        return self.scalars | {name: pair[exceptions] for name, pair in chosen.items()}

    def _term(self, name: str, cell: Cell) -> Term:
        return self.filling.term_of(self.layout.key(name, cell))

    def _cost(self, name: str, cells: list[Cell]) -> int:
        values = (self.filling.known[self.layout.key(name, cell)] for cell in cells)
        return sum(16 + (each.height_bits() // 2 if is_exact(each) else 200) for each in values)

    def _exceptions(self, name: str, formula: Term, cells: list[Cell]) -> list[Cell]:
        count_work(1 + len(cells) / 50)
        at, known = evaluator(self._function(name, formula))({}), self.filling.known
        return [c for c in cells if not _agree(at(*c), known[self.layout.key(name, c)])]

    def _formulas(self, name: str, cells: list[Cell], chosen: Chosen) -> Iterator[Term]:
        yield from (ZERO, ONE)
        for hypothesis in self._about(name, chosen):
            yield from _guarded(self._by_rule(hypothesis, name, cells, chosen))
        for axis in reversed(range(self.arities[name]) if cells else ()):
            yield from _guarded(self._by_guess(name, cells, axis))

    def _by_rule(
        self, hypothesis: Relation, name: str, cells: list[Cell], chosen: Chosen
    ) -> Iterator[Term]:
        for value, axis in rules(hypothesis, name):
            plain, exact = (value.substitute(self._given(chosen, each)) for each in (False, True))
            if axis is None:
                yield from (neatened(plain), exact)
                continue
            for start, first in self._starts(name, cells, axis, chosen):
                for step in dict.fromkeys([plain, exact]):
                    yield from _guarded(following(step, ARGUMENTS[axis], start, first))

    def _starts(
        self, name: str, cells: list[Cell], axis: int, chosen: Chosen
    ) -> Iterator[tuple[Term, Term]]:
        """Indices from which a recurrence might run, and its values there."""
        along = sorted({cell[axis] for cell in cells})
        for start in dict.fromkeys([*along[:2], *along[-1:]]):
            yield number(start), self._slice(name, cells, axis, start)
        if self.arities[name] == 2:  # the diagonal
            other = ARGUMENTS[1 - axis]
            given = self._given(chosen)
            for hypothesis in self._about(name, chosen):
                for value, along_axis in rules(hypothesis, name):
                    if along_axis is None and hypothesis.is_general:
                        yield other, value.substitute({**given, ARGUMENTS[axis].name: other})

    def _about(self, name: str, chosen: Chosen) -> list[Relation]:
        """The hypotheses on this sequence that mention no later one."""
        return [
            each
            for each in self.statement.hypotheses
            if name in sequences_of(each) and sequences_of(each) <= {name, *chosen}
        ]

    def _by_guess(self, name: str, cells: list[Cell], axis: int) -> Iterator[Term]:
        along = sorted({cell[axis] for cell in cells})
        slices = {at: self._slice(name, cells, axis, at) for at in (along[0], *along[-5:])}
        yield slices[along[0]]
        yield from guesses(ARGUMENTS[axis], slices)

    def _slice(self, name: str, cells: list[Cell], axis: int, at: int) -> Term:
        """The values at one index of an axis, as a term in the other arguments."""
        terms = {cell: self._term(name, cell) for cell in cells if cell[axis] == at}
        [(usual, _)] = Counter(terms.values()).most_common(1)
        axes = [each for each in range(self.arities[name]) if each != axis]
        return _table({c: term for c, term in terms.items() if term != usual}, usual, axes)


def _agree(value: Number, cell: Number) -> bool:
    """A long cell may be a rounding of the value."""
    if is_exact(cell) and cell.height_bits() > 60:
        return bool(abs(value - cell) < abs(cell) / 10**20)
    return sign(value - cell) == 0


def steady(arity: int, value: Term) -> Term:
    """The sequence with that value everywhere."""
    return function(_NAMES[arity], value)


def _weight(formula: Term) -> int:
    """Its length, and more for what makes a hypothesis hard to prove."""
    powers = [p for p in parts_of(formula) if has_varying_exponent(p)]
    signed = sum(sign(evaluator(p.args[0])({})) == -1 for p in powers if not p.args[0].variables)
    grows = bool(formula.variables)
    return len(str(formula)) + 8 * grows + 4 * len(powers) + 60 * signed


def _guarded(formulas: Iterable[Term]) -> Iterator[Term]:
    with suppress(KernelError):
        yield from formulas


def _table(entries: Mapping[Cell, Term], otherwise: Term, axes: list[int] | None = None) -> Term:
    if not entries:
        return otherwise
    axes = list(range(len(min(entries)))) if axes is None else axes
    if not axes:
        return entries[min(entries)]
    axis, *others = axes
    indices = sorted({cell[axis] for cell in entries})

    def among(test: Callable[[int], bool]) -> dict[Cell, Term]:
        return {cell: term for cell, term in entries.items() if test(cell[axis])}

    if len(indices) > _CHAIN:
        op, edge, rest = "<=", indices[len(indices) // 2 - 1], axes
    else:
        op, edge, rest = "=", indices[0], others
    then = _table(among(lambda index: index <= edge), otherwise, rest)
    after = _table(among(lambda index: index > edge), otherwise, axes)
    return Term("if", (ARGUMENTS[axis], number(edge), then, after), op)


def _spelled(value: Term) -> Term:
    """With names that can be written, in place of those that could not clash."""
    arity = sum(part.op == "function" for part in parts_of(value))
    names = {ARGUMENTS[axis].name: letter for axis, letter in enumerate(_NAMES[arity])}
    names[PREVIOUS.name] = "x"

    def renamed(term: Term) -> Term:
        if term.op in BINDERS and not term.name.isidentifier():
            name = unused_name(names.get(term.name, "j"), term.variables)
            term = Term(term.op, (*term.outer, term.body_at(variable(name))), name)
        return Term(term.op, tuple(map(renamed, term.args)), term.name)

    return renamed(value)
