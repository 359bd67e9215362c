"""Proofs that need no search."""

from math import prod
from random import Random

import pytest

import verify
from verify.kernel.checker import Checker, lines_of
from verify.kernel.limits import Budget
from verify.kernel.parser import parse_chain, parse_statement
from verify.kernel.theory import NO_THEORY
from verify.prover import plain
from verify.prover.direct.proving import direct_proof
from verify.prover.sparse import Sides, exponents, lone_place, unknown
from verify.prover.workspace import Clock

# name: the hypotheses, a claim, what makes it true and false, and a rule or fact of its proof
DIRECT = {
    "evident": (["x > 0"], "x^3/(1 + x) {} 0", ">", "<", "combine"),
    "evident-zero": (["abs(y) <= 0"], "abs(y) = {}", "0", "1", "combine"),
    "numbers": ([], "exp(1) < {}", "2.72", "2.71", "enclose"),
    "standard": ([], "abs(a - c) {} abs(a - b) + abs(b - c)", "<=", "<", "abs-triangle"),
    "powers": (["2 <= x <= y"], "(x - 1)^1.5 {} (y - 1)^1.5", "<=", ">=", "power-order"),
    "linear": (["x < 2*y", "y <= 3*z + 1"], "x < 6*z + {}", "2", "1.9", "combine"),
    "both-ways": (["x <= y", "y <= z", "z <= x"], "x = {}*z", "1", "2", "combine"),
    "products": (["a >= 2", "b >= 3"], "3*a + 2*b <= a*b + {}", "6", "5", "combine"),
    "squares": ([], "{}*x*y <= x^2 + 9*y^2", "6", "7", "combine"),
    "open-square": (["a, b > 0"], "(a + b)^4 <= {}*(a^4 + b^4)", "8", "7", "combine"),
    "divisors": (["a, b > 0"], "{}/(a + b) <= 4/a + 9/b", "25", "26", "combine"),
    "negative-divisor": (["x > 2", "a*(1 - x) <= 1"], "a {} 1/(1 - x)", ">=", "<=", "combine"),
    "nested-divisor": (["x > 0"], "1/(2 + 1/(1 + x)) > 1/{}", "3", "2.9", "combine"),
    "side-condition": (["x > y^2 + z", "z > 0"], "1/x <= {}/z", "1", "0.9", "combine"),
    "root-above": (["x^2 <= y"], "x {} sqrt(y)", "<=", "<", "square-order"),
    "root-below": (["-1 < x <= 1"], "sqrt(3 - x) < {}", "2", "1.9", "square-strict-order"),
    "two-roots": (["a, b > 0"], "sqrt(a) + sqrt(b) <= sqrt({}*(a + b))", "2", "1.9", "sqrt-square"),
    "contradiction": (["g > 0", "d >= 0", "d^2/2 <= g*d"], "d <= {}*g", "2", "1.9", "cases"),
    "square-of-zero": (["x^2 + 4*y^2 <= 4*x*y"], "x <= 2*y + {}", "0", "-1", "cases"),
    "bounds": (["abs(x - 1) <= 2"], "x >= {}", "-1", "0", "abs-above-negation"),
    "cases": (["0 <= u <= 4"], "abs(u - 1) <= {}", "3", "2", "cases"),
    "one-case": (["x < y", "y <= z"], "max(x, z)*w = {}*z*w", "1", "2", "max-right"),
    "value": (["a <= b"], "max(a, b) - min(a, b) = {}", "b - a", "a - b", "max-right"),
    "definition": (["t >= 1", "h = 2/(t + 1)", "g = h^2"], "g*t <= {}", "1", "0.9", "rewrite"),
    "identity": (["q, s > 0", "p = 2*q", "r = 3*s"], "p/r = {}*q/(3*s)", "2", "3", "rewrite"),
    "factor": (["a*b < 0", "b*c < 0", "c < 0"], "a^3 {} b*c^2", "<", ">", "combine"),
    "bracket": (["x*(u - v) > 0", "u < v", "y*x^2 > 0"], "x {} y", "<", ">", "combine"),
    "outweighing": (["x*y >= 1 + z^2", "x >= 0"], "y^3/x {} 0", ">", "<", "cases"),
    "vanishing": (["a*a + (b - 1)^2*(1 + a^2) <= 0"], "a + b = {}", "1", "2", "cases"),
    "odd-power": (["x^3*y >= 0", "y > 0"], "x + y {} 0", ">", "<", "cases"),
    "impossible-signs": (["u^2*y*z < 0", "y <= z", "u < x"], "z*u {} z*x", "<", ">", "cases"),
    "unknown-signs": (["a*b*c > 0", "c*d < 0", "a > 0"], "b/d {} a", "<", ">", "cases"),
}


def checked_proof(assume, claim, integers=()):
    step = direct_proof("step", parse_statement(integers, assume, [claim]), Clock())
    if step:
        Checker(NO_THEORY, Budget()).add(step)
    return step


@pytest.mark.parametrize("name", DIRECT)
def test_each_way_proves_its_claim_and_not_the_false_twin(name):
    assume, claim, true, false, way = DIRECT[name]
    rules = [line.rule for line in lines_of(checked_proof(assume, claim.format(true)).proof)]
    assert way in [getattr(rule, "name", type(rule).__name__.lower()) for rule in rules]
    assert checked_proof(assume, claim.format(false)) is None
    assert verify.inequality(claim.format(false), assume=assume).verdict == "refuted"


def test_a_strict_bound_on_an_integer_gains_one():
    assume = ["K > 2", "a >= K", "b >= K + 1"]
    assert checked_proof(assume, "a + b >= 7", ["K"])
    assert checked_proof(assume, "a + b >= 7") is None


def test_a_claim_that_may_be_undefined_gets_no_proof():
    assert checked_proof(["x >= 0"], "x/x >= 1") is None
    assert checked_proof(["x*y >= 0"], "(x/y)^2 >= 0") is None


def test_a_claim_that_expands_far_is_left_to_the_search():
    assert checked_proof([], "(a + b + c + d + f)^32 >= 0") is None
    assume, claim = ["a, b, c, d, f, g >= 0"], "sqrt(a + b + c + d + f + g)^32 >= a^16"
    assert checked_proof(assume, claim) is None
    assert verify.inequality(claim, assume=assume)


def test_long_coefficients_are_left_to_the_search():
    assert checked_proof(["x >= 1e50"], "x^2 >= x")
    assert checked_proof(["x >= 1e500"], "x^3 >= 1e500*x^2") is None
    assert verify.inequality("x^3 >= 1e500*x^2", assume=["x >= 1e500"])


def test_a_sign_that_was_learnt_in_vain_gets_no_line():
    step = checked_proof(["a*b < 0", "b*c < 0", "c < 0", "c*d > 0"], "a^3 < b*c^2")
    assert [str(line.claim) for line in step.proof] == ["b > 0", "a < 0", "a^3 < b*c^2"]


def test_a_failed_attempt_leaves_no_line():
    step = checked_proof(["x < y", "y < 0"], "1/(x - 1) < 0")
    assert [str(line.claim) for line in step.proof if line.claim.op == ">"] == []


def random_term(rng, depth):
    if not depth:
        return rng.choice(["x", "y", "z", "x", "y", "1", "2", "0", "1/2"])
    shapes = ["{} + {}", "{} - {}", "({})*({})", "({})/({})", "({})^2", "({})^(-1)", "-({})"]
    shapes += ["sqrt({})", "abs({})", "min({}, {})", "max({}, {})", "{}", "{}", "({})*({})"]
    return rng.choice(shapes).format(*[random_term(rng, rng.randrange(depth)) for _ in range(2)])


def random_relation(rng, depth):
    op = rng.choice(["<", "<=", ">", ">=", "<=", ">", "="])
    return f"{random_term(rng, depth)} {op} {random_term(rng, rng.randrange(depth))}"


def random_hypotheses(rng):
    """One point meets them all."""
    point = {name: plain.rational(rng.choice([-2, -1, 0, 1, 1, 2, 3])) for name in "xyz"}
    texts = [random_relation(rng, rng.choice([1, 2, 2, 3])) for _ in range(rng.randrange(9))]
    return [text for text in texts if plain.Tests(parse_chain(text)).hold(point)]


def test_the_kernel_accepts_every_direct_proof():
    """No search follows a direct proof, so one that the kernel refused would cost a verdict."""
    rng, found = Random(1), 0
    for _ in range(1_000):
        assume = random_hypotheses(rng)
        found += checked_proof(assume, random_relation(rng, 3), ["x"]) is not None
    assert found > 60


def test_packed_monomials_agree_with_their_exponents():
    rng = Random(2)
    for _ in range(500):
        powers = [rng.choice([0, 0, 1, -1, 2, -2, 3, 10**9]) for _ in range(4)]
        monomial = sum(power * unknown(place) for place, power in enumerate(powers))
        known = [rng.choice([(0, False), (1, False), (1, True), (-1, True)]) for _ in powers]
        sides, pairs = Sides(len(powers)), list(zip(powers, known, strict=True))
        for place, (side, strict) in enumerate(known):
            if side:
                sides.learn(place, side, strict)
        assert list(exponents(monomial)) == [each for each in enumerate(powers) if each[1]]
        assert (lone_place(monomial) is not None) == (sorted(powers) == [0, 0, 0, 1])
        assert sides.side(monomial) == prod(side for power, (side, _) in pairs if power % 2)
        assert sides.is_nonzero(monomial) == all(strict for power, (_, strict) in pairs if power)
        assert sides.is_defined(monomial) == all(s for power, (_, s) in pairs if power < 0)
        assert sides.is_natural(monomial) == (min(powers) >= 0)
        assert sides.occurring({monomial: 1}).bit_count() == sum(map(bool, powers))
