"""Which terms are integers, and what each operation needs in order to be defined."""

from collections.abc import Container, Iterator
from fractions import Fraction
from typing import NamedTuple

from .errors import TooLarge
from .memo import remembered
from .terms import ONE, ZERO, Relation, Term, bit_size

_EXPONENT_BITS = 512


class Condition(NamedTuple):
    """One of `options` suffices for `term` to be defined, once its parts are."""

    term: Term
    options: tuple[Relation, ...]
    necessary: bool = True


@remembered  # or a tower would be evaluated again for each of its storeys
def fixed_exponent(term: Term) -> Fraction | None:
    """The value of an exponent made of literals and arithmetic alone."""
    if term.op not in ("number", "add", "neg", "mul", "div", "pow") or term.variables:
        return None
    values = [value for arg in term.args if (value := fixed_exponent(arg)) is not None]
    if len(values) < len(term.args):
        return None
    match term.op, values:
        case "number", _:
            return _short(term.value)
        case "add", _:
            total = Fraction(0)
            for value in values:
                total = _short(total + value)
            return total
        case "neg", [value]:
            return -value
        case "mul", [left, right]:
            return _short(left * right)
        case "div", [left, right] if right:
            return _short(left / right)
        case "pow", [base, power] if power.denominator == 1 and (base or power >= 0):
            return _short(base ** int(_short(power, _EXPONENT_BITS.bit_length())))
    return None


def _short(value: Fraction, bits: int = _EXPONENT_BITS) -> Fraction:
    if bit_size(value) > bits:
        raise TooLarge(f"a number in an exponent is past the limit of {_EXPONENT_BITS} bits")
    return value


@remembered
def whole_exponent(power: Term) -> int | None:
    """n, if the power is x^n for a fixed integer n. Such a power is a repeated product."""
    value = fixed_exponent(power.args[1])
    return None if value is None or value.denominator != 1 else value.numerator


def is_integer(term: Term, integers: frozenset[str], wholes: Container[Term | str] = ()) -> bool:
    """Whether it is one by its form. `wholes` holds other such terms, and symbols that count."""
    if term in wholes:
        return True
    match term.op, term.name:
        case "number", _:
            return term.value.denominator == 1
        case "variable", name:
            return name in integers
        case ("add" | "neg" | "mul", _) | ("call", "abs" | "min" | "max"):
            return all(is_integer(arg, integers, wholes) for arg in term.args)
        case "pow", _:
            power = whole_exponent(term)
            return power is not None and power >= 0 and is_integer(term.args[0], integers, wholes)
    return term.op == "call" and (term.name in ("floor", "ceil") or term.name in wholes)


def exponents_of(whole: Term) -> list[Term]:
    """An author's limit or argument of a sequence is an integer if none of these is negative."""
    if is_integer(whole, whole.variables):
        return []
    if whole.op == "pow":
        return [*exponents_of(whole.args[0]), whole.args[1]]
    return [exponent for arg in whole.args for exponent in exponents_of(arg)]


def successor(end: Term) -> Term:
    """end + 1, which for n - 1 is n."""
    is_predecessor = end.op == "add" and end.args[1:] == (-ONE,)
    return end.args[0] if is_predecessor else Term("add", (end, ONE))


def index_range(index: Term, start: Term, end: Term) -> tuple[Relation, ...]:
    """For integers the last two say the same, but the sign tables do not know it."""
    below = Relation(index, "<", successor(end))
    return Relation(start, "<=", index), below, Relation(index, "<=", end)


def nonempty(start: Term, end: Term) -> Relation:
    if start == ZERO and successor(end).size < end.size:
        return Relation(successor(end), ">", ZERO)
    return Relation(start, "<=", end)


def conditions(term: Term, integers: frozenset[str]) -> Iterator[Condition]:
    """What all parts need, inner ones first. Bodies and branches are left to the caller."""
    for part in operations(term):
        yield from own_conditions(part, integers)


@remembered
def operations(term: Term) -> tuple[Term, ...]:
    """The parts that may need something in order to be defined, inner ones first."""
    parts = () if term.is_total else term.subterms()
    return tuple([p for p in parts if not p.is_total and p.op not in ("add", "neg", "mul")])


def own_conditions(
    part: Term, integers: frozenset[str], wholes: Container[Term | str] = ()
) -> Iterator[Condition]:
    match part.name if part.op == "call" else part.op, part.args:
        case "div", (_, divisor):
            yield Condition(part, (Relation(divisor, "!=", ZERO),))
        case "sqrt", (inner,):
            yield Condition(part, (Relation(inner, ">=", ZERO),))
        case "log" | "log2", (inner,):
            yield Condition(part, (Relation(inner, ">", ZERO),))
        case "maximum" | "minimum", (start, end, _):
            yield Condition(part, (nonempty(start, end),))
        case "series", args:
            yield Condition(part, (Relation(Term("converges", args, part.name), ">", ZERO),))
        case "pow", (_, exponent):
            yield from _power_conditions(part, is_integer(exponent, integers, wholes))
        case "kl", (p, q):
            for probability in (p, q):
                yield Condition(part, (Relation(probability, ">=", ZERO),))
                yield Condition(part, (Relation(probability, "<=", ONE),))
            yield Condition(part, (Relation(q, ">", ZERO), Relation(p, "=", ZERO)), False)
            yield Condition(part, (Relation(q, "<", ONE), Relation(p, "=", ONE)), False)


def needs(relation: Relation, integers: frozenset[str]) -> list[Condition]:
    """The conditions that follow from the mere fact that the sides are defined."""
    sides = [side for side in (relation.left, relation.right) if not side.is_total]
    return [each for side in sides for each in conditions(side, integers) if each.necessary]


def _power_conditions(power: Term, is_whole: bool) -> Iterator[Condition]:
    base, exponent = power.args
    nonzero = Relation(base, "!=", ZERO)
    if (whole := whole_exponent(power)) is not None:
        if whole < 0:
            yield Condition(power, (nonzero,))
    elif is_whole:
        yield Condition(power, (Relation(exponent, ">=", ZERO), nonzero), False)
    elif (fixed := fixed_exponent(exponent)) is not None:
        yield Condition(power, (Relation(base, ">=" if fixed > 0 else ">", ZERO),))
    else:
        # An exponent that varies may be an integer at some points, where any base will do.
        yield Condition(power, (Relation(base, ">", ZERO), Relation(exponent, ">=", ZERO)), False)
        yield Condition(power, (Relation(base, ">=", ZERO),), False)
