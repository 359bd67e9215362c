"""Terms and relations, exactly as written: nothing here simplifies."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import count
from threading import RLock
from typing import NamedTuple
from weakref import WeakValueDictionary

from .errors import Malformed, Rejected, TooLarge
from .limits import MAX_LITERAL_DIGITS, MAX_TERM_DEPTH, MAX_TERM_SIZE, MAX_TERM_VARIABLES
from .memo import forget, remembered

RANGED = ("sum", "prod", "maximum", "minimum")
QUANTIFIERS = ("for", "for real")
BINDERS = frozenset([*RANGED, *QUANTIFIERS, "series", "converges", "iterate", "function"])
_TERMS: WeakValueDictionary[tuple[str, tuple[Term, ...], str], Term] = WeakValueDictionary()
_NONE: frozenset[tuple[str, int]] = frozenset()
_ADDING = RLock()
_MADE = count(1)
# One remembered result can hold a whole large term, so their number alone does not bound memory.
_TERMS_BETWEEN_FORGETTING = 100_000
_TOO_MANY_DIGITS = 10**MAX_LITERAL_DIGITS


class Term:
    """An immutable expression tree. Equal trees are one object, so comparing them is instant.

    op                   args            name
    number               ()              the unsigned decimal literal
    variable             ()              its name
    add                  two or more     (a - b is a + (-b))
    neg, mul, div, pow   one or two
    call                 the arguments   the function
    sequence             the arguments   the sequence
    if                   two sides, then two branches; its name is the relation between the sides

    A binder's name is its index, which is bound in its last argument, the body.

    sum, prod, maximum, minimum   the first and the last index, body
    series, converges             the first index, body
    iterate                       the first value, the number of steps, body
    for, for real                 body; see `for_all`
    function                      body; the value of a sequence, never a part of another term
    """

    __slots__ = (
        *("__weakref__", "args", "depth", "is_total", "name", "op"),
        *("outer", "sequences", "size", "value", "variables"),
    )
    op: str
    args: tuple[Term, ...]
    outer: tuple[Term, ...]  # the arguments but for a body or branches, which may go unevaluated
    name: str
    value: Fraction  # only a number has one
    variables: frozenset[str]  # the free ones
    sequences: frozenset[tuple[str, int]]  # each with its number of arguments
    depth: int
    size: int  # the number of parts; a long name or number counts as several
    is_total: bool  # a polynomial to the letter, and so defined everywhere

    @remembered
    def __new__(cls, op: str, args: tuple[Term, ...] = (), name: str = "") -> Term:
        if (known := _TERMS.get((op, args, name))) is not None:
            return known
        if next(_MADE) % _TERMS_BETWEEN_FORGETTING == 0:
            forget()
        term = object.__new__(cls)
        term.op, term.args, term.name = op, args, name
        term._measure()
        with _ADDING:
            return _TERMS.setdefault((op, args, name), term)

    def _measure(self) -> None:
        op, args, name = self.op, self.args, self.name
        depth, size, sequences = 0, 1 + len(name) // 40, _NONE
        variables = frozenset([name] if op == "variable" else ())
        is_total = op in _POLYNOMIAL or (op == "pow" and _is_small(args[1]))
        for arg in args:
            size += arg.size
            is_total = is_total and arg.is_total
            if arg.depth > depth:
                depth = arg.depth
            if not variables >= arg.variables:
                variables = variables | arg.variables if variables else arg.variables
            if arg.sequences:
                sequences |= arg.sequences
        self.outer = args
        if op == "number":
            self.value = Fraction(int(name) if name.isdigit() else name)
            size += bit_size(self.value) // 500
        elif op == "sequence":
            sequences |= {(name, len(args))}
        elif op == "if":
            self.outer = args[:2]
        elif op in BINDERS:
            self.outer = args[:-1]
            variables = (args[-1].variables - {name}).union(*[arg.variables for arg in self.outer])
        self.depth, self.size, self.is_total = depth + 1, size, is_total
        self.variables, self.sequences = variables, sequences
        if self.depth > MAX_TERM_DEPTH:
            raise TooLarge(f"an expression is nested deeper than the limit of {MAX_TERM_DEPTH}")
        if self.size > MAX_TERM_SIZE:
            raise TooLarge(f"an expression has more than the limit of {MAX_TERM_SIZE:,} parts")
        if len(self.variables) + len(self.sequences) > MAX_TERM_VARIABLES:
            raise TooLarge(f"an expression has more than the limit of {MAX_TERM_VARIABLES} names")

    def __reduce__(self) -> tuple[type[Term], tuple[str, tuple[Term, ...], str]]:
        # A copy must go through `__new__`, to stay equal to its original.
        return Term, (self.op, self.args, self.name)

    def __add__(self, other: Term) -> Term:
        return Term("add", (*self.args, other) if self.op == "add" else (self, other))

    def __sub__(self, other: Term) -> Term:
        return self + -other

    def __neg__(self) -> Term:
        return Term("neg", (self,))

    def __mul__(self, other: Term) -> Term:
        return Term("mul", (self, other))

    def __truediv__(self, other: Term) -> Term:
        return Term("div", (self, other))

    def __pow__(self, other: Term) -> Term:
        return Term("pow", (self, other))

    @remembered
    def __repr__(self) -> str:
        """Text that parses back to this very tree."""
        match self.op, self.args:
            case "add", (first, *rest):
                head = repr(first) if first.op == "neg" else _bracket(first, PRODUCT)
                return head + "".join(
                    f" - {_bracket(arg.args[0], PRODUCT)}"
                    if arg.op == "neg"
                    else f" + {_bracket(arg, PRODUCT)}"
                    for arg in rest
                )
            case "neg", (inner,):
                return f"-{_bracket(inner, PRODUCT)}"
            case "mul" | "div", (left, right):
                sign = "*" if self.op == "mul" else "/"
                return f"{_bracket(left, PRODUCT)}{sign}{_bracket(right, POWER)}"
            case "pow", (base, exponent):
                return f"{_bracket(base, ATOM)}^{_bracket(exponent, ATOM)}"
            case "call" | "sequence", args if self.name != "pi":
                return f"{self.name}({', '.join(map(repr, args))})"
            case "if", (left, right, then, otherwise):
                return f"if({left} {self.name} {right}, {then}, {otherwise})"
            case "iterate", (first, steps, body):
                return f"iterate({self.name} = {first}, {steps}, {body})"
            case "series" | "converges", (start, body):
                head = "sum" if self.op == "series" else self.op
                return f"{head}({self.name} = {start}..inf, {body})"
            case op, (start, end, body) if op in RANGED:
                return f"{op.removesuffix('imum')}({self.name} = {start}..{end}, {body})"
            case op, (body,) if op in BINDERS:
                return f"({op} {self.name}: {body})"  # for messages only
        return self.name

    def substitute(self, values: Mapping[str, Term]) -> Term:
        """Replace free variables and sequences, all at once. No index captures a variable."""
        if self.variables.isdisjoint(values) and not (
            self.sequences and any(name in values for name, _ in self.sequences)
        ):
            return self
        if self.op == "variable":
            return self if values[self.name].op == "function" else values[self.name]
        if self.op == "sequence" and self.name in values and values[self.name].op == "function":
            return self._applied(values)
        if self.op not in BINDERS:
            args, size = [], 0
            for arg in self.args:
                args.append(arg.substitute(values))
                if (size := size + args[-1].size) > MAX_TERM_SIZE:
                    break  # `Term` refuses these already, and each entry of a sequence is dear
            return Term(self.op, tuple(args), self.name)
        index, body = self.name, self.args[-1]
        inner = {name: values[name] for name in body.names - {index} if name in values}
        if any(index in value.names for value in inner.values()):
            index = unused_name(index, body.names.union(*[each.names for each in inner.values()]))
            inner[self.name] = variable(index)
        outer = [arg.substitute(values) for arg in self.outer]
        return Term(self.op, (*outer, body.substitute(inner)), index)

    def _applied(self, values: Mapping[str, Term]) -> Term:
        """The value may ignore an argument, so one that can be undefined is kept, times 0."""
        value, args = values[self.name], [arg.substitute(values) for arg in self.args]
        if len(parameters(value)[0]) != len(args):
            raise Rejected(f"the value of {self.name} must take {len(args)} argument(s)")
        for arg in args:
            value = value.body_at(arg)
        for written, arg in zip(self.args, args, strict=True):
            if any(part.op not in _POLYNOMIAL for part in written.subterms()):
                value = Term("add", (value, ZERO * arg))
        return value

    @property
    def names(self) -> frozenset[str]:
        """Its free variables and its sequences."""
        return self.variables.union([name for name, _ in self.sequences])

    def replace(self, old: Term, new: Term) -> Term:
        """Replace each part that is `old` to the letter."""
        if self == old:
            return new
        if self.size <= old.size:
            return self
        outer = [arg.replace(old, new) for arg in self.outer]
        return Term(self.op, (*outer, *self.args[len(outer) :]), self.name)

    @remembered
    def body_at(self, index: Term) -> Term:
        """The body of a binder at one value of its index."""
        return self.args[-1].substitute({self.name: index})

    def anonymous(self) -> Term:
        """The same term for all ways of naming its indices."""
        if self.op not in BINDERS:
            return Term(self.op, tuple([arg.anonymous() for arg in self.args]), self.name)
        # No text can spell this name, and no inner binder shares it.
        index = variable(f"#{self.args[-1].depth}")
        args = [arg.anonymous() for arg in (*self.outer, self.body_at(index))]
        return Term(self.op, tuple(args), index.name)

    def subterms(self) -> tuple[Term, ...]:
        """Every part, inner ones first. Bodies and branches are not entered."""
        outer_first, waiting = [], [self]
        while waiting:
            outer_first.append(term := waiting.pop())
            waiting += term.outer
        return tuple(outer_first[::-1])


_POLYNOMIAL = ("number", "variable", "add", "neg", "mul")
# How tightly a term binds. Every printer takes its brackets from this table.
SUM, PRODUCT, POWER, ATOM = range(4)
PRECEDENCE = {"add": SUM, "neg": SUM, "mul": PRODUCT, "div": PRODUCT, "pow": POWER}


def _is_small(exponent: Term) -> bool:
    return exponent.op == "number" and exponent.name.isdigit() and len(exponent.name) <= 2


def _bracket(term: Term, level: int) -> str:
    return f"({term!r})" if PRECEDENCE.get(term.op, ATOM) < level else repr(term)


def bit_size(value: int | Fraction) -> int:
    if type(value) is int:
        return value.bit_length()
    top, bottom = value.as_integer_ratio()
    return (abs(top) | bottom).bit_length()


def variable(name: str) -> Term:
    return Term("variable", (), name)


def call(function: str, *args: Term) -> Term:
    return Term("call", args, function)


def function(names: Sequence[str], body: Term) -> Term:
    """The value of a sequence: a term in its arguments."""
    for name in reversed(names):
        body = Term("function", (body,), name)
    return body


def parameters(value: Term) -> tuple[list[str], Term]:
    """The inverse of `function`. The value of a variable has no parameters."""
    names = []
    while value.op == "function":
        names.append(value.name)
        value = value.args[0]
    return names, value


def unused_name(name: str, taken: frozenset[str]) -> str:
    numbered = (f"{name}{position or ''}" for position in count())
    return next(each for each in numbered if each not in taken)


def number(value: int | Fraction) -> Term:
    top, bottom = value.numerator, value.denominator
    size = _natural(abs(top)) if bottom == 1 else _natural(abs(top)) / _natural(bottom)
    return -size if top < 0 else size


@remembered
def _natural(value: int) -> Term:
    if value >= _TOO_MANY_DIGITS:
        raise TooLarge(f"a number has more than the limit of {MAX_LITERAL_DIGITS:,} digits")
    return Term("number", (), str(value))


ZERO, ONE, TWO = number(0), number(1), number(2)

Signs = frozenset[int]
GAP_SIGNS: dict[str, Signs] = {
    "<": frozenset([1]),
    ">": frozenset([1]),
    "<=": frozenset([0, 1]),
    ">=": frozenset([0, 1]),
    "=": frozenset([0]),
    "!=": frozenset([-1, 1]),
}
_NEGATION = {"<": ">=", ">=": "<", ">": "<=", "<=": ">", "=": "!=", "!=": "="}


class Relation(NamedTuple):
    left: Term
    op: str
    right: Term

    def __repr__(self) -> str:
        if not self.is_general:
            return f"{self.left} {self.op} {self.right}"
        _, guards, body = opened(self, index := variable(self.left.name))
        before = f"{guards[0].left} {guards[0].op} " if len(guards) == 2 else ""
        return f"{self.left.op} {before}{guards[-1] if guards else index}: {body}"

    @property
    def is_general(self) -> bool:
        return self.left.op in QUANTIFIERS and self.op == ">" and self.right == ZERO

    @property
    @remembered
    def gap(self) -> Term:
        """The larger side minus the smaller; for = and !=, left minus right."""
        high, low = (self.right, self.left) if "<" in self.op else (self.left, self.right)
        return high if low == ZERO else Term("add", (high, -low))

    @property
    def signs(self) -> Signs:
        """The relation holds exactly when its gap has one of these signs."""
        return GAP_SIGNS[self.op]

    @property
    def variables(self) -> frozenset[str]:
        return self.left.variables | self.right.variables

    def negated(self) -> Relation:
        return Relation(self.left, _NEGATION[self.op], self.right)

    def substitute(self, values: Mapping[str, Term]) -> Relation:
        return Relation(self.left.substitute(values), self.op, self.right.substitute(values))

    def rewritten(self, equation: Relation) -> Relation:
        old, _, new = equation
        return Relation(self.left.replace(old, new), self.op, self.right.replace(old, new))


class Opened(NamedTuple):
    integer: bool
    guards: tuple[Relation, ...]
    body: Relation


def for_all(
    name: str, guards: Sequence[Relation], body: Relation, integer: bool = True
) -> Relation:
    """A general relation: `G > 0`, where the term G is 1 if it is true, and otherwise 0.

    The guards are none, `k op b`, or `a op k` and `k op b`, so that the result can be written.
    """
    sides = [side for guard in guards for side in (guard.left, guard.right)]
    shape = [each == variable(name) if name in each.variables else None for each in sides]
    if shape not in ([], [True, None], [None, True, True, None]):
        raise Malformed(f"the range of {name} must bound it by terms that do not mention it")
    test = body.left if body.is_general else Term("if", (body.left, body.right, ONE, ZERO), body.op)
    for left, op, right in reversed(guards):
        test = Term("if", (left, right, test, ONE), op)
    return Relation(Term("for" if integer else "for real", (test,), name), ">", ZERO)


@remembered
def opened(general: Relation, index: Term) -> Opened:
    """A general relation at one value of its first index."""
    if not general.is_general:
        raise Rejected(f"{general} does not start with for")
    test, guards = general.left.body_at(index), []
    while test.op == "if" and test.args[3] == ONE:
        guards.append(condition(test))
        test = test.args[2]
    body = condition(test) if test.op == "if" else Relation(test, ">", ZERO)
    return Opened(general.left.op == "for", tuple(guards), body)


def condition(choice: Term) -> Relation:
    """That of an `if`."""
    return Relation(choice.args[0], choice.name, choice.args[1])


class Statement(NamedTuple):
    """For all values of its variables that meet the hypotheses, each claim is defined and true."""

    integers: frozenset[str]
    hypotheses: tuple[Relation, ...]
    claims: tuple[Relation, ...]

    @property
    @remembered
    def variables(self) -> frozenset[str]:
        return frozenset().union(*[each.variables for each in self.hypotheses + self.claims])

    @property
    def sequences(self) -> dict[str, int]:
        """The number of arguments of each."""
        found: set[tuple[str, int]] = set()
        arities: dict[str, int] = {}
        for left, _, right in self.hypotheses + self.claims:
            if left.sequences or right.sequences:
                found |= left.sequences | right.sequences
        for name, arity in sorted(found):
            if arities.setdefault(name, arity) != arity:
                raise Malformed(f"{name} has {arities[name]} argument(s), and elsewhere {arity}")
        return arities

    def substitute(self, values: Mapping[str, Term]) -> Statement:
        return self._replace(
            hypotheses=tuple([each.substitute(values) for each in self.hypotheses]),
            claims=tuple([each.substitute(values) for each in self.claims]),
        )
