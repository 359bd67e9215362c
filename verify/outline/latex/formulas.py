"""Reads relations, chains, ranges and conditions, and writes them in the plain grammar."""

import re
from typing import NamedTuple

from ...kernel.terms import ZERO, Relation, Term, call
from .layout import Sentence
from .letters import refuse_differentials
from .names import Bound, Names, Use, depends, plain_name
from .operators import index_name
from .sets import identity, range_of
from .shapes import integer_set, is_name, starts_name
from .symbols import INEXACT, LATTICE, RELATIONS, VERBS, is_letter
from .terms import read_members, read_term
from .tokens import Token, Tokens, Unreadable, has, not_read, spelled, split

_CONDITIONS = (r"\forall", r"\if")
_POSITIVE = re.compile(r"\\mathbb\{([NZR])\}(.*)")
# \mathbb{N} may or may not hold 0, and \mathbb{R}_+ likewise, so those are not here.
_SETS = {
    "": "",
    **dict.fromkeys(["_{>0}", "_{++}", "_{+}^{*}"], ">"),
    r"_{\ge0}": ">=",
}
_DIMENSION = re.compile(r"\^\{(?!\\(star|ge))[\\A-Za-z2-9|]")
_NATURALS = {"_{0}": ">=", **dict.fromkeys(["^{*}", "^{+}", "_{+}", r"^{\star}"], ">")}


class Link(NamedTuple):
    relation: Relation
    place: str


class Formula(NamedTuple):
    text: str
    places: list[str]  # of each link
    conditions: list[str]  # what a claim says that it assumes
    integers: list[str]  # what it says to be integers
    uses: list[Use]


def read_formula(sentences: list[Sentence], names: Names, role: str, is_display: bool) -> Formula:
    """`role` is claim, assume or other: a claim's conditions become its hypotheses."""
    reader, names.uses = _FormulaReader(names, role, is_display), []
    texts = [reader.sentence(each, is_alone=len(sentences) == 1) for each in sentences]
    uses, names.uses = names.uses, []
    text = " and ".join(filter(None, texts))
    return Formula(text, reader.places, reader.conditions, reader.integers, uses)


def _text(links: list[Link]) -> str:
    text, before = "", None
    for left, op, right in (link.relation for link in links):
        text += (
            f" {op} {right}" if left is before else f"{' and ' if text else ''}{left} {op} {right}"
        )
        before = right
    return text


class _FormulaReader:
    def __init__(self, names: Names, role: str, is_display: bool) -> None:
        self.names, self.role, self.is_display = names, role, is_display
        self.bound: Bound = {}
        self.places: list[str] = []
        self.conditions: list[str] = []
        self.integers: list[str] = []

    def sentence(self, sentence: Sentence, is_alone: bool) -> str:
        refuse_differentials(sentence.tokens, self.names)
        body, ranges, marks = _without_conditions(sentence.tokens)
        is_last_row_only = len(sentence.rows) > 1 and sentence.tokens[0] != r"\forall"
        if marks and (not is_alone or (is_last_row_only and r"\if" in marks)):
            raise not_read(marks[0:1] + ranges[0], "may be about all of the display, or a part")
        prefix = ""
        if self.role == "claim":
            for part, mark in zip(ranges, marks, strict=True):
                fixed = [
                    e for e in _subjects(part) if is_name(e) and plain_name(e) in self.names.fixed
                ]
                if fixed and mark == r"\forall":
                    raise not_read(
                        [mark, *fixed[0]], "ranges over a name that the context or a fact fixes"
                    )
            given = list[Link]()
            for part, mark in zip(ranges, marks, strict=True):
                if mark == r"\forall" and (head := self._over_set(part, is_summed=True)):
                    prefix += head
                elif has(part, VERBS):
                    given += self._links(part, True)
            self.conditions += [_text(given)] if given else []
        elif {*marks} - {r"\forall"}:
            raise not_read(ranges[0], r"may be a condition on fixed names, or a range for \forall")
        else:
            prefix = "".join(map(self._quantifier, ranges))
        links = self._links(body, may_declare=self.role == "assume" and not prefix)
        self.places += [link.place for link in links]
        return prefix + _text(links)

    def _over_set(self, written: Tokens, is_summed: bool) -> str:
        """The start of a statement about all members of a set. `is_summed` asks for a known one."""
        over = range_of(written)
        if not (over and over.can_be_numbered(self.bound)):
            return ""
        is_named = _is_named_set(over.holder) and not _POSITIVE.fullmatch(spelled(over.holder))
        is_named = is_named and over.head == over.written
        is_known = identity(over) in self.names.sizes and (is_named or over.is_bare)
        if not (is_known or (is_named and not is_summed)):
            return ""
        size, own = read_members(over, self.names)
        self.bound |= own
        return f"for {own[tuple(over.members[0])]} = 1..{size}: "

    def _quantifier(self, written: Tokens) -> str:
        clauses = _clauses(written)
        if clauses[1:]:
            return "".join(map(self._quantifier, clauses))
        if head := self._over_set(written, is_summed=False):
            return head
        signs, subjects = split(written, VERBS)[1], _subjects(written)
        if depends([each for subject in subjects for each in subject], self.bound):
            raise not_read(written, "may be a range, or a condition on an index")
        indices: Bound = {tuple(each): index_name(each, self.names) for each in subjects}
        self.bound |= indices
        before = len(self.integers)
        links = self._clause(written, may_declare=True) if signs else []
        is_integer = bool(self.integers[before:])
        del self.integers[before:]
        kind = "for real" if signs == [r"\in"] and not is_integer else "for"
        heads = []
        for index in indices.values():
            own = [each for each in links if len(indices) == 1 or index in each.relation.variables]
            if is_integer and len(own) == 2:
                heads.append(f"for {index} = {own[0].relation.left}..{own[1].relation.right}: ")
            else:
                heads.append(f"{kind} {_text(own) or index}: ")
        return "".join(heads)

    def _links(self, tokens: Tokens, may_declare: bool) -> list[Link]:
        links, seen = list[Link](), Tokens()
        for clause in _clauses(tokens):
            own = self._clause(clause, may_declare)
            if links and own:
                self._refuse_unclear_list(links, own, clause, seen)
            links += own
            seen += clause
        return links

    def _refuse_unclear_list(
        self, earlier: list[Link], own: list[Link], clause: Tokens, seen: Tokens
    ) -> None:
        last, first = earlier[-1].relation, own[0].relation
        is_pair = last.right.op == first.left.op == "variable"
        is_pair = is_pair and not (self.role == "assume" and last.left.variables)
        if is_pair and last.op[0] == first.op[0] != "=":
            cause = f"may bound {last.right} too, or be a relation of its own"
            raise not_read(clause, cause)
        if last.op == "<" and ">" in clause and last.right.names and self.role != "assume":
            raise not_read(clause, "may end an inner product, or be a relation of its own")
        subject = first.right if len(own) == 2 else first.left
        known = {name for link in earlier for name in link.relation.variables}
        known |= {plain_name([each]) for each in seen if is_letter(each) and first.op != "="}
        if self.is_display and subject.op == "variable" and subject.name in known:
            raise not_read(clause, r"may be asserted, or be a condition as after \forall")

    def _term(self, tokens: Tokens, near: Token) -> Term:
        if not tokens:
            raise Unreadable([near], f"{near} lacks one of its sides")
        return read_term(tokens, self.names, self.bound)

    def _clause(self, tokens: Tokens, may_declare: bool) -> list[Link]:
        sides, signs = split(tokens, VERBS)
        if inexact := [each for each in signs if each in INEXACT]:
            raise not_read(inexact[:1], "is no exact relation between numbers")
        if not signs:
            read_term(tokens, self.names, self.bound)
            raise Unreadable(tokens, f"{spelled(tokens):.80} has no relation (=, \\le, <, ...)")
        for side in sides[1:-1]:
            if has(side, LATTICE):
                raise not_read(side, "may be a minimum or maximum, or join two relations")
        is_space = signs == [r"\in"] and _is_space(sides[1])
        if is_space and may_declare and not self.bound:
            names = [plain_name(each) for each in split(sides[0], [","])[0] if each]
            self.names.dropped |= dict.fromkeys(names, spelled(tokens))
            return []  # a proof without a hypothesis is still one
        subjects = [self._term(each, signs[0]) for each in split(sides[0], [","])[0]]
        if len(subjects) > 1 and (signs[1:] or any(not each.names for each in subjects)):
            raise not_read(tokens, "has a list that is unclear")
        is_ranged = sides[0] == ["e"] or (["e"] in sides and ["0"] in sides)
        if self.role == "assume" and is_ranged:
            self.names.bare.add("e")
        if signs == [r"\in"] or (signs == ["="] and integer_set(sides[1]) and has(sides[1], ",")):
            return [
                Link(relation, signs[0].place)
                for subject in subjects
                for relation in self._membership(subject, sides[1], signs[0], may_declare)
            ]
        links = []
        for sign, side in zip(signs, sides[1:], strict=True):
            if sign == r"\in":
                raise not_read(tokens, r"has \in in a chain")
            right = self._term(side, sign)
            for left in subjects:
                relation = Relation(left, RELATIONS[sign], right)
                if sign == r"\ne":
                    relation = Relation(
                        call("abs", left if right is ZERO else left - right), ">", ZERO
                    )
                links.append(Link(relation, sign.place))
            subjects = [right]
        return links

    def _membership(
        self, subject: Term, written: Tokens, sign: Token, may_declare: bool
    ) -> list[Relation]:
        ends, named = integer_set(written), _POSITIVE.fullmatch(spelled(written))
        if ends or (named and named[1] != "R"):
            if not may_declare or subject.op != "variable":
                raise not_read([sign, *written], "claims that a number is an integer")
            self.integers.append(subject.name)
        if ends:
            low, high = (self._term(each, sign) for each in ends)
            return [Relation(low, "<=", subject), Relation(subject, "<=", high)]
        if named and may_declare:
            op = ({**_SETS, **_NATURALS, "": ">="} if named[1] == "N" else _SETS).get(named[2])
            if op is None and named[2] in ("_{+}", "^{+}") and self.role == "assume":
                op = ">="  # the weaker hypothesis, so a proof covers both meanings
            if op is not None and not (self.bound and named[0] == r"\mathbb{N}"):
                return [Relation(subject, op, ZERO)] if op else []
            raise not_read(written, "may hold 0 or not, or is no set of numbers")
        bounds = split(written[1:-1], [","])[0]
        if len(bounds) != 2 or written[0] not in ("(", "[") or written[-1] not in (")", "]"):
            raise not_read([sign, *written], "is no interval, nor a range of integers")
        found = []
        if bounds[0] != ["-", r"\infty"]:
            op = "<" if written[0] == "(" else "<="
            found.append(Relation(self._term(bounds[0], sign), op, subject))
        if bounds[1] not in ([r"\infty"], ["+", r"\infty"]):
            op = "<" if written[-1] == ")" else "<="
            found.append(Relation(subject, op, self._term(bounds[1], sign)))
        elif found:
            found = [Relation(subject, found[0].op.replace("<", ">"), found[0].left)]
        return found


def _is_named_set(written: Tokens) -> bool:
    return bool(written) and starts_name(written[0]) and not has(written, [",", "+", "-"])


def _is_space(written: Tokens) -> bool:
    r"""Like \mathcal{S} or \mathbb{R}^d, which bounds no number."""
    line = _POSITIVE.fullmatch(spelled(written))
    return _is_named_set(written) and (not line or bool(_DIMENSION.search(line[2])))


def _subjects(written: Tokens) -> list[Tokens]:
    """The names that a range is about."""
    parts = split(written, VERBS)[0]
    return split(parts[1] if len(parts) == 3 else parts[0], [","])[0]


def _without_conditions(tokens: Tokens) -> tuple[Tokens, list[Tokens], Tokens]:
    r"""The body, each condition or range, and the \forall or \if before each."""
    halves, arrows = split(tokens, [r"\implies"])
    if arrows:
        if arrows[1:] or not all(halves) or any(has(each, _CONDITIONS) for each in halves):
            raise not_read(arrows[:1], "is read only between two relations, once in a formula")
        if not has(halves[0], VERBS):
            raise not_read(halves[0], "is no relation")
        return halves[1], halves[:1], arrows
    parts, marks = split(tokens, _CONDITIONS)
    body, *ranges = parts
    if marks and not body:
        halves = split(ranges[-1], [":"])[0]
        clauses = halves if len(halves) == 2 else _clauses(ranges[-1])
        if len(clauses) != 2:
            raise not_read(tokens, "needs a colon to show where its range ends")
        ranges[-1], body = clauses
    trimmed = [
        part[:-1] if part[-1:] in ([","], [";"], [":"]) else part for part in [body, *ranges]
    ]
    if not all(trimmed):
        raise not_read(tokens, "lacks a formula or a range")
    return trimmed[0], trimmed[1:], marks


def _clauses(tokens: Tokens) -> list[Tokens]:
    """Commas part relations, but not the list in x, y > 0 or in k = 1, \\dots, n."""
    parts, marks = split(tokens, [",", ";"])
    clauses = [parts[0]]
    for mark, part in zip(marks, parts[1:], strict=True):
        last = clauses[-1]
        if mark.is_tight and (has(part, VERBS) or not has(last, VERBS)):
            raise not_read([*last[-1:], mark, *part[:1]], "may be one number, or part two")
        is_list = not has(last, VERBS) or (not has(part, VERBS) and r"\dots" in tokens)
        if mark == "," and is_list:
            last += [mark, *part]
        elif part:
            clauses.append(part)
    return clauses
