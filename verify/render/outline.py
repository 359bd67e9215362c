"""A checked certificate as a document: the setting, what is cited, the theorem and its lemmas."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from ..errors import InputError
from ..kernel.algebra import Algebra
from ..kernel.checker import Checked, lines_of
from ..kernel.goal import authors_facts
from ..kernel.hypotheses import WHY_ADDED, added_conditions
from ..kernel.limits import MAX_CERTIFICATE_CHARACTERS, Budget
from ..kernel.model import RIGID, SYMBOLS
from ..kernel.parser import parse_chain
from ..kernel.records import Step, Use
from ..kernel.terms import BINDERS, Relation, Statement, Term, variable
from .document import (
    Assertion,
    Document,
    Emphasis,
    Mark,
    Math,
    Paragraph,
    Part,
    Proof,
    Ref,
    Spans,
    Tag,
    assigned,
    listed,
    math,
    sentence,
)
from .formula import MODEL_FORMS, Typesetter
from .model_words import JAO_NUMBERS, REMARKS, SOURCES, TITLES, setting
from .narration import Narrator
from .notation import assign_symbols
from .references import References
from .selection import Selection
from .statements import Conclusions, Conditions, formulas, names, sorts, usual_integers
from .style import Style

DETAILS = ("summary", "full")
_SERIES = {"cited": "F", "definition": "D", "library": "S"}
_DISPLAYED_SIZE = 48  # a larger claim is displayed, and numbered


def outline(checked: Checked, style: Style) -> Document:
    if style.detail not in DETAILS:
        raise InputError(f"the detail must be {' or '.join(DETAILS)}, not {style.detail!r}")
    return _Outline(checked, style).document()


def typesetter(checked: Checked, document: Document, style: Style, paged: bool) -> Typesetter:
    """One that knows a distinct symbol for each name in the document."""
    parts = list(_parts(_terms(document.spans())))
    calls = {part.name for part in parts if part.op == "call"}
    functions = {name: style.notation[name] for name in calls & SYMBOLS.keys() & {*style.notation}}
    # An author's symbol must differ from the letter of each of ours, with or without its index.
    fixed = {
        name: MODEL_FORMS[name].replace("<1>", "i").replace("<2>", "n")
        for name in sorted(calls & MODEL_FORMS.keys())
    }
    fixed |= dict(sorted(functions.items())) | ({"pi": r"\pi"} if "pi" in calls else {})
    variables = {part.name for part in parts if part.op in ("variable", "sequence", *BINDERS)}
    goal = checked.certificate.goal
    stated = goal.variables.union(goal.sequences) & variables
    return Typesetter(assign_symbols(stated, variables, style.notation, fixed), functions, paged)


def _terms(spans: Iterable[object]) -> Iterator[Term]:
    for span in spans:
        if isinstance(span, Math):
            yield from (part for part in span.parts if isinstance(part, Term))


def _parts(terms: Iterable[Term]) -> set[Term]:
    """Every part of the terms, those under sums too."""
    found: set[Term] = set()
    waiting = list(terms)
    while waiting:
        if (term := waiting.pop()) not in found:
            found.add(term)
            waiting += term.args
    return found


def _uses(step: Step) -> list[Use]:
    return [line.rule for line in lines_of(step.proof) if isinstance(line.rule, Use)]


def _chosen(steps: tuple[Step, ...], label: str | None) -> list[Step]:
    """The step and all that it rests on, in the order of the certificate."""
    if label is None:
        return list(steps)
    if label not in (labels := [step.label for step in steps]):
        raise InputError(f"there is no step {label!r}; the steps are {', '.join(labels)}")
    needed = {label}
    for step in reversed(steps):
        if step.label in needed:
            needed.update(use.name for use in _uses(step))
    return [step for step in steps if step.label in needed]


class _Outline:
    def __init__(self, checked: Checked, style: Style) -> None:
        self.checked, self.book, self.style = checked, checked.book, style
        self.full = style.detail == "full"
        self.of_model = checked.certificate.claim["kind"] == "theorem"
        self.steps = _chosen(checked.certificate.steps, style.step)
        self.goal = self.steps[-1]
        self.algebra = Algebra(
            Budget(MAX_CERTIFICATE_CHARACTERS),
            checked.certificate.version,
            checked.certificate.theory,
        )
        used = {(use.name, use.part) for step in self.steps for use in _uses(step)}
        self.facts = {
            (name, part): statement
            for name, entry in self.book.items()
            for part, statement in enumerate(entry.parts, 1)
            if entry.source != "step" and (name, part) in used
        }
        lemmas = [step.statement for step in self.steps[:-1]]
        self.conditions = Conditions(lemmas)
        self.usual = usual_integers([*lemmas, *self.facts.values()])
        self.conclusions = {
            step.label: Conclusions(step.label, step.statement.claims, self._is_numbered(step))
            for step in self.steps
        }
        self.summarised = False

    def _is_numbered(self, step: Step) -> bool:
        size = max((each.gap.size for each in step.statement.claims), default=0)
        famous = self.of_model and step.label in JAO_NUMBERS
        return step is self.goal or famous or size > _DISPLAYED_SIZE

    def document(self) -> Document:
        proofs: list[Part] = []
        for step in self.steps[:-1]:
            proofs += [self._assertion(step), Proof(self._proof(step))]
        proofs.append(Proof(self._proof(self.goal), self.goal.label))
        body: list[Part] = [self._assertion(self.goal), *self._cited(), *self._standard()]
        uses = {
            step.label: list(
                dict.fromkeys(
                    use.name
                    for use in _uses(step)
                    if self.book[use.name].source in ("step", "cited")
                )
            )
            for step in self.steps
        }
        draft = Document([*body, *proofs], self.goal.label, uses)
        definitions = self._listed_facts(self._keys("definition"))
        parts = _parts(_terms([*draft.spans(), *definitions]))
        calls = {part.name for part in parts if part.op == "call"}
        opening: list[Part] = []
        if self.of_model:
            defined = [" By definition, ", *definitions, "."] if definitions else []
            opening = [Paragraph([*setting(calls), *defined], "Setting")]
        return draft._replace(parts=[*opening, *body, self._conventions(draft, calls), *proofs])

    def _title(self, step: Step) -> str:
        titles: Mapping[str, str] = TITLES if self.of_model else {}
        if step is self.checked.certificate.steps[-1] and not self.of_model:
            return self.style.name
        return titles.get(step.label, step.label.replace("-", " "))

    def _assertion(self, step: Step) -> Assertion:
        statement, is_goal = step.statement, step is self.goal
        quantified = sorts(statement, None if is_goal else self.usual)
        hypotheses = (
            formulas(statement.hypotheses) if is_goal else self.conditions.of(statement.hypotheses)
        )
        spans: Spans = ["For all ", *listed(quantified), ", "] if quantified else []
        if hypotheses:
            spans += ["if " if spans else "If ", *listed(hypotheses), ", then "]
        spans += [*([] if spans else ["We have "]), *self.conclusions[step.label].stated(), "."]
        if is_goal and not self.of_model and (added := added_conditions(statement)):
            either = [listed([[Math(each)] for each in options], " or ") for options in added]
            spans += [f" We assume too, {WHY_ADDED}, that ", *listed(either, ", and ", ", "), "."]
        if step is self.checked.certificate.steps[-1]:
            spans += self._authors_facts()
        remark = sentence(REMARKS.get(step.label, "") if self.of_model else "")
        if all(term.variables <= statement.variables for term in _terms(remark)):
            spans += remark
        kind = "theorem" if step is self.checked.certificate.steps[-1] else "lemma"
        return Assertion(kind, step.label, self._title(step), spans)

    def _authors_facts(self) -> Spans:
        spans: Spans = []
        sequences = self.goal.statement.sequences
        for name, source, texts in authors_facts(dict(self.checked.certificate.claim)):
            relations = [each for text in texts for each in parse_chain(text, None, sequences)]
            spans += [" The author's fact ", Emphasis(name), " (", Emphasis(source), ") is "]
            spans += [*listed(formulas(relations)), "."]
        return spans

    def _proof(self, step: Step) -> list[Paragraph]:
        selection = Selection(step, self.checked.support[step.label], self.book, self.full)
        conclusions = self.conclusions[step.label]
        narrator = Narrator(References(step, selection, conclusions, self._cite, self.algebra))
        paragraphs = narrator.proof()
        self.summarised |= narrator.summarised
        return paragraphs

    def _tag(self, name: str, part: int) -> Tag:
        return Tag(_SERIES[self.book[name].source], f"{name}:{part}")

    def _cite(self, use: Use) -> Spans:
        if use.name in self.conclusions:
            return self.conclusions[use.name].from_outside(use.part)
        return [Ref(self._tag(use.name, use.part))]

    def _keys(self, source: str) -> list[tuple[str, int]]:
        return [key for key in self.facts if self.book[key[0]].source == source]

    def _listed_facts(self, keys: list[tuple[str, int]], assumed: Iterable[Relation] = ()) -> Spans:
        """Each with its guards, which neighbours may share."""

        def limits(key: tuple[str, int]) -> Spans:
            statement = self.facts[key]
            guards = formulas(each for each in statement.hypotheses if each not in assumed)
            quantified = sorts(statement, self.usual)
            return [
                *([" for ", *listed(quantified)] if quantified else []),
                *([" if ", *listed(guards, ", ")] if guards else []),
            ]

        groups: list[Spans] = []
        for shared, members in groupby(keys, limits):
            claims: list[Spans] = [
                [Mark(self._tag(*key)), Math(self.facts[key].claims[0])] for key in members
            ]
            each = [", each"] if shared and len(claims) > 1 else []
            groups.append([*listed(claims, ", "), *each, *shared])
        return listed(groups, "; ", "; ")

    def _cited(self) -> list[Paragraph]:
        if not (keys := self._keys("cited")):
            return []
        common = _common([self.facts[key] for key in keys])
        free = [key for key in keys if not set(common) <= set(self.facts[key].hypotheses)]
        spans: Spans = [
            "These facts about the model are cited, not proved here. The certificate's Coq file"
            " proves them from the definition of an MDP."
        ]
        if common:
            others = listed([[Ref(self._tag(*key))] for key in free])
            spans += [" Except for ", *others, ", each"] if free else [" Each"]
            spans += [" assumes ", *listed(formulas(common)), "."]
        paragraphs = [Paragraph(spans, "Cited facts")]
        for name in dict.fromkeys(name for name, _ in keys):
            facts = self._listed_facts([key for key in keys if key[0] == name], common)
            spans = [Emphasis(name), " (", *SOURCES[name], "): ", *facts, "."]
            paragraphs.append(Paragraph(spans, depth=1))
        return paragraphs

    def _standard(self) -> list[Paragraph]:
        facts = self._listed_facts(self._keys("library"))
        return [Paragraph(["We take as known: ", *facts, "."], "Standard facts")] if facts else []

    def _conventions(self, draft: Document, calls: set[str]) -> Paragraph:
        spans: Spans = ["The proof is printed from the certificate ", Emphasis(self.style.name)]
        spans.append(", which jao-verify checked in exact arithmetic.")
        if self.of_model and not self._keys("cited"):
            spans.append(" No fact about MDPs is cited.")
        if calls & {"log", "kl"}:
            spans.append(f" Logarithms{' without a base' * ('log2' in calls)} are natural.")
        if "kl" in calls:
            spans += sentence(" The relative entropy of two Bernoulli laws is $kl(p, q)$.")
        if self.usual:
            sort = "is an integer" if len(self.usual) == 1 else "are integers"
            where = "Unless we say otherwise" if len(self.steps) > 1 else "In the facts above"
            spans += [f" {where}, ", *names(self.usual), f" {sort}"]
            spans.append(" and the other variables are real.")
        if shared := self.conditions.definitions():
            spans += [" We abbreviate ", *listed(shared, "; ", "; "), "."]
        prose = "".join(span for span in draft.spans() if isinstance(span, str))
        if re.search("its gap|weight | times | squared| the power ", prose):
            spans.append(
                " The gap of a relation is its larger side minus the smaller"
                f"{' (for an equation, left minus right)' * self.full}; sums, multiples and"
                " products of relations are those of their gaps."
            )
        if not self.full:
            spans.append(
                " We leave out positive numerical weights, the weights of equations, routine side"
                " conditions, and the proofs of short facts that follow at once from the hypotheses"
                + ("; we summarise long witnesses." if self.summarised else ".")
            )
        return Paragraph([*spans, *self._example()], "Conventions")

    def _example(self) -> Spans:
        certificate = self.checked.certificate
        if (
            not self.full
            or self.goal is not certificate.steps[-1]
            or not certificate.goal.hypotheses
        ):
            return []
        point: list[Spans] = [
            [assigned(name, "=", value)] for name, value in certificate.example.items()
        ]
        for name, low, high, solves in certificate.roots:
            solved = Math(certificate.goal.hypotheses[solves - 1])
            point.append(
                ["a solution ", math(low, "<=", variable(name), "<=", high), " of ", solved]
            )
        theorem = Ref(Tag("step", self.goal.label))
        return [" The hypotheses of ", theorem, " hold at ", *listed(point), "."] if point else []


def _common(statements: list[Statement]) -> list[Relation]:
    """The guards on rigid names that are shared by all the statements that have any."""
    guards = [[each for each in one.hypotheses if each.variables <= RIGID] for one in statements]
    first, *others = [each for each in guards if each] or [[]]
    return [guard for guard in first if all(guard in each for each in others)]
