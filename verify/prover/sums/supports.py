"""Narrows many leads down to those that a linear program uses at one sample point."""

from collections.abc import Iterator, Sequence

from flint import ctx, fmpq

from ...kernel.errors import Rejected
from ...kernel.terms import ONE, Relation, Term
from ..numeric import Samples, fraction
from ..polynomials import quotient
from ..simplex import Rational, Vector, nonnegative_weights
from .forms import form
from .place import Place
from .run import Lead

_POINTS = 3
_BITS = 50
_TOLERANCE = fmpq(1, 10**9)


class _Point:
    """Each atom is rounded once, so that what cancels in the terms cancels in the numbers."""

    def __init__(self, samples: Samples, row: int) -> None:
        self.samples, self.row = samples, row

    def value(self, term: Term) -> Rational:
        atoms, top, bottom = quotient(term)
        with ctx.workprec(_BITS):
            balls = [+self.samples.values(atom)[self.row] for atom in atoms]
        values = [fmpq(*fraction(each).as_integer_ratio()) for each in balls] or [fmpq(0)]
        return top(*values) / bottom(*values)

    def vector(self, gap: Term, loose: str) -> dict[Term, Rational]:
        values = {key: self.value(weight) for key, weight in form(gap, loose).items()}
        return {key: value for key, value in values.items() if value}


def _ordinary_rows(samples: Samples) -> list[int]:
    """Those whose values are nearest to 1 in size, and seldom equal, come first."""

    def oddity(row: int) -> tuple[int, float]:
        values = [float(column[row].mid()) for column in samples.columns.values()]
        sizes = [max(abs(each), 1 / abs(each)) if each else 1e9 for each in values]
        return -len({0.0, 1.0, *values}), max(sizes, default=1)

    return sorted(range(samples.count), key=oddity)


def supports(
    place: Place, goal: Relation, leads: Sequence[Lead], loose: str
) -> Iterator[list[Lead]]:
    """Each point adds the leads that prove the goal there. It ends at a point where none do."""
    found: dict[Lead, None] = {}
    for row in _ordinary_rows(place.samples)[:_POINTS] * 2:
        point, run = _Point(place.samples, row), place.run
        usable = sorted((e for e in leads if e.is_open(run)), key=lambda e: e.guess and not e.known)
        run.spend(len(usable) / 2)
        try:
            target = point.vector(goal.gap, loose)
            vectors = {each: point.vector(each.relation.gap, loose) for each in usable}
        except (ZeroDivisionError, Rejected):
            continue
        target[ONE] = target.get(ONE, 0) + _TOLERANCE * (1 + abs(target.get(ONE, 0)))
        columns: list[tuple[Lead | None, Vector]] = [(None, {ONE: fmpq(1)})]
        for lead, vector in vectors.items():
            columns.append((lead, vector))
            if lead.relation.op == "=":
                columns.append((lead, {key: -value for key, value in vector.items()}))
        if (weights := nonnegative_weights([each for _, each in columns], target)) is None:
            return
        used = dict.fromkeys(filter(None, (columns[position][0] for position in weights)))
        if not used.keys() <= found.keys():
            found |= used
            yield list(found)
