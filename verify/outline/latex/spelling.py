r"""One spelling for all that looks the same: no spacing or sizes, and every argument in braces.

A word in a font, such as \mathrm{Reg}, becomes one token, and so do \text{...} and \label{...}.
"""

import re

from . import symbols
from .characters import without_unicode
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
    two_readings,
)

_ARGUMENTS = {r"\frac": 2, r"\binom": 2, r"\sqrt": 1, **dict.fromkeys(symbols.ACCENTS, 1)}
_AS_BIG = {r"\Sigma": r"\sum", r"\Pi": r"\prod"}  # as in \Pi_{i=1}^n
_INFIXES = {r"\over": r"\frac", r"\choose": r"\binom"}
_LENGTH = re.compile(r" *(-?) *(?=\.?\d)(\d{0,9})\.?\d* *(pt|mu|mm|ex|em|cm|in) *")
_WIDE = {"pt": 5, "mu": 10, "mm": 2, "ex": 1}
_FONTS = symbols.TEXTS | symbols.UPRIGHT | symbols.BOLD | symbols.GLOSSARY | {*symbols.FONTS}
_BARS = ("vert", "Vert")
_PROSE = re.compile(
    "and|or|iff?|for(all|any|every)?|where|when|with|since|by|so|then|else|otherwise|as|thus|hence"
)
_GAPS = r"[~ ]|\\[ ,;]"
_LABEL = re.compile(
    "min|max|opt|avg|ave|tot|total|init|est|emp|err|ref|gap|train|test|best|true|new|old|low|high"
)
_IN_LAW = re.compile(r"\W*(mathrm|mathcal|text)?\W*([dDLpP]|law|dist)\W*|.*\?.*")


def respelled(tokens: Tokens) -> Tokens:
    return _clean(without_unicode(tokens))


def _clean(tokens: Tokens) -> Tokens:
    stack, done, spaces = tokens[::-1], Tokens(), 0
    while stack:
        _look_between_digits(done, stack)
        spaces += 2 if stack[-1] in symbols.SKIPS else stack[-1] in symbols.SPACES
        if found := _next(stack):
            found[0].is_apart, spaces = spaces > 1, 0
        if found[:3] in (["_", "{", "("], ["^", "{", "("]) and done and done[-1] in VERBS:
            continue  # the mark of a step, as in \le^{(a)}
        if found and found[0] in ("_", "^"):
            _add_script(done, found if found[3:] else [])
        elif done[-1:] == [r"\not"] and found in (["="], [r"\in"]):
            done[-1] = token(r"\ne" if found == ["="] else r"\notin", found[0].place)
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
    while script[:1] == ["_"] and start and done[start - 1] == "}":
        depth, opening = 0, start
        while opening := opening - 1:
            if not (depth := depth + (done[opening] == "}") - (done[opening] == "{")):
                break
        if opening < 1 or done[opening - 1] != "^":
            break
        start = opening - 1
    done[start:start] = script
    if start and script[:1] == ["_"] and script[3:4] == ["="] and done[start - 1] in _AS_BIG:
        done[start - 1] = token(_AS_BIG[done[start - 1]], done[start - 1].place)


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
    if written.isalnum():
        return [token(written, written.place)]
    side = {"l": "left", "r": "right"}.get(written[1:2], "") if written[2:] in _BARS else ""
    first = token(symbols.SYNONYMS.get(written, written), written.place, side)
    first.is_wide = written.is_wide or written in symbols.WIDE.values()
    if first in symbols.UNSEEN:
        return []
    if first == "!" and stack[-1:] == ["="]:
        raise two_readings([first, stack[-1]], r"\ne", "! =")
    if first in symbols.OLD_FONTS:  # it holds to the end of the group
        rest, stack[:] = stack[::-1], []
        return _in_font(token(symbols.OLD_FONTS[first], first.place), rest)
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
        is_label = first == "_" and run.startswith("-(")  # as in f_-(x)
        if not is_label and re.match(r"[a-z]{3}|-([^\W_]|\\(?![lg]eq?\b)|\()|\+[^\W_]|\(", run):
            raise not_read(
                [first, *map(token, run)], f"lacks braces, so only {run[0]} is the script"
            )
        if _LABEL.fullmatch("".join(script)):  # the i of \Delta_{min} is no index
            script = _in_font(token(r"\mathrm", first.place), script)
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
    if first in _FONTS:
        if peek(stack) == "*" or (first in symbols.GLOSSARY and peek(stack) == "+"):
            stack.pop()
        found = _in_font(first, take_argument(stack, first))
        return _as_operator(found) if first == r"\operatorname" else found
    return _decoration(first, stack)


def _group(inner: Tokens, opening: Token, has_power: bool = True) -> Tokens:
    """Braces around one name or one bracket change nothing, and go."""
    cleaned = _unbraced(_clean(inner))
    halves, infixes = split(cleaned, _INFIXES)
    if len(infixes) == 1 and halves[0]:
        parts = [each for half in halves for each in braced(_unbraced(half), opening)]
        return [token(_INFIXES[infixes[0]], opening.place), *parts]
    is_one = len(cleaned) == 1 and cleaned != [","]
    is_whole = is_name(cleaned) and not (has_power and "^" in cleaned)
    is_plain = not cleaned or is_one or is_whole or _is_one_piece(cleaned)
    return cleaned if is_plain else braced(cleaned, opening)


def _is_one_piece(tokens: Tokens) -> bool:
    r"""A bracket, a norm, or the head of an operator such as \sum_{t=1}^T."""
    first, last, outer = tokens[0], tokens[-1], [each for _, each in outermost(tokens)]
    if first in ("|", r"\|"):
        return last == first and outer.count(first) == 2
    if first in symbols.BINDING:
        return "".join(outer[1:]) in ("_{}", "_{}^{}")
    return first in OPENERS and last in CLOSERS and len(outer) == 2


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
    if font in symbols.TEXTS:
        inner = [each for each in inner if each not in symbols.TEXT_STYLES]
        rest = inner[::-1]
        if peek(rest) in (*symbols.OLD_FONTS, *symbols.TEXTS, r"\textbf"):
            if " " not in inner and len(named := _clean(inner)) == 1:  # as in \text{\bf E}
                return named
        elif "$" in inner and re.fullmatch(r"\s*\$[^$]+\$\s*", spelled(inner)):
            return _group([each for each in inner if each != "$"], font)
    text = spelled(inner).strip()
    is_word = re.fullmatch(r"[A-Za-z]([A-Za-z0-9-]|\\_)*", text)
    letters = text.replace(r"\_", "_")
    words = re.sub(_GAPS, " ", spelled(inner)).split()
    is_phrase = font == r"\mathrm" and words[1:] and re.fullmatch(r"[A-Za-z]{6,}", "".join(words))
    is_prose = is_phrase or _PROSE.fullmatch("".join(words))
    if is_prose or (font in symbols.TEXTS and (not is_word or " " in inner)):
        if re.fullmatch(r"[.,;]?", text):
            return [token(each, font.place) for each in text]
        return [token(rf"\text{{{' '.join(words if is_prose else text.split())}}}", font.place)]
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


def _skip(first: Token, stack: Tokens) -> Tokens:
    r"""One that is as wide as \; twice may part two statements."""
    if first.endswith("space"):
        take_star(stack)
        length = _LENGTH.fullmatch("".join(take_argument(stack, first)))
    elif length := _LENGTH.match("".join(each[:1] for each in stack[:-20:-1])):
        del stack[-length.end() :]
    else:
        return [first]
    is_thin = length and (length[1] or int(length[2] or 0) < _WIDE.get(length[3], 0))
    return [] if is_thin else [token(GAP, first.place)]


def _decoration(first: Token, stack: Tokens) -> Tokens:
    """What adds nothing to the mathematics goes."""
    if first == ROW:
        take_star(stack)
        if re.match(r"\[ ?-?[\d.]+ ?[a-z]{2} ?\]", "".join(stack[:-12:-1])):
            take_option(stack)
    elif first in symbols.UNSEEN_WITH_ARGUMENTS:
        take_star(stack)
        take_option(stack)
        for _ in range(symbols.UNSEEN_WITH_ARGUMENTS[first]):
            take_argument(stack, first)
        return []
    elif first in symbols.SKIPS:
        return _skip(first, stack)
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
        # A formula in it may be a new symbol, such as a raised wedge for a power.
        inner = take_argument(stack, first)
        return [first] if "$" in inner else _in_font(token(r"\text", first.place), inner)
    elif first == r"\boxed":
        return _group(take_argument(stack, first), first)
    elif first in (r"\scalebox", r"\resizebox"):
        for _ in range(1 if first == r"\scalebox" else 2):
            take_argument(stack, first)
        stack.append(token(r"\text", first.place))
        return []
    elif first in symbols.WRAPPERS:
        return _clean(take_argument(stack, first))
    elif first in (r"\textcolor", r"\underbrace", r"\overbrace"):
        take_option(stack)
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
