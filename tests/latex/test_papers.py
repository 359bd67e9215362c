import json
import re
import shutil
import tomllib
from pathlib import Path

import pytest

import verify
from tests.conftest import ROOT
from tests.latex.reading import read
from verify.outline.latex.paper import Paper
from verify.outline.latex.tables import TableReader

PAPER = r"""\documentclass{article}
\newcommand{\bound}{2}
\begin{document}
Some prose.
\begin{align}
  \frac{1}{\hat\mu} + \hat\mu &= \frac{1 + \hat\mu^2}{\hat\mu} \nonumber \\
    &\geq \bound. \label{eq:a}
\end{align}
\[ \log 2T \le T \label{eq:b} \]
\end{document}
"""
CLAIMS = r"""paper = "main.tex"
[[inequality]]
name = "a"
label = "eq:a"
assume = ['$\hat\mu > 0$']
"""


@pytest.fixture
def paper(tmp_path):
    def write(text, **others):
        for name, content in {"main.tex": text, **others}.items():
            (tmp_path / name).write_text(content)
        return Paper(tmp_path / "main.tex")

    return write


def labelled(paper, label="a"):
    return TableReader(paper, {}, []).claim({"label": label})[0]["claim"]


DISPLAY = r"\begin{equation}\label{a} \m = 0 \end{equation}"


@pytest.mark.parametrize(
    ("before", "left"),
    [
        (r"\newcommand\m{x+y}", "x + y"),
        (r"\newcommand{\f}[2][3]{\frac{#1}{#2}}\def\m{\f{a}\f[b]c}", "3/a*(b/c)"),
        (r"\def\f#1#2{#2^#1}\def\m{\f2x}", "x^2"),
        (r"\DeclareMathOperator*{\R}{Reg}\def\m{\R(T)}", "Reg_of_T"),
        (r"\DeclarePairedDelimiter\abs{\lvert}{\rvert}\def\m{\abs*{x}}", "abs(x)"),
        (r"\DeclareBoldMathCommand{\E}{\mathbb{E}}\def\m{\E[X]}", "E_of_X"),
        (r"\NewDocumentCommand{\f}{m}{2#1}\def\m{\f x}", "2*x"),
        (
            r"\NewDocumentCommand\f{s O{2} m}{\IfBooleanT{#1}{-}#2#3}\def\m{\f*x+\f[3]y}",
            "-2*x + 3*y",
        ),
        (
            r"\NewDocumentCommand\f{o d()}{\IfNoValueTF{#1}{a}{#1}^{#2}}\def\m{\f(2(1+1))}",
            "a^(2*(1 + 1))",
        ),
        (r"\newcommandx\f[2][2=5]{#1+#2}\def\m{\f{a}+\f{b}[c]}", "a + 5 + b + c"),
        (r"\def\f(#1,#2){#2-#1}\def\m{\f(a,2b)}", "2*b - a"),
        (r"\DeclarePairedDelimiterX\f[2]\lvert\rvert{#1-#2}\def\m{\f[\big]{a}{b}}", "abs(a - b)"),
        (r"\DeclarePairedDelimiterXPP\f[1]{\exp}(){}{#1}\def\m{\f*{a}}", "exp(a)"),
        (r"\DeclarePairedDelimiter\f\lceil\rceil\def\m{\f{a}}", "ceil(a)"),
        (r"\def\f{\@ifstar\f@a\f@b}\def\f@a{a}\def\f@b{b}\def\m{\f*-\f}", "a - b"),
        (r"\def\f{\@ifnextchar[\g 1}\def\g[#1]{#1}\def\m{\f[a]-\f}", "a - 1"),
        (r"\def\f#1{\ifthenelse{\equal{#1}{}}{n}{n_{#1}}}\def\m{\f{}-\f\ell}", "n - n_ell"),
        (r"\def\f#1{\ifx&#1& n\else n_{#1}\fi}\def\m{\f{}-\f{k}}", "n - n_k"),
        (r"\def\f#1{\if\relax\detokenize{#1}\relax 1\else#1\fi}\def\m{\f{}-\f{k}}", "1 - k"),
        (r"\def\m{\ifmmode\mathchoice{a}{b}{c}{d}\else$e$\fi}", "a"),
        (r"\def\d#1{\expandafter\def\csname h#1\endcsname{\hat{#1}}}\o AB\o\def\m{\hB}", "B_hat"),
        (r"\usepackage{commath}\def\m{2\del[1]{a+\abs[2]{b}}}", "2*(a + abs(b))"),
        (r"\usepackage{physics}\def\m{2\qty(a+\qty{b+\abs*{c}})}", "2*(a + (b + abs(c)))"),
        (r"\let\old\log\renewcommand{\log}{\old_2}\def\m{\log x}", "log2(x)"),
        (r"\def\m{x}\providecommand{\m}{y}", "x"),
        (r"\def\m{x}\renewcommand{\m}{y}", "y"),
        ("\\def\\m{x}\n% \\def\\m{y}\n", "x"),
        (r"\def\m{x}\iffalse\def\m{y}\fi", "x"),
        (r"\iffalse\def\m{x}\else\def\m{y}\fi", "y"),
        (r"\def\m{x}\begin{verbatim}\def\m{y}\end{verbatim}\verb|\def\m{z}|", "x"),
        (r"\def\m{x}\begin{proof}\def\m{y}\end{proof}", "x"),
        (r"\def\m{x}\def\m@other{y}", "x"),
        (r"\usepackage{amsmath,mine}", "s"),
        (r"\input{more}", "u"),
    ],
)
def test_a_macro_means_what_it_does_at_the_display(paper, before, left):
    others = {"mine.sty": r"\def\m{s}", "more.tex": "\\def\\m{u}\\endinput\n\\def\\m{j}"}
    assert labelled(paper(before + DISPLAY + r"\def\m{later}", **others)) == f"{left} = 0"


@pytest.mark.parametrize(
    ("before", "cause"),
    [
        (r"\def\m{\m}", "never stops"),
        (r"\def\m{x\m\m}", "never stops"),
        (r"\def\f#1{\f{#1#1}}\def\m{\f x}", "never stops"),
        (r"\ifdraft\def\m{x}\else\def\m{y}\fi", "two meanings"),
        (r"\def\m{x}{\def\m{y}}", "two meanings"),
        (r"\ifbits\def\log{\log_2}\fi\def\m{\log x}", "LaTeX's meaning"),
        (r"\def\m{x}\newcommand{\switch}{\renewcommand{\m}{y}}", "may be changed"),
        (r"\def\m#1;;{#1}", "not followed"),
        (r"\NewDocumentCommand\m{v}{#1}", "not followed"),
        (r"\def\m{\ifthenelse{\boolean{long}}{a}{b}}", "not followed"),
        (r"\def\m{\ifx\a\b a\else b\fi}", "not followed"),
        (r"\def\m{\ifmmode\m\fi}", "never stops"),
        (r"\def\m{\norm[1]{x}}", "may be no size"),
        (r"\input{main}", "inputs itself"),
        (r"\input{../other}", "outside the folder"),
        (r"\input{macros}", "missing, and may define macros"),
        (r"\def\m{x}" + DISPLAY, "labels two displays"),
        (r"\def\m{" + "{" * 100 + "}" * 100 + "}", "nest past the limit"),
    ],
)
def test_a_macro_or_an_input_that_cannot_be_followed_is_refused(paper, before, cause):
    with pytest.raises(verify.InputError, match=cause):
        labelled(paper(before + DISPLAY))


@pytest.mark.parametrize(
    "text",
    [
        r"\newcommand\al[1]{\begin{align}#1\end{align}} \al{x &= 0 \label{a}} \al{y = 1}",
        r"\newenvironment{eq}{\begin{equation}}{\end{equation}} \begin{eq}x = 0\label{a}\end{eq}",
    ],
)
def test_a_display_may_be_the_authors_own_command(paper, text):
    assert labelled(paper(text)) == "x = 0"


def test_a_link_cannot_lead_out_of_the_folder(tmp_path):
    (tmp_path / "paper").mkdir()
    (tmp_path / "other.tex").write_text(DISPLAY)
    (tmp_path / "paper/link.tex").symlink_to(tmp_path / "other.tex")
    (tmp_path / "paper/main.tex").write_text(r"\input{link}")
    with pytest.raises(verify.InputError, match="outside the folder"):
        Paper(tmp_path / "paper/main.tex")


def test_a_range_beside_a_display_is_not_taken_for_a_claim(paper):
    reader = TableReader(paper(r"\[ \label{a} y(t) = 2 t, \quad t \ge 0 \]"), {}, [])
    table = reader.claim({"label": "a"})[0]
    assert (table["claim"], table["assume"]) == ("y_of_t = 2*t", ["t >= 0"])
    assert reader.claim({"label": "a", "assume": ["t>=0"]})[0]["claim"].endswith("and t >= 0")
    with pytest.raises(verify.InputError, match="may be asserted, or be a condition"):
        reader.claim({"label": "a", "assume": ["t = x^2"]})


def test_a_typed_formula_cannot_use_a_macro_that_changes(paper):
    with pytest.raises(verify.InputError, match="two meanings"):
        read(r"\m = 0", paper(r"\def\m{x}\begin{document}\def\m{y}"))


def test_a_label_takes_its_own_statement_of_a_display(paper):
    rows = r"x &= 1 \label{a}\\ y &\le 2 \label{b}\\ &\le 3 \label{c}"
    text = r"\def\be{\begin{eqnarray}}\def\ee{\end{eqnarray}}\be " + rows + r"\ee"
    assert [labelled(paper(text), each) for each in "abc"] == ["x = 1", *["y <= 2 <= 3"] * 2]


@pytest.mark.parametrize(
    ("old", "new", "code", "said"),
    [
        ("Some prose.", "Other\n\nprose.", 0, "1 proved"),
        (r"\frac{1}{\hat\mu} +", "\\dfrac1{\\hat{\\mu}} % a remark\n\\,+", 0, "1 proved"),
        ("\n", "\r\n", 0, "1 proved"),
        (r"\documentclass", "\ufeff\\documentclass", 0, "1 proved"),
        (r"\hat\mu &= ", r"\hat{μ} &= ", 0, "1 proved"),
        (r"\geq", "≥", 0, "1 proved"),
        (r"\hat", r"\widehat", 0, "1 proved"),
        (r"\geq", ">", 1, r"main.tex:7: drift: .* link-2 now reads .* > 2, not .* >= 2"),
        (r"&\geq \bound.", "", 1, r"main.tex:6: drift: .* >= 2 is no longer among its claims"),
        ("{2}", "{1}", 1, r"main.tex:7: drift: .* link-2 now reads"),
        ("eq:a", "eq:c", 2, "no display of main.tex has this label"),
    ],
)
def test_frozen_fails_on_a_change_of_meaning_only(cli, old, new, code, said):
    Path("main.tex").write_text(PAPER)
    Path("claims.toml").write_text(CLAIMS)
    assert cli("run", "claims.toml", "--out", "out").code == 0
    assert r"\hat{\mu}" in Path("out/a.tex").read_text()
    Path("main.tex").write_bytes(PAPER.replace(old, new).encode())
    run = cli("run", "claims.toml", "--out", "out", "--frozen")
    assert run.code == code and re.search(said, run.out + run.err)


def test_a_failure_names_the_line_and_hides_no_other_claim(cli):
    Path("main.tex").write_text(PAPER.replace("{2}", "{3}"))
    Path("claims.toml").write_text(CLAIMS + '[[inequality]]\nlabel = "eq:b"')
    refuted, unread = verify.run("claims.toml")
    assert refuted.verdict == "refuted" and "main.tex:7: link-2 fails" in refuted.message
    assert unread.verdict == "error" and r"main.tex:9: \log2T may mean" in unread.message


def test_only_harmless_commands_reach_the_printed_proof(cli):
    name = r"\mathbb{E}[\input{secret} \write18{x}]"
    assert cli("inequality", f"${name} \\le {name} + \\bar x^2$", "--out", "out").code == 0
    printed = Path("out/inequality.tex").read_text()
    assert r"\bar{x}" in printed and r"\input" not in printed and r"\write" not in printed


def test_init_drafts_an_entry_or_a_reason_for_each_display(cli):
    Path("main.tex").write_text(PAPER)
    assert cli("init", "checks/claims.toml", "--paper", "main.tex").code == 0
    draft = Path("checks/claims.toml").read_text()
    assert r"eq:b is not read: main.tex:9: \log2T may mean" in draft
    assert tomllib.loads(draft) == {"paper": "../main.tex"}
    head, entries = draft.split("\n\n", 1)
    entries = re.sub("(?m)^# ", "", entries).replace("[]", '["mu_hat > 0"]')
    Path("checks/claims.toml").write_text(f"{head}\n{entries}")
    assert cli("run", "checks/claims.toml").code == 0


def test_the_example_paper_is_guarded(cli):
    shutil.copytree(ROOT / "proofs/paper", "paper")
    assert cli("run", "paper/claims.toml", "--frozen").code == 0
    source = Path("paper/source/main.tex")
    source.write_text(source.read_text().replace("{23}", "{20}"))
    assert cli("run", "paper/claims.toml", "--frozen").code == 1


def test_a_changed_fact_is_named_with_its_line(cli):
    shutil.copytree(ROOT / "proofs/paper", "paper")
    source = Path("paper/source/main.tex")
    source.write_text(source.read_text().replace(r"\bar N_i = T", r"\bar N_i = 2T"))
    roots, *_ = verify.run("paper/claims.toml", frozen=True)
    assert re.search("main.tex:14: drift: .* a hypothesis now reads sum", roots.message)


def test_each_output_shows_the_reading(cli):
    Path("main.tex").write_text(PAPER)
    Path("claims.toml").write_text(CLAIMS)
    reading = "1/mu_hat + mu_hat = (1 + mu_hat^2)/mu_hat >= 2, if mu_hat > 0"
    assert f"{reading}; every name is read as a real number" in cli("run", "claims.toml").out
    claim = json.loads(cli("run", "claims.toml", "--json", "--out", "out").out)["claims"][0]
    assert (claim["reading"], claim["names"]) == (reading, "real numbers")
    assert "read as a real number" in str(verify.run("claims.toml")[0])
    for file in ("a.tex", "a.md", "jao-appendix.tex"):
        assert "stands for a real number" in Path("out", file).read_text()


def test_a_run_prints_a_proof_anew_in_the_symbols_of_the_day(cli):
    Path("claims.toml").write_text(CLAIMS)
    for accent in (r"\hat", r"\widehat"):
        Path("main.tex").write_text(PAPER.replace(r"\hat", accent))
        assert cli("run", "claims.toml", "--out", "out").code == 0
        assert accent + r"{\mu}" in Path("out/a.tex").read_text()


def test_a_label_that_is_not_ascii_keeps_its_statement(paper):
    text = r"\begin{align} x &= 1 \label{δ} \\ y &= 2 \end{align}"
    assert labelled(paper(text), "δ") == "x = 1 and y = 2"


def test_a_paper_under_the_context_is_not_passed_over(cli):
    Path("claims.toml").write_text('[context]\npaper = "main.tex"\n[[inequality]]\nclaim = "$1<2$"')
    assert "paper goes at the top" in cli("run", "claims.toml").err


@pytest.mark.parametrize(
    ("latex", "symbols"),
    [
        (r"\left\| x_t - x^* \right\|_2", [r"\|x_t-x^{*}\|_2"]),
        (r"\sum_{k=1}^3 \hat\mu_k", [r"\hat{\mu}"]),
        (r"\|x^a^b\|", []),
        (r"\|x \mine\|", []),
    ],
)
def test_a_symbol_is_kept_if_it_is_sound_latex(latex, symbols):
    _, origin = TableReader(None, {}, []).claim({"claim": f"${latex} = 0$"})
    assert [
        each for name, each in origin.notation.items() if name.isidentifier() and each != "k"
    ] == symbols


@pytest.mark.parametrize(
    ("claim", "assume", "printed"),
    [
        (r"\sum_{t=1}^2 x_t = x_1 + x_2", [], r"\sum_{t=1}^2 x_t = x_1 + x_2"),
        (r"\sum_{t=1}^2 \|\widehat{g}^{(t)}\| \ge 0", [], r"\|\widehat{g}^{(t)}\|"),
        (r"\sum_{t=1}^2 x_t^2 \ge 0", ["x0 < 0"], "x(t)^2"),  # x_0 is taken
    ],
)
def test_a_printed_proof_sets_entries_as_they_were_typed(cli, claim, assume, printed):
    options = [each for given in assume for each in ("--assume", given)]
    assert cli("inequality", f"${claim}$", *options, "--out", "out").code == 0
    assert printed in Path("out/inequality.tex").read_text()
