"""The equations that are checked. The text here is what is evaluated, and what is printed.

`table.MEANINGS` says what each name stands for. An equation that the kernel cites, or that a
theorem states, is read from the kernel's theory.
"""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from ..kernel.model import JAO
from ..kernel.parser import parse_chain, parse_term
from ..kernel.terms import Relation, Statement
from ..kernel.two_sided import TWO_SIDED
from .formulas import evaluate
from .reals import Real

# A table is about one planting, or about the mean over all, so its names take no arguments.
_NAMES = {
    "W(i, n + 1)": "P1",
    "W(i, n)": "rho",
    "Q(i, n)": "Q",
    "gain(i)": "g",
    "diameter()": "diameter",
    "max(i < m, regret(i))": "mean_regret",
    "constant": "c",
}


def _from_kernel(statement: Statement, claim: int = -1) -> str:
    left, op, right = statement.claims[claim]
    for text, name in _NAMES.items():
        old, new = parse_term(text, {**JAO.symbols, **TWO_SIDED.symbols}), parse_term(name)
        left, right = left.replace(old, new), right.replace(old, new)
    return str(Relation(left, op, right))


_ONE_CLASS = "(T*(T - 1)/4 + T/(4*delta))"  # (35), summed over the horizons below T
_SPREAD = "(b - 1 - log(b))"
_KL_UP, _KL_DOWN = "kl(delta, delta + eps)", "kl(delta, delta - eps)"
_KL_BOUND, _KL_SUM_BOUND = "eps^2/(2*delta*(1 - delta))", "1.151*eps^2/(delta*(1 - delta))"

HYPOTHESES = "0 < eps <= delta <= 1/3"
EQUATIONS = {
    "one-step": _from_kernel(JAO.cited["one-step"][0]),
    "closed-form": "W0_T = 1/2 + (rho - 1/2)*(1 - 2*delta)^T",
    "reference-sum": "R0 = T/2 + (rho - 1/2)*(1 - (1 - 2*delta)^T)/(2*delta)",
    "d-nonnegative": "d_T >= 0",
    "telescoping": "2*delta*(R - R0) + d_T = eps*N",
    "34": "R <= R0 + eps/(2*delta)*N",
    "35": "R0 <= T/2 + 1/(4*delta)",
    "35-lower": "R0 >= T/2 - 1/(4*delta)",
    "36": "R <= T/2 + 1/(4*delta) + eps/(2*delta)*N",
    "arm-count": "N0_all <= T/2 + 1/(2*delta)",
    "lemma-13": "R <= R0 + T/2*sqrt(2*eps^2/delta*N0)",
    "37": "N <= N0 + T/2*sqrt(2*eps^2/delta*N0)",
    "gain": "g >= (delta + eps)/(2*delta + eps)",
    "cauchy-schwarz": (
        "N_all <= T/2 + 1/(2*delta) + T*sqrt(eps^2*m/(2*delta)*(T/2 + 1/(2*delta)))"
    ),
    "constant": _from_kernel(JAO.theorems["arms"].statement),
}
# What a route adds to these, or has in their place.
ROUTE_EQUATIONS: dict[str, dict[str, str]] = {
    "direct": {},
    "last-arm": {
        "credit": "delta*U + U_T = (delta + eps)*N",
        "credit-plays": "(2*delta + eps)*N <= delta*(N + U) + 1",
        "regret": "regret >= eps/(4*delta + 2*eps)*(T - N - U - 1/delta) - 1/(4*delta)",
        "kl-bound": f"{_KL_UP} <= {_KL_BOUND}",
        "change-of-measure": f"(b - a)*(N + U) <= {_KL_UP}*M + (N0 + U0)*log(b/a) + T*{_SPREAD}",
        "disjoint-credit": "N0_all + U0_all <= T",
        "earlier-plays": f"M_all <= {_ONE_CLASS}",
        "all-arms": (
            f"(b - a)*(N_all + U_all) <= {_KL_BOUND}*{_ONE_CLASS} + T*log(b/a) + m*T*{_SPREAD}"
        ),
    },
    "two-sided": {
        "gain": _from_kernel(TWO_SIDED.cited["stationary-gain"][0]),
        "regret": "regret >= eps/(2*delta)*(T - N) - 1/(4*delta)",
        "kl-bound": f"{_KL_UP} + {_KL_DOWN} <= {_KL_SUM_BOUND}",
        "change-of-measure": (
            f"(b - a)*N <= {_KL_UP}*M + {_KL_DOWN}*M_high + N0*log(b/a) + T*{_SPREAD}"
        ),
        "disjoint-arms": "N0_all <= T",
        "earlier-plays": f"M_all <= {_ONE_CLASS}",
        "earlier-plays-high": f"M_high_all <= {_ONE_CLASS}",
        "all-arms": f"(b - a)*N_all <= {_KL_SUM_BOUND}*{_ONE_CLASS} + T*log(b/a) + m*T*{_SPREAD}",
        "diameter": _from_kernel(TWO_SIDED.theorems["dsat"].statement, -2),
        "constant": _from_kernel(TWO_SIDED.theorems["dsat"].statement),
    },
}


class Check(NamedTuple):
    label: str
    relation: Relation
    sides: Mapping[str, Real]  # left, right and slack; empty where the equation does not apply
    holds: bool | None
    note: str = ""


_links = cache(parse_chain)


def _checked(label: str, relation: Relation, values: Mapping[str, Real], note: str) -> Check:
    left, right = evaluate(relation.left, values), evaluate(relation.right, values)
    slack = right - left if "<" in relation.op else left - right
    sides = {"left": left, "right": right, "slack": slack}
    return Check(label, relation, sides, slack.sign() in relation.signs, note)


def equation(label: str, route: str = "direct") -> Relation:
    return _links((EQUATIONS | ROUTE_EQUATIONS[route])[label])[0]


def check(label: str, values: Mapping[str, Real], note: str = "", route: str = "direct") -> Check:
    return _checked(label, equation(label, route), values, note)


def not_applicable(label: str, reason: str, route: str = "direct") -> Check:
    return Check(label, equation(label, route), {}, None, reason)


def holds(relation: Relation, values: Mapping[str, Real]) -> bool:
    return bool(_checked("", relation, values, "").holds)


def failing(hypotheses: str, values: Mapping[str, Real]) -> list[Relation]:
    """The links of a chain of relations that are false."""
    return [link for link in _links(hypotheses) if not holds(link, values)]
