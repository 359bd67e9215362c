"""Sums of multiples of logarithms."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from flint import arb

from ..precision import precision
from .quadratic import ZERO, Quadratic, sum_text

_FACTORED_BITS = 64


@dataclass(frozen=True)
class Logs:
    terms: tuple[tuple[Quadratic, Quadratic], ...]  # each positive number, and its log's multiple

    @staticmethod
    def summed(terms: Iterable[tuple[Quadratic, Quadratic]]) -> Logs:
        scales: dict[Quadratic, Quadratic] = {}
        for argument, scale in terms:
            scales[argument] = scales.get(argument, ZERO) + scale
        return Logs(tuple((each, scale) for each, scale in scales.items() if scale and each != 1))

    @staticmethod
    def of(argument: Quadratic) -> Logs:
        """A short integer is split into primes, so that log(100) - 2*log(10) is exactly 0."""
        if argument.surd or argument.bottom != 1 or argument.bits > _FACTORED_BITS:
            return Logs(((argument, Quadratic.of(1)),))
        factors = argument.whole.factor()
        return Logs(tuple((Quadratic.of(int(p)), Quadratic.of(int(n))) for p, n in factors))

    def scaled(self, factor: Quadratic) -> list[tuple[Quadratic, Quadratic]]:
        return [(argument, scale * factor) for argument, scale in self.terms]

    @property
    def long(self) -> bool:
        return any(number.long for term in self.terms for number in term)

    def ball(self, bits: int) -> arb:
        with precision(bits):
            logs = (scale.ball(bits) * each.ball(bits).log() for each, scale in self.terms)
            return sum(logs, arb(0))

    def text(self, base: str, factor: Quadratic) -> str:
        """Of base + factor*self."""
        for argument, scale in self.scaled(factor):
            base = sum_text(base, scale.as_factor(), f"log({argument})")
        return base
