"""What a certificate may take on trust, besides the standard facts."""

from collections.abc import Mapping
from typing import NamedTuple

from .terms import Statement


class Theorem(NamedTuple):
    numbers: tuple[str, ...]  # the keys of the claim that replace the variables of those names
    statement: Statement


class Theory(NamedTuple):
    symbols: Mapping[str, int] = {}  # the number of arguments of each
    counts: frozenset[str] = frozenset()  # the symbols whose values are integers
    rigid: frozenset[str] = frozenset()  # the symbols depend on these names without showing it
    definitions: Mapping[str, tuple[Statement, ...]] = {}
    cited: Mapping[str, tuple[Statement, ...]] = {}
    theorems: Mapping[str, Theorem] = {}  # by form
    routes: tuple[str, ...] = ()


NO_THEORY = Theory()
