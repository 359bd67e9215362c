"""Each exact method alone, on a claim that needs it and on a false twin. The kernel checks all."""

from fractions import Fraction as F
from functools import partial
from random import Random

import pytest
from flint import fmpq_poly

import verify
from tests.inequalities import oracle
from verify.kernel.checker import Checker, lines_of
from verify.kernel.limits import Budget
from verify.kernel.parser import parse_statement
from verify.kernel.theory import NO_THEORY
from verify.prover.isolating import complex_roots
from verify.prover.lemmas import lemma, statement_in
from verify.prover.nonlinear.denying import by_contraposing
from verify.prover.nonlinear.fitting import short_solution
from verify.prover.nonlinear.holder import by_holder
from verify.prover.nonlinear.methods import (
    approximately,
    exact_search,
    exhaustively,
    over_integers,
    quickly,
    thoroughly,
)
from verify.prover.nonlinear.reducing import by_factors
from verify.prover.nonlinear.symmetry import by_ordering, symmetry_of
from verify.prover.nonlinear.system import Allowance, Effort
from verify.prover.nonlinear.tangents import by_tangents
from verify.prover.nonlinear.translating import system_of
from verify.prover.nonlinear.unrooting import by_unrooting
from verify.prover.steps import Draft, searching
from verify.prover.workspace import Clock

POSITIVE = ["x > 0", "y > 0", "z > 0"]


def reduced(context, goal, effort=Effort.THOROUGH):
    system = system_of(context, goal, Allowance(10**6, Clock()), effort)
    return by_factors(system, goal, *system.ring.fraction(goal.gap))


def ordered(context, goal):
    return by_ordering(context, goal, symmetry_of(context, goal), reduced)


def tangents(context, goal, quotients=True):
    return by_tangents(context, goal, lambda *each: quickly(*each) or reduced(*each), quotients)


def holder(context, goal):
    return by_holder(context, goal, lambda *each: quickly(*each) or ordered(*each))


def unrooting(context, goal):
    return by_unrooting(context, goal, reduced)


squares = partial(reduced, effort=Effort.SQUARES)


def steps_by(method, assume, claim, integers=()):
    """The checked steps of the method's proof, or None if it finds none."""
    statement, draft = parse_statement(integers, assume, [claim]), Draft(Clock())
    with searching():
        context = draft.context(statement, exact_search)
        if (known := method(context, statement.claims[0])) is None:
            return None
        draft.add("claim", statement, context, [known])
    checker = Checker(NO_THEORY, Budget())
    for step in draft.steps:
        checker.add(step)
    return draft.steps


# The claim is true with the first number for {}, and false with the second.
TWINS = {
    "factors": (quickly, ["0 <= x <= 1"], "x^3 <= {}*x^2", "1", "0.99"),
    "closed-ends": (quickly, ["0 <= x <= 1"], "x*(1 - x) + {} > 0", "1/9", "0"),
    "cut-at-a-zero": (reduced, ["x >= 0"], "x^5 + {} >= 80*x", "128", "127.99"),
    "free-sign": (reduced, [], "x^6 - 3*x^3 + x + {} > 0", "1.2", "1.1"),
    "walls": (reduced, ["0 <= x <= 2", "0 <= y <= 1"], "x*y*(3 - x - y) <= {}", "1", "0.999"),
    "am-gm": (reduced, POSITIVE, "x^6 + y^3 + z^2*y >= {}*x^2*y*z", "0", "9"),
    "curved": (reduced, ["x^2 + y^2 <= 1"], "x*y^3 + x^3 <= {}", "1.2", "0.99"),
    "square": (quickly, ["z > 0"], "{}*x*y <= z*x^2 + 9*y^2/z", "6", "6.01"),
    "bound": (quickly, ["t >= 1", "h*(t + 1) <= 3"], "h*t/(t + 2) <= {}/(t + 2)", "3", "2.99"),
    "linear-equation": (quickly, ["x + 2*y = 4"], "x*y <= {}", "2", "1.99"),
    "vanishing-factor": (quickly, ["x + y = 3"], "(x + y)^3 <= {}", "27", "26"),
    "vanishing-square": (reduced, ["x^2 = 0"], "x >= {}", "0", "0.1"),
    "signed-equation": (reduced, ["x > 0", "y > 0", "x*y = x + y + 3"], "x + y >= {}", "6", "6.1"),
    "reciprocal": (reduced, ["x*y = 2"], "x^4 + 8*y^2 >= {}", "19", "19.1"),
    "homogenising": (reduced, ["x > 0", "y > 0", "x^3 + y^3 = 2"], "x*y^2 <= {}", "1.1", "1.05"),
    "ratios": (
        ordered,
        [*POSITIVE, "x*y*z = 8"],
        "(x^2 + 4)*(y^2 + 4)*(z^2 + 4) >= {}*(x + y + z) + 32",
        "80",
        "81",
    ),
    "square-root": (quickly, ["x >= 0"], "sqrt(4 + x) <= 2 + x/{}", "4", "4.01"),
    "either-sign": (reduced, ["y >= 0", "x^2 <= y"], "x^3 <= {}*y*sqrt(y)", "1", "0.9"),
    "cube-root": (reduced, ["x > 0"], "(8 + x)^(1/3) <= 2 + x/{}", "12", "12.1"),
    "pieces": (quickly, [], "max(x, y) - min(x, z) <= abs(x - y) + {}*abs(x - z)", "1", "0.9"),
    "nested-pieces": (
        quickly,
        [],
        "abs(max(min(x, z), 0) - max(min(y, z), 0)) <= {}*abs(x - y)",
        "1",
        "0.9",
    ),
    "three-roots": (
        quickly,
        ["x >= 0", "y >= 0"],
        "sqrt(4*x*y) + sqrt(x + y) <= sqrt(({} + 4*x)*(x + 2*y))",
        "1",
        "0.99",
    ),
    "root-solved-for": (
        quickly,
        [*POSITIVE, "x <= sqrt(2*x*y/z) + 1"],
        "x <= 2 + {}*y/z",
        "2",
        "1.9",
    ),
    "dependent-roots": (
        quickly,
        [*POSITIVE, "z = sqrt(x/y)"],
        "x/z + y*z <= {}*sqrt(x*y)",
        "2",
        "1.99",
    ),
    "root-of-a-number": (
        quickly,
        [*POSITIVE, "z = sqrt(2*x/y)"],
        "x/z + y*z <= {}*sqrt(x*y)",
        "2.13",
        "2.12",
    ),
    "mixed-degrees": (quickly, ["x >= 1"], "x^(2/3) + sqrt(x) <= {}*x^(3/4)", "2", "1.99"),
    "factors-that-vanish": (
        quickly,
        ["x >= 0", "y >= 0"],
        "sqrt(x*y) + sqrt(x) <= sqrt(x)*(sqrt(y) + {})",
        "1",
        "0.99",
    ),
    "quadratic-fact": (
        quickly,
        ["y >= 0", "z >= 0", "x^2 <= y*x + z^2"],
        "x <= {}*y + z",
        "1",
        "0.99",
    ),
    "scaling": (
        quickly,
        [*POSITIVE, "w >= 1"],
        "{}*x*y*z*w^2 <= x^3 + (y*z*w^2)^2/x + x*y*z*w^2",
        "3",
        "3.01",
    ),
    "derived-sign": (
        quickly,
        ["y > 0", "z > 0", "x*z >= y"],
        "sqrt(y/x) <= {}*sqrt(z)",
        "1",
        "0.99",
    ),
    "vanishes-early": (
        quickly,
        [*POSITIVE, "u = sqrt(x/(y*z))", "v = w*sqrt(y*x/z)"],
        "sqrt(x*z/y) >= {}*z*u",
        "1",
        "1.01",
    ),
    "roots-apart": (
        quickly,
        ["x >= 1", "y >= 1", "z >= 1"],
        "sqrt(x*y)*z + sqrt(y*z) + sqrt(x*z) <= {}*z*sqrt(x*y)",
        "3",
        "2.99",
    ),
    "between-ends": (
        quickly,
        ["-1 <= x <= 1", "z > 0", "-1 <= y*z <= 1", "w > 0"],
        "x*y*z*w <= {}*w",
        "1",
        "0.99",
    ),
    "unknowns-between": (
        quickly,
        [*POSITIVE, "x^2 <= v", "v <= w", "w <= y^2"],
        "x*z <= {}*y*z",
        "1",
        "0.99",
    ),
    "sizes": (
        quickly,
        ["abs(x - v) < 1/(abs(w) + 1)", "abs(y - w) < 1/(abs(v) + 1)"],
        "x*y - v*w < {}",
        "3",
        "1.9",
    ),
    "symmetric": (ordered, POSITIVE, "(x + y + z)^3 >= {}*x*y*z", "27", "27.01"),
    "long-sum-of-products": (
        reduced,
        ["w >= x", "x >= y", "y >= z", "z > 0", "w + x + y + z = 1"],
        "(w + 2*x + 3*y + 4*z)*(w^2 + x^2 + y^2 + z^2) <= {}",
        "1",
        "0.99",
    ),
    "cyclic": (ordered, POSITIVE, "x^3*y + y^3*z + z^3*x >= {}*x*y*z*(x + y + z)", "1", "1.01"),
    "tangent-lines": (
        partial(tangents, quotients=False),
        [*POSITIVE, "x + y + z = 3"],
        "sqrt(x + 3) + sqrt(y + 3) + sqrt(z + 3) <= {}",
        "6",
        "5.99",
    ),
    "tangents-of-any-sign": (
        partial(tangents, quotients=False),
        [],
        "sqrt(x^2 + (4 - y)^2) + sqrt(y^2 + (4 - z)^2) + sqrt(z^2 + (4 - x)^2) >= sqrt({})",
        "72",
        "73",
    ),
    "tangents-on-a-mixed-surface": (
        partial(tangents, quotients=False),
        [*POSITIVE, "x + y + z + x*y*z = 4"],
        "sqrt(x^2 + 3) + sqrt(y^2 + 3) + sqrt(z^2 + 3) >= {}",
        "6",
        "6.01",
    ),
    "irrational-tangents": (
        tangents,
        POSITIVE,
        "sqrt(x^2 + y^2) + sqrt(y^2 + z^2) + sqrt(z^2 + x^2) >= sqrt({})*(x + y + z)",
        "2",
        "2.01",
    ),
    "fitted-quotients": (
        tangents,
        POSITIVE,
        "x/sqrt(x^2 + 15*y*z) + y/sqrt(y^2 + 15*z*x) + z/sqrt(z^2 + 15*x*y) >= {}",
        "3/4",
        "0.76",
    ),
    "holder-from-below": (
        holder,
        POSITIVE,
        "sqrt(x/(y + 3*z)) + sqrt(y/(z + 3*x)) + sqrt(z/(x + 3*y)) >= {}",
        "1",
        "1.51",
    ),
    "holder-over-quotients": (
        holder,
        POSITIVE,
        "sqrt(x^2 + y*z)/(y + z) + sqrt(y^2 + z*x)/(z + x) + sqrt(z^2 + x*y)/(x + y) > {}",
        "3/2",
        "2.2",
    ),
    "holder-from-above": (
        holder,
        [*POSITIVE, "x + y + z = 3"],
        "(x^2*y)^(1/3) + (y^2*z)^(1/3) + (z^2*x)^(1/3) <= {}",
        "3",
        "2.99",
    ),
    "holder-on-both-sides": (
        holder,
        POSITIVE,
        "sqrt(x + y) + sqrt(y + z) + sqrt(z + x) >= sqrt({0}*x) + sqrt({0}*y) + sqrt({0}*z)",
        "1/2",
        "2.01",
    ),
    "holder-for-quotients": (
        holder,
        POSITIVE,
        "x/(y + 2*z) + y/(z + 2*x) + z/(x + 2*y) >= {}",
        "1",
        "1.01",
    ),
    "roots-of-products": (
        unrooting,
        ["x > 0", "y >= 0", "x + y <= 2"],
        "sqrt(x*y) + (x^2*y)^(1/3) <= {}*(x + y)",
        "1.1",
        "1",
    ),
    "contraposing": (
        partial(by_contraposing, prove=reduced),
        ["x > 0", "y > 0", "1/(1 + x^2) + 1/(1 + y^2) = 4/3"],
        "x*y <= {}",
        "1/2",
        "0.4",
    ),
    "few-values": (
        thoroughly,
        ["a + b = 3", "a*x + b*y = 4", "a*x^2 + b*y^2 = 6", "a*x^3 + b*y^3 = 10"],
        "a*x^4 + b*y^4 = {}",
        "18",
        "17",
    ),
    "values-of-one-sign": (
        thoroughly,
        [*POSITIVE, "x*y = 2", "y*z = 3", "z*x = 6"],
        "x*y*z = {}",
        "6",
        "-6",
    ),
    "double-root": (thoroughly, ["(x - y)^2 = 0"], "x^3 = {}*y^3", "1", "2"),
    "close-to-exp": (
        approximately,
        ["abs(x) <= 1/2"],
        "abs(exp(x)*(2 - x) - 2 - x) <= {}",
        "0.02692",
        "0.02691",
    ),
    "close-to-log": (
        approximately,
        ["1 <= x <= 4"],
        "x*log(x) <= (x^2 - 1)/2 - (x - 1)^3/{}",
        "14",
        "13.8",
    ),
    "close-to-pi": (approximately, [], "pi*x <= x^2 + {}", "2.46741", "2.46740"),
    "arithmetic-mean": (approximately, [*POSITIVE[:2], "x + y = 2"], "x^y*y^x <= {}", "1", "0.99"),
    "harmonic-mean": (approximately, [*POSITIVE[:2], "x + y = 1"], "x^x*y^y >= {}", "1/2", "0.51"),
    "fractional-power": (reduced, ["x > 0"], "3*x^(2/3) <= 2*x + {}", "1", "0.99"),
    "negative-fractional-power": (reduced, ["x > 0"], "2*x^(-3/2) + 3*x >= {}", "5", "5.01"),
    "capped-pieces": (quickly, ["abs(x) <= 1", "max(y, -y) <= 2"], "abs(x*y) <= {}", "2", "1.99"),
    "empty-cells": (reduced, ["x >= 1", "y >= 1", "x^3*y^2 <= 900"], "x + y <= {}", "32", "30.9"),
    "conjugate-zeros": (
        squares,
        ["x >= 0", "y >= 0"],
        "(x^2 - 2*x - 1)^2 + y^2 + y*(x^2 + {}*x - 1) >= 0",
        "-1",
        "-2.1",
    ),
    "irrational-zeros": (
        squares,
        [],
        "(x^2 - 2)^2 + (x*y^2 - y - 1)^2 + (y*x^2 - 2*y)^2 >= {}",
        "0",
        "0.01",
    ),
    "squares-on-a-ball": (
        squares,
        ["w^2 + x^2 + y^2 + z^2 <= 1"],
        "w*x + x*y + y*z + z*w*x <= {}",
        "1",
        "0.8",
    ),
}


@pytest.mark.parametrize("name", TWINS)
def test_a_method_proves_its_claim_and_not_the_twin(name):
    method, assume, claim, true, false = TWINS[name]
    assert steps_by(method, assume, claim.format(true))
    assert steps_by(method, assume, claim.format(false)) is None


@pytest.mark.parametrize(
    ("assume", "claim", "true", "false"),
    [
        (["m > 0", "n > 0", "m*n = 70"], "m + n >= {}", 17, 18),
        (["m >= 0", "n >= 0", "3*m + 5*n = 19"], "m*n = {}", 6, 5),
        (["m > 0", "n > 0", "m^2 = n^2 + 20"], "m <= {}", 6, 5),
        (["abs(m - n) > 0", "m^2 + n^2 <= 9"], "m*n <= {}", 2, 1),
    ],
)
def test_cuts_between_integers_prove_what_is_false_for_reals(assume, claim, true, false):
    assert steps_by(over_integers, assume, claim.format(true), "mn")
    assert steps_by(over_integers, assume, claim.format(false), "mn") is None
    assert steps_by(exhaustively, assume, claim.format(true)) is None


def test_a_case_in_which_a_derived_fact_plainly_fails():
    assume = ["y >= 1", "z > 0", "0 < g < 1", "w = min(sqrt((z + 1)^2*y*y), (1 - g)^3)"]
    assert steps_by(quickly, assume, "w^2 <= sqrt((z + 1)^2*y*y)*(1 - g)^3 + 8*(1 - g)^3")


def test_an_integer_that_is_positive_by_another_hypothesis_is_at_least_one():
    assume, claim = ["x > 0", "n*x >= 1"], "n^2*x >= n*x"
    assert steps_by(reduced, assume, claim, "n")
    assert steps_by(reduced, assume, claim) is None


def test_a_piece_that_its_bounds_cover_is_not_split():
    [step] = steps_by(
        quickly, ["h > 0"], "abs(min(h, max(0, x)) - min(h, max(0, y))) <= abs(x - y)"
    )
    assert len(list(lines_of(step.proof))) < 60


def test_bounds_on_absolute_values_need_no_cases():
    [step] = steps_by(quickly, [f"abs({name}) <= 1" for name in "xyz"], "x*y*z + x^2 <= 2")
    assert "abs-nonnegative" not in {
        getattr(line.rule, "name", "") for line in lines_of(step.proof)
    }


def test_a_side_condition_of_a_lemma_may_have_a_lemma():
    def by_order_alone(context, goal, depth):
        return ordered(context, goal._replace(op=">"))

    def in_a_lemma(context, goal):
        context.workspace.search = by_order_alone
        found = lemma(context.workspace, statement_in(context, goal), quickly)
        return found.used(context, goal, {})

    steps = steps_by(in_a_lemma, POSITIVE[:2], "1/(x^5 + y^5 + 1 - x^4*y - x*y^4)^2 >= 0")
    *inner, outer, _ = (step.label for step in steps)
    assert inner
    assert outer not in inner


def test_the_order_of_the_variables_is_argued_once():
    method, assume, claim, true, _ = TWINS["symmetric"]
    steps = steps_by(method, assume, claim.format(true))
    rules = [{type(line.rule).__name__ for line in lines_of(step.proof)} for step in steps]
    assert rules == [{"Combine"}, {"Cases", "Use"}, {"Cases", "Use"}]


@pytest.mark.parametrize(
    ("assume", "claim", "found"),
    [
        (POSITIVE, "x*y + y*z + z*x >= 0", (("x", "y", "z"), True)),
        (POSITIVE, "x/y + y/z + z/x >= 3", (("x", "y", "z"), False)),
        ([*POSITIVE, "z <= 1"], "x*y*z >= 0", (("x", "y"), True)),
        (["x >= y"], "x*y >= 0", None),
    ],
)
def test_a_symmetry_keeps_the_hypotheses_too(assume, claim, found):
    statement = parse_statement([], assume, [claim])
    assert symmetry_of(Draft(Clock()).context(statement), statement.claims[0]) == found


def test_the_harmonic_mean_of_many_variables():
    names = [f"x{k}" for k in range(9)]
    claim = " + ".join(f"1/{name}" for name in names) + f" >= 81/({' + '.join(names)})"
    result = verify.inequality(claim, assume=[f"{name} > 0" for name in names], timeout=120)
    assert result.verdict == "proved"
    assert len(result.certificate) < 8_000


def test_a_power_too_large_to_expand_is_given_up():
    names = "abcdfghk"
    assume = [f"x = {' + '.join(names)}", *(f"{name} >= 0" for name in names)]
    assert steps_by(quickly, assume, "x^30 >= a^30 + b^30") is None


def test_a_variable_that_the_search_has_set_aside_still_gets_a_value():
    def without_variables(context, goal):
        return quickly(context.changed([], variables=frozenset()), goal)

    assert steps_by(without_variables, [], "sqrt(1 + x^2) >= x")


def test_a_fitted_solution_is_short_and_meets_tight_conditions_exactly():
    rows = [[-1.0, 3.0, 0.0], [1.0, -3.0, 0.0], [-2.1, 0.0, 1.0], [2.9, 0.0, -1.0]]
    assert short_solution(rows, 1, lambda: None) == [1, F(1, 3), F(5, 2)]
    assert short_solution([*rows, [-1.0, 0.0, 0.0]], 1, lambda: None) is None


def test_every_proof_of_a_random_claim_checks_and_holds_at_points():
    rng, proved = Random(3), 0
    premises = ["x > 0", "y >= 0", "x <= 2", "x*y <= 1", "x + y = 2", "x^2 + y^2 = 2", "y > x"]
    pieces = ["1", "x", "y", "x*y", "x^2", "y^4", "abs(x - 1)", "sqrt(1 + x^2)", "1/(1 + y^2)"]
    for _ in range(25):
        assume = rng.sample(premises, 2)
        sides = [" + ".join(rng.sample(pieces, count)) for count in (1, 3)]
        claim = f" {rng.choice(['<', '<='])} ".join(sides)
        if steps_by(quickly, assume, claim) or steps_by(exhaustively, assume, claim):
            proved += 1
            statement = parse_statement([], assume, [claim])
            for x, y in [(1, 1), (2, 0), (F(1, 2), F(3, 2)), (F(1, 5), F(7, 5)), (-1, 3)]:
                assert oracle.status_at(statement, {"x": F(x), "y": F(y)}) != oracle.FAILS
    assert proved >= 8


def test_a_sample_too_small_for_a_fraction_is_left_out():
    from flint import arb, ctx

    from verify.prover.nonlinear.translating import _is_usable

    with ctx.workprec(200):
        assert _is_usable(arb(-100).exp()) and not _is_usable(arb(-(10**12)).exp())


def test_roots_that_are_far_apart_are_not_looked_for():
    assert len(complex_roots(fmpq_poly([-2, 0, 0, 1]))) == 3
    assert complex_roots(fmpq_poly([-(10**200), 1, 0, 1])) == []
