"""What shows a line at a glance: the difference of its sides as a product, or their values."""

from collections import Counter
from contextlib import suppress
from functools import partial, reduce
from operator import add, mul

from ..kernel.errors import KernelError
from ..kernel.records import Combine
from ..kernel.terms import ONE, Relation, Term
from ..values import bounds, certified_decimal
from .derivation import SHORT, Node, is_bound, size
from .grounds import beneath, products_of
from .methods import squares
from .tidy import tidy, unrooted

_LONGEST, _DEEPEST, _FEW_TERMS = 30, 6, 3


def evaluated(claim: Relation) -> str | None:
    """For a long formula between a term and a number: enough digits to compare the two."""
    sides = {"left": claim.left, "right": claim.right}
    (_, short), (side, long) = sorted(sides.items(), key=lambda each: each[1].size)
    if claim.gap.names or claim.op == "=" or size(claim) <= SHORT or short.size > 3:
        return None
    with suppress(KernelError):
        for digits in range(4, 13):
            own, other = (certified_decimal(partial(bounds, e), digits) for e in (long, short))
            if own != other and not own.startswith("["):
                closer = certified_decimal(partial(bounds, long), digits + 1)
                return f"the {side} side is about {closer}"
    return None


def difference(node: Node) -> Term | None:
    """A square or a factorisation, whose sign can be read off from the hypotheses."""
    is_sign = is_bound(node.claim) and node.claim.gap.op == "variable"
    if node.claim.op == "=" or is_sign or (total := _expanded(node, _DEEPEST)) is None:
        return None
    total = unrooted(total)
    terms = total.args if total.op == "add" else (total,)
    is_factored = len(terms) <= _FEW_TERMS and any(map(_has_factors, terms))
    is_news = is_factored and total != tidy(node.claim.gap)
    return total if is_news and total.size <= _LONGEST and not _is_substitution(node) else None


def _is_substitution(node: Node) -> bool:
    """Whether one hypothesis bounds a name that occurs only once. Then that is the reason."""
    given = [e.claim for e, main in beneath(node).items() if main and e.kind == "hypothesis"]
    bounding = [each for each in given if each.op != "="]
    counts = Counter(each.name for each in node.claim.gap.subterms() if each.op == "variable")
    lone = {name for name, count in counts.items() if count == 1}
    return len(bounding) == 1 and bool(bounding[0].gap.names & lone) and not any(squares(node))


def _has_factors(term: Term) -> bool:
    if term.op in ("mul", "div") and not all(each.names for each in term.args):
        return any(map(_has_factors, term.args))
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
    terms = []
    for times, facts in products_of(node):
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
