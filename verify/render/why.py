"""The reasons for one line, and how they read together."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from .document import Math, Ref, Refs, Spans, Tag, listed


class Why(NamedTuple):
    cited: Sequence[Tag] = ()  # facts, lemmas and equations
    means: Sequence[Spans] = ()  # what else can follow "by": a method, a definition
    clauses: Sequence[Spans] = ()  # what can follow "as"

    def __bool__(self) -> bool:
        return any(self)

    @property
    def ends_in_formula(self) -> bool:
        last = self.clauses or self.means
        return bool(last) and isinstance(last[-1][-1], Math)

    @property
    def is_about_sides(self) -> bool:
        """As in "the left side is about 2", which can only follow the formula."""
        return bool(self.clauses) and isinstance(self.clauses[-1][0], str)

    @property
    def has_cases(self) -> bool:
        return any(str(each[0]).startswith("cases") for each in self.means)

    def without(self, tag: Tag | None) -> Why:
        return self._replace(cited=[each for each in self.cited if each != tag])

    def words(self) -> Spans:
        """Such as "by (3), (4) and squaring, as x > 0"."""
        items = list(self.means)
        if self.cited:
            items.insert(0, [Refs(tuple(self.cited), ends_list=not items)])
        spans: Spans = ["by ", *listed(items)] if items else []
        if self.clauses:
            spans += [", as " if items else "as ", *listed(self.clauses)]
        return spans


def why_of(references: Sequence[Spans], clauses: Sequence[Spans] = ()) -> Why:
    """A reference that is more than a number counts among the means."""
    cited = [each[0].tag for each in references if len(each) == 1 and isinstance(each[0], Ref)]
    bare = [[Ref(tag)] for tag in cited]
    return Why(cited, [each for each in references if each not in bare], list(clauses))
