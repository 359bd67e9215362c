"""A claim is read as its author meant it, or refused; and every output shows what was assumed."""

import json
import re
from xml.etree import ElementTree

import pytest

import verify
from verify.errors import InputError
from verify.kernel.hypotheses import added_conditions, options_text
from verify.kernel.parser import parse_chain, parse_statement
from verify.prover.steps import Draft
from verify.prover.workspace import Stuck


def decide(text, **keys):
    claim, *assume = text.split("; ")
    return verify.inequality(claim, assume=assume, **keys)


REFUSED = {
    "Δ <= 0; Δ = μ* − μ": "write mu_star",
    "V*-V <= 0": "write V_star",
    "V* -1 <= 0": "write V_star",
    "V** - V <= 0": "write V_star",
    "V*+V >= 0": "write V_star",
    "(a - b)^+ - c <= 1": "a positive part is max",
    "x^- + x <= 1": "the sign after \\^ is unclear",
    "a +- b <= 0": "two signs in a row",
    "a + - b <= 0": "two signs in a row",
    "x ** 1 / 2 >= 0": "for a root",
    "x ^ -1 / 2 >= 0": "for a root",
    "x^1/2 <= x; x >= 1": r"write \^\(1/2\)",
    "φ = ϕ": "φ and ϕ are both read as phi",
    "ϑ₁² >= 0; θ₁ > 0": "ϑ and θ are both read as theta1",
    "2*𝜖 = 2*ε": "both read as eps",
    "pi > 3; pi > 0": "pi is the number",
    "log(x) >= 1; x >= e": r"write exp\(1\)",
    "x < inf; x > 0": "bound of infinity",
    "T >= SA; S >= 1; A >= 1; T >= S*A": r"write S\*A",
    "SA^2 >= 0; S < 0 < A": r"write S\*A",
    "TlogK >= 0; T >= 1; K >= 2": r"write T\*log\(K\)",
    "epsilon > 0; ε > 0": "eps and epsilon are read as two names",
    "varphi > 0; φ > 0": "phi and varphi are read as two names",
    "x₁ > 0; x_1 > 0": "x1 and x_1 are read as two names",
    "Β > 0; B > 0": "B and Beta are read as two names",
}
READ = {
    "x*-1 <= 0; x >= 0": "proved",
    "x * -y <= 0; x >= 0; y >= 0": "proved",
    "2^-n = 2**-n": "proved",
    "a + -b = a - b": "proved",
    "x^(-1)/2 = x⁻¹/2; x > 0": "proved",
    "µ + δ + ∆ = μ + delta + Δ": "proved",
    "e^2 <= x^2; 0 <= e <= x": "proved",
    "e < 1/2; 0 < e < 1": "refuted",
    "e > 0; e = x - y": "refuted",
    "e > 0; a + b + c + d + e = 1": "refuted",
    "KL <= K; KL = K + L": "refuted",
    "KL + K + L >= K + L; KL >= 0": "proved",
    "SA_ > S*A": "refuted",
    "Hbar + mu_k + beta > H + mu + k + b + eta": "refuted",
    "phi > varphi": "refuted",
}


@pytest.mark.parametrize("text", REFUSED)
def test_what_may_be_misread_is_refused(text):
    with pytest.raises(InputError, match=REFUSED[text]):
        decide(text)


@pytest.mark.parametrize("text", READ)
def test_what_is_clear_is_read(text):
    assert decide(text).verdict == READ[text]


def test_no_best_value_is_given_for_a_doubtful_name():
    with pytest.raises(InputError, match=r"write exp\(1\)"):
        decide("c <= x; x >= e; x >= 1", maximize="c")


def test_no_message_shows_a_name_of_the_prover(monkeypatch):
    def stuck(*_):
        raise Stuck(parse_chain("fresh_0005 > 0")[0])

    monkeypatch.setattr(Draft, "add", stuck)
    monkeypatch.setattr("verify.claims.settling.direct_proof", lambda *_: None)
    result = decide("x^2 >= 0")
    assert result.verdict == "undecided"
    assert "fresh" not in result.message


CONDITIONS = {
    "x >= 0; x*log(x) <= 1": ["x > 0"],
    "log(x) <= 1; x >= 1/2": [],
    "x^(3/2) <= 1; y^(-1/2) <= 1": ["x >= 0", "y > 0"],
    "x^2/x > 0": ["x != 0"],
    "1/x > 0; 2/x > 0": ["x != 0"],
    "sqrt(x) >= 1; log(x) >= 0": ["x > 0"],
    "kl(1/2, q) <= 1": ["q > 0", "q < 1"],
    "0 <= p <= 1; 0 <= q < 1; kl(p, q) <= 1": ["q > 0 or p = 0"],
    "x^y <= 1": ["x != 0 or y >= 0", "x >= 0 or y = floor(y)"],
    "x^(pi - 3) <= 1": ["x >= 0"],
    "eta = sqrt(log(K)/(T*K)); T >= K >= 2": [],
    "0 < delta < 1; n >= 1; b = sqrt(log(2*n^2/delta)/n)": [],
    "0 < delta < 3; n >= 1; b = sqrt(log(2*n^2/delta))": ["log(2*n^2/delta) >= 0"],
    "x >= y; y >= -1; b = log(x^2 - 1/2)": ["x^2 - 1/2 > 0"],
    "x >= 2; b = log(1 + x*y); y >= -1": ["1 + x*y > 0"],
    "for k >= 1: log(a(k)) <= 1": ["for k >= 1: a(k) > 0"],
    "for k >= 1: log(a(k + 1)) <= 1; for j >= 0: a(j) >= 1": [],
    "for k >= 0: log(a(k)) <= 1; for j >= 1: a(j) >= 1": ["for k >= 0: a(k) > 0"],
    "for real z >= 0: log(z + x) <= 1; for k >= 0: k + x > 0": ["for real z >= 0: z + x > 0"],
    "sqrt(a(n)) <= 1; n >= 1; for k >= 1: a(k) >= 0": [],
    "sum(k = 1..n, 1/k + sqrt(a(k))) <= 1": ["for 1 <= k <= n: a(k) >= 0"],
    "sum(k = 1..n, log(x)) <= 1": ["for 1 <= k <= n: x > 0"],
    "sum(k = 1..n, 1/0) <= 1": ["for 1 <= k <= n: 0 != 0"],
    "k >= 1; sum(k = m..n, 1/k) <= 1": ["for m <= k1 <= n: k1 != 0"],
    "for 1 <= k <= 1/x: a(k) > 0": ["x != 0"],
    "for k >= 1: sum(j = 1..k, 1/a(j)) > 0": ["for k >= 1: for 1 <= j <= k: a(j) != 0"],
    "for k >= 1: max(j = m..k, a(j)) > 0": ["for k >= 1: m <= k"],
    "for k >= 1: 0 <= a(k) < 1; for k >= 1: kl(p, a(k)) <= 1; 0 <= p <= 1": [
        "for k >= 1: a(k) > 0 or p = 0"
    ],
    "sum(k = 1..2^n, k) >= 0": ["n >= 0 or 2^n = floor(2^n)"],
    "n >= 1; sum(k = 1..2^n, k) >= 0": [],
}


@pytest.mark.parametrize("text", CONDITIONS)
def test_the_conditions_that_hypotheses_add(text):
    statement = parse_statement("kmn", text.split("; "), [], None, "a")
    assert list(map(options_text, added_conditions(statement))) == CONDITIONS[text]


@pytest.mark.parametrize("claim", ["x > 0", "x > 1"], ids=["proved", "refuted"])
def test_every_report_shows_them(claim, cli, tmp_path):
    (file := tmp_path / "claims.toml").write_text(
        f'[[inequality]]\nname = "a"\nassume = ["x ≥ 0", "x·ln(x) ≤ 1"]\nclaim = "{claim}"', "utf-8"
    )
    shown = "  if  x >= 0\n  if  x*log(x) <= 1\n  if  x > 0, for the hypotheses to be defined\n"
    assert "x > 0, for the hypotheses" in cli("run", file, "--junit", tmp_path / "junit.xml").out
    assert shown in "".join(ElementTree.parse(tmp_path / "junit.xml").getroot().itertext())
    assert shown in cli("run", file, "-v").out
    [entry] = json.loads(cli("run", file, "--json").out)["claims"]
    assert (entry["hypotheses"], entry["conditions"]) == (["x >= 0", "x*log(x) <= 1"], ["x > 0"])


def test_a_certificate_shows_them(cli, tmp_path):
    result = decide("x < 3; x*log(x) <= 1", name="a", out=tmp_path)
    assert "if    x > 0, for the hypotheses to be defined" in cli("check", tmp_path / "a.json").out
    for target in ("text", "markdown", "latex"):
        words = " ".join(result.render(target).split())
        assert re.search(r"for the hypotheses to be defined, that \W*x (>|\\gt) 0", words)
    assert "(* hypotheses *)\n  x > 0 -> x * ln x <= 1" in result.render("coq")
