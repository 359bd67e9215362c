"""What the printed proof says, whichever format sets it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import verify
from tests.render.reader import value
from tests.render.samples import (
    SAMPLES,
    THEOREMS,
    about_sums,
    inequality,
    many_products,
    published_step,
    subdivided,
    theorem,
)
from verify import Style
from verify.errors import InputError
from verify.kernel.checker import check, lines_of
from verify.kernel.library import LIBRARY
from verify.kernel.records import Combine
from verify.kernel.terms import ONE
from verify.kernel.theories import THEORIES
from verify.render import latex, markdown, text
from verify.render.derivation import uses_of
from verify.render.document import Mark, Math, Paragraph, Proof, Ref, chains, spans_of, terms_in
from verify.render.model_words import FACTS, described, model_of
from verify.render.outline import outline
from verify.render.standard_words import words_for
from verify.render.style import DETAILS

OUTLINE = """
[context]
text = "Here `x` is *big*, `y/2 >= x`, and `run_it` is code."
assume = "x >= 2"

[[fact]]
name = "known"
source = "50% of $a_b$ *is* <b>"
claim = "y >= x^2"

[[fact]]
name = "idle"
source = "nowhere"
claim = "z >= y"

[[inequality]]
name = "small"
role = "step"
text = "First, \\\\square{it} & see."
uses = ["known"]
claim = "y >= 2*x"

[[inequality]]
name = "spare"
role = "step"
claim = "x^3 > 7"

[[inequality]]
name = "main"
title = "the #1 bound"
uses = ["small", "idle", "spare"]
steps = ["y + x >= 2*x + x = 3*x >= 6"]
claim = "y + x > 5"
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outline")
    (folder / "claims.toml").write_text(OUTLINE)
    assert all(verify.run(folder / "claims.toml", out=folder))
    return folder


def words(checked, **style):
    return " ".join(text.render(checked, Style("x", **style)).split())


def values(formulas):
    """Tidying changes the spelling, and not the value."""
    return {
        (value(link.left), link.op, value(link.right), tuple(len(r.parts) for r in each.ranges))
        for each in formulas
        if isinstance(each, Math)
        for link in each.links
    }


def proofs(document):
    """For each step, the spans of its proof."""
    stated = document.assertions()
    found = [part for part in document.parts if isinstance(part, Proof)]
    return {stated[proof.of].label: list(spans_of(proof)) for proof in found}


def named_conditions(document):
    named, current = {}, None
    for span in document.spans():
        if isinstance(span, Mark):
            current = named[span.tag] = []
        elif isinstance(span, str) and span.startswith("."):
            current = None
        elif current is not None:
            current.append(span)
    return named


@pytest.mark.parametrize("detail", DETAILS)
@pytest.mark.parametrize("sample", [each for each in SAMPLES if each != "whole-proof"])
def test_each_statement_has_exactly_its_hypotheses_and_claims(sample, detail):
    checked = SAMPLES[sample]()
    document = outline(checked, Style("x", detail=detail))
    named, steps = named_conditions(document), {s.label: s for s in checked.certificate.steps}
    for assertion in (each for each in document.assertions().values() if each.label):
        statement = steps[assertion.label].statement
        stated = [span for span in spans_of(assertion) if isinstance(span, Math) and span.stated]
        assumed = [span for span in assertion.spans if span not in stated]
        assumed += [each for span in assumed if isinstance(span, Ref) for each in named[span.tag]]
        assert values(assumed) == values(chains(statement.hypotheses))
        assert values(stated) == values(chains(statement.claims))


@pytest.mark.parametrize("sample", SAMPLES)
def test_full_detail_has_every_line_and_multiplier(sample):
    checked = SAMPLES[sample]()
    told = proofs(outline(checked, Style("x", detail="full")))
    for step in checked.certificate.steps:
        shown = {(span.parts, span.ranges) for span in told[step.label] if isinstance(span, Math)}
        for line in lines_of(step.proof):
            assert chains([line.claim])[0][:2] in shown
            if isinstance(line.rule, Combine):
                multipliers = {product.times for product in line.rule.products}
                assert multipliers <= {*terms_in(told[step.label]), ONE}


@pytest.mark.parametrize("detail", DETAILS)
@pytest.mark.parametrize("sample", SAMPLES)
def test_every_reference_has_its_target(sample, detail):
    document = outline(SAMPLES[sample](), Style("x", detail=detail))
    assert {span.tag for span in document.spans() if isinstance(span, Ref)} <= {*document.numbers()}


@pytest.mark.parametrize("keys", THEOREMS)
def test_the_cited_facts_are_stated_with_their_guards(keys):
    checked = theorem(*keys)
    document = outline(checked, Style("x"))
    facts = {
        t.key.split(":")[-1]: each for t, each in document.assertions().items() if not each.label
    }
    assert list(facts) == checked.cited
    preface = next(p for p in document.parts if isinstance(p, Paragraph) and not p.heading)
    assert "cited, not proved" in preface.spans[0] and "Coq file proves" in preface.spans[-1]
    for use in (use for step in checked.certificate.steps for use in uses_of(step)):
        if use.name in facts:
            clause = checked.book[use.name].parts[use.part - 1]
            shown = [each for each in spans_of(facts[use.name]) if isinstance(each, Math)]
            (own,) = [each for each in shown if each.parts == clause.claims[0]]
            guards = [*preface.spans, *shown, *[Math(each.parts) for each in own.ranges]]
            assert values(chains(clause.hypotheses)) <= values(guards)


@pytest.mark.parametrize("name", THEORIES)
def test_every_symbol_and_cited_fact_of_a_theory_has_words(name):
    theory = THEORIES[name]
    assert theory.cited.keys() <= FACTS.keys()
    for symbol in theory.symbols.keys() - {"d", "P", "P0"}:  # which have definitions instead
        words = [span for each in model_of(theory, {symbol}) for span in each.spans]
        assert symbol in {part.name for part in terms_in(words + described(theory, {symbol}))}


def test_a_standard_fact_without_words_is_short_enough_to_show():
    for name, (statement,) in LIBRARY.items():
        assert words_for(name) is not None or statement.claims[0].gap.size <= 22, name


def test_one_step_comes_with_what_it_rests_on_and_no_more():
    printed = words(theorem(), step="34")
    assert "[34]: JAO (34), sharpened" in printed and "conditioning on one round" in printed
    assert "JAO (35)" not in printed and "Pinsker" not in printed
    assert "Fact" not in words(theorem(), step="kl-bound")


def test_an_unknown_step_or_detail():
    with pytest.raises(InputError, match=r"no step '99'; the steps are .*telescoping.*34"):
        words(theorem(), step="99")
    with pytest.raises(InputError, match="statement, summary or full"):
        words(theorem(), detail="all")


def test_the_statement_alone():
    printed = words(theorem(), detail="statement")
    assert "0.033" in printed and "Proof" not in printed and "Lemma" not in printed


@pytest.mark.parametrize(
    ("make", "phrase"),
    [
        (lambda: inequality("x + 1/x >= 2", "x > 0"), "(x - 1)^2"),
        (lambda: inequality("log(x) <= x", "x > 0"), "log(x) <= x - 1"),
        (lambda: inequality("(a + b)^2 = a^2 + 2*a*b + b^2"), "By expanding both sides."),
        (lambda: inequality("d <= 2*g", "g > 0", "d^2/2 <= g*d"), "By contradiction, as "),
        (
            lambda: inequality("a/(b + c) + b/(c + a) + c/(a + b) >= 3/2", "a, b, c > 0"),
            "a sum of squares",
        ),
        (lambda: about_sums("induction"), "induction on n"),
        (lambda: about_sums("telescoping"), "telescoping"),
        (theorem, "(3) and summing the geometric series"),
        (theorem, "By Lemmas 2 and 3."),
        (theorem, "the line above is about 0.033132"),
        (subdivided, "interval arithmetic and a split into 8 cases (machine-checked)"),
        (many_products, "a long expansion (machine-checked)"),
    ],
)
def test_the_method_is_named(make, phrase):
    assert phrase in words(make()).partition("Proof")[2]


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("x + 1/x >= 2", ["x > 0"]),
        ("x^2 <= x", ["0 <= x <= 1"]),
        ("x*y + 1 >= x + y", ["x >= 1", "y >= 1"]),
    ],
)
def test_a_difference_that_is_shown_is_that_of_the_sides(claim, assume):
    checked = inequality(claim, *assume)
    words, shown, _ = proofs(outline(checked, Style("x")))["claim"]
    assert words == "The difference of the sides is "
    assert value(shown.parts[0]) == value(checked.certificate.goal.claims[0].gap)


def test_a_derivative_that_is_shown_is_that_of_the_difference():
    import sympy

    spans = proofs(outline(theorem(), Style("x")))["kl-bound"]
    start, _, slope = [span.parts for span in spans if isinstance(span, Math)][:3]
    delta, eps = sympy.symbols("delta eps")
    logs = [p * sympy.log(p / q) for p, q in ((delta, delta + eps), (1 - delta, 1 - delta - eps))]
    gap = eps**2 / (2 * delta * (1 - delta)) - sum(logs)
    assert " ".join(map(str, start)) == "eps = 0"
    assert sympy.cancel(gap.diff(eps) - sympy.sympify(str(slope[0]))) == 0


def test_an_integer_index_is_not_passed_off_as_real():
    assert "for 1 <= k <= n, with k an integer" in words(about_sums("telescoping"))
    assert "for integer n >= 0: n^2 >= n" in words(inequality("for n >= 0: n^2 >= n"))


def test_a_calculation_is_aligned_with_a_reason_for_each_link():
    document = outline(published_step("jao-c3-step").evidence.checked, Style("x"))
    (chain,) = [span for span in document.spans() if isinstance(span, Math) and span.reasons]
    assert len(chain.reasons) == len(chain.links) == 4
    needs = [
        any(isinstance(s, Math) and text.as_text(s) == "z <= Z" for s in why)
        for why in chain.reasons
    ]
    assert needs == [False, True, False, False]


def test_the_provers_own_steps_are_no_lemmas():
    best = verify.inequality(claim="x + 1/x >= c", assume=["x > 0"], maximize="c").evidence.checked
    assert len(best.certificate.steps) > 1 and words(best).count("Lemma") == 1
    assert "every c above it is ruled out" in words(best)
    assert "no better value" in words(best, detail="full")


def test_a_step_folds_and_a_reason_is_what_was_used(folder):
    checked = check((folder / "main.json").read_text())
    printed = words(checked)
    assert printed.count("Lemma") == 1 and printed.count("Throughout, let x >= 2") == 1
    proof = printed.partition("Proof")[2]
    assert "Fact 1" in proof and "Fact 2" not in proof
    assert ">= 2*x + x [by (2)] = 3*x [by expanding both sides] >= 6. [as x >= 2]" in proof
    assert r"\label{jao:x:claim}\label{jao:x:spare}\label{jao:x:small}" in latex.render(
        checked, Style("x")
    )


def test_a_step_is_told_at_the_numbers_at_which_it_is_used():
    closing = words(theorem()).partition("Proof of Theorem 1")[2]
    assert "Put u = sqrt(m/(delta*T))" in closing and "0 < u <= 1/4" in closing
    assert closing.count("kappa") == closing.count("with kappa = 1/5") == 1
    assert "max_u" not in closing
    # Another proof cites this one at other arms, so it keeps its hypotheses.
    assert "for 0 <= i < m we have" in words(theorem())


def test_the_authors_words_stay_text(folder):
    checked = check((folder / "main.json").read_text())
    source, page = latex.render(checked, Style("x")), markdown.render(checked, Style("x"))
    assert r"50\% of" in source and r"\#1" in source and r"\square" not in source
    assert r"\*is\* \<b\>" in page and r"\\square\{it\} \& see" in page


def test_a_formula_among_the_authors_words_is_typeset(folder):
    checked = check((folder / "main.json").read_text())
    source = latex.render(checked, Style("x", {"x": r"\xi"}))
    assert r"Here $\xi$ is {*}big{*}, ${\frac{y}{2} \ge \xi}$, and \`{}run\_it\`{} is" in source


def test_a_step_that_is_not_needed_keeps_only_its_label(folder):
    source = latex.render(check((folder / "main.json").read_text()), Style("x"))
    assert r"\label{jao:x:spare}" in source and "x^3" not in source


def test_an_appendix_proves_nothing_twice():
    appendix = (Path(verify.__file__).parents[1] / "proofs/jao-appendix.tex").read_text()
    assert appendix.count("JAO (34), sharpened") == 2  # for each of the two models
    assert appendix.count("Subtract the reference recursion") == 1
    assert r"The proof of Lemma~\ref{jao:direct:34} applies word for word, with Fact" in appendix


def test_an_outline_cannot_print_what_was_not_checked(folder):
    forged = json.loads((folder / "main.json").read_text())
    forged["outline"]["claims"][-1]["steps"] = [["y + x >= 100"]]
    with pytest.raises(InputError, match="does not prove"):
        words(check(json.dumps(forged)))


def test_the_appendix_is_written_and_guarded(folder):
    path = folder / "jao-appendix.tex"
    written = path.read_text()
    assert written.count(r"\begin{lemma}") == 2 and r"\label{jao:small:claim}" in written
    path.write_text(written.replace("y + x > 5", "y + x > 7"))
    assert (
        "jao-appendix.tex was edited" in verify.run(folder / "claims.toml", frozen=True)[-1].message
    )
    path.write_text(written)
    assert all(verify.run(folder / "claims.toml", frozen=True))


@pytest.mark.parametrize("name", ["dsat", "sharp"])
def test_a_theorem_of_version_1_prints_every_step(name):
    checked = check((Path(__file__).parents[1] / f"released/version-1/{name}.json").read_text())
    assert proofs(outline(checked, Style("x"))).keys() == {
        s.label for s in checked.certificate.steps
    }


def test_rendering_imports_no_sympy():
    modules = ", ".join(f"verify.render.{name}" for name in ("text", "markdown", "latex", "full"))
    code = f"import sys, {modules}; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
