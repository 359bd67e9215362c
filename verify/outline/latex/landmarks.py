"""The few commands that a source is searched for, and the groups that follow them."""

import re
from collections.abc import Iterator
from functools import cache

from ...errors import InputError
from .definitions import GROUPS

COPYING = ("let", "LetLtxMacro", "NewCommandCopy", "RenewCommandCopy")
_LANDMARK = r"""%[^\n]* | (?P<brace>[{}]) | \\(?:
      (?P<edge>begin|end)\s*\{(?P<environment>[^{}\\]{1,80})\}
    | label\s*(?:\[\w*\])?\{(?P<label>[^{}]{1,300})\}
    | (?P<load>input|include|subfile|usepackage|RequirePackage|documentclass)(?![A-Za-z@])\s*
      (?:\[[^\[\]]{0,999}\]\s*)?(?:\{(?P<files>[^{}]{0,999})\}|(?P<file>[^\s{}%\\]+))
    | (?:sub)?import\*?\{(?P<folder>[^{}]{0,999})\}\s*\{(?P<imported>[^{}]{1,999})\}
    | (?P<define>DEFINING)(?![A-Za-z@])\*?(?:\s|%[^\n]*\n)*+
      (?:\{\s*(?P<braced>\\(?:[A-Za-z@]+|.))\s*\}|(?P<name>\\(?:[A-Za-z@]+|.)))
    | (?:re)?newenvironment\*?\s*\{(?P<own>[^{}]{1,80})\}
    | newif\s*\\[A-Za-z@]+ | verb\*?(?P<mark>[^A-Za-z\s]).{0,999}?(?P=mark) | url\{[^{}]{0,999}\}
    | (?P<word>if[A-Za-z@]*|else|fi|endinput|begingroup|endgroup)(?![A-Za-z@])(?P<then>\s*\{)?
    | (?P<short>SHORTHANDS)(?![A-Za-z]) | (?P<bracket>[\[\]]) | [^A-Za-z]
    )""".replace("DEFINING", "|".join([*GROUPS, *COPYING]))
_BRACES = re.compile(r"\\.|%[^\n]*|[{}]", re.DOTALL)
_HEAD = re.compile(r"((?:\[(?:[^\[\]{}]|\{[^{}]*\})*+\]|%[^\n]*|[^{}\[%]){0,200}+)\{")
_TOKEN = re.compile(r"\s*(\[\d\])?\s*(\\[A-Za-z@]+|\\.|[^\s{}%])")
_MAKER = re.compile(
    r"\s*\\expandafter\s*\\(?:def|(?:re)?newcommand)\s*\\csname\s+([A-Za-z]*)#1([A-Za-z]*)"
    r"\\endcsname\s*\{(.*)\}\s*",
    re.DOTALL,
)
_LOOP = re.compile(r"\s*\\([A-Za-z]+)(?![A-Za-z])((?:[A-Za-z\s]|\{[A-Za-z]+\}){1,999}+)\\\1\b")


@cache
def landmarks(shorthands: frozenset[str]) -> re.Pattern[str]:
    r"""`shorthands` are the author's commands for displays, such as be for \be."""
    return re.compile(_LANDMARK.replace("SHORTHANDS", "|".join(shorthands) or "(?!)"), re.VERBOSE)


def groups_at(
    text: str, position: int, count: int, may_be_tokens: bool = False
) -> tuple[str, list[str], int]:
    """What stands before the first group, the groups without their braces, and their end."""
    heads, groups = [], []
    for _ in range(count):
        single = _TOKEN.match(text, position) if may_be_tokens else None
        if single and single[2] != "[":
            heads.append(single[1] or "")
            groups.append(single[2])
            position = single.end()
            continue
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


def looped(body: str, text: str, position: int) -> Iterator[tuple[str, str]]:
    r"""Each name and body, where \ddefloop ABC\ddefloop follows a macro that defines \cA from A."""
    if (maker := _MAKER.fullmatch(body)) and (loop := _LOOP.match(text, position)):
        for word, letter in re.findall(r"\{(\w+)\}|(\w)", loop[2]):
            each = word or letter
            yield f"\\{maker[1]}{each}{maker[2]}", maker[3].replace("#1", each)
