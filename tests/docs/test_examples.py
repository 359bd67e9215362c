"""Every example in the README and the docs runs, each page in a folder of its own."""

import doctest
import re
import shlex
import shutil
import subprocess

import pytest
import yaml

import verify
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(
    r'^```(\w+)(?: (?:title|append)="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL
)
LINK = re.compile(r"\]\(([^)#:]*)(?:#([^)]+))?\)")
each_page = pytest.mark.parametrize("page", PAGES, ids=[page.name for page in PAGES])


def blocks(page, language):
    return [body for kind, _, body in BLOCK.findall(page.read_text()) if kind == language]


def run_console(cli, session):
    for example in re.split(r"^\$ ", session.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        command, _, wanted = example.partition("\n")
        program, *words = shlex.split(command)
        assert program == "jao-verify"
        redirect = words[-2:] if ">" in words else []
        run = cli(*words[: len(words) - len(redirect)])
        if redirect:
            with open(redirect[1], "w") as file:
                file.write(run.out)
        got = run.err if redirect else run.out + run.err
        assert doctest.OutputChecker().check_output(wanted, got, doctest.ELLIPSIS), (command, got)


@each_page
def test_examples(page, cli, tmp_path):
    shutil.copytree(ROOT / "proofs", tmp_path / "proofs")
    names = {}
    for block in BLOCK.finditer(page.read_text()):
        language, title, body = block.groups()
        if title:
            with open(tmp_path / title, "a" if f'append="{title}"' in block[0] else "w") as file:
                file.write(body)
        elif language == "console":
            run_console(cli, body)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(body, names, page.name, None, 0)
            report = []
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert runner.run(test, out=report.append, clear_globs=False).failed == 0, report
            names = test.globs


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in LINK.findall(BLOCK.sub("", page.read_text())):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


@each_page
def test_each_make_target_exists(page):
    for target in set(re.findall(r"(?:^|`)make (\w+)", page.read_text(), re.MULTILINE)):
        subprocess.run(["make", "--dry-run", target], cwd=ROOT, check=True, capture_output=True)


def test_the_table_of_constants():
    rows = re.findall(r"^\| `(\w+)`:.*?\| (.*) \|$", PAGES[0].read_text(), re.MULTILINE)
    assert len(rows) == 3
    for route, cells in rows:
        for keys, cell in zip(
            [{}, {"kappa": "best"}, {"form": "dsat"}], cells.split(" | "), strict=True
        ):
            assert f"constant = {cell}\n" in str(verify.theorem(route=route, timeout=300, **keys))


def test_the_commands_of_the_ci_examples(cli):
    workflow, config = map(yaml.safe_load, blocks(ROOT / "docs/claims.md", "yaml"))
    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    [used] = config["repos"][0]["hooks"]
    assert (used["id"], used["args"]) == (hook["id"], hook["args"])
    commands = [
        workflow["jobs"]["verify"]["steps"][-1]["run"].split(),
        hook["entry"].split() + hook["args"],
    ]
    cli("init")
    assert [cli(*command[1:]).code for command in commands] == [1, 1]
    cli("run", "claims.toml", "--out", "proofs", "--timeout", "300")
    assert [cli(*command[1:]).code for command in commands] == [0, 0]


@pytest.mark.skipif(shutil.which("pdflatex") is None, reason="pdflatex is not installed")
def test_the_latex_examples(cli, tmp_path):
    page = ROOT / "docs/papers.md"
    (tmp_path / "claims.toml").write_text(blocks(page, "toml")[0])
    assert cli("run", "claims.toml", "--out", "generated", "--timeout", "300").code == 0
    paper, *preambles = blocks(page, "latex")
    for preamble in ["", *preambles]:
        (tmp_path / "paper.tex").write_text(paper.replace(r"\begin", preamble + r"\begin", 1))
        subprocess.run(["pdflatex", "-halt-on-error", "paper"], check=True, capture_output=True)
