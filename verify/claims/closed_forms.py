"""`solve`: finds a closed form, and proves the equation."""

from contextlib import suppress

from ..kernel.goal import build_goal
from ..kernel.terms import Term
from ..prover.confirming import Counterexample
from ..prover.sequences.closed_forms import conjectures
from ..prover.workspace import Clock, OutOfTime
from ..result import Result
from .refutations import refuted
from .settling import Proof, certified, settle_indexed
from .solved import is_closed_form, with_closed_form


def closed_form(name: str, target: Term, asked: dict[str, object], clock: Clock) -> Result:
    """The claim of `asked` is target = target."""
    found = conjectures(target, build_goal(asked), clock.share(2 / 3))
    found = [each for each in found if is_closed_form(target, each.form)]
    notes = []
    for position, (form, lemmas) in enumerate(found, 1):
        equation = {**asked, "claim": f"{target} = {form}"}
        goal, outcome = build_goal(equation), None
        with suppress(OutOfTime):
            outcome = settle_indexed(
                goal, clock.share(1 if position == len(found) else 2 / 3), lemmas
            )
        result = certified(name, equation, outcome, clock) if isinstance(outcome, Proof) else None
        if isinstance(result, Result):
            return with_closed_form(result, form)
        if isinstance(outcome, Counterexample):
            failure = refuted(name, goal, outcome).message.removeprefix("claim ")
            notes.append(f"it may be {form}, but that needs a further hypothesis: it {failure}")
        else:
            notes.append(f"it may be {form}")
    message = f"no closed form was {'proved' if notes else 'found'} for {target}"
    return Result(name, "inequality", "undecided", message="\n".join([message, *notes[:1]]))
