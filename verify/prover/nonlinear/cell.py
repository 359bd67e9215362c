"""A cell of a region, with a goal and facts written in its coordinates.

A cell has one coordinate for each of its sides: a linear form that is not negative in it. The
number 1 starts as a coordinate too, so every polynomial is homogeneous.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import comb
from typing import NamedTuple

from flint import fmpq_mpoly_ctx

from ...kernel.errors import TooLarge
from ..known import Known
from ..polynomials import MAX_DEGREE, Poly
from ..simplex import Rational
from .system import Fact, System, by_degree, places

_MAX_COORDINATES = 9
_MAX_FACT_DEGREE = 12
_MAX_COEFFICIENTS = 10_000
Held = tuple[Poly, Fact]  # a fact, in a cell's coordinates


class Side(NamedTuple):
    form: Poly  # in the unknowns of the system
    strict: bool
    known: Known | None = None  # None for 1, and for what a cut assumes
    free: bool = False  # no sign is known yet


class Cell(NamedTuple):
    sides: tuple[Side, ...]
    goal: Poly
    walls: tuple[Held, ...]  # linear inequalities that still cross the cell
    curved: tuple[Held, ...]  # all other facts
    units: tuple[tuple[Poly, Fact | None], ...]  # linear and positive; None is for 1
    axes: tuple[Poly, ...]  # the first cell's coordinates; kept only if there are curved facts

    def replacing(self, place: int, form: Poly, strict: bool, known: Known | None = None) -> Cell:
        """`form`, which is linear, becomes a coordinate."""
        weights, gens = weights_of(form), list(form.context().gens())
        written = sum(w * side.form for w, side in zip(weights, self.sides, strict=True))
        sides = (*self.sides[:place], Side(written, strict, known), *self.sides[place + 1 :])
        if form == gens[place]:
            return self._replace(sides=sides)
        spread = comb(max(0, int(self.goal.degrees()[place])) + len(form) - 1, len(form) - 1)
        if min(self.capacity, len(self.goal) * spread) > _MAX_COEFFICIENTS:
            raise TooLarge("a polynomial is too large to write in a cell")
        gens[place] += (gens[place] - form) / weights[place]
        return Cell(
            sides,
            self.goal.compose(*gens),
            tuple((poly.compose(*gens), fact) for poly, fact in self.walls),
            tuple((poly.compose(*gens), fact) for poly, fact in self.curved),
            tuple((poly.compose(*gens), fact) for poly, fact in self.units),
            tuple(poly.compose(*gens) for poly in self.axes),
        )

    def is_signed(self, powers: Sequence[int]) -> bool:
        return not any(side.free and k % 2 for side, k in zip(self.sides, powers, strict=True))

    def is_strict(self, powers: Sequence[int]) -> bool:
        return all(side.strict or not k for side, k in zip(self.sides, powers, strict=True))

    def is_plain(self, poly: Poly) -> bool:
        if min(poly.coeffs(), default=0) < 0:
            return False
        return not any(side.free for side in self.sides) or all(map(self.is_signed, poly.monoms()))

    @property
    def capacity(self) -> int:
        """How many coefficients the goal can come to have."""
        count = len(self.sides) - 1
        return comb(count + max(0, int(self.goal.total_degree())), count)

    def halves(self, first: int, second: int, form: Poly) -> tuple[Cell, Cell]:
        """The form replaces the first side where it is positive, and the second elsewhere."""
        # The half that would lose a strict side gets the strict part of the cut.
        strict = self.sides[first].strict and not self.sides[second].strict
        return self.replacing(first, form, strict), self.replacing(second, -form, not strict)


def weights_of(form: Poly) -> list[Rational]:
    return [form.derivative(k).leading_coefficient() for k in range(form.context().nvars())]


def whole_region(system: System, goal: Poly, facts: Sequence[Fact]) -> Cell | None:
    polys = [goal, *(fact.poly for fact in facts)]
    used, components = sorted(set().union(*map(places, polys))), list(map(by_degree, polys))
    sides = [Side(system.ring.gens[place], False, free=True) for place in used]
    if any(len(each) > 1 for each in components) or not used:
        sides.append(Side(system.ring.one, True))
    # One degree to spare lets each curved fact have more than a number as its multiplier.
    highest = max([int(fact.poly.total_degree()) for fact in facts], default=0)
    degree = max(int(goal.total_degree()), highest + (highest > 1 and bool(system.effort)))
    if len(sides) > _MAX_COORDINATES or degree > MAX_DEGREE or highest > _MAX_FACT_DEGREE:
        return None
    ring = fmpq_mpoly_ctx.get(("u", len(sides)), "deglex")
    one, has_one = ring.gens()[-1], len(sides) > len(used)
    images = [ring.gen(used.index(k)) if k in used else one for k in range(len(system.ring.gens))]

    def lifted(parts: dict[int, Poly], least: int = 0) -> Poly:
        top = max([*parts, least if has_one else 0])
        return sum(p.compose(*images, ctx=ring) * one ** (top - k) for k, p in parts.items())

    held = list(zip(map(lifted, components[1:]), facts, strict=True))
    walls = [each for each in held if each[0].total_degree() == 1 and not each[1].is_equation]
    walls.sort(key=lambda each: len(each[0]))
    curved = [each for each in held if each[0].total_degree() > 1 or each[1].is_equation]
    units: list[tuple[Poly, Fact | None]] = [(one, None)] if has_one else []
    units += [each for each in walls if each[1].known.strict]
    axes = ring.gens() if curved else ()
    return Cell((*sides,), lifted(components[0], degree), (*walls,), (*curved,), (*units,), axes)


def fitted(cell: Cell) -> Cell:
    """Makes a side of each wall that cuts off no more than a corner, or that bounds a free one."""
    for position, (form, fact) in enumerate(cell.walls):
        weights = weights_of(form)
        free = [k for k, weight in enumerate(weights) if weight and cell.sides[k].free]
        above = [k for k, weight in enumerate(weights) if weight > 0]
        if free or len(above) < 2 or min(weights) >= 0:
            cell = cell._replace(walls=cell.walls[:position] + cell.walls[position + 1 :])
            if free or (above and min(weights) < 0):
                cell = cell.replacing((free or above)[0], form, fact.known.strict, fact.known)
            elif not above:
                cell = cell._replace(curved=(*cell.curved, (form, fact)))
            return fitted(cell)
    return cell
