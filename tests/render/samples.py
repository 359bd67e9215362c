"""Certificates for the tests: the real routes, and small ones that use rarer rules."""

import json
import tomllib
from functools import cache
from pathlib import Path

import verify
from verify.kernel.checker import check

_CASES = tomllib.loads((Path(__file__).parents[1] / "inequalities/steps.toml").read_text("utf-8"))
STEPS = [each for each in _CASES["inequality"] if each["expect"] == "proved"]
THEOREMS = [("direct", "arms"), ("sharp", "arms"), ("printed", "arms"), ("sharp", "dsat")]
INEQUALITIES = {
    "contraction": ("abs(max(a, b) - max(c, d)) <= max(abs(a - c), abs(b - d))", []),
    "chord": ("exp(lambda*x) <= 1 - x + x*exp(lambda)", ["0 <= x <= 1"]),
    "chain": ("0 <= x^2 <= x <= 1 < 2", ["0 <= x <= 1"]),
    "like-the-model": ("N*R + W + KL + d + B > 1e-30", ["N >= 1", "R >= 1", "W + KL + d + B >= 0"]),
}
SUMS = {
    "induction": (
        "a(n) <= q^n*a(0) + b/(1 - q)",
        ["0 < q < 1", "b >= 0", "n >= 0", "for k >= 0: a(k + 1) <= q*a(k) + b"],
        ["a"],
    ),
    "telescoping": ("sum(k = 1..n, 1/sqrt(k)) <= 2*sqrt(n)", ["n >= 1"], []),
}


@cache
def theorem(route="direct", form="arms"):
    return verify.theorem(route=route, form=form).evidence.checked


@cache
def inequality(claim, *assume):
    result = verify.inequality(claim=claim, assume=list(assume))
    assert result, result.message
    return result.evidence.checked


@cache
def about_sums(name):
    claim, assume, sequences = SUMS[name]
    result = verify.inequality(claim=claim, assume=assume, integers=["n"], sequences=sequences)
    return result.evidence.checked


@cache
def whole_proof():
    """The results of an example with a context, a fact, lemmas and steps."""
    return verify.run(Path(verify.__file__).parent / "examples" / "recurrence.toml")


@cache
def published_step(name):
    (case,) = [each for each in STEPS if each["name"] == name]
    return verify.inequality(**case | {"timeout": 10})


def written(claim, assume, example, proof):
    """A certificate of one step, from its lines."""
    step = {"label": "claim", "integers": [], "assume": assume, "claims": [claim], "proof": proof}
    keys = {"kind": "inequality", "claim": claim, "assume": assume, "integers": []}
    fields = {"format": "jao-verify certificate", "version": 1, "claim": keys}
    return check(json.dumps({**fields, "example": example, "steps": [step]}))


def line(label, claim, rule, **keys):
    return {"label": label, "claim": claim, "rule": rule, **keys}


@cache
def subdivided():
    """x(8 - x) < 21 on [0, 8], by interval arithmetic on eight pieces."""
    claim = "x*(8 - x) < 21"

    def piece(low, high):
        label = f"{low}-{high}"
        if high - low == 1:
            return line(label, claim, "enclose", bits=32, box=[["x", str(low), str(high)]])
        middle = (low + high) // 2
        halves = {"holds": [piece(low, middle)], "fails": [piece(middle, high)]}
        return line(label, claim, "cases", split=f"x <= {middle}", **halves)

    return written(claim, ["0 <= x <= 8"], {"x": "1"}, [piece(0, 8)])


@cache
def many_products(last_weight="1"):
    """A sum of 48 powers of x, each a product of copies of the hypothesis."""
    weights = [*["3"] * 47, last_weight]
    claim = " + ".join(f"{w}*x^{k}" for k, w in enumerate(weights, 1)) + " >= 0"
    products = [[weight, *["h1"] * k] for k, weight in enumerate(weights, 1)]
    return written(claim, ["x >= 0"], {"x": "1"}, [line("1", claim, "combine", products=products)])


@cache
def impossible_case():
    absurd = line("2", "0 > 1", "combine", products=[["1", "h1"], ["1", "1.1"]])
    holds = line("3", "x >= 0", "combine", products=[["1", "1.2"]])
    cases = line("1", "x >= 0", "cases", split="x < 0", holds=[absurd], fails=[holds])
    return written("x >= 0", ["x >= 1"], {"x": "1"}, [cases])


SAMPLES = {
    **{"-".join(keys): (lambda keys=keys: theorem(*keys)) for keys in THEOREMS},
    **{
        name: (lambda claim=claim, assume=assume: inequality(claim, *assume))
        for name, (claim, assume) in INEQUALITIES.items()
    },
    **{name: (lambda name=name: about_sums(name)) for name in SUMS},
    "whole-proof": lambda: whole_proof()[-1].evidence.checked,
    "subdivided": subdivided,
    "many-products": many_products,
    "impossible-case": impossible_case,
}
