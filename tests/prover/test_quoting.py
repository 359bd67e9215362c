"""A claim that is a standard fact is proved by naming it."""

import json

import pytest

import verify


@pytest.mark.parametrize(
    ("claim", "assume", "fact"),
    [
        ("abs(a - c) <= abs(a - b) + abs(b - c)", [], "abs-triangle"),
        ("sqrt(2*y) > sqrt(x)", ["0 <= x < y"], "sqrt-strict-order"),
        ("sqrt(a) + sqrt(4*b) >= sqrt(4*b + a)", ["a, b >= 0"], "sqrt-subadditive"),
        ("1 - t <= exp(-t)", [], "exp-tangent"),
        ("log(1 + t^2) <= t^2", [], "log-tangent"),
        ("kl(p, p + d) >= 2*d^2", ["0 < p < 1/2", "0 < d < 1/2"], "kl-above-square"),
    ],
)
def test_the_last_line_names_the_fact(claim, assume, fact):
    [step] = json.loads(verify.inequality(claim, assume=assume).certificate)["steps"]
    assert step["proof"][-1]["name"] == fact


def test_a_fact_whose_guard_is_false_leaves_the_claim_to_other_methods():
    assert verify.inequality("max(a, b) <= max(b, a + 1)")
    assert verify.inequality("floor(x) <= floor(y)", assume=["0 <= y <= x < 1"], timeout=60)
