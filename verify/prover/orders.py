"""Applies an increasing function to both sides of a known relation."""

from ..kernel.records import Use
from ..kernel.terms import Relation, Term, call, number
from .context import Context
from .known import Known, part, rewriting, summed, using
from .polynomials import (
    atoms,
    coefficients,
    expanded,
    factored,
    is_call,
    power_of,
    root_of,
    tidy,
    total,
)

REVERSED = {"<": ">", "<=": ">=", "=": "=", ">=": "<=", ">": "<"}


def ascending(relation: Relation) -> Relation:
    left, op, right = relation
    return Relation(right, REVERSED[op], left) if ">" in op else relation


def through(context: Context, function: str, relation: Relation, *needs: Known) -> Known:
    """function(a) <= function(b), where `relation` is a <= b. The function is log, exp or sqrt."""
    small, op, large = ascending(relation)
    name = f"{function}-strict-order" if op == "<" else f"{function}-order"
    claim = Relation(call(function, relation.left), relation.op, call(function, relation.right))
    return using(context, name, {"x": small, "y": large}, needs, claim)


def from_squares(context: Context, claim: Relation, *needs: Known) -> Known:
    return Known(claim, by_squares(*ascending(claim)), context, needs)


def by_squares(small: Term, op: str, large: Term) -> Use:
    return Use("square-strict-order" if op == "<" else "square-order", 1, {"x": small, "y": large})


def power_quotient(x: Term, y: Term, power: int) -> Term:
    """(x^n - y^n)/(x - y), as a sum that is plainly positive where x is and y is not negative."""
    return total([x ** number(power - 1 - k) * y ** number(k) for k in range(power)])


def undone(context: Context, atom: Term) -> Known:
    """The equation f(atom) = the atom's argument, where f is its inverse."""
    if found := root_of(atom):
        radicand, degree = found
        if degree == 2 and atom.op == "call":
            return using(context, "sqrt-square", {"x": radicand})
        return using(context, "root-power", {"x": radicand, "n": number(degree)})
    return using(context, "exp-log" if is_call(atom, "log") else "log-exp", {"x": atom.args[0]})


def inverted(context: Context, known: Known) -> Known:
    """From log(g) <= r to g <= exp(r), and likewise for exp, and for an equation with a root."""
    atom, op, value = known.relation
    undo = undone(context, atom)
    claim = Relation(undo.relation.right, op, undo.relation.left.replace(atom, value))
    if op == "=":
        return rewriting(context, claim, [known], undo)
    lifted = through(context, undo.relation.left.name, known.relation, known)
    return rewriting(context, claim, [undo], lifted)


def root_remainder(context: Context, term: Term) -> tuple[Term, list[tuple[Term, Known]]]:
    """term = remainder + the sum of multiplier * (the gap of root^n = radicand)."""
    uses = []
    for _ in range(len(atoms(term)) + 3):
        for atom in reversed(atoms(term)):
            if (remainder := _without_full_powers(term, atom)) is not None:
                equation = undone(context, atom)
                uses.append((tidy((term - remainder) / equation.gap), equation))
                term = remainder
                break
        else:
            break
    return term, uses


def _without_full_powers(term: Term, atom: Term) -> Term | None:
    if (found := root_of(atom)) is None:
        return None
    radicand, degree = found
    lowest = 0 if coefficients(term, atom) else dict(factored(term).factors).get(atom, 0)
    shift = lowest if lowest <= -degree else 0
    row = coefficients(term * power_of(atom, -shift), atom)
    if len(row) <= (0 if shift else degree):
        return None
    return expanded(
        total(
            [
                each * power_of(radicand, power // degree) * power_of(atom, power % degree)
                for power, each in enumerate(row, shift)
            ]
        )
    )


def modulo_roots(context: Context, claim: Relation, *parts: tuple[Term, Known]) -> Known:
    """The claim's gap is this sum of multiples, once each power of a root is reduced."""
    rest = claim.gap - total([multiplier * known.gap for multiplier, known in parts])
    _, uses = root_remainder(context, rest)
    return summed(context, claim, [part(*each) for each in (*parts, *uses)])
