"""Reads a term: sums, products without a sign, fractions, functions and big operators."""

import re
from functools import reduce

from ...kernel.terms import ONE, ZERO, Term, call
from ...kernel.tokens import literal
from .names import Key, Names, plain_name
from .quantities import EULER, QuantityReader, starts_name
from .symbols import BIG, INEXACT, LATTICE, LOGARITHMS, MARKS, TIMES, is_digit, is_letter
from .tokens import Tokens, Unreadable, has, not_read, spelled, split, token, two_readings

_PAIRS = {"(": ")", "[": "]", r"\{": r"\}", r"\lfloor": r"\rfloor", r"\lceil": r"\rceil", "{": "}"}
_ROUNDING = {r"\lfloor": "floor", r"\lceil": "ceil"}
_BRACKETS = ("(", "[", r"\{")
_ENDS = frozenset(["", "+", "-", *LATTICE])
_EXPLICIT = frozenset([*TIMES, "*", "/"])
_NUMBER = re.compile(r"\d{1,3}(\{,\}\d{3})+(?!\d)|\d+(\.\d+)?|\.\d+")
_CAUSES = {
    **dict.fromkeys(INEXACT, "is no exact relation between numbers"),
    **dict.fromkeys([r"\pm", r"\mp"], "stands for two formulas"),
    **dict.fromkeys(["!", r"\binom"], "is not read: there is no factorial"),
    **dict.fromkeys(
        [r"\int", r"\lim", r"\partial", r"\nabla"], "is not read: there is no calculus"
    ),
    r"\dots": "leaves terms to be guessed",
    r"\infty": "is no number",
}


def read_term(tokens: Tokens, names: Names, bound: dict[Key, str]) -> Term:
    reader = _TermReader(tokens, names, bound)
    term = reader.sum()
    if reader.next:
        raise reader.unexpected()
    return term


def index_name(written: Tokens, names: Names) -> str:
    if not written or not starts_name(written[0]) or has(written[1:], [*"+-,(", *TIMES]):
        raise not_read(written, "cannot be an index")
    if written[1:] and written[1] not in ("_", "^", "{"):
        raise not_read(written, "cannot be an index")
    return names.name(written, written)


def integer_set(tokens: Tokens) -> tuple[Tokens, Tokens] | None:
    r"""The ends of [n], of \{1, \dots, n\} or of 1, 2, \dots, n."""
    if tokens[:1] == ["["] and tokens[-1] == "]" and not has(tokens[1:-1], ","):
        return [token("1")], tokens[1:-1]
    listed = split(tokens[1:-1] if tokens[:1] == [r"\{"] else tokens, [","])[0]
    if len(listed) >= 3 and listed[-2] in ([r"\dots"], ["."] * 3):
        first = ["".join(each) for each in listed[:-2]]
        counts = all(map(str.isdigit, first)) and len(first[0]) < 9
        if len(first) == 1 or (counts and first[1:] == [str(int(first[0]) + 1)]):
            return listed[0], listed[-1]
    return None


class _TermReader(QuantityReader):
    is_open = False  # the last factor has no bracket to end it, as in \log x

    def term_of(self, tokens: Tokens) -> Term:
        if not tokens:
            raise Unreadable(self.tokens, f"a term is missing in {spelled(self.tokens):.80}")
        return read_term(tokens, self.names, self.bound)

    def unexpected(self) -> Unreadable:
        if not self.next:
            return Unreadable(
                self.tokens[-1:], f"a term is missing after {spelled(self.tokens)[-40:]}"
            )
        found = self.take()
        if found.startswith(r"\text{"):
            return not_read([found], "is prose")
        is_command = re.fullmatch(r"\\[A-Za-z]+", found)
        usual = "is not read, and is no macro of the paper" if is_command else "is out of place"
        return not_read([found], _CAUSES.get(found, usual))

    def sum(self) -> Term:
        parts: list[Term] = []
        ended: set[str] = set()  # the indices of the big operators so far
        while not parts or self.next in ("+", "-"):
            sign = self.take() if self.next in ("+", "-") else ""
            part = self.product()
            if self.next in LATTICE:
                return self._extreme(part, is_alone=not parts and not sign)
            if stray := ended & part.variables:
                cause = (
                    f"has {min(stray)} after a + or -, where the operator over {min(stray)} ends"
                )
                raise not_read(self.tokens, f"{cause}; it may reach further, or not")
            ended |= _open_indices(part) if self.is_open else set()
            parts.append(-part if sign == "-" else part)
        return Term("add", tuple(parts)) if len(parts) > 1 else parts[0]

    def _extreme(self, first: Term, is_alone: bool) -> Term:
        sign, parts = self.next, [first]
        while self.next == sign and not self.is_open:
            self.take()
            parts.append(self.product())
        if self.next in _ENDS - {""} or not is_alone:
            cause = f"needs brackets: {sign} may take all on each side, or only what is next to it"
            raise not_read(self.tokens, cause)
        return reduce(lambda left, right: call(LATTICE[sign], left, right), parts)

    def _starts_factor(self) -> bool:
        return self.next not in _ENDS | _EXPLICIT

    def product(self) -> Term:
        start = self.position
        term = self.factor()
        while self.next not in _ENDS:
            if self.next != "/":
                if self.next in _EXPLICIT:
                    self.take()
                elif self.next == r"\frac" and is_digit(self.tokens[self.position - 1]):
                    self._refuse_mixed_number()
                term = term * self.factor()
                continue
            self.take()
            slash = self.position
            term = term / self.factor()
            if self._starts_factor() or self.next == "/":
                above, below, end = self.tokens[start:slash], self.since(slash), self.position
                self.position += self.next == "/"
                self.factor()
                top, bottom, rest = spelled(above), spelled(below), spelled(self.since(end))
                readings = f"{top}({bottom} {rest})", f"({top}{bottom}) {rest}"
                raise two_readings(self.since(start), *readings)
        return term

    def _refuse_mixed_number(self) -> None:
        start = self.position - 1
        if found := re.match(r"(\d)(\\frac\{\d+\}\{\d+\})", "".join(self.tokens[start:])):
            written = self.tokens[start : start + len(found[0]) - 4]
            raise two_readings(written, rf"{found[1]} \cdot {found[2]}", f"{found[1]} + {found[2]}")

    def factor(self) -> Term:
        start = self.position
        if self.next == "-" and start and self.tokens[start - 1] in TIMES:
            self.take()
            return -self.factor()
        if self.next in LOGARITHMS:
            return self._function()
        if self.next in BIG:
            return self._operator()
        term = self._atom()
        self.is_open = False
        is_bracket = self.tokens[start] in _BRACKETS
        if is_bracket and self.next in ("^", "_") and self.ahead(1) == ["+"]:
            self.script(self.next)
            term = call("max", term, ZERO)
        if (power := self.script("^")) is not None:
            if any(each in MARKS for each in power[:1]) or power in (["+"], ["-"], [r"\top"]):
                raise not_read(self.since(start), "has a mark that is no power")
            if self.tokens[start] == r"\frac":
                text = spelled(self.tokens[start : self.position - len(power) - 3])
                raise two_readings(self.since(start), f"({text})^{{{spelled(power)}}}", "less")
            exponent = self.term_of(power)
            term = call("exp", exponent) if term is EULER and not is_bracket else term**exponent
        return term

    def _atom(self) -> Term:
        start, first = self.position, self.next
        if is_digit(first) or first == ".":
            return self._number()
        if starts_name(first):
            return self.named()
        if first in _PAIRS:
            return self._bracket()
        if first == r"\frac":
            self.take()
            above, below = self.group(), self.group()
            if (
                above[:1] == below[:1] == ["d"]
                and below[1:]
                and starts_name(below[1])
                and "d" not in self.names.numbers
            ):
                way_out = 'if d is a number, add numbers = ["d"]'
                raise Unreadable(
                    above, f"{spelled(self.since(start))} may be a derivative; {way_out}"
                )
            return self.term_of(above) / self.term_of(below)
        if first == r"\sqrt":
            self.take()
            degree = self.term_of(self.group()) if self.next == "[" else None
            radicand = self.term_of(self.group())
            return call("sqrt", radicand) if degree is None else radicand ** (ONE / degree)
        if first == r"\langle" and has(self.ahead(), [",", "|"]):
            self.group()
            self.script("_")
            return self.quantity(self.since(start))
        if first in ("|", r"\|"):
            return self._bars()
        raise self.unexpected()

    def _number(self) -> Term:
        start = self.position
        text = "".join(
            each if len(each) == 1 else " " for each in self.tokens[start : start + 5000]
        )
        if not (found := _NUMBER.match(text)):
            raise self.unexpected()
        self.position += found.end()
        if exponent := re.match(r"[eE](-?\d+)", text[found.end() :]):
            written = self.tokens[start : self.position + exponent.end()]
            scientific = rf"{found[0]} \cdot 10^{{{exponent[1]}}}"
            raise two_readings(written, scientific, rf"{found[0]} \cdot {exponent[0]}")
        if self.next == ".":
            raise self.unexpected()
        return Term("number", name=literal(found[0].replace("{,}", "")))

    def _bracket(self) -> Term:
        start, opening = self.position, self.next
        inner = self.group()
        whole = self.since(start)
        if whole[-1] != _PAIRS[opening] or has(inner, ","):
            raise not_read(whole, "is no number")
        term = self.term_of(inner)
        if opening in _ROUNDING:
            return call(_ROUNDING[opening], term)
        is_part = self.next in ("^", "_") and self.ahead(1) == ["+"]
        if opening in ("[", r"\{") and not term.args and not is_part:
            raise not_read(whole, "may be a set, or the whole or the fractional part of a number")
        if opening == "{":
            self._refuse_unseen_brackets(inner, start)
        return term

    def _refuse_unseen_brackets(self, inner: Tokens, start: int) -> None:
        """The reader of {a + b}c sees a + bc."""
        before = self.tokens[start - 1] if start else "+"
        alone = _TermReader(inner, self.names, self.bound)
        if has(inner, ["+", "-", *LATTICE]):
            is_unclear = before != "+" or self.next not in ("", "+", "-")
        elif self.next == "^":
            is_unclear = alone.factor().op == "pow" or bool(alone.next) or inner[0] in LOGARITHMS
        else:
            is_unclear = before == "/" and has(inner, "/")
        if is_unclear:
            raise two_readings(self.since(start), f"({spelled(inner)})", spelled(inner))

    def _bars(self) -> Term:
        start, bar = self.position, self.take()
        if bar == "|" and self.next == "|" and not bar.side:
            later = "".join(each if each == "|" else " " for each in self.tokens[start + 2 :])
            if found := re.match(r"( +)\|\|", later):
                inner, norm = (
                    self.tokens[start + 2 : start + 2 + len(found[1])],
                    token(r"\|", bar.place),
                )
                self.position = start + 2 + found.end()
                end = self.position
                self.script("_")
                return self.quantity([norm, *inner, norm, *self.since(end)])
        depth = 1
        while depth:
            if not self.next:
                raise not_read(self.tokens[start:], f"has a {bar} that is never closed")
            if self.next in _PAIRS:
                self.group()
            elif (each := self.take()) == bar:
                before = self.tokens[self.position - 2]
                is_first = before in _ENDS | _EXPLICIT | LOGARITHMS or self.position == start + 2
                depth += 1 if each.side == "left" or (not each.side and is_first) else -1
        inner = self.since(start)[1:-1]
        is_set = any(
            re.match(r"\\(math(cal|scr|bb|bf)\{[^EP]|cup|cap|setminus|\{)", e) for e in inner[:1]
        )
        if bar == "|" and not is_set and self.next != "_":
            return call("abs", self.term_of(inner))
        self.script("_")
        return self.quantity(self.since(start))

    def _function(self) -> Term:
        start, name = self.position, self.take()
        self.names.has_exponential = True
        base, power = self.script("_"), self.script("^")
        head = spelled(self.since(start))
        if (base and name != r"\log") or (power and (name == r"\exp" or power[0] in "-(*+")):
            raise not_read(self.since(start), "may be a power, an inverse or a repeated function")
        begin, opening = self.position, self.next
        if opening in (*_BRACKETS, "{"):
            inner = self.ahead()
            if opening == "{" and has(inner, "+-") and name != r"\exp":
                raise two_readings(self.tokens[start:], f"{head}({spelled(inner)})", "less")
            argument, is_open = (
                self._bracket() if opening == "(" else self.term_of(self.group()),
                False,
            )
            text = spelled(self.since(begin))
            if self.next == "^" and (name != r"\exp" or opening == "{"):
                above = f"^{{{spelled(self.script('^') or [])}}}"
                readings = f"({head}{text}){above}", f"{head}({text}{above})"
                raise two_readings(self.since(start), *readings)
            if self.next == "(" and argument.op == "add" and name != r"\exp":
                rest = f"({spelled(self.group())})"
                readings = rf"{head}{text} \cdot {rest}", f"{head}({text}{rest})"
                raise two_readings(self.since(start), *readings)
            power = power or self.script("^")
        else:
            argument, is_open = self._loose_argument(start), True
        if name == r"\exp":
            term = call("exp", argument)
        elif base == ["2"]:
            term = call("log2", argument)
        else:
            term = call("log", argument)
            term = term / call("log", self.term_of(base)) if base and base != ["e"] else term
        self.is_open = is_open
        return term ** self.term_of(power) if power else term

    def _loose_argument(self, start: int) -> Term:
        begin = self.position
        argument = self.factor()
        if argument is ONE and self.next == "/" and self.tokens[start] != r"\exp":
            self.take()  # nobody writes \log 1 for 0
            argument = ONE / self.factor()
        end = self.position
        if self.next == "/" and self.tokens[end + 1 : end + 2] not in ([r"\log"], [r"\ln"]):
            self.take()
        elif not self._starts_factor() or self.next in LOGARITHMS or self.next in BIG:
            return argument
        self.factor()
        head, first, rest = map(
            spelled, (self.tokens[start:begin], self.tokens[begin:end], self.since(end))
        )
        raise two_readings(self.since(start), f"{head}({first} {rest})", f"{head}({first}) {rest}")

    def _operator(self) -> Term:
        start, name = self.position, self.take()
        below, above = self.script("_"), self.script("^")
        if below is None and above is None and name in (r"\min", r"\max") and self.next in _PAIRS:
            listed = self.group()
            if self.tokens[start + 1] == "{" and listed[0] in _BRACKETS:
                listed = _TermReader(listed, self.names, self.bound).only_group()
            if len(parts := split(listed, [","])[0]) < 2:
                raise not_read(self.since(start), "does not list what it ranges over")
            term = reduce(lambda a, b: call(name[1:], a, b), map(self.term_of, parts))
            self.is_open = False
            return term ** self.term_of(power) if (power := self.script("^")) else term
        written, first, last = self._range(below or [], above, self.since(start))
        if last is None and name != r"\sum":
            raise not_read(self.since(start), "has no end, and only a sum may be infinite")
        index, outer, begin = index_name(written, self.names), self.bound, self.position
        self.bound = {**outer, tuple(written): index}
        body = self.product()
        self.bound, self.is_open = outer, True
        if (
            name != r"\sum"
            and body.op in ("mul", "div")
            and index not in body.args[1].variables
            and len(self.since(begin)) > 1
            and not self._is_one_factor(begin, written, index)
        ):
            raise not_read(self.since(start), "may reach to its last factor, or not")
        if last is None:
            return Term("series", (first, body), index)
        return Term(BIG[name], (first, last, body), index)

    def only_group(self) -> Tokens:
        inner = self.group()
        if self.next:
            raise self.unexpected()
        return inner

    def _is_one_factor(self, begin: int, written: Tokens, index: str) -> bool:
        alone = _TermReader(self.since(begin), self.names, {**self.bound, tuple(written): index})
        alone.factor()
        return not alone.next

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


def _open_indices(term: Term) -> set[str]:
    """Those of the big operators with which a product ends."""
    if term.op in ("mul", "div"):
        return _open_indices(term.args[1])
    is_big = term.op in (*BIG.values(), "series")
    return {term.name, *_open_indices(term.args[-1])} if is_big else set()
