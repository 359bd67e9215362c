"""Reads the numbers, tables and names that a recursion or an instance is given."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..kernel.terms import Term
from ..keys import key_spelling, rational, read_toml, unknown
from ..values import value_of
from .formulas import quadratic
from .limits import MAX_INPUT_BITS, MAX_NAME_CHARACTERS, within
from .quadratic import NotQuadratic, Quadratic

MAX_TOML_CHARACTERS = 1_000_000
_PLAIN = re.compile(
    r"(?P<top>\d{1,40})(?:/(?P<bottom>[1-9]\d{0,40})|(?:\.\d{0,80})?(?:[eE][-+]?\d{1,3})?)",
    re.ASCII,
)


def exact_number(value: Term | Fraction) -> Quadratic:
    known = value if isinstance(value, Fraction) else value_of(value)
    try:
        number = Quadratic.of(known) if isinstance(known, Fraction) else quadratic(known.term, {})
    except NotQuadratic:
        raise InputError(f"expected a number of the form p + q*sqrt(r), not {value}") from None
    within(number.bits, MAX_INPUT_BITS, "bits in one number")
    return number


def probability(value: object) -> Fraction:
    # Long lists hold plain numbers, which need no expression parser.
    if type(value) is Fraction:
        number = value
    elif isinstance(value, str | Decimal | int) and (plain := _plain_number(value)) is not None:
        number = plain
    else:
        number = rational(value)
    top, bottom = number.as_integer_ratio()
    if (bits := (abs(top) | bottom).bit_length()) > MAX_INPUT_BITS:
        within(bits, MAX_INPUT_BITS, "bits in one number")
    if not 0 <= top <= bottom:
        raise InputError(f"a probability lies in [0, 1], and {str(value).strip()} does not")
    return number


def _plain_number(value: str | Decimal | int) -> Fraction | None:
    if isinstance(value, int):
        return None if isinstance(value, bool) else Fraction(value)
    if not (match := _PLAIN.fullmatch(str(value))):
        return None
    if match["bottom"]:
        return Fraction(int(match["top"]), int(match["bottom"]))
    return Fraction(*Decimal(value).as_integer_ratio())


def table(value: object) -> Mapping[Any, object]:
    if not isinstance(value, Mapping):
        raise InputError(f"expected a table, not {brief(value)}")
    return value


def items(value: object) -> Sequence[object]:
    if not isinstance(value, list | tuple):
        raise InputError(f"expected a list, not {brief(value)}")
    return value


def brief(value: object) -> str:
    shown = str(value) if isinstance(value, Decimal) else repr(value)
    return shown if len(shown) <= 60 else f"{shown[:57]}..."


def fields(
    value: object, known: Collection[str], required: Collection[str] = ()
) -> dict[str, object]:
    """A table whose keys are ours, in any letter case."""
    found: dict[str, object] = {}
    for spelling, entry in table(value).items():
        if (key := key_spelling(str(spelling))) not in known:
            raise unknown("key", str(spelling), known)
        if key in found:
            raise InputError(f"the key {key} is given twice")
        found[key] = entry
    if missing := [key for key in required if key not in found]:
        raise InputError(f"the key {missing[0]} is missing")
    return found


def table_file(path: Path, key: str) -> Mapping[str, object]:
    """The table may keep the heading that it has in a claims file, such as [instance.gadget]."""
    document: Mapping[str, object] = read_toml(path, MAX_TOML_CHARACTERS)
    for heading in ("instance", key):
        if [key_spelling(each) for each in document] == [heading]:
            document = table(*document.values())
    if not document:
        raise InputError(f"{path}: the file is empty")
    return document


def name_text(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise InputError(f"expected a name, not {brief(value)}")
    name = " ".join(unicodedata.normalize("NFC", str(value)).split())
    if not name or not name.isprintable():
        raise InputError(f"the name {brief(value)} is empty, or holds a control character")
    within(len(name), MAX_NAME_CHARACTERS, "characters in a name")
    return name


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


class Names:
    """Finds a name in any letter case, unless two names differ only in that."""

    def __init__(self, what: str, names: Collection[object]) -> None:
        self.what, self.names = what, tuple(map(name_text, names))
        self.positions: dict[str, int] = {}
        self.folded: dict[str, list[int]] = {}
        if not self.names:
            raise InputError(f"expected at least one {what}")
        for position, name in enumerate(self.names):
            if self.positions.setdefault(name, position) != position:
                raise InputError(f"the {what} {name!r} is given twice")
            self.folded.setdefault(_folded(name), []).append(position)

    def __call__(self, value: object) -> int:
        if isinstance(value, str) and value in self.positions:
            return self.positions[value]
        if (name := name_text(value)) in self.positions:
            return self.positions[name]
        match self.folded.get(_folded(name), []):
            case [position]:
                return position
            case []:
                listed = self.names if len(self.names) <= 12 else (*self.names[:12], "...")
                near = get_close_matches(name, self.names[:2000], n=1, cutoff=0.5)
                raise unknown(self.what, name, near or listed)
        raise InputError(f"{name!r} could be more than one {self.what}; match the letter case")

    def keyed(self, entries: Mapping[Any, object]) -> dict[int, object]:
        """A table whose keys are these names."""
        found: dict[int, object] = {}
        for name, entry in entries.items():
            if (position := self(name)) in found:
                raise InputError(f"the {self.what} {self.names[position]!r} is given twice")
            found[position] = entry
        return found
