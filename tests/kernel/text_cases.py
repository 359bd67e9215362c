"""Expressions, claims, files and points that the kernel refuses, each with the reason."""

from tests.kernel.build import THEOREM, certificate, combine, document, line, step

EXPRESSIONS = {
    "2x > 0": "an operator is missing before x",
    "1/2T > 0": "an operator is missing before T",
    "1½ > 0": "an operator is missing",
    "1 000 > 0": "an operator is missing",
    "0,5 > 0": "unexpected comma",
    "max(T, 1,000) > 0": "unexpected comma",
    "min(x, 0,5) > 0": "unexpected comma",
    "x.real > 0": "expected the end, found '.'",
    "(x > 0": "expected ')', found '>'",
    "x => 0": "expected a number, a name or '('",
    "x̄ > 0": "expected the end",
    "x ≮ 0": "expected the end",
    "x + 1": "a relation (=, <=, <, >= or >) is missing",
    "n! = 6": "there is no factorial",
    "x' > 0": "write x_prime",
    "V* >= V": "write x_star",
    "V^* >= V": "write x_star",
    "x_{t} > 0": "only round brackets group",
    "x <> 0": "the relations are",
    "log10(x) > 0": "write log(x)/log(10)",
    "Sqrt(x) > 0": "write sqrt",
    "x != 0": "!= is not a relation here",
    "log > 0": "log is a function",
    "log(x, 2) > 0": "not 2; for base b, write log(x)/log(b)",
    "x(y + 1) > 0": "x is not a function",
    "W(0, 0) > 0": "W is not a function",
    "sum(j < 3, j) > 0": "sum is not a function",
    "__import__(os) > 0": "is not a function",
    "√x² > 0": "a power after √ is ambiguous",
    "δT > 0": "δT is not a name",
    "Tδ > 0": "Tδ is not a name",
    "x₁y > 0": "x₁y is not a name",
    "₁ > 2": "₁ is not a name",
    "① > 2": "① is not a name",
    "𝒜 = A": "𝒜 is not a name",
    "ϖ > 3": "ϖ is not a name",
    "xᵝ > 0": "xᵝ is not a name",
    "x²^3 > 0": "the exponent ² is unclear",
    "x² ³ > 0": "the exponent ² is unclear",
    "xⁿ² > 0": "the exponent ⁿ² is unclear",
    "xᵖⁱ > 0": "the exponent ᵖⁱ is unclear",
    "x⁽¹⁾ > 0": "expected the end",
    "x⁺ > 0": "expected a number",
}

_LINE = combine("x^2 >= 0", "x^2")
_STEP = step(_LINE)
_CLAIM = document(_STEP)["claim"]
_VALID = certificate(_STEP)


def _edited(old, new):
    assert old in _VALID
    return _VALID.replace(old, new, 1)


def _claim(base=_CLAIM, **keys):
    return certificate(_STEP, claim=base | keys, example={"x": "1"})


def _line(**keys):
    return certificate(step(_LINE | keys, claims=["x^2 >= 0"]))


def _example(value, *assume, integers=""):
    return certificate(step(_LINE, assume=assume, integers=integers), example={"x": value})


def with_roots(assume, *roots, integers="", **example):
    """A root is its name, its ends and the number of its equation."""
    rows = [dict(zip(("name", "low", "high", "solves"), each, strict=True)) for each in roots]
    return certificate(step(_LINE, assume=assume, integers=integers), example=example, roots=rows)


_QUINTIC, _NEAR = "x^5 + x = 1", ("x", "0.75", "0.76", 1)
ROOTS = {
    "a quintic": with_roots([_QUINTIC, "x > 0.7"], _NEAR),
    "a value that rests on it": with_roots([_QUINTIC, "y = exp(x) > 2"], _NEAR, y="exp(x)"),
    "a falling side": with_roots(["1 = x*exp(x)"], ("x", "1/2", "3/5", 1)),
    "kl": with_roots(["kl(p, x) = 1/10"], ("x", "0.71", "0.72", 1), p="1/2"),
    "the other functions": with_roots(
        ["x^x + log2(x) + abs(-x) + min(x, 2) + max(x, 2) + floor(pi) = 10"], ("x", "1.4", "1.5", 1)
    ),
    "one root after another": with_roots(
        ["y*exp(y) = x", _QUINTIC], ("x", "0.754", "0.755", 2), ("y", "0.4", "0.5", 1)
    ),
}
# Each would let hypotheses that nothing meets pass.
FALSE_ROOTS = {
    "no change of sign": (with_roots(["x^4 = -1"], ("x", "-1", "1", 1)), "not shown to cross"),
    "a pole": (with_roots(["1/x = 0"], ("x", "-1", "1", 1)), "do not show that 1/x is defined"),
    "a pole that cancels": (
        with_roots(["x^2/x = 0"], ("x", "-1", "1", 1)),
        "do not show that x^2/x is defined",
    ),
    "a jump": (with_roots(["floor(x) = 1/2"], ("x", "0", "1", 1)), "floor(x) may jump"),
    "a jump of 0^x": (with_roots(["0^x = 1/2"], ("x", "0", "1", 1)), "do not show that 0^x"),
    "an inequality": (with_roots(["x > 0", "x <= 0"], ("x", "-1", "1", 1)), "hypothesis 1 is none"),
    "a bound inside the interval": (
        with_roots([_QUINTIC, "x > 0.755"], _NEAR),
        "meet the hypothesis x > 0.755",
    ),
    "a second equation": (
        with_roots([_QUINTIC, "x = 0.755"], _NEAR),
        "meet the hypothesis x = 0.755",
    ),
    "an integer": (with_roots([_QUINTIC], _NEAR, integers="x"), "x is not an integer"),
    "one name for two roots": (
        with_roots([_QUINTIC, "x = 0.755"], _NEAR, ("x", "0.75", "0.76", 2)),
        "must give exactly: x",
    ),
    "roots that rest on each other": (
        with_roots(["x = y", "y = x + 1/9"], ("x", "0", "1", 1), ("y", "0", "1", 2)),
        "y has no known bounds",
    ),
}

CERTIFICATES = {
    **{f"a root with {name}": case for name, case in FALSE_ROOTS.items()},
    "a root with reversed ends": (with_roots([_QUINTIC], ("x", "1", "0", 1)), "numbers, in order"),
    "a root on the edge of kl": (
        with_roots(["kl(0, x) = 1"], ("x", "0.5", "0.7", 1)),
        "not positive",
    ),
    "no JSON": ("{", "not JSON"),
    "a list": ("[]", "a certificate must be an object"),
    "another format": ("{}", "not a certificate"),
    "another version": (_edited('"version": 2', '"version": 3'), "reads versions 1 to 2, not 3"),
    "true for 1": (_edited('"version": 2', '"version": true'), "must be an integer"),
    "a float for 1": (_edited('"version": 2', '"version": 1.0'), "must be an integer"),
    "a repeated key": (_edited('"version"', '"steps": [], "version"'), "repeats a key"),
    "an unknown key": (_edited('"version"', '"note": "", "version"'), "unknown key 'note'"),
    "a missing key": (_edited('"example"', '"sample"'), "lacks the key 'example'"),
    "another kind": (_claim(kind="axiom"), "kind must be one of"),
    "a theorem with its own text": (_claim(THEOREM, claim="0 = 0"), "unknown key 'claim'"),
    "a regime for form dsat": (_claim(THEOREM, form="dsat"), "unknown key 'min_arms'"),
    "a constant that varies": (_claim(THEOREM, constant="1/T"), "must be a number, but mentions T"),
    "a bare constant": (_claim(THEOREM, constant=0.033), "constant must be a string"),
    "a bare hypothesis": (_claim(assume=[1]), "each entry of assume must be a string"),
    "e for Euler's number": (_claim(claim="eˣ > 0"), "write exp(1)"),
    "an integer that does not occur": (_claim(integers=["n"]), "n occurs in neither"),
    "a term as an integer": (_claim(integers=["2*x"]), "is not the name of a variable"),
    "two directions": (_claim(maximize="x", minimize="x", value="1"), "unknown key 'minimize'"),
    "a label with a dot": (_line(label="h1.1"), "letters, digits and hyphens"),
    "a repeated label": (certificate(step(*[_LINE | {"label": "a"}] * 2)), "two lines of the step"),
    "a step with no claim": (certificate(step(claims=[]), claim=_CLAIM), "a step needs a claim"),
    "a rule that admits": (_line(rule="admit"), "rule must be one of"),
    "a key of another rule": (_line(bits=1), "unknown key 'bits'"),
    "a chain in a line": (_line(claim="0 <= x^2 >= 0"), "one relation, not a chain"),
    "an empty product": (_line(products=[[]]), "must start with its multiplier"),
    "a short range": (
        certificate(step(line("x > 0", "enclose", bits=8, box=[["x", "1"]]))),
        "a range is a term",
    ),
    "a label that would forge output": (
        _line(products=[["1", "\ud800\nclaim.json: proved"]]),
        r"'\ud800\nclaim.json: proved' is not",
    ),
    "a cited fact in an inequality": (
        certificate(step(line("x > 0", "use", name="one-step"))),
        "'one-step' is not an earlier step",
    ),
    "no steps": (certificate(claim=_CLAIM), "has no steps"),
    "a last step that is not the goal": (_claim(claim="x^2 > 0"), "not the goal, whose claims"),
    "the goal, but not last": (
        certificate(_STEP, step(combine("0 = 0"), label="last"), claim=_CLAIM),
        "step last: the last step is not the goal",
    ),
    "an extra hypothesis": (
        certificate(step(_LINE, assume=["x > 0"]), claim=_CLAIM),
        "not the goal, whose hypotheses are: none",
    ),
    "an extra integer": (
        certificate(step(_LINE, integers="x"), claim=_CLAIM),
        "not the goal, whose integers are: none",
    ),
    "an example without a variable": (certificate(_STEP, example={}), "must give exactly: x"),
    "an example that varies": (_example("x"), "the value of x is not a number"),
    "a fraction for an integer": (_example("1/2", integers="x"), "x is not an integer"),
    "a near integer": (_example("1 + exp(-99)", integers="x"), "x is not an integer"),
    "contradictory hypotheses": (_example("1", "x > 0", "x < 0"), "meet the hypothesis x < 0"),
    "a tie that is not settled": (_example("sqrt(2)", "x^2 = 2"), "meet the hypothesis"),
    "an undefined hypothesis": (_example("0", "x/x = 1"), "it divides by 0"),
    "a negative radicand": (_example("sqrt(-1)"), "the radicand is negative"),
    "a logarithm of 0": (_example("log(0)"), "the argument is not positive"),
    "a binary logarithm of 0": (_example("log2(0)"), "log2(0) is undefined"),
    "a root as a power": (_example("(-8)^(1/3)"), "only an integer power takes a base below 0"),
    "a negative root of 0": (_example("0^(-1/2)"), "it divides by 0"),
    "kl outside [0, 1]": (_example("kl(2, 1/2)"), "outside [0, 1]"),
    "an infinite kl": (_example("kl(1/2, 0)"), "it is infinite"),
    "a divisor that may be 0": (_example("1/(sqrt(2)^2 - 2)"), "do not show that"),
}

# A claim and a value of x that is no counterexample to it, or is not shown to be one.
NO_COUNTEREXAMPLES = [
    ("x^2 >= 0", "0"),
    ("x^2 = 2", "sqrt(2)"),
    ("x^2 <= 2", "sqrt(2)"),
    ("exp(log(x)) = x", "3"),
    ("sqrt(x^2 - 2) >= 0", "sqrt(2)"),
    ("floor(x^2) = 2", "sqrt(2)"),
    ("(-1)^(x^2) = 1", "sqrt(2)"),
    ("(-1)^x = 1", "sqrt(4)"),
    ("x^x = 1", "0"),
    ("x^(1/2) >= 0", "0"),
    ("0^(x^2 - 2) = 1", "sqrt(2)"),
    ("kl(x, x) = 0", "0"),
    ("kl(x, x) = 0", "1"),
    ("kl(x^2 - 2, 0) = 0", "sqrt(2)"),
    ("1/x > 0", "exp(-9000)"),
    ("x < 1", "1 - 1e-3000"),
]
