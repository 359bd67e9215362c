"""What checking one claim gives."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol

from .kernel.hypotheses import WHY_ADDED
from .render.style import Style
from .values import Value, decimal_text, exact_text, readable

Verdict = Literal["proved", "refuted", "undecided", "error"]
StepVerdict = Literal["proved", "refuted", "undecided", "not-applicable"]
EXIT_CODES: dict[Verdict, int] = {"proved": 0, "refuted": 1, "error": 2, "undecided": 3}


class Step(NamedTuple):
    label: str
    verdict: StepVerdict
    text: str = ""  # one line for people
    values: Mapping[str, Value] = {}  # such as left, right and slack


class Evidence(Protocol):
    """The certificate or table behind a verdict. It must pickle, for `--jobs`."""

    def json(self) -> str:
        """The stored form. Its first key is "format", and its value starts with "jao-verify"."""

    def render(self, target: str, style: Style) -> str:
        """`target` is text, markdown or latex; a certificate also has coq."""


@dataclass(frozen=True)
class Result:
    """The verdict on one claim. It is true in an `if` only when the claim is proved."""

    name: str
    kind: str
    verdict: Verdict
    values: Mapping[str, Value] = field(default_factory=dict, repr=False)
    steps: tuple[Step, ...] = field(default=(), repr=False)
    cited: tuple[str, ...] = ()
    failed_step: str | None = None
    counterexample: Mapping[str, Value] | None = None
    message: str = ""
    evidence: Evidence | None = field(default=None, repr=False, compare=False)
    hypotheses: tuple[str, ...] = field(default=(), repr=False)  # of an inequality, as read
    conditions: tuple[str, ...] = ()  # what they add by being defined, such as x > 0 for log(x)
    reading: str = field(default="", repr=False)  # what was in LaTeX, in the plain grammar
    has_sets: bool = field(default=False, repr=False)  # which that reading takes to be finite
    expected: Verdict = field(default="proved", repr=False)

    @property
    def standing(self) -> Verdict:
        """What it counts as in an exit code: a known slip passes only while it is refuted."""
        if self.expected == "proved" or self.verdict not in ("proved", "refuted"):
            return self.verdict
        return "proved" if self.verdict == "refuted" else "refuted"

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def __str__(self) -> str:
        lines = [f"{self.name} ({self.kind}): {verdict_text(self)}"]
        lines += [f"  if  {each}" for each in [*self.hypotheses, *condition_texts(self)]]
        if self.reading:  # unless it is proved, the steps may be only the link that fails
            lines.append(f"  {_taken_for(self) if self else reading_text(self)}")
        label_width = max((len(step.label) for step in self.steps), default=0)
        verdict_width = max((len(step.verdict) for step in self.steps), default=0)
        for label, verdict, text, _ in self.steps:
            lines.append(f"  {verdict:{verdict_width}}  {label:{label_width}}  {text}".rstrip())
        lines += [f"  {name} = {readable(value)}" for name, value in self.values.items()]
        if self.cited:
            lines.append(f"  cited: {', '.join(self.cited)}")
        lines += [f"  {line}" for line in self.message.splitlines()]
        return "\n".join(lines)

    def _repr_markdown_(self) -> str | None:
        """Jupyter shows this, or the plain text if there is none."""
        return self.render("markdown", Style(self.name, notebook=True)) if self.evidence else None

    @property
    def certificate(self) -> str:
        """The JSON text that `--out` stores."""
        return self._evidence().json()

    def render(self, to: str = "text", style: Style | None = None) -> str:
        return self._evidence().render(to, style or Style(self.name))

    def _evidence(self) -> Evidence:
        if self.evidence is None:
            raise ValueError(f"{self.name} is {self.verdict}, and has no certificate")
        return self.evidence

    def as_json(self) -> dict[str, object]:
        point = self.counterexample
        return {
            "name": self.name,
            "kind": self.kind,
            "verdict": self.verdict,
            "hypotheses": list(self.hypotheses),
            "conditions": list(self.conditions),
            "values": _values_json(self.values),
            "steps": [
                {"label": step.label, "verdict": step.verdict, **_values_json(step.values)}
                for step in self.steps
            ],
            "cited": list(self.cited),
            "failed_step": self.failed_step,
            "counterexample": None if point is None else {k: exact_text(point[k]) for k in point},
            "message": self.message,
            **({"reading": self.reading, "names": "real numbers"} if self.reading else {}),
            **({"sets": "finite"} if self.has_sets else {}),
            **({} if self.expected == "proved" else {"expect": self.expected}),
        }


def verdict_text(result: Result) -> str:
    if result.standing == result.verdict:
        return result.verdict
    return "proved, but expected to be refuted" if result else "refuted, as expected"


def reading_text(result: Result) -> str:
    return f"read as {result.reading}; {_taken_for(result)}" if result.reading else ""


def _taken_for(result: Result) -> str:
    sets = ", and every range without ends as a finite set" if result.has_sets else ""
    return f"every name is read as a real number{sets}"


def condition_texts(result: Result) -> list[str]:
    return [f"{each}, {WHY_ADDED}" for each in result.conditions]


def failed(name: str, kind: str, cause: str) -> Result:
    return Result(name, kind, "error", message=cause)


def _values_json(values: Mapping[str, Value]) -> dict[str, dict[str, str]]:
    return {
        name: {"exact": exact_text(value), "decimal": decimal_text(value)}
        for name, value in values.items()
    }


def overall(results: Iterable[Result]) -> Verdict:
    verdicts = {result.standing for result in results}
    worst_first: tuple[Verdict, ...] = ("error", "refuted", "undecided")
    return next((verdict for verdict in worst_first if verdict in verdicts), "proved")
