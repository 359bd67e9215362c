"""Random claims with sums, against loops over fractions that share no code with the product."""

import operator
import re
from fractions import Fraction as F
from itertools import product
from math import prod
from random import Random

import pytest

import verify

RELATIONS = {"<=": operator.le, "<": operator.lt, "=": operator.eq, ">=": operator.ge}
TERMS = ["k", "k**2", "1", "n - k", "1/(k**2 + 1)", "2**k", "a(k)", "a(k)**2", "k*a(k)"]
TERMS += ["a(k + 1) - a(k)", "a(n - k)"]
SIDES = ["0", "1", "n", "n**2", "n*(n + 1)/2", "2**n", "a(n) - a(0)", "a(n + 1) - a(1)", "n*a(n)"]
SEQUENCES = [
    lambda k: F(0),
    lambda k: F(1),
    lambda k: F(k == 1),
    lambda k: F(k % 2),
    lambda k: F(1, k * k + 1),
    lambda k: F(k * k, k * k + 1),
]


def fold(join, start, end, term):
    return F(join(term(F(k)) for k in range(int(start), int(end) + 1)))


def ranged(random):
    """In the grammar of claims, and in Python."""
    name, term = random.choice(["sum"] * 4 + ["prod"]), random.choice(TERMS)
    start, end = random.choice(["0", "1", "2"]), random.choice(["n", "n - 1", "n + 1"])
    return f"{name}(k = {start}..{end}, {term})", f"fold({name}, {start}, {end}, lambda k: {term})"


def evaluate(python, **names):
    exact = re.sub(r"\b\d+\b", r"F(\g<0>)", python)
    choose = {"if_": lambda test, then, otherwise: then if test else otherwise}
    return eval(exact, {"F": F, "fold": fold, "prod": prod, **choose, **names})


def sequence_of(text):
    python = re.sub(r"(?<![<>])=", "==", text).replace("if(", "if_(").replace("^", "**")
    # A formula may divide by 0 at an index that is an exception.
    python = re.sub(r"if_\(([^,]*), ([^,]*), ", r"(\2 if \1 else ", python)
    return lambda k: evaluate(python, k=F(k))


@pytest.mark.parametrize("seed", range(40))
def test_the_verdict_agrees_with_evaluation(seed):
    random = Random(seed)
    left, op, least = ranged(random), random.choice(list(RELATIONS)), random.choice([0, 1])
    right = ranged(random) if random.random() < 0.4 else (random.choice(SIDES),) * 2
    claim = f"{left[0]} {op} {right[0]}".replace("**", "^")
    sequences = ["a"] if "a(" in claim else []
    assume = [f"n >= {least}", *["for k >= -1: 0 <= a(k) <= 1" for _ in sequences]]
    result = verify.inequality(claim, assume=assume, integers=["n"], sequences=sequences, timeout=1)

    def holds(n, a):
        return RELATIONS[op](*(evaluate(side[1], n=F(n), a=a) for side in (left, right)))

    assert result.verdict != "error", result.message
    if result.verdict == "proved":
        assert all(holds(n, a) for n, a in product(range(least, 9), SEQUENCES)), claim
    elif result.verdict == "refuted":
        point = result.as_json()["counterexample"]
        a = sequence_of(point.get("a(k)", "0"))
        assert int(point["n"]) >= least
        assert all(0 <= a(k) <= 1 for k in range(-1, 50)), point
        assert not holds(int(point["n"]), a), (claim, point)
