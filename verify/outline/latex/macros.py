"""Expands the author's macros in a formula."""

from collections.abc import Callable, Iterator
from functools import cache

from .branches import branch, is_test
from .definitions import FALSE, TRUE, Macro, Parameter, defined_by
from .packages import USUAL
from .symbols import SIZE
from .tokens import (
    MAX_TOKENS,
    Token,
    Tokens,
    Unreadable,
    not_read,
    peek,
    take_argument,
    take_option,
    take_star,
    token,
    up_to,
)

_MAX_WORK = 10 * MAX_TOKENS
Lookup = Callable[[str], Macro | None]


def expand(tokens: Tokens, lookup: Lookup) -> Tokens:
    """As TeX does it, so a macro adds no brackets. What it gives takes the place of its use."""

    def shows(each: str) -> bool:
        return (macro := lookup(each)) is None or bool(macro.body)

    stack, done, work = tokens[::-1], Tokens(), 0
    while stack:
        use, size = stack.pop(), len(stack)
        is_command = use.startswith("\\")
        macro = (None if use.final else lookup(use)) or _usual(use) if is_command else None
        if macro is not None:
            pieces = _filled(macro, _arguments(macro, stack, use), use)
        elif is_command and is_test(use):
            pieces = iter([branch(use, stack, shows)[::-1]])
        else:
            done.append(use)
            continue
        work += 1 + size - len(stack)
        for piece in pieces:
            stack += piece
            work += len(piece) + 1
            if work > _MAX_WORK or len(stack) + len(done) > MAX_TOKENS:
                limit = f"gives more than the limit of {MAX_TOKENS:,} tokens"
                raise Unreadable([use], f"the macro {use} never stops expanding, or {limit}")
    return done


def _filled(macro: Macro, arguments: list[Tokens], use: Token) -> Iterator[Tokens]:
    """The body with the arguments in it, from its last token to its first."""
    body = list(macro.body)
    while body:
        each = body.pop()
        if body and body[-1] == "#" and each in [*"123456789"[: len(arguments)]]:
            body.pop()
            yield arguments[int(each) - 1][::-1]
        else:
            yield [token(each, use.place, final=each.final)]


@cache
def _usual(name: str) -> Macro | None:
    return defined_by("DeclarePairedDelimiter", "", USUAL[name]) if name in USUAL else None


def _arguments(macro: Macro, stack: Tokens, use: Token) -> list[Tokens]:
    if macro.fault:
        way_out = f"say what it stands for, with read = {{ '{use}' = '...' }}"
        raise Unreadable([use], f"{use} {macro.fault}; {way_out}")
    if macro.paired:
        take_star(stack)
        size = "".join(take_option(stack) or ()).strip()
        # The 2 of \norm[2] is a size in commath, and a subscript in many papers.
        if size and macro is _usual(use) and not SIZE.fullmatch(size):
            raise not_read([use], f"has [{size:.20}], which may be no size")
    return [_argument(each, stack, use) for each in macro.parameters]


def _argument(parameter: Parameter, stack: Tokens, use: Token) -> Tokens:
    opening, closing, default, is_nested = parameter
    if not opening:
        return up_to(stack, closing, use) if closing else take_argument(stack, use)
    if peek(stack) == opening:
        first = stack.pop()
        return up_to(stack, closing, first, is_nested) if closing else [token(TRUE)]
    if closing and default is None:
        raise Unreadable([use], f"{use} lacks its {opening}")
    return [token(each, use.place) for each in (default if closing else [FALSE]) or ()]
