import json

import pytest

import verify
from verify.jao import found
from verify.jao.outlines import lemmas, outline_of
from verify.jao.routes import ROUTES
from verify.outline.record import recovered


def keys(route):
    return found.keys_of(outline_of(ROUTES[route], lemmas(ROUTES[route], "dsat")))


def test_the_kept_proofs_are_those_of_the_lemmas():
    """If not, run python -m verify.jao.found."""
    found.kept.cache_clear()
    assert set(found.kept()) == {key for route in ROUTES for key in keys(route).values()}


def test_a_lemma_without_a_kept_proof_is_searched_for(monkeypatch):
    monkeypatch.delitem(found.kept(), keys("direct")["34"])
    assert verify.theorem(timeout=300).verdict == "proved"


def test_a_kept_proof_is_not_trusted(monkeypatch):
    key = keys("direct")["36"]
    monkeypatch.setitem(found.kept(), key, found.kept()[key].replace("1/(4*delta)", "1/(5*delta)"))
    with pytest.raises(Exception, match="step 36"):
        verify.theorem(timeout=300)


def test_an_edit_changes_the_key_of_all_that_rests_on_it():
    claims = lemmas(ROUTES["direct"], "dsat")
    claims["telescoping"] = claims["telescoping"]._replace(steps=("0 <= 1",))
    after = found.keys_of(outline_of(ROUTES["direct"], claims))
    changed = {name for name, key in keys("direct").items() if after[name] != key}
    assert {"telescoping", "34", "36", "mean-regret"} <= changed
    assert changed.isdisjoint({"35", "lemma-13"})


def test_direct_has_at_most_twelve_lemmas():
    passages = recovered(verify.theorem(timeout=300).evidence.checked).passages
    names = [each.name for each in passages if each.prose.role not in ("step", "theorem")]
    assert {"34", "35", "36", "lemma-13", "37"} <= set(names)
    assert len(names) <= 12


@pytest.mark.parametrize("route", ["last-arm", "two-sided"])
def test_a_new_route_names_its_theory_and_cites_no_pinsker(route):
    result = verify.theorem(route=route, timeout=300)
    assert json.loads(result.certificate)["claim"]["theory"] == route
    assert "divergence-decomposition" in result.cited
    assert "pinsker" not in result.cited
