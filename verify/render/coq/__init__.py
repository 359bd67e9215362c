"""A certificate as one Coq file: a proved checker, the certificate as its input, the theorem."""

from importlib.resources import files

from ...errors import InputError
from ...kernel.checker import Checked
from ...kernel.records import Certificate
from ..style import Style
from .steps import Steps
from .syntax import quoted
from .theorem import example, theorem

PRELUDE_PARTS = (
    *["meaning", "numbers", "ranges", "terms", "general", "algebra", "signs", "scope", "calculus"],
    *["elementary", "enclosure", "rules", "checker", "sequences", "points"],
    *["library", "sums", "series", "bridge"],
)
_HEADER = """\
(* Made by jao-verify. Check it with coqc; it needs only the standard library.
   Read the definitions just below, and the theorem at the very end. Coq checks all between. *)
"""


def render(checked: Checked, style: Style) -> str:
    if style.step is not None:
        raise InputError("a Coq file proves the whole certificate; leave out the step")
    return "\n".join([_HEADER, prelude(), translate(checked.certificate, style.name)])


def prelude() -> str:
    folder = files(__package__) / "prelude"
    return "\n".join((folder / f"{part}.v").read_text("utf-8") for part in PRELUDE_PARTS)


def translate(certificate: Certificate, name: str) -> str:
    """What follows the prelude. It judges nothing: a wrong certificate is for Coq to refuse."""
    steps = Steps(certificate)
    lemmas, ending = steps.lemmas(), [example(steps), theorem(steps)]
    return "\n\n".join(
        [
            "(** * The certificate *)",
            f"Definition claim_name := {quoted(name)}%string.",
            "\n".join(steps.names.definitions()),
            *lemmas,
            *ending,
            "Print Assumptions certified.\n",
        ]
    )
