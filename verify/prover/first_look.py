"""Tries a few simple points on a statement, before any search."""

from itertools import islice

from ..kernel.terms import Statement
from .confirming import Counterexample, Example, as_counterexample, as_example
from .simple_points import SimplePoints
from .workspace import Clock

_EFFORT = 200
_POINTS = 16  # every true claim pays for these
_CONFIRMATIONS = 2


def first_look(statement: Statement, clock: Clock) -> Counterexample | Example | None:
    """A counterexample if one is in plain sight, or else a point that meets the hypotheses."""
    simple = SimplePoints(statement, clock)
    simple.effort = _EFFORT + 8 * len(simple.order)
    seen, doubts = [], 0
    for found in islice(simple.points(), _POINTS):
        seen.append(found)
        if doubts < _CONFIRMATIONS and simple.claims.break_at(found.values):
            if confirmed := as_counterexample(statement, found.point(), clock):
                return confirmed
            doubts += 1
    for found in seen[:_CONFIRMATIONS]:
        # The kernel confirms the example with the certificate, and agrees with exact arithmetic.
        if all(tests.are_exact(found.values) for tests in simple.tests):
            return Example(found.point(), [])
        if example := as_example(statement, found.point(), clock):
            return example
    return None
