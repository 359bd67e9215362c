"""Reads Q: one number, a list of numbers, or a file with one number a line."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Set
from fractions import Fraction
from itertools import takewhile
from os import PathLike
from os.path import exists
from pathlib import Path

from ..errors import InputError
from ..kernel.errors import KernelError
from ..keys import at, exact_term, read_file
from .exact_input import brief, probability
from .limits import MAX_PLAYS, within

MAX_FILE_CHARACTERS = 64_000_000
# What a spreadsheet leaves around a lone number. A comma in front may be a decimal one.
_BEFORE = " \t\xa0\u200b\ufeff;\"'"
_AFTER = f"{_BEFORE},"
# A spreadsheet turns 1/4 into a date, and many a date would pass for a division or a difference.
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DATE = re.compile(
    r"(\d{1,4} ?([-/.]) ?\d{1,2} ?\2 ?\d{1,4}"  # 01/04/27, 2027-01-04
    r"|\d{1,4}-\d{1,4}|0\d/\d{1,4}|\d{1,4}/0\d"  # 4-3, 01/04
    rf"|\d{{1,4}}[-/. ]+{_MONTH}([-/., ]+\d{{1,4}})?|{_MONTH}([-/., ]+\d{{1,4}}){{1,2}}"  # 4-Jan
    r")([ T]\d\d?:.*)?",
    re.IGNORECASE,
)
# What it writes for a formula that failed. This is no comment.
_FAILED = re.compile(r"""[\s;"']*(#(N/A|DIV/0!|(NAME|NUM|NULL|REF|VALUE|SPILL|CALC|ERROR)[!?]))""")


def plays_source(value: object, folder: Path) -> Fraction | Path | Collection[object]:
    if isinstance(value, str | PathLike) and (cause := _why_no_number(value)):
        path = folder / str(value).strip()
        if not exists(path):
            raise InputError(f"there is no file {brief(str(path))}, and {cause}")
        return path
    if isinstance(value, str | Mapping | Set) or not isinstance(value, Collection):
        return probability(value)
    return value


def read_plays(source: Path | Collection[object], horizon: int) -> list[Fraction]:
    if isinstance(source, Path):
        return _read_file(source, horizon)
    _check_count(len(source), horizon)
    return _probabilities(enumerate(source, 1), "item", probability)


def _why_no_number(value: object) -> str | None:
    try:
        exact_term(value)
    except (InputError, KernelError) as error:
        return f"it is no number: {error}"
    return None


def _check_count(count: int, horizon: int, remark: str = "") -> None:
    if count != horizon:
        raise InputError(f"{count:,} numbers{remark}, but the horizon is {horizon:,}")


def _probabilities(
    entries: Iterable[tuple[int, object]], what: str, read: Callable[[str], Fraction]
) -> list[Fraction]:
    plays: list[Fraction] = []
    known: dict[str, Fraction] = {}
    try:
        for position, entry in entries:  # noqa: B007
            if not isinstance(entry, str):
                plays.append(probability(entry))
                continue
            if entry not in known:
                known[entry] = read(entry)
            plays.append(known[entry])
    except (InputError, KernelError) as error:
        raise InputError(f"{what} {position}: {error}") from None
    return plays


def _cell(line: str) -> str:
    if "#" in line and (failure := _FAILED.match(line)):
        return failure[1]
    return line.partition("#")[0].rstrip(_AFTER).lstrip(_BEFORE)


def _cell_probability(cell: str) -> Fraction:
    if _DATE.fullmatch(cell):
        raise InputError(
            f"{brief(cell)} looks like a date, which is what a spreadsheet makes of a fraction "
            "such as 1/4; type it again as a decimal, or in a column formatted as text"
        )
    if cell.startswith("#"):
        raise InputError(f"{cell} is a spreadsheet's formula that failed")
    if percent := re.fullmatch(r"([\d.]+)\s?%", cell):
        cell = f"{percent[1]}e-2"
    try:
        return probability(cell)
    except (InputError, KernelError) as error:
        raise InputError(f"{error} (each line holds one number, and nothing else)") from None


def _is_heading(cell: str) -> bool:
    """A mistyped number that passes for one still shows, as a count that is not the horizon."""
    is_words = cell.lstrip("%([")[:1].strip().isalpha() and not _DATE.fullmatch(cell)
    return is_words and _why_no_number(cell) is not None


def _read_file(path: Path, horizon: int) -> list[Fraction]:
    content = read_file(path, MAX_FILE_CHARACTERS)
    with at(path):
        within(content.count("\n"), 2 * MAX_PLAYS, "lines")
        cells = list(map(_cell, content.split("\n")))
        lines = [number for number, cell in enumerate(cells, 1) if cell]
        headings = len(list(takewhile(lambda line: _is_heading(cells[line - 1]), lines[:20])))
        numbered = ((line, cells[line - 1]) for line in lines[headings:][: horizon + 1])
        plays = _probabilities(numbered, "line", _cell_probability)
        last = lines[headings - 1] if headings else 0
        remark = f" after the heading {brief(cells[last - 1])} on line {last}" if last else ""
        _check_count(len(lines) - headings, horizon, remark)
    return plays
