"""Real pdflatex, with no package but the three that a fragment may need."""

import re
import shutil
from fractions import Fraction
from pathlib import Path

import pytest

import verify
from tests.render.samples import SAMPLES, inequality, published_step, theorem, whole_proof
from verify import Result, Style
from verify.claims import appendix, whole_file
from verify.claims.macros import bibliography, macros
from verify.render.labels import claim_key
from verify.render.latex import render

needs_latex = pytest.mark.skipif(
    not shutil.which("pdflatex"), reason="pdflatex is absent (texlive-latex-recommended)"
)
ODD_NAMES = ["a b", "a  b", "a_b", "a-b", "A-b", "a+20b", "50% & $5 #1", "{x}~^^41\\", "δ é", "]"]


def faults(folder, body, opening=r"\documentclass{article}", preamble="", **options):
    (folder / "body.tex").write_text(body, "utf-8")
    (folder / "paper.tex").write_text(
        f"{opening}\\usepackage{{amsmath,amssymb,amsthm}}\n{preamble}\n"
        "\\begin{document}\n\\input{body}\n\\end{document}\n",
        "utf-8",
    )
    return appendix.typeset(folder / "paper.tex", **options)


def pages(log):
    return int(re.search(r"\((\d+) pages?,", log.read_text(errors="replace").replace("\n", ""))[1])


def numbers(folder):
    found = re.findall(r"\\newlabel\{(.*?)\}\{\{(.*?)\}", (folder / "paper.aux").read_text())
    return dict(found)


@needs_latex
@pytest.mark.parametrize(
    ("opening", "detail"),
    [
        (r"\documentclass{article}", "summary"),
        (r"\documentclass{amsart}", "full"),
        (r"\documentclass[12pt]{amsart}", "summary"),
        (r"\documentclass[twocolumn]{article}", "summary"),
    ],
)
def test_all_samples_fit_in_one_document(tmp_path, opening, detail):
    body = "".join(render(make(), Style(name, detail=detail)) for name, make in SAMPLES.items())
    assert faults(tmp_path, body, opening, overfull_allowed="twocolumn" in opening) == []


@needs_latex
def test_the_direct_proof_has_twelve_lemmas_on_six_pages(tmp_path):
    source = tmp_path / "direct.tex"
    source.write_text(text := render(theorem(), Style("direct", standalone=True)))
    assert appendix.typeset(source) == [] and "geometry" not in text
    assert text.count(r"\begin{lemma}") <= 12 and pages(source.with_suffix(".log")) <= 6


@needs_latex
def test_three_steps_of_papers_fit_on_one_page(tmp_path):
    names = ("jao-c3-step", "dom-final-fixed", "jao-21")
    assert faults(tmp_path, "".join(published_step(name).render("latex") for name in names)) == []
    assert pages(tmp_path / "paper.log") == 1


@needs_latex
def test_the_appendix_states_each_thing_once_under_its_usual_label(tmp_path):
    body = whole_file.appendix(whole_proof(), [], {})
    assert body.count(r"\begin{jaofact}") == body.count("Throughout") == 1
    assert body.count(r"\begin{proof}") == len(whole_proof())
    assert faults(tmp_path, body) == []
    assert {f"jao:{each.name}:claim" for each in whole_proof()} <= numbers(tmp_path).keys()


@needs_latex
@pytest.mark.parametrize(
    ("environments", "used", "number"),
    [
        (
            r"\newtheorem{theorem}{Theorem}[section]\newtheorem{lemma}[theorem]{Lemma}",
            "lemma",
            "1.2",
        ),
        (r"\newtheorem{theorem}{Theorem}", "theorem", "2"),
        (r"\newtheorem{thm}{Theorem}\newtheorem{lem}{Lemma}", "thm", "2"),
    ],
)
def test_numbering_goes_on_from_the_authors(tmp_path, environments, used, number):
    own = rf"\section{{A}}\begin{{{used}}}Mine.\end{{{used}}}\begin{{proof}}Mine.\end{{proof}}"
    body = own + render(theorem(), Style("x")) + render(theorem(), Style("x", step="34"))
    body += own + r"See \ref{jao:x:34}, \eqref{jao:x:34:eq} and \ref{jao:x/34:34}."
    assert faults(tmp_path, body, preamble=r"\usepackage{hyperref}" + environments) == []
    assert numbers(tmp_path)["jao:x:theorem"] == number


@needs_latex
def test_a_fragment_leaves_the_authors_settings_alone(tmp_path):
    remember = r"\let\before\proof \edef\spacing{\the\tolerance\the\abovedisplayskip}"
    compare = r"""\edef\after{\the\tolerance\the\abovedisplayskip}
        \ifx\before\proof\else\changed\fi \ifx\spacing\after\else\changed\fi
        \newtheorem{lemma}{Lemma}\newtheorem{theorem}{Theorem}"""
    assert faults(tmp_path, remember + render(inequality("x^2 >= 0"), Style("x")) + compare) == []


@needs_latex
def test_faults_are_noticed(tmp_path):
    assert "undefined" in faults(tmp_path, r"\ref{nothing}")[0]
    assert "Overfull" in faults(tmp_path, r"\noindent\rule{2\linewidth}{1pt}")[0]
    assert "multiply" in faults(tmp_path, render(inequality("x^2 >= 0"), Style("x")) * 2)[0]


@needs_latex
def test_any_name_can_label_a_proof(tmp_path):
    names = [*ODD_NAMES, "x" * 120]
    body = "".join(render(inequality("x^2 >= 0"), Style(name)) for name in names)
    assert faults(tmp_path, body, preamble=r"\usepackage{hyperref}") == []
    assert len(numbers(tmp_path)) == 2 * len(names)


@needs_latex
def test_a_wide_formula_breaks(tmp_path):
    wide = " + ".join(f"x_{k}^2" for k in range(40))
    product = "*".join(f"y_{k}^2" for k in range(40))
    claim = f"sqrt({wide})/(1 + {wide}) + {product} + abs({wide}) + 0.{'3' * 150} >= 0"
    assert faults(tmp_path, render(inequality(claim), Style("wide"))) == []


@needs_latex
def test_every_source_is_in_the_bibliography(tmp_path):
    (tmp_path / "ours.bib").write_text(bibliography())
    body = render(theorem(), Style("x")) + render(theorem("sharp"), Style("y"))
    body += r"\bibliographystyle{plain}\bibliography{ours}"
    assert faults(tmp_path, body, preamble=r"\newcommand\jaocite[2]{#2~\cite{#1}}") == []
    assert (tmp_path / "paper.bbl").read_text().count(r"\bibitem") == bibliography().count("@")


def result(name, verdict="proved", **values):
    return Result(name, "recursion", verdict, values)


@needs_latex
def test_each_name_has_its_own_macro(tmp_path):
    results = [result(name, constant=Fraction(k)) for k, name in enumerate(ODD_NAMES)]
    typed = [*map(claim_key, ODD_NAMES), "a b", "δ é"]
    body = "x" + "".join(
        rf"{{\def\ensuremath#1{{#1}}\typeout{{value \jaoconstant{{{name}}}}}}}" for name in typed
    )
    assert faults(tmp_path, body, preamble=macros(results) * 2) == []
    shown = re.findall(r"^value (\d+)", (tmp_path / "paper.log").read_text(errors="replace"), re.M)
    assert list(map(int, shown)) == [*range(len(ODD_NAMES)), 0, ODD_NAMES.index("δ é")]


@needs_latex
@pytest.mark.parametrize("name", ["misspelt", "refuted"])
def test_only_a_proved_claim_has_a_macro(tmp_path, name):
    preamble = macros([result("a", constant=Fraction(1)), result("refuted", "refuted", constant=1)])
    assert faults(tmp_path, r"\jaoconstant{a} $\jaoconstant{a}$", preamble=preamble) == []
    assert name in faults(tmp_path, rf"\jaoconstant{{{name}}}", preamble=preamble)[0]


def test_macros_are_exact():
    best = verify.inequality(claim="x + 1/x >= c", assume=["x > 0"], maximize="c", name="best")
    table = result("t", third=Fraction(1, 3), half=Fraction(1, 2), long=Fraction(1, 3**99))
    text = macros([verify.theorem(constant="0.0330", name="main"), best, table])
    found = {tuple(each[:2]): each[2] for each in re.findall(r"ne\{(\w+)\}\{(\w+)\}\{(.*)\}", text)}
    assert Fraction(found["main", "constant"]) == Fraction(33, 1000)
    assert found["main", "kappa"] == r"\frac{1}{5}"
    assert Fraction(found["best", "c"]) == best.values["c"]
    assert (found["t", "third"], found["t", "half"]) == (r"\frac{1}{3}", "0.5")
    assert ("t", "long") not in found


@needs_latex
def test_the_committed_proofs_build(cli, tmp_path):
    proofs = Path(verify.__file__).parents[1] / "proofs"
    done = cli("pdf", proofs / "claims.toml", proofs, tmp_path)
    assert (done.code, done.err) == (0, "")
    assert len(list(tmp_path.glob("*.pdf"))) == len(appendix.LAYOUTS)


@needs_latex
def test_pdf_names_a_file_that_run_has_not_written(cli):
    cli("init")
    done = cli("pdf", "claims.toml", "generated", "build")
    assert done.code == 2
    assert ".tex is missing" in done.err
