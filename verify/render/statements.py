"""Statements in words. What several of them assume is said once, and named."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import combinations

from ..kernel.terms import Relation, Statement, Term, variable
from .document import Mark, Paragraph, Part, Ref, Spans, Tag, chains, listed, math, spans_of
from .length import width
from .tidy import restacked

Written = Callable[[Term], Term]  # how a term is spelled
_LEAST_SHARED, _LEAST_SIZE, _LEAST_USES, _MOST_COMPARED = 3, 12, 4, 60
_LONGEST_RUN_IN = 40  # characters of a hypothesis


def names(variables: Iterable[str]) -> Spans:
    ordered = sorted(variables, key=lambda name: (len(name), name.lower(), name))
    return listed([[math(variable(name))] for name in ordered], ", ")


def assumed(
    relations: Iterable[Relation],
    written: Written = restacked,
    before: Sequence[Spans] = (),
    displays: bool = False,
) -> Spans:
    """A list of hypotheses. Semicolons show where the range of a general one ends."""
    found = [each.changed(written) for each in chains(relations)]
    is_long = [displays and width([each]) > _LONGEST_RUN_IN for each in found]
    own: list[Spans] = [
        [e._replace(displayed=long)] for e, long in zip(found, is_long, strict=True)
    ]
    items = [*before, *own]
    if any(each.ranges for each in found[:-1]):
        return listed(items, "; and ", "; ")
    return listed(items, ", and " if found and found[-1].ranges else " and ")


def usual_integers(statements: Sequence[Statement]) -> frozenset[str]:
    """The names that are integers in most of the statements that have them."""
    votes: Counter[str] = Counter()
    for statement in statements:
        votes.update(statement.integers)
        votes.subtract(statement.variables - statement.integers)
    return frozenset(name for name, count in votes.items() if count > 0)


def integers_said(variables: Collection[str]) -> Spans:
    return [*names(variables), " integers" if len(variables) > 1 else " an integer"]


def sorts(statement: Statement, usual: frozenset[str]) -> Spans:
    """Such as ", with n an integer", for the names that are not of their usual sort."""
    integers = (statement.integers & statement.variables) - usual
    reals = (statement.variables - statement.integers) & usual
    said: list[Spans] = []
    if integers:
        said.append(integers_said(integers))
    if reals:
        said.append([*names(reals), " real"])
    return [", with ", *listed(said)] if said else []


class Conditions:
    """Names for the sets of hypotheses that save the most repetition."""

    def __init__(self, left: Sequence[tuple[Relation, ...]], prefix: str, written: Written) -> None:
        self.prefix, self.written = prefix, written
        self.shared: list[tuple[Relation, ...]] = []
        while best := _most_shared(left):
            self.shared.append(best)
            left = [_without(each, best) if set(best) <= set(each) else each for each in left]

    def _tag(self, position: int) -> Tag:
        return Tag("H", f"{self.prefix}:H:{position + 1}")

    def introduced(self, parts: Sequence[Part]) -> list[Part]:
        """Each set is named just before the first part that refers to it."""
        waiting = {self._tag(position): shared for position, shared in enumerate(self.shared)}
        found: list[Part] = []
        for part in parts:
            for tag in [span.tag for span in spans_of(part) if isinstance(span, Ref)]:
                if shared := waiting.pop(tag, None):
                    spans: Spans = [
                        " Let ",
                        Mark(tag),
                        "stand for ",
                        *assumed(shared, self.written),
                        ".",
                    ]
                    if found and isinstance(last := found[-1], Paragraph):
                        found[-1] = last._replace(spans=[*last.spans, *spans])
                    else:
                        found.append(Paragraph(spans))
            found.append(part)
        return found

    def without_named(
        self, hypotheses: tuple[Relation, ...], standing: tuple[Relation, ...]
    ) -> tuple[Relation, ...]:
        """Those left, once each named set that is among the standing ones is taken out."""
        return _without(hypotheses, [e for s in self.shared if set(s) <= set(standing) for e in s])

    def of(self, hypotheses: tuple[Relation, ...]) -> Spans:
        named: list[Spans] = []
        for position, shared in enumerate(self.shared):
            if set(shared) <= set(hypotheses):
                named.append([Ref(self._tag(position))])
                hypotheses = _without(hypotheses, shared)
        return assumed(hypotheses, self.written, named, displays=True)


def _without(relations: tuple[Relation, ...], others: Sequence[Relation]) -> tuple[Relation, ...]:
    return tuple(each for each in relations if each not in others)


def _most_shared(lists: Sequence[tuple[Relation, ...]]) -> tuple[Relation, ...]:
    sets = [set(each) for each in lists]
    candidates = dict.fromkeys(
        tuple(each for each in first if each in second)
        for first, second in combinations(lists[:_MOST_COMPARED], 2)
    )

    def saving(candidate: tuple[Relation, ...]) -> int:
        uses = sum(each.issuperset(candidate) for each in sets)
        size = sum(each.gap.size for each in candidate)
        worthwhile = uses >= _LEAST_USES and len(candidate) >= _LEAST_SHARED and size >= _LEAST_SIZE
        return (uses - 1) * size if worthwhile else 0

    best = max(candidates, key=saving, default=())
    return best if saving(best) else ()
