"""Terms in Coq's syntax: as real numbers for the theorem, and as data for the proved checker."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from decimal import Decimal

from ..kernel.limits import MAX_SEQUENCE_ARGUMENTS
from ..kernel.terms import (
    ATOM,
    BINDERS,
    POWER,
    PRECEDENCE,
    PRODUCT,
    SUM,
    ZERO,
    Relation,
    Term,
    parameters,
)

# The grammar's name: the function on reals, and the constructor of its term.
_FUNCTIONS = {
    "pi": ("PI", "Pi"),
    "sqrt": ("sqrt", "Un Sqrt"),
    "log": ("ln", "Un Log"),
    "log2": ("log2", "Un Log2"),
    "exp": ("exp", "Un Exp"),
    "abs": ("Rabs", "Un Abs"),
    "floor": ("floor", "Un Floor"),
    "ceil": ("ceil", "Un Ceil"),
    "min": ("Rmin", "Bin Min"),
    "max": ("Rmax", "Bin Max"),
    "kl": ("kl", "Bin Kl"),
}
# The same for binders. Those that an author cannot write have no function.
_BINDERS = {
    "sum": ("sum", "Sum"),
    "prod": ("product", "Product"),
    "maximum": ("maximum", "Maximum"),
    "minimum": ("minimum", "Minimum"),
    "series": ("series", "Series"),
    "converges": ("converges", "Converges"),
    "iterate": ("", "Iterate"),
    "for": ("", "All"),
    "for real": ("", "AllReal"),
}
ORDERS = {
    "<": "Less",
    "<=": "AtMost",
    "=": "Equal",
    ">=": "AtLeast",
    ">": "Greater",
    "!=": "Unequal",
}
# Coq's keywords, the words that a statement uses, and those that an audit searches for.
RESERVED = frozenset(
    [
        *["_", "as", "at", "by", "cofix", "else", "end", "exists", "exists2", "fix", "for"],
        *["forall", "fun", "if", "in", "let", "match", "mod", "return", "then", "using", "where"],
        *["with", "Axiom", "CoFixpoint", "Definition", "Fixpoint", "Hypothesis", "Parameter"],
        *["Prop", "SProp", "Set", "Theorem", "Type", "Variable", "Admitted", "admit"],
        *["try_", "or_else", "then_by", "need", "each", "from", "to", "past"],
        *["real", "integer", "in_model", "True"],
        *["power_defined", "kl_defined", *[real for real, _ in _BINDERS.values() if real]],
        *[real for real, _ in _FUNCTIONS.values()],
    ]
)
_ARGUMENT = ATOM + 1  # in Coq a call, too, needs brackets as the argument of another


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def listed(items: Iterable[str]) -> str:
    return f"[{'; '.join(items)}]"


def identifier(name: str) -> str:
    """No name in the grammar has a prime, so adding one cannot cause a clash."""
    return f"{name}'" if name in RESERVED else name


def positional(literal: str) -> str:
    return format(Decimal(literal), "f")


class _Printer(ABC):
    """Brackets keep the tree exactly as it is."""

    inner_addition = ""  # marks each + and - of a run but the last

    @abstractmethod
    def leaf(self, term: Term) -> str:
        """Any term but + - * / and ^."""

    def __call__(self, term: Term, level: int = SUM) -> str:
        match term.op, term.args:
            case "add", (first, *rest):
                text = self(first, SUM if first.op == "neg" else PRODUCT)
                for position, arg in enumerate(rest, 1):
                    sign, part = ("-", arg.args[0]) if arg.op == "neg" else ("+", arg)
                    mark = self.inner_addition * (position < len(rest))
                    text += f" {sign}{mark} {self(part, PRODUCT)}"
            case "neg", (inner,):
                # Coq would read -2 as one literal.
                text = f"-({self(inner)})" if inner.op == "number" else f"- {self(inner, ATOM)}"
            case "mul" | "div", (left, right):
                sign = "*" if term.op == "mul" else "/"
                text = f"{self(left, PRODUCT)} {sign} {self(right, POWER)}"
            case "pow", (base, exponent):
                text = f"{self.argument(base)} ^ {self.argument(exponent)}"
            case _:
                text = self.leaf(term)
        own = PRECEDENCE.get(term.op, ATOM if " " in text else _ARGUMENT)
        return f"({text})" if own < level else text

    def argument(self, term: Term) -> str:
        return self(term, _ARGUMENT)

    def applied(self, head: str, args: Iterable[Term]) -> str:
        return " ".join([head, *map(self.argument, args)])

    def relation(self, relation: Relation) -> str:
        return f"{self(relation.left)} {relation.op.replace('!=', '<>')} {self(relation.right)}"


class Reals(_Printer):
    def leaf(self, term: Term) -> str:
        if term.op == "number":
            return positional(term.name)
        if term.op in BINDERS:
            head = self.applied(_BINDERS[term.op][0], term.outer)
            return f"{head} (fun {identifier(term.name)} => {self(term.args[-1])})"
        if term.op == "call" and term.name in _FUNCTIONS:
            return self.applied(_FUNCTIONS[term.name][0], term.args)
        return self.applied(identifier(term.name), term.args)


class Names:
    """Numbers the variables, the sequences and the model's symbols, as they are met."""

    def __init__(self, whole: frozenset[str]) -> None:
        self.whole = whole  # the symbols and rigid names that are integers
        self.sequences: dict[str, int] = {}
        self.variables: dict[str, int] = {}
        self.symbols: dict[bool, list[str]] = {False: [], True: []}  # by whether they are integers

    def number(self, name: str) -> int:
        return self.variables.setdefault(name, len(self.variables))

    def variable(self, name: str) -> str:
        self.number(name)
        return f"v'{name}"

    def sequence(self, name: str) -> int:
        return self.sequences.setdefault(name, len(self.sequences) + 1)

    def symbol(self, name: str) -> str:
        if name not in (table := self.symbols[name in self.whole]):
            table.append(name)
        return f"m'{name}"

    def definitions(self) -> list[str]:
        return [f"Notation v'{name} := (Var {n})." for name, n in self.variables.items()] + [
            f"Notation m'{name} := (Bin (Symbol {str(whole).lower()} {n}))."
            for whole, table in self.symbols.items()
            for n, name in enumerate(table, 1)
        ]


class Data(_Printer):
    """A rigid name is a constant of the model, so that no rule can vary it."""

    inner_addition = ":"

    def __init__(self, names: Names, rigid: frozenset[str] = frozenset()) -> None:
        self.names, self.rigid = names, rigid

    def leaf(self, term: Term) -> str:
        if term.op == "number":
            whole, _, decimals = positional(term.name).partition(".")
            digits = (whole + decimals).lstrip("0") or "0"
            return f"Num ({digits} # 1{'0' * len(decimals)})" if decimals else digits
        if term.op in BINDERS:
            head = f"Over {_BINDERS[term.op][1]} {self.names.variable(term.name)}"
            head = self.applied(head, _padded(term.outer, 2))
            return Data(self.names, self.rigid - {term.name}).applied(head, term.args[-1:])
        if term.op == "if":
            return self.applied(f"Quad (If {ORDERS[term.name]})", term.args)
        if term.op == "sequence":
            head = f"Quad (Entry {self.names.sequence(term.name)})"
            return self.applied(head, _padded(term.args, MAX_SEQUENCE_ARGUMENTS))
        if term.op == "variable" and term.name not in self.rigid:
            return self.names.variable(term.name)
        if term.op == "call" and term.name in _FUNCTIONS:
            return self.applied(_FUNCTIONS[term.name][1], term.args)
        return self.applied(self.names.symbol(term.name), _padded(term.args, 2))

    def sequence_values(self, values: Mapping[str, Term]) -> str:
        """Those of the values that belong to sequences."""
        rows = []
        for name, value in sorted(values.items()):
            arguments, body = parameters(value)
            if arguments:
                head = f"Taking {listed(map(self.names.variable, arguments))}"
                taking = Data(self.names, self.rigid.difference(arguments)).applied(head, [body])
                rows.append(f"({self.names.sequence(name)}%positive, {taking})")
        return listed(rows)


def _padded(args: tuple[Term, ...], length: int) -> list[Term]:
    return [*args, *[ZERO] * (length - len(args))]
