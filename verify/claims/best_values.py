"""Finds the best value of a constant, proves the claim for it, and rules out better ones."""

from contextlib import suppress
from fractions import Fraction

from ..errors import InputError
from ..kernel.checker import Checker
from ..kernel.errors import KernelError
from ..kernel.goal import build_goal
from ..kernel.limits import MAX_CERTIFICATE_CHARACTERS
from ..kernel.terms import Statement, Term
from ..kernel.theory import NO_THEORY
from ..optimality import Aim
from ..prover.best import HUGE, BestValue
from ..prover.confirming import Counterexample
from ..prover.decide import Open
from ..prover.first_look import first_look
from ..prover.sequences.instances import has_indices
from ..prover.unbeaten import no_better_value
from ..prover.workspace import Clock, OutOfTime, TimedBudget
from ..result import Result
from .settling import Proof, certified, example_of, oversized, settle, undecided

_ESTIMATES = 4


def best_value(name: str, asked: dict[str, object], clock: Clock) -> Result:
    aim = Aim.of(asked)
    goal = aim.statement
    if has_indices(goal):
        raise InputError(
            f"{'maximize' if aim.sense > 0 else 'minimize'} takes no sums, sequences or for; "
            f"give {aim.name} a value in assume, and that value is proved or refuted"
        )
    if refusal := oversized(goal):
        raise refusal
    if first_look(goal, clock) is None:
        example_of(goal, clock)
    search, left_open = BestValue(aim, clock), list[str]()
    for _ in range(_ESTIMATES):
        if (top := search.estimate()) is None:
            break
        if top >= HUGE:
            _refuse_if_unbounded(search, clock)
        if not any(merit > top for merit in search.fallen):
            return undecided(name, goal, Open(f"no limit on {aim.name} was found, nor disproved"))
        for value, merit in search.candidates(top):
            fixed = {**asked, "value": str(value)}
            outcome = _attempt(build_goal(fixed), clock.share(1 / 2))
            if isinstance(outcome, Proof):
                if result := _both_sides(name, fixed, outcome, search, value, merit):
                    return result
            elif isinstance(outcome, Counterexample):
                search.add({k: v for k, v in outcome.point.items() if k != aim.name})
                continue
            left_open.append(str(value))
        if left_open or top in search.standing:
            break
    if not left_open:
        return undecided(name, goal, Open(f"no value of {aim.name} was found that might do"))
    values = " or ".join(left_open)
    return undecided(name, goal, Open(f"{asked['claim']}, with {aim.name} = {values}"))


def _attempt(goal: Statement, clock: Clock) -> Proof | Counterexample | Open | None:
    with suppress(OutOfTime, InputError):  # a value on an open end contradicts the hypotheses
        return settle(goal, clock)
    return None


def _both_sides(
    name: str,
    fixed: dict[str, object],
    proof: Proof,
    search: BestValue,
    value: Term,
    merit: Fraction,
) -> Result | None:
    clock = search.clock
    if isinstance(one_side := certified(name, fixed, proof, clock), Open):
        return None
    steps = no_better_value(search, value, merit, clock)
    both = certified(name, fixed, proof, clock, steps) if steps else one_side
    return one_side if isinstance(both, Open) else both


def _refuse_if_unbounded(search: BestValue, clock: Clock) -> None:
    aim = search.aim
    beyond = aim.better_than(search.term(search.last_run()))
    goal = aim.statement._replace(hypotheses=(*aim.statement.hypotheses, beyond))
    if isinstance(proof := _attempt(goal, clock.share(1 / 2)), Proof):
        checker = Checker(NO_THEORY, TimedBudget(MAX_CERTIFICATE_CHARACTERS))
        with suppress(KernelError):
            for step in proof.steps:
                checker.add(step)
            key = "maximize" if aim.sense > 0 else "minimize"
            raise InputError(
                f"{key}: the claim puts no limit on {aim.name}: it holds for all {beyond}"
            )
