"""What a released version stored still opens. The folders here are never regenerated."""

import tomllib
from pathlib import Path

import pytest

import verify
from verify.kernel.records import VERSION

HERE = Path(__file__).parent
FOLDERS = sorted(path.parent for path in HERE.glob("version-*/**/claims.toml"))


@pytest.mark.parametrize("folder", FOLDERS, ids=[folder.name for folder in FOLDERS])
def test_a_stored_folder_passes_frozen(folder):
    written = tomllib.loads((folder / "claims.toml").read_text(encoding="utf-8"))
    kinds = ("theorem", "inequality", "recursion", "instance")
    names = [claim["name"] for kind in kinds for claim in written.get(kind, [])]
    results = verify.run(folder / "claims.toml", frozen=True)
    assert {result.name: result.verdict for result in results} == dict.fromkeys(names, "proved")


def test_each_version_has_a_sample():
    assert all(HERE / f"version-{each + 1}" in FOLDERS for each in range(VERSION))
