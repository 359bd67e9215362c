"""Real coqc on real certificates."""

import json
from pathlib import Path

import pytest

import verify
from tests.inequalities.oracle import read_cases
from tests.kernel.build import certificate, combine, step
from tests.kernel.text_cases import FALSE_ROOTS, ROOTS
from tests.prover.test_direct import DIRECT
from tests.prover.test_nonlinear import TWINS
from tests.prover.test_root_points import SOLVED, decide_text
from tests.released.test_version_1 import EXPANDING, LEANING
from verify.coq import translate
from verify.coq.syntax import RESERVED
from verify.kernel.checker import check
from verify.kernel.reader import read_certificate
from verify.kernel.records import FORMAT

pytestmark = pytest.mark.coq

ROOT = Path(__file__).parents[2]
PROOFS = [
    path
    for path in sorted(ROOT.glob("proofs/**/*.json"))
    if (data := json.loads(path.read_text("utf-8")))["format"] == FORMAT
    and data["claim"]["kind"] == "inequality"
]


def provable(*files):
    cases = [case for file in files for case in read_cases(ROOT / f"tests/inequalities/{file}")]
    return [pytest.param(case, id=case["name"]) for case in cases if case["expect"] == "proved"]


def decide(case):
    keys = ("claim", "assume", "integers", "sequences", "maximize", "minimize")
    return verify.inequality(**{key: case[key] for key in keys if key in case})


def coq_text(text, name="claim"):
    """Goes round the kernel's check. Listing the axioms is slow, so it is left out."""
    return translate(read_certificate(text), name).partition("\nPrint Assumptions")[0]


def assert_accepted(done):
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("path", PROOFS, ids=lambda path: path.stem)
def test_stored_inequalities(with_library, path):
    assert_accepted(with_library(coq_text(path.read_text("utf-8"))))


@pytest.mark.parametrize("case", provable("published.toml", "traps.toml", "powers.toml"))
def test_inequalities(with_library, case):
    assert_accepted(with_library(coq_text(decide(case).certificate)))


@pytest.mark.parametrize("name", ["holder-over-quotients", "close-to-exp", "harmonic-mean"])
def test_bounds_by_the_exact_methods(with_library, name):
    _, assume, claim, true, _ = TWINS[name]
    result = decide({"claim": claim.format(true), "assume": assume})
    assert_accepted(with_library(coq_text(result.certificate)))


@pytest.mark.parametrize("name", ["nested-divisor", "definition", "identity", "unknown-signs"])
def test_direct_proofs(with_library, name):
    assume, claim, true, *_ = DIRECT[name]
    result = decide({"claim": claim.format(true), "assume": assume})
    assert_accepted(with_library(coq_text(result.certificate)))


@pytest.mark.parametrize(
    "case", provable("literature.toml", "steps.toml", "../sums/published.toml")
)
def test_literature(with_library, case):
    if not (result := decide(case)):
        pytest.skip("the prover finds no certificate")
    assert_accepted(with_library(coq_text(result.certificate)))


def test_a_rendered_inequality_stands_alone(coqc):
    result = verify.inequality("log(1 + to) <= to", assume=["to > -1"])
    assert_accepted(coqc(result.render("coq")))


def test_names_stay_text(with_library):
    ours = ["R", "S", "I", "O", "Q", "Z", "M", "K", "H", "o", "lambda", "exp1", "nat", "power"]
    tactics = [
        "lazymatch",
        "multimatch",
        "Eval",
        "Inline",
        "IF",
        "Qed",
        "Proof",
        "Lemma",
        "certified",
    ]
    names = sorted(RESERVED - {"sqrt", "ln", "log2", "exp", "floor", "ceil", "kl"}) + ours + tactics
    for group in (names[:40], names[40:]):
        total = " + ".join(group)
        proof = step(combine(f"({total})^2 >= 0", f"({total})^2"), assume=[f"{total} > 0"])
        assert_accepted(with_library(coq_text(certificate(proof), 'é *) (* "x". Axiom a : False.')))


def _lines(block):
    for line in block:
        yield line
        for value in line.values():
            if isinstance(value, list) and value and isinstance(value[0], dict):
                yield from _lines(value)


def _first(data, rule):
    lines = (line for each in data["steps"] for line in _lines(each["proof"]))
    return next(line for line in lines if line["rule"] == rule)


def _step(data, label):
    return next(each for each in data["steps"] if each["label"] == label)


def _restated(data, old, new):
    data.update(json.loads(json.dumps(data).replace(old, new)))


TAMPERINGS = {
    "the constant, everywhere": lambda data: _restated(
        data, f"{data['claim']['constant']}", "0.04"
    ),
    "a multiplier": lambda data: _first(data, "combine")["products"][0].__setitem__(0, "7"),
    "a relation": lambda data: _restated(data, '"d(i, n) >= 0"', '"d(i, n) > 0"'),
    "a dropped hypothesis": lambda data: _step(data, "kl-bound").update(assume=[], integers=[]),
    "a dropped line": lambda data: _first(data, "induction")["base"].clear(),
    "an unknown fact": lambda data: _first(data, "use").update(name='no "such" fact'),
    "the example": lambda data: data["example"].update(m="19"),
}


@pytest.mark.parametrize("name", TAMPERINGS)
def test_a_tampered_proof_is_refused(with_library, name):
    data = json.loads((ROOT / "proofs/direct.json").read_text("utf-8"))
    TAMPERINGS[name](data)
    done = with_library(coq_text(json.dumps(data)))
    assert done.returncode and "does not follow" in " ".join(done.stderr.split())


@pytest.mark.parametrize(
    "change", [{"claim": "x + 1/x >= 3"}, {"claim": "x + 1/x > 2"}, {"assume": ["x > -1"]}], ids=str
)
def test_sound_steps_do_not_prove_another_claim(with_library, change):
    data = json.loads(certificate(step(combine("x + 1/x >= 2", "(x - 1)^2/x"), assume=["x > 0"])))
    assert_accepted(with_library(coq_text(json.dumps(data))))
    data["claim"] |= change
    assert "is not what the last step" in with_library(coq_text(json.dumps(data))).stderr


@pytest.mark.parametrize("name", ROOTS)
def test_an_example_may_be_a_root(with_library, name):
    assert_accepted(with_library(coq_text(ROOTS[name])))


@pytest.mark.parametrize("name", FALSE_ROOTS)
def test_a_false_root_is_refused(with_library, name):
    assert "(the example)" in " ".join(with_library(coq_text(FALSE_ROOTS[name][0])).stderr.split())


@pytest.mark.parametrize("name", SOLVED)
def test_a_root_that_the_prover_found(with_library, name):
    assert_accepted(with_library(coq_text(decide_text(name).certificate)))


def test_version_1_multiplies_out_large_powers(with_library):
    assert_accepted(with_library(coq_text(EXPANDING)))


@pytest.mark.parametrize("name", LEANING)
def test_version_1_replays_with_its_extra_condition(with_library, name):
    text = translate(check(LEANING[name]).certificate, "old")
    assert_accepted(with_library(text.replace("Print Assumptions certified.", "")))
