"""For each rule, steps that it rejects, with the reason. Most of them claim something false."""

from tests.kernel.accepted import ABOUT_MODEL, ARM, AT_LEAST_ONE, NATURAL, SQUARE, TRUE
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

UNDEFINED = "may be undefined"

REJECTED = {
    # Definedness, in any rule.
    "a division by something that may be 0": (step(combine("x/x = 1")), UNDEFINED),
    "a division hidden by a factor 0": (step(combine("0*(1/x) = 0"), assume=["x >= 0"]), UNDEFINED),
    "a negative power of 0": (step(combine("x^-1*x = 1")), UNDEFINED),
    "a radicand": (step(combine("sqrt(x) >= 0", "sqrt(x)")), "x >= 0 is not established"),
    "a logarithm of 0": (step(combine("0*log(x) = 0"), assume=["x >= 0"]), "x > 0 is not"),
    "a negative root of 0": (step(combine("0*0^(-1/2) = 0")), "0 > 0 is not"),
    "a root of a negative number": (step(combine("0*x^(1/3) = 0")), "x >= 0 is not"),
    "a real power": (step(combine("0*x^y = 0"), assume=["y >= 0"]), "x >= 0 is not"),
    "a real power of 0": (step(combine("0*x^y = 0"), assume=["x >= 0"]), "x > 0 or y >= 0 is not"),
    "a base that a hypothesis lets be 0": (
        step(combine("x > 0", ["1", "h1.1"]), assume=["x^1.5 <= x"]),
        "the signs of the products",
    ),
    "a large power as a product": (step(combine("x^33 = x*x^32")), "do not add up"),
    "a large odd power as a square": (step(combine("x^1001 >= 0", "x^1001")), "the signs of"),
    "a large negative power of 0": (step(combine("0*x^-1000 = 0")), "x != 0 is not"),
    "a power of 0 as positive": (
        step(combine("x^(1/2) > 0", "x^(1/2)"), assume=["x >= 0"]),
        "the signs of the products",
    ),
    "0^0 as 0": (step(combine("0^y = 0", "0^y"), assume=["y >= 0"]), "the signs of the products"),
    "enclose: a power from 0 as positive": (
        step(enclose("x^(1/2) > 0", ("x", "0", "1")), assume=["0 <= x <= 1"]),
        "interval arithmetic does not give",
    ),
    "enclose: 0^0 as 0": (
        step(enclose("0^y < 1", ("y", "0", "1/2")), assume=["0 <= y <= 1/2"]),
        "the bounds do not show",
    ),
    "enclose: a power from 0 below its highest value": (
        step(
            enclose("x^y < 7.9", ("x", "0", "4"), ("y", "1/2", "3/2")),
            assume=["0 <= x <= 4", "1/2 <= y <= 3/2"],
        ),
        "interval arithmetic does not give",
    ),
    "monotone: the slope of a power at 0": (
        step(
            monotone(
                "(1^2)^(1/4) >= ((-1)^2)^(1/4)",
                *["(t^2)^(1/4)", "-1", "1", ">="],
                combine("(t^2)^(1/4)/t^2*t/2 >= 0", "(t^2)^(1/4)/t^2*t/2"),
            )
        ),
        "t^2 != 0 is not",
    ),
    "use: the order of powers with exponent 0": (
        step(use("x^r < y^r", "power-strict-order"), assume=["0 <= x < y", "y > 0", "r >= 0"]),
        "r > 0 is not",
    ),
    "an integer power": (step(combine("0*x^n = 0"), integers="n"), "n >= 0 or x != 0 is not"),
    "an infinite kl": (step(combine("0*kl(1/2, 1) = 0")), "1 < 1 or 1/2 = 1 is not"),
    "an empty maximum": (step(combine("0*max(j < n, j) = 0"), **NATURAL), "n > 0 is not"),
    "a real limit": (
        step(combine("0*sum(j < x, j) = 0"), assume=["x > 0"]),
        "x - 1 is not known to be an",
    ),
    "a pole in a sum": (step(combine("0*sum(j < 3, 1/j) = 0")), UNDEFINED),
    "a rigid index": (step(combine("0*sum(T < 3, R0()) = 0")), "T is rigid, so it cannot be"),
    "a hypothesis that divides by 0": (
        step(TRUE, assume=["1/(x - x) > 0"]),
        "the divisor x - x is 0",
    ),
    "a base that a hypothesis leaves open": (
        step(combine("x > 0", "x"), assume=["x^y = 1"]),
        "the signs of the products",
    ),
    "a variable from nowhere": (step(combine("y = y"), TRUE), "y is not in scope"),
    # Steps.
    "a circular step": (step(use("0 = 1", "claim")), "'claim' is not an earlier step"),
    "a later step": ([step(use("x^2 >= 0", "square")), SQUARE], "'square' is not an earlier step"),
    "a circular line": (
        step(combine("0 = 1", ["1", "1"])),
        "'1' is not a hypothesis or an earlier",
    ),
    "a step named as a cited fact": (step(TRUE, label="pinsker"), "the label is taken"),
    "a line named as a hypothesis": (
        step({**TRUE, "label": "h1"}, assume=["1 > 0"]),
        "label h1 is taken",
    ),
    "a claim without a line": (step(TRUE, claims=["0 = 1"]), "no line of the proof states"),
    "a claim only of an inner line": (
        step(cases("0 = 0", "x > 0", [combine("x > 0", "x"), TRUE], [TRUE]), claims=["x > 0"]),
        "no line of the proof states",
    ),
    "combine: a wrong sum": (step(combine("x^2 >= 1", "x^2")), "do not add up"),
    "combine: a weak fact for a strict claim": (step(combine("x^2 > 0", "x^2")), "the signs"),
    "combine: a negative multiplier": (
        step(combine("x < 0", ["-1", "h1"]), assume=["x > 0"]),
        "the signs",
    ),
    "combine: an inequality for an equation": (
        step(combine("x = 0", ["1", "h1"]), assume=["x >= 0"]),
        "the signs",
    ),
    "combine: two facts that are not 0": (
        step(combine("x + y != 0", ["1", "h1"], ["1", "h2"]), assume=["x != 0", "y != 0"]),
        "the signs",
    ),
    "combine: dividing an equation by 0": (
        step(combine("1 = 0", ["1/x", "h1"]), assume=["x = 0"]),
        UNDEFINED,
    ),
    "combine: no built-in laws": (step(combine("sqrt(x^2) = x")), "do not add up"),
    "combine: swapped arguments": (step(combine("kl(1/2, 1/3) = kl(1/3, 1/2)")), "do not add up"),
    "combine: a sum for a maximum": (
        step(combine("sum(j < 3, j) = max(j < 3, j)")),
        "do not add up",
    ),
    "combine: a free name for an index": (
        step(combine("sum(j < 3, i) = sum(i < 3, i)")),
        "do not add up",
    ),
    "combine: an inner index for an outer": (
        step(combine("sum(i < 2, sum(j < 3, i)) = sum(i < 2, sum(i < 3, i))")),
        "do not add up",
    ),
    "use: a made-up cited fact": (step(use("regret(0) >= 0", "coupling")), "'coupling' is not an"),
    "use: part 0": (step(use("log(1) = 0", "log-one", 0)), "has no part 0"),
    "use: a part past the last": (step(use("log(1) = 0", "log-one", 2)), "has no part 2"),
    "use: an unknown variable": (step(use("log(1) = 0", "log-one", x="1")), "has no variable 'x'"),
    "use: an undefined value": (step(use("0 = 0", "abs-above", x="1/0")), UNDEFINED),
    "use: a real for an integer": (
        [AT_LEAST_ONE, step(use("1 <= 1/2", "a", n="1/2"))],
        "1/2 is not known to be an integer",
    ),
    "use: a real of the same name": (
        [AT_LEAST_ONE, step(use("1 <= n", "a"), assume=["0 < n"])],
        "n is not known to be an integer",
    ),
    "use: a negative power for an integer": (
        [AT_LEAST_ONE, step(use("1 <= 2^-1", "a", n="2^-1"))],
        "is not known to be an integer",
    ),
    "use: the refined Pinsker inequality over the smaller argument": (
        step(
            use("kl(p, q) >= (p - q)^2/(2*min(p, q))", "kl-above-ratio"),
            assume=["0 < p < 1", "0 < q < 1", "min(p, q) > 0", "max(p, q) > 0"],
        ),
        "is needed, but what follows is",
    ),
    "use: Hölder's inequality with a negative weight": (
        step(use("4 <= 0", "holder-two-terms", a="1", b="1", n="1", x="1", u="1", y="-1", v="-1")),
        "holder-two-terms is used outside its guards: -1 >= 0",
    ),
    "a power that only looks whole": (step(combine("0*x^.5 = 0")), "x >= 0 is not"),
    "a whole power of what may be undefined": (step(combine("0*(1/x)^2 = 0")), UNDEFINED),
    "a fact that differs in the sign of one term": (
        step(combine("x - y > 0", "x - y"), assume=["-x - y < 0"]),
        "the signs of the products do not give",
    ),
    "a negative multiple of a fact": (
        step(combine("2*y - 4*x > 0", "2*y - 4*x"), assume=["2*x - y > 0"]),
        "the signs of the products do not give",
    ),
    "a fact with the same monomials, in another ratio": (
        step(combine("x + y > 0", "x + y"), assume=["x + 2*y > 0"]),
        "the signs of the products do not give",
    ),
    "a long fact with as many monomials": (
        step(
            combine("a + b + c + d + x > 0", "a + b + c + d + x"),
            assume=["a + b + c + d + y > 0", "x < 1"],
        ),
        "the signs of the products do not give",
    ),
    "two divisors that start alike": (
        step(combine("1/(1 + x) = 1/(1 + 2*x)"), assume=["x > 0"]),
        "do not add up",
    ),
    **{
        f"enclose: a range taken for its one end, in {claim}": (
            step(enclose(claim, ("x", "1", "2")), assume=["1 <= x <= 2"]),
            "interval arithmetic does not give",
        )
        for claim in ("1 + x <= 2", "3*x <= 3", "-x <= -2", "1/x <= 1/2", "abs(x) <= 1")
    },
    "use: a cited fact outside its guards": (
        step(use("Q(i, n - 1) >= 0", "one-step", 2, n="n - 1"), **ARM),
        "one-step is used outside its guards: n - 1 >= 0",
    ),
    "use: an arm that does not exist": (
        step(use("Q(i + 1, n) >= 0", "one-step", 2, i="i + 1"), **ARM),
        "outside its guards: i + 1 < m",
    ),
    "use: an undefined guard": (
        [step(TRUE, assume=["x/x = 1"], label="a"), step(use("0 = 0", "a", x="0"))],
        UNDEFINED,
    ),
    "use: one-step at a second eps": (
        step(use("W(i, n + 1) = delta + (1 - 2*delta)*W(i, n)", "one-step", eps="0"), **ARM),
        "eps is rigid",
    ),
    "use: a second eps through a step that hides the model": (
        [
            ABOUT_MODEL,
            step(use("W0(0) = rho", "start"), TRUE, assume=MODEL, integers="rho", label="quiet"),
            step(use("0 = 0", "quiet", eps="0"), **ARM),
        ],
        "eps is rigid",
    ),
    "use: a second T in a step that mentions the model": (
        [step(combine("R0() + T = T + R0()"), label="a"), step(use("0 = 0", "a", T="1"))],
        "T is rigid",
    ),
    "use: a rigid integer that only another part shows": (
        [
            step(
                combine("R0() = R0()"),
                combine("eps = eps"),
                claims=["R0() = R0()", "eps = eps"],
                integers="eps",
                label="a",
            ),
            step(use("R0() = R0()", "a"), assume=["eps > 0"]),
        ],
        "eps is not known to be an integer",
    ),
    "use: a variable captured under a sum": (
        step(use("R(n) = sum(n < T, W(n, n))", "reward", i="n"), assume=["T >= 0"], integers="n T"),
        "what follows is R(n) = sum(n1 = 0..T - 1, W(n, n1))",
    ),
    "use: another conclusion": (
        step(use("log(1) = 1", "log-one")),
        "is needed, but what follows is",
    ),
    "use: a stronger conclusion": (step(use("exp(x) > 1 + x", "exp-tangent")), "is needed"),
    "use: the converse": (step(use("exp(x) <= 1 + x", "exp-tangent")), "is needed"),
    "rewrite: by an inequality": (
        step(rewrite("x = y", "h1"), assume=["x <= y"]),
        "h1 is not an equation",
    ),
    "rewrite: an index": (
        step(rewrite("sum(j < 3, j) = sum(j < 3, 0)", "h1"), assume=["j = 0"]),
        "is needed",
    ),
    "rewrite: into an undefined term": (
        step(rewrite("y^2 = y^2", "h1"), assume=["2 = x"]),
        UNDEFINED,
    ),
    "define: a name in use": (step(define("x = 0", "x")), "x is not fresh"),
    "define: a rigid name": (step(define("eps = 0", "eps"), TRUE), "eps is not fresh"),
    "define: in terms of itself": (step(define("u = u + 1"), TRUE), "u is not in scope"),
    "define: an inequality": (step(define("u > 0"), TRUE), "must read u = "),
    "define: another name": (step(define("x = 0")), "must read u = "),
    "define: a real as an integer": (
        step(define("u = 1/2"), use("1 <= u", "integer-gap", j="0", n="u"), TRUE),
        "u is not known to be an integer",
    ),
    "define: a name that leaves its block": (
        step(cases("0 = 0", "1 > 0", [define("u = 1"), TRUE], [TRUE]), combine("u = u"), TRUE),
        "u is not in scope",
    ),
    "enclose: no precision": (step(enclose("pi > 3", bits=0)), "at least 1 bit"),
    "enclose: a false bound": (step(enclose("pi < 3.14159265358979323846")), "does not give"),
    "enclose: a strict bound that is attained": (
        step(enclose("x^2 > 0", ("x", "-1", "1")), assume=["-1 <= x <= 1"]),
        "does not give",
    ),
    "enclose: an unknown lower end": (
        step(enclose("x > 0", ("x", "1", "2")), assume=["x <= 2"]),
        "bound 1 <= x",
    ),
    "enclose: an unknown upper end": (
        step(enclose("x < 3", ("x", "1", "2")), assume=["x >= 1"]),
        "bound x <= 2",
    ),
    "enclose: an end that varies": (
        step(enclose("x > 0", ("x", "x", "x"))),
        "not a rational number",
    ),
    "enclose: an empty range": (
        step(enclose("x > 0", ("x", "2", "1")), assume=["2 <= x <= 1"]),
        "is empty",
    ),
    "enclose: no range": (step(enclose("x > 0")), "x has no known bounds"),
    "enclose: a pole in the box": (
        step(enclose("1/x <= 1", ("x", "-1", "1")), assume=["-1 <= x <= 1", "x != 0"]),
        "the bounds do not show that 1/x is defined",
    ),
    "unfold: a maximum": (step(unfold("max(j < 1, j) = 0")), "is not a sum"),
    "unfold: an undefined sum": (step(unfold("0 = 0", "sum(j < 1, 1/j)")), UNDEFINED),
    "unfold: a sum that may be empty": (
        step(unfold("0 = 0", "sum(j < n, 1)"), **NATURAL),
        "the sum may be empty",
    ),
    "unfold: one term too far": (step(unfold("sum(j < 3, j) = sum(j < 2, j) + 3")), "is needed"),
    "unfold: a captured limit": (
        step(unfold("0 = 0", "sum(j < n + 1, sum(n < 2, j))"), **NATURAL),
        "+ sum(n1 = 0..2 - 1, (n + 1) - 1)",
    ),
    "swap: one sum": (step(swap("sum(i < 2, i) = 0")), "is not a sum of sums"),
    "swap: a sum of maxima": (step(swap("sum(i < 2, max(j < 2, i)) = 0")), "is not a sum of sums"),
    "swap: a triangle": (step(swap("sum(i < 3, sum(j < i, 1)) = 0")), "captured or set free"),
    "swap: one index twice": (step(swap("sum(i < 2, sum(i < 3, i)) = 0")), "captured or set free"),
    "swap: a captured limit": (
        step(swap("sum(i < n, sum(n < 3, 1)) = 0"), **NATURAL),
        "captured or set free",
    ),
    "member: of a sum": (step(member("-1 <= sum(j < 3, -1)", "0")), "is not a maximum"),
    "member: at the limit": (step(member("3 <= max(j < 3, j)", "3")), "out of range: 3 < 3 or"),
    "member: below 0": (step(member("1 <= max(j < 3, -j)", "-1")), "out of range: 0 <= -1"),
    "member: between two indices": (
        step(member("2.5 <= max(j < 3, j)", "2.5")),
        "to be an integer",
    ),
    "cases: an undefined split": (step(cases("x = x", "1/x > 0", [TRUE], [TRUE])), UNDEFINED),
    "cases: a missing case": (
        step(cases("x > 0", "x > 0", [combine("x > 0", "x")], [])),
        "block fails is empty",
    ),
    "cases: the boundary": (
        step(cases("x != 0", "x > 0", [combine("x > 0", "x")], [combine("x < 0", ["1", "1.2"])])),
        "the signs",
    ),
    "cases: the other case's assumption": (
        step(cases("x > 0", "x > 0", [combine("x > 0", "x")], [combine("x > 0", ["1", "1.1"])])),
        "'1.1' is not a hypothesis",
    ),
    "cases: a true line as an absurdity": (
        step(cases("1 = 0", "1 > 0", [TRUE], [TRUE])),
        "1 = 0 is needed",
    ),
    "induction: no base": (
        step(induction("n >= 1", [], [TRUE]), **NATURAL),
        "the block base is empty",
    ),
    "induction: a base at 1": (
        step(induction("n >= 1", [combine("1 >= 1")], [combine("t + 1 >= 1", "t")]), **NATURAL),
        "0 >= 1 is needed",
    ),
    "induction: no progress": (
        step(induction("n <= 0", [TRUE], [combine("t <= 0", ["1", "1.2"])]), **NATURAL),
        "t + 1 <= 0 is needed",
    ),
    "induction: on a real": (
        step(induction("n = n", [TRUE], [TRUE]), assume=["n >= 0"]),
        "to be an integer",
    ),
    "induction: below 0": (step(induction("n >= 0", [TRUE], [TRUE]), integers="n"), "starts at 0"),
    "induction: on the horizon": (
        step(induction("T = T", [TRUE], [TRUE], on="T"), assume=["T >= 0"], integers="T"),
        "T is rigid, so no induction",
    ),
    "induction: an index in use": (
        step(induction("n = n", [TRUE], [TRUE], fresh="n"), **NATURAL),
        "not fresh",
    ),
    "induction: an undefined hypothesis": (
        step(induction("0/(n - 1) = 0", [TRUE], [TRUE]), assume=["n >= 2"], integers="n"),
        UNDEFINED,
    ),
    "summation: a strict relation": (
        step(summation("sum(j < n, 1) > 0", TRUE), **NATURAL),
        "cannot give >",
    ),
    "summation: a real limit": (
        step(summation("n = n", TRUE), assume=["n >= 0"]),
        "to be an integer",
    ),
    "summation: a negative limit": (
        step(summation("n >= 0", TRUE), integers="n"),
        "may be negative",
    ),
    "summation: another limit": (
        step(summation("sum(j < n + 1, 1) = n", TRUE), **NATURAL),
        "not a combination",
    ),
    "summation: a constant": (step(summation("n + 1 = n", TRUE), **NATURAL), "not a combination"),
    "summation: a sum as a divisor": (
        step(summation("1/2 = 2", TRUE, limit="2")),
        "not a combination",
    ),
    "summation: a product of sums": (
        step(summation("n*n = n", TRUE), **NATURAL),
        "n*1 = 1 is needed",
    ),
    "summation: a captured index": (
        step(summation("sum(j < n, sum(t < 2, j)) = 0", TRUE), **NATURAL),
        "sum(t1 = 0..2 - 1, t) = 0 is needed",
    ),
    "monotone: across a jump": (
        step(monotone("floor(2) = floor(0)", "floor(t)", "0", "2", "=", TRUE)),
        "floor(t) cannot be differentiated",
    ),
    "monotone: across a corner": (
        step(monotone("abs(2) = abs(0)", "abs(t)", "0", "2", "=", TRUE)),
        "cannot be differentiated",
    ),
    "monotone: across a pole": (
        step(monotone("1/1 <= 1/(-1)", "1/t", "-1", "1", "<=", TRUE)),
        "1/t may be undefined",
    ),
    "monotone: across a pole that cancels": (
        step(monotone("sqrt(1^2)/1 = sqrt((-1)^2)/(-1)", "sqrt(t^2)/t", "-1", "1", "=", TRUE)),
        UNDEFINED,
    ),
    "monotone: a root that is 0 inside": (
        step(monotone("sqrt(1^2) >= sqrt((-2)^2)", "sqrt(t^2)", "-2", "1", ">=", TRUE)),
        "sqrt(t^2) != 0 is not",
    ),
    "monotone: through a model symbol": (
        step(monotone("W0(1) = W0(0)", "W0(t)", "0", "1", "=", TRUE)),
        "cannot be differentiated",
    ),
    "monotone: in eps": (
        step(monotone("0 = 0", "0*eps", "0", "1", "=", TRUE, fresh="eps")),
        "not fresh",
    ),
    "monotone: a varying exponent": (
        step(monotone("2^1 = 2^0", "2^t", "0", "1", "=", TRUE)),
        "cannot be diff",
    ),
    "monotone: a function hidden in a definition": (
        step(monotone("0 = 0", "u", "0", "1", "=", TRUE, closed=[define("u = t")])),
        "u is not in scope",
    ),
    "monotone: ends out of order": (
        step(monotone("0 >= 1", "t", "1", "0", ">=", TRUE)),
        "order of the ends",
    ),
    "monotone: a strict slope on a point": (
        step(monotone("1 > 1", "t", "1", "1", ">", TRUE)),
        "1 < 1 is not",
    ),
    "monotone: the wrong slope": (
        step(monotone("1 <= 0", "t", "0", "1", "<=", TRUE)),
        "1 <= 0 is needed",
    ),
}
