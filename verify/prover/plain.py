"""Evaluates a term at one point: exactly while it is rational, and as a ball from there on."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cache, lru_cache, partial, reduce
from typing import Any

from flint import arb, fmpq

from ..kernel.limits import MAX_EVALUATED_RANGE
from ..kernel.terms import GAP_SIGNS, RANGED, Relation, Term, parameters
from .numeric import FUNCTIONS, NAN, UNKNOWN, near_zero
from .series_estimates import series_estimate
from .workspace import count_work, keep_time

Number = Any  # fmpq or arb. NaN stands for no value
Evaluator = Callable[[Mapping[str, Number]], Number]
_TERMS_PER_WORK = 50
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
    if is_exact(value):
        return 0 if not value else 1 if value.p > 0 else -1
    return 1 if value > 0 else -1 if value < 0 else 0 if near_zero(value) else None


def whole(value: Number) -> int | None:
    if is_exact(value):
        return int(value.p) if value.q == 1 else None
    found = value.unique_fmpz() if value.rad() < 1e-20 else None
    return None if found is None else int(found)


def bounded(value: Number) -> Number:
    """A ball in place of a fraction that has grown too long."""
    return arb(value) if is_exact(value) and value.height_bits() > _EXACT_BITS else value


def sequence_key(name: str) -> str:
    """Where a point keeps a sequence, as a function of ints. An index may have the same name."""
    return f"{name}()"


def values_at(point: Mapping[str, Term]) -> dict[str, Number]:
    return {
        sequence_key(name) if term.op == "function" else name: evaluator(term)({})
        for name, term in point.items()
    }


class Tests:
    """Relations, to be tested at one point after another."""

    def __init__(self, relations: Iterable[Relation]) -> None:
        self.gaps = [(evaluator(each.gap), each.signs) for each in relations]

    def hold(self, point: Mapping[str, Number]) -> bool:
        for gap, signs in self.gaps:  # noqa: SIM110 - a generator would double the time
            if sign(gap(point)) not in signs:
                return False
        return True

    def break_at(self, point: Mapping[str, Number]) -> bool:
        """Whether one looks false or undefined."""
        for gap, signs in self.gaps:
            found = sign(value := gap(point))
            if found not in signs and (found is not None or not value.is_finite()):
                return True
        return False

    def hold_exactly(self, point: Mapping[str, Number]) -> bool:
        for gap, signs in self.gaps:
            if not is_exact(value := gap(point)) or sign(value) not in signs:
                return False
        return True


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
        case "sequence", _:
            key = sequence_key(name)
            return lambda point: _entry(point[key], [whole(part(point)) for part in parts])
        case "function", _:
            names, body = parameters(term)
            return lambda point: cache(partial(_applied, names, evaluator(body), point))
        case "if", _:
            return partial(_chosen, name, parts)
        case "iterate", _:
            return partial(_iterated, name, parts)
        case "series", _:
            return partial(_series, name, parts)
        case op, _ if op in RANGED:
            return partial(_ranged, term, parts)
    return lambda _: NAN


def _entry(sequence: Callable[..., Number], indices: list[int | None]) -> Number:
    return NAN if None in indices else sequence(*indices)


def _applied(names: list[str], body: Evaluator, point: Mapping[str, Number], *at: int) -> Number:
    return body({**point, **dict(zip(names, map(fmpq, at), strict=True))})


def _chosen(op: str, parts: list[Evaluator], point: Mapping[str, Number]) -> Number:
    left, right, then, otherwise = parts
    found = sign(right(point) - left(point) if "<" in op else left(point) - right(point))
    return UNKNOWN if found is None else (then if found in GAP_SIGNS[op] else otherwise)(point)


def _iterated(name: str, parts: list[Evaluator], point: Mapping[str, Number]) -> Number:
    first, steps, body = parts
    if (count := whole(steps(point))) is None or count > MAX_EVALUATED_RANGE:
        return UNKNOWN
    keep_time()
    inner = {**point, name: first(point)}
    for _ in range(count):
        inner[name] = bounded(body(inner))
    return inner[name]


def _series(name: str, parts: list[Evaluator], point: Mapping[str, Number]) -> Number:
    if (start := whole(parts[0](point))) is None:
        return NAN
    keep_time()
    return series_estimate(partial(_applied, [name], parts[1], point), start)


def _ranged(term: Term, parts: list[Evaluator], point: Mapping[str, Number]) -> Number:
    op, name, body = term.op, term.name, parts[2]
    start, end = whole(parts[0](point)), whole(parts[1](point))
    if start is None or end is None:
        return UNKNOWN
    if end < start:
        return {"sum": fmpq(0), "prod": fmpq(1)}.get(op, NAN)
    if name not in term.args[2].variables:
        count, value = fmpq(end - start + 1), body(point)
        return count * value if op == "sum" else _power(value, count) if op == "prod" else value
    if end - start >= MAX_EVALUATED_RANGE:
        return UNKNOWN
    count_work((end - start) // _TERMS_PER_WORK)
    inner, values = dict(point), []
    for index in range(start, end + 1):
        inner[name] = fmpq(index)
        values.append(body(inner))
    return reduce(_JOINS[op], values)


_JOINS: dict[str, Callable[[Number, Number], Number]] = {
    "sum": lambda x, y: bounded(x + y),
    "prod": lambda x, y: bounded(x * y),
    "maximum": lambda x, y: _call("max", [x, y]),
    "minimum": lambda x, y: _call("min", [x, y]),
}


def _quotient(top: Number, bottom: Number) -> Number:
    return top / bottom if bottom != 0 else NAN


def _power(base: Number, exponent: Number) -> Number:
    if is_exact(base) and is_exact(exponent) and base == 1:
        return base
    if is_exact(base) and is_exact(exponent) and exponent.q == 1:
        power = int(exponent.p)
        if abs(power) * base.height_bits() <= _EXACT_BITS:
            return base**power if power >= 0 or base != 0 else NAN
    return FUNCTIONS["pow"](arb(base), arb(exponent))


def _call(function: str, args: list[Number]) -> Number:
    if function in _RATIONAL and all(map(is_exact, args)):
        return _RATIONAL[function](*args)
    if function == "sqrt" and is_exact(x := args[0]) and x.p.is_square() and x.q.is_square():
        return fmpq(x.p.isqrt(), x.q.isqrt())
    return FUNCTIONS[function](*map(arb, args))
