"""Shows that no sequences meet some hypotheses."""

from collections.abc import Iterator
from contextlib import suppress

from ...kernel.checker import Checker
from ...kernel.domains import is_integer
from ...kernel.errors import KernelError
from ...kernel.limits import MAX_CERTIFICATE_CHARACTERS
from ...kernel.terms import ONE, ZERO, Relation, Statement, Term, number, opened, variable
from ...kernel.theory import NO_THEORY
from ..contradictions import Contradiction
from ..polynomials import expanded
from ..steps import Draft
from ..workspace import Clock, OutOfTime, TimedBudget
from .leaves import add_leaf

_WORK = 1_000


def indexed_contradiction(statement: Statement, clock: Clock, turn: int) -> Contradiction | None:
    """Tries to prove from the other hypotheses that one fails, the last first.

    A later turn tries harder.
    """
    hypotheses = statement.hypotheses
    trials = [
        (rank, -place, hypothesis, claims)
        for place, hypothesis in enumerate(hypotheses)
        for rank, claims in enumerate(_failures(hypothesis, statement.integers))
    ]
    trials.sort(key=lambda each: each[:2])
    work = _WORK * (1 + turn) / max(1, len(trials) / 2)
    for _, _, hypothesis, claims in trials:
        others = tuple(each for each in hypotheses if each != hypothesis)
        denial = Statement(frozenset(), others, claims)
        denial = denial._replace(integers=statement.integers & denial.variables)
        draft = Draft(clock)
        with suppress(KernelError, OutOfTime):
            if add_leaf(draft, "denial", denial, work, stages=1 + 2 * turn):
                checker = Checker(NO_THEORY, TimedBudget(MAX_CERTIFICATE_CHARACTERS))
                for step in draft.steps:
                    checker.add(step)
                return Contradiction(hypothesis, bool(others))
    return None


def _failures(hypothesis: Relation, integers: frozenset[str]) -> Iterator[tuple[Relation, ...]]:
    """Sets of claims, any one of which says that it is false."""
    if not hypothesis.is_general:
        ops = ("<", ">") if hypothesis.op == "=" else (hypothesis.negated().op,)
        yield from ((hypothesis._replace(op=op),) for op in ops)
        return
    for index in _telling_indices(hypothesis):
        integer, guards, body = opened(hypothesis, index)
        if not integer or is_integer(index, integers):
            yield from ((*guards, *inner) for inner in _failures(body, integers))


def _telling_indices(general: Relation) -> list[Term]:
    """The ends of its range, those next to the first, and a far one."""
    index, ends = variable("#index"), []
    for left, op, right in opened(general, index).guards:
        inward = ONE if (">" in op) == (left == index) else -ONE
        end = right if left == index else left
        ends.append((end if "=" in op else end + inward, inward))
    first, inward = ends[0] if ends else (ZERO, ONE)
    found = [first, *[end for end, _ in ends[1:]], first + inward, first + inward + inward]
    found.append(first + inward * number(10**6))
    return list(dict.fromkeys(map(expanded, found)))
