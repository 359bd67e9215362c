"""What is known of an expectation, a probability or a norm, which is read as one name.

A proof for all values of the name is a proof. A counterexample may give it an impossible one.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from ...kernel.errors import KernelError
from ...kernel.parser import parse_chain
from ...kernel.terms import Relation
from ..origin import Limit
from .names import HOLE, Key, Names, plain_name
from .symbols import GREEK, is_letter
from .tokens import spelled

_RELATION = r"([=<>]|\\(le|ge|ne|in|notin|cup|cap)(?![a-z]))"
# With no event, \mathbb{P}_h(W) and \mathbb{P}(V) may be means.
_PROBABILITY = re.compile(
    rf"(\\Pr|\\mathbb\{{1\}})[^^].*"
    rf"|\\mathbb\{{P\}}((\(|\[|\\\{{)([^VQ]*|.*{_RELATION}.*)|_[^^]*{_RELATION}.*)"
)
_SIZES = (r"\|", "|")
_OPERATORS = re.compile(
    r"[EP]|\\Pr|\\langle|\\?\||\\det|\\mathbf|\\mathbb"
    r"|\\math\w+\{([EPVI]|[Vv]ar|[Cc]ov|KL|TV|[Tt]r|Prob)\}"
)
_KNOWN_FUNCTIONS = re.compile(
    r"\\((arc)?(sin|cos|tan)h?|gcd|binom|sup|inf|sum|prod|max|min)(?![a-z]).*|.*!"
    r"|\\math\w+\{(sgn|sign|erfc?|(arc?)?(sin|cos|tan)h?|clip|[Rr]e[Ll][Uu]|logit|sigmoid)\}.+"
    r"|\\(Gamma|zeta)\(.*|(\\Phi|\\math\w+\{[EP]\})[(\[][^A-Za-z]*"
)
_INDICATOR = re.compile(rf"\\math\w+\{{[1I]\}}.+|I[(\[\\_].*{_RELATION}.*")
_UNIT = re.compile(
    rf"(P|\\math\w+\{{(P|Prob)\}}).*{_RELATION}.*|P[(\[][A-Z].*|\\mathbb\{{P\}}_[^VQ]*|(E|\\math\w+\{{E\}})[(\[]\\math\w+\{{[1I]\}}.*"
)
_UNSIGNED = re.compile(
    r"(\\math\w+\{([Vv]ar|V|KL|TV)\}|D_\{\\math\w+\{(KL|TV)\}\}).+|.\^\{\+\}"
    r"|(E|\\math\w+\{E\}).*(\^\{[24]\}|\\\||\|.*\||e\^|\\exp|\\sqrt|\\max).*"
)


def known_ranges(keys: Mapping[str, Key], names: Names) -> list[str]:
    """As hypotheses, so that no counterexample has a negative norm."""
    found = [each for each, size in names.known.items() if size in keys]
    for name, key in keys.items():
        indices = ", ".join(f"i{n}_" for n in range(names.arity(name)))
        start, value = (f"for {indices}: ", f"{name}({indices})") if indices else ("", name)
        if key[0] in _SIZES and name not in names.known.values():
            found.append(f"{start}{value} >= 0")
        elif _PROBABILITY.fullmatch(spelled(key)) and key[-1] in (")", "]", r"\}"):
            found.append(f"{start}0 <= {value} <= 1")
    return found


def is_number(key: Key) -> bool:
    """Whatever it holds."""
    return key[0] in (*_SIZES, r"\langle") or bool(_PROBABILITY.fullmatch(spelled(key)))


def limits(keys: Mapping[str, Key]) -> dict[str, Limit]:
    found = {}
    for name, key in keys.items():
        text = _shown(key)
        if _INDICATOR.fullmatch(text) or _UNIT.fullmatch(text):
            found[name] = Limit(text, bool(_INDICATOR.fullmatch(text)), 1)
        elif _UNSIGNED.fullmatch(text) or _is_square(key):
            found[name] = Limit(text, is_whole=False)
    return found


def _is_square(key: Key) -> bool:
    r"""Like \langle x, x \rangle or x^\top A x."""
    ends = re.fullmatch(r"\\langle ?(.+),\1\\rangle.*|(.+)\^\{(\\top|T)\}.*\2", spelled(key))
    return bool(ends)


def _shown(key: Key) -> str:
    return spelled([r"\cdot" if each == HOLE else each for each in key])


def doubt_of(keys: Mapping[str, Key], names: Names, given: Sequence[str]) -> str:
    """Why no counterexample counts, if none does. `given` has the hypotheses."""
    if sizes := [each for each in names.size_names() if each in keys]:
        return (
            f"a range is read as any {sizes[0]} members, with values of their own; give its ends, "
            r"as in read = { '\sum_i' = '\sum_{i=1}^n' }"
        )
    for subject, membership in names.dropped.items():
        if subject in keys:
            return f"{membership} is not used; assume what follows from it"
    found = [*[keys[each] for each in names.apart if each in keys], *_related(keys)]
    found += _tied(keys, _equations(given, names))
    free = "is read as a free name, and may not be; assume what is known of it"
    return f"{_shown(found[0])} {free}" if found else ""


def _related(keys: Mapping[str, Key]) -> Iterator[Key]:
    r"""Quantities that may not be free to take any value, such as \|x + y\| beside \|x\|, \|y\|."""
    parts = {key: _letters(key) for key in keys.values() if _is_operation(key)}
    numbers = {spelled(key) for key in keys.values()}
    numbers |= {spelled(_head(key)) for key in keys.values() if key not in parts}  # x of x_i
    for key, own in parts.items():
        others = [letters for other, letters in parts.items() if other != key]
        if own and not own.difference(numbers, *others):
            yield key
    for key in keys.values():
        is_part = key[1:] in (("^", "{", "+", "}"), ("^", "{", "-", "}")) and key[0] in numbers
        is_square = "^{2}(" in spelled(key) and spelled(key).replace("^{2}(", "(", 1) in numbers
        if is_part or is_square or _KNOWN_FUNCTIONS.fullmatch(spelled(key)):
            yield key


def _is_operation(key: Key) -> bool:
    if {r"\top", r"\intercal"} & {*key} or "^ { T }" in " ".join(key[:-1]):
        return True
    has_operand = (
        len(key[0]) > 1 or "[" in key or key[0] == "|" or re.search(_RELATION, spelled(key))
    )
    return bool(_OPERATORS.fullmatch(key[0]) and key[1:] and has_operand)


def _letters(key: Key) -> set[str]:
    """The names inside it, each with its subscript and its marks."""
    letter = "|".join(map(re.escape, sorted(GREEK, key=len, reverse=True)))
    scripts = r"(?:_\{[^{}]*\})?(?:\^\{(?:\*|\\star|\\prime)\})?"
    name = rf"(?:{letter}|\\math\w+\{{\w+\}}|[A-Za-z]){scripts}"
    inside = spelled(key[1:] if _OPERATORS.fullmatch(key[0]) else key).replace("^{T}", "")
    inside = re.sub(r"^(_\{[^{}]*\}|\{1\})", "", inside)
    return {each for each in re.findall(rf"({name})|\\[A-Za-z]+", inside) if each}


def _equations(given: Sequence[str], names: Names) -> Iterator[Relation]:
    for text in given:
        with suppress(KernelError):  # which the plain grammar reports
            links = parse_chain(text, None, names.all_sequences()) if " = " in text else ()
            yield from (each for each in links if each.op == "=" and each.left.op == "variable")


def _tied(keys: Mapping[str, Key], equations: Iterator[Relation]) -> Iterator[Key]:
    r"""\eta_t = 1/t says what \eta_{t+1} is, and x = y that f(x) = f(y)."""

    def inside(key: Key) -> set[str]:
        return {plain_name([each]) for each in key[1:] if is_letter(each)}

    def kin(own: Key) -> list[Key]:
        return [key for key in keys.values() if _head(key) == _head(own) and key != own and key[1:]]

    for equation in equations:
        name = equation.left.name
        if inside(own := keys.get(name, ("",))) & equation.right.variables:
            yield from kin(own)
        yield from (key for key in keys.values() if name in inside(key) and kin(key))


def _head(key: Key) -> Key:
    return key[: next((n for n, each in enumerate(key) if each in "_^(["), len(key))]
