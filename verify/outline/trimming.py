"""Takes out of a statement, or of a step, what its proof has no use for."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress

from ..kernel.checker import Checker, Support, lines_of
from ..kernel.errors import KernelError
from ..kernel.records import Step
from ..kernel.terms import Relation, Statement
from ..prover.sequences.instances import levels
from ..prover.steps import Draft
from ..prover.workspace import Clock
from .labels import citing, with_rules
from .parts import names_of

_MIRRORED = {"<": ">", ">": "<"}


def statement_of(
    integers: Collection[str], hypotheses: Collection[Relation], claims: Collection[Relation] = ()
) -> Statement:
    statement = Statement(frozenset(), tuple(hypotheses), tuple(claims))
    return statement._replace(integers=statement.variables.intersection(integers))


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
    statement = statement_of(integers, kept.values(), claims)
    return _if_valid(Step(step.label, statement, proof), draft) or step


def without_idle_lines(step: Step, stated: Collection[Relation], draft: Draft) -> Step:
    """Keeps the lines that state these relations, and those that they rest on."""
    support, used, kept = support_of(step, draft), set[str](), []
    for line in reversed(step.proof):
        if line.claim in stated or line.label in used:
            kept.append(line)
            used = used.union(*[support[each.label] for each in lines_of([line])])
    if len(kept) == len(step.proof):
        return step
    return _if_valid(step._replace(proof=tuple(reversed(kept))), draft) or step


def _if_valid(step: Step, draft: Draft) -> Step | None:
    with suppress(KernelError):
        support_of(step, draft)
        return step
    return None


def is_simple_bound(relation: Relation) -> bool:
    """Such as x > 0, or a(k) <= R for all k."""
    _, (left, op, right) = levels(relation)
    sides = (left, right)
    return op != "=" and all(e.op in ("variable", "sequence") or not e.names for e in sides)


def closest(premises: Sequence[Relation], goal: Relation) -> list[Relation]:
    """Those that bring in no other name than a range's, and define none."""
    limits = (guard for each in premises for _, level in levels(each)[0] for guard in level.guards)
    names = names_of([goal, *limits])
    return [
        each
        for each in premises
        if names_of([each]) <= names and not (each.op == "=" and each.left.op == "variable")
    ]


def with_definitions(premises: Sequence[Relation], goal: Relation) -> list[Relation]:
    """Those that bring in no other name than the definitions of the goal's names do."""
    names, defining = names_of([goal]), [e for e in premises if e.op == "=" and not e.left.args]
    while more := names_of(each for each in defining if each.left.name in names) - names:
        names |= more
    return [each for each in premises if names_of([each]) <= names]


def without_loose_ends(premises: Sequence[Relation], wanted: Iterable[str]) -> list[Relation]:
    """Leaves out V <= ... if nothing else speaks of V, and so on for what only that spoke of."""
    kept, wanted = list(dict.fromkeys(premises)), frozenset(wanted)
    while True:
        roles: dict[str, list[str]] = {}
        for each in kept:
            for name in names_of([each]) - wanted:
                roles.setdefault(name, []).append(_role(name, each))
        idle = {name for name, own in roles.items() if own == ["="] or set(own) in ({"<"}, {">"})}
        if not idle:
            return kept
        kept = [each for each in kept if idle.isdisjoint(names_of([each]))]


def _role(name: str, relation: Relation) -> str:
    """How it is related to the other side, if it stands alone on one side and nowhere else."""
    ranges, (left, op, right) = levels(relation)
    limits = names_of(guard for _, level in ranges for guard in level.guards)
    for side, other, role in ((left, right, op[0]), (right, left, _MIRRORED.get(op[0], op[0]))):
        is_alone = side.op in ("variable", "sequence") and side.name == name
        if is_alone and name not in other.names | limits:
            return role
    return ""
