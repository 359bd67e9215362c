r"""The plain name of each quantity of a claim: one for each spelling, and never one for two.

A quantity is a name with all its scripts and arguments, or something like \|x - y\|. One that
depends on the index of a sum around it is an entry of a sequence.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

from ...kernel.grammar import RESERVED
from ...kernel.limits import MAX_SEQUENCE_ARGUMENTS
from . import symbols
from .factors import Factor
from .shapes import outline_of
from .symbols import ACCENTS, FONTS, MARKS, is_digit, is_letter, word_of
from .tokens import Tokens, Unreadable, not_read, quoted, spelled

HOLE = "#"
ENTRIES = "_at"  # ends the name of the sequence n_i, where n is a number too
_LONGEST = 40
_WORDS = {
    **MARKS,
    **ACCENTS,
    "+": "plus",
    "-": "minus",
    "/": "over",
    "(": "of",
    "[": "of",
    "|": "given",
    "^": "sup",
    "=": "eq",
    "<": "lt",
    ">": "gt",
    r"\|": "",
    r"\langle": "",
    r"\rangle": "",
    r"\varepsilon": "eps",
}
TAKEN = RESERVED | {"in", "and", "real"}
Key = tuple[str, ...]


class Index(str):
    """The plain name of an index."""

    member = ""  # if it counts the members of a set: which set, and which part of a member

    @classmethod
    def of_member(cls, name: str, member: str) -> "Index":
        index = cls(name)
        index.member = member
        return index


# Each index in force. One whose operator has just ended has the empty name.
Bound = dict[Key, Index]


class Use(NamedTuple):
    """A name that is read as a real number."""

    written: Factor
    plain: str
    declared_as: str
    spellings: frozenset[str]  # each plain name by which the claims file may declare it
    is_in_bars: bool = False  # and alone there


@dataclass
class Names:
    """What is known of the names of a claim, or of a file's context and facts."""

    sequences: set[str] = field(default_factory=set)  # as declared
    numbers: set[str] = field(default_factory=set)
    integers: set[str] = field(default_factory=set)
    functions: set[str] = field(default_factory=set)
    # A first pass over all the formulas notes how each name is used.
    surveying: bool = False
    bare: set[str] = field(default_factory=set)
    applied: set[str] = field(default_factory=set)
    patterns: list[Key] = field(default_factory=list)  # quantities with a HOLE for each index
    given: set[str] = field(default_factory=set)  # those that are bare in a hypothesis
    fixed: set[str] = field(default_factory=set)  # the numbers of the context and the facts
    counters: set[str] = field(default_factory=set)  # the indices that count integers
    free: set[str] = field(default_factory=set)  # the letters that stand where nothing binds them
    ranged: dict[str, Tokens] = field(default_factory=dict)  # letters that the word for binds
    assumed: list[str] = field(default_factory=list)  # the hypotheses and facts, in plain text
    raised: set[str] = field(default_factory=set)  # indexed letters, such as N of N_h^k
    unraised: set[str] = field(default_factory=set)  # those that stand without the k too
    labels: set[tuple[str, str]] = field(default_factory=set)  # the N_h and the k of N_h^k
    values: set[str] = field(default_factory=set)  # of functions, as they are written
    powers: dict[str, set[str]] = field(default_factory=dict)  # those that each name has
    subscripts: set[str] = field(default_factory=set)  # the tokens in them, and in arguments
    sizes: dict[str, Key] = field(default_factory=dict)  # of each set that an index ranges over
    has_policy: bool = False  # \pi is part of a name
    has_exponential: bool = False
    dropped: dict[str, str] = field(default_factory=dict)  # hypotheses such as x \in X, by name
    keys: dict[str, Key] = field(default_factory=dict)  # what each plain name stands for
    apart: dict[str, tuple[str, ...]] = field(default_factory=dict)  # see `entry_apart`
    indices: dict[str, list[str]] = field(default_factory=dict)  # the author's, by sequence
    known: dict[str, str] = field(default_factory=dict)  # hypotheses, with the size that each is of
    uses: list[Use] = field(default_factory=list)  # in the formula that is being read

    def copy(self) -> "Names":
        return Names(**{name: copy(value) for name, value in vars(self).items()})

    def name(self, key: Sequence[str], near: Tokens, wanted: str = "") -> str:
        key, wanted = tuple(map(str, key)), wanted or plain_name(key)
        if self.surveying:
            return wanted
        if self.keys.get(wanted, key) != key and {*"([|", r"\|", r"\langle"} & {*key}:
            wanted = f"{wanted}_{_digest(key)}"  # a(b + c) and ab + c differ by brackets alone
        if wanted in self.apart:
            wanted = f"{wanted}_{_digest(key)}"
        if (other := self.keys.setdefault(wanted, key)) != key:
            first, second = (spelled(each).replace(HOLE, r"\cdot") for each in (other, key))
            raise Unreadable(
                near,
                f"{first} and {second} would both be the name {wanted}; if they are one thing, "
                f"write read = {{ {quoted(second)} = {quoted(first)} }}, and if they are two, "
                f"read = {{ {quoted(second)} = '\\mathrm{{other}}' }}",
            )
        return wanted

    def varies(self, written: Tokens, bound: Collection[Key]) -> bool:
        return depends(written, bound) or any(_match(each, written) for each in self.patterns)

    def entry(self, written: Tokens, bound: Bound) -> tuple[str, list[Tokens]] | None:
        """The sequence and the indices, if a sum shows this quantity to be an entry of one."""
        _refuse_hidden_index(written, bound)
        own = _pattern(written, bound)
        if 0 < own.count(HOLE) <= MAX_SEQUENCE_ARGUMENTS and own not in self.patterns:
            self.patterns.append(own)
        # The pattern with most holes covers the others: N_{i,1} is an entry of N_{i,j}.
        for pattern in sorted(self.patterns, key=lambda each: -each.count(HOLE)):
            if indices := _match(pattern, written):
                if depends(["0" if each == HOLE else each for each in pattern], bound):
                    break
                if any(re.search(r"\da", outline_of(index)) for index in indices):
                    if HOLE not in own or "_" not in own:
                        break
                    cause = f"it is unclear which are the indices of {spelled(written)}"
                    raise Unreadable(written, f"{cause}; list its name in sequences")  # a_{2j}
                name = plain_name(pattern)
                is_taken = name in self.bare or self.keys.get(name, pattern) != pattern
                name = self.name(pattern, written, name + ENTRIES if is_taken else name)
                if pattern == own:
                    found = [bound[e] for e in marked(written, bound) if isinstance(e, tuple)]
                    self.indices.setdefault(name, [*map(str, found)])
                return name, indices
        return None

    def entry_apart(self, written: Tokens, bound: Bound) -> tuple[str, list[Index]]:
        """A sequence of the indices themselves, which no other spelling is an entry of."""
        _refuse_hidden_index(written, bound)
        parts = marked(written, bound, members(bound))
        found = [bound[each] for each in parts if isinstance(each, tuple)]
        indices = [*dict.fromkeys(found)]
        key = tuple(HOLE if isinstance(each, tuple) else str(each) for each in parts)
        shape = tuple(f"{indices.index(each)}:{each.member}" for each in found)
        plain = plain_name(key) if key != (HOLE,) else f"{found[0]}{ENTRIES}"
        taken = self.bare | self.sequences | {plain_name(each) for each in self.patterns}
        for name in (plain, plain + ENTRIES, f"{plain}_{_digest((*key, *shape))}"):
            is_own = (self.keys.get(name), self.apart.get(name)) == (key, shape)
            if is_own or (name not in self.keys and name not in taken):
                break
        if not self.surveying:
            self.keys[name], self.apart[name] = key, shape
            self.indices.setdefault(name, [*map(str, indices)])
        return name, indices

    def indices_of(self, name: str) -> list[str]:
        """One for each argument of a sequence: the author's, as far as they differ."""
        shape = {each.partition(":")[0] for each in self.apart.get(name, ())}
        spare = (each for each in "ijklmnpqrstuvw" if each not in self.keys)
        found = dict.fromkeys([*self.indices.get(name, []), *spare, "i1", "i2", "i3", "i4"])
        return [*found][: len(shape) or self.keys[name].count(HOLE)]

    def found_sequences(self) -> list[str]:
        return [name for name, key in self.keys.items() if HOLE in key]

    def size_names(self) -> list[str]:
        return [*dict.fromkeys(self.known.values())]

    def all_sequences(self) -> list[str]:
        return [*self.sequences, *self.found_sequences()]


def _digest(key: Key) -> str:
    return sha256(" ".join(key).encode()).hexdigest()[:6]


def plain_name(key: Sequence[str]) -> str:
    r"""\hat{\mu}_{k} is mu_hat_k, T_{0} is T0, and f(x^{*}) is f_of_x_star."""
    return _plain_name(tuple(key))


@lru_cache(maxsize=4096)
def _plain_name(key: Key) -> str:
    text = " ".join(key)
    text = re.sub(r"[_^] \{ (\( )?#( ,? ?#)*( \))? \}|\( #( , #)* \)", "", text)
    text = re.sub(r"\^ \{ (\*|\\star|\\prime|\\dagger|\\circ)", r"\1", text)
    text = re.sub(r"\^ \{ \(", "^", text)
    for _ in range(2):
        text = re.sub(r"(\\[a-z]+) \{ ([^{} ]+(?:\{\w+\})?(?: \\[a-z]+)?) \}", _accent_last, text)
    text = re.sub(r"^(\\?[A-Za-z]+) _ \{ ((?:\d )+)\}", r"\1 \2", text)
    words = ["norm"] if key[0] == r"\|" else ["inner"] if key[0] == r"\langle" else []
    before = ""
    for each in text.removeprefix("| ").removesuffix(" |").split():
        word = "bar" if each == "|" and text.count("|") % 2 == 0 else _word(each)
        is_glued = (is_digit(each) and (is_letter(before) or is_digit(before))) or (
            len(each) == len(before) == 1 and each.isalpha() and before.isalnum()
        )
        if is_glued:
            words[-1] += word
        elif word:
            words.append(word)
        before = each
    words += ["factorial"] if key[-1] == "!" else []
    name = "_".join(["size", *words] if key[0] == "|" else words)
    if len(name) > _LONGEST:
        name = f"{name[: _LONGEST - 7].rstrip('_')}_{_digest(tuple(key))}"
    return f"{name}_" if name in TAKEN else name if name[:1].isalpha() else f"q_{name}"


def _accent_last(found: re.Match[str]) -> str:
    return f"{found[2]} {found[1]}" if found[1] in ACCENTS else found[0]


def _word(each: str) -> str:
    if found := word_of(each):
        font, letters = found
        is_plain = font in (r"\mathrm", r"\gls") and len(letters) > 1
        if is_plain or each in (r"\mathbb{E}", r"\mathbb{P}"):
            return letters.replace("-", "_")
        return f"{letters.replace('-', '_')}_{FONTS.get(font, font[-2:])}"
    return _WORDS.get(each, re.sub("[^A-Za-z0-9]", "", each.removeprefix(r"\text")))


def _is_arithmetic(tokens: Sequence[str]) -> bool:
    """Like t + 1 or 2k, but not ij, which may be two indices."""
    return bool(re.fullmatch(r"-?(\d+a?|a)([-+](\d+a?|a))*", outline_of(tokens)))


def depends(written: Sequence[str], bound: Iterable[Key]) -> bool:
    return HOLE in written or any(isinstance(each, tuple) for each in marked(written, bound))


def _refuse_hidden_index(written: Tokens, bound: Collection[Key]) -> None:
    r"""In \text{arm $k$ is played}, or in a macro that the paper does not define."""
    for each in written:
        if each == HOLE:
            raise not_read([each], "is out of place")
        if bound and each.startswith((r"\text{", r"\mathrm{")):
            words = re.findall(r"\\?[A-Za-z]+", each)[1:]
            if any(index[0] in words for index in bound):
                raise not_read([each], "may depend on an index, or not")
        elif bound and each[1:].isalpha() and each not in symbols.KNOWN:
            raise not_read([each], "is no macro of the paper, and may depend on an index")


def members(bound: Bound) -> list[Key]:
    return [key for key, index in bound.items() if index.member]


def marked(
    written: Sequence[str], bound: Iterable[Key], wholes: Collection[Key] = ()
) -> list[str | Key]:
    """With each index as one item, its key. Of an x among the `wholes`, x_1 may be a part."""
    found: list[str | Key] = list(written)
    for index in sorted(bound, key=len, reverse=True):
        for start in range(len(found) - len(index), -1, -1):
            after = found[start + len(index) : start + len(index) + 3]
            # t_0, t' and \hat{t} are other names than t.
            is_other = (after[:1] == ["_"] and index not in wholes) or (
                after[:1] == ["^"] and after[-1] in MARKS
            )
            is_other = is_other or (
                start > 1 and found[start - 2] in ACCENTS and after[:1] == ["}"]
            )
            if tuple(found[start : start + len(index)]) == index and not is_other:
                found[start : start + len(index)] = [index]
    return found


def _pattern(written: Sequence[str], bound: Iterable[Key]) -> Key:
    found = [HOLE if isinstance(each, tuple) else each for each in marked(written, bound)]
    for start in range(len(found) - 1, 0, -1):
        if found[start - 1] in ("(", ",") or found[max(start - 2, 0) : start] == ["_", "{"]:
            ends = (end for end in range(start, len(found)) if found[end] in (",", ")", "}"))
            slot = found[start : next(ends, start)]
            # In f(x + k), x need not be an integer; in a subscript it is.
            is_whole = found[start - 1] == "{" or not any(map(is_letter, slot))
            if HOLE in slot and is_whole and _is_arithmetic([s.replace(HOLE, "k") for s in slot]):
                found[start : start + len(slot)] = [HOLE]
    return tuple(map(str, found))


def _match(pattern: Key, written: Tokens) -> list[Tokens] | None:
    indices, position = [], 0
    for place, wanted in enumerate(pattern):
        end = position + 1
        if wanted == HOLE:
            if pattern[place - 1] in ("{", "(", ",") and pattern[place + 1] in ("}", ")", ","):
                ends = (at for at in range(position, len(written)) if written[at] in "}),")
                end = next(ends, end)
            indices.append(written[position:end])
            if not _is_arithmetic(indices[-1]):
                return None
        elif written[position:end] != [wanted]:
            return None
        position = end
    return indices if position == len(written) else None
