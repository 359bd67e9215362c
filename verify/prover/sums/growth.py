"""Antidifferences and antiderivatives of plain terms. They are conjectures, to be proved."""

from fractions import Fraction
from functools import lru_cache
from itertools import product as pairs
from typing import NamedTuple

from ...kernel.terms import ONE, TWO, ZERO, Term, call, number, variable
from ..polynomials import (
    atoms,
    coefficients,
    constant,
    factored,
    is_call,
    is_zero,
    one_fraction,
    polynomial,
    product,
    tidy,
    total,
)
from .forms import at, factors, monomial, plus, separated, times

_E = call("exp", ONE)
_MAX_DEGREE = 12
_MAX_SHIFT = 4


class Powers(NamedTuple):
    """fixed * the product of base^exponent, where each base or its exponent has the index"""

    fixed: Term
    exponents: dict[Term, Term]


def raised(base: Term, exponent: Term) -> Term:
    value = constant(exponent)
    if base == ONE or value == 0:
        return ONE
    if base == _E:
        return call("exp", tidy(exponent))
    if value is None:
        return base ** tidy(exponent)
    if value < 0:
        return ONE / raised(base, number(-value))
    return base if value == 1 else call("sqrt", base) if 2 * value == 1 else base ** number(value)


@lru_cache(1 << 12)
def powers_of(term: Term, index: Term) -> Powers:
    """Looks through roots and powers, as if every base were positive."""
    fixed, exponents = ONE, dict[Term, Term]()
    pending = [(term, ONE)]
    while pending:
        whole, outer = pending.pop()
        still, moving = separated(whole, index)
        if index.name in outer.variables and still != ONE:
            exponents[still] = exponents.get(still, ZERO) + outer
        else:
            fixed = times(fixed, raised(still, outer))
        for base, power in factors(moving).items():
            exponent = outer * number(power)
            if is_call(base, "sqrt"):
                pending.append((base.args[0], exponent / TWO))
            elif base.op == "pow":
                pending.append((base.args[0], exponent * base.args[1]))
            elif is_call(base, "exp"):
                rest = base.args[0]
                for log in [each for each in atoms(rest) if is_call(each, "log")]:
                    row = coefficients(rest, log)
                    if len(row) == 2 and index.name in log.variables - row[1].variables:
                        pending.append((log.args[0], exponent * row[1]))
                        rest = row[0]
                exponents[_E] = exponents.get(_E, ZERO) + exponent * rest
            else:
                exponents[base] = exponents.get(base, ZERO) + exponent
    left = {}
    for base, exponent in exponents.items():
        if index.name not in base.variables | tidy(exponent).variables:
            fixed = times(fixed, raised(base, exponent))
        elif not is_zero(exponent):
            left[base] = tidy(exponent)
    return Powers(one_fraction(fixed), left)


def slope_in(term: Term, index: Term) -> Term | None:
    """None unless the term is linear in the index."""
    row = coefficients(term, index)
    is_linear = len(row) == 2 and not any(index.name in each.variables for each in row)
    return row[1] if is_linear else None


def _is_rational(term: Term, index: Term) -> bool:
    return all(atom == index or index.name not in atom.variables for atom in atoms(term))


def _grows_with(whole: Term, index: Term) -> bool:
    """Whether a product gains one rational factor when the index grows by 1."""
    start, end, _ = whole.args
    factor = whole.body_at(other := variable("?other"))
    is_fixed = index.name not in start.variables | factor.variables | tidy(end - index).variables
    return is_fixed and _is_rational(factor, other)


def geometric_part(term: Term, index: Term) -> tuple[Term, Term] | None:
    """The factors that are not rational in the index, and the ratio of their successive values."""
    curved = monomial(pair for pair in factored(term).factors if not _is_rational(pair[0], index))
    ratio = ONE
    for base, exponent in powers_of(curved, index).exponents.items():
        if base.op == "prod" and constant(exponent) == 1 and _grows_with(base, index):
            ratio = times(ratio, base.body_at(base.args[1] + ONE))
            continue
        if index.name in base.variables or (slope := slope_in(exponent, index)) is None:
            return None
        ratio = times(ratio, raised(base, slope))
    return curved, tidy(ratio)


@lru_cache(1 << 10)
def antidifference(term: Term, index: Term) -> Term | None:
    """F with F(k + 1) - F(k) = term, where the ratio of successive terms is rational."""
    if (found := geometric_part(term, index)) is None:
        return None
    curved, ratio = found
    rational = tidy(term / curved)
    bottom = _denominator(rational, index)
    is_slow = ratio == ONE or index.name in ratio.variables
    degree = _degree(bottom, index) + max(0, _degree(rational, index) + is_slow)
    if degree > _MAX_DEGREE:
        return None
    unknowns = [variable(f"?c{power}") for power in range(degree + 1)]
    guess = polynomial(unknowns, index) / bottom
    residue = factored(ratio * at(guess, index, index + ONE) - guess - rational)
    top = product(Fraction(1), [pair for pair in residue.factors if pair[1] > 0])
    values = _solution(
        list(coefficients(top, index)), unknowns if bottom != ONE else unknowns[::-1]
    )
    return None if values is None else one_fraction(times(tidy(guess.substitute(values)), curved))


def _degree(rational: Term, index: Term) -> int:
    return sum(k * (len(coefficients(base, index)) - 1) for base, k in factored(rational).factors)


def _denominator(rational: Term, index: Term) -> Term:
    """A divisor of F shows in the term twice, once shifted."""
    below = {b: -k for b, k in factored(rational).factors if k < 0 and index.name in b.variables}
    found: dict[Term, int] = {}
    for (base, power), other, shift in pairs(below.items(), below, range(1, _MAX_SHIFT + 1)):
        if constant(at(base, index, plus(index, shift)) / other):
            found |= {tidy(at(base, index, plus(index, step))): power for step in range(shift)}
    return product(Fraction(1), found.items())


def _solution(equations: list[Term], unknowns: list[Term]) -> dict[str, Term] | None:
    """Of linear equations. An unknown that is left free is 0."""
    values: dict[str, Term] = {}
    for unknown in unknowns:
        rows = [coefficients(each, unknown) for each in equations]
        row = next((each for each in rows if len(each) == 2), None)
        step = {unknown.name: tidy(-row[0] / row[1]) if row else ZERO}
        values = {name: tidy(value.substitute(step)) for name, value in values.items()} | step
        equations = [tidy(each.substitute(step)) for each in equations]
    return values if all(map(is_zero, equations)) else None


def antiderivative(term: Term, index: Term) -> Term | None:
    """Of c * x^p * log(x)^q, where x is linear in the index, and q is natural unless p is -1."""
    fixed, exponents = powers_of(term, index)
    logs = [base for base in exponents if is_call(base, "log")]
    inner = [*(base.args[0] for base in logs), *(base for base in exponents if base not in logs)]
    if not inner or len(logs) > 1 or len(exponents) - len(logs) > 1:
        return None
    x, base = inner[0], inner[-1]
    p, q = exponents.get(base, ZERO), exponents[logs[0]] if logs else ZERO
    slope = slope_in(base, index)
    if slope is None or index.name in p.variables | q.variables | tidy(x / base).variables:
        return None
    log, up = call("log", x), tidy(p + ONE)
    if up == ZERO:
        found = call("log", log) if is_zero(q + ONE) else raised(log, q + ONE) / (q + ONE)
        return tidy(fixed * found / slope)
    if (count := constant(q)) is None or count not in range(_MAX_DEGREE):
        return None
    parts, weight = [], fixed / (up * slope)
    for power in range(int(count), -1, -1):
        parts.append(tidy(weight * raised(base, up) * raised(log, number(power))))
        weight = -weight * number(power) / up
    return total(parts)
