"""What is stored and printed, and that a wrong table or equation is noticed."""

import io
import json
import pickle
import shutil
import subprocess
from fractions import Fraction

import pytest

import verify
from verify.claims.kinds import kind_module, read_claim
from verify.claims.macros import macros
from verify.cli import main
from verify.errors import Drift
from verify.mdp import equations, instance, progress
from verify.render.escape import latex_text, markdown_text
from verify.render.style import Style

FIGURE_3 = {"arms": 2, "delta": "1/3", "eps": "1/60", "horizon": 6}
AWKWARD = r"a_b%c&d#e\f{g}<h>|i$j~k^l"
NAMED = {
    "gadget": {
        "actions": [AWKWARD, "[δ≤é]日本--" + "W" * 80],
        "states": {"*": {"up": "\\end{document}"}, "\\end{document}": {"down": "*"}},
    },
    "planted": "all",
    "delta": "1/3",
    "horizon": 5,
}
needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


def restore(stored, kind="instance", **keys):
    return kind_module(kind).restore(read_claim(kind, keys), stored)


def test_json_has_each_side_whole(capsys):
    assert (
        main(["instance", "--arms=2", "--delta=1/3", "--eps=1/60", "--horizon=3000", "--json"]) == 0
    )
    (claim,) = json.loads(capsys.readouterr().out)["claims"]
    steps = {step["label"]: step for step in claim["steps"]}
    assert {"34", "35", "36", "37", "lemma-13", "arm-count", "gain"} <= steps.keys()
    assert steps["34"]["left"] == claim["values"]["reward"]
    assert len(claim["values"]["reward"]["exact"]) > 9_000


def test_the_same_claim_in_other_words_is_restored():
    stored = json.loads(verify.instance(**FIGURE_3).certificate)
    del stored["steps"]["36"]
    stored["values"]["dropped_later"] = {"decimal": "1"}
    keys = FIGURE_3 | {"eps": "2/120", "copies": 1, "start": "LOW0", "planted": ["low0", "arm1"]}
    assert restore(json.dumps(stored), **keys).verdict == "proved"


@pytest.mark.parametrize(
    ("changed", "named"),
    [
        ({"horizon": 7}, "T"),
        ({"arms": 3, "planted": ["low0", "arm1"]}, "gadget"),
        ({"planted": ["low0", "arm0"]}, "planted"),  # which has the same values
        ({"policy": {"high0": "arm0"}}, "policy"),  # and so does this
        ({"diameter": True}, "diameter"),
    ],
)
def test_another_claim_is_drift(changed, named):
    with pytest.raises(Drift, match=f"another claim: it differs in {named}$"):
        restore(verify.instance(**FIGURE_3).certificate, **FIGURE_3 | changed)


def test_other_plays_and_another_function_are_drift():
    keys = {"delta": "1/2", "eps": "1/4", "horizon": 300}
    stored = verify.recursion(**keys, plays=[1, 0] + [0] * 298).certificate
    with pytest.raises(Drift, match="plays"):
        restore(stored, "recursion", **keys, plays=[0, 1] + [0] * 298)
    stored = verify.instance(**FIGURE_3, policy=lambda history: "arm0").certificate
    assert restore(stored, **FIGURE_3, policy=lambda history: {"arm0": 1})
    with pytest.raises(Drift, match="policy"):
        restore(stored, **FIGURE_3, policy=lambda history: f"arm{int(len(history) == 11)}")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("234294787/", "234294788/"),
        ("234294787/102400000", "2^2"),
        ("2.29742836872", "2.3"),
        ('"verdict": "proved"', '"verdict": "refuted"'),
        ('"version": 1', '"version": 2'),
        ('"values"', '"other"'),
        ("{", "["),
    ],
)
def test_an_edited_table_is_drift(old, new):
    stored = verify.instance(**FIGURE_3).certificate
    assert old in stored
    with pytest.raises(Drift):
        restore(stored.replace(old, new, 1), **FIGURE_3)


def test_results_pickle_and_render_alike():
    result = verify.instance(**FIGURE_3 | {"eps": None}, policy=lambda history: "arm1")
    copy = pickle.loads(pickle.dumps(result))
    assert copy.values == result.values
    for target in ("text", "markdown", "latex"):
        assert copy.render(target) == result.render(target)


@pytest.mark.parametrize("target", ["text", "markdown", "latex"])
def test_each_rendering_has_every_side(target):
    result = verify.instance(**FIGURE_3)
    rendered = result.render(target)
    for step in result.as_json()["steps"]:
        assert step["label"] in rendered
        for side in ("left", "right", "slack"):
            assert step[side]["decimal"].replace(".", "").lstrip("0") in rendered.replace(".", "")


def test_a_table_that_breaks_the_model_is_refuted_at_its_row(monkeypatch):
    build = instance.planted_mdp
    monkeypatch.setattr(
        instance, "planted_mdp", lambda *given: build(*given[:-1], given[-1] + Fraction(1, 99))
    )
    result = verify.instance(**FIGURE_3)
    assert (result.verdict, result.failed_step) == ("refuted", "one-step")
    assert "state 'low0', action 'arm1'" in result.steps[0].text
    assert "telescoping" in [step.label for step in result.steps if step.verdict == "refuted"]


@pytest.mark.parametrize("label", ["34", "35-lower", "arm-count", "lemma-13", "37"])
def test_the_printed_equation_is_the_one_that_is_decided(label, monkeypatch):
    text = equations.EQUATIONS[label]
    opposite = text.replace("<=", ">") if "<=" in text else text.replace(">=", "<")
    monkeypatch.setitem(equations.EQUATIONS, label, opposite)
    result = verify.instance(**FIGURE_3, planted="all")
    assert result.failed_step == label
    assert opposite in str(result)


def test_progress_shows_only_on_a_terminal(monkeypatch):
    rounds, stream = range(3), io.StringIO()
    monkeypatch.setattr("sys.stderr", stream)
    assert progress.progress(rounds, "rounds") is rounds
    monkeypatch.setattr(stream, "isatty", lambda: True)
    bar = progress.progress(rounds, "rounds")
    bar.refresh()
    assert list(bar) == [0, 1, 2]
    assert "rounds 0/3" in stream.getvalue()


def test_names_stay_text_in_markdown():
    escaped = r"a\_b%c\&d\#e\\f\{g\}\<h\>\|i<span>\$</span>j\~k\^l"
    assert markdown_text(AWKWARD) == escaped
    assert markdown_text("- 1. x\n`y`") == r"\- 1\. x \`y\`"
    rendered = verify.instance(**NAMED).render("markdown", Style(AWKWARD))
    assert escaped in rendered
    assert "<h>" not in rendered


def typeset(folder, document):
    (folder / "paper.tex").write_text(document)
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout
    return (folder / "paper.log").read_text(errors="replace")


@needs_latex
@pytest.mark.parametrize("header", ["{article}", "{amsart}", "[twocolumn]{article}"])
def test_fragments_typeset_within_the_margins(header, tmp_path):
    results = [
        verify.instance(**NAMED, name=AWKWARD, diameter=True),
        verify.instance(**FIGURE_3 | {"eps": None, "horizon": 5}),
        verify.instance(**FIGURE_3 | {"arms": 120, "horizon": 3}, planted="all"),
        verify.instance(**FIGURE_3, route="last-arm", planted="all"),
        verify.instance(states=5, actions=4, max_diameter=4, horizon=99, planted="all"),
        verify.recursion(delta="1/10", eps="1/100", horizon="1e18", plays="1/4"),
        verify.recursion(delta="7/5", eps="1/100", horizon="1e200", plays="1/4"),
    ]
    body = "".join(result.render("latex") for result in results)
    preamble = rf"\documentclass{header}\usepackage{{amsmath,amssymb,amsthm}}"
    log = typeset(tmp_path, rf"{preamble}\begin{{document}}{body}\end{{document}}")
    assert "Missing character" not in log
    assert "Overfull" not in log or "twocolumn" in header


@needs_latex
@pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not installed")
def test_names_stay_text_in_a_standalone_document(tmp_path):
    name = r"x%&#\input{y}<|>$--"
    typeset(tmp_path, verify.instance(**FIGURE_3).render("latex", Style(name, standalone=True)))
    subprocess.run(["pdftotext", "paper.pdf"], cwd=tmp_path, check=True)
    assert name in (tmp_path / "paper.txt").read_text()
    assert latex_text("é δ 日") == r"\'{e} \ensuremath{\delta} (U+65E5)"


def test_an_author_s_notation_is_used_and_clashes_with_nothing():
    style = Style("mine", {"delta": r"\gamma", "eps": "g"})
    rendered = verify.instance(**FIGURE_3).render("latex", style)
    assert r"\gamma" in rendered
    assert r"\delta" not in rendered
    assert "$g'$ is the optimal gain" in rendered


def test_a_table_shows_as_mathematics_in_jupyter():
    result = verify.recursion(delta="1/5", eps="1/10", horizon=2, plays=[1, 0])
    assert r"| $d(T) \ge 0$" in result._repr_markdown_()
    assert r"| $`d(T) \ge 0`$" in result.render("markdown")


def test_a_users_names_never_reach_the_macros_as_code():
    gadget = {"actions": ["a%}#"], "states": {"s": {"up": "t"}, "t": {"down": "s"}}}
    keys = {"gadget": gadget, "delta": "1/4", "eps": "1/8", "horizon": 2, "planted": "all"}
    result = verify.instance(**keys)
    assert any("a%}#" in key for key in result.values)
    assert "mean_regret" in macros([result])
    assert "a%}#" not in macros([result])


@pytest.mark.parametrize("label", ["lemma-13", "37", "cauchy-schwarz"])
def test_an_equation_with_merged_roots_is_the_routes(label):
    stated = equations.from_route("pinsker", label)
    # Lemma 13 is about any bounded function, and is checked for the reward.
    for general, here in {
        "F(i)": "R",
        "F0()": "R0",
        "B()": "T",
        "L": "(T/2 + 1/(2*delta))",
    }.items():
        stated = stated.replace(general, here)
    (left, right), typed = stated.split(" <= "), equations.equation(label)
    assert left == str(typed.left)
    assert verify.inequality(f"{right} = {typed.right}", assume="delta, eps, m, T, N0 > 0")
