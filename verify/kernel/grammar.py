"""The grammar of terms. Text is parsed, never evaluated."""

import re
from collections.abc import Collection, Mapping
from functools import reduce

from .errors import Malformed, TooLarge
from .limits import MAX_SEQUENCE_ARGUMENTS, MAX_TERM_DEPTH
from .terms import GAP_SIGNS, ONE, ZERO, Term, call, variable
from .tokens import Token, malformed, tokenize

FUNCTIONS = {
    **dict.fromkeys(["sqrt", "log", "log2", "exp", "abs", "floor", "ceil"], 1),
    **dict.fromkeys(["min", "max", "kl"], 2),
}
_RANGED = {"sum": "sum", "prod": "prod", "max": "maximum", "min": "minimum"}
RESERVED = frozenset([*FUNCTIONS, *_RANGED, "ln", "pi", "if", "iterate", "converges", "for", "inf"])
_FENCES = {"|": ("|", "abs"), "⌊": ("⌋", "floor"), "⌈": ("⌉", "ceil")}
_BETWEEN_DIGITS = re.compile("[0-9],[0-9]")
COMMA = (
    "unexpected comma; a decimal takes a point (0.5), and 1000 no comma; 0 < x, y is two relations"
)
# What to write in place of a sign that the grammar lacks.
_HINTS = {
    "!": "there is no factorial; write the product, or name it and assume its bounds",
    **dict.fromkeys("'′’", "a name cannot have a prime; write x_prime"),
    **dict.fromkeys("[]{}", "only round brackets group, and an index is part of a name: x_t1"),
    **dict.fromkeys("±∓", "make one claim for each sign"),
    **dict.fromkeys("≈∼~≲≳≪≫∝", "only exact relations are decided; write the constant"),
    **dict.fromkeys("⋆★†", "a name cannot have a mark; write x_star"),
    **dict.fromkeys("\u0302\u0303\u0304\u0305", "a name cannot have an accent; write x_hat"),
    **dict.fromkeys("&∧;", "give each relation by itself, or write and"),
    **dict.fromkeys("\\$", "for LaTeX, put the whole formula between dollar signs"),
    "%": "write 5% as 0.05, and a remainder as a - b*floor(a/b)",
    **dict.fromkeys(["...", "…"], "a range takes two dots: k = 1..n"),
    "∞": "leave out a bound of infinity",
    "‖": "there are no vectors; name the norm, and assume that it is >= 0",
}
_CALL_HINTS = {
    **{name: f"write {name}(k = 1..n, ...)" for name in ("sum", "prod")},
    "log": "for base b, write log(x)/log(b)",
    **dict.fromkeys(["log10", "log_10"], "write log(x)/log(10)"),
    **dict.fromkeys(["log_2", "lg"], "write log2(x), or log(x)/log(b) for base b"),
    **dict.fromkeys(["pow", "power", "cbrt", "root"], "write x^y, or x^(1/3)"),
    **dict.fromkeys(["factorial", "binom", "comb"], _HINTS["!"]),
}

# The arity of each model symbol. None reads an author's text, which has no `if` and no `!=`.
Symbols = Mapping[str, int] | None


class TermParser:
    def __init__(self, text: str, symbols: Symbols, sequences: Collection[str]) -> None:
        self.text, self.symbols, self.sequences = text, symbols, sequences
        self.later = tokenize(text)[::-1]  # the tokens after the next
        self.next = self.later.pop()
        self.nesting = 0

    def follows(self, *texts: str) -> bool:
        """Whether the token after the next is one of these."""
        return bool(self.later) and self.later[-1].text in texts

    def take(self) -> Token:
        token = self.next
        if self.later:
            self.next = self.later.pop()
        return token

    def accept(self, text: str) -> bool:
        return self.next.text == text and bool(self.take())

    def error(self, cause: str, token: Token | None = None) -> Malformed:
        return malformed(self.text, (token or self.next).column, cause)

    def expect(self, text: str) -> None:
        """The empty text stands for the end."""
        found = self.next
        if found.text == text:
            self.take()
        elif found.kind in ("name", "number") or found.text in ("(", "√"):
            raise self.error(
                f"an operator is missing before {found.text}; "
                "write a product with *, and bracket a divisor: 2*x, 1/(2*T)"
            )
        elif found.text == ",":
            raise self.error(COMMA)
        else:
            raise self.unexpected(_spoken(text))

    def unexpected(self, wanted: str) -> Malformed:
        found, before = self.next.text, self.text[: self.next.column - 1].rstrip()
        hint = _HINTS.get(found)
        if not hint and found in ("<", ">", "=", "<=", ">=") and before.endswith(("<", ">", "=")):
            hint = "the relations are =, <=, <, >= and >"
        elif not hint and (before.endswith(("*", "∗")) or (found == "*" and before.endswith("^"))):
            hint = "if the star is part of a name, write x_star"
        cause = f"expected {wanted}, found {_spoken(found)}"
        return self.error(f"{cause}; {hint}" if hint else cause)

    def sum(self) -> Term:
        parts = [-self.product() if self.accept("-") else self.product()]
        while self.next.text in ("+", "-"):
            parts.append(self.product() if self.take().text == "+" else -self.product())
        return Term("add", tuple(parts)) if len(parts) > 1 else parts[0]

    def product(self) -> Term:
        term = self.factor()
        while self.next.text in ("*", "/"):
            term = Term("mul" if self.take().text == "*" else "div", (term, self.factor()))
        return term

    def factor(self) -> Term:
        self.nesting += 1
        if self.nesting > MAX_TERM_DEPTH:
            raise TooLarge(f"an expression is nested deeper than the limit of {MAX_TERM_DEPTH}")
        if (first := self.next.text) in ("+", "-"):
            term = self.factor() if self.take().text == "+" else -self.factor()
        elif first == "√":
            self.take()
            term = call("sqrt", self.atom())
            if self.next.text == "^":
                raise self.error("a power after √ is ambiguous; write √(x^2) or (√x)^2")
        else:
            term = self.atom()
            if self.next.text == "^":
                self.take()
                term = term ** self.factor()
        self.nesting -= 1
        return term

    def atom(self) -> Term:
        if self.next.kind == "number":
            return Term("number", (), self.take().text)
        if self.next.kind == "name":
            return self.named(self.take())
        if self.next.text != "(" and self.next.text not in _FENCES:
            raise self.unexpected("a number, a name or '('")
        closing, function = _FENCES.get(self.take().text, (")", ""))
        inner = self.sum()
        self.expect(closing)
        return call(function, inner) if function else inner

    def named(self, token: Token) -> Term:
        name = "log" if token.text == "ln" else token.text
        if name == "pi":
            return call("pi")
        if self.next.text != "(":
            if name in FUNCTIONS:
                raise self.error(f"{token.text} is a function; write {token.text}(...)", token)
            if name in self.sequences:
                raise self.error(f"{name} is a sequence; write {name}(k)", token)
            return variable(name)
        self.take()
        if (special := self.special(name)) is not None:
            self.expect(")")
            return special
        if name in self.sequences:
            return self.entry(token)
        arity = FUNCTIONS.get(name, (self.symbols or {}).get(name))
        if arity is None:
            known = ", ".join(FUNCTIONS)
            hint = _CALL_HINTS.get(name, "a product needs *, and a sequence is listed in sequences")
            if name.lower() in FUNCTIONS:
                hint = f"write {name.lower()}"
            raise self.error(f"{name} is not a function ({known}); {hint}", token)
        args = [] if self.next.text == ")" else [self.sum()]
        commas = []
        while self.next.text == ",":
            commas.append(self.take())
            args.append(self.sum())
        self.expect(")")
        if name in ("min", "max") and len(args) > arity:
            # max(1,2,3) is a list, but max(T, 1,000) and min(x, 0,5) hardly are.
            around = [self.text[comma.column - 2 : comma.column + 1] for comma in commas]
            if any(map(_BETWEEN_DIGITS.match, around)) and any(" " in each for each in around):
                raise self.error(COMMA, token)
            return reduce(lambda left, right: call(name, left, right), args)
        if len(args) != arity:
            hint = f"; {_CALL_HINTS[name]}" if name in _CALL_HINTS else ""
            raise self.error(
                f"{token.text} takes {arity} argument(s), not {len(args)}{hint}", token
            )
        return call(name, *args)

    def entry(self, token: Token) -> Term:
        args = [self.sum()]
        while self.accept(","):
            args.append(self.sum())
        self.expect(")")
        if len(args) > MAX_SEQUENCE_ARGUMENTS:
            raise TooLarge(
                f"{token.text} has more than the limit of {MAX_SEQUENCE_ARGUMENTS} arguments"
            )
        return Term("sequence", tuple(args), token.text)

    def special(self, name: str) -> Term | None:
        """A binder or an `if`, up to its closing bracket."""
        in_proof = self.symbols is not None
        if self.follows("=") and (name in _RANGED or (in_proof and name == "converges")):
            return self.ranged(name)
        if in_proof and name in ("sum", "max") and self.follows("<"):
            index = self.index()
            end = Term("add", (self.after("<"), -ONE))
            return Term(_RANGED[name], (ZERO, end, self.after(",")), index)
        if in_proof and name == "iterate":
            index = self.index()
            return Term(name, (self.after("="), self.after(","), self.after(",")), index)
        if in_proof and name == "if":
            left = self.sum()
            if (op := self.next.text) not in GAP_SIGNS:
                raise self.unexpected("a relation")
            return Term(name, (left, self.after(op), self.after(","), self.after(",")), op)
        return None

    def ranged(self, name: str) -> Term:
        index = self.index()
        self.expect("=")
        start = self.finite()
        self.expect("..")
        place, end = self.next, self.upper_end()
        if end is None and name in ("sum", "converges"):
            return Term("series" if name == "sum" else name, (start, self.after(",")), index)
        if end is None or name == "converges":
            raise self.error("only a sum may run to inf, and converges must", place)
        return Term(_RANGED[name], (start, end, self.after(",")), index)

    def upper_end(self) -> Term | None:
        """None for infinity."""
        if self.next.text in ("inf", "∞") and self.follows(",", ")", "]", ":"):
            self.take()
            return None
        return self.finite()

    def finite(self) -> Term:
        place, term = self.next, self.sum()
        if "inf" in term.variables:
            raise self.error("inf can only be a whole upper end", place)
        return term

    def after(self, text: str) -> Term:
        self.expect(text)
        return self.sum()

    def index(self) -> str:
        token = self.next
        if token.kind != "name" or token.text in (*FUNCTIONS, "ln", "pi", *self.sequences):
            raise self.error(f"{_spoken(token.text)} is not the name of a variable", token)
        return self.take().text


def _spoken(text: str) -> str:
    return repr(text) if text else "the end"
