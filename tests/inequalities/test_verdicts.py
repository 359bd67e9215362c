"""The prover on the stored cases, and on one claim of each kind that it has to get right."""

from fractions import Fraction as F
from pathlib import Path

import pytest

import verify
from tests.inequalities import oracle
from verify.kernel.checker import check

SLOW_MACHINE = 120
CASES = [
    case
    for path in sorted(Path(__file__).parent.glob("*.toml"))
    for case in oracle.read_cases(path)
]
STEPS = oracle.read_cases(Path(__file__).with_name("steps.toml"))
# True claims that the prover does not finish. It must still not refute them.
OPEN = {"entropy-root-bound"}


def decide(claim, *assume, **keys):
    return verify.inequality(claim, assume=list(assume), **{"timeout": SLOW_MACHINE, **keys})


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_stored_case(case):
    keys = {key: value for key, value in case.items() if key not in ("expect", "source")}
    if case["expect"] == "error":
        with pytest.raises(verify.InputError):
            verify.inequality(**keys, timeout=SLOW_MACHINE)
    elif case["name"] in OPEN:
        assert verify.inequality(**keys, timeout=1).verdict in ("undecided", case["expect"])
    else:
        result = verify.inequality(**keys, timeout=SLOW_MACHINE)
        assert result.verdict == case["expect"]
        if result and case in STEPS:  # a paper's step prints in little more than it took to type
            typed = len(case["claim"]) + sum(map(len, case.get("assume", [])))
            assert len(result.render("markdown")) <= min(900, 8 * typed)


def test_a_proof_comes_with_a_certificate_of_the_original_text():
    result = decide("√(x) ≤ (1 + x)/2", "x ≥ 0")
    assert check(result.certificate).certificate.claim["claim"] == "√(x) ≤ (1 + x)/2"


def test_the_failing_link_is_named_with_both_sides():
    result = decide("0 <= x^2 < x <= 1", "0 < x <= 1")
    assert (result.failed_step, result.counterexample) == ("link-2", {"x": 1})
    assert result.values == {"left": 1, "right": 1}


@pytest.mark.parametrize(
    ("claim", "assume", "point", "part"),
    [
        ("0*(1/(3*x - 1)) = 0", [], F(1, 3), "1/(3*x - 1)"),
        ("log(x) <= x", ["x >= 0"], 0, "log(x)"),
        ("kl(1/2, x) >= 0", ["0 < x <= 1"], 1, "kl(1/2, x)"),
        ("x^(-2/3) >= 1", ["0 <= x <= 1"], 0, "x^(-2/3)"),
    ],
)
def test_an_undefined_part_is_named(claim, assume, point, part):
    result = decide(claim, *assume)
    assert result.counterexample == {"x": point}
    assert f"{part} is undefined" in result.message


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("x > 0", ["log(x) <= 5"]),
        ("x*y <= 1/2", ["x^2 + y^2 = 1"]),
        ("x^4 = 4", ["x^2 = 2"]),
        ("x <= 9.6", ["x <= 2*log(x) + 5"]),
        ("sqrt(3 + 2*sqrt(2)) = 1 + sqrt(2)", []),
        ("log(8) = 3*log(2)", []),
        ("floor(log2(8)) = 3", []),
        ("e > 1", ["e = 2"]),
    ],
)
def test_proved(claim, assume):
    assert decide(claim, *assume).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("sqrt(2)*sqrt(2) < 2", []),
        ("x < 7/5", ["x^2 <= 2"]),
        ("(x^2 - 2)^2 > 0", []),
        ("log(x) < x/exp(1)", ["x > 0"]),
        ("x + y > 2*sqrt(x*y)", ["x > 0", "y > 0"]),
        ("log(x) <= 50", ["x >= 1"]),
        ("x^100 <= exp(x)", ["x >= 600"]),
    ],
)
def test_refuted_at_a_tie_or_far_out(claim, assume):
    assert decide(claim, *assume).verdict == "refuted"


@pytest.mark.parametrize(
    ("assume", "integers"),
    [
        (["x > 1", "x < 1"], []),
        (["x^2 < 0"], []),
        (["1 > 2"], []),
        (["x < 0", "log(x) > 0"], []),
        (["x > 1/0"], []),
        (["0 < x < 1"], ["x"]),
        (["2*x = 1"], ["x"]),
        (["exp(x) < 1 + x"], []),
    ],
)
def test_contradictory_hypotheses_are_an_error(assume, integers):
    with pytest.raises(verify.InputError, match=r"assume: .*(contradictory|no point)"):
        decide("x = x", *assume, integers=integers)


@pytest.mark.parametrize(
    ("claim", "assume", "key", "best"),
    [
        ("log(1 - x) + c*x >= 0", ["0 <= x <= 1/sqrt(2)"], "minimize", "1.73658"),
        ("kl(p, q) >= c*(p - q)^2", ["0 < p < 1", "0 < q < 1"], "maximize", "2"),
        ("log(T) <= c*sqrt(T)", ["T >= 1"], "minimize", "0.735759"),
        ("(1 + u)*log(1 + u) - u >= u^2/(2 + c*u)", ["u >= 0"], "minimize", "2/3"),
        ("x^2 > c", ["x >= 1"], "maximize", "0.999999"),
        ("exp(-x) <= 1 - x/2", ["0 <= x <= c"], "maximize", "1.593624"),
        ("x/(1 + x) <= c", ["x >= 0"], "minimize", "1"),
        ("c <= pi/10^9", [], "maximize", "3.14159e-9"),
    ],
)
def test_the_best_constant(claim, assume, key, best):
    result = decide(claim, *assume, **{key: "c"})
    assert result.values == {"c": F(best)}
    assert F(check(result.certificate).certificate.claim["value"]) == F(best)


@pytest.mark.parametrize(
    "claim", ["log(n) <= 0.735485*sqrt(n)", "(n - 40)*(n - 41) >= 0", "(3*n - 1000)^2 >= 1"]
)
def test_true_only_at_the_integers(claim):
    assert decide(claim, "n >= 1", integers="n").verdict == "proved"
    assert decide(claim, "n >= 1").verdict == "refuted"


def test_the_best_integer():
    assert decide("n^2 <= 50", "n > 0", integers="n", maximize="n").values == {"n": 7}


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"claim": "e^x > 0"}, r"exp\(1\)"),
        ({"claim": "x > 0", "integers": ["n"]}, "n occurs in neither"),
        ({"claim": "x > 0", "maximize": "x", "minimize": "x"}, "not both"),
        ({"claim": "c >= 0", "maximize": "c"}, "no limit on c"),
        ({"claim": "x > 0", "assume": ["x"]}, "assume: .*relation"),
        ({"claim": "((x + y + z)^30 + 1)^30 >= 0"}, "limit"),
    ],
)
def test_bad_input(keys, cause):
    with pytest.raises(verify.InputError, match=cause):
        verify.inequality(**keys)


def test_undecided_says_what_is_left_open():
    result = decide("0 <= x^2 <= x^2 + (-1)^n + 1", integers="n", timeout=2)
    assert (result.verdict, bool(result)) == ("undecided", False)
    assert result.message == "left open: x^2 <= x^2 + (-1)^n + 1"
