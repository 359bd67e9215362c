"""What follows, by induction, from a hypothesis that links a sequence to itself."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial, reduce
from itertools import permutations, product
from operator import mul
from typing import NamedTuple

from ...kernel.terms import ONE, RANGED, ZERO, Relation, Term, call, for_all, number, variable
from ..indices import parts_of
from ..known import Instantiating, Known
from ..polynomials import canonical, coefficients, constant, expanded, factored, is_call, tidy
from .forms import (
    Span,
    at,
    form,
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
from .induction import LATER_STARTS, for_each_by_induction, induct_on_term
from .linearity import expansion, summed_lead, telescoping
from .place import Place, bounded
from .run import Lead

_MAX_SHIFT = 4
COUNTER = variable("?counter")


class Link(NamedTuple):
    """Along one argument, a sequence's values from `start` to `end` are linked."""

    position: int
    start: Term
    end: Term | None


def _leaf_of(value: Term) -> Term:
    """A recurrence may be about a sum, such as that of e(k, h) over k, as h varies."""
    return value.args[-1] if value.op == "sum" else value


def links(place: Place, value: Term) -> list[Link]:
    leaf = _leaf_of(value)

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


def _moved(leaf: Term, position: int, value: Term) -> Term:
    if leaf.op == "sum":
        return Term("sum", (*leaf.outer, _moved(_leaf_of(leaf), position, value)), leaf.name)
    return Term(leaf.op, (*leaf.args[:position], value, *leaf.args[position + 1 :]), leaf.name)


def inductive(place: Place, claim: Relation, value: Term, start: Term) -> Iterator[Lead]:
    """The claim has `COUNTER` for the value."""
    is_free = place.inductions < 2 and constant(value - start) is None
    if is_free and place.seems(Relation(value, ">=", start)):
        script = partial(induct_on_term, place, claim, value, start, COUNTER)
        stated = claim.substitute({COUNTER.name: value})
        yield Lead(
            Relation(neat(stated.left), claim.op, neat(stated.right)), script, "induction", True
        )


def _trends(place: Place, leaf: Term) -> list[int]:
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
        first = _moved(leaf, position, start)
        sides = [(">=" if each > 0 else "<=", first) for each in _trends(place, leaf)]
        if signs:
            likely = [(op, bound) for op in ("<=", ">=") for bound in (first, ONE)]
            sides += [(">", ZERO), (">=", ZERO)]
            sides += [each for each in likely if place.models.confirm(Relation(leaf, *each))]
        for op, bound in dict.fromkeys(sides):
            if bound == leaf:
                continue
            if len(leaf.args) > 1:
                claim = Relation(_moved(leaf, position, COUNTER), op, bound)
                yield from inductive(place, claim, leaf.args[position], start)
            else:
                yield from _for_all_indices(place, Relation(leaf, op, bound), start, end)


def _for_all_indices(
    place: Place, claim: Relation, start: Term, end: Term | None
) -> Iterator[Lead]:
    """It is proved once, outside every block."""
    index, value = place.root.new_index((start,)), claim.left.args[0]
    guards = [Relation(index, ">=", start)]
    if end:
        guards = [Relation(start, "<=", index), Relation(index, "<=", end)]
    general = for_all(index.name, guards, claim._replace(left=_moved(claim.left, 0, index)))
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


def in_order(place: Place, early: Term, late: Term) -> Iterator[Lead]:
    """The steps from one value to another, added up. The sequence may be monotone, for one."""
    for position in dict.fromkeys(link.position for link in links(place, late)):
        span = Span(early.args[position], plus(late.args[position], -1))
        is_in_line = _moved(early, position, COUNTER) == _moved(late, position, COUNTER)
        if is_in_line and constant(span.length) is None and place.seems(span.proper):
            inner, index = place.inside(span)
            now, then = (_moved(late, position, k) for k in (index, plus(index, 1)))
            sides = [k for k in (1, -1) if inner.models.allow(bounded(now, k, then))]
            for side in _trends(place, late) or sides:
                op = "<=" if side > 0 else ">="
                for lead in telescoping(place, span, ZERO, op, now, inner.need_lightly):
                    yield replace(lead, guess=True)
            for lead in instances(inner, canonical(then)):
                yield from _differences(place, span, now, lead)


def _differences(place: Place, span: Span, now: Term, lead: Lead) -> Iterator[Lead]:
    """If the lead bounds the next value minus this one, the sum of that."""
    inner, index = place.inside(span)
    then = canonical(at(now, index, plus(index, 1)))
    if scale := constant(form(lead.relation.gap).get(then, ZERO)):
        step = expanded(then - now - lead.relation.gap / number(scale))
        if heads(step).isdisjoint(heads(now)):
            op = "=" if lead.relation.op == "=" else "<=" if scale > 0 else ">="
            yield from telescoping(
                place, span, expansion(place, span, step), op, now, inner.need_lightly
            )


def _steps(place: Place, leaf: Term) -> Iterator[tuple[int, Span, Term, Lead]]:
    """The links from the start up to this value, or from it to the end, at a general index."""
    for position, start, end in links(place, leaf):
        value = _leaf_of(leaf).args[position]
        for span in [Span(start, plus(value, -1)), *([Span(value, plus(end, -1))] if end else [])]:
            if constant(span.length) is None and place.seems(span.proper):
                inner, index = place.inside(span)
                then = canonical(_moved(leaf, position, index + ONE))
                beyond = canonical(_moved(leaf, position, plus(index, 2)))
                for lead in instances(inner, then):
                    if beyond not in map(canonical, leaves(lead.relation.gap)):
                        yield position, span, index, lead


def telescoped_product(place: Place, whole: Term) -> Iterator[Lead]:
    """Takes out a factor f(k + j)/f(k), or its inverse, for a small j."""
    span = span_of(whole)
    index = place.inside(span)[1]
    body = whole.body_at(index)
    powers = [pair for pair in factored(body).factors if index.name in pair[0].variables]
    for ((low, way), (high, other)), shift in product(
        permutations(powers, 2), range(1, _MAX_SHIFT)
    ):
        later = at(low, index, plus(index, shift))
        if way == -other and abs(way) == 1 and constant(high / later):
            first, last = (
                reduce(mul, [at(low, index, plus(end, k)) for k in range(shift)])
                for end in (span.start, COUNTER + ONE)
            )
            bottom, top = (last, first)[::way]
            rest = tidy(body * (later / low) ** number(way))
            moving = Span(span.start, COUNTER)
            top = top if rest == ONE else top * moving.over(index, rest, "prod")
            left = moving.over(index, body, "prod")
            claim = (
                Relation(left, "=", top / bottom)
                if heads(low)
                else Relation(left * bottom, "=", top)
            )
            yield from inductive(place, claim, span.end, plus(span.start, -1))


def summed_up(place: Place, leaf: Term) -> Iterator[Lead]:
    for position, span, index, lead in _steps(place, leaf):
        differences = list(_differences(place, span, _moved(leaf, position, index), lead))
        yield from differences or [summed_lead(place, span, lead)]


def unrolled(place: Place, leaf: Term) -> Iterator[Lead]:
    """Of a(k + 1) <= q*a(k) + b, where b/(1 - q) does not vary. Also backward, and for >=."""
    for position, span, index, lead in _steps(place, leaf):
        is_forward = span.start != _leaf_of(leaf).args[position]
        order = (index + ONE, index) if is_forward else (index, index + ONE)
        new, old = (canonical(_moved(leaf, position, k)) for k in order)
        row = coefficients(lead.relation.gap, new)
        side = -place.inside(span)[0].side(row[1]) if len(row) == 2 and not heads(row[1]) else 0
        step = coefficients(tidy(-row[0] / row[1]), old) if side else ()
        if len(step) != 2 or any(heads(leaf) & heads(each) for each in step) or step[1] == ONE:
            continue
        (shift, factor), last = map(tidy, step), plus(span.end, 1)
        anchor = span.start if is_forward else last
        reached = anchor + COUNTER if is_forward else anchor - COUNTER
        if index.name not in shift.variables | factor.variables:
            gain = factor**COUNTER
            rest = ZERO if shift == ZERO else shift * (gain - ONE) / (factor - ONE)
        elif index.name not in (still := tidy(shift / (ONE - factor))).variables:
            passed = Span(anchor, reached - ONE) if is_forward else Span(reached, span.end)
            gain = passed.over(index, factor, "prod")
            if is_call(factor, "exp"):
                gain = call("exp", passed.over(index, factor.args[0]))
            rest = ZERO if still == ZERO else still * (ONE - gain)
        else:
            yield from _with_sum(place, leaf, position, span, side, lead.relation.op, shift, factor)
            continue
        value = gain * _moved(leaf, position, anchor)
        claim = bounded(
            _moved(leaf, position, reached), side, value if rest == ZERO else value + rest
        )
        op = "=" if lead.relation.op == "=" else claim.op
        yield from inductive(place, claim._replace(op=op), expanded(span.length), ZERO)


def _with_sum(
    place: Place,
    leaf: Term,
    position: int,
    span: Span,
    side: int,
    op: str,
    shift: Term,
    factor: Term,
) -> Iterator[Lead]:
    """Each shift counts with the factors that lie between it and this value."""
    inner, index = place.inside(span)
    is_forward = span.start != _leaf_of(leaf).args[position]
    passed = Span(span.start, COUNTER - ONE)

    def gain(over: Span) -> Term:
        if index.name not in factor.variables:
            return factor ** expanded(over.length)
        other = inner.new_index(over)
        return over.over(other, at(factor, index, other), "prod")

    first, last = (_moved(leaf, position, each) for each in (span.start, COUNTER))
    between = Span(plus(index, 1), passed.end) if is_forward else Span(span.start, plus(index, -1))
    near, far = (last, first) if is_forward else (first, last)
    claim = bounded(near, side, gain(passed) * far + passed.over(index, gain(between) * shift))
    claim = claim._replace(op="=") if op == "=" else claim
    yield from inductive(place, claim, plus(span.end, 1), span.start)
