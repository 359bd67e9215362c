"""Induction and cases, on an integer."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from ...kernel.frames import frames
from ...kernel.records import Cases, Induction, Line
from ...kernel.terms import ONE, ZERO, Relation, Term, for_all, number, opened, variable
from ..known import Instantiating, Known, Nested, restated, rewriting
from ..polynomials import canonical, coefficients, tidy
from ..workspace import Stuck
from .eliminating import Outcome, assembled
from .forms import Span, form, is_leaf, is_plain, neat_sides, opaque_atoms, solved
from .generals import hypotheses, instances
from .peeling import peeled
from .place import Place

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
    if not all(inner.may_hold(target) for inner, target in blocks.values()):
        raise Stuck(goal)
    results, missing = {}, []
    for block, (inner, target) in blocks.items():
        if known := _unfolded(inner, target, goal.substitute({name: variable(rule.fresh)})):
            results[block] = known
            continue
        shown = neat_sides(target).substitute({rule.fresh: variable(name)})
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
    simpler, steps = peeled(place, goal, before)
    for step in steps:  # a hypothesis on the longer sum alone still counts
        for lead in instances(place, canonical(step.relation.left)):
            with suppress(Stuck):
                if not any(map(is_leaf, opaque_atoms(lead.relation.gap))):
                    place.learn(lead.force(place.run))
                    place.learn(step)
    known = None
    if outcome := _gain(place, simpler, before):
        # Unless the claim before can take care of its largest sum, the induction is idle.
        if not place.may_hold(outcome.left(simpler)) and place.run.level < 2:
            return None
        with suppress(Stuck):
            known = assembled(place, simpler, outcome, place.need(outcome.left(simpler), False))
    if (known := known or place.prove(simpler, aside=False)) is None or not steps:
        return known
    return rewriting(place.context, goal, steps, restated(place.context, known, simpler))


def _gain(place: Place, goal: Relation, before: Relation) -> Outcome | None:
    """What is left of a step, once the claim before has taken out its largest sum."""
    sums = [each for each in form(before.gap) if each.op == "sum"]
    given = [each for each in hypotheses(place) if each.relation == before]
    if not (sums and given) or any(is_leaf(each) and each.variables for each in form(before.gap)):
        return None
    largest = max(sums, key=lambda each: each.size)
    rows = [coefficients(each.gap, largest) for each in (goal, before)]
    if any(len(row) != 2 or any(largest in opaque_atoms(each) for each in row) for row in rows):
        return None
    return Outcome({}, goal.gap).using(given[0], tidy(rows[0][1] / rows[1][1]))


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
    """Proves the goal for each `at` from `start` to `value`, and takes it at the last."""
    index = place.new_index((start, value))
    guards = Span(start, value).containing(index)
    general = for_all(index.name, guards, goal.substitute({at.name: index}))
    how = Instantiating(for_each_by_induction(place, general, start), (value,))
    needs = (place.need(Relation(start, "<=", value)),)
    return Known(claim or goal.substitute({at.name: value}), how, place.context, needs)


def for_each_by_induction(place: Place, general: Relation, start: Term) -> Known:
    inner, index = place.within(general)
    body = opened(general, index).body
    inner.define(body.left, body.right)
    return inner.generalised(general, index, induct(inner, body, index.name, start))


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
    if absurd := place.absurdity():
        return absurd
    if failed is None or not is_plain(failed):
        return place.need(goal, aside=False)
    gap = failed.gap + ONE if 0 in failed.signs else failed.gap
    if names := [name for name in sorted(gap.variables & goal.variables) if solved(gap, name)]:
        name = max(names, key=lambda each: each not in place.root.variables)
        equation = Relation(variable(name), "=", solved(gap, name) or ZERO)
        pinned = partial(_pinned, goal=goal, equation=equation)
        if place.samples.allow(equation):
            return pinned(place)
        near = Relation(gap, ">=", number(-LATER_STARTS[-1]))
        if len(gap.variables) == 1 and place.samples.allow(near):
            return cases(place, goal, Relation(gap, ">=", ZERO), pinned)
    return place.need(goal, aside=False)


def at_only_index(place: Place, goal: Relation, index: Term) -> Known:
    """In a range of one index, the goal is proved at that value."""
    for known in place.given[:1]:
        value = solved(known.gap, index.name) if is_plain(known.relation) else None
        if value and len(place.given) > 1 and place.samples.allow(Relation(index, "=", value)):
            return _pinned(place, goal, Relation(index, "=", value))
    return place.need(goal, aside=False)


def _pinned(place: Place, goal: Relation, equation: Relation) -> Known:
    context = place.context
    known = place.need_as_written(equation)

    def learn() -> None:
        for given in place.facts:
            if (
                not is_plain(given.relation)
                and given.relation.rewritten(equation) != given.relation
            ):
                place.learn(rewriting(context, given.relation.rewritten(equation), [known], given))

    place.once(("pinned", equation), learn)
    simpler = goal.rewritten(equation)
    result = place.need_as_written(simpler, aside=False)
    return result if simpler == goal else rewriting(context, goal, [known], result)


def strongly(place: Place, goal: Relation, name: str, start: Term) -> Known:
    """With the claim at all earlier values to go on."""
    counter, index = variable(name), place.new_index((start, variable(name)))
    guards = Span(start, counter).containing(index)
    general = for_all(index.name, guards, goal.substitute({name: index}))
    known = induct(place, general, name, start)
    return Known(goal, Instantiating(known, (counter,)), place.context)
