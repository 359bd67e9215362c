"""Hypotheses that share no name, however indirectly, can be met and used apart."""

from collections.abc import Iterable, Sequence

from ..kernel.terms import Relation, Term

_THEORY = "#"  # stands for the names that a theory's symbols depend on without showing it


def names_of(relations: Iterable[Relation]) -> frozenset[str]:
    return frozenset[str]().union(*[each.left.names | each.right.names for each in relations])


def connected(
    hypotheses: Sequence[Relation], start: Iterable[Relation], symbols: Iterable[str] = ()
) -> list[Relation]:
    """Those that bear on `start`, and those without names, in their order."""
    symbols = frozenset(symbols)

    def ties(relation: Relation) -> frozenset[str]:
        hidden = [_THEORY] if symbols and _calls(relation.gap, symbols) else []
        return names_of([relation]).union(hidden)

    names = {each: ties(each) for each in hypotheses}
    reached = frozenset[str]().union(*map(ties, start))
    while more := [each for each in names.values() if each & reached and each - reached]:
        reached = reached.union(*more)
    return [each for each in names if names[each] <= reached]


def _calls(term: Term, symbols: frozenset[str]) -> bool:
    is_symbol = term.op == "call" and term.name in symbols
    return is_symbol or any(_calls(arg, symbols) for arg in term.args)
