import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from tests.conftest import ROOT

MIXED = """\
[[inequality]]
name = "bad <&>"
claim = "2x > 0"
[[inequality]]
name = "false"
claim = "x^2 > 0"
[[inequality]]
name = "open"
claim = "exp(x) >= 1 + x"
timeout = 1e-9
[[inequality]]
name = "true"
claim = "x^2 >= 0"
"""


@pytest.mark.parametrize(
    ("words", "code"),
    [
        (["inequality", "x^2 >= 0"], 0),
        (["inequality", "-x<=0", "--assume", "-1<=x-1", "--assume=x<5"], 0),
        (["inequality", "--claim", "n*k^2 >= n*k", "--integers", "n,k", "--assume", "n > -1"], 0),
        (["inequality", "x^2 > 0"], 1),
        (["inequality", "x^2 >"], 2),
        (["inequality", "x^2", ">=", "0"], 2),
        (["inequality"], 2),
        (["inequality", "exp(x) >= 1 + x", "--timeout", "1e-9"], 3),
        (["check", "none.json"], 2),
        (["run", "c.toml", "--jobs", "0"], 2),
        (["prove"], 2),
        ([], 2),
    ],
)
def test_exit_codes(cli, words, code):
    run = cli(*words)
    assert run.code == code
    assert run.err.count("\n") == (code == 2)


def test_an_unknown_option_suggests_the_nearest(cli):
    assert "did you mean '--min-arms'" in cli("theorem", "--min-arm", "3").err


@pytest.mark.parametrize(
    "words",
    [
        ["inequality", "--claim", "1 > 2", "--claim", "2 > 1"],
        ["inequality", "2 > 1", "--claim", "1 > 2"],
        ["inequality", "--claim=1 > 2", "2 > 1"],
        ["inequality", "c <= 1", "--maximize", "x", "--maximize", "c"],
        ["inequality", "2 > 1", "--out", "a", "--out", "b"],
        ["theorem", "--constant", "1", "--constant", "0.01"],
        ["run", "c.toml", "--jobs", "1", "--jobs", "2"],
        ["render", "c.json", "--to", "text", "--to", "latex"],
        ["sweep", "kappa", "--vary", "min_arms"],
    ],
)
def test_a_second_value_never_replaces_the_first(cli, words):
    run = cli(*words)
    assert (run.code, run.out) == (2, "")
    assert "is given twice, as " in run.err


def test_a_value_may_be_said_again(cli):
    assert cli("inequality", "2 > 1", "--claim", "2 > 1", "--name", "a", "--name", "a").code == 0


def test_a_run_gives_a_line_to_a_proof_and_all_detail_to_a_failure(cli, tmp_path):
    recursion = "[[recursion]]\ndelta = 0.2\neps = 0.1\nhorizon = 2\nplays = ['1/3', 0]\n"
    (tmp_path / "c.toml").write_text(f"{recursion}[[inequality]]\nclaim = 'x^2 > 0'\n")
    first, *failure, summary = cli("run", "c.toml").out.splitlines()
    assert first == (
        "recursion (recursion): proved; "
        "reward = 7/30, reference_reward = 0.2, plays = 1/3, d_T = 0.02"
    )
    assert "  refuted  claim  x^2 > 0" in failure
    assert "fails at x = 0" in failure[-1]
    assert summary == "1 proved, 1 refuted"
    assert "  proved  telescoping" in cli("run", "c.toml", "-v").out


def test_json_of_a_refuted_theorem(cli):
    run = cli("theorem", "--constant", "0.0332", "--name", "main", "--json", "--timeout", "300")
    report = json.loads(run.out)
    [claim] = report["claims"]
    assert (run.code, report["verdict"], claim["name"]) == (1, "refuted", "main")
    assert claim["values"]["constant"] == {"exact": "83/2500", "decimal": "0.0332"}
    assert {"label": "34", "verdict": "proved"} in claim["steps"]
    assert claim["failed_step"] == "constant"
    assert claim["counterexample"] == {"m": "20", "delta": "1/3", "T": "960"}


@pytest.mark.parametrize("jobs", [1, 2])
def test_one_bad_claim_hides_no_other(cli, tmp_path, jobs):
    (tmp_path / "c.toml").write_text(MIXED)
    run = cli("run", "c.toml", "--json", "--jobs", jobs, "--junit", "report.xml", "--out", "out")
    verdicts = [claim["verdict"] for claim in json.loads(run.out)["claims"]]
    assert (run.code, verdicts) == (2, ["error", "refuted", "undecided", "proved"])
    stems = {path.stem for path in (tmp_path / "out").iterdir()}
    assert stems == {"true", "jao-appendix", "jao-macros", "jao-verify"}
    suite = ElementTree.parse(tmp_path / "report.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures"), suite.get("errors")) == ("4", "2", "1")
    assert "inequality 'bad <&>'" in suite[0][0].text
    assert [case.get("name") for case in suite] == ["bad <&>", "false", "open", "true"]
    assert [[child.tag for child in case] for case in suite] == [
        ["error"],
        ["failure"],
        ["failure"],
        [],
    ]
    assert suite[1][0].get("message").startswith("c.toml: inequality 'false': claim fails at x = 0")


@pytest.mark.parametrize(("first", "code"), [(1, 1), (2, 3), (3, 0)])
def test_the_verdict_of_a_file(cli, tmp_path, first, code):
    claims = MIXED.split("[[inequality]]")[1:][first:]
    (tmp_path / "c.toml").write_text("".join(f"[[inequality]]{each}" for each in claims))
    assert cli("run", "c.toml").code == code


def test_the_timeout_of_a_run_yields_to_a_claims_own(cli, tmp_path):
    claim = "[[inequality]]\nclaim = 'exp(x) >= 1 + x'\n"
    (tmp_path / "c.toml").write_text(f"{claim}{claim}timeout = 300\n")
    report = json.loads(cli("run", "c.toml", "--timeout", "1e-9", "--json").out)
    assert [each["verdict"] for each in report["claims"]] == ["undecided", "proved"]


def test_check_prints_the_statement_and_what_is_cited(cli):
    run = cli("check", ROOT / "proofs/direct.json")
    assert run.code == 0
    assert "if    delta*T >= 16*m" in run.out
    assert "then  max(i = 0..m - 1, regret(i)) >= 0.033*sqrt(m*T/delta)" in run.out
    assert "cited: one-step, disjoint-arms" in run.out


def test_check_does_not_judge_a_table(cli):
    run = cli("check", ROOT / "proofs/corner.json")
    assert run.code == 2
    assert "`run --frozen` checks it" in run.err


@pytest.mark.parametrize("command", ["check", "render"])
def test_an_invalid_certificate_is_refuted_and_never_printed(cli, tmp_path, command):
    text = (ROOT / "proofs/direct.json").read_text()
    (tmp_path / "bad.json").write_text(text.replace("0.033", "0.034"))
    run = cli(command, "bad.json")
    assert run.code == 1
    assert "bad.json is invalid: step constant" in run.out + run.err
    assert "regret" not in run.out


def test_init_writes_a_file_that_runs_and_never_overwrites(cli, tmp_path):
    assert cli("init").code == 0
    assert cli("run", "claims.toml", "--timeout", "300").code == 0
    (tmp_path / "claims.toml").write_text("mine")
    assert cli("init").code == 2
    assert (tmp_path / "claims.toml").read_text() == "mine"


@pytest.mark.parametrize("words", [["--help"], ["check", "proofs/direct.json"]])
def test_checking_never_loads_the_prover(words):
    command = [sys.executable, "-X", "importtime", "-m", "verify", *words]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    assert "verify.kernel" in run.stderr
    assert "sympy" not in run.stderr
    assert "verify.prover" not in run.stderr
    assert ("verify.claims.kinds" in run.stderr) == (words == ["--help"])


def test_the_same_claim_gives_the_same_bytes_in_any_process(tmp_path):
    claims = "[[theorem]]\nroute = 'sharp'\n[[inequality]]\n"
    claims += "assume = ['0 < p < 1', '0 < q < 1']\nclaim = 'kl(p, q) >= 2*(p - q)^2'\n"
    (tmp_path / "c.toml").write_text(claims)
    for seed in "12":
        command = [
            sys.executable,
            "-m",
            "verify",
            "run",
            tmp_path / "c.toml",
            "--timeout",
            "300",
            "--out",
            tmp_path / seed,
        ]
        subprocess.run(
            command, cwd=ROOT, env={"PYTHONHASHSEED": seed}, check=True, capture_output=True
        )
    first, second = ({p.name: p.read_bytes() for p in (tmp_path / seed).iterdir()} for seed in "12")
    assert first == second


def test_output_is_utf8_whatever_the_locale():
    command = [sys.executable, "-m", "verify", "render", "proofs/lemma-20.json", "--to", "markdown"]
    run = subprocess.run(command, cwd=ROOT, env={"PYTHONIOENCODING": "cp1252"}, capture_output=True)
    assert "∎" in run.stdout.decode()


def test_a_kept_certificate_reports_as_a_new_one_does(cli, tmp_path):
    claim = "claim = '0 <= x*(1 - x) <= c'\nassume = '0 <= x <= 1'\nminimize = 'c'\n"
    (tmp_path / "c.toml").write_text(f"[[inequality]]\n{claim}")
    first, second = (cli("run", "c.toml", "--out", "out", "--json").out for _ in range(2))
    assert first == second
    assert [step["label"] for step in json.loads(first)["claims"][0]["steps"]] == [
        "link-1",
        "link-2",
    ]
