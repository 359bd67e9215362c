"""The order in which the structural tactics are tried, and what each costs in depth."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from ...kernel.terms import Relation
from ..context import Context, Reduction, Tactic
from ..nonlinear.methods import quick_algebra, thorough_algebra
from ..polynomials import compound_atoms
from ..tactics.intervals import evaluate
from . import (
    combining,
    consequences,
    definitions,
    factors,
    generalising,
    implicit,
    logarithms,
    pieces,
    positivity,
    products,
    replacing,
    summands,
)
from .shapes import sides

EFFORT = 4  # one goal takes about as long as this many of the algebraic search


def _first(tactic: Tactic) -> Callable[[Context, Relation], Reduction | None]:
    return lambda context, goal: next(tactic(context, goal), None)


def _always(_: Relation) -> bool:
    return True


class Move(NamedTuple):
    cost: int
    tactic: Tactic
    suits: Callable[[Relation], bool] = _always  # the same tactic may come again, at a higher cost

    def guesses(self, context: Context, goal: Relation) -> Iterator[Reduction]:
        if self.suits(goal):
            yield from self.tactic(context, goal)


def _has_one_variable(goal: Relation) -> bool:
    return len(goal.variables) == 1 and len(sides(goal).gap) <= 3 and goal.gap.size <= 30


def _is_small(goal: Relation) -> bool:
    return len(goal.variables) <= 2 and goal.gap.size <= 60


def _is_rational(goal: Relation) -> bool:
    return not compound_atoms(goal.gap)


def _is_long_and_rational(goal: Relation) -> bool:
    return goal.gap.size > 60 and _is_rational(goal)


def _has_long_constant(goal: Relation) -> bool:
    return any(not base.variables and base.size > 8 for base in sides(goal).bases)


def _has_one_large_term(goal: Relation) -> bool:
    return len(sides(goal).large) == 1


def _remove_plain_roots(context: Context, goal: Relation) -> Iterator[Reduction]:
    """Raising a bracket that holds a root would only bury that root."""
    if not any(base.op == "add" and compound_atoms(base) for base in sides(goal).bases):
        yield from products.remove_roots(context, goal)


# These lose nothing, so the first that applies is final.
SIMPLIFICATIONS = (
    evaluate,
    _first(combining.from_hypotheses),
    _first(definitions.unfold),
    _first(replacing.by_stated_value),
    _first(products.turn_brackets),
    _first(products.cancel),
    _first(_remove_plain_roots),
    _first(products.merge_roots),
)
MOVES = (
    Move(0, positivity.nonzero),
    Move(0, positivity.by_signs),
    Move(0, factors.by_factors),
    Move(0, positivity.by_ranges),
    Move(0, combining.by_transitivity),
    Move(0, pieces.resolve_pieces),
    Move(0, replacing.by_worst_values, _is_long_and_rational),
    Move(0, quick_algebra, _is_rational),
    Move(1, partial(generalising.by_algebra, 2, 40), _is_rational),
    Move(0, products.take_common_root),
    Move(0, logarithms.merge_logarithms),
    Move(0, logarithms.take_logarithms),
    Move(0, pieces.between_integers),
    Move(0, partial(generalising.by_algebra, 3, 30), _has_one_variable),
    Move(0, summands.term_by_term),
    Move(0, implicit.from_stated_end),
    Move(0, replacing.by_worst_values),
    Move(0, summands.distribute_to_compare),
    Move(0, replacing.round_constants, _has_long_constant),
    Move(0, summands.by_shares, _has_one_large_term),
    Move(1, consequences.with_consequences),
    Move(1, replacing.by_known_bounds),
    Move(1, logarithms.relate_logarithms),
    Move(1, partial(combining.with_facts, 1)),
    Move(1, partial(generalising.by_algebra, 3, 60), _is_small),
    Move(1, summands.distribute),
    Move(1, products.remove_roots),
    Move(1, logarithms.split_logarithms),
    Move(1, summands.by_shares),
    Move(2, products.remove_lone_root),
    Move(2, quick_algebra),
    Move(2, replacing.by_estimates),
    Move(2, pieces.split_pieces),
    Move(3, partial(generalising.by_algebra, 3, 100)),
    Move(2, implicit.against_hypothesis),
    Move(3, replacing.round_constants),
    Move(3, partial(combining.with_facts, 2)),
    Move(3, products.clear_divisors),
    Move(4, thorough_algebra),
    Move(6, partial(generalising.by_algebra, 8, 600)),
)
