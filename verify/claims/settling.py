"""Runs the prover on one statement, and has the kernel check what it found."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from ..errors import InputError
from ..kernel.algebra import Algebra
from ..kernel.checker import check
from ..kernel.errors import KernelError, Rejected
from ..kernel.records import Step
from ..kernel.terms import Statement
from ..prover.confirming import Counterexample, Example
from ..prover.contradictions import Contradiction
from ..prover.decide import Open, decide
from ..prover.direct.proving import direct_proof
from ..prover.examples import find_example
from ..prover.first_look import first_look, second_look, simplest
from ..prover.sequences.instances import has_indices
from ..prover.sizes import excess
from ..prover.steps import Draft
from ..prover.witnesses import Hunter
from ..prover.workspace import Clock, OutOfTime, TimedBudget
from ..prover.writer import certificate_text
from ..result import Result
from .certificates import CLAIM_LABEL, link_of, proved
from .refutations import doubt_text

# What has been found in time may take this much longer to be checked.
_GRACE_SECONDS = 0.7


class Proof(NamedTuple):
    """The kernel has yet to check it."""

    example: Example
    steps: list[Step]


def settle(goal: Statement, clock: Clock) -> Proof | Counterexample | Open:
    if has_indices(goal):
        return settle_indexed(goal, clock)
    seen = first_look(goal, clock) or second_look(goal, clock)
    if isinstance(seen, Counterexample):
        return seen
    outcome = _search(goal, seen, clock)
    if isinstance(outcome, Counterexample) and not outcome.roots:
        return simplest(goal, outcome, clock)
    return outcome


def _search(goal: Statement, seen: Example | None, clock: Clock) -> Proof | Counterexample | Open:
    step = direct_proof(CLAIM_LABEL, goal, clock)
    if not step and (refusal := oversized(goal)):
        if found := _brief_hunt(goal, clock.share(1 / 10)):
            return found
        raise refusal
    if (example := seen or example_of(goal, clock)) is None:
        return Open("whether any point meets the hypotheses")
    if isinstance(example, Counterexample):
        return example
    if step:
        return Proof(example, [step])
    if seen and (found := second_look(goal, clock)):
        return found
    draft = Draft(clock)
    outcome = decide(draft, CLAIM_LABEL, goal)
    return outcome if isinstance(outcome, Counterexample | Open) else Proof(example, draft.steps)


def settle_indexed(
    goal: Statement, clock: Clock, lemmas: Sequence[Statement] = ()
) -> Proof | Counterexample | Open:
    """With sums, sequences or `for`. Those of the `lemmas` that can be proved may be used."""
    from ..prover.sequences.turns import Turns

    turns, example = Turns(goal, clock), None
    left = Open("whether any point meets the hypotheses")
    with suppress(OutOfTime):
        while turns.has_more():
            turn = turns.done
            if found := turns.hunt_once():
                return found
            if not turn and (refusal := oversized(goal)):
                raise refusal
            if not example and (example := _indexed_example(goal, clock, turn)):
                left = Open("; ".join(map(str, goal.claims)), goal.claims[0])
                if not isinstance(outcome := turns.prove(CLAIM_LABEL, lemmas), Open):
                    return Proof(example, outcome) if isinstance(outcome, list) else outcome
                left = outcome
    doubt = turns.hunt.doubt
    return Open(doubt_text(doubt), doubt.claim) if doubt else left


def _indexed_example(goal: Statement, clock: Clock, turn: int) -> Example | None:
    """Raises `InputError` if the hypotheses are contradictory."""
    from ..prover.sequences.examples import indexed_example

    if isinstance(found := indexed_example(goal, clock, turn), Contradiction):
        raise contradictory(found)
    return found


def oversized(goal: Statement) -> InputError | None:
    for relation in goal.hypotheses + goal.claims:
        if error := excess(relation):
            return InputError(f"{'claim' if relation in goal.claims else 'assume'}: {error}")
    return None


def _brief_hunt(goal: Statement, clock: Clock) -> Counterexample | None:
    """What is too large to be proved can still be refuted."""
    with suppress(KernelError, OutOfTime):
        if found := second_look(goal, clock):
            return found
        hunter = Hunter(goal, Draft(clock).context(goal))
        return hunter.at_samples() or hunter.by_descent(1)
    return None


def example_of(goal: Statement, clock: Clock) -> Example | Counterexample | None:
    for relation in goal.hypotheses:
        try:
            Algebra(clock).form(relation.gap)
        except Rejected as error:
            raise InputError(f"assume: no point meets {relation}: {error}") from None
    found = find_example(goal, clock)
    if isinstance(found, Contradiction):
        raise contradictory(found)
    return found


def contradictory(found: Contradiction) -> InputError:
    given = ", given the others" if found.needs_others else ""
    return InputError(
        f"assume: the hypotheses are contradictory: {found.hypothesis} is impossible{given}"
    )


def certified(
    name: str,
    asked: Mapping[str, object],
    proof: Proof,
    clock: Clock,
    extra: Sequence[Step] = (),
    outline: object = None,
) -> Result | Open:
    point, ties, roots = proof.example
    text = certificate_text(asked, point, [*ties, *extra, *proof.steps], roots, outline)
    try:
        with clock.extended(_GRACE_SECONDS).running():
            return proved(name, text, check(text, TimedBudget))
    except KernelError as error:
        return Open(f"the proof that was found does not check: {error}")
    except OutOfTime:
        return Open("a proof was found, but the time ran out while it was being checked")


def undecided(name: str, goal: Statement, outcome: Open) -> Result:
    steps = (link_of(goal, outcome.claim, "undecided"),) if outcome.claim else ()
    return Result(
        name, "inequality", "undecided", steps=steps, message=f"left open: {outcome.left}"
    )
