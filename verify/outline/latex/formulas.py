"""Reads relations, chains, ranges and conditions, and writes them in the plain grammar."""

import re
from itertools import pairwise
from typing import NamedTuple

from ...kernel.terms import ZERO, Relation, Term, call
from .conditions import (
    FOR,
    FOR_ALL,
    IF,
    clauses_of,
    spaces_in,
    subjects_of,
    with_for,
    without_conditions,
)
from .factors import factors
from .layout import Sentence
from .letters import refuse_differentials
from .names import Bound, Names, Use, depends, plain_name
from .operators import index_name
from .sets import identity, range_of, single_ranges
from .shapes import integer_set, is_name, starts_name
from .symbols import INEXACT, LATTICE, RELATIONS, VERBS, is_letter
from .terms import read_members, read_term
from .tokens import Token, Tokens, Unreadable, closing_of, has, not_read, spelled, split, token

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


def read_formula(sentences: list[Sentence], names: Names, role: str, is_spaced: bool) -> Formula:
    r"""`role` is claim, assume or other: a claim's conditions become its hypotheses.

    A display is spaced, and so is a formula with \quad: what follows a comma may be a condition.
    """
    reader, names.uses = _FormulaReader(names, role, is_spaced), []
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
    def __init__(self, names: Names, role: str, is_spaced: bool) -> None:
        self.names, self.role, self.is_spaced = names, role, is_spaced
        self.bound: Bound = {}
        self.places: list[str] = []
        self.conditions: list[str] = []
        self.integers: list[str] = []
        self.given: list[Link] = []  # the conditions of one sentence

    def sentence(self, sentence: Sentence, is_alone: bool) -> str:
        refuse_differentials(tokens := sentence.tokens, self.names)
        if self.is_spaced and is_alone and len(sentence.rows) == 1:
            tokens = with_for(tokens, self._is_ranged)
        body, ranges, marks = without_conditions(tokens)
        is_last_row_only = len(sentence.rows) > 1 and tokens[0] != FOR_ALL
        if marks and (not is_alone or (is_last_row_only and {IF, FOR} & {*marks})):
            raise not_read(marks[0:1] + ranges[0], "may be about all of the display, or a part")
        read = self._condition if self.role == "claim" else self._range
        self.given = []
        prefix = "".join(read(part, mark, body) for part, mark in zip(ranges, marks, strict=True))
        self.conditions += [_text(self.given)] if self.given else []
        links = self._links(body, may_declare=self.role == "assume" and not prefix)
        self.places += [link.place for link in links]
        return prefix + _text(links)

    def _is_ranged(self, name: Tokens, body: Tokens) -> bool:
        """Of a name that no hypothesis mentions, nobody asserts a range."""
        if self.role != "claim":
            return _is_index(name, body)
        stem = plain_name(next(factors(name)).base)  # x_t may be an entry of x
        mention = re.compile(rf"\b({plain_name(name)}\b|{stem}(_\w+)?\()")
        return not any(map(mention.search, self.names.assumed))

    def _condition(self, written: Tokens, mark: Token, _: Tokens) -> str:
        """Beside a claim. Gives the start of the claim, if it is about all members of a set."""
        for each in filter(is_name, subjects_of(written) if mark == FOR_ALL else []):
            if plain_name(each) in self.names.fixed:
                raise not_read([mark, *each], "ranges over a name that the context or a fact fixes")
        heads = []
        for each in single_ranges(written):
            heads.append(self._over_set(each, is_summed=True) if mark == FOR_ALL else "")
            self.given += self._links(each, True) if has(each, VERBS) and not heads[-1] else []
        return "".join(heads)

    def _range(self, written: Tokens, mark: Token, body: Tokens) -> str:
        if mark != FOR_ALL:
            names = [each for clause in clauses_of(written) for each in subjects_of(clause)]
            if mark != FOR or not all(len(each) == 1 and _is_index(each, body) for each in names):
                raise not_read(
                    written, rf"may be a condition on fixed names, or a range for {FOR_ALL}"
                )
            self.names.ranged |= {each[0]: written for each in names}
        return "".join(map(self._quantifier, clauses_of(written)))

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
        outer = dict(self.bound)
        if all(heads := [self._over_set(each, False) for each in single_ranges(written)]):
            return "".join(heads)
        self.bound = outer
        signs, subjects = split(written, VERBS)[1], subjects_of(written)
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
        after_and = [second for first, second in pairwise(tokens) if first == ";" and first.is_text]
        for clause in clauses_of(tokens):
            own = self._clause(clause, may_declare)
            if links and own and not any(each is clause[0] for each in after_and):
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
        known = {name for link in earlier for name in link.relation.gap.names}
        known |= {plain_name([each]) for each in seen if is_letter(each) and first.op != "="}
        # If it is a hypothesis too, both readings say the same.
        is_assumed = any(
            _text(own).replace(" ", "") in each.replace(" ", "") for each in self.names.assumed
        )
        is_bound = first.op != "=" and not first.right.names  # as in xy \le 1
        is_known = subject.op in ("variable", "sequence") and subject.name in known
        is_known = is_known or (is_bound and bool(subject.names) and subject.names <= known)
        if self.is_spaced and is_known and not is_assumed:
            raise not_read(clause, r"may be asserted, or be a condition as after \forall")

    def _term(self, tokens: Tokens, near: Token) -> Term:
        if not tokens:
            raise Unreadable([near], f"{near} lacks one of its sides")
        return read_term(tokens, self.names, self.bound)

    def _clause(self, tokens: Tokens, may_declare: bool) -> list[Link]:
        sides, signs = split(tokens, VERBS)
        if is_name(sides[0]) and {*signs} <= {r"\equiv", "="}:  # it defines the name
            signs = [token("=", each.place) for each in signs]
        if inexact := [each for each in signs if each in INEXACT]:
            raise not_read(inexact[:1], "is no exact relation between numbers")
        if not signs:
            read_term(tokens, self.names, self.bound)
            raise Unreadable(tokens, f"{spelled(tokens):.80} has no relation (=, \\le, <, ...)")
        for side in sides[1:-1]:
            if has(side, LATTICE):
                raise not_read(side, "may be a minimum or maximum, or join two relations")
            if spaces_in(side):
                raise not_read(side, "may be a product, or end one relation and start another")
        if ["i"] in sides and signs != ["="]:
            self.names.subscripts.add("i")  # the imaginary unit has no order and no range
        is_space = signs == [r"\in"] and _is_space(sides[1])
        if is_space and may_declare and (self.role == "claim" or not self.bound):
            names = [plain_name(each) for each in split(sides[0], [","])[0] if each]
            self.names.dropped |= dict.fromkeys(names, spelled(tokens))
            return []  # a proof without a hypothesis is still one
        if may_declare and signs[-1:] == ["<"] and sides[-1] in ([r"\infty"], ["+", r"\infty"]):
            sides, signs = sides[:-1], signs[:-1]  # every name is finite
            if not signs:
                return []
        subjects = [self._term(each, signs[0]) for each in split(sides[0], [","])[0]]
        if len(subjects) > 1 and (signs[1:] or any(not each.names for each in subjects)):
            raise not_read(tokens, "has a list that is unclear")
        is_ranged = sides[0] == ["e"] or (["e"] in sides and ["0"] in sides)
        if self.role == "assume" and is_ranged:
            self.names.bare.add("e")
        if signs == [r"\in"] or (signs == ["="] and has(sides[1], ",") and _counted(sides[1])):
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
        ends, named = _counted(written), _POSITIVE.fullmatch(spelled(written))
        if ends or (named and named[1] != "R"):
            if not may_declare or subject.op != "variable":
                raise not_read([sign, *written], "claims that a number is an integer")
            self.integers.append(subject.name)
        if ends:
            low, *high = (self._term(each, sign) for each in ends)
            if not high:
                return [Relation(subject, ">=", low)]
            return [Relation(low, "<=", subject), Relation(subject, "<=", high[0])]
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


def _counted(written: Tokens) -> tuple[Tokens, ...] | None:
    r"""The ends of a range of integers. That of 1, 2, \dots or of \mathbb{Z}_{\ge 1} has one."""
    text = spelled(written)
    if found := re.fullmatch(r"(?:\\\{)?(\d),(\d)(?:(,\\dots)(?:\\\})?|\\\})", text):
        first, second = ([token(each)] for each in found.group(1, 2))
        return (
            None
            if int(found[2]) != int(found[1]) + 1
            else (first,)
            if found[3]
            else (first, second)
        )
    if found := re.fullmatch(r"\\mathbb\{[NZ]\}_\{\\ge([1-9])\}", text):
        return ([token(found[1])],)
    return integer_set(written)


def _is_index(name: Tokens, body: Tokens) -> bool:
    starts = (position + 1 for position, each in enumerate(body) if each == "_")
    return any(depends(body[n : closing_of(body, n)], [tuple(name)]) for n in starts)


def _is_named_set(written: Tokens) -> bool:
    return bool(written) and starts_name(written[0]) and not has(written, [",", "+", "-"])


def _is_space(written: Tokens) -> bool:
    r"""Like \mathcal{S} or \mathbb{R}^d, which bounds no number."""
    line = _POSITIVE.fullmatch(spelled(written))
    return _is_named_set(written) and (not line or bool(_DIMENSION.search(line[2])))
