"""A proof as Markdown, for GitHub or for Jupyter."""

import re

from ..kernel.checker import Checked
from .boxes import DISPLAY, INLINE, width_of
from .document import (
    Assertion,
    Document,
    Mark,
    Math,
    Paragraph,
    Plain,
    Proof,
    Ref,
    Source,
    Spans,
    Tag,
    punctuated,
    reading,
    spans_of,
)
from .escape import markdown_text
from .labels import claim_key
from .outline import outline
from .style import Style
from .symbols import typesetter
from .text import as_text

_RUN_IN, _ROW = 44, 72  # widths, in characters
# GitHub charges each formula 1 and its braces, and shows none beyond these totals.
_PAGE_BUDGET, _FORMULA_BUDGET = 2000, 1000
_NEXT_ROW = " \\\\ &\\quad {}"
_MAX_EDGES = 500  # Mermaid draws no more
_BREAKS = re.compile(r"[{}()]| (?=[-+=<>] |\\[lgn]e )")


def render(checked: Checked, style: Style) -> str:
    return _Page(outline(checked, style), style).text()


class _Page:
    def __init__(self, document: Document, style: Style) -> None:
        self.style, self.document = style, document.without_idle_numbers()
        self.numbers = self.document.numbers()
        self.typesetter = typesetter(self.document, style, paged=False)
        self.spent, self.has_code = 0, False
        self.linked = {span.tag for span in self.document.spans() if isinstance(span, Ref)}

    def text(self) -> str:
        pieces = []
        for part in self.document.parts:
            match part:
                case Paragraph(spans=spans, heading=heading):
                    pieces.append(self._spans(spans, f"**{heading}.** " if heading else ""))
                case Assertion(tag=tag, title=title, spans=spans):
                    anchor = f'<a name="{self._anchor(tag)}"></a>' if tag in self.linked else ""
                    note = f" ({self._spans(title)})" if title else ""
                    pieces.append(self._spans(spans, f"{anchor}**{self.numbers[tag]}**{note}. "))
                case Proof(paragraphs=(first, *others), of=of, apart=apart):
                    head = f"*Proof of {self.numbers[of]}.* " if apart else "*Proof.* "
                    rest = [self._spans(each.spans) for each in others]
                    body = "\n\n".join([self._spans(first.spans, head), *rest])
                    pieces.append(body + ("\n\n∎" if body.endswith(("```", "$$")) else " ∎"))
        if self.has_code:
            pieces.insert(0, "GitHub limits the mathematics on a page; the rest is shown as code.")
        if len(self.document.assertions()) > 1:
            pieces.insert(0, f"# {markdown_text(self.style.name)}")
            pieces += [] if self.style.notebook else _graph(self.document)
        return "\n\n".join(pieces) + "\n"

    def _anchor(self, tag: Tag) -> str:
        return re.sub(
            r"[^a-z0-9]", "-", f"{claim_key(self.style.name)} {self.numbers[tag]}".lower()
        )

    def _spans(self, spans: Spans, text: str = "") -> str:
        for span, mark in punctuated(spans):
            match span:
                case str():
                    text += span
                case Math():
                    text += self._math(span, mark)
                case Mark(tag=tag):
                    text += f"**{self.numbers[tag]}** "
                case Ref(tag=tag) if tag.series == "statement":
                    text += f"[{reading(span, self.numbers)}](#{self._anchor(tag)})"
                case Ref(tag=tag):
                    text += self.numbers[tag]
                case Plain() | Source():
                    text += markdown_text(span.text)
        return re.sub(r" *\n\n\s*", "\n\n", text).strip()

    def _math(self, span: Math, mark: str) -> str:
        box = self.typesetter.math(span, INLINE)
        is_apart = span.number or span.displayed or span.reasons
        inline = not is_apart and box.width <= (_RUN_IN if span.stated else _ROW)
        tag = self.numbers[span.number] if span.number else ""
        latex = _for_html(box.latex if inline else self._display(span, mark, tag))
        if self.style.notebook:
            return inline_math(latex, self.style) + mark if inline else f"\n\n$$\n{latex}\n$$\n\n"
        cost = 1 + latex.count("{")
        if cost > min(_FORMULA_BUDGET, _PAGE_BUDGET - self.spent):
            self.has_code = True
            code = f"`{as_text(span)}`{mark}"
            reasons = "; ".join(map(self._spans, span.reasons))
            return code if inline else f"\n\n{tag} {code} {reasons}\n\n"
        self.spent += cost
        return inline_math(latex, self.style) + mark if inline else f"\n\n```math\n{latex}\n```\n\n"

    def _display(self, span: Math, mark: str, tag: str) -> str:
        if span.reasons:
            latex = self._chain(span, mark)
        elif len(rows := _rows(latex := self.typesetter.math(span, DISPLAY).latex + mark)) > 1:
            latex = _aligned(["&" + _NEXT_ROW.join(rows)])
        return rf"{latex} \qquad \text{{{tag}}}" if tag else latex

    def _chain(self, span: Math, mark: str) -> str:
        first, *links = self.typesetter.rows(span)
        links[-1] += mark
        rows = [
            f"&{_NEXT_ROW.join(_rows(link))}" + (f" && {self._reason(why)}" if why else "")
            for link, why in zip(links, span.reasons, strict=True)
        ]
        if width_of(first) > _ROW / 2.5:
            return _aligned([f"&{_NEXT_ROW.join(_rows(first))}", *rows])
        return _aligned([f"{first} {rows[0]}", *rows[1:]])

    def _reason(self, spans: Spans) -> str:
        """Inside a formula. A reason has no words of the author's."""
        words: Spans = [
            reading(each, self.numbers) if isinstance(each, Ref) else each for each in spans
        ]
        return "".join(
            self.typesetter.math(span, INLINE).latex + mark
            if isinstance(span, Math)
            else rf"\text{{{span}}}"
            for span, mark in punctuated(words)
        )


def _aligned(rows: list[str]) -> str:
    return "\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}"


def inline_math(latex: str, style: Style) -> str:
    """In code, GitHub's Markdown leaves backslashes and underscores alone."""
    return f"${_for_html(latex)}$" if style.notebook else f"$`{_for_html(latex)}`$"


def _for_html(latex: str) -> str:
    return latex.replace("<", r"\lt ").replace(">", r"\gt ").replace("  ", " ")


def _rows(latex: str) -> list[str]:
    """MathJax breaks no lines, so cut before operators that stand outside all brackets."""
    cuts, depth = [0], 0
    for found in _BREAKS.finditer(latex):
        depth += {"{": 1, "(": 1, "}": -1, ")": -1}.get(found[0], 0)
        if found[0] == " " and depth == 0:
            cuts.append(found.start())
    rows, width = [""], 0.0
    for start, end in zip(cuts, [*cuts[1:], None], strict=True):
        piece = latex[start:end]
        if rows[-1] and width + width_of(piece) > _ROW:
            rows, width = [*rows, ""], 0
        rows[-1] += piece
        width += width_of(piece) + 1
    return rows


def _graph(document: Document) -> list[str]:
    """An arrow for each statement that a proof cites, by its name or by one of its equations."""
    owners = {tag: tag for tag in document.assertions()}
    cited = []
    for part in document.parts:
        if not isinstance(part, Paragraph):
            owner = part.of if isinstance(part, Proof) else part.tag
            for span in spans_of(part):
                if isinstance(span, Math) and span.number:
                    owners[span.number] = owner
                elif isinstance(span, Ref):
                    cited.append((span.tag, owner))
    edges = dict.fromkeys((owners[a], b) for a, b in cited if owners.get(a, b) != b)
    if not 1 < len(edges) <= _MAX_EDGES:
        return []
    numbers = document.numbers()
    nodes = {tag: f"n{position}" for position, tag in enumerate(document.assertions())}
    lines = [f'{node}["{numbers[tag]}"]' for tag, node in nodes.items()]
    lines += [f"{nodes[used]} --> {nodes[user]}" for used, user in edges]
    return ["## What uses what", "\n  ".join(["```mermaid\nflowchart TD", *lines]) + "\n```"]
