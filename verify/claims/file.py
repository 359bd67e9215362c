"""Reads a claims file."""

import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ..claim import single_spaced
from ..errors import InputError
from ..keys import at, key_spelling, read_toml, unknown
from ..outline.model import Setting
from ..outline.origin import Origin
from ..render.labels import APPENDIX, MACROS
from .from_latex import Translator, notation_of
from .kinds import KINDS
from .outline_keys import read_setting

MAX_FILE_CHARACTERS = 4_000_000


class Entry(NamedTuple):
    """A claim as written. Its keys are read later, so that one bad claim hides no other."""

    kind: str
    name: str
    written: Mapping[str, object]  # with any LaTeX put into the plain grammar
    origin: Origin = Origin()


class ClaimsFile(NamedTuple):
    entries: list[Entry]
    notation: dict[str, str]
    setting: Setting

    @property
    def all_notation(self) -> dict[str, str]:
        """With the symbols of its formulas in LaTeX."""
        return notation_of([entry.origin for entry in self.entries], self.notation)


def read_claims_file(path: Path) -> ClaimsFile:
    document = read_toml(path, MAX_FILE_CHARACTERS)
    entries: list[Entry] = []
    notation: dict[str, str] = {}
    shared: dict[str, object] = {}
    with at(path):
        for spelling, tables in document.items():
            if (kind := key_spelling(spelling)) == "notation":
                from ..render.notation import read_notation

                with at("notation"):
                    notation |= read_notation(tables)
                continue
            if kind in ("context", "fact", "paper"):
                if shared.setdefault(kind, tables) is not tables:
                    raise InputError(f"spell {kind} in one way throughout the file")
                continue
            if kind not in KINDS:
                known = (*KINDS, "context", "fact", "notation", "paper")
                raise unknown("kind of claim", spelling, known)
            for table in tables if isinstance(tables, list) else [tables]:
                if not isinstance(table, dict):
                    raise InputError(f"write each {kind} as a table, under [[{kind}]]")
                entries.append(_entry(kind, table, sum(each.kind == kind for each in entries)))
        if not entries:
            raise InputError(f"no claims; add one under [[{']], [['.join(KINDS)}]]")
        _refuse_collisions(entries)
        context, facts = shared.get("context", {}), shared.get("fact", [])
        latex = Translator(path.parent, shared.get("paper"), context, facts)
        setting = read_setting(latex.context, latex.facts)
        entries = [Entry(kind, name, *latex.claim(kind, table)) for kind, name, table, _ in entries]
        if both := {fact.name for fact in setting.facts} & {entry.name for entry in entries}:
            raise InputError(f"a fact and a claim are both called {min(both)!r}")
    return ClaimsFile(entries, notation, setting)


def _entry(kind: str, table: dict[str, object], earlier: int) -> Entry:
    for key, name in table.items():
        if key_spelling(key) == "name":
            return Entry(kind, single_spaced(str(name)), table)
    name = f"{kind}-{earlier + 1}" if earlier else kind
    return Entry(kind, name, {**table, "name": name})


def folded(name: str) -> str:
    """Some file systems ignore case and Unicode composition."""
    return unicodedata.normalize("NFC", name).casefold()


def refuse_reserved(name: str) -> None:
    if kept := {MACROS: "macros file", APPENDIX: "appendix"}.get(folded(f"{name}.tex")):
        raise InputError(f"the name {name!r} is kept for the {kept}")


def _refuse_collisions(entries: list[Entry]) -> None:
    seen: dict[str, str] = {}
    for entry in entries:
        refuse_reserved(entry.name)
        if (file_name := folded(entry.name)) in seen:
            raise InputError(
                f"two claims would share files: {seen[file_name]!r} and {entry.name!r}"
            )
        seen[file_name] = entry.name
