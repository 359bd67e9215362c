"""The claims that depend on a theorem's numbers, up to the theorem or to the first false one."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import product
from math import ceil
from typing import NamedTuple

from ..kernel.algebra import Algebra
from ..kernel.errors import Rejected
from ..kernel.limits import Budget
from ..kernel.parser import parse_statement, parse_term
from ..kernel.points import Point, confirm_counterexample
from ..kernel.scope import Scope
from ..kernel.terms import ZERO, Relation, Statement, Term, number, variable
from ..outline.model import Assertion, Reference
from ..prover.confirming import Counterexample
from ..values import bounds, value_of
from .outlines import (
    Claims,
    formulas,
    lemmas,
    outline_of,
    read_claims,
    relations,
    rewritten,
    used_at,
)
from .regime import Choice, Regime, U, folded
from .rounding import arms_constant_for, rounded_down
from .routes import TWO_SIDED, Route
from .tuning import least_value

TREE_REGIME = Regime(*map(parse_term, ("20", "1/3", "16")))
_MANY_ARMS = parse_term("1e100")
_TREE_LOSS = parse_term("sqrt(22)")  # by the lemma `transfer`
_IN_REGIME = ["m >= min_arms", "0 < delta <= max_delta", "delta*T >= min_ratio*m", f"u = {U}"]
# The tree of route two-sided has the fewest arms for its size here.
_TWO_SIDED_POINT = {"S": "11", "A": "10", "D": "21", "m": "41", "delta": "1/20", "T": "2310"}


class Closing(NamedTuple):
    claims: Claims
    constant: Term | None
    example: Point | None = None  # without one, the last claim is not to be proved
    counterexample: Counterexample | None = None  # to the last claim


def _filled(route: Route, files: Iterable[str], values: Mapping[str, Term]) -> Claims:
    """The theorem stays to the letter what the kernel will ask for."""

    def filled(claim: Assertion) -> Assertion:
        if claim.name == "theorem":
            return rewritten(route, claim, lambda term: term.substitute(values))
        return rewritten(route, claim, lambda term: folded(term.substitute(values)))

    return {name: filled(claim) for name, claim in read_claims(files).items()}


def _up_to(claims: Claims, last: str) -> Claims:
    names = list(claims)
    return {name: claims[name] for name in names[: names.index(last) + 1]}


def _refutation(statement: Statement, points: Iterable[Point]) -> Counterexample | None:
    for point in points:
        with suppress(Rejected):
            constants = Scope(Algebra(Budget()))
            return Counterexample(point, confirm_counterexample(statement, point, constants))
    return None


def _refutation_in_regime(choice: Choice, claim: Assertion, u: Term) -> Counterexample | None:
    statement = parse_statement([], _IN_REGIME, [claim.claim]).substitute(choice.numbers)
    return _refutation(statement, choice.regime.points(u))


def arms_closing(choice: Choice, constant: Term | None) -> Closing:
    route, regime, files = choice.route, choice.regime, ("conditions", *choice.route.conditions)
    conditions = _filled(route, files, choice.numbers)
    for name, claim in conditions.items():
        if found := _refutation_in_regime(choice, claim, regime.max_u):
            return Closing(_up_to(conditions, name), constant, counterexample=found)
    least, u = least_value(choice.formula, regime)
    if constant is None and least > 0:
        constant = rounded_down(least)
    values = {**choice.numbers, "constant": constant or ZERO}
    # The bound grows with m, and its terms in a longer number would pass the kernel's limits.
    corner = values | {"min_arms": min(regime.min_arms, _MANY_ARMS, key=bounds)}
    bound = {name: each.substitute(corner) for name, each in formulas(route).items()}
    last = _filled(route, ["arms"], values | bound)
    if constant is None:
        positive = Relation(choice.formula, ">", ZERO)
        last["constant"] = last["constant"]._replace(claim=str(positive))
    claims = conditions | last
    if (found := _refutation_in_regime(choice, last["constant"], u)) or constant is None:
        return Closing(_up_to(claims, "constant"), constant, counterexample=found)
    first, *rest = last["theorem"].uses
    theorem = last["theorem"]._replace(uses=(first, *map(Reference, conditions), *rest))
    known = lemmas(route, "arms") | claims
    claims["constant"] = used_at(route, claims["constant"], known, corner | {"u": variable("u")})
    claims["theorem"] = used_at(route, theorem, known, values | {"u": U})
    point = next(regime.points(regime.max_u))
    return Closing(claims, constant, _example(route, theorem, {k: point[k] for k in U.variables}))


def dsat_closing(choice: Choice, constant: Term | None) -> Closing:
    route, least = choice.route, least_value(choice.formula, choice.regime)[0]
    if least <= 0:
        return _as_lemma(arms_closing(choice, None))._replace(constant=constant)
    loss = bounds(_TREE_LOSS, 256)[1]
    wanted = constant or rounded_down(least / loss)
    arms_constant = arms_constant_for(least, loss * bounds(wanted, 256)[1])
    arms = _as_lemma(arms_closing(choice, arms_constant))
    if not arms.example:
        return arms._replace(constant=constant)
    values = {**choice.numbers, "constant": wanted, "c": wanted, "c0": arms_constant}
    last = _filled(route, ["dsat"], values)
    known = lemmas(route, "dsat") | arms.claims | last
    last = {name: used_at(route, each, known, values | {"u": U}) for name, each in last.items()}
    return _closed(route, arms.claims | last, wanted, _tightest_tree(route, last["theorem"]))


def two_sided_closing(constant: Term | None) -> Closing:
    bound = relations(TWO_SIDED, lemmas(TWO_SIDED, "dsat")["all-diameters"].claim)[-1].right
    values = {"best_constant": bound.args[0], "constant": constant or bound.args[0]}
    point = {name: parse_term(value) for name, value in _TWO_SIDED_POINT.items()}
    claims = _filled(TWO_SIDED, ["two-sided-theorem"], values)
    return _closed(TWO_SIDED, claims, values["constant"], point)


def _closed(route: Route, claims: Claims, constant: Term, point: Point) -> Closing:
    """In form dsat, where the claim `constant` is tightest at this point."""
    statement = outline_of(route, claims).statement("constant", ())
    if found := _refutation(statement, [{name: point[name] for name in statement.variables}]):
        return Closing(_up_to(claims, "constant"), constant, None, found._replace(point=point))
    return Closing(claims, constant, _example(route, claims["theorem"], point))


def _as_lemma(arms: Closing) -> Closing:
    names = {"constant": "arms-constant", "theorem": "arms-theorem"}
    claims = [
        claim._replace(
            name=names.get(name, name),
            uses=tuple(each._replace(name=names.get(each.name, each.name)) for each in claim.uses),
            prose=claim.prose._replace(role="") if name == "theorem" else claim.prose,
        )
        for name, claim in arms.claims.items()
    ]
    return arms._replace(claims={claim.name: claim for claim in claims})


def _defined(route: Route, theorem: Assertion) -> dict[str, Term]:
    """The hypotheses that give a name its value, in order."""
    return {left.name: right for left, op, right in relations(route, *theorem.assume) if op == "="}


def _example(route: Route, theorem: Assertion, point: Point) -> Point:
    return {**point, "eps": _defined(route, theorem)["eps"].substitute(point), "rho": ZERO}


def _tightest_tree(route: Route, theorem: Assertion) -> Point:
    """Where `transfer` gives away least. Larger sizes of the same parity only give away more."""
    sizes = {name: value for name, value in _defined(route, theorem).items() if name != "eps"}
    points = []
    for states, actions in product((10, 11), repeat=2):
        point = {"S": number(states), "A": number(actions)}
        point["D"] = number(ceil(bounds(parse_term("20*log(S)/log(A)").substitute(point))[1]))
        for name, value in {**sizes, "T": parse_term("D*S*A")}.items():
            point[name] = parse_term(str(value_of(value.substitute(point))))
        points.append(point)
    return min(points, key=lambda point: bounds(parse_term("m/(S*A)").substitute(point)))
