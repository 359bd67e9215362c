"""Whole certificates with sums, sequences and general relations. Coq replays them too."""

from tests.kernel.build import (
    cases,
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
    swap,
    unfold,
    use,
    use_at,
)

TRUE = combine("0 = 0")
FOR_K = "for 1 <= k <= n:"
GEOMETRIC = "(k = 0..inf, (1/2)^k)"


def proof(*lines, example=None, before=(), **keys):
    return certificate(*before, step(*lines, **keys), example=example)


def at_point(example, *assume, before=(), **keys):
    """Only the example is at stake."""
    return proof(TRUE, assume=assume, example=example, before=before, **keys)


DOUBLING = {
    "assume": ["n >= 1", "N(1) >= 2", "for 1 <= k <= n - 1: N(k + 1) >= N(k) + 2"],
    "integers": "n",
    "sequences": "N",
    "example": {"n": "3", "N(k)": "2*k"},
}
GROWTH = induction(
    "N(n) >= 2*n",
    [combine("N(1) >= 2", ["1", "h2"])],
    [
        instance("N(t + 1) >= N(t) + 2", "h3", "t"),
        combine("N(t + 1) >= 2*(t + 1)", ["1", "3"], ["1", "1.2"]),
    ],
    start="1",
)
ROOTS_ARE_NONNEGATIVE = step(
    over(
        "sum(k = 1..n, sqrt(f(k))) >= 0",
        instance("f(t) >= 0", "h1", "t"),
        combine("sqrt(f(t)) >= 0", "sqrt(f(t))"),
    ),
    assume=[f"{FOR_K} f(k) >= 0"],
    integers="n",
    sequences="f",
    label="roots",
)
HALVES = step(
    use(f"converges{GEOMETRIC} > 0", "converges-geometric", a="0", x="1/2"),
    use(f"sum{GEOMETRIC} = 2", "series-geometric", a="0", x="1/2"),
    label="halves",
)
DIVERGES = step(
    each("for k >= 1: 1*(1/k) >= 1/k", combine("1/t >= 1/t")),
    use_at(
        "converges(k = 1..inf, 1/k) <= 0",
        "diverges-harmonic",
        {"f(k)": "1/k"},
        a="1",
        n="1",
        x="1",
        y="1",
    ),
    label="diverges",
)
FACT = {
    "name": "pinsker",
    "source": 'a "book"\n  then  1 = 0',
    "claim": [f"{FOR_K} 0 <= z(k) <= c"],
}
WITH_FACTS = certificate(
    step(
        over("sum(k = 1..n, z(k)) <= n*c", instance("z(t) <= c", "h3", "t")),
        assume=["n >= 1", *FACT["claim"], "c in (0, 1]"],
        integers="n",
        sequences="z",
    ),
    claim={
        "kind": "inequality",
        "claim": "sum(k = 1..n, z(k)) <= n*c",
        "context": ["n >= 1"],
        "facts": [FACT],
        "assume": ["c in (0, 1]"],
        "integers": ["n"],
        "sequences": ["z"],
    },
    example={"n": "2", "c": "1", "z(k)": "1/k"},
)

PROVED = {
    "induction from 1, within a finite range": proof(GROWTH, **DOUBLING),
    "the author's facts": WITH_FACTS,
    "the needs of a body": certificate(
        {**ROOTS_ARE_NONNEGATIVE, "label": "claim"}, example={"n": "2", "f(k)": "k"}
    ),
    "bodies that are identical": proof(
        combine("sum(k = 1..n, (k + 1)^2) = sum(j = 1..n + 0, j^2 + 2*j + 1)"), integers="n"
    ),
    "an index that hides a variable": proof(
        unfold("sum(n = 1..n, n) = sum(k = 1..n - 1, k) + n"), assume=["n >= 1"], integers="n"
    ),
    "an index that would capture": proof(
        unfold(
            "sum(j = 1..n, sum(n = 1..2, j*n))"
            " = sum(j = 1..n - 1, sum(i = 1..2, j*i)) + sum(i = 1..2, n*i)"
        ),
        assume=["n >= 1"],
        integers="n",
    ),
    "a reversed range": proof(unfold("sum(k = 5..2, k) = 0")),
    "a strict sum": proof(
        over("sum(k = 1..n, 1/k) > 0", combine("1/t > 0", "1/t")), assume=["n >= 1"], integers="n"
    ),
    "exchange": proof(
        swap("sum(i = 1..n, sum(j = 2..3, a(i, j))) = sum(j = 2..3, sum(i = 1..n, a(i, j)))"),
        integers="n",
        sequences="a",
        example={"n": "1", "a(i, j)": "i"},
    ),
    "a minimum": proof(member("n^2 >= min(k = 1..n, k^2)", "n"), assume=["n >= 1"], integers="n"),
    "telescoping": proof(
        use_at(
            "sum(k = 1..n, 1/k - 1/(k + 1)) = 1 - 1/(n + 1)",
            "sum-telescope",
            {"f(k)": "-1/k"},
            a="1",
            b="n",
        ),
        assume=["n >= 0"],
        integers="n",
    ),
    "a step at another sequence": proof(
        each(f"{FOR_K} (x*k)^2 >= 0", combine("(x*t)^2 >= 0", "(x*t)^2")),
        use_at("sum(k = 1..n, sqrt((x*k)^2)) >= 0", "roots", {"f(i)": "(x*i)^2"}),
        integers="n",
        before=[ROOTS_ARE_NONNEGATIVE],
    ),
    "a general claim with two ranges": proof(
        each(
            "for real y > 0, k >= 1: a(k)/y >= 0",
            each(
                "for k >= 1: a(k)/t >= 0",
                instance("a(s) >= 0", "h1", "s"),
                combine("a(s)/t >= 0", ["1/t", "3"]),
                fresh="s",
            ),
        ),
        assume=["for k >= 0: a(k) >= 0"],
        sequences="a",
        example={"a(k)": "k"},
        before=[step(each("for k >= 0: k >= 0", combine("t >= 0", ["1", "1.1"])), label="example")],
    ),
    "what an instance needs": proof(
        instance("log(a(1, 2)) <= 1", "h1", "1", "2"),
        line("a(1, 2) > 0", "needed", of="1"),
        assume=["for 1 <= i <= 2, i <= j < 4: log(a(i, j)) <= 1"],
        sequences="a",
        example={"a(i, j)": "if(i = j, 2, 1/(j - i))"},
    ),
    "strong induction": proof(
        induction(
            "for 0 <= j <= n: j >= 0",
            [each("for 0 <= j <= 0: j >= 0", combine("s >= 0", "s"), fresh="s")],
            [each("for 0 <= j <= t + 1: j >= 0", combine("s >= 0", "s"), fresh="s")],
        ),
        assume=["n >= 0"],
        integers="n",
    ),
    "a power as a limit": proof(
        use("2^n = floor(2^n)", "power-integer", j="2"),
        over("sum(k = 1..2^n, k^2) >= 0", combine("t^2 >= 0", "t^2"), end="2^n"),
        assume=["n >= 0"],
        integers="n",
    ),
    "the last index of a product": proof(
        use_at(
            "prod(k = 1..n, a(k)) = prod(k = 1..n - 1, a(k))*a(n)",
            "prod-last",
            {"f(k)": "a(k)"},
            a="1",
            b="n",
        ),
        assume=["n >= 1"],
        integers="n",
        sequences="a",
        example={"n": "1", "a(k)": "1"},
    ),
    "a bound on a maximum": proof(
        use_at("max(k = 1..n, a(k)) <= 1", "maximum-bound", {"f(k)": "a(k)"}, a="1", b="n", x="1"),
        assume=["n >= 1", f"{FOR_K} a(k) <= 1"],
        integers="n",
        sequences="a",
        example={"n": "2", "a(k)": "1/k"},
    ),
    "inverse squares": proof(
        use("sum(t = 1..n, 1/t^2) <= pi^2/6", "sum-inverse-squares", a="1", b="n"), integers="n"
    ),
    "a series": certificate({**HALVES, "label": "claim"}),
    "a series in a hypothesis": at_point({"x": "2"}, f"sum{GEOMETRIC} = x", before=[HALVES]),
    "a divergent series": proof(TRUE, before=[DIVERGES]),
    "closed sums": proof(
        enclose("sum(k = 1..20, 1/sqrt(k)) + prod(k = 1..3, k) - max(k = -2..1, k^2) < 9.6")
    ),
    "branches": proof(
        cases(
            "if(x > 0, 1/x, 1) > 0",
            "x > 0",
            [
                unfold("if(x > 0, 1/x, 1) = 1/x"),
                combine("if(x > 0, 1/x, 1) > 0", ["1", "2"], "1/x"),
            ],
            [unfold("if(x > 0, 1/x, 1) = 1"), combine("if(x > 0, 1/x, 1) > 0", ["1", "4"], "1")],
        ),
        TRUE,
        combine("x = x"),
    ),
    "a recurrence with no closed form": at_point(
        {"a(k)": "iterate(y = 1/2, k, y - y^2)"},
        "a(0) = 1/2 and a(3) < 1/6",
        "for k >= 0: a(k + 1) = a(k) - a(k)^2",
        sequences="a",
        before=[
            step(
                each(
                    "for k >= 0: iterate(y = 1/2, k + 1, y - y^2)"
                    " = iterate(y = 1/2, k, y - y^2) - iterate(y = 1/2, k, y - y^2)^2",
                    use_at(
                        "iterate(y = 1/2, t + 1, y - y^2)"
                        " = iterate(y = 1/2, t, y - y^2) - iterate(y = 1/2, t, y - y^2)^2",
                        "iterate-step",
                        {"f(y)": "y - y^2"},
                        x="1/2",
                        n="t",
                    ),
                ),
                label="example",
            )
        ],
    ),
    "sums at a point": at_point(
        {"n": "3", "a(k)": "if(k <= 1, 1, 1/(k - 1))", "T": "sum(k = 1..3, sqrt(k))"},
        "sum(k = 1..n, 1/(a(k) - 2)) < a(floor(n/2)) <= min(k = 1..2, a(k))",
        "T = sum(k = 1..n, sqrt(k))",
        "for n >= k > 0: prod(j = 1..k, a(j)) > 0",
        integers="n",
        sequences="a",
    ),
}
