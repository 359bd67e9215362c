import json
from fractions import Fraction
from xml.etree import ElementTree

import pytest

import verify
from verify.claims import outlined
from verify.cli import main
from verify.kernel.checker import check
from verify.kernel.errors import Malformed
from verify.outline.record import recovered

SETTING = """
[context]
assume = ["T >= 2", "0 < eps <= 1/2"]

[[fact]]
name = "trusted"
source = "Lemma 13"
title = "The cited bound"
claim = "R >= eps*T - eps^2*T*sqrt(T)"

[[fact]]
name = "spare"
claim = "Z >= 3"
"""
PROOF = """
[[inequality]]
name = "log bound"
assume = "x > 0"
claim = "log(x) <= x - 1 < x"

[[inequality]]
name = "half"
uses = ["trusted"]
assume = "eps = 1/(2*sqrt(T))"
steps = ["eps*sqrt(T) = 1/2"]
claim = "R >= eps*T/2 = sqrt(T)/4"

[[inequality]]
name = "final"
role = "theorem"
text = "It remains to take logarithms."
uses = ["half", "log bound"]
assume = "eps = 1/(2*sqrt(T))"
claim = "log(sqrt(T)/4) < R"
"""


def claim(name, text, **keys):
    rows = [f"{key} = {json.dumps(value)}\n" for key, value in keys.items()]
    return f'[[inequality]]\nname = "{name}"\nclaim = "{text}"\n{"".join(rows)}'


@pytest.fixture
def run(tmp_path):
    def run(text, **options):
        (tmp_path / "claims.toml").write_text(text)
        return {each.name: each for each in verify.run(tmp_path / "claims.toml", **options)}

    return run


def verdicts(results):
    return [each.verdict for each in results.values()]


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_certificate_carries_what_its_claim_rests_on_and_no_more(run, tmp_path, capsys, jobs):
    results = run(SETTING + PROOF, out=tmp_path / "out", jobs=jobs)
    assert [each.cited for each in results.values()] == [(), ("trusted",), ("trusted",)]
    assert "spare" not in results["final"].certificate
    assert "log" not in results["half"].certificate
    assert main(["check", str(tmp_path / "out" / "final.json")]) == 0
    shown = capsys.readouterr().out
    assert 'fact "trusted" (source: "Lemma 13")' in shown
    assert "R >= eps*T - eps^2*T*sqrt(T)" in shown


def test_the_outline_is_recovered_from_the_checked_steps(run):
    text = run(SETTING + PROOF)["final"].certificate
    (bound, half, final), facts, _ = recovered(check(text))
    assert (bound.name, half.uses, final.uses) == ("log bound", ("trusted",), ("half", "log bound"))
    assert [str(line.claim) for line in half.steps[0]] == ["eps*sqrt(T) = 1/2"]
    assert [str(line.claim) for line in bound.links] == ["log(x) <= x - 1", "x - 1 < x"]
    assert list(map(str, bound.assume)) == ["x > 0"]
    assert (final.prose.role, facts["trusted"].title) == ("theorem", "The cited bound")
    with pytest.raises(Malformed, match="which half does not prove"):
        recovered(check(text.replace('[["eps*sqrt(T) = 1/2"]]', '[["eps = 7"]]')))


def test_a_fixed_name_takes_no_other_value(run):
    fact = '[[fact]]\nname = "small"\nclaim = "x <= 1"\n'
    results = run(fact + claim("a", "x < 2", uses="small") + claim("b", "y < 2", uses="a"))
    assert verdicts(results) == ["proved", "refuted"]


def test_a_lemma_is_not_used_outside_its_hypotheses(run):
    lemma = claim("a", "x^2 >= x", assume="x >= 1")
    assert verdicts(run(lemma + claim("b", "y^2 >= y", uses="a"))) == ["proved", "refuted"]


def test_all_that_rests_on_a_false_lemma_waits(run):
    text = claim("a", "x^2 >= x") + claim("b", "1 < 2", uses="a") + claim("c", "1 < 3", uses="b")
    results = run(text)
    assert verdicts(results) == ["refuted", "undecided", "undecided"]
    assert "waits for 'a', which is refuted" in results["b"].message
    assert "waits for 'b'" in results["c"].message


def test_a_counterexample_meets_every_fact_of_the_file(run):
    results = run(SETTING + claim("false", "R >= eps*T") + claim("uncited", "Z >= 2", timeout=2))
    point = results["false"].counterexample
    assert point["Z"] >= 3 and point["R"] < point["eps"] * point["T"]
    assert results["uncited"].verdict == "undecided"
    assert "fails at Z = " in results["uncited"].message
    assert results["uncited"].message.endswith("does not use: 'spare'")


def test_a_false_step_is_named(run):
    result = run(claim("a", "x^2 >= -1", steps=["x^2 >= 0", "x^2 >= 1"]))["a"]
    assert (result.verdict, result.failed_step) == ("refuted", "step-2")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (claim("a", "1 < 2", uses="b") + claim("b", "1 < 3", uses="a"), "'a' uses 'b' uses 'a'"),
        (claim("a", "1 < 2", uses="a"), "a cycle: 'a' uses 'a'"),
        (claim("a", "1 < 2", uses="b") + claim("b", "1 < 3"), "'b' comes later"),
        (claim("a", "1 < 2", uses="nothing"), "unknown name 'nothing'"),
        (SETTING + claim("a", "1 < 2", uses="trustd"), "did you mean 'trusted'"),
        (claim("a", "1 < 2", uses="theorem") + "[[theorem]]\nkappa = 0", "of the kind theorem"),
        (claim("a", "1 < 2", steps="y^2 >= 0"), "steps: y occurs in neither"),
        (SETTING + claim("a", "epsilon < 1"), "eps and epsilon are read as two names"),
        (SETTING + claim("a", "T(1) < 2", sequences="T"), "T is a number in the context"),
        (SETTING + claim("a", "T > 0", assume="T < 1"), "assume: the hypotheses are contradictory"),
    ],
)
def test_a_bad_claim_is_an_error_that_names_its_place(run, text, message):
    result = run(text)["a"]
    assert result.verdict == "error"
    assert "inequality 'a': " in result.message and message in result.message


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ('name = "low"\nclaim = "Z < 1"', "fact 'low': the hypotheses are contradictory.*'spare'"),
        ('name = "spare"\nclaim = "Z > 1"', "fact 'spare': two facts have this name"),
        ('name = "a"\nclaim = "Z > 1"', "a fact and a claim are both called 'a'"),
        ('name = "star"\nclaim = "V* - V >= 0"', "fact 'star': claim: .*cannot end in a star"),
        ('name = "glued"\nclaim = "ZT^2 >= 1"', "fact 'glued': ZT is read as one name"),
        ('claim = "Z > 1"', "fact 3: the key name is missing"),
    ],
)
def test_a_bad_fact_is_an_error_even_if_nothing_uses_it(run, more, message):
    with pytest.raises(verify.InputError, match=message):
        run(f"{SETTING}[[fact]]\n{more}\n{claim('a', '1 < 2')}")


@pytest.mark.parametrize("frozen", [[], ["--frozen"]])
@pytest.mark.parametrize(("text", "code"), [("x^2 > 0", 0), ("x^2 >= 0", 1)])
def test_a_known_slip_passes_only_while_it_is_refuted(run, tmp_path, capsys, text, code, frozen):
    run(claim("fine", "1 < 2") + claim("slip", text, expect="refuted"), out=tmp_path / "out")
    words = ["run", tmp_path / "claims.toml", "--out", tmp_path / "out", "--json"]
    assert main([*map(str, words), "--junit", str(tmp_path / "r.xml"), *frozen]) == code
    slip = json.loads(capsys.readouterr().out)["claims"][1]
    assert slip["verdict"] == ("proved" if code else "refuted")
    assert ElementTree.parse(tmp_path / "r.xml").find("testsuite").get("failures") == str(code)


def test_an_edit_proves_again_only_the_claim_and_what_uses_it(run, tmp_path, monkeypatch):
    run(SETTING + PROOF, out=tmp_path / "out")
    decided, decide = [], outlined.decide_in_outline

    def recording(own, *more):
        decided.append(own.name)
        return decide(own, *more)

    monkeypatch.setattr(outlined, "decide_in_outline", recording)
    assert all(
        run(SETTING + PROOF.replace("x - 1 < x", "x - 1/2 < x"), out=tmp_path / "out").values()
    )
    assert decided == ["log bound", "final"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("T >= 2", "T >= 3"),
        ("R >= eps*T - ", "R >= 1 + eps*T - "),
        ("Lemma 13", "Lemma 14"),
        ("Z >= 3", "Z >= 4"),
        ("x - 1 < x", "x - 1/2 < x"),
        ("It remains", "It is left"),
    ],
)
def test_frozen_fails_after_an_edit(run, tmp_path, old, new):
    text, out = SETTING + PROOF, tmp_path / "out"
    run(text, out=out)
    assert all(run(text.replace(" >= ", ">="), out=out, frozen=True).values())
    assert "refuted" in verdicts(run(text.replace(old, new), out=out, frozen=True))


def test_a_best_value_can_rest_on_facts_and_be_used(run, tmp_path):
    best = claim("best", "Z >= c", uses="spare", maximize="c")
    text = SETTING + best + claim("after", "Z + 1 >= 4", uses="best")
    for frozen in (False, True):
        results = run(text, out=tmp_path / "out", frozen=frozen)
        assert (results["best"].values["c"], results["after"].cited) == (3, ("spare",))


def test_a_best_value_can_rest_on_a_lemma(run, tmp_path):
    best = claim("best", "R >= c*sqrt(T)", uses="half", assume="eps = 1/(2*sqrt(T))", maximize="c")
    for frozen in (False, True):
        result = run(SETTING + PROOF + best, out=tmp_path / "out", frozen=frozen, timeout=60)[
            "best"
        ]
        assert (result.values["c"], result.cited) == (Fraction(1, 4), ("trusted",))
