"""What a run keeps of a claim's LaTeX, once the claim is in the plain grammar."""

from collections.abc import Mapping
from typing import NamedTuple


class Origin(NamedTuple):
    notation: Mapping[str, str] = {}  # the author's symbol for each name
    places: tuple[str, ...] = ()  # of each link in the paper, such as main.tex:12
    related: str = ""  # a quantity that is read as a free name, but depends on others
    fault: str = ""  # why it cannot be read
    reading: str = ""  # the claim, and those of its hypotheses that were in LaTeX
    premises: Mapping[str, str] = {}  # the place in the paper of a hypothesis or a fact


def is_latex(value: object) -> bool:
    """Of a formula, or of any in a list."""
    if isinstance(value, list | tuple):
        return any(map(is_latex, value))
    starts = ("$", r"\(", r"\[", r"\begin{", r"\ref{", r"\eqref{")
    return isinstance(value, str) and value.lstrip().startswith(starts)
