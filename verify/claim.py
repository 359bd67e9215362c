"""One thing to check."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from .errors import InputError
from .keys import Key, at, key_spelling, rational, text, unknown
from .outline.placing import Surroundings

MAX_NAME_BYTES = 120
HERE = Path()
_MAX_SECONDS = 10**6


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


def seconds(value: Any) -> float | Fraction:
    # A time is no part of any proof, so a float will do.
    is_plain = type(value) in (int, float) and abs(value) <= _MAX_SECONDS
    limit = value if is_plain else rational(str(value) if isinstance(value, float) else value)
    if not 0 < limit <= _MAX_SECONDS:
        raise InputError("expected a number of seconds above 0, and at most 1e6")
    return limit


NAME = Key("name", "the claim's name, and that of its files (default: the kind)", _name)
TIMEOUT = Key("timeout", "seconds to search before the verdict is undecided", seconds, 10)


class Keys:
    """Those of one kind of table, in the order in which they are read."""

    def __init__(self, *keys: Key) -> None:
        self._keys = {key.name: key for key in keys}
        self._required = frozenset(key.name for key in keys if key.required)
        self._position = {name: position for position, name in enumerate(self._keys)}

    def __iter__(self) -> Iterator[Key]:
        return iter(self._keys.values())

    @cached_property
    def defaults(self) -> Mapping[str, Any]:
        """All tables share these values, so nothing may change one."""
        return {key.name: None if key.default is None else key.read(key.default) for key in self}

    def given(self, written: Mapping[str, object]) -> dict[str, Any]:
        """The keys that have a value, read."""
        given: dict[str, Any] = {}
        for spelling, value in written.items():
            name = spelling if spelling in self._keys else key_spelling(spelling)
            if name not in self._keys:
                raise unknown("key", spelling, self._keys)
            if name in given:
                raise InputError(f"the key {name} is given twice")
            if value is not None:
                given[name] = value
        for name in sorted(self._required.union(given), key=self._position.__getitem__):
            if name not in given:
                raise InputError(f"the key {name} is missing")
            with at(name):
                given[name] = self._keys[name].read(given[name])
        return given

    def read(self, written: Mapping[str, object]) -> dict[str, Any]:
        return {**self.defaults, **self.given(written)}


def claim_of(kind: str, keys: Keys, written: Mapping[str, object], folder: Path = HERE) -> Claim:
    given = keys.given(written)
    read = {**keys.defaults, **given}
    return Claim(kind, read.pop("name") or kind, read, frozenset(given), folder)
