"""The order in which the structural tactics are tried, and what each costs in depth."""

from collections.abc import Callable, Iterator
from functools import partial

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
    logarithms,
    pieces,
    positivity,
    products,
    replacing,
    summands,
)
from .shapes import sides

EFFORT = 4  # one goal takes about as long as this many of the algebraic search


def _first(tactic: Tactic, context: Context, goal: Relation) -> Reduction | None:
    return next(tactic(context, goal), None)


def _when(
    test: Callable[[Relation], bool], tactic: Tactic, context: Context, goal: Relation
) -> Iterator[Reduction]:
    return tactic(context, goal) if test(goal) else iter(())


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


def _has_plain_factors(goal: Relation) -> bool:
    """Raising a bracket that holds a root would only bury that root."""
    return not any(base.op == "add" and compound_atoms(base) for base in sides(goal).bases)


# These lose nothing, so the first that applies is final.
SIMPLIFICATIONS = (
    evaluate,
    partial(_first, combining.from_hypotheses),
    partial(_first, definitions.unfold),
    partial(_first, replacing.by_stated_value),
    partial(_first, products.turn_brackets),
    partial(_first, products.cancel),
    partial(_first, partial(_when, _has_plain_factors, products.remove_roots)),
    partial(_first, products.merge_roots),
)
TACTICS: tuple[tuple[int, Tactic], ...] = (
    (0, positivity.nonzero),
    (0, positivity.by_signs),
    (0, factors.by_factors),
    (0, positivity.by_ranges),
    (0, combining.by_transitivity),
    (0, pieces.resolve_pieces),
    (0, partial(_when, _is_long_and_rational, replacing.by_worst_values)),
    (0, partial(_when, _is_rational, quick_algebra)),
    (1, partial(_when, _is_rational, partial(generalising.by_algebra, 2, 40))),
    (0, products.take_common_root),
    (0, logarithms.merge_logarithms),
    (0, logarithms.take_logarithms),
    (0, pieces.between_integers),
    (0, partial(_when, _has_one_variable, partial(generalising.by_algebra, 3, 30))),
    (0, summands.term_by_term),
    (0, replacing.by_worst_values),
    (0, summands.distribute_to_compare),
    (0, partial(_when, _has_long_constant, replacing.round_constants)),
    (0, partial(_when, _has_one_large_term, summands.by_shares)),
    (1, consequences.with_consequences),
    (1, replacing.by_known_bounds),
    (1, logarithms.relate_logarithms),
    (1, partial(combining.with_facts, 1)),
    (1, partial(_when, _is_small, partial(generalising.by_algebra, 3, 60))),
    (1, summands.distribute),
    (1, products.remove_roots),
    (1, logarithms.split_logarithms),
    (1, summands.by_shares),
    (2, products.remove_lone_root),
    (2, quick_algebra),
    (2, replacing.by_estimates),
    (2, pieces.split_pieces),
    (3, partial(generalising.by_algebra, 3, 100)),
    (3, replacing.round_constants),
    (3, partial(combining.with_facts, 2)),
    (3, products.clear_divisors),
    (4, thorough_algebra),
    (6, partial(generalising.by_algebra, 8, 600)),
)
