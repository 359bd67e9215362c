"""Coq proves the lower bounds from the definition of an MDP."""

import json
import random
import re

import pytest

import verify
from tests.coq.test_crosscheck import ROOT, assert_accepted
from verify.coq import translate
from verify.coq.bundle import importing
from verify.coq.lower_bound import proof_of, theory_files
from verify.coq.theorem import printed_fact
from verify.kernel.checker import check
from verify.kernel.parser import parse_statement
from verify.kernel.theories import THEORIES

pytestmark = pytest.mark.coq

AXIOMS_OF_THE_REALS = {
    "ClassicalDedekindReals.sig_forall_dec",
    "ClassicalDedekindReals.sig_not_dec",
    "Classical_Prop.classic",
    "FunctionalExtensionality.functional_extensionality_dep",
}
STORED = {
    "proofs/direct.json": "arms_bound 20 (1/3) 16 (1/5) 0.033",
    "proofs/sharp.json": "arms_bound 20 (1/3) 16 1 0.117479",
    "proofs/printed.json": "arms_bound 20 (1/3) 16 (1/5) 0.016101",
    "proofs/last-arm.json": "arms_bound 20 (1/3) 16 (7/5) 0.167527",
    "proofs/dsat.json": "tree_bound 0.025046",
    "proofs/two-sided.json": "theorem_5 1 0.178",
}
RELEASED = [
    path
    for path in sorted(ROOT.glob("tests/released/*/*.json"))
    if json.loads(path.read_text("utf-8")).get("claim", {}).get("kind") == "theorem"
]


def certificate_at(path):
    return check((ROOT / path).read_text("utf-8")).certificate


@pytest.fixture
def assert_proves(record_property):
    """Checks the statement and the axioms of the last theorem, for the summary to show."""

    def run(compiler, text, statement):
        done = compiler(f"{text}Definition as_expected : {statement} := lower_bound.")
        assert_accepted(done)
        axioms = re.findall(r"^([\w.]+)\s+:", done.stdout, re.M)
        assert axioms and set(axioms) <= AXIOMS_OF_THE_REALS
        record_property("coq", "\n  ".join([f"Coq proves {statement}, assuming", *sorted(axioms)]))

    return run


@pytest.mark.parametrize("path", STORED)
def test_stored_theorems(with_library, assert_proves, path):
    assert_proves(with_library, translate(certificate_at(path), "claim"), STORED[path])


def test_a_rendered_file_stands_alone(coqc, assert_proves):
    result = verify.theorem(route="two-sided", constant="0.173", timeout=120)
    assert_proves(coqc, result.render("coq"), "theorem_5 1 0.173")


def test_a_random_regime(with_library, assert_proves):
    draw = random.Random(5)
    arms, steps, ratio = draw.randint(8, 200), draw.randint(4, 30), draw.randint(16, 100)
    keys = {"min_arms": arms, "max_delta": f"1/{steps}", "min_ratio": ratio, "kappa": "sqrt(2)/2"}
    result = verify.theorem(route="sharp", **keys, constant="1/20", timeout=120)
    text = translate(check(result.certificate).certificate, "claim")
    assert_proves(with_library, text, f"arms_bound {arms} (1/{steps}) {ratio} (sqrt 2/2) (1/20)")


def without_axioms(certificate):
    return translate(certificate, "claim").removesuffix("Print Assumptions lower_bound.\n")


@pytest.mark.parametrize(
    "keys", [{"kappa": "best"}, {"route": "last-arm", "form": "dsat"}], ids=str
)
def test_other_keys(with_library, keys):
    result = verify.theorem(**keys, timeout=120)
    assert_accepted(with_library(without_axioms(check(result.certificate).certificate)))


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.stem)
def test_released_theorems(with_library, path):
    assert_accepted(with_library(without_axioms(certificate_at(path))))


def with_changed_coefficients(fact, symbols):
    """The fact with each number of its claim in turn made larger, then its right side doubled."""
    (claim,) = fact.claims
    text = str(claim)
    changed = [
        f"{text[: number.start()]}{int(number[0]) + 1}{text[number.end() :]}"
        for number in re.finditer(r"\b\d+\b", text)
    ]
    changed.append(f"{claim.left} {claim.op} 2*({claim.right})")
    claims = [parse_statement(fact.integers, [], [each], symbols).claims for each in changed]
    return [fact._replace(claims=each) for each in claims]


@pytest.mark.parametrize("name", THEORIES)
def test_each_fact_is_proved_and_no_changed_one_is(with_library, name):
    theory = THEORIES[name]
    meanings = "".join(
        f"let {each} := the_{each} C in " for each in [*theory.symbols, *theory.rigid]
    )
    lines = ["Require Import Reals.", importing(["meaning", *theory_files(name)])]
    lines.append('Infix "^" := power : R_scope.')

    def goal(fact):
        return f"Goal forall C : context, {meanings}{printed_fact(fact, [], theory.rigid)}."

    for key, parts in {**theory.definitions, **theory.cited}.items():
        for part, fact in enumerate(parts, 1):
            proof = f"intro C; cbv zeta; {proof_of(theory, (key, part))}."
            lines.append(f"{goal(fact)} {proof} Qed.")
            for changed in with_changed_coefficients(fact, theory.symbols):
                lines.append(f"{goal(changed)} Fail {proof} Abort.")
    assert_accepted(with_library("\n".join(lines)))


def test_a_false_fact_fails_though_the_certificate_replays(with_library):
    certificate = certificate_at("proofs/direct.json")
    theory = certificate.theory
    (gain,) = theory.cited["stationary-gain"]
    for_any_p = gain._replace(hypotheses=gain.hypotheses[:-1])
    theory = theory._replace(cited={**theory.cited, "stationary-gain": (for_any_p,)})
    done = with_library(without_axioms(certificate._replace(theory=theory)))
    assert "this fact does not follow from (cited_stationary_gain_1" in " ".join(
        done.stderr.split()
    )


@pytest.mark.parametrize(("start", "state"), [("low0", 0), ("high0", 1)])
def test_reward_is_what_an_instance_gives(with_library, start, state):
    keys = {"arms": 2, "delta": "1/4", "eps": "1/8", "horizon": 3, "policy": "uniform"}
    values = verify.instance(**keys, start=start, planted=["low0", "arm1"]).values
    assert values["reward"] != values["reference_reward"]
    done = with_library(f"""
        Require Import Reals Lra Arith.
        From JaoVerify Require Import statement tree examples.
        Goal reward 2 2 (planted Nat.odd tree_up tree_down (tree_nav 1 2) (1/4) (1/8) (0, 1)%nat)
          (uniform 2) 3 nil {state} = {values["reward"]}.
        Proof. cbv - [Rplus Rmult Ropp Rminus Rinv Rdiv IZR]; lra. Qed.""")
    assert_accepted(done)
