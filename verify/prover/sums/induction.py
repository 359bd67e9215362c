"""Induction and cases, on an integer."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from ...kernel.frames import frames
from ...kernel.records import Cases, Induction, Line
from ...kernel.terms import ONE, RANGED, ZERO, Relation, Term, for_all, number, variable
from ..known import Instantiating, Known, Nested, restated, rewriting
from ..workspace import Stuck
from .forms import (
    Span,
    is_plain,
    neat,
    plus,
    solved,
    span_of,
)
from .place import Place
from .ranges import fact, last_term

LATER_STARTS = (0, 2, 4, 6, 8)  # by level


def induct(place: Place, goal: Relation, name: str, start: Term) -> Known:
    """Raises `Stuck`. Values below `start` are checked one by one."""
    context, first = place.context, Relation(variable(name), ">=", start)
    if not place.seems(first):
        return cases(place, goal, first, lambda inner: induct(inner, goal, name, start))
    fresh = context.workspace.fresh_name(place.variables)
    rule = Induction(name, fresh, (), (), start)
    key = ("induction", goal, name, start)
    rule, blocks = place.once(key, lambda: (rule, _blocks(place, goal, rule)))
    results, missing = {}, []
    for block, (inner, target) in blocks.items():
        if known := _unfolded(inner, target, goal.substitute({name: variable(rule.fresh)})):
            results[block] = known
            continue
        shown = Relation(neat(target.left), target.op, neat(target.right))
        shown = shown.substitute({rule.fresh: variable(name)})
        part = (
            f"base case {name} = {start}" if block == "base" else f"step from {name} to {name} + 1"
        )
        missing.append(f"the {part} of an induction, {shown}")
        if block == "base" and place.parent is not None:
            break
    if missing:
        if len(missing) == 1 and results:
            place.run.blame(goal, missing[0], weight=2)
        raise Stuck(goal)
    nested = Nested(rule, {block: inner.context for block, (inner, _) in blocks.items()}, results)
    return Known(goal, nested, context, (place.need(first),))


def _unfolded(place: Place, goal: Relation, before: Relation) -> Known | None:
    """Takes the new term out of each sum and product, which leaves those of the claim before."""
    ranges = {span_of(each) for each in before.gap.subterms() if each.op in RANGED}
    simpler, steps = goal, []
    for each in dict.fromkeys(p for p in goal.gap.subterms() if p.op in ("sum", "prod")):
        start, end = span_of(each)
        is_longer = Span(start, plus(end, -1)) in ranges
        is_earlier = Span(plus(start, 1), end) in ranges
        leads = last_term(place, each) if is_longer else fact(place, "first", each)
        for lead in leads if is_longer or is_earlier else ():
            with suppress(Stuck):
                equation = Relation(each, "=", lead.relation.right)
                steps.append(restated(place.context, lead.force(place.run), equation))
                simpler = simpler.rewritten(equation)
    if (known := place.prove(simpler, aside=False)) is None or not steps:
        return known
    return rewriting(place.context, goal, steps, restated(place.context, known, simpler))


def _blocks(place: Place, goal: Relation, rule: Induction) -> dict[str, tuple[Place, Relation]]:
    found = {}
    for block, frame in frames(Line("", goal, rule)).items():
        found[block] = inner, _ = place.entering(frame), frame.target or goal
        inner.splits += 1
        inner.inductions += 1
    return found


def induct_on_term(
    place: Place, goal: Relation, value: Term, start: Term, at: Term, claim: Relation | None = None
) -> Known:
    """Proves the goal with `value` for the variable `at`, which only its parts may mention."""

    def enter() -> tuple[Place, Known]:
        context, equation = place.context.naming(value)
        return Place(place.run, context.adding(equation), [equation], place), equation

    named, equation = place.once(("naming", value), enter)
    name = equation.relation.left
    general = goal.substitute({at.name: name})
    known = induct(named, general, name.name, start)
    return rewriting(named.context, claim or goal.substitute({at.name: value}), [equation], known)


def cases(
    place: Place, goal: Relation, split: Relation, holds: Callable[[Place], Known] | None = None
) -> Known:
    rule = Cases(split, (), ())
    blocks = place.once(("cases", split), lambda: _branches(place, rule))
    failing = _in_case(blocks["fails"], goal, split)
    results = {"holds": (holds or partial(_in_case, goal=goal))(blocks["holds"]), "fails": failing}
    nested = Nested(rule, {name: inner.context for name, inner in blocks.items()}, results)
    return Known(goal, nested, place.context)


def _branches(place: Place, rule: Cases) -> dict[str, Place]:
    found = {n: place.entering(f) for n, f in frames(Line("", rule.split, rule)).items()}
    for inner in found.values():
        inner.splits += 1
    return found


def _in_case(place: Place, goal: Relation, failed: Relation | None = None) -> Known:
    """Where an integer gap can fail only by 1, that gives a variable its value."""
    if failed is None or not is_plain(failed):
        return place.need(goal, aside=False)
    gap = failed.gap + ONE if 0 in failed.signs else failed.gap
    names = [name for name in sorted(gap.variables & goal.variables) if solved(gap, name)]
    if not names:
        return place.need(goal, aside=False)
    name = max(names, key=lambda each: each not in place.root.variables)
    equation = Relation(variable(name), "=", solved(gap, name) or ZERO)
    if not place.samples.allow(equation):
        if len(gap.variables) == 1 and place.samples.allow(
            Relation(gap, ">=", number(-LATER_STARTS[-1]))
        ):
            return cases(
                place, goal, Relation(gap, ">=", ZERO), lambda inner: _pinned(inner, goal, equation)
            )
        return place.need(goal, aside=False)
    return _pinned(place, goal, equation)


def at_only_index(place: Place, goal: Relation, index: Term) -> Known:
    """In a range of one index, the goal is proved at that value."""
    for known in place.given[:1]:
        value = solved(known.gap, index.name) if is_plain(known.relation) else None
        if value and len(place.given) > 1 and place.samples.allow(Relation(index, "=", value)):
            return _pinned(place, goal, Relation(index, "=", value))
    return place.need(goal, aside=False)


def _pinned(place: Place, goal: Relation, equation: Relation) -> Known:
    context = place.context
    known = restated(context, place.need(equation), equation)

    def learn() -> None:
        for given in place.facts:
            if (
                not is_plain(given.relation)
                and given.relation.rewritten(equation) != given.relation
            ):
                place.learn(rewriting(context, given.relation.rewritten(equation), [known], given))

    place.once(("pinned", equation), learn)
    simpler = goal.rewritten(equation)
    result = restated(context, place.need(simpler, aside=False), simpler)
    return result if simpler == goal else rewriting(context, goal, [known], result)


def strongly(place: Place, goal: Relation, name: str, start: Term) -> Known:
    """With the claim at all earlier values to go on."""
    counter, index = variable(name), place.new_index((start, variable(name)))
    guards = [Relation(start, "<=", index), Relation(index, "<=", counter)]
    general = for_all(index.name, guards, goal.substitute({name: index}))
    known = induct(place, general, name, start)
    return Known(goal, Instantiating(known, (counter,)), place.context)
