"""The order in which the exact methods are tried: the cheap ones first."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from ...kernel.errors import KernelError
from ...kernel.terms import Relation
from ..context import Context, Reduction, done
from ..known import Evident, Known
from ..linear import combination
from ..polynomials import compound_atoms, is_atom, is_call, quotient, root_of
from ..workspace import Stuck
from .piecewise import by_pieces, pieces_in
from .reducing import by_factors
from .symmetry import Symmetry, by_ordering, symmetry_of
from .system import Allowance, Effort, Spent
from .tangents import by_tangents
from .translating import system_of

_QUICK, _THOROUGH = 700, 120_000  # allowances
_FEW_TERMS = 10
_FEW_VARIABLES = 4
Method = Callable[[Context, Relation], Known | None]


def is_algebraic(goal: Relation) -> bool:
    """Whether all that varies is a variable, a root, or abs, min or max of such terms."""
    return all(
        not (part.args and part.variables and is_atom(part))
        or root_of(part)
        or is_call(part, "abs", "min", "max")
        for part in goal.gap.subterms()
    )


def quickly(context: Context, goal: Relation) -> Known | None:
    """Takes a few milliseconds, and needs no sample points."""
    return _remembered(context, goal, _quickly)


def thoroughly(context: Context, goal: Relation) -> Known | None:
    return _remembered(context, goal, _thoroughly) if is_algebraic(goal) else None


def exact_search(context: Context, goal: Relation, depth: int) -> Known | None:
    """For the side conditions of a proof that needs no other search."""
    return quickly(context, goal) or (thoroughly(context, goal) if depth > 3 else None)


def _remembered(context: Context, goal: Relation, method: Method) -> Known | None:
    if (key := (method, goal)) not in context.cache:
        context.cache[key] = found = None  # a side condition may lead back here
        try:
            with suppress(KernelError, Stuck, Spent):
                found = method(context, goal)
        finally:
            del context.cache[key]
        context.cache[key] = found
    known: Known | None = context.cache[key]
    return known


def _quickly(context: Context, goal: Relation) -> Known | None:
    facts = context.hypotheses
    if known := context.evident(goal) or combination(context, goal, facts):
        return known
    if not is_algebraic(goal):
        return None
    if pieces_in(context, goal):
        return by_pieces(context, goal, quickly)
    if goal.op in ("=", "!="):
        return _from_inequalities(context, goal, quickly)
    return _reduced(context, goal, Effort.QUICK)


def _thoroughly(context: Context, goal: Relation) -> Known | None:
    if pieces_in(context, goal):
        return by_pieces(context, goal, lambda *case: quickly(*case) or thoroughly(*case))
    if goal.op in ("=", "!="):
        return _from_inequalities(context, goal, thoroughly)
    if len(quotient(goal.gap).top) <= _FEW_TERMS and (
        known := combination(context, goal, context.hypotheses, 2)
    ):
        return known
    symmetry = symmetry_of(context, goal)
    attempts: list[Callable[[], Known | None]] = [
        lambda: _ordered(context, goal, symmetry),
        lambda: by_tangents(context, goal, symmetry, _directly),
    ]
    many = len(goal.variables) > _FEW_VARIABLES and not quotient(goal.gap).bottom.is_one()
    if many or len(compound_atoms(goal.gap)) > 2:
        attempts.reverse()
    attempts.append(lambda: _reduced(context, goal, Effort.SQUARES))
    for attempt in attempts:
        with suppress(KernelError, Stuck):
            if known := attempt():
                return known
    return None


def _directly(context: Context, goal: Relation) -> Known | None:
    return quickly(context, goal) or _ordered(context, goal, symmetry_of(context, goal))


def _ordered(context: Context, goal: Relation, symmetry: Symmetry | None) -> Known | None:
    return by_ordering(context, goal, symmetry, _reduced) if symmetry else _reduced(context, goal)


def _reduced(context: Context, goal: Relation, effort: Effort = Effort.THOROUGH) -> Known | None:
    allowance = Allowance(_THOROUGH if effort else _QUICK, context.workspace.clock)
    with suppress(Spent):
        system = system_of(context, goal, allowance, effort)
        return by_factors(system, goal, *system.ring.fraction(goal.gap))
    return None


def _from_inequalities(context: Context, goal: Relation, method: Method) -> Known | None:
    if goal.op == "!=":
        found = next(filter(None, (method(context, goal._replace(op=op)) for op in "><")), None)
        return found and Known(goal, Evident(), context, (found,))
    above = method(context, goal._replace(op=">="))
    below = above and method(context, goal._replace(op="<="))
    return Known(goal, Evident(), context, (above, below)) if above and below else None


def quick_algebra(context: Context, goal: Relation) -> Iterator[Reduction]:
    if is_algebraic(goal) and (known := quickly(context, goal)):
        yield done(known)


def thorough_algebra(context: Context, goal: Relation) -> Iterator[Reduction]:
    if known := thoroughly(context, goal):
        yield done(known)
