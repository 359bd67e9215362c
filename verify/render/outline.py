"""Checked certificates as a document: the setting, the facts, and each claim with its proof."""

from collections.abc import Mapping, Sequence
from itertools import cycle

from ..errors import InputError
from ..kernel.checker import Checked
from ..kernel.hypotheses import WHY_ADDED, added_conditions
from ..kernel.records import Use
from ..kernel.terms import BINDERS, Relation, Statement
from ..optimality import optimality_note
from . import full
from .as_typed import with_convention
from .claims import Claim, claims_of, fold
from .derivation import Derivation
from .document import (
    Assertion,
    Document,
    Math,
    Paragraph,
    Part,
    Plain,
    Proof,
    Ref,
    Span,
    Spans,
    Tag,
    chains,
    formula,
    listed,
    sentence,
    terms_in,
)
from .folding import Folded, Folding, is_definition
from .length import FULLNESS, ROW, allowance, length, width
from .model_words import JAO_NUMBERS
from .proof import Fullness, Telling, ends, is_calculation
from .reasons import Sources
from .setting import Setting
from .statements import Conditions, assumed, names, sorts, usual_integers
from .style import DETAILS, Style
from .tidy import restacked, tidy

_NUMBERED_SIZE = 48  # a larger claim has an equation number, whether or not it is cited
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


def _aligned_if_wide(chain: Math) -> Math:
    is_wide = chain.links[1:] and width([chain]) > ROW
    return chain._replace(reasons=tuple([] for _ in chain.links)) if is_wide else chain


class _Paper:
    def __init__(self, claims: Sequence[Claim], prefix: str, detail: str) -> None:
        self.claims, self.detail, self.of_model = claims, detail, claims[-1].of_model
        if detail == "summary":
            fold(claims)
        hosts = [each for each in claims if each.host is None and detail == "summary"]
        self.foldings = {each: Folding(each, claims) for each in hosts}
        self.setting = Setting(claims, prefix)
        self.written = tidy if self.of_model else restacked
        if detail == "full":
            self.written = lambda term: term
        lemmas = [each for each in claims if not (each.is_goal or each.host)]
        shared = [self.setting.own(each.step.statement) for each in lemmas]
        self.conditions = Conditions(shared if self.of_model else [], prefix, self.written)
        statements = [each.step.statement for each in claims]
        self.usual = frozenset[str]()
        if self.of_model or self.setting.context or self.setting.facts:
            self.usual = usual_integers([*statements, *self.setting.statements()])

    def document(self) -> Document:
        body: list[Part] = []
        ahead: list[Part] = []  # a theorem is stated before the lemmas that lead to it
        for claim in (each for each in self.claims if each.host is None):
            text, assertion = claim.passage.prose.text, self._assertion(claim)
            if self.detail == "statement":
                body.append(assertion)
                continue
            if self.detail == "summary" and self._is_one_step(claim):
                assertion, paragraphs = self._fitted(claim, assertion)
            else:
                paragraphs = self._proof(claim)
            stated: list[Part] = [Paragraph([Plain(text)]), assertion] if text else [assertion]
            proof = Proof(paragraphs, assertion.tag, claim.is_goal and bool(ahead))
            if self.of_model and not claim.is_goal:
                ahead += [*stated, proof]
            else:
                body += [*stated, *ahead, proof, *self._afterword(claim)]
                ahead = []
        is_bare = self.of_model and self.detail == "statement"
        body = [*([] if is_bare else self.setting.trusted(self.usual)), *body]
        known = frozenset[str]().union(
            *[
                each.step.statement.variables.union(each.step.statement.sequences)
                for each in self.claims
                if each.is_goal
            ]
        )
        document = Document([*self._opening(Document(body, known)), *body], known, self.of_model)
        kept = [tag for each in self.claims if self._is_numbered(each) for tag in self._tags(each)]
        return document.without_idle_numbers(kept)

    def _opening(self, body: Document) -> list[Part]:
        parts = terms_in([*body.spans(), *self.setting.definitions()])
        calls = {part.name for part in parts if part.op == "call"}
        spans = self.setting.opening(calls)
        model_ends = len(spans)
        if self.usual:
            sort = "is an integer" if len(self.usual) == 1 else "are integers"
            spans += [" Unless we say otherwise, ", *names(self.usual), f" {sort}"]
            spans.append(" and the other variables are real.")
        if spans and "kl" in calls:
            spans += sentence(" The relative entropy of two Bernoulli laws is $kl(p, q)$.")
        if spans and calls & {"log", "kl"}:
            spans.append(f" Logarithms{' without a base' if 'log2' in calls else ''} are natural.")
        if shared := self.conditions.definitions():
            spans += [" We name these hypotheses: ", *listed(shared, "; ", "; "), "."]
        if self.detail == "full":
            spans.append(f" {full.CONVENTION}")
        if spans and self.detail != "statement":
            spans.append(" The proofs are printed from certificates that jao-verify has checked.")
        if self.of_model:
            return [
                Paragraph(spans[:model_ends], "Setting"),
                Paragraph(spans[model_ends:], "Conventions"),
            ]
        return [Paragraph(spans, "Setting")] if spans else []

    def _is_numbered(self, claim: Claim) -> bool:
        size = max(each.gap.size for each in claim.step.statement.claims)
        is_famous = self.of_model and claim.step.label in JAO_NUMBERS
        return claim.is_goal or is_famous or size > _NUMBERED_SIZE or claim.host is not None

    def _tags(self, claim: Claim) -> list[Tag]:
        found = chains(claim.step.statement.claims)
        is_new = not any(
            line in each for each in claim.passage.steps for line in claim.passage.links
        )
        is_one_row = claim.host and is_new and width(found) <= ROW
        count = 1 if is_one_row else len(found)
        endings = [f"eq{position}" for position in range(1, count + 1)] if count > 1 else ["eq"]
        return [Tag("equation", f"{claim.key}:{ending}") for ending in endings]

    def _cite(self, user: Claim, use: Use) -> Spans:
        if (claim := user.printed.get(use.name)) is None:
            return self.setting.cite(use)
        return self._reference(claim, use.part)

    def _reference(self, claim: Claim, part: int) -> Spans:
        found = zip(chains(claim.step.statement.claims), cycle(self._tags(claim)))
        tags = [tag for chain, tag in found for _ in chain.links]
        is_whole = claim.host is None and len(set(tags)) == 1
        return [Ref(Tag("statement", claim.key) if is_whole else tags[part - 1])]

    def _hypotheses(self, claim: Claim) -> Spans:
        statement = claim.step.statement
        is_authors = not self.of_model and claim.passage.assume != statement.hypotheses
        own = self.setting.own(statement) if is_authors or claim.is_goal else statement.hypotheses
        given = assumed(own, self.written) if claim.is_goal else self.conditions.of(own)
        # The theorem can be read on its own.
        usual = frozenset[str]() if claim.is_goal and self.of_model else self.usual
        kinds = sorts(statement, usual)
        if given:
            return ["Assume " if isinstance(given[0], Ref) else "Let ", *given, *kinds, ". Then "]
        return ["With ", *kinds[1:], ", we have "] if kinds else ["We have "]

    def _assertion(self, claim: Claim) -> Assertion:
        statement, prose = claim.step.statement, claim.passage.prose
        found = [each.changed(self.written) for each in chains(statement.claims)]
        if self.detail == "summary" and not found[1:] and is_calculation(found[0]):
            found = [ends(found[0])]
        conclusions: list[Spans] = [
            [_aligned_if_wide(each)._replace(stated=True, displayed=self.of_model, number=tag)]
            for each, tag in zip(found, self._tags(claim), strict=True)
        ]
        spans = [*self._hypotheses(claim), *listed(conclusions, ", "), "."]
        if claim.is_goal and not self.of_model:
            spans += self._added_conditions(statement)
        name = "" if self.of_model and claim.is_goal else claim.passage.name
        title = "; ".join(filter(None, [prose.title, prose.source])) or name
        if self.of_model and claim.kind == "theorem":
            title = ", ".join(
                filter(None, [title, f"route {claim.checked.certificate.claim['route']}"])
            )
        keys = [key for each in (claim, *claim.folded) for key in (each.key, *each.aliases)]
        folded = tuple(Tag("statement", key) for key in keys[1:])
        heading: Spans = [Plain(title)] if title else []
        tag = Tag("statement", claim.key)
        return Assertion(claim.kind, tag, heading, spans, folded, claim.step.label)

    def _added_conditions(self, statement: Statement) -> Spans:
        """What the hypotheses assume by being defined. The facts' share is not spelled out."""
        added, spans = added_conditions(statement), list[Span]()
        if added and self.setting.facts:
            own = tuple(each for each in statement.hypotheses if each not in self.setting.facts)
            needed = added_conditions(statement._replace(hypotheses=own))
            added = [each for each in added if each in needed]
        if added:
            either = [listed([[formula(each)] for each in options], " or ") for options in added]
            spans += [f" We assume too, {WHY_ADDED}, that ", *listed(either, ", and ", ", "), "."]
        return spans

    def _fitted(self, claim: Claim, assertion: Assertion) -> tuple[Assertion, list[Paragraph]]:
        """The fullest proof that is short enough. The claim's source is the last thing to go."""
        derivation = Derivation(claim.checked, claim.step, claim.printed)
        proofs = [self._told(claim, derivation, each) for each in FULLNESS]
        name: Spans = [Plain(claim.passage.prose.title or claim.passage.name)]
        for title in (assertion.title, name):
            room = allowance(claim.checked) - length([*title, *assertion.spans])
            for spans in (each for each in proofs if length(each) <= room):
                return assertion._replace(title=title), [Paragraph(spans)]
        return assertion._replace(title=min(assertion.title, name, key=length)), [
            Paragraph(proofs[-1])
        ]

    def _proof(self, claim: Claim) -> list[Paragraph]:
        if self.detail == "full":
            cite = lambda use: self._cite(claim, use)  # noqa: E731
            return full.Listing(claim.checked, claim.step, cite).paragraphs()
        derivation = Derivation(claim.checked, claim.step, claim.printed)
        folding = self.foldings[claim]
        found = chains(claim.step.statement.claims)
        is_outlined = claim.passage.steps or self.of_model or any(each.links[2:] for each in found)
        fullness = _STEPS_GIVEN if is_outlined else _NO_STEPS
        fullness = fullness._replace(repeats=width(found) <= 2 * ROW)
        telling = self._telling(claim, derivation, fullness)
        told = telling.early(claim.passage, folding.is_early)
        paragraphs = [Paragraph(telling.spans)] if told else []
        steps = list(folding.steps(told, self._reference))
        last = steps[-1] if steps and folding.settles(steps[-1], derivation) else None
        paragraphs += [Paragraph(self._folded(each, folding, each is last)) for each in steps]
        if not last:
            telling.spans, telling.goes_on = [], bool(paragraphs)
            telling.whole(claim.passage, self._tags(claim))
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
            return {*values, *[k for k, v in use.at.items() if folding.defined.get(k) == v]}

        sources = Sources(lambda use: self._cite(claim, use), facts, settled)
        written = tidy if folding.values[claim] else self.written
        return Telling(derivation, sources, claim.key, written, fullness)

    def _told(self, claim: Claim, derivation: Derivation, fullness: Fullness) -> Spans:
        telling = self._telling(claim, derivation, fullness)
        telling.whole(claim.passage, self._tags(claim))
        return telling.spans

    def _folded(self, folded: Folded, folding: Folding, is_last: bool) -> Spans:
        claim, passage = folded.claim, folded.claim.passage
        own = self.setting.own(claim.step.statement._replace(hypotheses=folded.conditions))
        own = self.conditions.without_named(own, folding.host.step.statement.hypotheses)
        lead: Spans = []
        if given := self.conditions.of(own):
            opening = "under " if isinstance(given[0], Ref) else "for "
            if all(is_definition(each, folding.defined) for each in own):
                opening = "put "
            lead = [opening, *given, *sorts(claim.step.statement, self.usual)]
        derivation = Derivation(claim.checked, claim.step, claim.printed, folded.values)
        telling = self._telling(claim, derivation, _STEPS_GIVEN, folded.shown)
        telling.folded(passage, self._tags(claim), lead, is_last)
        return telling.spans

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
