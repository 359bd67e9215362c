"""The statements that a line may use, and how one is instantiated."""

from typing import NamedTuple

from .errors import Rejected
from .library import LIBRARY
from .records import Use
from .terms import Statement, Term, variable
from .theory import Theory


class Entry(NamedTuple):
    source: str  # library, definition, cited or step
    parts: tuple[Statement, ...]  # one claim each
    about_model: bool
    cited: frozenset[str]  # the cited facts that it rests on, however indirectly
    rigid: frozenset[str] = frozenset()  # the names that may not be given values


Book = dict[str, Entry]
_STANDARD = {name: Entry("library", parts, False, frozenset()) for name, parts in LIBRARY.items()}


def open_book(theory: Theory) -> Book:
    book = dict(_STANDARD)
    for name, parts in theory.definitions.items():
        book[name] = Entry("definition", parts, True, frozenset(), theory.rigid)
    for name, parts in theory.cited.items():
        book[name] = Entry("cited", parts, True, frozenset([name]), theory.rigid)
    return book


def step_entry(statement: Statement, used: list[Entry], theory: Theory) -> Entry:
    integers, hypotheses, claims = statement
    gaps = [each.gap for each in hypotheses + claims] if theory.symbols else []
    about_model = any(entry.about_model for entry in used) or any(
        mentions_model(gap, theory) for gap in gaps
    )
    return Entry(
        "step",
        tuple([Statement(integers, hypotheses, (claim,)) for claim in claims]),
        about_model,
        frozenset().union(*[entry.cited for entry in used]),
        theory.rigid.union(statement.sequences) if about_model else frozenset(),
    )


def mentions_model(term: Term, theory: Theory) -> bool:
    is_symbol = term.op == "call" and term.name in theory.symbols
    return is_symbol or (
        not term.is_total and any(mentions_model(arg, theory) for arg in term.args)
    )


def instantiate(use: Use, book: Book) -> tuple[Statement, dict[str, Term]]:
    """The statement named, and a value for each of its variables: itself, unless one is given."""
    if use.name not in book:
        raise Rejected(f"{use.name!r} is not an earlier step, a cited fact or a standard fact")
    entry = book[use.name]
    if not 1 <= use.part <= len(entry.parts):
        raise Rejected(f"{use.name} has no part {use.part}")
    statement = entry.parts[use.part - 1]
    given = {name: value for name, value in use.at.items() if value.op == "function"}
    if unknown := use.at.keys() - given.keys() - statement.variables:
        raise Rejected(f"{use.name} has no variable {min(unknown)!r}")
    if given and (unknown := given.keys() - statement.sequences.keys()):
        raise Rejected(f"{use.name} has no sequence {min(unknown)!r}")
    if varied := entry.rigid.intersection(use.at):
        raise Rejected(
            f"{min(varied)} is rigid: {use.name} is about the model, which depends on it"
        )
    # A rigid name may bear on a part that does not show it, so it must stay an integer there too.
    names = statement.variables | (entry.rigid & statement.integers)
    values = {name: use.at.get(name, variable(name)) for name in sorted(names)}
    return statement, values | given
