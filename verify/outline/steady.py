"""Looks for a counterexample in which every sequence is constant.

What is left then is a claim about numbers, on which the hunt reaches large sizes and thin regions.
"""

from ..kernel.terms import (
    BINDERS,
    ONE,
    RANGED,
    ZERO,
    Relation,
    Statement,
    Term,
    opened,
    unused_name,
    variable,
)
from ..prover.confirming import Counterexample
from ..prover.first_look import first_look
from ..prover.sequences.confirming import Confirmation
from ..prover.sequences.instances import is_indexed
from ..prover.sequences.tails import steady
from ..prover.steps import Draft
from ..prover.witnesses import Hunter
from ..prover.workspace import Clock
from .trimming import statement_of

_DESCENTS = 3


def steady_counterexample(statement: Statement, clock: Clock) -> Counterexample | None:
    """The kernel has confirmed it for the statement itself."""
    given = [_flat_hypothesis(each) for each in statement.hypotheses]
    for claim in statement.claims:
        body, integers, hypotheses, indices = claim, statement.integers, list(given), list[str]()
        while body.is_general:
            taken = statement.variables.union(statement.sequences, indices)
            indices.append(name := unused_name(body.left.name, taken))
            integer, guards, body = opened(body, variable(name))
            integers = integers | {name} if integer else integers
            hypotheses += map(_flat_hypothesis, guards)
        flat = statement_of(integers, [h for h in hypotheses if h], [_flat_relation(body)])
        if any(map(is_indexed, flat.hypotheses + flat.claims)):
            continue
        if (found := _hunt(flat, clock)) and not found.roots:
            point = {name: found.point.get(name, ZERO) for name in sorted(statement.variables)}
            for name, arity in statement.sequences.items():
                point[name] = steady(arity, found.point.get(name, ZERO))
            at = [found.point.get(name, ZERO) for name in indices]
            if confirmed := Confirmation(statement, point, clock).counterexample(claim, at):
                return confirmed
    return None


def _hunt(statement: Statement, clock: Clock) -> Counterexample | None:
    if isinstance(found := first_look(statement, clock), Counterexample):
        return found
    hunter = Hunter(statement, Draft(clock).context(statement))
    descents = filter(None, map(hunter.by_descent, range(1, _DESCENTS + 1)))
    return hunter.at_samples() or next(descents, None)


def _flat_hypothesis(relation: Relation) -> Relation | None:
    """None if it depends on an index all the same. The confirmation will judge it."""
    flat = _flat_relation(relation)
    if not relation.is_general:
        return flat
    index = variable("#")
    body = _flat_hypothesis(opened(relation, index).body)
    return None if body is None or index.name in body.variables else body


def _flat_relation(relation: Relation) -> Relation:
    return Relation(_flat(relation.left), relation.op, _flat(relation.right))


def _flat(term: Term) -> Term:
    if term.op == "sequence":
        return variable(term.name)
    if term.op not in BINDERS:
        return Term(term.op, tuple(map(_flat, term.args)), term.name)
    if term.op not in RANGED or term.name in (body := _flat(term.args[-1])).variables:
        return term
    count = _flat(term.args[1] - term.args[0] + ONE)
    return count * body if term.op == "sum" else body**count if term.op == "prod" else body
