"""For each rule, steps that it accepts. A case is a step, or a list of steps."""

from tests.kernel.build import (
    MODEL,
    cases,
    combine,
    define,
    enclose,
    induction,
    member,
    monotone,
    rewrite,
    step,
    summation,
    swap,
    unfold,
    use,
)

TRUE = combine("0 = 0")
ARM = {"assume": [*MODEL, "0 <= i < m", "n >= 0"], "integers": "i m n rho"}
NATURAL = {"assume": ["n >= 0"], "integers": "n"}
SQUARE = step(combine("x^2 >= 0", "x^2"), label="square")
AT_LEAST_ONE = step(use("1 <= n", "integer-gap", j="0"), assume=["0 < n"], integers="n", label="a")
ABOUT_MODEL = step(use("W0(0) = rho", "one-step", 5), assume=MODEL, integers="rho", label="start")
GROWTH = [
    use("2^(t + 1) = 2*2^t", "power-step", x="2", n="t"),
    combine("2^(t + 1) >= t + 2", ["1", "3"], ["2", "1.2"], ["1", "1.1"]),
]

ACCEPTED = {
    "combine: a square": step(combine("x^2 + 1 > 2*x - 1", "(x - 1)^2", "1")),
    "combine: a product of facts": step(
        combine("x*y > 0", ["1", "h1", "h2"]), assume=["x > 0", "0 < y"]
    ),
    "combine: any multiple of an equation": step(
        combine("x*z = y*z", ["z", "h1"]), assume=["x = y"]
    ),
    "combine: cancelling a known divisor": step(combine("x/x = 1"), assume=["x != 0"]),
    "combine: what a hypothesis needs": step(
        combine("x >= 0", ["1", "h1.1"]), assume=["sqrt(x) > y"]
    ),
    "combine: identical arguments": step(combine("exp((x + 1)^2) = exp(x^2 + 2*x + 1)")),
    "combine: renamed indices": step(combine("sum(i < 3, i) = sum(j < 1 + 2, j)")),
    "combine: 0^0": step(combine("0^0 = 1")),
    "combine: the largest power that is expanded": step(combine("x^32 = x^16*x^16")),
    "combine: a large power as an atom": step(
        combine("(1 + x)^1000000 - (x + 1)^(10^6) + y^100 >= 0", "y^100")
    ),
    "combine: 0^r": step(combine("0^r = 0", "0^r"), assume=["r > 0"]),
    "combine: the base of a root in a hypothesis": step(
        combine("x >= 0", ["1", "h1.1"]), combine("y > 0", ["1", "h1.2"]), assume=["x^0.5 > y^-0.5"]
    ),
    "enclose: a power from 0": step(
        enclose("x^y + 0^y < 8.1", ("x", "0", "4"), ("y", "1/2", "3/2")),
        assume=["0 <= x <= 4", "1/2 <= y <= 3/2"],
    ),
    "monotone: a power from 0": step(
        monotone(
            "x^(1/3) >= 0^(1/3)",
            *["t^(1/3)", "0", "x", ">="],
            combine("t^(1/3)/(3*t) >= 0", "t^(1/3)/(3*t)"),
        ),
        assume=["x >= 0"],
    ),
    "combine: a natural power of any base": step(combine("x^n = x^n"), **NATURAL),
    "combine: a divisor that the index keeps from 0": step(combine("0*sum(j < 3, 1/(j + 1)) = 0")),
    "use: a standard fact": step(
        use("log(y^2) + 1 <= y^2", "log-tangent", x="y^2"), assume=["y > 0"]
    ),
    "use: an earlier step": [SQUARE, step(use("(y - 1)^2 >= 0", "square", x="y - 1"))],
    "use: weakening": step(use("x <= floor(x) + 1", "floor-near")),
    "use: an equation reversed": step(use("1 = exp(0)", "exp-zero")),
    "use: a cited fact": step(use("Q(i, n + 1) >= 0", "one-step", 2, n="n + 1"), **ARM),
    "use: a rigid name of a step that is not about the model": [
        step(combine("eps^2 >= 0", "eps^2"), label="a"),
        step(use("(eps/2)^2 >= 0", "a", eps="eps/2")),
    ],
    "rewrite: in a call": step(rewrite("exp(x) = exp(y)", "h1"), assume=["x = y"]),
    "rewrite: a fact": step(rewrite("y > 0", "h1", of="h2"), assume=["x = y", "x > 0"]),
    "define: a name": step(define("u = x^2"), combine("x^2 >= 0", "x^2")),
    "define: an integer": step(
        define("u = floor(x)"),
        combine("2^u > 0", "2^u"),
        use("1^(0*u) = 1", "power-zero", x="1", n="0*u"),
        combine("x = x"),
    ),
    "define: the same name in two blocks": step(
        cases("0 = 0", "1 > 0", [define("u = 1"), TRUE], [define("u = 2"), TRUE])
    ),
    "enclose: constants": step(enclose("exp(pi) > pi^exp(1)")),
    "enclose: a box": step(enclose("log(x) < 0.7", ("x", "1", "2")), assume=["1 <= x <= 2"]),
    "enclose: an exact root": step(enclose("sqrt(9/4) = 1.5")),
    "unfold: an empty sum": step(unfold("sum(j < 0, x) = 0")),
    "unfold: the last term": step(unfold("sum(j < n + 1, j^2) = sum(j < n, j^2) + n^2"), **NATURAL),
    "swap: two sums": step(swap("sum(i < 2, sum(j < 3, i*j)) = sum(j < 3, sum(i < 2, i*j))")),
    "member: a position": step(member("2^2 <= max(j < 3, j^2)", "2")),
    "cases: two signs": step(
        cases(
            "abs(x)^2 = x^2",
            "x >= 0",
            [use("abs(x) = x", "abs-nonnegative"), rewrite("abs(x)^2 = x^2", "2")],
            [use("abs(x) = -x", "abs-nonpositive"), rewrite("abs(x)^2 = x^2", "4")],
        )
    ),
    "cases: an absurd case": step(
        cases(
            "x != 0",
            "x = 0",
            [combine("0 > 0", ["1", "h1"], ["-1", "1.1"])],
            [combine("x != 0", ["1", "1.2"])],
        ),
        assume=["x > 0"],
    ),
    "induction: 2^n > n": step(induction("2^n >= n + 1", [combine("2^0 >= 1")], GROWTH), **NATURAL),
    "summation: a bound": step(
        summation("0 <= sum(j < n, j^2)", combine("t^2 >= 0", "t^2")), **NATURAL
    ),
    "summation: linearity": step(
        summation("sum(j < n, 2*j + x) = 2*sum(i < n, i) + n*x", TRUE), **NATURAL
    ),
    "monotone: a strict slope": step(
        monotone("log(x) > log(1)", "log(t)", "1", "x", ">", combine("1/t > 0", "1/t")),
        assume=["x > 1"],
    ),
    "monotone: a root from 0": step(
        monotone(
            "sqrt(x) >= sqrt(0)",
            "sqrt(t)",
            "0",
            "x",
            ">=",
            combine("1/(2*sqrt(t)) >= 0", "1/(2*sqrt(t))"),
        ),
        assume=["x >= 0"],
    ),
}
