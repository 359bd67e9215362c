"""The rules. Each checks its own conditions; `checker` checks the blocks that `frames` sets."""

from fractions import Fraction
from functools import reduce
from operator import mul

from .book import Book, instantiate
from .calculus import term_count, uses_count
from .domains import index_range, needs, nonempty
from .enclosure import Enclosure, interval_signs
from .errors import Rejected, TooLarge
from .limits import MAX_PRECISION_BITS
from .records import (
    Cases,
    Combine,
    Define,
    Each,
    Enclose,
    GivingRule,
    Induction,
    Instance,
    Line,
    Member,
    Monotone,
    Needed,
    Rewrite,
    Summation,
    Swap,
    Unfold,
    Use,
)
from .scope import Scope
from .signs import NULL, POSITIVE, plus, times
from .terms import ONE, ZERO, Relation, Term, condition, opened, variable

_SHOWING_DEFINED = Cases | Each | Induction | Needed  # these show their claims defined


def apply_rule(line: Line, scope: Scope, book: Book) -> None:
    claim, rule = line.claim, line.rule
    if isinstance(rule, Instance):
        given = _instance(rule, scope)
        scope.assuming("@", given).require_implied(given, claim)
        return
    if isinstance(rule, _SHOWING_DEFINED):
        if unknown := claim.variables - scope.variables:
            raise Rejected(f"the variable {min(unknown)} is not in scope")
    else:
        scope.require_defined(*[] if isinstance(rule, Define) else [claim.left], claim.right)
    match rule:
        case Combine():
            _combine(rule, claim, scope)
        case Define():
            if claim != Relation(variable(rule.fresh), "=", claim.right):
                raise Rejected(f"a definition must read {rule.fresh} = ...")
        case Rewrite():
            scope.require_implied(*rewritten(rule, claim, scope))
        case Enclose():
            _enclose(rule, claim, scope)
        case Cases():
            scope.require_defined(rule.split.left, rule.split.right)
        case Needed():
            if (claim,) not in [
                need.options for need in needs(scope.fact(rule.of), scope.integers)
            ]:
                raise Rejected(f"{rule.of} does not need {claim} in order to be defined")
        case Each():
            integer, guards, _ = opened(claim, variable(rule.fresh))
            sides = [side for guard in guards for side in (guard.left, guard.right)]
            scope.declaring(rule.fresh, integer).require_defined(*sides)
        case Induction():
            _induction(rule, scope)
        case Summation():
            _summation(rule, claim, scope)
        case _:
            scope.require_implied(conclusion(rule, scope, book), claim)


def scope_after(line: Line, scope: Scope) -> Scope:
    if isinstance(line.rule, Define):
        scope = scope.declaring(line.rule.fresh, scope.is_integer(line.claim.right))
    return scope.assuming(line.label, line.claim)


def rewritten(rule: Rewrite, claim: Relation, scope: Scope) -> tuple[Relation, Relation]:
    """The fact and the claim, with equals put for equals. With no fact, 0 = 0 stands in."""
    known = Relation(ZERO, "=", ZERO) if rule.of is None else scope.fact(rule.of)
    for label in rule.by:
        if (equation := scope.fact(label)).op != "=":
            raise Rejected(f"{label} is not an equation")
        scope.algebra.budget.spend(known.gap.size + claim.gap.size)
        known, claim = known.rewritten(equation), claim.rewritten(equation)
    return known, claim


def conclusion(rule: GivingRule | Monotone, scope: Scope, book: Book) -> Relation:
    """What one of these rules gives. The line may rearrange it."""
    match rule:
        case Use():
            return _use(rule, scope, book)
        case Instance():
            return _instance(rule, scope)
        case Unfold():
            return _unfold(rule, scope)
        case Swap():
            return _swap(rule, scope)
        case Member():
            return _member(rule, scope)
        case Monotone():
            return _monotone(rule, scope)


def _combine(rule: Combine, claim: Relation, scope: Scope) -> None:
    """The claim's gap is a sum of products whose signs are known."""
    summands, signs = [ZERO, ZERO], NULL
    for multiplier, labels in rule.products:
        scope.require_defined(multiplier)
        own, factors = POSITIVE, []
        for fact in map(scope.fact, labels):
            own = times(own, fact.signs)
            factors.append(fact.gap)
        signs = plus(signs, own if own == NULL else times(own, scope.signs(multiplier)))
        summands.append(reduce(mul, [*factors, multiplier]))
    if not scope.algebra.equal(claim.gap, Term("add", tuple(summands))):
        raise Rejected(f"the products do not add up to the gap of {claim}")
    if not signs <= claim.signs:
        raise Rejected(f"the signs of the products do not give {claim}")


def _use(rule: Use, scope: Scope, book: Book) -> Relation:
    statement, values = instantiate(rule, book)
    scope.require_defined(*[value for value in values.values() if value.op != "function"])
    for name in sorted(statement.integers & values.keys()):
        scope.require_integer(values[name])
    for hypothesis in statement.hypotheses:
        scope.require(hypothesis.substitute(values), f"{rule.name} is used outside its guards:")
    return statement.claims[0].substitute(values)


def _enclose(rule: Enclose, claim: Relation, scope: Scope) -> None:
    if rule.bits < 1:
        raise Rejected("the precision must be at least 1 bit")
    if rule.bits > MAX_PRECISION_BITS:
        raise TooLarge(f"the precision is past the limit of {MAX_PRECISION_BITS} bits")
    box = {}
    for term, low, high in rule.box:
        scope.require(Relation(low, "<=", term), "the bound")
        scope.require(Relation(term, "<=", high), "the bound")
        box[term] = (_rational(low, scope), _rational(high, scope))
        if box[term][0] > box[term][1]:
            raise Rejected(f"the range of {term} is empty")
    gap = Enclosure(box, rule.bits, scope.algebra.budget)(claim.gap)
    if not interval_signs(gap) <= claim.signs:
        raise Rejected(f"interval arithmetic does not give {claim}")


def _rational(term: Term, scope: Scope) -> Fraction:
    if (value := scope.algebra.constant(term)) is None:
        raise Rejected(f"the bound {term} is not a rational number")
    return value


def _instance(rule: Instance, scope: Scope) -> Relation:
    fact = scope.fact(rule.of)
    for index in rule.indices:
        scope.algebra.budget.spend(fact.left.size)
        integer, guards, fact = opened(fact, index)
        scope.require_defined(index)
        if integer:
            scope.require_integer(index)
        for guard in guards:
            scope.require(guard, f"{rule.of} is used outside its range:")
    return fact


def _limits(term: Term, scope: Scope, *ops: str) -> tuple[Term, ...]:
    if term.op not in ops:
        raise Rejected(f"{term} is not a {' or a '.join(ops)}")
    scope.require_defined(term)
    return term.outer


def _unfold(rule: Unfold, scope: Scope) -> Relation:
    """An empty sum is 0; any other is its last term plus the rest."""
    term = rule.term
    if term.op == "if":
        scope.require_defined(term)
        scope.require_either("the branch is unknown:", condition(term), condition(term).negated())
        return Relation(term, "=", term.args[2 if scope.evident(condition(term)) else 3])
    start, end = _limits(term, scope, "sum")
    if scope.evident(Relation(end, "<", start)):
        return Relation(term, "=", ZERO)
    scope.require_either(
        "the sum may be empty:", nonempty(start, end), *index_range(start, start, end)[1:]
    )
    rest = Term("sum", (start, end - ONE, term.args[2]), term.name)
    return Relation(term, "=", rest + term.body_at(end))


def _swap(rule: Swap, scope: Scope) -> Relation:
    outer, limits = rule.term, _limits(rule.term, scope, "sum")
    inner = outer.args[2]
    if inner.op != "sum":
        raise Rejected(f"{outer} is not a sum of sums")
    if (
        outer.name == inner.name
        or any(outer.name in limit.variables for limit in inner.outer)
        or any(inner.name in limit.variables for limit in limits)
    ):
        raise Rejected(f"an index would be captured or set free by swapping {outer}")
    moved = Term("sum", (*limits, inner.args[2]), outer.name)
    return Relation(outer, "=", Term("sum", (*inner.outer, moved), inner.name))


def _member(rule: Member, scope: Scope) -> Relation:
    term, position = rule
    start, end = _limits(term, scope, "maximum", "minimum")
    scope.require_defined(position)
    scope.require_integer(position)
    above, *below = index_range(position, start, end)
    scope.require_either("the position may be out of range:", above)
    scope.require_either("the position may be out of range:", *below)
    return Relation(term.body_at(position), "<=" if term.op == "maximum" else ">=", term)


def _induction(rule: Induction, scope: Scope) -> None:
    """The blocks show the claim with each integer from `start` up to `on` in place of `on`."""
    if rule.on in scope.algebra.theory.rigid:
        raise Rejected(f"{rule.on} is rigid, so no induction may run on it")
    scope.require_integer(variable(rule.on))
    scope.require_integer(rule.start)
    first = Relation(variable(rule.on), ">=", rule.start)
    scope.require(first, f"induction starts at {rule.start}:")


def _summation(rule: Summation, claim: Relation, scope: Scope) -> None:
    if claim.op == "!=":
        raise Rejected("terms that differ may have equal sums, so summing cannot give !=")
    _, start, end, _ = rule
    scope.require_defined(start, end)
    scope.require_integer(start)
    scope.require_integer(end)
    if claim.op in ("<", ">"):
        scope.require(
            nonempty(start, end), f"a sum may be empty, so summing cannot give {claim.op}:"
        )
    if uses_count(claim, start, end):
        count = Relation(term_count(start, end), ">=", ZERO)
        scope.require(count, "the number of terms may be negative:")


def _monotone(rule: Monotone, scope: Scope) -> Relation:
    """The mean value theorem. All that `derivative` accepts is continuous where it is defined."""
    order = "<" if rule.slope in ("<", ">") else "<="
    scope.require(Relation(rule.start, order, rule.end), "the order of the ends")
    first, last = (rule.function.substitute({rule.fresh: end}) for end in (rule.start, rule.end))
    return Relation(last, rule.slope, first)
