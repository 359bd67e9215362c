"""Bounds a sum through the plain factors of its body: closed forms, integrals and comparisons."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

from ...kernel.errors import KernelError
from ...kernel.frames import frames
from ...kernel.records import Line, Monotone
from ...kernel.terms import ONE, TWO, ZERO, Relation, Term, call, variable
from ..known import Known, Nested
from ..linear import combination
from ..nonlinear.methods import quickly
from ..polynomials import (
    constant,
    expanded,
    has_varying_exponent,
    is_call,
    is_zero,
    one_fraction,
    tidy,
)
from ..workspace import Stuck
from .forms import Span, at, cofactor, factors, monomial, neat, plus, solved
from .growth import antiderivative, antidifference, geometric_part, powers_of, raised
from .linearity import summed_lead, telescoping, weight_and_rest, weighted
from .place import Place, bounded
from .ranges import fact
from .renaming import by_renaming
from .run import Lead
from .scalars import scalar

HEADS = ((1,), (1, 3), (1, 3, 10), (1, 3, 10, 24), (1, 3, 10, 24))  # terms set apart, by level


def closed_form(place: Place, span: Span, body: Term) -> Iterator[Lead]:
    inner, index = place.inside(span)
    if (potential := antidifference(body, index)) is None:
        return
    if inner.has_values(potential):
        yield from telescoping(place, span, span.over(index, body), "=", potential)
    elif (curved := geometric_part(body, index)) and curved[1].variables:
        place.doubts[Relation(curved[1], "!=", ONE)] = None


def simplified(place: Place, span: Span, body: Term) -> Iterator[Lead]:
    """Takes a fixed factor out of a root or a power."""
    inner, index = place.inside(span)
    weight, opaque = weight_and_rest(body)
    fixed, exponents = powers_of(weight, index)
    model = fixed
    for base, exponent in exponents.items():
        model = model * raised(base, exponent)
    if not is_zero(model - weight) and inner.has_values(model):
        yield from compared(place, span, weight, one_fraction(model), opaque)


def compared(place: Place, span: Span, weight: Term, other: Term, rest: Term) -> Iterator[Lead]:
    """The sums of weight*rest and of other*rest, if the two weights seem to be in order."""
    inner = place.inside(span)[0]
    if not inner.has_values(other) or is_zero(weight - other):
        return
    signs = inner.samples.signs(other - weight)
    if not signs >= {-1, 1}:
        relation = Relation(weight, "<=" if 1 in signs else ">=" if -1 in signs else "=", other)
        lead = Lead(relation, partial(inner.need, relation), "comparison")
        side = inner.side(weight_and_rest(rest)[0])
        if side or relation.op == "=":
            yield summed_lead(place, span, weighted(inner, lead, -rest if side < 0 else rest), True)


def alike(place: Place, span: Span, weight: Term, other: Term, rest: Term) -> Iterator[Lead]:
    """Two sums with the same opaque factors."""
    fixed, varying = powers_of(weight / other, place.inside(span)[1])
    if not varying:
        yield from compared(place, span, weight, fixed * other, rest)
    elif place.run.level and str(weight) < str(other):
        yield from compared(place, span, weight, other, rest)


def frozen(place: Place, span: Span, body: Term) -> Iterator[Lead]:
    """With the plain factors, or one of them, taken at an end of the range."""
    index = place.inside(span)[1]
    weight = weight_and_rest(body)[0]
    parts = [weight, *(monomial([pair]) for pair in factors(weight).items())]
    for factor in dict.fromkeys(parts if weight != ONE else []):
        for end in span:
            with suppress(KernelError):
                value = neat(at(factor, index, end))
                if place.has_values(value):
                    yield from compared(place, span, factor, value, cofactor(body, factor))


def variants(place: Place, span: Span, body: Term) -> Iterator[Lead]:
    """With a simpler weight."""
    index = place.inside(span)[1]
    weight, opaque = weight_and_rest(body)
    for simpler in dict.fromkeys(_simpler(weight, index, span)):
        with suppress(KernelError):
            yield from compared(place, span, weight, simpler, opaque)
            # A leading term may be too small by a factor, which is at its worst at the start.
            worst = neat(at(weight / simpler, index, span.start))
            if opaque == ONE and antiderivative(simpler, index) and place.has_values(worst):
                yield from compared(place, span, weight, tidy(worst) * simpler, opaque)


def _simpler(term: Term, index: Term, span: Span) -> Iterator[Term]:
    for part in term.subterms():
        if index.name not in part.variables:
            continue
        if is_call(part, "min", "max"):
            yield from (term.replace(part, arg) for arg in part.args)
        elif is_call(part, "abs"):
            yield from (
                term.replace(part, each) for each in (part.args[0], expanded(-part.args[0]))
            )
        elif is_call(part, "floor", "ceil"):
            yield from (term.replace(part, plus(part.args[0], k)) for k in (0, -1, 1))
        elif is_call(part, "log", "log2"):
            yield term.replace(part, neat(at(part, index, span.end)))
            if part.name == "log":
                yield term.replace(part, tidy(part.args[0] - ONE))
        elif is_call(part, "sqrt") and geometric_part(tidy(term / part), index) != (ONE, ONE):
            yield term.replace(part, part.args[0])
        elif part.op == "add":
            moving = [arg for arg in part.args if index.name in arg.variables]
            leading = [arg for arg in moving if arg.op != "neg" or len(moving) > 1]
            yield from (term.replace(part, arg) for arg in leading)


def at_corners(place: Place, span: Span, body: Term) -> Iterator[Lead]:
    """Splits the range where an abs, a min or a max changes sides."""
    index = place.inside(span)[1]
    for part in body.subterms():
        if is_call(part, "min", "max", "abs") and (edge := _crossing(part, index)):
            last = edge if place.context.scope.is_integer(edge) else call("floor", edge)
            yield from fact(place, "split", span.over(index, body), j=last)


def _crossing(corner: Term, index: Term) -> Term | None:
    """Where its sides are equal, if their ratio is a power of something linear in the index."""
    if corner.name == "abs":
        return solved(corner.args[0], index.name)
    first, second = corner.args
    if ZERO in corner.args:
        return solved(first - second, index.name)
    fixed, exponents = powers_of(first / second, index)
    if len(exponents) == 1 and constant(*exponents.values()):
        [(base, power)] = exponents.items()
        return solved(base - raised(ONE / fixed, tidy(ONE / power)), index.name)
    return solved(first - second, index.name)


def by_integral(place: Place, span: Span, body: Term) -> Iterator[Lead]:
    inner, index = place.inside(span)
    if (integral := antiderivative(body, index)) is None:
        return
    whole = span.over(index, body)
    offsets = [Fraction(-1), Fraction(0), *([Fraction(-1, 2)] if place.run.level > 1 else [])]
    potentials = [(neat(at(integral, index, plus(index, k))), k) for k in offsets]
    if place.run.level > 1:
        potentials.append((integral - body / TWO, Fraction(1, 2)))
    for potential, offset in potentials:
        step = at(potential, index, plus(index, 1)) - potential
        if inner.has_values(step) and (side := inner.side(step - body)):
            each = partial(_step, inner, index, integral, offset)
            op = bounded(ZERO, side, ZERO).op
            yield from telescoping(place, span, whole, op, potential, each)
    for length in HEADS[place.run.level]:
        if length == 1:
            yield from fact(place, "first", whole)
        else:
            yield from fact(place, "split", whole, j=plus(span.start, length - 1))
    if constant(tidy(body * index**TWO)) == 1:
        yield from place.standard("sum-inverse-squares", a=span.start, b=span.end)


def _step(inner: Place, index: Term, integral: Term, offset: Fraction, goal: Relation) -> Known:
    """A monotone term lies on one side of its integral over a unit interval that it ends."""
    context = inner.plain
    if known := quickly(context, goal):
        return known
    with suppress(Stuck):
        if known := by_renaming(inner, goal):
            return known
    if offset.denominator == 1:
        x = variable(context.workspace.fresh_name(inner.variables))
        function = _differentiable(at(integral, index, x), x) - goal.left * x
        slope = ">=" if goal.op == "<=" else "<="
        rule = Monotone(
            function, x.name, plus(index, offset), plus(index, offset + 1), slope, (), ()
        )
        blocks = frames(Line("", goal, rule))
        closed = context.entering(blocks["closed"])
        within = closed.entering(blocks["inside"])
        if known := scalar(inner, within, blocks["inside"].target or goal):
            nested = Nested(rule, {"closed": closed, "inside": within}, {"inside": known})
            ends = [at(integral, index, end) for end in (rule.start, rule.end)]
            powers = [
                p for p in (goal.gap - ends[0] - ends[1]).subterms() if has_varying_exponent(p)
            ]
            if not powers:
                return Known(goal, nested, context)
            stated = Relation(at(function, x, rule.end), slope, at(function, x, rule.start))
            facts = [inner.use("power-definition", x=p.args[0], y=p.args[1]) for p in powers]
            if proof := combination(context, goal, [Known(stated, nested, context), *facts]):
                return proof
    return inner.need(goal)


def _differentiable(term: Term, x: Term) -> Term:
    """The kernel differentiates x^p, for a variable p, only as exp(p*log(x))."""
    for power in filter(has_varying_exponent, term.subterms()):
        if x.name in power.variables:
            term = term.replace(power, call("exp", power.args[1] * call("log", power.args[0])))
    return term
