"""Why a counterexample may be none: the reading says less than the author does."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from ...kernel.errors import KernelError
from ...kernel.parser import parse_chain
from ...kernel.terms import Relation
from .names import TAKEN, Key, Names, plain_name
from .opaque import RELATION, shown
from .symbols import GREEK, is_letter, is_operator, word_of
from .tokens import spelled

_OPERATORS = re.compile(
    r"[EP]|\\Pr|\\langle|\\?\||\\det|\\mathbf|\\mathbb"
    r"|\\math\w+\{([EPVI]|[Vv]ar|[Cc]ov|KL|TV|[Tt]r|Prob)\}"
)
_KNOWN_FUNCTIONS = re.compile(
    r"\\((arc)?(sin|cos|tan)h?|gcd|binom|sup|inf|sum|prod|max|min)(?![a-z]).*|.*!"
    r"|[(\[].*"
    r"|\\math\w+\{(sgn|sign|erfc?|(arc?)?(sin|cos|tan)h?|clip|[Rr]e[Ll][Uu]|logit|sigmoid)\}.+"
    r"|\\(Gamma|zeta)\(.*|(\\Phi|\\math\w+\{[EP]\})[(\[][^A-Za-z]*"
)


def doubt_of(keys: Mapping[str, Key], names: Names, given: Sequence[str]) -> str:
    """Why no counterexample counts, if none does. `given` has the hypotheses."""
    sizes = [each for each in names.size_names() if each in keys]
    if sizes := [each for each in sizes if not _is_any_set(each, keys, names)]:
        return (
            f"a range is read as any {sizes[0]} members, with values of their own; give its ends, "
            r"as in read = { '\sum_i' = '\sum_{i=1}^n' }"
        )
    for subject, membership in names.dropped.items():
        if subject in keys:
            return f"{membership} is not used; assume what follows from it"
    found = [keys[each] for each in names.apart if each in keys and _is_tied(each, keys, names)]
    found += [*_related(keys), *_tied(keys, _equations(given, names)), *_powers(keys, names)]
    free = "is read as a free name, and may not be; assume what is known of it"
    return f"{shown(found[0])} {free}" if found else ""


def connected(keys: Mapping[str, Key], own: str, shared: Sequence[str]) -> dict[str, Key]:
    """Those that a claim has, or that formulas of the context tie to it by a common letter."""

    def letters(text: str) -> set[str]:
        words = {*re.findall(r"[A-Za-z]\w*", text)} - TAKEN
        return words.union(*[_stems(keys.get(each, ())) for each in words])

    found, waiting = letters(own), [*map(letters, shared)]
    while near := [each for each in waiting if each & found]:
        waiting = [each for each in waiting if not each & found]
        found = found.union(*near)
    return {name: key for name, key in keys.items() if name in found}


def _stems(key: Key) -> set[str]:
    """Its letters and words, whatever their font."""
    words = (word_of(each) for each in key if not is_operator(each))
    return {plain_name([e]) for e in key if is_letter(e)} | {each[1] for each in words if each}


def _is_any_set(size: str, keys: Mapping[str, Key], names: Names) -> bool:
    r"""Like \mathcal{A}, if no other name has an A. What \sum_i ranges over is in the prose."""
    key = keys[size]
    others = [_stems(other) for name, other in keys.items() if name != size]
    return len(key) == 3 and key[0] == "|" and all(map(_stems(key).isdisjoint, others))


def _is_tied(name: str, keys: Mapping[str, Key], names: Names) -> bool:
    r"""Under a sum over a set, x_a is free unless there is another x, such as x_b or \max_a x_a."""
    own, is_member = _stems(_head(keys[name])), all("." in each for each in names.apart[name])
    others = [_stems(key) for other, key in keys.items() if other != name]
    return not (is_member and own and all(map(own.isdisjoint, others)))


def _powers(keys: Mapping[str, Key], names: Names) -> Iterator[Key]:
    """If x_i^p is a power after all, it depends on p."""
    guessed = {f"{head}^{{({label})}}" for head, label in names.labels}
    for key in keys.values():
        if spelled(key) in guessed and _stems(key[key.index("^") :]) & keys.keys():
            yield key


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
        len(key[0]) > 1 or "[" in key or key[0] == "|" or re.search(RELATION, spelled(key))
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
