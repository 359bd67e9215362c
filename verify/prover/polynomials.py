"""Exact algebra on terms, through FLINT: each term is a rational function of its atoms.

Results are canonical, so terms that the kernel would identify come out equal to the letter.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, reduce
from math import comb
from operator import mul
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mpoly_ctx

from ..kernel.algebra import bit_size, expanded_exponent, largest_expanded
from ..kernel.domains import fixed_exponent
from ..kernel.errors import Rejected, TooLarge
from ..kernel.terms import BINDERS, ONE, ZERO, Term, number, unused_name, variable
from .workspace import keep_time

# FLINT cannot be interrupted, so no single call may be large enough to outlast a timeout.
MAX_MONOMIALS = 1_500
MAX_DEGREE = 200
MAX_COEFFICIENT_BITS = 12_000
_MAX_FACTORED_DEGREE = 20
_MAX_PRODUCTS = 400_000
_MAX_WRITTEN = 80_000  # a monomial in n atoms takes memory like n^2 once it is a term
_CACHED = 1 << 14  # enough for one search; more makes the collector pause for seconds
ANONYMOUS = "#"  # starts the index of a canonical sum, which gets a name when it is written
Poly = Any  # fmpq_mpoly, whose stubs do not cover mixed arithmetic


class Quotient(NamedTuple):
    atoms: tuple[Term, ...]
    top: Poly
    bottom: Poly


class Factored(NamedTuple):
    scale: Fraction
    factors: tuple[tuple[Term, int], ...]  # a divisor has a negative power


def is_atom(term: Term) -> bool:
    if term.op == "pow":
        return expanded_exponent(term) is None
    return term.op in ("variable", "call", "sequence", "if", *BINDERS)


@lru_cache(_CACHED)
def written_atoms(term: Term) -> tuple[Term, ...]:
    """The outermost atoms, as they are written, once each."""
    if is_atom(term):
        return (term,)
    return tuple({atom: None for arg in term.args for atom in written_atoms(arg)})


@lru_cache(_CACHED)
def canonical(atom: Term) -> Term:
    if atom.op in BINDERS:
        index = variable(unused_name(f"{ANONYMOUS}{_nesting(atom)}", atom.variables))
        body = atom.body_at(index)
        with suppress(Rejected):  # the body of an empty sum may divide by 0
            body = tidy(body)
        return Term(atom.op, (*map(tidy, atom.outer), body), index.name)
    if atom.op == "if":
        return atom
    args = tuple(map(tidy, atom.args))
    if has_varying_exponent(atom) and not args[1].variables:
        args = (args[0], atom.args[1])  # the kernel tells x^2 from x^(n - n + 2)
    return Term(atom.op, args, atom.name)


def _nesting(term: Term) -> int:
    return (term.op in BINDERS) + max(map(_nesting, term.args), default=0)


@lru_cache(_CACHED)
def _atom_order(atom: Term) -> tuple[bool, bool, int, str]:
    return bool(atom.variables), atom.op != "variable", atom.size, str(atom)


@lru_cache(_CACHED)
def quotient(term: Term) -> Quotient:
    found = tuple(sorted(set(map(canonical, written_atoms(term))), key=_atom_order))
    return Quotient(found, *_converted(term, found))


@lru_cache(_CACHED)
def _converted(term: Term, found: tuple[Term, ...]) -> tuple[Poly, Poly]:
    """The numerator and the denominator, with one generator for each of these atoms."""
    if is_atom(term) or term.op == "number":
        ring = fmpq_mpoly_ctx.get(("x", max(1, len(found))), "deglex")
        if term.op == "number":
            return ring.constant(fmpq(*term.value.as_integer_ratio())), ring.constant(1)
        return ring.gen(found.index(canonical(term))), ring.constant(1)
    top, bottom = _converted(term.args[0], found)
    if term.op == "neg":
        return -top, bottom
    if term.op == "pow":
        power = expanded_exponent(term) or 0
        top, bottom = raised(top, abs(power)), raised(bottom, abs(power))
        return _reduced(top, bottom) if power >= 0 else _reduced(bottom, top)
    for other in term.args[1:]:
        other_top, other_bottom = _converted(other, found)
        keep_time()
        if (len(top) + len(bottom)) * (len(other_top) + len(other_bottom)) > _MAX_PRODUCTS:
            raise TooLarge("a product is too large to expand")
        if term.op == "mul":
            top, bottom = top * other_top, bottom * other_bottom
        elif term.op == "div":
            top, bottom = top * other_bottom, bottom * other_top
        elif bottom == other_bottom:
            top = top + other_top
        else:
            top, bottom = top * other_bottom + other_top * bottom, bottom * other_bottom
        top, bottom = _reduced(top, bottom)
    return top, bottom


def raised(poly: Poly, power: int) -> Poly:
    if poly.is_one():
        return poly
    bits = max([each.height_bits() for each in poly.coeffs()], default=0) - 1
    if power * poly.total_degree() > MAX_DEGREE or power * bits > MAX_COEFFICIENT_BITS:
        raise TooLarge("a power is too large to expand")
    dense = comb(max(0, power * poly.total_degree()) + (n := sum(map(bool, poly.degrees()))), n)
    if min(comb(power + len(poly), power), dense) > 20 * MAX_MONOMIALS:
        raise TooLarge("a power is too large to expand")
    return poly**power


def _reduced(top: Poly, bottom: Poly) -> tuple[Poly, Poly]:
    if bottom.is_zero():
        raise Rejected("a divisor is 0")
    if bottom.is_one() and len(top) <= MAX_MONOMIALS:
        return top, bottom
    _require_small(top, bottom)
    common = top.gcd(bottom)
    common *= (bottom / common).leading_coefficient()
    return top / common, bottom / common


def _require_small(*polys: Poly) -> None:
    for poly in polys:
        if len(poly) > MAX_MONOMIALS or poly.total_degree() > MAX_DEGREE:
            raise TooLarge("a polynomial is too large to work with")


def _require_writable(poly: Poly) -> None:
    might_not_be = len(poly) * poly.context().nvars() ** 2 > _MAX_WRITTEN
    if might_not_be and sum(sum(map(bool, each)) ** 2 for each in poly.monoms()) > _MAX_WRITTEN:
        raise TooLarge("a polynomial is too long to write down")


def _fraction(value: Any) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def literal(value: Fraction | int) -> Term:
    if bit_size(value) > MAX_COEFFICIENT_BITS:
        raise TooLarge("a coefficient is too long to write down")
    return number(value)


def power_of(base: Term, power: int) -> Term:
    if power > (largest := largest_expanded()):  # written as one power, it would be an atom
        return base ** number(largest) * power_of(base, power - largest)
    return base if power == 1 else base ** number(power)


def product(scale: Fraction | int, factors: Iterable[tuple[Term, int]]) -> Term:
    """As a person writes it: -3*x^2/(2*y)."""
    pairs = list(factors)
    top = [power_of(base, power) for base, power in pairs if power > 0]
    bottom = [power_of(base, -power) for base, power in pairs if power < 0]
    above, below = scale.as_integer_ratio()
    if not above:
        return ZERO
    if abs(above) != 1 or not top:
        top.insert(0, literal(abs(above)))
    if below != 1:
        bottom.insert(0, literal(below))
    term = reduce(mul, top) / reduce(mul, bottom) if bottom else reduce(mul, top)
    return -term if above < 0 else term


def one_fraction(term: Term) -> Term:
    scale, powers = flat_factors(term)
    return product(scale, powers.items())


def flat_factors(term: Term) -> tuple[Fraction, Counter[Term]]:
    """Merges nested products, quotients and numbers. It looks inside no sum."""
    scale, powers = Fraction(1), Counter[Term]()
    pending = [(term, 1)]
    while pending:
        part, power = pending.pop()
        if part.op in ("mul", "div"):
            pending += [
                (part.args[1], power if part.op == "mul" else -power),
                (part.args[0], power),
            ]
        elif part.op == "pow" and (inner := expanded_exponent(part)):
            pending.append((part.args[0], power * inner))
        elif part.op == "neg":
            scale, pending = scale * Fraction(-1) ** power, [*pending, (part.args[0], power)]
        elif part.op == "number":
            if power < 0 and not part.value:
                raise Rejected("a divisor is 0")
            scale *= part.value**power
        else:
            powers[part] += power
    return scale, powers


def total(terms: Sequence[Term]) -> Term:
    return Term("add", tuple(terms)) if len(terms) > 1 else terms[0] if terms else ZERO


def _term(poly: Poly, generators: Sequence[Term]) -> Term:
    keep_time()
    _require_writable(poly)
    parts = [
        product(_fraction(scale), zip(generators, map(int, powers), strict=False))
        for powers, scale in poly.terms()
    ]
    return total(sorted(parts, key=lambda part: part.op == "neg"))


@lru_cache(_CACHED)
def factored(term: Term) -> Factored:
    generators, top, bottom = quotient(term)
    keep_time()
    _require_small(top, bottom)
    scale, factors = Fraction(1), []
    for poly, side in ((top, 1), (bottom, -1)):
        content, found = safe_factors(poly)
        scale *= _fraction(content) ** side
        for factor, power in found:
            # The lowest monomial is made positive, which gives 1 - p rather than p - 1.
            flip = -1 if factor.coeffs()[-1] < 0 else 1
            scale *= flip ** int(power)
            factors.append((_term(factor * flip, generators), side * int(power)))
    return Factored(scale, tuple(sorted(factors, key=lambda pair: _factor_order(pair[0]))))


def safe_factors(poly: Poly) -> tuple[Any, list[tuple[Poly, int]]]:
    """Past a degree, FLINT can take minutes on as little as x^36 + y^36 - 1. That stays whole."""
    if poly.is_constant():
        return poly.leading_coefficient(), []
    if max(poly.degrees()) <= _MAX_FACTORED_DEGREE:
        content, found = poly.factor()
        return content, found
    content, parts = poly.factor_squarefree()
    found = []
    for part, power in parts:
        degrees = list(filter(None, part.degrees()))
        is_safe = len(part) == 2 or len(degrees) == 1 or max(degrees) <= _MAX_FACTORED_DEGREE
        scale, inner = part.factor() if is_safe else (1, [(part, 1)])
        content *= scale**power
        found += [(factor, own * power) for factor, own in inner]
    return content, found


def _factor_order(factor: Term) -> tuple[bool, tuple[bool, bool, int, str]]:
    return factor.op == "add", _atom_order(factor)


@lru_cache(_CACHED)
def tidy(term: Term) -> Term:
    """Cancelled and factored."""
    scale, factors = factored(term)
    for position, (factor, power) in enumerate(factors):
        if scale < 0 and power % 2 and any(part.op == "neg" for part in factor.args):
            flipped = (*factors[:position], (negated(factor), power), *factors[position + 1 :])
            return product(-scale, flipped)
    return product(scale, factors)


@lru_cache(_CACHED)
def expanded(term: Term) -> Term:
    """The numerator multiplied out."""
    generators, top, bottom = quotient(term)
    if bottom.is_one():
        return _term(top, generators)
    return _term(top, generators) / _term(bottom, generators)


def neatened(term: Term) -> Term:
    """Each summand is tidied alone, so that the result still looks like what it came from."""
    parts = [tidy(each) for each in (term.args if term.op == "add" else [term])]
    return min(total([each for each in parts if each != ZERO]), tidy(term), key=lambda t: t.size)


def negated(term: Term) -> Term:
    return expanded(-term)


def summands(term: Term) -> tuple[Term, ...]:
    """The monomials of the numerator, each over the denominator."""
    generators, top, bottom = quotient(term)
    numerator = _term(top, generators)
    parts = numerator.args if numerator.op == "add" else () if numerator == ZERO else (numerator,)
    return parts if bottom.is_one() else tuple(tidy(p / _term(bottom, generators)) for p in parts)


@lru_cache(_CACHED)
def atoms(term: Term) -> tuple[Term, ...]:
    """The outermost atoms that do not cancel."""
    generators, top, bottom = quotient(term)
    degrees = zip(generators, top.degrees(), bottom.degrees(), strict=False)
    return tuple(atom for atom, above, below in degrees if above > 0 or below > 0)


def compound_atoms(term: Term) -> list[Term]:
    """Atoms that vary but are not variables, at any depth, inner ones first."""
    parts = (part for atom in atoms(term) for part in atom.subterms())
    return list(dict.fromkeys(p for p in parts if p.args and p.variables and is_atom(p)))


def variables_of(term: Term) -> list[str]:
    return sorted({name for atom in atoms(term) for name in atom.variables})


def only_variable(term: Term) -> str | None:
    names = variables_of(term)
    return names[0] if len(names) == 1 else None


def constant(term: Term) -> Fraction | None:
    _, top, bottom = quotient(term)
    if not (top.is_constant() and bottom.is_one()):
        return None
    return Fraction(0) if top.is_zero() else _fraction(top.leading_coefficient())


def is_zero(term: Term) -> bool:
    return bool(quotient(term).top.is_zero())


@lru_cache(_CACHED)
def coefficients(term: Term, atom: Term) -> tuple[Term, ...]:
    """Of the powers of an atom, from the 0th. Empty if the atom is in the denominator."""
    generators, top, bottom = quotient(term)
    if atom not in generators:
        return (expanded(term),)
    position = generators.index(atom)
    if bottom.degrees()[position] > 0:
        return ()
    _require_writable(top)
    rows: list[dict[tuple[int, ...], object]] = [{} for _ in range(top.degrees()[position] + 1)]
    for powers, scale in top.terms():
        rows[powers[position]][(*powers[:position], 0, *powers[position + 1 :])] = scale
    found = [_term(top.context().from_dict(row), generators) for row in rows] or [ZERO]
    if bottom.is_one():
        return tuple(found)
    return tuple(each if each == ZERO else each / _term(bottom, generators) for each in found)


def as_polynomial(term: Term, atom: Term) -> tuple[Term, ...]:
    """The coefficients. A goal that was too large to factor may still divide by the atom."""
    if not (row := coefficients(term, atom)):
        raise Rejected(f"{atom} is in a denominator")
    return row


def polynomial(coefficient_list: Sequence[Term], value: Term) -> Term:
    parts = [each * power_of(value, power) for power, each in enumerate(coefficient_list) if power]
    return total([coefficient_list[0], *parts])


def root_of(atom: Term) -> tuple[Term, int] | None:
    """(x, n) for the atom sqrt(x) or x^(1/n)."""
    if is_call(atom, "sqrt"):
        return atom.args[0], 2
    exponent = fixed_exponent(atom.args[1]) if atom.op == "pow" else None
    if exponent is None or exponent.numerator != 1 or exponent.denominator == 1:
        return None
    return atom.args[0], exponent.denominator


def root(radicand: Term, degree: int) -> Term:
    if degree <= 2:
        return Term("call", (radicand,), "sqrt") if degree == 2 else radicand
    return radicand ** (ONE / number(degree))


def has_varying_exponent(term: Term) -> bool:
    return term.op == "pow" and bool(term.args[1].variables)


def is_call(term: Term, *functions: str) -> bool:
    return term.op == "call" and term.name in functions
