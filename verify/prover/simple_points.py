"""The points that a reader would try: small integers and short fractions, the simplest first.

Variables are set one after another, and a hypothesis is tested as soon as it can be. Nothing is
factored or expanded, so this answers the usual case long before a `Region` is built.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from heapq import heappop, heappush
from itertools import chain, count, pairwise
from typing import NamedTuple

from ..kernel.points import Point
from ..kernel.terms import Relation, Statement, Term
from ..values import short_number
from .numeric import fraction
from .plain import Number, Tests, evaluator, is_exact, rational, sign
from .workspace import Clock

_SMALL_TEXT = "0 1 -1 2 1/2 3 -2 1/3 4 1/4 -1/2 10 1/10"
_FURTHER_TEXT = "5 2/3 3/4 3/2 -3 6 7 8 9 9/10 20 100 1/100 -10 99/100 1e3 1e-3 1e4 1e6 1e9"
_FURTHER_TEXT += " 1e-6 -1e3 1e20 1e-20 1e100 1e-100"


class Choice(NamedTuple):
    value: Number
    term: Term | None = None  # for an irrational value: it, in the variables before it


Values = dict[str, Number]
_SMALL = [Choice(rational(Fraction(each))) for each in _SMALL_TEXT.split()]
_FURTHER = [Choice(rational(Fraction(each))) for each in _FURTHER_TEXT.split()]
USUAL = _SMALL + _FURTHER


class Found(NamedTuple):
    values: Values
    closed_forms: Mapping[str, Term]

    def point(self) -> Point:
        terms: dict[str, Term] = {}
        for name, value in self.values.items():
            form = self.closed_forms.get(name)
            terms[name] = form.substitute(terms) if form else short_number(fraction(value))
        return dict(sorted(terms.items()))


class SimplePoints:
    def __init__(self, statement: Statement, clock: Clock) -> None:
        self.statement, self.clock = statement, clock
        self.effort = 0  # how many more values may be tried
        self.order = self._arranged(_order(statement))
        self.due: list[list[Relation]] = [[] for _ in range(len(self.order) + 1)]
        places = {name: place for place, name in enumerate(self.order)}
        for each in statement.hypotheses:
            self.due[max(map(places.__getitem__, each.variables), default=-1)].append(each)
        self.tests, self.claims = list(map(Tests, self.due)), Tests(statement.claims)

    def _arranged(self, order: list[str]) -> list[str]:
        return order

    def points(self, offered: Mapping[str, Sequence[Choice]] = {}) -> Iterator[Found]:
        """Those that seem to meet the hypotheses, while the effort lasts.

        A variable in `offered` takes only those values, or one that an equation gives it.
        """
        if not self.tests[-1].hold({}):
            return
        ticket = count()
        waiting: list[tuple[int, int, Found, Iterator[Choice] | None]]
        waiting = [(0, next(ticket), Found({}, {}), None)]
        while waiting and self.effort > 0:
            self.clock.tick()
            rank, _, start, choices = heappop(waiting)
            while (place := len(start.values)) < len(self.order):
                name = self.order[place]
                choices = choices or self._admissible(place, start.values, offered.get(name))
                if (choice := next(choices, None)) is None:
                    break
                heappush(waiting, (rank + 1, next(ticket), start, choices))
                forms = start.closed_forms
                forms = {**forms, name: choice.term} if choice.term else forms
                start, choices = Found({**start.values, name: choice.value}, forms), None
            else:
                yield start

    def _admissible(
        self, place: int, earlier: Values, offered: Sequence[Choice] | None
    ) -> Iterator[Choice]:
        name, values = self.order[place], dict(earlier)
        whole, due = name in self.statement.integers, self.due[place]
        equation = next((each for each in due if each.op == "="), None)
        choices: Iterable[Choice]
        if equation and (solved := _solution(equation, name, values)):
            choices = [solved]
        elif offered is not None:
            choices = offered
        else:
            choices = (
                _SMALL if equation else chain(_SMALL, _near_limits(due, name, values), _FURTHER)
            )
        for choice in choices:
            value = values[name] = choice.value
            if not whole or (value.q == 1 if is_exact(value) else value.is_integer()):
                self.effort -= 1
                if self.tests[place].hold(values):
                    yield choice


def _order(statement: Statement) -> list[str]:
    """As the hypotheses bring them in, but a name comes after what defines or bounds it."""
    needs: dict[str, list[str]] = {}
    for left, _, right in statement.hypotheses:
        for side, other in ((left, right), (right, left)):
            if side.op == "variable" and other.op != "variable":
                needs.setdefault(side.name, []).extend(sorted(other.variables))
    order: list[str] = []
    seen: set[str] = set()

    def visit(names: Iterable[str]) -> None:
        for name in names:
            if name not in seen:
                seen.add(name)
                visit(needs.get(name, ()))
                order.append(name)

    for each in statement.hypotheses + statement.claims:
        visit(sorted(each.variables))
    return order


def _solution(equation: Relation, name: str, values: Values) -> Choice | None:
    """If the equation defines the name, or is linear in it."""
    for side, other in ((equation.left, equation.right), (equation.right, equation.left)):
        if side.op == "variable" and side.name == name and name not in other.variables:
            value = evaluator(other)(values)
            return Choice(value, None if is_exact(value) else other)
    root = _secant_root(equation, name, values)
    if root is not None and sign(evaluator(equation.gap)({**values, name: root})) == 0:
        return Choice(root)
    return None


def _secant_root(relation: Relation, name: str, values: Values) -> Number | None:
    """Where the gap vanishes, if it is linear."""
    gap = evaluator(relation.gap)
    at_one, at_two = (gap({**values, name: rational(each)}) for each in (1, 2))
    if is_exact(at_one) and is_exact(at_two) and at_one != at_two:
        root = 1 + at_one / (at_one - at_two)
        return root if root.height_bits() < 200 else None
    return None


def _near_limits(relations: Sequence[Relation], name: str, values: Values) -> Iterator[Choice]:
    roots = (_secant_root(each, name, values) for each in relations)
    limits = sorted(root for root in roots if root is not None)
    beside = [rational(int(each)) for end in limits for each in (end.floor() + 1, end.ceil() - 1)]
    between = [(low + high) / 2 for low, high in pairwise(limits)]
    yield from map(Choice, dict.fromkeys([*limits, *beside, *between]))
