"""Reads printed LaTeX as a mathematician would, and gives terms exact, comparable values.

It shares no code with the printer. What could be read in two ways raises `Ambiguous`.
"""

import re
from fractions import Fraction
from hashlib import sha256

from verify.kernel.terms import ONE, ZERO, Term, call, variable

RELATIONS = {r"\le": "<=", r"\ge": ">=", r"\ne": "!=", "<": "<", ">": ">", "=": "=", ":=": ":="}
FENCES = {
    r"\lvert": (r"\rvert", "abs"),
    r"\lfloor": (r"\rfloor", "floor"),
    r"\lceil": (r"\rceil", "ceil"),
}
CLOSERS = {")", "}", "]", r"\rvert", r"\rfloor", r"\rceil", ",", "", "+", "-", *RELATIONS}
INVISIBLE = re.compile(r"\\[bB]igg?[lr]?(?![a-z])|\\allowbreak|\\,")
TOKEN = re.compile(r"\\math(?:rm|bb)\{[^{}]*\}|\\[A-Za-z]+|:=|\S")
UNIF = r"\mathrm{unif}"
SUBSCRIPTED = {(letter, UNIF): f"{letter}0" for letter in "QUP"}
SUBSCRIPTED |= {("Q", rf"\mathrm{{{side}}}"): f"Q{side}" for side in ("low", "high")}
INDEXED = {"U": "U", "P": "P", "W": "W", "Q": "Q", "d": "d", r"\mathrm{KL}": "KL", "g": "gain"}
INDEXED[r"\mathrm{Reg}"] = "regret"
NAMED = ["kl", "states", "actions", "arms", "depth", "diameter"]


class Ambiguous(Exception):
    pass


class Reader:
    """`names` maps the LaTeX of a variable to its name."""

    def __init__(self, latex, names, model=False, sequences=()):
        self.tokens = [*TOKEN.findall(INVISIBLE.sub(" ", latex)), ""]
        self.model, self.sequences = model, sequences
        self.names = sorted(
            ((TOKEN.findall(symbol), name) for symbol, name in names.items()),
            key=lambda each: -len(each[0]),
        )
        self.open = False  # whether the last factor would swallow another

    def accept(self, *tokens):
        found = self.tokens[: len(tokens)] == list(tokens)
        del self.tokens[: len(tokens) * found]
        return found

    def expect(self, *tokens):
        assert self.accept(*tokens), f"expected {tokens} before {self.tokens}"

    def chain(self):
        parts = [self.sum()]
        while self.tokens[0] in RELATIONS:
            parts += [RELATIONS[self.tokens.pop(0)], self.sum()]
        self.expect("")
        return parts

    def sum(self):
        term = -self.product() if self.accept("-") else self.product()
        while self.tokens[0] in ("+", "-"):
            term = term + self.product() if self.tokens.pop(0) == "+" else term - self.product()
        return term

    def product(self):
        term = last = self.power()
        while self.tokens[0] not in CLOSERS:
            if self.open:
                raise Ambiguous(f"{term} before {self.tokens}")
            if self.accept("/"):
                term, self.open = term / self.power(), True
                continue
            dotted = self.accept(r"\cdot")
            if not dotted and self.tokens[0].isdigit():
                raise Ambiguous(f"a digit after {term}")
            if not dotted and last.op == "number" and self.tokens[0] == r"\frac":
                raise Ambiguous("a mixed number")
            last = self.power()
            term *= last
        return term

    def power(self):
        head = self.tokens[0]
        base = self.atom()
        if not self.accept("^"):
            return base
        if self.open or head in (r"\frac", r"\jaofrac", r"\sqrt", r"\log", r"\exp"):
            raise Ambiguous(f"a power of {base}")
        term = base ** self.script()
        assert self.tokens[0] != "^", "a double superscript"
        return term

    def until(self, closer):
        term = self.sum()
        self.expect(closer)
        self.open = False
        return term

    def script(self):
        if self.accept("{"):
            return self.until("}")
        self.tokens.insert(1, "}")
        return self.until("}")

    def arguments(self):
        self.expect("(")
        found = [self.sum()]
        while self.accept(","):
            found.append(self.sum())
        self.expect(")")
        self.open = False
        return found

    def atom(self):
        self.open = False
        if self.model and (term := self.model_symbol()):
            return term
        for tokens, name in self.names:
            if self.accept(*tokens):
                if name in self.sequences and self.tokens[0] == "(":
                    return Term("sequence", tuple(self.arguments()), name)
                return variable(name)
        token = self.tokens.pop(0)
        if token.isdigit():
            while self.tokens[0].isdigit() or self.tokens[0] == ".":
                token += self.tokens.pop(0)
            return Term("number", name=token)
        if token == "{":  # braces do not show, so they may hold only what is whole without them
            term = self.atom()
            self.expect("}")
            return term
        if token == "(":
            return self.until(")")
        if token in FENCES:
            return call(FENCES[token][1], self.until(FENCES[token][0]))
        if token in (r"\frac", r"\jaofrac"):
            return self.script() / self.script()
        if token == r"\sqrt":
            return call("sqrt", self.script())
        if token == r"\pi":
            return call("pi")
        if token == r"\sum" or (token == r"\max" and self.tokens[0] == "_"):
            return self.binder(token)
        if token == r"\log":
            name = "log2" if self.accept("_", "2") else "log"
            if self.tokens[0] == "(":
                return call(name, *self.arguments())
            term, self.open = call(name, self.power()), True
            return term
        name = token.removeprefix(r"\mathrm{").strip("\\}")
        if name in ("depth", "diameter") and self.tokens[0] != "(":
            return call(name)
        assert name in (*NAMED, "exp", "min", "max"), f"cannot read {token}"
        return call(name, *self.arguments())

    def binder(self, token):
        self.expect("_", "{")
        start = ZERO
        if token == r"\sum":
            index = self.atom()
            if self.model and self.accept("<"):  # the setting says that sums start at 0
                limit = self.until("}")
            else:
                self.expect("=")
                start = self.until("}")
                self.expect("^")
                limit = self.script() + ONE
        else:
            self.expect("0", r"\le")
            index = self.atom()
            self.expect("<")
            limit = self.until("}")
        op = "sum" if token == r"\sum" else "maximum"
        term, self.open = Term(op, (start, limit - ONE, self.product()), index.name), True
        return term

    def model_symbol(self):
        if self.tokens[1:2] not in (["'"], ["_"]) and self.accept("B"):
            return call("B")
        if self.accept("W", "_", "{", UNIF, "}"):
            return call("W0", *self.arguments())
        for (letter, subscript), name in SUBSCRIPTED.items():
            if self.accept(letter, "_", "{", subscript, ","):
                return call(name, self.until("}"), *self.arguments())
        if self.accept(r"\mathbb{E}", "_"):
            arms = [] if self.accept("{", UNIF, "}") else [self.script()]
            self.expect("[")
            name = self.tokens.pop(0).upper() + "0" * (not arms)
            counted = [self.script()] if self.accept("_") else arms
            assert arms in ([], counted)
            self.expect("]")
            return call(name, *counted)
        if self.tokens[0] in INDEXED and self.tokens[1] == "_":
            name = INDEXED[self.tokens.pop(0)]
            self.expect("_")
            arm = self.script()
            return call(name, arm, *([] if name in ("gain", "regret") else self.arguments()))
        return None


def _arbitrary(*key):
    digest = sha256(repr(key).encode()).digest()
    return Fraction(int.from_bytes(digest[:3]) + 1, int.from_bytes(digest[3:6]) + 1)


def value(term):
    """Arithmetic is exact, and any other function is an arbitrary one of its arguments."""
    args = [value(arg) for arg in term.args]
    match term.op:
        case "number":
            return Fraction(term.name)
        case "add":
            return sum(args)
        case "neg":
            return -args[0]
        case "mul":
            return args[0] * args[1]
        case "div":
            return args[0] / args[1]
        case "pow" if args[1].denominator == 1 and abs(args[1]) <= 40:
            return args[0] ** args[1]
        case "call" if term.name == "sqrt":
            return _arbitrary("pow", "", args[0], Fraction(1, 2))
    return _arbitrary(term.op, term.name, *args)
