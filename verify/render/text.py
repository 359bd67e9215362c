"""A proof as plain text. Its formulas are in the grammar that was checked."""

import textwrap
from collections.abc import Mapping

from ..kernel.checker import Checked
from .document import (
    Assertion,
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
)
from .outline import outline
from .style import Style

_COLUMNS, _RUN_IN = 100, 48
_GLUE = "\N{NBSP}"  # textwrap does not break at it
_ASCII = str.maketrans({_GLUE: " ", "–": "-", "’": "'", "á": "a", "ö": "o"})


def render(checked: Checked, style: Style) -> str:
    document = outline(checked, style)
    numbers, pieces = document.numbers(), []
    for part in document.parts:
        match part:
            case Paragraph(spans=spans, heading=heading, depth=depth):
                head_line = f"\n{heading}\n" if heading else "\n"
                pieces.append(head_line + _wrapped(spans, numbers, depth if heading else -1))
            case Assertion(tag=tag, label=label, title=title, spans=spans):
                head: Spans = [numbers[tag], f" [{label}]" if label else ""]
                head += [": ", *title] if title else []
                pieces.append(f"\n{_wrapped(head, numbers, -1)}\n{_wrapped(spans, numbers, 0)}")
            case Proof(paragraphs=paragraphs, of=of, apart=apart):
                pieces.append(f"\nProof of {numbers[of]}" if apart else "Proof")
                pieces += [_wrapped(each.spans, numbers, each.depth) for each in paragraphs]
    return "\n".join(pieces).lstrip("\n").translate(_ASCII) + "\n"


def as_text(span: Math) -> str:
    own = _ranges(span) + " ".join(map(str, span.parts))
    return ", ".join([own, *map(as_text, span.beside)])


def _ranges(span: Math) -> str:
    ranges = [" ".join(map(str, [each.sort, *each.parts])).strip() for each in span.ranges]
    return f"for {', '.join(ranges)}: " if ranges else ""


def _chain(span: Math, mark: str, numbers: Mapping[Tag, str]) -> list[str]:
    rows = [_ranges(span) + str(span.parts[0])]
    for position, (link, why) in enumerate(zip(span.links, span.reasons, strict=True), 1):
        end = mark if position == len(span.reasons) else ""
        words = " ".join(_wrapped(why, numbers, 0).split())
        rows.append(f"{_GLUE * 2}{link.op} {link.right}{end}" + (f"   [{words}]" if why else ""))
    return rows


def _wrapped(spans: Spans, numbers: Mapping[Tag, str], depth: int) -> str:
    """Long and numbered formulas stand on lines of their own."""
    rows = [""]  # prose and displays in turn
    for span, mark in punctuated(spans):
        match span:
            case Math(stated=stated, number=number):
                formula = as_text(span) + mark
                is_apart = number or span.displayed or span.reasons
                if is_apart or (stated and len(formula) > _RUN_IN):
                    first, *rest = _chain(span, mark, numbers) if span.reasons else [formula]
                    for row in (f"{numbers[number]} {first}" if number else first, *rest):
                        rows += [row, ""]
                else:
                    rows[-1] += formula.replace(" ", _GLUE) if len(formula) <= _RUN_IN else formula
            case Mark():
                rows[-1] += numbers[span.tag] + _GLUE
            case Ref():
                rows[-1] += reading(span, numbers).replace(" ", _GLUE)
            case str():
                rows[-1] += span
            case Plain() | Source():
                rows[-1] += span.text
    lines = []
    for position, row in enumerate(rows):
        indent = "  " * (1 + depth + 2 * (position % 2))
        lines += textwrap.wrap(
            row.strip(" "),
            _COLUMNS,
            initial_indent=indent,
            subsequent_indent=indent + "    " * (position % 2),
            break_long_words=False,
            break_on_hyphens=False,
        )
    return "\n".join(lines)
