"""Combinations of facts, and the exact linear programming beneath them."""

from random import Random

import pytest
from flint import fmpq

from verify.kernel.checker import Checker
from verify.kernel.limits import Budget
from verify.kernel.parser import parse_statement
from verify.kernel.theory import NO_THEORY
from verify.prover.linear import combination
from verify.prover.simplex import nonnegative_weights
from verify.prover.steps import Draft, searching
from verify.prover.workspace import Clock


def combines(assume, claim, degree):
    """Whether a combination is found. The kernel must then accept it."""
    statement, draft = parse_statement([], assume, [claim]), Draft(Clock())
    with searching():
        context = draft.context(statement)
        known = combination(context, statement.claims[0], context.hypotheses, degree)
        if known:
            draft.add("step", statement, context, [known])
            Checker(NO_THEORY, Budget()).add(draft.steps[0])
    return known is not None


@pytest.mark.parametrize(
    ("assume", "claim", "degree"),
    [
        ([" <= ".join(f"x{k}" for k in range(60))], "x0 <= x59", 1),
        (["x <= y", "y < z"], "x < z", 1),
        (["x <= y", "y <= x"], "x = y", 1),
        (["x = 2*y"], "x^2*z = 4*y^2*z", 1),
        (["x >= 0", "y >= 0", "x + y > 0"], "2*x + y > 0", 1),
        (["x > 0", "log(x) <= sqrt(x)", "sqrt(x) <= y"], "2*log(x) <= 2*y + 1", 1),
        (["x > 0", "a <= 1/(1 + x)", "1/(1 + x) <= b"], "a <= b", 1),
        (["x > 0", "a <= b*x", "b <= c", "c <= d"], "a <= d*x", 1),
        (["0 < u < v", "a <= b"], "a/v <= b/v", 1),
        (["x < 0", "a <= b"], "a*x >= b*x", 1),
        (["x > 2", "a*(1 - x) <= 1"], "a >= 1/(1 - x)", 1),
        (["0 < x <= y"], "x/(1 + x) <= y/(1 + y)", 1),
        (["a <= b", "c < d"], "a*d + b*c <= a*c + b*d", 2),
        ([], "6*x*y <= x^2 + 9*y^2", 2),
        ([], "x*y + y*z + z*x < 1 + x^2 + y^2 + z^2", 2),
        (["x > 0", "y > 0"], "x/y + y/x >= 2", 2),
        (["a <= 1", "b <= 1", "c <= 1"], "a + b + c + a*b*c <= 1 + a*b + b*c + c*a", 3),
    ],
)
def test_a_combination_is_found(assume, claim, degree):
    assert combines(assume, claim, degree)


@pytest.mark.parametrize(
    ("assume", "claim"),
    [
        (["x <= y", "y <= z"], "x < z"),
        (["a <= b"], "a*x <= b*x"),
        (["x >= 0", "a < b"], "a*x < b*x"),
        (["x >= 0", "a*x <= b*x"], "a <= b"),
        (["x <= y"], "x = y"),
        ([], "x^2 + y^2 > 2*x*y"),
    ],
)
def test_no_combination_gives_what_is_false(assume, claim):
    assert not combines(assume, claim, 3)


@pytest.mark.parametrize(("rows", "count"), [(4, 9), (25, 90)])
def test_weights_are_exact_in_small_and_large_problems(rows, count):
    rng = Random(rows)
    for _ in range(5):
        columns = [
            {row: fmpq(rng.choice([-3, -1, 2, 5]), 7) for row in range(rows)} for _ in range(count)
        ]
        target = {row: v for row in range(rows) if (v := columns[1][row] / 3 + columns[-1][row])}
        weights = nonnegative_weights(columns, target)
        assert min(weights.values()) > 0
        for row in range(rows):
            assert sum(w * columns[k][row] for k, w in weights.items()) == target.get(row, 0)


def test_a_target_outside_the_cone_has_no_weights():
    columns = [{"x": fmpq(1), "y": fmpq(1)}, {"x": fmpq(1), "y": fmpq(2)}]
    assert nonnegative_weights(columns, {"x": fmpq(1), "y": fmpq(3)}) is None
