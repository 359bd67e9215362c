"""What is known of an expectation, a probability or a norm, which is read as one name.

A proof for all values of the name is a proof. A counterexample may give it an impossible one.
"""

import re
from collections.abc import Mapping

from ..origin import Limit
from .names import HOLE, Key, Names
from .tokens import spelled

RELATION = r"([=<>]|\\(le|ge|ne|in|notin|cup|cap)(?![a-z]))"
# With no event, \mathbb{P}_h(W), \mathbb{P}(V) and \mathbb{P}(f) may be means.
_PROBABILITY = re.compile(
    rf"(\\Pr|\\mathbb\{{1\}})[^^].*|\\math\w+\{{Pr(ob)?\}}[^^].*{RELATION}.*"
    rf"|\\mathbb\{{P\}}((\(|\[|\\\{{)((?![fghuvw][)\](_^])[^VQW+-]*|.*{RELATION}.*)|_[^^]*{RELATION}.*)"
)
_SIZES = (r"\|", "|")
_INDICATOR = re.compile(rf"\\math\w+\{{[1I]\}}.+|I[(\[\\_].*{RELATION}.*")
_UNIT = re.compile(
    rf"(P|\\math\w+\{{(P|Prob)\}}).*{RELATION}.*|P[(\[][A-Z].*|\\mathbb\{{P\}}_[^VQ]*|(E|\\math\w+\{{E\}})[(\[]\\math\w+\{{[1I]\}}.*"
)
_UNSIGNED = re.compile(
    r"(\\math\w+\{([Vv]ar|V|KL|TV)\}|D_\{\\math\w+\{(KL|TV)\}\}).+|.\^\{\+\}"
    r"|(E|\\math\w+\{E\}).*(\^\{[24]\}|\\\||\|.*\||e\^|\\exp|\\sqrt|\\max).*"
)


def known_ranges(keys: Mapping[str, Key], names: Names) -> list[str]:
    """As hypotheses, so that no counterexample has a negative norm."""
    found = [each for each, size in names.known.items() if size in keys]
    found = [each for each in found if each[-4:] != ">= 0" or f"{each[:-1]}1" not in found]
    for name, key in keys.items():
        indices = ", ".join(names.indices_of(name))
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
        text = shown(key)
        if _INDICATOR.fullmatch(text) or _UNIT.fullmatch(text):
            found[name] = Limit(text, bool(_INDICATOR.fullmatch(text)), 1)
        elif _UNSIGNED.fullmatch(text) or _is_square(key):
            found[name] = Limit(text, is_whole=False)
    return found


def _is_square(key: Key) -> bool:
    r"""Like \langle x, x \rangle or x^\top A x."""
    ends = re.fullmatch(r"\\langle ?(.+),\1\\rangle.*|(.+)\^\{(\\top|T)\}.*\2", spelled(key))
    return bool(ends)


def shown(key: Key) -> str:
    return spelled([r"\cdot" if each == HOLE else each for each in key])
