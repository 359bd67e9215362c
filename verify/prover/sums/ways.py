"""The ways to prove one goal with sums or sequences, in the order in which they are tried."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import count, islice
from math import inf

from ...kernel.errors import KernelError
from ...kernel.terms import RANGED, ZERO, Relation, call, opened
from ..indices import parts_of
from ..known import Evident, Known
from ..polynomials import compound_atoms
from ..tactics.intervals import evaluated
from ..workspace import Stuck
from . import inducting, induction, recurrences, series, tactics
from .aligning import by_aligning
from .bounding import by_bounding
from .definitions import Written, by_definitions, put_in
from .eliminating import eliminated
from .forms import factors, form, is_leaf, is_linear, is_plain, leaves, opaque_atoms, span_of
from .generals import (
    defined_before,
    generals,
    instances,
    nonzero_divisor,
    unprompted,
)
from .place import Place
from .pool import Pool, loose
from .reducing import cancelled, cleared, through_function
from .renaming import by_renaming
from .run import STAGES, Lead
from .scalars import scalar
from .signs import by_parts, is_about_sign

Way = Callable[[], Known | None]
_MAX_SPLITS = (3, 4, 5, 5, 5)  # by level


def weight(way: Way) -> float:
    """A way that has goals of its own gets the shares of several."""
    tactic = getattr(way, "func", None)
    if tactic in (_for_each, _reworded, cleared):
        return inf  # the goal is only put in other words
    return 1 if tactic in (_by_leads, tactics.by_scalars) else 4


def ways_for(place: Place, goal: Relation, aside: bool) -> Iterator[Way]:
    context = place.context
    if goal.left == goal.right:
        yield partial(_defined, place, goal)
        return
    if not goal.is_general or goal in context.scope.facts.values():
        yield partial(context.evident, goal)
    if goal.is_general:
        yield partial(_for_each, place, goal, aside)
    elif goal.left.op == "converges":
        yield partial(_first_proved, place, series.converging(place, goal))
    elif goal.op == "=" and goal.right == call("floor", goal.left) and goal.left.op == "pow":
        yield partial(place.use, "power-integer", j=goal.left.args[0], n=goal.left.args[1])
    elif goal.op == "!=" and goal.right == ZERO and factors(goal.left).keys() - {goal.left}:
        bases = [Relation(base, "!=", ZERO) for base in factors(goal.left)]
        yield lambda: Known(goal, Evident(), context, tuple(map(place.need, bases)))
    elif is_plain(goal):
        yield partial(by_renaming, place, goal)
        yield partial(_plain, place, goal)
        if loose(place, goal.gap) or not aside:
            yield from _opaque(place, goal, aside)
    else:
        yield from _opaque(place, goal, aside)


def _first_proved(place: Place, leads: Iterator[Lead]) -> Known | None:
    for lead in leads:
        with suppress(Stuck):
            return lead.force(place.run)
    return None


def _defined(place: Place, goal: Relation) -> Known | None:
    with suppress(Stuck):
        if known := defined_before(place, goal):
            return known
    place.define(goal.left)
    return Known(goal, Evident(), place.context) if 0 in goal.signs else None


def _for_each(place: Place, goal: Relation, aside: bool) -> Known:
    inner, index = place.within(goal)
    body = opened(goal, index).body
    try:
        if (result := inner.absurdity()) is None:
            if not (body.is_general or body.left == body.right):
                inner.define(body.left, body.right)
            result = inner.need(body) if aside else induction.at_only_index(inner, body, index)
    finally:
        if body in place.run.obstacles:
            place.run.obstacles[goal] = place.run.obstacles[body]
    return inner.generalised(goal, index, result)


def _plain(place: Place, goal: Relation) -> Known | None:
    """With what the general facts say of its functions, and at their authors' own names."""
    leads = [lead for atom in compound_atoms(goal.gap) for lead in instances(place, atom)]
    for general in generals(place):
        if is_plain(general.body) and isinstance(general.source, tuple):
            leads += unprompted(place, general)
    more = []
    for lead in dict.fromkeys(leads):
        if is_plain(lead.relation):
            with suppress(Stuck):
                more.append(lead.force(place.run))
    return scalar(place, place.plain_with(more), goal)


def _reworded(place: Place, goal: Relation, written: Written, aside: bool) -> Known:
    """Plain definitions lose nothing, so this way has no limit of its own."""
    return by_definitions(place, goal, written, aside)


def _opaque(place: Place, goal: Relation, aside: bool) -> Iterator[Way]:
    if goal.op == "!=":
        yield partial(nonzero_divisor, place, goal)
        yield from (partial(_weakened, place, goal, [op], aside) for op in "><")
        return
    if not goal.variables and not leaves(goal.gap):
        yield partial(evaluated, place.context, goal, {})
    if (written := put_in(place, goal, plainly=True)).equations:
        yield partial(_reworded, place, goal, written, aside)
        if not place.run.uses and place.run.stage < 2:  # an earlier step may have the old names
            return
    level, layers = place.run.level, list[list[Lead]]()
    may_split = not aside and place.splits < _MAX_SPLITS[level]
    may_induct = may_split and place.inductions <= (level > 1)
    may_induct = may_induct and (level > 0 or not _is_about_whole_sums(place, goal))
    linear, moving = is_linear(goal.gap), [each for each in leaves(goal.gap) if each.variables]
    is_name = goal.gap.op == "variable"  # which may stand for a sum
    written = put_in(place, goal, plainly=is_plain(goal) and not is_name)
    defined = [partial(by_definitions, place, goal, written, aside)] if written.equations else []
    if is_name:
        yield from defined
    if is_about_sign(goal):
        yield partial(by_parts, place, goal)
        if is_leaf(goal.left) and aside:
            yield partial(_by_leads, place, goal, layers, True, 2)
            signs = recurrences.invariants(place, goal.left)
            yield partial(_first_proved, place, (each for each in signs if each.relation == goal))
        if place.run.lightly and not linear:
            yield partial(_by_leads, place, goal, layers, True, 2)
            yield from defined
            return
    yield partial(_by_leads, place, goal, layers, True, 2)
    is_curved = sum(key.op == "call" and not is_leaf(key) for key in form(goal.gap)) > 2
    if is_curved and not place.run.lightly:
        yield from _by_scalars(place, goal, layers)
    yield from _structural(place, goal, aside)
    yield partial(
        _by_leads, place, goal, layers, True, None if linear and not place.run.lightly else 4
    )
    if not linear and place.run.lightly <= level // 2:
        yield from _by_scalars(place, goal, layers[:3])
    yield from defined
    if may_induct and any(recurrences.links(place, each) for each in moving):
        yield from _inductions(place, goal)
    if place.is_thorough:
        layers = []
        yield partial(_by_leads, place, goal, layers, False)
    elif not linear and not place.run.lightly:
        yield partial(_by_leads, place, goal, layers, False)
    has_sums = not all(map(is_leaf, opaque_atoms(goal.gap)))
    if may_split and (has_sums or not place.inductions):
        yield partial(by_bounding, place, goal, partial(_closed, place, may_induct and level > 0))
    if may_induct:
        yield from _inductions(place, goal)
    if place.run.lightly <= level // 2:
        yield from _by_scalars(place, goal, layers[1:] or layers)
        yield partial(tactics.with_a_hypothesis, place, goal)
    if level and place.is_thorough:
        yield partial(tactics.termwise, place, goal, True)
    if goal.op == "=":
        yield partial(_weakened, place, goal, [">=", "<="], aside)
    if may_split:
        yield partial(tactics.by_cases, place, goal)


def _is_about_whole_sums(place: Place, goal: Relation) -> bool:
    """Induction on the number of terms seldom helps then."""
    sums = [each for each in opaque_atoms(goal.gap) if each.op == "sum"]
    given = [each for known in place.root.context.hypotheses for each in opaque_atoms(known.gap)]
    spans = set(map(span_of, sums))
    if any(each.op == "sum" and span_of(each) in spans for each in given):
        return True
    keys = form(goal.gap).keys()
    is_flat = all(p.op not in RANGED for each in sums for p in parts_of(each.args[-1]))
    return len(spans) == 1 and is_flat and all(key.op == "sum" for key in keys)


def _inductions(place: Place, goal: Relation) -> Iterator[Way]:
    is_strong = any(recurrences.reaches_back(place, each) for each in leaves(goal.gap))
    usual = (inducting.by_induction, inducting.by_potential)
    if is_strong:
        usual = (inducting.by_strong_induction, inducting.by_induction)
    ways = (inducting.by_slack, *usual, inducting.backward)
    return (partial(way, place, goal) for way in ways)


def _by_leads(
    place: Place, goal: Relation, layers: list[list[Lead]], lightly: bool, depth: int | None = None
) -> Known | None:
    """Elimination after each layer that is not yet among `layers`."""
    source = Pool(place, goal.gap).layers()
    for position in islice(count(), depth):
        with place.run.light(lightly * (1 + place.run.level // 2)):
            leads = next(source, None)
        if leads is None:
            break
        if position >= len(layers):
            layers.append(leads)
            for name in ["", *sorted(loose(place, goal.gap))]:
                if known := _eliminated(place, goal, leads, name):
                    return known
    return None


def _closed(place: Place, may_induct: bool, goal: Relation) -> Known | None:
    """The few ways that may finish what bounds have made of a goal."""
    if is_plain(goal):
        return place.prove(goal)
    ways: list[Way] = [
        partial(way, place, goal)
        for way in (tactics.termwise, tactics.with_a_hypothesis, by_aligning)
    ]
    layers: list[list[Lead]] = []
    ways.append(partial(_by_leads, place, goal, layers, True, 2))
    if not is_linear(goal.gap):
        ways.append(lambda: tactics.by_scalars(place, goal, layers[-1] if layers else []))
    if may_induct and not any(map(is_leaf, opaque_atoms(goal.gap))):
        ways.append(partial(inducting.by_induction, place, goal))
    for way in ways:
        with suppress(Stuck, KernelError), place.run.fuel.at_most(STAGES[place.run.stage].fuel / 4):
            if known := way():
                return known
    return None


def _by_scalars(place: Place, goal: Relation, layers: list[list[Lead]]) -> Iterator[Way]:
    return (partial(tactics.by_scalars, place, goal, leads) for leads in layers)


def _structural(place: Place, goal: Relation, aside: bool) -> Iterator[Way]:
    yield partial(tactics.termwise, place, goal)
    if goal.op != "=":
        yield partial(tactics.from_every_part, place, goal, aside)
    if not place.run.lightly:
        yield partial(through_function, place, goal, aside)
        yield partial(cancelled, place, goal, aside)
        yield partial(by_aligning, place, goal)
        yield partial(cleared, place, goal, aside)


def _eliminated(place: Place, goal: Relation, leads: list[Lead], name: str) -> Known | None:
    if name:
        plain = [each for each in place.plain.hypotheses if name in each.relation.variables]
        leads = [*leads, *[Lead.of(each) for each in plain if each.relation.op != "!="]]
    return eliminated(place, goal, leads, name)


def _weakened(place: Place, goal: Relation, ops: Sequence[str], aside: bool) -> Known:
    needs = tuple(place.need(goal._replace(op=op), aside) for op in ops)
    return Known(goal, Evident(), place.context, needs)
