"""What a fact such as a*b*(c - d) > 1 says about the signs of its factors."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from ...kernel.records import Combine, Line, Product
from ...kernel.signs import ANY, NEGATIVE, NONNEGATIVE, NULL, POSITIVE, sign_of, times
from ...kernel.terms import ZERO, Relation, Term, variable
from ..known import FALSE
from ..polynomials import flat_factors, one_fraction, product
from .page import Page


class _Signed(NamedTuple):
    """scale * the powers = way * the gap of a fact + terms that are not negative"""

    label: str
    op: str  # between the product and 0
    way: int
    rest: list[Term]
    scale: Fraction
    powers: dict[Term, int]

    def without(self, factor: Term, power: int) -> list[tuple[Term, int]]:
        """The product over the factor, to that power."""
        return [(base, power * (own - (base == factor))) for base, own in self.powers.items()]

    def scaled(self, scale: Fraction, powers: list[tuple[Term, int]]) -> tuple[Product, ...]:
        share = product(scale, powers)
        rest = [Product(one_fraction(share * each), ()) for each in self.rest]
        return Product(product(self.way * scale, powers), (self.label,)), *rest


def summands(term: Term, side: int) -> Iterator[tuple[Term, int]]:
    """Each with its side in the term, or in its negation."""
    if term.op == "neg":
        yield from summands(term.args[0], -side)
    elif term.op == "add":
        for arg in term.args:
            yield from summands(arg, side)
    elif term != ZERO:
        yield term, side


def _products(page: Page) -> Iterator[_Signed]:
    """From each fact in which one summand has to outweigh the others, or in which none can."""
    for label, relation in list(page.scope.facts.items()):
        for way in (1, -1) if relation.op == "=" else (1,):
            parts = list(summands(relation.gap, way))
            if len(parts) > 1 and relation.op == "!=":
                continue
            opposed = [one_fraction(-part if side > 0 else part) for part, side in parts]
            signs = list(map(page.scope.signs, opposed))
            left = [place for place, own in enumerate(signs) if not own <= NONNEGATIVE]
            for place in () if len(left) > 1 else left or range(len(parts)):
                is_strict = (
                    0 not in relation.signs or POSITIVE in signs[:place] + signs[place + 1 :]
                )
                op = "!=" if relation.op == "!=" else ">" if is_strict else ">="
                rest = opposed[:place] + opposed[place + 1 :]
                scale, powers = flat_factors(opposed[place])
                if scale and opposed[place].variables:
                    yield _Signed(label, op, way, rest, -scale, powers)


def _unsigned(page: Page, fact: _Signed) -> list[Term]:
    """The factors of either sign. If the fact plainly fails here, one that then gets both."""
    signs = {base: page.scope.signs(base) for base, power in fact.powers.items() if power % 2}
    if reduce(times, signs.values(), sign_of(fact.scale)) == NEGATIVE:
        return list(signs)[:1]
    return [base for base in signs if signs[base] >= ANY - {0}]


def learn_signs(page: Page) -> bool:
    """Whether any could be stated. Some may turn out to be idle."""
    count = len(page.lines)
    while any(_adds_lines(page, learn) for learn in (_learn_sign, _learn_zero, _learn_nonzero)):
        pass
    return len(page.lines) > count


def _adds_lines(page: Page, learn: Callable[[Page, _Signed], None]) -> bool:
    count = len(page.lines)
    for fact in _products(page):
        with page.attempt():
            learn(page, fact)
    return len(page.lines) > count


def _learn_nonzero(page: Page, fact: _Signed) -> None:
    for factor, power in fact.powers.items() if fact.op != ">=" else ():
        if power > 0 and 0 in page.scope.signs(factor):
            page.know(_nonzero(page, fact, factor))


def _learn_zero(page: Page, fact: _Signed) -> None:
    """From -c*x^2 >= 0, where c is positive."""
    vanishing = [base for base in fact.powers if 0 in page.scope.signs(base)]
    if fact.op != ">=" or len(vanishing) != 1 or (power := fact.powers[vanishing[0]]) % 2:
        return
    [factor] = vanishing
    others = product(fact.scale, [pair for pair in fact.powers.items() if pair[0] != factor])
    if page.scope.signs(others) != NEGATIVE or page.scope.signs(factor) == NULL:
        return

    def absurdity() -> Line:
        products = (*fact.scaled(Fraction(1), [(factor, -power)]), Product(-others, ()))
        page.define(*[each.times for each in products])
        return page.line(FALSE, Combine(products))

    page.know(page.unless_denied(Relation(factor, "=", ZERO), absurdity))


def _learn_sign(page: Page, fact: _Signed) -> None:
    """That of a factor, if all the others have theirs."""
    if fact.op == "!=" or len(unsigned := _unsigned(page, fact)) != 1:
        return
    [factor] = unsigned
    others = [(base, power) for base, power in fact.powers.items() if base != factor]
    if len(signs := page.scope.signs(product(fact.scale, others))) != 1 or 0 in signs:
        return
    [side] = signs
    claim = Relation(factor, fact.op if side > 0 else fact.op.replace(">", "<"), ZERO)
    rule = Combine(fact.scaled(side / fact.scale, fact.without(factor, -1)))

    def line() -> Line:
        page.define(*[each.times for each in rule.products])
        return page.line(claim, rule)

    if fact.powers[factor] == 1 or 0 not in page.scope.signs(factor):
        page.know(line())
    else:
        page.know(page.unless_denied(claim, line))


def _nonzero(page: Page, fact: _Signed, factor: Term) -> Line:
    claim = Relation(factor, "!=", ZERO)

    def absurdity() -> Line:
        page.define(share := product(-fact.scale, fact.without(factor, 1)))
        products = (*fact.scaled(Fraction(1), []), Product(share, (page.assumption,)))
        return page.line(Relation(ZERO, fact.op, ZERO), Combine(products))

    return page.unless_denied(claim, absurdity)


def sign_split(page: Page, claim: Relation) -> Relation | None:
    """On a variable of a product in a fact. Those of the claim are first, and zeros last."""
    names = {
        part.name
        for fact in page.scope.facts.values()
        for term, _ in summands(fact.gap, 1)
        if len(factors := flat_factors(term)[1]) > 1
        for part in factors
        if part.op == "variable" and factors[part] % 2
    }
    ordered = [*map(variable, sorted(names, key=lambda name: (name not in claim.variables, name)))]
    for each in ordered:
        if page.scope.signs(each) >= {-1, 1}:
            return Relation(each, ">", ZERO)
    for each in ordered if page.assumption else ():
        if len(page.scope.signs(each)) > 1:
            return Relation(each, "=", ZERO)
    return None
