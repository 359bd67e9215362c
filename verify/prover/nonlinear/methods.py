"""The order in which the exact methods are tried: the cheap ones first."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from ...kernel.errors import KernelError
from ...kernel.terms import Relation
from ..context import Context, Reduction, done
from ..known import Evident, Known
from ..lemmas import premises_of
from ..linear import combination
from ..orders import ascending
from ..polynomials import compound_atoms, is_call, quotient, written_atoms
from ..quoting import by_standard_fact
from ..tactics.intervals import evaluated
from ..workspace import Stuck
from .denying import by_contraposing
from .equations import by_values
from .holder import by_holder
from .integers import by_branching, needs_integers
from .piecewise import by_pieces, pieces_in
from .radicals import is_algebraic, radical
from .replacing import by_replacing
from .symmetry import by_ordering, symmetry_of
from .system import Allowance, Effort, Spent
from .tangents import by_tangents
from .translating import reduced, system_of
from .unrooting import by_unrooting

_QUICK, _BRIEF, _LONG = 1_200, 5_000, 80_000  # allowances
_FEW_TERMS = 10
_FEW_VARIABLES = 4
Method = Callable[[Context, Relation], Known | None]


def goes_first(context: Context, goal: Relation) -> bool:
    """Whether these methods suit the goal better than a comparison by structure does."""
    small, _, large = ascending(goal)
    is_error_bound = is_call(small, "abs") and len(small.variables) == 1 and not large.variables
    equations = sum(each.op == "=" for each in premises_of(context))
    is_curve = len(context.variables) <= equations + 1 <= _FEW_VARIABLES and is_algebraic(goal)
    return is_error_bound or is_curve or _is_symmetric(context, goal)


def _is_symmetric(context: Context, goal: Relation) -> bool:
    """Algebraic, with three or more variables that play the same part."""
    symmetry = is_algebraic(goal) and symmetry_of(context, goal)
    return bool(symmetry and len(symmetry.names) > 2)


def quickly(context: Context, goal: Relation) -> Known | None:
    """Takes a few milliseconds, and needs no sample points."""
    return _remembered(context, goal, _quickly)


def thoroughly(context: Context, goal: Relation) -> Known | None:
    """Goes on for long only where there is symmetry, of which no other search makes use."""
    return _remembered(context, goal, _thoroughly) if is_algebraic(goal) else None


def exhaustively(context: Context, goal: Relation) -> Known | None:
    """May take seconds."""
    return _remembered(context, goal, _exhaustively) if is_algebraic(goal) else None


def over_integers(context: Context, goal: Relation) -> Known | None:
    """For a goal that would be false if its integers were reals."""
    return _remembered(context, goal, _over_integers) if context.scope.integers else None


def approximately(context: Context, goal: Relation) -> Known | None:
    """For a goal that has room for algebraic bounds in the place of exp, log and the like."""
    return _remembered(context, goal, _approximately) if goal.op not in ("=", "!=") else None


def directly(context: Context, goal: Relation) -> Known | None:
    """For a whole claim: all but the longest searches."""
    return _in_turn(quickly, over_integers, thoroughly, approximately)(context, goal)


def exact_search(context: Context, goal: Relation, depth: int) -> Known | None:
    """For the side conditions of a proof that needs no other search."""
    methods = [quickly, thoroughly, exhaustively][: 1 + (depth > 3) + (depth > 9)]
    return _in_turn(*methods)(context, goal)


def _remembered(context: Context, goal: Relation, method: Method) -> Known | None:
    if (key := (method, goal)) not in context.cache:
        context.cache[key] = found = None  # a side condition may lead back here
        try:
            with suppress(KernelError, Stuck):
                found = method(context, goal)
        finally:
            del context.cache[key]
        context.cache[key] = found
    known: Known | None = context.cache[key]
    return known


def _quickly(context: Context, goal: Relation) -> Known | None:
    if known := context.evident(goal):
        return known
    if not goal.variables and (known := evaluated(context, goal, {})):
        return known
    if known := by_standard_fact(context, goal, quickly):
        return known
    if not is_algebraic(goal):
        return combination(context, goal, context.hypotheses)
    if pieces_in(context, goal):
        return by_pieces(context, goal, quickly)
    units = _QUICK
    if context.workspace.search is exact_search:  # the searches that come next grow dearer too
        units = max(units, units * len(context.variables) // _FEW_VARIABLES)
    methods: list[Method] = [_combined, partial(_reduced, units=units, effort=Effort.QUICK)]
    if goal.op in ("=", "!="):
        methods[1] = partial(_from_inequalities, method=quickly)
    elif _has_own_root(context, goal):
        methods.reverse()
    elif len(goal.variables) < _FEW_VARIABLES:
        with suppress(KernelError):
            methods = methods[::-1] if _suits_cells(context, goal) else methods
    return _in_turn(*methods)(context, goal)


def _combined(context: Context, goal: Relation, degree: int = 1) -> Known | None:
    return combination(context, goal, context.hypotheses, degree)


def _has_own_root(context: Context, goal: Relation) -> bool:
    """One that no hypothesis has, so that only its equation says anything of it."""
    spoken = {atom for known in context.hypotheses for atom in written_atoms(known.gap)}
    return any(radical(atom) and atom not in spoken for atom in written_atoms(goal.gap))


def _suits_cells(context: Context, goal: Relation) -> bool:
    """The goal is curved, and the hypotheses are not."""
    gaps = [goal.gap, *(each.gap for each in premises_of(context))]
    first, *others = (quotient(gap).top.total_degree() > 1 for gap in gaps)
    return first and not any(others)


def _thoroughly(context: Context, goal: Relation) -> Known | None:
    if pieces_in(context, goal):
        return by_pieces(context, goal, _in_turn(quickly, thoroughly))
    if known := _solved(context, goal):
        return known
    if goal.op in ("=", "!="):
        return _from_inequalities(context, goal, _in_turn(quickly, thoroughly))
    methods = [exhaustively if _is_symmetric(context, goal) else partial(_ordered, units=_BRIEF)]
    if len(quotient(goal.gap).top) <= _FEW_TERMS:
        methods.insert(1 if _has_own_root(context, goal) else 0, partial(_combined, degree=2))
    return _in_turn(*methods)(context, goal)


def _exhaustively(context: Context, goal: Relation) -> Known | None:
    if pieces_in(context, goal):
        return by_pieces(context, goal, _in_turn(quickly, thoroughly, exhaustively))
    if goal.op in ("=", "!="):
        return _from_inequalities(context, goal, _in_turn(quickly, exhaustively))
    rest = _in_turn(quickly, _ordered)
    holder, tangents = partial(by_holder, prove=rest), partial(by_tangents, prove=rest)
    lines = partial(tangents, quotients=False)
    unrooting = partial(by_unrooting, prove=_in_turn(quickly, exhaustively))
    if len(compound_atoms(goal.gap)) > 2:
        return _in_turn(lines, holder, unrooting, tangents, _ordered)(context, goal)
    ways = (_reduced, _ordered) if symmetry_of(context, goal) else (_reduced,)
    squares = [partial(each, effort=Effort.SQUARES) for each in ways]
    methods: list[Method] = [
        _ordered,
        lines,
        holder,
        unrooting,
        partial(by_contraposing, prove=rest),
        *squares,
        tangents,
    ]
    if len(goal.variables) > _FEW_VARIABLES and not quotient(goal.gap).bottom.is_one():
        methods = [lines, holder, tangents, _ordered, *squares]
    return _in_turn(*methods)(context, goal)


def _approximately(context: Context, goal: Relation) -> Known | None:
    if pieces_in(context, goal):
        return None if is_algebraic(goal) else by_pieces(context, goal, approximately)
    return by_replacing(context, goal, _in_turn(quickly, _ordered))


def _over_integers(context: Context, goal: Relation) -> Known | None:
    relations = (goal, *premises_of(context))
    if not all(map(is_algebraic, relations)) or not needs_integers(context, goal):
        return None
    branching = partial(by_branching, quick=quickly, slow=_in_turn(quickly, thoroughly))
    return _in_order(context, goal, branching)


def _in_turn(*methods: Method) -> Method:
    def first(context: Context, goal: Relation) -> Known | None:
        for method in methods:
            with suppress(KernelError, Stuck):
                if known := method(context, goal):
                    return known
        return None

    return first


def _ordered(
    context: Context, goal: Relation, units: int = _LONG, effort: Effort = Effort.THOROUGH
) -> Known | None:
    return _in_order(context, goal, partial(_reduced, units=units, effort=effort))


def _in_order(context: Context, goal: Relation, prove: Method) -> Known | None:
    symmetry = symmetry_of(context, goal)
    return by_ordering(context, goal, symmetry, prove) if symmetry else prove(context, goal)


def _reduced(
    context: Context, goal: Relation, units: int = _LONG, effort: Effort = Effort.THOROUGH
) -> Known | None:
    return reduced(context, goal, units, effort)


def _solved(context: Context, goal: Relation) -> Known | None:
    if goal.op != "!=" and any(each.op == "=" for each in premises_of(context)):
        with suppress(Spent):
            allowance = Allowance(_LONG, context.workspace.clock)
            return by_values(system_of(context, goal, allowance, Effort.QUICK), goal, _from_cells)
    return None


def _from_cells(context: Context, goal: Relation) -> Known | None:
    if goal.op == "=":
        return _from_inequalities(context, goal, _reduced)
    return _reduced(context, goal)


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
