"""Which claims of a file wait for which, and what each is handed once it is their turn."""

from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple, Protocol

from ..errors import InputError
from ..keys import unknown
from ..outline.origin import Origin
from ..outline.placing import Proved, Surroundings, as_proved
from ..result import Result
from .evidence import CertificateEvidence
from .file import ClaimsFile, Entry
from .kinds import read_claim
from .outline_keys import assertion_of, references, written_value

if TYPE_CHECKING:
    from ..outline.examples import Found


class HasResult(Protocol):
    @property
    def result(self) -> Result: ...


class Task(NamedTuple):
    entry: Entry
    surroundings: Surroundings = Surroundings()
    fault: str = ""  # in its `uses`
    waits_for: str = ""  # a claim that it uses, which is not proved
    origins: tuple[Origin, ...] = ()  # of the claims that it rests on, whose symbols it prints


class Plan:
    def __init__(self, claims: ClaimsFile, examples: "Found") -> None:
        self.entries, self.setting, self.examples = claims.entries, claims.setting, examples
        self.positions = {entry.name: position for position, entry in enumerate(self.entries)}
        self.facts = [fact.name for fact in self.setting.facts]
        self.uses = {entry.name: self._claims_used(entry) for entry in self.entries}
        self._proved: dict[str, Proved] = {}
        self._beneath: dict[str, set[str]] = {}

    def _claims_used(self, entry: Entry) -> list[str]:
        with suppress(InputError):  # which the claim reports, when its keys are read
            if entry.kind == "inequality":
                used = references(written_value(entry.written, "uses") or [])
                return [each.name for each in used if each.name not in self.facts]
        return []

    def task(self, position: int, outcomes: Mapping[int, HasResult]) -> Task | None:
        """None until the claims that it uses have their results."""
        entry = self.entries[position]
        if entry.kind != "inequality":
            return Task(entry)
        if fault := self._fault(entry.name):
            return Task(entry, fault=f"uses: {fault}")
        used = self.uses[entry.name]
        if any(self.positions[name] not in outcomes for name in used):
            return None
        surroundings = Surroundings(self.setting, {}, self.examples)
        for name in used:
            result = outcomes[self.positions[name]].result
            if not (result and result.standing == "proved"):
                cause = "is expected to be refuted" if result else f"is {_said(result)}"
                return Task(entry, surroundings, waits_for=f"{name!r}, which {cause}")
            self._keep(name, result)
        self._beneath[entry.name] = set(used).union(*[self._beneath[name] for name in used])
        beneath = sorted(self._beneath[entry.name], key=self.positions.__getitem__)
        surroundings = surroundings._replace(lemmas={n: self._proved[n] for n in beneath})
        origins = tuple(self.entries[self.positions[name]].origin for name in beneath)
        return Task(entry, surroundings, origins=origins)

    def _keep(self, name: str, result: Result) -> None:
        if name not in self._proved and isinstance(result.evidence, CertificateEvidence):
            keys = read_claim("inequality", self.entries[self.positions[name]].written).keys
            self._proved[name] = as_proved(
                assertion_of(name, keys), self._beneath[name], result.evidence.checked
            )

    def _fault(self, name: str) -> str:
        for used in self.uses[name]:
            if used not in self.positions:
                known = [*self.facts, *[each for each in self.positions if each != name]]
                return str(unknown("name", used, known) if known else f"unknown name {used!r}")
            if (kind := self.entries[self.positions[used]].kind) != "inequality":
                return f"{used!r} is of the kind {kind}; only a fact or an inequality can be used"
            if self.positions[used] >= self.positions[name]:
                if way := self._way(used, name):
                    return f"a cycle: {' uses '.join(map(repr, [name, *way]))}"
                return f"{used!r} comes later in the file; move it before this claim"
        return ""

    def _way(self, start: str, end: str) -> list[str] | None:
        ways, waiting = {start: [start]}, [start]
        for name in waiting:
            for used in self.uses.get(name, ()):
                if used not in ways:
                    ways[used] = [*ways[name], used]
                    waiting.append(used)
        return ways.get(end)


def _said(result: Result) -> str:
    return "an error" if result.verdict == "error" else result.verdict
