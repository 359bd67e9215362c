"""Reads logarithms, sums, products, minima and maxima, and settles how far each reaches."""

from abc import abstractmethod
from functools import reduce

from ...kernel.terms import ONE, Term, call
from .cursor import BRACKETS
from .names import Key, Names, plain_name
from .quantities import QuantityReader
from .shapes import integer_set, is_name
from .symbols import BIG, LATTICE, LOGARITHMS, TIMES, is_letter
from .tokens import Tokens, has, not_read, spelled, split, two_readings

ENDS = frozenset(["", "+", "-", *LATTICE])  # of a product
EXPLICIT = frozenset([*TIMES, "*", "/"])


def index_name(written: Tokens, names: Names) -> str:
    if not is_name(written):
        raise not_read(written, "cannot be an index")
    return names.name(written, written)


class OperatorReader(QuantityReader):
    is_open = False  # the last factor has no bracket to end it, as in \log x
    ended: tuple[Key, ...] = ()  # the indices of the operators so far
    operand_at = -1  # where the last divisor, or argument without brackets, starts
    last_factor: Term | None = None  # of the last product, if it had several

    @abstractmethod
    def product(self) -> Term: ...

    @abstractmethod
    def factor(self) -> Term: ...

    @abstractmethod
    def bracket(self) -> Term: ...

    def starts_factor(self) -> bool:
        return self.next not in ENDS | EXPLICIT

    def skip_factors(self) -> None:
        while self.starts_factor():
            self.factor()

    def function(self) -> Term:
        start, name = self.position, self.take()
        self.names.has_exponential = True
        base, power = self.script("_"), self.script("^")
        if (base and name != r"\log") or (power and (name == r"\exp" or power[0] in "-(*+")):
            raise not_read(self.since(start), "may be a power, an inverse or a repeated function")
        head, begin, opening = spelled(self.since(start)), self.position, self.next
        if opening not in (*BRACKETS, "{"):
            argument = self._loose_argument(start)
        else:
            is_unseen = opening == "{" and has(self.ahead(), ["+", "-"]) and name != r"\exp"
            argument = self.bracket() if opening == "(" else self.term_of(self.group())
            text = spelled(self.since(begin))
            if is_unseen:
                raise two_readings(
                    self.since(start), f"{head}({text[1:-1]})", f"{head} {text[1:-1]}"
                )
            if self.next == "^" and (name != r"\exp" or opening == "{" or power):
                above = f"^{{{spelled(self.script('^') or [])}}}"
                readings = f"({head}{text}){above}", f"{head}({text}{above})"
                raise two_readings(self.since(start), *readings)
            power = power or self.script("^")
        self.is_open = opening not in (*BRACKETS, "{")
        term = call("exp" if name == r"\exp" else "log2" if base == ["2"] else "log", argument)
        if base and base not in (["2"], ["e"]):
            term = term / call("log", self.term_of(base))
        return term ** self.term_of(power) if power else term

    def _loose_argument(self, start: int) -> Term:
        begin = self.operand_at = self.position
        argument = self.factor()
        if argument is ONE and self.next == "/" and self.tokens[start] != r"\exp":
            self.take()  # nobody writes \log 1 for 0
            argument = ONE / self.factor()
        end = self.position
        if self.next == "/" and self.tokens[end + 1 : end + 2] not in ([r"\log"], [r"\ln"]):
            self.take()
        elif not self.starts_factor() or self.next in LOGARITHMS or self.next in BIG:
            return argument
        self.skip_factors()
        head, first = spelled(self.tokens[start:begin]), spelled(self.tokens[begin:end])
        rest = spelled(self.since(end))
        raise two_readings(self.since(start), f"{head}({first} {rest})", f"{head}({first}) {rest}")

    def operator(self) -> Term:
        start, name = self.position, self.take()
        # A sum is the same with or without a constant factor in it, but its logarithm is not.
        is_linear = name == r"\sum" and start != self.operand_at
        below, above = self.script("_"), self.script("^")
        if below is None and above is None and name in (r"\min", r"\max"):
            if len(parts := split(self.group(), [","])[0]) < 2:
                raise not_read(self.since(start), "does not list what it ranges over")
            term = reduce(lambda a, b: call(name[1:], a, b), map(self.term_of, parts))
            self.is_open = False
            return term ** self.term_of(power) if (power := self.script("^")) else term
        written, first, last = self._range(below or [], above, self.since(start))
        if last is None and name != r"\sum":
            raise not_read(self.since(start), "has no end, and only a sum may be infinite")
        index, outer = index_name(written, self.names), self.bound
        self.bound = {**outer, tuple(written): index}
        body = self.product()
        self.bound, self.is_open, self.ended = outer, True, (*self.ended, tuple(written))
        tail = self.last_factor
        if not is_linear and tail and (index not in tail.variables or tail.op in BIG.values()):
            raise not_read(self.since(start), "may reach to its last factor, or not")
        if last is None:
            return Term("series", (first, body), index)
        return Term(BIG[name], (first, last, body), index)

    def _range(
        self, below: Tokens, above: Tokens | None, whole: Tokens
    ) -> tuple[Tokens, Term, Term | None]:
        """The index, and its first and last values."""
        parts, signs = split(below, ["=", r"\le", "<", r"\ge", ">", r"\in"])
        if above is not None and signs == ["="]:
            is_endless = above in ([r"\infty"], ["+", r"\infty"])
            return parts[0], self.term_of(parts[1]), None if is_endless else self.term_of(above)
        if above is None and signs in (["="], [r"\in"]) and (ends := integer_set(parts[1])):
            return parts[0], self.term_of(ends[0]), self.term_of(ends[1])
        # Under \max, 0 \le x \le 1 may be a range of reals.
        is_counted = whole[0] in (r"\sum", r"\prod") or (
            len(parts) == 3
            and is_letter("".join(parts[1]))
            and plain_name(parts[1]) in {*"ijklmn", "ell", *self.names.integers}
        )
        if above is None and is_counted and signs == [r"\ge"]:
            return parts[0], self.term_of(parts[1]), None
        if above is None and is_counted and len(signs) == 2 and {*signs} <= {r"\le", "<"}:
            first, last = self.term_of(parts[0]), self.term_of(parts[2])
            return (
                parts[1],
                first + ONE if signs[0] == "<" else first,
                last - ONE if signs[1] == "<" else last,
            )
        raise not_read(whole, "does not give an integer index with its first and last values")
