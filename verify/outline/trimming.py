"""Takes out of a statement what its proof has no use for."""

from collections.abc import Collection, Iterable, Sequence

from ..kernel.terms import Relation, Statement
from ..prover.sequences.instances import levels
from .parts import names_of

_MIRRORED = {"<": ">", ">": "<"}


def statement_of(
    integers: Collection[str], hypotheses: Collection[Relation], claims: Collection[Relation] = ()
) -> Statement:
    statement = Statement(frozenset(), tuple(hypotheses), tuple(claims))
    return statement._replace(integers=statement.variables.intersection(integers))


def is_simple_bound(relation: Relation) -> bool:
    """Such as x > 0, or a(k) <= R for all k."""
    _, (left, op, right) = levels(relation)
    sides = (left, right)
    return op != "=" and all(e.op in ("variable", "sequence") or not e.names for e in sides)


def is_short_bound(relation: Relation) -> bool:
    """Such as x <= y, or 2*n*T >= 1."""
    left, op, right = relation
    is_product = all(part.op != "add" for side in (left, right) for part in side.subterms())
    is_short = relation.gap.size <= 4 or (is_product and not (left.names and right.names))
    return is_short and op != "=" and not relation.is_general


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
