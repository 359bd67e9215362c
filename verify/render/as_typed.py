"""What a proof keeps of a claim that was read from LaTeX, beyond the symbol of each name."""

import re
from collections.abc import Mapping, Sequence

from ..outline.origin import AS_TYPED
from .boxes import Box, Level, symbol_box
from .document import Document, Paragraph
from .notation import appearance

_HOLE = re.compile(r"#(\d)")


def with_convention(document: Document, notation: Mapping[str, str]) -> Document:
    if AS_TYPED not in notation:
        return document
    said = Paragraph(["Every symbol stands for a real number, and none for a vector or a matrix."])
    return document._replace(parts=[said, *document.parts])


def entry_forms(symbols: Mapping[str, str], notation: Mapping[str, str]) -> dict[str, str]:
    """Such as x_{#1}, for each sequence whose entries then look like no other name."""
    typed = {name: notation.get(name + AS_TYPED, "") for name in symbols}
    forms = {name: form for name, form in typed.items() if _HOLE.search(form)}
    looks = {name: appearance(_HOLE.sub("0", forms.get(name, symbols[name]))) for name in symbols}

    def is_distinct(name: str) -> bool:
        pieces = appearance(_HOLE.sub("#", forms[name])).split("#")
        pattern = re.compile(r"[\w +-]+".join(map(re.escape, pieces)))
        return not any(pattern.fullmatch(look) for other, look in looks.items() if other != name)

    return {name: form for name, form in forms.items() if is_distinct(name)}


def entry_box(form: str, indices: Sequence[Box]) -> Box:
    def filled(hole: re.Match[str]) -> str:
        index = indices[int(hole[1]) - 1]
        is_alone = form[hole.start() - 1] in "{(," and form[hole.end() : hole.end() + 1] in (
            "}",
            ")",
            ",",
        )
        if is_alone:
            return index.latex
        return f"{{{index.latex}}}" if index.level == Level.ATOM else f"({index.latex})"

    return symbol_box(re.sub(r"([_^])\{(\w)\}", r"\1\2", _HOLE.sub(filled, form)))
