"""Functions that are defined piece by piece, and integer parts."""

from collections.abc import Iterator
from functools import partial

from ...kernel.domains import is_integer
from ...kernel.terms import ONE, Relation, Term
from ..cases import split_on
from ..context import Context, Reduction
from ..known import Known, positive, rewriting, using
from ..polynomials import is_call
from .plans import Plan, planned, side_of
from .shapes import at_most, sides, sum_of

_FACTS = {
    "abs": ("abs-nonnegative", "abs-nonpositive"),
    "max": ("max-left", "max-right"),
    "min": ("min-left", "min-right"),
}


def _tests(goal: Relation) -> Iterator[tuple[Term, Term]]:
    """Each piecewise part, inner ones first, with what is positive on its first piece."""
    for atom in dict.fromkeys(goal.gap.subterms()):
        if is_call(atom, "abs"):
            yield atom, atom.args[0]
        elif is_call(atom, "max", "min"):
            first, second = atom.args if atom.name == "max" else atom.args[::-1]
            yield atom, first - second


def resolve_pieces(context: Context, goal: Relation) -> Iterator[Reduction]:
    """Where only one piece can occur."""

    def script(atom: Term, test: Term, side: int, plan: Plan) -> Known:
        at = dict(zip("xy", atom.args, strict=False))
        equation = using(context, _FACTS[atom.name][side < 0], at, [plan.signed(test, side)])
        return rewriting(context, goal, [equation], plan.exactly(goal.rewritten(equation.relation)))

    for atom, test in _tests(goal):
        if side := side_of(context, test):
            yield from planned(context, partial(script, atom, test, side))


def split_pieces(context: Context, goal: Relation) -> Iterator[Reduction]:
    for _, test in _tests(goal):
        if not side_of(context, test):
            yield from filter(
                None, [split_on(context, goal, sides(positive(test, False)).relation)]
            )
            return


def between_integers(context: Context, goal: Relation) -> Iterator[Reduction]:
    """a <= b follows from a < b + 1, which leaves room for a floor or a ceiling."""
    order = sides(goal)
    small, large = sum_of(order.small), sum_of(order.large)
    if order.op != "<=" or not any(is_call(base, "floor", "ceil") for base in order.bases):
        return

    def script(plan: Plan) -> Known:
        looser = plan.need(at_most(small, large + ONE, strict=True))
        return using(context, "integer-gap", {"j": small, "n": large + ONE}, [looser], goal)

    if is_integer(small - large, context.scope.integers):
        yield from planned(context, script)
