"""`--out` loses nothing, and `--frozen` notices every change."""

import errno
import os
import re
import shutil

import pytest

import verify
from tests.conftest import ROOT
from verify.claims import inequalities
from verify.claims.evidence import CertificateEvidence

CLAIM = "[[inequality]]\nname = 'step'\nassume = ['x > 0']\nclaim = 'x + 1/x >= 2'\n"


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def wording(folder):
    """Without what the stamps say of who wrote the files."""
    return {
        name: re.sub(rb" (json|printer):[\w-]+", b"", text)
        for name, text in contents(folder).items()
    }


@pytest.fixture
def out(cli, tmp_path):
    (tmp_path / "c.toml").write_text(CLAIM)
    assert cli("run", "c.toml", "--out", "out").code == 0
    return tmp_path / "out"


@pytest.fixture
def proofs(tmp_path):
    return shutil.copytree(ROOT / "proofs", tmp_path / "proofs")


@pytest.mark.parametrize(
    "claims", sorted(ROOT.glob("proofs/**/claims.toml")), ids=lambda path: path.parent.name
)
def test_the_committed_proofs_are_what_a_run_writes(cli, tmp_path, claims):
    proofs = shutil.copytree(claims.parent, tmp_path / "proofs")
    before = wording(proofs)
    assert cli("run", proofs / "claims.toml", "--out", proofs, "--frozen").code == 0
    for printed in [*proofs.glob("*.tex"), *proofs.glob("*.md")]:
        printed.unlink()
    assert cli("run", proofs / "claims.toml", "--out", proofs).code == 0
    assert wording(proofs) == before, "run `make verify`, and commit proofs/"


def test_an_unchanged_claim_is_not_printed_again(cli, out, monkeypatch):
    before = contents(out)
    monkeypatch.delattr("verify.result.Result.render")
    assert cli("run", "c.toml", "--out", "out").code == 0
    assert contents(out) == before


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("claims.toml", "constant = 0.033", "constant = 0.032", "made for another claim"),
        ("claims.toml", "constant = 0.033", "", "made for another claim"),
        ("claims.toml", 'route = "direct"', 'route = "sharp"', "made for another claim"),
        ("claims.toml", 'name = "direct"', 'name = "other"', "other.json is missing"),
        ("direct.json", '"constant": "0.033"', '"constant": "0.034"', "is invalid"),
        ("direct.json", '"rho": "0"', '"rho": "1"', "made before direct.json"),
        ("direct.tex", "0.033", "0.034", "direct.tex was edited"),
        ("direct.md", "0.033", "0.034", "direct.md was edited"),
        ("jao-macros.tex", "0.033", "0.034", "jao-macros.tex was edited"),
    ],
)
def test_frozen_fails_on_an_edit_and_writes_nothing(cli, proofs, file, old, new, cause):
    edit(proofs / file, old, new)
    before = contents(proofs)
    run = cli("run", proofs / "claims.toml", "--frozen")
    assert run.code == 1
    assert cause in run.out
    assert contents(proofs) == before


@pytest.mark.parametrize("file", ["step.json", "step.tex", "step.md", "jao-macros.tex"])
def test_frozen_fails_on_a_missing_file_and_a_run_restores_it(cli, out, file):
    before = contents(out)
    (out / file).unlink()
    assert f"{file} is missing" in cli("run", "c.toml", "--out", "out", "--frozen").out
    assert cli("run", "c.toml", "--out", "out").code == 0
    assert contents(out) == before


def test_frozen_fails_on_the_files_of_a_claim_that_is_gone(cli, out, tmp_path):
    edit(tmp_path / "c.toml", "step", "renamed")
    assert cli("run", "c.toml", "--out", "out").code == 0
    run = cli("run", "c.toml", "--out", "out", "--frozen")
    assert run.code == 1
    assert "step.json was made for a claim that c.toml does not have" in run.out
    for path in out.glob("step.*"):
        path.unlink()
    (out / "mine.tex").write_text("the author's own")
    assert cli("run", "c.toml", "--out", "out", "--frozen").code == 0


def test_frozen_fails_when_the_notation_changes(cli, out, tmp_path):
    (tmp_path / "c.toml").write_text(CLAIM + "[notation]\nx = 'y'\n")
    assert "notation changed" in cli("run", "c.toml", "--out", "out", "--frozen").out


def test_frozen_survives_new_wording_and_windows_line_ends(cli, out, monkeypatch):
    monkeypatch.setattr(CertificateEvidence, "render", lambda *_: "as a later release words it")
    for path in out.iterdir():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert cli("run", "c.toml", "--out", "out", "--frozen").code == 0


def test_an_upgrade_prints_the_proofs_anew_and_does_not_fail_frozen(cli, out, monkeypatch):
    before = contents(out)
    monkeypatch.setattr("verify.claims.store.printer", lambda: "upgraded")
    monkeypatch.setattr(CertificateEvidence, "render", lambda *_: "new words")
    monkeypatch.setattr("verify.claims.folder.appendix", lambda *_: "new words")
    assert cli("run", "c.toml", "--out", "out", "--frozen").code == 0
    assert cli("run", "c.toml", "--out", "out").code == 0
    changed = {name: text for name, text in contents(out).items() if text != before[name]}
    assert changed.keys() == {"step.tex", "step.md", "jao-appendix.tex"}
    assert all(text.endswith(b"\nnew words") for text in changed.values())


def test_a_stored_certificate_is_kept_without_a_search(cli, out, monkeypatch):
    monkeypatch.setattr(inequalities, "decide_inequality", None)
    edit(out / "step.json", '"label": "1"', '"label": "mine"')
    assert cli("run", "c.toml", "--out", "out").code == 0
    assert '"label": "mine"' in (out / "step.json").read_text()


def test_a_refuted_claim_leaves_the_earlier_certificate(cli, out, tmp_path):
    before = contents(out)
    edit(tmp_path / "c.toml", ">= 2", ">= 3")
    assert cli("run", "c.toml", "--out", "out").code == 1
    assert contents(out) == before


@pytest.mark.parametrize(
    ("fault", "code"), [(KeyboardInterrupt(), 130), (OSError(errno.ENOSPC, "No space left"), 2)]
)
def test_an_interrupted_write_leaves_the_earlier_files(
    cli, out, tmp_path, monkeypatch, fault, code
):
    before, calls = contents(out), []

    def fail_on_the_second_file(_):
        calls.append(1)
        if len(calls) == 2:
            raise fault

    monkeypatch.setattr(os, "fsync", fail_on_the_second_file)
    edit(tmp_path / "c.toml", ">= 2", ">= 1")
    assert cli("run", "c.toml", "--out", "out").code == code
    assert contents(out) == before


@pytest.mark.parametrize("file", ["paper.json", "paper.tex", "paper.md"])
def test_a_file_of_the_users_is_never_overwritten(cli, tmp_path, file):
    (tmp_path / file).write_text("Checked with jao-verify.")
    run = cli("inequality", "1 < 2", "--name", "paper", "--out", ".")
    assert run.code == 2
    assert contents(tmp_path) == {file: b"Checked with jao-verify."}


def test_a_report_does_not_overwrite_the_claims_file(cli, out, tmp_path):
    assert cli("run", "c.toml", "--junit", "c.toml").code == 2
    assert (tmp_path / "c.toml").read_text() == CLAIM


@pytest.mark.parametrize("name", ["../up", "/tmp/up", "a/b", "..", ".hidden", "a\nb", "x" * 200])
def test_a_name_cannot_leave_the_folder(tmp_path, name):
    with pytest.raises(verify.InputError, match="name: "):
        verify.inequality("1 < 2", name=name, out=tmp_path / "out")
    assert contents(tmp_path) == {}


def test_a_name_with_special_characters_keeps_its_files(tmp_path):
    name = "a_b % c & #{d} [e] $ü"
    assert verify.inequality("1 < 2", name=name, out=tmp_path)
    assert verify.check(tmp_path / f"{name}.json").name == name
