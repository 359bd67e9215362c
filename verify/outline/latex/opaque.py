"""What is known of an expectation, a probability or a norm, which is read as one name."""

import re
from collections.abc import Mapping

from .names import HOLE, Key
from .symbols import GREEK
from .tokens import spelled

# With a subscript and no event, \mathbb{P}_h(V) may be a mean.
_PROBABILITY = re.compile(
    r"(\\Pr|\\mathbb\{1\})[^^].*|\\mathbb\{P\}(\(|\[|\\\{|_[^^]*([=<>]|\\le|\\ge|\\in)).*"
)
_SIZES = (r"\|", "|")
_OPERATORS = re.compile(r"\\Pr|\\langle|\\?\||\\math\w+\{([EPV]|[Vv]ar|[Cc]ov)\}")
_KNOWN_FUNCTIONS = re.compile(r"\\(sin|cos|tan|sinh|cosh|tanh|arctan|gcd)")


def known_ranges(keys: Mapping[str, Key]) -> list[str]:
    """As hypotheses, so that no counterexample has a negative norm."""
    found = []
    for name, key in keys.items():
        indices = ", ".join(f"i{n}_" for n in range(key.count(HOLE)))
        start, value = (f"for {indices}: ", f"{name}({indices})") if indices else ("", name)
        if key[0] in _SIZES:
            found.append(f"{start}{value} >= 0")
        elif _PROBABILITY.fullmatch(spelled(key)) and key[-1] in (")", "]", r"\}"):
            found.append(f"{start}0 <= {value} <= 1")
    return found


def related(keys: Mapping[str, Key]) -> str:
    r"""A quantity that may not be free to take any value, such as \|x + y\| beside \|x\|, \|y\|."""
    parts = {
        key: _letters(key) for key in keys.values() if _OPERATORS.fullmatch(key[0]) and key[1:]
    }
    numbers = {spelled(key) for key in keys.values()}
    for key, own in parts.items():
        others = [letters for other, letters in parts.items() if other != key]
        if own and not own.difference(numbers, *others):
            return spelled(key)
    return next((spelled(key) for key in keys.values() if _KNOWN_FUNCTIONS.fullmatch(key[0])), "")


def _letters(key: Key) -> set[str]:
    """The names inside it, each with its subscript and its marks."""
    letter = "|".join(map(re.escape, sorted(GREEK, key=len, reverse=True)))
    scripts = r"(?:_\{[^{}]*\})?(?:\^\{(?:\*|\\star|\\prime)\})?"
    name = rf"(?:{letter}|\\math\w+\{{\w+\}}|[A-Za-z]){scripts}"
    inside = re.sub(r"^_\{[^{}]*\}", "", spelled(key[1:]))
    return {each for each in re.findall(rf"({name})|\\[A-Za-z]+", inside) if each}
