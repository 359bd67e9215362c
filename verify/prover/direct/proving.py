"""The order in which a direct proof tries its rules."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from ...kernel.errors import KernelError
from ...kernel.records import Enclose, Line, Rewrite, Step
from ...kernel.terms import ZERO, Relation, Statement, Term
from ..emitter import evident_rule
from ..known import FALSE
from ..nonlinear.piecewise import PIECES, cases_of, hurts
from ..orders import by_squares
from ..polynomials import flat_factors, is_call, total
from ..pruning import without_idle_lines
from ..quoting import standard_facts
from ..steps import Draft
from ..tactics.intervals import least_precision
from ..workspace import Clock, Stuck
from .adding import Adding
from .facts import Definitions, definitions_in, evident_case, unfolded
from .page import Page
from .signs import learn_signs, sign_split, summands

_MAX_PIECES = 2
_MAX_TRIES, _MAX_TRIES_IN_CASES = 10, 40


def direct_proof(label: str, statement: Statement, clock: Clock) -> Step | None:
    """For a statement without sums or sequences. It holds good if a point meets the hypotheses."""
    try:
        page, has_learnt = Page(statement, clock, _line), False
        for claim in statement.claims:
            if (line := _first(page, claim, _defined_line)) is None:
                has_learnt |= (is_new := learn_signs(page))
                ways = [_defined_line] if is_new else []
                if (line := _first(page, claim, *ways, _by_contradiction, _by_signs)) is None:
                    return None
            page.lines.append(line)
        step = Step(label, statement, tuple(page.lines))
        return without_idle_lines(step, statement.claims, Draft(clock)) if has_learnt else step
    except KernelError:
        return None


def _first(page: Page, claim: Relation, *ways: Callable[[Page, Relation], Line]) -> Line | None:
    for way in ways:
        page.tries = _MAX_TRIES_IN_CASES if way is _by_signs else _MAX_TRIES
        with page.attempt():
            return way(page, claim)
    return None


def _defined_line(page: Page, claim: Relation) -> Line:
    page.define(claim.left, claim.right)
    return _line(page, claim)


def _by_signs(page: Page, claim: Relation) -> Line:
    if (split := sign_split(page, claim)) is None:
        raise Stuck(claim)

    def in_case() -> Line:
        learn_signs(page)
        page.spend(claim)
        if line := Adding(page, FALSE, definitions_in(page.scope)).linearly():
            return line
        with page.attempt():
            return _defined_line(page, claim)
        with page.attempt():
            return _by_contradiction(page, claim)
        return _by_signs(page, claim)

    return page.by_cases(claim, split, in_case, in_case)


def _by_contradiction(page: Page, claim: Relation) -> Line:
    def absurdity() -> Line:
        if line := Adding(page, FALSE, definitions_in(page.scope)).absurdly():
            return line
        raise Stuck(claim)

    page.define(claim.left, claim.right)
    if claim.op != "=":
        return page.unless_denied(claim, absurdity)
    for op in ("<=", ">="):
        page.know(_by_contradiction(page, claim._replace(op=op)))
    return _line(page, claim)


def _line(page: Page, claim: Relation, definitions: Definitions | None = None) -> Line:
    """The claim's sides are defined. If `definitions` are given, it mentions none of them."""
    if page.scope.evident(claim):
        return page.line(claim, evident_rule(page.scope, claim))
    if claim.op == "!=":
        return _nonzero(page, claim)
    if not claim.variables and (bits := least_precision(claim, {}, page.clock)):
        return page.line(claim, Enclose(bits, ()))
    for use in standard_facts(claim, page.algebra):
        with page.attempt():
            return page.using(claim, use)
    page.spend(claim)
    adding = Adding(page, claim, definitions or {})
    if line := adding.linearly():
        return line
    if definitions is None and (found := definitions_in(page.scope)):
        return _unfolding(page, claim, found)
    if piece := _piece_to_split(page, claim):
        for case, _ in cases_of(piece):
            with page.attempt():
                if line := adding.aimed_at(case).linearly():
                    page.know(line)
                    return _line(page, claim, definitions)
        in_case = partial(_line, page, claim)
        return page.by_cases(claim, cases_of(piece)[0][0], in_case, in_case)
    if halves := _around_root(claim):
        with page.attempt():
            return page.using(claim, by_squares(*halves))
    if line := adding.with_products():
        return line
    if claim.op != "=":
        raise Stuck(claim)
    page.show(claim._replace(op=">="))
    page.show(claim._replace(op="<="))
    return page.line(claim, evident_rule(page.scope, claim))


def _nonzero(page: Page, claim: Relation) -> Line:
    """Its right side is 0."""
    if (term := claim.left).op in ("mul", "div", "pow"):
        for factor in [each for each in flat_factors(term)[1] if each != term]:
            page.show(Relation(factor, "!=", ZERO))
    if not page.scope.evident(claim):
        page.either(claim._replace(op=">"), claim._replace(op="<"))
    return page.line(claim, evident_rule(page.scope, claim))


def _unfolding(page: Page, claim: Relation, definitions: Definitions) -> Line:
    plain, by = unfolded(claim, definitions)
    page.define(plain.left, plain.right)
    if by and plain.op in ("<=", ">=", "=") and page.algebra.constant(plain.gap) == 0:
        return page.line(claim, Rewrite(by, None))
    line = _line(page, plain, definitions)
    return page.line(claim, Rewrite(by, page.know(line))) if by else line


def _piece_to_split(page: Page, claim: Relation) -> Term | None:
    """An abs, a min or a max of the claim, whose bounds are on the wrong side for it."""
    parts = () if claim.gap.is_total else dict.fromkeys(claim.gap.subterms())
    pieces = [
        each
        for each in parts
        if is_call(each, *PIECES)
        and (claim.op == "=" or hurts(claim, each))
        and not evident_case(each, page.scope)
    ]
    if len(pieces) > _MAX_PIECES:
        raise Stuck(claim)
    return pieces[0] if pieces else None


def _around_root(claim: Relation) -> tuple[Term, str, Term] | None:
    """The claim, with the one summand that a square root multiplies alone on its side."""
    if claim.op == "=" or claim.gap.is_total:
        return None
    parts = list(summands(claim.gap, 1))
    roots = [(root, each) for each in parts for root in _roots(each[0])]
    counts = Counter([root for root, _ in roots])
    if (lone := next((each for root, each in roots if counts[root] == 1), None)) is None:
        return None
    parts.remove(lone)
    rest = [term if side != lone[1] else -term for term, side in parts]
    rest.sort(key=lambda each: each.op == "neg")
    op = "<=" if 0 in claim.signs else "<"
    return (total(rest), op, lone[0]) if lone[1] > 0 else (lone[0], op, total(rest))


def _roots(term: Term) -> list[Term]:
    if term.op in ("mul", "div"):
        return _roots(term.args[0]) + _roots(term.args[1])
    return [term] if is_call(term, "sqrt") else []
