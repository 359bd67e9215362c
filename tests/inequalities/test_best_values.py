"""Best values: each is found at any scale, and is called best only with a proof of that too."""

import json
from fractions import Fraction as F

import pytest

import verify
from verify.kernel.checker import check
from verify.kernel.parser import parse_statement, parse_term
from verify.optimality import LABEL, Aim, _limit, optimality_note

NOT_BEST = "the claim is proved for this value; a better one is not ruled out"


def best(claim, assume=(), key="maximize", **keys):
    return verify.inequality(claim, assume=list(assume), timeout=120, **{key: "c"}, **keys)


@pytest.mark.parametrize(
    ("claim", "assume", "key", "value"),
    [
        ("(c-1)*(c-2)*(c-3)*(c-4) <= 0", [], "maximize", "4"),
        ("(c-1)*(c-2)*(c-31.4)*(c-31.401) <= 0", [], "maximize", "31.401"),
        ("c <= 1e15", [], "maximize", "1e15"),
        ("c <= 10^400", [], "maximize", "1e400"),
        ("sqrt(1 - c) >= 0", [], "maximize", "1"),
        ("1/x > c", ["x > 0"], "maximize", "0"),
        ("x >= 0", ["0 <= c <= x <= 1"], "maximize", "1"),
        ("c*x*(1 - x) <= 1e-20", ["0 <= x <= 1"], "maximize", "4e-20"),
        ("eta*T <= 3*sqrt(T)", ["T >= 1", "eta = c/sqrt(T)"], "maximize", "3"),
        ("x*y <= c*(x^2 + y^2)", [], "minimize", "1/2"),
    ],
)
def test_the_exact_best(claim, assume, key, value):
    result = best(claim, assume, key)
    assert result.values == {"c": F(value)}
    assert result.message.startswith("this is the best value")


@pytest.mark.parametrize(
    ("claim", "assume", "key", "value", "limit"),
    [
        ("exp(-40) <= c", [], "minimize", "4.24836e-18", "below 4.24835e-18"),
        ("c <= exp(100)", [], "maximize", "2.68811e43", "above 2.68812e+43"),
        ("c <= 1e7*pi", [], "maximize", "31415926", "above 31415927"),
        ("c*(1 - c) >= 1/5", [], "maximize", "0.723606", "above 0.723607"),
        ("c*(1 - c) >= 1/5", [], "minimize", "0.276394", "below 0.276393"),
        ("c^5 - c <= 1", [], "maximize", "1.167303", "above 1.167304"),
        ("c*exp(-c/13) >= 4.78", [], "maximize", "13.419123", "above 13.419124"),
        ("1/(c - 3) <= 0", [], "maximize", "2.999999", "above 3"),
        ("c > 0", ["c < 1"], "maximize", "0.999999", "above 1"),
        ("exp(-x) <= 1 - x/2", ["0 < x < c"], "maximize", "1.593624", "above 1.593625"),
        ("log(x) <= x/10", ["x >= c"], "minimize", "35.771521", "below 35.77152"),
    ],
)
def test_best_to_the_last_digit(claim, assume, key, value, limit):
    result = best(claim, assume, key)
    assert result.values == {"c": F(value)}
    assert result.message == f"this is best to its last digit: every c {limit} is ruled out"


def test_integers():
    assert best("c <= 123456789", integers="c").values == {"c": 123456789}
    assert best("n^2 <= 50", ["0 <= n <= c"], integers="n").values == {"c": F("7.999999")}


def test_a_lone_irrational_value_stays_exact():
    assert str(best("c^2 = 2").values["c"]) == "sqrt(2)"


@pytest.mark.parametrize("claim", ["c^2 >= 1", "exp(c) >= 1"])
def test_no_limit(claim):
    with pytest.raises(verify.InputError, match="no limit on c: it holds for all c > 1"):
        best(claim)


def test_a_kept_certificate_reports_like_a_fresh_one(tmp_path):
    fresh, kept = (best("x + 1/x >= c", ["x > 0"], out=tmp_path, name="a") for _ in range(2))
    assert fresh == kept
    assert verify.check(tmp_path / "a.json").message == fresh.message != NOT_BEST


def note_of(certificate):
    return optimality_note(check(json.dumps(certificate)))


def test_a_certificate_says_no_more_than_its_steps_show():
    found = json.loads(best("c^2 <= 4").certificate)
    second_side = [step for step in found["steps"] if step["label"].startswith(LABEL)]
    assert note_of({**found, "steps": found["steps"][-1:]}) == NOT_BEST

    reversed_claim = {key.replace("max", "min"): value for key, value in found["claim"].items()}
    assert note_of({**found, "claim": reversed_claim}) == NOT_BEST

    lower = json.loads(best("c^2 <= 4", ["c <= 1"]).certificate)
    assert note_of({**lower, "steps": [*second_side, lower["steps"][-1]]}) == NOT_BEST


def limit_of(*steps, integers=()):
    claim = {"claim": "x >= c", "assume": ["x >= 1/2"], "maximize": "c", "value": "0"}
    claim |= {"kind": "inequality", "integers": list(integers)}
    statements = [parse_statement([], assume, claims) for assume, claims in steps]
    return _limit(Aim.of(claim), statements)


AT_ONE = ["1 >= 1/2", "1 < c"]


def test_ranges_that_join_up_give_a_limit():
    assert limit_of((["c > 1", "c <= 5"], AT_ONE), (["c > 5"], AT_ONE)) == parse_term("1")


@pytest.mark.parametrize(
    "steps",
    [
        pytest.param([(["c > 1", "c <= 5"], AT_ONE)], id="ends early"),
        pytest.param([(["c > 1", "c <= 5"], AT_ONE), (["c > 6"], AT_ONE)], id="a gap"),
        pytest.param([(["c > 1"], ["1 < c"])], id="a hypothesis is left out"),
        pytest.param([(["c > 0"], ["1 >= 1/2", "0 < c"])], id="two witnesses"),
        pytest.param([(["c > 1"], ["1 >= 1/2", "1 <= c"])], id="the claim may hold"),
    ],
)
def test_other_steps_give_none(steps):
    assert limit_of(*steps) is None


def test_the_witness_of_an_integer_is_an_integer():
    step = (["c > 1/2"], ["1/2 >= 1/2", "1/2 < c"])
    assert limit_of(step) == parse_term("1/2")
    assert limit_of(step, integers=["x"]) is None
