"""What a run keeps of a claim's LaTeX, once the claim is in the plain grammar."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

# In a notation, "x#" gives x as its author typed it, with #1 for its first index. That is layout.
# "#" alone shows that there was LaTeX.
AS_TYPED = "#"


class Limit(NamedTuple):
    """What the values of a quantity seem to be. Only a counterexample is held to it."""

    written: str
    is_whole: bool
    most: int | None = None

    def allows(self, value: object) -> bool:
        if not isinstance(value, Fraction | int) or (self.is_whole and value.denominator > 1):
            return False
        return value >= 0 and (self.most is None or value <= self.most)


class Origin(NamedTuple):
    notation: Mapping[str, str] = {}  # the author's symbol for each name
    places: tuple[str, ...] = ()  # of each link in the paper, such as main.tex:12
    doubt: str = ""  # why a counterexample may be none: the reading says less than the author
    fault: str = ""  # why it cannot be read
    reading: str = ""  # the claim, and those of its hypotheses that were in LaTeX
    premises: Mapping[str, str] = {}  # the place in the paper of a hypothesis or a fact
    limits: Mapping[str, Limit] = {}  # by name
    has_sets: bool = False  # a sum or a maximum is over a set, which is taken to be finite


PLAIN = Origin()  # that of a claim without LaTeX
_LATEX_STARTS = ("$", r"\(", r"\[", r"\begin{", r"\ref{", r"\eqref{")


def is_latex(value: object) -> bool:
    """Of a formula, or of any in a list."""
    if isinstance(value, str):
        return value.lstrip().startswith(_LATEX_STARTS)
    return isinstance(value, (list, tuple)) and any(map(is_latex, value))
