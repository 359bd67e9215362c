"""Examples and counterexamples: found in awkward regions, and simple to read."""

from fractions import Fraction as F

import pytest

import verify
from verify.kernel.parser import parse_statement, parse_term
from verify.prover.confirming import as_counterexample
from verify.prover.first_look import first_look, simplest
from verify.prover.polynomials import factored, quotient
from verify.prover.steps import searching
from verify.prover.workspace import Clock, OutOfTime


def decide(claim, *assume, **keys):
    return verify.inequality(claim, assume=list(assume), **{"timeout": 120, **keys})


def names(count):
    return [f"x{index}" for index in range(1, count + 1)]


@pytest.mark.parametrize(
    ("assume", "point"),
    [
        (["0 < x < 1", "y > x"], {"x": "1/2", "y": "1"}),
        (["a > 0", "b > 0", "2*a + 3*b = 11"], {"a": "4", "b": "1"}),
        (["eta = sqrt(K/T)", "T >= K >= 2"], {"K": "2", "T": "2", "eta": "1"}),
        (["eta = sqrt(2*K)", "K = 1"], {"K": "1", "eta": "sqrt(2*1)"}),
        (["T > 960", "T < 961"], {"T": "1921/2"}),
    ],
)
def test_a_first_look_finds_a_simple_example(assume, point):
    with searching():
        found = first_look(parse_statement([], assume, ["0 = 0"]), Clock())
    assert {name: str(term) for name, term in found.point.items()} == point


@pytest.mark.parametrize(
    ("claim", "assume", "integers", "point"),
    [
        ("x^2 >= x", [], [], {"x": F(1, 2)}),
        ("2^n >= n^2", ["n >= 0"], ["n"], {"n": 3}),
        ("log(x) <= 50", ["x >= 1"], [], {"x": 10**22}),
        ("(1 + eps)^n <= 2", ["0 < eps < 1/100", "n >= 1"], ["n"], {"eps": F(9, 1000), "n": 100}),
        ("(x - 0.37)^2 >= 1e-5", [], [], {"x": F(37, 100)}),
    ],
)
def test_the_counterexample_is_simple(claim, assume, integers, point):
    assert decide(claim, *assume, integers=integers).counterexample == point


def test_variables_shrink_together():
    statement = parse_statement(["n"], ["n >= 40", "eps > 0", "n*eps <= 0.35"], ["n*eps < 0.34"])
    far = {"n": parse_term("3465735902799727"), "eps": parse_term("1e-16")}
    with searching():
        found = simplest(statement, as_counterexample(statement, far, Clock()), Clock())
    assert found.point["n"].value <= 1000


@pytest.mark.parametrize(
    ("claim", "sides"),
    [
        ("pi <= 3.14159265358979", "3.14159265358979324, the right 3.14159265358979"),
        ("1 + 1e-50 <= 1", "1, the right 1e-50 less"),
    ],
)
def test_the_two_sides_are_seen_to_differ(claim, sides):
    assert decide(claim).message == f"claim fails: the left side is {sides}"


def test_what_is_too_large_to_prove_can_be_refuted():
    assert decide("(x + y + z)^500 <= 10^900").verdict == "refuted"


def test_a_goal_too_large_to_factor_gets_a_verdict():
    total, inverses = " + ".join(names(30)), " + ".join(f"1/{x}" for x in names(30))
    result = decide(f"{inverses} >= 900/({total})", *(f"{x} > 0" for x in names(30)), timeout=1)
    assert result.verdict in ("undecided", "proved")


def test_shared_arithmetic_stops_with_the_clock():
    with Clock(-1).running(), pytest.raises(OutOfTime):
        quotient(parse_term("(late + 1)*(late + 2)"))


def test_a_high_degree_is_factored_only_as_far_as_is_safe():
    scale, factors = factored(parse_term("-2*x*(x - y)^2*(x^60 + y^60 - 1)"))
    assert (abs(scale), sorted(power for _, power in factors)) == (2, [1, 1, 2])


@pytest.mark.parametrize(
    "assume",
    [
        ["x > 0", "x^1.9 = 7"],
        ["x^3 = -2"],
        ["x^5 = y", "y^3 = 7"],
        ["x^4 - 10*x^2 + 1 = 0"],
        ["x^2 + y^2 = 1", "x*y = 1/3"],
        ["x^2 + y^2 = 1", "x^2 - y^2 = 1/3"],
        ["a + b + c = 3", "a*b + b*c + c*a = 1"],
        ["max(x, y) = sqrt(2)", "x < y"],
        ["3 <= z <= 3", "(x + 2)^2 = z"],
        ["T > 34^2*A*log(T/delta)", "A >= 2", "0 < delta < 1"],
        ["T >= exp(exp(5))*log(T)", "T >= 3"],
        [f"{'*'.join(names(15))} = 1", f"{' + '.join(names(15))} = 20"],
    ],
    ids=lambda assume: assume[0][:24],
)
def test_an_awkward_region_gets_its_example(assume):
    assert decide("0 < 1", *assume).verdict == "proved"


def test_a_hypothesis_may_contradict_a_later_one():
    with pytest.raises(verify.InputError, match="contradictory"):
        decide("x > 0", "x*y = 1", "x = 0")


def test_the_zeroth_power_of_what_is_undefined_is_undefined():
    result = decide("(1 + 1/n)^n <= 3", "n >= 0", integers="n")
    assert result.counterexample == {"n": 0}


def test_a_contradiction_in_large_powers_of_a_sum():
    with pytest.raises(verify.InputError, match="contradictory"):
        decide("x > 0", "x > 0", "2 < y < 3", "x^40*(y - 2)^40 > x^40 + 1")
