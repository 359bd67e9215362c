"""Tells a superscript that is part of a name from a power."""

from .letters import LetterReader
from .names import depends, plain_name
from .shapes import is_label, is_like_index, is_name
from .symbols import MARKS, is_digit, word_of
from .tokens import Tokens, closing_of, has, not_read, spelled, token, two_readings

OFTEN_ITERATED = frozenset("fgQV")  # Q^k is the kth Q, even beside Q
_TRANSPOSED = {r"\top", r"\intercal", r"\mathsf{T}", r"\mathrm{T}"}


class SuperscriptReader(LetterReader):
    def bracket_index(self, base: Tokens, below: Tokens | None, head: Tokens) -> None:
        """N_h^k is N_h^{(k)}, if N_h stands nowhere else. As one name, a power only says less."""
        names, start, stem = self.names, self.position, plain_name(base)
        power = self.ahead(1) if self.next == "^" else []
        end = start + len(power) + 3 * bool(power)
        is_indexed = not is_label(below) if below else stem in names.sequences
        is_applied = self.tokens[end : end + 1] in (["("], ["["])
        if not is_indexed or is_label(power) or r"\pi" in power:
            return
        if not is_like_index(power) or power == ["T"] or word_of(power[0]):
            names.unraised.add(stem)
        elif not is_applied:
            names.raised.update([] if is_digit(power[0]) else [stem])
            is_number = {stem, plain_name(head)} & (names.unraised | names.numbers | names.bare)
            if not depends(power, self.bound):
                names.labels.add((spelled(head), spelled(power)))
            # As powers, H_k^n and H_k^{n-1} would be related.
            is_plain = (
                stem in names.raised and sum(each == spelled(head) for each, _ in names.labels) < 2
            )
            if (is_plain or stem in names.sequences) and not is_number:
                inside = [token("(", base[0].place), *power, token(")", base[0].place)]
                self.tokens = [*self.tokens[: start + 2], *inside, *self.tokens[end - 1 :]]

    def square_value(self, head: Tokens) -> None:
        r"""Beside \ell_t(i), \ell_t^2(i) is its square. But P_h^2 and f_t^2 may be iterates."""
        start = self.position
        if self.tokens[start : start + 5] == ["^", "{", "2", "}", "("]:
            end = closing_of(self.tokens, start + 4) + 1
            square, bracket = self.tokens[start : start + 4], self.tokens[start + 4 : end]
            is_plain = head[0].islower() and head[0] not in OFTEN_ITERATED
            if is_plain and spelled([*head, *bracket]) in self.names.values:
                self.tokens = [*self.tokens[:start], *bracket, *square, *self.tokens[end:]]

    def superscripts(self, base: Tokens, head: Tokens) -> tuple[Tokens, Tokens | None]:
        """Those that are part of the name: marks such as a star, and an index in brackets."""
        marks, above = Tokens(), None
        while self.next == "^":
            inner, start = self.ahead(1), self.position
            if _TRANSPOSED.intersection(inner):
                cause = r"is a transpose, in no product such as x^\top A y that is surely a number"
                raise not_read([*base, self.take(), *inner], cause)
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
        is_declared = plain_name([*head, "^", "{", *script, "}"]) in self.names.numbers
        if is_declared or (is_name(script) and word_of(script[0]) and script[1:]):
            return True
        if word_of("".join(script)):
            return plain_name(script) not in self.names.numbers | self.names.bare
        is_number = head == [r"\pi"] or tuple(head) in self.bound
        is_number = is_number or plain_name(head) in self.names.numbers
        return (r"\pi" in script[:3] and is_name(script) and not is_number) or has(script, [","])
