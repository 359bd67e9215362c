"""Points at which a variable has no closed form, and is given as a root between two numbers."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from math import floor, log10

from ..kernel.algebra import Algebra
from ..kernel.errors import KernelError
from ..kernel.points import Point, confirm_counterexample, confirm_example
from ..kernel.records import Root
from ..kernel.scope import Scope
from ..kernel.terms import Statement, Term, variable
from .confirming import Counterexample, Example
from .crossings import crossings
from .numeric import fraction
from .simple_points import Choice, Found, SimplePoints, Values
from .workspace import Clock, TimedBudget

_EFFORT = 400
_POINTS = 40
_DIGITS = (6, 12, 24)
_CONFIRMATIONS = 3


class _RootPoints(SimplePoints):
    """A root stands for itself in the closed forms."""

    def _arranged(self, order: list[str]) -> list[str]:
        """Integers come first, as none is a root; then any name that an equation settles."""
        equations = [each for each in self.statement.hypotheses if each.op == "="]
        placed = [name for name in order if name in self.statement.integers]
        while left := [name for name in order if name not in placed]:
            unknowns = [each.variables.difference(placed) for each in equations]
            placed.append(next((name for name in left if {name} in unknowns), left[0]))
        return placed

    def _admissible(
        self, place: int, earlier: Values, offered: Sequence[Choice] | None
    ) -> Iterator[Choice]:
        name, plain = self.order[place], None
        for plain in super()._admissible(place, earlier, offered):
            yield plain
        equation = next((each for each in self.due[place] if each.op == "="), None)
        if equation and not plain and name not in self.statement.integers:
            self.effort -= 1
            for value in crossings(equation.gap, name, earlier):
                if self.tests[place].hold({**earlier, name: value}):
                    yield Choice(value, variable(name))

    def written(self, found: Found) -> Iterator[tuple[Point, tuple[Root, ...]]]:
        """With ever narrower ranges. A root is narrower than the roots that rest on it."""
        names = [name for name in self.order if found.closed_forms.get(name) == variable(name)]
        point = {name: term for name, term in found.point().items() if name not in names}
        for digits in _DIGITS if names else ():
            roots = []
            for rank, name in enumerate(names):
                equation = next(e for e in self.due[self.order.index(name)] if e.op == "=")
                ends = _around(fraction(found.values[name]), digits + 3 * (len(names) - 1 - rank))
                roots.append(Root(name, *ends, self.statement.hypotheses.index(equation) + 1))
            yield point, tuple(roots)


def _around(value: Fraction, digits: int) -> tuple[Term, Term]:
    """Neighbouring decimals of about that many digits, with the value well between them."""
    size = log10(abs(value.numerator) or 1) - log10(value.denominator)  # it may not fit a float
    places = max(0, digits - 1 - floor(size))
    scaled = value * 10**places
    low, high = floor(scaled - Fraction(1, 10)), floor(scaled + Fraction(1, 10)) + 1
    return _decimal(low, places), _decimal(high, places)


def _decimal(units: int, places: int) -> Term:
    whole, rest = divmod(abs(units), 10**places)
    literal = Term("number", name=f"{whole}.{rest:0{places}}" if places else str(whole))
    return -literal if units < 0 else literal


def at_roots(statement: Statement, clock: Clock) -> Counterexample | Example | None:
    """A counterexample if one is in plain sight, or else a point that meets the hypotheses."""
    if all(each.op != "=" for each in statement.hypotheses):
        return None
    simple = _RootPoints(statement, clock)
    simple.effort = _EFFORT * len(simple.order)
    seen = list(islice(simple.points(), _POINTS))
    for found in [each for each in seen if simple.claims.break_at(each.values)][:_CONFIRMATIONS]:
        for point, roots in simple.written(found):
            with suppress(KernelError):
                violation = confirm_counterexample(statement, point, _no_facts(), roots)
                return Counterexample(point, violation, roots)
    for found in seen[:_CONFIRMATIONS]:
        for point, roots in simple.written(found):
            with suppress(KernelError):
                confirm_example(statement, point, _no_facts(), roots)
                return Example(point, [], roots)
    return None


def _no_facts() -> Scope:
    return Scope(Algebra(TimedBudget()))
