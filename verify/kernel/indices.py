"""The indices that a term binds, and the parts that stand under them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .terms import (
    BINDERS,
    QUANTIFIERS,
    RANGED,
    ZERO,
    Opened,
    Relation,
    Term,
    for_all,
    opened,
    unused_name,
    variable,
)


class Index(NamedTuple):
    name: str
    guards: Sequence[Relation]
    integer: bool


def quantified(indices: Sequence[Index], body: Relation) -> Relation:
    for name, guards, integer in reversed(indices):
        body = for_all(name, guards, body, integer)
    return body


def inside(binder: Term, index: Term) -> Opened:
    """Where the body of a binder has to be defined."""
    if binder.op in QUANTIFIERS:
        return opened(Relation(binder, ">", ZERO), index)
    body = Relation(value := binder.body_at(index), "=", value)
    if binder.op in RANGED:
        start, end = binder.outer
        return Opened(True, (Relation(start, "<=", index), Relation(index, "<=", end)), body)
    if binder.op in ("series", "converges"):
        return Opened(True, (Relation(index, ">=", binder.args[0]),), body)
    return Opened(False, (), body)


def all_parts(
    relation: Relation, taken: frozenset[str], indices: tuple[Index, ...] = ()
) -> Iterator[tuple[tuple[Index, ...], Term]]:
    """Those in bodies too, inner ones first, each with its indices. None has a name in `taken`."""
    for side in dict.fromkeys([relation.left, relation.right]):
        for part in side.subterms():
            if part.op in BINDERS:
                name = unused_name(part.name, taken | part.names)
                integer, guards, body = inside(part, variable(name))
                for guard in guards if part.op in QUANTIFIERS else ():
                    yield from all_parts(guard, taken | {name}, indices)
                yield from all_parts(body, taken | {name}, (*indices, Index(name, guards, integer)))
            yield indices, part
