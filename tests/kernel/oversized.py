"""Certificates that are past a limit, or small but explosive, each with the refusal it gets."""

import json

from tests.kernel.build import certificate, combine, line, step, use
from verify.kernel import limits

TRIVIAL = {"kind": "inequality", "claim": "0 = 0", "assume": [], "integers": []}
WORK, BITS, PARTS = "work limit", "100,000 bits", "50,000 parts"
HASH_MODULUS = 2**61 - 1


def _steps(*steps):
    """Of version 1, which multiplies out far larger powers, and so has the worse explosions."""
    return certificate(*steps, claim=TRIVIAL, version=1)


def _lines(lines, **keys):
    return _steps(step(*lines, claims=["0 = 0"], **keys))


def _term(text, **keys):
    """A line that has to normalise the term."""
    return _steps(step(combine(f"{text} >= 0"), **keys))


def _join(operator, pattern, count):
    return operator.join(pattern.format(k) for k in range(1, count + 1))


def _nest(pattern, depth, text="x"):
    for level in range(depth):
        text = pattern.format(text, level)
    return text


def _enclose(text, bits=4096):
    return _steps(step(line(f"{text} >= 0", "enclose", bits=bits)))


def _blocks(depth, claim="0 = 0"):
    opening = '{"label": "%d", "claim": "0 = 0", "rule": "cases", "split": "0 = 0", "fails": [], '
    innermost = json.dumps({"label": "last", **combine(claim)})
    nested = "".join(opening % k + '"holds": [' for k in range(depth)) + innermost + "]}" * depth
    return _lines([]).replace('"proof": []', f'"proof": [{nested}]')


def _uses(text, value, count):
    lemma = step(combine(f"0*({text}) = 0"), label="lemma")
    lines = [use("0 = 0", "lemma", x=value.format(k)) for k in range(count)]
    return _steps(lemma, step(*lines, assume=["y > 0"]))


def _rewrites(claim, equations, rounds):
    labels = [f"h{k + 1}" for k in range(len(equations))] * rounds
    return _lines([line(claim, "rewrite", by=labels)], assume=equations)


def _many(pattern, count, *products, assume=("x > 0", "y > 0")):
    lines = [combine(pattern.format(k), *products) for k in range(1, count + 1)]
    return _lines(lines, assume=assume)


def _derivative(function):
    keys = {"function": function, "fresh": "x", "start": "1", "end": "1", "slope": "="}
    return _lines([line("0 = 0", "monotone", **keys, inside=[combine("0 = 0")])])


def _point(value, hypothesis="x > 0"):
    return certificate(step(combine("0 = 0"), assume=[hypothesis]), example={"x": value})


def _assuming(*lists):
    """A step for each list of hypotheses, and then the goal."""
    lemmas = [step(_TRUE, assume=each, label=f"lemma-{k}") for k, each in enumerate(lists)]
    return _steps(*lemmas, step(_TRUE))


_TRUE = combine("0 = 0")
_WIDE = "(x + y + 1)^20"
_MANY_MONOMIALS = _join("*", "(x{} + 1)", 13)
_LONG_MONOMIALS = "*".join(
    [f"({_join('*', f'exp({{}} + {k}/5)', 50)})" for k in range(5)]
    + [f"({_join('+', name + '{}', 30)})" for name in "ab"]
)
_LONG_RATIOS = _join("+", "({0}e3990 + 1)^2/({0}e3989 + 7)^2*x{0}", 8)

OVERSIZED = {
    "long file": (lambda: " " * (limits.MAX_CERTIFICATE_CHARACTERS + 1), "1,000,000 characters"),
    "many operators": (lambda: _lines([], assume=["x" + "+x" * 20_000 + ">0"] * 4), "operators"),
    "long expression": (lambda: _term("x" + " " * 50_000), "50,000 characters"),
    "long literal": (lambda: _term("9" * 4_001), "4,000 digits"),
    "literal with a large exponent": (lambda: _term("1e999999999"), "4,000 digits"),
    "long JSON integer": (lambda: '{"version": ' + "1" * 500_000 + "}", "4,000 digits"),
    "deep brackets": (lambda: _term("(" * 10_000 + "x" + ")" * 10_000), "limit of 80"),
    "deep product": (lambda: _term("x" + "*x" * 20_000), "limit of 80"),
    "many names": (lambda: _term(_join("+", "x{}", 5_000)), "100 names"),
    "deep blocks": (lambda: _blocks(limits.MAX_BLOCK_DEPTH + 1), "blocks are nested"),
    "deep JSON": (lambda: "[" * 900_000, "nested deeper"),
    "tower of exponents": (lambda: _term("x^9^9^9^9"), "512 bits"),
    "long exponent": (lambda: _term("x^(1/3^1000)"), "512 bits"),
    "power of a power": (lambda: _term(_nest("({})^100000", 30)), "degree"),
    "power of a number": (lambda: _term("99^99999"), BITS),
    "high precision": (lambda: _enclose("pi", 4_097), "4096 bits"),
    "power of a sum": (lambda: _term("(x + 1)^100000"), WORK),
    "power of a wide sum": (lambda: _term(f"({_join('+', 'x{}', 90)})^9"), WORK),
    "product of sums": (lambda: _term(_join("*", "(x{} + 1)", 60)), WORK),
    "long monomials": (lambda: _term(f"({_join('*', 'x{}', 60)} + y + z + 1)^90"), WORK),
    "exponents of one hash": (
        lambda: _term(_join("*", "(1/exp({0}) + 1/exp({0})^2)", 30)),
        WORK,
    ),
    "common denominator": (lambda: _term(_join("+", "1/(exp(x) + {})", 2_000)), WORK),
    "continued fraction": (lambda: _term(_nest("exp({1}) + 1/({0})", 35, "pi")), WORK),
    "long coefficients": (lambda: _term("(x/3^5000 + y/7^3000 + 1)^9"), WORK),
    "sum of long fractions": (lambda: _term(_join("+", "1/(1e3000 + {})", 2_000)), WORK),
    "many long literals": (lambda: _many("0*({}e3990*x + 1e3990*y)^2 = 0", 900), WORK),
    "many atoms": (lambda: _term(_join("+", "exp({})", 4_000)), WORK),
    "many atoms with divisors": (lambda: _term(_join("+", "exp(1/(pi + {}))", 2_000)), WORK),
    "many facts of one shape": (
        lambda: _lines([combine("0/x = 0")] * 500, assume=[f"x > {k}" for k in range(2_000)]),
        WORK,
    ),
    "many facts": (lambda: _lines([], assume=["x > 0"] * 25_000), WORK),
    "many copies of a wide form": (
        lambda: _many(_WIDE + " + {0} = {0} + " + _WIDE, 600),
        WORK,
    ),
    "nested substitution": (lambda: _uses(_join("+", "x", 900), _join("+", "y", 900), 1), PARTS),
    "substitution of a long name": (lambda: _uses(_join("+", "x", 900), "9" * 3_000, 1), PARTS),
    "repeated substitution": (
        lambda: _uses(_join("+", "x*{}", 1_000), "y + {}", 300),
        WORK,
    ),
    "substitution into exponents": (
        lambda: _uses(f"2^({_join('+', 'x', 500)})", _nest("1^{}", 30, "{}"), 300),
        WORK,
    ),
    "rewriting that doubles": (lambda: _rewrites("x >= 0", ["x = x + x"], 60), PARTS),
    "rewriting without end": (
        lambda: _rewrites(_join("+", "x*{}", 900) + " >= 0", ["x = y", "y = x"], 900),
        WORK,
    ),
    "derivative of a deep term": (
        lambda: _derivative(_nest("exp({})*x", 35, _join("+", "x", 900))),
        "limit",
    ),
    "nested sums": (
        lambda: _term(_nest("sum(j{1} < 2, {0})", 70, _join("+", "j69*j{}", 68) + "+j0" * 9_000)),
        WORK,
    ),
    "many sums": (lambda: _term(_join("+", "sum(j<{},j)", 3_500)), WORK),
    "enclosure of a long sum": (lambda: _enclose("sum(k = 1..10^9, k)"), "10,000 indices"),
    "enclosure of nested sums": (lambda: _enclose("sum(i = 1..999, sum(k = 1..999, i*k))"), WORK),
    "enclosure of a long recurrence": (
        lambda: _enclose("iterate(x = 1, 9999, iterate(y = x, 9999, y))"),
        WORK,
    ),
    "a sequence of five arguments": (
        lambda: _term("a(1, 1, 1, 1, 1)", sequences="a"),
        "limit of 4 arguments",
    ),
    "many general facts under many sums": (
        lambda: _term(
            _join("+", "sum(j = 1..n, j/{})", 300),
            assume=[f"for k >= 1: k > -{bound}" for bound in range(300)],
            integers="n",
        ),
        WORK,
    ),
    "enclosure of a large exp": (lambda: _enclose("exp(exp(exp(9)))"), BITS),
    "enclosure of a large power": (lambda: _enclose("2^floor(1e3000*pi)"), "limit"),
    "many logarithms": (lambda: _enclose(_join("+", "log(pi + {})", 200)), WORK),
    "many exponentials": (lambda: _enclose(_join("+", "exp(pi + {})", 200)), WORK),
    "many large exponentials": (lambda: _enclose(_join("+", "exp(-60000 - {})", 200), 64), WORK),
    "logarithms of long numbers": (lambda: _enclose(_join("+", "log(3^9000 + {})", 200)), WORK),
    "example with a tower": (lambda: _point("9^9^9^9"), BITS),
    "example with long powers": (
        lambda: _point("1", _join("+", "x^floor(1e600 + {})", 99) + ">0"),
        WORK,
    ),
    "deepest term in the deepest block": (
        lambda: _blocks(limits.MAX_BLOCK_DEPTH, _nest("sum(j < 1, {})", 79, "1") + " + 1 > 0"),
        "limit of 80",
    ),
    "lemma with repeated hypotheses": (
        lambda: _steps(
            step(combine("0 = 0"), assume=[f"0*({_join('+', 'x*{}', 300)}) = 0"] * 30, label="a"),
            step(*[use("0 = 0", "a", x=str(k)) for k in range(200)]),
        ),
        WORK,
    ),
    "a long side for a long list": (
        lambda: _lines([], assume=[f"{'x, ' * 5_000}x < {_join('+', 'y', 5_000)}"]),
        "parts for each of its characters",
    ),
    "many indices": (
        lambda: _lines([], assume=[f"for {_join(',', 'k{}', 5_000)}: 0 = 0"]),
        "nested deeper",
    ),
    "many cheap exponentials": (lambda: _enclose(_join("+", "exp(pi + {})", 2_900), 1), WORK),
    "explosion in a padded file": (lambda: _term("(x + 1)^100000") + " " * 900_000, WORK),
}

# A long file is allowed more work, and takes longer to read. These are the slowest that we know.
LONG_AND_OVERSIZED = {
    "coefficients of one hash": (
        lambda: _lines([], assume=[f"x + {k * HASH_MODULUS}*y > 0" for k in range(8_000)]),
        WORK,
    ),
    "many explosions in a padded file": (
        lambda: _many("(x + y + {0})^30 = (y + x + {0})^30", 500) + " " * 900_000,
        WORK,
    ),
    "many needs of a shared side": (
        lambda: _assuming([f"{'x,' * 300}x < {_join('+', 'kl(y, y)', 500)}".ljust(50_000)] * 19),
        WORK,
    ),
    "many shapes with long ratios": (
        lambda: _assuming(*[[f"{_LONG_RATIOS} > {k}.{j}" for k in range(40)] for j in range(8)]),
        WORK,
    ),
    "many negations of long monomials": (
        lambda: _assuming([f"0*{'-' * 15}({_LONG_MONOMIALS} + {k}) = 0" for k in range(20)]),
        WORK,
    ),
    "all the operators allowed": (
        lambda: _lines(
            [],
            assume=[f"({_join('+', 'a{}', 23)}+{k})*{_join('*', 'b{}', 75)}>0" for k in range(560)],
        ),
        WORK,
    ),
}

# Valid, and within the work that released versions counted, so they must keep opening.
WITHIN_THE_LIMITS = {
    "one long coefficient among short ones": lambda: _assuming(
        [_join("+", f"(1e3999*1e3999*y + {_join('+', 'x{}', 90)})", 12) + " > 0"]
    ),
    "many factors x^0": lambda: _assuming([_nest("x^0*({})", 50, _MANY_MONOMIALS) + " > 0"]),
    "one guard many times, among many facts of its shape": lambda: _steps(
        step(_TRUE, assume=["x >= 0"] * 400, label="a"),
        step(use("0 = 0", "a"), assume=[f"x >= -{k}" for k in range(400)], label="b"),
        step(_TRUE),
    ),
}
