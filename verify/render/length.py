"""How long the proof of a single step may be: a reader compares it with the step itself."""

from collections.abc import Sequence
from functools import lru_cache

from ..kernel.checker import Checked
from .boxes import DISPLAY, Box
from .derivation import SHORT
from .document import Math, Ref, Refs, Spans, terms_in
from .formula import Typesetter
from .notation import default_symbol

ROW, _BETWEEN = 60, 4  # the width of a display, and of a gap in it, in characters
_MOST, _TIMES_INPUT = 900, 8  # characters of Markdown
_HEADINGS, _INLINE, _DISPLAY, _ROW, _REFERENCE = 40, 4, 32, 30, 4  # what the markup takes


def allowance(checked: Checked) -> int:
    claim = checked.certificate.claim
    written = len(str(claim["claim"])) + sum(map(len, claim["assume"]))  # type: ignore[call-overload]
    return min(_MOST, _TIMES_INPUT * written) - _HEADINGS


def _box(span: Math) -> Box:
    return _set(_bare(span))


def _bare(span: Math) -> Math:
    return Math(span.parts, span.ranges, beside=tuple(map(_bare, span.beside)))


@lru_cache(maxsize=5_000)  # a formula is measured many times
def _set(span: Math) -> Box:
    symbols = {part.name: default_symbol(part.name) for part in terms_in([span]) if part.name}
    return Typesetter(symbols, {}, paged=False).math(span, DISPLAY)


def width(formulas: Sequence[Math]) -> float:
    """Side by side, in characters."""
    return sum(_box(each).width + _BETWEEN for each in formulas) - _BETWEEN


def length(spans: Spans) -> int:
    """In characters of Markdown, or a little more."""
    total = 0
    for span in spans:
        if isinstance(span, Math):
            box = _box(span)
            total += len(box.latex) + 3 * (box.latex.count("<") + box.latex.count(">"))
            total += _DISPLAY if span.stated and box.width > 2 * SHORT else _INLINE
            total += sum(_ROW + length(each) for each in span.reasons)
        elif isinstance(span, Ref | Refs):
            total += _REFERENCE if isinstance(span, Ref) else 2 * _REFERENCE * len(span.tags)
        else:
            total += len(span if isinstance(span, str) else getattr(span, "text", ""))
    return total
