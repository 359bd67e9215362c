"""Runs the prover on an inequality, and words what it found."""

from contextlib import suppress

from ..errors import InputError
from ..kernel.algebra import Algebra
from ..kernel.errors import KernelError, Rejected
from ..kernel.goal import build_goal
from ..kernel.terms import Statement
from ..prover.best import Unbounded, candidates, estimate
from ..prover.confirming import Counterexample, Example
from ..prover.decide import Open, decide
from ..prover.examples import Contradiction, find_example
from ..prover.first_look import first_look
from ..prover.sizes import excess
from ..prover.steps import Draft, searching
from ..prover.workspace import Clock, OutOfTime
from ..prover.writer import certificate_text
from ..result import Result
from ..values import ClosedForm, Value, exact_text, readable, value_of
from .certificates import CLAIM_LABEL, link_of, proved


def decide_inequality(name: str, asked: dict[str, object], seconds: float) -> Result:
    with searching():
        clock = Clock(seconds)  # the wait for another thread's search does not count
        try:
            with clock.running():
                if "maximize" in asked or "minimize" in asked:
                    return _best(name, asked, clock)
                return _decide(name, asked, clock)
        except OutOfTime:
            return Result(name, "inequality", "undecided", message=f"left open: {asked['claim']}")


def _decide(name: str, asked: dict[str, object], clock: Clock) -> Result:
    goal = build_goal(asked)
    seen = first_look(goal, clock)
    if isinstance(seen, Counterexample):
        return _refuted(name, goal, seen)
    _refuse_oversized(goal)
    example = seen or _example(goal, clock)
    if example is None:
        return _undecided(name, goal, Open("whether any point meets the hypotheses"))
    draft = Draft(False, clock)
    outcome = decide(draft, CLAIM_LABEL, goal)
    if isinstance(outcome, Counterexample):
        return _refuted(name, goal, outcome)
    if isinstance(outcome, Open):
        return _undecided(name, goal, outcome)
    try:
        return proved(name, certificate_text(asked, example.point, example.ties + draft.steps))
    except KernelError as error:
        return _undecided(name, goal, Open(f"the proof that was found does not check: {error}"))


def _example(goal: Statement, clock: Clock) -> Example | None:
    for relation in goal.hypotheses:
        try:
            Algebra(clock).form(relation.gap)
        except Rejected as error:
            raise InputError(f"assume: no point meets {relation}: {error}") from None
    found = find_example(goal, clock)
    if isinstance(found, Contradiction):
        given = ", given those before it" if found.needs_others else ""
        raise InputError(
            f"assume: the hypotheses are contradictory: {found.hypothesis} is impossible{given}"
        )
    return found


def _refuse_oversized(goal: Statement) -> None:
    for relation in goal.hypotheses + goal.claims:
        if error := excess(relation):
            raise InputError(f"{'claim' if relation in goal.claims else 'assume'}: {error}")


def _undecided(name: str, goal: Statement, outcome: Open) -> Result:
    steps = (link_of(goal, outcome.claim, "undecided"),) if outcome.claim else ()
    return Result(
        name, "inequality", "undecided", steps=steps, message=f"left open: {outcome.left}"
    )


def point_text(point: dict[str, Value]) -> str:
    return ", ".join(f"{name} = {exact_text(value)}" for name, value in point.items())


def failure(found: Counterexample) -> tuple[dict[str, Value], str]:
    """The two sides at the point, where they have values, and what is wrong in words."""
    claim, undefined = found.violation
    if undefined:
        parts = (
            part for part in claim.gap.subterms() if part.substitute(found.point) == undefined.term
        )
        return {}, f"{next(parts, undefined.term)} is undefined: {undefined.cause}"
    sides: dict[str, Value] = {}
    for side, term in (("left", claim.left), ("right", claim.right)):
        try:
            sides[side] = value_of(term.substitute(found.point))
        except KernelError:
            sides[side] = ClosedForm(term.substitute(found.point))
    return (
        sides,
        f"the left side is {readable(sides['left'])}, the right {readable(sides['right'])}",
    )


def _refuted(name: str, goal: Statement, found: Counterexample) -> Result:
    point: dict[str, Value] = {key: value_of(term) for key, term in found.point.items()}
    sides, cause = failure(found)
    step = link_of(goal, found.violation.claim, "refuted")
    return Result(
        name,
        "inequality",
        "refuted",
        values=sides,
        steps=(step,),
        failed_step=step.label,
        counterexample=point,
        message=f"{step.label} fails{' at ' * bool(point)}{point_text(point)}: {cause}",
    )


def _best(name: str, asked: dict[str, object], clock: Clock) -> Result:
    key, sense = ("maximize", 1) if "maximize" in asked else ("minimize", -1)
    goal, unknown = build_goal({**asked, "value": "0"}), str(asked[key])
    free = goal._replace(hypotheses=goal.hypotheses[:-1])
    _refuse_oversized(free)
    _example(free, clock)
    try:
        guess = estimate(free, unknown, sense, clock)
    except Unbounded:
        raise InputError(f"{key}: no limit on {unknown} was found in that direction") from None
    if guess is None:
        return _undecided(name, goal, Open(f"no value of {unknown} was found that might do"))
    tried = []
    values = list(candidates(guess, sense, unknown in goal.integers))
    for position, value in enumerate(values):
        with suppress(InputError):  # a value on an open end of the hypotheses contradicts them
            share = clock.share(1 / 2 if position + 1 < len(values) else 1)
            if result := _decide(name, {**asked, "value": str(value)}, share):
                return result
        tried.append(str(value))
    return _undecided(name, goal, Open(f"{asked['claim']}, with {unknown} = {' or '.join(tried)}"))
