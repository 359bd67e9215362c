"""The author's symbol for a quantity, for the printed proof. It must not be able to break that."""

import re
from collections.abc import Iterable, Iterator, Mapping

from ..origin import AS_TYPED
from .names import ENTRIES, HOLE, Key, Names
from .symbols import PRINTABLE, WIDE, word_of
from .tokens import Tokens, spelled


def notation(keys: Mapping[str, Key], names: Names, written: Iterable[Tokens]) -> dict[str, str]:
    """Each symbol without its indices, and under AS_TYPED with a numbered hole for each."""
    wide: dict[tuple[str, str], str] = {
        (each, tokens[position + 2]): WIDE[each]
        for tokens in written
        for position, each in enumerate(tokens)
        if each.is_wide
    }
    found = {AS_TYPED: ""}
    for name, key in keys.items():
        if key != (HOLE,) and all(map(_is_harmless, key)) and _is_well_formed(key):
            typed = [wide.get(pair, pair[0]) for pair in zip(key, [*key[2:], "", ""], strict=False)]
            found[name] = _symbol(name, spelled(typed))
            found[name + AS_TYPED] = _tidy(spelled(_numbered(typed, names.apart.get(name))))
    return found


def _symbol(name: str, text: str) -> str:
    if not name.endswith(ENTRIES):  # or else it would look like the number of the same name
        text = re.sub(r"(_\{#(,?#)*\}|\(#(,#)*\)|\^\{\(#\)\})+$", "", text)
    return _tidy(text.replace(HOLE, r"{\cdot}"))


def _tidy(text: str) -> str:
    return re.sub(r"([_^])\{(\w)\}", r"\1\2", text.replace(r"^{\prime}", "'"))


def _numbered(typed: list[str], shape: tuple[str, ...] | None) -> Iterator[str]:
    """Nothing, where one index counts pairs."""
    if not any(re.search(r"\.[1-9]\d*$", each) for each in shape or ()):
        numbers = (int(each.partition(":")[0]) for each in shape) if shape else iter(range(9))
        yield from (f"{HOLE}{next(numbers) + 1}" if each == HOLE else each for each in typed)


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
