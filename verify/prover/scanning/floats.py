"""Evaluates terms at many points at once, in floats. NaN or infinity stands for no value."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from operator import mul, neg, truediv
from random import Random
from typing import Any

import numpy as np

from ...kernel.terms import Relation, Term

Floats = Any  # an array with an entry for each point, or one NumPy float for them all
Columns = Mapping[str, Floats]
POINTS = 512  # with fewer, Python would still take most of the time
ROUNDING = 1e-14  # the relative error of a few operations
NOISE = 1e-12  # a margin nearer to 0 than this may be the work of rounding
# NumPy's own generators may change between its versions.
_BITS = np.frombuffer(Random(0).randbytes(2 * 101 * POINTS), "<u2")
_UNIFORM = (_BITS.reshape(-1, POINTS) + 0.5) / 2**16
_TINY = np.array(1e-300)


def _kl_half(p: Floats, q: Floats) -> Floats:
    return np.where((p == 0) & (q >= 0), 0.0, p * (np.log(p) - np.log(q)))


_FUNCTIONS: dict[str, Callable[..., Floats]] = {
    "neg": neg,
    "mul": mul,
    "div": truediv,
    "pow": pow,
    "pi": lambda: np.float64(np.pi),
    "sqrt": np.sqrt,
    "log": np.log,
    "log2": np.log2,
    "exp": np.exp,
    "abs": abs,
    "min": np.minimum,
    "max": np.maximum,
    "floor": np.floor,
    "ceil": np.ceil,
    "kl": lambda p, q: _kl_half(p, q) + _kl_half(1 - p, 1 - q),
}
_literal = lru_cache(1 << 10)(np.float64)


def values(term: Term, columns: Columns) -> Floats:
    op, args = term.op, term.args
    if op == "variable":
        return columns[term.name]
    if op == "number":
        return _literal(term.name)
    if op == "add":
        total = values(args[0], columns)
        for arg in args[1:]:
            if arg.op == "neg":
                total = total - values(arg.args[0], columns)
            else:
                total = total + values(arg, columns)
        return total
    if (function := _FUNCTIONS.get(term.name if op == "call" else op)) is None:
        return _literal("nan")
    if len(args) == 2:
        return function(values(args[0], columns), values(args[1], columns))
    return function(values(args[0], columns)) if args else function()


def margins(relation: Relation, columns: Columns) -> Floats:
    """The gap as a share of the size of its summands: 0 is tight, and below 0 is false."""
    left, op, right = relation
    sides: list[Floats] = []
    size = _TINY
    for side in (left, right):
        total = None
        for part in side.args if side.op == "add" else (side,):
            value = values(part, columns)
            total, size = value if total is None else total + value, size + abs(value)
        sides.append(total)
    share = (sides[1] - sides[0] if "<" in op else sides[0] - sides[1]) / size
    return -abs(share) if op == "=" else abs(share) if op == "!=" else share


def draws(count: int, turn: int = 0) -> Floats:
    """Three tables of numbers between 0 and 1, each with a row for each variable."""
    return _UNIFORM.take(np.arange(3 * count).reshape(count, 3).T + 7 * turn, 0, mode="wrap")
