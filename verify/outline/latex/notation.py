"""The author's symbol for a quantity, for the printed proof. It must not be able to break that."""

import re

from .names import ENTRIES, HOLE, Key
from .symbols import PRINTABLE, word_of
from .tokens import spelled


def printable(name: str, key: Key) -> str | None:
    """None unless it is well formed, and has only commands that are known to be harmless."""
    if not (all(map(_is_harmless, key)) and _is_well_formed(key)):
        return None
    text = spelled(key)
    if not name.endswith(ENTRIES):  # or else it would look like the number of the same name
        text = re.sub(r"(_\{#(,?#)*\}|\(#(,#)*\)|\^\{\(#\)\})+$", "", text)
    text = text.replace(r"^{\prime}", "'").replace(HOLE, r"{\cdot}")
    return re.sub(r"([_^])\{(\w)\}", r"\1\2", text)


def _is_harmless(token: str) -> bool:
    if found := word_of(token):
        return found[0] in PRINTABLE and "_" not in found[1]
    return token in PRINTABLE or bool(re.fullmatch(r"[\w{}()\[\]^|,;:.+*/#-]", token, re.ASCII))


def _is_well_formed(key: Key) -> bool:
    """Its braces match, and nothing has two subscripts or two superscripts."""
    scripts = [""]  # at each depth, those of the last symbol
    for position, token in enumerate(key):
        if token in ("_", "^"):
            if token in scripts[-1]:
                return False
            scripts[-1] += token
        elif token == "}":
            scripts.pop()
            if not scripts:
                return False
        else:
            if key[position - 1] not in ("_", "^"):
                scripts[-1] = ""
            scripts += [""] if token == "{" else []
    return len(scripts) == 1
