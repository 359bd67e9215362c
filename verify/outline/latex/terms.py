"""Reads a term: sums, products without a sign, fractions, roots and brackets."""

import re
from functools import cached_property, reduce
from math import factorial
from operator import mul

from ...kernel.terms import ONE, ZERO, Term, call, number
from ...kernel.tokens import literal
from .cursor import BRACKETS
from .factors import factors, inner_product
from .letters import EULER, refuse_derivative
from .names import Bound, Index, Names, plain_name
from .operators import ENDS, EXPLICIT, OperatorReader
from .sets import Range
from .shapes import is_label, is_name, is_value, starts_name
from .symbols import BINDING, INEXACT, LATTICE, LOGARITHMS, MARKS, RELATIONS, TIMES, is_digit
from .tokens import Tokens, Unreadable, has, not_read, spelled, token, two_readings

_PAIRS = {"(": ")", "[": "]", r"\{": r"\}", r"\lfloor": r"\rfloor", r"\lceil": r"\rceil", "{": "}"}
_ROUNDING = {r"\lfloor": "floor", r"\lceil": "ceil"}
_NUMBER = re.compile(r"\d{1,3}(\{,\}\d{3})+(?!\d)|\d+(\.\d+)?|\.\d+")
_MOST_FACTORS = 20
_OFTEN_VECTORS = frozenset([*"uvwxyz", r"\theta", r"\phi"])
_OF_SETS = (r"\cup", r"\cap", r"\setminus")
_CAUSES = {
    **dict.fromkeys(INEXACT, "is no exact relation between numbers"),
    **dict.fromkeys([r"\pm", r"\mp"], "stands for two formulas"),
    **dict.fromkeys(
        [r"\int", r"\lim", r"\limsup", r"\liminf", r"\partial", r"\nabla"],
        "is not read: there is no calculus",
    ),
    **dict.fromkeys([r"\dots", "."], "leaves terms to be guessed"),
    **dict.fromkeys(RELATIONS, "is a relation, inside brackets or a term"),
    r"\arg": "is not read: it gives a point, which need not be a number",
    **dict.fromkeys(
        [r"\in", r"\subset", r"\subseteq", *_OF_SETS], "is not read: there are no sets"
    ),
    r"\infty": "is no number",
}


def read_term(tokens: Tokens, names: Names, bound: Bound) -> Term:
    reader = _TermReader(tokens, names, bound)
    term = reader.sum()
    if reader.next:
        raise reader.unexpected()
    return term


def read_members(over: Range, names: Names) -> tuple[str, Bound]:
    return _TermReader([], names, {}).members(over, is_filled=over.is_bare)


def _small(term: Term) -> int | None:
    is_small = term.op == "number" and term.name.isdigit() and term.value <= _MOST_FACTORS
    return int(term.name) if is_small else None


class _TermReader(OperatorReader):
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
        while not parts or self.next in ("+", "-"):
            sign = self.take() if self.next in ("+", "-") else ""
            part = self.product()
            if self.next in LATTICE:
                return self._extreme(part, is_alone=not parts and not sign)
            self.bound = dict.fromkeys(self.ended, Index()) | self.bound
            parts.append(-part if sign == "-" else part)
        return Term("add", tuple(parts)) if len(parts) > 1 else parts[0]

    def _extreme(self, first: Term, is_alone: bool) -> Term:
        sign, parts = self.next, [first]
        while self.next == sign and not self.is_open:
            self.take()
            parts.append(self.product())
        if self.next in ENDS - {""} or not is_alone:
            cause = f"needs brackets: {sign} may take all on each side, or only what is next to it"
            raise not_read(self.tokens, cause)
        return reduce(lambda left, right: call(LATTICE[sign], left, right), parts)

    def product(self) -> Term:
        start, last = self.position, None
        term = self.factor()
        while self.next not in ENDS and not self.is_at_stop:
            sign = self.take() if self.next in EXPLICIT else ""
            before = "".join(self.tokens[max(self.position - 5, 0) : self.position])
            is_after_bracket = not sign and before.endswith((")", "]", "^{-1}"))
            if (sign == "*" or is_after_bracket) and self.is_at_argument:
                self.group()
                raise not_read(self.since(start), "may be a product, or a function at a point")
            if not sign and self.next == r"\frac" and is_digit(self.tokens[self.position - 1]):
                self._refuse_mixed_number()
            self.operand_at = self.position if sign == "/" else -1
            begin, last = self.position, self.factor()
            term = term / last if sign == "/" else term * last
            if sign == "/" and (self.starts_factor() or self.next == "/"):
                raise self._unclear_divisor(start, begin)
        self.last_factor = last
        return term

    def _unclear_divisor(self, start: int, begin: int) -> Unreadable:
        above, below, end = (
            spelled(self.tokens[start:begin]),
            spelled(self.since(begin)),
            self.position,
        )
        self.position += self.next == "/"
        self.skip_factors()
        rest = spelled(self.since(end))
        return two_readings(
            self.since(start), f"{above}({below} {rest})", f"({above}{below}) {rest}"
        )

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
            return self.function()
        if self.next in BINDING:
            return self.operator()
        self.is_open = False
        if written := self._inner_product():
            return self.quantity(written)
        term = self._atom()
        if self.next == "!":
            term = self._factorial(term, start)
        is_bracket = self.tokens[start] in BRACKETS
        if is_bracket and self.next in ("^", "_") and self.ahead(1) == ["+"]:
            self.script(self.next)
            term = call("max", term, ZERO)
        if (power := self.script("^")) is not None:
            is_index = power[:1] == ["("] and is_name(power[1:-1]) and term is not EULER
            is_index = is_index and term.op != "number"
            if is_index or MARKS.keys() & power[:1] or power in (["+"], ["-"], [r"\top"]):
                raise not_read(self.since(start), "has a mark that is no power")
            if self.tokens[start] == r"\frac":
                raise not_read(self.since(start), "may have its power on the numerator alone")
            if self.names.surveying and power == ["T"]:
                return term  # it may be a transpose, so it does not show T to be a number
            exponent = self.term_of(power)
            is_near_one = term.op == "add" and term.args[0] is ONE  # as in (1 + 1/n)^n \le e
            is_ratio = is_bracket and term.op == "div"  # as in (en/k)^k
            self.names.has_exponential |= exponent.op != "number" and (
                is_near_one or (is_ratio and "e" not in self.names.bare)
            )
            term = call("exp", exponent) if term is EULER and not is_bracket else term**exponent
        return term

    def _inner_product(self) -> Tokens:
        names, start = self.names, self.position
        if not (self.has_transpose and self.next):
            return []
        # Under either reading, x^T y is a number. As one quantity, it only says less.
        is_plain = names.numbers.isdisjoint(["T", plain_name([self.next])])
        letter = next(factors(self.tokens, start)).letter
        is_vector = letter in _OFTEN_VECTORS and plain_name([letter]) not in names.bare
        written = inner_product(
            self.tokens, start, is_plain and (is_vector or "T" not in names.bare)
        )
        after = "".join(self.tokens[start + len(written) : start + len(written) + 1])
        if after not in (*ENDS, "/", r"\|"):
            return []
        self.position += len(written)
        return written

    @cached_property
    def has_transpose(self) -> bool:
        return bool(re.search(r"\\top|\\intercal|T\}", "".join(self.tokens)))

    def _factorial(self, term: Term, start: int) -> Term:
        self.take()
        if self.next == "!":
            raise not_read([*self.since(start), self.take()], "may be a double factorial")
        if (count := _small(term)) is not None:
            return number(factorial(count))
        if term.op != "variable" and self.tokens[start] != "(" and term.op != "sequence":
            raise not_read(self.since(start), "does not show what the factorial is of")
        return self.quantity(self.since(start))

    def _binomial(self) -> Term:
        start = self.position
        self.take()
        above, count = self.term_of(self.group()), _small(self.term_of(self.group()))
        if not count:
            return ONE if count == 0 else self.quantity(self.since(start))
        falling = reduce(mul, [above - number(each) for each in range(1, count)], above)
        return falling / number(factorial(count))

    def _atom(self) -> Term:
        start, first = self.position, self.next
        if is_digit(first) or first == ".":
            return self._number()
        if starts_name(first):
            return self.named()
        if first in ("(", "[") and self._is_at_entry():
            self.group()
            self.script("_")
            return self.quantity(self.since(start))
        if first in _PAIRS:
            return self.bracket()
        if first == r"\uppi" and self.take():
            return call("pi")
        if first == r"\frac":
            self.take()
            above, below = self.group(), self.group()
            refuse_derivative(above, below, self.since(start), self.names)
            # A free e could be 0.
            self.names.has_exponential |= "e" in below and "e" not in self.names.bare
            return self.term_of(above) / self.term_of(below)
        if first == r"\binom":
            return self._binomial()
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

    def _is_at_entry(self) -> bool:
        """Like (Ax)_i."""
        skip = len(self.ahead()) + 2
        is_indexed = self.tokens[self.position + skip :][:1] == ["_"]
        return is_indexed and not is_label(self.ahead(skip + 1))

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
        if re.match(r"0\d", found[0]):
            raise not_read(self.since(start), "may be the end of a number with a comma in it")
        if self.next == ".":
            raise self.unexpected()
        return Term("number", name=literal(found[0].replace("{,}", "")))

    def bracket(self) -> Term:
        start, opening = self.position, self.next
        inner = self.group()
        whole = self.since(start)
        if whole[-1] != _PAIRS[opening] or has(inner, ","):
            raise not_read(whole, "is no number")
        term = self.term_of(inner)
        if opening in _ROUNDING:
            return call(_ROUNDING[opening], term)
        is_part = self.next in ("^", "_") and self.ahead(1) == ["+"]
        is_raised_value = opening == "[" and self.next == "^" and is_value(inner)
        if opening in ("[", r"\{") and not (term.args or is_part or is_raised_value):
            raise not_read(whole, "may be a set, or the whole or the fractional part of a number")
        is_term = (not start or self.tokens[start - 1] in "+-") and self.next in ENDS
        if opening == "(" and is_term and term.op == "number" and term.name.isdigit():
            raise not_read(whole, "may be the number of an equation")
        if opening == "{":
            self._refuse_unseen_brackets(inner, term, start)
        return term

    def _refuse_unseen_brackets(self, inner: Tokens, term: Term, start: int) -> None:
        """The reader of {a + b}c sees a + bc."""
        before = self.tokens[start - 1] if start else "+"
        if has(inner, LATTICE) or (has(inner, ["+", "-"]) and term.op in ("add", "neg")):
            is_unclear = before != "+" or self.next not in ("", "+", "-")
        elif self.next == "^":
            is_whole = term.op in ("number", "variable", "sequence", "call")
            is_unclear = not is_whole or inner[0] in LOGARITHMS
        else:
            is_unclear = before == "/" and has(inner, ["/"])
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
                is_first = before in ENDS | EXPLICIT | LOGARITHMS or self.position == start + 2
                depth += 1 if each.side == "left" or (not each.side and is_first) else -1
        inner = self.since(start)[1:-1]
        is_set = any(
            re.match(r"\\(math(cal|scr|bb|bf)\{[^EP]|cup|cap|setminus|\{)", e) for e in inner[:1]
        )
        is_set = (
            is_set or has(inner, _OF_SETS) or tuple(self.since(start)) in self.names.sizes.values()
        )
        is_set = is_set and not (has(inner, ["+", "-"]) and (inner[-1] == ")" or "/" in inner))
        if bar == "|" and not is_set and self.next != "_":
            term, uses = self.term_of(inner), self.names.uses
            if term.op in ("variable", "sequence") and uses and uses[-1].plain == term.name:
                uses[-1] = uses[-1]._replace(is_in_bars=True)
            return call("abs", term)
        self.script("_")
        return self.quantity(self.since(start))
