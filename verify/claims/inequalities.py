"""Decides an inequality within its timeout."""

from ..kernel.goal import build_goal
from ..kernel.terms import Term
from ..prover.confirming import Counterexample
from ..prover.decide import Open
from ..prover.steps import searching
from ..prover.workspace import Clock, OutOfTime
from ..result import Result
from .refutations import refuted
from .settling import Proof, certified, settle, undecided


def decide_inequality(
    name: str, asked: dict[str, object], seconds: float, target: Term | None = None
) -> Result:
    """With a target, finds its closed form."""
    with searching():
        clock = Clock(seconds)  # the wait for another thread's search does not count
        try:
            with clock.running():
                if target:
                    from .closed_forms import closed_form

                    return closed_form(name, target, asked, clock)
                if "maximize" in asked or "minimize" in asked:
                    from .best_values import best_value

                    return best_value(name, asked, clock)
                return _decide(name, asked, clock)
        except OutOfTime:
            left = f"a closed form for {target}" if target else asked["claim"]
            return Result(name, "inequality", "undecided", message=f"left open: {left}")


def _decide(name: str, asked: dict[str, object], clock: Clock) -> Result:
    goal = build_goal(asked)
    outcome = settle(goal, clock)
    if isinstance(outcome, Counterexample):
        return refuted(name, goal, outcome)
    result = certified(name, asked, outcome, clock) if isinstance(outcome, Proof) else outcome
    return undecided(name, goal, result) if isinstance(result, Open) else result
