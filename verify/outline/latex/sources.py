"""From what a claims file says, between dollar signs or by a label, to the author's statements."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...errors import InputError
from .definitions import Macro
from .layout import Sentence, sentences
from .macros import Lookup, expand
from .paper import Paper
from .sightings import Sighting, sightings
from .spelling import respelled
from .symbols import GAP, is_digit, is_letter
from .tokens import Tokens, Unreadable, closing_of, moved, spelled, token, tokenize

_MAX_NESTING = 40
_TYPED = re.compile(
    r"\$\$(.*)\$\$|\$(.*)\$|\\\((.*)\\\)|\\\[(.*)\\\]|\\begin\{(\w+\*?)\}(.*)\\end\{\5\}", re.DOTALL
)
_REFERENCE = re.compile(r"\$?\s*\\(?:eq)?ref\{([^{}]*)\}\s*\$?")
# What is left of \frac, \theta or \nu in the double quotes of TOML or Python.
_EATEN = re.compile(
    r"[\a\b\f\v]|\r(?!\n)|\t(?:heta|imes|au|ilde|ext|frac|ag)|\n(?:u|eq?|abla)(?![a-z])"
)


@dataclass
class Written:
    sentences: list[Sentence]
    is_spaced: bool  # it is a display, or has a \quad
    position: int | None = None  # of a display, in its paper

    @property
    def has_forall(self) -> bool:
        return any(r"\forall" in each.tokens for each in self.sentences)

    @cached_property
    def sightings(self) -> list[Sighting]:
        return [each for sentence in self.sentences for each in sightings(sentence.tokens)]


class Sources(NamedTuple):
    paper: Paper | None
    replacements: Mapping[str, str]  # the key `read`

    def written(self, text: str) -> Written:
        if reference := _REFERENCE.fullmatch(text):
            return self._display(reference[1].strip())
        if not (found := _TYPED.fullmatch(text)):
            raise InputError("a formula in LaTeX starts and ends with a dollar sign")
        tokens = self.tokens(found[found.lastindex or 0])
        return Written(sentences(tokens, found[5] or ""), GAP in tokens)

    def tokens(self, typed: str) -> Tokens:
        return self._spelled_out(
            _typed(typed), self.paper.macros() if self.paper else lambda _: None
        )

    def _display(self, label: str) -> Written:
        if self.paper is None:
            raise InputError('a label needs paper = "main.tex", at the top of the claims file')
        display = self.paper.display(label)
        tokens = display.tokens()
        if display.environment.startswith("alignat"):
            tokens = tokens[3:] if tokens[:1] == ["{"] else tokens[1:]  # the number of columns
        found = sentences(
            self._spelled_out(tokens, self.paper.macros(display)), display.environment
        )
        # A statement with a label of its own is another formula.
        if any(label in each.labels for each in found):
            found = [each for each in found if label in each.labels or not each.labels]
        if not found:
            raise InputError(f"{display.file}:{display.line}: the display has no formula")
        return Written(found, True, display.position)

    def _spelled_out(self, tokens: Tokens, macros: Lookup) -> Tokens:
        pairs = [(_typed(old), _typed(new)) for old, new in self.replacements.items()]
        own = {
            str(old[0]): Macro(tuple(token(each, final=each == old[0]) for each in new))
            for old, new in pairs
            if len(old) == 1 and old[0].startswith("\\")
        }

        def spell(written: Tokens) -> Tokens:
            expanded = expand(written, lambda name: own.get(name) or macros(name))
            depth = 0
            for each in expanded:
                if (depth := depth + (each in "{([") - (each in "})]")) > _MAX_NESTING:
                    raise Unreadable([each], f"brackets nest past the limit of {_MAX_NESTING}")
            return _with_one_bar(respelled(expanded))

        others = [(spell(old), spell(new)) for old, new in pairs if "".join(old) not in own]
        return _replaced(spell(tokens), sorted(others, key=lambda pair: -len(pair[0])))


def _with_one_bar(tokens: Tokens) -> Tokens:
    r"""\bar x and \overline x are one name, unless one formula has both."""
    seen: dict[str, bool] = {}
    for position, each in enumerate(tokens):
        if each == r"\bar":
            name = spelled(tokens[position + 1 : closing_of(tokens, position + 1) + 1])
            if seen.setdefault(name, each.is_wide) != each.is_wide:
                way_out = r"read = { '\overline' = '\bar' }, or '\check' for two"
                raise Unreadable(
                    [each], rf"\bar{name} and \overline{name} may be one name; write {way_out}"
                )
    return tokens


def _typed(text: str) -> Tokens:
    if _EATEN.search(text):
        raise InputError(
            "in double quotes, \\b, \\f, \\n, \\r and \\t are control characters; "
            "put LaTeX in single quotes, like '$\\frac{1}{2}$'"
        )
    if re.search(r"(?<!\\)%[^\n]*\Z", text):
        raise InputError("% starts a comment in LaTeX; write 5% as 0.05")
    return tokenize(text.strip().strip("$"))


def _replaced(tokens: Tokens, pairs: list[tuple[Tokens, Tokens]]) -> Tokens:
    done, position = Tokens(), 0
    while position < len(tokens):
        first = tokens[position]
        old, new = next((pair for pair in pairs if _fits(tokens, position, *pair)), ([first], None))
        done += old if new is None else [moved(each, first.place) for each in new]
        position += len(old)
    return done


def _fits(tokens: Tokens, start: int, old: Tokens, new: Tokens) -> bool:
    r"""What was said of \log 2T says nothing of \log 2TK, nor 2T of 12T."""
    end = start + len(old)
    if not old or tokens[start:end] != old:
        return False
    before, after = tokens[start - 1] if start else "", "".join(tokens[end : end + 1])
    if (is_digit(before) and is_digit(old[0])) or (is_digit(after) and is_digit(old[-1])):
        return False
    is_factor = is_letter(after) or is_digit(after) or after in (r"\sqrt", r"\frac", "(")
    return not (is_factor and new[-1:] == [")"] != old[-1:])
