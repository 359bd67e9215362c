"""Keeps the latest results of a pure function, and keeps its type too, which `lru_cache` drops."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., object])


def remembered(function: Function) -> Function:
    return cast(Function, lru_cache(1 << 13)(function))
