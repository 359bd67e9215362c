"""Claims with sums and sequences: the stored cases, their examples, and how a failure reads."""

import json
from fractions import Fraction as F
from pathlib import Path

import pytest

import verify
from tests.inequalities.oracle import read_cases

SLOW_MACHINE = 60
# True claims that the prover may not finish soon. They must still not be refuted.
SLOW = {"jao-tail", "jao-15", "dom-theorem9"}
HERE = Path(__file__).parent


def cases(*names):
    found = [case for name in names for case in read_cases(HERE / f"{name}.toml")]
    return pytest.mark.parametrize("case", found, ids=[case["name"] for case in found])


def decide(claim, *assume, timeout=SLOW_MACHINE, **keys):
    return verify.inequality(claim, assume=list(assume), timeout=timeout, **keys)


@cases("published", "traps")
def test_stored_case(case):
    keys = {key: value for key, value in case.items() if key != "expect"}
    if case["name"] in SLOW:
        assert verify.inequality(**keys, timeout=1).verdict in ("undecided", "proved")
    else:
        assert verify.inequality(**keys, timeout=SLOW_MACHINE).verdict == case["expect"]


@cases("satisfiable")
def test_hypotheses_get_an_example(case):
    result = verify.inequality("0 < 1", **case, timeout=SLOW_MACHINE)
    assert result, result.message
    given = {key.partition("(")[0] for key in json.loads(result.certificate)["example"]}
    assert given >= set(case["sequences"])


@pytest.mark.parametrize(
    ("assume", "impossible"),
    [
        (["for k >= 1: a(k) > 0", "a(n) <= 0"], "a(n) <= 0"),
        (["for 1 <= k <= n: a(k) >= 1", "sum(k = 1..n, a(k)) < n"], "sum(k = 1..n, a(k)) < n"),
        (["for k >= 0: a(k) > 1", "for k >= 3: a(k) < 0"], "for k >= 3: a(k) < 0"),
        (["for k >= 1: a(k) = k", "for k >= 1: a(k) <= 100"], "for k >= 1: a(k) <= 100"),
        (["n < 0"], "n < 0"),
    ],
)
def test_contradictory_hypotheses_are_an_error(assume, impossible):
    with pytest.raises(verify.InputError, match="contradictory") as error:
        decide("a(n)^2 >= 0", "n >= 1", *assume, integers=["n"], sequences=["a"])
    assert f"{impossible} is impossible" in str(error.value)


def test_the_least_failing_size_is_given():
    least = next(n for n in range(1, 200) if sum(F(1, k) for k in range(1, n + 1)) > F("5.2"))
    result = decide("sum(k = 1..n, 1/k) <= 5.2", "n >= 1", integers=["n"])
    assert result.counterexample == {"n": least}


def test_the_failing_index_and_link_are_named():
    recurrence = "for k >= 0: a(k + 1) = a(k)/2 + 2"
    result = decide("for k >= 0: 0 <= a(k) <= 3", "a(0) = 0", recurrence, sequences=["a"])
    assert result.message == (
        "link-2 fails at a(k) = 4 - 4*(1/2)^k, for k = 3: the left side is 3.5, the right 3"
    )
    shown = result.as_json()
    assert shown["counterexample"] == {"a(k)": "4 - 4*(1/2)^k"}
    assert (shown["failed_step"], shown["values"]["k"]["exact"]) == ("link-2", "3")


def test_a_table_is_read_out():
    result = decide("a(1) <= a(2)", "for k >= 0: 0 <= a(k) <= 1", "a(5) = 0", sequences=["a"])
    assert "at a(1) = 1, otherwise a(k) = 0:" in result.message


def test_a_divergent_series_is_named():
    result = decide("sum(k = 1..inf, 1/k) >= 0")
    assert result.message.endswith("sum(k = 1..inf, 1/k) is undefined: it does not converge")


def test_a_failure_on_a_few_terms_is_no_refutation():
    # Any start above 1 fails the claim, and none can go on for ever.
    assume = ["for k >= 0: a(k) <= 100", "for k >= 0: a(k + 1) = a(k)^3"]
    result = decide("a(0) <= 1", *assume, sequences=["a"], timeout=2)
    assert result.verdict != "refuted"


def test_best_values_with_sums_are_refused_with_a_way_out():
    with pytest.raises(verify.InputError, match="give c a value in assume"):
        decide("sum(k = 1..n, 1/k^2) <= c", "n >= 1", integers=["n"], minimize="c")
