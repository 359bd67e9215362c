"""Textbook proofs from plain `uses`, and the examples that are shipped."""

from pathlib import Path

import pytest

import verify
from tests.conftest import ROOT

TEXTBOOK = sorted(Path(__file__).with_name("proofs").glob("*.toml"))


@pytest.mark.parametrize("path", TEXTBOOK, ids=lambda path: path.stem)
def test_a_textbook_proof_needs_no_hints(path):
    results = verify.run(path, timeout=60)
    assert len(results) >= 8
    assert [each.message for each in results if not each] == []


@pytest.mark.parametrize("name", ["episodic", "recurrence", "ucrl2"])
def test_init_writes_the_proof_that_is_committed(cli, tmp_path, name):
    assert cli("init", "mine.toml", "--example", name).code == 0
    committed = ROOT / "proofs" / name / "claims.toml"
    assert (tmp_path / "mine.toml").read_bytes() == committed.read_bytes()


def test_an_unknown_example_writes_nothing(cli, tmp_path):
    run = cli("init", "--example", "ucrl")
    assert run.code == 2 and "did you mean 'ucrl2'" in run.err
    assert not list(tmp_path.iterdir())


def test_an_example_is_proved_from_nothing():
    assert all(verify.run(ROOT / "proofs/recurrence/claims.toml", timeout=60))
