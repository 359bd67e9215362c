"""Induction and cases, on an integer."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import permutations

from ...kernel.frames import frames
from ...kernel.records import Cases, Induction, Line
from ...kernel.terms import ONE, RANGED, ZERO, Relation, Term, for_all, number, variable
from ..indices import parts_of
from ..known import Instantiating, Known, Nested, restated, rewriting
from ..polynomials import constant, expanded
from ..workspace import Stuck
from .forms import (
    heads,
    is_leaf,
    is_plain,
    leaves,
    neat,
    offset_between,
    opaque_atoms,
    plus,
    solved,
)
from .generals import generals
from .place import Lead, Place, at_least, bounded

_LATER_STARTS = (0, 2, 4, 6, 8)  # by level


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
        if known := inner.prove(target, aside=False):
            results[block] = known
            continue
        shown = Relation(neat(target.left), target.op, neat(target.right))
        shown = shown.substitute({rule.fresh: variable(name)})
        part = (
            f"base case {name} = {start}" if block == "base" else f"step from {name} to {name} + 1"
        )
        missing.append(f"the {part} of an induction, {shown}")
        if block == "base" and not (place.parent is None and place.run.level):
            break
    if missing:
        if len(missing) == 1 and results:
            place.run.blame(goal, missing[0], weight=2)
        raise Stuck(goal)
    nested = Nested(rule, {block: inner.context for block, (inner, _) in blocks.items()}, results)
    return Known(goal, nested, context, (place.need(first),))


def _blocks(place: Place, goal: Relation, rule: Induction) -> dict[str, tuple[Place, Relation]]:
    found = {}
    for block, frame in frames(Line("", goal, rule)).items():
        found[block] = inner, _ = place.entering(frame), frame.target or goal
        inner.splits += 1
        inner.inductions += 1
    return found


def induct_on_term(place: Place, goal: Relation, value: Term, start: Term, at: Term) -> Known:
    """Proves the goal with `value` for the variable `at`, which only its parts may mention."""

    def enter() -> tuple[Place, Known]:
        context, equation = place.context.naming(value)
        return Place(place.run, context.adding(equation), [equation], place), equation

    named, equation = place.once(("naming", value), enter)
    name = equation.relation.left
    general = goal.substitute({at.name: name})
    known = induct(named, general, name.name, start)
    return rewriting(named.context, goal.substitute({at.name: value}), [equation], known)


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
            Relation(gap, ">=", number(-_LATER_STARTS[-1]))
        ):
            return cases(
                place, goal, Relation(gap, ">=", ZERO), lambda inner: _pinned(inner, goal, equation)
            )
        return place.need(goal, aside=False)
    return _pinned(place, goal, equation)


def _pinned(place: Place, goal: Relation, equation: Relation) -> Known:
    context = place.context
    known = restated(context, place.need(equation), equation)

    def learn() -> None:
        for fact in place.facts:
            if not is_plain(fact.relation) and fact.relation.rewritten(equation) != fact.relation:
                place.learn(rewriting(context, fact.relation.rewritten(equation), [known], fact))

    place.once(("pinned", equation), learn)
    simpler = goal.rewritten(equation)
    result = restated(context, place.need(simpler, aside=False), simpler)
    return result if simpler == goal else rewriting(context, goal, [known], result)


def counters(place: Place, goal: Relation) -> list[str]:
    """The integers that count something in the goal; upper limits first."""
    parts = list(parts_of(goal.gap))
    counts = [each.args[1] for each in parts if each.op in RANGED]
    counts = [each for each in counts if not any(p.op == "call" for p in each.subterms())]
    counts += [
        arg
        for each in parts
        if is_leaf(each) and (recurrences(place, each) or reaches_back(place, each))
        for arg in each.args[::-1]
    ]
    names = [name for each in counts for name in sorted(each.variables)]
    integers = place.context.scope.integers & goal.variables
    return [name for name in dict.fromkeys(names) if name in integers]


def starts(place: Place, goal: Relation, name: str) -> list[Term]:
    """The least value that the hypotheses state, and where the goal's own ranges begin."""
    counter, found = variable(name), []
    for known in place.plain.hypotheses:
        value = solved(known.gap, name) if known.relation.op in ("<=", ">=") else None
        if value and place.context.scope.is_integer(value):
            found.append(value)
    found = [each for each in found if place.samples.allow(Relation(counter, ">=", each))]
    fixed = sorted((v for v in found if constant(v) is not None), key=lambda v: constant(v) or 0)[
        -1:
    ]
    for each in parts_of(goal.gap):
        if each.op in RANGED and each.variables <= place.variables:
            fixed += filter(
                None, [solved(each.args[1] - each.args[0] + k, name) for k in (ZERO, ONE)]
            )
        elif is_leaf(each) and each.variables <= place.variables:
            fixed += filter(
                None, [solved(each.args[k] - first, name) for k, first in recurrences(place, each)]
            )
    usable = [
        v for v in dict.fromkeys(fixed + found) if place.samples.allow(Relation(counter, ">=", v))
    ]
    usable.sort(key=lambda v: not place.samples.meeting([Relation(counter, "=", v)]) and v in found)
    later = (
        [plus(usable[0], k + 1) for k in range(_LATER_STARTS[place.run.level])] if usable else []
    )
    return list(dict.fromkeys(usable[: 2 + place.run.level] + later * (place.splits == 0)))


def recurrences(place: Place, leaf: Term) -> list[tuple[int, Term]]:
    """The arguments along which a hypothesis links the sequence to itself, and where it starts."""

    def find() -> Iterator[tuple[int, Term]]:
        for general in generals(place):
            own = [each for each in leaves(general.body.gap) if each.name == leaf.name]
            for low, high in permutations(own, 2):
                for position, (first, second) in enumerate(zip(low.args, high.args, strict=True)):
                    names = sorted(first.variables & general.integers)
                    start = general.limit(names[0], -1) if len(names) == 1 else None
                    is_later = (offset_between(first, second) or 0) > 0
                    if start and is_later and start.variables <= place.variables:
                        yield position, expanded(first.substitute({names[0]: start}))

    return place.once(("recurrences", leaf.name), lambda: list(dict.fromkeys(find())))


def reaches_back(place: Place, leaf: Term) -> bool:
    """Whether a hypothesis links a value of the sequence to more than the one before."""
    return any(
        len({each for each in leaves(general.body.gap) if each.name == leaf.name}) > 2
        or (is_opaque_sum(general.body.gap, leaf.name))
        for general in generals(place)
    )


def is_opaque_sum(term: Term, name: str) -> bool:
    atoms = opaque_atoms(term)
    return any(a.name == name for a in atoms) and any(
        a.op in RANGED and name in heads(a) for a in atoms
    )


_COUNTER = variable("?counter")


def _at_counter(leaf: Term, position: int) -> Term:
    return Term(leaf.op, (*leaf.args[:position], _COUNTER, *leaf.args[position + 1 :]), leaf.name)


def _inductive(
    place: Place, claim: Relation, value: Term, start: Term, origin: str
) -> Iterator[Lead]:
    if (
        place.inductions < 2
        and place.seems(Relation(value, ">=", start))
        and constant(value - start) is None
    ):
        script = partial(induct_on_term, place, claim, value, start, _COUNTER)
        yield Lead(claim.substitute({_COUNTER.name: value}), script, origin, guess=True)


def invariants(place: Place, leaf: Term) -> Iterator[Lead]:
    """That a recurrence keeps its sign."""
    for position, start in recurrences(place, leaf):
        for strict in (True, False):
            claim = at_least(_at_counter(leaf, position), 1, strict)
            yield from _inductive(place, claim, leaf.args[position], start, "invariant")


def in_order(place: Place, early: Term, late: Term) -> Iterator[Lead]:
    """That a sequence is monotone between two of its values."""
    for position in dict.fromkeys(position for position, _ in recurrences(place, late)):
        moving = _at_counter(late, position)
        if _at_counter(early, position) == moving:
            for side in (1, -1):
                claim = bounded(moving, side, early)
                yield from _inductive(
                    place, claim, late.args[position], early.args[position], "order"
                )


def strongly(place: Place, goal: Relation, name: str, start: Term) -> Known:
    """With the claim at all earlier values to go on."""
    counter, index = variable(name), place.new_index((start, variable(name)))
    guards = [Relation(start, "<=", index), Relation(index, "<=", counter)]
    general = for_all(index.name, guards, goal.substitute({name: index}))
    known = induct(place, general, name, start)
    return Known(goal, Instantiating(known, (counter,)), place.context)
