"""Unicode in a formula, as the LaTeX that looks the same."""

import re
import unicodedata
from itertools import groupby

from .tokens import Token, Tokens, braced, token, tokenize

_UNICODE = {
    **dict.fromkeys("≤⩽≦", r"\le"),
    **dict.fromkeys("≥⩾≧", r"\ge"),
    **dict.fromkeys("−–‐‑", "-"),
    **dict.fromkeys("·⋅∙", r"\cdot"),
    **dict.fromkeys("\u200b\ufeff\u2061\u2062", ""),
    "ε": r"\varepsilon",
    "ϵ": r"\epsilon",
    "φ": r"\varphi",
    "ϕ": r"\phi",
    "µ": r"\mu",
    "∆": r"\Delta",
    "∗": "*",
    "≔": "=",
    "∨": r"\vee",
    "∧": r"\wedge",
    "‖": r"\|",
    "’": "'",
    "⌊": r"\lfloor",
    "⌋": r"\rfloor",
    "⌈": r"\lceil",
    "⌉": r"\rceil",
    "′": "'",
    "√": "√",
    "½": r"\frac12",
    "¼": r"\frac14",
    "¾": r"\frac34",
    "⅓": r"\frac13",
    "⅔": r"\frac23",
}
_COMBINING = {"\u0302": r"\hat", "\u0303": r"\tilde", "\u0304": r"\bar", "\u0305": r"\bar"}
_SCRIPTS = {"<super>": "^", "<sub>": "_"}


def without_unicode(tokens: Tokens) -> Tokens:
    def script(each: str) -> str:
        tag = unicodedata.decomposition(each).partition(" ")[0] if len(each) == 1 else ""
        return _SCRIPTS.get(tag, "")

    if "".join(tokens).isascii():
        return tokens
    done = Tokens()
    for mark, run in groupby(tokens, script):
        found = list(run)
        if mark:
            plain = [token(unicodedata.normalize("NFKC", each), each.place) for each in found]
            done += [token(mark, found[0].place), *braced(without_unicode(plain), found[0])]
        else:
            for each in found:
                if each in _COMBINING and done:
                    done[-1:] = [token(_COMBINING[each], each.place), *braced(done[-1:], each)]
                else:
                    done += [each] if each.isascii() else _ascii(each)
    return done


def _ascii(character: Token) -> Tokens:
    from pylatexenc.latexencode import unicode_to_latex

    plain = str(character)
    if len(plain) == 1 and unicodedata.name(plain, "").startswith("MATHEMATICAL ITALIC"):
        plain = chr(int(unicodedata.decomposition(plain).split()[1], 16))
    letter, *marks = list(unicodedata.normalize("NFD", plain))
    if letter.isalpha() and len(marks) == 1 and marks[0] in _COMBINING:
        return without_unicode([token(each, character.place) for each in (letter, *marks)])
    latex = _UNICODE.get(plain)
    if latex is None:
        latex = unicode_to_latex(plain, non_ascii_only=True, unknown_char_warning=False)
        found = re.fullmatch(r"\\ensuremath\{(.*)\}|\{?\\text(times|div)\}?", latex)
        latex = (found[1] or f"\\{found[2]}") if found else plain
    return [token(each, character.place) for each in tokenize(latex)]
