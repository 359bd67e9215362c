"""Standard facts about sums, products, maxima and series.

In them f and g are any sequences, and a, b, j and n are integers.
"""

from .parser import parse_statement

_SUM, _PRODUCT = "sum(k = a..b, f(k))", "prod(k = a..b, f(k))"
_MAX, _MIN = "max(k = a..b, f(k))", "min(k = a..b, f(k))"
_EACH, _TAIL = "for a <= k <= b:", "for k >= a:"
_SERIES, _PARTIAL = "sum(k = a..inf, f(k))", "sum(k = a..i, f(k))"
_F_CONVERGES, _G_CONVERGES = "converges(k = a..inf, f(k)) > 0", "converges(k = a..inf, g(k)) > 0"
_MIXTURE = "(k = a..inf, x*f(k) + y*g(k))"
_NEAR = ("n >= 1", "r > 0", f"for i >= n: abs({_PARTIAL} - x) <= y/i^r")

# name: (claim, guard, ...)
_FACTS = {
    "power-integer": ("j^n = floor(j^n)", "n >= 0"),
    "sum-empty": (f"{_SUM} = 0", "b < a"),
    "sum-single": ("sum(k = a..a, f(k)) = f(a)",),
    "sum-first": (f"{_SUM} = f(a) + sum(k = a + 1..b, f(k))", "a <= b"),
    "sum-split": (
        f"{_SUM} = sum(k = a..j, f(k)) + sum(k = j + 1..b, f(k))",
        "a <= j + 1",
        "j <= b",
    ),
    "sum-shift": (f"{_SUM} = sum(k = a - j..b - j, f(k + j))",),
    "sum-reverse": (f"{_SUM} = sum(k = j - b..j - a, f(j - k))",),
    "sum-constant": ("sum(k = a..b, x) = (b - a + 1)*x", "a <= b + 1"),
    "sum-telescope": ("sum(k = a..b, f(k + 1) - f(k)) = f(b + 1) - f(a)", "a <= b + 1"),
    "sum-member": (f"f(j) <= {_SUM}", "a <= j <= b", f"{_EACH} f(k) >= 0"),
    "sum-triangle": (
        "sum(k = a..b, sum(i = a..k, f(k, i))) = sum(i = a..b, sum(k = i..b, f(k, i)))",
    ),
    "sum-abs": (f"abs({_SUM}) <= sum(k = a..b, abs(f(k)))",),
    "sum-cauchy-schwarz": (
        "sum(k = a..b, f(k)*g(k))^2 <= sum(k = a..b, f(k)^2)*sum(k = a..b, g(k)^2)",
    ),
    "sum-inverse-squares": ("sum(k = a..b, 1/k^2) <= pi^2/6", "a >= 1"),
    "prod-empty": (f"{_PRODUCT} = 1", "b < a"),
    "prod-first": (f"{_PRODUCT} = f(a)*prod(k = a + 1..b, f(k))", "a <= b"),
    "prod-last": (f"{_PRODUCT} = prod(k = a..b - 1, f(k))*f(b)", "a <= b"),
    "prod-split": (
        f"{_PRODUCT} = prod(k = a..j, f(k))*prod(k = j + 1..b, f(k))",
        "a <= j + 1",
        "j <= b",
    ),
    "prod-shift": (f"{_PRODUCT} = prod(k = a - j..b - j, f(k + j))",),
    "prod-constant": ("prod(k = a..b, x) = x^(b - a + 1)", "a <= b + 1"),
    "prod-product": (f"prod(k = a..b, f(k)*g(k)) = {_PRODUCT}*prod(k = a..b, g(k))",),
    "prod-equal": (f"{_PRODUCT} = prod(k = a..b, g(k))", f"{_EACH} f(k) = g(k)"),
    "prod-order": (f"{_PRODUCT} <= prod(k = a..b, g(k))", f"{_EACH} 0 <= f(k) <= g(k)"),
    "prod-nonnegative": (f"{_PRODUCT} >= 0", f"{_EACH} f(k) >= 0"),
    "prod-positive": (f"{_PRODUCT} > 0", f"{_EACH} f(k) > 0"),
    "prod-log": (f"log({_PRODUCT}) = sum(k = a..b, log(f(k)))", f"{_EACH} f(k) > 0"),
    "prod-exp": (f"prod(k = a..b, exp(f(k))) = exp({_SUM})",),
    "maximum-bound": (f"{_MAX} <= x", "a <= b", f"{_EACH} f(k) <= x"),
    "maximum-strict-bound": (f"{_MAX} < x", "a <= b", f"{_EACH} f(k) < x"),
    "minimum-bound": (f"{_MIN} >= x", "a <= b", f"{_EACH} f(k) >= x"),
    "minimum-strict-bound": (f"{_MIN} > x", "a <= b", f"{_EACH} f(k) > x"),
    "iterate-zero": ("iterate(y = x, n, f(y)) = x", "n <= 0"),
    "iterate-step": ("iterate(y = x, n + 1, f(y)) = f(iterate(y = x, n, f(y)))", "n >= 0"),
    "converges-bounded": (_F_CONVERGES, f"{_TAIL} f(k) >= 0", f"for i >= n: {_PARTIAL} <= x"),
    "converges-comparison": (_F_CONVERGES, _G_CONVERGES, f"{_TAIL} abs(f(k)) <= g(k)"),
    "converges-linear": (f"converges{_MIXTURE} > 0", _F_CONVERGES, _G_CONVERGES),
    "converges-start": ("converges(k = b..inf, f(k)) > 0", _F_CONVERGES),
    "converges-shift": ("converges(k = a - j..inf, f(k + j)) > 0", _F_CONVERGES),
    "converges-geometric": ("converges(k = a..inf, x^k) > 0", "a >= 0", "-1 < x < 1"),
    "converges-limit": (_F_CONVERGES, *_NEAR),
    "diverges-harmonic": (
        "converges(k = a..inf, f(k)) <= 0",
        *["n >= 1", "x > 0", "for k >= n: y*f(k) >= x/k"],
    ),
    "series-upper": (f"{_SERIES} <= x", _F_CONVERGES, f"for i >= n: {_PARTIAL} <= x"),
    "series-lower": (f"{_SERIES} >= x", _F_CONVERGES, f"for i >= n: {_PARTIAL} >= x"),
    "series-partial": (f"{_SUM} <= {_SERIES}", _F_CONVERGES, f"{_TAIL} f(k) >= 0"),
    "series-order": (
        f"{_SERIES} <= sum(k = a..inf, g(k))",
        *[_F_CONVERGES, _G_CONVERGES, f"{_TAIL} f(k) <= g(k)"],
    ),
    "series-linear": (
        f"sum{_MIXTURE} = x*{_SERIES} + y*sum(k = a..inf, g(k))",
        *[_F_CONVERGES, _G_CONVERGES],
    ),
    "series-split": (
        f"{_SERIES} = {_SUM} + sum(k = b + 1..inf, f(k))",
        *[_F_CONVERGES, "a <= b + 1"],
    ),
    "series-shift": (f"{_SERIES} = sum(k = a - j..inf, f(k + j))", _F_CONVERGES),
    "series-geometric": ("sum(k = a..inf, x^k) = x^a/(1 - x)", "a >= 0", "-1 < x < 1"),
    "series-limit": (f"{_SERIES} = x", *_NEAR),
}

SUM_FACTS = {
    name: (parse_statement("abjn", guards, [claim], {}, "fg"),)
    for name, (claim, *guards) in _FACTS.items()
}
