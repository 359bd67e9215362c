"""Makes premises that start with `for` easier for the prover to use.

One that holds for every real becomes a lemma, since its values have to be guessed as a lemma's are.
"""

from collections.abc import Iterator, Sequence

from ..kernel.records import Instance, Line, Step, Use
from ..kernel.terms import ZERO, Relation, Statement, Term, opened, unused_name, variable
from ..prover.sequences.instances import levels
from .lines import Lines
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


def with_definitions_applied(
    lines: Lines, premises: Sequence[Relation], goal: Relation
) -> list[Relation]:
    """Each `for t: a(t) = ...` gives way to its instances at the values of a outside sums.

    The prover would put the definition into every sum, where a lemma has already bounded it.
    """
    values = dict.fromkeys(
        part
        for each in (goal, *premises)
        for part in ([] if each.is_general else each.gap.subterms())
        if part.op == "sequence"
    )
    found: list[Relation] = []
    for premise in premises:
        ranges, (left, op, _) = levels(premise)
        indices = tuple(variable(name) for name, _ in ranges)
        if ranges and op == "=" and left.op == "sequence" and left.args == indices:
            at = [value.args for value in values if value.name == left.name]
            found += filter(None, (lines.instance(premise, each) for each in at))
        else:
            found.append(premise)
    return found
