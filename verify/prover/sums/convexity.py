"""Jensen's inequality, by a tangent line, and that of Cauchy and Schwarz."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from flint import arb

from ...kernel.calculus import derivative
from ...kernel.terms import ONE, TWO, Relation, Term, call, function, variable
from ..known import Known, part, rewriting, summed
from ..numeric import Samples
from ..polynomials import constant, has_varying_exponent, is_call, is_zero, one_fraction, tidy
from .forms import (
    Span,
    cofactor,
    factors,
    form,
    is_leaf,
    is_opaque,
    monomial,
    opaque_atoms,
    span_of,
    times,
    unknowns,
)
from .linearity import expansion, summation, summed_lead, weighted
from .place import Place, at_least, bounded
from .run import Lead
from .scalars import from_facts

_X = variable("?x")
_PROBES = (0.21, 0.37, 0.74, 1.9, 5.3)


def _curves(body: Term, index: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Ways to read a monomial as weight * curve(point), where the curve is a term in `_X`."""
    moving = [atom for atom in opaque_atoms(body) if index.name in atom.variables]
    options = [(ONE, body, moving[0])] if len(moving) == 1 and len(factors(body)) > 1 else []
    for base, power in factors(body).items():
        factor = monomial([(base, power)])
        inner = [arg for arg in base.outer if index.name in arg.variables]
        if len(inner) == 1 and not is_leaf(base) and base.op in ("call", "pow"):
            options.append((cofactor(body, factor), factor, inner[0]))
        elif power != 1:
            options.append((cofactor(body, factor), factor, base))
    for weight, factor, point in options:
        curve = factor.replace(point, _X)
        if is_opaque(point) and index.name not in curve.variables and not is_opaque(curve):
            yield weight, curve, point


def _slope(curve: Term) -> Term:
    """Through exp and log, where the kernel has no derivative."""
    for each in curve.subterms():
        if is_call(each, "log2") and _X.name in each.variables:
            return _slope(curve.replace(each, call("log", *each.args) / call("log", TWO)))
    if has_varying_exponent(curve):
        base, exponent = curve.args
        return curve * (call("log", base) if exponent == _X else exponent / base)
    return tidy(derivative(curve, _X.name))


def _bend(place: Place, curve: Term) -> int:
    """1 if it looks convex where it has values, -1 if concave, and otherwise 0."""
    signs, samples = set[int](), place.samples
    for probe in _PROBES:
        values = [
            Samples(samples.count, samples.columns | {_X.name: [arb(x)] * samples.count}).values(
                curve
            )
            for x in (probe - 1 / 64, probe, probe + 1 / 64)
        ]
        for low, middle, high in zip(*values, strict=True):
            signs |= {1} if low + high > 2 * middle else {-1} if low + high < 2 * middle else set()
    return sum(signs)


def _total(place: Place, span: Span, weight: Term) -> tuple[Term, list[Known]]:
    """The sum of the weights, and the hypothesis that gives it a plain value."""
    whole = expansion(place, span, weight)
    for known in place.facts:
        if known.relation.op == "=" and unknowns(known.gap) == unknowns(whole) != []:
            key = unknowns(whole)[0]
            value = tidy(whole - known.gap * form(whole)[key] / form(known.gap)[key])
            if not is_opaque(value):
                return value, [known]
    return whole, []


def jensen(place: Place, span: Span, body: Term) -> Iterator[Lead]:
    index = place.inside(span)[1]
    for weight, curve, point in _curves(body, index):
        if is_call(curve, "sqrt") or not (
            bend := place.once(("bend", curve), partial(_bend, place, curve))
        ):
            continue
        mass, given = _total(place, span, weight)
        is_usual = weight == ONE or given or is_leaf(weight) or place.run.level
        if is_usual and place.seems(at_least(mass, 1, True)):
            mean = one_fraction(expansion(place, span, times(weight, point)) / mass)
            value = times(mass, curve.substitute({_X.name: mean}))
            claim = bounded(span.over(index, body), -bend, value)
            script = partial(_by_tangent, place, span, claim, weight, curve, point, mean, given)
            yield Lead(claim, script, "Jensen", guess=True)


def _by_tangent(
    place: Place,
    span: Span,
    claim: Relation,
    weight: Term,
    curve: Term,
    point: Term,
    mean: Term,
    given: list[Known],
) -> Known:
    inner = place.inside(span)[0]
    height, slope = (each.substitute({_X.name: mean}) for each in (curve, _slope(curve)))
    tangent = Relation(
        curve.substitute({_X.name: point}), claim.op, height + slope * Term("add", (point, -mean))
    )
    place.define(height, slope)
    domain = [*_ranges(inner, curve, point), *_ranges(place, curve, mean)]
    below = Lead.of(from_facts(inner, tangent, domain, [point, mean]))
    total = summed_lead(place, span, weighted(inner, below, weight)).force(place.run)
    parts = [part(ONE, total)]
    parts += [part(tidy((claim.gap - total.gap) / each.gap), each) for each in given]
    return summed(place.context, claim, parts)


def _ranges(place: Place, curve: Term, term: Term) -> list[Known]:
    """Where the curve has its values, and its bend."""
    moving = [each for each in curve.subterms() if each.op == "add" and _X.name in each.variables]
    parts = [term, *(each.substitute({_X.name: term}) for each in moving)]
    return [known for each in parts for known in place.best_sign(each)]


def _square(body: Term) -> Term:
    powers = factors(body).items()
    return tidy(monomial((b.args[0], k) if is_call(b, "sqrt") else (b, 2 * k) for b, k in powers))


def _root(square: Term) -> Term:
    powers = factors(square)
    if all(power % 2 == 0 for power in powers.values()) and is_zero(
        monomial(powers.items()) - square
    ):
        return monomial((base, power // 2) for base, power in powers.items())
    return call("sqrt", square)


def root_splits(body: Term) -> Iterator[tuple[Term, Term]]:
    """The splits of its square that a body with a root suggests by itself."""
    roots = [base for base, power in factors(body).items() if is_call(base, "sqrt") and power == 1]
    for root in filter(is_opaque, roots):
        weight = cofactor(body, root)
        yield tidy(times(weight, root.args[0])), weight
        inside = [pair for pair in factors(root.args[0]).items() if is_opaque(pair[0])]
        if weight == ONE and len(inside) == 2:
            yield monomial(inside[:1]), tidy(root.args[0] / monomial(inside[:1]))


def pool_splits(body: Term, others: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    """The splits of its square into bodies of sums at hand, or into one and a plain term."""
    square = _square(body)
    for position, other in enumerate(others):
        rest = tidy(square / other)
        is_at_hand = any(constant(rest / each) for each in others[position:])
        if other != body and is_opaque(other) and (is_at_hand or not is_opaque(rest)):
            yield other, rest


def square_of_sum(place: Place, whole: Term) -> Iterator[Lead]:
    """It is at most the number of terms, times the sum of their squares."""
    span = span_of(whole)
    body = whole.body_at(place.inside(span)[1])
    return islice(cauchy_schwarz(place, span, body, (tidy(body**TWO), ONE)), 1, None)


def cauchy_schwarz(
    place: Place, span: Span, body: Term, squares: tuple[Term, Term]
) -> Iterator[Lead]:
    index = place.inside(span)[1]
    whole = span.over(index, body)
    first, second = map(_root, squares)
    sums = [expansion(place, span, each) for each in squares]
    bound = times(*sums[::-1])

    def facts() -> list[Known]:
        terms = (first * second, first**TWO, second**TWO)
        equations = [
            Relation(span.over(index, term), "=", value)
            for term, value in zip(terms, (whole, *sums), strict=True)
        ]
        place.define(*[each.left for each in equations])
        found = [summation(place, span, each) for each in equations if not is_zero(each.gap)]
        values = {"f": function([index.name], first), "g": function([index.name], second)}
        stated = Relation(equations[0].left ** TWO, "<=", equations[1].left * equations[2].left)
        return [place.use("sum-cauchy-schwarz", stated, a=span.start, b=span.end, **values), *found]

    def squared_script() -> Known:
        inequality, *equations = facts()
        return rewriting(place.context, squared.relation, equations, inequality)

    squared = Lead(Relation(whole**TWO, "<=", bound), squared_script, "Cauchy-Schwarz", True)
    rooted = Relation(whole, "<=", call("sqrt", bound))

    def rooted_script() -> Known:
        known = squared.force(place.run)
        sign = summed(place.context, at_least(bound, 1), [part(ONE, known), part(whole**TWO)])
        return from_facts(place, rooted, [known, sign], [whole, bound])

    yield Lead(rooted, rooted_script, "Cauchy-Schwarz", guess=True)
    yield squared
