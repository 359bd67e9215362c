"""Leads on products and functions of opaque terms."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import partial

from ...kernel.terms import ONE, ZERO, Relation, Term
from ..known import Evident, Known, part, restated, rewriting, summed
from ..polynomials import canonical, constant, is_call, is_zero, product, tidy
from ..workspace import Stuck
from .forms import combined, factors, form, heads, is_leaf, is_opaque, opaque_atoms
from .place import Lead, Place, at_least, bounded
from .scalars import from_facts

Bounder = Callable[[Place, Term, int], list[tuple[Term, Lead]]]
_RISING = ("sqrt", "log", "log2", "exp", "min", "max", "floor", "ceil")


def sign_of(place: Place, whole: Term) -> Iterator[Lead]:
    """That a monomial is not negative."""
    claim = at_least(whole, 1)
    if known := place.context.evident(claim):
        yield Lead.of(known)
    elif whole not in opaque_atoms(whole):
        yield Lead(claim, partial(by_signs, place, claim), guess=True)


def by_signs(place: Place, claim: Relation) -> Known:
    """A product is positive, or not negative, by its factors."""
    needs, strict = [], 0 not in claim.signs
    for base, power in factors(claim.left).items():
        if is_call(base, "sqrt") or base.op == "pow":
            needs.append(place.require_sign(base.args[0], strict or power < 0))
        elif is_call(base, "log", "log2"):
            needs.append(place.require_sign(base.args[0] - ONE, strict or power < 0))
        elif power % 2 or strict:
            needs.append(place.require_sign(base, strict or power < 0))
    scope = place.context.scope.assuming_all("sign", [each.relation for each in needs])
    if not scope.evident(claim):
        raise Stuck(claim)
    return Known(claim, Evident(), place.context, tuple(needs))


def pieces_of(place: Place, atom: Term) -> Iterator[Lead]:
    """What bounds an abs, a min or a max on its easy side."""
    if is_call(atom, "abs"):
        inner = atom.args[0]
        yield from place.standard("abs-above", x=inner)
        yield from place.standard("abs-above-negation", x=inner)
        yield from place.standard("abs-nonnegative", x=inner)
    elif is_call(atom, "min", "max"):
        place.doubts[Relation(atom.args[0], "<=", atom.args[1])] = None
        way = "below" if atom.name == "min" else "above"
        for side in ("left", "right"):
            yield from place.standard(f"{atom.name}-{way}-{side}", x=atom.args[0], y=atom.args[1])
        for side, (chosen, other) in (("left", atom.args), ("right", atom.args[::-1])):
            if place.context.evident(bounded(chosen, 1 if atom.name == "min" else -1, other)):
                yield from place.standard(f"{atom.name}-{side}", x=atom.args[0], y=atom.args[1])
    elif is_call(atom, "log", "exp"):
        yield from place.standard(f"{atom.name}-tangent", x=atom.args[0])
        sums = [(v, k) for k, v in form(atom.args[0]).items() if k.op == "sum"]
        if atom.name == "exp" and sums and not is_zero(rest := atom.args[0] - combined(sums)):
            yield from place.standard("exp-sum", x=combined(sums), y=tidy(rest))
        if atom.name == "log":
            claim = Relation(atom, ">=", ONE - ONE / atom.args[0])
            yield Lead(claim, partial(_with_sign, place, claim, atom.args[0]), "log-tangent", True)


def _with_sign(place: Place, claim: Relation, point: Term) -> Known:
    return from_facts(place, claim, [place.require_sign(point, strict=True)], [point])


def unfolded(place: Place, whole: Term, atom: Term, leads: Iterable[Lead]) -> Iterator[Lead]:
    """Puts its value for an atom that a monomial is not linear in."""
    for lead in leads:
        gap = lead.relation.gap
        scale = form(gap).get(canonical(atom)) if lead.relation.op == "=" else None
        if scale is None or not constant(scale):
            continue
        value = tidy(atom - gap / scale)
        if atom in opaque_atoms(value) or (is_leaf(atom) and atom.name in heads(value)):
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


def monotone(place: Place, base: Term, power: int, bounds: Bounder) -> Iterator[Lead]:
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
        for value, lead in bounds(place, point, side):
            if value == ZERO and not is_call(base, "exp", "min", "max") and base.op != "pow":
                continue  # that is only its sign
            if place.has_values(moved := factor.replace(point, value)):
                claim = bounded(factor, side * way, moved)
                yield Lead(claim, partial(_moved, place, claim, point, lead), guess=True)


def _moved(place: Place, claim: Relation, point: Term, bound: Lead) -> Known:
    facts = [bound.force(place.run)]
    place.define(claim.left, claim.right)
    facts += place.best_sign(point)
    return from_facts(place, claim, facts, [point])
