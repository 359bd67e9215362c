"""From the text of a certificate to a result. Every `proved` theorem or inequality passes here."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypedDict

from ..errors import Drift, InputError, cause_of
from ..kernel import records
from ..kernel.checker import Checked, Memory, check
from ..kernel.errors import KernelError, TooLarge
from ..kernel.goal import authors_facts
from ..kernel.hypotheses import added_conditions, options_text
from ..kernel.limits import MAX_CERTIFICATE_CHARACTERS
from ..kernel.parser import parse_name, parse_term
from ..kernel.terms import Relation, Statement
from ..keys import read_file
from ..optimality import optimality_note
from ..outline.model import GOAL_LABEL, HELPER_MARK
from ..result import Result, Step, StepVerdict, failed
from ..values import Value, value_of
from .evidence import CertificateEvidence

CLAIM_LABEL = GOAL_LABEL
_MEMORY: Memory = {}  # the certificates of one file share most of their steps
_MOST_REMEMBERED = 10_000
_TABLE = re.compile(r'"format"\s*:\s*"jao-verify-table"')


def step_of(label: str, statement: Statement, verdict: StepVerdict = "proved") -> Step:
    return Step(label, verdict, "; ".join(map(str, statement.claims)))


def authors_steps(steps: Iterable[records.Step]) -> tuple[Step, ...]:
    """Without those that the prover added on the way."""
    return tuple(step_of(label, each) for label, each, _ in steps if HELPER_MARK not in label)


def link_of(goal: Statement, claim: Relation, verdict: StepVerdict = "proved") -> Step:
    position = goal.claims.index(claim) + 1
    return Step(f"link-{position}" if len(goal.claims) > 1 else CLAIM_LABEL, verdict, str(claim))


def proved(name: str, text: str, checked: Checked | None = None) -> Result:
    """Raises a `KernelError` unless the kernel accepts the text."""
    checked = checked or check(text)
    claim, goal, _, steps, *_ = checked.certificate
    evidence, cited = CertificateEvidence(text, checked), tuple(checked.cited)
    if claim["kind"] == "theorem":
        values, shown = _values(claim), authors_steps(steps)
        return Result(name, "theorem", "proved", values, shown, cited, evidence=evidence)
    if "facts" in claim:
        cited += tuple(fact.name for fact in authors_facts(dict(claim)))
    is_best = "value" in claim
    return Result(
        name,
        "inequality",
        "proved",
        _values(claim) if is_best else {},
        tuple([link_of(goal, each) for each in goal.claims]),
        cited,
        message=optimality_note(checked) if is_best else "",
        evidence=evidence,
        **hypotheses_of(goal),
    )


class _Hypotheses(TypedDict):
    hypotheses: tuple[str, ...]
    conditions: tuple[str, ...]


def hypotheses_of(goal: Statement) -> _Hypotheses:
    """The fields of a result that say what was assumed."""
    are_total = all(left.is_total and right.is_total for left, _, right in goal.hypotheses)
    conditions = () if are_total else tuple(map(options_text, added_conditions(goal)))
    return {"hypotheses": tuple(map(str, goal.hypotheses)), "conditions": conditions}


def _values(claim: Mapping[str, object]) -> dict[str, Value]:
    keys = {key: key for key in ("constant", "kappa") if key in claim}
    keys |= {
        parse_name(str(claim[key])): "value" for key in ("maximize", "minimize") if key in claim
    }
    return {name: value_of(parse_term(str(claim[key]))) for name, key in keys.items()}


def check_remembering(text: str) -> Checked:
    """A step that an earlier certificate of this process has too is not checked again."""
    if len(_MEMORY) > _MOST_REMEMBERED:
        _MEMORY.clear()
    # What is near a limit on work is judged afresh, as `check` would judge it.
    with suppress(TooLarge, KeyError):  # KeyError: another thread cleared the memory
        return check(text, memory=_MEMORY)
    return check(text)


def check_stored(stored: str) -> Checked:
    try:
        return check_remembering(stored)
    except KernelError as error:
        raise Drift(f"is invalid: {error}") from None


def check_file(path: Path) -> Result:
    """Bad input raises `InputError`. A fault of ours gives a result with the verdict `error`."""
    text = read_file(path, MAX_CERTIFICATE_CHARACTERS)
    if _TABLE.search(text):
        raise InputError(f"{path} is a computed table, not a certificate; `run --frozen` checks it")
    try:
        return proved(path.stem, text)
    except TooLarge as error:
        raise InputError(f"{path}: {error}") from None
    except KernelError as error:
        message = f"{path} is invalid: {error}"
        return Result(path.stem, "certificate", "refuted", failed_step=error.step, message=message)
    except Exception as error:
        return failed(path.stem, "certificate", f"{path}: {cause_of(error)}")
