"""What can be said of a translation without running Coq."""

import re

import pytest

import verify
from tests.kernel.sums_proved import PROVED
from verify.coq.bundle import files_with, imported_by, sources
from verify.coq.syntax import Reals
from verify.kernel.library import LIBRARY
from verify.kernel.model import CITED, DEFINITIONS
from verify.kernel.parser import parse_term


def statement(result):
    text = result.render("coq")
    return " ".join(re.search(r"Theorem certified :(.*?)\.\nProof", text, re.S)[1].split())


def test_the_library_assumes_nothing():
    words = r"\b(Admitted|admit|Axioms?|Parameters?|Conjecture|Unset (Guard|Positivity|Universe))\b"
    assert not re.findall(words, "".join(sources().values()))


@pytest.mark.parametrize("name", LIBRARY)
def test_each_standard_fact_has_a_lemma(name):
    assert len(files_with({f"fact_{name.replace('-', '_')}"})) == 1


def test_the_project_lists_each_file_after_those_that_it_imports(pytestconfig):
    paths = (pytestconfig.rootpath / "verify/coq/library").rglob("*.v")
    names = list(sources())
    assert sorted(names) == sorted(path.stem for path in paths)
    for position, text in enumerate(sources().values()):
        assert set(imported_by(text)) <= set(names[:position])


def modules(text):
    assert "JaoVerify" not in text
    return set(re.findall(r"^Module (\w+)", text, re.M))


def test_an_inequality_holds_no_file_that_it_does_not_need():
    text = verify.inequality("x^2 >= 2*x - 1").render("coq")
    assert "checker" in modules(text)
    assert not modules(text) & {"statement", "history", "series", "sums"}
    assert "stay assumptions" in text and text.endswith("Print Assumptions certified.\n")


def test_a_theorem_ends_in_the_lower_bound(pytestconfig):
    text = verify.check(pytestconfig.rootpath / "proofs/direct.json").render("coq")
    assert sources()["statement"] in text
    assert not modules(text) & {"last_arm", "two_sided", "complete", "examples"}
    last = re.findall(r"^Theorem .*", text, re.M)[-1]
    assert last == "Theorem lower_bound : arms_bound 20 (1 / 3) 16 (1 / 5) 0.033."


def test_definedness_is_assumed_of_hypotheses_and_concluded_of_claims():
    result = verify.inequality("log(x)/x <= 1/2*x^2/x", assume=["sqrt(x) >= 2"])
    assert statement(result) == (
        "forall (x : real), (* hypotheses *) x >= 0 -> sqrt x >= 2 -> "
        r"(* conclusion: each claim is defined and true *) x > 0 /\ x <> 0 /\ "
        "ln x / x <= 1 / 2 * x ^ 2 / x"
    )


def test_the_theorem_assumes_only_the_facts_that_it_uses(pytestconfig):
    result = verify.check(pytestconfig.rootpath / "proofs/direct.json")
    text = statement(result)
    assert set(re.findall(r"\(\* cited: (\S+)", text)) == set(result.cited) < set(CITED)
    assert set(re.findall(r"\(\* definition: (\S+)", text)) <= set(DEFINITIONS)
    assert "maximum 0 (m - 1) (fun i => regret i) >= 0.033" in text


def test_a_general_hypothesis_and_the_needs_of_a_body_are_spelled_out(tmp_path):
    (path := tmp_path / "roots.json").write_text(PROVED["the needs of a body"])
    assert statement(verify.check(path)) == (
        "forall (n : real) (f : real -> real), (* hypotheses *) integer n -> "
        "(forall k : real, integer k -> 1 <= k -> k <= n -> f k >= 0) -> "
        r"(* conclusion: each claim is defined and true *) integer n /\ "
        r"(forall k : real, integer k -> 1 <= k -> k <= n -> f k >= 0) /\ "
        "sum 1 n (fun k => sqrt (f k)) >= 0"
    )


@pytest.mark.parametrize(
    ("source", "printed"),
    [
        ("-x^2", "- (x ^ 2)"),
        ("(-2)^x^y", "(-(2)) ^ (x ^ y)"),
        ("a - (b - c)/(d*e)", "a - (b - c) / (d * e)"),
        ("1e-3 + .5 + 2e2", "0.001 + 0.5 + 200"),
        ("log(PI*pi) + fun", "ln (PI' * PI) + fun'"),
    ],
)
def test_terms_keep_their_tree(source, printed):
    assert Reals()(parse_term(source)) == printed


def test_one_step_alone_is_refused():
    with pytest.raises(verify.InputError, match="whole certificate"):
        verify.inequality("1 < 2").render("coq", verify.Style("claim", step="claim"))
