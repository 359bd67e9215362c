"""Hands a goal to the algebraic search, having first set aside what the goal does not need."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import permutations

from ...kernel.terms import Relation, Term, variable
from ..context import Context, Reduction, done
from ..known import Known, restated, rewriting
from ..polynomials import is_atom, is_call
from .plans import seems_true
from .products import radical
from .ranges import distinct_edges
from .shapes import at_most, identity, sides

Setting = tuple[Context, Relation, Callable[[Known], Known]]


def algebraic(context: Context) -> Context:
    return context.once("algebraic", lambda: context.changed(context.hypotheses, as_written=False))


def _shown(context: Context, relations: list[Relation]) -> list[Known]:
    """Those that are easy. The algebraic search is not to see the hypotheses behind them."""
    found = {each: context.show(each, 1) for each in relations if seems_true(context, each)}
    return [restated(context, known, relation) for relation, known in found.items() if known]


def _ranges(context: Context, terms: list[Term]) -> list[Known]:
    edges = [distinct_edges(context, term, side) for term in terms for side in (-1, 1)]
    return _shown(context, [found[-1].bound.relation for found in edges if found])


def _alone(context: Context, goal: Relation) -> Setting | None:
    """With only the ranges of its variables, and the plain hypotheses among those."""

    def narrow(names: frozenset[str]) -> Context:
        own = [known for known in context.hypotheses if known.relation.variables <= names]
        plain = [known for known in own if not _stubborn(known.gap)]
        if len(plain) == len(context.hypotheses):
            return algebraic(context)
        hypotheses = [*plain, *_ranges(context, list(map(variable, sorted(names))))]
        return context.changed(hypotheses, variables=names, parent=None, as_written=False)

    inner = context.once(("alone", goal.variables), partial(narrow, goal.variables))
    return inner, goal, lambda known: known


def _stubborn(term: Term) -> list[Term]:
    """The outermost parts that are not algebraic."""
    if term.args and term.variables and is_atom(term) and not radical(term):
        return [] if is_call(term, "abs", "min", "max") and not _inner(term) else [term]
    return _inner(term)


def _inner(term: Term) -> list[Term]:
    return list(dict.fromkeys(each for arg in term.args for each in _stubborn(arg)))


def _named(context: Context, goal: Relation) -> Setting | None:
    """With a variable for each logarithm and the like, of which ranges and orders are kept."""
    own = set(map(identity, _stubborn(goal.gap)))
    if not own:
        return None
    facts = [
        known
        for known in context.hypotheses
        if not (calls := _stubborn(known.gap)) or not own.isdisjoint(map(identity, calls))
    ]
    gaps = [goal.gap, *(known.gap for known in facts)]
    stubborn = list(dict.fromkeys(atom for gap in gaps for atom in _stubborn(gap)))
    facts += _ranges(context, [*stubborn, *map(variable, sorted(goal.variables))])
    orders = [at_most(a, b) for a, b in permutations(stubborn, 2) if a.name == b.name]
    facts += _shown(context, [each for each in orders if sides(each).gap != sides(goal).gap])
    named, equations = context, list[Known]()
    for atom in sorted(stubborn, key=lambda each: -each.size):
        named, equation = named.naming(atom)
        equations.append(equation)

    def renamed(relation: Relation) -> Relation:
        for name, _, atom in (each.relation for each in equations):
            relation = relation.rewritten(Relation(atom, "=", name))
        return relation

    facts = [
        rewriting(named, renamed(known.relation), equations, known)
        if _stubborn(known.gap)
        else known
        for known in facts
    ]
    new = renamed(goal)
    names = new.variables.union(*[known.relation.variables for known in facts])
    inner = named.changed(facts, variables=names, parent=None, as_written=False, definitions=())
    return inner, new, lambda known: rewriting(named, goal, equations, restated(inner, known, new))


def _settings(context: Context, goal: Relation) -> Iterator[Setting]:
    for narrow in (_alone, _named) if goal.variables else ():
        found = context.once((narrow, goal), partial(narrow, context, goal))
        if (
            found
            and found[0].samples.count
            and found[0] is not algebraic(context)
            and seems_true(*found[:2])
        ):
            yield found
    yield algebraic(context), goal, lambda known: known


def by_algebra(depth: int, effort: int, context: Context, goal: Relation) -> Iterator[Reduction]:
    """Its effort is capped, since the goal may be a guess that leads nowhere."""
    for inner, new, build in _settings(context, goal):
        known = None
        with context.workspace.effort.at_most(effort):
            known = context.workspace.search(inner, new, depth)
        if known:
            yield done(build(known))
            return
