"""From the rows and columns of a display to its statements."""

import re
from itertools import pairwise, zip_longest
from typing import NamedTuple

from .conditions import CONDITIONS, FOR, ends_in_operator
from .spelling import respelled
from .symbols import BREAKS, COLUMN, GAP, JOINING, ROW, TIMES, VERBS, is_letter
from .tokens import (
    OPENERS,
    Token,
    Tokens,
    Unreadable,
    closing_of,
    has,
    moved,
    not_read,
    outermost,
    spelled,
    split,
    token,
    tokenize,
)

_PUNCTUATION = (",", ".", ";")
_REASON = re.compile(
    r"\\(text|mathrm)\{\W*(by|since|because|as|using|use|from|due|see|cf|def|lemma|theorem|eq\w*"
    r"|definition|assumption)\b|\\(text|mathrm)\{[(\[]|\\(eq)?ref|\\because",
    re.IGNORECASE,
)
_CONDITION = re.compile(
    r"\b(if|for|when\w*|unless|provided|where|or|otherwise|assuming|probability|w\.\W*[ph]|a\.\W*[se]"
    r"|almost|expectation"
    r"|mod\w*|resp\w*|not|false|fails?"
    r"|on|under|given|such|s\.t|eventually|infinitely|long as|soon as|up to|forall)"
    r"\b|\\to\b|\\rightarrow|\\infty",
    re.IGNORECASE,
)
_BECAUSE = re.compile(r"\W*text\W*(by|since|because|using|from|due)\b", re.IGNORECASE)
_PROVISO = re.compile(r"\b(if|unless|provided|when\w*|probability|w\.\W*[ph])\b", re.IGNORECASE)
_WORDY = (r"\text{", r"\mathrm{", r"\ref{", r"\eqref{")
_MOST_CELLS = 50
_WORDS = {
    **dict.fromkeys(["for all", "for every", "for each", "for any"], r"\forall"),
    "for": FOR,
    **dict.fromkeys(["if", "when", "whenever", "where", "with"], r"\if"),
    **dict.fromkeys(["provided", "provided that", "as long as", "assuming"], r"\if"),
    **dict.fromkeys(["as soon as", "so long as"], r"\if"),
    "and": ";",
}


class Sentence(NamedTuple):
    """One relation or chain, with any conditions that stand beside it."""

    tokens: Tokens
    labels: set[str]
    rows: set[int]


def sentences(tokens: Tokens, environment: str = "") -> list[Sentence]:
    found: list[Sentence] = []
    rows = split(_ungrouped(tokens), [ROW])[0]
    may_be_list = [each for each in rows[0] if not each.startswith(r"\label{")][:1] == [COLUMN]
    for number, row in enumerate(rows):
        labels = {each[7:-1] for each in row if each.startswith(r"\label{")}
        row = [piece for each in row if not each.startswith(r"\label{") for piece in _worded(each)]
        cells, touched = _cells(row) if rows[1:] else _with_range(_cells(row)), []
        for position, cell in enumerate(cells):
            before = found[-1].tokens if found else []
            ahead = [each for later in cells[position:] for each in later]
            whole = row if position == 0 else None
            if before and _continues(before, ahead, whole, environment, may_be_list):
                while cell[0] in VERBS and before[-1] in (*_PUNCTUATION, cell[0]) and before[1:]:
                    before.pop()
                if before[-1] == cell[0] and cell[0] in ("+", *TIMES):
                    before.pop()  # some styles repeat the sign at a break
                before += cell
            else:
                found.append(Sentence(cell, set(), set()))
            touched.append(found[-1])
        for sentence in touched or found[-1:]:
            sentence.labels.update(labels)
            sentence.rows.add(number)
    for sentence in found:
        while sentence.tokens and sentence.tokens[-1] in (*_PUNCTUATION, r"\cdot"):
            sentence.tokens.pop()
    return [each for each in found if each.tokens]


def _ungrouped(tokens: Tokens) -> Tokens:
    """Without the braces that a box or a colour leaves around a relation."""
    dropped = set[int]()
    for position, each in outermost(tokens):
        if each == "{":
            end = closing_of(tokens, position)
            inner, before = tokens[position + 1 : end], tokens[position - 1] if position else ROW
            is_start = before in BREAKS or before.startswith(r"\label{")
            if has(inner, VERBS) and (is_start or (inner[0] in VERBS and before not in "_^")):
                dropped |= {position, end}
    return [each for position, each in enumerate(tokens) if position not in dropped]


def _worded(each: Token) -> Tokens:
    r"""\text{if $x > 0$} is a sign and a formula."""
    if not each.startswith(r"\text{"):
        return [each]
    text = re.sub(r"~|\\(q?quad|[ ,;])", " ", each[6:-1]).strip(", ")
    parts = re.sub(r"\$\.?$", "", text).split("$")
    words = [" ".join(part.split()).strip(", ").removeprefix("holds ") for part in parts[::2]]
    if not _WORDS.keys() >= {*words}:
        return [each] if text else [token(GAP, each.place)]
    found = Tokens()
    for word, formula in zip_longest(words, parts[1::2], fillvalue=""):
        sign = token(_WORDS[word], each.place)
        sign.is_text = True
        found += [sign, *respelled([moved(piece, each.place) for piece in tokenize(formula)])]
    return found


def _with_range(cells: list[Tokens]) -> list[Tokens]:
    r"""\quad (x > 0) at the end of a lone row is a condition."""
    last = [each for cell in cells[1:][-1:] for each in cell]
    last = last[:-1] if last and last[-1] in _PUNCTUATION else last
    if last[:1] == ["("] and closing_of(last, 0) == len(last) - 1 and has(last[1:-1], VERBS):
        return [*cells[:-1], [token(FOR, last[0].place), *last[1:-1]]]
    return cells


def _cells(row: Tokens) -> list[Tokens]:
    """Without the reason that may end the row. Inside brackets, a break is only layout."""
    parts = split(row, [COLUMN, GAP])[0]
    cells = [cell for part in parts if (cell := [each for each in part if each not in BREAKS])]
    for position in range(1, min(len(cells), _MOST_CELLS)):
        if cells[position - 1][-1] not in JOINING and _is_reason(cells[position:]):
            return cells[:position]
    if cells and cells[-1][1:] and cells[-1][-2] not in JOINING and _REASON.match(cells[-1][-1]):
        if _is_reason([cells[-1][-1:]]):
            cells[-1].pop()
    elif len(cells) == len(cells[0] if cells else "") == 1 and _REASON.match(cells[0][0]):
        return [] if _is_reason(cells) else cells
    return [_with_names(cell) for cell in cells]


def _is_reason(cells: list[Tokens]) -> bool:
    """Words beside a row, which set no condition and state nothing more."""
    tokens = [each for cell in cells for each in cell]
    text = spelled(tokens)
    if _BECAUSE.match(text) and not _PROVISO.search(text):
        text = ""  # in "by Jensen for concave f", for sets no condition
    if _CONDITION.search(text) or not CONDITIONS.isdisjoint(tokens):
        return False
    if any(has(cell, VERBS) for cell in cells[1:]):
        return False
    words = [each for each in tokens if each not in (*"()[]", *_PUNCTUATION)]
    if all(each.startswith(_WORDY) for each in words):
        # A word alone in its column is a remark, but one in a font of mathematics may be a factor.
        return bool(words) and (
            tokens[0] in "([" or not words[0].startswith(r"\mathrm") or words[0].is_text
        )
    is_remark = _REASON.match(words[0]) or (tokens[0] == "(" and words[0].startswith(r"\text{"))
    return bool(is_remark) and (tokens[0] == words[0] or tokens[-1] in ")].,")


def _with_names(cell: Tokens) -> Tokens:
    r"""Where a term must stand, \text{total regret} is a name."""
    for position, each in enumerate(cell):
        words = re.fullmatch(r"\\text\{([A-Za-z][A-Za-z -]*)\}", each)
        before, after = (
            cell[position - 1] if position else "=",
            "".join(cell[position + 1 : position + 2]),
        )
        if words and before in JOINING and after in (*JOINING, "") and not _CONDITION.search(each):
            cell[position] = token(rf"\mathrm{{{words[1].replace(' ', '-')}}}", each.place)
    return cell


def _continues(
    before: Tokens, ahead: Tokens, row: Tokens | None, environment: str, may_be_list: bool
) -> bool:
    """`row` is given where `ahead` starts it."""
    first, last = ahead[0], before[-1]
    is_whole, has_verb = has(before, VERBS), has(ahead, VERBS)
    if first == "-" and last not in JOINING and is_whole and has_verb:
        if last in _PUNCTUATION:
            return False
        if not (environment.startswith("multline") or (row and row[0] in BREAKS)):
            raise _unclear(before, ahead)
    if first in JOINING or last in JOINING or first in _PUNCTUATION:
        return True
    if first in CONDITIONS or last in (*CONDITIONS, ":") or ends_in_operator(before):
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
    is_aligned = any(COLUMN in pair and not VERBS.isdisjoint(pair) for pair in pairwise(row))
    is_unaligned = COLUMN not in row and environment.startswith(("align", "gather", "eqnarray"))
    # In a list, each row is one cell after the same &. A row that goes on is indented.
    is_listed = row[0] == COLUMN and BREAKS.isdisjoint(row[1:]) and first not in OPENERS
    is_aligned = is_aligned or (is_listed and may_be_list)
    if last in _PUNCTUATION or is_aligned or is_unaligned or environment.startswith("gather"):
        return False
    raise _unclear(before, ahead)


def _unclear(before: Tokens, ahead: Tokens) -> Unreadable:
    return Unreadable(
        ahead,
        f"after {spelled(before)[-30:]}, the part {spelled(ahead):.40} may go on with the formula "
        "or start something else; with read = { '...' = '...' } in the claims file, put \\cdot or "
        "+ before it, or a comma, or leave it out",
    )
