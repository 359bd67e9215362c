"""An outline as its author wrote it, and the statements that it stands for."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ..kernel.grammar import Symbols
from ..kernel.library import LIBRARY
from ..kernel.parser import parse_chain, parse_statement
from ..kernel.terms import Relation, Statement

GOAL_LABEL = "claim"  # of the last step of an inequality's certificate
HELPER_MARK = "--"  # the steps that serve the claim `name` are name--1, name--2, ...
_WORDS = re.compile(r"[A-Za-z0-9]+")
_LONGEST_LABEL = 32


class Prose(NamedTuple):
    """Plain text for the printed proof. It has no bearing on what is proved."""

    source: str = ""
    title: str = ""
    text: str = ""
    role: str = ""  # lemma, theorem, ...


class Fact(NamedTuple):
    name: str
    claim: tuple[str, ...]
    prose: Prose = Prose()


class Reference(NamedTuple):
    """One entry of `uses`."""

    name: str
    at: tuple[tuple[str, str], ...] = ()  # values given by hand: ("x", "1/T"), ("a(k)", "1/k")
    ranges: str = ""  # of the indices in those values, as written after `for`


class Range(NamedTuple):
    """That of a `for`, or of a sum."""

    name: str  # of the index
    integer: bool
    guards: tuple[Relation, ...]


class Assertion(NamedTuple):
    """One claim of an outline."""

    name: str
    claim: str
    assume: tuple[str, ...] = ()
    integers: tuple[str, ...] = ()
    sequences: tuple[str, ...] = ()
    uses: tuple[Reference, ...] = ()
    steps: tuple[str, ...] = ()
    prose: Prose = Prose()
    solves: bool = False  # the right side of its claim is a closed form that is still to be found


class Setting(NamedTuple):
    """The context and the facts."""

    integers: tuple[str, ...] = ()
    sequences: tuple[str, ...] = ()
    assume: tuple[str, ...] = ()
    facts: tuple[Fact, ...] = ()
    example: tuple[tuple[str, str], ...] = ()  # values at which they hold, if the author gives any
    symbols: Symbols = None  # those of a built-in theory
    text: str = ""  # what the names mean, for the printed proof

    def texts(self, facts: Iterable[Fact]) -> list[str]:
        return [*self.assume, *[text for fact in facts for text in fact.claim]]

    @property
    def statement(self) -> Statement:
        """It has no claims. Its names are the fixed ones."""
        texts = self.texts(self.facts)
        return parse_statement(self.integers, texts, [], self.symbols, self.sequences)


class Outline(NamedTuple):
    setting: Setting
    claims: Mapping[str, Assertion]  # in order. A name in `uses` may also be a theory's

    def beneath(self, name: str) -> set[str]:
        """The names of all that a claim rests on, however indirectly."""
        found, waiting = set[str](), [name]
        while waiting:
            new = {each.name for each in self.claims[waiting.pop()].uses} - found
            found |= new
            waiting += new & self.claims.keys()
        return found

    def lemmas(self, name: str) -> list[str]:
        beneath = self.beneath(name)
        return [each for each in self.claims if each in beneath]

    def cited(self, name: str) -> list[Fact]:
        beneath = self.beneath(name)
        return [fact for fact in self.setting.facts if fact.name in beneath]

    def sequences(self, name: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.setting.sequences + self.claims[name].sequences))

    def relations(self, name: str, texts: Iterable[str]) -> tuple[Relation, ...]:
        """Formulas, read with the sequences of one claim."""
        symbols, sequences = self.setting.symbols, self.sequences(name)
        return tuple(link for text in texts for link in parse_chain(text, symbols, sequences))

    def statement(self, name: str, facts: Iterable[Fact] | None = None) -> Statement:
        """Under the context and some facts; by default, those that the claim rests on."""
        setting, own = self.setting, self.claims[name]
        given = [*setting.texts(self.cited(name) if facts is None else facts), *own.assume]
        integers = setting.integers + own.integers
        return parse_statement(integers, given, [own.claim], setting.symbols, self.sequences(name))

    def whole(self, name: str) -> Statement:
        """Under the context and all the facts, with the claim's steps among its claims."""
        found = self.statement(name, self.setting.facts)
        return found._replace(claims=found.claims + self.relations(name, self.claims[name].steps))


def label_of(name: str) -> str:
    """A claim's label as a step: its name, where the kernel allows that and nothing else has it."""
    plain = "-".join(_WORDS.findall(name))
    is_kept = name == GOAL_LABEL or name in LIBRARY or name.startswith(("tie-", "no-better-value"))
    if plain == name and len(name) <= _LONGEST_LABEL and not is_kept:
        return name
    from hashlib import sha256  # it loads OpenSSL, which `check` does without

    return f"c-{plain[:20].rstrip('-')}-{sha256(name.encode()).hexdigest()[:8]}".replace("--", "-")
