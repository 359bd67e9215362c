"""Puts a route's steps into one certificate, or finds the step that is false."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import count
from math import floor
from typing import NamedTuple

from ..kernel.algebra import Algebra
from ..kernel.errors import Rejected
from ..kernel.limits import Budget
from ..kernel.model import JAO
from ..kernel.points import Point, confirm_counterexample
from ..kernel.scope import Scope
from ..kernel.terms import ZERO, Relation, Term, number
from ..prover.steps import Draft
from ..prover.witnesses import Counterexample
from ..prover.workspace import Clock
from ..values import bounds
from . import direct, dsat, printed, regime, sharp
from .common import averaging
from .constant import constant_step
from .recursion import recursion_steps
from .regime import Setting
from .script import Lemma, term
from .tuning import least_value

ROUTES = {"direct": direct.ROUTE, "sharp": sharp.ROUTE, "printed": printed.ROUTE}
DECIMALS = 6
_FINER_DECIMALS = (9, 12, 20, 40)


class Chain(NamedTuple):
    """The steps that depend on the numbers, up to the theorem or to the first false one."""

    steps: Sequence[Lemma]
    constant: Term | None
    example: Point | None = None
    counterexample: Counterexample | None = None


@cache
def _general_draft(route: str) -> Draft:
    draft = Draft(Clock(), JAO)
    for step in [*recursion_steps(), *ROUTES[route].steps(), averaging, regime.scale]:
        step.add_to(draft)
    return draft


def general_draft(route: str, clock: Clock) -> Draft:
    """The steps that hold in every regime. They are found once in a process."""
    shared, draft = _general_draft(route), Draft(clock, JAO)
    draft.book.update(shared.book)
    draft.steps += shared.steps
    return draft


def rounded_down(value: Fraction, decimals: int = DECIMALS) -> Term:
    """A positive value keeps more decimals where these would leave nothing."""
    value += Fraction(1, 10**60)  # a least value that is itself short must not lose a unit
    places = next(each for each in count(decimals) if floor(value * 10**each) > 0)
    whole, digits = divmod(floor(value * 10**places), 10**places)
    return term(f"{whole}.{digits:0{places}}".rstrip("0").rstrip("."))


def _refutation(step: Lemma, points: Iterable[Point]) -> Counterexample | None:
    for point in points:
        with suppress(Rejected):
            constants = Scope(Algebra(Budget()))
            return Counterexample(point, confirm_counterexample(step.statement, point, constants))
    return None


def arms_chain(setting: Setting, constant: Term | None, prefix: str = "") -> Chain:
    steps = [regime.u_range(setting)]
    for step in regime.side_conditions(setting):
        steps.append(step)
        if found := _refutation(step, setting.regime.points(setting.regime.largest_u)):
            return Chain(steps, constant, counterexample=found)
    least, u = least_value(setting.formula, setting.regime)
    if constant is None and least > 0:
        constant = rounded_down(least)
    step = constant_step(f"{prefix}constant", setting, constant or ZERO)
    if constant is None:
        step = step._replace(statement=setting.statement(Relation(setting.formula, ">", ZERO)))
    steps += [regime.planting_step(setting), step]
    if (found := _refutation(step, setting.regime.points(u))) or constant is None:
        return Chain(steps, constant, counterexample=found)
    steps.append(regime.theorem_step(f"{prefix}theorem", step.label, setting, constant))
    point = next(setting.regime.points(setting.regime.largest_u))
    return Chain(steps, constant, _completed(setting, {k: point[k] for k in ("m", "delta", "T")}))


def dsat_chain(setting: Setting, constant: Term | None) -> Chain:
    least = least_value(setting.formula, setting.regime)[0]
    if least <= 0:
        return arms_chain(setting, None, "arms-")._replace(constant=constant)
    loss = bounds(term(f"sqrt({dsat.LOSS})"), 256)[1]
    wanted = constant or rounded_down(least / loss)
    options = [rounded_down(least, decimals) for decimals in (DECIMALS, *_FINER_DECIMALS)]
    enough = [each for each in options if bounds(each)[0] >= loss * bounds(wanted, 256)[1]]
    arms_constant = (enough or options)[0]
    arms = arms_chain(setting, arms_constant, "arms-")
    if arms.counterexample:
        return arms._replace(constant=constant)
    step, point = dsat.constant_step(arms_constant, wanted), dsat.tightest_point()
    steps = [*arms.steps, *dsat.STEPS, step]
    if found := _refutation(step, [point]):
        return Chain(steps, wanted, counterexample=found)
    last = dsat.theorem_step(setting.parameters["kappa"], wanted)
    return Chain([*steps, last], wanted, _completed(setting, point))


def _completed(setting: Setting, point: Point) -> Point:
    eps = term("kappa*sqrt(delta*m/T)").substitute({**point, **setting.parameters})
    return {**point, "eps": eps, "rho": number(0)}
