"""Finds the indices at which a general hypothesis, or an earlier lemma, speaks of a term."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import islice

from ...kernel.domains import needs
from ...kernel.errors import KernelError
from ...kernel.terms import BINDERS, Relation, Term, opened, variable
from ..indices import binders_in
from ..known import Evident, Instantiating, Known, Needing, using
from ..polynomials import compound_atoms, expanded, is_zero
from ..workspace import Stuck
from .forms import Span, heads, is_leaf, is_opaque, is_plain, leaves, opaque_atoms, plus, solved
from .place import Place
from .restating import restatements
from .run import Lead

Binding = dict[str, Term]
_BOUND = variable("?bound")


@dataclass(eq=False)
class General:
    names: dict[str, str]  # for each unknown, the name that its author gave it
    integers: frozenset[str]
    guards: tuple[Relation, ...]
    body: Relation
    source: Known | tuple[str, int]  # a fact, or a name in the book and a part

    @cached_property
    def patterns(self) -> list[Term]:
        opaque = opaque_atoms(self.body.gap)
        return list(opaque or compound_atoms(self.body.gap))

    def limit(self, name: str, side: int) -> Term | None:
        """The last value of an integer unknown or, with side -1, the first."""
        for guard in self.guards:
            if guard.op in ("<", "<=", ">", ">=") and variable(name) in (guard.left, guard.right):
                low, high = guard[::2] if "<" in guard.op else guard[::-2]
                own, other = (low, high) if side > 0 else (high, low)
                if own == variable(name):
                    return plus(other, 0 if "=" in guard.op else -side)
        return None

    @cached_property
    def span(self) -> Span | None:
        """Of its one index."""
        start, end = (self.limit(next(iter(self.names), ""), side) for side in (-1, 1))
        return Span(start, end) if start and end and len(self.names) == 1 else None


def generals(place: Place) -> list[General]:
    used = place.root.once("used", lambda: list(_from_book(place.root)))

    def find() -> list[General]:
        facts = [each for each in place.facts if each.relation.is_general]
        return [place.root.once(each, partial(_from_fact, each)) for each in facts] + used

    return place.once(("generals", *place.facts), find)


def _from_fact(known: Known) -> General:
    names: dict[str, str] = {}
    integers, guards, body = set(), list[Relation](), known.relation
    while body.is_general:
        names[name := f"?{len(names)}"] = body.left.name
        is_whole, own, body = opened(body, variable(name))
        guards += own
        integers |= {name} if is_whole else set()
    return General(names, frozenset(integers), tuple(guards), body, known)


def _from_book(place: Place) -> Iterator[General]:
    for label in place.run.uses:
        entry = place.context.workspace.book[label]
        for position, statement in enumerate(entry.parts, 1):
            # What a lemma assumes just as this statement does is about the same things.
            shared = {
                name
                for each in statement.hypotheses
                if each.is_general and each in place.context.scope.facts.values()
                for name in each.variables
            }
            free = sorted(statement.variables - entry.rigid - shared)
            names = {f"?{k}": name for k, name in enumerate(free)}
            _, guards, (body,) = statement.substitute({n: variable(k) for k, n in names.items()})
            integers = frozenset(k for k, name in names.items() if name in statement.integers)
            if body.is_general:
                continue
            yield General(names, integers, guards, body, (label, position))


def _open(term: Term, binding: Binding) -> list[str]:
    return sorted(n for n in term.variables if n[0] == "?" and n not in binding and n != "?bound")


def match(pattern: Term, target: Term, binding: Binding) -> Iterator[Binding]:
    """A sum matches one that has the same value of a sequence in its body."""
    if (pattern.op, len(pattern.args)) != (target.op, len(target.args)):
        return
    if pattern.op not in BINDERS:
        if pattern.name == target.name:
            yield from _all(list(zip(pattern.args, target.args, strict=True)), binding)
        return
    if heads(pattern).isdisjoint(heads(target)) and heads(pattern) | heads(target):
        return
    own, other = pattern.body_at(_BOUND), target.body_at(_BOUND)
    limits = [pair for pair in zip(pattern.outer, target.outer, strict=True) if _open(pair[0], {})]
    pairs = [(a, b) for a in opaque_atoms(own) for b in opaque_atoms(other)]
    pairs += [(a, b) for a in leaves(own) for b in leaves(other) if (a, b) not in pairs]
    for limited in _all(limits, binding):
        if not is_opaque(own) and not is_opaque(other):
            yield limited
        for first, second in pairs:
            for found in match(first, second, limited):
                if all(
                    value.variables.isdisjoint({"?bound", *_indices(target)} - target.variables)
                    for value in found.values()
                ):
                    yield found


@lru_cache(1 << 14)
def _matches(pattern: Term, atom: Term) -> list[Binding]:
    return list(match(pattern, atom, {}))


def _indices(term: Term) -> set[str]:
    return {each.name for each in binders_in(term)}


def _all(pairs: Sequence[tuple[Term, Term]], binding: Binding) -> Iterator[Binding]:
    if not pairs:
        yield binding
        return
    (pattern, target), *rest = sorted(pairs, key=lambda pair: len(_open(pair[0], binding)))
    names, gap = _open(pattern, binding), pattern.substitute(binding) - target
    if not names:
        options = [binding] if is_zero(gap) else []
    elif pattern.op == "variable":
        options = [binding | {pattern.name: target}]
    elif len(names) == 1 and (value := solved(gap, names[0])):
        options = [binding | {names[0]: value}]
    else:
        options = list(match(pattern, target, binding))
    for option in options:
        yield from _all(rest, option)


def instances(place: Place, atom: Term, others: Sequence[Term] = ()) -> Iterator[Lead]:
    """Unknowns that the atom leaves open are read off the `others`, or else keep their names."""
    for general in generals(place):
        for pattern in general.patterns:
            for binding in _matches(pattern, atom):
                if others and len(binding) == len(general.names):
                    continue
                for whole in _completed(place, general, binding, others):
                    yield from instance(place, general, whole)


def instances_of(place: Place, general: General, pattern: Term, atom: Term) -> Iterator[Lead]:
    """Its body alone, where one of its terms is the atom."""
    for binding in _matches(pattern, atom):
        for whole in _completed(place, general, binding, ()):
            yield from instance(place, general, whole)[:1]


def _completed(
    place: Place, general: General, binding: Binding, others: Sequence[Term]
) -> Iterator[Binding]:
    if others:
        for pattern in (each for each in general.patterns if _open(each, binding)):
            for other in others:
                for more in match(pattern, other, binding):
                    yield from _completed(place, general, more, ())
        return
    binding = dict(binding)
    for name, written in general.names.items():
        if name not in binding and (value := _default(place, general, name, written, binding)):
            binding[name] = value
    if len(binding) == len(general.names):
        yield binding


def _default(
    place: Place, general: General, name: str, written: str, binding: Binding
) -> Term | None:
    if written in place.variables:
        return variable(written)
    for guard in general.guards:
        gap = guard.gap.substitute(binding)
        if guard.op == "=" and _open(gap, {}) == [name] and (value := solved(gap, name)):
            return value
    first = general.limit(name, -1) if name in general.integers else None
    return first.substitute(binding) if first and not _open(first, binding) else None


def unprompted(place: Place, general: General) -> Iterator[Lead]:
    """At the names that its author used, or at its first index."""
    for binding in _completed(place, general, {}, ()):
        yield from instance(place, general, binding)


def instance(place: Place, general: General, binding: Binding) -> list[Lead]:
    values = {name: expanded(binding[name]) for name in general.names}
    return place.once((general, *values.values()), lambda: _instance(place, general, values))


def _instance(place: Place, general: General, values: Binding) -> list[Lead]:
    context = place.context
    guards = [each.substitute(values) for each in general.guards]
    body = general.body.substitute(values)
    if not (
        body.variables <= place.variables
        and all(_may_be_whole(place, values[name]) for name in general.integers)
        and all(map(place.seems, guards))
    ):
        return []

    def script() -> Known:
        proofs = tuple(map(place.need, guards))
        if isinstance(general.source, Known):
            return Known(body, Instantiating(general.source, (*values.values(),)), context, proofs)
        label, position = general.source
        at = {written: values[name] for name, written in general.names.items()}
        moved = {name: value for name, value in at.items() if value != variable(name)}
        return using(context, label, moved, proofs, body, position)

    lead = Lead(body, script, general, guess=not all(map(is_plain, guards)))
    return [lead, *_needed(place, lead), *restatements(place, lead)]


def _may_be_whole(place: Place, term: Term) -> bool:
    if place.context.scope.is_integer(term):
        return True
    is_built = term.op in ("add", "neg", "mul", "pow")
    return is_built and all(_may_be_whole(place, arg) for arg in term.args)


def _from_definedness(place: Place, lead: Lead, condition: Relation) -> Known:
    return Known(condition, Needing(lead.force(place.run)), place.context)


def _needed(place: Place, lead: Lead) -> Iterator[Lead]:
    for _, (condition, *_), _ in needs(lead.relation, place.context.scope.integers):
        if any(map(is_leaf, opaque_atoms(condition.gap))) and condition.op != "!=":
            script = partial(_from_definedness, place, lead, condition)
            yield Lead(condition, script, lead.origin, lead.guess)


def nonzero_divisor(place: Place, goal: Relation) -> Known | None:
    """A term that a general hypothesis divides by is not 0."""
    for lead in (each for atom in opaque_atoms(goal.gap) for each in instances(place, atom)):
        for _, (condition, *_), _ in needs(lead.relation, place.context.scope.integers):
            if condition.op == "!=" and is_zero(condition.gap - goal.gap):
                known = _from_definedness(place, lead, condition)
                return Known(goal, Evident(), place.context, (known,))
    return None


def defined_before(place: Place, goal: Relation) -> Known | None:
    """`t = t`, from a body that was shown defined on a range that has this index."""
    for known in place.root.defined:
        general = place.root.once(known, partial(_from_fact, known))
        for name in sorted(goal.variables - place.root.variables):
            values = dict.fromkeys(general.names, variable(name))
            if general.body.substitute(values) == goal:
                for lead in instance(place, general, values)[:1]:
                    return lead.force(place.run)
    return None


def learn_needs(place: Place) -> None:
    """What a general hypothesis needs in order to be defined may not depend on the index."""
    scope = place.context.scope
    for general in generals(place):
        fixed = [
            condition
            for _, (condition, *_), _ in needs(general.body, scope.integers)
            if is_plain(condition) and condition.variables.isdisjoint(general.names)
        ]
        for condition in (each for each in fixed if each.variables and not scope.evident(each)):
            for lead in islice(unprompted(place, general), 1):
                with suppress(Stuck):
                    place.learn(_from_definedness(place, lead, condition))


def hypotheses(place: Place) -> list[Lead]:
    facts = [each for each in place.facts if not is_plain(each.relation)]
    return [
        place.root.once(("lead", each), partial(Lead.of, each))
        for each in facts
        if each.relation.op != "!="
        and each.relation.left.op not in ("for", "for real", "converges")
    ]


def learn_general_claims(place: Place) -> None:
    """A lemma whose claim starts with `for` is taken at its own names, like a hypothesis."""
    for label in place.run.uses:
        for position, statement in enumerate(place.context.workspace.book[label].parts, 1):
            if statement.claims[0].is_general and statement.variables <= place.variables:
                with suppress(Stuck, KernelError):
                    proofs = [place.need(each) for each in statement.hypotheses]
                    place.learn(using(place.context, label, {}, proofs, None, position))
