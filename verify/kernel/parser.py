"""The expression grammar. Text is parsed, never evaluated."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache, reduce

from .errors import Malformed, TooLarge
from .limits import MAX_TERM_DEPTH
from .terms import GAP_SIGNS, Relation, Statement, Term, call, variable
from .tokens import Token, malformed, tokenize

FUNCTIONS = {
    **dict.fromkeys(["sqrt", "log", "log2", "exp", "abs", "floor", "ceil"], 1),
    **dict.fromkeys(["min", "max", "kl"], 2),
}
_FENCES = {"|": ("|", "abs"), "⌊": ("⌋", "floor"), "⌈": ("⌉", "ceil")}
_BETWEEN_DIGITS = re.compile("[0-9],[0-9]")
_COMMA = (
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
    **dict.fromkeys("∈∊", "write a range as 0 <= x <= 1, and list integers as such"),
    **dict.fromkeys("&∧;", "give each relation by itself"),
    **dict.fromkeys("\\$", "this is not LaTeX; write \\frac{a}{b} as a/b, and \\delta as delta"),
    "%": "write 5% as 0.05, and a remainder as a - b*floor(a/b)",
    "∞": "leave out a bound of infinity",
    "‖": "there are no vectors; name the norm, and assume that it is >= 0",
}
_CALL_HINTS = {
    "log": "for base b, write log(x)/log(b)",
    **dict.fromkeys(["log10", "log_10"], "write log(x)/log(10)"),
    **dict.fromkeys(["log_2", "lg"], "write log2(x), or log(x)/log(b) for base b"),
    **dict.fromkeys(["pow", "power", "cbrt", "root"], "write x^y, or x^(1/3)"),
    **dict.fromkeys(["factorial", "binom", "comb"], _HINTS["!"]),
}

# The arity of each model symbol. None reads an author's text, which has no sums and no `!=`.
Symbols = Mapping[str, int] | None


def parse_term(text: str, symbols: Symbols = None) -> Term:
    parser = _Parser(text, symbols)
    term = parser.sum()
    parser.expect("")
    return term


def parse_chain(text: str, symbols: Symbols = None) -> tuple[Relation, ...]:
    """The links of `a <= b < c`, in order."""
    return _parse_chain(text, None if symbols is None else tuple(symbols.items()))


@lru_cache(maxsize=512)  # a certificate repeats most of its hypotheses and claims
def _parse_chain(text: str, symbols: tuple[tuple[str, int], ...] | None) -> tuple[Relation, ...]:
    parser = _Parser(text, None if symbols is None else dict(symbols))
    links = []
    left = parser.sum()
    while parser.next.text in GAP_SIGNS:
        if parser.next.text == "!=" and symbols is None:
            raise parser.error("!= is not a relation here; use < or >, or abs(a - b) > 0")
        links.append(Relation(left, parser.take().text, parser.sum()))
        left = links[-1].right
    end = parser.next
    parser.expect("")
    if not links:
        raise parser.error("a relation (=, <=, <, >= or >) is missing", end)
    return tuple(links)


def parse_statement(
    integers: Iterable[str], assume: Iterable[str], claims: Iterable[str], symbols: Symbols = None
) -> Statement:
    """Of `integers`, the statement keeps the names that occur in it."""
    hypotheses, conclusions = (
        tuple(link for text in texts for link in parse_chain(text, symbols))
        for texts in (assume, claims)
    )
    statement = Statement(frozenset(), hypotheses, conclusions)
    return statement._replace(integers=statement.variables.intersection(integers))


def parse_name(text: str) -> str:
    term = parse_term(text)
    if term.op != "variable":
        raise Malformed(f"{text!r} is not the name of a variable")
    return term.name


class _Parser:
    def __init__(self, text: str, symbols: Symbols) -> None:
        self.text, self.symbols = text, symbols
        self.tokens = tokenize(text)[::-1]
        self.nesting = 0

    @property
    def next(self) -> Token:
        return self.tokens[-1]

    def take(self) -> Token:
        return self.tokens.pop()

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
            raise self.error(_COMMA)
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
            term = term * self.factor() if self.take().text == "*" else term / self.factor()
        return term

    def factor(self) -> Term:
        self.nesting += 1
        if self.nesting > MAX_TERM_DEPTH:
            raise TooLarge(f"an expression is nested deeper than the limit of {MAX_TERM_DEPTH}")
        if self.next.text in ("+", "-"):
            term = self.factor() if self.take().text == "+" else -self.factor()
        elif self.accept("√"):
            term = call("sqrt", self.atom())
            if self.next.text == "^":
                raise self.error("a power after √ is ambiguous; write √(x^2) or (√x)^2")
        else:
            term = self.atom()
            term = term ** self.factor() if self.accept("^") else term
        self.nesting -= 1
        return term

    def atom(self) -> Term:
        if self.next.kind == "number":
            return Term("number", name=self.take().text)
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
        if not self.accept("("):
            if name in FUNCTIONS:
                raise self.error(f"{token.text} is a function; write {token.text}(...)", token)
            return variable(name)
        has_index = [each.text for each in self.tokens[-2:-1]] == ["<"]
        if self.symbols is not None and name in ("sum", "max") and has_index:
            return self.binder("sum" if name == "sum" else "maximum")
        arity = FUNCTIONS.get(name, (self.symbols or {}).get(name))
        if arity is None:
            known = ", ".join(FUNCTIONS)
            hint = _CALL_HINTS.get(name, "a product needs *")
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
                raise self.error(_COMMA, token)
            return reduce(lambda left, right: call(name, left, right), args)
        if len(args) != arity:
            hint = f"; {_CALL_HINTS[name]}" if name in _CALL_HINTS else ""
            raise self.error(
                f"{token.text} takes {arity} argument(s), not {len(args)}{hint}", token
            )
        return call(name, *args)

    def binder(self, op: str) -> Term:
        index = parse_name(self.take().text)
        self.expect("<")
        limit = self.sum()
        self.expect(",")
        body = self.sum()
        self.expect(")")
        return Term(op, (limit, body), index)


def _spoken(text: str) -> str:
    return repr(text) if text else "the end"
