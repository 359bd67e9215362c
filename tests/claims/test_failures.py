"""A fault, a signal or a dead worker is never a verdict, and leaves nothing behind."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event
from xml.etree import ElementTree

import flint
import pytest

import verify
from tests.conftest import ROOT
from verify.claims import certificates, report
from verify.claims import kind_recursion as recursion
from verify.claims import kind_theorem as theorem
from verify.claims.evidence import CertificateEvidence
from verify.claims.workers import in_parallel
from verify.kernel import __main__ as standalone
from verify.mdp.quadratic import Quadratic
from verify.prover.numeric import PRECISION
from verify.prover.steps import searching

TABLE = "[[recursion]]\ndelta = 0.2\neps = 0.1\nhorizon = 1\nplays = 0.25\n"
STEP = "[[inequality]]\nclaim = '1 < 2'\n"
CERTIFICATE = ROOT / "tests/released/version-1/pinsker.json"
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT)}


def fault(*_):
    raise IndexError("planted")


def interrupt(*_):
    raise KeyboardInterrupt


def problems(path="report.xml"):
    return [each.get("message") for each in ElementTree.parse(path).iter("error")]


@pytest.mark.parametrize("place", [(recursion, "solve"), (report, "short_exact")])
def test_a_fault_is_the_error_of_its_claim_alone(cli, monkeypatch, place):
    Path("c.toml").write_text(TABLE + STEP)
    monkeypatch.setattr(*place, fault)
    run = cli("run", "c.toml", "--junit", "report.xml", "--out", "out")
    assert (run.code, run.out.splitlines()[-1]) == (2, "1 error, 1 proved")
    assert "internal error" in run.err
    assert "IndexError('planted') (test_failures.py, line" in problems()[0]


@pytest.mark.parametrize(
    ("place", "words"),
    [
        ((theorem, "solve"), ["theorem"]),
        ((theorem, "solve"), ["theorem", "--json"]),
        ((theorem, "solve"), ["sweep", "--values", "1", "--route", "sharp", "--to", "csv"]),
        ((certificates, "check"), ["check", CERTIFICATE]),
        ((certificates, "check"), ["render", CERTIFICATE]),
        ((CertificateEvidence, "render"), ["render", CERTIFICATE]),
        ((CertificateEvidence, "render"), ["inequality", "1 < 2", "--out", "out"]),
    ],
)
def test_a_fault_never_reads_as_refuted(cli, monkeypatch, place, words):
    monkeypatch.setattr(*place, fault)
    run = cli(*words)
    assert (run.code, run.err.count("\n")) == (2, 1)
    assert "IndexError('planted')" in run.err


def test_a_fault_in_the_kernel_alone(monkeypatch):
    monkeypatch.setattr(standalone, "check", fault)
    assert standalone.check_file(str(CERTIFICATE)) == 2


def test_a_fault_in_python(monkeypatch):
    monkeypatch.setattr(theorem, "solve", fault)
    monkeypatch.setattr(certificates, "check", fault)
    for result in (verify.theorem(), verify.check(CERTIFICATE)):
        assert result.verdict == "error"
        assert "planted" in str(result)


@pytest.mark.parametrize(
    ("claims", "words", "cause"),
    [
        ("[[", [], "not valid TOML"),
        (STEP, ["--jobs", "0"], "jobs: expected an integer"),
        (STEP, ["--frozn"], "unknown option"),
    ],
)
def test_no_error_leaves_the_last_report(cli, claims, words, cause):
    Path("c.toml").write_text(STEP)
    assert (cli("run", "c.toml", "--junit", "report.xml").code, problems()) == (0, [])
    Path("c.toml").write_text(claims)
    assert cli("run", "c.toml", *words, "--junit", "report.xml").code == 2
    assert cause in problems()[0]


def test_an_interrupted_run_keeps_its_proofs_and_reports_an_error(cli, monkeypatch):
    Path("c.toml").write_text(STEP + TABLE)
    monkeypatch.setattr(recursion, "solve", interrupt)
    assert cli("run", "c.toml", "--junit", "report.xml", "--out", "out").code == 130
    assert problems() == ["it did not finish"]
    assert verify.check("out/inequality.json")


def test_a_dead_worker_costs_only_its_own_item():
    def work(item):
        return os._exit(9) if item == 2 else item

    answers = list(in_parallel(work, [1, 2, 3, 4], 2, lambda _, cause: cause))
    assert "was killed" in answers.pop(1)
    assert answers == [1, 3, 4]


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals and named pipes")
@pytest.mark.parametrize(("name", "code"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGKILL", -9)])
def test_a_signal_ends_the_workers_too(tmp_path, name, code):
    (tmp_path / "c.toml").write_text(TABLE + TABLE.replace("0.25", "'pipe'"))
    os.mkfifo(tmp_path / "pipe")
    words = ["run", "c.toml", "--jobs", "2", "--out", "out", "--junit", "report.xml"]
    run = subprocess.Popen(
        [sys.executable, "-m", "verify", *words],
        cwd=tmp_path,
        env=ENVIRONMENT | {"TMPDIR": str(tmp_path)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert b"proved" in run.stdout.readline()
    with (tmp_path / "pipe").open("w"):  # a worker now waits for the plays
        run.send_signal(getattr(signal, name))
        run.communicate(timeout=60)  # which ends only when no worker holds the output open
    assert run.returncode == code
    assert problems(tmp_path / "report.xml") == ["it did not finish"]
    assert not list((tmp_path / "out").glob(".*"))


def test_jobs_need_no_main_guard(tmp_path):
    (tmp_path / "c.toml").write_text(TABLE * 2)
    (tmp_path / "script.py").write_text(
        "import multiprocessing, verify\nmultiprocessing.set_start_method('spawn')\n"
        "print([each.verdict for each in verify.run('c.toml', jobs=2)])\n"
    )
    run = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, env=ENVIRONMENT, capture_output=True, text=True
    )
    assert (run.stdout, run.stderr) == ("['proved', 'proved']\n", "")


def test_threads_neither_share_nor_leak_the_settings_of_a_search():
    def settings():
        return flint.ctx.prec, sys.getrecursionlimit()

    before, inside, first_left = settings(), Event(), Event()

    def second_search():
        with searching():
            inside.set()
            first_left.wait()
            return settings()

    with ThreadPoolExecutor(2) as pool:
        with searching():
            wanted = settings()
            second, ball = pool.submit(second_search), pool.submit(Quadratic.of(3).ball, 999)
            overlapped = inside.wait(0.2) or ball.done()
        first_left.set()
    assert not overlapped
    assert second.result() == wanted
    assert wanted[0] == PRECISION
    assert settings() == before
