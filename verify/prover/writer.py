"""Writes a certificate as JSON that reads well in a diff: one line of proof to a line of text."""

import json
from collections.abc import Mapping, Sequence
from itertools import chain, count

from ..kernel.checker import lines_of
from ..kernel.records import BLOCK_FIELDS, FORMAT, VERSION, Block, Line, Root, Step, defaults
from ..kernel.terms import Relation, Statement, Term, parameters, variable
from ..kernel.theories import THEORIES
from .indices import Indices, binders_in
from .workspace import FRESH_PREFIX

_RIGID = frozenset[str]().union(*[theory.rigid for theory in THEORIES.values()])

_json = json.JSONEncoder(ensure_ascii=False).encode


def certificate_text(
    claim: Mapping[str, object],
    example: Mapping[str, Term],
    steps: Sequence[Step | str],
    roots: Sequence[Root] = (),
    outline: object = None,
) -> str:
    point = _assignment(dict(sorted(example.items())))
    head = {"format": FORMAT, "version": VERSION, "claim": claim, "example": point}
    if roots:
        head["roots"] = [
            root._asdict() | {"low": str(root.low), "high": str(root.high)} for root in roots
        ]
    if outline is not None:
        head["outline"] = outline
    fields = "".join(f" {_json(key)}: {_json(value)},\n" for key, value in head.items())
    return f'{{\n{fields} "steps": [\n{steps_text(steps)}\n ]\n}}\n'


def steps_text(steps: Sequence[Step | str]) -> str:
    """Some may be text already, from an earlier call."""
    return ",\n".join(each if isinstance(each, str) else _StepWriter(each).text() for each in steps)


def _assignment(values: Mapping[str, Term]) -> dict[str, str]:
    """The key of a sequence names its arguments too."""
    written = {}
    for name, value in values.items():
        arguments, body = parameters(value)
        written[f"{name}({', '.join(arguments)})" if arguments else name] = str(body)
    return written


class _StepWriter:
    """Numbers the lines in reading order, and gives the prover's variables short names."""

    def __init__(self, step: Step) -> None:
        self.step = step
        lines = list(lines_of(step.proof))
        self.labels = {line.label: str(position) for position, line in enumerate(lines, 1)}
        self.names = _short_names(step.statement, lines)
        self.indices = Indices(step.statement, _RIGID)

    def text(self) -> str:
        label, (integers, *relations), proof = self.step
        hypotheses, claims = ([self.relation(each) for each in group] for group in relations)
        sequences = list(self.step.statement.sequences)
        listed = f' "sequences": {_json(sequences)},' if sequences else ""
        return (
            f'  {{"label": {_json(label)}, "integers": {_json(sorted(integers))},{listed}\n'
            f'   "assume": {_json(_chained(hypotheses))},\n'
            f'   "claims": {_json(list(map(str, claims)))},\n'
            f'   "proof": {self.block(proof, 4)}}}'
        )

    def block(self, block: Block, indent: int) -> str:
        rows = ",\n".join(" " * indent + self.line(line, indent) for line in block)
        return f"[\n{rows}\n{' ' * (indent - 1)}]"

    def line(self, line: Line, indent: int) -> str:
        rule, optional = line.rule, defaults(type(line.rule))
        fields: dict[str, object] = {
            "label": self.labels[line.label],
            "claim": str(self.relation(line.claim)),
            "rule": type(rule).__name__.lower(),
        }
        inner = ""
        for key, value in zip(rule._fields, rule, strict=True):
            if (key, value) in optional.items():
                continue
            if key in BLOCK_FIELDS:
                inner += f', "{key}": {self.block(getattr(rule, key), indent + 2)}'
            elif inner:
                inner += f', "{key}": {_json(self.field(key, value))}'
            else:
                fields[key] = self.field(key, value)
        return f"{_json(fields)[:-1]}{inner}}}"

    def field(self, key: str, value: object) -> object:
        match key, value:
            case "products", tuple(products):
                return [
                    [str(self.named(times)), *map(self.reference, of)] for times, of in products
                ]
            case "by", tuple(labels):
                return list(map(self.reference, labels))
            case "of", str(label):
                return self.reference(label)
            case "fresh" | "on", str(name):
                return self.plain(variable(name))
        return self.plain(value)

    def plain(self, value: object) -> object:
        if isinstance(value, Relation):
            return str(self.relation(value))
        if isinstance(value, Term):
            return str(self.named(value))
        if isinstance(value, dict):
            return _assignment({key: self.named(item) for key, item in value.items()})
        return list(map(self.plain, value)) if isinstance(value, tuple) else value

    def relation(self, relation: Relation) -> Relation:
        left, op, right = relation
        is_final = left.is_total and right.is_total and not self.names
        return relation if is_final else Relation(self.named(left), op, self.named(right))

    def named(self, term: Term) -> Term:
        return self.indices.spelled(term.substitute(self.names) if self.names else term)

    def reference(self, label: str) -> str:
        line, dot, position = label.partition(".")
        return self.labels.get(line, line) + dot + position


def _short_names(statement: Statement, lines: Sequence[Line]) -> dict[str, Term]:
    declared = dict.fromkeys([str(getattr(line.rule, "fresh", "")) for line in lines])
    if not (own := [name for name in declared if FRESH_PREFIX in name]):
        return {}
    indices = [binder.name for line in lines for binder in binders_in(line.claim.gap)]
    taken = {*declared, *statement.variables, *statement.sequences, *indices, *_RIGID}
    names = chain("tuvwszyx", (f"t{position}" for position in count(1)))
    free = (variable(name) for name in names if name not in taken)
    return dict(zip(own, free, strict=False))


def _chained(relations: Sequence[Relation]) -> list[str]:
    """0 < x and x <= 1 are written 0 < x <= 1."""
    texts: list[str] = []
    for before, relation in zip([None, *relations], relations, strict=False):
        joins = before and before.right == relation.left and before.op[0] == relation.op[0] != "="
        if before and joins and not before.is_general:
            texts[-1] += f" {relation.op} {relation.right}"
        else:
            texts.append(str(relation))
    return texts
