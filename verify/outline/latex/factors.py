"""Cuts any LaTeX into factors by its look alone. It need not be a formula that can be read."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .shapes import WITH_ARGUMENT, is_compound, is_label, is_list, starts_name
from .symbols import ACCENTS, BOLD, MARKS, NAMED, OFTEN_FUNCTIONS, is_digit, is_operator, word_of
from .tokens import OPENERS, Tokens, closing_of, has, spelled

NORM, GRADIENT = r"\|", r"\nabla"
_CAPITAL = re.compile(r"(\\(math[a-z]+|boldsymbol)[{ ]?)?(\\[A-Z]\w+|[A-Z])\}?")
_TRANSPOSES = re.compile(r"\\(top|intercal)|\\math(sf|rm|tt)\{T\}")


class Factor(NamedTuple):
    whole: Tokens  # with any \nabla before it
    base: Tokens  # a name, a fraction, a bracket or a norm with what it holds, or one sign
    below: Tokens
    above: Tokens  # all its superscripts
    arguments: Tokens
    letter: str  # of a name, without its accents

    @property
    def sign(self) -> str:
        return self.base[0]

    @property
    def inner(self) -> Tokens:
        return self.base[1:-1] if self.sign in OPENERS or self.sign == NORM else []

    @property
    def is_capital(self) -> bool:
        return bool(_CAPITAL.fullmatch(self.letter))

    @property
    def is_bold(self) -> bool:
        return self.letter.startswith(tuple(BOLD))

    @property
    def is_transposed(self) -> bool:
        return any(map(_TRANSPOSES.fullmatch, self.above))

    @property
    def is_gradient(self) -> bool:
        return self.whole[0] == GRADIENT


def factors(tokens: Tokens, position: int = 0) -> Iterator[Factor]:
    """With the signs between them."""
    while position < len(tokens):
        start = position
        if tokens[start] == GRADIENT:
            after = _scripts(tokens, start + 1, [], [])
            position = after if after < len(tokens) else start
        base = tokens[position : _end_of_base(tokens, position)]
        below, above, arguments = Tokens(), Tokens(), Tokens()
        position = _scripts(tokens, position + len(base), below, above)
        if starts_name(base[0]) and tokens[position : position + 1] in (["("], ["["], [r"\{"]):
            inner = tokens[position + 1 : closing_of(tokens, position)]
            is_function = tokens[start] == GRADIENT or base[0] in OFTEN_FUNCTIONS | NAMED
            is_function = is_function or is_operator(spelled(base)) or bool(word_of(base[0]))
            is_factor = is_compound(inner) or any(map(_TRANSPOSES.fullmatch, above))
            if is_function or is_list(inner) or not (is_factor or above == ["T"]):
                arguments = inner
                position = _scripts(tokens, position + len(inner) + 2, [], above)
        yield Factor(tokens[start:position], base, below, above, arguments, _letter(base, below))


def _letter(base: Tokens, below: Tokens) -> str:
    r"""V_{\max} is no kin of V, so it keeps its subscript."""
    if not starts_name(base[0]):
        return ""
    if not (base[1:] or below):
        return str(base[0])
    core = [each for each in base if each not in ACCENTS and each not in "{}"]
    core = core[:1] if core[1:2] == ["_"] else core  # \bar{x_t}
    return spelled([*core, *below] if is_label(below) and below[0] not in MARKS else core)


def _end_of_base(tokens: Tokens, start: int) -> int:
    first, end = tokens[start], start + 1
    if first in OPENERS:
        return closing_of(tokens, start) + 1
    if first == NORM:
        depth, position = 1, end
        while position < len(tokens):
            if tokens[position] == NORM:
                depth += 1 if tokens[position].side == "left" else -1
                if not depth:
                    return position + 1
            position = (
                closing_of(tokens, position) if tokens[position] in OPENERS else position
            ) + 1
    for _ in range(2 if first == r"\frac" else first in WITH_ARGUMENT):
        end = closing_of(tokens, end) + 1 if tokens[end : end + 1] == ["{"] else end
    return end


def _scripts(tokens: Tokens, position: int, below: Tokens, above: Tokens) -> int:
    while tokens[position : position + 2] in (["_", "{"], ["^", "{"]):
        end = closing_of(tokens, position + 1)
        (below if tokens[position] == "_" else above).extend(tokens[position + 2 : end])
        position = end + 1
    return position


def terms(tokens: Tokens) -> list[list[Factor]]:
    """The factors of each term of a sum."""
    found: list[list[Factor]] = [[]]
    for each in factors(tokens):
        if each.sign in ("+", "-"):
            found.append([])
        else:
            found[-1].append(each)
    return [term for term in found if term]


def has_numeral(tokens: Tokens) -> bool:
    r"""As a term of its own, which makes 1 - \gamma a number."""
    return any(all(is_digit(each.sign) for each in term) for term in terms(tokens))


def carriers(tokens: Tokens) -> Iterator[Factor]:
    """The names that are vectors if the whole is: people write numbers to the left of vectors."""
    for term in terms(tokens):
        signs = [each.sign for each in term]
        term = term[: min(signs.index(each) if each in signs else len(term) for each in "/|")]
        if not term or (any(each.is_transposed for each in term) and not term[-1].is_transposed):
            continue
        last = term[-1]
        if last.is_gradient:
            yield last
        elif last.sign == r"\frac" and last.base[1:]:
            yield from carriers(last.base[2 : closing_of(last.base, 1)])
        elif last.sign in ("(", "[", "{"):
            if not (has_numeral(last.inner) or has(last.inner, [","])):
                yield from carriers(last.inner)
        elif is_operator(spelled(last.base)):
            yield from carriers(last.arguments) if last.sign == r"\mathbb{E}" else ()
        elif last.letter and last.sign not in NAMED and not (last.sign == "e" and last.above):
            yield last


def inner_product(tokens: Tokens, start: int, has_plain_transpose: bool) -> Tokens:
    r"""The x^\top y or x^\top A y that starts here, if there is one. It is a number."""
    found = Tokens()
    for each in factors(tokens, start):
        is_transposed = each.is_transposed or (has_plain_transpose and each.above[-1:] == ["T"])
        are_matrices = {_is_matrix(part) for part in carriers(each.whole)}
        if are_matrices == {False} and is_transposed == (not found):
            if found:
                return [*found, *each.whole]
        elif are_matrices != {True} or not found:
            break
        found += each.whole
    return []


def _is_matrix(factor: Factor) -> bool:
    return factor.whole[1:4] == ["^", "{", "2"] if factor.is_gradient else factor.is_capital
