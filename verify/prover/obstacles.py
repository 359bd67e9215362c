"""Points that stand in the way of values of a constant. They guide the search; they prove nothing.

A witness gives each other variable as a term in the constant, so one witness rules out a range.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial

from flint import arb, ctx

from ..kernel.errors import KernelError
from ..kernel.terms import Term, call, variable
from ..optimality import Aim
from ..values import short_number
from .descent import descend, spread_starts
from .numeric import PRECISION, Samples
from .plain import Number, Tests, evaluator
from .polynomials import tidy
from .region import Coordinates, Region
from .steps import Draft
from .workspace import Clock

Witness = dict[str, Term]
_MOST_SCALED = 4
_MOST_SCALE_BITS = 1_000


class Obstacles:
    def __init__(self, aim: Aim, clock: Clock) -> None:
        self.aim, self.clock = aim, clock
        self.context = Draft(clock).context(aim.statement)
        hypotheses = (known.relation for known in self.context.hypotheses)
        self.shared = [each for each in hypotheses if each.variables - {aim.name}]
        self.own, self.others = Tests(aim.own), Tests(aim.others)
        self.claims = Tests(aim.statement.claims)

    def allows(self, value: Number) -> bool:
        return self.own.hold({self.aim.name: value})

    def point(self, witness: Witness, value: Number) -> dict[str, Number] | None:
        """The witness at one value of the constant, if it meets the hypotheses there."""
        given = {self.aim.name: value}
        point = {name: evaluator(term)(given) for name, term in witness.items()} | given
        return point if self.others.hold(point) else None

    def blocks(self, witness: Witness, value: Number) -> bool:
        # At a huge or tiny value, the two sides may agree in many leading digits.
        mantissa, exponent = arb(value).mid().man_exp()
        scale = abs(int(exponent) + mantissa.bit_length())
        with ctx.workprec(PRECISION + 4 * min(scale, _MOST_SCALE_BITS)):
            point = self.point(witness, value)
            return point is not None and self.claims.break_at(point)

    def margins(self, samples: Samples) -> list[float]:
        """As in `Samples.margins`, but lowest where a claim is undefined."""
        columns = [
            [
                margin if value.is_finite() or row in wild else -2.0
                for row, (margin, value) in enumerate(
                    zip(samples.margins(claim), samples.values(claim.gap), strict=True)
                )
            ]
            for claim in self.aim.statement.claims
            for wild in [samples.wild_rows(claim.gap)]
        ]
        return [min(row) for row in zip(*columns, strict=True)]

    def worst(self, value: Number, seed: int) -> tuple[Region, list[Coordinates]]:
        """Where the claim is nearest to failing at this value, and then where it just fails."""
        names = sorted(self.aim.statement.variables - {self.aim.name})
        region = Region(self.shared, names, self.context.scope, seed, {self.aim.name: arb(value)})
        points, samples = region.sample(60)
        margins = self.margins(samples)
        starts = spread_starts(points, margins, 4)
        walkers = descend(region, starts, self.margins, 40, self.clock.tick, -0.5)
        failing = sorted((-margin, row) for row, margin in enumerate(margins) if margin < 0)
        return region, [each.point for each in walkers[:2]] + [points[r] for _, r in failing[:2]]

    def highest_allowed(self) -> Number | None:
        """The best value at which any point seems to meet the hypotheses."""
        name, region = self.aim.name, self.context.region

        def depth(samples: Samples) -> list[float]:
            return [float((each * -self.aim.sense).mid()) for each in samples.columns[name]]

        points, samples = self.context.drawn
        starts = spread_starts(points, depth(samples), 4)
        walkers = descend(region, starts, depth, 60, self.clock.tick)
        return region.place([walkers[0].point]).columns[name][0] if walkers else None

    def witnesses(
        self, region: Region, point: Coordinates, value: Fraction, digits: int
    ) -> Iterator[Witness]:
        """The point as it is, and then moving with the constant in various ways."""
        constant, at = variable(self.aim.name), short_number(value)
        free = [name for name in region.order if name not in region.solutions]
        groups = [free, *([name] for name in free[:_MOST_SCALED])] if len(free) > 1 else [free]
        ratios = (constant / at, at / constant) if value else ()
        moves: list[Callable[[str, Term], Term] | None] = [None]
        moves += [partial(self._scaled, group, ratio) for group in groups for ratio in ratios]
        for move in moves:
            with suppress(KernelError):
                if (witness := region.exact(point, digits, move)) is not None:
                    if move is None:
                        yield {n: t.substitute({self.aim.name: at}) for n, t in witness.items()}
                    yield witness

    def _scaled(self, names: Sequence[str], ratio: Term, name: str, term: Term) -> Term:
        if name not in names:
            return term
        moved = tidy(term * ratio)
        return call("floor", moved) if name in self.aim.statement.integers else moved
