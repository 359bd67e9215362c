"""Hypotheses that no point in closed form meets."""

import json

import pytest

import verify
from verify.kernel.parser import parse_term
from verify.prover.crossings import crossings
from verify.prover.steps import searching
from verify.render.style import Style

SOLVED = [
    "0.75 < x < 0.76; x^5 + x = 1",
    "y > 1; x*exp(x) = 1; y = 2*x",
    "q > 0.7; kl(1/2, q) = 1/10; 1/2 < q < 1",
    "p + q < 2; kl(p, q) = 1e-9; 0 < p < q < 1",
    "x < 2; 2^x + x = 5",
    "x < 1; x^5 + x = 1; y*exp(y) = x",
]


def decide_text(text, **keys):
    claim, *assume = text.split("; ")
    return verify.inequality(claim, assume=assume, timeout=60, **keys)


@pytest.mark.parametrize("text", SOLVED)
def test_the_example_is_a_root(text):
    assert json.loads(decide_text(text).certificate)["roots"]


def test_a_full_proof_says_where_the_root_is():
    text = decide_text(SOLVED[1]).render("text", Style("a", detail="full"))
    assert "a solution 0.567143 <= x <= 0.567144 of x*exp(x) = 1" in " ".join(text.split())


def test_a_counterexample_may_be_a_root():
    result = decide_text("y > 2; x*exp(x) = 1; y = 2*x")
    assert result.message == (
        "claim fails at x = a solution of x*exp(x) = 1 between 0.567143 and 0.567144, y = 2*x: "
        "the left side is in [1.134286, 1.134288], the right 2"
    )
    assert result.as_json()["values"]["left"]["decimal"] == "[1.134286, 1.134288]"


def test_an_integer_is_never_the_root():
    assert decide_text("x <= 1; x*exp(x) = T; T >= 1", integers=["T"]).counterexample["T"] == 3


def test_a_pole_is_no_crossing():
    with searching():
        found = crossings(parse_term("(x^2 - 2)/(x - 0.77)"), "x", {})
    assert [round(float(each), 9) for each in found] == [-1.414213562, 1.414213562]


def test_a_root_too_small_for_a_float_is_no_internal_error():
    keys = {"assume": ["max(1e200*y, x*sqrt(y)) = 1/1e200"], "timeout": 0.3}
    assert verify.inequality("min(8, x) >= 1", **keys).verdict in ("refuted", "undecided")
