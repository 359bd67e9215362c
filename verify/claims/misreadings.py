"""Text that the grammar reads, but perhaps not as its author meant.

These checks are on a claim as it is typed. A stored certificate means what the grammar says.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import pairwise

from ..errors import InputError
from ..kernel.parser import FUNCTIONS, parse_chain
from ..kernel.terms import ONE, ZERO, Statement, call
from ..kernel.tokens import Token, ascii_name, malformed, tokenize

_OPERATORS = ("+", "-", "*", "/", "^")
# Text in ASCII can be unclear only at a sign after an operator, or at a power that starts with 1/.
_MAY_BE_UNCLEAR = re.compile(r"[-+*/^]\s*[-+]|(?:\^|\*\*)\s*1\s*/")
_PI_AS_VARIABLE = ({call("pi"), ZERO}, {call("pi"), ONE})  # the sides of a relation
_PREFIXES = (*FUNCTIONS, "ln")
_WORD = re.compile(r"\w+")
# The second shape of a Greek letter. A paper that has both shapes means two things by them.
_VARIANT = re.compile(r"(EPSILON|THETA|KAPPA|PHI|RHO|HOOK) SYMBOL|FINAL SIGMA")
_GREEK_NAMES = {ascii_name(chr(code)) for code in range(ord("α"), ord("ω") + 1)} | {"epsilon"}
_LOOKS_LATIN = dict(zip(map(ascii_name, "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧο"), "ABEZHIKMNOPTYXo", strict=True))
_SAME_LETTER = {"epsilon": "eps", "lamda": "lambda", **_LOOKS_LATIN}
_CONSTANTS = {
    "e": "for Euler's number write exp(1)",
    **dict.fromkeys(["PI", "Pi"], "the number is pi"),
    **dict.fromkeys(["inf", "Inf", "infty", "infinity", "oo"], "leave out a bound of infinity"),
}
_LONGEST_PRODUCT = 24  # characters


def refuse_unclear_signs(text: str) -> None:
    """In V* - V and x^+ - y, the mark before the sign belongs to the name."""
    if text.isascii() and not _MAY_BE_UNCLEAR.search(text):
        return
    tokens = tokenize(text)
    for position in range(1, len(tokens) - 2):
        if cause := _unclear(text, *tokens[position - 1 : position + 3]):
            raise malformed(text, tokens[position].column, cause)
    written = "".join(token.text for token in tokens)
    if root := re.search(r"\^(-?1/[0-9]+)", written):
        raise InputError(f"{root[0]} is unclear; write ^({root[1]}) for a root")


def _unclear(text: str, before: Token, mark: Token, sign: Token, after: Token) -> str | None:
    if mark.text not in _OPERATORS or sign.text not in ("+", "-"):
        return None
    spaced_mark, spaced_sign = (text[each.column - 2].isspace() for each in (mark, sign))
    is_negation = (
        sign.text == "-" and after.text not in _OPERATORS and not text[sign.column].isspace()
    )
    match mark.text:
        case "*" | "^" if before.kind == "name" and text[mark.column - 1] in "*∗":
            # x*-1, x**-n and x * -y negate; V*-V and V* -V hardly do.
            tight = not spaced_sign and (after.kind == "number" or mark.text == "^")
            if not (is_negation and (tight or spaced_mark)):
                name = before.text
                return (
                    f"a name cannot end in a star; write {name}_star, or {name}*(-x) for a product"
                )
        case "^" if not is_negation:
            return "the sign after ^ is unclear; a positive part is max(x, 0), and a power x^(-n)"
        case "+" | "-" if not (is_negation and (spaced_sign or not spaced_mark)):
            return "two signs in a row are unclear; for ±, make two claims, or else write a + (-b)"
    return None


def refuse_merged_names(texts: Sequence[str], sequences: Sequence[str]) -> None:
    """Two things that the grammar would take for one. The first text is the claim."""
    whole = " ".join(texts)
    if whole.isascii() and "pi" not in whole:
        return
    spellings: dict[str, dict[bool, str]] = {}
    for word in _WORD.findall(whole):
        if not word[0].isascii() and word[0].isalpha():
            name = tokenize(word)[0].text
            shapes = spellings.setdefault(name, {})
            shapes[bool(_VARIANT.search(unicodedata.name(word[0])))] = word[0]
            if len(shapes) > 1:
                both = " and ".join(shapes.values())
                raise InputError(f"{both} are both read as {name}; use one, or rename the other")
    for relation in (link for text in texts[1:] for link in parse_chain(text, None, sequences)):
        if {relation.left, relation.right} in _PI_AS_VARIABLE:
            raise InputError(f"in {relation}, pi is the number 3.14...; call a variable pi_ or p")


def refuse_doubtful_names(texts: Sequence[str], goal: Statement, declared: Iterable[str]) -> None:
    """Those that may stand for something known, but were read as free variables."""
    names = sorted(goal.variables)
    for first, second in pairwise(sorted(names, key=_spelling)):
        if _spelling(first) == _spelling(second) and not _are_two_letters(first, second, texts):
            raise InputError(
                f"{first} and {second} are read as two names; "
                "spell them alike if they are one, or else rename one"
            )
    free = _free(goal).difference(declared)
    for name in sorted(free):
        if name in _CONSTANTS and not _is_plainly_a_variable(name, goal):
            way_out = f"give it a range with numbers, such as {name} > 0"
            raise InputError(
                f"{name} is read as a variable: {_CONSTANTS[name]}; for a variable, {way_out}"
            )
    for name in sorted(free):
        if cause := _glued(name, goal):
            raise InputError(cause)


def refuse_glued_bases(goal: Statement) -> None:
    """SA^2 may mean S*A^2, which no value of a variable SA covers."""
    for name in sorted(goal.variables):
        if (cause := _glued(name, goal)) and name in _free(goal) & _bases(goal):
            raise InputError(cause)


def _bases(goal: Statement) -> set[str]:
    parts = (part for each in goal.hypotheses + goal.claims for part in each.gap.subterms())
    return {part.args[0].name for part in parts if part.op == "pow"}


def _glued(name: str, goal: Statement) -> str | None:
    product = _as_product(name, goal.variables - {name})
    return product and f"{name} is read as one name; write {product}, or else rename it, as {name}_"


def _spelling(name: str) -> str:
    """The same for x1 and x_1, and for eps, epsilon and varepsilon."""
    stem = re.split("[_0-9]", name)[0]
    letter = stem[3:] if stem.startswith("var") and stem[3:] in _GREEK_NAMES else stem
    return _SAME_LETTER.get(letter, letter) + name[len(stem) :].removeprefix("_")


def _are_two_letters(first: str, second: str, texts: Sequence[str]) -> bool:
    """phi and varphi are, if both are typed as words; and so are x and x_."""
    typed = {word for text in texts for word in _WORD.findall(text)}
    pair = sorted([first, second], key=len)
    return pair[1] == f"{pair[0]}_" or (pair[1] == f"var{pair[0]}" and typed.issuperset(pair))


def _free(goal: Statement) -> frozenset[str]:
    """The names that the author has neither defined nor listed as integers."""
    defined = [left.name for left, op, _ in goal.hypotheses if op == "=" and left.op == "variable"]
    return goal.variables.difference(goal.integers, defined)


def _is_plainly_a_variable(name: str, goal: Statement) -> bool:
    """Nobody assumes e > 0 of Euler's number, or means it by the last of a, b, c, d, e."""
    has_range = any(each.variables == {name} for each in goal.hypotheses)
    return has_range or (name == "e" and goal.variables.issuperset("abcd"))


def _as_product(name: str, others: frozenset[str]) -> str | None:
    """S*A for SA, and T*log(K) for TlogK. beta is no product of b and eta."""
    starts_with_factor = name.startswith((*others, "pi", *_PREFIXES))
    if not starts_with_factor or name.lower() in _GREEK_NAMES or len(name) > _LONGEST_PRODUCT:
        return None
    factors = {each: each for each in [*others, "pi"]}
    factors |= {f + each: f"{f}({each})" for f in _PREFIXES for each in others}
    # By the length of the part of the name that they spell.
    products: dict[int, list[str]] = {0: []}
    for start in range(len(name)):
        for end in range(start + 1, len(name) + 1):
            if start in products and name[start:end] in factors:
                products.setdefault(end, [*products[start], factors[name[start:end]]])
    return "*".join(products.get(len(name), [])) or None
