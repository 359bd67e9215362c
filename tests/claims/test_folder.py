"""The macros agree with the files beside them, and nothing that a person typed is lost."""

import json
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path

import pytest

import verify
from tests.claims.test_stored_files import contents, edit
from tests.conftest import ROOT
from verify.claims import kind_recursion as recursion

TABLE = "[[recursion]]\nname = 'a'\ndelta = 0.2\neps = 0.1\nhorizon = 1\nplays = 0.25\n"
STEP = "[[inequality]]\nname = 'step'\nclaim = 'x^2 >= 0'\n"
CLAIMS, OUT, MACROS = Path("c.toml"), Path("out"), Path("out/jao-macros.tex")
LONE = {"name": "a", "delta": "0.2", "eps": "0.1", "horizon": 1, "out": OUT}


@pytest.fixture
def run(cli):
    CLAIMS.write_text(TABLE + STEP)
    assert cli("run", CLAIMS, "--out", OUT).code == 0
    return lambda *words: cli("run", CLAIMS, "--out", OUT, *words)


def plays(path=MACROS):
    return re.findall(r"\\jaodefine\{a\}\{plays\}\{(.*)\}", path.read_text())


def restamp(path):
    first, _, body = path.read_text().partition("\n")
    digest = sha256(body.encode()).hexdigest()[:24]
    path.write_text(re.sub(r"body:\w+", f"body:{digest}", first) + "\n" + body)


@pytest.mark.parametrize(("other", "code"), [("x^2 > 0", 1), ("x^2 >", 2)])
def test_the_macros_follow_a_claim_when_another_fails(run, other, code):
    CLAIMS.write_text(TABLE.replace("0.25", "0.75") + STEP.replace("x^2 >= 0", other))
    assert (run().code, plays()) == (code, ["0.75"])


def test_a_claim_that_now_fails_keeps_its_files_and_loses_its_macros(run):
    before = contents(OUT)
    CLAIMS.write_text(TABLE.replace("0.2\n", "0.75\n").replace("= 1\n", "= 2\n", 1) + STEP)
    edit(CLAIMS, "0.25", "[1, 0]")
    assert (run().code, plays()) == (1, [])
    assert contents(OUT) | {MACROS.name: before[MACROS.name]} == before
    CLAIMS.write_text(TABLE + STEP)
    assert run("--frozen").code == 1
    assert (run().code, contents(OUT)) == (0, before)


def test_a_mistyped_claim_changes_nothing(run):
    before = contents(OUT)
    edit(CLAIMS, "horizon", "horizn")
    assert (run().code, contents(OUT)) == (2, before)


def test_a_renamed_claim_takes_its_macros_along(run):
    edit(CLAIMS, "'a'", "'b'")
    assert (run().code, plays()) == (0, [])
    assert r"\jaodefine{b}{plays}{0.25}" in MACROS.read_text()


def test_a_lone_claim_updates_its_own_macros(run):
    assert verify.recursion(**LONE | {"name": "b"}, plays="1/2")
    assert plays() == ["0.25"]
    assert verify.recursion(**LONE, plays="0.75")
    assert plays() == ["0.75"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("{plays}{0.25}", "{plays}{0.75}", "has a number that no stored claim gives"),
        ("{a}{plays}", "{gone}{plays}", "has a number that no stored claim gives"),
        (r"\jaodefine{a}", "%", "lacks the numbers of 'a'"),
    ],
)
def test_frozen_checks_the_numbers_themselves(run, old, new, cause):
    MACROS.write_text(MACROS.read_text().replace(old, new))
    restamp(MACROS)
    assert cause in run("--frozen").out
    assert (run().code, plays(), run("--frozen").code) == (0, ["0.25"], 0)


@pytest.mark.parametrize(
    "claim",
    [
        "[[instance]]\narms = 2\ndelta = 0.25\neps = 0.125\nhorizon = 3\nplanted = 'all'\n"
        "diameter = true",
        "[[recursion]]\ndelta = 0.1\neps = 1e-30\nhorizon = 1e18\nplays = 0.25",
    ],
)
def test_frozen_accepts_every_form_of_number(cli, claim):
    CLAIMS.write_text(claim)
    assert [cli("run", CLAIMS, "--out", OUT, *more).code for more in ([], ["--frozen"])] == [0, 0]


def test_a_slow_run_does_not_undo_a_later_one(run, monkeypatch):
    solve = recursion.solve

    def overtaken(claim):
        monkeypatch.setattr(recursion, "solve", solve)
        edit(CLAIMS, "0.25", "0.75")
        assert all(verify.run(CLAIMS, out=OUT))
        return solve(claim)

    monkeypatch.setattr(recursion, "solve", overtaken)
    assert "changed during the run" in run().err
    assert (plays(), run("--frozen").code) == (["0.75"], 0)


def test_overlapping_runs_leave_files_that_agree(run):
    names = set(contents(OUT))
    files = [Path(f"{k}.toml") for k in range(1, 7)]
    for file in files:
        file.write_text(TABLE.replace("0.25", f"0.{file.stem}") + STEP)
    with ThreadPoolExecutor(len(files)) as pool:
        assert all(map(all, pool.map(lambda file: verify.run(file, out=OUT), files)))
    [value] = plays()
    assert all(verify.run(f"{value[-1]}.toml", out=OUT, frozen=True))
    assert set(contents(OUT)) == names


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_link_and_a_mode_outlast_a_run(run, link):
    paper = MACROS.rename("paper.tex").resolve()
    paper.chmod(0o640)
    link(paper, MACROS)
    edit(CLAIMS, "0.25", "0.75")
    assert (run().code, plays(paper), run("--frozen").code) == (0, ["0.75"], 0)
    assert MACROS.samefile(paper)
    assert paper.stat().st_mode & 0o777 == 0o640


def test_a_link_may_lead_to_a_file_that_is_still_to_come(run):
    MACROS.unlink()
    MACROS.symlink_to("../paper.tex")
    assert (run().code, plays(Path("paper.tex"))) == (0, ["0.25"])


def test_a_read_only_file_is_left_alone(run):
    MACROS.chmod(0o444)
    before = contents(OUT)
    assert run().code == 0
    edit(CLAIMS, "0.25", "0.75")
    assert "jao-macros.tex: it is read-only" in run().err
    assert contents(OUT) == before


@pytest.mark.parametrize("where", ["\n", "do not edit"], ids=["stamp's end", "stamp"])
@pytest.mark.parametrize("file", ["step.tex", "step.md", "jao-macros.tex", "jao-verify.bib"])
def test_text_in_a_stamp_line_is_an_edit(run, file, where):
    edit(OUT / file, where, f" my words{where}")
    assert f"{file} was edited" in run("--frozen").out
    assert f"{file} was edited" in run().err


@pytest.mark.parametrize("change", ["x^2 >= 0", "x^2 >= -1"])
@pytest.mark.parametrize("file", ["step.tex", "step.md", "jao-macros.tex", "jao-verify.bib"])
def test_an_edit_is_never_overwritten(run, file, change):
    (OUT / file).write_text((OUT / file).read_text() + "my words\n")
    before = contents(OUT)
    edit(CLAIMS, "x^2 >= 0", change)
    refused = run()
    assert (refused.code, contents(OUT)) == (2, before)
    assert f"{file} was edited or written by hand" in refused.err
    (OUT / file).unlink()
    assert (run().code, run("--frozen").code) == (0, 0)


def test_one_file_copied_over_another_is_drift_and_no_loss(run):
    shutil.copy(OUT / "step.md", OUT / "step.tex")
    assert "step.tex was edited" in run("--frozen").out
    assert (run().code, run("--frozen").code) == (0, 0)


@pytest.mark.parametrize("seen_by_a_run", [False, True])
@pytest.mark.parametrize(
    "rewrite",
    [lambda text: json.dumps(json.loads(text)), lambda text: text.replace('"1"', '"mine"', 1)],
)
def test_a_certificate_that_a_person_wrote_is_never_overwritten(run, rewrite, seen_by_a_run):
    path = OUT / "step.json"
    path.write_text(mine := rewrite(path.read_text()))
    if seen_by_a_run:
        assert (run().code, run().code, run("--frozen").code) == (0, 0, 0)
    edit(CLAIMS, ">= 0", ">= -1")
    assert "step.json was edited or written by hand" in run().err
    assert path.read_text() == mine


def test_our_own_certificate_is_replaced_whatever_else_changed(run):
    CLAIMS.write_text(TABLE + STEP.replace(">= 0", ">= -1") + "[notation]\nx = 'y'\n")
    assert run().code == 0
    for file in ("step.tex", "step.md"):
        (OUT / file).unlink()
    edit(CLAIMS, ">= -1", ">= -2")
    assert (run().code, run("--frozen").code) == (0, 0)


@pytest.mark.parametrize("notation", ["epsilon", "varepsilon"])
def test_a_released_folder_can_be_updated(cli, notation):
    claims = shutil.copytree(ROOT / "tests/released/version-1", OUT) / "claims.toml"
    edit(claims, "2·(p − q)²", "0*p")
    edit(claims, "kl(p, q)", "q")
    edit(claims, '"1/4"', '"1/2"')
    edit(claims, "epsilon", notation)
    assert [cli("run", claims, "--out", OUT, *more).code for more in ([], ["--frozen"])] == [0, 0]
    assert r"\jaodefine{plays}{plays}{0.6}" in MACROS.read_text()
    # Nothing in such a folder says whether a person edited the certificate.
    [kept] = OUT.glob("*.bak")
    assert kept.read_bytes() == (ROOT / "tests/released/version-1/pinsker.json").read_bytes()


def test_an_interrupt_between_two_renames_leaves_files_that_agree(run, monkeypatch):
    replace = Path.replace

    def interrupted(draft, target):
        monkeypatch.setattr(Path, "replace", replace)
        replace(draft, target)
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", interrupted)
    edit(CLAIMS, "0.25", "0.75")
    assert (run().code, plays(), run("--frozen").code) == (130, ["0.75"], 0)


def test_a_run_clears_what_a_killed_one_left(run):
    before = contents(OUT)
    (OUT / ".jao-verify.lock").touch()
    (OUT / ".a.tex.0123abcd.jao-draft").touch()
    assert (run().code, contents(OUT)) == (0, before)


@pytest.mark.parametrize(
    "name", ["a:b", "CON", "nul.x", "Com1", "a?", "a\\b", 'a"', "a|b", "Jao-Macros", "STEP"]
)
def test_no_file_gets_a_name_that_another_system_cannot_check_out(run, name):
    before = contents(OUT)
    with pytest.raises(verify.InputError, match=r"Windows|kept for the macros"):
        verify.inequality("1 < 2", name=name, out=OUT)
    assert contents(OUT) == before


def test_files_that_have_such_a_name_already_stay_usable(run):
    shutil.copy(OUT / "step.json", OUT / "lemma:1.json")
    CLAIMS.write_text(TABLE + STEP + STEP.replace("step", "lemma:1"))
    assert (run().code, run("--frozen").code) == (0, 0)


@pytest.mark.parametrize(("file", "old"), [("s.tex", "\\hline"), ("s.csv", "failed_step")])
def test_a_sweep_does_not_overwrite_an_edited_table(cli, file, old):
    words = ["sweep", "--values", "0.2", "--route", "direct", "--timeout", "300", "--out", file]
    assert [cli(*words).code for _ in range(2)] == [0, 0]
    edit(Path(file), old, f"{old},mine")
    assert cli(*words).code == 2
    assert "mine" in Path(file).read_text()


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("s.csv", b"8,direct", b"7,direct"),
        ("s.csv", b"8,direct", "8,direct\u00e9".encode("cp1252")),
        ("s.csv", b"\n", b"\r\n"),
        ("s.tex", b"% Do not edit. body:", b"% mine "),
        ("s.svg", b"</svg>", b"<text>mine</text></svg>"),
    ],
)
def test_a_sweep_keeps_what_it_replaces_if_no_digest_vouches_for_it(cli, file, old, new):
    words = ["sweep", "--route", "direct", "--timeout", "300", "--out", file, "--values", "8"]
    assert [cli(*words).code, cli(*words).code] == [0, 0]
    assert not list(Path().glob("*.bak"))
    written = Path(file).read_bytes()
    Path(file).write_bytes(edited := written.replace(old, new))
    assert cli(*words).code == 0
    [kept] = Path().glob(f"{file}.*.bak")
    assert (kept.read_bytes(), Path(file).read_bytes()) == (edited, written)
