"""Statements in words. What several of them assume is said once, and named."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from ..kernel.terms import Relation, Statement, variable
from .document import Item, Mark, Math, Ref, Spans, Tag, chains, listed, math

_LEAST_SHARED, _LEAST_SIZE, _LEAST_USES = 3, 12, 3
_ROMAN = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


def names(variables: Iterable[str]) -> Spans:
    ordered = sorted(variables, key=lambda name: (len(name), name.lower(), name))
    return listed([[math(variable(name))] for name in ordered], ", ")


def formulas(relations: Iterable[Relation]) -> list[Spans]:
    return [[chain] for chain in chains(relations)]


def usual_integers(statements: Sequence[Statement]) -> frozenset[str]:
    """The names that are integers in most of the statements that have them."""
    votes: Counter[str] = Counter()
    for statement in statements:
        votes.update(statement.integers)
        votes.subtract(statement.variables - statement.integers)
    return frozenset(name for name, count in votes.items() if count > 0)


def sorts(statement: Statement, usual: frozenset[str] | None) -> list[Spans]:
    """`integers n` and `real x`, where that is not the usual sort; with None, for every name."""
    integers, reals = statement.integers, statement.variables - statement.integers
    sequences = frozenset(statement.sequences)
    if usual is not None:
        integers, reals = integers - usual, reals & usual
    return [
        [f"{sort} ", *names(variables)]
        for sort, variables in (("integers", integers), ("real", reals), ("sequences", sequences))
        if variables
    ]


class Conditions:
    """Names for the sets of hypotheses that save the most repetition."""

    def __init__(self, statements: Sequence[Statement]) -> None:
        self.shared: list[tuple[Relation, ...]] = []
        left = [statement.hypotheses for statement in statements]
        while best := _most_shared(left):
            self.shared.append(best)
            left = [_without(each, best) if set(best) <= set(each) else each for each in left]

    def definitions(self) -> list[Spans]:
        return [
            [Mark(_tag(position)), *listed(formulas(shared), ", ")]
            for position, shared in enumerate(self.shared)
        ]

    def of(self, hypotheses: tuple[Relation, ...]) -> list[Spans]:
        named: list[Spans] = []
        for position, shared in enumerate(self.shared):
            if set(shared) <= set(hypotheses):
                named.append([Ref(_tag(position))])
                hypotheses = _without(hypotheses, shared)
        return named + formulas(hypotheses)


def _tag(position: int) -> Tag:
    return Tag("H", str(position + 1))


def _without(relations: tuple[Relation, ...], others: Sequence[Relation]) -> tuple[Relation, ...]:
    return tuple(each for each in relations if each not in others)


def _most_shared(lists: list[tuple[Relation, ...]]) -> tuple[Relation, ...]:
    sets = [set(each) for each in lists]
    candidates = dict.fromkeys(
        tuple(each for each in first if each in second) for first, second in pairwise(lists)
    )

    def saving(candidate: tuple[Relation, ...]) -> int:
        uses = sum(each.issuperset(candidate) for each in sets)
        size = sum(each.gap.size for each in candidate)
        worthwhile = uses >= _LEAST_USES and len(candidate) >= _LEAST_SHARED and size >= _LEAST_SIZE
        return worthwhile * (uses - 1) * size

    best = max(candidates, key=saving, default=())
    return best if saving(best) else ()


class Conclusions:
    """The claims of one step, joined into chains, and the way to refer to each."""

    def __init__(self, label: str, claims: tuple[Relation, ...], numbered: bool) -> None:
        self.label, self.numbered = label, numbered
        self.chains = chains(claims)
        self._places = [
            (position, link)
            for position, chain in enumerate(self.chains)
            for link in range(len(chain.parts) // 2)
        ]

    def _equation(self, position: int) -> Tag:
        return Tag("equation", f"{self.label}:eq{position + 1 if len(self.chains) > 1 else ''}")

    def _item(self, position: int) -> Item:
        tens, units = divmod(position + 1, 10)
        return Item(f"({'x' * tens}{_ROMAN[units]})")

    def stated(self) -> Spans:
        several = len(self.chains) > 1
        items: list[Spans] = [
            [Math(chain.parts, True, number=self._equation(position))]
            if self.numbered
            else [Math(chain.parts, True, item=self._item(position) if several else None)]
            for position, chain in enumerate(self.chains)
        ]
        return listed(items, ", " if self.numbered else " and ")

    def from_outside(self, part: int) -> Spans:
        position, _ = self._places[part - 1]
        if self.numbered:
            return [Ref(self._equation(position))]
        return [Ref(Tag("step", self.label)), *[self._item(position)] * (len(self.chains) > 1)]

    def from_inside(self, part: int) -> Spans | None:
        """None for a link in the middle of a long chain, which is best restated."""
        position, link = self._places[part - 1]
        chain = self.chains[position].parts
        whole: Spans = [Ref(self._equation(position)) if self.numbered else self._item(position)]
        if len(chain) == 3:
            return whole if len(self.chains) > 1 else ["the claim"]
        if len(chain) > 5:
            return None
        half = f"the {('left', 'right')[link]} half of "
        return [half, *whole] if len(self.chains) > 1 or self.numbered else [f"{half}the claim"]
