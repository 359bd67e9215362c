"""Takes out of a step the lines and hypotheses that its proof has no use for."""

from __future__ import annotations

from collections.abc import Callable, Collection
from contextlib import suppress
from typing import TYPE_CHECKING

from ..kernel.checker import Checker, Support
from ..kernel.errors import KernelError
from ..kernel.records import Block, Combine, Instance, Line, Needed, Rewrite, Rule, Step, blocks
from ..kernel.terms import Relation, Statement
from .workspace import Clock

if TYPE_CHECKING:  # `--frozen` relabels steps, and needs no search
    from .steps import Draft


def with_rules(block: Block, change: Callable[[Rule], Rule]) -> Block:
    """Each rule changed, those in inner blocks too."""

    def changed(line: Line) -> Line:
        inner = {name: with_rules(each, change) for name, each in blocks(line.rule).items()}
        return line._replace(rule=change(line.rule._replace(**inner)))  # type: ignore[arg-type]

    return tuple(map(changed, block))


def citing(rule: Rule, moved: Callable[[str], str]) -> Rule:
    """With other labels for the facts that it names."""
    match rule:
        case Combine(products):
            return Combine(tuple(p._replace(of=tuple(map(moved, p.of))) for p in products))
        case Rewrite(by, of):
            return Rewrite(tuple(map(moved, by)), of and moved(of))
        case Instance() | Needed():
            return rule._replace(of=moved(rule.of))
    return rule


def support_of(step: Step, draft: Draft) -> Support:
    checker = Checker(draft.theory, Clock())
    checker.book = {label: entry for label, entry in draft.book.items() if label != step.label}
    support = checker.add(step)
    return {line: {label.partition(".")[0] for label in used} for line, used in support.items()}


def without_idle_hypotheses(step: Step, draft: Draft) -> Step:
    """Raises a `KernelError` if the step does not check."""
    used = set[str]().union(*support_of(step, draft).values())
    integers, hypotheses, claims = step.statement
    kept = {f"h{k}": each for k, each in enumerate(hypotheses, 1) if f"h{k}" in used}
    if len(kept) == len(hypotheses):
        return step
    labels = {old: f"h{k}" for k, old in enumerate(kept, 1)}

    def moved(label: str) -> str:
        head, dot, rest = label.partition(".")
        return labels.get(head, head) + dot + rest

    proof = with_rules(step.proof, lambda rule: citing(rule, moved))
    statement = Statement(integers, tuple(kept.values()), claims)
    statement = statement._replace(integers=integers & statement.variables)
    return _if_valid(Step(step.label, statement, proof), draft) or step


def without_idle_lines(step: Step, stated: Collection[Relation], draft: Draft) -> Step:
    """Keeps the lines that state these relations, and those that they rest on."""
    support, used = support_of(step, draft), set[str]()

    def pruned(block: Block, ends: Collection[Line]) -> Block:
        kept = []
        for line in reversed(block):
            if line in ends or line.label in used:
                used.update(support[line.label])
                # A later block may rest on an earlier one, as `inside` does on `closed`.
                inner = {
                    name: pruned(own, own if name == "closed" else own[-1:])
                    for name, own in reversed(blocks(line.rule).items())
                }
                kept.append(line._replace(rule=line.rule._replace(**inner)))  # type: ignore[arg-type]
        return tuple(reversed(kept))

    proof = pruned(step.proof, [line for line in step.proof if line.claim in stated])
    return step if proof == step.proof else _if_valid(step._replace(proof=proof), draft) or step


def _if_valid(step: Step, draft: Draft) -> Step | None:
    with suppress(KernelError):
        support_of(step, draft)
        return step
    return None
