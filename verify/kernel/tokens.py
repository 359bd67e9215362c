"""Splits an expression into tokens, and gives Unicode mathematics its ASCII spelling."""

import re
import unicodedata

from .errors import Malformed, TooLarge
from .limits import MAX_EXPRESSION_CHARACTERS, MAX_LITERAL_DIGITS
from .memo import remembered

_SPELLINGS = {
    **dict.fromkeys(["≤", "⩽", "≦"], "<="),
    **dict.fromkeys(["≥", "⩾", "≧"], ">="),
    **dict.fromkeys(["−", "–", "‐", "‑"], "-"),
    **dict.fromkeys(["·", "×", "⋅", "∙", "∗"], "*"),
    **dict.fromkeys(["÷", "∕", "⁄"], "/"),
    "**": "^",
    "==": "=",
    "≠": "!=",
    **dict.fromkeys(["∈", "∊"], "in"),
}
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂ"
_LOWERED = "₀₁₂₃₄₅₆₇₈₉ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"
_VULGAR = "¼½¾⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
_TOKEN = re.compile(
    rf"""[\s\u200b\ufeff]*+ (?: \Z
    | (?P<plain>[-+/^(),]|\*(?!\*)|[<>]=?)
    | (?P<vulgar>[{_VULGAR}]|[0-9]+⁄[0-9]+(?![0-9.eE]))
    | (?P<number>(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)
    | (?P<raised>[{_RAISED}]+)
    | (?P<name>[^\W\d{_RAISED}{_VULGAR}][^\W{_RAISED}{_VULGAR}]*|∆)
    | (?P<symbol>\*\*|\.\.+|[<>=!]=|.) )""",
    re.VERBOSE,
)
# Script, bold and double-struck letters are left out: a paper may use 𝒜 and A for two things.
_PLAIN_LETTER = re.compile(r"MATHEMATICAL ITALIC|FULLWIDTH|GREEK|MICRO|INCREMENT|PLANCK CONSTANT$")
# Raised letters side by side are no name, and x²^3 is not x^(2^3).
_JUXTAPOSED = re.compile(r"[A-Za-z]\w|\w[A-Za-z]")
_ANOTHER_POWER = re.compile(rf"[\s\u200b\ufeff]*(\^|\*\*|[{_RAISED}])")
_GREEK = re.compile(r"GREEK (SMALL|CAPITAL) LETTER ([A-Z]+)")
_NAME_HINT = "a product needs *, and a name takes plain letters or one Greek letter"
_LETTER_NAMES = {"epsilon": "eps", "lamda": "lambda", "Lamda": "Lambda"}


class Token:
    __slots__ = ("column", "kind", "text")

    def __init__(self, kind: str, text: str, column: int) -> None:
        self.kind = kind  # number, name, symbol or end
        self.text, self.column = text, column


def malformed(text: str, column: int, cause: str) -> Malformed:
    start = max(0, column - 40)
    excerpt = f"{'...' * (start > 0)}{text[start : start + 80]}{'...' * (len(text) > start + 80)}"
    return Malformed(f"column {column} of {excerpt!r}: {cause}")


def tokenize(text: str) -> list[Token]:
    if len(text) > MAX_EXPRESSION_CHARACTERS:
        raise TooLarge(
            f"an expression is longer than the limit of {MAX_EXPRESSION_CHARACTERS:,} characters"
        )
    tokens = []
    for match in _TOKEN.finditer(text):
        if (kind := match.lastgroup) is None:
            break
        found, column = match[kind], match.start(kind) + 1
        if kind == "plain":
            tokens.append(Token("symbol", found, column))
        elif kind == "name":
            if not (found.isascii() or (found := ascii_name(found)).isascii()):
                raise malformed(text, column, f"{match[kind]} is not a name; {_NAME_HINT}")
            tokens.append(Token(kind, found, column))
        elif kind == "number":
            tokens.append(Token(kind, literal(found.replace("−", "-")), column))
        elif kind == "symbol":
            tokens.append(Token(kind, _SPELLINGS.get(found, found), column))
        else:
            plain = unicodedata.normalize("NFKC", found).replace("⁄", "/")
            unclear = _JUXTAPOSED.search(plain) or _ANOTHER_POWER.match(text, match.end())
            if kind == "raised" and unclear:
                raise malformed(text, column, f"the exponent {found} is unclear; write ^(...)")
            inner = tokenize(f"^({plain})" if kind == "raised" else f"({plain})")
            tokens += [Token(token.kind, token.text, column) for token in inner[:-1]]
    return [*tokens, Token("end", "", len(text) + 1)]


def ascii_name(name: str) -> str:
    """δ is delta, x₁ is x1, and pᵢ is p_i. A name with no sure spelling is returned as it is."""
    if name.isascii():
        return name
    stem = name.rstrip(_LOWERED)
    index = unicodedata.normalize("NFKC", name[len(stem) :])
    index = index if index.isdigit() or not index else f"_{index}"
    stem = re.sub(r"^ℓ(?![A-Za-z])", "ell", stem)
    known = all(each.isascii() or _PLAIN_LETTER.match(unicodedata.name(each, "")) for each in stem)
    if not stem or not known or stem[0] in "ϖ𝜛":  # NFKC would turn the last two into π
        return name
    plain = unicodedata.normalize("NFKC", stem.replace("∆", "Δ"))
    greek = _GREEK.fullmatch(unicodedata.name(plain[0], ""))
    # Letters after a Greek one are refused: δT is a product to its author, not a name.
    if greek is None or plain[1:2].isalpha():
        return plain + index
    letter = greek[2].lower() if greek[1] == "SMALL" else greek[2].title()
    return _LETTER_NAMES.get(letter, letter) + plain[1:] + index


@remembered
def literal(text: str) -> str:
    digits, _, exponent = text.lower().partition("e")
    if len(exponent) > 8 or len(digits) + abs(int(exponent or 0)) > MAX_LITERAL_DIGITS:
        raise TooLarge(f"a number has more than the limit of {MAX_LITERAL_DIGITS:,} digits")
    return text
