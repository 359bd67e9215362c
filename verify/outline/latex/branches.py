"""The tests that macros make of their arguments: is there a star, is one empty or left out."""

import re
from collections.abc import Callable

from .definitions import NO_VALUE, TRUE
from .tokens import Token, Tokens, not_read, peek, take_argument, take_star

_OF_VALUES = re.compile(r"\\If(Boolean|NoValue|Value|Blank)(TF|T|F)")
_OF_BLANKS = (r"\ifblank", r"\ifstrempty", r"\@ifempty", r"\@ifmtarg")
_WITH_FI = (r"\ifx", r"\if", r"\ifmmode")
_SENTINELS = ("&", "\\\\", r"\relax")  # \ifx&#1& asks whether #1 is empty


def is_test(name: str) -> bool:
    others = (r"\ifthenelse", r"\@ifstar", r"\@ifnextchar", r"\mathchoice")
    return name in (*_OF_BLANKS, *_WITH_FI, *others) or bool(_OF_VALUES.fullmatch(name))


def branch(use: Token, stack: Tokens, shows: Callable[[str], bool]) -> Tokens:
    """Takes a test from the stack, and gives the part that applies. `shows` is of a token."""

    def arguments(count: int) -> list[Tokens]:
        return [take_argument(stack, use) for _ in range(count)]

    if use in _WITH_FI:
        holds = use == r"\ifmmode" or _is_same(use, stack)
        return _up_to_fi(use, stack)[not holds]
    if use == r"\mathchoice":  # the first is for a display
        return arguments(4)[0]
    if use == r"\@ifstar":
        yes, no = arguments(2)
        return yes if take_star(stack) else no
    if found := _OF_VALUES.fullmatch(use):
        asked, *parts = arguments(1 + len(found[2]))
        is_absent = asked == [NO_VALUE]
        answers = {"Boolean": asked == [TRUE], "NoValue": is_absent, "Value": not is_absent}
        holds = answers.get(found[1], not peek(asked))
        return dict(zip(found[2], parts, strict=True)).get("T" if holds else "F", [])
    asked, yes, no = arguments(3)
    if use == r"\@ifnextchar":
        return yes if [peek(stack)] == (["{"] if asked == [r"\bgroup"] else asked) else no
    holds = _holds(use, asked[::-1], shows) if use == r"\ifthenelse" else not peek(asked)
    return yes if holds else no


def _holds(use: Token, test: Tokens, shows: Callable[[str], bool]) -> bool:
    is_negated = peek(test) in (r"\not", r"\NOT") and bool(test.pop())
    kind = test.pop() if peek(test) else ""
    if kind in (r"\equal", r"\isempty"):
        first = take_argument(test, use)
        second = take_argument(test, use) if kind == r"\equal" else []
        both = [*first, *second]
        is_plain = not any(each.startswith("\\") for each in both)
        differs = not (first and second) and any(map(shows, both))
        if not peek(test) and (first == second or is_plain or differs):
            return (first == second) != is_negated
    raise not_read([use], "has a test that is not followed")


def _is_same(use: Token, stack: Tokens) -> bool:
    if not stack[1:] or (first := stack.pop()) not in _SENTINELS:
        raise not_read([use], "has a test that is not followed")
    if use == r"\ifx":
        return stack.pop() == first
    if stack.pop() != r"\detokenize":
        raise not_read([use], "has a test that is not followed")
    return not take_argument(stack, use) and stack[-1:] == [first] and bool(stack.pop())


def _up_to_fi(use: Token, stack: Tokens) -> list[Tokens]:
    r"""What stands before and after the \else."""
    parts, depth = [Tokens()], 0
    while stack:
        each = stack.pop()
        if each == r"\fi" and not depth:
            return [*parts, []]
        depth += (each in _WITH_FI) - (each == r"\fi")
        if each == r"\else" and not depth:
            parts.append([])
        else:
            parts[-1].append(each)
    raise not_read([use], r"has no \fi")
