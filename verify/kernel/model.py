"""The model: its symbols, its definitions, the facts that are cited, and the theorem.

Fix a two-class gadget with m arms, the numbers delta and eps, a horizon T, a learner, and a start
state of class rho. M_i is planted at arm i, and M_0 has no planting. Nothing about MDPs is taken on
trust beyond this file, `last_arm` and `two_sided`.
"""

from collections.abc import Callable, Mapping

from .parser import parse_statement
from .terms import Statement
from .theory import Theorem, Theory

# The symbols depend on these names without showing it, so a proof may never vary them.
RIGID = frozenset(["delta", "eps", "m", "T", "rho"])

SYMBOLS = {
    "W": 2,  # W(i, n): the probability under M_i that round n+1 is in class 1
    "W0": 1,  # W0(n): the same under M_0
    "Q": 2,  # Q(i, n): the probability under M_i that round n+1 plays arm i
    "Q0": 2,  # Q0(i, n): the same under M_0
    "KL": 2,  # KL(i, n): from M_0 to M_i, for the history up to the action of round n+1
    "gain": 1,  # gain(i): the best average reward in M_i, over policies and start states
    "F": 1,  # F(i): the mean under M_i of one function f of the history, with values in [0, B()]
    "F0": 0,  # the same under M_0
    "B": 0,
    # Of the tree with k copies of A_prime arms; the diameter is the largest over plantings.
    **dict.fromkeys(["states", "actions", "arms", "depth", "diameter"], 2),
    # Defined below.
    "d": 2,
    "R": 1,
    "R0": 0,
    "N": 1,
    "N0": 1,
    "regret": 1,
}
INTEGER_SYMBOLS = frozenset(["depth"])

MODEL = ["0 < delta", "0 <= eps", "delta + eps < 1", "0 <= rho <= 1"]
ROUND, ARM, HORIZON = "n >= 0", "0 <= i < m", "T >= 0"
_TREE = ["k >= 2", "A_prime >= 2"]
INTEGERS = ["i", "n", "m", "T", "rho", "k", "A_prime", "S", "A"]


def clauses_in(symbols: Mapping[str, int]) -> Callable[..., Statement]:
    def clause(claim: str, *guards: str) -> Statement:
        return parse_statement(INTEGERS, guards, [claim], symbols)

    return clause


_clause = clauses_in(SYMBOLS)


def one_step(model: list[str]) -> tuple[Statement, ...]:
    return (
        _clause("W(i, n + 1) = delta + (1 - 2*delta)*W(i, n) + eps*Q(i, n)", *model, ARM, ROUND),
        _clause("Q(i, n) >= 0", *model, ARM, ROUND),
        _clause("W(i, 0) = rho", *model, ARM),
        _clause("W0(n + 1) = delta + (1 - 2*delta)*W0(n)", *model, ROUND),
        _clause("W0(0) = rho", *model),
    )


DEFINITIONS = {
    "difference": (_clause("d(i, n) = W(i, n) - W0(n)"),),
    "reward": (
        _clause("R(i) = sum(n < T, W(i, n))", HORIZON),
        _clause("R0() = sum(n < T, W0(n))", HORIZON),
    ),
    "plays": (
        _clause("N(i) = sum(n < T, Q(i, n))", HORIZON),
        _clause("N0(i) = sum(n < T, Q0(i, n))", HORIZON),
    ),
    "regret": (_clause("regret(i) = T*gain(i) - R(i)"),),
}

CITED = {
    "one-step": one_step(MODEL),
    "disjoint-arms": (
        _clause("sum(i < m, Q0(i, n)) <= 1 - W0(n)", *MODEL, "m >= 1", ROUND),
        _clause("Q0(i, n) >= 0", *MODEL, ARM, ROUND),
    ),
    "divergence-decomposition": (
        _clause("KL(i, n) = kl(delta, delta + eps)*sum(j < n, Q0(i, j))", *MODEL, ARM, ROUND),
    ),
    "pinsker": (
        _clause("F(i) - F0() <= B()*sqrt(KL(i, T)/2)", *MODEL, ARM, HORIZON),
        _clause("N(i) - N0(i) <= T*sqrt(KL(i, T)/2)", *MODEL, ARM, HORIZON),
    ),
    "change-of-measure": (
        _clause(
            "KL(i, n) >= Q0(i, n)*log(a) + (1 - W0(n) - Q0(i, n))*log(b)"
            " + 1 - a*Q(i, n) - b*(1 - W(i, n) - Q(i, n)) - W(i, n)",
            *[*MODEL, ARM, ROUND, "a > 0", "b > 0"],
        ),
    ),
    "stationary-gain": (_clause("gain(i) >= p", *MODEL, ARM, "p*delta = (1 - p)*(delta + eps)"),),
    "tree": (
        _clause("states(k, A_prime) = 2*k", *_TREE),
        _clause("actions(k, A_prime) = 2*A_prime + 1", *_TREE),
        _clause("arms(k, A_prime) = k*A_prime", *_TREE),
        _clause("depth(k, A_prime) >= 0", *_TREE),
        _clause("k > sum(j < depth(k, A_prime), A_prime^j)", *_TREE),
        _clause(
            "diameter(k, A_prime) <= 2*x + 2*depth(k, A_prime)*y",
            *[*MODEL, *_TREE, "x = 1 + (1 - delta)*x", "y = 1 + delta*(x + y)"],
        ),
    ),
}

_PLANTING = ["eps = kappa*sqrt(delta*m/T)", "0 <= rho <= 1"]

# The claim's numbers replace min_arms, max_delta, min_ratio, kappa and constant.
THEOREMS = {
    "arms": parse_statement(
        ["m", "T", "rho"],
        ["m >= min_arms", "0 < delta <= max_delta", "delta*T >= min_ratio*m", *_PLANTING],
        ["max(i < m, regret(i)) >= constant*sqrt(m*T/delta)"],
        SYMBOLS,
    ),
    "dsat": parse_statement(
        ["S", "A", "k", "A_prime", "m", "T", "rho"],
        [
            *["S >= 10", "A >= 10", "D >= 12", "D >= 20*log(S)/log(A)", "T >= D*S*A"],
            "k = floor(S/2)",
            "A_prime = floor((A - 1)/2)",
            "m = k*A_prime",
            "delta = 4/D",
            *_PLANTING,
        ],
        [
            "states(k, A_prime) <= S",
            "actions(k, A_prime) <= A",
            "arms(k, A_prime) = m",
            "diameter(k, A_prime) <= D",
            "max(i < m, regret(i)) >= constant*sqrt(D*S*A*T)",
        ],
        SYMBOLS,
    ),
}

JAO = Theory(
    SYMBOLS,
    INTEGER_SYMBOLS,
    RIGID,
    DEFINITIONS,
    CITED,
    {
        "arms": Theorem(
            ("min_arms", "max_delta", "min_ratio", "kappa", "constant"), THEOREMS["arms"]
        ),
        "dsat": Theorem(("kappa", "constant"), THEOREMS["dsat"]),
    },
    ("direct", "sharp", "printed"),
)
