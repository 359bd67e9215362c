"""A place in the tokens of a term."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from ...kernel.terms import Term
from .names import Bound, Names
from .shapes import is_name
from .tokens import OPENERS, Token, Tokens, closing_of, not_read

BRACKETS = ("(", "[", r"\{")


class Cursor(ABC):
    def __init__(self, tokens: Tokens, names: Names, bound: Bound) -> None:
        self.tokens, self.names, self.bound, self.position = tokens, names, bound, 0

    @abstractmethod
    def term_of(self, tokens: Tokens) -> Term: ...

    @abstractmethod
    def factor(self) -> Term: ...

    def skim(self, read: Callable[[], object]) -> None:
        """Passes over what `read` reads, without taking its names for numbers."""
        own = self.names
        self.names = Names(own.sequences, own.numbers, own.integers, own.functions, surveying=True)
        try:
            read()
        finally:
            self.names = own

    @property
    def next(self) -> str:
        return self.tokens[self.position] if self.position < len(self.tokens) else ""

    def take(self) -> Token:
        self.position += 1
        return self.tokens[self.position - 1]

    def since(self, start: int) -> Tokens:
        return self.tokens[start : self.position]

    def ahead(self, skip: int = 0) -> Tokens:
        """What the next brackets hold."""
        start = self.position + skip
        if start >= len(self.tokens) or self.tokens[start] not in OPENERS:
            raise not_read(self.tokens[start - 1 :], "lacks an argument")
        return self.tokens[start + 1 : closing_of(self.tokens, start)]

    @property
    def is_at_argument(self) -> bool:
        """Whether one name in brackets is next, which neither a product nor a power needs."""
        if self.next != "(" or not is_name(inner := self.ahead()):
            return False
        return "^" not in inner or self.tokens[self.position + len(inner) + 2 :][:1] != ["^"]

    def group(self) -> Tokens:
        inner = self.ahead()
        self.position += len(inner) + 2
        return inner

    def script(self, mark: str) -> Tokens | None:
        return self.group() if self.next == mark and self.take() else None
