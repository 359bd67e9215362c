"""What a proof says, before it is set as text, Markdown or LaTeX."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..kernel.model import SYMBOLS
from ..kernel.parser import parse_chain, parse_term
from ..kernel.terms import Relation, Term, parameters, variable


class Tag(NamedTuple):
    """Something numbered. Series are equation, step, and the letters F, D, S and H."""

    series: str
    key: str


class Item(NamedTuple):
    """The letter of a line or the numeral of a claim, which counts within one step."""

    text: str


class Math(NamedTuple):
    parts: tuple[Term | str, ...]  # terms, with relations between them
    stated: bool = False  # a conclusion, which may be displayed
    number: Tag | None = None  # displayed, with an equation number
    item: Item | None = None  # printed before it


class Mark(NamedTuple):
    """Gives the formula after it a number, in the running text."""

    tag: Tag


class Ref(NamedTuple):
    tag: Tag


class Emphasis(NamedTuple):
    text: str


class Source(NamedTuple):
    key: str  # in the bibliography
    text: str


Span = str | Math | Mark | Ref | Item | Emphasis | Source
Spans = list[Span]


class Paragraph(NamedTuple):
    spans: Spans
    heading: str = ""
    depth: int = 0


class Assertion(NamedTuple):
    kind: str  # theorem or lemma
    label: str
    title: str
    spans: Spans


class Proof(NamedTuple):
    paragraphs: list[Paragraph]
    of: str | None = None  # the label of its step, if that does not stand just above


Part = Paragraph | Assertion | Proof


class Document(NamedTuple):
    parts: list[Part]
    goal: str  # the label of the step that it leads to
    uses: dict[str, list[str]]  # for each step, the steps and cited facts that it names

    def spans(self) -> Iterator[Span]:
        for part in self.parts:
            for each in part.paragraphs if isinstance(part, Proof) else [part]:
                yield from each.spans

    def assertions(self) -> dict[str, Assertion]:
        return {part.label: part for part in self.parts if isinstance(part, Assertion)}

    def numbers(self) -> dict[Tag, str]:
        """What each reference reads as, where no LaTeX counts."""
        names, counts = {}, dict[str, int]()
        for part in self.assertions().values():
            counts[part.kind] = counts.get(part.kind, 0) + 1
            names[Tag("step", part.label)] = f"{part.kind.title()} {counts[part.kind]}"
        for span in self.spans():
            tag = span.tag if isinstance(span, Mark) else isinstance(span, Math) and span.number
            if tag:
                counts[tag.series] = counts.get(tag.series, 0) + 1
                names[tag] = f"({tag.series.removeprefix('equation')}{counts[tag.series]})"
        return names


def math(*parts: Term | str) -> Math:
    return Math(parts)


def assigned(name: str, sign: str, value: Term) -> Math:
    """A variable or a sequence, with its value."""
    arguments, body = parameters(value)
    head = Term("sequence", tuple(map(variable, arguments)), name) if arguments else variable(name)
    return math(head, sign, body)


def as_general(parts: Sequence[Term | str]) -> Relation | None:
    """The relation that starts with `for`, if the parts of a formula are one."""
    match parts:
        case [Term() as left, str(op), Term() as right] if Relation(left, op, right).is_general:
            return Relation(left, op, right)
    return None


def chains(relations: Iterable[Relation]) -> list[Math]:
    """Neighbours that share a side and a direction join up: 0 < x, x <= 1 is 0 < x <= 1."""
    found: list[tuple[Term | str, ...]] = []
    for left, op, right in relations:
        shared = bool(found) and found[-1][-1] == left and not as_general(found[-1])
        shared = shared and not as_general((left, op, right))
        marks = set("".join(map(str, [*found[-1][1::2], op]))) if shared else set()
        if shared and "!" not in marks and not {"<", ">"} <= marks:
            found[-1] += (op, right)
        else:
            found.append((left, op, right))
    return [Math(parts) for parts in found]


def listed(items: Sequence[Spans], last: str = " and ", between: str = ", ") -> Spans:
    spans: Spans = []
    for position, item in enumerate(items):
        if position:
            spans.append(last if position == len(items) - 1 else between)
        spans += item
    return spans


def joined(items: Iterable[Spans]) -> Spans:
    """A list in which each item stands once."""
    distinct: list[Spans] = []
    for item in items:
        if item not in distinct:
            distinct.append(item)
    return listed(distinct)


def sentence(template: str) -> Spans:
    """Fixed prose, with formulas in the kernel's grammar between dollar signs."""
    spans: Spans = []
    for position, piece in enumerate(template.split("$")):
        if position % 2 == 0:
            spans.append(piece)
        elif re.search("[<=>]", piece):
            spans += chains(parse_chain(piece, SYMBOLS))
        else:
            spans.append(math(parse_term(piece, SYMBOLS)))
    return spans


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
