"""Runs a route of the theorem, and words what it found."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..jao.closing import TREE_REGIME, Closing, arms_closing, dsat_closing, two_sided_closing
from ..jao.found import proof_texts
from ..jao.outlines import lemmas, outline_of
from ..jao.regime import Choice, Regime
from ..jao.routes import ROUTES, TWO_SIDED, Route
from ..jao.tuning import tuned
from ..kernel.checker import Checker
from ..kernel.errors import KernelError
from ..kernel.limits import MAX_CERTIFICATE_CHARACTERS, Budget
from ..kernel.parser import parse_term
from ..kernel.reader import read_certificate
from ..kernel.terms import ONE, Statement, Term
from ..outline.proving import Unproved, prove_outline
from ..outline.record import record_of
from ..prover.confirming import Counterexample
from ..prover.steps import Draft, searching
from ..prover.workspace import Clock, OutOfTime
from ..prover.writer import certificate_text
from ..result import Result
from ..values import Value, value_of
from .certificates import authors_steps, check_remembering, proved, step_of
from .refutations import failure, point_text

_REPORTED = ("S", "A", "D", "m", "delta", "T")
_KEYS = ("kind", "theory", "route", "form", *Regime._fields, "kappa", "constant")


def decide_theorem(name: str, asked: Mapping[str, Any], seconds: float) -> Result:
    route = ROUTES[asked["route"]]
    with searching():
        closing, parameters = _closing(route, asked)
        general, draft = lemmas(route, asked["form"]), Draft(Clock(seconds), route.theory)
        names, texts = list(closing.claims), list[str]()
        provable = {each: closing.claims[each] for each in names[: None if closing.example else -1]}
        with suppress(Unproved, OutOfTime, KernelError):
            texts += proof_texts(outline_of(route, general), draft).values()
            prove_outline(outline_of(route, provable), draft)
    found = {"constant": closing.constant, "kappa": parameters.get("kappa")}
    numbers = {key: value for key, value in found.items() if value}
    whole = outline_of(route, general | closing.claims)
    left = next((each for each in whole.claims if each not in draft.book), None)
    fields = {**asked, "constant": ONE, **numbers}  # a refuted claim may have no constant
    claim = {key: str(fields[key]) for key in _KEYS if key in fields}
    keys = claim | {"searched": asked["searched"]}
    if left is None:
        record = record_of(whole, "theorem", "theorem", whole.claims)
        text = certificate_text(keys, closing.example or {}, [*texts, *draft.steps], (), record)
        return proved(name, text, check_remembering(text))
    so_far = _so_far(name, certificate_text(keys, {}, [*texts, *draft.steps]), numbers)
    if closing.counterexample and left == names[-1]:
        return _refuted(so_far, left, whole.statement(left), closing.counterexample)
    steps = (*so_far.steps, step_of(left, whole.statement(left), "undecided"))
    return replace(so_far, steps=steps, message=f"step {left} was neither proved nor refuted")


def _closing(route: Route, asked: Mapping[str, Any]) -> tuple[Closing, Mapping[str, Term]]:
    """With the route's parameters."""
    if route is TWO_SIDED:
        return two_sided_closing(asked.get("constant")), {}
    on_tree = asked["form"] == "dsat"
    regime = TREE_REGIME if on_tree else Regime(*(asked[key] for key in Regime._fields))
    parameters = {name: parse_term(value) for name, value in route.parameters.items()}
    if "kappa" in asked:
        choice = Choice(route, {**parameters, "kappa": asked["kappa"]}, regime)
    else:
        choice = tuned(Choice(route, parameters, regime))
    close = dsat_closing if on_tree else arms_closing
    return close(choice, asked.get("constant")), choice.parameters


def _so_far(name: str, unfinished: str, numbers: Mapping[str, Term]) -> Result:
    """The steps before the one that fails, each checked by the kernel."""
    certificate = read_certificate(unfinished)
    checker = Checker(certificate.theory, Budget(MAX_CERTIFICATE_CHARACTERS))
    for step in certificate.steps:
        checker.add(step)
    used = {fact for step in certificate.steps for fact in checker.book[step.label].cited}
    cited = tuple(fact for fact in certificate.theory.cited if fact in used)
    values: dict[str, Value] = {key: value_of(each) for key, each in numbers.items()}
    return Result(name, "theorem", "undecided", values, authors_steps(certificate.steps), cited)


def _refuted(so_far: Result, label: str, statement: Statement, found: Counterexample) -> Result:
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
