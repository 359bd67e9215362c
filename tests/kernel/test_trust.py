"""What a referee relies on: the kernel stands alone, is exact, and states the right theorem."""

import ast
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.kernel.build import THEOREM, certificate, combine, real_certificate, step
from verify import kernel
from verify.kernel import checker
from verify.kernel.goal import build_goal
from verify.kernel.limits import WORK_PER_CHARACTER, Budget
from verify.kernel.model import JAO

FOLDER = Path(kernel.__file__).parent
FORBIDDEN = {"float", "complex", "eval", "exec", "compile", "__import__", "pickle", "importlib"}
EXACT_MATH = {"ceil", "floor", "gcd", "isqrt"}


@pytest.fixture
def run_alone(tmp_path):
    shutil.copytree(FOLDER, tmp_path / "kernel", ignore=shutil.ignore_patterns("__pycache__"))

    def run(content):
        (tmp_path / "proof.json").write_bytes(content)
        command = [sys.executable, "-E", "-S", "-O", "-m", "kernel", "proof.json"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    return run


def test_the_folder_alone_checks_the_real_certificate(run_alone):
    done = run_alone(real_certificate().replace("\n", "\r\n").encode("utf-8-sig"))
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("proof.json: proved\n")
    assert "then  max(i = 0..m - 1, regret(i)) >= 0.033132*sqrt(m*T/delta)" in done.stdout
    cited = "one-step, disjoint-arms, divergence-decomposition, pinsker, stationary-gain"
    assert f"cited: {cited}\n" in done.stdout


@pytest.mark.parametrize(
    ("content", "code", "message"),
    [
        (certificate(step(combine("0 = 1"))).encode(), 1, "invalid: step claim, line 1: "),
        (certificate(step(combine("x^9^9^9^9 > 0"))).encode(), 2, "past the limit"),
        (b"\xff\xfe", 2, "can't decode"),
    ],
    ids=["false", "too large", "not text"],
)
def test_the_folder_alone_refuses(run_alone, content, code, message):
    done = run_alone(content)
    assert done.returncode == code
    assert message in done.stdout + done.stderr
    assert "Traceback" not in done.stderr


def faults(source):
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Assert() | ast.Constant(value=float() | complex()):
                yield node
            case ast.Name(id=name) if name in FORBIDDEN:
                yield node
            case ast.Import(names=names):
                modules = {each.name.split(".")[0] for each in names}
                if not modules <= sys.stdlib_module_names - FORBIDDEN - {"math"}:
                    yield node
            case ast.ImportFrom(module="math", names=names):
                if not {each.name for each in names} <= EXACT_MATH:
                    yield node
            case ast.ImportFrom(module=module, level=level) if level != 1:
                if level or module.split(".")[0] not in sys.stdlib_module_names - FORBIDDEN:
                    yield node


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.py")), ids=lambda path: path.name)
def test_no_float_assert_eval_or_outside_import(path):
    assert [ast.unparse(node) for node in faults(path.read_text(encoding="utf-8"))] == []


@pytest.mark.parametrize(
    "source",
    [
        "0.5",
        "assert x",
        "eval(x)",
        "import sympy",
        "from ..prover import x",
        "from math import log",
    ],
)
def test_the_search_for_faults_finds_them(source):
    assert list(faults(source))


def test_the_goal_of_form_arms():
    goal = build_goal(THEOREM)
    assert goal.integers == {"m", "T", "rho"}
    assert ", ".join(map(str, goal.hypotheses)) == (
        "m >= 20, 0 < delta, delta <= 1/3, delta*T >= 16*m, eps = 1/5*sqrt(delta*m/T), "
        "0 <= rho, rho <= 1"
    )
    assert list(map(str, goal.claims)) == ["max(i = 0..m - 1, regret(i)) >= 0.033*sqrt(m*T/delta)"]


def test_a_claim_s_number_cannot_escape_its_brackets():
    goal = build_goal(THEOREM | {"constant": "1 - 1"})
    assert str(goal.claims[0].right) == "(1 - 1)*sqrt(m*T/delta)"


@pytest.mark.parametrize("route", JAO.routes)
def test_real_certificates_use_under_half_of_what_their_length_earns(route):
    text = real_certificate(route, "dsat")
    budget = Budget(len(text))
    before = budget.left
    checker.check(text, lambda _: budget)
    assert 0 < before - budget.left < WORK_PER_CHARACTER * len(text) // 2
