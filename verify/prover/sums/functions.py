"""Leads on products and functions of opaque terms."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import partial

from ...kernel.terms import ONE, TWO, ZERO, Relation, Term, call
from ..known import Known, part, restated, rewriting, summed
from ..polynomials import canonical, constant, is_call, is_zero, product, tidy
from .forms import combined, factors, form, heads, is_leaf, is_opaque, monomial, opaque_atoms
from .place import Place, at_least, bounded
from .run import Lead
from .scalars import from_facts
from .signs import may_be_nonnegative

_RISING = ("sqrt", "log", "log2", "exp", "min", "max", "floor", "ceil")


def pieces_of(place: Place, atom: Term) -> Iterator[Lead]:
    """What bounds a function, at least on its easy side."""
    if is_call(atom, "abs"):
        inner = atom.args[0]
        yield from place.standard("abs-above", x=inner)
        yield from place.standard("abs-above-negation", x=inner)
        yield from place.standard("abs-nonnegative", x=inner)
        for base, power in factors(inner).items() if len(factors(inner)) > 1 else ():
            weight = monomial([(base, power)])
            if place.seems(at_least(weight, 1)) and may_be_nonnegative(place, weight):
                claim = Relation(atom, "=", weight * call("abs", tidy(inner / weight)))
                yield Lead(claim, partial(_with_sign, place, claim, weight, False), "abs", True)
    elif is_call(atom, "min", "max"):
        place.doubts[Relation(atom.args[0], "<=", atom.args[1])] = None
        way = "below" if atom.name == "min" else "above"
        for side in ("left", "right"):
            yield from place.standard(f"{atom.name}-{way}-{side}", x=atom.args[0], y=atom.args[1])
        for side, (chosen, other) in (("left", atom.args), ("right", atom.args[::-1])):
            if place.context.evident(bounded(chosen, 1 if atom.name == "min" else -1, other)):
                yield from place.standard(f"{atom.name}-{side}", x=atom.args[0], y=atom.args[1])
    elif is_call(atom, "floor", "ceil"):
        for way in ("below" if atom.name == "floor" else "above", "near"):
            yield from place.standard(f"{atom.name}-{way}", x=atom.args[0])
    elif is_call(atom, "log", "exp"):
        yield from place.standard(f"{atom.name}-tangent", x=atom.args[0])
        sums = [(v, k) for k, v in form(atom.args[0]).items() if k.op == "sum"]
        if atom.name == "exp" and sums and not is_zero(rest := atom.args[0] - combined(sums)):
            yield from place.standard("exp-sum", x=combined(sums), y=tidy(rest))
        if atom.name == "log":
            claim = Relation(atom, ">=", ONE - ONE / atom.args[0])
            yield Lead(claim, partial(_with_sign, place, claim, atom.args[0]), "log-tangent", True)


def _with_sign(place: Place, claim: Relation, point: Term, strict: bool = True) -> Known:
    return from_facts(place, claim, [place.require_sign(point, strict)], [point])


def unfolded(place: Place, whole: Term, atom: Term, leads: Iterable[Lead]) -> Iterator[Lead]:
    """Puts its value for an atom that a monomial is not linear in."""
    for lead in leads:
        gap = lead.relation.gap
        scale = form(gap).get(canonical(atom)) if lead.relation.op == "=" else None
        if scale is None or not constant(scale):
            continue
        value = tidy(atom - gap / scale)
        is_step = is_leaf(atom) and atom.name in heads(value) and lead.origin != "telescoping"
        if is_step or atom in opaque_atoms(value):
            continue
        equation, claim = (
            Relation(atom, "=", value),
            Relation(whole, "=", whole.replace(atom, value)),
        )

        def script(lead: Lead, scale: Term, equation: Relation, claim: Relation) -> Known:
            known = lead.force(place.run)
            if constant(scale) in (1, -1):
                known = restated(place.context, known, equation)
            else:
                known = summed(place.context, equation, [part(ONE / scale, known)])
            place.define(claim.right)
            return rewriting(place.context, claim, [known], None)

        yield Lead(claim, partial(script, lead, scale, equation, claim), lead.origin, lead.guess)


def square(place: Place, base: Term) -> Iterator[Lead]:
    """The square of what has a bound on each side."""
    for (high, above), (low, below) in zip(
        place.bounds(base, 1), place.bounds(base, -1), strict=False
    ):
        for end in (high, low):
            if place.seems(Relation(high**TWO + low**TWO, "<=", TWO * end**TWO)):
                claim = Relation(base**TWO, "<=", tidy(end**TWO))
                yield Lead(claim, partial(_moved, place, claim, base, above, below), guess=True)
                break


def monotone(place: Place, base: Term, power: int) -> Iterator[Lead]:
    """Puts a plain bound for the argument of a monotone function."""
    factor, way = product(Fraction(1), [(base, power)]), 1 if power > 0 else -1
    inner = [arg for arg in base.outer if is_opaque(arg)]
    if is_call(base, *_RISING) and len(inner) == 1:
        point = inner[0]
    elif base.op == "pow" and len(inner) == 1:
        point = inner[0]
        way *= place.side(base.args[1] if point == base.args[0] else base.args[0] - ONE)
    elif power != 1:
        point = base
    else:
        return
    for side in (1, -1) if way else ():
        for value, lead in place.bounds(point, side):
            if value == ZERO and not is_call(base, "exp", "min", "max") and base.op != "pow":
                continue  # that is only its sign
            if power % 2 == 0 and point == base and place.side(value) <= 0:
                continue
            if place.has_values(moved := factor.replace(point, value)):
                claim = bounded(factor, side * way, moved)
                yield Lead(claim, partial(_moved, place, claim, point, lead), guess=True)


def _moved(place: Place, claim: Relation, point: Term, *bounds: Lead) -> Known:
    facts = [each.force(place.run) for each in bounds]
    place.define(claim.left, claim.right)
    facts += place.best_sign(point)
    return from_facts(place, claim, facts, [point])
