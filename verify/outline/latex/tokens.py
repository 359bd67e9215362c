"""TeX's tokens, each with its place in the paper."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import copy
from functools import lru_cache

from ...errors import InputError

MAX_TOKENS = 20_000
OPENERS = frozenset(["{", "(", "[", r"\{", r"\lfloor", r"\lceil", r"\langle"])
CLOSERS = frozenset(["}", ")", "]", r"\}", r"\rfloor", r"\rceil", r"\rangle"])
_INTERNAL = re.compile(r"\\[A-Za-z]*+@[A-Za-z@]+\s*")  # a name after \makeatletter


class Token(str):
    place = ""  # such as main.tex:12; a formula of the claims file has none
    side = ""  # left or right, for a bar that says which it is
    is_operator = False  # a word that \operatorname or \mathop has made
    is_text = False  # a word that \text has made
    is_tight = False  # a comma with a digit directly on each side
    is_apart = False  # two or more thick spaces stand before it
    is_wide = False  # an accent that is typed as \widehat, \widetilde or \overline
    final = False  # it has TeX's own meaning, whatever the author's macros say


Tokens = list[Token]


def token(text: str, place: str = "", side: str = "", final: bool = False) -> Token:
    made = Token(text)
    made.place, made.side, made.final = place, side, final
    return made


def moved(original: Token, place: str) -> Token:
    made = copy(original)
    made.place = place
    return made


class Unreadable(InputError):
    def __init__(self, near: Sequence[Token], cause: str) -> None:
        place = near[0].place if near else ""
        super().__init__(f"{place}: {cause}" if place else cause)


def two_readings(written: Sequence[Token], first: str, second: str) -> Unreadable:
    text = spelled(written)
    return Unreadable(
        written,
        f"{text} may mean {first} or {second}; say which in the claims file, "
        f"as in read = {{ {quoted(text)} = {quoted(first)} }}",
    )


def not_read(written: Sequence[Token], cause: str) -> Unreadable:
    way_out = "to say what stands for it, use read = { '...' = '...' } in the claims file"
    return Unreadable(written, f"{spelled(written):.80} {cause}; {way_out}")


def quoted(text: str) -> str:
    """As a string of TOML."""
    return f"''' {text} '''" if "'" in text else f"'{text}'"


def spelled(tokens: Iterable[str]) -> str:
    return _spaced("\0".join(tokens))


@lru_cache(maxsize=4096)
def _spaced(text: str) -> str:
    return re.sub(r"(\\[A-Za-z]+)\0(?=[A-Za-z])", r"\1 ", text).replace("\0", "")


def scan(text: str, start: int = 0, end: int | None = None) -> Iterator[tuple[str, int]]:
    """Each token, with the position after it. Comments go, and white space is one space."""
    from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream
    from pylatexenc.macrospec import LatexContextDb

    walker = LatexWalker(text, latex_context=LatexContextDb())
    state, position = walker.make_parsing_state(), start
    while end is None or position < end:
        try:
            found = walker.get_token(position, environments=False, parsing_state=state)
        except LatexWalkerEndOfStream:
            return
        if end is not None and found.pos >= end:
            return
        if found.pre_space:
            yield " ", found.pos
        position, word = found.pos + found.len, found.arg
        if found.tok == "macro":
            word = f"\\{' ' if word.isspace() else word}"
            # The library takes any letter into a name, and pdfTeX only those of ASCII.
            if not word.isascii() and (name := re.match(r"\\[A-Za-z]+", word)):
                word, position = name[0], found.pos + name.end()
            if name := _INTERNAL.match(text, found.pos):
                word, position = name[0].rstrip(), name.end()
        if found.tok != "comment":
            yield " " if word.isspace() else word, position


def tokenize(text: str, file: str = "", line: int = 1) -> Tokens:
    tokens, before = Tokens(), 0
    for word, after in scan(text):
        start = max(before, text.rfind(word, before, after))
        line += text.count("\n", before, start)
        tokens.append(token(word, f"{file}:{line}" if file else ""))
        before = start
        if len(tokens) > MAX_TOKENS:
            raise Unreadable(tokens, f"a formula has more than the limit of {MAX_TOKENS:,} tokens")
    return tokens


def take_argument(stack: Tokens, owner: Token) -> Tokens:
    """One token, or a group without its braces. The next token is the last of the stack."""
    if not peek(stack) or stack[-1] == "}":
        raise Unreadable([owner], f"{owner} lacks an argument")
    first = stack.pop()
    return up_to(stack, "}", first) if first == "{" else [first]


def take_option(stack: Tokens) -> Tokens | None:
    return up_to(stack, "]", stack.pop()) if peek(stack) == "[" else None


def take_star(stack: Tokens) -> bool:
    return peek(stack) == "*" and bool(stack.pop())


def peek(stack: Tokens) -> str:
    """The next token after any spaces, which are dropped."""
    while stack and stack[-1] == " ":
        stack.pop()
    return stack[-1] if stack else ""


def up_to(stack: Tokens, closing: str, opening: Token, is_nested: bool = False) -> Tokens:
    found, depth = Tokens(), 0
    while stack:
        if (each := stack.pop()) == closing and depth == 0:
            return found
        depth += (each == "{") - (each == "}")
        if is_nested and opening not in ("{", closing):
            depth += (each == opening) - (each == closing)
        found.append(each)
    raise Unreadable([opening], f"a {opening} is never closed")


def outermost(tokens: Sequence[Token]) -> Iterator[tuple[int, Token]]:
    """The tokens that stand in no bracket, with their positions. Outermost brackets are such."""
    depth = 0
    for position, each in enumerate(tokens):
        depth -= each in CLOSERS
        if depth <= 0:
            yield position, each
        depth += each in OPENERS


def has(tokens: Sequence[Token], wanted: Collection[str]) -> bool:
    return any(each in wanted for _, each in outermost(tokens))


def split(tokens: Tokens, marks: Collection[str]) -> tuple[list[Tokens], Tokens]:
    """The parts between the outermost marks, and those marks."""
    cuts = [position for position, each in outermost(tokens) if each in marks]
    ends = zip([-1, *cuts], [*cuts, len(tokens)], strict=True)
    return [tokens[start + 1 : end] for start, end in ends], [tokens[cut] for cut in cuts]


def closing_of(tokens: Tokens, start: int) -> int:
    depth = 0
    for position in range(start, len(tokens)):
        depth += (tokens[position] in OPENERS) - (tokens[position] in CLOSERS)
        if depth == 0:
            return position
    raise Unreadable(tokens[start:], f"a {tokens[start]} is never closed")


def braced(tokens: Tokens, near: Token) -> Tokens:
    return [token("{", near.place), *tokens, token("}", near.place)]
