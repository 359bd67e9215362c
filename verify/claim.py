"""One thing to check."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from .errors import InputError
from .keys import Key, at, key_spelling, rational, text, unknown
from .outline.placing import Surroundings

MAX_NAME_BYTES = 120


class Claim(NamedTuple):
    kind: str
    name: str
    keys: Mapping[str, Any]  # every key of the kind, read; None if it is absent and has no default
    given: frozenset[str]  # the keys that the user wrote
    folder: Path  # paths are relative to it
    surroundings: Surroundings = Surroundings()  # what its file has to add to an inequality


def single_spaced(name: str) -> str:
    return re.sub(r"[^\S\r\n]+", " ", name.strip())


def _name(value: object) -> str:
    if not (name := single_spaced(text(value))):
        raise InputError("it is empty")
    has_control = any(unicodedata.category(each) in ("Cc", "Cs") for each in name)
    if has_control or name.startswith(".") or Path(name).name != name:
        raise InputError(f"{name!r} cannot name a file: no slash, control character or leading dot")
    if len(name.encode()) > MAX_NAME_BYTES:
        raise InputError(f"longer than the limit of {MAX_NAME_BYTES} bytes")
    return name


def seconds(value: object) -> Fraction:
    # A time is no part of any proof, so a float will do.
    if not 0 < (limit := rational(str(value) if isinstance(value, float) else value)) <= 10**6:
        raise InputError("expected a number of seconds above 0, and at most 1e6")
    return limit


NAME = Key("name", "the claim's name, and that of its files (default: the kind)", _name)
TIMEOUT = Key("timeout", "seconds to search before the verdict is undecided", seconds, 10)


def _given(keys: Sequence[Key], written: Mapping[str, object]) -> dict[str, object]:
    known = [key.name for key in keys]
    given: dict[str, object] = {}
    for spelling, value in written.items():
        if (name := key_spelling(spelling)) not in known:
            raise unknown("key", spelling, known)
        if name in given:
            raise InputError(f"the key {name} is given twice")
        if value is not None:
            given[name] = value
    return given


def read_keys(keys: Sequence[Key], written: Mapping[str, object]) -> dict[str, Any]:
    given, read = _given(keys, written), {}
    for key in keys:
        if key.required and key.name not in given:
            raise InputError(f"the key {key.name} is missing")
        value = given.get(key.name, key.default)
        with at(key.name):
            read[key.name] = None if value is None else key.read(value)
    return read


def claim_of(
    kind: str, keys: Sequence[Key], written: Mapping[str, object], folder: Path = Path()
) -> Claim:
    """`keys` are those of the kind; every claim may also have a name."""
    keys = (*keys, NAME)
    read = read_keys(keys, written)
    return Claim(kind, read.pop("name") or kind, read, frozenset(_given(keys, written)), folder)
