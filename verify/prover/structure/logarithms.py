"""Goes between logarithms and their arguments."""

from collections.abc import Collection, Iterator
from fractions import Fraction
from functools import partial, reduce
from itertools import permutations
from math import lcm
from operator import mul

from ...kernel.terms import ONE, ZERO, Relation, Term, call, number
from ..context import Context, Reduction
from ..identities import prime_powers
from ..known import Known, Part, part, rewriting, summed, using
from ..orders import through
from ..polynomials import is_atom, is_call, power_of, product, written_atoms
from .plans import NoWay, Plan, is_positive, planned, side_of, weighted
from .products import radical
from .shapes import UNIT, Monomial, Sides, at_most, factor, monomial, sides, sum_of

_MAX_MERGED_POWER = 12


class Splitter:
    """Writes the logarithm of a product as a sum. It leaves the logarithms of `whole` alone."""

    def __init__(self, plan: Plan, whole: Collection[Term] = ()) -> None:
        self.plan, self.whole = plan, whole
        self.parts: list[Part] = []  # they add up to the logarithms minus their sums

    def split(self, x: Term, weight: Monomial = UNIT) -> list[Monomial]:
        """The terms of weight * log(x)."""
        if x in self.whole:
            return [weight.times(factor(call("log", x)))]
        match x.name if x.op == "call" else x.op, x.args:
            case "number", _ if x.value == 1:
                return self._using("log-one", x, weight, {}, [])
            case "number", _ if (primes := product(Fraction(1), prime_powers(x.value))) != x:
                return self.split(primes, weight)
            case "mul" | "div", (a, b) if self._positive(a, b):
                name, sign = ("log-product", 1) if x.op == "mul" else ("log-quotient", -1)
                pieces = [(a, UNIT), (b, UNIT.scaled(sign))]
                return self._using(name, x, weight, {"x": a, "y": b}, pieces)
            case "pow", (a, b) if self._positive(a):
                return self._using("log-power", x, weight, {"x": a, "y": b}, [(a, monomial(b))])
            case "sqrt", (a,):
                return self._using("log-sqrt", x, weight, {"x": a}, [(a, Monomial(Fraction(1, 2)))])
            case "exp", (a,):
                known = using(self.plan.context, "log-exp", {"x": a})
                self.parts.append(weighted(weight, known))
                return [weight.times(monomial(a))]
        return [weight.times(factor(call("log", x)))]

    def _positive(self, *terms: Term) -> bool:
        return all(is_positive(self.plan.context, term) for term in terms)

    def _using(
        self,
        name: str,
        x: Term,
        weight: Monomial,
        at: dict[str, Term],
        pieces: list[tuple[Term, Monomial]],
    ) -> list[Monomial]:
        needs = [self.plan.signed(piece, 1, True) for piece, _ in pieces]
        self.parts.append(weighted(weight, using(self.plan.context, name, at, needs)))
        return [each for piece, own in pieces for each in self.split(piece, weight.times(own))]


def _lone_logarithm(each: Monomial) -> Term | None:
    match each.factors:
        case [(base, 1)] if is_call(base, "log"):
            return base.args[0]
    return None


def merge_logarithms(context: Context, goal: Relation) -> Iterator[Reduction]:
    """log(a) + 2 log(b) <= log(c) + 1 follows from a b^2 <= e c."""
    order = sides(goal)
    logs = [each for each in order.gap if _lone_logarithm(each)]
    varying = [each for each in order.gap if each.varying.factors]
    if order.op == "!=" or not varying or not set(varying) <= set(logs):
        return
    unit = min(abs(each.scale) for each in varying)
    unit /= lcm(*[(each.scale / unit).denominator for each in varying])
    if max(abs(each.scale) / unit for each in varying) > _MAX_MERGED_POWER:
        return
    logs = [each for each in logs if (each.scale / unit).denominator == 1]
    logs = [each for each in logs if abs(each.scale) <= _MAX_MERGED_POWER * unit]
    rest = [each.scaled(1 / unit) for each in order.gap if each not in logs]
    factors = [(_lone_logarithm(each) or ONE, int(each.scale / unit)) for each in logs]
    if rest:
        side = side_of(context, sum_of(rest)) or 1
        factors.append((call("exp", sum_of(each.scaled(side) for each in rest)), side))
    small, large = (
        reduce(
            mul, [power_of(x, side * power) for x, power in factors if side * power > 0] or [ONE]
        )
        for side in (-1, 1)
    )

    def script(plan: Plan) -> Known:
        splitter = Splitter(plan, [_lone_logarithm(each) or ONE for each in logs])
        splitter.split(small, UNIT.scaled(unit))
        splitter.split(large, UNIT.scaled(-unit))
        if order.op == "=":
            equal = plan.exactly(Relation(large, "=", small))
            claim = Relation(call("log", large), "=", call("log", small))
            merged = rewriting(context, claim, [equal], None)
        else:
            inner = at_most(small, large, order.strict)
            merged = through(context, "log", inner, plan.need(inner), plan.signed(small, 1, True))
        if unit == 1 and not splitter.parts:
            return merged
        return summed(context, goal, [part(number(unit), merged), *splitter.parts])

    yield from planned(context, script)


def _split_up(plan: Plan, order: Sides) -> tuple[Sides, list[Part]]:
    """Only a logarithm that is a factor to the first power is split."""
    splitter, terms = Splitter(plan), []
    for each in order.distributed().gap:
        logs = [base for base, power in each.factors if power == 1 and is_call(base, "log")]
        if logs:
            logarithm = max(logs, key=lambda base: base.size)
            terms += splitter.split(logarithm.args[0], each.over(factor(logarithm)))
        else:
            terms.append(each)
    return Sides.of(terms, order.op).distributed(), splitter.parts


def split_logarithms(context: Context, goal: Relation) -> Iterator[Reduction]:
    def script(plan: Plan) -> Known:
        new, parts = _split_up(plan, sides(goal))
        if not parts:
            raise NoWay
        return plan.sum(goal, [part(ONE, plan.need(new.relation)), *parts])

    if goal.op != "!=" and any(is_call(atom, "log") for atom in written_atoms(goal.gap)):
        yield from planned(context, script)


def relate_logarithms(context: Context, goal: Relation) -> Iterator[Reduction]:
    """Beside log(T/delta), log(8 T/delta) is that plus log(8)."""

    def script(long: Term, short: Term, extra: Monomial, plan: Plan) -> Known:
        at = {"x": short.args[0], "y": extra.term}
        needs = [plan.signed(each, 1, True) for each in at.values()]
        claim = Relation(long, "=", short + call("log", extra.term))
        equation = using(context, "log-product", at, needs, claim)
        return rewriting(context, goal, [equation], plan.exactly(goal.rewritten(claim)))

    logs = [each for each in dict.fromkeys(goal.gap.subterms()) if is_call(each, "log")]
    for long, short in permutations([each for each in logs if each.variables], 2):
        whole, inner = monomial(long.args[0]), monomial(short.args[0])
        extra = whole.over(inner)
        is_shorter = len(extra.varying.factors) < len(whole.varying.factors)
        if is_shorter and extra != UNIT and side_of(context, extra.term - ONE) > 0:
            yield from planned(context, partial(script, long, short, extra))


def _is_exponential(base: Term) -> bool:
    return is_call(base, "exp") or (base.op == "pow" and is_atom(base) and not radical(base))


def logarithm_of(plan: Plan, small: Monomial, large: Monomial, op: str) -> tuple[Sides, list[Part]]:
    """log(small) <= log(large), with the factors that are not exponentials kept together.

    The parts add up to what the new gap lacks of the old.
    """
    ratio = large.over(small)
    growing = tuple(pair for pair in ratio.factors if _is_exponential(pair[0]))
    plain = Monomial(ratio.scale, tuple(pair for pair in ratio.factors if pair not in growing))
    bases = [base.args[0] for base, _ in growing if base.op == "pow" and base.args[0].variables]
    splitter = Splitter(plan, [*bases, *([plain.term] if plain.varying.factors else [])])
    pieces = [power_of(base, power) for base, power in growing]
    pieces += [] if plain == UNIT else [plain.term]
    return Sides.of(splitter.split(reduce(mul, pieces)), op).distributed(), splitter.parts


def has_exponential(*monomials: Monomial) -> bool:
    return any(_is_exponential(base) for each in monomials for base, _ in each.varying.factors)


def take_logarithms(context: Context, goal: Relation) -> Iterator[Reduction]:
    """Between two positive sides, of which one has an exponential as a factor."""
    order = sides(goal)
    small, large = monomial(sum_of(order.small)), monomial(sum_of(order.large))
    if order.op == "!=" or not (order.small and order.large and has_exponential(small, large)):
        return
    if any(is_call(base, "floor", "ceil") for base in order.bases):
        return  # it is better bounded first

    def script(plan: Plan) -> Known:
        if order.op != "=" and is_call(small.term, "exp") and is_call(large.term, "exp"):
            inner = at_most(small.term.args[0], large.term.args[0], order.strict)
            return through(context, "exp", inner, plan.need(inner))
        new, parts = logarithm_of(plan, small, large, order.op)
        ratio = large.over(small).term
        op = order.op.replace("<", ">")
        parts.append(part(ONE, plan.need(new.relation)))
        needs = plan.multiplier(small, True) + plan.multiplier(large, True)
        logarithm = summed(context, Relation(call("log", ratio), op, ZERO), parts, needs)
        name = {">": "log-positive", ">=": "log-nonnegative", "=": "log-zero"}[op]
        above_one = using(context, name, {"x": ratio}, [logarithm])
        return summed(context, goal, [weighted(small, above_one)], needs)

    yield from planned(context, script)
