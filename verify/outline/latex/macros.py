"""The author's macros: reading a definition, and expanding a formula."""

import re
from collections.abc import Callable
from typing import NamedTuple

from .tokens import (
    MAX_TOKENS,
    Token,
    Tokens,
    Unreadable,
    peek,
    take_argument,
    take_option,
    take_star,
    token,
    tokenize,
)

_MAX_WORK = 10 * MAX_TOKENS


class Macro(NamedTuple):
    body: tuple[Token, ...] = ()
    arguments: int = 0
    default: tuple[Token, ...] | None = None  # of an optional first argument
    paired: bool = False  # a delimiter of mathtools, which takes a star or a size
    fault: str = ""  # why it cannot be used


Lookup = Callable[[str], Macro | None]


def defined_by(command: str, head: str, groups: list[str]) -> Macro:
    """`head` is what stands between the macro's name and the groups of its definition."""
    body, *more = groups
    if command == "DeclareMathOperator":
        return Macro(tuple(tokenize(rf"\operatorname{{{body}}}")))
    if command in ("DeclareBoldMathCommand", "bmdefine"):
        return Macro(tuple(tokenize(rf"\boldsymbol{{{body}}}")))
    if command == "DeclarePairedDelimiter":
        return Macro(tuple(tokenize(rf"\left{body} #1\right{more[0]} ")), 1, paired=True)
    if command.endswith("DocumentCommand"):
        if re.fullmatch(r"[m\s]*", body):
            return Macro(tuple(tokenize(more[0])), body.count("m"))
    elif command in ("def", "gdef"):
        if "#1#2#3#4#5#6#7#8#9".startswith(head := head.strip()):
            return Macro(tuple(tokenize(body)), len(head) // 2)
    elif command in ("edef", "xdef"):
        if not head.strip() and "\\" not in body:
            return Macro(tuple(tokenize(body)))
    elif found := re.fullmatch(r"\s*(?:\[\s*(\d)\s*\]\s*(?:\[(.*)\])?)?\s*", head, re.DOTALL):
        default = None if found[2] is None else tuple(tokenize(found[2]))
        return Macro(tuple(tokenize(body)), int(found[1] or 0), default)
    return Macro(fault=f"has a kind of \\{command} that is not followed")


def expand(tokens: Tokens, lookup: Lookup) -> Tokens:
    """As TeX does it, so a macro adds no brackets. What it gives takes the place of its use."""
    stack, done, work = tokens[::-1], Tokens(), 0
    while stack:
        use = stack.pop()
        macro = lookup(use) or _usual(use) if use.startswith("\\") and not use.final else None
        if macro is None:
            done.append(use)
            continue
        if macro.fault:
            way_out = f"say what it stands for, with read = {{ '{use}' = '...' }}"
            raise Unreadable([use], f"{use} {macro.fault}; {way_out}")
        arguments, body = _arguments(macro, stack, use), list(macro.body)
        work += 1 + sum(map(len, arguments))
        while body:
            each, size = body.pop(), len(stack)
            if body and body[-1] == "#" and each in [*"123456789"[: len(arguments)]]:
                body.pop()
                stack += arguments[int(each) - 1][::-1]
            else:
                stack.append(token(each, use.place, final=each.final))
            work += len(stack) - size + 1
            if work > _MAX_WORK or len(stack) + len(done) > MAX_TOKENS:
                break
        if work > _MAX_WORK or len(stack) + len(done) > MAX_TOKENS:
            cause = f"never stops expanding, or gives more than the limit of {MAX_TOKENS:,} tokens"
            raise Unreadable([use], f"the macro {use} {cause}")
    return done


def _usual(name: str) -> Macro | None:
    """As the packages physics and commath define them."""
    bar = {r"\abs": "|", r"\norm": r"\|"}.get(name)
    return Macro(tuple(tokenize(rf"\left{bar}#1\right{bar}")), 1) if bar else None


def _arguments(macro: Macro, stack: Tokens, use: Token) -> list[Tokens]:
    found = []
    if macro.paired:
        take_star(stack)
        take_option(stack)
    if macro.default is not None:
        default = [token(each, use.place) for each in macro.default]
        found.append((take_option(stack) or []) if peek(stack) == "[" else default)
    return found + [take_argument(stack, use) for _ in range(macro.arguments - len(found))]
