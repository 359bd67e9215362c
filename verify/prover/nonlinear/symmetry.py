"""Orders variables that play the same part: one lemma, used for each way that they can lie."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice, pairwise, permutations
from typing import NamedTuple

from ...kernel.book import mentions_model
from ...kernel.errors import KernelError
from ...kernel.terms import Relation, Term, variable
from ..cases import branches, by_cases
from ..context import Context
from ..known import Known
from ..lemmas import Lemma, lemma, premises_of, statement_in
from ..polynomials import quotient

Prover = Callable[[Context, Relation], Known | None]
_MAX_ORDERED = 6


class Symmetry(NamedTuple):
    names: tuple[str, ...]
    full: bool  # any permutation changes nothing; else only the rotations

    def rotations(self) -> list[dict[str, Term]]:
        names = self.names
        return [_mapping(names, names[k:] + names[:k]) for k in range(len(names))]


def _mapping(names: Sequence[str], images: Sequence[str]) -> dict[str, Term]:
    return dict(zip(names, map(variable, images), strict=True))


def symmetry_of(context: Context, goal: Relation) -> Symmetry | None:
    return context.once(("symmetry", goal), lambda: _symmetry(context, goal))


def _symmetry(context: Context, goal: Relation) -> Symmetry | None:
    names, premises = sorted(goal.variables), premises_of(context)

    def keeps(cycle: Sequence[str]) -> bool:
        moved = _mapping(cycle, [*cycle[1:], cycle[0]])
        return (
            len({name in context.scope.integers for name in cycle}) == 1
            and all(context.scope.evident(each.substitute(moved)) for each in premises)
            and quotient(goal.gap.substitute(moved)) == quotient(goal.gap)
        )

    if any(mentions_model(each.gap, context.scope.algebra.theory) for each in (goal, *premises)):
        return None
    with suppress(KernelError):
        alike: list[list[str]] = []
        for name in names:
            if own := next((each for each in alike if keeps([each[0], name])), None):
                own.append(name)
            else:
                alike.append([name])
        largest = max(alike, key=len, default=[])
        if len(largest) < len(names) and len(names) > 2:
            for rest in islice(permutations(names[1:]), 6):
                if keeps(cycle := (names[0], *rest)):
                    return Symmetry(cycle, False)
        if len(largest) > 1:
            return Symmetry(tuple(largest), True)
    return None


def by_ordering(
    context: Context, goal: Relation, symmetry: Symmetry, prove: Prover
) -> Known | None:
    """`prove` gets the goal with the variables in falling order; if cyclic, with the last least."""
    names = symmetry.names
    if len(names) > _MAX_ORDERED:
        return None

    def under(order: list[Relation], prover: Prover) -> Lemma | None:
        return lemma(context.workspace, statement_in(context, goal, order), prover)

    def falling(count: int, inner: Context, _: Relation = goal) -> Known | None:
        """The first `count` are in order already."""
        if count == len(names):
            return prove(inner, goal)
        order = [_above(*pair) for pair in pairwise(names[: count + 1])]
        found = under(order, lambda deeper, claim: falling(count + 1, deeper, claim))
        return found and _inserted(inner, goal, found, names[: count + 1], count)

    if symmetry.full:
        return falling(1, context)
    found = under([_above(name, names[-1]) for name in names[:-1]], prove)
    return found and _least(context, goal, found, symmetry, len(names) - 1, len(names) - 2)


def _above(first: str, second: str) -> Relation:
    return Relation(variable(first), ">=", variable(second))


def _inserted(
    context: Context, goal: Relation, found: Lemma, names: Sequence[str], place: int
) -> Known:
    """The last name is above those from `place` on, and the cases find how far above."""
    at = _mapping(names, [*names[:place], names[-1], *names[place:-1]])
    if place == 0:
        return found.used(context, goal, at)
    split = _above(names[place - 1], names[-1])
    holds, fails = branches(context, split).values()
    proofs = [found.used(holds, goal, at), _inserted(fails, goal, found, names, place - 1)]
    return by_cases(context, goal, split, proofs)


def _least(
    context: Context, goal: Relation, found: Lemma, symmetry: Symmetry, least: int, rival: int
) -> Known:
    """The name at `least` is the least of those after `rival`."""
    names = symmetry.names
    if rival < 0:
        return found.used(context, goal, symmetry.rotations()[(least + 1) % len(names)])
    split = _above(names[rival], names[least])
    inner = zip(branches(context, split).values(), (least, rival), strict=True)
    proofs = [_least(each, goal, found, symmetry, place, rival - 1) for each, place in inner]
    return by_cases(context, goal, split, proofs)
