"""A regime of m, delta and T, and a route's numbers in it."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from ..kernel.parser import parse_term
from ..kernel.points import Point
from ..kernel.terms import ONE, Term, call, number
from ..prover.polynomials import constant, tidy
from ..values import bounds, short_number, value_of
from .outlines import last_factor
from .routes import Route

U = parse_term("sqrt(m/(delta*T))")


class Regime(NamedTuple):
    min_arms: Term
    max_delta: Term
    min_ratio: Term

    @property
    def max_u(self) -> Term:
        root = value_of(ONE / call("sqrt", self.min_ratio))
        return number(root) if isinstance(root, Fraction) else root.term

    @property
    def corner(self) -> dict[str, Term]:
        """Each route's formula is least here, for any u."""
        return {"m": self.min_arms, "delta": self.max_delta}

    def points(self, u: Term) -> Iterator[Point]:
        """Points of the regime at or near the corner and this u; those with a whole T first."""
        exact = tidy(self.min_arms / (self.max_delta * u * u))
        whole = number(ceil(bounds(exact)[1]))
        smaller = tidy(self.min_arms / (whole * u * u))
        for delta, horizon in ((self.max_delta, whole), (smaller, whole), (self.max_delta, exact)):
            point = {"m": self.min_arms, "delta": delta, "T": horizon}
            yield {**point, "u": U.substitute(point)}


class Choice(NamedTuple):
    """A route, with numbers for its parameters, in a regime."""

    route: Route
    parameters: Mapping[str, Term]
    regime: Regime

    @property
    def formula(self) -> Term:
        """In u, m and delta. The mean regret is at least sqrt(m*T/delta) times this."""
        return folded(last_factor(self.route, "mean-regret").substitute(self.parameters))

    @property
    def numbers(self) -> dict[str, Term]:
        return {**self.regime._asdict(), "max_u": self.regime.max_u, **self.parameters}


def folded(written: Term) -> Term:
    """With its arithmetic on numbers done, as a person would after putting them in."""
    args = tuple(map(folded, written.args))
    if args and not written.variables and (value := constant(written)) is not None:
        has_decimal = any(p.op == "number" and not p.name.isdigit() for p in written.subterms())
        return short_number(value) if has_decimal else number(value)
    if written.op == "mul" and ONE in args:
        return args[1] if args[0] == ONE else args[0]
    return Term(written.op, args, written.name)
