"""Runs a route of the theorem, and words what it found."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..argument import dsat
from ..argument.chain import ROUTES, Chain, arms_chain, dsat_chain, general_draft
from ..argument.regime import Regime, Setting
from ..argument.tuning import tuned
from ..kernel.checker import Checker
from ..kernel.errors import KernelError
from ..kernel.limits import MAX_CERTIFICATE_CHARACTERS, Budget
from ..kernel.model import CITED, JAO
from ..kernel.parser import parse_term
from ..kinds.theorem import DEFAULT_KAPPAS
from ..prover.steps import Draft, searching
from ..prover.witnesses import Counterexample
from ..prover.workspace import Clock, OutOfTime, Stuck
from ..prover.writer import certificate_text
from ..result import Result
from ..values import Value, value_of
from .certificates import proved, step_of
from .refutations import failure, point_text

_REPORTED = ("S", "A", "D", "m", "delta", "T")


def decide_theorem(name: str, asked: Mapping[str, Any], seconds: float) -> Result:
    with searching():
        setting = _setting(asked)
        chain = (dsat_chain if asked["form"] == "dsat" else arms_chain)(
            setting, asked.get("constant")
        )
        numbers = {"constant": chain.constant, "kappa": setting.parameters["kappa"]}
        values: dict[str, Value] = {key: value_of(each) for key, each in numbers.items() if each}
        draft = general_draft(asked["route"], Clock(seconds))
        try:
            for step in chain.steps if chain.example else chain.steps[:-1]:
                step.add_to(draft)
        except (Stuck, OutOfTime, KernelError):
            return _undecided(_so_far(name, draft, values), chain, step.label)
    if chain.counterexample:
        return _refuted(_so_far(name, draft, values), chain, chain.counterexample)
    if not chain.example:
        return _undecided(_so_far(name, draft, values), chain, chain.steps[-1].label)
    fields = {**asked, **numbers}
    order = ("kind", "route", "form", *Regime._fields, "kappa", "constant")
    claim = {key: str(fields[key]) for key in order if key in fields} | {
        "searched": asked["searched"]
    }
    return proved(name, certificate_text(claim, chain.example, draft.steps))


def _setting(asked: Mapping[str, Any]) -> Setting:
    route = ROUTES[asked["route"]]
    regime = (
        dsat.REGIME if asked["form"] == "dsat" else Regime(*(asked[key] for key in Regime._fields))
    )
    defaults = {"kappa": DEFAULT_KAPPAS[asked["route"]], **route.defaults}
    parameters = {name: parse_term(value) for name, value in defaults.items()}
    if "kappa" in asked:
        return Setting(route, {**parameters, "kappa": asked["kappa"]}, regime)
    return tuned(Setting(route, parameters, regime))


def _so_far(name: str, draft: Draft, values: Mapping[str, Value]) -> Result:
    """The steps before the one that fails, each checked by the kernel."""
    checker = Checker(JAO, Budget(MAX_CERTIFICATE_CHARACTERS))
    for step in draft.steps:
        checker.add(step)
    used = {fact for step in draft.steps for fact in checker.book[step.label].cited}
    steps = tuple(step_of(step.label, step.statement) for step in draft.steps)
    return Result(name, "theorem", "undecided", values, steps, tuple(f for f in CITED if f in used))


def _undecided(so_far: Result, chain: Chain, label: str) -> Result:
    statement = next(step.statement for step in chain.steps if step.label == label)
    steps = (*so_far.steps, step_of(label, statement, "undecided"))
    return replace(so_far, steps=steps, message=f"step {label} was neither proved nor refuted")


def _refuted(so_far: Result, chain: Chain, found: Counterexample) -> Result:
    label, statement, _ = chain.steps[-1]
    point: dict[str, Value] = {
        key: value_of(found.point[key]) for key in _REPORTED if key in found.point
    }
    where = point_text(point) + (", with u = sqrt(m/(delta*T))" if "u" in found.point else "")
    return replace(
        so_far,
        verdict="refuted",
        steps=(*so_far.steps, step_of(label, statement, "refuted")),
        failed_step=label,
        counterexample=point,
        message=f"step {label} fails at {where}: {failure(found)[1]}.\n"
        "This route does not give the claim; that does not make the theorem false.",
    )
