"""Walks from a line to what it rests on."""

from collections.abc import Container
from itertools import islice

from ..kernel.records import Cases, Combine
from ..kernel.terms import ZERO, Term
from .derivation import Node, is_bound, is_plain


def beneath(root: Node, stop: Container[Node] = ()) -> dict[Node, bool]:
    """All that a node rests on, each after its own grounds, with whether it is a main ground."""
    found: dict[Node, bool] = {}
    entered: dict[Node, bool] = {}
    waiting: list[tuple[Node, bool, bool]] = [(root, True, False)]
    while waiting:
        node, main, is_done = waiting.pop()
        if is_done:
            found[node] = entered[node]
        elif node not in entered or (main and not entered[node]):
            entered[node] = main
            waiting.append((node, main, True))
            if node is root or node not in stop:
                several = len(node.edges) > 1 and not is_by_contradiction(node)
                waiting += [
                    (each, main and own and not (several and _is_sign(each)), False)
                    for each, own in reversed(node.edges)
                ]
    return found


def is_by_contradiction(node: Node) -> bool:
    """Whether a line denies its own claim, and then multiplies facts. Less goes without saying."""
    if not (isinstance(node.rule, Cases) and node.rule.split == node.written):
        return False
    end = node.ends["fails"].rule
    return isinstance(end, Combine) and any(p.of[1:] or p.times.names for p in end.products)


def _is_sign(node: Node) -> bool:
    """A line such as T > 0, which a reader sees from the hypotheses."""
    claim = node.claim
    is_line = node.kind == "line" and not claim.gap.sequences
    return is_line and is_plain(claim) and is_bound(claim) and ZERO in (claim.left, claim.right)


def products_of(node: Node) -> list[tuple[Term, list[Node]]]:
    """Each multiplier of a line that combines facts, with those that it multiplies."""
    if not isinstance(node.rule, Combine):
        return []
    named = iter([each.node for each in node.edges])
    if sum(len(each.of) for each in node.rule.products) != node.named:
        return []
    return [(times, list(islice(named, len(labels)))) for times, labels in node.rule.products]
