"""The terms of a sum, in families that a rotation of the variables turns into each other."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, permutations
from math import lcm
from typing import NamedTuple

from ...kernel.terms import ONE, Term, variable
from ..polynomials import expanded, is_zero, product, quotient, tidy, total
from .radicals import radical
from .symmetry import Symmetry

FEW_VARIABLES = 4
Rotation = dict[str, Term]


class Family(NamedTuple):
    """A term, and the rotations that give each term of its kind."""

    term: Term
    rotations: list[Rotation]
    unit: Term = ONE  # a root that its bound has as a factor

    def each(self, term: Term) -> list[Term]:
        return [term.substitute(move) for move in self.rotations]


def hard_and_rest(gap: Term, symmetry: Symmetry | None) -> tuple[list[Term], list[Term]]:
    """The terms with roots are hard; if there are none, the curved ones that a rotation moves."""
    terms = list(_summands(gap))
    hard = [each for each in terms if root_degree(each) > 1]
    if not hard and symmetry:
        hard = [each for each in terms if _is_curved(each) and not is_fixed(each, symmetry)]
    return hard, [each for each in terms if each not in hard]


def _summands(term: Term) -> Iterator[Term]:
    """Multiplies out only the factors that hold no root."""
    match term.op, term.args:
        case "add", args:
            yield from (each for arg in args for each in _summands(arg))
        case "neg", (inner,):
            yield from (-each for each in _summands(inner))
        case "mul" | "div", (left, right) if root_degree(left) > 1 == root_degree(right):
            yield from (Term(term.op, (each, right)) for each in _summands(left))
        case "mul", (left, right) if root_degree(left) == 1 < root_degree(right):
            yield from (left * each for each in _summands(right))
        case _:
            yield term


def root_degree(term: Term) -> int:
    roots = (atom for atom in term.subterms() if atom.op in ("call", "pow") and atom.variables)
    return lcm(*[found.degree for atom in roots if (found := radical(atom))])


def _is_curved(term: Term) -> bool:
    _, top, bottom = quotient(term)
    return bool(top.total_degree() > 2 or not bottom.is_one())


def is_fixed(term: Term, symmetry: Symmetry) -> bool:
    return is_zero(term.substitute(symmetry.rotations()[1]) - term)


def families_of(terms: list[Term], rotations: list[Rotation]) -> list[Family] | None:
    left, found = [tidy(each) for each in terms], []
    for term in terms:
        if tidy(term) in left:
            images = {tidy(term.substitute(each)): each for each in reversed(rotations)}
            if any(image not in left for image in images):
                return None
            for image in images:
                left.remove(image)
            found.append(Family(term, list(images.values())[::-1]))
    return found


def group_of(symmetry: Symmetry | None) -> list[Rotation]:
    """All that keeps the goal, unless that is too much to list."""
    if symmetry and len(symmetry.names) > FEW_VARIABLES:
        return [{}]
    if symmetry and symmetry.full:
        images = permutations(map(variable, symmetry.names))
        return [dict(zip(symmetry.names, each, strict=True)) for each in images]
    return symmetry.rotations() if symmetry else [{}]


def keeping(term: Term, group: list[Rotation]) -> list[Rotation]:
    return [move for move in group if is_zero(term.substitute(move) - term)]


def forms(bases: Sequence[Term], degree: int, group: list[Rotation]) -> list[Term]:
    """The monomials of that degree, each added to its images under the group."""
    chosen = combinations_with_replacement(bases, degree) if degree >= 0 else ()
    monomials = [
        product(Fraction(1), [(base, each.count(base)) for base in bases if base != ONE])
        for each in chosen
    ]
    if len(group) == 1:
        return monomials
    orbits = ({expanded(each.substitute(move)) for move in group} for each in monomials)
    return list(dict.fromkeys(total(sorted(orbit, key=str)) for orbit in orbits))
