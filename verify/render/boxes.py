"""Pieces of a typeset formula, and the places in which one can stand."""

import re
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from ..kernel.terms import PRECEDENCE


class Level(float, Enum):
    """The kernel's precedence, with two levels between for what only print can confuse."""

    SUM = PRECEDENCE["add"]
    SIGNED = PRECEDENCE["neg"] + 0.5  # -a b
    QUOTIENT = PRECEDENCE["div"] - 0.25  # a/b along the line
    PRODUCT = PRECEDENCE["mul"]
    POWER = PRECEDENCE["pow"]  # also a fraction, a root or a logarithm: whole, but no base
    ATOM = POWER + 1


class Box(NamedTuple):
    latex: str
    width: float  # roughly, in characters
    level: Level = Level.ATOM
    height: int = 0  # the size of brackets that fit it


class Place(NamedTuple):
    stacks: int  # how many fractions may still be set one inside another
    display: bool = False
    small: bool = False  # in a script, or in a fraction in running text
    followed: bool = False  # by a factor, which a logarithm, sum or divisor must not swallow


INLINE, DISPLAY, SCRIPT = Place(1), Place(2, display=True), Place(0, small=True)


def width_of(latex: str) -> float:
    visible = re.sub(r"\\(math[a-z]+|text|allowbreak|[bB]igg?[lr]|frac)|[{}_^ ]", "", latex)
    return len(re.sub(r"\\[A-Za-z]+", "x", visible))


def symbol_box(latex: str) -> Box:
    """One that has a superscript or a prime is no base as it stands."""
    return Box(latex, width_of(latex), Level.POWER if re.search(r"[\^']", latex) else Level.ATOM)


def indicator_box(statement: Box) -> Box:
    return Box(rf"\mathbf{{1}}[{statement.latex}]", statement.width + 3, height=statement.height)


def row_box(latex: str, boxes: Sequence[Box], level: Level, spacing: float = 0) -> Box:
    width = sum(box.width for box in boxes) + spacing
    return Box(latex, width, level, max(box.height for box in boxes))
