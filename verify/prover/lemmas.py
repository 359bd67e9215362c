"""Statements that a proof uses more than once, each proved as a step of its own."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..kernel.checker import entry_of, lines_of
from ..kernel.records import Step, Use
from ..kernel.scope import Scope
from ..kernel.terms import Relation, Statement, Term, variable
from .context import Context
from .emitter import Emitter
from .known import Known, restated, using
from .workspace import FRESH_PREFIX, Workspace


class Lemma(NamedTuple):
    label: str
    statement: Statement

    def used(self, context: Context, claim: Relation, at: Mapping[str, Term]) -> Known:
        # The prover's own variables get other names when the step that declares them is written.
        renamed = {n: variable(n) for n in sorted(self.statement.variables) if FRESH_PREFIX in n}
        moved = {name: value for name, value in at.items() if value != variable(name)}
        return using(context, self.label, renamed | moved, (), claim)


def step_of(label: str, statement: Statement, context: Context, proofs: Sequence[Known]) -> Step:
    """`proofs` has one entry for each claim. The step goes into the book."""
    book = context.workspace.book
    emitter = Emitter(Scope.of(statement, context.scope.algebra), book, None, None)
    for claim, known in zip(statement.claims, proofs, strict=True):
        emitter.state(context, restated(context, known, claim))
    step = Step(label, statement, tuple(emitter.lines))
    book[label] = entry_of(step, book, context.scope.algebra.theory)
    return step


def premises_of(context: Context) -> list[Relation]:
    """Without those that only say that a divisor is not 0, which a lemma is given anyway."""
    return list(dict.fromkeys(k.relation for k in context.hypotheses if k.relation.op != "!="))


def statement_in(context: Context, claim: Relation, more: Sequence[Relation] = ()) -> Statement:
    statement = Statement(frozenset(), (*premises_of(context), *more), (claim,))
    return statement._replace(integers=context.scope.integers & statement.variables)


def lemma(
    workspace: Workspace, statement: Statement, prove: Callable[[Context, Relation], Known | None]
) -> Lemma | None:
    """Raises `Stuck` if a side condition cannot be shown."""
    context = Context.of(statement, workspace)
    if (known := prove(context, statement.claims[0])) is None:
        return None
    count = 1
    while (label := f"lemma-{count}") in workspace.book or label in workspace.labels:
        count += 1
    workspace.labels.add(label)  # a side condition of this lemma may need one of its own
    workspace.lemmas[label] = step_of(label, statement, context, [known])
    return Lemma(label, statement)


def lemmas_for(step: Step, workspace: Workspace) -> Iterator[Step]:
    """Those that the step rests on, and that no other step has taken, in the order of proof."""
    for line in lines_of(step.proof):
        if isinstance(line.rule, Use) and (found := workspace.lemmas.pop(line.rule.name, None)):
            yield from lemmas_for(found, workspace)
            yield found
