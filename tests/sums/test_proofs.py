"""The search for proofs about sums, alone. The kernel reads each certificate that it writes."""

from functools import cache
from math import inf
from pathlib import Path

import pytest

from tests.inequalities.oracle import read_cases
from verify.kernel.checker import Checker, lines_of
from verify.kernel.goal import build_goal
from verify.kernel.limits import Budget
from verify.kernel.model import JAO
from verify.kernel.parser import parse_statement
from verify.kernel.reader import read_certificate
from verify.kernel.records import Use
from verify.prover.steps import Draft, searching
from verify.prover.sums import scalars
from verify.prover.sums.proving import Search, prove
from verify.prover.workspace import Clock
from verify.prover.writer import certificate_text

METHODS = {case["name"]: case for case in read_cases(Path(__file__).parent / "methods.toml")}


def asked_by(case):
    keys = {key: case.get(key, []) for key in ("claim", "assume", "integers", "sequences")}
    return {"kind": "inequality", **keys}


def checked(steps, theory):
    checker = Checker(theory, Budget(100_000))
    for step in steps:
        checker.add(step)
    return steps[-1]


@cache
def proof_of(name):
    case = METHODS[name]
    asked, draft = asked_by(case), Draft(Clock(60))
    with searching():
        assert prove(draft, "claim", build_goal(asked)) is None
    certificate = read_certificate(certificate_text(asked, {}, draft.steps))
    step = checked(certificate.steps, certificate.theory)
    assert step.statement == certificate.goal
    return step


def reasons(step):
    rules = [line.rule for line in lines_of(step.proof)]
    return {each.name if isinstance(each, Use) else type(each).__name__.lower() for each in rules}


@pytest.mark.parametrize("name", METHODS)
def test_method(name):
    proof_of(name)


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("contraction", "induction"),
        ("summed-descent", "sum-telescope"),
        ("inner-product", "sum-cauchy-schwarz"),
        ("rectangle", "swap"),
        ("shift", "sum-shift"),
        ("between-extremes", "member"),
        ("through-a-function", "summation"),
        ("in-logarithms", "sum-telescope"),
        ("cut-at-an-index", "sum-split"),
        ("log-then-termwise", "log-tangent"),
    ],
)
def test_the_proof_is_the_usual_one(name, reason):
    assert reason in reasons(proof_of(name))


def test_an_index_keeps_its_name():
    step = proof_of("summed-descent")
    sums = [p for line in step.proof for p in line.claim.gap.subterms() if p.op == "sum"]
    assert {each.name for each in sums} == {"t"}


@pytest.mark.parametrize("lemma", ["a(n) <= a(0)/2^n", "for j >= 0: a(j) <= a(0)/2^j"])
def test_an_earlier_step_is_used_at_other_values(lemma):
    given = ["for k >= 0: a(k + 1) <= a(k)/2"]
    integers, guards = ([], []) if lemma.startswith("for") else (["n"], ["n >= 0"])
    decay = parse_statement(integers, given + guards, [lemma], {}, ["a"])
    claim = "sum(k = 0..T, a(k)) <= 2*a(0)"
    total = parse_statement(["T"], [*given, "T >= 0", "a(0) >= 0"], [claim], {}, ["a"])
    draft = Draft(Clock(60))
    with searching():
        assert prove(draft, "decay", decay) is None
        assert prove(draft, "total", total, ["decay"]) is None
    assert "decay" in reasons(checked(draft.steps, draft.theory))


def test_the_facts_of_a_theory_are_used_and_its_rigid_names_kept():
    given = ["0 < eps <= delta < 1/2", "0 <= rho <= 1", "0 <= i < m", "T >= 0"]
    claim = "2*delta*sum(n < T, d(i, n)) + d(i, T) = eps*N(i)"
    statement = parse_statement(["i", "m", "T", "rho"], given, [claim], JAO.symbols)
    draft = Draft(Clock(60), JAO)
    with searching():
        assert prove(draft, "claim", statement, ["one-step", "difference", "plays"]) is None
    assert "one-step" in reasons(checked(draft.steps, JAO))


@pytest.mark.parametrize(
    ("assume", "claim", "part"),
    [
        (["for k >= 0: a(k + 1) <= a(k)/2"], "a(n) <= 1", "the base case n = 0"),
        (["a(0) = 0", "for k >= 0: a(k + 1) <= 2*a(k) + 1"], "a(n) <= n", "step from n to n + 1"),
        ([], "sum(j = 1..n, a(j)) <= sum(j = 1..n, a(j)^2)", "terms at j, a(j) <= a(j)^2"),
        ([], "sum(j = 1..n, sqrt(a(j))) >= 0", "in order to be defined"),
        (["for k >= 1: a(k) >= 0"], "sum(k = 1..inf, a(k)) >= a(n + 1)", "converges"),
    ],
)
def test_an_open_claim_names_the_part(assume, claim, part):
    statement = parse_statement(["n"], ["n >= 0", *assume], [claim], {}, ["a"])
    with searching():
        search = Search(Draft(Clock(60)), "claim", statement)
        assert not search.turn(0)
    assert part in search.left_open().left


def test_a_search_that_uses_up_its_effort_leaves_the_next_its_own(monkeypatch):
    """The exact methods ask the search for side conditions, and do not catch `OutOfEffort`."""
    asked = []

    def endless(context, goal, depth):
        context.workspace.exert(10**6)

    def with_a_side_condition(context, goal):
        asked.append(goal)
        context.workspace.exert()

    monkeypatch.setattr(scalars, "search", endless)
    monkeypatch.setattr(scalars, "thoroughly", with_a_side_condition)
    statement = parse_statement([], ["x > 0"], ["log(1 + x) <= x/sqrt(1 + x)"])
    with searching():
        search = Search(Draft(Clock(60)), "claim", statement)
        workspace = search.place.context.workspace
        workspace.search = endless
        assert not search.turn(1)
    assert statement.claims[0] in asked
    assert workspace.effort.left == inf
