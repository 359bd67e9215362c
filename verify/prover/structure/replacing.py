"""Puts a bound in place of one part of the goal, as a step of a chain does."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

from ...kernel.errors import KernelError
from ...kernel.terms import ONE, ZERO, Relation, Term
from ...values import short_number
from ..bounds import bounds_of
from ..context import Context, Reduction
from ..known import Known, part, positive
from ..polynomials import compound_atoms, constant, is_atom
from ..workspace import Stuck
from .congruence import Mover
from .hypotheses import orders, solved_for
from .plans import Bound, NoWay, Plan, planned
from .ranges import distinct_edges, rational_bound
from .shapes import beyond, factor, identity, sides, sum_of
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


def _worst_values(context: Context, goal: Relation) -> Iterator[Bound]:
    """A variable that pulls one way, and that one hypothesis stops, loses nothing at its bound."""
    for term, side in places(context, goal) if "<" in sides(goal).op else ():
        if term.op != "variable" or len(found := solved_for(context, term, side)) != 1:
            continue
        mentions = [each for each in orders(context) if term.name in each[0].relation.variables]
        if len(mentions) == 1 + len(solved_for(context, term, -side)):
            ends = [] if found[0].relation.right.variables else distinct_edges(context, term, side)
            bound = ends[0].bound if ends else found[0]
            if (new := _left(context, goal, bound)) and term.name not in new.variables:
                yield bound


def by_stated_value(context: Context, goal: Relation) -> Iterator[Reduction]:
    """For a name, such as a regret, of which the hypotheses say only that it has some bound."""
    is_sign = len(sides(goal).gap) == 1 and len(sides(goal).bases) > 1
    for bound in () if is_sign else _worst_values(context, goal):
        term, _, value = bound.relation
        others = [each.relation.right for each in solved_for(context, term, -bound.side)]
        is_free = all(each == ZERO or not each.variables <= goal.variables for each in others)
        if value.variables and is_free and _is_stated(context, term):
            yield from planned(context, partial(_replaced, goal, [bound]))


def by_worst_values(context: Context, goal: Relation) -> Iterator[Reduction]:
    found = list(_worst_values(context, goal))
    fixed = [each for each in found if not each.relation.right.variables]
    short = [each for each in found if not compound_atoms(each.relation.right)]
    return planned(context, partial(_replaced, goal, fixed or short[:1]))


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
    bounds = [
        bound
        for new, bound in _options(_known_parts, context, goal)
        if _weight(new) < _weight(goal) or _is_stated(context, bound.relation.left)
    ]
    return _replacing(context, goal, bounds)


def _is_stated(context: Context, term: Term) -> bool:
    """Whether a hypothesis has the term alone on one side, or alone over a divisor."""
    lone = [side[0] for *_, order in orders(context) for side in order[::2] if len(side) == 1]
    return any(
        [identity(base) for base, power in each.varying.factors if power > 0] == [identity(term)]
        for each in lone
    )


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
