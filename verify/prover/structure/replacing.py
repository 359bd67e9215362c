"""Puts a bound in place of one part of the goal, as a step of a chain does."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

from ...kernel.errors import KernelError
from ...kernel.terms import ONE, Relation, Term
from ...values import short_number
from ..bounds import bounds_of
from ..context import Context, Reduction
from ..known import Known, part, positive
from ..polynomials import constant, is_atom
from ..workspace import Stuck
from .congruence import Mover
from .hypotheses import orders, solved_for
from .plans import Bound, NoWay, Plan, planned
from .ranges import distinct_edges, edge, rational_bound
from .shapes import Monomial, Sides, beyond, factor, identity, sides, sum_of
from .standard import envelopes, estimates

_MULTIPLES = tuple(map(Fraction, ["1", "2", "3/2", "4/3", "5/4", "3", "4", "8/7", "7", "12"]))
Place = tuple[Term, int]  # a part, with 1 if the goal gets harder as it grows
Source = Callable[[Context, Relation, Term, int], Iterable[Bound]]


def places(context: Context, goal: Relation) -> list[Place]:
    def visit() -> list[Place]:
        found: dict[Place, None] = {}
        Mover(Plan(context), lambda *place: found.setdefault(place)).move(_gap(goal), -1)
        inner = [(term, side) for term, side in found if term != _gap(goal) or is_atom(term)]
        return [(term, side) for term, side in inner if is_atom(term) or term.op == "add"]

    return context.once(("places", goal), visit)


def _gap(goal: Relation) -> Term:
    return sum_of(sides(goal).gap)


def _replaced(goal: Relation, bounds: list[Bound], plan: Plan) -> Known:
    mover, strict = _mover(plan, bounds, 0 not in goal.signs), 0 not in goal.signs
    moved = mover.move(_gap(goal), -1)
    if not moved.parts:
        raise NoWay
    needs = [known for bound in bounds for known in plan.defined(bound.relation.right)]
    rest = plan.need(positive(moved.term, strict and not moved.strict))
    return plan.sum(goal, [*moved.parts, part(ONE, rest)], needs + mover.needs)


def _mover(plan: Plan, bounds: list[Bound], strict: bool) -> Mover:
    table = {(bound.relation.left, bound.side): bound for bound in bounds}
    return Mover(plan, lambda *place: table.get(place), strict)


def _weight(goal: Relation) -> tuple[int, int]:
    parts = set(goal.gap.subterms())
    return sum(bool(each.variables) and is_atom(each) for each in parts), goal.gap.size


def _options(source: Source, context: Context, goal: Relation) -> list[tuple[Relation, Bound]]:
    """Each bound with the goal that it leaves, the simplest first."""
    options = []
    for term, side in places(context, goal) if "<" in sides(goal).op else ():
        for bound in source(context, goal, term, side) if term.variables else ():
            if new := _left(context, goal, bound):
                options.append((new, bound))
    # A number loses more than a bound that varies with the part.
    return sorted(
        options,
        key=lambda each: (
            _weight(each[0])[0],
            not each[1].relation.right.variables,
            each[0].gap.size,
        ),
    )


def _left(context: Context, goal: Relation, bound: Bound) -> Relation | None:
    """The goal that the bound leaves, if that is another one and looks true."""
    if sides(bound.relation).gap == sides(goal).gap and not bound.script:
        return None
    with suppress(KernelError):
        moved = _mover(Plan(context), [bound], False).move(_gap(goal), -1)
        new = sides(positive(moved.term, False)).relation
        if moved.parts and context.samples.allow(new):
            return new
    return None


def _is_free(context: Context, bound: Bound) -> bool:
    """Whether the variable can reach its bound with no other hypothesis in the way."""
    term, _, value = bound.relation
    return not (value.variables and edge(context, term, -bound.side, 0))


def by_worst_values(context: Context, goal: Relation) -> Iterator[Reduction]:
    """A variable that pulls one way, and that one hypothesis stops, loses nothing at its bound."""
    bounds = []
    for term, side in places(context, goal) if "<" in sides(goal).op else ():
        if term.op != "variable" or len(found := solved_for(context, term, side)) != 1:
            continue
        others = [k for k in context.hypotheses if term.name in k.relation.variables]
        tied = [known for known in others if len(known.relation.variables) > 1]
        bound = found[0]
        if len(tied) == bool(bound.relation.right.variables) and _is_free(context, bound):
            if not tied and (ends := distinct_edges(context, term, side)):
                bound = ends[0].bound
            new = _left(context, goal, bound)
            if new and term.name not in new.variables:
                bounds.append(bound)
    return planned(context, partial(_replaced, goal, bounds))


def _replacing(context: Context, goal: Relation, bounds: Iterable[Bound]) -> Iterator[Reduction]:
    for bound in bounds:
        yield from planned(context, partial(_replaced, goal, [bound]))


def _from_hypotheses(context: Context, _: Relation, term: Term, side: int) -> Iterator[Bound]:
    own = [each for each in solved_for(context, term, side) if each.relation.right.variables]
    yield from own
    yield from envelopes(context, term, side)
    if term.op == "variable" and not own:
        # Through roots, powers, logarithms and exponentials.
        with suppress(Stuck, KernelError):
            for found in bounds_of(context, term):
                if found.is_lower == (side < 0) and found.value.variables:
                    claim = beyond(term, side, found.value, found.known.strict)
                    yield Bound(claim, partial(_given, found.known))


def _given(known: Known, _: Plan) -> Known:
    return known


def counterparts(context: Context, goal: Relation, term: Term, side: int) -> Iterator[Bound]:
    """A like part that pulls the other way, such as log(T) for log(t)."""
    for other, way in places(context, goal) if term.args and is_atom(term) else ():
        alike = (other.op, other.name) == (term.op, term.name) and other.variables
        if alike and way != side and identity(other) != identity(term):
            for multiple in _MULTIPLES:
                bound = Bound(beyond(term, side, factor(other).scaled(multiple**side).term))
                if context.samples.allow(bound.relation) and _left(context, goal, bound):
                    yield bound
                    break


def _numbers(context: Context, _: Relation, term: Term, side: int) -> Iterator[Bound]:
    return (found.unrounded or found.bound for found in distinct_edges(context, term, side))


def _known_parts(context: Context, goal: Relation, term: Term, side: int) -> Iterator[Bound]:
    yield from _from_hypotheses(context, goal, term, side)
    yield from counterparts(context, goal, term, side)
    yield from _numbers(context, goal, term, side)


def by_known_bounds(context: Context, goal: Relation) -> Iterator[Reduction]:
    """Those that leave a simpler goal, or that a hypothesis states in so many words."""
    return _replacing(context, goal, _known_bounds(context, goal, plain=True))


def by_longer_bounds(context: Context, goal: Relation) -> Iterator[Reduction]:
    return _replacing(context, goal, _known_bounds(context, goal, plain=False))


def _known_bounds(context: Context, goal: Relation, plain: bool) -> Iterator[Bound]:
    alone = {each.varying.key for _, _, order in orders(context) for each in _lone_terms(order)}
    for new, bound in context.once(
        ("options", goal), lambda: _options(_known_parts, context, goal)
    ):
        term = bound.relation.left
        is_stated = any(identity(term) in dict(key) for key in alone) and term.op == "variable"
        is_stated = is_stated and not term.variables <= new.variables
        if (_weight(new) < _weight(goal) or is_stated or factor(term).key in alone) == plain:
            yield bound


def _lone_terms(order: Sides) -> list[Monomial]:
    return [side[0] for side in (order.small, order.large) if len(side) == 1 and _is_short(side[0])]


def _is_short(each: Monomial) -> bool:
    return sum(power > 0 for _, power in each.varying.factors) == 1


def by_estimates(context: Context, goal: Relation) -> Iterator[Reduction]:
    options = _options(lambda context, _, *place: estimates(context, *place), context, goal)
    return _replacing(context, goal, [bound for _, bound in options])


def round_constants(context: Context, goal: Relation) -> Iterator[Reduction]:
    """Where there is room, short numbers stand in for irrational ones."""
    if "<" not in sides(goal).op or not goal.variables:
        return
    found: list[Place] = []

    def note(term: Term, side: int) -> Bound | None:
        if term.variables or constant(term) is not None:
            return None
        found.append((term, side))
        return Bound(beyond(term, side, term))

    Mover(Plan(context), note).move(_gap(goal), -1)
    for digits in (3, 5, 9) if found else ():
        values = [(place, rational_bound(*place, digits)) for place in found]
        bounds = [Bound(beyond(*place, short_number(value))) for place, value in values if value]
        for reduction in planned(context, partial(_replaced, goal, bounds)):
            yield reduction
            return
