"""The difference of the two sides of a line, where its witness writes that in a short way."""

from functools import reduce
from operator import add, mul

from ..kernel.records import Combine
from ..kernel.terms import ONE, Relation, Term
from .derivation import Node, is_bound
from .tidy import tidy

_LONGEST, _DEEPEST, _FEW_TERMS = 30, 6, 3


def difference(node: Node) -> Term | None:
    """A square or a factorisation, whose sign can be read off from the hypotheses."""
    is_sign = is_bound(node.claim) and node.claim.gap.op == "variable"
    if node.claim.op == "=" or is_sign or (total := _expanded(node, _DEEPEST)) is None:
        return None
    total = tidy(total)
    terms = total.args if total.op == "add" else (total,)
    is_factored = len(terms) <= _FEW_TERMS and any(map(_has_factors, terms))
    is_news = is_factored and total != tidy(node.claim.gap)
    return total if is_news and total.size <= _LONGEST else None


def _has_factors(term: Term) -> bool:
    if term.op in ("mul", "div", "pow"):
        return any(arg.op == "add" or _has_factors(arg) for arg in term.args)
    return False


def _expanded(node: Node, depth: int) -> Term | None:
    """Equal to the node's gap, given the equations among the hypotheses."""
    if node.kind in ("hypothesis", "supposed", "evident"):
        is_given = all(each.kind != "line" for each, _ in node.edges)
        return node.claim.gap if is_given and not node.claim.is_general else None
    if not depth or len(node.edges) > 3 * _DEEPEST:
        return None
    if _is_plain(node.claim) and depth < _DEEPEST:
        return node.claim.gap
    if not isinstance(node.rule, Combine):
        inner = node.edges[0].node if node.is_opened else None
        return _expanded(inner, depth - 1) if inner and inner.claim == node.claim else None
    named, terms = iter(node.edges), []
    if sum(len(each.of) for each in node.rule.products) != node.named:
        return None
    for times, labels in node.rule.products:
        facts = [next(named).node for _ in labels]
        if any(each.claim.op == "=" and each.kind != "line" for each in facts):
            continue
        gaps = [_expanded(each, depth - 1) for each in facts]
        if None in gaps or times.size > _LONGEST:
            return None
        terms.append(_product(node.put(times), [each for each in gaps if each]))
    return reduce(add, terms) if terms and sum(t.size for t in terms) <= 2 * _LONGEST else None


def _is_plain(claim: Relation) -> bool:
    """Such as t + 3 >= 0."""
    is_linear = all(part.op not in ("pow", "call", "mul") for part in claim.gap.subterms())
    return claim.op != "=" and is_linear and not is_bound(claim) and claim.gap.size <= 8


def _product(times: Term, gaps: list[Term]) -> Term:
    top, bottom = times.args if times.op == "div" else (times, ONE)
    return reduce(mul, gaps, top) / bottom
