"""The looks for a counterexample that come before any search for a proof."""

import subprocess
import sys
from fractions import Fraction as F
from itertools import pairwise

import numpy as np
import pytest

import verify
from tests.inequalities.oracle import confirms
from verify.kernel.parser import parse_statement, parse_term
from verify.prover import confirming
from verify.prover.confirming import Counterexample, Example, as_counterexample
from verify.prover.first_look import first_look, second_look, simplest
from verify.prover.plain import evaluator, rational
from verify.prover.scanning.floats import values
from verify.prover.scanning.limits import arranged
from verify.prover.scanning.short import cost, exactly
from verify.prover.steps import searching
from verify.prover.workspace import Clock


def statement(claim, assume="", integers=""):
    return parse_statement(integers.split(), assume.split(";") if assume else [], [claim])


def look(function, *arguments):
    with searching():
        return function(*arguments, Clock())


@pytest.mark.parametrize(
    "text",
    [
        "x - y + 2*x/y - (-x)",
        "x^y + sqrt(x) + (-y)^3 + pi",
        "log(x) + 3*log2(y) + exp(x)",
        "abs(x - y) + 3*min(x, y) + 7*max(x, y)",
        "floor(y) + 3*ceil(x)",
        "kl(x, 1/y) + kl(0, x)",
    ],
)
def test_floats_agree_with_exact_arithmetic(text):
    term = parse_term(text)
    exact = evaluator(term)({"x": rational(F(1, 4)), "y": rational(F(5, 2))})
    with np.errstate(all="ignore"):
        [found] = values(term, {"x": np.array([0.25]), "y": np.array([2.5])})
    assert found == pytest.approx(float(exact), rel=1e-13)


@pytest.mark.parametrize(
    ("assume", "limits"),
    [
        ("3 - 2*x <= 7", {-1: -2}),
        ("6/x < 2", {-1: 3}),
        ("x/4 + 1 <= 2", {1: 4}),
        ("(x - 1)^2 <= 9", {-1: -2, 1: 4}),
        ("x^(-3) >= 8", {1: 0.5}),
        ("sqrt(x + 1) >= 3", {-1: 8}),
        ("abs(x - 5) <= 2", {-1: 3, 1: 7}),
        ("max(x, 1) <= 2", {1: 2}),
        ("min(x, 1) <= 2", {}),
        ("exp(log(x)/2) <= 3", {1: 9}),
        ("x^2 - x <= 3", {}),
    ],
)
def test_a_hypothesis_gives_limits(assume, limits):
    [axis], tested = arranged(statement("x > 0", assume))
    assert {each.side: values(each.value, {}) for each in axis.moving} == pytest.approx(limits)
    assert len(tested) == 1


@pytest.mark.parametrize(
    ("assume", "last"),
    [
        ("x <= a + b*sqrt(x)", "a"),
        ("d = sqrt(T); e = d/T", "e"),
        ("e = 2/s; h <= 1/e + e*s", "h"),
    ],
)
def test_the_last_variable_is_one_that_its_hypotheses_can_be_solved_for(assume, last):
    assert arranged(statement("0 < 1", assume))[0][-1].name == last


def test_short_numbers_cost_less():
    ranked = [0, 1, 2, 1 / 3, 0.99, 0.123, 0.12345, 2**0.5]
    assert all(cost(one) < cost(other) for one, other in pairwise(ranked))


@pytest.mark.parametrize(("value", "text"), [(0.1 + 0.2, "3/10"), (-5 / 7, "-5/7"), (1e-9, "1e-9")])
def test_a_float_stands_for_a_short_number(value, text):
    assert str(exactly(value)[1]) == text


@pytest.mark.parametrize(
    "case",
    [
        ("x <= 1.98*a + b^2", "a >= 0; b >= 0; x >= 0; x <= a + b*sqrt(x)"),
        ("d - 0.99*d^2 <= 1/(t + 1)", "t >= 2; 0 <= d <= 1/t", "t"),
        ("abs(p*(1 - p) - q*(1 - q)) <= 0.99*abs(p - q)", "0 <= p <= 1; 0 <= q <= 1"),
        ("a*b*c <= 0.99", "a > 0; b > 0; c > 0; a*b + b*c + c*a = 3"),
        ("log(1 + x) <= 0.99*x", "x > 0"),
        ("n > 7", "n > m; m > 5", "n m"),
        ("sqrt(x - 1) >= 0", "x > 0"),
        ("1e30 + 1 <= 1e30",),
    ],
    ids=lambda case: case[0][:24],
)
def test_the_first_look_refutes(case):
    found = look(first_look, goal := statement(*case))
    assert isinstance(found, Counterexample) and confirms(goal, found.point)


@pytest.mark.parametrize(
    "case",
    [
        ("(x - 0.37)^2 + (y - 41)^2 >= 1e-2",),
        ("x = x <= x + (x - 617)^2 - 1",),
        ("log(x) <= 30", "x >= 1"),
        ("(n - 617)^2 > 1/2", "n >= 1", "n"),
        ("x > y", "x^2 - 74*x + y^2 - 106*y + 4177 <= 0"),
    ],
    ids=lambda case: case[0][:24],
)
def test_the_second_look_refutes_what_the_first_misses(case):
    goal = statement(*case)
    assert not isinstance(look(first_look, goal), Counterexample)
    found = look(second_look, goal)
    assert confirms(goal, found.point)
    assert all(len(str(term)) <= 15 for term in found.point.values())
    assert look(second_look, goal) == found


@pytest.mark.parametrize(
    "case",
    [
        ("x - x^2/2 < log(1 + x)", "x > 0"),
        ("exp(x) - exp(x)/2 > 0",),
        ("x*(sqrt(x^2 + 1) - x) >= 0.4", "x >= 1"),
    ],
    ids=["rounding", "overflow", "cancelling"],
)
def test_what_fails_only_in_floats_is_no_counterexample(case):
    assert isinstance(look(first_look, statement(*case)), Example)
    assert look(second_look, statement(*case)) is None


def test_a_large_float_is_not_taken_for_an_integer():
    found = look(first_look, statement("n > 0", "1e20 <= m <= 3e20; n = m/3", "n m"))
    assert evaluator(found.point["n"])({}).q == 1


def test_a_counterexample_that_floats_cannot_see_is_kept():
    goal = statement("x + 1e-40 <= x", "x > 1")
    found = look(as_counterexample, goal, {"x": parse_term("1.234567")})
    assert look(simplest, goal, found) == found
    assert verify.inequality("x + 1e-40 <= x", assume=["x > 1"]).verdict == "refuted"


def test_a_point_near_a_strict_limit_is_short():
    result = verify.inequality("sqrt(1 - g) + sqrt(p) >= 0.002", assume=["0 < g < 1", "p > 0"])
    assert all((value * 10**8).denominator == 1 for value in result.counterexample.values())


def test_exact_points_are_tried_where_floats_lose_the_difference():
    result = verify.inequality("kl(d, 1 - d) >= 1.01*log(1/(2.4*d))", assume=["0 < d < 1"])
    assert result.counterexample == {"d": F(1, 10**100)}


def test_the_ties_of_other_links_are_not_proved(monkeypatch):
    monkeypatch.delattr(confirming, "Draft")
    goal = statement("exp(log(x)/2) = sqrt(x) <= 1")
    found = look(as_counterexample, goal, {"x": parse_term("2")})
    assert found.violation.claim == goal.claims[1]


def test_the_sides_have_their_rational_parts_worked_out():
    result = verify.inequality("(x + 1)^2*sqrt(x + 1) <= sqrt(4*x)", assume=["x >= 1"])
    assert {side: str(value) for side, value in result.values.items()} == {
        "left": "4*sqrt(2)",
        "right": "2",
    }


def test_the_theorem_needs_no_numpy():
    program = "import sys, verify; verify.theorem(); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


def test_the_largest_floats_stand_for_numbers_too():
    assert exactly(1.2345678912345e308)[0] == 12345678912345 * 10**295


@pytest.mark.parametrize(
    ("claim", "assume", "kind"),
    [
        ("r*t < p - q", "p > 0; q*p < 0; q*r*s > 0; s > 0; t > 1", Example),
        ("c/b < c/a", "a < b; 0 < c; b > 0; a^2 > 0", Counterexample),
    ],
)
def test_the_first_look_tries_negative_factors(claim, assume, kind):
    assert isinstance(look(first_look, statement(claim, assume)), kind)
