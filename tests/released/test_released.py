"""What a released version stored still opens. The folders here are never regenerated."""

import tomllib
from pathlib import Path

import pytest

import verify
from verify.kernel.records import VERSION

FOLDERS = sorted(Path(__file__).parent.glob("version-*"))


@pytest.mark.parametrize("folder", FOLDERS, ids=[folder.name for folder in FOLDERS])
def test_a_stored_folder_passes_frozen(folder):
    written = tomllib.loads((folder / "claims.toml").read_text(encoding="utf-8"))
    names = [
        claim["name"] for kind, claims in written.items() if kind != "notation" for claim in claims
    ]
    results = verify.run(folder / "claims.toml", frozen=True)
    assert {result.name: result.verdict for result in results} == dict.fromkeys(names, "proved")


def test_each_earlier_version_has_a_sample():
    assert {f"version-{each}" for each in range(1, VERSION)} <= {folder.name for folder in FOLDERS}
