"""Makes premises that start with `for` easier for the prover to use.

One that holds for every real becomes a lemma, since its values have to be guessed as a lemma's are.
"""

from collections.abc import Iterator, Sequence

from ..kernel.records import Instance, Line, Step, Use
from ..kernel.terms import ZERO, Relation, Statement, Term, opened, unused_name, variable
from ..prover.sequences.instances import levels
from .lines import Lines, at_indices
from .model import HELPER_MARK
from .trimming import statement_of


def is_over_reals(relation: Relation) -> bool:
    return any(not level.integer for _, level in levels(relation)[0])


def opened_facts(
    facts: Sequence[Relation], integers: frozenset[str], taken: frozenset[str]
) -> Iterator[Step]:
    for position, fact in enumerate(filter(is_over_reals, facts), 1):
        statement = Statement(integers, (fact,), (fact,))
        yield _opened(f"{HELPER_MARK}fact-{position}", statement, (), taken)


def opened_claims(label: str, parts: Sequence[Statement], taken: frozenset[str]) -> Iterator[Step]:
    for position, part in enumerate(parts, 1):
        if is_over_reals(claim := part.claims[0]):
            use = Line("L1", claim, Use(label, position, {}))
            yield _opened(f"{HELPER_MARK}{label}-{position}", part, (use,), taken)


def _opened(
    label: str, statement: Statement, lines: tuple[Line, ...], taken: frozenset[str]
) -> Step:
    """A step in which the bound names of the claim are free. The lines, or else h1, state it."""
    integers, hypotheses, (body,) = statement
    indices: list[Term] = []
    while body.is_general:
        taken |= statement.variables.union(index.name for index in indices)
        indices.append(index := variable(unused_name(body.left.name, taken)))
        integer, guards, body = opened(body, index)
        integers, hypotheses = integers | {index.name} if integer else integers, hypotheses + guards
    instance = Line("L2", body, Instance("L1" if lines else "h1", tuple(indices)))
    return Step(label, statement_of(integers, hypotheses, [body]), (*lines, instance))


def without_idle_index(lines: Lines, premises: Sequence[Relation]) -> list[Relation]:
    """In `for t >= 0: a(t) <= B <= 1`, the last link is said of no t. It gets a line as such."""
    found = []
    for premise in premises:
        ranges, body = levels(premise)
        if len(ranges) == 1 and (index := ranges[0][0]) not in body.variables:
            ends = [side for guard in ranges[0][1].guards for side in (guard.left, guard.right)]
            first = next((end for end in ends if index not in end.variables), ZERO)
            premise = lines.instance(premise, [first]) or premise
        found.append(premise)
    return found


def _defined_values(premise: Relation, others: Sequence[Relation]) -> list[tuple[Term, ...]] | None:
    """For `for t: a(t) = ...`, the arguments of a in the others, outside sums."""
    ranges, (left, op, _) = levels(premise)
    indices = tuple(variable(name) for name, _ in ranges)
    if not (ranges and op == "=" and left.op == "sequence" and left.args == indices):
        return None
    parts = (part for each in others if not each.is_general for part in each.gap.subterms())
    return list(dict.fromkeys(p.args for p in parts if (p.op, p.name) == (left.op, left.name)))


def meanings(premises: Sequence[Relation], goal: Relation) -> Iterator[Relation]:
    """What the definitions among the premises say of the values in the goal."""
    for premise in premises:
        for indices in _defined_values(premise, [goal]) or ():
            yield at_indices(premise, indices)


def with_definitions_applied(
    lines: Lines, premises: Sequence[Relation], goal: Relation
) -> list[Relation]:
    """Each definition of a sequence gives way to its instances at the values outside sums.

    The prover would put the definition into every sum, where a lemma has already bounded it.
    """
    found: list[Relation] = []
    for premise in premises:
        if (values := _defined_values(premise, [goal, *premises])) is None:
            found.append(premise)
        else:
            found += filter(None, (lines.instance(premise, each) for each in values))
    return found
