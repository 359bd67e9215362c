"""The prover is untrusted, but its parts must agree with the kernel if it is to be of use."""

import json
from fractions import Fraction as F
from random import Random

import pytest

from tests.kernel.sampling import random_term
from verify.kernel.algebra import Algebra
from verify.kernel.checker import Checker
from verify.kernel.errors import KernelError
from verify.kernel.limits import Budget
from verify.kernel.parser import parse_chain, parse_statement, parse_term
from verify.kernel.records import Step
from verify.kernel.terms import Relation, Statement
from verify.kernel.theory import NO_THEORY
from verify.prover.known import using
from verify.prover.numeric import simplest_between
from verify.prover.polynomials import canonical, expanded, neatened, one_fraction, tidy
from verify.prover.solving import roots
from verify.prover.steps import Draft, searching
from verify.prover.tactics.intervals import branch_and_bound
from verify.prover.workspace import Clock, OutOfTime
from verify.prover.writer import steps_text


@pytest.fixture(autouse=True)
def _precision():
    with searching():
        yield


def context_of(*assume, integers=(), claim="0 = 0"):
    statement = parse_statement(integers, assume, [claim])
    return Draft(Clock()).context(statement)


@pytest.mark.parametrize("rewrite", [tidy, expanded, neatened, one_fraction])
def test_the_kernel_sees_no_change_in_a_tidied_term(rewrite):
    rng, compared = Random(1), 0
    for _ in range(300):
        term, algebra = random_term(rng, 3, ("sqrt", "log", "exp", "abs")), Algebra(Budget())
        try:
            algebra.form(term)
        except KernelError:
            continue
        assert algebra.equal(rewrite(term), term), term
        compared += 1
    assert compared > 200


def test_a_divisor_of_zero_is_refused_as_the_kernel_refuses_it():
    with pytest.raises(KernelError, match="a divisor is 0"):
        one_fraction(parse_term("x/(2*0)"))


def test_equal_functions_are_tidied_to_one_term():
    assert tidy(parse_term("log((x^2 - 1)/(x - 1))/2")) == tidy(parse_term("0.5*log(1 + x)"))


@pytest.mark.parametrize(
    ("term", "expected"),
    [("x^2 - y^2", {"y", "-y"}), ("log(x) - y", {"exp(y)"}), ("exp(x)*(2*x - 1)", {"1/2"})],
)
def test_roots(term, expected):
    assert set(map(str, roots(parse_term(term), "x"))) == expected


def test_samples_reach_a_region_that_is_one_point():
    samples = context_of("m >= 20", "0 < delta <= 1/3", "16*m <= delta*T", "T <= 960").samples
    assert samples.count
    assert samples.signs(parse_term("T - 960")) == {0}


def test_a_hypothesis_that_always_holds_does_not_narrow_the_samples():
    samples = context_of("x > 0", "1 + sqrt(x) > 0").samples
    assert samples.signs(parse_term("x - 1/2")) >= {-1, 1}


def test_samples_of_an_integer_are_integers():
    samples = context_of("5/2 < n < 7", integers=["n"]).samples
    assert {int(value.unique_fmpz()) for value in samples.columns["n"]} == {3, 4, 5, 6}


@pytest.mark.parametrize(
    ("ends", "simplest"),
    [
        (("0.33", "0.34"), "1/3"),
        (("0.4249", "0.4251"), "0.425"),
        (("-1", "2"), "0"),
        (("-18", "-25"), "-20"),
    ],
)
def test_the_simplest_number_between(ends, simplest):
    assert simplest_between(*map(F, ends)) == F(simplest)


def test_a_subdivision_into_boxes_checks():
    claim = "exp(x*y) + log(1 + x + y) - sqrt(2 + x*y^2)*exp(-x^2) - 1.9*x*y - 0.6*y >= -0.7"
    statement, draft = (
        parse_statement([], ["0 <= x <= 1", "0 <= y <= 1"], [claim]),
        Draft(Clock()),
    )
    context = draft.context(statement)
    [reduction] = branch_and_bound(context, statement.claims[0])
    draft.add("boxes", statement, context, [reduction.build([])])
    assert len(Checker(NO_THEORY, Budget()).add(draft.steps[0])) > 10


def test_a_side_condition_may_use_a_hypothesis_that_was_set_aside():
    statement = parse_statement([], ["x > 0", "y > x + 2"], ["log(y - 1) <= y - 2"])
    draft = Draft(Clock())
    whole = draft.context(statement)
    narrow = whole.changed([], variables=frozenset("y"))
    tangent = using(narrow, "log-tangent", {"x": parse_term("y - 1")}, (), statement.claims[0])
    draft.add("claim", statement, whole, [tangent])
    assert Checker(NO_THEORY, Budget()).add(draft.steps[0])


def test_a_search_stops_when_its_time_is_up():
    statement = parse_statement([], ["x > -1"], ["log(1 + x) <= x"])
    with pytest.raises(OutOfTime):
        Draft(Clock(-1)).context(statement).show(statement.claims[0])


def test_a_step_that_the_prover_states_gets_indices_that_can_be_read():
    total = canonical(parse_term("sum(k = 1..3, k)"))
    claim = Relation(total, "=", total)
    step = Step("lemma", Statement(frozenset(), (claim,), (claim,)), ())
    [written] = json.loads(f"[{steps_text([step])}]")
    for text in written["assume"] + written["claims"]:
        [read] = parse_chain(text)
        assert canonical(read.left) == total
