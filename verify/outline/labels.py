"""Moves steps between certificates, under labels that cannot collide."""

from collections.abc import Collection, Sequence

from ..kernel.checker import lines_of
from ..kernel.records import Rule, Step, Use
from .model import HELPER_MARK


def relabelled(steps: Sequence[Step], labels: dict[str, str]) -> list[Step]:
    from ..prover.pruning import with_rules  # `--help` loads this module, and no prover

    def change(rule: Rule) -> Rule:
        is_moved = isinstance(rule, Use) and rule.name in labels
        return rule._replace(name=labels[rule.name]) if is_moved else rule  # type: ignore[call-arg, union-attr]

    return [
        Step(labels.get(label, label), statement, with_rules(proof, change))
        for label, statement, proof in steps
    ]


def own_steps(
    steps: Sequence[Step], stem: str, others: Collection[str] = (), last: str | None = None
) -> list[Step]:
    """The last step as `last` or `stem`, after those that serve it, as stem--1, stem--2, ...

    Steps that the last does not rest on are left out, and so are the `others` and their helpers.
    """
    wanted, kept = {steps[-1].label}, list[Step]()
    for step in reversed(steps):
        if step.label in wanted and step.label not in others:
            kept.insert(0, step)
            wanted |= {
                each.rule.name for each in lines_of(step.proof) if isinstance(each.rule, Use)
            }
    labels = {step.label: f"{stem}{HELPER_MARK}{k}" for k, step in enumerate(kept, 1)}
    return relabelled(kept, labels | {kept[-1].label: last or stem})
