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
from .macros import Lookup, Macro, defined_by
from .symbols import KNOWN, SYNONYMS
from .tokens import Tokens, token, tokenize

MAX_CHARACTERS = 20_000_000
MAX_FILES = 2_000
MAX_DEPTH = 30
_MOST_RIVALS = 100
_DISPLAYS = re.compile(r"(equation|align|alignat|flalign|eqnarray|multline|gather|dmath)\*?")
_VERBATIM = re.compile(r"(verbatim|Verbatim|lstlisting|minted|comment|filecontents)\*?")
_GROUPS = {"DeclarePairedDelimiter": 2, "DocumentCommand": 2, "environment": 2}
_LANDMARK = re.compile(
    r"""%[^\n]* | (?P<brace>[{}]) | \\(?:
      (?P<edge>begin|end)\s*\{(?P<environment>[^{}\\]{1,80})\}
    | label\s*(?:\[\w*\])?\{(?P<label>[^{}]{1,300})\}
    | (?P<load>input|include|subfile|usepackage|RequirePackage|documentclass)(?![A-Za-z@])\s*
      (?:\[[^\[\]]{0,999}\]\s*)?(?:\{(?P<files>[^{}]{0,999})\}|(?P<file>[^\s{}%\\]+))
    | (?:sub)?import\*?\{(?P<folder>[^{}]{0,999})\}\s*\{(?P<imported>[^{}]{1,999})\}
    | (?P<define>(?:new|renew|provide)(?:command|robustcmd)|[gex]?def|let|DeclareRobustCommand
        |DeclareBoldMathCommand|bmdefine
        |DeclareMathOperator|DeclarePairedDelimiterX?|(?:New|Renew|Declare)DocumentCommand)
      (?![A-Za-z@])\*?(?:\s|%[^\n]*\n)*+
      (?:\{\s*(?P<braced>\\(?:[A-Za-z@]+|.))\s*\}|(?P<name>\\(?:[A-Za-z@]+|.)))
    | (?P<skip>(?:re)?newenvironment)\*?\s*\{[^{}]{1,80}\}
    | newif\s*\\[A-Za-z@]+ | verb\*?(?P<mark>[^A-Za-z\s]).{0,999}?(?P=mark) | url\{[^{}]{0,999}\}
    | (?P<word>if[A-Za-z@]*|else|fi|endinput|begingroup|endgroup)(?![A-Za-z@])(?P<then>\s*\{)?
    | (?P<short>[be][A-Za-z]{1,6})(?![A-Za-z]) | (?P<bracket>[\[\]]) | [^A-Za-z]
    )""",
    re.VERBOSE,
)
_BRACES = re.compile(r"\\.|%[^\n]*|[{}]", re.DOTALL)
_HEAD = re.compile(r"((?:\[(?:[^\[\]{}]|\{[^{}]*\})*+\]|%[^\n]*|[^{}\[%]){0,200}+)\{")
_REDEFINED = re.compile(r"\\(?:renewcommand|g?def)[\s*{]*(\\[A-Za-z]+)(?![A-Za-z@])")
# TeX's own files, ours, and a path that a macro gives.
_HARMLESS = re.compile(r"(^|/)(glyphtounicode|jao-macros|xy|xypic|epsf|insbox|pdfcolor)(\.|$)|\\")
_LET = re.compile(r"\s*=?\s*(\\[A-Za-z@]+|\\?.)", re.DOTALL)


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


class _Definition(NamedTuple):
    moment: int
    macro: Callable[[], Macro | None]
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
        while not self._ended and (found := _LANDMARK.search(text, position)):
            position = found.end()
            if found["word"]:
                if found["word"] == "endinput" and not (self._conditions or self._groups):
                    break
                self._switch(found["word"], bool(found["then"]))
                position = found.end("word")
            if found.lastgroup is None or found["word"] or "false" in self._conditions:
                continue
            if found["short"] and found["short"] not in self._shorthands:
                continue
            if found["brace"]:
                self._groups = max(0, self._groups + (1 if found["brace"] == "{" else -1))
                continue
            line, counted = line + text.count("\n", counted, found.start()), found.start()
            edge, name = self._shorthands.get(found["short"]) or found.group("edge", "environment")
            name = name or found["bracket"] or ""
            is_display = bool(found["bracket"] or _DISPLAYS.fullmatch(name))
            if found["label"]:
                labels.append(found["label"].strip())
            elif is_display and (edge == "begin" or name == "["):
                first = line + found[0].count("\n")
                opened = Display(
                    name, "", file, first, self._moment, self._length + position - kept
                )
                start, labels = position, []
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
            elif found["define"] or found["skip"]:
                position = self._define(found, f"{file}:{line}")
            elif found["load"] or found["imported"]:
                self._keep(text[kept:position], file, kept_line)
                kept, kept_line = position, line + found[0].count("\n")
                self._load(found, f"{file}:{line}")
        self._keep(text[kept : position if found else None], file, kept_line)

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
        command, name = found["define"] or found["skip"], found["braced"] or found["name"]
        macro: Callable[[], Macro | None]
        if command == "let":
            if not (other := _LET.match(found.string, found.end())):
                return found.end()
            own = Macro((token(other[1], final=True),))
            meaning = self._macro(other[1], self._moment) or own
            macro, end = (lambda: meaning), other.end()
        else:
            count = next((n for kind, n in _GROUPS.items() if command.endswith(kind)), 1)
            with at(place):
                head, groups, end = _groups(found.string, found.end(), count)
            if not groups:
                macro = partial(Macro, fault=f"has a definition at {place} that is not followed")
            else:
                macro = cache(partial(defined_by, command, head, groups))
                self._look_inside(name, " ".join(groups), place)
        earlier = self._definitions.get(name, [])
        is_taken = bool(earlier and earlier[-1].macro())
        if name and not (command.startswith("provide") and (is_taken or _is_standard(name))):
            if self._scopes and command not in ("gdef", "xdef"):
                self._scopes[-1].setdefault(name, earlier[-1] if earlier else None)
            is_sure = not self._groups and "unknown" not in self._conditions
            is_sure = is_sure and not (command == "newcommand" and is_taken)
            self._enter(name, _Definition(0, macro, place, is_sure, self._in_preamble))
        return end

    def _look_inside(self, name: str | None, body: str, place: str) -> None:
        edge = re.fullmatch(r"\s*\\(begin|end)\{([a-z*]+)\}\s*", body)
        if name and edge and _DISPLAYS.fullmatch(edge[2]):
            self._shorthands[name[1:]] = edge[1], edge[2]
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
            elif path and (ending == ".tex" or path not in self._reading):
                with at(place):
                    self._read(path, path.relative_to(self.root).as_posix())


def _is_standard(name: str) -> bool:
    return name in KNOWN or name in SYNONYMS


def _groups(text: str, position: int, count: int) -> tuple[str, list[str], int]:
    """What stands before the first group, the groups without their braces, and their end."""
    heads, groups = [], []
    for _ in range(count):
        if not (head := _HEAD.match(text, position)):
            return "", [], position
        depth = 1
        for brace in _BRACES.finditer(text, head.end()):
            if not (depth := depth + (brace[0] == "{") - (brace[0] == "}")):
                break
        else:
            raise InputError("a definition is never closed")
        heads.append(re.sub(r"%.*", "", head[1]))
        groups.append(text[head.end() : brace.start()])
        position = brace.end()
    return heads[0], groups, position
