"""The theory of route `two-sided`: two gadgets with exactly S states and A actions.

For D >= 4 the gadget is a tree, whose planted arm rises with probability delta + eps and falls with
probability delta - eps. For D < 4 each state is one move from every other, and the reward is a coin
that the planted arm biases by eps. There the class of a round is the reward of the round before,
and 1 in the first round. docs/theorem.md defines both.
"""

from .model import ARM, HORIZON, JAO, ROUND, clauses_in, one_step
from .parser import parse_statement
from .theory import Theorem, Theory

_SYMBOLS = {
    # As in the model. An arm may be played in either class, and R counts the rounds in class 1.
    **{name: JAO.symbols[name] for name in ("W", "W0", "Q", "Q0", "KL", "gain", "regret")},
    **{name: JAO.symbols[name] for name in ("d", "R", "R0", "N", "N0")},
    "Qlow": 2,  # Qlow(i, n): the probability under M_0 that round n+1 plays arm i in class 0
    "Qhigh": 2,  # the same in class 1
    "depth": 0,  # of the tree
    "diameter": 0,  # the largest over plantings
}
_clause = clauses_in(_SYMBOLS)

_MODEL = ["0 < delta <= 1/2", "0 <= eps < delta", "0 <= rho <= 1"]
_SIZES = ["S >= 10", "A >= 10"]

_CITED = {
    "one-step": one_step(_MODEL),
    "disjoint-arms": (
        _clause("sum(i < m, Qlow(i, n)) <= 1 - W0(n)", *_MODEL, "m >= 1", ROUND),
        _clause("sum(i < m, Qhigh(i, n)) <= W0(n)", *_MODEL, "m >= 1", ROUND),
        _clause("Q0(i, n) = Qlow(i, n) + Qhigh(i, n)", *_MODEL, ARM, ROUND),
    ),
    "divergence-decomposition": (
        _clause(
            "KL(i, n) = kl(delta, delta + eps)*sum(j < n, Qlow(i, j))"
            " + kl(delta, delta - eps)*sum(j < n, Qhigh(i, j))",
            *[*_MODEL, ARM, ROUND],
        ),
    ),
    "change-of-measure": (
        _clause(
            "KL(i, n) >= Q0(i, n)*log(a) + (1 - Q0(i, n))*log(b) + 1 - a*Q(i, n) - b*(1 - Q(i, n))",
            *[*_MODEL, ARM, ROUND, "a > 0", "b > 0"],
        ),
    ),
    "stationary-gain": (_clause("gain(i) >= (delta + eps)/(2*delta)", *_MODEL, ARM),),
    "regret": (_clause("regret(i) >= T*gain(i) - R(i)", *_MODEL, ARM, HORIZON),),
    "tree": (
        _clause("m = floor(S/2)*(A - 2) + 1", *_SIZES, "D >= 4"),
        _clause("depth() >= 1", *_SIZES),
        _clause("floor(S/2) > sum(j < depth(), (A - 3)^j)", *_SIZES),
        _clause("delta = 1/(D - depth())", *_SIZES, "D >= 4", "D > depth()"),
        _clause("diameter() <= depth() + 1/delta", *_SIZES, "D >= 4", *_MODEL),
    ),
    "complete": (
        _clause("m = S*(A - S + 1)", *_SIZES, "D < 4", "S <= A"),
        _clause("delta = 1/2", *_SIZES, "D < 4"),
        _clause("diameter() <= 1", *_SIZES, "D < 4", "S <= A", *_MODEL),
    ),
}

# The facts fix m and delta. The first claims say that the gadget's rows are probabilities.
_THEOREM = parse_statement(
    ["S", "A", "m", "T", "rho"],
    [
        *[*_SIZES, "D >= 1", "D >= 20*log(S)/log(A)", "T >= D*S*A"],
        *["eps = delta/2*sqrt(D*S*A/T)", "0 <= rho <= 1"],
    ],
    [*_MODEL[:2], "diameter() <= D", "max(i < m, regret(i)) >= constant*sqrt(D*S*A*T)"],
    _SYMBOLS,
)

TWO_SIDED = Theory(
    _SYMBOLS,
    JAO.counts,
    JAO.rigid | {"S", "A", "D"},
    {name: JAO.definitions[name] for name in ("difference", "reward", "plays")},
    _CITED,
    {"dsat": Theorem(("constant",), _THEOREM)},
    ("two-sided",),
)
