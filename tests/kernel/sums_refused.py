"""For each rule about sums, the false statements that it comes closest to proving."""

from tests.kernel.build import (
    certificate,
    combine,
    each,
    enclose,
    induction,
    instance,
    line,
    member,
    over,
    step,
    unfold,
    use,
    use_at,
)
from tests.kernel.sums_proved import DOUBLING, FACT, FOR_K, GROWTH, TRUE, at_point, proof

N = {"integers": "n"}
A = {"sequences": "a", "example": {"a(k)": "1"}}
NA = {**N, "sequences": "a", "example": {"n": "1", "a(k)": "1"}}
CONSTANT = {"f(k)": "1"}
NONZERO = step(combine("x^2 > 0", "x^2"), assume=["f(1/x) > 0"], sequences="f", label="nonzero")


def doubling(*assume):
    return proof(GROWTH, **{**DOUBLING, "assume": assume})


def rule(*lines, **keys):
    """The lines need not be ones that an author could claim."""
    return proof(*lines, TRUE, **keys)


# Each is well formed, and Coq refuses it too.
FALSE = {
    "a hypothesis that stops one index short": (
        doubling("n >= 1", "N(1) >= 2", "for 1 <= k <= n - 2: N(k + 1) >= N(k) + 2"),
        "h3 is used outside its range: t <= n - 2",
    ),
    "a false base case": (
        doubling("n >= 1", "N(1) >= 1", DOUBLING["assume"][2]),
        "do not add up to the gap of N(1) >= 2",
    ),
    "below the start of an induction": (
        doubling("n >= 0", *DOUBLING["assume"][1:]),
        "induction starts at 1: n >= 1",
    ),
    "an induction from a fraction": (
        proof(induction("n = n", [TRUE], [TRUE], start="1/2"), assume=["n >= 1"], **N),
        "1/2 is not known to be an integer",
    ),
    "an induction whose base is undefined": (
        proof(induction("n/n = 1", [TRUE], [TRUE]), assume=["n >= 0"], **N),
        "may be undefined",
    ),
    "telescoping a reversed range": (
        proof(use_at("sum(k = 1..n, 1) = n", "sum-telescope", {"f(k)": "k"}, a="1", b="n"), **N),
        "outside its guards: 1 <= n + 1",
    ),
    "telescoping across a pole": (
        proof(
            use_at(
                "sum(k = -2..1, 1/(k + 1) - 1/k) = 1",
                "sum-telescope",
                {"f(k)": "1/k"},
                a="-2",
                b="1",
            )
        ),
        "may be undefined",
    ),
    "a strict sum over an empty range": (
        proof(over("sum(k = 1..n, 1) > 0", combine("1 > 0", "1")), assume=["n >= 0"], **N),
        "cannot give >: 1 <= n",
    ),
    "counting a reversed range": (
        proof(over("sum(k = 1..n, 1) = n", TRUE), **N),
        "the number of terms may be negative",
    ),
    "summing from a fraction": (
        proof(over("0 = 0", TRUE, start="1/2", end="2")),
        "1/2 is not known to be an integer",
    ),
    "summing to an undefined end": (
        proof(over("0 = 0", TRUE, end="floor(1/0)")),
        "may be undefined",
    ),
    "summing a difference": (
        rule(over("sum(k = 1..2, 3 - 2*k) != 0", TRUE, end="2")),
        "cannot give !=",
    ),
    "a hidden variable for its index": (
        proof(combine("sum(k = 1..n, k) = sum(j = 1..n, k)"), integers="k n"),
        "do not add up",
    ),
    "a hypothesis on a hidden variable": (
        proof(combine("0*sum(k = 0..2, 1/k) = 0"), assume=["k >= 1"], integers="k"),
        "for 0 <= k1 <= 2: 1/k1 = 1/k1 is not established",
    ),
    "a sequence that would be captured": (
        proof(
            use_at(
                "sum(k = 1..2, k) = k + sum(k = 2..2, k)", "sum-first", {"f(i)": "k"}, a="1", b="2"
            ),
            integers="k",
        ),
        "is needed",
    ),
    "a sequence that drops an undefined argument": (
        proof(use_at("0^2 > 0", "nonzero", CONSTANT, x="0"), before=[NONZERO]),
        "may be undefined",
    ),
    "an example that drops an undefined argument": (
        at_point({"a(k)": "1", "x": "0"}, "a(floor(1/x)) > 0", sequences="a"),
        "it divides by 0",
    ),
    "a body that a shorter range defines": (
        proof(combine("0*sum(k = 0..n, sqrt(a(k))) = 0"), assume=[f"{FOR_K} a(k) >= 0"], **NA),
        "may be undefined",
    ),
    "a real index for an integer": (
        rule(
            combine("0*iterate(y = 1/2, 1, sqrt(y^2 - y)) = 0"),
            assume=["for k: k^2 - k >= 0"],
        ),
        "may be undefined",
    ),
    "a divergent series": (
        proof(combine("sum(k = 1..inf, 1/k) = sum(k = 1..inf, 1/k)")),
        "converges(k = 1..inf, 1/k) > 0 is not established",
    ),
    "a geometric series at 1": (
        rule(use("converges(k = 0..inf, 1^k) > 0", "converges-geometric", a="0", x="1")),
        "outside its guards: 1 < 1",
    ),
    "a power that may be a fraction": (
        proof(combine("0*sum(k = 1..2^n, k) = 0"), **N),
        "2^n = floor(2^n) is not established",
    ),
    "an empty minimum": (proof(member("1 >= min(k = 1..n, k)", "1"), **N), "1 <= n is not"),
    "an undefined position": (
        proof(member("1 <= max(k = 1..2, 1)", "1 + 0*floor(1/0)")),
        "may be undefined",
    ),
    "an instance between two indices": (
        proof(instance("(1/2)^2 >= 1/2", "h1", "1/2"), assume=["for 0 <= k <= 1: k^2 >= k"]),
        "1/2 is not known to be an integer",
    ),
    "an undefined instance": (
        proof(instance("a(0) > 0", "h1", "floor(1/0)"), assume=["for k: a(k) > 0"], **A),
        "may be undefined",
    ),
    "an instance of a plain fact": (
        proof(instance("x > 0", "h1", "1"), assume=["x > 0"]),
        "does not start with for",
    ),
    "another instance": (
        proof(instance("a(2) > 0", "h1", "1"), assume=["for 1 <= k <= 1: a(k) > 0"], **A),
        "is needed",
    ),
    "a need of a body": (
        proof(line("x > 0", "needed", of="h1"), assume=["sum(k = 1..0, log(x)) = 0"]),
        "h1 does not need x > 0",
    ),
    "generalising a fixed name": (
        proof(each("for k: k > 0", combine("x > 0", ["1", "h1"]), fresh="x"), assume=["x > 0"]),
        "x is not fresh",
    ),
    "an integer's property of a real": (
        proof(each("for real y > 0: y >= 1", use("1 <= t", "integer-gap", j="0", n="t"))),
        "t is not known to be an integer",
    ),
    "an undefined range": (
        proof(each("for k >= 1/x: k = k", TRUE)),
        "may be undefined",
    ),
    "a claim with an undefined range": (
        proof(combine("for k >= x/x: k > 0", ["1", "h1"]), assume=["for k >= 1: k > 0"]),
        "x != 0 is not established",
    ),
    "a body that cancels its pole": (
        proof(combine("sum(k = 1..2, k*x/x) = sum(k = 1..2, k)")),
        "x != 0 is not established",
    ),
    "a wider range": (
        proof(
            combine("for 0 <= k <= 2: a(k) > 0", ["1", "h1"]),
            assume=["for 1 <= k <= 2: a(k) > 0"],
            **A,
        ),
        "do not add up",
    ),
    "a branch that may not be taken": (
        rule(unfold("if(x > 0, 1, 0) = 1"), assume=["x >= 0"]),
        "the branch is unknown",
    ),
    "an undefined branch": (
        rule(combine("0*if(x >= 0, 1/x, 1) = 0"), assume=["x < 2"]),
        "may be undefined",
    ),
    "unfolding an undefined branch": (
        rule(unfold("0 = 0", "if(1 > 0, 1/0, 1)")),
        "may be undefined",
    ),
    "a claim that first fails at 100": (
        proof(enclose("sum(k = 1..100, 1/k) < 5.18")),
        "interval arithmetic does not give",
    ),
    "an example that fails at its last index": (
        at_point({"n": "3", "a(k)": "3 - k"}, f"{FOR_K} a(k) > 0", sequences="a", **N),
        "not shown to meet the hypothesis",
    ),
    "a few terms of an unbounded range": (
        at_point({"a(k)": "100 - k"}, "for k >= 0: a(k) > 0", sequences="a"),
        "not shown to meet the hypothesis",
    ),
    "a real range by its integers": (
        at_point({}, "for real 0 <= y <= 1: y^2 >= y"),
        "not shown to meet the hypothesis",
    ),
    "an example with a divergent series": (
        at_point({}, "sum(k = 1..inf, 1) > 0"),
        "no known bounds",
    ),
    "an example with an empty maximum": (
        at_point({"n": "0"}, "max(k = 1..n, k) <= 0", **N),
        "its range is empty",
    ),
    "an example with a fractional limit": (
        at_point({"n": "-1"}, "sum(k = 1..2^n, k) = 0", **N),
        "a limit is not an integer",
    ),
}


def claiming(claim, *assume, **keys):
    goal = {"kind": "inequality", "claim": claim, "assume": list(assume), "integers": [], **keys}
    return certificate(step(TRUE), claim=goal, example={})


def using(at, name="sum-empty"):
    return rule(use_at("0 = 0", name, at, a="1", b="0"))


# Faults of form, and a tie that Coq takes minutes to give up on.
MALFORMED = {
    "a guard that the bounds do not decide": (
        at_point({}, "for 0 <= k <= sqrt(2)^2: k < 2"),
        "do not show whether",
    ),
    "an example with a fractional argument": (
        at_point({"n": "-1", "a(k)": "1"}, "a(2^n) > 0", sequences="a", **N),
        "an argument of a sequence may be a fraction",
    ),
    "a real limit in a claim": (claiming("sum(k = 1..n, k) >= 0"), "list n in integers"),
    "half an integer as a limit": (
        claiming("sum(k = 1..n/2, k) >= 0", integers=["n"]),
        "write floor(n/2)",
    ),
    "a real index that hides an integer": (
        claiming("for real n > 0: a(n) > 0", "n > 0", integers=["n"], sequences=["a"]),
        "n must be an integer in a(n)",
    ),
    "a sequence of two shapes": (claiming("a(1) = a(1, 0)", sequences=["a"]), "and elsewhere 2"),
    "a sequence named as a function": (claiming("0 = 0", sequences=["log"]), "of its own"),
    "a sequence without an index": (claiming("a > 0", sequences=["a"]), "a is a sequence"),
    "a sequence as an index": (claiming("sum(a = 1..2, 1) > 0", sequences=["a"]), "not the name"),
    "a sequence among the integers": (
        claiming("a(1) > 0", sequences=["a"], integers=["a"]),
        "cannot also be a number",
    ),
    "two facts of one name": (claiming("0 = 0", facts=[FACT, FACT]), "two facts have one name"),
    "a theory for an inequality": (claiming("0 = 0", theory="jao"), "unknown key 'theory'"),
    "a built-in fact in an inequality": (rule(use("0 = 0", "pinsker")), "is not an earlier step"),
    "a sequence named as a symbol that counts": (
        rule(
            use("0 = 0", "integer-gap", j="0", n="depth(1, 1)"),
            assume=["depth(1, 1) > 0"],
            sequences="depth",
        ),
        "depth(1, 1) is not known to be an integer",
    ),
    "an unlisted sequence": (
        certificate(step(TRUE, sequences="a", label="other"), step(TRUE)),
        "each sequence of a step",
    ),
    "a fresh name that is a sequence": (
        proof(each("for k: a(k) = a(k)", TRUE, fresh="a"), **A),
        "a is a sequence, not",
    ),
    "a new name in a general claim": (rule(each("for k: k = x", TRUE)), "x is not in scope"),
    "a general split": (
        proof(line("0 = 0", "cases", split="for k: k > 0", holds=[TRUE], fails=[TRUE])),
        "a split cannot start with for",
    ),
    "an if with no relation": (rule(combine("if(1, 1, 1) = 1")), "expected a relation"),
    "a sequence of the wrong shape": (using({"f(i, j)": "1"}), "must take 1 argument"),
    "an unknown sequence": (using({"g(k)": "1"}), "has no sequence 'g'"),
    "a number for a sequence": (using({"f": "1"}), "has no variable 'f'"),
    "one argument twice": (using({"f(k, k)": "1"}), "with distinct arguments"),
    "an example without its sequence": (
        at_point({"a": "1"}, "a(1) > 0", sequences="a"),
        "give exactly: a of 1 argument",
    ),
}

EXPRESSIONS = {
    "for 1 <= k: k > 0": "in the middle or on the left",
    "for m <= k: k > 0": "binds m, which nothing after it mentions",
    "for 1 <= k < inf: k > 0": "leave out a bound of infinity",
    "for k >= k: k > 0": "terms that do not mention it",
    "for 1 <= i <= j <= n: i < j": "a range binds one name",
    "for 1 <= i <= j, 1 <= j <= n: i < j": "before those that use it",
    "for a <= s, t <= n: s < t": "this list of ranges is unclear",
    "x, 2*y > 0": "a list takes names",
    "x, y < z < 1": "a list takes names",
    "x in R": "expected an interval",
    "x in (0, 1, 2)": "unexpected comma",
    "x in (-inf, inf)": "has no bound",
    "prod(k = 1..inf, k) > 0": "only a sum may run to inf",
    "sum(k = 1..inf - 1, k) > 0": "a whole upper end",
    "1 > sum(k, 1)": "write sum(k = 1..n",
    "sum(k = 1...5, k) > 0": "a range takes two dots",
    "for k = 1...5: k > 100": "a range takes two dots",
    "for x > 0: x >= 1": "x could be real or an integer",
    "for p in [0, 1]: p^2 >= p": "p could be real or an integer",
    "for real x > 0, y > 0: y >= 1/(1 + x)": "y could be real or an integer",
    "for x > 0: sum(k = 1..floor(x), 1) >= 1": "x could be real or an integer",
    "for x > 0: x >= sum(x = 1..1, sum(k = 1..x, 1))": "x could be real or an integer",
    "for 1 <= k <= n: k > 0 and n >= 1": "unclear whether for k covers this part",
    "for 1 <= k <= n: k > 0 and for 1 <= k <= m: k < 0": "unclear whether for k covers this part",
    "if(x > 0, 1, 0) > 0": "if is not a function",
}
