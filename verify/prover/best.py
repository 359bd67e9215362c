"""Estimates the best value of a constant. Whichever value is then tried needs a proof as usual.

Values of all scales are kept until a witness rules them out. Each round looks for a witness against
the best that is left, and adds the values at which that witness starts or stops to bite. So it does
not matter whether the values that hold form one interval.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from math import floor, inf

from ..kernel.errors import KernelError
from ..kernel.terms import ZERO, Term
from ..optimality import Aim, last_digit
from ..values import short_number
from .numeric import fraction, simplest_between
from .obstacles import Obstacles, Witness
from .plain import Number, evaluator, rational
from .region import FAR
from .solving import real_roots, roots, slope
from .workspace import Clock

HUGE = Fraction(10**30)
_TINY = 1 / HUGE
_NOISE = Fraction(1, 10**10)
_ROUNDS = 50
_PLAIN_ROUNDS = 8  # after these, every other round halves what is in doubt
_MILESTONES = (1, 100, 10**4, 10**8)
_SIZES = {
    Fraction(lead) * Fraction(10) ** power for lead in (1, 2, 3, 5, 7) for power in range(-3, 5)
}
_SIZES |= {Fraction(10) ** (side * p) for side in (1, -1) for p in (*range(6, 31, 2), 50, 100, 300)}


class BestValue:
    """Works in merits: the constant, negated for `minimize`, so that larger is better."""

    def __init__(self, aim: Aim, clock: Clock) -> None:
        self.aim, self.clock, self.obstacles = aim, clock, Obstacles(aim, clock)
        self.witnesses: list[Witness] = []
        self.standing: set[Fraction] = set()
        self.fallen: set[Fraction] = set()
        self.ceiling: Fraction | None = None  # past it, no point meets the hypotheses
        self.closed_forms: dict[Fraction, Term] = {}
        self._balls: dict[Fraction, Number] = {}  # for a merit that stands for an irrational root
        self._seed = 0
        self._in_the_limit = False  # whether the last witness was running off to an open end
        self.consider([Fraction(0), *_SIZES, *(-size for size in _SIZES)])
        self._consider_roots([each.gap for each in aim.own])
        if not aim.statement.variables - {aim.name}:
            self.add({})

    def value(self, merit: Fraction) -> Number:
        return self._balls[merit] if merit in self._balls else rational(self.aim.sense * merit)

    def term(self, merit: Fraction) -> Term:
        return short_number(self.aim.sense * merit)

    def is_allowed(self, merit: Fraction) -> bool:
        too_high = self.ceiling is not None and merit > self.ceiling
        return not too_high and self.obstacles.allows(self.value(merit))

    def stands(self, merit: Fraction) -> bool:
        self.clock.tick()
        value = self.value(merit)
        return self.is_allowed(merit) and not any(
            self.obstacles.blocks(witness, value) for witness in reversed(self.witnesses)
        )

    def consider(self, merits: Iterable[Fraction]) -> None:
        for merit in merits:
            whole = Fraction(floor(merit))
            for each in (whole - 1, whole, whole + 1) if self.aim.is_whole else (merit,):
                if each not in self.standing and each not in self.fallen:
                    (self.standing if self.stands(each) else self.fallen).add(each)

    def add(self, witness: Witness) -> None:
        blocked = {m for m in self.standing if self.obstacles.blocks(witness, self.value(m))}
        if witness not in self.witnesses and (blocked or not witness):
            self.witnesses.append(witness)
            self._drop(blocked)
            with suppress(KernelError):
                relations = (*self.aim.others, *self.aim.statement.claims)
                self._consider_roots([each.gap.substitute(witness) for each in relations])

    def _drop(self, merits: set[Fraction]) -> None:
        self.standing -= merits
        self.fallen |= merits

    def _consider_roots(self, gaps: list[Term]) -> None:
        name, merits = self.aim.name, set()
        for gap in (each for each in gaps if name in each.variables):
            with suppress(KernelError):
                merits |= {self._merit(root) for root in real_roots(gap, name)}
            with suppress(KernelError):
                for root in (*roots(gap, name), *roots(slope(gap, name) or ZERO, name)):
                    with suppress(KernelError):
                        merits.add(merit := self._merit(evaluator(root)({})))
                        self.closed_forms[merit] = root
        beside = [merit + side * abs(merit) * _TINY for merit in merits for side in (-1, 1)]
        self.consider([*merits, *beside, *(2 * merit for merit in merits)])

    def _merit(self, value: Number) -> Fraction:
        merit = self.aim.sense * fraction(value)
        if not self.aim.is_whole:
            self._balls[merit] = value
        return merit

    def _top(self) -> Fraction | None:
        """The best merit that no witness rules out."""
        if not self.standing:
            return None
        low = max(self.standing)
        high = min((each for each in self.fallen if each > low), default=low)
        while high - low > (1 if self.aim.is_whole else 2 * abs(low) * _TINY) and (
            low or self.aim.is_whole
        ):
            middle = simplest_between((2 * low + high) / 3, (low + 2 * high) / 3)
            middle = Fraction(round(middle)) if self.aim.is_whole else middle
            low, high = (middle, high) if self.stands(middle) else (low, middle)
        self.consider([low, high])
        return low

    def _probe(self, merit: Fraction) -> None:
        self._seed += 1
        region, points = self.obstacles.worst(self.value(merit), self._seed)
        if not points and self.ceiling is None:
            with suppress(KernelError):
                if (highest := self.obstacles.highest_allowed()) is not None:
                    self._lower_ceiling(self._merit(highest), merit)
        near = simplest_between(merit * (1 - _TINY), merit * (1 + _TINY))
        for point in points:
            known = len(self.witnesses)
            for witness in self.obstacles.witnesses(region, point, self.aim.sense * near, 14):
                self.add(witness)
            if len(self.witnesses) > known:
                self._in_the_limit = any(FAR / 2 < abs(t) < inf for t in point)

    def _lower_ceiling(self, highest: Fraction, empty: Fraction) -> None:
        if highest < empty:
            self.ceiling = highest + abs(highest) * _TINY
            self._drop({each for each in self.standing if each > self.ceiling})
            self.consider([highest])

    def estimate(self) -> Fraction | None:
        """The best merit against which no witness is found. None if all are ruled out."""
        if not self.aim.statement.variables - {self.aim.name}:
            return self._top()
        for milestone in map(Fraction, _MILESTONES):
            if milestone in self.standing:  # far out, a witness is hard to see
                self._probe(milestone)
        top, safe, quiet = self._top(), None, 0
        for turn in range(_ROUNDS):
            if top is None or quiet == 2:
                break
            if turn >= _PLAIN_ROUNDS and not quiet:
                safe = self._halve(safe, top)
            self._probe(before := top)
            top = self._top()
            still = top is not None and before - top <= min(
                abs(top) * _NOISE, last_digit(top) / 1000
            )
            quiet = quiet + 1 if still else 0
        return top

    def _halve(self, safe: Fraction | None, top: Fraction) -> Fraction | None:
        """For witnesses that each rule out little. `safe` is a merit that a probe has spared."""
        safe = safe if safe in self.standing else None
        doubtful = sorted(m for m in self.standing if m < top and (safe is None or m > safe))
        self.consider(
            [middle := doubtful[len(doubtful) // 2] if doubtful else (top + (safe or 0)) / 2]
        )
        self._probe(middle)
        return middle if middle in self.standing else safe

    def last_run(self) -> Fraction:
        """A round merit from which on every merit that was considered stands, up to `HUGE`."""
        fallen = max((each for each in self.fallen if each < HUGE), default=-HUGE)
        return min(size for size in _SIZES if size > fallen and size >= 1)

    def candidates(self, top: Fraction) -> Iterator[tuple[Term, Fraction]]:
        """Values and their merits, best first: a simple fraction if it seems one, then digits."""
        if self.aim.is_whole:
            merits = [top, top - 1]
        else:
            place = last_digit(top)
            rounded = floor(top / place + Fraction(1, 10**4)) * place
            simple = top.limit_denominator(200)
            is_near = abs(simple - top) <= min(abs(top), Fraction(1)) * _NOISE * 10
            merits = [*([simple] if is_near else []), rounded, rounded - place]
            if abs(top) < _NOISE and self._in_the_limit:
                merits = [Fraction(0), -last_digit(Fraction(0)), *merits]
        standing = list(filter(self.stands, dict.fromkeys(merits)))
        yield from ((self.term(merit), merit) for merit in standing)
        if not standing:  # the values that hold are too few to contain a short decimal
            forms = [m for m in self.closed_forms if abs(m - top) <= abs(top) * _TINY * 4]
            yield from (
                (self.closed_forms[merit], merit) for merit in forms[:1] if self.stands(merit)
            )
