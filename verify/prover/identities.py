"""Equations that rewrite one atom into something simpler."""

from __future__ import annotations

from fractions import Fraction
from math import gcd
from typing import NamedTuple

from flint import fmpz

from ..kernel.algebra import largest_expanded
from ..kernel.domains import fixed_exponent, is_integer, whole_exponent
from ..kernel.terms import ONE, ZERO, Relation, Term, bit_size, call, number
from .context import Context, direction
from .known import Evident, Known, positive, restated, using
from .numeric import Samples
from .polynomials import (
    atoms,
    canonical,
    constant,
    factored,
    is_call,
    is_zero,
    negated,
    power_of,
    product,
    root,
    root_of,
    summands,
    tidy,
)
from .tactics.intervals import evaluated

MAX_ROOT_DEGREE = 12  # beyond it, a power goes through exp and log
_MAX_WHOLE_POWER = largest_expanded() + 1
_LONGEST_NUMBER_BITS = 2_000


class Split(NamedTuple):
    """The atom simplifies in each of these two cases."""

    relation: Relation


class Rounding(NamedTuple):
    """A floor or ceiling, to be named as an integer."""

    atom: Term


Outcome = list[Known] | Split | Rounding | None


def identity_for(context: Context, atom: Term) -> Outcome:
    """Equations to rewrite with, in order. The first has the atom on its left."""
    return context.once(("identity", atom), lambda: _identity(context, atom))


def _identity(context: Context, atom: Term) -> Outcome:
    for definition in context.definitions:
        if canonical(definition.relation.left) == canonical(atom):
            return [restated(context, definition, definition.relation._replace(left=atom))]
    match atom.name if atom.op == "call" else atom.op, atom.args:
        case "log2", (x,):
            return [using(context, "log2-definition", {"x": x})]
        case "kl", (p, q):
            return _kl(context, p, q)
        case "abs", (x,):
            return _piecewise(context, x, ("abs-nonnegative", "abs-nonpositive"), {"x": x})
        case "max", (x, y):
            return _piecewise(context, x - y, ("max-left", "max-right"), {"x": x, "y": y})
        case "min", (x, y):
            return _piecewise(context, y - x, ("min-left", "min-right"), {"x": x, "y": y})
        case "floor" | "ceil", _:
            return _rounded(context, atom)
        case "sqrt", (x,):
            return _root(context, atom, x, Fraction(1, 2))
        case "pow", (base, exponent):
            return _power(context, atom, base, exponent)
        case "exp", (x,):
            return _exponential(context, atom, x)
        case "log", (x,):
            return _logarithm(context, atom, x)
    return None


def equation(context: Context, name: str, left: Term, right: Term, **at: Term) -> Known:
    return using(context, name, at, (), Relation(left, "=", right))


def _sign_or_split(context: Context, term: Term) -> Known | Split | None:
    if context.samples.signs(term) >= {-1, 1}:
        odd = [base for base, power in factored(term).factors if power % 2]
        mixed = [base for base in odd if context.samples.signs(base) >= {-1, 1}]
        return Split(positive(mixed[0] if len(odd) > 1 and mixed else term, False))
    return context.sign(term) or context.sign(term, depth=1) or context.sign(term, depth=2)


def _piecewise(
    context: Context, test: Term, names: tuple[str, str], at: dict[str, Term]
) -> Outcome:
    if isinstance(sign := _sign_or_split(context, test), Known):
        return [using(context, names[direction(sign) < 0], at, [sign])]
    return sign or Split(positive(test, False))


def _kl(context: Context, p: Term, q: Term) -> Outcome:
    at = {"p": p, "q": q}
    for end, name in ((ZERO, "kl-at-zero"), (ONE, "kl-at-one")):
        if is_zero(p - end):
            return [using(context, name, at)]
    for end in (ZERO, ONE):
        if not context.sign(p - end, strict=True, depth=1):
            return Split(Relation(p, "=", end))
    return [using(context, "kl-definition", at)]


def _rounded(context: Context, atom: Term) -> Outcome:
    value = None if atom.variables else Samples(1, {}).values(atom)[0].unique_fmpz()
    if value is None:
        return Rounding(atom)
    known = evaluated(context, Relation(atom, "=", number(int(value))), {})
    return [known] if known else Rounding(atom)


def _power(context: Context, atom: Term, base: Term, exponent: Term) -> Outcome:
    # A root of a number such as exp(log(7)/1.9) would hide its exponent.
    fixed = None if is_call(base, "exp") and not base.variables else fixed_exponent(exponent)
    whole = whole_exponent(atom)
    if whole and (written := _written_out(context, atom, whole)):
        return [written]
    if is_zero(base) and (sign := context.show(positive(exponent, True), 1)):
        return [Known(Relation(atom, "=", ZERO), Evident(), context, (sign,))]
    if fixed is not None and fixed.denominator <= MAX_ROOT_DEGREE and abs(fixed) < _MAX_WHOLE_POWER:
        return _root(context, atom, base, fixed)
    if context.show(positive(base, True), 1):
        return [using(context, "power-definition", {"x": base, "y": exponent})]
    if whole and not context.show(positive(base, False), 1):
        return _of_negative_base(context, atom, whole)
    if not is_zero(base):
        return Split(Relation(base, "=", ZERO)) if context.show(positive(base, False), 1) else None
    if is_zero(exponent) and is_integer(exponent, context.scope.integers):
        return [using(context, "power-zero", {"x": base, "n": exponent})]
    return None if is_zero(exponent) else Split(Relation(exponent, "=", ZERO))


def _of_negative_base(context: Context, atom: Term, exponent: int) -> Outcome:
    """A large integer power is an atom, and only a positive base has a logarithm."""
    base, (half, odd) = atom.args[0], divmod(exponent, 2)
    if not context.show(negative := Relation(base, "<", ZERO), 1):
        return Split(negative)
    mirrored = negated(base) ** atom.args[1]
    name, value = ("power-odd", -mirrored) if odd else ("power-even", mirrored)
    return [equation(context, name, atom, value, x=base, n=number(half))]


def _written_out(context: Context, atom: Term, exponent: int) -> Known | None:
    """A large power of a number, such as 2^256, as that number if it is short enough."""
    base = constant(atom.args[0])
    if not base or (bit_size(base) - 1) * abs(exponent) > _LONGEST_NUMBER_BITS:
        return None
    return evaluated(context, Relation(atom, "=", number(base**exponent)), {})


def prime_powers(value: Fraction) -> list[tuple[Term, int]]:
    """A factorisation of a positive number; a long one may keep composite factors."""
    sides = ((value.numerator, 1), (value.denominator, -1))
    return [
        (number(int(prime)), side * int(power))
        for whole, side in sides
        for prime, power in (fmpz(whole).factor() if whole < 2**80 else [(whole, 1)])
    ]


def _root(context: Context, atom: Term, radicand: Term, exponent: Fraction) -> Outcome:
    """Takes whole powers out of the root, and splits the root of a number by its primes."""
    top, degree = exponent.as_integer_ratio()
    scale, factors = factored(radicand)
    if scale == 0:
        return [equation(context, "sqrt-unique", atom, ZERO, x=radicand, y=ZERO)]
    outside, inside = [], []
    for prime, power in prime_powers(abs(scale)):
        outside.append((prime, power // degree))
        inside.append((prime, power % degree))
    flip = 1
    for factor, power in factors:
        whole = int(power / degree)
        if whole % 2:
            if not isinstance(sign := _sign_or_split(context, factor), Known):
                return sign
            if direction(sign) < 0:
                factor, flip = negated(factor), flip * (-1) ** (power % 2)
        outside.append((factor, whole))
        inside.append((factor, power - whole * degree))
    if factors:
        rest = tidy(product(Fraction(flip if scale > 0 else -flip), inside))
        pulled = [pair for pair in outside if pair[1] and pair[0].variables]
        # x^2 y >= 0 says nothing of y where x = 0.
        if pulled and not context.show(positive(rest, top < 0), 1):
            return Split(Relation(pulled[0][0], "=", ZERO))
        roots = [] if rest == ONE else [(root(rest, degree), 1)]
    else:
        roots = [(root(prime, degree), power) for prime, power in inside]
    value = power_of(product(Fraction(1), outside + roots), top)
    if is_zero(value - atom) or is_zero(value - canonical(atom)):
        return None
    if atom.op == "call":
        return [equation(context, "sqrt-unique", atom, value, x=radicand, y=value)]
    at = {"x": radicand, "y": value, "j": number(top), "n": number(degree)}
    return [equation(context, "root-unique", atom, value, **at)]


def split_exponential(context: Context, atom: Term, piece: Term) -> list[Known]:
    """exp(x) = exp(piece) exp(x - piece); no equation if that is the same atom."""
    rest = tidy(atom.args[0] - piece)
    if rest == ZERO:
        return []
    value = call("exp", piece) * call("exp", rest)
    return [equation(context, "exp-sum", atom, value, x=piece, y=rest)]


def _exponential(context: Context, atom: Term, x: Term) -> Outcome:
    if is_zero(x):
        return [equation(context, "exp-zero", atom, ONE)]
    for logarithm in (each for each in atoms(x) if is_call(each, "log")):
        for piece in summands(x):
            power = constant(piece / logarithm)
            if power and power.denominator <= MAX_ROOT_DEGREE and abs(power) < _MAX_WHOLE_POWER:
                steps = split_exponential(context, atom, piece)
                left, base = call("exp", piece) if steps else atom, logarithm.args[0]
                if power == 1:
                    return [*steps, equation(context, "exp-log", left, base, x=base)]
                at = {"x": base, "y": number(power)}
                return [*steps, equation(context, "power-definition", left, base ** at["y"], **at)]
    return None


def _logarithm(context: Context, atom: Term, x: Term) -> Outcome:
    scale, factors = factored(x)
    if not factors and scale == 1:
        return [equation(context, "log-one", atom, ZERO)]
    undoable = [factor for factor, _ in factors if is_call(factor, "exp") or root_of(factor)]
    if scale == 1 and (common := gcd(*[power for _, power in factors])) > 1:
        base = tidy(product(scale, [(factor, power // common) for factor, power in factors]))
        if context.show(positive(base, True)):
            value = number(common) * call("log", base)
            return [equation(context, "log-power", atom, value, x=base, y=number(common))]
    if undoable or (
        len(factors) == 1 and scale == 1 and (factors[0][0].op != "add" or factors[0][1] < 0)
    ):
        return split_logarithm(context, atom, *undoable[:1])
    return None


def split_logarithm(context: Context, atom: Term, first: Term | None = None) -> list[Known] | None:
    """Takes one factor out of a logarithm; None if its argument is irreducible."""
    scale, factors = factored(x := atom.args[0])
    pieces = [*factors, *prime_powers(abs(scale))]
    for factor, power in [pair for pair in pieces if first in (None, pair[0])]:
        if (sign := context.sign(factor, strict=True, depth=1)) is None:
            continue
        base = factor if direction(sign) > 0 else negated(factor)
        piece = tidy(power_of(base, power))
        if (rest := tidy(x / piece)) != ONE:
            value = call("log", piece) + call("log", rest)
            steps = [equation(context, "log-product", atom, value, x=piece, y=rest)]
            return steps + (split_logarithm(context, call("log", piece)) or [])
        if power != 1:
            value = number(power) * call("log", base)
            return [equation(context, "log-power", atom, value, x=base, y=number(power))]
        if is_call(base, "exp"):
            return [equation(context, "log-exp", atom, base.args[0], x=base.args[0])]
        if found := root_of(base):
            value = call("log", found[0]) / number(found[1])
            if base.op == "call":
                return [equation(context, "log-sqrt", atom, value, x=found[0])]
            return [equation(context, "log-power", atom, value, x=found[0], y=base.args[1])]
    return None
