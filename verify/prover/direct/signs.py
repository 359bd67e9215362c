"""What a fact such as a*b*(c - d) > 0 says about the signs of its factors."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from ...kernel.records import Combine, Line, Product
from ...kernel.signs import ANY
from ...kernel.terms import ONE, ZERO, Relation, Term
from ..known import FALSE
from ..polynomials import flat_factors, product
from .page import Page


class _Factored(NamedTuple):
    label: str
    is_strict: bool
    scale: Fraction
    powers: dict[Term, int]

    def without(self, factor: Term) -> list[tuple[Term, int]]:
        """The gap over the factor."""
        return [(base, power - (base == factor)) for base, power in self.powers.items()]


def _products(page: Page) -> Iterator[_Factored]:
    for label, relation in page.scope.facts.items():
        if ZERO in (relation.left, relation.right) and relation.op not in ("=", "!="):
            side = relation.right if relation.left == ZERO else relation.left
            scale, powers = flat_factors(side)
            if len(powers) > 1 and all(powers.values()) and scale:
                scale = scale if side == relation.gap else -scale
                yield _Factored(label, 0 not in relation.signs, scale, powers)


def _unsigned(page: Page, fact: _Factored) -> list[Term]:
    odd = [base for base, power in fact.powers.items() if power % 2]
    return [base for base in odd if page.scope.signs(base) >= ANY - {0}]


def learn_signs(page: Page) -> bool:
    """Whether any could be stated."""
    count = len(page.lines)
    while _learn_sign(page):
        pass
    return len(page.lines) > count


def _learn_sign(page: Page) -> bool:
    """That of a factor, if all the other factors of its fact have theirs."""
    for fact in list(_products(page)):
        if len(unsigned := _unsigned(page, fact)) == 1:
            with page.attempt():
                powers = [(base, -power) for base, power in fact.without(unsigned[0])]
                page.define(share := product(1 / fact.scale, powers))
                if len(signs := page.scope.signs(share)) == 1:
                    [side] = signs
                    op = (">" if side > 0 else "<") + ("" if fact.is_strict else "=")
                    rule = Combine((Product(product(side / fact.scale, powers), (fact.label,)),))
                    page.know(page.line(Relation(unsigned[0], op, ZERO), rule))
                    return True
    return False


def nonzero_factor(page: Page, claim: Relation) -> Line | None:
    """`term != 0`, if the term is a factor of a product that is not 0."""
    term = claim.left
    fact = next((f for f in _products(page) if f.is_strict and f.powers.get(term, 0) > 0), None)
    if fact is None or _unsigned(page, fact) == [term]:
        return None  # its very sign may follow

    def in_case(label: str) -> None:
        if page.scope.evident(claim):
            page.state(claim)
            return
        page.define(rest := product(-fact.scale, fact.without(term)))
        products = (Product(ONE, (fact.label,)), Product(rest, (label,)))
        page.know(page.line(FALSE, Combine(products)))

    return page.by_cases(claim, claim.negated(), in_case)


def sign_split(page: Page, claim: Relation) -> Relation | None:
    """On a factor whose sign would give those of others."""
    for fact in list(_products(page)):
        for factor in _unsigned(page, fact) if fact.is_strict else ():
            if factor.variables & claim.variables:
                page.show(Relation(factor, "!=", ZERO))
                return Relation(factor, ">", ZERO)
    return None
