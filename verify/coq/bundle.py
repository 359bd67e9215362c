"""The Coq library, and how a file that imports it becomes one that stands alone."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from pathlib import PurePosixPath

_IMPORT = re.compile(r"^From JaoVerify Require (Import|Export) ([\w ]+)\.$", re.MULTILINE)
_SETTINGS = """\
Set Warnings "-notation-overridden,-require-in-module".
Require Lia Lra.
Unset Lia Cache.
Unset Nra Cache.
"""


@cache
def sources() -> dict[str, str]:
    """The text of each file by its name. Each comes after those that it imports."""
    folder = files(__package__) / "library"
    project = (folder / "_CoqProject").read_text("utf-8").split()
    paths = [path for path in project if path.endswith(".v")]
    return {PurePosixPath(path).stem: (folder / path).read_text("utf-8") for path in paths}


def importing(names: Iterable[str]) -> str:
    return f"From JaoVerify Require Import {' '.join(names)}."


def files_with(defined: set[str]) -> list[str]:
    return [
        name
        for name, text in sources().items()
        if defined.intersection(re.findall(r"^(?:Lemma|Definition) (\w+)", text, re.MULTILINE))
    ]


def imported_by(text: str) -> Iterator[str]:
    return (name for _, names in _IMPORT.findall(text) for name in names.split())


def bundle(text: str) -> str:
    """The text, after each file that it needs as a module."""
    needed = set(imported_by(text))
    for name, source in reversed(sources().items()):
        if name in needed:
            needed.update(imported_by(source))
    modules = [
        f"Module {name}.\n{source}End {name}.\n"
        for name, source in sources().items()
        if name in needed
    ]
    return _IMPORT.sub(r"\1 \2.", "\n".join([_SETTINGS, *modules, text]))
