"""What the rest of a paper says of a name, in its formulas and in the words around them.

Papers reuse letters, so only the nearest mention counts. Only formulas with that letter are read.
"""

import re
from bisect import bisect
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from heapq import merge
from string import ascii_letters
from typing import NamedTuple

from ...errors import InputError
from .factors import Factor, factors
from .macros import expand
from .paper import Paper, Passage
from .sightings import (
    CLUES,
    COMPLEX,
    MATRIX,
    NUMBER,
    SET,
    TABLE,
    VECTOR,
    ByLetter,
    Sighting,
    Weight,
    by_letter,
    sightings,
)
from .spelling import respelled
from .symbols import GREEK
from .tokens import Tokens, moved, split, token

_BLOCK, _BLOCKS_BEFORE, _BLOCKS_AFTER = 10, 25, 6  # of the mentions of one letter
NEAR = 3_000  # characters, which is about a page
_AFTER = 5  # what follows a display counts as this many times further away
_LONGEST, _SHORT, _AROUND = 2_000, 40, 120
_FORMULA = re.compile(
    rf"""%[^\n]* | \$\$(?P<wide>[^$]{{1,{_LONGEST}}})\$\$
    | \$(?P<inline>(?:[^$\\\n]|\\.|\n(?![ \t]*\n)){{1,{_LONGEST}}}+)\$
    | \\[(\[](?P<fenced>.{{1,{_LONGEST}}}?)\\[)\]]
    | \\begin\{{(?P<name>(?:equation|align|eqnarray|multline|gather)\*?)\}}
      (?P<display>.{{1,{_LONGEST}}}?)\\end\{{(?P=name)\}}
    | \\.""",
    re.VERBOSE | re.DOTALL,
)
_SHORT_CLUES = CLUES | {*"<>=", r"\geq", r"\ge"}
_LETTERS = GREEK | {*ascii_letters}
_WORD = re.compile(r"%[^\n]*|\\label\{[^{}]*\}|(\\[A-Za-z]+|\\.|.)", re.DOTALL)
_MATRIX = re.compile(r"\\begin\{(\w*matrix)\}.*?\\end\{\1\}", re.DOTALL)
_NOUNS = {
    "matri(?:x|ces)|operators?": MATRIX,
    "vectors?": VECTOR,
    "events?|subsets?|sets|(?<=the )set|(?<=a )set|(?<=finite )set|(?<=convex )set": SET,
    "scalars?|reals?|numbers?|integers?|constants?": NUMBER,
}
_NOUN = "|".join(f"({each})" for each in _NOUNS)
_STEMS = re.compile(
    "matri|operator|vector|event|set|scalar|real|number|integer|constant"
)  # quicker
_AND = r"(?:\s*,\s*|,?\s+and\s+)"
_BEFORE = re.compile(rf"\b(?:{_NOUN})[\s~]+(?:\$[^$]*\${_AND})*\Z", re.IGNORECASE)
_BEHIND = re.compile(
    rf"(?:{_AND}\$[^$]*\$)*\s+(?:be|is|are|denotes?)\s+"
    r"(?:(?!(?:of|in|on|for|to|by|with|than|and|not)\b)(?:[\w-]+|\$[^$]*\$[\w-]*),?\s+){0,6}?"
    rf"(?:{_NOUN})(?=\s*[.,;:()$\\]|\s*\Z|\s+(?:of|in|on|for|with|that|such|and|wh\w+)\b)"
)
_PARAMETER = re.compile(r"-(Lipschitz|smooth|strongly|bounded|dimensional|armed|sub|optimal|th\b)")


class _Mention(NamedTuple):
    position: int
    passage: Passage
    found: re.Match[str]
    has_clue: bool

    @property
    def place(self) -> str:
        return f"{self.passage.file}:{self.passage.line_at(self.found.start())}"


class Mentions:
    def __init__(self, paper: Paper) -> None:
        self.paper, self.macros = paper, paper.last_macros()
        self._reach, self._in_text = cache(self._words_of), cache(self._read)
        self._telling = cache(self._in_block)
        self._seen: dict[int, ByLetter] = {}  # by the position of a mention

    def nearest(self, use: Factor, position: int) -> Sighting | None:
        """None if it is a number. A faint sighting hides no declaration behind it."""
        found = None
        for mention in self._outwards(_core(use), use.letter, position):
            for each in self._sightings(mention).get(use.letter, []):
                weight = _weight(each, use, position - mention.position)
                if weight is not None and each.kind == NUMBER:
                    return found
                if weight is not None and (weight > Weight.FAINT or found is None):
                    place = mention.place
                    written = [moved(piece, place) for piece in each.written]
                    found = each._replace(weight=weight, written=written)
                    if weight > Weight.FAINT:
                        return found
        return found

    def _outwards(self, word: str, letter: str, position: int) -> Iterator[_Mention]:
        """Those that say something of the letter, the nearest first."""
        block = bisect(self._by_word.get(word, []), position, key=lambda e: e.position) // _BLOCK
        before = range(block, max(block - _BLOCKS_BEFORE, -1), -1)
        earlier = (e for n in before for e in self._telling(word, letter, n)[::-1])
        later = (e for n in range(_BLOCKS_AFTER) for e in self._telling(word, letter, block + n))
        return merge(
            (each for each in earlier if each.position <= position),
            (each for each in later if each.position > position),
            key=lambda each: max(position - each.position, (each.position - position) * _AFTER),
        )

    def _in_block(self, word: str, letter: str, block: int) -> list[_Mention]:
        mentions = self._by_word.get(word, [])[block * _BLOCK : (block + 1) * _BLOCK]
        return [each for each in mentions if letter in self._sightings(each)]

    @cached_property
    def _by_word(self) -> dict[str, list[_Mention]]:
        @cache
        def words_in(text: str) -> frozenset[str]:
            return frozenset[str]().union(*map(self._reach, {*_WORD.findall(text)}))

        index: dict[str, list[_Mention]] = {}
        for passage in self.paper.passages:
            for found in _FORMULA.finditer(passage.text):
                text = found[found.lastgroup] if found.lastgroup else ""
                words, is_short = words_in(text), len(text) <= _SHORT
                has_clue = not words.isdisjoint(_SHORT_CLUES if is_short else CLUES)
                mention = _Mention(passage.position + found.start(), passage, found, has_clue)
                for word in words & _LETTERS if is_short or has_clue else ():
                    index.setdefault(word, []).append(mention)
        return index

    def _words_of(self, word: str) -> frozenset[str]:
        """With all that it may expand to."""
        found, waiting = {word}, [word]
        while waiting:
            if macro := self.macros(waiting.pop()):
                waiting += (new := {*map(str, macro.body)} - found)
                found |= new
        with suppress(InputError):
            found.update([] if word.isascii() else respelled([token(word)]))
        return frozenset(found)

    def _sightings(self, mention: _Mention) -> ByLetter:
        if mention.position not in self._seen:
            text = mention.found[mention.found.lastgroup or 0]
            said = _said(mention.found) if len(text) <= _SHORT else ""
            self._seen[mention.position] = (
                self._in_text(text, said) if said or mention.has_clue else {}
            )
        return self._seen[mention.position]

    def _read(self, text: str, said: str) -> ByLetter:
        """`said` is the kind of thing that the words around the formula call it."""
        seen: list[Sighting] = []
        for row in _MATRIX.sub(lambda _: f"{TABLE} ", text).split("\\\\"):
            with suppress(InputError, RecursionError):  # no claim is about this formula
                words = filter(None, _WORD.findall(row))
                written = [token(" " if each.isspace() else each) for each in words]
                tokens = respelled(expand(written, self.macros))
                seen += [*sightings(tokens), *_named(tokens, said)]
        return by_letter(each for each in seen if each.weight > Weight.HINT or each.kind == NUMBER)


def _weight(sighting: Sighting, use: Factor, distance: int) -> Weight | None:
    """None if it is about something else. The distance is below 0 after the display."""
    if abs(distance) < NEAR and sighting.kind != NUMBER and sighting.bears_on(use):
        if sighting.kind == VECTOR and use.arguments and sighting.weight < Weight.DECLARED:
            return Weight.FAINT  # the f of \|Df(x)\| gives numbers
        return sighting.weight if sighting.kind in (MATRIX, COMPLEX) else Weight.HINT
    if not (sighting.is_of(use) and sighting.bears_on(use)):
        return None
    is_hint = sighting.weight == Weight.DECLARED and distance > 0 and sighting.kind != SET
    return Weight.HINT if is_hint else Weight.FAINT


def _core(name: Factor) -> str:
    r"""The letter as it is typed: x for \hat{x} and for \mathbf{x}."""
    found = re.match(r"(?:\\(?:math\w+|gls|boldsymbol|vec)[{ ]?)?(\\[A-Za-z]+|.)", name.letter)
    return found[1] if found else ""


def _said(formula: re.Match[str]) -> str:
    text, start, end = formula.string, formula.start(), formula.end()
    if _PARAMETER.match(text, end):
        return NUMBER
    found = _BEHIND.match(text, end, end + _AROUND)
    if not found and _STEMS.search((before := text[max(start - _AROUND, 0) : start]).lower()):
        found = _BEFORE.search(before)
    return [*_NOUNS.values()][(found.lastindex or 1) - 1] if found else ""


def _may_be(name: Factor, kind: str) -> bool:
    """In "the number of matrices $m$", the noun is not about the name."""
    return bool(name.letter) and (kind not in (MATRIX, SET) or name.is_capital or name.is_bold)


def _named(tokens: Tokens, kind: str) -> Iterator[Sighting]:
    """The names that a formula such as A, B or A = ... introduces."""
    names = [[*factors(each)] for each in split(split(tokens, ["=", r"\in"])[0][0], [","])[0]]
    if kind and all(len(each) == 1 for each in names):
        yield from (
            Sighting(each, kind, tokens, Weight.DECLARED)
            for (each,) in names
            if _may_be(each, kind)
        )
