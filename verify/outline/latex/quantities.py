"""Reads one quantity: a name with its scripts and arguments, an expectation or a norm."""

import re
from abc import ABC, abstractmethod
from itertools import takewhile

from ...kernel.terms import Term, call, variable
from .names import HOLE, Key, Names, plain_name
from .symbols import ACCENTS, BOLD, FONTS, MARKS, NAMED, VERBS, is_digit, is_letter, word_of
from .tokens import (
    OPENERS,
    Token,
    Tokens,
    Unreadable,
    closing_of,
    has,
    not_read,
    spelled,
    split,
    token,
    two_readings,
)

EULER = call("exp", Term("number", name="1"))
# What follows one of these is its argument, in any brackets.
_OPERATOR = re.compile(
    r"\\math(bb|bf|sf)\{[EPVI]\}|\\math(bb|bf)\{1\}|\\mathrm\{([EP]|[Vv]ar|[Cc]ov|KL|[Tt]r)\}"
)
_ORDER = re.compile(r"(\\(wide)?tilde\{)?(O|o|\\math(cal|rm)\{O\}|\\Omega|\\Theta)\}?(_.*)?")
_LOOSE_WORD = re.compile(
    r"log|ln|exp|max|min|sup|inf|sin|cos|sqrt|[Vv]ar|Reg|UCB|LCB|KL\(|kl\(|Pr\("
)
_TRANSPOSED = {r"\top", r"\intercal", r"\mathsf{T}", r"\mathrm{T}"}


def starts_name(each: str) -> bool:
    return is_letter(each) or bool(word_of(each)) or each in {*ACCENTS, *FONTS, *BOLD, *NAMED}


class QuantityReader(ABC):
    def __init__(self, tokens: Tokens, names: Names, bound: dict[Key, str]) -> None:
        self.tokens, self.names, self.bound, self.position = tokens, names, bound, 0

    @abstractmethod
    def term_of(self, tokens: Tokens) -> Term: ...

    @property
    def next(self) -> str:
        return self.tokens[self.position] if self.position < len(self.tokens) else ""

    def take(self) -> Token:
        self.position += 1
        return self.tokens[self.position - 1]

    def since(self, start: int) -> Tokens:
        return self.tokens[start : self.position]

    def ahead(self, skip: int = 0) -> Tokens:
        """What the next brackets hold."""
        start = self.position + skip
        if start >= len(self.tokens) or self.tokens[start] not in OPENERS:
            raise not_read(self.tokens[start - 1 :], "lacks an argument")
        return self.tokens[start + 1 : closing_of(self.tokens, start)]

    def group(self) -> Tokens:
        inner = self.ahead()
        self.position += len(inner) + 2
        return inner

    def script(self, mark: str) -> Tokens | None:
        return self.group() if self.next == mark and self.take() else None

    def quantity(self, written: Tokens) -> Term:
        if (key := tuple(written)) in self.bound:
            return variable(self.bound[key])
        if entry := self.names.entry(written, self.bound):
            return Term("sequence", tuple(map(self.term_of, entry[1])), entry[0])
        name = self.names.name(key, written)
        if name in self.bound.values():
            raise not_read(written, f"would be read as the index {name}")
        return variable(name)

    def named(self) -> Term:
        """Any power that follows is left."""
        start = self.position
        self._refuse_loose_word()
        if self.take() in {*ACCENTS, *FONTS, *BOLD}:
            self._refuse_accented_formula(self.group(), start)
        base = self.since(start)
        below = self.script("_")
        marks, above = self._superscripts(base)
        head = self.since(start)
        stem = plain_name([*base, *marks])
        is_sequence = stem in self.names.sequences and not (below and _is_label(below))
        # The entries of a sequence are all numbers, or all functions.
        family = f"{stem}_" if below and (is_sequence or self._varies(head)) else plain_name(head)
        if head == [r"\mathrm{e}"] or (head == ["e"] and self._is_euler(head)):
            return EULER
        if head == [r"\pi"] and not (self.next == "(" and self._lists(self.ahead())):
            if not self.names.numbers.isdisjoint(["pi", "pi_"]):
                return self.quantity(head)
            return call("pi")
        arguments = self._arguments(base, head, {family, stem}, family, is_sequence)
        if (
            arguments is None
            and any(each.startswith(tuple(BOLD)) for each in base)
            and plain_name(head) not in self.names.numbers
        ):
            way_out = f'if it is a number, add numbers = ["{plain_name(head)}"]'
            raise Unreadable(head, f"{spelled(head)} may be a vector or a matrix; {way_out}")
        if (
            head == [r"\mathrm{kl}"]
            and arguments
            and "kl_" not in self.names.functions
            and len(parts := split(arguments, [","])[0]) == 2
        ):
            return call("kl", *map(self.term_of, parts))
        if is_sequence and (below or above or arguments):
            return self._entry(stem, [*base, *marks], [below, above, arguments], self.since(start))
        if is_sequence:
            raise not_read(head, f"has no index, but {stem} is listed in sequences")
        return self.quantity(self.since(start))

    def _varies(self, head: Tokens) -> bool:
        return self.names.entry(head, self.bound) is not None and tuple(head) not in self.bound

    def _refuse_loose_word(self) -> None:
        """Without \\mathrm, Regret is a product of six names."""
        rest = self.tokens[self.position : self.position + 20]
        run = list(takewhile(lambda each: len(each) == 1 and each.isalpha(), rest))
        word = "".join(run)
        known = _LOOSE_WORD.match("".join(rest)) if run else None
        is_word = re.fullmatch(r"(?=.*[aeiou])[A-Za-z][a-z]{3,}", word) and run != sorted(run)
        if known or is_word:
            run = run[: len(known[0].rstrip("("))] if known and not is_word else run
            raise two_readings(run, rf"\mathrm{{{''.join(run)}}}", r" \cdot ".join(run))

    def _refuse_accented_formula(self, inner: Tokens, start: int) -> None:
        if not inner or (self.tokens[start] in FONTS and len(inner) > 1):
            raise not_read(self.since(start), "is not one name")

    def _superscripts(self, base: Tokens) -> tuple[Tokens, Tokens | None]:
        """Those that are part of the name: marks such as a star, and an index in brackets."""
        marks, above = Tokens(), None
        while self.next == "^":
            inner, start = self.ahead(1), self.position
            if _TRANSPOSED.intersection(inner):
                raise not_read([*base, self.take(), *inner], "is a transpose: there are no vectors")
            if inner[1:] and inner[0] in MARKS and all(map(is_digit, inner[1:])):
                # x^{*2} is the square of x^*.
                cut = [token("}"), token("^", inner[0].place), token("{")]
                self.tokens = [*self.tokens[: start + 3], *cut, *self.tokens[start + 3 :]]
                continue
            is_index = inner[:1] == ["("] and closing_of(inner, 0) == len(inner) - 1
            if base in (["e"], [r"\mathrm{e}"]) and not (inner and inner[0] in MARKS):
                break
            if is_index and not has(inner[1:-1], ["/", r"\frac"]):
                if (
                    has(inner[1:-1], "+-")
                    and plain_name(base) in self.names.bare
                    and not self.names.surveying
                    and plain_name(base) not in self.names.sequences
                ):
                    whole = self.tokens[start - len(base) : start + len(inner) + 3]
                    text, index = spelled(base), spelled(inner[1:-1])
                    raise two_readings(whole, f"{text}^{{{index}}}", f"{text}_{{{index}}}")
                self.script("^")
                above = inner[1:-1]
            elif _is_label(inner) or r"\pi" in inner[:3] or has(inner, ","):
                self.script("^")
                marks += self.since(start)
            else:
                break
        return marks, above

    def _is_euler(self, head: Tokens) -> bool:
        names = self.names
        has_power = self.next == "^" and not all(map(is_digit, self.ahead(1)))
        names.has_exponential |= has_power
        if "e" in names.numbers or ("e",) in self.bound:
            return False
        if self.next == "(" and _is_single(self.ahead()):
            return False
        if names.surveying or ("e" not in names.bare and names.has_exponential):
            return True
        if "e" in names.bare and not names.has_exponential:
            return False
        raise Unreadable(
            head,
            "e may be Euler's number or a variable; in the claims file, write "
            "read = { 'e' = '\\mathrm{e}' } or numbers = [\"e\"]",
        )

    def _lists(self, inner: Tokens) -> bool:
        return has(inner, [",", ";", r"\cdot"] if len(inner) == 1 else [",", ";", *VERBS]) or any(
            inner.count(token(bar)) % 2 for bar in ("|", r"\|")
        )

    def _arguments(
        self, base: Tokens, head: Tokens, declared: set[str], family: str, is_sequence: bool
    ) -> Tokens | None:
        """What the name is applied to. None if it is a number, which a bracket multiplies."""
        names, start = self.names, self.position
        declared.add(plain_name(head))
        is_number = tuple(head) in self.bound or not names.numbers.isdisjoint(declared)
        is_operator = base[0] in NAMED or _OPERATOR.fullmatch(spelled(base))
        power = self.script("^")
        if is_operator and not is_number and self.next == "{" and self.ahead()[0] in OPENERS:
            inner = self.ahead()
            self.tokens = [*self.since(0), *inner, *self.tokens[self.position + len(inner) + 2 :]]
        if self.next not in ("(", "[", r"\{") or is_number:
            follows, self.position = self.next, start
            if (
                is_operator
                and not is_number
                and (starts_name(follows) or follows[:1] in "{|\\")
                and follows
                and follows not in VERBS
            ):
                raise not_read(head, "has no brackets to show how far it reaches")
            if power and not is_number and self._is_like_index(power):
                self._require_number(head, family, power)
            else:
                names.bare.add(family)
            return None
        inner = self.ahead()
        whole = [*head, *self.tokens[start : self.position + len(inner) + 2]]
        is_function = not names.functions.isdisjoint(declared)
        if _ORDER.fullmatch(spelled(head)) and not is_function:
            raise not_read(whole, "hides a constant, and only exact relations are decided")
        is_plain_entry = is_sequence and "_" not in head and power is None
        is_sure = is_operator or is_function or is_plain_entry or self._lists(inner)
        if is_sure or (_is_single(inner) and not (power and family in names.bare)):
            names.applied.add(family)
        elif self._occurs(head, inner):
            names.bare.add(family)
            self.position = start
            return None
        elif names.surveying or (family in names.bare and family not in names.applied):
            self.position = start
            return None
        elif family not in names.applied or family in names.bare:
            name, text = plain_name(head), spelled(head)
            raise Unreadable(
                whole,
                f"{spelled(whole):.80} may be {text} times the bracket, or the function {text} at "
                f'it; in the claims file, write numbers = ["{name}"] or functions = ["{name}"]',
            )
        if power and is_sequence:
            text = spelled([*head, *self.tokens[self.position : self.position + len(inner) + 2]])
            raise two_readings(whole, f"{text}^{{{spelled(power)}}}", "another sequence")
        return self.group()

    def _occurs(self, head: Tokens, inner: Tokens) -> bool:
        """As in p(1 - p): a function is not applied to itself."""
        for start in range(len(inner)):
            after = inner[start + len(head) : start + len(head) + 3]
            is_longer = after[:1] in (["_"], ["("]) or (after[:1] == ["^"] and after[-1] in MARKS)
            is_inside = inner[max(start - 2, 0) : start][:1] in [["_"], *[[a] for a in ACCENTS]]
            if inner[start : start + len(head)] == head and not is_longer and not is_inside:
                return True
        return False

    def _is_like_index(self, power: Tokens) -> bool:
        shape = "".join("a" if is_letter(each) else each for each in power)
        return bool(re.fullmatch(r"a([-+]\d+)?", shape))

    def _require_number(self, head: Tokens, family: str, power: Tokens) -> None:
        if not (self.names.surveying or family in self.names.bare):
            text, above = spelled(head), spelled(power)
            raise Unreadable(
                head,
                f"in {text}^{{{above}}}, {above} may be a power or an index; in the claims file, "
                f'write numbers = ["{plain_name(head)}"], or '
                f"read = {{ '{text}^{{{above}}}' = '{text}^{{({above})}}' }}",
            )

    def _entry(self, name: str, symbol: Tokens, slots: list[Tokens | None], whole: Tokens) -> Term:
        """Of a sequence that the claims file declares."""
        lists = [split(slot, [","])[0] if slot else [] for slot in slots]
        key: list[str] = [*symbol]
        for indices, opening, closing in zip(
            lists, ("_{", "^{(", "("), ("}", ")}", ")"), strict=True
        ):
            key += [*opening, *",".join(HOLE for _ in indices), *closing] if indices else []
        for index in (index for indices in lists for index in indices):
            if len(index) == 2 and all(each.isalnum() for each in index) and index[0].isalpha():
                written = spelled(whole)
                pair, product = ",".join(index), r" \cdot ".join(index)
                readings = (written.replace(spelled(index), each) for each in (pair, product))
                raise two_readings(whole, *readings)
        terms = [self.term_of(index) for indices in lists for index in indices]
        if self.names.name(key, whole, name) != name:
            raise not_read(whole, f"is written unlike the other entries of the sequence {name}")
        return Term("sequence", tuple(terms), name)


def _is_label(script: Tokens) -> bool:
    r"""Like *, + or \max: no number."""
    is_mark = [each in MARKS or each in ("+", "-", r"\infty") for each in script]
    is_word = len(script) == 1 and bool(word_of(script[0]) or script[0] in (r"\min", r"\max"))
    return bool(script) and (all(is_mark) or is_word or script[0].startswith(r"\text{"))


def _is_single(inner: Tokens) -> bool:
    """One name or one number, which nobody brackets in a product."""
    if inner and all(each in "0123456789." for each in inner):
        return True
    if not inner or not starts_name(inner[0]):
        return False
    position = 1 if inner[0] not in {*ACCENTS, *FONTS, *BOLD} else closing_of(inner, 1) + 1
    while inner[position : position + 1] in (["_"], ["^"]):
        end = closing_of(inner, position + 1)
        script = inner[position + 2 : end]
        if inner[position] == "^" and not (_is_label(script) or script[:1] == ["("]):
            return False
        position = end + 1
    return position == len(inner)
