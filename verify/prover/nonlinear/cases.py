"""Writes a subdivision as a proof by cases."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce

from ...kernel.terms import ONE, TWO, Relation, Term
from ..cases import branches, by_cases
from ..context import Context
from ..known import FALSE, Known, Part, part, positive, summed
from ..laurent import rational
from ..polynomials import Poly, is_zero, power_of, product, total
from .cell import Side
from .leaves import Leaf
from .subdivision import Cut, Tree
from .system import Ring, System, content_of, grouped, places

_MAX_LISTED = 10  # a longer sum of products is nested, which the kernel checks far sooner
_MAX_NESTED_DEGREE = 30
_MAX_REPEATED_SIZE = 120
Terms = list[tuple[Sequence[int], Fraction]]


def by_cells(system: System, goal: Poly, strict: bool, tree: Tree) -> Known:
    context, claim = system.context, system.claim(goal, strict)
    if isinstance(tree, Leaf) and tree.is_empty:
        return from_absurd(context, claim, _proof(system.ring, context, claim, tree, []))
    if isinstance(tree, Leaf) or claim.left.size <= _MAX_REPEATED_SIZE:
        return _proof(system.ring, context, claim, tree, [])
    # Each case states the claim again, so a long polynomial gets a name.
    named, equation = context.naming(claim.left)
    short = positive(equation.relation.left, strict)
    known = _proof(system.ring, named, short, tree, [part(ONE, equation)])
    return summed(named, claim, [part(ONE, known), part(-ONE, equation)])


def from_absurd(context: Context, claim: Relation, absurd: Known) -> Known:
    """Only a case may end in an absurdity."""
    holds = branches(context, claim)["holds"]
    return by_cases(context, claim, claim, [holds.hypotheses[-1], absurd])


def _proof(ring: Ring, context: Context, claim: Relation, tree: Tree, extra: list[Part]) -> Known:
    if isinstance(tree, Cut):
        form, zero = tree.side.form, ring.one * 0
        halves = grouped(form, lambda powers: form[powers] > 0)
        large, small = (
            ring.term(each) for each in (halves.get(True, zero), -halves.get(False, zero))
        )
        split = Relation(large, ">" if tree.side.strict else ">=", small)
        inner = zip(branches(context, split).values(), (tree.holds, tree.fails), strict=True)
        proofs = [_proof(ring, each, claim, half, extra) for each, half in inner]
        return by_cases(context, claim, split, proofs)
    if tree.is_empty:
        tree = tree._replace(sides=tuple(_assumed(context, ring, side) for side in tree.sides))
    bases = [ring.term(side.form) for side in tree.sides]
    order = sorted(range(len(bases)), key=lambda place: -len(tree.sides[place].form))
    parts, needs = [] if tree.is_empty else list(extra), []
    for poly, facts, square in tree.summands:
        of = tuple(fact.known for fact in facts)
        terms = _terms(poly)
        used = places(poly if square is None else poly * square)
        needs += [known for place in sorted(used) if (known := tree.sides[place].known)]
        found = []
        if len(terms) > _MAX_LISTED:
            # Where the facts clash, a sum that restates one would be given that one's sign.
            apart = int(tree.is_empty)
            whole = _whole(
                poly.context().from_dict(dict([*poly.terms()][apart:])), bases, order, of
            )
            if not any(context.scope.matches(whole.factors[0])):
                found, terms = [whole], terms[:apart]
        found += [_listed(tree, bases, powers, value, of) for powers, value in terms]
        squared = () if square is None else (_nested(_terms(square), bases, order) ** TWO,)
        parts += [each._replace(factors=each.factors + squared) for each in found]
    return summed(context, FALSE if tree.is_empty else claim, parts, dict.fromkeys(needs))


def _assumed(context: Context, ring: Ring, side: Side) -> Side:
    """With the hypothesis of the case that made it a side."""
    gap = ring.term(side.form)
    alike = (
        k
        for k in context.hypotheses
        if k.relation.signs == positive(gap, side.strict).signs and is_zero(k.gap - gap)
    )
    return side if side.known or side.free else side._replace(known=next(alike, None))


def _whole(poly: Poly, bases: list[Term], order: list[int], of: tuple[Known, ...]) -> Part:
    scale = content_of(poly)
    return Part(rational(scale), (_nested(_terms(poly / scale), bases, order),), of)


def _terms(poly: Poly) -> Terms:
    return [(tuple(map(int, powers)), rational(value)) for powers, value in poly.terms()]


def _listed(
    leaf: Leaf, bases: list[Term], powers: Sequence[int], value: Fraction, of: tuple[Known, ...]
) -> Part:
    """Names the hypotheses that are factors, unless they are plain unknowns or squared.

    In an empty cell it names all, as the sign tables may then give a product any sign.
    """
    factors = []
    for side, base, power in zip(leaf.sides, bases, powers, strict=True):
        if side.known and (leaf.is_empty or (power == 1 and len(side.form) > 1)):
            of += (side.known,) * power
        elif power and base != ONE:
            factors.append(power_of(base, power))
    return Part(value, tuple(factors), of)


def _nested(terms: Terms, bases: list[Term], order: list[int]) -> Term:
    """Horner's form, in each of the bases in turn."""
    if len(terms) == 1:
        [(powers, value)] = terms
        return product(value, [(bases[k], powers[k]) for k in order if bases[k] != ONE])
    groups: dict[int, Terms] = defaultdict(list)
    for powers, value in terms:
        groups[powers[order[0]]].append((powers, value))
    base = bases[order[0]]
    rows = [(power, _nested(groups[power], bases, order[1:])) for power in sorted(groups)]

    def times(power: int, term: Term) -> Term:
        if not power or base == ONE:
            return term
        if term.op == "neg":
            return -times(power, term.args[0])
        return power_of(base, power) if term == ONE else power_of(base, power) * term

    def outward(inner: tuple[int, Term], row: tuple[int, Term]) -> tuple[int, Term]:
        return row[0], total([row[1], times(inner[0] - row[0], inner[1])])

    if sum(terms[0][0]) > _MAX_NESTED_DEGREE:  # or it would be past the limit on depth
        return total([times(*row) for row in rows])
    return times(*reduce(outward, reversed(rows)))
