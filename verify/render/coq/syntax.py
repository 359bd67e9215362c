"""Terms in Coq's syntax: as real numbers for the theorem, and as data for the proved checker."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from decimal import Decimal

from ...kernel.domains import successor
from ...kernel.model import INTEGER_SYMBOLS
from ...kernel.terms import BINDERS, Relation, Term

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
# Coq's keywords, the words that a statement uses, and those that an audit searches for.
RESERVED = frozenset(
    [
        *["_", "as", "at", "by", "cofix", "else", "end", "exists", "exists2", "fix", "for"],
        *["forall", "fun", "if", "in", "let", "match", "mod", "return", "then", "using", "where"],
        *["with", "Axiom", "CoFixpoint", "Definition", "Fixpoint", "Hypothesis", "Parameter"],
        *["Prop", "SProp", "Set", "Theorem", "Type", "Variable", "Admitted", "admit"],
        *["try_", "or_else", "then_by", "need", "real", "integer", "in_model", "True"],
        *["power_defined", "kl_defined", *BINDERS],
        *[real for real, _ in _FUNCTIONS.values()],
    ]
)
_SUM, _PRODUCT, _POWER, _CALL, _ATOM = range(5)
_LEVELS = {"add": _SUM, "neg": _SUM, "mul": _PRODUCT, "div": _PRODUCT, "pow": _POWER}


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
        """A number, a variable, a call, a sum or a maximum."""

    def __call__(self, term: Term, level: int = _SUM) -> str:
        match term.op, term.args:
            case "add", (first, *rest):
                text = self(first, _SUM if first.op == "neg" else _PRODUCT)
                for position, arg in enumerate(rest, 1):
                    sign, part = ("-", arg.args[0]) if arg.op == "neg" else ("+", arg)
                    mark = self.inner_addition * (position < len(rest))
                    text += f" {sign}{mark} {self(part, _PRODUCT)}"
            case "neg", (inner,):
                # Coq would read -2 as one literal.
                text = f"-({self(inner)})" if inner.op == "number" else f"- {self(inner, _CALL)}"
            case "mul" | "div", (left, right):
                sign = "*" if term.op == "mul" else "/"
                text = f"{self(left, _PRODUCT)} {sign} {self(right, _POWER)}"
            case "pow", (base, exponent):
                text = f"{self.argument(base)} ^ {self.argument(exponent)}"
            case _:
                text = self.leaf(term)
        own = _LEVELS.get(term.op, _CALL if " " in text else _ATOM)
        return f"({text})" if own < level else text

    def argument(self, term: Term) -> str:
        return self(term, _ATOM)

    def applied(self, head: str, args: Iterable[Term]) -> str:
        return " ".join([head, *map(self.argument, args)])

    def relation(self, relation: Relation) -> str:
        return f"{self(relation.left)} {relation.op.replace('!=', '<>')} {self(relation.right)}"


class Reals(_Printer):
    def leaf(self, term: Term) -> str:
        if term.op == "number":
            return positional(term.name)
        if term.op in BINDERS:
            limit, body = successor(term.args[1]), term.args[2]
            return f"{term.op} {self.argument(limit)} (fun {identifier(term.name)} => {self(body)})"
        if term.op == "call" and term.name in _FUNCTIONS:
            return self.applied(_FUNCTIONS[term.name][0], term.args)
        return self.applied(identifier(term.name), term.args)


class Names:
    """Numbers the variables and the model's symbols, as they are met."""

    def __init__(self, rigid_integers: frozenset[str]) -> None:
        self.whole = rigid_integers | INTEGER_SYMBOLS
        self.variables: dict[str, int] = {}
        self.symbols: dict[bool, list[str]] = {False: [], True: []}  # by whether they are integers

    def number(self, name: str) -> int:
        return self.variables.setdefault(name, len(self.variables))

    def variable(self, name: str) -> str:
        self.number(name)
        return f"v'{name}"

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
            limit, body = successor(term.args[1]), term.args[2]
            head = f"Over {term.op.title()} {self.names.variable(term.name)} {self.argument(limit)}"
            return Data(self.names, self.rigid - {term.name}).applied(head, [body])
        if term.op == "variable" and term.name not in self.rigid:
            return self.names.variable(term.name)
        if term.op == "call" and term.name in _FUNCTIONS:
            return self.applied(_FUNCTIONS[term.name][1], term.args)
        return self.applied(self.names.symbol(term.name), term.args) + " 0" * (2 - len(term.args))
