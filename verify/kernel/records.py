"""A certificate, parsed but not yet checked. docs/certificate-format.md defines each field."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple, get_args

from .terms import Relation, Statement, Term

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


class Induction(NamedTuple):
    on: str
    fresh: str
    base: Block
    step: Block


class Summation(NamedTuple):
    fresh: str
    limit: Term
    each: Block


class Monotone(NamedTuple):
    function: Term
    fresh: str
    start: Term
    end: Term
    slope: str
    closed: Block
    inside: Block


BlockRule = Cases | Induction | Summation | Monotone
Rule = Combine | Use | Rewrite | Define | Enclose | Unfold | Swap | Member | BlockRule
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


def blocks(rule: Rule) -> dict[str, Block]:
    return {field: getattr(rule, field) for field in rule._fields if field in BLOCK_FIELDS}
