"""Decides an inequality within its timeout."""

from ..kernel.goal import build_goal
from ..prover.confirming import Counterexample
from ..prover.decide import Open
from ..prover.steps import searching
from ..prover.workspace import Clock, OutOfTime
from ..result import Result
from .refutations import refuted
from .settling import Proof, certified, settle, undecided


def decide_inequality(name: str, asked: dict[str, object], seconds: float) -> Result:
    with searching():
        clock = Clock(seconds)  # the wait for another thread's search does not count
        try:
            with clock.running():
                if "maximize" in asked or "minimize" in asked:
                    from .best_values import best_value

                    return best_value(name, asked, clock)
                return _decide(name, asked, clock)
        except OutOfTime:
            return Result(name, "inequality", "undecided", message=f"left open: {asked['claim']}")


def _decide(name: str, asked: dict[str, object], clock: Clock) -> Result:
    goal = build_goal(asked)
    outcome = settle(goal, clock)
    if isinstance(outcome, Counterexample):
        return refuted(name, goal, outcome)
    result = certified(name, asked, outcome, clock) if isinstance(outcome, Proof) else outcome
    return undecided(name, goal, result) if isinstance(result, Open) else result
