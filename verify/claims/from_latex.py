"""Puts the LaTeX of claims into the plain grammar before they run, and says where one fails."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from ..kernel.errors import KernelError
from ..keys import Key, at, key_spelling, text, texts
from ..outline.origin import AS_TYPED, PLAIN, Origin, is_latex
from ..result import Result

if TYPE_CHECKING:
    from ..outline.latex.paper import Paper
    from ..outline.latex.tables import TableReader

LATEX_KEYS = (
    Key("paper", "a LaTeX file, whose macros apply to formulas between dollar signs", text),
    Key("label", "in place of a claim: the \\label of a display of the paper", text),
    Key("numbers", "in LaTeX, a name that multiplies a bracket after it", texts, [], many=True),
    Key("functions", "in LaTeX, a name that is applied to a bracket", texts, [], many=True),
)
_OWN_KEYS = {"read", *[key.name for key in LATEX_KEYS]}
_PROSE_KEYS = {"name", "source", "title", "text"}


def has_latex(table: Mapping[str, object]) -> bool:
    for spelling, value in table.items():
        key = key_spelling(spelling)
        if value is not None if key in _OWN_KEYS else key not in _PROSE_KEYS and is_latex(value):
            return True
    return False


class Translator:
    """A file without LaTeX passes through it unchanged, and loads none of the reader."""

    def __init__(self, folder: Path, paper: object, context: object, facts: object) -> None:
        self.folder, self.paper, self.context = folder, paper, context
        self.facts = facts if isinstance(facts, list) else [facts]
        self._papers: dict[str, Paper] = {}
        shared = [context, *self.facts]
        self._shared = [each if isinstance(each, dict) else {} for each in shared]
        are_tables = self._shared == shared  # or else the plain reader objects
        self.is_shared = are_tables and any(map(has_latex, self._shared))
        if self.is_shared or (are_tables and paper is not None):
            self.context, self.facts = self._reader.context, [*self._reader.facts]

    @cached_property
    def _reader(self) -> "TableReader":
        from ..outline.latex.tables import TableReader

        return TableReader(self._paper(self.paper), self._shared[0], self._shared[1:])

    def _paper(self, written: object) -> "Paper | None":
        from ..outline.latex.paper import Paper

        if written is None:
            return None
        with at("paper"):
            if (
                name := text(str(written) if isinstance(written, Path) else written)
            ) not in self._papers:
                self._papers[name] = Paper(self.folder / name)
        return self._papers[name]

    def claim(
        self, kind: str, written: Mapping[str, object]
    ) -> tuple[Mapping[str, object], Origin]:
        if kind != "inequality" or not (self.is_shared or has_latex(written)):
            return written, PLAIN
        own = next((value for key, value in written.items() if key_spelling(key) == "paper"), None)
        try:
            table, origin = self._reader.claim(written, self._paper(own))
        except (InputError, KernelError) as error:
            return written, Origin(fault=str(error))
        return table, origin._replace(notation=_unusual(origin.notation))


def _unusual(symbols: Mapping[str, str]) -> dict[str, str]:
    """Those that differ from what would be printed anyway."""
    from ..render.notation import appearance, default_symbol

    return {
        name: symbol
        for name, symbol in symbols.items()
        if name.endswith(AS_TYPED) or appearance(symbol) != appearance(default_symbol(name))
    }


def notation_of(origins: Iterable[Origin], given: Mapping[str, str]) -> dict[str, str]:
    """The file's own table comes first, and no two names share a symbol."""
    found = dict(given)
    if pairs := dict.fromkeys(pair for origin in origins for pair in origin.notation.items()):
        from ..render.notation import appearance

        taken = set(map(appearance, given.values()))
        for name, symbol in pairs:
            if name.endswith(AS_TYPED):
                if name.removesuffix(AS_TYPED) not in given:
                    found.setdefault(name, symbol)
            elif name not in found and appearance(symbol) not in taken:
                found[name] = symbol
                taken.add(appearance(symbol))
    return found


def _doubt(origin: Origin, point: Mapping[str, object]) -> str:
    for name, value in point.items():
        if (limit := origin.limits.get(name.partition("(")[0])) and not limit.allows(value):
            return f"{limit.written} may not be able to take this value; assume what is known of it"
    return origin.doubt


def located(result: Result, origin: Origin) -> Result:
    """With its reading, and with the place in the paper of what fails."""
    if origin == PLAIN:
        return result
    result = replace(result, reading=origin.reading, has_sets=origin.has_sets)
    if result:
        return result
    if result.counterexample is not None and (doubt := _doubt(origin, result.counterexample)):
        steps = [
            s._replace(verdict="undecided") if s.verdict == "refuted" else s for s in result.steps
        ]
        result = replace(
            result,
            verdict="undecided",
            steps=tuple(steps),
            counterexample=None,
            message=f"{result.message}\nthis refutes nothing yet: {doubt}",
        )
    labels = [f"link-{n}" for n in range(1, len(origin.places) + 1)]
    places = dict(zip(labels if labels[1:] else ["claim"], origin.places, strict=False))
    open_steps = [step.label for step in result.steps if step.verdict != "proved"]
    failing = [each for each in [result.failed_step, *open_steps, *places] if each in places]
    place = places[failing[0]] if failing else ""
    changed = result.message.partition("a hypothesis now reads ")[2].partition("\n")[0]
    place = origin.premises.get(changed.partition(", not ")[0], place)
    return replace(result, message=f"{place}: {result.message}") if place else result
