"""Solves for a variable, without proof: for sampling, and to suggest points worth a look."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from math import gcd
from typing import NamedTuple

from flint import fmpq_poly

from ..kernel.calculus import derivative
from ..kernel.domains import fixed_exponent
from ..kernel.errors import Rejected
from ..kernel.terms import ONE, TWO, ZERO, Term, call, number, variable
from .isolating import complex_roots
from .numeric import Ball
from .plain import evaluator, rational, sign
from .polynomials import (
    atoms,
    coefficients,
    constant,
    expanded,
    factored,
    is_call,
    power_of,
    product,
    root,
    tidy,
)

_MAX_ROOTS = 40


class Isolated(NamedTuple):
    """gap = coefficient * (atom^power - value)"""

    coefficient: Term
    atom: Term
    power: int
    value: Term


def isolate(gap: Term, unknown: Term, has_sign: Callable[[Term], bool]) -> Isolated | None:
    """`unknown` is a variable or an atom. Only factors with a known sign may hide it."""
    scale, factors = factored(gap)
    holding = [pair for pair in factors if holds(pair[0], unknown)]
    active = [pair for pair in holding if pair[1] > 0]
    if len(active) > 1:
        active = [pair for pair in active if not has_sign(pair[0])]
    if not active or not all(has_sign(pair[0]) for pair in holding if pair not in active):
        return None
    # Several factors may still be one binomial, such as x^2 - y^2.
    if (found := _isolate_factor(expanded(product(Fraction(1), active)), unknown)) is None:
        return None
    rest = product(scale, [pair for pair in factors if pair not in active])
    return found._replace(coefficient=tidy(rest * found.coefficient))


def holds(term: Term, unknown: Term) -> bool:
    return unknown.name in term.variables if unknown.op == "variable" else unknown in atoms(term)


@lru_cache(1 << 14)
def _isolate_factor(factor: Term, unknown: Term) -> Isolated | None:
    atom, *others = [each for each in atoms(factor) if holds(each, unknown)]
    low, *middle, high = coefficients(factor, atom)
    if others or any(each != ZERO for each in middle):
        return None
    return Isolated(high, atom, len(middle) + 1, tidy(-low / high))


def peel(atom: Term, power: int, value: Term) -> tuple[Term, Term] | None:
    """From atom^power ~ value to inner ~ result, through an increasing function."""
    if power > 1:
        return atom, root(value, power)
    if is_call(atom, "log", "exp"):
        return atom.args[0], call("exp" if atom.name == "log" else "log", value)
    if is_call(atom, "log2"):
        return atom.args[0], call("exp", value * call("log", TWO))
    if is_call(atom, "sqrt"):
        return atom.args[0], value**TWO
    if atom.op == "pow":
        base, exponent = atom.args
        if fixed_exponent(exponent) is None:
            return exponent * call("log", base), call("log", value)
        return exponent * base, exponent * value ** tidy(ONE / exponent)
    return None


@lru_cache(1 << 14)
def roots(term: Term, name: str) -> tuple[Term, ...]:
    """Values of the variable at which some factor of the term may vanish."""
    factors = [factor for factor, _ in factored(term).factors if name in factor.variables]
    return tuple(dict.fromkeys(found for each in factors for found in _roots(each, variable(name))))


def _roots(factor: Term, unknown: Term) -> Iterator[Term]:
    atom, *others = [each for each in atoms(factor) if holds(each, unknown)]
    if others:
        return
    for value in _zeros(coefficients(factor, atom)):
        if atom == unknown:
            yield tidy(value)
        elif is_call(atom, "abs"):
            yield from roots(atom.args[0] ** TWO - value**TWO, unknown.name)
        elif is_call(atom, "min", "max"):
            yield from (found for arg in atom.args for found in roots(arg - value, unknown.name))
        elif not (is_call(atom, "exp") and value == ZERO) and (inner := peel(atom, 1, value)):
            yield from roots(_evaluated(inner[1]) - inner[0], unknown.name)


def _zeros(row: Sequence[Term]) -> list[Term]:
    """Of a polynomial that is linear or quadratic in some power of its unknown."""
    power = gcd(*[degree for degree, each in enumerate(row) if each != ZERO]) or 1
    match row[::power]:
        case [low, high]:
            values = [tidy(-low / high)]
        case [low, middle, high]:
            width = root(power_of(middle, 2) - number(4) * high * low, 2)
            values = [(side - middle) / (TWO * high) for side in (width, -width)]
        case _:
            return []
    if power % 2 == 0:
        return [each for value in values for each in (root(value, power), -root(value, power))]
    return [
        -root(tidy(-value), power) if power > 1 and _is_negative(value) else root(value, power)
        for value in values
    ]


def _is_negative(term: Term) -> bool:
    return not term.variables and sign(evaluator(term)({})) == -1


def remainder(term: Term, divisor: Term, atom: Term) -> Term:
    """After division as polynomials in the atom. The term itself if either is no polynomial."""
    row = coefficients(divisor, atom)
    while 1 < len(row) <= len(own := coefficients(term, atom)):
        term = expanded(term - own[-1] / row[-1] * power_of(atom, len(own) - len(row)) * divisor)
    return term


def real_roots(term: Term, name: str) -> list[Ball]:
    """Of those factors that are polynomials in the variable alone, with rational coefficients."""
    found = []
    for factor, _ in factored(term).factors:
        if atoms(factor) == (variable(name),):
            row = [constant(each) or Fraction(0) for each in coefficients(factor, variable(name))]
            if 3 < len(row) <= _MAX_ROOTS + 1:  # `roots` has those of lower degrees
                zeros = complex_roots(fmpq_poly(list(map(rational, row))))
                found += [zero.real for zero, _ in zeros if zero.imag == 0]
    return found


def _evaluated(term: Term) -> Term:
    return {call("log", ONE): ZERO, call("exp", ZERO): ONE}.get(term, term)


def slope(term: Term, name: str) -> Term | None:
    try:
        return tidy(derivative(term, name))
    except Rejected:
        return None


def landmarks(term: Term, name: str) -> list[Term]:
    """Values of the variable where a sum vanishes, or an atom is at its simplest."""
    zeros: list[Term] = []
    for part in term.subterms():
        if name not in part.variables:
            continue
        if is_call(part, "log", "log2"):
            zeros.append(part.args[0] - ONE)
        elif is_call(part, "kl", "min", "max"):
            zeros.append(part.args[0] - part.args[1])
        elif part.op in ("add", "variable"):
            zeros.append(part)
        elif part.op == "call":
            zeros.append(part.args[0])
    return list(
        dict.fromkeys(found for zero in dict.fromkeys(zeros) for found in roots(zero, name))
    )
