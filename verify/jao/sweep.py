"""The certified constants of the routes, as one key varies."""

from collections.abc import Mapping
from typing import NamedTuple

from ..result import Result
from ..values import Value


class Point(NamedTuple):
    value: Value
    results: Mapping[str, Result]  # by route


class Sweep(NamedTuple):
    key: str
    form: str
    fixed: Mapping[str, str]  # the other keys that the user set
    routes: tuple[str, ...]
    points: tuple[Point, ...]
