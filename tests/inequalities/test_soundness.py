"""Verdicts on random claims agree with independent evidence, and that evidence can object."""

import random
import re
from collections import Counter
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import pytest

import verify
from tests.inequalities import oracle
from tests.inequalities.random_claims import campaign, objection, random_claim, sample_points
from verify.kernel.parser import parse_term

HERE = Path(__file__).parent
CORPORA = sorted(path for path in HERE.glob("*.toml") if path.stem in ("literature", "held_out"))
TRAPS = [case for case in oracle.read_cases(HERE / "traps.toml") if case["expect"] != "error"]


def test_random_claims_get_no_wrong_verdict():
    outcomes = list(campaign(100, seed=0, timeout=1))
    assert [found for _, _, found in outcomes if found] == []
    counts = Counter(verdict for _, verdict, _ in outcomes)
    assert counts["proved"] >= 20 and counts["refuted"] >= 40, counts


def test_a_seed_fixes_the_claim():
    assert random_claim("7:1") == random_claim("7:1") != random_claim("7:2")


def _refuse(**keys):
    raise verify.InputError("the hypotheses are contradictory")


@pytest.mark.parametrize(
    "liar",
    [
        lambda **keys: SimpleNamespace(verdict="proved", counterexample=None),
        lambda **keys: SimpleNamespace(
            verdict="refuted", counterexample=dict.fromkeys("xyz", Fraction(1))
        ),
        _refuse,
        lambda **keys: 1 / 0,
    ],
    ids=["proves", "refutes", "refuses", "crashes"],
)
def test_a_campaign_catches_a_liar(liar):
    assert sum(bool(found) for _, _, found in campaign(15, 0, 0.5, liar)) >= 4


def test_a_point_meets_the_hypotheses_even_if_the_claim_is_too_close_to_call():
    identity = {"claim": "log(x^2) = 2*log(x)", "assume": ["x > 1"]}
    assert "meets the hypotheses" in objection(identity, "contradictory")


def test_z3_objects_where_sampling_is_blind():
    dip = {"claim": "(x^2 - 2)^2 > 0"}
    assert objection(dip, "proved") is None
    assert "Z3 refutes" in objection(dip, "proved", use_z3=True)
    vacuous = {"claim": "x > 0", "assume": ["x^2 < 0"]}
    assert "contradictory" in objection(vacuous, "proved", use_z3=True)
    assert objection(vacuous, "contradictory", use_z3=True) is None
    thin = {"claim": "x > 0", "assume": ["x^2 = 2"]}
    assert "Z3 finds a point" in objection(thin, "contradictory", use_z3=True)


@pytest.mark.parametrize(
    ("keys", "point", "is_counterexample"),
    [
        ({"claim": "x^2 < 2"}, {"x": "sqrt(2)"}, True),
        ({"claim": "x^2 <= 2"}, {"x": "sqrt(2)"}, False),
        ({"claim": "x < 0", "assume": ["x > 1"]}, {"x": "1"}, False),
        ({"claim": "x < 0", "assume": ["1/x > -1"]}, {"x": "0"}, False),
        ({"claim": "x < 0", "integers": ["x"]}, {"x": "1/2"}, False),
        ({"claim": "x < y"}, {"x": "1"}, False),
        ({"claim": "u < 1", "assume": ["u = sqrt(x)"]}, {"x": "2"}, True),
        ({"claim": "u < 1", "assume": ["u = sqrt(x)"]}, {"x": "2", "u": "1.414"}, False),
    ],
)
def test_a_counterexample_is_confirmed_in_full(keys, point, is_counterexample):
    values = {name: SimpleNamespace(exact=text.strip) for name, text in point.items()}
    assert (objection(keys, "refuted", values) is None) == is_counterexample


@pytest.mark.parametrize(
    "text",
    [
        *["0*(1/0)", "0^(-1)", "0^(-1/2)", "(-8)^(1/3)", "sqrt(-1)", "log(0)", "log2(-1)"],
        *["kl(1/2, 0)", "kl(0, 1)", "kl(2, 1/2)", "kl(0, -1)"],
    ],
)
def test_undefined_terms(text):
    with pytest.raises(oracle.Undefined):
        oracle.Evaluator({})(parse_term(text))
    statement = oracle.statement_of({"claim": f"{text} = {text}"})
    assert oracle.ask_z3(statement, 0.2) != "proved"


@pytest.mark.parametrize(
    "claim",
    [
        *["0^0 = 1", "(-2)^(-3) = -1/8", "sqrt(0) = 0", "4^(3/2) = 8", "kl(0, 0) = kl(1, 1) = 0"],
        *["floor(-1/2) = -1", "ceil(sqrt(2)) = 2", "log2(1/8) = -3", "abs(-2) = max(1, min(2, 3))"],
        *["0.693 < kl(0, 1/2) < 0.694", "1.25 < 2^(1/3) < 1.26", "23.14 < exp(pi) < 23.15"],
    ],
)
def test_defined_terms(claim):
    statement = oracle.statement_of({"claim": claim})
    assert oracle.status_at(statement, {}) == oracle.HOLDS


@pytest.mark.parametrize(
    "case", [case for case in TRAPS if case["name"] != "past-4300-digits"], ids=lambda c: c["name"]
)
def test_the_translation_keeps_the_meaning_of_the_traps(case):
    assert oracle.ask_z3(oracle.statement_of(case), 10) == case["expect"]


@pytest.mark.parametrize("path", CORPORA, ids=lambda path: path.stem)
def test_corpus_labels_agree_with_evaluation(path):
    comments = re.findall(r"^\[\[inequality]]  # (.*)", path.read_text("utf-8"), re.MULTILINE)
    for case, comment in zip(oracle.read_cases(path), comments, strict=True):
        statement = oracle.statement_of(case)
        if case["expect"] == "refuted":
            point = re.findall(r"(\w+) = ([^,]+)", comment)
            terms = {name: parse_term(text) for name, text in point}
            assert oracle.confirms(statement, terms), case["name"]
        else:
            points = sample_points(statement, random.Random(0), 40)
            found = {oracle.status_at(statement, point, close_ties=True) for point in points}
            assert oracle.HOLDS in found and oracle.FAILS not in found, case["name"]
