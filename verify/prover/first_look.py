"""Looks at many points of a statement, before any search for a proof.

`scanning` needs NumPy, so it is imported only for a statement with variables.
"""

from contextlib import suppress
from itertools import islice

from ..kernel.errors import KernelError
from ..kernel.terms import Statement
from .confirming import Counterexample, Example, as_counterexample, as_example
from .plain import Tests
from .simple_points import SimplePoints
from .workspace import Clock, OutOfTime

_EFFORT = 200
_CONFIRMATIONS = 2
_ROUNDS = 7


def first_look(statement: Statement, clock: Clock) -> Counterexample | Example | None:
    """A counterexample if one is in plain sight, or else a point that meets the hypotheses."""
    clock.tick()
    found: Counterexample | Example | None = None
    if statement.variables:
        from .scanning.hunts import among_short_numbers

        found = among_short_numbers(statement, clock)
    elif Tests(statement.claims).break_at({}):
        found = as_counterexample(statement, {}, clock)
    return found or simple_example(statement, clock)


def second_look(statement: Statement, clock: Clock) -> Counterexample | None:
    """Walks toward where a claim is tightest, on limits and at extreme scales too."""
    if not statement.variables:
        return None
    from .scanning.hunts import by_descent

    return by_descent(statement, _ROUNDS, clock)


def simplest(statement: Statement, found: Counterexample, clock: Clock) -> Counterexample:
    """A counterexample that is easier to read, if there is one nearby."""
    if statement.variables:
        from .scanning.shrinking import simplified

        with suppress(OutOfTime, KernelError):
            return simplified(statement, found, clock)
    return found


def simple_example(statement: Statement, clock: Clock) -> Example | None:
    """A point that meets the hypotheses, in exact arithmetic alone."""
    simple = SimplePoints(statement, clock)
    simple.effort = _EFFORT + 8 * len(simple.order)
    for found in islice(simple.points(), _CONFIRMATIONS):
        # The kernel confirms the example with the certificate, and agrees with exact arithmetic.
        if all(tests.hold_exactly(found.values) for tests in simple.tests):
            return Example(found.point(), [])
        if example := as_example(statement, found.point(), clock):
            return example
    return None
