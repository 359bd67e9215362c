"""From the rows and columns of a display to its statements."""

import re
from itertools import pairwise
from typing import NamedTuple

from .symbols import BREAKS, COLUMN, GAP, LATTICE, ROW, TIMES, VERBS, is_letter
from .tokens import Token, Tokens, Unreadable, has, not_read, spelled, split, token

_JOINING = frozenset([*VERBS, *TIMES, *LATTICE, "+", "-", "/"])
_PUNCTUATION = (",", ".", ";")
_REASON = re.compile(
    r"\\(text|mathrm)\{\W*(by|since|because|as|using|use|from|due|see|cf|def|lemma|theorem|eq\w*"
    r"|definition|assumption)\b|\\(text|mathrm)\{[(\[]|\\(eq)?ref",
    re.IGNORECASE,
)
_CONDITION = re.compile(
    r"\b(if|for|when\w*|unless|provided|where|or|otherwise|assuming|probability|w\.\W*[ph]|a\.\W*[se]"
    r"|almost|long as|soon as|up to|forall)\b|\\to\b|\\rightarrow|\\infty",
    re.IGNORECASE,
)
_WORDS = {
    **dict.fromkeys(["for all", "for every", "for each", "for any"], r"\forall"),
    **dict.fromkeys(["for", "if", "when", "whenever"], r"\if"),
    "and": ";",
}


class Sentence(NamedTuple):
    """One relation or chain, with any conditions that stand beside it."""

    tokens: Tokens
    labels: set[str]
    rows: set[int]


def sentences(tokens: Tokens, environment: str = "") -> list[Sentence]:
    found: list[Sentence] = []
    for number, row in enumerate(split(tokens, [ROW])[0]):
        labels = {each[7:-1] for each in row if each.startswith(r"\label{")}
        row = [_worded(each) for each in row if not each.startswith(r"\label{")]
        cells, touched = _cells(row), []
        for position, cell in enumerate(cells):
            before = found[-1].tokens if found else []
            ahead = [each for later in cells[position:] for each in later]
            if before and _continues(before, ahead, row if position == 0 else None, environment):
                while cell[0] in VERBS and before[-1] in (*_PUNCTUATION, cell[0]) and before[1:]:
                    before.pop()
                before += cell
            else:
                found.append(Sentence(cell, set(), set()))
            touched.append(found[-1])
        for sentence in touched or found[-1:]:
            sentence.labels.update(labels)
            sentence.rows.add(number)
    for sentence in found:
        while sentence.tokens and sentence.tokens[-1] in _PUNCTUATION:
            sentence.tokens.pop()
    return [each for each in found if each.tokens]


def _worded(each: Token) -> Token:
    words = each[6:-1].strip(", ") if each.startswith(r"\text{") else ""
    return token(_WORDS[words], each.place) if words in _WORDS else each


def _cells(row: Tokens) -> list[Tokens]:
    """Without the reason that may end the row. Inside brackets, a break is only layout."""
    parts = split(row, [COLUMN, GAP])[0]
    cells = [cell for part in parts if (cell := [each for each in part if each not in BREAKS])]
    for position, cell in enumerate(cells):
        rest = [each for later in cells[position:] for each in later]
        if position and _is_reason(rest):
            return cells[:position]
        if len(rest) > 1 and rest is not cell and position == len(cells) - 1:
            last = cell[-1]
            if last.startswith(r"\text{") and _is_reason([last]) and len(cell) > 1:
                return [*cells[:position], cell[:-1]]
    return [] if cells and len(cells[0]) == len(cells) == 1 and _is_reason(cells[0]) else cells


def _is_reason(tokens: Tokens) -> bool:
    if _CONDITION.search(spelled(tokens)) or r"\if" in tokens:
        return False
    if tokens[0] in ("(", "[") and tokens[1:]:
        is_prose = tokens[1].startswith((r"\text{", r"\mathrm{", r"\ref", r"\eqref"))
        return is_prose and tokens[-1] in (")", "]", *_PUNCTUATION) and _is_words(tokens[1:])
    return bool(_REASON.match(tokens[0]))


def _is_words(tokens: Tokens) -> bool:
    r"""(\mathrm{Reg} + 1) is a factor, and (\text{Jensen}) a reason."""
    return not tokens[0].startswith(r"\mathrm") or tokens[1] in (")", "]")


def _continues(before: Tokens, ahead: Tokens, row: Tokens | None, environment: str) -> bool:
    """`row` is given where `ahead` starts it."""
    first, last = ahead[0], before[-1]
    is_whole, has_verb = has(before, VERBS), has(ahead, VERBS)
    if first == "-" and last not in _JOINING and is_whole and has_verb:
        if last in _PUNCTUATION:
            return False
        if not (environment.startswith("multline") or (row and row[0] in BREAKS)):
            raise _unclear(before, ahead)
    if first in _JOINING or last in _JOINING or first in _PUNCTUATION:
        return True
    if first in (r"\forall", r"\if") or last in (r"\forall", r"\if", ":"):
        return True
    if before[0] == r"\forall" and not has(before, [":"]):
        before[len(before) - (last == ",") :] = [token(":", last.place)]
        return True
    if not (is_whole and has_verb):
        if last == "," and (is_whole or is_letter(first)):
            return True
        if first.startswith(r"\text") or last.startswith(r"\text"):
            raise not_read([first if first.startswith(r"\text") else last], "is prose")
        raise _unclear(before, ahead)
    if row is None:
        before += [] if last in _PUNCTUATION else [token(";", last.place)]
        return True
    is_aligned = any(a == COLUMN and b in VERBS for a, b in pairwise(row))
    if last in _PUNCTUATION or is_aligned or environment.startswith("gather"):
        return False
    raise _unclear(before, ahead)


def _unclear(before: Tokens, ahead: Tokens) -> Unreadable:
    return Unreadable(
        ahead,
        f"after {spelled(before)[-30:]}, the part {spelled(ahead):.40} may go on with the formula "
        "or start something else; with read = { '...' = '...' } in the claims file, put \\cdot or "
        "+ before it, or a comma, or leave it out",
    )
