"""Names the index of a sum as the author names that of a like one."""

from collections.abc import Iterator
from functools import cached_property, lru_cache

from ..kernel.terms import BINDERS, RANGED, Statement, Term, unused_name, variable
from .polynomials import ANONYMOUS, tidy


def parts_of(term: Term) -> Iterator[Term]:
    """Every part, those of bodies too, outer ones first."""
    yield term
    for arg in term.args:
        yield from parts_of(arg)


@lru_cache(1 << 12)
def binders_in(term: Term) -> tuple[Term, ...]:
    """Outer ones first."""
    inner = [each for arg in term.args if not arg.is_total for each in binders_in(arg)]
    return (term, *inner) if term.op in BINDERS else tuple(inner)


class Indices:
    def __init__(self, statement: Statement, reserved: frozenset[str]) -> None:
        self.statement = statement
        self.taken = reserved.union(statement.variables, statement.sequences)

    @cached_property
    def binders(self) -> list[Term]:
        return [
            part
            for relation in self.statement.claims + self.statement.hypotheses
            for part in binders_in(relation.gap)
            if part.op in (*RANGED, "series") and not part.name.startswith(ANONYMOUS)
        ]

    def name(self, limits: tuple[Term, ...], taken: frozenset[str]) -> str:
        def likeness(binder: Term) -> list[bool]:
            return [tidy(a) == tidy(b) for a, b in zip(binder.outer, limits, strict=False)][::-1]

        taken |= self.taken
        names = [each.name for each in sorted(self.binders, key=likeness, reverse=True)]
        return next((each for each in [*names, *"kji"] if each not in taken), "") or unused_name(
            "k", taken
        )

    def spelled(self, term: Term) -> Term:
        if term.is_total or not binders_in(term):
            return term
        if term.op in BINDERS and term.name.startswith(ANONYMOUS):
            name = self.name(term.outer, term.names)
            term = Term(term.op, (*term.outer, term.body_at(variable(name))), name)
        return Term(term.op, tuple(map(self.spelled, term.args)), term.name)
