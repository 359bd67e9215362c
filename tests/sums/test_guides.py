"""What guides the search about sums, and what limits it."""

import pytest

from verify.kernel.checker import lines_of
from verify.kernel.parser import parse_statement
from verify.kernel.reader import read_certificate
from verify.prover.pruning import without_idle_lines
from verify.prover.steps import Draft, searching
from verify.prover.sums.models import models_of
from verify.prover.sums.proving import Search
from verify.prover.workspace import Allowance, Clock, OutOfEffort, OutOfTime

HALVING = ["n >= 1", "a(0) = 1", "for k >= 0: 0 <= a(k + 1) <= a(k)/2"]


def statement(*claims, assume=HALVING, sequences=("a",)):
    return parse_statement(["n"], assume, list(claims), {}, sequences)


@pytest.mark.parametrize(
    ("relation", "holds"),
    [
        ("2*a(1) <= a(0)", True),
        ("2*a(1) < a(0)", False),
        ("sum(k = 0..n, a(k)) <= 2", True),
        ("sum(k = 0..n, a(k)) <= 3/2", False),
    ],
)
def test_models_meet_the_hypotheses_and_tell_what_is_false(relation, holds):
    with searching():
        models = models_of(statement("sum(k = 0..n, a(k)) <= 2"), Clock())
        assert models.confirm(statement(relation).claims[0]) == holds


def test_definitions_that_lead_back_to_themselves_are_not_put_in():
    assume = ["n >= 1", "for k >= 1: a(k) = sum(j = 1..n, b(j))", "for k >= 1: b(k) = a(k)/n"]
    circular = statement("a(1) = a(n)", assume=assume, sequences=("a", "b"))
    with searching():
        assert Search(Draft(Clock(60)), "claim", circular).turn(0)


def test_an_idle_line_is_dropped_from_an_inner_block():
    text = """{"format": "jao-verify certificate", "version": 2, "example": {},
     "claim": {"kind": "inequality", "claim": "for k >= 1: k > 0", "assume": [], "integers": []},
     "steps": [{"label": "claim", "integers": [], "assume": [], "claims": ["for k >= 1: k > 0"],
      "proof": [{"label": "1", "claim": "for k >= 1: k > 0", "rule": "each", "fresh": "k", "each": [
       {"label": "2", "claim": "(k - 3)^2 >= 0", "rule": "combine", "products": [["(k - 3)^2"]]},
       {"label": "3", "claim": "k > 0", "rule": "combine", "products": [["1", "1.1"], ["1"]]}]}]}]}
    """
    [step] = read_certificate(text).steps
    pruned = without_idle_lines(step, step.statement.claims, Draft(Clock()))
    assert [line.label for line in lines_of(pruned.proof)] == ["1", "3"]


def test_an_inner_allowance_ends_quietly_and_is_charged_to_the_outer():
    effort, done = Allowance(OutOfEffort), []
    effort.left = 10
    with effort.at_most(4):
        effort.spend(5)
        done.append("too much")
    assert (effort.left, done) == (5, [])
    with pytest.raises(OutOfEffort), effort.at_most(8):
        effort.spend(6)


def test_work_stops_a_clock_that_has_time_left():
    outer = Clock().allowing(10)
    inner = outer.allowing(100)
    inner.work(10)
    with pytest.raises(OutOfTime):
        inner.work(1)
