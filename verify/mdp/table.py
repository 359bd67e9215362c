"""The table of a recursion or an instance: its stored form, and its plain text."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..kernel.terms import Relation, Term
from ..render.style import Style
from ..result import StepVerdict
from ..values import Value, decimal_text, exact_text, readable, short_exact

FORMAT, VERSION = "jao-verify-table", 1
WORDS = {"proved": "holds", "refuted": "false", "not-applicable": "not applicable"}
TRUST = (
    "Each line was decided in exact arithmetic, for these numbers only. Decimals are correctly "
    "rounded to 12 significant digits."
)
MEANINGS = {
    "R": "the mean reward",
    "R0": "the mean reward without the planting",
    "N": "the mean number of plays of the planted pair",
    "N0": "the mean number of those plays without the planting",
    "N_all": "the sum over the arms of their mean plays when planted",
    "N0_all": "the mean number of plays of any arm without the planting",
    "U": "the mean number of rounds in class 1 whose latest round in class 0 played the pair",
    "U0": "the mean number of such rounds without the planting",
    "U_T": "the probability that the round after the last is such a round",
    "U_all": "the sum over the arms of their mean numbers of such rounds when planted",
    "U0_all": "the sum over the arms of those numbers without the planting",
    "M": "the sum over the rounds of the mean earlier plays in class 0, without the planting",
    "M_high": "that sum for class 1",
    "M_all": "the sum for class 0 over all arms",
    "M_high_all": "the sum for class 1 over all arms",
    "W0_T": "the probability of class 1 after the last round, without the planting",
    "d_T": "what the planting adds to that probability",
    "rho": "the class of the start state",
    "rho_row": "the class of the state in the row that is shown",
    "P1": "the probability of class 1 after one step from that row",
    "Q": "1 on a planted row and 0 on the others",
    "g": "the optimal gain",
    "regret": "the regret under the planting",
    "diameter": "the diameter, with the planting",
    "mean_regret": "the mean of the regret over the plantings",
}


class Line(NamedTuple):
    label: str
    verdict: StepVerdict
    relation: Relation
    worked: Term | None  # the right side, with the numbers put in
    sides: Mapping[str, Value]  # left, right and slack; empty where the equation does not apply
    note: str

    @property
    def formula(self) -> str:
        return f"{self.relation}" if self.worked is None else f"{self.relation} = {self.worked}"

    def text(self) -> str:
        sides = ";  ".join(f"{side} {readable(value)}" for side, value in self.sides.items())
        return "\n      ".join(filter(None, [self.formula, sides, self.note]))


@dataclass(frozen=True)
class Table:
    kind: str
    claim: Mapping[str, object]  # JSON data that fixes the claim, however it was written
    setting: Mapping[str, str]
    numbers: Mapping[str, Value]
    lines: Sequence[Line]
    values: Mapping[str, Value]
    regrets: Mapping[str, Value]  # by planting
    notes: Sequence[str]

    @property
    def verdict(self) -> str:
        return "refuted" if any(line.verdict == "refuted" for line in self.lines) else "proved"

    @property
    def meanings(self) -> dict[str, str]:
        used = {name for line in self.lines for name in line.relation.variables}
        return {name: meaning for name, meaning in MEANINGS.items() if name in used}

    def json(self) -> str:
        """The values are stored whole. The long numbers that follow from them are not."""
        stored = {
            "format": FORMAT,
            "version": VERSION,
            "kind": self.kind,
            "claim": self.claim,
            "verdict": self.verdict,
            "values": {name: _stored(v, exact_text(v)) for name, v in self.values.items()},
            "regrets": _briefly(self.regrets),
            "steps": {
                line.label: {"verdict": line.verdict, **_briefly(line.sides)} for line in self.lines
            },
        }
        return json.dumps(stored, indent=1) + "\n"

    def text(self, style: Style) -> str:
        regrets = {f"regret[{pair}]": regret for pair, regret in self.regrets.items()}
        blocks = [
            [f"{style.name} ({self.kind}): {self.verdict}", *self.notes],
            [f"{name}: {text}" for name, text in self.setting.items()] + _listed(self.numbers),
            [f"{line.label}, {WORDS[line.verdict]}: {line.text()}" for line in self.lines],
            _listed({**self.values, **regrets}),
            [*(f"{name} is {meaning}." for name, meaning in self.meanings.items()), TRUST],
        ]
        return "\n\n".join("\n".join(block) for block in blocks) + "\n"


def _listed(values: Mapping[str, Value]) -> list[str]:
    return [f"{name} = {readable(value)}" for name, value in values.items()]


def _stored(value: Value, exact: str | None) -> dict[str, str]:
    return {"decimal": decimal_text(value), **({} if exact is None else {"exact": exact})}


def _briefly(values: Mapping[str, Value]) -> dict[str, dict[str, str]]:
    return {name: _stored(value, short_exact(value)) for name, value in values.items()}
