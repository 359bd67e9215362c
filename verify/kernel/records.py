"""A certificate, parsed but not yet checked. docs/certificate-format.md defines each field."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple, get_args

from .terms import ZERO, Relation, Statement, Term
from .theory import Theory

FORMAT, VERSION = "jao-verify certificate", 2


class Line(NamedTuple):
    label: str
    claim: Relation
    rule: Rule


Block = tuple[Line, ...]


class Product(NamedTuple):
    times: Term
    of: tuple[str, ...]


class Combine(NamedTuple):
    products: tuple[Product, ...]


class Use(NamedTuple):
    name: str
    part: int
    at: Mapping[str, Term]


class Rewrite(NamedTuple):
    by: tuple[str, ...]
    of: str | None


class Define(NamedTuple):
    fresh: str


class Range(NamedTuple):
    term: Term
    low: Term
    high: Term


class Enclose(NamedTuple):
    bits: int
    box: tuple[Range, ...]


class Instance(NamedTuple):
    of: str
    indices: tuple[Term, ...]


class Needed(NamedTuple):
    of: str


class Unfold(NamedTuple):
    term: Term


class Swap(NamedTuple):
    term: Term


class Member(NamedTuple):
    term: Term
    position: Term


class Cases(NamedTuple):
    split: Relation
    holds: Block
    fails: Block


class Each(NamedTuple):
    fresh: str
    each: Block


class Induction(NamedTuple):
    on: str
    fresh: str
    base: Block
    step: Block
    start: Term = ZERO


class Summation(NamedTuple):
    fresh: str
    start: Term
    end: Term
    each: Block


class Monotone(NamedTuple):
    function: Term
    fresh: str
    start: Term
    end: Term
    slope: str
    closed: Block
    inside: Block


BlockRule = Cases | Each | Induction | Summation | Monotone
# What such a rule gives, the line may rearrange.
GivingRule = Use | Instance | Unfold | Swap | Member
Rule = Combine | Rewrite | Define | Enclose | Needed | GivingRule | BlockRule
RULES: dict[str, type[Rule]] = {rule.__name__.lower(): rule for rule in get_args(Rule)}
BLOCK_FIELDS = ("holds", "fails", "base", "step", "each", "closed", "inside")


class Step(NamedTuple):
    label: str
    statement: Statement
    proof: Block


class Root(NamedTuple):
    """A variable of a point that has no closed form: it solves an equation, between two numbers."""

    name: str
    low: Term
    high: Term
    solves: int  # the position of the equation among the hypotheses, from 1


class Certificate(NamedTuple):
    claim: Mapping[str, object]
    goal: Statement  # built by the kernel from `claim`
    example: Mapping[str, Term]
    steps: tuple[Step, ...]
    version: int
    roots: tuple[Root, ...]  # the variables that `example` leaves out
    theory: Theory
    outline: object = None  # the author's, for printing; no verdict reads it


def blocks(rule: Rule) -> dict[str, Block]:
    if not isinstance(rule, BlockRule):
        return {}
    return {field: getattr(rule, field) for field in rule._fields if field in BLOCK_FIELDS}


def defaults(rule: type[Rule]) -> dict[str, object]:
    """What a line means by leaving a field out."""
    return _DEFAULTS.get(rule, {})


_DEFAULTS: dict[type[Rule], dict[str, object]] = {
    Use: {"part": 1, "at": {}},
    Rewrite: {"of": None},
    Enclose: {"box": ()},
    Induction: {"start": ZERO},
    Monotone: {"closed": ()},
}
