import shutil
import subprocess
from importlib.resources import files
from itertools import count

import pytest
from filelock import FileLock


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
def with_library(coqc, tmp_path_factory, worker_id):
    """Compiles a file that imports the library, which is built once, as a Coq user would."""
    own = tmp_path_factory.getbasetemp()
    folder = (own if worker_id == "master" else own.parent) / "library"
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            built = shutil.ignore_patterns("*.vo", "Makefile*")
            shutil.copytree(files("verify.coq") / "library", folder, ignore=built)
        for command in (["coq_makefile", "-f", "_CoqProject", "-o", "Makefile"], ["make", "-j2"]):
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
    return lambda text: coqc(text, "-Q", folder, "JaoVerify", "-w", "-notation-overridden")


def pytest_terminal_summary(terminalreporter):
    for report in terminalreporter.getreports("passed"):
        if proved := dict(report.user_properties).get("coq"):
            terminalreporter.write_line(proved)
