import json
import random
from fractions import Fraction as F

import pytest

import verify
from tests.jao.formulas import FORMULAS, minimum, real
from verify.kernel.checker import check

SLOW_MACHINE = 300
WIDE = {"min_arms": 100, "max_delta": "1/10", "min_ratio": 100}
CORNER = {"m": 20, "delta": F(1, 3), "T": 960}


def theorem(**keys):
    return verify.theorem(timeout=SLOW_MACHINE, **keys)


@pytest.mark.parametrize(
    ("keys", "constant"),
    [
        ({}, "0.033132"),
        ({"route": "printed"}, "0.016101"),
        ({"route": "sharp"}, "0.117479"),
        ({"route": "last-arm"}, "0.167527"),
        ({"route": "two-sided"}, "0.178022"),
        ({"route": "last-arm", "kappa": "best"}, "0.167561"),
        ({"route": "last-arm", "form": "dsat"}, "0.035717"),
        ({"kappa": "best"}, "0.047209"),
        ({"route": "sharp", "kappa": "best"}, "0.117621"),
        ({"route": "sharp", "kappa": "best", **WIDE}, "0.176575"),
        ({"route": "sharp", "form": "dsat"}, "0.025046"),
        ({"route": "direct", "form": "dsat"}, "0.007063"),
        ({"route": "printed", "form": "dsat"}, "0.003432"),
    ],
)
def test_the_largest_constant(keys, constant):
    result = theorem(**keys)
    assert result.verdict == "proved"
    assert result.values["constant"] == F(constant)
    assert check(result.certificate).certificate.claim["constant"] == constant


@pytest.mark.parametrize(
    "keys",
    [
        {"constant": "0.033"},
        {"constant": "0.03313206249"},
        {"constant": "1/sqrt(1000)"},
        {"constant": "0.0472", "kappa": "best"},
        {"constant": "0.1176", "route": "sharp", "kappa": "best"},
        {"constant": "0.1765", "route": "sharp", "kappa": "best", **WIDE},
        {"constant": "0.0250467", "route": "sharp", "form": "dsat"},
        {"kappa": "sqrt(2)/5", "min_ratio": 7, "max_delta": "1/pi"},
        {"route": "sharp", "kappa": "sqrt(2)", "min_ratio": 2},
        {"route": "two-sided", "form": "dsat", "constant": "0.173"},
        {"route": "last-arm", "kappa": "sqrt(2)", "min_ratio": 7, "max_delta": "1/pi"},
        {"min_arms": "1e3000"},
        {"max_delta": "20/41"},  # 2 delta + eps reaches 1
    ],
)
def test_proved(keys):
    assert theorem(**keys).verdict == "proved"


@pytest.mark.parametrize(
    ("keys", "step", "point"),
    [
        ({"constant": "0.0332"}, "constant", CORNER),
        ({"constant": "0.0331320625"}, "constant", CORNER),
        ({"route": "printed", "constant": "0.0162"}, "constant", CORNER),
        ({"kappa": "0.425", "constant": "0.0473"}, "constant", CORNER),
        ({"route": "sharp", "constant": "0.1175"}, "constant", CORNER),
        ({"route": "sharp", "form": "dsat", "constant": "0.03"}, "constant", {"S": 11, "A": 10}),
        ({"route": "printed", "form": "dsat", "constant": "0.015"}, "constant", {"S": 11, "A": 10}),
        ({"route": "last-arm", "constant": "0.2"}, "constant", CORNER),
        ({"route": "two-sided", "constant": "0.2"}, "constant", {"S": 11, "A": 10, "m": 41}),
        ({"kappa": 1}, "constant", CORNER),
        ({"kappa": 2, "form": "dsat"}, "arms-constant", CORNER),
        ({"kappa": 5}, "eps-condition", CORNER),
        ({"max_delta": "0.49"}, "kl-condition", {"m": 20, "delta": F(49, 100), "T": 654}),
        ({"max_delta": 2, "kappa": "best"}, "kl-condition", {"delta": 2}),
        ({"route": "printed", "min_ratio": 9}, "ratio-condition", {"T": 540}),
        ({"route": "printed", "kappa": "0.3"}, "kappa-condition", CORNER),
    ],
)
def test_refuted_at_a_named_step_and_point(keys, step, point):
    result = theorem(**keys)
    assert (result.verdict, result.failed_step) == ("refuted", step)
    assert point.items() <= result.counterexample.items()
    assert "does not make the theorem false" in result.message
    assert [each.verdict for each in result.steps[-2:]] == ["proved", "refuted"]


@pytest.mark.parametrize("seed", range(24))
def test_a_random_regime_gets_the_minimum_of_its_formula(seed):
    draw, route = random.Random(seed), list(FORMULAS)[seed % len(FORMULAS)]
    most = {"direct": 60, "sharp": 150, "printed": 25, "last-arm": 160}[route]
    keys = {
        "kappa": F(draw.randint(5, most), 100),
        "min_arms": draw.choice([8, 13, 20, 75, 1000]),
        "max_delta": F(draw.randint(1, 33), 100),
        "min_ratio": F(draw.randint(48 if route == "printed" else 8, 400), 3),
    }
    least, result = minimum(route, **keys), theorem(route=route, **keys)
    if least <= 0:
        assert (result.verdict, result.failed_step) == ("refuted", "constant")
    else:
        assert least - 1e-6 < real(result.values["constant"]) <= least


def test_the_chain_has_every_equation_and_cites_only_its_facts():
    result = theorem()
    labels = {step.label for step in result.steps}
    assert labels >= {
        "closed-form",
        "d-recursion",
        "d-nonnegative",
        "telescoping",
        "34",
        "35",
        "36",
    }
    assert labels >= {
        "arm-count",
        "kl-bound",
        "lemma-13",
        "37",
        "cauchy-schwarz",
        "gain",
        "constant",
    }
    cited = ("one-step", "disjoint-arms", "divergence-decomposition", "pinsker", "stationary-gain")
    assert result.cited == cited
    assert "pinsker" not in theorem(route="sharp").cited
    assert "tree" in theorem(form="dsat").cited


@pytest.mark.parametrize("label", ["34", "35"])
def test_34_and_35_hold_for_any_eps_and_horizon(label):
    [step] = [each for each in json.loads(theorem().certificate)["steps"] if each["label"] == label]
    assert set(step["assume"]) - {"0 <= i < m"} == {
        "0 < delta < 1/2",
        "0 < eps <= delta",
        "0 <= rho <= 1",
        "T >= 0",
    }


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"form": "dsat", "min_arms": 20}, "min_arms: form dsat has a fixed regime"),
        ({"route": "two-sided", "kappa": 1}, "kappa: does not apply to route two-sided"),
        ({"route": "two-sided", "min_arms": 20}, "min_arms: does not apply to route two-sided"),
        ({"route": "two-sided", "form": "arms"}, "form: arms does not apply to route two-sided"),
        ({"constant": 0.033}, 'write "0.033"'),
        ({"constant": -1}, "constant: expected a positive number"),
        ({"min_arms": "5/2"}, "min_arms: expected an integer"),
        ({"min_ratio": "1/0"}, "min_ratio: 1/0 is undefined"),
        ({"route": "shrap"}, "did you mean 'sharp'"),
        ({"kapa": 1}, "did you mean 'kappa'"),
    ],
)
def test_bad_keys(keys, cause):
    with pytest.raises(verify.InputError, match=cause):
        verify.theorem(**keys)


def test_a_theorem_out_of_time_is_undecided():
    result = verify.theorem(timeout="1e-9")
    assert result.verdict == "undecided"
    assert not result
