"""Means that depend on more than the present round, as extra nodes of a chain.

The extra nodes copy mass and never send it back, so the chain's own means stay as they are. Each
function adds one observed number, after the others.
"""

from collections.abc import Mapping, Sequence

from .chain import Chain, Edges
from .gadget import Pair
from .product import Product
from .transitions import Mdp


def with_earlier_total(chain: Chain, weights: Sequence[int]) -> Chain:
    """Also observes the sum, over the rounds before this one, of the weight of the round's node."""
    total = 2 * len(chain.edges)
    entering = {node: ((total, w * chain.unit),) for node, w in enumerate(weights) if w}
    return _extended(chain, entering, [((total, chain.unit),)], 1)


def with_credit(chain: Chain, product: Product, mdp: Mdp, pair: Pair) -> Chain:
    """Also observes whether the round is in class 1, and the latest one in class 0 played the pair.

    A state of class 1 stays put or falls, so only the pair's own needs copies of its nodes.
    """
    state, action = pair
    copies: dict[int, int] = {}
    entering: dict[int, Edges] = {}
    for high, probability in mdp.rows[state][action]:
        if not mdp.rewards[high]:
            continue
        copies = {node: len(chain.edges) + at for at, node in enumerate(product.nodes_at[high])}
        rise = probability * (chain.unit // product.unit)
        for node in product.nodes_at[state]:
            entering[node] = tuple(
                (2 * copies[following[high]] + part, share * int(weight))
                for played, share, following in product.moves[node]
                for part, weight in enumerate([rise.whole, rise.surd])
                if played == action and weight
            )
    staying = [
        tuple((2 * copies[to // 2] + to % 2, w) for to, w in chain.edges[node] if to // 2 in copies)
        for node in copies
    ]
    return _extended(chain, entering, staying, product.unit)


def _extended(chain: Chain, entering: Mapping[int, Edges], added: list[Edges], value: int) -> Chain:
    """The new number is `value` at the added nodes, and 0 at the others."""
    edges = (edges + entering.get(node, ()) for node, edges in enumerate(chain.edges))
    shown = (*[0] * len(chain.observed[0]), value)
    observed = (*((*numbers, 0) for numbers in chain.observed), *[shown] * len(added))
    return chain._replace(edges=(*edges, *added), observed=observed)
