"""Version 1 left 0^r undefined, so there a hypothesis with x^(3/2) in it gave x > 0.
It left sum(j < n, t) undefined for n < 0, so a hypothesis with that sum in it gave n >= 0.

Nothing here has to be trusted: what it returns is checked, and shown, as any certificate is.
"""

from collections.abc import Iterator

from .domains import own_conditions, successor
from .records import Block, Certificate, Combine, Line, Rewrite, Step, blocks
from .terms import ZERO, Relation, Statement


def with_implied_hypotheses(certificate: Certificate) -> Certificate:
    """Each statement gains, as its last hypotheses, the facts that version 1 gave it besides."""
    steps = tuple(map(_step, certificate.steps))
    return certificate._replace(goal=_statement(certificate.goal)[0], steps=steps)


def _statement(statement: Statement) -> tuple[Statement, dict[str, str]]:
    """The statement, and the new label of each fact that a hypothesis needed."""
    labels: dict[Relation, str] = {}
    moved = {}
    for position, hypothesis in enumerate(statement.hypotheses, 1):
        kept = 0
        for count, (need, fate) in enumerate(_old_needs(hypothesis, statement.integers), 1):
            kept += fate != "dropped"
            label = f"h{position}.{kept}"
            if fate != "kept":
                label = labels.setdefault(need, f"h{len(statement.hypotheses) + len(labels) + 1}")
            moved[f"h{position}.{count}"] = label
    return statement._replace(hypotheses=(*statement.hypotheses, *labels)), moved


def _old_needs(hypothesis: Relation, integers: frozenset[str]) -> Iterator[tuple[Relation, str]]:
    """What it gave in version 1, and whether that is now kept, weakened or dropped."""
    for part in (*hypothesis.left.subterms(), *hypothesis.right.subterms()):
        if part.op == "sum":
            yield Relation(successor(part.args[1]), ">=", ZERO), "dropped"
        for _, (need, *_), necessary in own_conditions(part, integers):
            if necessary and part.op == "pow" and need.op == ">=":
                yield need._replace(op=">"), "weakened"
            elif necessary:
                yield need, "kept"


def _step(step: Step) -> Step:
    statement, moved = _statement(step.statement)
    taken = {label for label in moved.values() if "." not in label}

    def renamed(label: str) -> str:
        """A line with the label of a new hypothesis gives way, to one that no text can spell."""
        return f"'{label}" if label.partition(".")[0] in taken else moved.get(label, label)

    def block(lines: Block) -> Block:
        return tuple(map(line, lines))

    def line(old: Line) -> Line:
        match rule := old.rule:
            case Combine(products=rows):
                rule = Combine(tuple(row._replace(of=tuple(map(renamed, row.of))) for row in rows))
            case Rewrite(by=by, of=of):
                rule = Rewrite(tuple(map(renamed, by)), of and renamed(of))
            case _:
                inner = {key: block(lines) for key, lines in blocks(rule).items()}
                rule = rule._replace(**inner)  # type: ignore[arg-type]
        return Line(renamed(old.label), old.claim, rule)

    return Step(step.label, statement, block(step.proof))
