"""The choices that a renderer takes."""

from collections.abc import Mapping
from typing import NamedTuple

TARGETS = ("text", "markdown", "latex", "coq")
DETAILS = ("statement", "summary", "full")


class Style(NamedTuple):
    name: str  # the claim's, which labels and macros carry
    notation: Mapping[str, str] = {}  # a name, and the author's LaTeX for it
    detail: str = "summary"  # one of DETAILS
    step: str | None = None  # only this step, with what it rests on
    standalone: bool = False  # a whole LaTeX document
    notebook: bool = False  # Markdown for Jupyter, whose mathematics is marked unlike GitHub's
