"""Transition tables. Everything that an instance reports is computed from these."""

from typing import NamedTuple

from ..errors import InputError
from .gadget import Gadget, Pair
from .quadratic import Quadratic

Row = tuple[tuple[int, Quadratic], ...]  # each next state, with its positive probability


class Mdp(NamedTuple):
    rewards: tuple[int, ...]
    rows: tuple[tuple[Row, ...], ...]  # by state and action

    def choices(self) -> list[list[Row]]:
        """The distinct rows of each state."""
        return [list(dict.fromkeys(rows)) for rows in self.rows]


def _row(*outcomes: tuple[int, Quadratic]) -> Row:
    return tuple(outcome for outcome in outcomes if outcome[1])


def reference_mdp(gadget: Gadget, delta: Quadratic) -> Mdp:
    stay = 1 - delta
    rows = []
    for across, nav in zip(gadget.across, gadget.nav, strict=True):
        ends = list(zip(across, nav, strict=True))
        by_ends = {end: _row((end[0], delta), (end[1], stay)) for end in set(ends)}
        rows.append(tuple(by_ends[end] for end in ends))
    return Mdp(gadget.classes, tuple(rows))


def planted_mdp(
    gadget: Gadget, reference: Mdp, pair: Pair, delta: Quadratic, eps: Quadratic
) -> Mdp:
    """The reference MDP with the planted rows replaced; the other states share theirs with it."""
    table = list(reference.rows)
    for state, action in gadget.sides(pair):
        sign, change = ("-", delta - eps) if gadget.classes[state] else ("+", delta + eps)
        if change < 0 or change > 1:
            fault = "below 0" if change < 0 else "above 1"
            cause = f"the probability delta {sign} eps = {change} is {fault}"
            raise InputError(f"{gadget.place((state, action))}: {cause}")
        rows = list(table[state])
        across, target = gadget.across[state][action], gadget.nav[state][action]
        rows[action] = _row((across, change), (target, 1 - change))
        table[state] = tuple(rows)
    return reference._replace(rows=tuple(table))
