"""What follows, by induction, from a hypothesis that links a sequence to itself."""

from collections.abc import Iterator
from functools import partial, reduce
from itertools import permutations
from operator import mul
from typing import NamedTuple

from ...kernel.terms import ONE, RANGED, ZERO, Relation, Term, call, for_all, number, variable
from ..indices import parts_of
from ..known import Instantiating, Known, restated
from ..polynomials import canonical, coefficients, constant, expanded, factored, is_call, tidy
from .forms import (
    Span,
    at,
    heads,
    is_leaf,
    leaves,
    neat,
    offset_between,
    opaque_atoms,
    plus,
    solved,
    span_of,
    unknowns,
)
from .generals import General, generals, instances
from .induction import LATER_STARTS, induct_on_term
from .linearity import summed_lead, telescoping
from .place import Place, at_least, bounded
from .run import Lead

_MAX_SHIFT = 4
_COUNTER = variable("?counter")


class Link(NamedTuple):
    """Along one argument, a sequence's values from `start` to `end` are linked."""

    position: int
    start: Term
    end: Term | None


def links(place: Place, leaf: Term) -> list[Link]:
    def find() -> Iterator[Link]:
        for general in generals(place):
            own = [each for each in leaves(general.body.gap) if each.name == leaf.name]
            for low, high in permutations(own, 2):
                for position, pair in enumerate(zip(low.args, high.args, strict=True)):
                    yield from _link(general, position, *pair)

    found = place.once(("links", leaf.name), lambda: list(dict.fromkeys(find())))
    return [each for each in found if each.start.variables <= place.variables and is_leaf(leaf)]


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


def _moved(leaf: Term, position: int, value: Term) -> Term:
    return Term(leaf.op, (*leaf.args[:position], value, *leaf.args[position + 1 :]), leaf.name)


def _inductive(place: Place, claim: Relation, value: Term, start: Term) -> Iterator[Lead]:
    """The claim has `_COUNTER` for the value."""
    is_free = place.inductions < 2 and constant(value - start) is None
    if is_free and place.seems(Relation(value, ">=", start)):
        script = partial(induct_on_term, place, claim, value, start, _COUNTER)
        stated = claim.substitute({_COUNTER.name: value})
        yield Lead(
            Relation(neat(stated.left), claim.op, neat(stated.right)), script, "induction", True
        )


def invariants(place: Place, leaf: Term) -> Iterator[Lead]:
    """That a recurrence keeps its sign. With one argument, that is proved once for all indices."""
    for position, start, end in links(place, leaf):
        for strict in (True, False):
            if len(leaf.args) > 1:
                claim = at_least(_moved(leaf, position, _COUNTER), 1, strict)
                yield from _inductive(place, claim, leaf.args[position], start)
                continue
            index, value = place.root.new_index((start,)), leaf.args[0]
            guards = (
                [Relation(start, "<=", index), Relation(index, "<=", end)]
                if end
                else [Relation(index, ">=", start)]
            )
            general = for_all(index.name, guards, at_least(_moved(leaf, 0, index), 1, strict))
            here = [each.substitute({index.name: value}) for each in guards]
            if general.variables <= place.root.variables and all(map(place.seems, here)):
                claim = at_least(leaf, 1, strict)
                yield Lead(
                    claim, partial(_instance, place, general, claim, here), "induction", True
                )


def _instance(place: Place, general: Relation, claim: Relation, guards: list[Relation]) -> Known:
    with place.run.light(-place.run.lightly):
        known = restated(place.root.context, place.root.need(general, aside=False), general)
    place.root.learn(known)
    how = Instantiating(known, claim.left.args)
    return Known(claim, how, place.context, tuple(map(place.need, guards)))


def in_order(place: Place, early: Term, late: Term) -> Iterator[Lead]:
    """That a sequence is monotone between two of its values, by telescoping."""
    for position in dict.fromkeys(link.position for link in links(place, late)):
        span = Span(early.args[position], plus(late.args[position], -1))
        is_in_line = _moved(early, position, _COUNTER) == _moved(late, position, _COUNTER)
        if is_in_line and constant(span.length) is None and place.seems(span.proper):
            inner, index = place.inside(span)
            now, then = (_moved(late, position, k) for k in (index, plus(index, 1)))
            for side in (1, -1):
                if inner.sign(then - now if side > 0 else now - then):
                    op = "<=" if side > 0 else ">="
                    yield from telescoping(place, span, ZERO, op, now, inner.need_lightly)


def _steps(place: Place, leaf: Term) -> Iterator[tuple[int, Span, Term, Lead]]:
    """The links from the start up to this value, or from it to the end, at a general index."""
    for position, start, end in links(place, leaf):
        value = leaf.args[position]
        for span in [Span(start, plus(value, -1)), *([Span(value, plus(end, -1))] if end else [])]:
            if constant(span.length) is None and place.seems(span.proper):
                inner, index = place.inside(span)
                then = canonical(_moved(leaf, position, index + ONE))
                beyond = canonical(_moved(leaf, position, plus(index, 2)))
                for lead in instances(inner, then):
                    if beyond not in map(canonical, leaves(lead.relation.gap)):
                        yield position, span, index, lead


def telescoped_product(place: Place, whole: Term) -> Iterator[Lead]:
    """Of a factor f(k + j)/f(k), or its inverse, for a small j."""
    span = span_of(whole)
    index = place.inside(span)[1]
    scale, powers = factored(whole.body_at(index))
    if len(powers) != 2 or {power for _, power in powers} != {1, -1} or heads(whole):
        return
    for (low, way), (high, _) in permutations(powers):
        for shift in range(1, _MAX_SHIFT):
            if (
                constant(
                    number(scale) * (high / at(low, index, plus(index, shift))) ** number(-way)
                )
                == 1
            ):
                first, last = (
                    reduce(mul, [at(low, index, plus(end, k)) for k in range(shift)])
                    for end in (span.start, _COUNTER + ONE)
                )
                moving = Span(span.start, _COUNTER).over(index, whole.body_at(index), "prod")
                bottom, top = (last, first)[::way]
                yield from _inductive(
                    place, Relation(moving * bottom, "=", top), span.end, plus(span.start, -1)
                )


def summed_up(place: Place, leaf: Term) -> Iterator[Lead]:
    for _, span, _, lead in _steps(place, leaf):
        yield summed_lead(place, span, lead)


def unrolled(place: Place, leaf: Term) -> Iterator[Lead]:
    """Of a(k + 1) <= q*a(k) + b, where b/(1 - q) does not vary. Also backward, and for >=."""
    for position, span, index, lead in _steps(place, leaf):
        is_forward = span.start != leaf.args[position]
        order = (index + ONE, index) if is_forward else (index, index + ONE)
        new, old = (canonical(_moved(leaf, position, k)) for k in order)
        row = coefficients(lead.relation.gap, new)
        side = -place.inside(span)[0].side(row[1]) if len(row) == 2 and not heads(row[1]) else 0
        step = coefficients(tidy(-row[0] / row[1]), old) if side else ()
        if len(step) != 2 or any(leaf.name in heads(each) for each in step) or step[1] == ONE:
            continue
        (shift, factor), last = map(tidy, step), plus(span.end, 1)
        anchor = span.start if is_forward else last
        reached = anchor + _COUNTER if is_forward else anchor - _COUNTER
        if index.name not in shift.variables | factor.variables:
            gain = factor**_COUNTER
            rest = ZERO if shift == ZERO else shift * (gain - ONE) / (factor - ONE)
        elif index.name not in (still := tidy(shift / (ONE - factor))).variables:
            passed = Span(anchor, reached - ONE) if is_forward else Span(reached, span.end)
            gain = passed.over(index, factor, "prod")
            if is_call(factor, "exp"):
                gain = call("exp", passed.over(index, factor.args[0]))
            rest = ZERO if still == ZERO else still * (ONE - gain)
        else:
            continue
        value = gain * _moved(leaf, position, anchor)
        claim = bounded(
            _moved(leaf, position, reached), side, value if rest == ZERO else value + rest
        )
        op = "=" if lead.relation.op == "=" else claim.op
        yield from _inductive(place, claim._replace(op=op), expanded(span.length), ZERO)
