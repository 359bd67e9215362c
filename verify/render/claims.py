"""Which steps of some certificates are printed, under which labels, and which fold into others."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..errors import InputError
from ..kernel.checker import Checked
from ..kernel.errors import KernelError
from ..kernel.records import Step
from ..outline.model import GOAL_LABEL, Prose
from ..outline.record import Passage, Recovered, recovered
from .derivation import line_stating, uses_of
from .labels import claim_key
from .model_words import JAO_NUMBERS
from .style import Style

FOLDED = "step"  # the role of a claim that is told inside the first proof that uses it
_KINDS = ("lemma", "proposition", "theorem", "corollary")


@dataclass(eq=False)
class Claim:
    key: str  # its label, after jao:
    passage: Passage
    checked: Checked
    printed: dict[str, Claim]  # the steps of its certificate that are stated, by label
    is_goal: bool  # of a certificate, or of --step
    folded: list[Claim] = field(default_factory=list)
    host: Claim | None = None
    is_promoted: bool = False  # a step that a later theorem uses is stated as a lemma
    aliases: list[str] = field(default_factory=list)  # its keys in the theorems that share it

    @property
    def step(self) -> Step:
        return self.passage.step

    @property
    def of_model(self) -> bool:
        return self.checked.certificate.claim["kind"] == "theorem"

    @property
    def is_folded(self) -> bool:
        return self.passage.prose.role == FOLDED and not self.is_promoted

    @property
    def kind(self) -> str:
        if self.passage.prose.role in _KINDS:
            return self.passage.prose.role
        is_last = self.step is self.checked.certificate.steps[-1]
        return "theorem" if self.of_model and is_last else "lemma"

    def uses(self) -> list[Claim]:
        steps = steps_beneath(self.checked, self.step, stop=self.printed)
        return [self.printed[each.label] for each in steps[:-1] if each.label in self.printed]


def outline_of(checked: Checked) -> Recovered | None:
    try:
        return recovered(checked)
    except KernelError as error:
        raise InputError(f"the certificate is valid, but cannot be printed: {error}") from None


def steps_beneath(checked: Checked, goal: Step, stop: dict[str, Claim] | None = None) -> list[Step]:
    """The step and all that it rests on, in the order of the certificate."""
    needed = {goal.label}
    for step in reversed(checked.certificate.steps):
        if step is goal or (step.label in needed and step.label not in (stop or ())):
            needed.update(use.name for use in uses_of(step))
    return [step for step in checked.certificate.steps if step.label in needed]


def _goal(checked: Checked, label: str | None) -> Step:
    steps = {step.label: step for step in checked.certificate.steps}
    if label is not None and label not in steps:
        raise InputError(f"there is no step {label!r}; the steps are {', '.join(steps)}")
    return steps[label or checked.certificate.steps[-1].label]


def _bare(step: Step, name: str, checked: Checked) -> Passage:
    """For a step that no outline describes."""
    title = JAO_NUMBERS.get(step.label, "") if checked.certificate.theory.symbols else ""
    for start, words in (("tie-", "for the example"), ("no-better-value", "no better value")):
        title = words if step.label.startswith(start) else title
    links = tuple(line_stating(step, claim) for claim in step.statement.claims)
    return Passage(name, step, step.statement.hypotheses, (), (), links, Prose(title=title))


def _passages(checked: Checked, style: Style) -> Iterator[Passage]:
    certificate, goal = checked.certificate, _goal(checked, style.step)
    found = outline_of(checked)
    authors = {each.step.label: each for each in (found.passages if found else ())}
    # Without an outline, each step of a theorem was written by a person.
    is_every = style.detail == "full" or (certificate.claim["kind"] == "theorem" and not found)
    for step in steps_beneath(checked, goal) if style.step else certificate.steps:
        if step.label in authors:
            yield authors[step.label]
        elif step is goal or is_every:
            yield _bare(step, style.name if step is certificate.steps[-1] else step.label, checked)


def claims_of(checked: Checked, style: Style) -> list[Claim]:
    # One step may stand in the same paper as the whole proof.
    prefix = claim_key(style.name) + (f"/{style.step}" if style.step else "")
    printed: dict[str, Claim] = {}
    for passage in (passages := list(_passages(checked, style))):
        label = passage.step.label
        is_goal = passage is passages[-1]
        printed[label] = Claim(f"{prefix}:{label}", passage, checked, printed, is_goal)
    return list(printed.values())


def claims_of_file(certificates: Sequence[tuple[str, Checked]]) -> list[Claim]:
    """A lemma that an earlier certificate proves as its own claim is stated once."""
    found: list[Claim] = []
    by_name: dict[str, Claim] = {}
    for name, checked in certificates:
        own = claims_of(checked, Style(name))
        shared = _shared(own, found) if own[-1].of_model else {}
        for claim in (used for each in own if each not in shared for used in each.uses()):
            if claim in shared:
                shared[claim].is_promoted = True
        for claim in own:
            if claim in shared:
                claim.printed[claim.step.label] = shared[claim]
                shared[claim].aliases.append(claim.key)
                continue
            earlier = by_name.get(claim.passage.name)
            if earlier and not claim.is_goal and earlier.step.statement == claim.step.statement:
                claim.printed[claim.step.label] = earlier
            else:
                found.append(claim)
        if own[-1].step.label == GOAL_LABEL:
            by_name[name] = own[-1]
    return found


def _shared(own: Sequence[Claim], before: Sequence[Claim]) -> dict[Claim, Claim]:
    """What an earlier theorem proves too. A step told at one theorem's numbers is told again."""
    earlier = {each.step.statement: each for each in reversed(before)}
    special = _told_at_numbers([*before, *own])
    shared: dict[Claim, Claim] = {}
    needed = set(own[-1].uses())
    for claim in reversed(own[:-1]):
        twin = earlier.get(claim.step.statement)
        if twin and not (claim in needed and {claim, twin} & special):
            shared[claim] = twin
        elif claim in needed or not claim.is_folded:
            needed.update(claim.uses())
    return shared


def _told_at_numbers(claims: Sequence[Claim]) -> set[Claim]:
    found: set[Claim] = set()
    for user in reversed(claims):
        for use in uses_of(user.step):
            used = user.printed.get(use.name)
            if used and used.is_folded:
                reals = use.at.keys() - used.step.statement.integers
                if user.is_goal or user in found or any(not use.at[name].names for name in reals):
                    found.add(used)
    return found


def fold(claims: Sequence[Claim]) -> None:
    """Gives each folded claim its host. One that nothing uses is left out, but for its label."""
    foldable = {each for each in claims if each.is_folded}
    used = {each for claim in claims for each in claim.uses()}
    foldable -= {each for each in foldable if each.is_goal and each not in used}
    for host in (each for each in claims if each not in foldable):
        waiting = host.uses()
        while waiting:
            if (claim := waiting.pop()) in foldable and claim.host is None:
                claim.host = host
                waiting += claim.uses()
        host.folded = [each for each in claims if each.host is host]
    for claim in (each for each in claims if each in foldable and each.host is None):
        claim.host = next(e for e in claims if e.is_goal and e.checked is claim.checked)
        claim.host.aliases += [claim.key, *claim.aliases]
