"""At fixed sizes, a statement has finitely many unknowns. This puts them in an order for filling.

An unknown is a variable, or a *cell*: a sequence at one index. A range without an end is cut a
little past the last cell that the rest of the statement mentions.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache, partial
from typing import NamedTuple

from flint import fmpq

from ...kernel.errors import TooLarge
from ...kernel.terms import Relation, Statement, Term, number
from ..plain import Evaluator, Number, evaluator, sequence_key
from ..workspace import count_work, keep_time
from .instances import Instance, Values, endless_axes, instances, is_endless, sequences_of
from .shapes import is_scalar

Key = tuple[str, tuple[int, ...]]  # a variable has no indices
_FAR = (7, 30, 1_000, 10**6)
_BARE = ("variable", "sequence")


class Style(NamedTuple):
    """One way to lay out a statement. No single one suits all."""

    late: int = 0  # variables after the cells: 0 none, 1 those without bounds of their own, 2 all
    level: frozenset[str] = frozenset()  # sequences that take one value everywhere
    by_index: bool = False  # cells go by index alone, whichever bounds which
    extra: int = 0  # how far past the last cell an endless range is followed


class Check(NamedTuple):
    body: Relation
    at: Values
    gap: Evaluator
    left: frozenset[Key]
    right: frozenset[Key]


class Derived(NamedTuple):
    key: Key
    term: Term
    at: Values


class Stage(NamedTuple):
    """A free unknown, those that equations then give, and the hypotheses that are then due."""

    key: Key | None
    derived: list[Derived]
    checks: list[Check]


class Layout:
    def __init__(
        self, statement: Statement, fixed: Mapping[str, Number], style: Style, most: int
    ) -> None:
        """`fixed` has the sizes. Raises `TooLarge` if a pass reads more than `most` cells."""
        self.statement, self.fixed, self.style, self.most = statement, fixed, style, most
        self.cells: dict[str, dict[tuple[int, ...], None]] = {n: {} for n in statement.sequences}
        self.scalars = statement.variables - fixed.keys()
        self.cost = 0
        self._read: set[Key] = set()
        self._dry: Values = dict.fromkeys(self.scalars, fmpq(1)) | dict(fixed)
        self._dry |= {sequence_key(name): partial(self._record, name) for name in self.cells}
        ending = [each for each in statement.hypotheses if not is_endless(each)]
        self.horizon = 1 + style.extra
        self.claims = self._checks(statement.claims)
        checks = self._checks(ending)
        reached = [
            cell[axis] for name, axis in endless_axes(statement) for cell in self.cells[name]
        ]
        self.horizon = max(reached, default=0) + style.extra
        checks += self._checks(each for each in statement.hypotheses if is_endless(each))
        count_work(self.cost / 50)
        self.stages = _stages(self._order(checks), checks)

    def deeper(self) -> "Layout":
        style = self.style._replace(extra=self.style.extra + 4)
        return Layout(self.statement, self.fixed, style, 2 * self.most)

    def key(self, name: str, cell: tuple[int, ...]) -> Key:
        return name, () if name in self.style.level else cell

    def _record(self, name: str, *cell: int) -> Number:
        self.cells[name][cell] = None
        self._read.add(self.key(name, cell))
        self._spend(1)
        return fmpq(1)

    def _spend(self, cost: int) -> None:
        self.cost += cost
        if self.cost > self.most:
            raise TooLarge("there are too many cells at these sizes")

    def _checks(self, relations: Iterable[Relation]) -> list[Check]:
        found: list[Check] = []
        for relation in relations:
            keep_time()
            reach = partial(self._reach, far=not sequences_of(relation))
            found += map(self._check, instances(relation, self._dry, reach))
        return found

    def _reach(self, first: int, far: bool) -> list[int]:
        near = range(first, min(max(first + 1, self.horizon), first + self.most) + 1)
        return [*near, *[near[-1] + each for each in _FAR if far]]

    def _check(self, instance: Instance) -> Check:
        self._spend(1)
        body, at = instance
        left, right = (_cut(side, self.horizon) for side in (body.left, body.right))
        body = Relation(left, body.op, right)
        return Check(body, at, evaluator(body.gap), self._keys(left, at), self._keys(right, at))

    def _keys(self, side: Term, at: Values) -> frozenset[Key]:
        self._read = {(name, ()) for name in side.variables & self.scalars}
        if side.sequences:
            evaluator(side)({**self._dry, **at})
        return frozenset(self._read)

    def _order(self, checks: list[Check]) -> list[Key]:
        """An unknown comes after those that define or bound it."""
        plain = [each.variables for each in self.statement.hypotheses if is_scalar(each)]
        late = (frozenset[str](), self.scalars.difference(*plain), self.scalars)[self.style.late]
        early: set[Key] = {(name, ()) for name in self.scalars - late}
        needs: dict[Key, set[Key]] = {}
        for check in checks:
            keys = check.left | check.right
            if last := sorted(key for key in keys if key[0] in late):
                subject = last[-1]
            elif (own := _subject(check, early)) and (not self.style.by_index or own in early):
                subject = own
            else:
                continue
            needs.setdefault(subject, set()).update(keys)

        def rank(key: Key) -> tuple[object, ...]:
            return key not in early, key[0] in late, sum(key[1]), key

        cells = {self.key(name, cell) for name, table in self.cells.items() for cell in table}
        return list(_after_needs({*cells, *[(name, ()) for name in self.scalars]}, needs, rank))


def _subject(check: Check, early: set[Key]) -> Key | None:
    """The unknown that the relation is about: one that is alone on its side."""
    among_cells = not check.left | check.right <= early
    for side in (check.left, check.right):
        if len(own := side - early if among_cells else side) == 1:
            return min(own)
    return None


def _after_needs(
    keys: set[Key], needs: Mapping[Key, set[Key]], rank: Callable[[Key], tuple[object, ...]]
) -> Iterator[Key]:
    seen: set[Key] = set()
    waiting = [(key, False) for key in sorted(keys, key=rank, reverse=True)]
    while waiting:
        key, is_ready = waiting.pop()
        if is_ready:
            yield key
        elif key not in seen:
            seen.add(key)
            before = sorted(needs.get(key, set()) - seen, key=rank, reverse=True)
            waiting += [(key, True), *[(each, False) for each in before]]


def _stages(order: list[Key], checks: list[Check]) -> list[Stage]:
    place = {key: position for position, key in enumerate(order)}
    defining: dict[Key, tuple[Derived, frozenset[Key]]] = {}
    tested = []
    for check in checks:
        left, op, right = check.body
        last = max(check.left | check.right, key=place.__getitem__, default=None)
        sides = ((left, check.left, right, check.right), (right, check.right, left, check.left))
        is_open = op == "=" and last not in defining
        for side, own, other, needed in sides if is_open else ():
            if last and side.op in _BARE and own == {last} and last not in needed:
                defining[last] = Derived(last, other, check.at), needed
                break
        else:
            tested.append(check)
    stages, stage_of = [Stage(None, [], [])], dict[Key, int]()
    for key in order:
        if key in defining:
            derived, needed = defining[key]
            stage_of[key] = max((stage_of[each] for each in needed), default=0)
            stages[stage_of[key]].derived.append(derived)
        else:
            stage_of[key] = len(stages)
            stages.append(Stage(key, [], []))
    for check in tested:
        due = max((stage_of[each] for each in check.left | check.right), default=0)
        stages[due].checks.append(check)
    return stages


@lru_cache(1 << 12)
def _cut(term: Term, horizon: int) -> Term:
    """A series of cells stops at the horizon."""
    if not term.sequences:
        return term
    args = tuple(_cut(arg, horizon) for arg in term.args)
    if term.op == "series":
        return Term("sum", (args[0], args[0] + number(horizon), args[1]), term.name)
    return Term(term.op, args, term.name)
