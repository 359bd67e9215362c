"""Numerical guesses at a route's best constant and parameters. The kernel certifies them later."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from math import log, sqrt
from operator import add, itemgetter, mul, neg, truediv

from ..kernel.parser import parse_term
from ..kernel.terms import Term, number
from ..prover.numeric import Samples, fraction, simplest_between
from ..values import bounds, short_number
from .outlines import last_factor
from .regime import Choice, Regime

_GRID = 16
_ZOOMS = 12
_SWEEPS = 60
_ACCEPTED_LOSS = 2e-7
_Compiled = Callable[[Mapping[str, float]], float]
_OPERATIONS: dict[str, Callable[..., float]] = {
    "add": add,
    "neg": neg,
    "mul": mul,
    "div": truediv,
    "pow": pow,
    "log": log,
    "sqrt": sqrt,
}


def least_value(formula: Term, regime: Regime) -> tuple[Fraction, Term]:
    """The least value of a route's formula in the regime, and a u at or near which it is."""
    curve = formula.substitute(regime.corner)
    [largest] = Samples(1, {}).values(regime.max_u)
    low, high = Fraction(0), Fraction(1)
    for _ in range(_ZOOMS):
        shares = [low + (high - low) * step / _GRID for step in range(_GRID + 1)]
        column = [largest * share.numerator / share.denominator for share in shares]
        values = list(map(fraction, Samples(len(shares), {"u": column}).values(curve)))
        best = min(reversed(range(len(shares))), key=values.__getitem__)
        low, high = shares[max(0, best - 1)], shares[min(_GRID, best + 1)]
    if shares[best] == 1:
        return values[best], regime.max_u
    near = fraction(largest) * high
    return values[best], number(simplest_between(near * 999 / 1000, near))


def _compiled(term: Term) -> _Compiled:
    """In floats, since tuning takes thousands of values and only guesses."""
    if not term.variables:
        value = float(bounds(term)[0])
        return lambda _: value
    if term.op == "variable":
        return itemgetter(term.name)
    operation, (first, *rest) = _OPERATIONS[term.name or term.op], map(_compiled, term.args)
    if not rest:
        return lambda point: operation(first(point))

    def joined(left: _Compiled, right: _Compiled) -> _Compiled:
        return lambda point: operation(left(point), right(point))

    return reduce(joined, rest, first)


def largest_kappa(choice: Choice) -> Fraction:
    """What the side conditions allow, from below."""
    limit = parse_term("min(1, 1/max_delta - 2)*sqrt(min_ratio)").substitute(
        choice.regime._asdict()
    )
    return min(bounds(limit)[0], choice.route.largest_kappa or bounds(limit)[0])


def tuned(choice: Choice) -> Choice:
    """The best parameters, rounded to the shortest numbers that lose next to nothing."""
    import mpmath

    route, regime, ceiling = choice.route, choice.regime, largest_kappa(choice)
    if ceiling <= 0:
        return choice
    ranges = {
        "kappa": (min(ceiling, Fraction(1)) / 10**6, min(ceiling, Fraction(20))),
        **route.ranges,
    }
    formula = _compiled(last_factor(route, "mean-regret"))
    m, delta, largest = (_as_float(each) for each in (*regime.corner.values(), regime.max_u))

    def score(values: dict[str, float]) -> float:
        point = {"m": m, "delta": delta, **values}
        return min(formula(point | {"u": largest * step / 4}) for step in range(5))

    best = {
        name: min(_as_float(choice.parameters[name]), float(high))
        for name, (_, high) in ranges.items()
    }
    for _ in range(_SWEEPS if route.ranges else 1):
        before = score(best)
        for name in ranges:
            low, high = map(float, ranges[name])

            def rise(value: float, *, name: str = name) -> float:
                return score({**best, name: value * 1.000001}) - score({**best, name: value})

            if rise(low) <= 0 or rise(high) >= 0:
                best[name] = low if rise(low) <= 0 else high
            else:
                best[name] = mpmath.fp.findroot(
                    rise, (low, high), solver="bisect", tol=1e-9, verify=False
                )
        if abs(score(best) - before) < 1e-11:
            break
    for digits in range(1, 12):
        short = {name: _rounded(best[name], digits, *ranges[name]) for name in best}
        if score({name: float(short[name]) for name in short}) > score(best) - _ACCEPTED_LOSS:
            break
    return choice._replace(parameters={name: short_number(value) for name, value in short.items()})


def _as_float(value: Term) -> float:
    return float(max(Fraction(1, 10**100), min(bounds(value)[0], Fraction(10**100))))


def _rounded(value: float, digits: int, least: Fraction, most: Fraction) -> Fraction:
    low, high = (Fraction(value) * (1 + Fraction(side, 2 * 10**digits)) for side in (-1, 1))
    return simplest_between(max(low, least), min(high, most))
