"""Gives the unknowns of a layout exact values, each as near to a wish as the hypotheses allow."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial, reduce
from itertools import chain
from math import inf, isnan
from operator import mul
from typing import NamedTuple

from flint import arb, fmpq

from ...kernel.errors import KernelError, Rejected
from ...kernel.terms import RANGED, Term, call, number, variable
from ...values import short_number
from ..numeric import fraction, simplest_between
from ..plain import Number, bounded, evaluator, is_exact, rational, sequence_key, sign, whole
from ..polynomials import total
from ..simple_points import USUAL, Choice
from ..solving import roots
from ..workspace import count_work, keep_time
from .instances import Values
from .layout import Check, Key, Layout, Stage
from .shapes import Seed

HIGH, LOW = fmpq(10**30), fmpq(-(10**30))  # wishes for an end of what is allowed
_UNKNOWN = "#unknown"
_LADDER = [each.value for each in USUAL[:24]] + [fmpq(10) ** n for n in (2, -2, 4, -4, 9, -9)]
_EVALUATION = 1 / 150  # the work of one
_BISECTIONS = 14
_FINE_DIGITS = 30
_SHORT_BITS, _LONG_BITS = 16, 1_000


class Score(NamedTuple):
    """The less, the nearer to a counterexample."""

    shortfall: float  # 0 if the hypotheses hold
    margin: float  # the claims' least gap, as a share of the size of its parts
    gap: float
    fails: bool  # the hypotheses hold, and a claim does not


def fails(score: Score) -> bool:
    return score.fails


def is_met(score: Score) -> bool:
    return not score.shortfall


class Filling:
    def __init__(self, layout: Layout, seed: Seed, digits: int | None = None) -> None:
        """With `digits`, a long value at the end of its range is rounded inward."""
        self.layout, self.seed, self.digits = layout, seed, digits
        self.free = [stage.key for stage in layout.stages if stage.key]
        self.derived = {each.key: each for stage in layout.stages for each in stage.derived}
        self.known: dict[Key, Number] = {}
        self.terms: dict[Key, Term] = {}  # of free unknowns that are irrational
        self.values: Values = {name: choice.value for name, choice in seed.items()}
        self.values |= {sequence_key(name): partial(self._cell, name) for name in layout.cells}
        self.work = 0

    def _cell(self, name: str, *cell: int) -> Number:
        if (value := self.known.get(self.layout.key(name, cell))) is None:
            # An index that depends on a cell can lead anywhere.
            self.layout.cells[name][cell] = None
            value = self.known[self.layout.key(name, cell)] = fmpq(0)
        return value

    def fill(self, wishes: Sequence[Number]) -> Score:
        """One wish for each free unknown."""
        self.terms.clear()
        before = self.work
        self.work += self.layout.cost
        first, *stages = self.layout.stages
        shortfall = _shortfall(first, self._gaps(first, None))
        for stage, wish in zip(stages, wishes, strict=True):
            keep_time()
            shortfall += self._place(stage, wish)
        shortfall += sum(not self._is_allowed(key) for key in self.derived if not key[1])
        scores = [self._score(shortfall, each) for each in self.layout.claims]
        count_work((self.work - before) * _EVALUATION)
        return min(scores, key=_badness, default=Score(shortfall, inf, inf, False))

    def _is_allowed(self, key: Key) -> bool:
        return key[0] not in self.layout.statement.integers or whole(self.known[key]) is not None

    def _score(self, shortfall: float, claim: Check) -> Score:
        self.values.update(claim.at)
        left, op, right = claim.body
        signed = ((left, -1 if "<" in op else 1), (right, 1 if "<" in op else -1))
        parts = [
            evaluator(part)(self.values) * direction
            for side, direction in signed
            for part in (side.args if side.op == "add" else [side])
        ]
        gap, size = sum(parts[1:], parts[0]), sum(map(abs, parts))
        if (found := sign(gap)) is None:
            margin = inf if gap.is_finite() else -inf
            return Score(shortfall, margin, margin, not shortfall and margin < 0)
        share = _float(gap / size) if size != 0 else 2.0  # 0 <= 0 is tight, but leads nowhere
        is_false = not shortfall and found not in claim.body.signs
        if op == "=":
            return Score(shortfall, -abs(share) if found else 0, 0, is_false)
        return Score(shortfall, share, _float(gap), is_false)

    def _set(self, key: Key, value: Number) -> None:
        self.known[key] = value
        if key[0] in self.layout.scalars:
            self.values[key[0]] = value

    def _gaps(self, stage: Stage, value: Number) -> list[Number]:
        values, gaps = self.values, []
        self.work += 1 + len(stage.derived) + len(stage.checks)
        if stage.key:
            self._set(stage.key, value)
        for key, term, at in stage.derived:
            values.update(at)
            self._set(key, bounded(evaluator(term)(values)))
        for check in stage.checks:
            values.update(check.at)
            gaps.append(check.gap(values))
        for key, _, _ in stage.derived:
            if not (is_exact(self.known[key]) or self.known[key].is_finite()):
                gaps.append(self.known[key])
        return gaps

    def _fits(self, stage: Stage, value: Number) -> bool:
        return not _shortfall(stage, self._gaps(stage, value))

    def _place(self, stage: Stage, wish: Number) -> float:
        """Leaves the unknown at its value, and returns the shortfall there."""
        key = stage.key or ("", ())
        is_whole = key[0] in self.layout.statement.integers
        if not is_exact(wish):
            if (seeded := self.seed.get(key[0])) and seeded.value is wish and seeded.term:
                self.terms[key] = seeded.term
                if self._fits(stage, wish):
                    return 0
                del self.terms[key]
            wish = _rounded(wish, 6, 1) if wish.is_finite() else fmpq(1)
        wish = fmpq(wish.round()) if is_whole else wish
        is_extreme = abs(wish) == HIGH
        if not _shortfall(stage, gaps := self._gaps(stage, wish)):
            return self._place(stage, wish / HIGH) if is_extreme else 0
        for value in self._crossings(stage, wish, gaps, is_whole):
            if (not is_whole or whole(value) is not None) and self._fits(stage, value):
                return 0
        if any(check.body.op == "=" for check in stage.checks):
            if self._solve(key, stage, wish):
                return 0
        else:
            for value in _LADDER:
                if (not is_whole or value.q == 1) and self._fits(stage, value):
                    return self._approach(stage, value, wish, is_whole)
        return _shortfall(stage, self._gaps(stage, wish / HIGH if is_extreme else wish))

    def _crossings(
        self, stage: Stage, wish: Number, gaps: list[Number], is_whole: bool
    ) -> Iterator[Number]:
        """Where the gaps would vanish if they were linear; the last on the way from the wish."""
        other = 2 * wish if abs(wish) == HIGH else wish + 1
        found = []
        for check, here, there in zip(stage.checks, gaps, self._gaps(stage, other), strict=False):
            if sign(here) not in check.body.signs and sign(here - there):
                found.append((wish + (other - wish) * here / (here - there), check.body))
        if not found:
            return
        root, body = max(found, key=lambda each: _float(abs(each[0] - wish) - abs(wish)))
        inward = 1 if root > wish else -1
        if body.op == "=":
            yield from [root] if is_exact(root) else []
        elif is_whole:
            nearest = rational(round(fraction(root)))
            yield from (nearest, nearest + inward)
        elif abs(root) < HIGH / 10**6 or abs(wish) != HIGH:
            if 0 in body.signs:
                bits = root.height_bits() if is_exact(root) else inf
                if bits > (_SHORT_BITS if self.digits else _LONG_BITS):
                    yield _rounded(root, self.digits or _FINE_DIGITS, inward)
                yield from [root] if is_exact(root) else []
            elif abs(wish) == HIGH:
                yield _rounded(root + inward * (abs(root) or 1) / fmpq(100), 3, inward)
            else:
                edge = _rounded(root, 2, inward)
                steps = chain([fmpq(1), fmpq(1, 2)], (fmpq(1, 10**n) for n in (1, 2, 4, 8)))
                yield from (edge + inward * step for step in steps)

    def _approach(self, stage: Stage, inside: Number, wish: Number, is_whole: bool) -> float:
        """From a value that fits, as far toward the wish as short numbers go."""
        step, outside = fmpq(1 if wish > inside else -1), wish
        while abs(step) < min(abs(wish - inside), 10**12):
            if not self._fits(stage, inside + step):
                outside = inside + step
                break
            inside, step = inside + step, step * 4
        for _ in range(_BISECTIONS if abs(wish) == HIGH and outside != wish else 2):
            low, high = fraction(inside), fraction(outside)
            middle = rational(simplest_between((2 * low + high) / 3, (low + 2 * high) / 3))
            if abs(outside) == HIGH or (is_whole and middle.q != 1):
                break
            inside, outside = (middle, outside) if self._fits(stage, middle) else (inside, middle)
        return _shortfall(stage, self._gaps(stage, inside))

    def _solve(self, key: Key, stage: Stage, wish: Number) -> bool:
        """An equation that is not linear, or not rational."""
        equation = next(check for check in stage.checks if check.body.op == "=")
        self.work += 300
        self.terms[key] = variable(_UNKNOWN)
        with suppress(KernelError):
            gap = self._written(equation.body.gap, equation.at, key)
            found = [(evaluator(term)({}), term) for term in roots(gap, _UNKNOWN)]
            for value, term in sorted(found, key=lambda each: _float(abs(each[0] - wish))):
                self.terms[key] = term
                if sign(value) is not None and self._fits(stage, value):
                    return self._is_allowed(key)
        del self.terms[key]
        return False

    def term_of(self, key: Key, unknown: Key | None = None) -> Term:
        """Its exact value, in terms of the unknown if there is one."""
        if key in self.terms:
            return self.terms[key]
        value = self.known[key] if key in self.known else self.seed[key[0]].value
        if key in self.derived and (unknown or not is_exact(value)):
            _, term, at = self.derived[key]
            return self._written(term, at, unknown)
        if is_exact(value):
            return short_number(fraction(value))
        if (seeded := self.seed.get(key[0], Choice(None)).term) is None:
            raise Rejected(f"{key[0]} has no exact value")
        return seeded

    def _written(self, term: Term, at: Mapping[str, Number], unknown: Key | None) -> Term:
        keep_time()
        values = {**self.values, **at}
        if not unknown and is_exact(value := evaluator(term)(values)):
            return short_number(fraction(value))
        if term.op == "variable":
            name = term.name
            return number(fraction(at[name])) if name in at else self.term_of((name, ()), unknown)
        if term.op == "sequence":
            cell = tuple(whole(evaluator(arg)(values)) or 0 for arg in term.args)
            return self.term_of(self.layout.key(term.name, cell), unknown)
        if term.op in RANGED and term.sequences:
            start, end = (whole(evaluator(limit)(values)) or 0 for limit in term.outer)
            inner = ({**at, term.name: fmpq(index)} for index in range(start, end + 1))
            return _joined(term.op, [self._written(term.args[2], each, unknown) for each in inner])
        if term.sequences:
            args = tuple(self._written(arg, at, unknown) for arg in term.args)
            return Term(term.op, args, term.name)
        return term.substitute({n: self._written(variable(n), at, unknown) for n in term.variables})


def _joined(op: str, terms: list[Term]) -> Term:
    if op == "sum":
        return total(terms)
    if op == "prod":
        return reduce(mul, terms) if terms else number(1)
    if not terms:
        raise Rejected("the range is empty")
    return reduce(partial(call, op.removesuffix("imum")), terms)


def _badness(score: Score) -> tuple[bool, float]:
    return not score.fails, score.margin


def _shortfall(stage: Stage, gaps: list[Number]) -> float:
    shortfall = float(len(gaps) - len(stage.checks))
    for check, gap in zip(stage.checks, gaps, strict=False):
        if (found := sign(gap)) not in check.body.signs:
            size = inf if found is None else abs(_float(gap))
            shortfall += 1.01 - 1 / (1 + size)
    return shortfall


def _float(value: Number) -> float:
    found = float(arb(value).mid())
    return inf if isnan(found) else found


def _rounded(value: Number, digits: int, inward: int) -> Number:
    """A short number, at the value or a little to one side."""
    centre = fraction(value)
    near = centre if is_exact(value) else centre + inward * abs(centre) / 10 ** (digits + 5)
    return rational(simplest_between(near, centre + inward * abs(centre) / 10**digits))
