"""The two checkers side by side, on the kernel's own cases for each rule."""

import re

import pytest

from tests.kernel.accepted import ACCEPTED
from tests.kernel.build import THEOREM, certificate, enclose, step, use
from tests.kernel.rejected import REJECTED
from verify.coq import imports
from verify.coq.steps import Steps
from verify.kernel.library import LIBRARY
from verify.kernel.reader import read_certificate

pytestmark = pytest.mark.coq

# The kernel refuses these for their form. What they claim is true, and Coq proves it.
TRUE_ALL_THE_SAME = {
    "a hypothesis that divides by 0",
    "a line named as a hypothesis",
    "a rigid index",
    "a step named as a cited fact",
    "a variable from nowhere",
    "define: a name that leaves its block",
    "define: a rigid name",
    "enclose: an empty range",
    "enclose: no precision",
    "induction: on the horizon",
    "monotone: in eps",
    "use: a second T in a step that mentions the model",
    "use: a second eps through a step that hides the model",
    "use: an unknown variable",
}


def refused(with_library, cases):
    """The cases with a line that does not follow. One file holds all, so Coq must go on."""
    modules, standard_facts = ["Axiom go_on : False."], set()
    for number, case in enumerate(cases.values()):
        text = certificate(*(case if isinstance(case, list) else [case]), claim=THEOREM)
        steps = Steps(read_certificate(text))
        lemmas = steps.lemmas()
        standard_facts |= steps.standard_facts
        modules += [
            f"Module Case{number}.",
            f'Ltac no_fault := bridge.no_fault || (idtac "refused {number}"; destruct go_on).',
            *steps.names.definitions(),
            *lemmas,
            f"End Case{number}.",
        ]
    done = with_library("\n".join([imports(standard_facts), *modules]))
    assert done.returncode == 0, done.stderr
    return {list(cases)[int(number)] for number in re.findall(r"refused (\d+)", done.stdout)}


def test_what_the_kernel_accepts(with_library):
    assert refused(with_library, ACCEPTED) == set()


def test_what_the_kernel_rejects(with_library):
    cases = {name: case for name, (case, _) in REJECTED.items()}
    assert cases.keys() - refused(with_library, cases) == TRUE_ALL_THE_SAME


def test_each_standard_fact_is_proved(with_library):
    """Each is used where its claim is defined, which the last hypothesis says."""
    cases = {
        name: step(
            use(str(fact.claims[0]), name),
            assume=[*map(str, fact.hypotheses), f"{fact.claims[0].gap} = {fact.claims[0].gap}"],
            integers=" ".join(fact.integers),
            sequences=" ".join(fact.sequences),
        )
        for name, (fact,) in LIBRARY.items()
    }
    assert refused(with_library, cases) == set()


@pytest.mark.parametrize("bits", [20, 64])
def test_bounds_are_sound_and_tight(with_library, bits):
    digits = {
        "pi": "3.14159265358979",
        "exp(1)": "2.71828182845904",
        "exp(-1)": "0.36787944117144",
        "log(10)": "2.30258509299404",
        "-log(1/2)": "0.69314718055994",
        "log2(3)": "1.58496250072115",
        "sqrt(2)": "1.41421356237309",
        "2^(1/3)": "1.25992104989487",
        "kl(1/2, 1/4)": "0.14384103622589",
    }
    true = [claim for t, d in digits.items() for claim in (f"{t} > {d}", f"{t} < {d} + 1e-14")]
    false = [claim for t, d in digits.items() for claim in (f"{t} <= {d}", f"{t} >= {d} + 1e-14")]
    exact = ["exp(0) = 1", "log(1) = 0", "sqrt(4/9) = 2/3", "ceil(-pi) = -3", "kl(0, 0) = 0"]
    cases = {claim: step(enclose(claim, bits=bits)) for claim in true + false + exact}
    assert refused(with_library, cases) == set(false)
