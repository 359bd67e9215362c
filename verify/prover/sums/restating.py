"""Other ways to put a hypothesis, in which its terms stand free."""

from collections.abc import Iterator
from functools import partial

from ...kernel.terms import Relation, Term, call, number
from ..known import Known
from ..polynomials import flat_factors, has_varying_exponent, is_call, total
from .forms import is_leaf, is_opaque, times
from .place import Place
from .run import Lead
from .scalars import from_facts


def restatements(place: Place, lead: Lead) -> list[Lead]:
    return [*_without_abs(place, lead), *_in_logarithms(place, lead)]


def _without_abs(place: Place, lead: Lead) -> Iterator[Lead]:
    """From abs(x) <= y, the two bounds on x."""
    left, op, right = lead.relation
    low, high = (left, right) if "<" in op else (right, left)

    def script(name: str, claim: Relation) -> Known:
        return place.added(claim, lead.force(place.run), place.use(name, x=low.args[0]))

    if is_call(low, "abs") and is_opaque(low) and op != "=":
        for name, value in (("abs-above", low.args[0]), ("abs-above-negation", -low.args[0])):
            claim = Relation(value, op.replace(">", "<"), high)
            yield Lead(claim, partial(script, name, claim), lead.origin, lead.guess)


def _is_exponential(factor: Term) -> bool:
    return is_call(factor, "exp") or has_varying_exponent(factor)


def _logarithm(side: Term) -> Term:
    scale, powers = flat_factors(side)
    parts = [] if scale == 1 else [call("log", number(scale))]
    for base, power in powers.items():
        own = call("log", base)
        if _is_exponential(base):
            own = base.args[0] if base.op == "call" else base.args[1] * call("log", base.args[0])
        parts.append(times(number(power), own))
    return total(parts)


def _in_logarithms(place: Place, lead: Lead) -> Iterator[Lead]:
    """From W(t + 1) <= W(t)*exp(-x), that log(W(t + 1)) <= log(W(t)) - x."""
    left, op, right = lead.relation
    scales, powers = zip(*map(flat_factors, (left, right)), strict=True)
    bases = [base for each in powers for base in each]
    if min(scales) <= 0 or not any(map(is_leaf, bases)) or any(b.op == "add" for b in bases):
        return
    inner = [b.args[0] if _is_exponential(b) else b for b in bases if not is_call(b, "exp")]
    claim = Relation(_logarithm(left), op, _logarithm(right))

    def script() -> Known:
        signs = [place.require_sign(each, strict=True) for each in inner]
        return from_facts(place, claim, [lead.force(place.run), *signs])

    # A general hypothesis has many instances, so it must free a sequence to be worth restating.
    is_worth = any(_is_exponential(b) and (is_opaque(b) or lead.origin is None) for b in bases)
    if is_worth and place.has_values(claim.gap):
        yield Lead(claim, script, lead.origin, guess=True, derived=True)
