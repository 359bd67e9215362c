"""Closed forms, compared with running the recurrence or the sum."""

import json
import sys
from fractions import Fraction as F
from math import prod

import pytest

import verify
from verify.kernel.goal import build_goal
from verify.kernel.parser import parse_term
from verify.kernel.terms import number
from verify.prover.sequences.closed_forms import conjectures
from verify.prover.workspace import Clock
from verify.values import value_of

REFERENCE = [
    "0 < delta <= 1/3",
    "W0(0) = rho",
    "for k >= 0: W0(k + 1) = delta + (1 - 2*delta)*W0(k)",
]
AT = {"delta": F(1, 5), "rho": F(1), "q": F(2, 3)}
FILE = """
[context]
sequences = ["a"]
assume = ["a(0) = 1"]

[[fact]]
name = "step"
claim = "for k >= 0: a(k + 1) = 2*a(k) + 1"

[[inequality]]
name = "form"
integers = ["n"]
assume = ["n >= 0"]
uses = ["step"]
solve = "a(n)"

[[inequality]]
name = "tenth"
uses = ["form"]
claim = "a(10) = 2047"
"""


def solve(target, *assume, **keys):
    keys = {"integers": ["n"], "timeout": 60, **keys}
    return verify.inequality(solve=target, assume=["n >= 1", *assume], **keys)


def reference(n):
    return AT["rho"] if n == 0 else AT["delta"] + (1 - 2 * AT["delta"]) * reference(n - 1)


def two_steps(n):
    return n if n < 2 else 3 * two_steps(n - 1) - 2 * two_steps(n - 2)


@pytest.mark.parametrize(
    ("target", "assume", "sequences", "direct"),
    [
        ("W0(n)", REFERENCE, ["W0"], reference),
        ("sum(k = 0..n - 1, W0(k))", REFERENCE, ["W0"], lambda n: sum(map(reference, range(n)))),
        (
            "sum(k = 1..n, k*q^k)",
            ["0 < q < 1"],
            [],
            lambda n: sum(k * AT["q"] ** k for k in range(1, n + 1)),
        ),
        (
            "prod(k = 2..n, 1 - 1/k^2)",
            [],
            [],
            lambda n: prod(1 - F(1, k * k) for k in range(2, n + 1)),
        ),
        (
            "a(n)",
            ["a(0) = 0", "a(1) = 1", "for k >= 0: a(k + 2) = 3*a(k + 1) - 2*a(k)"],
            ["a"],
            two_steps,
        ),
        (
            "a(n)",
            ["a(0) = 1", "for k >= 0: a(k + 1) = a(k)/(1 + a(k))"],
            ["a"],
            lambda n: F(1, n + 1),
        ),
    ],
)
def test_closed_form(target, assume, sequences, direct):
    result = solve(target, *assume, sequences=sequences)
    assert result, result.message
    form = parse_term(result.as_json()["values"]["closed_form"]["exact"])
    for n in range(1, 7):
        at = {name: number(value) for name, value in {**AT, "n": n}.items()}
        assert value_of(form.substitute(at)) == direct(n)


def test_a_closed_form_without_variables_is_a_number():
    assert verify.inequality(solve="sum(k = 0..inf, 1/3^k)").values == {"closed_form": F(3, 2)}


@pytest.mark.parametrize(
    ("target", "assume", "sequences"),
    [
        ("sum(k = 1..n, 1/k)", [], []),
        ("prod(k = 1..n, k)", [], []),
        ("a(n)", ["a(0) = 0", "for k >= 0: a(k + 1) = a(k)^2 + 1"], ["a"]),
        ("a(n)", ["for k >= 0: a(k + 1) = a(k)/2 + Q(k)"], ["a", "Q"]),
        ("a(n)", ["for k >= 0: a(k + 1) <= a(k)/2"], ["a"]),
        ("a(n)", ["a(0) = 1", "a(1) = 0", "for k >= 0: a(k + 2) = -a(k)"], ["a"]),
    ],
)
def test_none_is_said_plainly(target, assume, sequences):
    result = solve(target, *assume, sequences=sequences)
    assert (result.verdict, result.values) == ("undecided", {})
    assert result.message == f"no closed form was found for {target}"


def test_a_form_that_needs_a_hypothesis_is_not_returned():
    result = solve("sum(k = 0..n, q^k)", "q > 0")
    assert (result.verdict, result.values) == ("undecided", {})
    assert "needs a further hypothesis: it fails at n = 1, q = 1" in result.message


def test_sympy_is_stopped_by_the_clock():
    target, tracer = parse_term("sum(k = 1..n, k^2)"), sys.gettrace()
    asked = {"kind": "inequality", "claim": f"{target} = 0", "assume": [], "integers": ["n"]}
    assert conjectures(target, build_goal(asked), Clock())
    assert not conjectures(target, build_goal(asked), Clock(-1))
    assert sys.gettrace() is tracer


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"solve": "sum(k = 1..3, k)", "claim": "1 = 1"}, "give solve or claim, not both"),
        ({"solve": "x + 1"}, "solve: x \\+ 1 has no sequence, sum or product"),
        ({"solve": "sum(k = 1..3, k) = 6"}, "solve: "),
        ({}, "the key claim is missing"),
    ],
)
def test_bad_keys(keys, message):
    with pytest.raises(verify.InputError, match=message):
        verify.inequality(**keys)


def test_it_is_stored_and_used(cli, tmp_path):
    (tmp_path / "claims.toml").write_text(FILE)
    run = ("run", "claims.toml", "--out", "generated", "--timeout", 60)
    first, frozen = cli(*run, "--json"), cli(*run, "--json", "--frozen")
    assert (first.code, frozen.code) == (0, 0), first.out + frozen.out
    for each in (first, frozen):
        assert json.loads(each.out)["claims"][0]["values"]["closed_form"]["exact"] == "2*2^n - 1"
    (tmp_path / "claims.toml").write_text(FILE.replace('"a(n)"', '"a(n + 1)"'))
    assert "made for another claim" in cli(*run, "--frozen").out


def test_a_stored_equation_that_is_no_closed_form_is_drift(cli, tmp_path):
    shared = ("inequality", "--integers", "n", "--sequences", "a", "--out", "generated")
    assert cli(*shared, "a(n) = a(n) + 0").code == 0
    claims = '[[inequality]]\nname = "inequality"\nintegers = "n"\nsequences = "a"\nsolve = "a(n)"'
    (tmp_path / "claims.toml").write_text(claims)
    run = cli("run", "claims.toml", "--out", "generated", "--frozen")
    assert run.code != 0
    assert "made for another claim" in run.out + run.err
