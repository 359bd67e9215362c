"""Roots, and other powers whose exponent is a short fraction."""

from typing import NamedTuple

from ...kernel.domains import fixed_exponent
from ...kernel.terms import Relation, Term, number
from ..context import Context
from ..known import Known, using
from ..orders import undone
from ..polynomials import is_atom, is_call, root_of

_LONGEST = 6  # the numerator or denominator of an exponent


class Radical(NamedTuple):
    radicand: Term
    degree: int


def radical(atom: Term) -> Radical | None:
    """x^(2/3) is the cube root of x^2."""
    if found := root_of(atom):
        return Radical(*found)
    exponent = fixed_exponent(atom.args[1]) if atom.op == "pow" else None
    if exponent is None or not 1 < exponent.denominator <= _LONGEST >= abs(exponent.numerator):
        return None
    return Radical(atom.args[0] ** number(exponent.numerator), exponent.denominator)


def equation_of(context: Context, atom: Term, found: Radical) -> Known:
    """atom^degree = radicand"""
    if root_of(atom):
        return undone(context, atom)
    (base, exponent), degree = atom.args, number(found.degree)
    name = "power-power" if (fixed_exponent(exponent) or 0) > 0 else "positive-power-power"
    claim = Relation(atom**degree, "=", found.radicand)
    return using(context, name, {"x": base, "a": exponent, "b": degree}, (), claim)


def is_algebraic(goal: Relation) -> bool:
    """Whether all that varies is a variable, a root, or abs, min or max of such terms."""
    return all(
        not (part.args and part.variables and is_atom(part))
        or radical(part)
        or is_call(part, "abs", "min", "max")
        for part in goal.gap.subterms()
    )
