"""Finds a point that meets a context and facts. What shares no name is met apart."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from ..kernel.errors import KernelError
from ..kernel.records import Root, Step
from ..kernel.terms import ONE, Relation, Statement, Term, function
from ..prover.confirming import Example, as_example
from ..prover.contradictions import Contradiction
from ..prover.examples import find_example
from ..prover.first_look import simple_example
from ..prover.sequences.confirming import Confirmation
from ..prover.sequences.examples import indexed_example
from ..prover.sequences.instances import has_indices
from ..prover.workspace import Clock, OutOfTime
from .by_hand import given_point
from .labels import relabelled
from .model import Setting
from .parts import connected, names_of
from .trimming import statement_of

Found = dict[Statement, Example]  # for groups of hypotheses
_TURNS = 4
_TO_ADAPT = 3_000  # work


def starting_points(setting: Setting) -> Found:
    """The author's values, perhaps for only some names. They are on record as meeting nothing."""
    point = given_point(setting)
    return {Statement(frozenset(), (), ()): Example(point, [])} if point else {}


def example_for(statement: Statement, found: Found, clock: Clock) -> Example | Contradiction | None:
    """It starts from the points found so far, and adds to them."""
    point: dict[str, Term] = dict.fromkeys(statement.variables, ONE)
    for name, arity in statement.sequences.items():
        point[name] = function([f"k{position or ''}" for position in range(arity)], ONE)
    ties, roots = list[Step](), list[Root]()
    for group in _groups(statement):
        if group not in found:
            outcome = None
            with suppress(OutOfTime), clock.running():
                outcome = _adapted(group, list(found.values()), clock) or _search(group, clock)
            if not isinstance(outcome, Example):
                return outcome
            found[group] = outcome
        values, own_ties, own_roots = found[group]
        point |= values
        labels = {step.label: f"tie-{k}" for k, step in enumerate(own_ties, len(ties) + 1)}
        ties += relabelled(own_ties, labels)
        roots += moved_roots(own_roots, group, statement)
    solved = {root.name for root in roots}
    return Example({k: v for k, v in point.items() if k not in solved}, ties, tuple(roots))


def moved_roots(roots: Sequence[Root], part: Statement, whole: Statement) -> list[Root]:
    return [
        root._replace(solves=whole.hypotheses.index(part.hypotheses[root.solves - 1]) + 1)
        for root in roots
    ]


def _groups(statement: Statement) -> Iterator[Statement]:
    left = list(statement.hypotheses)
    while left:
        group = connected(left, left[:1])
        yield statement_of(statement.integers, group)
        left = [each for each in left if each not in group]


def _adapted(group: Statement, known: Sequence[Example], clock: Clock) -> Example | None:
    """A point for the whole file often does for one claim, once its own names have values."""
    names = names_of(group.hypotheses)
    for point, _, roots in known:
        if not roots and (shared := {name: point[name] for name in names & point.keys()}):
            with suppress(OutOfTime, KernelError), (share := clock.allowing(_TO_ADAPT)).running():
                there = [each.substitute(shared) for each in group.hypotheses]
                own = [each for each in there if names_of([each])]
                more = _search(statement_of(group.integers, own), share, 1) if own else None
                if isinstance(more, Example) or not own:
                    whole = shared | dict(more.point if isinstance(more, Example) else {})
                    if example := _confirmed(group, whole, share):
                        return example
    return None


def _confirmed(group: Statement, point: dict[str, Term], clock: Clock) -> Example | None:
    if has_indices(group):
        return Confirmation(group, point, clock).example()
    return as_example(group, point, clock)


def _search(group: Statement, clock: Clock, turns: int = _TURNS) -> Example | Contradiction | None:
    if not has_indices(group):
        trivial = group._replace(claims=(Relation(ONE, "=", ONE),))
        outcome = simple_example(trivial, clock) or find_example(trivial, clock)
        return outcome if isinstance(outcome, Example | Contradiction) else None
    return next(filter(None, (indexed_example(group, clock, turn) for turn in range(turns))), None)
