"""Orders the variables so that each hypothesis limits the last of its own.

A limit is found by undoing operations one by one, as if factors were positive. That is only a
guess, so such a hypothesis is still tested at each point.
"""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from ...kernel.domains import fixed_exponent
from ...kernel.errors import KernelError
from ...kernel.terms import ONE, TWO, ZERO, Relation, Statement, Term, call, number, variable

LOWER, EQUAL, UPPER = -1, 0, 1
_SIDES = {"<": UPPER, "<=": UPPER, "=": EQUAL, ">=": LOWER, ">": LOWER}
_TANGLED = 1000  # the depth of a variable that occurs more than once


class Limit(NamedTuple):
    value: Term
    side: int
    strict: bool


class Axis(NamedTuple):
    name: str
    whole: bool
    fixed: tuple[Limit, ...]  # from the likes of x > 0
    moving: tuple[Limit, ...]  # the others, in the variables before it
    solution: Term | None


def arranged(statement: Statement) -> tuple[list[Axis], list[Relation]]:
    """The variables in order, and the hypotheses that points within their limits may not meet."""
    integers, pending = statement.integers, []
    fixed: dict[str, tuple[Limit, ...]] = dict.fromkeys(sorted(statement.variables), ())
    for each in statement.hypotheses:
        if name := _bounded(each):
            fixed[name] += _limits(each, name)
        else:
            pending.append(each)
    tested, last = list(pending), list[Axis]()
    while name := _easiest(pending, integers):
        found = [
            limit for each in pending if name in _depths(each) for limit in _limits(each, name)
        ]
        pending = [each for each in pending if name not in _depths(each)]
        solution = next((each.value for each in found if each.side == EQUAL), None)
        moving = tuple([each for each in found if each.side != EQUAL])
        last.insert(0, Axis(name, name in integers, fixed.pop(name), moving, solution))
        if solution and (definition := Relation(variable(name), "=", solution)) in tested:
            tested.remove(definition)
        if found:
            tested += [each for each in statement.hypotheses if _bounded(each) == name]
    return [Axis(n, n in integers, own, (), None) for n, own in fixed.items()] + last, tested


def _bounded(relation: Relation) -> str | None:
    """The variable, in the likes of x > 0."""
    left, op, right = relation
    side, other = (right, left) if right.variables else (left, right)
    return side.name if side.op == "variable" and not other.variables and _SIDES.get(op) else None


def _easiest(pending: list[Relation], integers: frozenset[str]) -> str | None:
    """The variable to place last: one that leaves few hypotheses to chance, and is near the top."""
    own: dict[str, list[tuple[bool, int]]] = {}
    for each in pending:
        for name, depth in _depths(each).items():
            own.setdefault(name, []).append((each.op == "=", depth))

    def difficulty(name: str) -> tuple[object, ...]:
        is_equation, depth = max(own[name])
        if is_equation:
            return depth > 0, len(own[name]) - 1, name in integers, depth
        return False, sum([depth == _TANGLED for _, depth in own[name]]), depth, name in integers

    return min(own, key=difficulty, default=None)


@lru_cache(1 << 10)
def _depths(relation: Relation) -> dict[str, int]:
    """How many operations stand between each variable and the top of its side."""
    depths: dict[str, int] = {}
    waiting = [(relation.left, 0), (relation.right, 0)]
    for term, depth in waiting:
        if term.op == "variable":
            depths[term.name] = _TANGLED if term.name in depths else depth
        for arg in term.outer:
            if arg.variables:
                waiting.append((arg, depth + 1))
    return depths


@lru_cache(1 << 10)
def _limits(relation: Relation, name: str) -> tuple[Limit, ...]:
    left, op, right = relation
    if op == "!=":
        return ()
    found: list[tuple[Term, int]] = []
    with suppress(KernelError):
        if name not in right.variables:
            found = _undone(left, right, _SIDES[op], name)
        elif name not in left.variables:
            found = _undone(right, left, -_SIDES[op], name)
        if not found and op == "=" and _is_linear(relation.gap, name):
            at_zero, at_one = (relation.gap.substitute({name: each}) for each in (ZERO, ONE))
            found = [(at_zero / (at_zero - at_one), EQUAL)]
    return tuple([Limit(value, side, "=" not in op) for value, side in found])


def _undone(term: Term, bound: Term, side: int, name: str) -> list[tuple[Term, int]]:
    """Limits of the variable, given that the bound is one of the term on that side."""
    if term.op == "variable":
        return [(bound, side)]
    holders = [arg for arg in term.args if name in arg.variables]
    if len(holders) != 1:
        return []
    [inner] = holders
    others = [arg for arg in term.args if arg != inner]
    is_first = inner == term.args[0]
    match term.name if term.op == "call" else term.op:
        case "add":
            rest = [arg.args[0] if arg.op == "neg" else -arg for arg in others]
            steps = [(Term("add", (bound, *rest)), side)]
        case "neg":
            steps = [(-bound, -side)]
        case "mul":
            steps = [(bound / others[0], side)]
        case "div":
            steps = [(bound * others[0], side) if is_first else (others[0] / bound, -side)]
        case "pow" if is_first and (power := fixed_exponent(others[0])):
            root = call("sqrt", bound) if power == 2 else bound ** number(1 / power)
            steps = [(root, side if power > 0 else -side)]
            if power > 0 and power % 2 == 0 and side == UPPER:
                steps.append((-root, LOWER))
        case "sqrt":
            steps = [(bound * call("abs", bound) if side else bound**TWO, side)]
        case "log":
            steps = [(call("exp", bound), side)]
        case "exp":
            steps = [(call("log", bound), side)]
        case "abs":
            steps = [(bound, side), (-bound, LOWER)] if side == UPPER else [(bound, side)]
        case "max" | "min" if side != (LOWER if term.name == "max" else UPPER):
            steps = [(bound, side)]
        case _:
            steps = []
    return [limit for step in steps for limit in _undone(inner, *step, name)]


def _is_linear(term: Term, name: str) -> bool:
    holders = [arg for arg in term.args if name in arg.variables]
    if term.op in ("add", "neg") or (term.op == "mul" and len(holders) == 1):
        return all(_is_linear(arg, name) for arg in holders)
    if term.op == "div" and name not in term.args[1].variables:
        return _is_linear(term.args[0], name)
    return term.op == "variable"
