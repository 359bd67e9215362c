"""What is said once, before the lemmas: the setting, and the facts that are taken on trust."""

from collections.abc import Iterable, Sequence

from ..kernel.goal import authors_facts
from ..kernel.hypotheses import added_conditions
from ..kernel.parser import parse_chain
from ..kernel.records import Use
from ..kernel.terms import Relation, Statement
from ..outline.model import Prose
from .claims import Claim, outline_of, steps_beneath
from .derivation import uses_of
from .document import (
    Assertion,
    Math,
    Paragraph,
    Part,
    Range,
    Ref,
    Spans,
    Tag,
    chains,
    listed,
    math,
    sentence,
)
from .labels import claim_key
from .length import ROW, width
from .model_words import FACTS, described, model_of
from .prose import prose
from .reasons import DEFINITION
from .statements import assumed, sorts
from .tidy import restacked

_GADGET, _INDICES = frozenset(["delta", "eps", "rho"]), frozenset("in")
(_SOME_ARM,) = parse_chain("m >= 1")


class Setting:
    """That of some claims, which are all of one model or all inequalities of one file."""

    def __init__(self, claims: Sequence[Claim], prefix: str) -> None:
        theories = [each.checked.certificate.theory for each in claims]
        self.theory, self.prefix = max(theories, key=lambda each: len(each.cited)), prefix
        self.context: list[Relation] = []
        self.text: Spans = []  # the author's, about the context
        self.facts: dict[Relation, Spans] = {}  # the author's, each with its reference
        self._authors: dict[str, tuple[Spans, Spans, list[Relation]]] = {}
        self._used: set[tuple[str, int]] = set()
        for claim in (each for each in claims if each.is_goal):
            self._read(claim)

    def _read(self, goal: Claim) -> None:
        certificate, found = goal.checked.certificate, outline_of(goal.checked)
        is_last = goal.step is certificate.steps[-1]  # then steps that it does not need print too
        for step in certificate.steps if is_last else steps_beneath(goal.checked, goal.step):
            self._used.update((use.name, use.part) for use in uses_of(step))

        def relations(texts: Iterable[str]) -> list[Relation]:
            sequences = certificate.goal.sequences
            return [each for text in texts for each in parse_chain(text, None, sequences)]

        self.text = self.text or prose(found.context if found else "", goal.checked)
        keys = dict(certificate.claim)
        self.context = self.context or relations(keys.get("context", []))  # type: ignore[arg-type]
        for name, source, texts in authors_facts(keys):
            own = relations(texts)
            if set(own) <= set(goal.step.statement.hypotheses):
                words = found.facts.get(name, Prose()) if found else Prose()
                title = "; ".join(filter(None, [words.title, source])) or name
                self._authors.pop(name, None)  # a later claim has more of the author's order
                self._authors[name] = (
                    prose(title, goal.checked),
                    prose(words.text, goal.checked),
                    own,
                )
                self.facts = dict.fromkeys(own, self._reference(name)) | self.facts

    def _tag(self, name: str) -> Tag:
        return Tag("statement", f"{self.prefix}:fact:{claim_key(name)}")

    def _reference(self, name: str) -> Spans:
        return [Ref(self._tag(name))]

    def cite(self, use: Use) -> Spans:
        if use.name in self.theory.cited:
            return self._reference(use.name)
        return [DEFINITION, math(self.theory.definitions[use.name][use.part - 1].claims[0].left)]

    def own(self, statement: Statement) -> tuple[Relation, ...]:
        """The hypotheses that the setting and the facts do not state."""
        shared = {*self.context, *self.facts}
        return tuple(each for each in statement.hypotheses if each not in shared)

    def _clauses(self, name: str, parts: Sequence[Statement]) -> list[Statement]:
        return [each for part, each in enumerate(parts, 1) if (name, part) in self._used]

    def statements(self) -> list[Statement]:
        tables = [*self.theory.definitions.items(), *self.theory.cited.items()]
        return [each for name, parts in tables for each in self._clauses(name, parts)]

    def definitions(self) -> Spans:
        tables = self.theory.definitions.items()
        clauses = [each for name, parts in tables if self._clauses(name, parts) for each in parts]
        guards = list(dict.fromkeys(guard for each in clauses for guard in each.hypotheses))
        where: Spans = ["For ", *assumed(guards), " we put "] if guards else ["We put "]
        formulas = listed([[Math(each.claims[0])] for each in clauses])
        return [*where, *formulas, "."] if clauses else []

    def opening(self, symbols: set[str], conventions: Spans) -> list[Part]:
        """`conventions` are sentences, each after a space."""
        if self.theory.symbols:
            paragraphs = [
                *model_of(self.theory, symbols),
                Paragraph(described(self.theory, symbols), "Notation"),
                Paragraph(self.definitions(), "Definitions"),
                Paragraph(["Sums start at 0.", *conventions], "Conventions"),
            ]
            return [each for each in paragraphs if each.spans]
        spans: Spans = []
        if self.context:
            verb = "suppose that" if any(each.is_general for each in self.context) else "let"
            spans += [f"Throughout, {verb} ", *assumed(self.context), "."]
        texts = filter(None, [self.text, [*spans, *conventions]])
        return list(map(Paragraph, texts, ["Setting", "Conventions"]))

    def trusted(self, usual: frozenset[str]) -> list[Part]:
        cited = {name: self._clauses(name, parts) for name, parts in self.theory.cited.items()}
        cited = {name: clauses for name, clauses in cited.items() if clauses}
        model = self._model([each for clauses in cited.values() for each in clauses])
        facts: list[Part] = [self._cited(*each, model, usual) for each in cited.items()]
        for name, (title, text, relations) in self._authors.items():
            spans = [*text, *_displays(each.changed(restacked) for each in chains(relations))]
            facts.append(Assertion("fact", self._tag(name), title, spans))
        if not facts:
            return []
        subject, they, them = ("facts are", "They hold", "each")
        if len(facts) == 1:
            subject, they, them = ("fact is", "It holds", "it")
        preface: Spans = [f"The following {subject} cited, not proved{' here' if cited else ''}."]
        if self._facts_add_conditions():
            preface.append(" Each root, logarithm and quotient in a fact is taken to be defined.")
        if model:
            preface += [f" {they} for ", *assumed(model), "."]
        if cited:  # an author's own facts stay assumptions in Coq too
            preface.append(f" A separate Coq file proves {them} for the MDP.")
        return [Paragraph(preface), *facts]

    def _facts_add_conditions(self) -> bool:
        context = Statement(frozenset(), tuple(self.context), ())
        whole = context._replace(hypotheses=(*self.context, *self.facts))
        return any(each not in added_conditions(context) for each in added_conditions(whole))

    def _model(self, clauses: list[Statement]) -> list[Relation]:
        """The guards on the gadget's numbers, which are shared by all clauses that have any."""
        guards = [[g for g in each.hypotheses if g.variables <= _GADGET] for each in clauses]
        first, *others = [each for each in guards if each] or [[]]
        return [guard for guard in first if all(guard in each for each in others)]

    def _cited(
        self, name: str, clauses: list[Statement], model: list[Relation], usual: frozenset[str]
    ) -> Assertion:
        guards = [[g for g in each.hypotheses if g not in model] for each in clauses]
        # A range of an index says nothing about a clause that lacks the index.
        common = [
            guard
            for guard in dict.fromkeys(guard for each in guards for guard in each)
            if all(
                guard in own
                or (guard.variables - clause.variables) & _INDICES
                or (guard == _SOME_ARM and "i" in clause.variables)
                for clause, own in zip(clauses, guards, strict=True)
            )
        ]
        whole = Statement(
            frozenset().union(*[each.integers for each in clauses]),
            tuple(guard for each in clauses for guard in each.hypotheses),
            tuple(each.claims[0] for each in clauses),
        )
        conditions = [*assumed(common), *sorts(whole, usual)]
        spans: Spans = ["For ", *conditions, ","] if common else []
        formulas: list[Math] = []
        for clause, own in zip(clauses, guards, strict=True):
            ranges = tuple(Range(each.parts) for each in chains(g for g in own if g not in common))
            formulas.append(Math(clause.claims[0], ranges))
        is_short = spans and not formulas[1:] and width(formulas) < ROW / 4
        spans += [" we have ", *formulas, "."] if is_short else _displays(formulas)
        guarded = [set(model) <= set(each.hypotheses) for each in clauses]
        if not any(guarded[:-1]) and not all(guarded):
            need = "Only the last of these needs" if guarded[-1] else "This does not need"
            spans += sentence(f" {need} the conditions on $delta$, $eps$ and $rho$.")
        return Assertion("fact", self._tag(name), FACTS[name], spans)


def _displays(formulas: Iterable[Math]) -> Spans:
    """Short formulas share a row, unless one has a range that would seem to cover the other."""
    rows: list[list[Math]] = []
    for each in formulas:
        if rows and not (rows[-1][-1].ranges or each.ranges) and width([*rows[-1], each]) <= ROW:
            rows[-1].append(each)
        else:
            rows.append([each])
    shown: list[Spans] = [[a._replace(displayed=True, beside=tuple(b))] for a, *b in rows]
    return [*listed(shown, ",", ","), "."]
