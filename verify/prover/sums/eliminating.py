"""Removes the opaque terms from a goal, by adding multiples of leads to it.

The multipliers are plain terms. The search runs on their values at the sample points, as Gaussian
elimination with a choice of pivots, and only a choice that looks right is repeated exactly.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from ...kernel.errors import KernelError
from ...kernel.terms import ONE, ZERO, Relation, Term
from ..known import Known, part, positive, restated, summed
from ..numeric import Column, Samples
from ..polynomials import constant, is_zero, one_fraction, tidy, total
from ..workspace import Stuck
from .forms import combined, form, gap_op, is_plain
from .place import Place, bounded
from .run import Lead
from .supports import supports

_NODES = (60, 150, 400, 1_000, 2_000)  # by level
_MAX_TRIES = 4
Value = TypeVar("Value")
Key = Term | Lead  # a monomial, or the gap of a lead
Path = tuple[tuple[Term, Lead], ...]


Subtraction = Callable[[Value | None, Value, Value, Value], Value | None]  # a - b*c/d; None is 0


def _reduced(
    subtract: Subtraction[Value], row: dict[Key, Value], unknown: Term, pivot: dict[Key, Value]
) -> dict[Key, Value]:
    if unknown not in row:
        return row
    result = {key: value for key, value in row.items() if key != unknown}
    for key, value in pivot.items():
        if key != unknown:
            entry = subtract(result.pop(key, None), value, row[unknown], pivot[unknown])
            if entry is not None:
                result[key] = entry
    return result


def _exact(old: Term | None, entry: Term, top: Term, bottom: Term) -> Term | None:
    value = tidy((old or ZERO) - entry * top / bottom)
    return None if value == ZERO else value


def _sampled(old: Column | None, entry: Column, top: Column, bottom: Column) -> Column | None:
    values = [b * c / d for b, c, d in zip(entry, top, bottom, strict=True)]
    values = [a - b for a, b in zip(old, values, strict=True)] if old else [-b for b in values]
    return values if any(value != 0 for value in values) else None


def _side(column: Column) -> int:
    above, below = any(each > 0 for each in column), any(each < 0 for each in column)
    return above - below


def useful(sides: Mapping[Lead, Mapping[Value, int]], wanted: Mapping[Value, int]) -> list[Lead]:
    """The leads whose unknowns can all be cancelled. A side is a sign, or 0 for either."""
    while True:
        users: dict[Value, list[tuple[Lead | None, int]]] = {k: [(None, wanted[k])] for k in wanted}
        for lead, own in sides.items():
            for key, side in own.items():
                users.setdefault(key, []).append((lead, side))
        useless = {
            lead
            for each in users.values()
            for lead, side in each
            if lead and not any(other is not lead and side * theirs <= 0 for other, theirs in each)
        }
        if not useless:
            return list(sides)
        sides = {lead: own for lead, own in sides.items() if lead not in useless}


@dataclass
class _Search:
    place: Place
    samples: Samples
    loose: str
    exactly: bool  # only equations will do
    nodes: int
    wavering: Path = ()  # it leaves one coefficient, which takes both signs

    def row(self, gap: Term) -> dict[Key, Column]:
        columns = {key: self.samples.values(value) for key, value in form(gap, self.loose).items()}
        return {key: each for key, each in columns.items() if any(value != 0 for value in each)}

    def paths(self, gap: Term, leads: Sequence[Lead]) -> Iterator[tuple[Path, Column | None]]:
        """Each with what is left of the gap."""
        goal = self.row(gap)
        leads = [each for each in leads if each.relation.op == "=" or not self.exactly]
        self.rows = {lead: self.row(lead.relation.gap) for lead in leads}
        self.sides = {
            lead: {k: _side(v) for k, v in row.items() if k != ONE}
            for lead, row in self.rows.items()
        }
        free = {
            lead: dict.fromkeys(sides, 0) if lead.relation.op == "=" else sides
            for lead, sides in self.sides.items()
        }
        kept = useful(free, {key: -_side(value) for key, value in goal.items()})
        self.sides = {lead: self.sides[lead] for lead in kept}
        self.seen: set[frozenset[Lead]] = set()
        self.minus_one = self.samples.values(-ONE)
        return self._extend(goal, (), [])

    def _extend(
        self, goal: dict[Key, Column], path: Path, pivots: list[dict[Key, Column]]
    ) -> Iterator[tuple[Path, Column | None]]:
        left = [key for key in goal if isinstance(key, Term) and key != ONE]
        if not left:
            if all(e.relation.op == "=" or e not in goal or _side(goal[e]) > 0 for _, e in path):
                yield path, goal.get(ONE)
            return
        options = {unknown: self._options(goal, unknown, path) for unknown in left}
        # The sign of a coefficient that has none may yet be settled by removing the others.
        ready = [each for each in left if options[each] or _side(goal[each])] or left
        if len(left) == 1 and not options[left[0]] and not _side(goal[left[0]]):
            self.wavering = self.wavering or path
        unknown = min(ready, key=lambda each: (len(options[each]), -each.size))
        for lead in options[unknown]:
            if (chosen := frozenset([lead, *(each for _, each in path)])) in self.seen:
                continue
            self.seen.add(chosen)
            self.nodes -= 1
            if self.nodes < 0 or not all(each.is_open(self.place.run) for _, each in path):
                return
            self.place.run.spend(1 / 4)
            row = self.rows[lead] | {lead: self.minus_one}
            for (earlier, _), pivot in zip(path, pivots, strict=True):
                row = _reduced(_sampled, row, earlier, pivot)
            if unknown in row and lead.is_open(self.place.run):
                rest = _reduced(_sampled, goal, unknown, row)
                yield from self._extend(rest, (*path, (unknown, lead)), [*pivots, row])

    def _options(self, goal: dict[Key, Column], unknown: Term, path: Path) -> list[Lead]:
        side, used = _side(goal[unknown]), {lead for _, lead in path}
        found = [
            lead
            for lead, sides in self.sides.items()
            if unknown in sides
            and lead not in used
            and lead.is_open(self.place.run)
            and (lead.relation.op == "=" or sides[unknown] == side != 0)
        ]
        return sorted(
            found,
            key=lambda e: sum(key not in goal for key in self.sides[e]) + (e.guess and not e.known),
        )


class Outcome(NamedTuple):
    """gap = rest + the sum of weight * (a lead's gap) + the sum of coefficient * monomial"""

    weights: dict[Lead, Term]
    rest: Term
    vanishing: Mapping[Term, Term] = {}  # each coefficient is 0, though not identically

    def using(self, lead: Lead, weight: Term) -> Outcome:
        pieces = form(self.rest - weight * lead.relation.gap)
        opaque = combined((value, key) for key, value in pieces.items() if key != ONE)
        plain = _summands(form(self.rest).get(ONE, ZERO), ONE)
        plain += _summands(form(weight * lead.relation.gap).get(ONE, ZERO), -ONE)
        weight = tidy(self.weights[lead] + weight) if lead in self.weights else weight
        return Outcome(self.weights | {lead: weight}, total(_summands(opaque, ONE) + plain))

    def left(self, goal: Relation) -> Relation:
        return _sides(self.rest, gap_op(goal))


def _repeated(gap: Term, path: Path, loose: str) -> Outcome:
    def row(term: Term) -> dict[Key, Term]:
        return {key: value for key, value in form(term, loose).items() if key != ONE}

    goal, pivots = row(gap), list[dict[Key, Term]]()
    for unknown, lead in path:
        own = row(lead.relation.gap) | {lead: -ONE}
        for (earlier, _), pivot in zip(path, pivots, strict=False):
            own = _reduced(_exact, own, earlier, pivot)
        pivots.append(own)
        goal = _reduced(_exact, goal, unknown, own)
    weights = {key: value for key, value in goal.items() if isinstance(key, Lead)}
    parts = _summands(form(gap, loose).get(ONE, ZERO), ONE)
    for lead, weight in weights.items():
        parts += _summands(form(lead.relation.gap, loose).get(ONE, ZERO), -weight)
    rest = total(parts)
    return Outcome(weights, rest, {k: v for k, v in goal.items() if isinstance(k, Term)})


def _summands(term: Term, weight: Term) -> list[Term]:
    if term.op == "add":
        return [each for arg in term.args for each in _summands(arg, weight)]
    if term.op == "neg":
        return _summands(term.args[0], -weight)
    if term == ZERO:
        return []
    whole = one_fraction(term if constant(weight) == 1 else weight * term)
    if constant(weight) not in (1, -1):
        return [tidy(whole)]
    inner = whole.args[0] if whole.op == "neg" else whole
    return _summands(whole, ONE) if inner.op == "add" else [whole]


def _sides(rest: Term, op: str) -> Relation:
    """The terms that cancel are left out, and the negative ones moved across."""
    parts: list[Term] = []
    for each in rest.args if rest.op == "add" else [rest]:
        if twin := next((other for other in parts if is_zero(other + each)), None):
            parts.remove(twin)
        else:
            parts.append(each)
    high = total([each for each in parts if each.op != "neg"])
    low = total([each.args[0] for each in parts if each.op == "neg"])
    return Relation(high, op, low)


def assembled(place: Place, goal: Relation, outcome: Outcome, proof: Known | None = None) -> Known:
    """`proof` is one of what the outcome leaves, if there is one yet."""
    leads = sorted(outcome.weights, key=lambda each: not each.guess)
    facts = {lead: lead.force(place.run) for lead in leads}
    parts, needs, strict = [], [], 0 not in goal.signs
    for lead, weight in outcome.weights.items():
        parts.append(part(weight, facts[lead]))
        if constant(weight) is None:
            place.define(weight)
        if lead.relation.op != "=":
            is_enough = strict and facts[lead].strict and place.seems(positive(weight, True))
            needs.append(place.need(positive(weight, is_enough)))
            strict = strict and not is_enough
    for unknown, coefficient in outcome.vanishing.items():
        parts.append(part(unknown, place.need(Relation(coefficient, "=", ZERO))))
    if proof and (strict or not is_zero(outcome.rest)):
        parts.append(part(ONE, proof))
    elif strict or not is_zero(outcome.rest):
        rest = _sides(outcome.rest, "=" if goal.op == "=" else ">" if strict else ">=")
        if is_plain(rest):
            place.run.blame(goal, f"what is left without sums and sequences, {rest}", 1)
        place.define(rest.gap)
        parts.append(part(ONE, place.need(rest)))
    if (
        len(parts) == 1
        and len(facts) == 1
        and all(constant(w) == 1 for w in outcome.weights.values())
    ):
        return restated(place.context, facts[leads[0]], goal)
    return summed(place.context, goal, parts, needs)


def _search(place: Place, loose: str, exactly: bool) -> _Search:
    return _Search(place, place.samples, loose, exactly, _NODES[place.run.level])


def eliminated(
    place: Place, goal: Relation, leads: Sequence[Lead], loose: str = ""
) -> Known | None:
    """If the search does not finish with all the leads, linear programming picks some."""
    search = _search(place, loose, goal.op == "=")
    if known := _first(search, goal, leads):
        return known
    if search.wavering:
        with suppress(KernelError, KeyError):
            for coefficient in _repeated(goal.gap, search.wavering, loose).vanishing.values():
                place.doubts[positive(coefficient, False)] = None
    for chosen in supports(place, goal, list(search.sides), loose) if search.nodes < 0 else ():
        if known := _first(_search(place, loose, goal.op == "="), goal, chosen):
            return known
    return None


def _first(search: _Search, goal: Relation, leads: Sequence[Lead]) -> Known | None:
    tries, place = 0, search.place
    for path, rest in search.paths(goal.gap, leads):
        used = frozenset(lead for _, lead in path)
        if not path or not _looks_enough(goal, used, rest):
            continue
        try:
            return assembled(place, goal, _repeated(goal.gap, path, search.loose))
        except (Stuck, KernelError, KeyError):  # KeyError: a pivot that only looked nonzero
            tries += all(each.is_open(place.run) for each in used)
            if tries >= _MAX_TRIES:
                break
    return None


def _looks_enough(goal: Relation, used: frozenset[Lead], rest: Column | None) -> bool:
    strict = 0 not in goal.signs and all(0 in each.relation.signs for each in used)
    if rest is None:
        return not strict
    return goal.op != "=" and not any(value < 0 or (strict and value == 0) for value in rest)


def plain_bounds(
    place: Place, term: Term, side: int, leads: Sequence[Lead], limit: int = 3
) -> list[tuple[Term, Lead]]:
    """Plain upper bounds or, with side -1, lower ones. None is always worse than another."""
    gap = -term if side > 0 else term
    found: list[tuple[Path, Column]] = []
    for path, rest in _search(place, "", exactly=False).paths(gap, leads):
        rest = rest or place.samples.values(ZERO)
        if not any(_outdoes(other, (path, rest)) for other in found):
            found = [other for other in found if not _outdoes((path, rest), other)]
            found.append((path, rest))
    bounds = []
    for path, _ in sorted(found, key=lambda each: len(each[0]))[:limit]:
        with suppress(KernelError, KeyError):
            bounds.append(_bound(place, term, side, path, _repeated(gap, path, "")))
    return bounds


def _outdoes(first: tuple[Path, Column], second: tuple[Path, Column]) -> bool:
    is_safe = not any(lead.guess and not lead.known for _, lead in first[0])
    return is_safe and not any(a < b for a, b in zip(first[1], second[1], strict=True))


def _bound(place: Place, term: Term, side: int, path: Path, outcome: Outcome) -> tuple[Term, Lead]:
    value = total([*map(tidy, _summands(outcome.rest, -ONE if side > 0 else ONE))])
    relation = bounded(term, side, value)
    guess = any(lead.guess for _, lead in path)
    return value, Lead(
        relation, lambda: assembled(place, relation, outcome._replace(rest=ZERO)), guess=guess
    )
