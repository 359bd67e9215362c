"""Terms as SymPy expressions, and back."""

from fractions import Fraction
from functools import reduce
from operator import mul
from typing import Any

import sympy

from ...kernel.errors import Rejected, TooLarge
from ...kernel.limits import MAX_NUMBER_BITS
from ...kernel.terms import ONE, Term, call, number, variable
from ..polynomials import total

Expression = Any  # SymPy has no type annotations
_FUNCTIONS = {
    "log": sympy.log,
    "exp": sympy.exp,
    "abs": sympy.Abs,
    "floor": sympy.floor,
    "ceil": sympy.ceiling,
    "min": sympy.Min,
    "max": sympy.Max,
}
_NAMES = {function: name for name, function in _FUNCTIONS.items()}


class Translator:
    def __init__(self, integers: frozenset[str]) -> None:
        self.integers = integers

    def symbol(self, name: str, whole: bool = False) -> Expression:
        if whole or name in self.integers or name.startswith("#"):
            return sympy.Symbol(name, integer=True)
        return sympy.Symbol(name, real=True)

    def expression(self, term: Term) -> Expression:
        if term.op in ("sum", "prod", "series"):
            index = f"#index{term.depth}"
            limits = [*map(self.expression, term.outer), sympy.oo][:2]
            body = self.expression(term.body_at(variable(index)))
            kind = sympy.Product if term.op == "prod" else sympy.Sum
            return kind(body, (self.symbol(index), *limits))
        args = list(map(self.expression, term.outer))
        match term.name if term.op == "call" else term.op, args:
            case "number", _:
                return sympy.Rational(*term.value.as_integer_ratio())
            case "variable", _:
                return self.symbol(term.name)
            case "sequence", _:
                return sympy.Function(term.name)(*args)
            case "add", _:
                return sympy.Add(*args)
            case "neg", [inner]:
                return -inner
            case "mul", [left, right]:
                return left * right
            case "div", [left, right]:
                return left / right
            case "pow", [base, exponent]:
                if exponent.is_number and abs(exponent) > MAX_NUMBER_BITS:
                    raise TooLarge("a power is too large to work with")
                return base**exponent
            case "sqrt", [inner]:
                return sympy.sqrt(inner)
            case "log2", [inner]:
                return sympy.log(inner, 2)
            case "kl", [p, q]:
                return p * sympy.log(p / q) + (1 - p) * sympy.log((1 - p) / (1 - q))
            case "pi", _:
                return sympy.pi
            case name, _ if name in _FUNCTIONS:
                return _FUNCTIONS[name](*args)
        raise Rejected(f"{term} has no counterpart in SymPy")

    def term(self, expression: Expression) -> Term:
        """Raises `Rejected` for a sum, a complex number, or a function that a claim cannot name."""
        if expression.is_Rational:
            return number(Fraction(int(expression.p), int(expression.q)))
        if expression.is_Symbol and not expression.is_Dummy and expression.name.isidentifier():
            return variable(expression.name)
        if expression in (sympy.pi, sympy.E):
            return call("pi") if expression == sympy.pi else call("exp", ONE)
        if expression.is_Add:
            parts = map(self.term, expression.as_ordered_terms())
            return total(sorted(parts, key=lambda each: each.op == "neg"))
        if expression.is_Mul or (expression.is_Pow and expression.exp.is_negative):
            return self._product(expression)
        if expression.is_Pow:
            base, exponent = map(self.term, expression.args)
            return call("sqrt", base) if expression.exp == sympy.S.Half else base**exponent
        if isinstance(expression, sympy.core.function.AppliedUndef):
            return Term("sequence", tuple(map(self.term, expression.args)), expression.name)
        if name := _NAMES.get(expression.func):
            first, *rest = map(self.term, expression.args)
            return reduce(lambda a, b: call(name, a, b), rest, first) if rest else call(name, first)
        raise Rejected("it is no closed form")

    def _product(self, expression: Expression) -> Term:
        scale, rest = expression.as_coeff_Mul(rational=True)
        sides = [[number(int(n))] if n != 1 else [] for n in (abs(scale.p), scale.q)]
        for factor in rest.as_ordered_factors():
            base, power = factor.as_base_exp()
            if scale < 0 and power == -1 and base.is_Add and base.as_coeff_Add()[0] < 0:
                scale, factor = -scale, 1 / -base  # b/(1 - q), not -b/(q - 1)
            if factor.is_Pow and factor.exp.as_coeff_Mul()[0] < 0:
                sides[1].append(self.term(factor.base**-factor.exp))
            else:
                sides[0].append(self.term(factor))
        top, bottom = (reduce(mul, side) if side else ONE for side in sides)
        whole = top if bottom == ONE else top / bottom
        return -whole if scale < 0 else whole
