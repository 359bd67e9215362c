"""An argument by differentiation: the function, its derivative, and where it starts."""

from collections.abc import Container, Iterator
from contextlib import suppress
from typing import NamedTuple

from ..kernel.algebra import Algebra
from ..kernel.calculus import derivative
from ..kernel.errors import KernelError
from ..kernel.library import LIBRARY
from ..kernel.limits import Budget
from ..kernel.records import Monotone
from ..kernel.terms import ONE, ZERO, Relation, Term, variable
from ..prover.polynomials import tidy as factored
from .derivation import SHORT, Node
from .document import Math, Spans, listed, math
from .grounds import beneath
from .tidy import tidy, unrooted

_TRENDS = {
    ">": "increasing",
    ">=": "nondecreasing",
    "<": "decreasing",
    "<=": "nonincreasing",
    "=": "constant",
}
_KNOWN = {"log": (ONE, ZERO), "exp": (ZERO, ONE), "sqrt": (ONE, ONE)}  # a point, and the value


class Slope(NamedTuple):
    function: Term
    name: str  # of its variable
    start: Term
    end: Term
    sign: str  # of its derivative
    is_case: bool  # whether the ends are in this order only in one case of the proof


class Explained(NamedTuple):
    spans: Spans  # a sentence, without its capital and its stop
    is_difference: bool  # whether it is about the claim's own two sides, and so proves it


def _slopes_beneath(root: Node, told: Container[Node]) -> list[Slope]:
    """Those of one function, if the line rests on no other and they hold wherever it does."""
    found: dict[Slope, None] = {}
    for node, main in beneath(root, told).items():
        if main and (node is root or node not in told) and isinstance(rule := node.rule, Monotone):
            start, end = (tidy(node.put(each)) for each in (rule.start, rule.end))
            cases = [each.claim for each in node.supposing if each not in root.supposing]
            if any({tidy(each.left), tidy(each.right)} != {start, end} for each in cases):
                return []
            name = node.put(variable(rule.fresh)).name
            found[Slope(node.put(rule.function), name, start, end, rule.slope, bool(cases))] = None
    functions = {each.function.substitute({each.name: variable("_")}) for each in found}
    is_whole = len(found) == 2 or (len(found) == 1 and not any(each.is_case for each in found))
    return list(found) if len(functions) == 1 and is_whole else []


def explained(root: Node, told: Container[Node]) -> Explained | None:
    """None where the formulas are too long to help."""
    if slopes := _slopes_beneath(root, told):
        with suppress(KernelError):
            if spans := _of_difference(root.claim, slopes):
                return Explained(spans, is_difference=True)
            if spans := _of_function(slopes):
                return Explained(spans, is_difference=False)
    return None


def _of_function(slopes: list[Slope]) -> Spans:
    function, name, *_ = slopes[0]
    if unrooted(function).size + sum(e.start.size + e.end.size for e in slopes) > 4 * SHORT:
        return []
    x = variable(name)
    pieces: list[Spans] = [
        [_TRENDS[each.sign], " for ", math(each.start, "<=", x, "<=", each.end)] for each in slopes
    ]
    spans: Spans = ["the function ", Math((unrooted(function),), stated=True), " of ", math(x)]
    slope = _factored(derivative(function, name))
    if slope.size <= 2 * SHORT:
        spans += [" has the derivative ", Math((slope,), stated=True), ", and so"]
    return [*spans, " is ", *listed(pieces)]


def _of_difference(claim: Relation, slopes: list[Slope]) -> Spans:
    """Where the function is the difference of the sides, up to a positive factor and a constant."""
    function, name, *_ = slopes[0]
    for x, start in _moving_ends(slopes, claim):
        gap = _unfolded(claim.gap)
        own = derivative(gap, x.name)
        scale = _factored(derivative(function, name).substitute({name: x}) / own)
        slope = _factored(own)
        is_scaled = x.name not in scale.variables and scale != ZERO
        if not is_scaled or slope.size > 3 * SHORT or not _vanishes(gap, x, start):
            continue
        spans: Spans = ["the ", _minuend(claim), " vanishes at ", math(x, "=", start)]
        spans += [", and its derivative in ", math(x), " is ", Math((slope,), stated=True)]
        if slopes[1:]:
            return [*spans, ", which has the sign of ", math(tidy(x - start))]
        # The difference is not negative, so it rises on the way from its zero.
        return [*spans, f", which is non{'negative' if slopes[0].start == start else 'positive'}"]
    return []


def _minuend(claim: Relation) -> str:
    return "right side minus the left" if "<" in claim.op else "left side minus the right"


def _moving_ends(slopes: list[Slope], claim: Relation) -> Iterator[tuple[Term, Term]]:
    """A variable of the claim at one end of each interval, and what stands at the other."""
    first, *others = slopes
    for x, start in ((first.end, first.start), (first.start, first.end)):
        is_free = x.op == "variable" and x.name not in first.function.variables | start.variables
        is_mirrored = all((each.start, each.end) == (first.end, first.start) for each in others)
        if is_free and is_mirrored and x.name in claim.variables and claim.op in ("<=", ">="):
            yield x, start


def _unfolded(term: Term) -> Term:
    """The kernel differentiates no kl."""
    inner = Term(term.op, tuple(map(_unfolded, term.args)), term.name)
    if (term.op, term.name) != ("call", "kl"):
        return inner
    definition = LIBRARY["kl-definition"][0].claims[0].right
    return definition.substitute(dict(zip("pq", inner.args, strict=True)))


def _vanishes(gap: Term, x: Term, start: Term) -> bool:
    algebra = Algebra(Budget())

    def known(term: Term) -> Term:
        inner = Term(term.op, tuple(map(known, term.args)), term.name)
        if term.op == "call" and term.name in _KNOWN:
            at, value = _KNOWN[term.name]
            return value if algebra.equal(inner.args[0], at) else inner
        return inner

    return algebra.equal(known(gap.substitute({x.name: start})), ZERO)


def _factored(term: Term) -> Term:
    """FLINT's factors, once the kernel's algebra has confirmed them."""
    found = factored(term)
    return unrooted(found if Algebra(Budget()).equal(found, term) else term)
