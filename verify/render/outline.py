"""Checked certificates as a document: the setting, the facts, and each claim with its proof."""

from collections.abc import Mapping, Sequence
from functools import partial

from ..errors import InputError
from ..kernel.checker import Checked
from ..kernel.records import Use
from ..kernel.terms import BINDERS, Relation
from ..optimality import optimality_note
from . import full
from .as_typed import with_convention
from .assertions import Stating
from .claims import Claim, claims_of, fold
from .derivation import Derivation
from .document import (
    Assertion,
    Document,
    Paragraph,
    Part,
    Plain,
    Proof,
    Spans,
    chains,
    formula,
    sentence,
    terms_in,
)
from .folding import Folded, Folding, is_definition
from .length import ROW, allowance, length, width
from .model_words import plan
from .proof import Telling
from .prose import prose
from .reasons import Sources
from .sentences import FULLNESS, Fullness
from .setting import Setting
from .statements import assumed, names, sorts
from .style import DETAILS, Style
from .tidy import tidy

_STEPS_GIVEN, _NO_STEPS = Fullness(1, is_outlined=True), Fullness(3)
_LAST: list[tuple[Checked, Style, Document]] = []  # a proof is stored in two formats


def outline(checked: Checked, style: Style) -> Document:
    if style.detail not in DETAILS:
        raise InputError(f"the detail must be statement, summary or full, not {style.detail!r}")
    for earlier, its_style, document in _LAST[:]:
        if earlier is checked and its_style == style:
            return document
    claims = claims_of(checked, style)
    prefix = claims[-1].key.rpartition(":")[0]
    shown = claims[-1:] if style.detail == "statement" else claims
    document = with_convention(document_of(shown, prefix, style.detail), style.notation)
    _LAST[:] = [(checked, style, document)]
    return document


def document_of(claims: Sequence[Claim], prefix: str, detail: str = "summary") -> Document:
    """`prefix` is for the labels of what the claims share."""
    return _Paper(claims, prefix, detail).document()


def _lead_in(claim: Claim) -> list[Part]:
    certificate, parts = claim.checked.certificate, list[Part]()
    if claim.of_model and claim.step is certificate.steps[-1]:
        keys = certificate.claim
        parts.append(plan(str(keys["route"]), str(keys["form"]), certificate.theory))
    if text := prose(claim.passage.prose.text, claim.checked):
        parts.append(Paragraph(text))
    return parts


class _Paper:
    def __init__(self, claims: Sequence[Claim], prefix: str, detail: str) -> None:
        self.claims, self.detail, self.of_model = claims, detail, claims[-1].of_model
        if detail == "summary":
            fold(claims)
        hosts = [each for each in claims if each.host is None and detail == "summary"]
        self.foldings = {each: Folding(each, claims) for each in hosts}
        self.setting = Setting(claims, prefix)
        self.stating = Stating(claims, self.setting, prefix, detail)

    def document(self) -> Document:
        body: list[Part] = []
        ahead: list[Part] = []  # a theorem is stated before the lemmas that lead to it
        for claim in (each for each in self.claims if each.host is None):
            assertion = self.stating.assertion(claim)
            if self.detail == "statement":
                body.append(assertion)
                continue
            if self.detail == "summary" and self._is_one_step(claim):
                assertion, paragraphs = self._fitted(claim, assertion)
            else:
                paragraphs = self._proof(claim)
            stated: list[Part] = [*_lead_in(claim), assertion]
            proof = Proof(paragraphs, assertion.tag, claim.is_goal and bool(ahead))
            if self.of_model and not claim.is_goal:
                ahead += [*stated, proof]
            else:
                body += [*stated, *ahead, proof, *self._afterword(claim)]
                ahead = []
        is_bare = self.of_model and self.detail == "statement"
        facts = [] if is_bare else self.setting.trusted(self.stating.usual)
        body = [*facts, *self.stating.conditions.introduced(body)]
        goals = [each.step.statement for each in self.claims if each.is_goal]
        known = frozenset(name for each in goals for name in (*each.variables, *each.sequences))
        document = Document([*self._opening(Document(body, known)), *body], known, self.of_model)
        kept = [tag for each in self.claims for tag in self.stating.lasting_tags(each)]
        return document.finished().without_idle_numbers(kept)

    def _opening(self, body: Document) -> list[Part]:
        parts = terms_in([*body.spans(), *self.setting.definitions()])
        calls = {part.name for part in parts if part.op == "call"}
        spans: Spans = []
        if usual := self.stating.usual:
            sort = "is an integer" if len(usual) == 1 else "are integers"
            spans += [" Unless we say otherwise, ", *names(usual), f" {sort}"]
            spans.append("; the other variables are real, apart from indices.")
        has_setting = spans or self.of_model or self.setting.context or self.setting.text
        if has_setting and "kl" in calls:
            spans += sentence(" The relative entropy of two Bernoulli laws is $kl(p, q)$.")
        if has_setting and calls & {"log", "kl"}:
            spans.append(f" Logarithms{' without a base' if 'log2' in calls else ''} are natural.")
        if self.detail == "full":
            spans.append(f" {full.CONVENTION}")
        if (has_setting or spans) and self.detail != "statement":
            spans.append(" The program jao-verify has checked each proof, and has printed it.")
        return self.setting.opening(calls, spans)

    def _cite(self, user: Claim, use: Use) -> Spans:
        if (claim := user.printed.get(use.name)) is None:
            return self.setting.cite(use)
        return self.stating.reference(claim, use.part)

    def _fitted(self, claim: Claim, assertion: Assertion) -> tuple[Assertion, list[Paragraph]]:
        """The fullest proof that is short enough. The claim's source is the last thing to go."""
        derivation = Derivation(claim.checked, claim.step, claim.printed)
        proofs = [self._told(claim, derivation, each) for each in FULLNESS]
        name = prose(claim.passage.prose.title, claim.checked) or [Plain(claim.passage.name)]
        for title in (assertion.title, name):
            room = allowance(claim.checked) - length([*title, *assertion.spans])
            for spans in (each for each in proofs if length(each) <= room):
                return assertion._replace(title=title), [Paragraph(spans)]
        shortest = min(assertion.title, name, key=length)
        return assertion._replace(title=shortest), [Paragraph(proofs[-1])]

    def _proof(self, claim: Claim) -> list[Paragraph]:
        if self.detail == "full":
            return full.Listing(claim.checked, claim.step, partial(self._cite, claim)).paragraphs()
        derivation = Derivation(claim.checked, claim.step, claim.printed)
        folding = self.foldings[claim]
        found = chains(claim.step.statement.claims)
        is_outlined = claim.passage.steps or claim.passage.uses or self.of_model
        is_outlined = is_outlined or any(each.links[2:] for each in found)
        fullness = _STEPS_GIVEN if is_outlined else _NO_STEPS
        fullness = fullness._replace(repeats=width(found) <= ROW)
        telling = self._telling(claim, derivation, fullness)
        told = telling.early(claim.passage, folding.is_early)
        paragraphs = [Paragraph(telling.spans)] if told else []
        steps = list(folding.steps(told, self.stating.reference))
        last = steps[-1] if steps and folding.settles(steps[-1], derivation) else None
        for each in steps:
            inner = self._folded(each, folding, not paragraphs, each is last)
            paragraphs.append(Paragraph(inner.spans))
            telling.previous = inner.previous
        if not last:
            telling.spans, telling.is_first = [], not paragraphs
            telling.whole(claim.passage, self.stating.tags(claim))
            paragraphs.append(Paragraph(telling.spans or ["This is the claim."]))
        return paragraphs

    def _is_one_step(self, claim: Claim) -> bool:
        """An inequality between numbers, with no outline: a paper would give it a line or two."""
        statement = claim.step.statement
        parts = terms_in(map(formula, statement.hypotheses + statement.claims))
        has_sums = any(part.op in ("sequence", *BINDERS) for part in parts)
        is_outlined = claim.passage.steps or claim.passage.uses or not claim.is_goal
        return not (self.of_model or has_sums or is_outlined or self.setting.context)

    def _telling(
        self,
        claim: Claim,
        derivation: Derivation,
        fullness: Fullness,
        shown: Mapping[Relation, Spans] = {},
    ) -> Telling:
        folding = self.foldings[claim.host or claim]
        facts = {**self.setting.facts, **shown}

        def settled(use: Use) -> set[str]:
            values = folding.values.get(claim.printed.get(use.name, claim), {})
            put = [
                name for name, at in use.at.items() if folding.is_value(name, at, folding.defined)
            ]
            return {*values, *put}

        written = tidy if folding.values[claim] else self.stating.written
        cite = partial(self._cite, claim)
        sources = Sources(cite, facts, settled, folding.defined, written)
        return Telling(derivation, sources, claim.key, fullness)

    def _told(self, claim: Claim, derivation: Derivation, fullness: Fullness) -> Spans:
        telling = self._telling(claim, derivation, fullness)
        telling.whole(claim.passage, self.stating.tags(claim))
        return telling.spans

    def _folded(self, folded: Folded, folding: Folding, is_first: bool, is_last: bool) -> Telling:
        claim, passage = folded.claim, folded.claim.passage
        conditions = self.stating.conditions
        derivation = Derivation(claim.checked, claim.step, claim.printed, folded.values)
        telling = self._telling(claim, derivation, _STEPS_GIVEN, folded.shown)
        own = self.setting.own(claim.step.statement._replace(hypotheses=folded.conditions))
        own = conditions.without_named(own, folding.host.step.statement.hypotheses)
        if defined := [each for each in own if is_definition(each, folding.defined)]:
            telling.say(["put ", *assumed(defined, telling.written, displays=True), "."])
        if text := prose(passage.prose.text, claim.checked, folded.values):
            telling.say(text)
        telling.is_first = is_first or bool(telling.spans)
        given = conditions.of(tuple(each for each in own if each not in defined))
        kinds = sorts(claim.step.statement, self.stating.usual) if given else []
        telling.folded(passage, self.stating.tags(claim), [*given, *kinds], is_last)
        return telling

    def _afterword(self, claim: Claim) -> list[Part]:
        certificate = claim.checked.certificate
        if claim.step is not certificate.steps[-1]:
            return []
        spans: Spans = []
        if "value" in certificate.claim:
            note = optimality_note(claim.checked)
            spans.append(Plain(f"{note[0].upper()}{note[1:]}."))
        if self.detail == "full":
            spans += full.example(certificate)
        return [Paragraph(spans)] if spans else []
