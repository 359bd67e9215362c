"""What shows a name to be no real number: a norm around it, a transpose, the set that holds it."""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from itertools import takewhile
from string import ascii_letters, digits
from typing import NamedTuple

from .factors import GRADIENT, NORM, Factor, carriers, factors, has_numeral, terms
from .shapes import WITH_ARGUMENT, is_label, is_name, outline_of
from .symbols import GREEK, MARKS, VERBS, commands, is_digit, is_operator, word_of
from .tokens import Tokens, has, spelled, split, token

NUMBER, VECTOR, MATRIX = "a number", "a vector", "a matrix"
SET, COMPLEX = "a set or an event", "a complex number"
TABLE = r"\matrix"  # stands for a whole matrix environment
_ORDERS = frozenset([r"\succeq", r"\preceq", r"\succ", r"\prec", r"\succcurlyeq", r"\preccurlyeq"])
_BETWEEN = {
    **dict.fromkeys(_ORDERS, MATRIX),
    **dict.fromkeys([r"\otimes", r"\odot"], VECTOR),
    **dict.fromkeys([r"\cup", r"\cap", r"\setminus", r"\subset", r"\subseteq"], SET),
}
_OF_MATRICES = re.compile(
    r"\\det|\\math\w+\{([Tt]r|[Tt]race|rank)\}|\\(lambda|sigma)\\(min|max|mathrm\{m(in|ax)\})"
)
_SPACES = re.compile(r"\\math(bb|bf|rm|cal)\{[RSNZ]\}|R|\\Re|[\[(].*,.*|\\\{.*,.*")
_IDENTITY = re.compile(r"I(_\{[dnp]\})?")
_LINE = re.compile(r"\\math(bb|bf)\{[RNZQ]\}")
_ENDS = frozenset([*VERBS, *_ORDERS, ",", ";", ":", "&", "\\\\", r"\quad", r"\forall", r"\exists"])
_ARITHMETIC = frozenset(
    [*ascii_letters, *digits, *"+-/(){}_,.", *GREEK, *commands("frac sqrt log ln exp")]
) - {*"IP", r"\pi"}
_REACH = 60  # factors on each side of a sign
_SIGNS = frozenset([*_BETWEEN, r"\in", "=", "<", ">", r"\le", r"\ge"])
_COUNTS = frozenset("TN")  # capitals that are nearly always numbers
_VALUES = frozenset("VQv")
_USUAL_NORMS = frozenset("FLH")
# Each sighting has one of these, so a paper need only be read where they are.
CLUES = frozenset([*_BETWEEN, NORM, r"\norm", *"|∈‖⊤⟨⪰⪯∇"]) | commands(
    "Vert lVert langle top intercal mathsf in det min max operatorname mathrm nabla begin"
)


class Weight(IntEnum):
    FAINT = 0  # it counts only beside a doubt about another name
    HINT = 1  # it gives way to the claim's own arithmetic, as in 1/A
    SHOWN = 2  # by the way that the name is used
    DECLARED = 3  # by words, or by the space that holds it


class Sighting(NamedTuple):
    name: Factor
    kind: str
    written: Tokens  # what shows it
    weight: Weight = Weight.SHOWN

    def bears_on(self, use: Factor) -> bool:
        """Of a vector x, the entries x_i and x(i) are numbers."""
        if use.letter != self.name.letter:
            return False
        if use.arguments and not self.name.arguments:
            return False
        if self.kind in (NUMBER, SET):
            return _rank(use) == _rank(self.name)
        is_entry = use.below in (["i"], ["j"]) and {"i", "j"}.isdisjoint(self.name.below)
        if self.kind == VECTOR and is_entry:  # x_i beside \|x_t\|
            return False
        return _rank(use) < _rank(self.name) + (1 if self.kind == VECTOR else 2)

    def is_of(self, use: Factor) -> bool:
        r"""Of this very name: \|\epsilon_t\| \le \epsilon has two."""
        return _looks(use) == _looks(self.name)


def _rank(name: Factor) -> int:
    """The number of its indices and arguments."""
    below = [] if is_label(name.below) else name.below
    count = sum(len(split(each, [",", "|"])[0]) for each in (below, name.arguments) if each)
    return count + bool(re.fullmatch(r"[a\d]{2}", outline_of(below))) + ("_" in name.base)


def _looks(name: Factor) -> tuple[object, ...]:
    marks = tuple(each for each in name.above if each in MARKS)
    return name.letter, tuple(name.base), marks, _rank(name), bool(name.arguments)


ByLetter = dict[str, list[Sighting]]


def by_letter(found: Iterable[Sighting]) -> ByLetter:
    """Without those that say what an earlier one does."""
    distinct: dict[tuple[object, ...], Sighting] = {}
    for each in found:
        distinct.setdefault((*_looks(each.name), each.kind, each.weight), each)
    table: ByLetter = {}
    for each in distinct.values():
        table.setdefault(each.name.letter, []).append(each)
    return table


def sightings(tokens: Tokens) -> list[Sighting]:
    found = _within(_with_norms(tokens))
    return [each for each in found if each.name.letter and not each.name.is_gradient]


def _with_norms(tokens: Tokens) -> Tokens:
    r"""||x|| is a norm, and a \nabla with a hat or in bold is one still."""
    for position in reversed([n for n, each in enumerate(tokens) if each == GRADIENT and n > 1]):
        if tokens[position - 2] in WITH_ARGUMENT and tokens[position + 1 : position + 2] == ["}"]:
            tokens = [*tokens[: position - 2], tokens[position], *tokens[position + 2 :]]
    done, bars = list(tokens), "".join(each if each == "|" else " " for each in tokens)
    for found in reversed([*re.finditer(r"\|\|( +)\|\|", bars)]):
        norm = token(NORM, tokens[found.start()].place)
        done[found.start() : found.end()] = [norm, *tokens[found.start(1) : found.end(1)], norm]
    return done


def _within(tokens: Tokens) -> Iterator[Sighting]:
    parts = list(factors(tokens))
    yield from _swapped(parts)
    for position, each in enumerate(parts):
        yield from _at_factor(each, parts[position + 1 : position + 9])
        if each.sign in _SIGNS:
            before = parts[max(position - _REACH, 0) : position]
            yield from _at_sign(before, each, parts[position + 1 : position + _REACH])
        inner = each.inner or (each.base[1:] if each.sign == r"\frac" else [])
        for part in filter(None, (inner, each.below, each.above, each.arguments)):
            yield from () if _says_nothing(part) else _within(part)


def _says_nothing(tokens: Tokens) -> bool:
    """Like most scripts and many fractions. It spares the time of a closer look."""
    return _ARITHMETIC.issuperset(tokens) and sum(map(str.isupper, tokens)) < 4


def _joined(parts: Iterable[Factor]) -> Tokens:
    return [piece for each in parts for piece in each.whole]


def _of(tokens: Tokens, kind: str, written: Tokens) -> Iterator[Sighting]:
    """In the vector Ax, x is one, and A may be a matrix."""
    for each in carriers(tokens):
        yield Sighting(each, MATRIX if kind == MATRIX and each.is_capital else VECTOR, written)
    for term in terms(tokens):
        yield from (
            Sighting(each, MATRIX, written, Weight.HINT) for each in term if _may_be_matrix(each)
        )


def _may_be_matrix(name: Factor) -> bool:
    return name.is_capital and name.letter not in _COUNTS and not is_operator(name.letter)


def _is_transition(name: Factor) -> bool:
    r"""P and T^\pi act on the value function after them."""
    has_policy = r"\pi" in name.above + name.below or name.above in (["*"], [r"\star"])
    return not name.arguments and (name.letter == "P" or (name.letter in ("T", "B") and has_policy))


def _is_adjoint(first: Factor, second: Factor) -> bool:
    """Like A^* A."""
    is_pair = first.letter == second.letter and _may_be_matrix(first)
    return (
        is_pair and first.above in (["*"], [r"\dagger"]) and not (second.above or first.arguments)
    )


def _at_factor(own: Factor, after: list[Factor]) -> Iterator[Sighting]:
    whole = own.whole
    if own.sign == NORM:
        yield from _of(own.inner, VECTOR, whole)
        for each in factors(own.below):
            if _may_be_matrix(each) and (each.above or each.letter not in _USUAL_NORMS):
                yield Sighting(each, MATRIX, whole, Weight.SHOWN if each.above else Weight.HINT)
    elif own.sign == r"\langle":
        sides = split(own.inner, [",", "|"])[0]
        yield from (each for side in sides for each in _of(side, VECTOR, whole) if sides[1:])
    elif _OF_MATRICES.fullmatch(own.letter):
        operand = own.arguments or _joined([] if own.below else after[:1])
        yield from _of(operand, MATRIX, whole if own.arguments else [*whole, *operand])
    elif own.sign in (r"\Pr", r"\mathbb{P}") and not own.below:
        events = [*factors(own.arguments)]
        if len(events) == 1 and events[0].is_capital:
            yield Sighting(events[0], SET, whole, Weight.HINT)
    elif own.is_gradient:
        yield from _of(own.arguments, VECTOR, whole) if is_name(own.arguments) else ()
    elif own.is_bold and not (own.arguments and is_operator(spelled(own.base))):
        is_word = len((word_of(own.sign) or ("", ""))[1]) > 1
        is_indicator = "1" in own.base and spelled(own.below) not in ("", *"dkmnpKNS")
        if not (is_word or is_indicator or has(own.below, VERBS)):
            yield Sighting(own, MATRIX if own.is_capital else VECTOR, whole)
    elif own.letter == r"\mathrm{diag}":
        yield Sighting(own, MATRIX, whole)
    elif _IDENTITY.fullmatch(spelled(whole)):
        yield Sighting(own, MATRIX, whole, Weight.HINT)
    if after and after[0].letter in _VALUES:
        for each in filter(_is_transition, carriers(whole)):
            yield Sighting(each, MATRIX, _joined([own, after[0]]), Weight.HINT)
    if after and _is_adjoint(own, after[0]):
        yield Sighting(own, MATRIX, _joined([own, after[0]]), Weight.HINT)
    if after and after[0].sign == NORM:
        yield Sighting(own, NUMBER, [*whole, *after[0].whole], Weight.HINT)
    if own.is_transposed:
        matrices = [*takewhile(lambda each: each.is_capital, after)]
        right = [each for each in after[: len(matrices) + 1] if each.letter or each.inner]
        written = _joined([own, *right])
        for each in (own, *right):
            kind = MATRIX if each in matrices[: len(right) - 1] else VECTOR
            yield from _of(each.inner or each.whole, kind, written)
    elif own.above in (["T"], ["-", "1"]) and not has_numeral(own.inner):
        names = [each for each in factors(own.inner or whole) if each.sign not in "+-"]
        is_followed = own.above == ["T"] and any(each.letter or each.inner for each in after[:1])
        if all(map(_may_be_matrix, names)):
            yield from (Sighting(each, MATRIX, whole, Weight.HINT) for each in names)
        elif is_followed:
            written = _joined([own, after[0]])
            yield from (Sighting(each, VECTOR, written, Weight.HINT) for each in carriers(whole))


def _swapped(parts: list[Factor]) -> Iterator[Sighting]:
    """Of numbers, nobody writes both AB and BA."""
    seen: dict[tuple[str, ...], list[Factor]] = {}
    for side in split(_joined(parts), _ENDS)[0] if sum(map(_may_be_matrix, parts)) > 3 else ():
        for term in terms(side):
            if all(map(_may_be_matrix, term)):
                other = seen.setdefault(tuple(sorted(spelled(each.whole) for each in term)), term)
                if other != term:
                    written = _joined(parts)
                    yield from (Sighting(each, MATRIX, written, Weight.HINT) for each in term)


def _at_sign(before: list[Factor], sign: Factor, after: list[Factor]) -> Iterator[Sighting]:
    def is_inside(each: Factor) -> bool:
        return each.sign not in _ENDS and not each.sign.startswith(r"\text{")

    left, right = [*takewhile(is_inside, before[::-1])][::-1], [*takewhile(is_inside, after)]
    if not (left and right):
        return
    written = _joined([*left, sign, *right])
    if sign.sign in _ORDERS:
        yield from (each for side in (left, right) for each in _of(_joined(side), MATRIX, written))
    elif sign.sign in _BETWEEN:
        # In X > t \cap Y < s, the sign joins two relations.
        kind, is_alone = _BETWEEN[sign.sign], VERBS.isdisjoint(e.sign for e in [*before, *after])
        for each in (left[-1], right[0]):
            if kind != SET or each.is_capital:
                yield Sighting(each, kind, written, Weight.SHOWN if is_alone else Weight.HINT)
    elif sign.sign == r"\in":
        if len(right) == 1 and right[0].is_capital and not _SPACES.fullmatch(right[0].sign):
            yield Sighting(right[0], SET, written)
        if kind := _kind_of_members(right[0]):
            for each in _listed(before):
                yield Sighting(each, kind, written, Weight.DECLARED)
            yield from (Sighting(each, NUMBER, written) for each in factors(right[0].above))
    elif sign.sign == "=" and len(left) == 1 and (kind := _kind_of_value(right)):
        yield Sighting(left[0], kind, written)
    elif left[0].sign == NORM and len(left) == len(right) == 1:
        yield Sighting(right[0], NUMBER, written, Weight.HINT)
    elif len(left) == 1 and _is_numeral(right, left[0], sign):
        yield from (Sighting(each, NUMBER, written) for each in _listed(before))
    elif len(right) == 1 and _is_numeral(left, right[0], sign):
        yield Sighting(right[0], NUMBER, written)


def _is_numeral(side: list[Factor], other: Factor, sign: Factor) -> bool:
    r"""P > 0 may be said of a matrix, and x \ge 0 of a vector."""
    is_zero = [each.sign for each in side] == ["0"]
    if is_zero and (other.is_capital or sign.sign not in "<>"):
        return False
    return all(is_digit(each.sign) or each.sign in "./" for each in side)


def _listed(before: list[Factor]) -> Iterator[Factor]:
    r"""The x and y that end in x, y \in."""
    signs = ["", "", *[each.sign for each in before]]
    for position in range(len(before) - 1, -1, -2):
        previous = signs[position + 1]
        if previous and previous not in _ENDS and not previous.startswith(r"\text{"):
            return
        if previous in VERBS and position < len(before) - 1:  # the x of 0 < x, y \in S
            return
        yield before[position]
        if previous != ",":
            return


def _kind_of_members(space: Factor) -> str:
    base = spelled(space.base)
    if base in (r"\mathbb{C}", r"\mathbf{C}"):
        return COMPLEX
    has_dimension = space.above and not is_label(space.above) and not has(space.above, VERBS)
    if has_dimension and space.above != ["1"] and _SPACES.fullmatch(base):
        return MATRIX if r"\times" in space.above or "{S}" in base else VECTOR
    if base == r"\Delta":  # the simplex
        return VECTOR
    is_interval = space.sign in "([" and not has_dimension
    return NUMBER if is_interval or _LINE.fullmatch(base) else ""


def _kind_of_value(side: list[Factor]) -> str:
    if TABLE in (each.sign for each in side[-1:]):
        return MATRIX
    if len(side) == 1 and side[0].sign in (r"\{", "(") and has(side[0].inner, [",", ":"]):
        return SET if side[0].sign == r"\{" else VECTOR
    for each in carriers(_joined(side)):
        if each.is_transposed or each.is_gradient:
            return MATRIX if each.is_transposed else VECTOR
    return ""
