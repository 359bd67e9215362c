"""The terms of a goal and its premises. A lemma is used where its terms are among them."""

from collections.abc import Hashable, Iterable
from contextlib import suppress

from ..kernel.errors import KernelError
from ..kernel.scope import Scope
from ..kernel.terms import BINDERS, RANGED, Relation, Term, opened, unused_name, variable
from .model import Range

# The weight of a term in the goal, in a lemma that is used or an earlier step, and in a hypothesis.
IN_GOAL, IN_LEMMA, IN_HYPOTHESIS = 4, 2, 1
_PLACEHOLDER = variable("#")


class Pool:
    """A term under a sum or a `for` is there with a free index, whose range is on record."""

    def __init__(self, scope: Scope, taken: frozenset[str]) -> None:
        self.scope, self.taken = scope, taken | scope.variables
        self.scales: list[Term] = []  # likely values of a parameter
        self.ranges: dict[str, Range] = {}
        self.terms: dict[Term, None] = {}
        self.weights: dict[Hashable, dict[object, int]] = {}  # by key, then by origin
        self._indices: dict[Hashable, list[str]] = {}
        self._keys: dict[Term, Hashable] = {}

    def key(self, term: Term) -> Hashable:
        """The same for terms that differ by a number, or by a factor that is one."""
        if term not in self._keys:
            self._keys[term] = term
            with suppress(KernelError):
                self._keys[term] = self.scope.algebra.affine(term).shape
        return self._keys[term]

    def weight(self, term: Term, but: object) -> int:
        """The most that any origin but one gives it."""
        weights = self.weights.get(self.key(term), {})
        return max((each for origin, each in weights.items() if origin != but), default=0)

    def index(self, name: str, integer: bool, guards: Iterable[Relation], inside: set[str]) -> Term:
        """One name for each range, unless that is the name of an index around this one."""
        guards = tuple(guards)
        names = self._indices.setdefault((integer, guards), [])
        if (found := next((each for each in names if each not in inside), None)) is None:
            names.append(found := unused_name(name, self.taken.union(self.ranges)))
            own = tuple(each.substitute({_PLACEHOLDER.name: variable(found)}) for each in guards)
            self.ranges[found] = Range(found, integer, own)
        return variable(found)

    def ranges_of(self, terms: Iterable[Term]) -> tuple[Range, ...]:
        """Those of their free indices, outer ones first."""
        names = frozenset[str]().union(*[term.variables for term in terms])
        found: list[Range] = []
        for each in reversed(self.ranges.values()):
            if each.name in names:
                found.insert(0, each)
                names = names.union(*[guard.variables for guard in each.guards])
        return tuple(found)

    def add(self, relation: Relation, weight: int, origin: object = None) -> None:
        inside = set(relation.variables & self.ranges.keys())
        while relation.is_general:
            integer, guards, _ = opened(relation, _PLACEHOLDER)
            index = self.index(relation.left.name, integer, guards, inside)
            inside, relation = {*inside, index.name}, opened(relation, index).body
        for side in (relation.left, relation.right):
            self._add(side, weight, origin, inside)

    def _add(self, term: Term, weight: int, origin: object, inside: set[str]) -> None:
        if term.args:
            self.terms[term] = None
            self.weights.setdefault(self.key(term), {}).setdefault(origin, weight)
        for arg in term.outer:
            self._add(arg, weight, origin, inside)
        if term.op in BINDERS and term.op != "iterate":
            start, *end = term.outer
            guards = bounds(start, end[0] if term.op in RANGED else None)
            index = self.index(term.name, True, guards, inside)
            self._add(term.body_at(index), weight, origin, {*inside, index.name})


def bounds(low: Term | None, high: Term | None) -> list[Relation]:
    """Guards for `Pool.index`."""
    upper = [] if high is None else [Relation(_PLACEHOLDER, "<=", high)]
    if low is None:
        return upper
    return (
        [Relation(low, "<=", _PLACEHOLDER), *upper]
        if upper
        else [Relation(_PLACEHOLDER, ">=", low)]
    )
