"""A certificate as one Coq file: a proved checker, the certificate as its input, the theorem."""

from collections.abc import Iterable

from ..errors import InputError
from ..kernel.checker import Checked
from ..kernel.records import Certificate
from ..kernel.theory import NO_THEORY
from ..render.style import Style
from .bundle import bundle, files_with, importing
from .lower_bound import lower_bound
from .steps import Steps
from .syntax import quoted
from .theorem import example, theorem

_CHECKER = ["meaning", "numbers", "terms", "rules", "checker", "sequences", "points"]
_HEADER = """\
(* Made by jao-verify. Check it with coqc; it needs only the standard library.
   Read the definitions just below, and the theorem at the very end. Coq checks all between.
   {} *)
"""
_OWN_FACTS = "The author's facts, if there are any, stay assumptions of the theorem."
_BUILT_IN_FACTS = "No cited fact stays an assumption: each is proved from the definition of an MDP."


def render(checked: Checked, style: Style) -> str:
    if style.step is not None:
        raise InputError("a Coq file proves the whole certificate; leave out the step")
    facts = _OWN_FACTS if checked.certificate.theory is NO_THEORY else _BUILT_IN_FACTS
    return _HEADER.format(facts) + bundle(translate(checked.certificate, style.name))


def imports(standard_facts: Iterable[str]) -> str:
    """What a replay needs, if it uses these lemmas."""
    return "\n".join(
        [
            "Require Import ZArith Reals QArith String List.",
            importing([*_CHECKER, *files_with(set(standard_facts)), "bridge"]),
            "Import ListNotations.\nOpen Scope R_scope.",
        ]
    )


def translate(certificate: Certificate, name: str) -> str:
    """A file that imports the library. It judges nothing: Coq refuses a wrong certificate."""
    steps = Steps(certificate)
    lemmas, ending = steps.lemmas(), [example(steps), theorem(steps)]
    if certificate.theory is NO_THEORY:
        ending.append("Print Assumptions certified.\n")
    else:
        ending += [lower_bound(steps), "Print Assumptions lower_bound.\n"]
    return "\n\n".join(
        [
            "(** * The certificate *)",
            imports(steps.standard_facts),
            f"Definition claim_name := {quoted(name)}%string.",
            "\n".join(steps.names.definitions()),
            *lemmas,
            *ending,
        ]
    )
