"""The floating-point side of Hölder's inequality: tries many weights at once. It loads NumPy."""

from functools import cache
from typing import Any

import numpy as np

Table = list[list[float]]  # a row for each term of the sum, and a column for each point
Array = Any
_CANDIDATES, _LARGEST = 20_000, 40
_LIMIT = 1 + 1e-11


@cache
def _candidates(count: int) -> Array:
    """Rows of small natural numbers with no common factor, from the shortest."""
    side = min(_LARGEST, round(_CANDIDATES ** (1 / count)))
    rows = np.indices((side,) * count).reshape(count, -1).T
    rows = rows[np.gcd.reduce(rows, axis=1) == 1]
    return rows[np.argsort(rows.sum(axis=1), kind="stable")].astype(float)


class Grid:
    def __init__(self, terms: Table, target: list[float], order: int) -> None:
        """The order is that of the roots, and is negative for a bound from above."""
        with np.errstate(all="ignore"):
            self.terms, self.order = np.array(terms) / np.array(target), order

    def shortest(self, carrier: Table, span: list[Table]) -> list[int] | None:
        """The coefficients of a form that, times the carrier, is a good weight at each point."""
        with np.errstate(all="ignore"):
            bases, left = np.array(span) * np.array(carrier), _candidates(len(span))
            # The point where the first candidate is worst rules out most others too.
            while len(left):
                own = self._loss(np.tensordot(left[0], bases, 1), self.terms)
                if own[worst := own.argmax()] <= _LIMIT:
                    return [int(each) for each in left[0]]
                weights = bases[:, :, worst].T @ left[1:].T
                left = left[1:][self._loss(weights, self.terms[:, [worst]]) <= _LIMIT]
        return None

    def _loss(self, weights: Array, terms: Array) -> Array:
        """For each column. It is above 1 where the bound misses the target, and 0 on overflow."""
        shares = weights / weights.sum(axis=0)
        ratios = shares / terms if self.order > 0 else terms / shares
        return np.nan_to_num((shares * ratios ** abs(self.order)).sum(axis=0), posinf=0)
