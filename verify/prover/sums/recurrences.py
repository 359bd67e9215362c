"""Finds the hypotheses that link a sequence to itself, and what they keep true."""

from collections.abc import Iterator
from functools import partial
from itertools import permutations
from typing import NamedTuple

from ...kernel.terms import ONE, RANGED, ZERO, Relation, Term, for_all, variable
from ..indices import parts_of
from ..known import Instantiating, Known
from ..polynomials import constant, expanded
from .forms import (
    Span,
    heads,
    is_leaf,
    leaves,
    neat_sides,
    offset_between,
    opaque_atoms,
    plus,
    solved,
    unknowns,
)
from .generals import General, generals
from .induction import LATER_STARTS, for_each_by_induction, induct_on_term
from .place import Place
from .run import Lead

COUNTER = variable("?counter")


class Link(NamedTuple):
    """Along one argument, a sequence's values from `start` to `end` are linked."""

    position: int
    start: Term
    end: Term | None


def leaf_of(value: Term) -> Term:
    """A recurrence may be about a sum, such as that of e(k, h) over k, as h varies."""
    return value.args[-1] if value.op == "sum" else value


def links(place: Place, value: Term) -> list[Link]:
    leaf = leaf_of(value)

    def find() -> Iterator[Link]:
        for general in generals(place):
            own = [each for each in leaves(general.body.gap) if each.name == leaf.name]
            for low, high in permutations(own, 2):
                for position, pair in enumerate(zip(low.args, high.args, strict=True)):
                    yield from _link(general, position, *pair)

    found = place.once(("links", leaf.name), lambda: list(dict.fromkeys(find())))
    return [
        each
        for each in (found if is_leaf(leaf) else ())
        if each.start.variables <= place.variables
        and leaf.args[each.position].variables <= value.variables
    ]


def _link(general: General, position: int, low: Term, high: Term) -> Iterator[Link]:
    names = sorted(low.variables & general.integers)
    if len(names) == 1 and (offset_between(low, high) or 0) > 0:
        first, last = (general.limit(names[0], side) for side in (-1, 1))
        if first:
            end = last and expanded(high.substitute({names[0]: last}))
            is_fixed = end and end.variables.isdisjoint(general.names)
            yield Link(
                position, expanded(low.substitute({names[0]: first})), end if is_fixed else None
            )


def reaches_back(place: Place, leaf: Term) -> bool:
    """Whether a hypothesis links a value of the sequence to more than the one before."""
    for general in generals(place):
        own = [each for each in unknowns(general.body.gap) if leaf.name in heads(each)]
        values = {each for key in own for each in opaque_atoms(key) if each.name == leaf.name}
        if len(values) > 2 or (values & set(own) and any(each.op == "sum" for each in own)):
            return True
    return False


def counters(place: Place, goal: Relation) -> list[str]:
    """The integers that count something in the goal; upper limits first."""
    parts = list(parts_of(goal.gap))
    ranges = [each.outer for each in parts if each.op in RANGED]
    counts = [end for start, end in ranges if all(p.op != "call" for p in (end - start).subterms())]
    counts += [
        arg
        for each in parts
        if is_leaf(each) and (links(place, each) or reaches_back(place, each))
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
                None, [solved(each.args[k.position] - k.start, name) for k in links(place, each)]
            )
    usable = [
        v for v in dict.fromkeys(fixed + found) if place.samples.allow(Relation(counter, ">=", v))
    ]
    usable.sort(key=lambda v: not place.samples.meeting([Relation(counter, "=", v)]) and v in found)
    later = [plus(usable[0], k + 1) for k in range(LATER_STARTS[place.run.level])] if usable else []
    return list(dict.fromkeys(usable[: 2 + place.run.level] + later * (place.splits == 0)))


def moved(leaf: Term, position: int, value: Term) -> Term:
    if leaf.op == "sum":
        return Term("sum", (*leaf.outer, moved(leaf_of(leaf), position, value)), leaf.name)
    return Term(leaf.op, (*leaf.args[:position], value, *leaf.args[position + 1 :]), leaf.name)


def inductive(place: Place, claim: Relation, value: Term, start: Term) -> Iterator[Lead]:
    """The claim has `COUNTER` for the value."""
    is_free = place.inductions < 2 and constant(value - start) is None
    if is_free and place.seems(Relation(value, ">=", start)):
        script = partial(induct_on_term, place, claim, value, start, COUNTER)
        yield Lead(neat_sides(claim.substitute({COUNTER.name: value})), script, "induction", True)


def trends(place: Place, leaf: Term) -> list[int]:
    """1 if a hypothesis says just that the sequence rises, and -1 if that it falls."""
    found = []
    for general in generals(place):
        low, op, high = general.body if "<" in general.body.op else general.body[::-1]
        if op != "=" and all(e.op == "sequence" and e.name == leaf.name for e in (low, high)):
            found += [int(offset_between(low.args[-1], high.args[-1]) or 0)]
    return [each for each in found if abs(each) == 1]


def invariants(place: Place, leaf: Term, signs: bool = True) -> Iterator[Lead]:
    """What a recurrence keeps: its sign, or its side of 1 or of its first value.

    Without `signs`, only what is plain from a hypothesis that the sequence is monotone.
    """
    for position, start, end in links(place, leaf):
        first = moved(leaf, position, start)
        sides = [(">=" if each > 0 else "<=", first) for each in trends(place, leaf)]
        if signs:
            likely = [(op, bound) for op in ("<=", ">=") for bound in (first, ONE)]
            sides += [(">", ZERO), (">=", ZERO)]
            sides += [each for each in likely if place.models.confirm(Relation(leaf, *each))]
        for op, bound in dict.fromkeys(sides):
            if bound == leaf:
                continue
            if len(leaf.args) > 1:
                claim = Relation(moved(leaf, position, COUNTER), op, bound)
                yield from inductive(place, claim, leaf.args[position], start)
            else:
                yield from _for_all_indices(place, Relation(leaf, op, bound), start, end)


def _for_all_indices(
    place: Place, claim: Relation, start: Term, end: Term | None
) -> Iterator[Lead]:
    """It is proved once, outside every block."""
    index, value = place.root.new_index((start,)), claim.left.args[0]
    guards = Span(start, end).containing(index) if end else [Relation(index, ">=", start)]
    general = for_all(index.name, guards, claim._replace(left=moved(claim.left, 0, index)))
    here = [each.substitute({index.name: value}) for each in guards]
    if general.variables <= place.root.variables and all(map(place.seems, here)):
        yield Lead(claim, partial(_instance, place, general, start, claim, here), "induction", True)


def _instance(
    place: Place, general: Relation, start: Term, claim: Relation, guards: list[Relation]
) -> Known:
    script = partial(for_each_by_induction, place.root, general, start)
    with place.run.light(-place.run.lightly):
        known = place.root.once(("invariant", general), lambda: Lead(general, script)).force(
            place.run
        )
    place.root.learn(known)
    how = Instantiating(known, claim.left.args)
    return Known(claim, how, place.context, tuple(map(place.need, guards)))
