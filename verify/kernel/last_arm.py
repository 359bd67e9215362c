"""The theory of route `last-arm`: the model, with each round in class 1 credited to an arm."""

from .model import ARM, JAO, MODEL, ROUND, clauses_in

_SYMBOLS = {
    **JAO.symbols,
    # U(i, n): the probability under M_i that round n+1 is in class 1, and that the latest round in
    # class 0 played arm i
    "U": 2,
    "U0": 2,  # the same under M_0
    # Defined below.
    "P": 2,
    "P0": 2,
}
_clause = clauses_in(_SYMBOLS)

_DEFINITIONS = {
    "credit": (_clause("P(i, n) = Q(i, n) + U(i, n)"), _clause("P0(i, n) = Q0(i, n) + U0(i, n)")),
}

_CITED = {
    "last-arm": (
        _clause("U(i, 0) = 0", *MODEL, ARM),
        _clause("U(i, n + 1) = (1 - delta)*U(i, n) + (delta + eps)*Q(i, n)", *MODEL, ARM, ROUND),
        _clause("U(i, n) <= 1", *MODEL, ARM, ROUND),
    ),
    "disjoint-credit": (_clause("sum(i < m, P0(i, n)) <= 1", *MODEL, "m >= 1", ROUND),),
    "change-of-measure-credit": (
        _clause(
            "KL(i, n) >= P0(i, n)*log(a) + (1 - P0(i, n))*log(b) + 1 - a*P(i, n) - b*(1 - P(i, n))",
            *[*MODEL, ARM, ROUND, "a > 0", "b > 0"],
        ),
    ),
}

LAST_ARM = JAO._replace(
    symbols=_SYMBOLS,
    definitions={**JAO.definitions, **_DEFINITIONS},
    cited={**JAO.cited, **_CITED},
    routes=("last-arm",),
)
