"""What a proof says, before it is set as text, Markdown or LaTeX."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..kernel.grammar import Symbols
from ..kernel.parser import parse_chain, parse_term
from ..kernel.terms import Relation, Term, opened, parameters, unused_name, variable
from ..kernel.theories import THEORIES

Parts = tuple[Term | str, ...]  # terms, with relations between them
MODEL_SYMBOLS = {name for theory in THEORIES.values() for name in theory.symbols}


class Tag(NamedTuple):
    """Something numbered. The series are equation, statement, and H for shared hypotheses."""

    series: str
    key: str  # its label, after jao:


class Range(NamedTuple):
    """That of a `for`."""

    parts: Parts  # the index, between its bounds
    sort: str = ""  # real or integer, where the formula does not show which


class Math(NamedTuple):
    parts: Parts
    ranges: tuple[Range, ...] = ()
    stated: bool = False  # a conclusion, which is displayed if it is long
    displayed: bool = False
    number: Tag | None = None  # displayed, with an equation number
    beside: tuple[Math, ...] = ()  # other formulas in the same display
    reasons: tuple[Spans, ...] = ()  # displayed as a chain, with one of these beside each link

    @property
    def links(self) -> list[Relation]:
        parts = self.parts
        return [Relation(*parts[k : k + 3]) for k in range(0, len(parts) - 1, 2)]  # type: ignore[arg-type]

    def terms(self) -> Iterator[Term]:
        parts = [*self.parts, *[part for each in self.ranges for part in each.parts]]
        return (part for part in parts if isinstance(part, Term))

    def changed(self, change: Callable[[Term], Term]) -> Math:
        def each(parts: Parts) -> Parts:
            return tuple(part if isinstance(part, str) else change(part) for part in parts)

        ranges = tuple(Range(each(parts), sort) for parts, sort in self.ranges)
        return self._replace(parts=each(self.parts), ranges=ranges)


class Mark(NamedTuple):
    """Gives the hypotheses after it a name."""

    tag: Tag


class Ref(NamedTuple):
    tag: Tag
    is_bare: bool = False  # its number alone, as in "Lemmas 3 and 4"


class Refs(NamedTuple):
    """Some references, until `Document.finished` puts them in order."""

    tags: tuple[Tag, ...]
    ends_list: bool


class Plain(NamedTuple):
    """Words of the author's, which no format may take for markup."""

    text: str


class Source(NamedTuple):
    text: str
    key: str  # in the bibliography


Span = str | Math | Mark | Ref | Refs | Plain | Source
Spans = list[Span]


class Paragraph(NamedTuple):
    spans: Spans
    heading: str = ""
    depth: int = 0


class Assertion(NamedTuple):
    kind: str  # fact, lemma, proposition, theorem or corollary
    tag: Tag
    title: Spans
    spans: Spans
    folded: tuple[Tag, ...] = ()  # its other labels, such as those of the steps in its proof
    label: str = ""  # of its step in the certificate


class Proof(NamedTuple):
    paragraphs: list[Paragraph]
    of: Tag
    apart: bool = False  # its statement does not stand just above


Part = Paragraph | Assertion | Proof


class Document(NamedTuple):
    parts: list[Part]
    stated: frozenset[str]  # the names that the author knows
    from_zero: bool = False  # whether it says that a sum with no lower limit starts at 0

    def spans(self) -> Iterator[Span]:
        for part in self.parts:
            yield from spans_of(part)

    def assertions(self) -> dict[Tag, Assertion]:
        return {part.tag: part for part in self.parts if isinstance(part, Assertion)}

    def numbers(self) -> dict[Tag, str]:
        """What each reference reads as, where no LaTeX counts."""
        names, counts = {}, Counter[str]()
        for tag, part in self.assertions().items():
            counts[part.kind] += 1
            names[tag] = f"{part.kind.title()} {counts[part.kind]}"
        for span in self.spans():
            if own := span.tag if isinstance(span, Mark) else getattr(span, "number", None):
                counts[own.series] += 1
                names[own] = f"({own.series.removeprefix('equation')}{counts[own.series]})"
        return names

    def changed(self, change: Callable[[Spans], Spans]) -> Document:
        return self._replace(
            parts=[
                part._replace(paragraphs=[p._replace(spans=change(p.spans)) for p in part[0]])
                if isinstance(part, Proof)
                else part._replace(spans=change(part.spans))
                for part in self.parts
            ]
        )

    def finished(self) -> Document:
        """With each list of references in the order of the text."""
        names = self.numbers()
        order = {tag: (tag.series == "statement", at) for at, tag in enumerate(names)}

        def spelled(refs: Refs) -> Spans:
            tags = sorted(refs.tags, key=order.__getitem__)
            kind, *others = {names[tag].partition(" ")[0] for tag in tags}
            if tags[1:] and not others and refs.ends_list:
                plural = f"{kind.replace('y', 'ie')}s "
                return [plural, *listed([[Ref(tag, is_bare=True)] for tag in tags])]
            return listed([[Ref(tag)] for tag in tags], " and " if refs.ends_list else ", ")

        def ordered(spans: Spans) -> Spans:
            found: Spans = []
            for span in spans:
                if isinstance(span, Math):
                    span = span._replace(reasons=tuple(map(ordered, span.reasons)))
                found += spelled(span) if isinstance(span, Refs) else [span]
            return found

        return self.changed(ordered)

    def without_idle_numbers(self, kept: Collection[Tag] = ()) -> Document:
        """An equation keeps its number only if something refers to it."""
        wanted = {span.tag for span in self.spans() if isinstance(span, Ref)}.union(kept)

        def trimmed(spans: Spans) -> Spans:
            return [
                span._replace(number=None)
                if isinstance(span, Math) and span.number not in wanted
                else span
                for span in spans
            ]

        return self.changed(trimmed)


def reading(ref: Ref, numbers: Mapping[Tag, str]) -> str:
    return numbers[ref.tag].rpartition(" ")[2] if ref.is_bare else numbers[ref.tag]


def spans_of(part: Part) -> Iterator[Span]:
    """The reasons beside a chain too."""
    for each in part.paragraphs if isinstance(part, Proof) else [part]:
        for span in each.spans:
            yield span
            if isinstance(span, Math):
                yield from span.beside
                yield from (inner for reason in span.reasons for inner in reason)


def terms_in(spans: Iterable[Span]) -> set[Term]:
    """Every part of their terms, those under sums too."""
    found: set[Term] = set()
    waiting = [term for span in spans if isinstance(span, Math) for term in span.terms()]
    while waiting:
        if (term := waiting.pop()) not in found:
            found.add(term)
            waiting += term.args
    return found


def math(*parts: Term | str) -> Math:
    return Math(parts)


def assigned(name: str, sign: str, value: Term) -> Math:
    """A variable or a sequence, with its value."""
    arguments, body = parameters(value)
    for position, argument in enumerate(arguments):  # the prover's have names such as k0_
        if not argument.isalpha():
            arguments[position] = unused_name("k", body.names.union(arguments))
            body = body.substitute({argument: variable(arguments[position])})
    head = Term("sequence", tuple(map(variable, arguments)), name) if arguments else variable(name)
    return math(head, sign, body)


def indices_in(relation: Relation) -> set[str]:
    """The names that a reader sees to be integers, as arguments of sequences or of the model."""
    return {
        arg.name
        for term in terms_in([Math(relation)])
        if term.op == "sequence" or (term.op == "call" and term.name in MODEL_SYMBOLS)
        for arg in term.args
        if arg.op == "variable"
    }


def formula(relation: Relation) -> Math:
    """A general relation is its body, with its ranges."""
    ranges: list[tuple[Term, bool, Parts]] = []
    while relation.is_general:
        integer, guards, relation = opened(relation, index := variable(relation.left.name))
        bounds = (*guards[0][:2], *guards[1]) if guards[1:] else guards[0] if guards else (index,)
        ranges.append((index, integer, tuple(bounds)))
    counted = indices_in(relation) if ranges else set()

    def sort(index: Term, integer: bool) -> str:
        return "real" if not integer else "" if index.name in counted else "integer"

    return Math(tuple(relation), tuple(Range(parts, sort(i, whole)) for i, whole, parts in ranges))


def chains(relations: Iterable[Relation]) -> list[Math]:
    """Neighbours that share a side and a direction join up: 0 < x, x <= 1 is 0 < x <= 1."""
    found: list[Math] = []
    for each in map(formula, relations):
        if found and found[-1].ranges == each.ranges and found[-1].parts[-1] == each.parts[0]:
            parts = found[-1].parts + each.parts[1:]
            marks = set("".join(map(str, parts[1::2])))
            if "!" not in marks and not {"<", ">"} <= marks:
                found[-1] = each._replace(parts=parts)
                continue
        found.append(each)
    return found


def listed(items: Sequence[Spans], last: str = " and ", between: str = ", ") -> Spans:
    spans: Spans = []
    for position, item in enumerate(items):
        if position:
            spans.append(last if position == len(items) - 1 else between)
        spans += item
    return spans


def distinct(items: Iterable[Spans]) -> list[Spans]:
    found: list[Spans] = []
    for item in items:
        if item not in found:
            found.append(item)
    return found


def sentence(template: str, symbols: Symbols = None) -> Spans:
    """Fixed prose, with formulas in the kernel's grammar between dollar signs."""
    spans: Spans = []
    for position, piece in enumerate(template.split("$")):
        if position % 2 == 0:
            spans.append(piece)
        elif re.search("[<=>]", piece):
            spans += chains(parse_chain(piece, symbols))
        else:
            spans.append(math(parse_term(piece, symbols)))
    return spans


def capitalised(spans: Spans) -> Spans:
    first, *rest = spans
    return [first[:1].upper() + first[1:], *rest] if isinstance(first, str) else spans


def punctuated(spans: Spans) -> Iterator[tuple[Span, str]]:
    """Each span; a formula comes with the punctuation after it, which a display must hold."""
    merged: Spans = []
    for span in spans:
        if isinstance(span, str) and merged and isinstance(merged[-1], str):
            merged[-1] += span
        elif span != "":
            merged.append(span)
    mark = ""
    for span, after in zip(merged, [*merged[1:], None], strict=False):
        shown = span[len(mark) :] if isinstance(span, str) else span
        follows = after[0] if isinstance(span, Math) and isinstance(after, str) else ""
        mark = follows if follows in ".,;" else ""
        yield shown, mark
