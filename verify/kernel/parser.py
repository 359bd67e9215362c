"""The grammar of formulas: chains, a paper's shorthands, and `for`."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import lru_cache

from .domains import is_integer
from .errors import Malformed, TooLarge
from .grammar import COMMA, RESERVED, Symbols, TermParser
from .grammar import FUNCTIONS as FUNCTIONS
from .indices import Index, all_parts, quantified
from .limits import MAX_PARTS_PER_CHARACTER, MAX_TERM_DEPTH
from .terms import BINDERS, GAP_SIGNS, Relation, Statement, Term, variable
from .tokens import Token

_Table = tuple[tuple[str, int], ...] | None  # symbols, as the key of a cache
_MIRRORED = {"<": ">", "<=": ">="}
# An index is an integer unless it says `real`, which an author may forget with one of these.
_REAL_NAME = re.compile(
    r"([pquvwxyz]|alpha|beta|gamma|[dD]elta|eps|epsilon|eta|lambda|mu|theta)\d*"
)


def parse_term(text: str, symbols: Symbols = None, sequences: Collection[str] = ()) -> Term:
    return _parse_term(text, _table(symbols), frozenset(sequences))


def parse_chain(
    text: str, symbols: Symbols = None, sequences: Collection[str] = ()
) -> tuple[Relation, ...]:
    """The relations of a formula, in order: for `a <= b < c`, its links."""
    return _parse_chain(text, _table(symbols), frozenset(sequences))


def _table(symbols: Symbols) -> _Table:
    return None if symbols is None else tuple(symbols.items())


@lru_cache(maxsize=512)
def _parse_term(text: str, symbols: _Table, sequences: frozenset[str]) -> Term:
    parser = TermParser(text, None if symbols is None else dict(symbols), sequences)
    term = parser.sum()
    parser.expect("")
    return term


@lru_cache(maxsize=512)  # a certificate repeats most of its hypotheses and claims
def _parse_chain(text: str, symbols: _Table, sequences: frozenset[str]) -> tuple[Relation, ...]:
    if symbols == ():
        # A proof's grammar only adds to an author's, whose own text has been read already.
        with suppress(Malformed, TooLarge):
            return _parse_chain(text, None, sequences)
    parser = _FormulaParser(text, None if symbols is None else dict(symbols), sequences)
    return tuple(parser.formula())


def parse_statement(
    integers: Iterable[str],
    assume: Iterable[str],
    claims: Iterable[str],
    symbols: Symbols = None,
    sequences: Collection[str] = (),
) -> Statement:
    """Of `integers`, the statement keeps the names that occur in it."""
    table, names = _table(symbols), frozenset(sequences)
    hypotheses = tuple([link for text in assume for link in _parse_chain(text, table, names)])
    links = tuple([link for text in claims for link in _parse_chain(text, table, names)])
    statement = Statement(frozenset(integers), hypotheses, links)
    if statement.integers <= statement.variables:
        return statement
    return statement._replace(integers=statement.integers & statement.variables)


def parse_sequence_name(text: str, symbols: Symbols = None) -> str:
    if text in RESERVED or text in (symbols or {}):
        raise Malformed(f"{text} has a meaning of its own, so it cannot name a sequence")
    return parse_name(text)


def parse_name(text: str) -> str:
    term = parse_term(text)
    if term.op != "variable":
        raise Malformed(f"{text!r} is not the name of a variable")
    return term.name


class _FormulaParser(TermParser):
    def __init__(self, text: str, symbols: Symbols, sequences: Collection[str]) -> None:
        super().__init__(text, symbols, sequences)
        self.unsure: dict[str, Token] = {}  # an author's indices that might be meant as real

    def formula(self) -> list[Relation]:
        """A `for` covers all that follows it."""
        found: list[Relation] = []
        lists: list[list[Index]] = []  # one for each `for`
        parts: list[Relation] = []
        while True:
            # Without a colon, `for` is the name of a variable.
            while self.next.text == "for" and ":" in self.text:
                self.take()
                lists.append(self.ranges(sum(map(len, lists))))
            start, part = self.next, self.part()
            if lists:
                if self.symbols is None and parts and (name := _idle_index(lists, part)):
                    cause = f"it is unclear whether for {name} covers this part; give it by itself"
                    raise self.error(cause, start)
                parts += part
                ranges = [index for own in lists for index in own]
                part = [quantified(ranges, each) for each in part]
            found += part
            if not self.accept("and"):
                break
        self.expect("")
        size = sum([left.size + right.size for left, _, right in found])
        if size > MAX_PARTS_PER_CHARACTER * len(self.text):
            raise TooLarge(
                "written out, a formula has more than the limit of "
                f"{MAX_PARTS_PER_CHARACTER} parts for each of its characters"
            )
        if self.unsure and (name := min(self.unsure.keys() - _counters(parts), default=None)):
            raise self.error(
                f"{name} could be real or an integer; write for real {name} ..., "
                f"or for {name} = 1..n (or 1..inf)",
                self.unsure[name],
            )
        return found

    def part(self) -> list[Relation]:
        subjects = self.subjects()
        if self.accept("in"):
            return [each for guards in self.interval(subjects) for each in guards]
        links = self.links(subjects[-1])
        if len(subjects) == 1:
            return links
        if len(links) > 1 or subjects[-1].op != "variable":
            raise self.error("a list takes names and one relation, as in S, A >= 1")
        return [links[0]._replace(left=each) for each in subjects]

    def subjects(self) -> list[Term]:
        """One term, or a list such as `x, y, z`."""
        names = []
        while self.next.kind == "name" and self.follows(","):
            names.append(variable(self.index()))
            self.take()
        return [*names, self.sum()]

    def links(self, left: Term) -> list[Relation]:
        links = []
        while self.next.text in GAP_SIGNS:
            if self.next.text == "!=" and self.symbols is None:
                raise self.error("!= is not a relation here; use < or >, or abs(a - b) > 0")
            links.append(Relation(left, self.take().text, self.sum()))
            left = links[-1].right
        if not links:
            end = self.next
            if end.text not in (":", "and"):
                self.expect("")
            raise self.error("a relation (=, <=, <, >= or >) is missing", end)
        return links

    def interval(self, subjects: list[Term]) -> list[list[Relation]]:
        """What `in (a, b]` says of each subject."""
        if self.next.text not in ("(", "["):
            raise self.error("expected an interval such as (0, 1]; list integers as such")
        above = "<" if self.take().text == "(" else "<="
        low = None if self.follows("inf", "∞") and self.accept("-") else self.finite()
        if low is None:
            self.take()
        self.expect(",")
        high = self.upper_end()
        if self.next.text not in (")", "]"):
            raise self.error(COMMA) if self.next.text == "," else self.unexpected("')' or ']'")
        below = "<" if self.take().text == ")" else "<="
        if low is None and high is None:
            raise self.error("leave out a range that has no bound")
        return [_between(low, above, subject, below, high) for subject in subjects]

    def ranges(self, earlier: int) -> list[Index]:
        ranges = self.one_range()
        while self.next.text == ",":
            if [each.op[0] for each in ranges[-1].guards] == ["<"] and self.symbols is None:
                raise self.error("this list of ranges is unclear; give each index both its ends")
            self.take()
            ranges += self.one_range()
        self.expect(":")
        if earlier + len(ranges) > MAX_TERM_DEPTH:
            raise TooLarge(f"an expression is nested deeper than the limit of {MAX_TERM_DEPTH}")
        bound: set[str] = set()
        for index, guards, _ in ranges:
            if index in bound:
                raise self.error(f"the range of {index} must come once, before those that use it")
            bound = bound.union([index], *[each.variables for each in guards])
        ahead = {each.text for each in (self.next, *self.later)}
        for position, (index, _, _) in enumerate(ranges):
            later = [each for own in ranges[position + 1 :] for each in own.guards]
            if self.symbols is None and index not in ahead.union(*[g.variables for g in later]):
                raise self.error(f"for binds {index}, which nothing after it mentions")
        return ranges

    def one_range(self) -> list[Index]:
        integer, first = not self.accept("real"), self.next
        subjects = self.subjects()
        guards: list[list[Relation]] = [[] for _ in subjects]
        dotted = False
        if self.accept("in"):
            guards = self.interval(subjects)
        elif self.next.text != ":":
            links = self.links(subjects[-1])
            if dotted := len(links) == 1 and links[0].op == "=" and self.accept(".."):
                end = self.upper_end()
                guards = [_between(links[0].right, "<=", each, "<=", end) for each in subjects]
            elif len(links) == 1:
                guards = [[links[0]._replace(left=each)] for each in subjects]
            elif len(links) == 2 and len(subjects) == 1:
                subjects, guards = [links[0].right], [links]
            else:
                raise self.error("a range binds one name; write 1 <= j <= n, 1 <= i <= j", first)
        if any(each.op != "variable" for each in subjects):
            raise self.error("write the index in the middle or on the left: k >= 1", first)
        if any("inf" in each.variables for own in guards for each in own):
            raise self.error("leave out a bound of infinity: k >= 1", first)
        if self.symbols is None and integer and not dotted:
            self.unsure |= {
                each.name: first for each in subjects if _REAL_NAME.fullmatch(each.name)
            }
        return [Index(each.name, own, integer) for each, own in zip(subjects, guards, strict=True)]


def _idle_index(lists: list[list[Index]], part: list[Relation]) -> str | None:
    """One of a `for` on which the part does not depend. An empty range would make it true."""
    free = frozenset().union(*[each.variables for each in part])
    for own in reversed(lists):
        names = {index.name for index in own}
        if free.isdisjoint(names):
            return own[0].name
        free = free.union(*[guard.variables for index in own for guard in index.guards]) - names
    return None


def _counters(relations: Iterable[Relation]) -> set[str]:
    """The names that must be integers, for they are in a limit or in an argument of a sequence."""
    found = set()
    for relation in relations:
        for _, part in all_parts(relation, relation.variables):
            for whole in part.outer if part.op == "sequence" or part.op in BINDERS else ():
                names = whole.variables & relation.variables
                found |= {each for each in names if not is_integer(whole, whole.variables - {each})}
    return found


def _between(
    low: Term | None, above: str, subject: Term, below: str, high: Term | None
) -> list[Relation]:
    upper = [] if high is None else [Relation(subject, below, high)]
    if low is None:
        return upper
    return (
        [Relation(low, above, subject), *upper]
        if upper
        else [Relation(subject, _MIRRORED[above], low)]
    )
