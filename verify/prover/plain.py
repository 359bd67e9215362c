"""Evaluates a term at one point: exactly while it is rational, and as a ball from there on."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import arb, fmpq

from ..kernel.terms import Relation, Term
from .numeric import FUNCTIONS, NAN, near_zero

Number = Any  # fmpq or arb. NaN stands for no value
Evaluator = Callable[[Mapping[str, Number]], Number]
_EXACT_BITS = 2_000
_RATIONAL: dict[str, Callable[..., Number]] = {
    "abs": abs,
    "min": min,
    "max": max,
    "floor": lambda x: fmpq(x.floor()),
    "ceil": lambda x: fmpq(x.ceil()),
}


def rational(value: Fraction | int) -> Number:
    return fmpq(*value.as_integer_ratio())


def is_exact(value: Number) -> bool:
    return type(value) is fmpq


def sign(value: Number) -> int | None:
    """None if there is no value, or the precision does not tell."""
    return (
        1 if value > 0 else -1 if value < 0 else 0 if is_exact(value) or near_zero(value) else None
    )


class Tests:
    """Relations, to be tested at one point after another."""

    def __init__(self, relations: Iterable[Relation]) -> None:
        self.gaps = [(evaluator(each.gap), each.signs) for each in relations]

    def hold(self, point: Mapping[str, Number]) -> bool:
        return all(sign(gap(point)) in signs for gap, signs in self.gaps)

    def break_at(self, point: Mapping[str, Number]) -> bool:
        """Whether one looks false or undefined."""
        for gap, signs in self.gaps:
            found = sign(value := gap(point))
            if found not in signs and (found is not None or not value.is_finite()):
                return True
        return False

    def are_exact(self, point: Mapping[str, Number]) -> bool:
        return all(is_exact(gap(point)) for gap, _ in self.gaps)


@lru_cache(1 << 14)
def evaluator(term: Term) -> Evaluator:
    name, parts = term.name, [evaluator(arg) for arg in term.args]
    match term.op, parts:
        case "variable", _:
            return lambda point: point[name]
        case "number", _:
            value = rational(term.value)
            return lambda _: value
        case "add", [first, second]:
            return lambda point: first(point) + second(point)
        case "add", _:
            return lambda point: sum([part(point) for part in parts])
        case "neg", [first]:
            return lambda point: -first(point)
        case "mul", [first, second]:
            return lambda point: first(point) * second(point)
        case "div", [first, second]:
            return lambda point: _quotient(first(point), second(point))
        case "pow", [first, second]:
            return lambda point: _power(first(point), second(point))
        case "call", _ if name in FUNCTIONS:
            return lambda point: _call(name, [part(point) for part in parts])
    return lambda _: NAN


def _quotient(top: Number, bottom: Number) -> Number:
    return top / bottom if bottom != 0 else NAN


def _power(base: Number, exponent: Number) -> Number:
    if is_exact(base) and is_exact(exponent) and exponent.q == 1:
        power = int(exponent.p)
        if abs(power) * base.height_bits() <= _EXACT_BITS:
            return base**power if power >= 0 or base != 0 else NAN
    return FUNCTIONS["pow"](arb(base), arb(exponent))


def _call(function: str, args: list[Number]) -> Number:
    if function in _RATIONAL and all(map(is_exact, args)):
        return _RATIONAL[function](*args)
    return FUNCTIONS[function](*map(arb, args))
