"""Standard facts about the functions of the grammar. In them, j and n are integers."""

from .library_sums import SUM_FACTS
from .parser import parse_statement

_KL_Q = "0 < q < 1"

# name: (claim, guard, ...)
_FACTS = {
    "integer-gap": ("j + 1 <= n", "j < n"),
    "square-order": ("x <= y", "x^2 <= y^2", "y >= 0"),
    "square-strict-order": ("x < y", "x^2 < y^2", "y >= 0"),
    "sqrt-square": ("sqrt(x)^2 = x", "x >= 0"),
    "sqrt-unique": ("sqrt(x) = y", "y >= 0", "y^2 = x"),
    "sqrt-product": ("sqrt(x*y) = sqrt(x)*sqrt(y)", "x >= 0", "y >= 0"),
    "sqrt-order": ("sqrt(x) <= sqrt(y)", "0 <= x <= y"),
    "sqrt-strict-order": ("sqrt(x) < sqrt(y)", "0 <= x < y"),
    "sqrt-power": ("sqrt(x) = x^(1/2)", "x >= 0"),
    "log-one": ("log(1) = 0",),
    "log-product": ("log(x*y) = log(x) + log(y)", "x > 0", "y > 0"),
    "log-quotient": ("log(x/y) = log(x) - log(y)", "x > 0", "y > 0"),
    "log-power": ("log(x^y) = y*log(x)", "x > 0"),
    "log-sqrt": ("log(sqrt(x)) = log(x)/2", "x > 0"),
    "log-exp": ("log(exp(x)) = x",),
    "log-tangent": ("log(x) <= x - 1", "x > 0"),
    "log-order": ("log(x) <= log(y)", "0 < x <= y"),
    "log-strict-order": ("log(x) < log(y)", "0 < x < y"),
    "log2-definition": ("log2(x) = log(x)/log(2)", "x > 0"),
    "exp-zero": ("exp(0) = 1",),
    "exp-sum": ("exp(x + y) = exp(x)*exp(y)",),
    "exp-multiple": ("exp(y*x) = exp(x)^y",),
    "exp-log": ("exp(log(x)) = x", "x > 0"),
    "exp-tangent": ("exp(x) >= 1 + x",),
    "exp-order": ("exp(x) <= exp(y)", "x <= y"),
    "exp-strict-order": ("exp(x) < exp(y)", "x < y"),
    "power-zero": ("x^n = 1", "n = 0"),
    "power-step": ("x^(n + 1) = x*x^n", "n >= 0"),
    "power-even": ("x^(2*n) = (-x)^(2*n)", "x < 0"),
    "power-odd": ("x^(2*n + 1) = -(-x)^(2*n + 1)", "x < 0"),
    "power-definition": ("x^y = exp(y*log(x))", "x > 0"),
    "root-power": ("(x^(1/n))^n = x", "x >= 0", "n > 0"),
    "root-unique": ("x^(j/n) = y", "x >= 0", "y >= 0", "n > 0", "y^n = x^j"),
    "power-sum": ("x^(a + b) = x^a*x^b", "x > 0"),
    "power-product": ("(x*y)^r = x^r*y^r", "x >= 0", "y >= 0", "r > 0"),
    "power-power": ("(x^a)^b = x^(a*b)", "x >= 0", "a > 0", "b > 0"),
    "power-order": ("x^r <= y^r", "0 <= x <= y", "r > 0"),
    "power-strict-order": ("x^r < y^r", "0 <= x < y", "r > 0"),
    "natural-power-order": ("x^n <= y^n", "0 <= x <= y", "n >= 0"),
    "exponent-order": ("x^a <= x^b", "x >= 1", "a <= b"),
    "exponent-strict-order": ("x^a < x^b", "x > 1", "a < b"),
    "exponent-reverse-order": ("x^a <= x^b", "0 < x <= 1", "a >= b"),
    "kl-definition": (
        "kl(p, q) = p*log(p/q) + (1 - p)*log((1 - p)/(1 - q))",
        "0 < p < 1",
        _KL_Q,
    ),
    "kl-at-zero": ("kl(p, q) = -log(1 - q)", "p = 0", "0 <= q < 1"),
    "kl-at-one": ("kl(p, q) = -log(q)", "p = 1", "0 < q <= 1"),
    "kl-nonnegative": ("kl(p, q) >= 0", "0 <= p <= 1", _KL_Q),
    "abs-nonnegative": ("abs(x) = x", "x >= 0"),
    "abs-nonpositive": ("abs(x) = -x", "x <= 0"),
    "abs-above": ("abs(x) >= x",),
    "abs-above-negation": ("abs(x) >= -x",),
    "min-below-left": ("min(x, y) <= x",),
    "min-below-right": ("min(x, y) <= y",),
    "max-above-left": ("max(x, y) >= x",),
    "max-above-right": ("max(x, y) >= y",),
    "min-left": ("min(x, y) = x", "x <= y"),
    "min-right": ("min(x, y) = y", "y <= x"),
    "max-left": ("max(x, y) = x", "x >= y"),
    "max-right": ("max(x, y) = y", "y >= x"),
    "floor-below": ("floor(x) <= x",),
    "floor-near": ("x < floor(x) + 1",),
    "floor-order": ("floor(x) <= floor(y)", "x <= y"),
    "ceil-above": ("ceil(x) >= x",),
    "ceil-near": ("ceil(x) < x + 1",),
    "ceil-order": ("ceil(x) <= ceil(y)", "x <= y"),
}

LIBRARY = {
    name: (parse_statement(["j", "n"], guards, [claim]),)
    for name, (claim, *guards) in _FACTS.items()
} | SUM_FACTS
