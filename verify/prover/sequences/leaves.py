"""Hands one statement to the prover."""

from ...kernel.terms import Statement
from ..confirming import Counterexample
from ..decide import Open, Proved, decide
from ..first_look import first_look
from ..steps import Draft
from .instances import has_indices


def prove(draft: Draft, label: str, statement: Statement) -> Proved | Open:
    outcome = decide(draft, label, statement)
    return Open(str(outcome.violation.claim)) if isinstance(outcome, Counterexample) else outcome


def add_leaf(draft: Draft, label: str, statement: Statement) -> bool:
    clock = draft.clock
    if has_indices(statement) or isinstance(first_look(statement, clock), Counterexample):
        return False
    draft.clock = clock.share(1 / 4)
    try:
        return isinstance(decide(draft, label, statement), Proved)
    finally:
        draft.clock = clock
