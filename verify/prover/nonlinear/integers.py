"""Branch and bound: cuts between two neighbouring integers, until the goal holds for reals too."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from math import ceil, floor
from statistics import median_low

from ...kernel.scope import Scope
from ...kernel.terms import ONE, Relation, Term, number, variable
from ..cases import branches, by_cases
from ..context import Context
from ..known import FALSE, Known, using
from ..lemmas import premises_of
from ..numeric import fraction
from ..orders import ascending
from ..polynomials import constant, expanded, factored, quotient, summands, total
from ..region import Region
from ..tactics.intervals import constant_range
from .cases import from_absurd
from .denying import absurdity
from .piecewise import by_pieces, is_value, pieces_in
from .symmetry import Prover

_MAX_CUTS, _MAX_DEPTH = 120, 20
_SAMPLE_COUNT = 24
_PATIENCE = 6  # cuts in a row
_LARGEST_CAP = 10_000
_Columns = dict[Term, list[Fraction]]  # the values that each integer takes, at some real points


def needs_integers(context: Context, goal: Relation) -> bool:
    """A hypothesis is an equation in integers, or the goal is seen to fail for reals."""
    return any(
        op == "="
        and len(names := left.variables | right.variables) > 1
        and names <= context.scope.integers
        for left, op, right in premises_of(context)
    ) or bool(_relaxed(context, goal.negated()))


def by_branching(context: Context, goal: Relation, quick: Prover, slow: Prover) -> Known | None:
    """A cut costs less than a failure of the slow prover, which has a turn only now and then."""
    if pieces_in(context, goal):
        return by_pieces(context, goal, partial(by_branching, quick=quick, slow=slow))
    cuts = iter(range(_MAX_CUTS))

    def solve(context: Context, depth: int) -> Known | None:
        context.workspace.clock.tick()
        context = _narrowed(context)
        if failures := _relaxed(context, goal.negated()):
            split = _halving(failures)
        else:
            points = _relaxed(context)
            split = _capping(context, points) or _halving(points) if points else _blind_cut(context)
            prove = quick if split and (depth + 1) % _PATIENCE else slow
            if known := (None if points else absurdity(context, prove)) or prove(context, goal):
                return known
        if split is None or depth > _MAX_DEPTH or next(cuts, None) is None:
            return None
        first, second = branches(context, split).values()
        holds = solve(first, depth + 1)
        fails = holds and solve(second, depth + 1)
        return by_cases(context, goal, split, [holds, fails]) if holds and fails else None

    known = solve(context, 0)
    return from_absurd(context, goal, known) if known and known.relation == FALSE else known


def _relaxed(context: Context, *more: Relation) -> _Columns:
    """Empty if no real point is found that meets the hypotheses and these."""
    relations = [k.relation for k in context.hypotheses if not is_value(k.relation)] + list(more)
    names = sorted(frozenset().union(*(each.variables for each in relations)))
    if not (integers := [variable(name) for name in names if name in context.scope.integers]):
        return {}
    scope = context.scope.recording(set())
    scope.integers = frozenset()
    _, samples = Region(relations, names, scope).sample(_SAMPLE_COUNT)
    columns = {each: samples.values(each) for each in (*integers, *_divisors(context))}
    rows = [k for k in range(samples.count) if all(c[k].is_finite() for c in columns.values())]
    return {term: [round(fraction(c[k]), 30) for k in rows] for term, c in columns.items() if rows}


def _divisors(context: Context) -> Iterator[Term]:
    """Integers of which an equation fixes the product, such as x - y where x^2 = y^2 + 60."""
    for relation in premises_of(context):
        if relation.op == "=" and quotient(relation.gap).bottom.is_one():
            varying = total([each for each in summands(relation.gap) if each.variables])
            if len(factors := factored(varying).factors) > 1:
                yield from (base for base, _ in factors if context.scope.is_integer(base))


def _halving(columns: _Columns) -> Relation | None:
    """Halves the narrowest range that is more than one integer."""
    widths = {
        term: floor(max(values)) - ceil(min(values))
        for term, values in columns.items()
        if any(value.denominator > 1 for value in values)
    }
    if not widths:
        return None
    term = min(widths, key=widths.__getitem__)
    middle = median_low(value for value in columns[term] if value.denominator > 1)
    return Relation(term, "<=", number(floor(middle)))


def _capping(context: Context, columns: _Columns) -> Relation | None:
    """Cuts off what lies far above the points, as a goal is easier on a box."""
    unbounded = [
        each for each in columns if not each.args and _range(context, each.name)[1] is None
    ]
    term = min(unbounded, key=lambda each: max(columns[each]), default=None)
    if term is None or (top := max(columns[term])) > _LARGEST_CAP:
        return None
    return Relation(term, "<=", number(ceil(top + abs(top))))


def _blind_cut(context: Context) -> Relation | None:
    """For a region too thin to be hit: halves a range, or takes off its lower end."""
    options = []
    for name in sorted(context.scope.integers & context.variables):
        low, high = _range(context, name)
        if low is not None and low != high:
            middle = low if high is None else (low + high) / 2
            options.append((high is None, low if high is None else high - low, name, floor(middle)))
    if not options:
        return None
    *_, name, value = min(options)
    return Relation(variable(name), "<=", number(value))


def _range(context: Context, name: str) -> tuple[Fraction | None, Fraction | None]:
    for left, op, right in premises_of(context):
        if op == "=" and variable(name) in (left, right) and (left + right).variables == {name}:
            value = constant(left + right - variable(name))
            return value, value
    return constant_range(context, name)


def _narrowed(context: Context) -> Context:
    """j < n becomes j + 1 <= n, a range of one integer becomes an equation, and old bounds go."""
    context = context.changed(_closed(context, known) for known in context.hypotheses)
    kept: list[Known] = []
    for known in context.hypotheses:
        if known.relation.op in ("<=", ">="):
            known = context.evident(known.relation._replace(op="=")) or known
        if not any(_outdoes(context, each, known) for each in kept):
            kept = [*(each for each in kept if not _outdoes(context, known, each)), known]
    return context.changed(kept)


def _outdoes(context: Context, strong: Known, weak: Known) -> bool:
    if len(strong.relation.variables | weak.relation.variables) > 1:
        return False
    return Scope(context.scope.algebra).assuming("", strong.relation).evident(weak.relation)


def _closed(context: Context, known: Known) -> Known:
    small, op, large = ascending(known.relation)
    if op != "<" or not (context.scope.is_integer(small) and context.scope.is_integer(large)):
        return known
    claim = Relation(large, ">=", expanded(small + ONE))
    return using(context, "integer-gap", {"j": small, "n": large}, [known], claim)
