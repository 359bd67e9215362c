"""Typed access to decoded JSON."""

from collections.abc import Collection
from typing import Any, TypeVar

from .errors import Malformed

Value = TypeVar("Value")
_JSON_NAMES = {str: "a string", int: "an integer", list: "a list", dict: "an object"}


def typed(value: object, kind: type[Value], what: str) -> Value:
    if type(value) is not kind:
        raise Malformed(f"{what} must be {_JSON_NAMES[kind]}")
    return value


def strings(value: object, what: str) -> list[str]:
    entry = f"each entry of {what}"
    return [typed(item, str, entry) for item in typed(value, list, what)]


def one_of(value: object, choices: Collection[str], what: str) -> str:
    if (text := typed(value, str, what)) not in choices:
        raise Malformed(f"{what} must be one of {', '.join(choices)}")
    return text


def record(
    value: object, what: str, keys: Collection[str], optional: Collection[str] = ()
) -> dict[str, Any]:
    """An object with exactly these keys: a key that is ignored could mislead a reader."""
    found: dict[str, Any] = typed(value, dict, what)
    for key in keys:
        if key not in found:
            raise Malformed(f"{what} lacks the key {key!r}")
    for key in found:
        if key not in keys and key not in optional:
            raise Malformed(f"{what} has the unknown key {key!r}")
    return found
