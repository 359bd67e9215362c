"""Guesses the values at which a lemma is meant to be used."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from ..kernel.errors import KernelError
from ..kernel.terms import ONE, ZERO, Relation, Statement, Term, for_all, function, opened, variable
from ..prover.indices import parts_of
from ..prover.polynomials import is_atom
from ..prover.sequences.instances import levels
from ..prover.sums.forms import is_leaf
from ..prover.workspace import keep_time
from .matching import UNKNOWN, Binding, match, match_relation, unknowns
from .model import Range
from .parts import names_of
from .pool import Pool, bounds
from .tuning import best_values

_BEAM = 10
_MOST_ANCHORS = 20
_FOR_ALL = 100  # the score of an instance that covers all the others
_READABLE = 16  # the size of a value
_MATCHES = 6  # of one anchor with one term


class Lemma(NamedTuple):
    """Links that share their hypotheses."""

    label: str
    parts: tuple[int, ...]
    statement: Statement
    fixed: frozenset[str]
    at: Binding  # the values that the author gave
    ranges: tuple[Range, ...] = ()  # of the indices in them


class Instance(NamedTuple):
    lemma: Lemma
    values: Binding
    ranges: tuple[Range, ...]
    score: float
    is_tuned: bool = False

    @property
    def links(self) -> list[Relation]:
        return [each.substitute(self.values) for each in self.lemma.statement.claims]

    @property
    def is_certain(self) -> bool:
        """There is no other way to use the lemma: it has no values, or is taken at every index."""
        return self.score >= _FOR_ALL / 2 or not self.values

    @property
    def is_plausible(self) -> bool:
        """Whether an author would know it for theirs, if told what it needs."""
        values = self.values.values()
        return not self.is_tuned and all(each.size <= _READABLE for each in values)

    @property
    def conclusions(self) -> list[Relation]:
        return [self.narrowed(link).general(link) for link in self.links]

    def narrowed(self, link: Relation) -> "Instance":
        """An index that this link does not mention takes its first value."""
        values, kept, mentioned = self.values, list[Range](), link.variables
        for each in reversed(self.ranges):
            if each.name in mentioned:
                kept.insert(0, each)
                mentioned = mentioned.union(*[guard.variables for guard in each.guards])
            else:
                ends = [side for guard in each.guards for side in guard[::2]]
                first = next((end for end in ends if each.name not in end.variables), ZERO)
                values = {k: v.substitute({each.name: first}) for k, v in values.items()}
        return self._replace(values=values, ranges=tuple(kept))

    def general(self, relation: Relation) -> Relation:
        for index, integer, guards in reversed(self.ranges):
            relation = for_all(index, guards, relation, integer)
        return relation


def _marked(term: Term, names: frozenset[str]) -> Term:
    """With these names as unknowns."""
    if names.isdisjoint(term.names):
        return term
    if term.op in ("variable", "sequence"):
        name = UNKNOWN + term.name if term.name in names else term.name
        return Term(term.op, tuple(_marked(arg, names) for arg in term.args), name)
    inner = names - {term.name} if len(term.outer) < len(term.args) else names
    args = [_marked(arg, names if arg in term.outer else inner) for arg in term.args]
    return Term(term.op, tuple(args), term.name)


class Guesser:
    def __init__(self, lemma: Lemma, pool: Pool, facts: Sequence[Relation]) -> None:
        self.lemma, self.pool, self.facts = lemma, pool, facts
        self._known = pool.scope.variables | names_of(facts) | pool.taken
        self._worths: dict[Relation, float] = {}
        self.tuned: list[Term] = []
        _, hypotheses, claims = lemma.statement
        # The names of a definition that both claims make mean the same in both.
        shared = names_of(each for each in hypotheses if each.op == "=" and each in facts)
        self.own = names_of(hypotheses + claims) - lemma.fixed - (shared - lemma.at.keys())
        self.guards, self.claims = (
            [Relation(_marked(a, self.own), op, _marked(b, self.own)) for a, op, b in each]
            for each in (hypotheses, claims)
        )
        self.guards = [each for each in self.guards if unknowns(each.gap)]
        defined = [each for each in self.guards if each.op == "="]
        anchors = {part: None for each in self.claims + defined for part in _anchors(each)}
        self.anchors = sorted(anchors, key=lambda each: -each.size)[-_MOST_ANCHORS:]

    def _given(self) -> Binding:
        for each in self.lemma.ranges:
            self.pool.ranges.setdefault(each.name, each)
        given = {UNKNOWN + name: value for name, value in self.lemma.at.items()}
        for left, op, right in self.guards:
            if op == "=" and left.op == "variable" and unknowns(left) and not unknowns(right):
                given.setdefault(left.name, right)
        return given

    def as_written(self) -> list[Instance]:
        """With each name meaning what it does in the claim; then also at every index."""
        given, found = self._given(), []
        for variant in (given, self._for_all_indices(given)):
            with suppress(KernelError):
                if variant is not None and (instance := self._instance(variant, given)):
                    found.append(instance)
        return found

    def instances(self) -> list[Instance]:
        """The most likely first."""
        self._worths.clear()  # the facts may have grown
        given = self._given()
        found: dict[object, Instance] = {}
        matches = [given, *self._matches(given)]
        for binding in [*matches, *self._tuned(matches)]:
            for variant in (self._for_all_indices(binding), binding):
                with suppress(KernelError):
                    if variant is not None and (instance := self._instance(variant, binding)):
                        key = tuple(self.pool.key(each.gap) for each in instance.links)
                        if key not in found or found[key].score < instance.score:
                            found[key] = instance
        return sorted(found.values(), key=lambda each: -each.score)

    def _tuned(self, matches: Sequence[Binding]) -> Iterator[Binding]:
        """For a real parameter of the lemma of which the claim does not speak."""
        free = self.own - self._known - self.lemma.statement.integers - self.lemma.at.keys()
        if len(free) != 1 or free <= self.lemma.statement.sequences.keys():
            return
        [name] = free
        for binding in (matches[0], *matches[1:2]):
            others = self._completed({k: v for k, v in binding.items() if k != UNKNOWN + name})
            link = self.claims[-1].substitute(others | {UNKNOWN + name: variable(name)})
            if not unknowns(link.gap) and name in link.variables:
                for value in (*best_values(link, name), *self.pool.scales):
                    if not self.pool.scope.evident(Relation(value, "<=", ZERO)):
                        self.tuned.append(value)
                        yield others | {UNKNOWN + name: value}

    def _matches(self, given: Binding) -> list[Binding]:
        beam = [given]
        general = [each for each in self.guards if each.is_general]
        plain = [each for each in self.guards if not each.is_general]
        patterns: list[Term | Relation] = [*general, *self.anchors, *plain]
        for pattern in patterns:
            found = {frozenset(each.items()): each for each in beam}
            for binding in beam:
                keep_time()
                found |= {frozenset(each.items()): each for each in self._more(pattern, binding)}
            ranked = sorted(found.values(), key=lambda each: (-self._score(each), len(each)))
            # A later anchor may start a better match.
            beam = ranked[:_BEAM] + ([] if given in ranked[:_BEAM] else [given])
        return beam

    def _more(self, pattern: Term | Relation, binding: Binding) -> Iterator[Binding]:
        if isinstance(pattern, Relation):
            is_worth = pattern.is_general or binding
            if is_worth and unknowns(pattern.gap) - binding.keys():
                for fact in self.facts:
                    with suppress(KernelError):
                        yield from islice(match_relation(pattern, fact, binding), _MATCHES)
        elif unknowns(pattern) - binding.keys():
            for term in self.pool.terms:
                if _family(term) == _family(pattern):
                    with suppress(KernelError):
                        yield from islice(match(pattern, term, binding), _MATCHES)

    def _score(self, binding: Binding) -> float:
        """How much of the lemma, at these values, is spoken of already."""
        score, atoms = 0.0, []
        with suppress(KernelError):
            for anchor in self.anchors:
                if unknowns(anchor) <= binding.keys():
                    weight = self.pool.weight(anchor.substitute(binding), self.lemma.label)
                    worth = (weight or -1 / 2) if is_atom(anchor) else weight / 8
                    score += worth * max(1, anchor.size / 4)
                    atoms += [weight] if is_atom(anchor) else []
            # A lemma on exp(x) is hardly meant where no exp(x) is spoken of.
            score = score if any(atoms) or not atoms else score / 8
            for guard in self.guards:
                if unknowns(guard.gap) <= binding.keys():
                    score += self._worth(guard.substitute(binding))
        return score - sum(value.size for value in binding.values()) / 1000

    def _worth(self, guard: Relation) -> float:
        """A hypothesis that is met by a fact is a sign, and the more so the more it says."""
        if guard not in self._worths:
            is_given = self.pool.scope.evident(guard) or (
                guard.is_general
                and any(True for fact in self.facts for _ in match_relation(guard, fact, {}))
            )
            worth = max(3, levels(guard)[1].gap.size / 2) if guard.is_general else 1 / 4
            self._worths[guard] = worth if is_given else 0
        return self._worths[guard]

    def _for_all_indices(self, binding: Binding) -> Binding | None:
        """A lemma on round t is a lemma on every round of t's range."""
        sides = [side for each in self.claims for side in (each.left, each.right)]
        parts = (part for side in sides for part in parts_of(side))
        indexed = unknowns(Term("add", tuple(p for p in parts if is_leaf(p) or p.op == "sum")))
        names = self.own & self.lemma.statement.integers - self.lemma.at.keys()
        waiting = sorted(UNKNOWN + name for name in names if UNKNOWN + name in indexed)
        found, inside = {k: v for k, v in binding.items() if k not in waiting}, set[str]()
        is_abstract = not self.own.isdisjoint(self.lemma.statement.sequences)
        if not waiting or is_abstract or self.pool.ranges_of(found.values()):
            return None
        while waiting:
            limits = {name: self._limits(name, found) for name in waiting}
            waiting.remove(name := max(waiting, key=lambda n: sum(map(bool, limits[n]))))
            found[name] = self.pool.index(name[1:], True, bounds(*limits[name]), inside)
            inside.add(found[name].name)
        return found

    def _limits(self, name: str, binding: Binding) -> tuple[Term | None, Term | None]:
        low = high = None
        for guard in self.guards:
            if guard.op != "=" and unknowns(guard.gap) - binding.keys() == {name}:
                left, _, right = guard.substitute(binding)
                small, large = (left, right) if "<" in guard.op else (right, left)
                strict = "=" not in guard.op and self.pool.scope.is_integer(
                    guard.gap.substitute(binding | {name: ONE})
                )
                if large == variable(name) and not unknowns(small):
                    low = low or (small + ONE if strict else small)
                elif small == variable(name) and not unknowns(large):
                    high = high or (large - ONE if strict else large)
        return low, high

    def _completed(self, binding: Binding) -> Binding:
        """A name that nothing has matched keeps its meaning, or has that of its definition."""
        binding, arities = dict(binding), self.lemma.statement.sequences
        for name in sorted(self.own & self._known):
            arguments = [f"k{k}_" for k in range(arities.get(name, 0))]
            same = Term("sequence", tuple(map(variable, arguments)), name)
            value = function(arguments, same) if arguments else variable(name)
            binding.setdefault(UNKNOWN + name, value)
        for left, op, right in self.guards * 2:
            if op == "=" and left.op == "variable" and unknowns(right) <= binding.keys():
                binding.setdefault(left.name, right.substitute(binding))
        return binding

    def _instance(self, binding: Binding, matched: Binding) -> Instance | None:
        binding_is_general = binding is not matched
        binding = self._completed(binding)
        if not all(UNKNOWN + name in binding for name in self.own):
            return None
        values = {name: binding[UNKNOWN + name] for name in sorted(self.own)}
        ranges = self.pool.ranges_of(values.values())
        values = {k: v for k, v in values.items() if ranges or not _is_itself(k, v)}
        score = max(self._score(binding), self._score(matched)) + (0 if values else 1 / 16)
        is_tuned = any(value in self.tuned for value in values.values())
        is_whole = binding_is_general and self.own <= self.lemma.statement.integers
        bonus = _FOR_ALL if is_whole else 1 / 8 if binding_is_general else 0
        return Instance(self.lemma, values, ranges, score + bonus, is_tuned)


def _is_itself(name: str, value: Term) -> bool:
    arguments = []
    while value.op == "function":
        arguments.append(variable(value.name))
        value = value.args[0]
    return value == Term("sequence" if arguments else "variable", tuple(arguments), name)


def _family(term: Term) -> str:
    return "mul" if term.op in ("mul", "div", "neg") else term.op


def _anchors(relation: Relation) -> Iterator[Term]:
    """Its compound parts that have unknowns."""
    if relation.is_general:
        index = variable("#")
        inner = _anchors(opened(relation, index).body)
        yield from (each for each in inner if index.name not in each.variables)
        return
    for side in (relation.left, relation.right):
        yield from (p for p in side.subterms() if p.args and p.op != "neg" and unknowns(p))
