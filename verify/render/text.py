"""A proof as plain text. Its formulas are in the grammar that was checked."""

import textwrap
from collections.abc import Mapping

from ..kernel.checker import Checked
from .document import (
    Assertion,
    Mark,
    Math,
    Paragraph,
    Proof,
    Ref,
    Spans,
    Tag,
    as_general,
    punctuated,
)
from .outline import outline
from .style import Style

_COLUMNS, _RUN_IN = 100, 48
_GLUE = "\N{NBSP}"  # textwrap does not break at it
_ASCII = str.maketrans({_GLUE: " ", "–": "-", "’": "'", "á": "a"})


def render(checked: Checked, style: Style) -> str:
    document = outline(checked, style)
    numbers, pieces = document.numbers(), []
    for part in document.parts:
        match part:
            case Paragraph(spans=spans, heading=heading, depth=depth):
                pieces.append(f"\n{heading}\n" * bool(heading) + _wrapped(spans, numbers, depth))
            case Assertion(label=label, title=title, spans=spans):
                note = "" if title == label.replace("-", " ") else f": {title}"
                head = f"{numbers[Tag('step', label)]} [{label}]{note}"
                pieces.append(f"\n{head}\n{_wrapped(spans, numbers, 0)}")
            case Proof(paragraphs=paragraphs, of=of):
                pieces.append(f"\nProof of {numbers[Tag('step', of)]}" if of else "Proof")
                pieces += [_wrapped(each.spans, numbers, each.depth) for each in paragraphs]
    return "\n".join(pieces).lstrip("\n").translate(_ASCII) + "\n"


def _wrapped(spans: Spans, numbers: Mapping[Tag, str], depth: int) -> str:
    """Long and numbered formulas stand on lines of their own."""
    rows = [""]  # prose and displays in turn
    for span, mark in punctuated(spans):
        match span:
            case Math(parts=parts, stated=stated, number=number, item=item):
                formula = str(as_general(parts) or " ".join(map(str, parts))) + mark
                tag = numbers[number] if number else item and item.text
                if number or (stated and len(formula) > _RUN_IN):
                    rows += [f"{tag} {formula}" if tag else formula, ""]
                else:
                    kept = formula.replace(" ", _GLUE) if len(formula) <= _RUN_IN else formula
                    rows[-1] += f"{tag}{_GLUE}{kept}" if tag else kept
            case Mark():
                rows += ["", numbers[span.tag] + _GLUE]  # each fact starts a line
            case Ref():
                rows[-1] += numbers[span.tag].replace(" ", _GLUE)
            case _:
                rows[-1] += span if isinstance(span, str) else span.text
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
