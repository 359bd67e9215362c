"""One claim in its outline: what it needs from the rest, and what its certificate must say."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..errors import Drift
from ..kernel.checker import Checked
from ..kernel.goal import authors_facts
from ..kernel.parser import parse_name
from ..kernel.records import Step
from ..kernel.terms import Relation, Statement
from .labels import own_steps
from .model import Assertion, Outline, Setting, label_of
from .parts import names_of
from .record import record_of

if TYPE_CHECKING:
    from ..prover.confirming import Example


class Proved(NamedTuple):
    """A claim as later ones get it."""

    assertion: Assertion
    steps: Sequence[Step]  # its own, without those of the claims that it uses


class Surroundings(NamedTuple):
    setting: Setting = Setting()
    lemmas: Mapping[str, Proved] = {}  # all that the claim rests on, in order
    examples: Mapping[Statement, "Example"] = {}  # points that meet the setting

    def outline(self, own: Assertion) -> Outline:
        earlier = {name: each.assertion for name, each in self.lemmas.items()}
        return Outline(self.setting, earlier | {own.name: own})


def is_alone(outline: Outline, name: str) -> bool:
    """Whether its file has nothing to add to it."""
    own, setting = outline.claims[name], outline.setting
    return not (setting.assume or setting.facts or own.uses or own.steps)


def asked_of(outline: Outline, name: str) -> dict[str, object]:
    """The claim as its certificate states it."""
    own, setting = outline.claims[name], outline.setting
    integers, sequences = [*own.integers], [*own.sequences]
    if setting.integers or setting.sequences:
        statement = outline.statement(name)
        names = names_of(statement.hypotheses + statement.claims)
        for shared, declared in ((setting.integers, integers), (setting.sequences, sequences)):
            declared[:0] = [each for each in shared if each in names and each not in declared]
    asked: dict[str, object] = {"kind": "inequality", "claim": own.claim, "assume": [*own.assume]}
    asked["integers"] = integers
    if sequences:
        asked["sequences"] = sequences
    if setting.assume:
        asked["context"] = [*setting.assume]
    if own.uses and (cited := outline.cited(name)):
        asked["facts"] = [
            {"name": f.name, "source": f.prose.source, "claim": [*f.claim]} for f in cited
        ]
    return asked


def with_value(own: Assertion, asked: Mapping[str, object]) -> Assertion:
    """A best value is a last hypothesis, and a closed form completes the claim."""
    if own.solves:
        return own._replace(claim=str(asked["claim"]), solves=False)
    names = [parse_name(str(asked[key])) for key in ("maximize", "minimize") if key in asked]
    return own._replace(assume=(*own.assume, *[f"{name} = {asked['value']}" for name in names]))


def record_for(outline: Outline, name: str, asked: Mapping[str, object]) -> object:
    """None for a claim that has no outline to speak of."""
    own = outline.claims[name]
    if is_alone(outline, name) and not any(own.prose):
        return None
    claims = {**outline.claims, name: with_value(own, asked)}
    return record_of(outline._replace(claims=claims), name)


def as_proved(own: Assertion, lemmas: Iterable[str], checked: Checked) -> Proved:
    certificate = checked.certificate
    steps = own_steps(certificate.steps, label_of(own.name), set(map(label_of, lemmas)))
    return Proved(with_value(own, certificate.claim), steps)


def confirm_outline(outline: Outline, name: str, checked: Checked) -> None:
    """Raises `Drift` unless the certificate, which proves the claim, also has its outline."""
    claim, steps = dict(checked.certificate.claim), checked.certificate.steps

    def read(fact: str, source: str, texts: Sequence[str]) -> tuple[str, str, Sequence[Relation]]:
        return fact, source, outline.relations(name, texts)

    wanted = [read(fact.name, fact.prose.source, fact.claim) for fact in outline.cited(name)]
    if [read(*each) for each in authors_facts(claim)] != wanted:
        raise Drift("was made before a fact, its source or the list in uses was edited")
    if checked.certificate.outline != record_for(outline, name, claim):
        raise Drift("was made before the uses, steps or wording of this claim or a lemma changed")
    stated = {step.label: step.statement for step in steps}
    for lemma in outline.lemmas(name):
        if stated.get(label_of(lemma)) != outline.statement(lemma):
            raise Drift(f"was made before {lemma!r} changed")
