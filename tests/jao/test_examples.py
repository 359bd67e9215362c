import tomllib

import pytest

import verify
from verify.claims.file import read_claims_file
from verify.jao.routes import ROUTES


@pytest.mark.parametrize("route", ROUTES)
def test_an_example_has_a_context_and_the_facts_that_its_claims_use(cli, tmp_path, route):
    assert cli("init", "mine.toml", "--example", route).code == 0
    setting = read_claims_file(tmp_path / "mine.toml").setting
    claims = tomllib.loads((tmp_path / "mine.toml").read_text())["inequality"]
    used = {each for claim in claims for each in claim.get("uses", []) if isinstance(each, str)}
    assert setting.assume
    assert used - {claim["name"] for claim in claims} == {fact.name for fact in setting.facts}
    assert claims[-1]["name"] == "theorem"


def test_an_example_is_proved_from_its_own_facts(cli, tmp_path):
    cli("init", "mine.toml", "--example", "direct")
    results = list(verify.run(tmp_path / "mine.toml", timeout=120))
    assert [each.message for each in results if not each] == []
    assert {"one-step", "pinsker", "stationary-gain"} <= set(results[-1].cited)
