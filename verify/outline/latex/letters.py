"""Letters that may be no variables: the constants e, pi and i, a differential, a word."""

import re
from itertools import pairwise, takewhile

from ...kernel.terms import Term, call
from .cursor import Cursor
from .names import Names, plain_name
from .shapes import is_list, is_single, is_value, starts_name
from .symbols import GREEK, VERBS, is_digit, is_letter
from .tokens import Tokens, Unreadable, has, spelled, token, two_readings

EULER = call("exp", Term("number", name="1"))
_LOOSE_WORD = re.compile(
    r"log|ln|exp|max|min|sup|inf|sin|cos|sqrt|det|sgn|gap|err|opt|[Vv]ar|[Rr]eg|Cov"
    r"|UCB|LCB|OPT|ALG|MSE|SNR|(KL|kl|Pr|TV|[Tt]r)[(\[]"
)
_LOOSE_OPERATORS = ("KL", "TV", "Pr", "Var", "Cov")  # in KL(p, q), K is no factor
_BESIDE_EULER = re.compile(r"1/e|e-1|\\pi e")
_DIFFERENTIALS = ("d", r"\mathrm{d}", r"\Delta")


def _unless_number(written: Tokens, cause: str, letter: str) -> Unreadable:
    way_out = f'if {letter} is a number, write numbers = ["{plain_name([letter])}"]'
    return Unreadable(written, f"{spelled(written):.80} {cause}; {way_out} in the claims file")


def refuse_derivative(above: Tokens, below: Tokens, whole: Tokens, names: Names) -> None:
    letter = above[0] if above else ""
    is_change = below[:1] == [letter] and any(map(starts_name, below[1:2]))
    if letter in _DIFFERENTIALS and is_change and plain_name([letter]) not in names.numbers:
        raise _unless_number(whole, "may be a derivative, or a ratio of changes", letter)


def refuse_differentials(tokens: Tokens, names: Names) -> None:
    r"""In dX = a\,dt, each d stands before another name."""
    after = [second for first, second in pairwise([*tokens, ""]) if first == "d"]
    is_each = all(map(starts_name, after)) and len({*after}) > 1
    starts = any(a == "=" and b == "d" for a, b in pairwise(["=", *tokens]))
    if is_each and starts and "=" in tokens and "d" not in names.numbers:
        raise _unless_number(tokens, "may have differentials", "d")


class LetterReader(Cursor):
    def constant(self, head: Tokens) -> Term | None:
        """None for a name."""
        names, letter = self.names, spelled(head)
        if letter == r"\mathrm{e}":
            return EULER
        if plain_name(head) in names.numbers | names.integers or tuple(head) in self.bound:
            return None
        if letter == r"\mathrm{d}" and (starts_name(self.next) or self.next == "^"):
            raise _unless_number(head, "may be a differential", letter)
        if self.next == "(" and (is_single(self.ahead()) or is_list(self.ahead())):
            return None
        if letter == r"\mathrm{i}" or (letter == "i" and not self._is_counter()):
            raise _unless_number(head, "may be the imaginary unit", letter)
        if letter == "e":
            return EULER if self._is_euler(head) else None
        return self._pi(head) if letter == r"\pi" else None

    def _is_counter(self) -> bool:
        names, start = self.names, self.position - 1
        if re.match(r"[=(]?i[-+]\d", "".join(self.tokens[max(start - 1, 0) : start + 3])):
            names.subscripts.add("i")
        return names.surveying or "i" in names.given or "i" in names.subscripts

    def _pi(self, head: Tokens) -> Term:
        before = self.tokens[max(self.position - 3, 0) : self.position - 1]
        is_square = self.next == "^" and self.ahead(1) == ["2"]
        is_applied = self.next == "(" and is_value(self.ahead())
        is_odd = self.names.has_policy or is_applied or before == ["1", "-"]
        if is_odd and not (self.names.surveying or is_square):
            raise Unreadable(
                head,
                r"\pi may be 3.14... or a name here; in the claims file, write "
                r"""numbers = ["pi"] or functions = ["pi"], or read = { '2\pi' = '2\uppi' }""",
            )
        return call("pi")

    def _is_euler(self, head: Tokens) -> bool:
        names = self.names
        has_power = self.next == "^" and not all(map(is_digit, self.ahead(1)))
        names.has_exponential |= has_power or bool(_BESIDE_EULER.search(spelled(self.tokens)))
        if names.surveying or ("e" not in names.bare and names.has_exponential):
            return True
        if "e" in names.bare and not names.has_exponential:
            return False
        raise Unreadable(
            head,
            "e may be Euler's number or a variable; in the claims file, write "
            "read = { 'e' = '\\mathrm{e}' } or numbers = [\"e\"]",
        )

    def settle_loose_word(self) -> None:
        """Without \\mathrm, Regret is a product of six names."""
        rest = self.tokens[self.position : self.position + 20]
        run = list(takewhile(lambda each: len(each) == 1 and each.isalpha(), rest))
        word = "".join(run)
        is_declared = word in self.names.numbers | self.names.functions | self.names.sequences
        if run[1:] and is_declared and f"\\{word}" not in GREEK:
            self._join(rf"\mathrm{{{word}}}", len(run))
            return
        if rest[0] == r"\Delta" and rest[1:] and is_letter(rest[1]):
            self._settle_change(rest[:2])
            return
        known = _LOOSE_WORD.match("".join(rest)) if run else None
        if word in _LOOSE_OPERATORS and rest[len(run) :][:1] in (["("], ["["]):
            inner = self.ahead(len(run))
            if is_list(inner) or "|" in inner or has(inner, VERBS) or len(word) > 2:
                self._join(r"\Pr" if word == "Pr" else rf"\mathrm{{{word}}}", len(run))
                return
        is_word = re.fullmatch(r"(?=.*[aeiou])[A-Za-z][a-z]{3,}", word) and run != sorted(run)
        if known or is_word:
            run = run[: len(known[0].rstrip("(["))] if known and not is_word else run
            raise two_readings(run, rf"\mathrm{{{''.join(run)}}}", r" \cdot ".join(run))

    def _settle_change(self, pair: Tokens) -> None:
        r"""\Delta x is a product only if \Delta is a number somewhere else."""
        names, name = self.names, plain_name(pair)
        if name in names.numbers | names.functions:
            self._join(rf"\mathrm{{{name}}}", 2)
        elif names.surveying:
            self.position += 1  # so this \Delta does not count
        elif "Delta" not in names.bare | names.numbers:
            raise Unreadable(
                pair,
                f"{spelled(pair)} may be a product or one name; in the claims file, write "
                f'numbers = ["Delta"] or numbers = ["{name}"]',
            )

    def _join(self, word: str, count: int) -> None:
        joined = token(word, self.tokens[self.position].place)
        self.tokens = [*self.since(0), joined, *self.tokens[self.position + count :]]
