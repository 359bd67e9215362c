"""From a goal and its context to a system of polynomials."""

from contextlib import suppress
from functools import cache
from itertools import islice

from flint import arb, ctx, fmpq

from ...kernel.domains import whole_exponent
from ...kernel.errors import KernelError
from ...kernel.terms import ZERO, Relation, Statement, Term, variable
from ..context import Context
from ..known import Evident, Known, positive
from ..linear import evident_sign
from ..numeric import Ball
from ..plain import Number, Tests, evaluator
from ..polynomials import canonical, is_atom, quotient
from ..simple_points import SimplePoints
from ..simplex import Rational
from .radicals import equation_of, radical
from .reducing import by_factors, reduced_to_cells
from .signs import simplified, with_signs, with_whole_bounds
from .system import PRECISIONS, Allowance, Effort, Fact, Point, Ring, Spent, System

_SIMPLE_POINTS, _SAMPLE_POINTS = 10, 24


def reduced(context: Context, goal: Relation, units: int, effort: Effort) -> Known | None:
    with suppress(Spent):
        system = system_of(context, goal, Allowance(units, context.workspace.clock), effort)
        return by_factors(system, goal, *system.ring.fraction(goal.gap))
    return None


def system_of(context: Context, goal: Relation, allowance: Allowance, effort: Effort) -> System:
    """With the hypotheses that bear on the goal, and what is known of each atom."""
    unknowns, knowns = dict[Term, None](), list[Known]()

    def admit(gap: Term) -> None:
        for atom in quotient(gap).atoms:
            if atom not in unknowns:
                unknowns[atom] = None
                if found := radical(atom):
                    add(equation_of(context, atom, found))
                if (atom.args or context.parent) and (sign := _sign(context, atom)):
                    knowns.append(sign)

    def add(known: Known) -> None:
        with suppress(KernelError):
            admit(known.gap)
            knowns.append(known)

    admit(goal.gap)
    for known in _bearing_on(goal, context):
        add(known)
    # Each root may come to need others, of its factors.
    room = 2 * len(unknowns) if any(map(radical, unknowns)) else 1
    ring, facts, quotients = Ring(list(unknowns), room), [], []
    for known in knowns:
        top, bottom = ring.fraction(known.gap)
        fact = Fact(top, known, _defined(ring, known.relation))
        if bottom.is_one():
            facts.append(fact)
        else:
            quotients.append((fact, bottom))
    # Where all facts are linear, a false goal soon fails at a corner, and no sample is needed.
    sampled = quotients or any(fact.poly.total_degree() > 1 for fact in facts)
    points = cache(lambda: _points(context, ring, effort, facts) if sampled else [])
    system = System(context, ring, tuple(facts), allowance, effort, points, reduced_to_cells)
    for fact, bottom in quotients:
        if fact.is_equation:
            parts = [ring.part([(bottom, 1)], fact.known)]
            system = system.having((*system.facts, system.derived(fact, fact.poly, parts, ())))
        elif found := (system := with_signs(system)).sign_of(bottom, strict=True):
            parts = [ring.part([(found.side * bottom, 1)], fact.known)]
            cleared = system.derived(fact, found.side * fact.poly, parts, [found.known])
            system = system.having((*system.facts, cleared))
    return simplified(with_whole_bounds(with_signs(system)))


def _sign(context: Context, atom: Term) -> Known | None:
    if (sign := evident_sign(context, atom)) or atom.op != "pow" or not radical(atom):
        return sign
    base = context.show(positive(atom.args[0], False))
    return base and Known(positive(atom, False), Evident(), context, (base,))


def _points(context: Context, ring: Ring, effort: Effort, facts: list[Fact]) -> list[Point]:
    names = frozenset().union(*(each.variables for each in ring.unknowns))
    simple = _simple_points(context, names)
    rows = [[arb(evaluator(each)(point)) for each in ring.unknowns] for point in simple]
    if effort:
        rows += map(list, zip(*map(context.samples.values, ring.unknowns), strict=True))
    spare = [fmpq(0)] * (len(ring.gens) - len(ring.unknowns))
    usable = [row for row in rows if all(map(_is_usable, row))]
    usable = usable[:_SIMPLE_POINTS] + usable[_SIMPLE_POINTS:][-_SAMPLE_POINTS:]
    points = [Point(*(_rounded(row, bits) + spare for bits in PRECISIONS)) for row in usable]
    # The sign of an unknown may come from a hypothesis that has been set aside.
    signs = [fact.poly for fact in facts if len(fact.poly) == 1]
    return [point for point in points if not any(map(point.refutes, signs))]


def seems_false(context: Context, relation: Relation) -> bool:
    return any(map(Tests([relation]).break_at, _simple_points(context, relation.variables)))


def _simple_points(context: Context, names: frozenset[str]) -> list[dict[str, Number]]:
    names = names.union(context.variables, *(k.relation.variables for k in context.hypotheses))

    def found() -> list[dict[str, Number]]:
        relations = tuple(known.relation for known in context.hypotheses)
        mentions = tuple(Relation(variable(name), "=", ZERO) for name in sorted(names))
        simple = SimplePoints(Statement(frozenset(), relations, mentions), context.workspace.clock)
        simple.effort = 100
        return [found.values for found in islice(simple.points(), _SIMPLE_POINTS)]

    return context.once(("simple points", names), found)


def _is_usable(value: Ball) -> bool:
    """As a fraction, exp(-10^12) would not fit in memory, and FLINT ends the process."""
    return value.rel_accuracy_bits() > 100 and abs(int(value.mid().man_exp()[1])) < 10_000


def _rounded(values: list[Ball], bits: int) -> list[Rational]:
    with ctx.workprec(bits):
        return [(+value).mid().fmpq() for value in values]


def _bearing_on(goal: Relation, context: Context) -> list[Known]:
    names = goal.variables
    while True:
        near = [
            k for k in context.hypotheses if k.relation.variables & names and k.relation.op != "!="
        ]
        if (wider := names.union(*(known.relation.variables for known in near))) == names:
            return near
        names = wider


def _defined(ring: Ring, relation: Relation) -> int | None:
    left, op, right = relation
    base = left.args[0] if left.op == "pow" and (whole_exponent(left) or 0) > 1 else left
    is_definition = op == "=" and is_atom(base) and base not in right.subterms()
    return ring.places.get(canonical(base)) if is_definition else None
