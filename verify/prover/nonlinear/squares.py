"""Sums of squares, also times the facts. A semidefinite program guesses which squares to use.

Where the goal has zeros, each square must vanish there. The solver's matrices then are singular, so
their kernels are rounded to exact ones, and it runs again on what is left. In the end, linear
programming gives exact weights to short polynomials near those that the solver found.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from math import prod
from typing import NamedTuple

from flint import fmpq

from ..known import Known, Part, summed
from ..polynomials import Poly
from ..simplex import nonnegative_weights, strict_weights
from .cell import fitted, whole_region
from .system import Fact, System, by_degree, content_of, monomials, places

_MAX_MONOMIALS = 28  # in one square
_MAX_ENTRIES = 900  # in all the matrices
_MAX_ROUNDS = 5
_DEFINITE = 1e-7  # the least eigenvalue, as a share of the largest
_Multiples = list[tuple[Poly, Fact]]  # of equations, each by a monomial


class _Block(NamedTuple):
    """Sums of squares of combinations of the basis, times the facts."""

    facts: tuple[Fact, ...]
    weight: Poly
    basis: list[Poly]


def by_squares(system: System, goal: Poly, strict: bool, facts: Sequence[Fact]) -> Known | None:
    facts = _essential(system, goal, facts)
    polys = [goal, *(fact.poly for fact in facts)]
    gens = [system.ring.gens[place] for place in sorted(set().union(*map(places, polys)))]
    homogeneous = all(len(by_degree(poly)) == 1 for poly in polys)
    bases = gens if homogeneous else [*gens, system.ring.one]
    least = int(goal.total_degree())
    for degree in [least] if homogeneous else range(least, least + 4):
        if degree > least and not facts:
            break
        multiples = [
            (monomial, fact)
            for fact in facts
            if fact.is_equation
            for monomial in monomials(bases, degree - int(fact.poly.total_degree()))
        ]
        for count in (1, 2, 3):
            blocks = list(_blocks(system, facts, bases, degree, count))
            if count > 1 and not any(len(block.facts) == count for block in blocks):
                continue
            blocks = _pruned(blocks, goal, multiples)
            sizes = [len(block.basis) for block in blocks]
            entries = sum(size * (size + 1) // 2 for size in sizes)
            if blocks and max(sizes) <= _MAX_MONOMIALS and entries <= _MAX_ENTRIES:
                system.allowance.spend(30 * entries)
                if known := _certified(system, goal, strict, blocks, multiples):
                    return known
    return None


def _essential(system: System, goal: Poly, facts: Sequence[Fact]) -> Sequence[Fact]:
    """Without the linear facts that others imply, such as a >= 0 where a >= b >= 0."""
    if (whole := whole_region(system, goal, facts)) is None:
        return facts
    cell = fitted(whole)
    kept = {side.known for side in cell.sides} | {f.known for _, f in cell.walls + cell.curved}
    return [fact for fact in facts if fact.known in kept]


def _blocks(
    system: System, facts: Sequence[Fact], bases: list[Poly], degree: int, count: int
) -> Iterator[_Block]:
    inequalities = [fact for fact in facts if not fact.is_equation][:8]
    for size in range(count + 1):
        for chosen in combinations(inequalities, size):
            weight = prod((fact.poly for fact in chosen), start=system.ring.one)
            room = degree - int(weight.total_degree())
            if 0 <= room <= 12 and (room % 2 == 0 or bases[-1].is_one()):
                yield _Block(chosen, weight, monomials(bases, room // 2))


def _pruned(blocks: list[_Block], goal: Poly, multiples: _Multiples) -> list[_Block]:
    """Without the monomials whose squares nothing could cancel."""
    if len(blocks) != 1 or multiples or blocks[0].facts or len(blocks[0].basis) > 130:
        return blocks
    basis, size = blocks[0].basis, 0
    while size != (size := len(basis)):
        present = {*goal.monoms(), *((a * b).monomial(0) for a, b in combinations(basis, 2))}
        basis = [each for each in basis if (each * each).monomial(0) in present]
    return [blocks[0]._replace(basis=basis)] if basis else []


def _certified(
    system: System, goal: Poly, strict: bool, blocks: list[_Block], multiples: _Multiples
) -> Known | None:
    from .gram import factor_rows, gram_matrices, least_share, range_rows

    free = [monomial * fact.poly for monomial, fact in multiples]
    for _ in range(_MAX_ROUNDS):
        system.allowance.clock.tick()
        products = [
            [[b.weight * p * q for q in b.basis[: k + 1]] for k, p in enumerate(b.basis)]
            for b in blocks
        ]
        if (matrices := gram_matrices(goal, products, free)) is None:
            return None
        for fineness in (1, 8, 200) if least_share(matrices) > _DEFINITE else ():
            rows = [factor_rows(matrix, fineness) for matrix in matrices]
            if known := _weighed(system, goal, strict, _rebased(blocks, rows), multiples):
                return known
        narrowed = _rebased(blocks, range_rows(matrices))
        if sum(len(each.basis) for each in narrowed) in (0, sum(map(len, matrices))):
            return None
        blocks = narrowed
    return None


def _rebased(blocks: list[_Block], bases: list[list[list[Fraction]]]) -> list[_Block]:
    pairs = zip(blocks, bases, strict=True)
    return [block._replace(basis=_combined(rows, block)) for block, rows in pairs if rows]


def _combined(rows: list[list[Fraction]], block: _Block) -> list[Poly]:
    return [
        sum(fmpq(*c.as_integer_ratio()) * p for c, p in zip(row, block.basis, strict=True))
        for row in rows
    ]


def _weighed(
    system: System, goal: Poly, strict: bool, blocks: list[_Block], multiples: _Multiples
) -> Known | None:
    """The squares of the bases nearly add up to the goal; those of their sums mend the rest."""
    ring = system.ring
    options: list[tuple[Poly, int, tuple[Fact, ...]]] = []
    options += [(side * each, 1, (fact,)) for each, fact in multiples for side in (1, -1)]
    options += [(ring.one, 2, block.facts) for block in blocks if strict]
    options += [(base, 2, block.facts) for block in blocks for base in block.basis]
    for block in blocks:
        for first, second in combinations(block.basis, 2):
            options += [(first + second, 2, block.facts), (first - second, 2, block.facts)]
    columns = [
        prod((f.poly for f in of), start=base**power).to_dict() for base, power, of in options
    ]
    weights = nonnegative_weights(columns, goal.to_dict(), system.allowance.clock.tick)
    if weights is not None and strict:
        marked = {
            position
            for position, (base, _, of) in enumerate(options)
            if base.is_constant() and all(fact.known.strict for fact in of)
        }
        weights = strict_weights(columns, goal.to_dict(), weights, marked)
    if weights is None:
        return None
    parts: list[Part] = []
    for position, weight in weights.items():
        base, power, of = options[position]
        content = content_of(base)
        powers = [(ring.one * weight * content**power, 1), (base / content, power)]
        parts.append(ring.part(powers, *(fact.known for fact in of)))
    return summed(system.context, system.claim(goal, strict), parts)
