"""The exact value of a formula."""

from collections.abc import Callable, Mapping
from fractions import Fraction

from ..kernel.terms import Term
from .quadratic import NotQuadratic, Quadratic
from .reals import Real, log, power, root


def evaluate(
    term: Term, values: Mapping[str, Real], sqrt: Callable[[Quadratic], Real] = root
) -> Real:
    """Raises `NotQuadratic` if the value is of no kind that `reals` has."""
    head = term.name if term.op == "call" else term.op
    match head, [evaluate(arg, values, sqrt) for arg in term.args]:
        case "number", _:
            return Quadratic.of(Fraction(term.name))
        case "variable", _:
            return values[term.name]
        case "add", [first, *rest]:
            return sum(rest, first)
        case "neg", [inner]:
            return -inner
        case "mul", [left, right]:
            return left * right
        case "div", [left, Quadratic() as right]:
            return left * (1 / right)
        case "sqrt", [Quadratic() as inner]:
            return sqrt(inner)
        case "log", [Quadratic() as inner]:
            return log(inner)
        case "kl", [Quadratic() as p, Quadratic() as q] if 0 < p < 1 and 0 < q < 1:
            return log(p / q) * p + log((1 - p) / (1 - q)) * (1 - p)
        case "pow", [Quadratic() as base, Quadratic() as exponent] if not exponent.surd:
            if exponent.bottom == 1:
                return power(base, int(exponent.whole))
            if exponent.bottom == 2 and isinstance(square_root := sqrt(base), Quadratic):
                return power(square_root, int(exponent.whole))
    raise NotQuadratic


def quadratic(term: Term, values: Mapping[str, Quadratic]) -> Quadratic:
    """The value as p + q*sqrt(n), with every root merged into that one."""
    value = evaluate(term, values, Quadratic.root)
    if not isinstance(value, Quadratic):
        raise NotQuadratic
    return value
