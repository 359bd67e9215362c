"""The equations that are checked. The text here is what is evaluated, and what is printed.

`table.MEANINGS` says what each name stands for. An equation that the kernel or a route states is
read from there. Those that are typed here are sums over all rounds, which no route states, or have
their roots merged into one, so that they can be evaluated exactly. A test compares the latter.
"""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from ..jao.outlines import read_claims
from ..kernel.last_arm import LAST_ARM
from ..kernel.model import JAO
from ..kernel.parser import parse_chain, parse_term
from ..kernel.terms import Relation, Statement, variable
from ..kernel.two_sided import TWO_SIDED
from .formulas import evaluate
from .reals import Real

_SYMBOLS = {**LAST_ARM.symbols, **TWO_SIDED.symbols}
# A table is about one planting, or about the mean over all, so its names take no arguments.
_NAMES = {
    parse_term(term, _SYMBOLS): parse_term(name)
    for term, name in {
        "max(i < m, regret(i))": "mean_regret",
        "sum(j < T, W0(j))": "R0",
        "sum(n < T, d(i, n))": "R - R0",
        "sum(i < m, N(i))": "N_all",
        "sum(i < m, N0(i))": "N0_all",
        "sum(n < T, Q(i, n))": "N",
        "sum(n < T, U(i, n))": "U",
        "sum(n < T, P(i, n))": "N + U",
        "W(i, n + 1)": "P1",
        "W(i, n)": "rho_row",
        "Q(i, n)": "Q",
        "W0(T)": "W0_T",
        "d(i, T)": "d_T",
        "U(i, T)": "U_T",
        "gain(i)": "g",
        "constant": "c",
        **{f"{name}(i)": name for name in ("R", "N", "N0", "regret")},
        **{f"{name}()": name for name in ("R0", "diameter")},
    }.items()
}


def _in_table(relation: Relation) -> str:
    left, op, right = relation
    for term, name in _NAMES.items():
        left, right = left.replace(term, name), right.replace(term, name)
    return str(Relation(left, op, right))


def _from_kernel(statement: Statement, claim: int = -1) -> str:
    return _in_table(statement.claims[claim])


def from_route(file: str, name: str, link: int = -1) -> str:
    """A link of a lemma, at the horizon if it is about any round."""
    stated = parse_chain(read_claims([file])[name].claim, _SYMBOLS)[link]
    return _in_table(stated.substitute({"n": variable("T")}))


_ONE_CLASS = "(T*(T - 1)/4 + T/(4*delta))"  # (35), summed over the horizons below T
_SPREAD = "(b - 1 - log(b))"
_KL_UP, _KL_DOWN = "kl(delta, delta + eps)", "kl(delta, delta - eps)"
_KL_STEP, _KL_SUM_STEP = from_route("plays", "kl-bound", 0), from_route("two-sided", "kl-bound")
_KL_BOUND, _KL_SUM_BOUND = (step.partition(" <= ")[2] for step in (_KL_STEP, _KL_SUM_STEP))

HYPOTHESES = "0 < eps <= delta <= 1/3"
EQUATIONS = {
    "one-step": _from_kernel(JAO.cited["one-step"][0]),
    **{
        label: from_route("recursion", label)
        for label in ("closed-form", "reference-sum", "d-nonnegative", "34", "35", "36")
    },
    "telescoping": from_route("recursion", "telescoping"),
    "35-lower": " >= ".join(reversed(from_route("recursion", "35", 0).split(" <= "))),
    "arm-count": "N0_all <= T/2 + 1/(2*delta)",  # as the paper rounds it
    "lemma-13": "R <= R0 + T/2*sqrt(2*eps^2/delta*N0)",
    "37": "N <= N0 + T/2*sqrt(2*eps^2/delta*N0)",
    "gain": from_route("gadget", "gain"),
    "cauchy-schwarz": (
        "N_all <= T/2 + 1/(2*delta) + T*sqrt(eps^2*m/(2*delta)*(T/2 + 1/(2*delta)))"
    ),
    "constant": _from_kernel(JAO.theorems["arms"].statement),
}
# What a route adds to these, or has in their place.
ROUTE_EQUATIONS: dict[str, dict[str, str]] = {
    "direct": {},
    "last-arm": {
        **{
            label: from_route("last-arm", label) for label in ("rises", "credited-plays", "one-arm")
        },
        "kl-bound": _KL_STEP,
        "change-of-measure": f"(b - a)*(N + U) <= {_KL_UP}*M + (N0 + U0)*log(b/a) + T*{_SPREAD}",
        "disjoint-credit": "N0_all + U0_all <= T",
        "early-plays": f"M_all <= {_ONE_CLASS}",
        "all-arms": (
            f"(b - a)*(N_all + U_all) <= {_KL_BOUND}*{_ONE_CLASS} + T*log(b/a) + m*T*{_SPREAD}"
        ),
    },
    "two-sided": {
        "gain": _from_kernel(TWO_SIDED.cited["stationary-gain"][0]),
        "one-arm": from_route("two-sided", "one-arm"),
        "kl-bound": _KL_SUM_STEP,
        "change-of-measure": (
            f"(b - a)*N <= {_KL_UP}*M + {_KL_DOWN}*M_high + N0*log(b/a) + T*{_SPREAD}"
        ),
        "disjoint-arms": "N0_all <= T",
        "early-plays": f"M_all <= {_ONE_CLASS}",
        "early-plays-high": f"M_high_all <= {_ONE_CLASS}",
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
