"""Keeps the latest results of a pure function, and keeps its type too, which `lru_cache` drops."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., object])
_CLEARERS: list[Callable[[], None]] = []


def remembered(function: Function) -> Function:
    cached = lru_cache(1 << 13)(function)
    _CLEARERS.append(cached.cache_clear)
    return cast(Function, cached)


def forget() -> None:
    for clear in _CLEARERS:
        clear()
