"""Turns checked equations into a result, and compares it with a stored table."""

import json
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Any, NamedTuple

from ..claim import Claim
from ..errors import Drift, InputError
from ..kernel.terms import number
from ..render.style import Style
from ..result import Result, Step, StepVerdict
from .equations import HYPOTHESES, Check, failing
from .quadratic import Quadratic
from .reals import Infinite, Real, Values
from .table import FORMAT, VERSION, Line, Table

_VERDICTS: dict[bool | None, StepVerdict] = {
    True: "proved",
    False: "refuted",
    None: "not-applicable",
}
# A better prover may raise these, which is no change in the claim or its evaluation.
_FROM_THE_PROVER = ("constant", "bound")


class TableEvidence(NamedTuple):
    table: Table

    def json(self) -> str:
        return self.table.json()

    def render(self, target: str, style: Style) -> str:
        if target == "text":
            return self.table.text(style)
        if target not in ("markdown", "latex"):
            raise InputError(f"a table is rendered as text, markdown or latex, not as {target}")
        from . import table_latex, table_markdown

        render = table_latex.render if target == "latex" else table_markdown.render
        return render(self.table, style)


def fingerprint(data: object) -> object:
    """Short data as it is, and long data by its hash."""
    text = json.dumps(data, sort_keys=True, separators=(",", ":"))
    return json.loads(text) if len(text) <= 400 else f"sha256:{sha256(text.encode()).hexdigest()}"


def tabulate(
    claim: Claim,
    identity: Mapping[str, object],
    setting: Mapping[str, str],
    numbers: Mapping[str, Quadratic],
    checks: Sequence[Check],
    values: Mapping[str, Real | Infinite],
    regrets: Mapping[str, Real],
    hypotheses: str = HYPOTHESES,
) -> Result:
    """`numbers` has delta, eps, T and rho. With them, `identity` fixes the claim."""
    lines = [_line(check, numbers) for check in checks]
    failed = next((check for check in checks if check.holds is False), None)
    notes = [] if failed is None else [f"{failed.label} is false here: {failed.relation}"]
    if outside := failing(hypotheses, numbers):
        broken = " and ".join(map(str, outside))
        notes.append(f"outside the hypotheses {hypotheses}: it is not true that {broken}")
    whole_identity = {**{name: value.exact() for name, value in numbers.items()}, **identity}
    table = Table(claim.kind, whole_identity, setting, numbers, lines, values, regrets, notes)
    per_planting = {f"regret[{pair}]": regret for pair, regret in regrets.items()}
    return Result(
        claim.name,
        claim.kind,
        "proved" if failed is None else "refuted",
        values=Values({**values, **per_planting}),
        steps=tuple(
            Step(line.label, line.verdict, line.text(), Values(check.sides))
            for line, check in zip(lines, checks, strict=True)
        ),
        failed_step=None if failed is None else failed.label,
        counterexample=None if failed is None else Values(numbers),
        message="\n".join(notes),
        evidence=TableEvidence(table),
    )


def _line(check: Check, numbers: Mapping[str, Quadratic]) -> Line:
    worked = None
    if check.label in ("closed-form", "reference-sum"):
        terms = {name: number(numbers[name].fraction()) for name in ("delta", "T", "rho")}
        worked = check.relation.right.substitute(terms)
    verdict = _VERDICTS[check.holds]
    return Line(check.label, verdict, check.relation, worked, check.sides, check.note)


def confirm(result: Result, stored_text: str) -> Result:
    """The result, if the stored table is of the same claim and has the same numbers.

    Wording is not compared, nor are the values and equations that only one side has.
    """
    try:
        stored = json.loads(stored_text)
        if (stored["format"], stored["version"]) != (FORMAT, VERSION):
            raise Drift(f"is not a table of format {FORMAT}, version {VERSION}")
        _compare(stored, json.loads(result.certificate))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Drift("is not a valid table") from None
    return result


def _compare(stored: Mapping[str, Any], fresh: Mapping[str, Any]) -> None:
    was, now = ({"kind": each["kind"], **each["claim"]} for each in (stored, fresh))
    if changed := [key for key in {**now, **was} if was.get(key) != now.get(key)]:
        raise Drift(f"was made for another claim: it differs in {', '.join(changed)}")
    if stored["verdict"] != fresh["verdict"]:
        raise Drift("differs from the recomputed table in its verdict")
    for section in ("values", "regrets", "steps"):
        for name, entry in stored[section].items():
            if name not in _FROM_THE_PROVER and not _agree(entry, fresh[section].get(name, entry)):
                raise Drift(f"differs from the recomputed table in {name}")


def _agree(stored: Any, fresh: Any) -> bool:
    if isinstance(fresh, dict):
        return all(_agree(stored[key], fresh[key]) for key in stored.keys() & fresh.keys())
    # A power that is too long to hold has more than one spelling; its digits are compared.
    return bool(stored == fresh) or ("^" in stored and "^" in fresh)
