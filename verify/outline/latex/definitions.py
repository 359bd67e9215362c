r"""What a definition says, in each of the ways that TeX and its packages offer."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .tokens import Token, Tokens, Unreadable, peek, take_argument, token, tokenize

# Each command, with the number of groups after the name of the macro.
GROUPS = {
    **dict.fromkeys(["def", "gdef", "edef", "xdef", "DeclareRobustCommand"], 1),
    **dict.fromkeys(["DeclareMathOperator", "DeclareBoldMathCommand", "bmdefine"], 1),
    **{
        verb + kind: 1
        for verb in ("new", "renew", "provide")
        for kind in ("command", "commandx", "robustcmd")
    },
    **{
        f"{verb}{kind}DocumentCommand": 2
        for verb in ("New", "Renew", "Provide", "Declare")
        for kind in ("", "Expandable")
    },
    "DeclarePairedDelimiter": 2,
    "DeclarePairedDelimiterX": 3,
    "DeclarePairedDelimiterXPP": 5,
}
NO_VALUE, TRUE, FALSE = r"\NoValue", r"\BooleanTrue", r"\BooleanFalse"
_COUNT = re.compile(r"\s*(?:\[\s*(\d)\s*\]\s*(?:\[(.*)\])?)?\s*", re.DOTALL)


class Parameter(NamedTuple):
    """Without marks, it is one token or one group."""

    opening: str = ""
    closing: str = ""  # with an opening and no closing, it says whether the opening is there
    default: tuple[str, ...] | None = None  # if it may be left out
    is_nested: bool = False  # it may hold pairs of its own marks


class Macro(NamedTuple):
    body: tuple[Token, ...] = ()
    parameters: tuple[Parameter, ...] = ()
    paired: bool = False  # a delimiter of mathtools, which takes a star or a size
    fault: str = ""  # why it cannot be used


def defined_by(command: str, head: str, groups: list[str]) -> Macro:
    """`head` is what stands between the macro's name and the groups of its definition."""
    body, is_paired = groups[-1], command.startswith("DeclarePaired")
    if command == "DeclareMathOperator":
        body = rf"\operatorname{{{body}}}"
    elif command in ("DeclareBoldMathCommand", "bmdefine"):
        body = rf"\boldsymbol{{{body}}}"
    elif is_paired:
        head, groups = ("[1]", [*groups, "#1"]) if len(groups) == 2 else (head, groups)
        groups = ["", *groups[:2], "", groups[2]] if len(groups) == 3 else groups
        before, left, right, after, inside = groups
        body = rf"{before} \left{left or '.'} {inside} \right{right or '.'} {after}"
    try:
        if command.endswith("DocumentCommand"):
            parameters = [*_specified(tokenize(groups[0])[::-1])]
        elif command in ("edef", "xdef") and "\\" in body:
            raise Unreadable([], "it is expanded at once")
        else:
            parameters = _delimited(head) if command.endswith("def") else _counted(command, head)
    except Unreadable:
        return Macro(fault=f"has a kind of \\{command} that is not followed")
    return Macro(tuple(tokenize(body)), tuple(parameters), is_paired)


def _counted(command: str, head: str) -> list[Parameter]:
    r"""[2][default] of \newcommand, or [2][1=default, 2=default] of \newcommandx."""
    if not (found := _COUNT.fullmatch(head)):
        raise Unreadable([], "it has no count")
    defaults = {} if found[2] is None else {"1": found[2]}
    if command.endswith("x"):
        pairs = re.findall(r"(?:^|,)\s*(\d)\s*(?:=\s*(\{.*?\}|[^,]*))?", found[2] or "")
        defaults = dict(pairs)
    return [
        Parameter("[", "]", tuple(tokenize(defaults[each]))) if each in defaults else Parameter()
        for each in "123456789"[: int(found[1] or 0)]
    ]


def _delimited(head: str) -> list[Parameter]:
    r"""#1#2 or (#1,#2) of \def, with at most one token at each place."""
    first, *marks = (tokenize(each) for each in re.split(r"#[1-9]", head.strip()))
    if any(each[1:] or {" ", "#"} & {*each} for each in (first, *marks)) or (
        first and not any(marks[:1])
    ):
        raise Unreadable([], "its marks are long")
    openings = ["".join(first), *[""] * len(marks)]
    return [Parameter(left, "".join(right)) for left, right in zip(openings, marks, strict=False)]


def _specified(stack: Tokens) -> Iterator[Parameter]:
    r"""Such as s O{default} m of \NewDocumentCommand."""

    def argument() -> Tokens:
        return take_argument(stack, token("a letter"))

    while peek(stack):
        letter = stack.pop()
        if letter in ("d", "D", "r", "R"):
            opening, closing = "".join(argument()), "".join(argument())
        else:
            opening, closing = "{}" if letter in ("g", "G") else "[]"
        default = tuple(argument()) if letter in ("O", "G", "D", "R") else (NO_VALUE,)
        if letter == "m":
            yield Parameter()
        elif letter in ("s", "t"):
            yield Parameter("*" if letter == "s" else "".join(argument()))
        elif letter.lower() in ("o", "g", "d", "r") and "#" not in default:
            yield Parameter(opening, closing, default, is_nested=True)
        elif letter != "+":
            raise Unreadable([], "it has another kind of argument")
