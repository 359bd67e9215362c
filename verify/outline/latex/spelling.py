r"""One spelling for all that looks the same: no spacing or sizes, and every argument in braces.

A word in a font, such as \mathrm{Reg}, becomes one token, and so do \text{...} and \label{...}.
"""

import re
import unicodedata
from itertools import groupby

from . import symbols
from .shapes import is_name
from .symbols import GAP, ROW, VERBS, is_digit, word_of
from .tokens import (
    CLOSERS,
    OPENERS,
    Token,
    Tokens,
    braced,
    not_read,
    outermost,
    peek,
    spelled,
    split,
    take_argument,
    take_option,
    take_star,
    token,
    tokenize,
    two_readings,
)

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
_ARGUMENTS = {r"\frac": 2, r"\binom": 2, r"\sqrt": 1, **dict.fromkeys(symbols.ACCENTS, 1)}
_COMBINING = {"\u0302": r"\hat", "\u0303": r"\tilde", "\u0304": r"\bar", "\u0305": r"\bar"}
_SCRIPTS = {"<super>": "^", "<sub>": "_"}
_INFIXES = {r"\over": r"\frac", r"\choose": r"\binom"}
_BARS = ("vert", "Vert")
_PROSE = re.compile("and|or|iff?|for|where|when|with|since|by|so|then|else|otherwise|as|thus|hence")
_IN_LAW = re.compile(r"\W*(mathrm|mathcal|text)?\W*([dDLpP]|law|dist)\W*|.*\?.*")


def respelled(tokens: Tokens) -> Tokens:
    return _clean(_without_unicode(tokens))


def _without_unicode(tokens: Tokens) -> Tokens:
    def script(each: str) -> str:
        tag = unicodedata.decomposition(each).partition(" ")[0] if len(each) == 1 else ""
        return _SCRIPTS.get(tag, "")

    done = Tokens()
    for mark, run in groupby(tokens, script):
        found = list(run)
        if mark:
            plain = [token(unicodedata.normalize("NFKC", each), each.place) for each in found]
            done += [token(mark, found[0].place), *braced(_without_unicode(plain), found[0])]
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
        return _without_unicode([token(each, character.place) for each in (letter, *marks)])
    latex = _UNICODE.get(plain)
    if latex is None:
        latex = unicode_to_latex(plain, non_ascii_only=True, unknown_char_warning=False)
        found = re.fullmatch(r"\\ensuremath\{(.*)\}|\{?\\text(times|div)\}?", latex)
        latex = (found[1] or f"\\{found[2]}") if found else plain
    return [token(each, character.place) for each in tokenize(latex)]


def _clean(tokens: Tokens) -> Tokens:
    stack, done, spaces = tokens[::-1], Tokens(), 0
    while stack:
        _look_between_digits(done, stack)
        spaces += stack[-1] in symbols.SPACES
        if found := _next(stack):
            found[0].is_apart, spaces = spaces > 1, 0
        if found and found[0] in ("_", "^"):
            _add_script(done, found)
        elif found == ["="] and done[-1:] in ([":"], ["<"], [">"]):
            done[-1] = token({":": "=", "<": r"\le", ">": r"\ge"}[done[-1]], found[0].place)
        elif not (found == [":"] and done[-1:] == ["="]):
            done += found
    return done


def _look_between_digits(done: Tokens, stack: Tokens) -> None:
    r"""10\,000 is one number, and 2\,10^3 is not."""
    if not (done and is_digit(done[-1])) or is_digit(stack[-1]):
        return
    ahead = "".join(" " if each in symbols.UNSEEN else each for each in stack[:-12:-1])
    if re.match(r",\d", ahead):
        stack[-1].is_tight = True
    elif re.match(r" +\d", ahead) and not re.match(r" +\d{3}(?![\d^])", ahead):
        pair = [done[-1], token(r"\,"), token(ahead.lstrip()[0])]
        raise not_read(pair, "may be a product, or one number")


def _add_script(done: Tokens, script: Tokens) -> None:
    """A subscript goes before a superscript, and x'^2 has two superscripts."""
    start = len(done)
    while script[0] == "_" and start and done[start - 1] == "}":
        depth, opening = 0, start
        while opening := opening - 1:
            if not (depth := depth + (done[opening] == "}") - (done[opening] == "{")):
                break
        if opening < 1 or done[opening - 1] != "^":
            break
        start = opening - 1
    done[start:start] = script


def _argument(stack: Tokens, owner: Token) -> Tokens:
    if peek(stack) == "{" or not stack:
        return _unbraced(_clean(take_argument(stack, owner)))
    while stack and stack[-1] != "}":
        if found := _next(stack):
            return found
    return take_argument(stack, owner)


def _unbraced(tokens: Tokens) -> Tokens:
    inner = tokens[1:-1]
    if tokens[:1] == ["{"] and tokens[-1] == "}":
        depth = 0
        if all((depth := depth + (each == "{") - (each == "}")) >= 0 for each in inner):
            return _unbraced(inner)
    return tokens


def _next(stack: Tokens) -> Tokens:
    """What the next token gives, with its arguments."""
    written = stack.pop()
    side = {"l": "left", "r": "right"}.get(written[1:2], "") if written[2:] in _BARS else ""
    first = token(symbols.SYNONYMS.get(written, written), written.place, side)
    first.is_wide = written.is_wide or written in symbols.WIDE.values()
    if first in symbols.UNSEEN:
        return []
    if first == "!" and stack[-1:] == ["="]:
        raise two_readings([first, stack[-1]], r"\ne", "! =")
    if first == ",":
        return [written]
    if first == "{":
        stack.append(first)
        return _group(take_argument(stack, first), first, peek(stack) in ("^", "'"))
    if first in ("_", "^"):
        is_bare = peek(stack) != "{"
        script = _argument(stack, first)
        if is_bare and is_digit(script[0]) and stack and is_digit(stack[-1]):
            raise two_readings(
                [first, *script, stack[-1]],
                f"{first}{{{script[0]}{stack[-1]}}}",
                rf"{first}{{{script[0]}}} \cdot {stack[-1]}",
            )
        is_unknown = script[:1] and script[0][1:].isalpha() and script[0] not in symbols.KNOWN
        if is_bare and is_unknown and peek(stack) == "{":
            raise not_read(script, "is no macro of the paper, and may take an argument")
        run = spelled([*script, *stack[:-3:-1]]) if is_bare and len(script[0]) == 1 else ""
        if re.match(r"[a-z]{3}|-([^\W_]|\\(?![lg]eq?\b)|\()|\+[^\W_]|\(", run):
            raise not_read(
                [first, *map(token, run)], f"lacks braces, so only {run[0]} is the script"
            )
        return [first, *braced(script, first)]
    if first == "'":
        return [token("^", first.place), *braced([token(r"\prime", first.place)], first)]
    if first in _ARGUMENTS:
        degree = take_option(stack) if first == r"\sqrt" else None
        found = [first, *([token("["), *_clean(degree), token("]")] if degree else [])]
        for _ in range(_ARGUMENTS[first]):
            found += braced(_argument(stack, first), first)
        return found
    if size := symbols.SIZE.fullmatch(first):
        return _sized(size[1], stack)
    if first in {
        *symbols.TEXTS,
        *symbols.UPRIGHT,
        *symbols.FONTS,
        *symbols.BOLD,
        *symbols.GLOSSARY,
    }:
        take_star(stack)
        found = _in_font(first, take_argument(stack, first))
        return _as_operator(found) if first == r"\operatorname" else found
    return _decoration(first, stack)


def _group(inner: Tokens, opening: Token, has_power: bool = True) -> Tokens:
    """Braces around one name or one bracket change nothing, and go."""
    rest = inner[::-1]
    if peek(rest) in symbols.OLD_FONTS:
        font = token(symbols.OLD_FONTS[rest.pop()], opening.place)
        return _in_font(font, rest[::-1])
    cleaned = _unbraced(_clean(inner))
    halves, infixes = split(cleaned, _INFIXES)
    if len(infixes) == 1 and halves[0]:
        parts = [each for half in halves for each in braced(_unbraced(half), opening)]
        return [token(_INFIXES[infixes[0]], opening.place), *parts]
    is_one = len(cleaned) == 1 and cleaned != [","]
    is_whole = is_name(cleaned) and not (has_power and "^" in cleaned)
    is_bracket = bool(cleaned) and cleaned[0] in OPENERS and len([*outermost(cleaned)]) == 2
    is_bracket = is_bracket and cleaned[-1] in CLOSERS
    return cleaned if not cleaned or is_one or is_whole or is_bracket else braced(cleaned, opening)


def _as_operator(tokens: Tokens) -> Tokens:
    for each in tokens[:1]:
        each.is_operator = True
    return tokens


def _sized(size: str, stack: Tokens) -> Tokens:
    if peek(stack) in (".", ""):
        del stack[-1:]
        return []
    side = "left" if size.endswith(("left", "l")) else "right" if size.endswith(("t", "r")) else ""
    angle = {"<": r"\langle", ">": r"\rangle"}
    return [token(angle.get(each, each), each.place, side or each.side) for each in _next(stack)]


def _in_font(font: Token, inner: Tokens) -> Tokens:
    if font in symbols.TEXTS and inner[:1] == [r"\normalfont"]:
        inner = inner[1:]
    text = spelled(inner).strip()
    is_word = re.fullmatch(r"[A-Za-z]([A-Za-z0-9-]|\\_)*", text)
    letters = text.replace(r"\_", "_")
    if font in symbols.TEXTS and (not is_word or " " in inner or _PROSE.fullmatch(text)):
        if re.fullmatch(r"[.,;]?", text):
            return [token(each, font.place) for each in text]
        return [token(rf"\text{{{' '.join(text.split())}}}", font.place)]
    if font in symbols.GLOSSARY:
        entry = re.sub("[^A-Za-z0-9]", lambda found: f"-{ord(found[0]):02x}", text)
        return [token(rf"\gls{{{entry}}}", font.place)]
    cleaned = _unbraced(_clean(inner))
    if font in symbols.BOLD and len(cleaned) == 1 and cleaned[0].startswith(r"\mathbb{"):
        return cleaned
    if not is_word:
        letters = spelled(cleaned)
        is_word = re.fullmatch(r"[A-Za-z]+", letters)
    name = r"\mathrm" if font in symbols.TEXTS | symbols.UPRIGHT else font
    name = symbols.TEXT_FONTS.get(font, name)
    if not is_word:
        is_bare = name == r"\mathrm" and (len(cleaned) == 1 or font == r"\operatorname")
        return cleaned if is_bare else [token(name, font.place), *braced(cleaned, font)]
    if name == r"\mathrm" and f"\\{letters}" in symbols.OPERATORS | symbols.NAMED:
        return [token(f"\\{letters}", font.place)]
    if name == r"\mathit" and len(letters) == 1:
        return cleaned
    word = token(f"{name}{{{letters}}}", font.place)
    word.is_text = font in symbols.TEXTS
    return [word]


def _decoration(first: Token, stack: Tokens) -> Tokens:
    """What adds nothing to the mathematics goes."""
    if first == ROW:
        take_star(stack)
        if re.match(r"\[ ?-?[\d.]+ ?[a-z]{2} ?\]", "".join(stack[:-12:-1])):
            take_option(stack)
    elif first in symbols.UNSEEN_WITH_ARGUMENT or first == r"\hspace":
        take_star(stack)
        take_argument(stack, first)
        return [token(GAP, first.place)] if first == r"\hspace" else []
    elif first in (r"\label", r"\eqref", r"\ref"):
        return [token(f"{first}{{{''.join(take_argument(stack, first)).strip()}}}", first.place)]
    elif first in (r"\begin", r"\end"):
        name = take_argument(stack, first)
        if "".join(name) not in symbols.ALIGNED:
            raise not_read(
                [first, *braced(name, first)], "is not read: there are no cases or tables"
            )
        if first == r"\begin" and "".join(stack[:-4:-1]) in ("[t]", "[b]", "[c]"):
            take_option(stack)
        if first == r"\begin" and "".join(name) == "alignedat":
            take_argument(stack, first)
        return []
    elif first == r"\mathop":
        return _as_operator(_unbraced(_group(take_argument(stack, first), first)))
    elif first == r"\raisebox":
        take_argument(stack, first)
        return _in_font(token(r"\text", first.place), take_argument(stack, first))
    elif first == r"\boxed":
        return _group(take_argument(stack, first), first)
    elif first in symbols.WRAPPERS:
        return _clean(take_argument(stack, first))
    elif first in (r"\textcolor", r"\underbrace", r"\overbrace"):
        if first == r"\textcolor":
            take_argument(stack, first)
        inner = take_argument(stack, first)
        if first != r"\textcolor" and peek(stack) == ("_" if first == r"\underbrace" else "^"):
            _argument(stack, stack.pop())
        return _group(inner, first)
    elif first in (r"\overset", r"\stackrel", r"\underset", r"\stackon"):
        if first == r"\stackon":  # its arguments come the other way round
            take_option(stack)
            base, above = (braced(take_argument(stack, first), first) for _ in range(2))
            stack += [*above, *base][::-1]
        note, below = take_argument(stack, first), _argument(stack, first)
        if first == r"\underset" and below and (below[0] in symbols.OPERATORS or word_of(below[0])):
            return [*below, token("_", first.place), *braced(_clean(note), first)]
        text = spelled(note)
        if len(below) == 1 and below[0] in VERBS and ("(" in text or not _IN_LAW.fullmatch(text)):
            return below
        return [first, *braced(note, first), *braced(below, first)]
    elif first == "√" and peek(stack):
        if stack[-1] == "(":
            return [token(r"\sqrt", first.place)]
        inner = _argument(stack, first)
        if peek(stack) not in ("", "+", "-", "=", "<", ">", r"\le", r"\ge", ",", *CLOSERS):
            raise not_read([first, *inner, stack[-1]], "does not show where the root ends")
        return [token(r"\sqrt", first.place), *braced(inner, first)]
    return [first]
