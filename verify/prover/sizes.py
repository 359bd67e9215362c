"""Whether the kernel could expand a relation. If not, no certificate can state it."""

from functools import lru_cache
from math import comb, prod

from ..kernel.algebra import Algebra
from ..kernel.errors import KernelError, TooLarge
from ..kernel.limits import MAX_WORK
from ..kernel.terms import Relation, Term
from .workspace import TimedBudget

_SMALL_POWER = 16
_SMALL_WEIGHT = 20_000


def excess(relation: Relation) -> TooLarge | None:
    """The limit that the relation is past, if any."""
    if _weight(relation.gap) < _SMALL_WEIGHT:
        return None
    algebra = Algebra(TimedBudget(MAX_WORK))
    try:
        for term in (relation.left, relation.right, relation.gap):
            algebra.budget.start_line()
            algebra.form(term)
    except TooLarge as error:
        return error
    except KernelError:  # it divides by 0, which is no matter of size
        pass
    return None


@lru_cache(1 << 12)
def _weight(term: Term) -> int:
    """Roughly the number of monomials, and never far below it. It spares most claims the test."""
    if not term.args:
        return 1
    weights = [_weight(arg) for arg in term.args]
    if term.op == "pow":
        exponent = term.args[1]
        if exponent.op == "number" and exponent.value <= _SMALL_POWER:
            power = max(1, int(exponent.value))
            return min(_SMALL_WEIGHT, comb(weights[0] + power - 1, power))
        return max(weights) if exponent.variables else _SMALL_WEIGHT
    if term.op == "add":
        divisors = [weight for arg, weight in zip(term.args, weights, strict=True) if _divides(arg)]
        return sum(weights) * prod(divisors)
    return prod(weights)


def _divides(term: Term) -> bool:
    if term.op == "div" and term.args[1].variables:
        return True
    return term.op in ("neg", "mul", "div") and any(map(_divides, term.args))
