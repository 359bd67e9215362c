"""Shows that no point meets some hypotheses."""

from collections.abc import Sequence
from contextlib import suppress
from math import inf
from typing import NamedTuple

from ..kernel.checker import Checker
from ..kernel.errors import KernelError
from ..kernel.terms import Relation, Statement, Term, variable
from ..kernel.theory import NO_THEORY
from .known import using
from .nonlinear.methods import exact_search, quickly, thoroughly
from .polynomials import coefficients
from .steps import Draft
from .workspace import Clock, OutOfEffort, Stuck, TimedBudget

_FIRST_EFFORT = 250
_LARGE_POWER = 12


class Contradiction(NamedTuple):
    """The kernel has checked that this hypothesis is impossible, alone or given the others."""

    hypothesis: Relation
    needs_others: bool


def contradiction(
    statement: Statement, relations: Sequence[Relation], depth: int, clock: Clock
) -> Contradiction | None:
    """Sets each relation against those before it, and then against all the others."""
    trials = [(relations[:place], each) for place, each in enumerate(relations)]
    if depth:
        trials += [([h for h in relations if h != each], each) for each in relations[:-1]]
    for given, relation in trials:
        denial = Statement(frozenset(), tuple(given), (relation.negated(),))
        denial = denial._replace(integers=statement.integers & denial.variables)
        draft, checker = Draft(clock), Checker(NO_THEORY, TimedBudget(100_000))
        with suppress(OutOfEffort, Stuck, KernelError):
            if _add_shifted(draft, denial, depth) or _add(draft, "denial", denial, depth):
                for step in draft.steps:
                    checker.add(step)
                return Contradiction(relation, bool(given))
    return None


def _add(draft: Draft, label: str, statement: Statement, depth: int) -> bool:
    [claim], context = statement.claims, draft.context(statement, exact_search)
    # The exact methods need no sample points, of which there may be none.
    known = (quickly, thoroughly)[depth](context, claim) if depth < 2 else None
    if known is None:
        context = draft.context(statement)
        context.workspace.effort.left = _FIRST_EFFORT * (1 + depth)
        known = context.show(claim, depth)
        context.workspace.effort.left = inf
    if known:
        draft.add(label, statement, context, [known])
    return known is not None


def _add_shifted(draft: Draft, statement: Statement, depth: int) -> bool:
    """A large power of y + 1 is far easier as a power of y. The statement is then an instance."""
    [claim] = statement.claims
    bases = (part.args[0] for part in claim.gap.subterms() if _is_large_power(part))
    base = next((each for each in bases if each.op == "add" and len(each.variables) == 1), None)
    if base is None or base.variables & statement.integers:
        return False
    [name] = base.variables
    if len(row := coefficients(base, variable(name))) != 2:
        return False
    back = {name: (variable(name) - row[0]) / row[1]}
    undone = Relation(base.substitute(back), "=", variable(name))
    *given, wanted = (h.substitute(back).rewritten(undone) for h in (*statement.hypotheses, claim))
    if not _add(draft, "shifted", Statement(statement.integers, tuple(given), (wanted,)), depth):
        return False
    context = draft.context(statement)
    at = {each: variable(each) for each in statement.variables} | {name: base}
    draft.add("denial", statement, context, [using(context, "shifted", at)])
    return True


def _is_large_power(term: Term) -> bool:
    return term.op == "pow" and term.args[1].op == "number" and term.args[1].value > _LARGE_POWER
