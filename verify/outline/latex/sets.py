r"""Ranges whose ends are not given: \sum_i, \sum_{a \in A}, \max_{k : x_k > 0}.

The members of such a set are numbered from 1 to its size, and what depends on a member is a
sequence of that number. Each set has its own sequences, so nothing is assumed between two sets.
"""

import re
from itertools import pairwise
from typing import NamedTuple

from .names import Bound, Index, Key, Names, depends, marked
from .shapes import is_name
from .symbols import BINDING, BOLD, LATTICE, VERBS
from .tokens import Tokens, braced, closing_of, has, spelled, split, token

_JOINED = frozenset([":", *LATTICE, r"\exists", r"\forall", r"\neg"])


class Range(NamedTuple):
    members: list[Tokens]  # how a member is written; a pair has two
    head: Tokens  # up to any colon
    written: Tokens
    conditions: list[Tokens]  # each holds of every member

    @property
    def is_bare(self) -> bool:
        return self.head == self.written and not has(self.head, VERBS)

    @property
    def holder(self) -> Tokens:
        sides = split(self.head, [r"\in"])[0]
        return sides[1] if len(sides) == 2 else []

    @property
    def is_bounded(self) -> bool:
        r"""Like t \le T, which may be about integers or reals."""
        return has(self.head, [*"<>=", r"\le", r"\ge"])

    @property
    def is_continuous(self) -> bool:
        """Whether it may be a range of reals."""
        is_interval = self.holder[:1] in (["("], ["["]) and has(self.holder[1:-1], [","])
        return self.is_bounded or is_interval or spelled(self.holder).startswith(r"\mathbb{R}")

    @property
    def is_endless(self) -> bool:
        r"""Like n \in \mathbb{N}, or k \ge 1 : x_k > 0."""
        text = spelled(self.head)
        if re.search(r"\\math(bb|bf)\{[NZQRC]\}|\\infty|\\dots(\\\})?$", text):
            return True
        bounds = [split(each, VERBS) for each in (self.head, *self.conditions)]
        own = [signs for sides, signs in bounds if sides[len(signs) == 2] in self.members]
        return {sign for signs in own for sign in signs} in ({">"}, {r"\ge"})

    def may_count(self, is_extreme: bool) -> bool:
        r"""\sum_{t \le T} is over integers that it does not give; \max_{0 \le t \le T} may be."""
        has_both_ends = len(split(self.head, VERBS)[1]) == 2
        return self.is_bounded and self.head == self.written and (has_both_ends or not is_extreme)

    def can_be_numbered(self, bound: Bound) -> bool:
        r"""Not if it changes with an index. Under x_i \in S, a y_i may change with the member."""
        others = bound.keys() - {tuple(each) for each in self.members}
        is_plain = all(
            "_" not in each and not each[0].startswith(tuple(BOLD)) for each in self.members
        )
        return is_plain and not depends(self.written, others)


def range_of(written: Tokens) -> Range | None:
    head = split(written, [":", *(["|"] if written.count(token("|")) % 2 else [])])[0][0]
    rest = written[len(head) + 1 :]
    is_joined = any(each in _JOINED or each.startswith(r"\text") for each in rest)
    conditions = [] if is_joined else split(rest, [","])[0]
    sides, signs = split(head, VERBS)
    if r"\in" in signs[1:]:  # s \in S, a \in A
        members = [split(each, [r"\in"])[0][0] for each in split(head, [","])[0]]
    else:
        subject = sides[len(signs) == 2]
        is_tuple = subject[:1] == ["("] and closing_of(subject, 0) == len(subject) - 1
        members = split(subject[1:-1] if is_tuple else subject, [","])[0]
        # In i \ne j, both may be indices.
        is_pair = signs[:1] not in ([], [r"\in"]) and re.fullmatch("[a-z]", spelled(sides[1]))
        if len(signs) > 2 or (is_pair and not signs[1:]):
            return None
    return Range(members, head, written, conditions) if all(map(is_name, members)) else None


def binds(written: Tokens, index: Key) -> bool:
    r"""Whether it has an operator with this index, as \mathbb{E}[\sum_t x_t] has."""
    for position, (first, second) in enumerate(pairwise(written)):
        if first in BINDING and second == "_":
            below = written[position + 3 : closing_of(written, position + 2)]
            sides = split(split(below, [":"])[0][0], VERBS)[0]
            if list(index) in split(sides[len(sides) == 3], [","])[0]:
                return True
    return False


def single_ranges(written: Tokens) -> list[Tokens]:
    r"""s, a and s \in S, a \in A and a, b \in A are each two ranges."""
    found: list[Tokens] = []
    holder = Tokens()
    for part in reversed(split(written, [","])[0]):
        name = split(part, [r"\in"])[0][0]
        holder = part[len(name) :] or holder
        if not is_name(name) or has(holder[1:], [*VERBS, ":", "|"]):
            return [written]
        found.insert(0, [*name, *holder])
    return found


def size_key(over: Range) -> Tokens:
    """How the size of the set is written."""
    bar, near = token("|"), over.written[0]
    if over.is_bare:
        return [token(r"\mathrm{size}"), token("_"), *braced(over.written, near)]
    if over.holder and over.head == over.written and not over.members[1:]:
        return [bar, *over.holder, bar]
    return [bar, token(r"\{"), *over.written, token(r"\}"), bar]


def identity(over: Range) -> str:
    r"""The same for a \in A and b \in A. But \sum_i and \sum_j may have two ranges."""
    members: list[Key] = [] if over.is_bare else [tuple(each) for each in over.members]
    parts = marked(over.written, members)
    return " ".join(
        f"#{members.index(each)}" if isinstance(each, tuple) else each for each in parts
    )


def numbered(over: Range, names: Names) -> tuple[Index, str, Bound]:
    """The index that counts the members, the name of their number, and what the range binds."""
    key = names.sizes.setdefault(identity(over), tuple(map(str, size_key(over))))
    size, name = names.name(key, over.written), names.name(over.members[0], over.written)
    bound: Bound = {
        tuple(member): Index.of_member(name, f"{size}.{place}")
        for place, member in enumerate(over.members)
    }
    return bound[tuple(over.members[0])], size, bound
