"""The outline that a certificate carries under the key `outline`, so that it can be printed.

The kernel does not read it. So `recovered` takes every formula from the checked steps, and the
record only says which of them are the author's, and what the author calls them.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from ..kernel.checker import Checked
from ..kernel.errors import Malformed
from ..kernel.fields import record, strings, typed
from ..kernel.parser import parse_chain
from ..kernel.records import Line, Step
from ..kernel.terms import Relation
from .model import GOAL_LABEL, Outline, Prose, label_of


class Passage(NamedTuple):
    """One claim of the author's, in a checked certificate."""

    name: str
    step: Step
    assume: tuple[Relation, ...]  # its own hypotheses, without the context and the facts
    uses: tuple[str, ...]
    steps: tuple[tuple[Line, ...], ...]  # for each of the author's `steps`, a line for each link
    links: tuple[Line, ...]  # those of the claim
    prose: Prose


class Recovered(NamedTuple):
    passages: tuple[Passage, ...]  # in the author's order; the last is the certificate's claim
    facts: dict[str, Prose]  # the titles and texts of those that have any
    context: str  # its text


def record_of(
    outline: Outline, name: str, label: str = GOAL_LABEL, lemmas: Iterable[str] = ()
) -> dict[str, object]:
    """For the certificate of one claim, whose last step has that label.

    Its `lemmas` are by default those that the claim rests on.
    """
    labels = {each: label_of(each) for each in lemmas or outline.lemmas(name)} | {name: label}
    facts = {fact.name: _given(fact.prose._replace(source="")) for fact in outline.cited(name)}
    claims = [_entry(outline, each, step) for each, step in labels.items()]
    found = {"claims": claims, "facts": {each: words for each, words in facts.items() if words}}
    return {**found, "context": outline.setting.text} if outline.setting.text else {**found}


def _entry(outline: Outline, name: str, label: str) -> dict[str, object]:
    own = outline.claims[name]
    return {
        "name": name,
        "step": label,
        "own hypotheses": len(outline.relations(name, own.assume)),
        "uses": list(dict.fromkeys(each.name for each in own.uses)),
        "steps": [list(map(str, outline.relations(name, [text]))) for text in own.steps],
        **_given(own.prose),
    }


def _given(prose: Prose) -> dict[str, str]:
    return {key: words for key, words in prose._asdict().items() if words}


def recovered(checked: Checked) -> Recovered | None:
    """None if there is no outline. Raises `Malformed` if the steps do not bear it out."""
    if checked.certificate.outline is None:
        return None
    found = record(checked.certificate.outline, "the outline", ["claims", "facts"], ["context"])
    passages = [_passage(each, checked) for each in typed(found["claims"], list, "claims")]
    if not passages or passages[-1].step is not checked.certificate.steps[-1]:
        raise Malformed("the outline does not end with the last step")
    facts = typed(found["facts"], dict, "facts").items()
    prose = {name: _prose(record(each, "a fact", [], Prose._fields)) for name, each in facts}
    return Recovered(tuple(passages), prose, typed(found.get("context", ""), str, "context"))


def _passage(entry: object, checked: Checked) -> Passage:
    keys = ["name", "step", "own hypotheses", "uses", "steps"]
    found = record(entry, "a claim of the outline", keys, Prose._fields)
    step = next((each for each in checked.certificate.steps if each.label == found["step"]), None)
    if step is None:
        raise Malformed(f"the outline names the step {found['step']!r}, which is not there")
    statement, lines = step.statement, {line.claim: line for line in reversed(step.proof)}

    def line_of(text: str) -> Line:
        relation, *_ = parse_chain(text, checked.certificate.theory.symbols, statement.sequences)
        if relation not in lines:
            raise Malformed(f"the outline has {relation}, which {step.label} does not prove")
        return lines[relation]

    shared = len(statement.hypotheses) - typed(found["own hypotheses"], int, "own hypotheses")
    chains = [strings(each, "steps") for each in typed(found["steps"], list, "steps")]
    return Passage(
        typed(found["name"], str, "name"),
        step,
        statement.hypotheses[max(shared, 0) :],
        tuple(strings(found["uses"], "uses")),
        tuple(tuple(map(line_of, chain)) for chain in chains),
        tuple(lines[each] for each in statement.claims),
        _prose(found),
    )


def _prose(found: dict[str, Any]) -> Prose:
    return Prose(*[typed(found.get(key, ""), str, key) for key in Prose._fields])
