"""Reads one quantity: a name with its scripts and arguments, an expectation or a norm."""

import re
from itertools import takewhile

from ...kernel.terms import Term, call, variable
from .cursor import BRACKETS, Cursor
from .names import HOLE, depends, plain_name
from .shapes import (
    WITH_ARGUMENT,
    is_compound,
    is_label,
    is_like_index,
    is_list,
    is_name,
    is_single,
    occurs,
    outline_of,
    starts_name,
)
from .symbols import BIG, BOLD, FONTS, LOGARITHMS, MARKS, NAMED, VERBS, is_digit, word_of
from .tokens import (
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
    r"\\math(bb|bf|sf)\{[EPVI1]\}|\\mathrm\{([EP]|[Vv]ar|[Cc]ov|KL|[Tt]r|sign|sgn|rank|diag|arg.*)\}"
)
_EXPECTATION = re.compile(r"E|\\math\w+\{E\}")
_EVENT = re.compile(r"[PpQqI]|\\(mu|nu|chi)|\\math.*")  # what may be applied to a relation
# Papers write V for a number and V(s) for a function in one line, so one use says nothing.
_OFTEN_FUNCTIONS = frozenset(["f", "g", "F", "V", "Q", "U", "phi", "varphi", "psi", "ell"])
_ORDER = re.compile(r"(\\(wide)?tilde\{)?(O|o|\\math(cal|rm)\{O\}|\\Omega|\\Theta)\}?(_.*)?")
_LOOSE_WORD = re.compile(
    r"log|ln|exp|max|min|sup|inf|sin|cos|sqrt|[Vv]ar|Reg|UCB|LCB|KL\(|kl\(|Pr\("
)
_OPENINGS = ("{", "|", r"\|", r"\frac", r"\sqrt", r"\langle", r"\lfloor", r"\lceil")
_TRANSPOSED = {r"\top", r"\intercal", r"\mathsf{T}", r"\mathrm{T}"}


class QuantityReader(Cursor):
    def quantity(self, written: Tokens) -> Term:
        if self.bound.get(key := tuple(written)):
            return variable(self.bound[key])
        self._refuse_stray_index(written)
        if entry := self.names.entry(written, [key for key, name in self.bound.items() if name]):
            return Term("sequence", tuple(map(self.term_of, entry[1])), entry[0])
        name = self.names.name(key, written)
        if name in self.bound.values():
            raise not_read(written, f"would be read as the index {name}")
        return variable(name)

    def _refuse_stray_index(self, written: Tokens) -> None:
        text = spelled(written)
        ended = [key for key, name in self.bound.items() if not name]
        if depends(written, [key for key in ended if f"_{{{spelled(key)}=" not in text]):
            raise not_read(
                written,
                "has the index of an operator that a + or - has ended; it needs brackets, "
                "if the operator reaches so far",
            )

    def named(self) -> Term:
        """Any power that follows is left."""
        start, names = self.position, self.names
        self._refuse_loose_word()
        if (first := self.take()) in WITH_ARGUMENT:
            inner = self.group()
            if not inner or (first in FONTS and len(inner) > 1):
                raise not_read(self.since(start), "is not one name")
        base = self.since(start)
        below = self.script("_")
        marks, above = self._superscripts(base, self.since(start))
        head = self.since(start)
        if self.bound.get(tuple(head)):
            return self.quantity(head)
        if (constant := self._constant(head)) is not None:
            return constant
        stem = plain_name([*base, *marks])
        is_sequence = stem in names.sequences and not (below and is_label(below))
        # The entries of a sequence are all numbers, or all functions.
        is_entry = below and (is_sequence or names.varies(head, self.bound))
        family = f"{stem}_" if is_entry else plain_name(head)
        declared = {family, plain_name(head), *([stem] if is_entry else [])}
        arguments = None
        if names.numbers.isdisjoint(declared):
            is_function = not names.functions.isdisjoint({stem, *declared})
            is_function |= is_sequence and below is None and above is None
            arguments = self._arguments(base, head, family, is_function)
        whole = self.since(start)
        names.has_policy |= r"\pi" in whole[: len(head)]
        if (
            whole[:2] == [r"\mathrm{kl}", "("]
            and names.functions.isdisjoint(["kl", "kl_"])
            and len(parts := split(arguments or [], [","])[0]) == 2
        ):
            return call("kl", *map(self.term_of, parts))
        if not is_sequence:
            return self.quantity(whole)
        if not (below or above or arguments):
            raise not_read(head, f"has no index, but {stem} is listed in sequences")
        if (arguments and whole[len(head)] == "^") or depends([*base, *marks], self.bound):
            raise not_read(whole, f"may be an entry of the sequence {stem}, or of another")
        return self._entry(stem, [*base, *marks], [below, above, arguments], whole)

    def _constant(self, head: Tokens) -> Term | None:
        if head == [r"\mathrm{e}"]:
            return EULER
        if head not in (["e"], [r"\pi"]) or plain_name(head) in self.names.numbers:
            return None
        if self.next == "(" and (is_single(self.ahead()) or is_list(self.ahead())):
            return None
        if head == ["e"]:
            return EULER if self._is_euler(head) else None
        if "pi" in self.names.numbers:
            return self.quantity(head)
        is_square = self.next == "^" and self.ahead(1) == ["2"]
        if self.names.has_policy and not (self.names.surveying or is_square):
            raise Unreadable(
                head,
                r"\pi may be 3.14... or a name, as elsewhere in the claim; in the claims file, "
                r"""write numbers = ["pi"] for a name, or read = { '2\pi' = '2\uppi' }""",
            )
        return call("pi")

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

    def _superscripts(self, base: Tokens, head: Tokens) -> tuple[Tokens, Tokens | None]:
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
            elif self._is_mark(inner, head):
                self.script("^")
                marks += self.since(start)
            else:
                break
        return marks, above

    def _is_mark(self, script: Tokens, head: Tokens) -> bool:
        r"""V^\pi and V^{\mathrm{opt}} are names, unless V and opt are said to be numbers."""
        if is_label(script) and not word_of(script[0]):
            return True
        if word_of("".join(script)):
            return plain_name(script) not in self.names.numbers | self.names.bare
        is_number = head == [r"\pi"] or tuple(head) in self.bound
        is_number = is_number or plain_name(head) in self.names.numbers
        return (r"\pi" in script[:3] and is_name(script) and not is_number) or has(script, [","])

    def _is_euler(self, head: Tokens) -> bool:
        names = self.names
        has_power = self.next == "^" and not all(map(is_digit, self.ahead(1)))
        is_reciprocal = self.tokens[: self.position - 1][-2:] == ["1", "/"]
        names.has_exponential |= has_power or is_reciprocal
        if names.surveying or ("e" not in names.bare and names.has_exponential):
            return True
        if "e" in names.bare and not names.has_exponential:
            return False
        raise Unreadable(
            head,
            "e may be Euler's number or a variable; in the claims file, write "
            "read = { 'e' = '\\mathrm{e}' } or numbers = [\"e\"]",
        )

    def _arguments(
        self, base: Tokens, head: Tokens, family: str, is_function: bool
    ) -> Tokens | None:
        """What the name is applied to. None if it is a number, which a bracket multiplies."""
        start = self.position
        is_operator = (
            base[0].is_operator or base[0] in NAMED or bool(_OPERATOR.fullmatch(spelled(base)))
        )
        if word_of(base[0]) and not _OPERATOR.fullmatch(base[0]) and VERBS.intersection(head):
            is_operator = True
        if is_operator and "arg" in base[0]:
            raise not_read(head, "is not read")
        power = self.script("^")
        if self.next in BRACKETS and self._is_applied(
            head, family, power, is_function or is_operator
        ):
            inner = self.group()
            is_loose = self.next == "^" or (self.next == "(" and self.since(start)[-1] == ")")
            if _EXPECTATION.fullmatch(base[0]) and is_loose and has(inner, ["+", "-"]):
                raise not_read([*head, *self.since(start)], "may take in what follows it, or not")
            if self.is_at_argument:
                raise not_read([*head, *self.since(start)], "seems to be a function itself")
            return inner
        self._confirm_number(head, family, power, is_operator)
        self.position = start
        return None

    def _confirm_number(
        self, head: Tokens, family: str, power: Tokens | None, is_operator: bool
    ) -> None:
        names, text = self.names, spelled(head)
        way_out = (
            f'if {text} is a number, write numbers = ["{plain_name(head)}"] in the claims file'
        )
        is_followed = starts_name(self.next) or self.next in {*LOGARITHMS, *BIG, *_OPENINGS}
        if is_followed and (is_operator or head[0].startswith((r"\mathcal", r"\mathscr"))):
            raise Unreadable(
                head, f"{text} may act on what follows it, without brackets; {way_out}"
            )
        if head[0].startswith(tuple(BOLD)):
            raise Unreadable(head, f"{text} may be a vector or a matrix; {way_out}")
        if not (power and is_like_index(power)):
            names.bare.update([] if self.next in BRACKETS else [family])
        elif not names.surveying:
            above = spelled(power)
            is_known = family in (names.given if "_" in head else names.bare) and not is_digit(
                above
            )
            if above == "T" and is_followed and "T" not in names.bare:
                raise Unreadable(head, f"{text}^T may be a power or a transpose; {way_out}")
            if not is_known:
                index = f"read = {{ '{text}^{{{above}}}' = '{text}^{{({above})}}' }}"
                cause = f"in {text}^{{{above}}}, {above} may be a power or an index"
                raise Unreadable(head, f"{cause}; {way_out}, and for an index, {index}")

    def _is_applied(
        self, head: Tokens, family: str, power: Tokens | None, is_function: bool
    ) -> bool:
        """To the bracket that follows. Otherwise it multiplies it."""
        names, inner = self.names, self.ahead()
        end = self.position + len(inner) + 2
        whole = [*head, *self.tokens[self.position - (len(power) + 3 if power else 0) : end]]
        if _ORDER.fullmatch(spelled(head)) and plain_name(head) not in names.functions:
            raise not_read(whole, "hides a constant, and only exact relations are decided")
        if has(inner, VERBS) and not (is_function or _EVENT.fullmatch(head[0])):
            raise not_read(self.tokens[self.position : end], "may be a condition, or an argument")
        has_power = self.tokens[end : end + 1] == ["^"]
        is_base = has_power and "^" in inner and family in names.bare  # c(x^*)^2
        is_argument = (is_single(inner) and not is_base) or is_list(inner) or has(inner, VERBS)
        if is_function or is_argument:
            is_sure = is_function or not (has_power and "^" in inner)
            names.applied.update([family] if is_sure else [])
            return True
        if occurs(head, inner) or (power and is_digit(power[0]) and has_power):
            names.bare.add(family)  # p(1 - p) and c^2(b - a)^2 apply no function
            return False
        if names.surveying:
            return False
        is_number = family in names.bare and (
            is_compound(inner) or (has_power and not is_single(inner))
        )
        if (
            is_number
            and family not in names.applied
            and plain_name(head[:1]) not in _OFTEN_FUNCTIONS
        ):
            return False
        if family in names.applied and family not in names.bare:
            return True
        name, text = plain_name(head), spelled(head)
        raise Unreadable(
            whole,
            f"{spelled(whole):.80} may be {text} times the bracket, or the function {text} at it; "
            f'in the claims file, write numbers = ["{name}"] or functions = ["{name}"]',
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
            if re.fullmatch(r"a[a\d]|[01]a", outline_of(index)):
                written = spelled(whole)
                pair, product = ",".join(index), r" \cdot ".join(index)
                readings = (written.replace(spelled(index), each) for each in (pair, product))
                raise two_readings(whole, *readings)
        terms = [self.term_of(index) for indices in lists for index in indices]
        if self.names.name(key, whole, name) != name:
            raise not_read(whole, f"is written unlike the other entries of the sequence {name}")
        return Term("sequence", tuple(terms), name)
