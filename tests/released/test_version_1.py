"""Version 1 left 0^r undefined. Its certificates open, and say so where they leaned on that."""

import pytest

import verify
from tests.kernel.build import cases, certificate, combine, rewrite, step, use
from verify.claims.kind_inequality import restore
from verify.claims.kinds import read_claim
from verify.errors import Drift
from verify.kernel.checker import check
from verify.kernel.errors import Rejected
from verify.kernel.library import LIBRARY

POWER = "x^1.5 <= x"
POSITIVE = combine("x > 0", ["1", "h2.1"])


def old(*steps):
    return certificate(*steps, version=1)


def restored(text):
    keys = {key: value for key, value in check(text).certificate.claim.items() if key != "kind"}
    return restore(read_claim("inequality", keys), text)


LEANING = {
    "a named fact": old(step(POSITIVE, assume=["x >= 0", POWER])),
    "an evident fact": old(step(combine("1/x > 0", "1/x"), assume=["x >= 0", POWER])),
    "inside a block": old(
        step(
            cases("x > 0", "x = 1", [POSITIVE], [rewrite("x > 0", of="h2.1")]),
            assume=["x >= 0", POWER],
        )
    ),
    "a line with the label of the new hypothesis": old(
        step(POSITIVE | {"label": "h3"}, combine("2*x > 0", ["2", "h3"]), assume=["x >= 0", POWER])
    ),
    "an earlier step": old(
        step(POSITIVE, assume=["x >= 0", POWER], label="lemma"),
        step(use("x > 0", "lemma"), assume=["x >= 0", POWER]),
    ),
}


@pytest.mark.parametrize("name", LEANING)
def test_a_proof_that_leaned_on_the_old_rule_states_its_condition(name, cli, tmp_path):
    (path := tmp_path / "old.json").write_text(LEANING[name])
    assert f"  if    {POWER}\n  if    x > 0\n  then" in cli("check", path).out
    assert f"{POWER} and x > 0. Then" in " ".join(verify.check(path).render("text").split())
    with pytest.raises(Drift, match="only where x > 0"):
        restored(LEANING[name])
    with pytest.raises(Rejected):
        check(LEANING[name].replace('"version": 1', '"version": 2'))


def test_a_proof_that_did_not_lean_on_it_is_for_the_whole_claim():
    text = old(step(combine("x >= 0", ["1", "h1.1"]), assume=[POWER]))
    assert list(map(str, check(text).certificate.goal.hypotheses)) == [POWER]
    assert restored(text)


@pytest.mark.parametrize("bound", ["x >= 1", "x >= y^2 + 1", "x > 0"])
def test_it_counts_for_a_claim_that_gives_the_condition(bound):
    steps = [step(POSITIVE, assume=[bound, POWER])]
    example = {"x": "1"} | ({"y": "0"} if "y" in bound else {})
    assert restored(certificate(*steps, version=1, example=example))


EXPANDING = old(step(combine("(x + 1)^40 = (x^2 + 2*x + 1)^20")))


def test_version_1_multiplies_out_large_powers():
    assert "(x + 1)^40" in restored(EXPANDING).render("text")
    with pytest.raises(Rejected, match="do not add up"):
        check(EXPANDING.replace('"version": 1', '"version": 2'))


def test_a_false_step_stays_rejected():
    with pytest.raises(Rejected, match="do not add up"):
        check(old(step(combine("x > 1", ["1", "h1.1"]), assume=[POWER])))


def test_a_step_may_have_the_name_of_a_newer_standard_fact(tmp_path):
    lemmas = [step(combine("x^2 >= 0", "x^2"), label=name) for name in LIBRARY]
    text = old(*lemmas, step(use("x^2 >= 0", "power-order")))
    assert check(text).book["power-order"].source == "step"
    (path := tmp_path / "old.json").write_text(text)
    assert "Lemma" in verify.check(path).render("latex", verify.Style("proof", detail="full"))
