"""Values for the plain variables, with ever other sizes: limits, ranges and arguments."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice

from ...kernel.points import Point
from ...kernel.terms import BINDERS, QUANTIFIERS, Relation, Statement, Term, number, variable
from ..numeric import fraction
from ..plain import Number, evaluator, is_exact, rational
from ..simple_points import Choice, SimplePoints
from ..workspace import Clock
from .instances import Values, has_series, levels

Seed = Mapping[str, Choice]
_EFFORT = 400
_SMALL_TOTAL = 12


class Shapes:
    def __init__(self, statement: Statement, clock: Clock) -> None:
        self.clock = clock
        relations = statement.hypotheses + statement.claims
        self.sizes = sorted(frozenset().union(*map(_sizes, relations)) & statement.variables)
        plain = [each for each in statement.hypotheses if is_scalar(each)]
        mentions = [
            Relation(each, "=", each) for each in map(variable, sorted(statement.variables))
        ]
        self.plain = Statement(statement.integers, tuple(plain), tuple(mentions))

    def small(self, effort: int) -> Iterator[Seed]:
        """The simplest first, and no sizes twice."""
        if (first := self.at_least({})) is None:
            return
        yield first
        linked = set(self.sizes)
        for _ in self.plain.hypotheses:
            linked.update(*[h.variables for h in self.plain.hypotheses if h.variables & linked])
        seen = {str(self.sizes_of(first))}
        held = {name: [first[name]] for name in first.keys() - linked}
        for seed in self._seeds(self.plain, effort, held):
            if (sizes := str(self.sizes_of(seed))) not in seen:
                seen.add(sizes)
                yield seed

    def ascending(self, effort: int, count: int) -> list[Seed]:
        def total(seed: Seed) -> Number:
            return sum(abs(fraction(seed[name].value)) for name in self.sizes)

        seeds = sorted(islice(self.small(effort), 2 * count), key=total)[:count]
        return [each for each in seeds if total(each) <= total(seeds[0]) + _SMALL_TOTAL]

    def varied(self, effort: int) -> Iterator[Seed]:
        """The simplest first, whatever their sizes."""
        return self._seeds(self.plain, effort, {})

    def at_least(self, sizes: Mapping[str, int]) -> Seed | None:
        floors = [Relation(variable(name), ">=", number(size)) for name, size in sizes.items()]
        statement = self.plain._replace(hypotheses=(*self.plain.hypotheses, *floors))
        effort = _EFFORT + 20 * len(statement.claims)
        exactly = {name: [Choice(rational(size))] for name, size in sizes.items()}
        tries = (
            self._seeds(statement, effort, each) for each in ([exactly, {}] if sizes else [{}])
        )
        return next(chain.from_iterable(tries), None)

    def sizes_of(self, seed: Seed) -> Values:
        return {name: seed[name].value for name in self.sizes}

    def _seeds(
        self, statement: Statement, effort: int, offered: Mapping[str, Sequence[Choice]]
    ) -> Iterator[Seed]:
        simple = SimplePoints(statement, self.clock)
        simple.effort = effort
        for found in simple.points(offered):
            if found.closed_forms:
                yield seed_of(found.point())
            else:
                yield {name: Choice(value) for name, value in found.values.items()}


def is_scalar(relation: Relation) -> bool:
    return not (relation.is_general or relation.gap.sequences or has_series(relation))


def seed_of(point: Point) -> Seed:
    values = {name: evaluator(term)({}) for name, term in point.items()}
    return {
        name: Choice(value, None if is_exact(value) else point[name])
        for name, value in values.items()
    }


def _sizes(relation: Relation) -> frozenset[str]:
    ranges, body = levels(relation)
    guards = [guard.variables for _, level in ranges for guard in level.guards]
    return _limit_variables(body.gap).union(*guards)


def _limit_variables(term: Term) -> frozenset[str]:
    inner = frozenset[str]().union(*map(_limit_variables, term.args))
    if term.op == "sequence":
        return term.variables
    if term.op in BINDERS and term.op not in QUANTIFIERS:
        return (inner - {term.name}).union(*[limit.variables for limit in term.outer])
    return inner
