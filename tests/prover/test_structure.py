"""Each structural tactic alone: what it leaves to show, and that the kernel takes its proof."""

from functools import partial

import pytest

import verify
from verify.kernel.checker import Checker
from verify.kernel.limits import Budget
from verify.kernel.parser import parse_chain, parse_statement, parse_term
from verify.kernel.theory import NO_THEORY
from verify.prover.search import search
from verify.prover.steps import Draft, searching
from verify.prover.structure import (
    combining,
    consequences,
    definitions,
    factors,
    generalising,
    implicit,
    logarithms,
    pieces,
    positivity,
    products,
    replacing,
    summands,
)
from verify.prover.structure.ranges import distinct_edges
from verify.prover.structure.shapes import sides
from verify.prover.workspace import Clock

POSITIVE = "a > 0; b > 0; x > 0; y > 0"
SIZES = "S >= 1; A >= 2; T >= S*A; 0 < d < 1"

# tactic, hypotheses, claim, and a goal that it leaves (None if only signs are left)
CASES = [
    (positivity.nonzero, SIZES, "log(T/d) != 0", "0 < log(T/d)"),
    (positivity.by_signs, SIZES, "x^2*log(T/d) + S >= 0", "0 <= log(T/d)"),
    (positivity.by_ranges, "T >= 2; 0 < d < 1; T > 99*log(T/d)", "log(T) > 6", None),
    (products.cancel, POSITIVE + "; x <= y", "a*exp(x)/b <= a*exp(y)/b", "exp(x) <= exp(y)"),
    (products.turn_brackets, "0 < x < 1", "(x - 1)*exp(x) >= -1", "(1 - x)*exp(x) <= 1"),
    (products.clear_divisors, "x >= 1", "1/x + 1/exp(x) <= 2", "exp(x) + x <= 2*x*exp(x)"),
    (
        products.remove_roots,
        "0 <= x <= y",
        "sqrt(x*exp(x)) <= sqrt(y*exp(y))",
        "x*exp(x) <= y*exp(y)",
    ),
    (products.remove_roots, "x >= 1; y >= x", "x^(2/3) < 2*y*x^(-1/4)", "x^8 < 4096*y^12/x^3"),
    (products.remove_roots, POSITIVE, "sqrt(a/x)*x = sqrt(a*x)", None),
    (products.remove_lone_root, "x >= 0; y >= 0", "2*sqrt(x*y) <= x + y", "4*x*y <= (x + y)^2"),
    (products.merge_roots, POSITIVE, "log(sqrt(a/x)*sqrt(a*x)) <= a", "log(a) <= a"),
    (products.take_common_root, "x >= 1", "log(x)^2 <= 9*x^2", "log(x) <= 3*x"),
    (products.take_common_root, "x >= 1", "(1 + log(x))^2 <= 4*x", "1 + log(x) <= sqrt(4*x)"),
    (implicit.from_stated_end, "a >= 1; x >= a^2", "a*log(x) <= x", None),
    (implicit.from_stated_end, "y > 0; x >= y", "y*log(1 + x) <= x*log(1 + y)", None),
    (implicit.against_hypothesis, "a >= 1; x <= a*log(x)", "x <= a^2", None),
    (factors.by_factors, SIZES, "4*S^2*A*d < 2*T^2", None),
    (factors.by_factors, "x > 0; y >= 4*x^2; y <= 1", "2*x <= 1", None),
    (factors.by_factors, POSITIVE + "; y >= 3*sqrt(a*x)", "9*a*x <= y^2", None),
    (logarithms.merge_logarithms, SIZES, "log(S*T/d) <= 2*log(T/d)", "S*T/d <= T^2/d^2"),
    (logarithms.merge_logarithms, "x >= 3", "log(x) >= 1", "exp(1) <= x"),
    (logarithms.split_logarithms, "x >= 1", "log(4*x^3) <= 3*x", "2*log(2) + 3*log(x) <= 3*x"),
    (logarithms.relate_logarithms, "x >= 3", "log(8*x) <= 3*log(x)", "log(8) <= 2*log(x)"),
    (logarithms.take_logarithms, "d > 0; x >= log(1/d)", "exp(-x) <= d", "0 <= x + log(d)"),
    (logarithms.take_logarithms, "x >= 0", "3^x*2^(-x) >= 1", "x*log(2) <= x*log(3)"),
    (pieces.resolve_pieces, "x >= 1", "max(1, exp(x)) >= x", "x <= exp(x)"),
    (pieces.split_pieces, "x > 0", "abs(log(x)) <= x + 1/x", "abs(log(x)) <= x + 1/x"),
    (pieces.between_integers, "n <= exp(x)", "n <= floor(exp(x))", "n < floor(exp(x)) + 1"),
    (summands.distribute, "x >= 1", "x*(1 + log(x)) >= 1", "1 <= x + log(x)*x"),
    (
        summands.distribute_to_compare,
        "x >= 1",
        "x*(1 - log(x)) <= x^2 + x - 1",
        "1 <= x^2 + log(x)*x",
    ),
    (
        summands.term_by_term,
        "1 <= x <= y",
        "log(x) + sqrt(x) <= sqrt(y) + log(y)",
        "log(x) <= log(y)",
    ),
    (summands.by_shares, "x >= 1", "sqrt(x) + 2*x^(1/3) <= 3*x", "sqrt(x) <= x"),
    (replacing.by_stated_value, "x > 0; R <= log(x)", "exp(R) <= x", "exp(log(x)) <= x"),
    (replacing.by_worst_values, "0 < d <= 1; x > 0", "log(x*d) <= x", "log(x) <= x"),
    (
        replacing.by_known_bounds,
        "0 < x <= y",
        "ceil(x^3)/y <= ceil(y^3)/y",
        "ceil(x^3) <= ceil(y^3)",
    ),
    (replacing.by_estimates, "0 < x < 1; y >= 0", "(1 - x)^y <= exp(-x*y)", None),
    (replacing.round_constants, "x >= 0", "(sqrt(2) + pi)*x <= 5*x + x^2", None),
    (
        combining.by_transitivity,
        "x + y >= exp(-a); a <= 1",
        "x + y >= exp(-1)",
        "exp(-1) <= exp(-a)",
    ),
    (combining.from_hypotheses, "kl(x, y) <= a; a + b <= 1", "kl(x, y) + b <= 1", None),
    (partial(combining.with_facts, 1), SIZES, "log(S) + log(A) <= S*log(T)", None),
    (definitions.unfold, "x >= 1; y = 2*x", "log2(y) >= 1", "log(2*x)/log(2) >= 1"),
    (
        consequences.with_consequences,
        "x >= 0; y >= 1; x^2 <= y + x*log(y)",
        "x <= sqrt(y) + log(y)",
        None,
    ),
    (
        consequences.with_consequences,
        "0 < x < 1; 0 < y < 1; kl(x, y) <= a",
        "y <= x + sqrt(a/2)",
        None,
    ),
    (partial(generalising.by_algebra, 3, 100), "x >= 2", "2*log(x) <= 1 + log(x)^2", None),
]


def written(assume, claim):
    statement = parse_statement("n", assume.split(";"), [claim], {})
    draft = Draft(Clock(60))
    context = draft.context(statement)
    return draft, statement, context.changed(context.hypotheses, as_written=True)


@pytest.fixture(autouse=True)
def precision():
    with searching():
        yield


@pytest.mark.parametrize(("tactic", "assume", "claim", "left"), CASES, ids=[c[2] for c in CASES])
def test_tactic(tactic, assume, claim, left):
    draft, statement, context = written(assume, claim)
    reduction = next(tactic(context, statement.claims[0]))
    if left:
        wanted = sides(parse_chain(left, {})[0]).relation
        found = [sides(goal).relation for _, goal in reduction.subgoals]
        equal = context.scope.algebra.equal
        assert any(each.op == wanted.op and equal(each.gap, wanted.gap) for each in found), found
    proofs = [search(inner, goal, 6) for inner, goal in reduction.subgoals]
    assert all(proofs)
    draft.add("claim", statement, context, [reduction.build(proofs)])
    checker = Checker(NO_THEORY, Budget())
    for step in draft.steps:
        checker.add(step)


@pytest.mark.parametrize(
    ("tactic", "assume", "claim"),
    [
        (products.cancel, "x <= y", "a*x <= a*y"),
        (products.remove_roots, "x >= 0; y^2 >= x", "y <= sqrt(x)"),
        (factors.by_factors, SIZES, "S*A*A <= T"),
        (
            combining.by_transitivity,
            "x + y > 0; 0 < d < 1",
            "x*log(d) + y*log(d) + 9 >= -(x + y)/d",
        ),
        (replacing.by_worst_values, "0 < d <= 1; x > 0", "d*log(x) <= x*(1 - d) + x"),
        (summands.term_by_term, "x >= 0; y >= 0", "x + y*x <= 1 + x^2*y"),
    ],
)
def test_a_tactic_offers_nothing_that_a_sign_forbids(tactic, assume, claim):
    _, statement, context = written(assume, claim)
    assert not list(tactic(context, statement.claims[0]))


def test_a_range_improves_through_a_hypothesis_that_mentions_its_term_twice():
    _, _, context = written("n > 1; 0 < d < 1; n > 1000*log(n/d)", "n > 0")
    first, best = distinct_edges(context, parse_term("n"), -1)
    assert first.value == 2
    assert 9000 < best.value <= 9119


@pytest.mark.parametrize(
    ("claim", "kept"), [("L <= L^2", ["L >= 1"]), ("L >= log(T)", None), ("T >= 1", None)]
)
def test_a_definition_gives_way_to_its_range_only_if_the_claim_can_spare_it(claim, kept):
    _, statement, context = written("T >= 3; 0 < d < 1; L = log(2*T/d)", claim)
    with searching():
        named = definitions.keeping_names(context, statement.claims)
    about = named and [str(k.relation) for k in named.hypotheses if "L" in k.relation.variables]
    assert about == kept


def test_a_bound_on_kl_is_solved_for_its_second_argument():
    claim = "q <= p + sqrt(2*p*c) + 2*c"
    result = verify.inequality(claim, assume=["p, q in (0, 1)", "kl(p, q) <= c"], timeout=60)
    assert "kl-above-ratio" in result.certificate


def test_roots_are_compared_in_a_few_lines():
    claim = "sqrt(14*log(2*S*A*t/d)/n) <= sqrt(14*log(2*S*A*T/d)/n)"
    result = verify.inequality(claim, assume=["S, A, n >= 1", "1 <= t <= T", "0 < d < 1"])
    assert result.certificate.count('"rule"') <= 8


def test_an_open_claim_names_the_term_that_is_open():
    entropy = "-p*log(p) - (1 - p)*log(1 - p)"
    claim = f"x*sqrt({entropy}) <= x*sqrt(2*log(2)*sqrt(p*(1 - p)))"
    result = verify.inequality(claim, assume=["0 < p < 1", "x > 0"], timeout=2)
    assert result.verdict == "undecided"
    _, stop = result.message.split("The search stopped at ")
    assert "x" not in stop
    assert "log(1 - p)" in stop
