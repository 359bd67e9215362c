"""Writes a term as a person would. Its value stays the same wherever it was defined."""

from fractions import Fraction
from functools import lru_cache, reduce
from math import lcm
from operator import mul

from ..kernel.errors import TooLarge
from ..kernel.terms import ONE, TWO, ZERO, Term, number

_SHORT_DIVISOR, _SHORT_SUM, _LONG_NUMERATOR = 3, 6, 16  # parts of a term
_SHORT_DENOMINATOR, _LONG_DECIMAL = 100, 8
_SMALL_BASE = 20  # an author writes 34^2 for a reason
_SMALL = 10**6  # a larger number is left as it was built


def restacked(term: Term) -> Term:
    """For an author's formula: no fraction of a fraction, and nothing else changed."""
    return _rewritten(term, folding=False)


def tidy(term: Term) -> Term:
    """For one into which values were put: also no factor 1, no term 0 and no 2*3."""
    return _rewritten(term, folding=True)


def unrooted(term: Term) -> Term:
    """For one of the prover's: also no square of a root."""
    return tidy(_without_squared_roots(term))


def _without_squared_roots(term: Term) -> Term:
    args = tuple(map(_without_squared_roots, term.args))
    if term.op == "pow" and (args[0].op, args[0].name, args[1]) == ("call", "sqrt", TWO):
        return args[0].args[0]
    return Term(term.op, args, term.name)


@lru_cache(maxsize=8192)
def _rewritten(term: Term, folding: bool) -> Term:
    try:
        inner = Term(term.op, tuple(_rewritten(arg, folding) for arg in term.args), term.name)
        return _restack(_fold(inner) if folding else inner)
    except TooLarge:
        return term


def _restack(term: Term) -> Term:
    if term.op != "div":
        return term
    top, bottom = term.args
    if top.op == "div":
        return top.args[0] / (top.args[1] * bottom)
    if top.op == "mul" and (split := _after_fraction(top)):
        return split[0] * _restack(split[1] / bottom)
    if (_has_fractions(top) or top.op == "sum") and bottom.size <= _SHORT_DIVISOR:
        return ONE / bottom * top
    if top.op == "mul" and top.args[1].op == "sum" and bottom.size <= _SHORT_DIVISOR:
        return _restack(top.args[0] / bottom) * top.args[1]
    return term


def _has_fractions(term: Term) -> bool:
    return term.op == "add" and any(_unsigned(part).op == "div" for part in term.args)


def _after_fraction(product: Term) -> tuple[Term, Term] | None:
    """T/2*eps/x parses as (T/2*eps)/x, and is meant as T/2 times eps/x."""
    left, right = product.args
    if left.op == "div":
        return left, right
    split = _after_fraction(left) if left.op == "mul" else None
    return (split[0], split[1] * right) if split else None


def _unsigned(term: Term) -> Term:
    return term.args[0] if term.op == "neg" else term


def _ratio(term: Term) -> Fraction | None:
    """The value of a whole number or of a quotient of two. A decimal stays a decimal."""
    if term.op == "number":
        return term.value if term.name.isdigit() and term.value < _SMALL else None
    if term.op == "neg" and (inner := _ratio(term.args[0])) is not None:
        return -inner
    if term.op == "div" and all(arg.op == "number" for arg in term.args):
        top, bottom = map(_ratio, term.args)
        return top / bottom if top is not None and bottom else None
    return None


def _fold(term: Term) -> Term:
    match term.op, term.args:
        case "number", _ if len(term.name) >= _LONG_DECIMAL and term.name.endswith("25"):
            return min(term, number(term.value), key=lambda each: len(str(each)))
        case "add", parts:
            return _sum(parts)
        case "neg", (inner,) if inner == ZERO or inner.op == "neg":
            return _unsigned(inner)
        case "mul", (left, right) if right.op == "variable" and _is_part_of_names(left):
            return _quotient(left.args[0] * right, left.args[1])
        case "mul", _:
            return _product(*_factors(term))
        case "div", (top, bottom):
            return _quotient(top, bottom)
        case "pow", (base, exponent):
            if exponent == ONE or base == ONE:
                return base
            if exponent == ZERO:
                return ONE
            value, power = _ratio(base), _ratio(exponent)
            if value and power in (2, 3) and abs(value) <= _SMALL_BASE:
                return number(value ** int(power or 0))
        case "call", (inner,) if term.name == "sqrt" and inner in (ZERO, ONE):
            return inner
        case "call", (inner,) if term.name == "log" and inner == ONE:
            return ZERO
    return term


def _is_part_of_names(term: Term) -> bool:
    """Such as 2*x/5."""
    if term.op != "div" or term.args[1].op != "number" or not term.names:
        return False
    return all(each.op == "variable" for each in _factors(term.args[0])[1])


def _sum(parts: tuple[Term, ...]) -> Term:
    flat = [each for part in parts for each in (part.args if part.op == "add" else [part])]
    numbers = [each for each in flat if _ratio(each) is not None]
    if _total(numbers).denominator > _SHORT_DENOMINATOR and len(numbers) < len(flat):
        numbers = [each for each in numbers if _total([each]).denominator <= _SHORT_DENOMINATOR]
    others = [each for each in flat if each not in numbers]
    if numbers[1:] and (_total(numbers).denominator <= _SHORT_DENOMINATOR or not others):
        total = number(_total(numbers))
        flat = [total, *others] if others and others[0].op == "neg" else [*others, total]
    kept = [each for each in flat if each != ZERO] or [ZERO]
    return Term("add", tuple(kept)) if kept[1:] else kept[0]


def _total(numbers: list[Term]) -> Fraction:
    return sum(filter(None, map(_ratio, numbers)), Fraction())


def _factors(term: Term) -> tuple[Fraction, list[Term]]:
    if (value := _ratio(term)) is not None:
        return value, []
    if term.op != "mul":
        return Fraction(1), [term]
    (first, left), (second, right) = map(_factors, term.args)
    return first * second, left + right


def _product(value: Fraction, factors: list[Term]) -> Term:
    if value < 0:
        return -_product(-value, factors)
    if not value:
        return ZERO
    if value.denominator > 1 and factors and all(each.op == "variable" for each in factors):
        return _product(Fraction(value.numerator), factors) / number(value.denominator)
    factors = sorted(
        factors, key=lambda each: (each.op != "number", each.op == "call" and each.name == "log")
    )
    return reduce(mul, factors if factors and value == 1 else [number(value), *factors])


def _quotient(top: Term, bottom: Term) -> Term:
    if top.op == "div":
        top, bottom = top.args[0], top.args[1] * bottom
    if top == ONE and bottom.op == "div":
        return _quotient(bottom.args[1], bottom.args[0])
    (first, above), (second, below) = _factors(top), _factors(bottom)
    if not second:
        return top / bottom
    value = first / second
    if not below and value.denominator > 1 and sum(each.size for each in above) > _LONG_NUMERATOR:
        return _product(value, above)
    for common in [each for each in below if each in above]:
        if common in above:
            above.remove(common)
            below.remove(common)
    for position, (multiple, cleared) in enumerate(map(_without_fractions, below)):
        value, below[position] = value * multiple, cleared
    tall = [each for each in above if _has_fractions(each) and each.size > _SHORT_SUM]
    if below and len(tall) == 1:
        rest = _product(value, [each for each in above if each is not tall[0]])
        return _quotient(rest, _product(Fraction(1), below)) * tall[0]
    upper = _product(Fraction(abs(value.numerator)), above)
    lower = _product(Fraction(value.denominator), below)
    quotient = upper if lower == ONE or upper == ZERO else upper / lower
    return -quotient if value < 0 else quotient


def _without_fractions(divisor: Term) -> tuple[int, Term]:
    """A multiple of a sum that has whole coefficients: 4 + 2*u/5 gives 5 and 20 + 2*u."""
    if divisor.op != "add":
        return 1, divisor
    parts = []
    for part in divisor.args:
        inner = _unsigned(part)
        top, bottom = inner.args if inner.op == "div" else (inner, ONE)
        value, factors = _factors(top)
        if not (below := _ratio(bottom)):
            return 1, divisor
        parts.append((value / below * (1 if inner == part else -1), factors))
    multiple = lcm(*[value.denominator for value, _ in parts])
    # 1/2 - x is plainer than (1 - 2*x)/2.
    if all(value.denominator == 1 for value, factors in parts if factors):
        return 1, divisor
    return multiple, Term("add", tuple(_product(v * multiple, factors) for v, factors in parts))
