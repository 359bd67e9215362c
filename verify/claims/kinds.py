"""The kinds of claim, by name."""

from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

from ..claim import HERE, Claim, Keys, claim_of
from ..result import Result
from . import kind_inequality, kind_instance, kind_recursion, kind_theorem


class Kind(Protocol):
    """A module `kind_*`. It is imported for `--help`, so its heavy imports are lazy."""

    @property
    def KEYS(self) -> Keys: ...

    def solve(self, claim: Claim) -> Result: ...

    def restore(self, claim: Claim, stored: str) -> Result:
        """The result, if `stored` is the JSON of this very claim. Raises `Drift` otherwise."""


_MODULES: dict[str, Kind] = {
    "theorem": kind_theorem,
    "recursion": kind_recursion,
    "instance": kind_instance,
    "inequality": kind_inequality,
}
KINDS = tuple(_MODULES)


def kind_module(kind: str) -> Kind:
    return _MODULES[kind]


def keys_of(kind: str) -> Keys:
    return _MODULES[kind].KEYS


def read_claim(kind: str, written: Mapping[str, object], folder: Path = HERE) -> Claim:
    return claim_of(kind, _MODULES[kind].KEYS, written, folder)
