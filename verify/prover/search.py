"""Searches for a proof of one goal, to a given depth.

Sample points prune the search: a subgoal that fails at one is never attempted. Simplifications lose
nothing, so the first that applies is final. Tactics are guesses, and each has a cost in depth.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count, filterfalse, islice

from ..kernel.domains import conditions
from ..kernel.errors import KernelError, TooLarge
from ..kernel.terms import Relation
from .context import Context, Reduction
from .known import Known
from .nonlinear import methods
from .structure import strategy
from .structure.strategy import Move
from .tactics import (
    estimates,
    expansion,
    factoring,
    intervals,
    inverses,
    monotone,
    simplifying,
    splitting,
    substitution,
)
from .workspace import Stuck

SIMPLIFICATIONS: tuple[Callable[[Context, Relation], Reduction | None], ...] = (
    intervals.evaluate,
    simplifying.settle_hypotheses,
    simplifying.simplify_atoms,
    simplifying.focus,
    intervals.enclose_whole,
    factoring.reduce_roots,
    factoring.factor,
    factoring.both_ways,
    factoring.lone_atom,
)
# In the order of trial. One that removes a variable or a root is free; one that removes an atom,
# cheap.
MOVES = (
    Move(0, expansion.expand),
    Move(1, splitting.between_integers),
    Move(0, expansion.complete_square),
    Move(0, inverses.raise_sides),
    Move(0, substitution.rationalise),
    Move(0, substitution.merge_variables),
    Move(0, inverses.square_out),
    Move(0, substitution.name_lone_atoms),
    Move(0, methods.quick_algebra),
    Move(1, inverses.take_logarithms),
    Move(1, estimates.standard_estimates),
    Move(1, monotone.to_fewer_atoms),
    Move(2, inverses.exponentiate),
    Move(2, monotone.between_turning_points),
    Move(2, splitting.faces),
    Move(2, splitting.least_integer),
    Move(2, monotone.from_anchor),
    Move(2, estimates.finer_estimates),
    Move(3, methods.thorough_algebra),
    Move(3, substitution.change_variable),
    Move(3, splitting.by_signs),
    Move(3, splitting.contrapose),
    Move(3, splitting.near_open_ends),
    Move(4, intervals.branch_and_bound),
    Move(5, splitting.bisect),
)
_HOPELESS = 1_000
_MAX_NESTING = 110
_DOUBT_DEPTH = 6  # from this depth on, a goal is worth a hunt for a counterexample


@dataclass
class _Node:
    result: Known | None = None
    failed_depth: int = -1
    active: bool = False
    simplified: list[Reduction] | None = None
    suggestions: dict[Move, tuple[list[Reduction], Iterator[Reduction]]] = field(
        default_factory=dict
    )


def search(context: Context, goal: Relation, depth: int) -> Known | None:
    """The result's relation is the goal, or has the same gap."""
    node, workspace = _node(context, goal), context.workspace
    if node.result or node.active or node.failed_depth >= depth or workspace.nesting > _MAX_NESTING:
        return node.result
    node.active = True
    workspace.nesting += 1
    try:
        node.result = context.evident(goal) or _attempt(node, context, goal, depth)
        node.failed_depth = max(node.failed_depth, depth)
    except (KernelError, RecursionError):
        node.failed_depth = _HOPELESS
    finally:
        node.active = False
        workspace.nesting -= 1
    return node.result


def open_part(context: Context, goal: Relation) -> Relation | None:
    """Where the first line of attack ends: a shorter goal, in the author's names, that is open."""
    for _, options, _ in conditions(goal.gap, context.scope.integers):
        nodes = [_node(context, option) for option in options]
        if not any(node.result for node in nodes) and nodes[0].failed_depth >= 0:
            return options[0]
    found, seen = None, {goal}
    while True:
        node = _node(context, goal)
        guesses = [each for made, _ in node.suggestions.values() for each in made]
        first = next(filterfalse(_is_hopeless, node.simplified or guesses), None)
        left = [each for each in first.subgoals if not _node(*each).result] if first else []
        if not left or left[0][1] in seen or not left[0][0].as_written:
            return found
        context, goal = left[0]
        if all(goal.gap.size < each.gap.size for each in seen):
            found = goal
        seen.add(goal)


def _node(context: Context, goal: Relation) -> _Node:
    return context.once(("goal", goal), _Node)


def _attempt(node: _Node, context: Context, goal: Relation, depth: int) -> Known | None:
    if not context.samples.allow(goal):
        node.failed_depth = _HOPELESS
        return None
    context.workspace.exert(strategy.EFFORT if context.as_written else 1)
    if node.simplified is None:
        node.simplified = list(islice(_simplifications(context, goal), 1))
    for reduction in node.simplified:
        known = _follow(reduction, depth)
        if _is_hopeless(reduction):
            node.failed_depth = _HOPELESS
        return known
    if not context.samples.signs(goal.gap) and not context.samples.count:
        return None
    if depth >= _DOUBT_DEPTH and min(context.tightest(goal).margins(goal), default=0) < 0:
        node.failed_depth = _HOPELESS
        return None
    tried = 0
    for move in strategy.MOVES if context.as_written else MOVES:
        for position in count():
            # Each failure makes the next guess dearer, ever more slowly.
            left = depth - move.cost - tried.bit_length()
            if left < 0 or (guess := _suggestion(node, move, context, goal, position)) is None:
                break
            if known := _follow(guess, left):
                return known
            tried += not _is_hopeless(guess)
    return None


def _simplifications(context: Context, goal: Relation) -> Iterator[Reduction]:
    for simplify in strategy.SIMPLIFICATIONS if context.as_written else SIMPLIFICATIONS:
        # One that is too large to carry out leaves the goal to the others.
        with suppress(TooLarge):
            if reduction := simplify(context, goal):
                yield reduction


def _is_hopeless(reduction: Reduction) -> bool:
    return any(_node(*subgoal).failed_depth == _HOPELESS for subgoal in reduction.subgoals)


def _suggestion(
    node: _Node, move: Move, context: Context, goal: Relation, position: int
) -> Reduction | None:
    """Suggestions are kept, so that a deeper round finds the contexts and results of the last."""
    # Popped while it runs: a generator that an exception has passed through cannot resume.
    seen, source = node.suggestions.pop(move, ([], move.guesses(context, goal)))
    while len(seen) <= position:
        try:
            reduction = next(source)
        except (StopIteration, KernelError):
            break
        if all(inner.samples.allow(subgoal) for inner, subgoal in reduction.subgoals):
            seen.append(reduction)
    node.suggestions[move] = (seen, source)
    return seen[position] if position < len(seen) else None


def _follow(reduction: Reduction, depth: int) -> Known | None:
    if _is_hopeless(reduction):
        return None
    proofs = []
    for context, goal in reduction.subgoals:
        # The shallowest proof is the shortest to read, and spares the search of deeper ones.
        depths = [*range(1, depth, 3), depth] if len(reduction.subgoals) > 1 else [depth]
        if (known := next(filter(None, (search(context, goal, d) for d in depths)), None)) is None:
            return None
        proofs.append(known)
    try:
        return reduction.build(proofs)
    except Stuck:
        return None
