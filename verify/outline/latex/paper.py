"""Finds the macros and the labelled displays of a paper. TeX is never run.

A long source is searched for a few commands, and only what a claim needs is split into tokens.
"""

import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError
from ...keys import at, read_file, unknown
from .definitions import GROUPS, Macro, defined_by
from .landmarks import COPYING, groups_at, landmarks, looped
from .macros import Lookup
from .packages import PACKAGES
from .symbols import KNOWN, SYNONYMS
from .tokens import Tokens, token, tokenize

MAX_CHARACTERS = 20_000_000
MAX_FILES = 2_000
MAX_DEPTH = 30
_MOST_RIVALS = 100
_DISPLAYS = re.compile(r"(equation|align|alignat|flalign|eqnarray|multline|gather|dmath)\*?")
_SHORTHAND = re.compile(  # of an edge of a display, or of a whole one
    r"\s*+(?:\\begin\{(?P<begin>[a-z*]+)\})?\s*+(?P<whole>#1)?\s*+(?:\\end\{(?P<end>[a-z*]+)\})?\s*"
)
_VERBATIM = re.compile(r"(verbatim|Verbatim|lstlisting|minted|comment|filecontents)\*?")
_MOST_SHORTHANDS = 30
_REDEFINED = re.compile(r"\\(?:renewcommand|g?def)[\s*{]*(\\[A-Za-z]+)(?![A-Za-z@])")
# TeX's own files, ours, and a path that a macro gives.
_HARMLESS = re.compile(r"(^|/)(glyphtounicode|jao-macros|xy|xypic|epsf|insbox|pdfcolor)(\.|$)|\\")
_LET = re.compile(r"\s*=?\s*\{?(\\[A-Za-z@]+|\\?.)(?:(?<=[A-Za-z])\})?", re.DOTALL)


class Display(NamedTuple):
    environment: str
    text: str
    file: str
    line: int
    moment: int  # the number of definitions before it
    position: int  # the number of characters before it, in all passages

    def tokens(self) -> Tokens:
        return tokenize(self.text, self.file, self.line)


class Passage(NamedTuple):
    """A part of one file, with no input in it."""

    text: str
    file: str
    line: int
    position: int

    def line_at(self, offset: int) -> int:
        return self.line + self.text.count("\n", 0, offset)


_Lazy = Callable[[], Macro | None]


class _Definition(NamedTuple):
    moment: int
    macro: _Lazy
    place: str
    is_sure: bool  # it stands in no condition and no group, of which the effect is unknown
    in_preamble: bool


class Paper:
    def __init__(self, path: Path) -> None:
        self.path, self.root = path, path.parent.resolve()
        self.displays: dict[str, list[Display]] = {}
        self.passages: list[Passage] = []  # in the order of reading
        self.missing: list[str] = []  # where a file that is not there is asked for
        self._definitions: dict[str, list[_Definition]] = {}
        self._moment = self._characters = self._files = self._groups = 0
        self._reading: list[Path] = []
        self._conditions: list[str] = []  # false, true or unknown
        self._scopes: list[dict[str, _Definition | None]] = []  # what each environment hides
        self._shorthands: dict[str, tuple[str, str]] = {}  # such as \be for \begin{equation}
        self._aliases: dict[str, str] = {}  # the author's environments that are displays
        self._landmark = landmarks(frozenset())
        self._in_preamble, self._ended = True, False
        self._read(path.resolve(), path.name)

    def display(self, label: str) -> Display:
        if label not in self.displays:
            absent = f" ({self.missing[0]})" if self.missing else ""
            hint = f": {unknown('label', label, [*self.displays][:999])}" if self.displays else ""
            raise InputError(f"no display of {self.path.name} has this label{absent}{hint}"[:400])
        first, *others = self.displays[label]
        if others:
            places = " and ".join(f"{each.file}:{each.line}" for each in (first, others[0]))
            raise InputError(f"{label} labels two displays, at {places}")
        return first

    def macros(self, display: Display | None = None) -> Lookup:
        """Those in force at a display, or else those that mean one thing in the whole paper."""
        return cache(partial(self._macro, moment=display.moment if display else None))

    def last_macros(self) -> Lookup:
        return cache(partial(self._macro, moment=self._moment))

    def _macro(self, name: str, moment: int | None) -> Macro | None:
        rivals, settled = list[_Definition](), False
        for each in reversed(self._definitions.get(name, [])):
            if moment is None or each.moment < moment:
                rivals.append(each)
                if settled := each.is_sure and (moment is not None or each.in_preamble):
                    break
            if len(rivals) > _MOST_RIVALS:
                return Macro(fault="is defined too often to follow")
        meanings = {each.macro(): each.place for each in rivals[::-1] if each.macro() is not None}
        if len(meanings) > 1:
            first, second, *_ = meanings.values()
            return Macro(fault=f"has two meanings, from {first} and {second}")
        if meanings and not settled and _is_standard(name):
            return Macro(fault=f"has LaTeX's meaning, or that from {rivals[-1].place}")
        return next(iter(meanings), None)

    def _read(self, path: Path, shown: str) -> None:
        if path in self._reading or len(self._reading) >= MAX_DEPTH:
            raise InputError(f"{shown} inputs itself, or lies more than {MAX_DEPTH} inputs deep")
        if path.exists() and not path.is_file():
            raise InputError(f"{shown} is not a file")
        text = read_file(path, MAX_CHARACTERS)
        self._characters, self._files = self._characters + len(text), self._files + 1
        if self._characters > MAX_CHARACTERS or self._files > MAX_FILES:
            limit = f"{MAX_CHARACTERS:,} characters or {MAX_FILES:,} files"
            raise InputError(f"with its inputs, the paper is past the limit of {limit}")
        self._reading.append(path)
        self._search(text, shown)
        self._reading.pop()

    def _search(self, text: str, file: str) -> None:
        position, counted, line = 0, 0, 1
        opened: Display | None = None
        found: re.Match[str] | None = None
        start, labels = 0, list[str]()
        kept, kept_line = 0, 1  # where the passage starts
        while not self._ended and (found := self._landmark.search(text, position)):
            position = found.end()
            if found["word"]:
                if found["word"] == "endinput" and not (self._conditions or self._groups):
                    break
                self._switch(found["word"], bool(found["then"]))
                position = found.end("word")
            if found.lastgroup is None or found["word"] or "false" in self._conditions:
                continue
            if found["brace"]:
                self._groups = max(0, self._groups + (1 if found["brace"] == "{" else -1))
                continue
            line, counted = line + text.count("\n", counted, found.start()), found.start()
            edge, name = self._shorthands.get(found["short"]) or found.group("edge", "environment")
            name = self._aliases.get(name) or name or found["bracket"] or ""
            is_display = bool(found["bracket"] or _DISPLAYS.fullmatch(name))
            if found["label"]:
                labels.append(found["label"].strip())
            elif is_display and (edge in ("begin", "whole") or name == "["):
                first, offset = line + found[0].count("\n"), self._length + position - kept
                opened = Display(name, "", file, first, self._moment, offset)
                start, labels = position, []
                if edge == "whole":
                    position, opened = self._enclose(opened, text, position), None
            elif is_display and opened:
                for label in dict.fromkeys(labels):
                    whole = opened._replace(text=text[start : found.start()])
                    self.displays.setdefault(label, []).append(whole)
                opened = None
            elif found["edge"] == "begin" and _VERBATIM.fullmatch(name):
                end = text.find(rf"\end{{{name}}}", position)
                position = len(text) if end < 0 else end + len(name) + 6
            elif found["edge"] and not is_display:
                self._cross(found["edge"], name)
            elif found["define"] or found["own"]:
                position = self._define(found, f"{file}:{line}")
            elif found["load"] or found["imported"]:
                self._keep(text[kept:position], file, kept_line)
                kept, kept_line = position, line + found[0].count("\n")
                self._load(found, f"{file}:{line}")
        self._keep(text[kept : position if found else None], file, kept_line)

    def _enclose(self, opened: Display, text: str, position: int) -> int:
        """For a display that is the argument of a command. Returns the position after it."""
        with at(f"{opened.file}:{opened.line}"):
            head, groups, end = groups_at(text, position, 1)
        if head.strip() or not groups:
            return position
        whole = opened._replace(text=groups[0], line=opened.line + head.count("\n"))
        labels = (each["label"] for each in self._landmark.finditer(whole.text))
        for label in dict.fromkeys(each.strip() for each in labels if each):
            self.displays.setdefault(label, []).append(whole)
        return end

    @property
    def _length(self) -> int:
        return sum(last.position + len(last.text) for last in self.passages[-1:])

    def _keep(self, text: str, file: str, line: int) -> None:
        self.passages.append(Passage(text, file, line, self._length))

    def _switch(self, word: str, takes_arguments: bool) -> None:
        if word.endswith("group"):
            self._groups = max(0, self._groups + (1 if word == "begingroup" else -1))
        elif word in ("iffalse", "iftrue"):
            self._conditions.append(word[2:])
        elif word.startswith("if"):
            if word != "iff" and not takes_arguments:  # \ifthenelse{..} has no \fi
                self._conditions.append("unknown")
        elif self._conditions and word != "endinput":
            last = self._conditions.pop()
            if word == "else":
                self._conditions.append({"true": "false", "false": "true"}.get(last, last))

    def _cross(self, edge: str, environment: str) -> None:
        if environment == "document":
            self._in_preamble = False
            self._ended = edge == "end" and len(self._reading) == 1 and not self._conditions
        elif edge == "begin":
            self._scopes.append({})
        elif self._scopes:
            for name, hidden in self._scopes.pop().items():
                earlier = hidden or _Definition(0, lambda: None, "", True, False)
                self._enter(name, earlier._replace(in_preamble=False))

    def _enter(self, name: str, definition: _Definition) -> None:
        self._definitions.setdefault(name, []).append(definition._replace(moment=self._moment))
        self._moment += 1

    def _define(self, found: re.Match[str], place: str) -> int:
        """Returns the position after the definition."""
        command, name, text = found["define"], found["braced"] or found["name"], found.string
        if command in COPYING:
            if not (other := _LET.match(text, found.end())):
                return found.end()
            meaning = self._macro(other[1], self._moment) or Macro((token(other[1], final=True),))
            self._assign(command, name, lambda: meaning, place)
            return other.end()
        may_be_tokens = bool(command) and command.startswith("DeclarePaired")
        with at(place):
            head, groups, end = groups_at(text, found.end(), GROUPS.get(command, 2), may_be_tokens)
        body = " ".join(groups)
        self._look_inside(name or found["own"], body, place)
        if command and groups:
            self._assign(command, name, cache(partial(defined_by, command, head, groups)), place)
            for each, own in looped(body, text, end):
                self._assign("def", each, cache(partial(defined_by, "def", "", [own])), place)
        elif command:
            fault = f"has a definition at {place} that is not followed"
            self._assign(command, name, partial(Macro, fault=fault), place)
        return end

    def _assign(self, command: str, name: str, macro: _Lazy, place: str) -> None:
        earlier = self._definitions.get(name, [])
        is_taken = bool(earlier and earlier[-1].macro())
        if not (command.lower().startswith("provide") and (is_taken or _is_standard(name))):
            if self._scopes and command not in ("gdef", "xdef"):
                self._scopes[-1].setdefault(name, earlier[-1] if earlier else None)
            is_sure = not self._groups and "unknown" not in self._conditions
            is_sure = is_sure and not (command == "newcommand" and is_taken)
            self._enter(name, _Definition(0, macro, place, is_sure, self._in_preamble))

    def _look_inside(self, name: str, body: str, place: str) -> None:
        edge = _SHORTHAND.fullmatch(body)
        if edge and _DISPLAYS.fullmatch(kind := edge["begin"] or edge["end"] or ""):
            if not name.startswith("\\"):
                self._aliases[name] = kind
            elif name[1:].isalpha() and len(self._shorthands) < _MOST_SHORTHANDS:
                side = "whole" if edge["whole"] else "begin" if edge["begin"] else "end"
                self._shorthands[name[1:]] = side, kind
                self._landmark = landmarks(frozenset(self._shorthands))
        if self._reading[-1].suffix == ".tex":
            for inner in _REDEFINED.findall(body):
                doubt = partial(Macro, fault=f"may be changed by the definition at {place}")
                self._enter(inner, _Definition(0, doubt, place, True, False))

    def _load(self, found: re.Match[str], place: str) -> None:
        ending = {"usepackage": ".sty", "RequirePackage": ".sty", "documentclass": ".cls"}.get(
            found["load"], ".tex"
        )
        written = found["files"] or found["file"] or found["imported"] or ""
        folder = self.root
        if found["imported"]:
            folder = self._reading[-1].parent if found[0].startswith(r"\sub") else folder
            folder /= found["folder"]
        for name in [written] if ending == ".tex" else written.split(","):
            name = name.strip().strip('"').replace("\0", "")[:250]
            tries = [name + ending, *([name] if ending == ".tex" else [])]
            paths = [(folder / each).resolve() for each in tries]
            if not all(each.is_relative_to(self.root) for each in paths):
                raise InputError(f"{place}: {name} lies outside the folder of the paper")
            path = next((each for each in paths if each.is_file()), None)
            if path is None and ending == ".tex":
                self.missing.append(f"{place} inputs {name}, which is missing")
                is_authors = self._reading[-1].suffix == ".tex" and not self._conditions
                if self._in_preamble and is_authors and not _HARMLESS.search(name):
                    raise InputError(f"{self.missing[-1]}, and may define macros")
            elif path is None and ending == ".sty" and name in PACKAGES:
                self._search(PACKAGES[name], f"{name}.sty")
            elif path and (ending == ".tex" or path not in self._reading):
                with at(place):
                    self._read(path, path.relative_to(self.root).as_posix())


def _is_standard(name: str) -> bool:
    return name in KNOWN or name in SYNONYMS
