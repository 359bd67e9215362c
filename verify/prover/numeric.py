"""Evaluates terms at many points at once, in ball arithmetic. It guides; it never decides."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from math import floor, inf, log10, nan
from operator import add, mul, neg, truediv
from typing import Any

from flint import arb, fmpq

from ..kernel.domains import whole_exponent
from ..kernel.errors import Rejected
from ..kernel.signs import ANY
from ..kernel.terms import Relation, Signs, Term
from .workspace import keep_time

PRECISION = 256
Ball = Any  # arb, whose stubs are incomplete
Column = list[Ball]
NAN: Ball = arb("nan")
UNKNOWN: Ball = arb(0, arb(2) ** 10**9)  # a value that would take too long to find
_LONG_SUM = 12
_ZERO: Ball = arb(0)
_NOISE: Ball = arb(1e-45)
_WILD: Ball = arb(60)  # exp of more than this can hide a true difference in the rounding


def ball(value: Fraction | float) -> Ball:
    return arb(fmpq(*value.as_integer_ratio()))


def fraction(value: Ball) -> Fraction:
    if isinstance(value, fmpq):
        return Fraction(int(value.p), int(value.q))
    if not value.is_finite():
        raise Rejected("a sample point has no value")
    mantissa, exponent = value.mid().man_exp()
    return int(mantissa) * Fraction(2) ** max(-2000, min(2000, int(exponent)))


def near_zero(value: Ball) -> bool:
    return bool(not value != 0 and value.rad() < _NOISE)  # noqa: SIM202 - balls overlap


def _sqrt(value: Ball) -> Ball:
    return value.sqrt() if value > 0 else arb(0) if near_zero(value) else NAN


def _power(base: Ball, exponent: Ball) -> Ball:
    if base > 0:
        return base**exponent
    if not base.is_finite():  # FLINT takes even its 0th power to be 1
        return NAN
    if exponent > 0 and near_zero(base):
        return arb(0)
    whole = exponent.unique_fmpz() if exponent.rad() < _NOISE else None
    return NAN if whole is None or whole.bit_length() > 200 else base**whole


def _floor(value: Ball) -> Ball:
    nearest = (value + 0.5).mid().floor()
    return nearest if near_zero(value - nearest) else value.floor()


def _kl_half(p: Ball, q: Ball) -> Ball:
    return arb(0) if near_zero(p) and not q < 0 else p * (p.log() - q.log())


FUNCTIONS: dict[str, Callable[..., Ball]] = {
    "pi": arb.pi,
    "neg": neg,
    "mul": mul,
    "div": truediv,
    "add": lambda *parts: sum(parts[1:], parts[0]),
    "pow": _power,
    "sqrt": _sqrt,
    "log": arb.log,
    "log2": lambda x: x.log_base(2),
    "exp": arb.exp,
    "abs": abs,
    "min": lambda x, y: x.min(y),
    "max": lambda x, y: x.max(y),
    "floor": _floor,
    "ceil": lambda x: -_floor(-x),
    "kl": lambda p, q: _kl_half(p, q) + _kl_half(1 - p, 1 - q),
}


class Samples:
    """Points, stored by variable. A term that is undefined at one has the value NaN there."""

    def __init__(self, count: int, columns: Mapping[str, Column]) -> None:
        self.count, self.columns = count, dict(columns)
        self._values: dict[Term, Column] = {}
        self._signs: dict[Term, list[int | None]] = {}
        self._seen: dict[Term, Signs] = {}

    def values(self, term: Term) -> Column:
        if (known := self._values.get(term)) is None:
            known = self._values[term] = self._evaluate(term)
        return known

    def _evaluate(self, term: Term) -> Column:
        keep_time()
        head = term.name if term.op == "call" else term.op
        if head == "variable":
            return self.columns.get(term.name) or [NAN] * self.count
        if self.count > 1 and not term.variables:
            return Samples(1, {}).values(term) * self.count
        if head == "number":
            return [ball(term.value)] * self.count
        if head == "pow" and (power := whole_exponent(term)):
            return [base**power for base in self.values(term.args[0])]
        if head == "add" and len(term.args) > _LONG_SUM:
            return self._long_sum(term)
        if head == "add" and len(term.args) == 2:
            return list(map(add, *map(self.values, term.args)))
        if head not in FUNCTIONS:
            return [NAN] * self.count
        if not term.args:
            return [FUNCTIONS[head]()] * self.count
        return list(map(FUNCTIONS[head], *map(self.values, term.args)))

    def _long_sum(self, term: Term) -> Column:
        """Forgets the values of the parts, which would fill the memory."""
        scratch = Samples(self.count, self.columns)
        return list(map(FUNCTIONS["add"], *map(scratch.values, term.args)))

    def floats(self, term: Term) -> list[float]:
        """NaN where the term is undefined, or the precision does not tell."""
        values = self.values(term)
        return [
            float(v) if v.is_finite() and v.rel_one_accuracy_bits() > 66 else nan for v in values
        ]

    def sign_column(self, term: Term) -> list[int | None]:
        """None where the term is undefined, or the precision does not tell."""
        if term not in self._signs:
            signs: list[int | None] = [
                1 if x > _ZERO else -1 if x < _ZERO else 0 if x.rad() < _NOISE else None
                for x in self.values(term)
            ]
            if 0 in signs:
                for index in self.wild_rows(term):
                    signs[index] = signs[index] or (0 if self.values(term)[index] == 0 else None)
            self._signs[term] = signs
        return self._signs[term]

    def wild_rows(self, term: Term) -> set[int]:
        growing = {p for p in term.subterms() if p.args and (p.name == "exp" or p.op == "pow")}
        return {
            index
            for part in growing
            if part.op == "call" or part.args[1].variables
            for index, value in enumerate(self.values(part))
            if abs(abs(value).log()) > _WILD
        }

    def signs(self, term: Term) -> Signs:
        if (seen := self._seen.get(term)) is None:
            seen = self._seen[term] = ANY.intersection(self.sign_column(term))
        return seen

    def allow(self, relation: Relation) -> bool:
        """Whether no point is seen to break the relation."""
        return self.signs(relation.gap) <= relation.signs

    def meeting(self, relations: Iterable[Relation]) -> list[int]:
        rows = list(range(self.count))
        for relation in relations:
            signs, allowed = self.sign_column(relation.gap), relation.signs
            rows = [row for row in rows if signs[row] in allowed]
        return rows

    def define(self, term: Term) -> bool:
        """Whether the term has a value at most points. Overflow may cost a few."""
        failed = [row for row, value in enumerate(self.values(term)) if not value.is_finite()]
        return not failed or (len(failed) < self.count and set(failed) <= self.wild_rows(term))

    def rows(self, kept: Sequence[int]) -> Samples:
        columns = {name: [column[row] for row in kept] for name, column in self.columns.items()}
        return Samples(len(kept), columns)

    def joined(self, other: Samples) -> Samples:
        columns = {name: self.columns[name] + column for name, column in other.columns.items()}
        return Samples(self.count + other.count, columns)

    def margins(self, relation: Relation) -> list[float]:
        """The gap as a share of the size of its parts: 0 is tight, and below 0 is false."""
        sides = (relation.left, relation.right)
        parts = [part for side in sides for part in (side.args if side.op == "add" else [side])]
        sizes = [sum(map(abs, row)) for row in zip(*map(self.values, parts), strict=True)]
        margins = []
        for gap, size in zip(self.values(relation.gap), sizes, strict=True):
            share = float((gap / size).mid()) if gap != 0 else 0.0 if gap.rad() < _NOISE else inf
            margins.append({"=": -abs(share), "!=": abs(share)}.get(relation.op, share))
        return [margin if -2 < margin < 2 else inf for margin in margins]


def simplest_between(one: Fraction, other: Fraction) -> Fraction:
    """A short number from one to the other: a small fraction, or else a decimal."""
    low, high = sorted([one, other])
    if low <= 0 <= high:
        return Fraction(0)
    if high < 0:
        return -simplest_between(-high, -low)
    if low == high:
        return low
    middle = (low + high) / 2
    start = -floor(log10(high.numerator) - log10(high.denominator))
    while not low <= (decimal := round(middle, start)) <= high:
        start += 1
    small = middle.limit_denominator(12)
    return small if low <= small <= high and small.denominator < decimal.denominator else decimal
