"""What some tokens look like, before anything is known of their names."""

import re
from collections.abc import Sequence
from functools import lru_cache

from .symbols import ACCENTS, BOLD, FONTS, MARKS, NAMED, is_letter, word_of
from .tokens import Tokens, closing_of, has, outermost, split, token

WITH_ARGUMENT = frozenset([*ACCENTS, *FONTS, *BOLD])
_SIGNS = frozenset([*MARKS, "+", "-", r"\infty", r"\emptyset", r"\varnothing", r"\sharp"])


@lru_cache(maxsize=4096)
def starts_name(each: str) -> bool:
    is_word = bool(word_of(each)) or each.startswith((r"\boldsymbol{", r"\vec{"))
    return is_letter(each) or is_word or each in WITH_ARGUMENT or each in NAMED


def outline_of(tokens: Sequence[str]) -> str:
    """With an a for each letter."""
    return "".join("a" if is_letter(each) else each for each in tokens)


def is_label(script: Tokens) -> bool:
    r"""Like *, + or \max: no number."""
    is_word = len(script) == 1 and bool(word_of(script[0]) or script[0] in (r"\min", r"\max"))
    return bool(script) and (
        _SIGNS.issuperset(script) or is_word or script[0].startswith(r"\text{")
    )


def is_like_index(power: Tokens) -> bool:
    """As in x^k, x^{k+1} and x^0, which many papers write for iterates."""
    return is_name(power) or bool(re.fullmatch(r"a([-+]\d+)?|[01]", outline_of(power)))


def is_name(tokens: Tokens) -> bool:
    """With its scripts, but without a power."""
    if not tokens or not starts_name(tokens[0]):
        return False
    position = closing_of(tokens, 1) + 1 if tokens[0] in WITH_ARGUMENT and tokens[1:] else 1
    while tokens[position : position + 2] in (["_", "{"], ["^", "{"]):
        end = closing_of(tokens, position + 1)
        script = tokens[position + 2 : end]
        if tokens[position] == "^" and not (is_label(script) or script[:1] == ["("]):
            return False
        position = end + 1
    return position == len(tokens)


def is_single(inner: Tokens) -> bool:
    """One name or one number, which nobody brackets in a product."""
    return is_name(inner) or bool(re.fullmatch(r"[\d.]+", "".join(inner)))


def is_value(inner: Tokens) -> bool:
    """Like g(x) or g(h(x))."""
    start = next((n for n, each in outermost(inner) if each == "("), 0)
    if not is_name(inner[:start]) or closing_of(inner, start) < len(inner) - 1:
        return False
    argument = inner[start + 1 : -1]
    return is_single(argument) or is_list(argument) or is_value(argument)


def is_list(inner: Tokens) -> bool:
    """Like (s, a) or (a | s): arguments, and no factor."""
    has_bar = any(len(split(inner, [bar])[1]) % 2 for bar in ("|", r"\|"))
    return has_bar or inner == [r"\cdot"] or has(inner, [",", ";"])


def is_compound(inner: Tokens) -> bool:
    """Whether a factor like this one needs its brackets."""
    return has(inner, ["+", "-", "/", r"\frac", r"\vee", r"\wedge", r"\sum", r"\log", r"\ln"])


def occurs(name: Tokens, inner: Tokens) -> bool:
    """As a number, and not as part of another name."""
    for start in range(len(inner)):
        after = inner[start + len(name) : start + len(name) + 3]
        is_longer = after[:1] in (["_"], ["("]) or (after[:1] == ["^"] and after[-1] in MARKS)
        is_inside = start > 1 and inner[start - 1] == "{" and inner[start - 2] in ("_", *ACCENTS)
        if inner[start : start + len(name)] == name and not is_longer and not is_inside:
            return True
    return False


def integer_set(tokens: Tokens) -> tuple[Tokens, Tokens] | None:
    r"""The ends of [n], of [1 \dots n], of \{1, \dots, n\} or of 1, 2, \dots, n."""
    if (
        tokens[:1] == ["["]
        and closing_of(tokens, 0) == len(tokens) - 1
        and not has(tokens[1:-1], [",", ":"])
    ):
        ends = split(tokens[1:-1], [r"\dots"])[0]
        return (ends[0], ends[1]) if len(ends) == 2 else ([token("1")], tokens[1:-1])
    is_braced = tokens[:1] == [r"\{"] and closing_of(tokens, 0) == len(tokens) - 1
    listed = split(tokens[1:-1] if is_braced else tokens, [","])[0]
    if len(listed) >= 3 and listed[-2] in ([r"\dots"], ["."] * 3):
        first = ["".join(each) for each in listed[:-2]]
        counts = re.fullmatch(r"[0-9]{1,9}", first[0]) and first[1:] == [str(int(first[0]) + 1)]
        if len(first) == 1 or counts:
            return listed[0], listed[-1]
    return None
