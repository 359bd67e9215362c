import shutil
import subprocess
from importlib.resources import files
from itertools import count

import pytest


@pytest.fixture(scope="session")
def coqc(tmp_path_factory):
    """Compiles a whole file."""
    if shutil.which("coqc") is None:
        pytest.exit("the cross-check needs coqc; on Debian or Ubuntu: apt-get install coq", 2)
    folder, numbers = tmp_path_factory.mktemp("coq"), count()

    def run(text, *options):
        path = folder / f"case{next(numbers)}.v"
        path.write_text(text, encoding="utf-8")
        command = ["coqc", "-noglob", *options, path.name]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True)

    return run


@pytest.fixture(scope="session")
def with_library(coqc, tmp_path_factory):
    """Compiles a file that imports the library, which is built once, as a Coq user would."""
    folder = tmp_path_factory.mktemp("library")
    source = files("verify.coq") / "library"
    shutil.copytree(source, folder, ignore=shutil.ignore_patterns("*.vo"), dirs_exist_ok=True)
    for command in (["coq_makefile", "-f", "_CoqProject", "-o", "Makefile"], ["make", "-j2"]):
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
    return lambda text: coqc(text, "-Q", folder, "JaoVerify", "-w", "-notation-overridden")
