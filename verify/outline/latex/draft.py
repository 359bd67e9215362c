"""Drafts a claims file from the labelled displays of a paper."""

import json
import re
from collections.abc import Iterator

from ...errors import InputError
from ...kernel.errors import KernelError
from ...kernel.indices import all_parts
from ...kernel.parser import parse_chain
from ...kernel.terms import BINDERS
from ...keys import texts
from .paper import Paper
from .tables import TableReader

_HEAD = """\
# One entry for each labelled display of the paper. To check one, take the # from its keys,
# compare the reading with the paper, and add the hypotheses that the paper gives in its prose.
# Every name is read as a real number, and every range without ends as a finite set.
"""


def draft(paper: Paper, path: str) -> str:
    """`path` leads from the claims file to the paper."""
    if not paper.displays:
        raise InputError(f"{paper.path} has no display with a \\label")
    reader, taken = TableReader(paper, {}, []), set[str]()
    entries = ["\n".join(map(_comment, _entry(reader, label, taken))) for label in paper.displays]
    return f"{_HEAD}paper = {_string(path)}\n\n" + "\n\n".join(entries) + "\n"


def _entry(reader: TableReader, label: str, taken: set[str]) -> Iterator[str]:
    try:
        table, origin = reader.claim({"label": label})
        sequences = texts(table.get("sequences", []))
        links = parse_chain(str(table["claim"]), None, sequences)
    except (InputError, KernelError) as error:
        yield f"# {label} is not read: {str(error).removeprefix('claim: ')}"
        return
    counters = {
        name
        for link in links
        for _, part in all_parts(link, link.variables)
        if part.op == "sequence" or part.op in BINDERS
        for limit in part.outer
        for name in limit.variables & link.variables
    }.difference(texts(table.get("integers", [])))
    stem = name = re.sub(r"[^\w-]+", "-", label).strip("-")[:25] or "display"
    while name.casefold() in taken:
        name = f"{stem}-{len(taken)}" if name == stem else f"{name}-"
    taken.add(name.casefold())
    yield f"# {origin.places[0]} reads as {origin.reading}"
    yield from ["[[inequality]]", f"name = {_string(name)}", f"label = {_string(label)}"]
    if counters:
        yield f"integers = {json.dumps(sorted(counters))}"
    yield "assume = []"


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _comment(line: str) -> str:
    return "# " + "".join(each if each.isprintable() else " " for each in line)
