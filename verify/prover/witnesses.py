"""Looks for exact points: one that meets the hypotheses, and one where a claim fails."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from math import inf

from ..kernel.domains import conditions
from ..kernel.errors import KernelError
from ..kernel.points import Point
from ..kernel.terms import ZERO, Relation, Statement, Term, variable
from .confirming import Counterexample as Counterexample
from .confirming import Example, as_counterexample, as_example, length
from .context import Context
from .descent import Objective, descend, spread_starts
from .numeric import Samples
from .polynomials import is_call, variables_of
from .region import Coordinates, Region
from .simple_points import SimplePoints
from .solving import landmarks, roots, slope

_DIGITS = (0, 1, 2, 3, 4, 6, 9, 12, 16, 24)
_MAX_LOCI = 28
_SIMPLE_EFFORT, _SIMPLE_POINTS = 200, 16


class Hunter:
    def __init__(self, statement: Statement, context: Context) -> None:
        self.statement, self.context = statement, context
        self.clock = context.workspace.clock
        self.hypotheses = [known.relation for known in context.hypotheses]
        self.tried: set[tuple[Term, ...]] = set()

    def region(self, extra: Sequence[Relation] = (), seed: int = 0) -> Region:
        names = sorted(self.statement.variables)
        return Region([*self.hypotheses, *extra], names, self.context.scope, seed)

    def example(self, seed: int = 0) -> Example | None:
        region = self.region(seed=seed) if seed else self.context.region
        points = region.sample(200)[0] if seed else self.context.drawn[0]
        points = [[0.0] * len(region.order), [-inf] * len(region.order), *points]
        if seed and len(points) == 2:
            points = self._toward_hypotheses(region)
        for batch in (points[:4], points[4:24]):
            for exact in self._exact_points(region, batch, lambda _: True):
                if found := as_example(self.statement, exact, self.clock):
                    return found
        return None

    def _toward_hypotheses(self, region: Region) -> list[Coordinates]:
        """For a region too small to hit by chance."""

        def shortfall(samples: Samples) -> list[float]:
            rows = zip(*[samples.margins(each) for each in self.hypotheses], strict=True)
            return [
                sum(max(0, 1e-12 - margin) if margin < 2 else 2 for margin in row) for row in rows
            ]

        drawn = region.draw(100)
        starts = spread_starts(drawn, shortfall(region.place(drawn)), 8)
        walkers = descend(region, starts, shortfall, 60, self.clock.tick, 1e-30, inside=False)
        return [walker.point for walker in walkers]

    def _exact_points(
        self, region: Region, points: Sequence[Coordinates], wanted: Callable[[Samples], bool]
    ) -> list[Point]:
        """The shortest rounding of each point that still looks right; the shortest first."""
        found = []
        for point in points:
            for digits in _DIGITS:
                self.clock.tick()
                with suppress(KernelError):
                    if (exact := region.exact(point, digits)) is not None:
                        origin = Samples(1, {})
                        samples = Samples(1, {name: origin.values(exact[name]) for name in exact})
                        if samples.meeting(region.hypotheses) and wanted(samples):
                            found.append({name: exact[name] for name in sorted(exact)})
                            break
        return sorted(found, key=length)

    def _breaking(self, samples: Samples) -> list[int]:
        """The rows at which a claim looks false or undefined."""
        broken = set()
        for claim in self.statement.claims:
            signs, values = samples.sign_column(claim.gap), samples.values(claim.gap)
            broken |= {
                row
                for row, sign in enumerate(signs)
                if sign not in claim.signs and (sign is not None or not values[row].is_finite())
            }
        return sorted(broken)

    def _confirmed(self, region: Region, points: Sequence[Coordinates]) -> Counterexample | None:
        def tameness(point: Coordinates) -> float:
            return sum(0 if t == -inf else min(abs(t), 3 if t == inf else 99) for t in point)

        chosen = sorted(points, key=tameness)[:8]
        for exact in self._exact_points(region, chosen, lambda at: bool(self._breaking(at))):
            if (key := tuple(exact.values())) not in self.tried:
                self.tried.add(key)
                if found := as_counterexample(self.statement, exact, self.clock):
                    return found
        return None

    def _among(
        self, region: Region, points: list[Coordinates], samples: Samples
    ) -> Counterexample | None:
        return self._confirmed(region, [points[row] for row in self._breaking(samples)])

    def at_samples(self) -> Counterexample | None:
        return self._at_simple_points() or self._among(self.context.region, *self.context.drawn)

    def _at_simple_points(self) -> Counterexample | None:
        """In exact arithmetic, which shows a difference that floats lose."""
        simple = SimplePoints(self.statement, self.clock)
        simple.effort = _SIMPLE_EFFORT
        seen = islice(simple.points(), _SIMPLE_POINTS)
        found = next((each for each in seen if simple.claims.break_at(each.values)), None)
        return as_counterexample(self.statement, found.point(), self.clock) if found else None

    def at_special_points(self) -> Counterexample | None:
        """Where a claim is denied or can be solved, and where a part is undefined or vanishes."""
        for locus in islice(dict.fromkeys(self._loci()), _MAX_LOCI):
            self.clock.tick()
            region = self.region([locus])
            if found := self._among(region, *region.sample(12)):
                return found
        return None

    def _loci(self) -> Iterator[Relation]:
        yield from (claim.negated() for claim in self.statement.claims)
        for claim in self.statement.claims:
            for _, options, _ in conditions(claim.gap, self.statement.integers):
                if not any(map(self.context.evident, options)):
                    yield options[0].negated()
        for part in (part for each in self.hypotheses for part in each.gap.subterms()):
            if is_call(part, "min", "max"):
                yield Relation(part.args[0], "=", part.args[1])
        for claim in self.statement.claims:
            with suppress(KernelError):
                for name in variables_of(claim.gap):
                    derivative = slope(claim.gap, name) or ZERO
                    for value in (
                        *roots(claim.gap, name),
                        *landmarks(claim.gap, name),
                        *roots(derivative, name),
                    ):
                        yield Relation(variable(name), "=", value)

    def by_descent(self, seed: int) -> Counterexample | None:
        """Each seed orders the variables anew, and starts from other points."""
        region = self.region(seed=seed)
        points, samples = region.sample(120)
        if found := self._among(region, points, samples):
            return found
        for claim in self.statement.claims if points and region.order else ():
            objective = _objective(claim, relative=seed % 3 != 2)
            starts = spread_starts(points, objective(samples), 6)
            walkers = descend(
                region, starts, objective, 30 if seed < 2 else 70, self.clock.tick, -1e-9
            )
            if found := self._confirmed(
                region, [each.point for each in walkers if each.score < 1e-9]
            ):
                return found
        return None


def _objective(claim: Relation, relative: bool) -> Objective:
    def absolute(samples: Samples) -> list[float]:
        return [float(v.mid()) if v.rad() < 1e-30 else inf for v in samples.values(claim.gap)]

    return (lambda samples: samples.margins(claim)) if relative or claim.op == "=" else absolute
