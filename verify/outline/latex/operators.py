"""Reads logarithms, sums, products, minima and maxima, and settles how far each reaches."""

import re
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import reduce
from itertools import groupby, pairwise, takewhile

from ...errors import InputError
from ...kernel.terms import ONE, Relation, Term, call, variable
from .cursor import BRACKETS
from .factors import factors
from .names import Bound, Index, Key, Names, depends, plain_name
from .quantities import QuantityReader
from .sets import Range, numbered, range_of, single_ranges
from .shapes import integer_set, is_name, is_single
from .symbols import BIG, BINDING, LATTICE, LOGARITHMS, MARKS, RELATIONS, TIMES, VERBS, is_letter
from .tokens import (
    Tokens,
    Unreadable,
    braced,
    has,
    not_read,
    quoted,
    spelled,
    split,
    token,
    two_readings,
)

ENDS = frozenset(["", "+", "-", *LATTICE])  # of a product
EXPLICIT = frozenset([*TIMES, "*", "/"])
_EXTREMES = (r"\max", r"\min")
_AFTER_INDEX = (["}"], ["="], [r"\in"], [":"])


def index_name(written: Tokens, names: Names) -> Index:
    if not is_name(written):
        raise not_read(written, "cannot be an index")
    return Index(names.name(written, written))


def _nested(name: str, below: Tokens, bound: Bound) -> list[Tokens]:
    r"""1 \le i < j \le n is a range for j, and one for i inside it."""
    sides, signs = split(below, VERBS)
    is_chain = len(signs) == 3 and {*signs} <= {"<", r"\le"}
    if name in _EXTREMES or not is_chain or depends([*sides[1], *sides[2]], bound):
        return single_ranges(below)
    inner = below[: -len(sides[3]) - 1]
    return [[*sides[0], signs[0], *sides[2], signs[2], *sides[3]], inner]


class OperatorReader(QuantityReader):
    is_open = False  # the last factor has no bracket to end it, as in \log x
    ended: tuple[Key, ...] = ()  # the indices of the operators so far
    stops: tuple[Key, ...] = ()  # those of the products and maxima that are being read
    operand_at = -1  # where the last divisor, or argument without brackets, starts
    last_factor: Term | None = None  # of the last product, if it had several

    @abstractmethod
    def product(self) -> Term: ...

    @abstractmethod
    def bracket(self) -> Term: ...

    def starts_factor(self) -> bool:
        return self.next not in ENDS | EXPLICIT

    def skip_factors(self) -> None:
        while self.starts_factor():
            self.factor()

    def function(self) -> Term:
        start, name = self.position, self.take()
        self.names.has_exponential = True
        base, power = self.script("_"), self.script("^")
        if (base and name != r"\log") or (power and (name == r"\exp" or power[0] in "-(*+")):
            raise not_read(self.since(start), "may be a power, an inverse or a repeated function")
        head, begin, opening = spelled(self.since(start)), self.position, self.next
        if opening == "[" and is_single(self.ahead()) and self.ahead()[0].isdigit():
            raise not_read(self.since(start), "has an option, which may be a power or a base")
        if opening not in (*BRACKETS, "{"):
            argument = self._loose_argument(start)
        else:
            is_unseen = opening == "{" and has(self.ahead(), ["+", "-"]) and name != r"\exp"
            argument = self.bracket() if opening == "(" else self.term_of(self.group())
            text = spelled(self.since(begin))
            if is_unseen:
                raise two_readings(
                    self.since(start), f"{head}({text[1:-1]})", f"{head} {text[1:-1]}"
                )
            if self.next == "^" and (name != r"\exp" or opening == "{" or power):
                above = f"^{{{spelled(self.script('^') or [])}}}"
                readings = f"({head}{text}){above}", f"{head}({text}{above})"
                raise two_readings(self.since(start), *readings)
            power = power or self.script("^")
        self.is_open = opening not in (*BRACKETS, "{")
        term = call("exp" if name == r"\exp" else "log2" if base == ["2"] else "log", argument)
        if base and base not in (["2"], ["e"]):
            term = term / call("log", self.term_of(base))
        return term ** self.term_of(power) if power else term

    def _loose_argument(self, start: int) -> Term:
        begin = self.operand_at = self.position
        argument = self.factor()
        if argument is ONE and self.next == "/" and self.tokens[start] != r"\exp":
            self.take()  # nobody writes \log 1 for 0
            argument = ONE / self.factor()
        end = self.position
        if self.next == "/" and self.tokens[end + 1 : end + 2] not in ([r"\log"], [r"\ln"]):
            self.take()
        elif not self.starts_factor() or self.next in LOGARITHMS or self.next in BIG:
            return argument
        self.skip_factors()
        head, first = spelled(self.tokens[start:begin]), spelled(self.tokens[begin:end])
        rest = spelled(self.since(end))
        raise two_readings(self.since(start), f"{head}({first} {rest})", f"{head}({first}) {rest}")

    def operator(self) -> Term:
        start, name = self.position, self.take()
        below, above = self.script("_"), self.script("^")
        if below is None and above is None and name not in (r"\sum", r"\prod"):
            if is_name(self.tokens[self.position :]):  # in f(x) - \min f
                self.position = len(self.tokens)
                return self.quantity(self.since(start))
            return self._extreme_of_list(start)
        if name in BIG and (counted := self._counted(name, below or [], above)):
            own: Bound = {tuple(each): index_name(each, self.names) for each in counted[0]}
            self.names.counters.update(own.values())
            return self._ranged(start, own, *counted[1:])
        if name in BIG and not above and (ranges := _nested(name, below or [], self.bound))[1:]:
            heads = [e for part in ranges for e in (name, token("_"), *braced(part, name))]
            self.tokens = [*self.tokens[:start], *heads, *self.tokens[self.position :]]
            self.position = start
            return self.operator()
        over = range_of(below) if below and above is None else None
        is_stacked = r"\substack" in (below or [])
        # Such as \min_{\|w\| \le 1}, where the index is one of the first letters.
        is_whole = is_stacked or has(below or [], [r"\ne"]) or name not in (r"\sum", r"\prod")
        if below and is_whole and not (over or above):
            return self._whole(start, [[e] for e in split(below, VERBS)[0][0] if is_letter(e)])
        if not over or (name in BIG and over.may_count(is_extreme=name in _EXTREMES)):
            head = self.since(start)
            raise Unreadable(
                head,
                f"{spelled(head):.80} does not give an integer index with its first and last "
                f"values; list the index in integers if it has both, or else give them, as in "
                f"read = {{ {quoted(spelled(head)):.99} = '{name}_{{t=1}}^T' }}",
            )
        is_extreme = name in _EXTREMES
        is_finite = name in BIG and not (over.is_endless or (is_extreme and over.is_continuous))
        if not (is_finite and over.can_be_numbered(self.bound)):
            return self._whole(start, over.members)
        size, own = self.members(over, is_filled=over.is_bare or is_extreme)
        term = self._ranged(start, own, ONE, variable(size))
        if is_extreme and term.name not in term.args[-1].variables:
            raise not_read(self.since(start), "does not show how its terms depend on its index")
        return term

    def _extreme_of_list(self, start: int) -> Term:
        name, parts = self.tokens[start], split(inner := self.group(), [","])[0]
        if has(inner, [":"]):  # \inf\{t : ...\}
            term = self.quantity(self.since(start))
        elif len(parts) < 2 or name not in _EXTREMES:
            raise not_read(self.since(start), "does not list what it ranges over")
        else:
            term = reduce(lambda a, b: call(name[1:], a, b), map(self.term_of, parts))
        self.is_open = False
        return term ** self.term_of(power) if (power := self.script("^")) else term

    def _ranged(self, start: int, own: Bound, first: Term, last: Term | None) -> Term:
        head, indices = self.since(start), [*dict.fromkeys(map(str, own.values()))]
        name = head[0]
        if last is None and name != r"\sum":
            raise not_read(head, "has no end, and only a sum may be infinite")
        is_new, is_operand = not any(map(self.bound.get, own)), start == self.operand_at
        with self._binding(own, may_bind_again=name == r"\sum"):
            body, tail = self.product(), self.last_factor
            if name != r"\prod" and is_new and not is_operand:
                body = self._with_later_terms(body, start, len(head), own)
        # A sum is the same with or without a constant factor in it, but its logarithm is not.
        is_linear = name == r"\sum" and not is_operand
        is_loose = tail and (tail.variables.isdisjoint(indices) or tail.op in BIG.values())
        if is_loose and not is_linear:
            raise not_read(self.since(start), "may reach to its last factor, or not")
        if name == r"\sum" and body.op == "sequence":
            self._refuse_loose_difference(start, len(head), own)
        for index in reversed(indices):
            limits = (first,) if last is None else (first, last)
            body = Term("series" if last is None else BIG[name], (*limits, body), index)
        return body

    @contextmanager
    def _binding(self, own: Bound, may_bind_again: bool) -> Iterator[None]:
        outer, stops = self.bound, self.stops
        self.bound, self.stops = outer | own, stops if may_bind_again else (*stops, *own)
        yield
        self.bound, self.stops, self.is_open, self.ended = outer, stops, True, (*self.ended, *own)

    def _with_later_terms(self, body: Term, start: int, length: int, own: Bound) -> Term:
        r"""In \sum_t a_t - b_t, nothing else can bind the second t."""
        later = [*takewhile(lambda part: not has(part, [r"\sum"]), self._later_terms())]
        if not later or has(self.since(start + length), BINDING):
            return body
        if not all(depends(part, own) and BINDING.isdisjoint(part) for part in later):
            return body
        signs = [each.sign for each in factors(self.tokens[:start]) if each.sign in ("+", "-")]
        names, is_negated = self.names, signs[-1:] == ["-"]
        is_free = any(key[0] in names.free or index in names.bare for key, index in own.items())
        for _ in () if is_negated or (is_free and not names.surveying) else later:
            if self.next in ("+", "-"):
                body = body + self.product() if self.take() == "+" else body - self.product()
        return body

    def _later_terms(self) -> Iterator[Tokens]:
        rest = factors(self.tokens, self.position) if self.next in ("+", "-") else ()
        for is_sign, term in groupby(rest, lambda each: each.sign in ("+", "-")):
            if not is_sign:
                yield [piece for each in term for piece in each.whole]

    @property
    def is_at_stop(self) -> bool:
        r"""In \max_i a_i \sum_i b_i, the maximum ends where its index is bound anew."""
        ahead = self.tokens[self.position + (self.next in TIMES) : self.position + 20]
        if not (self.stops and ahead[:1] and ahead[0] in BIG and ahead[1:3] == ["_", "{"]):
            return False
        return any(
            tuple(ahead[3 : 3 + len(key)]) == key and ahead[3 + len(key) :][:1] in _AFTER_INDEX
            for key in self.stops
        )

    def _whole(self, start: int, indices: list[Tokens]) -> Term:
        """A supremum, or the like, as one quantity."""
        is_operand = start == self.operand_at
        with self._binding({tuple(each): Index(plain_name(each)) for each in indices}, False):
            self.skim(self.product)
        if is_operand and self.last_factor:
            raise not_read(self.since(start), "may reach to its last factor, or not")
        return self.quantity(self.since(start))

    def _refuse_loose_difference(self, start: int, length: int, own: Bound) -> None:
        r"""Many write \sum_t f(x_t) - f(x^*) for the sum of the differences."""
        summand, before = (
            self.since(start + length),
            spelled(self.tokens[max(start - 20, 0) : start]),
        )
        other = next(factors(self.tokens, self.position + 1), None) if self.next == "-" else None
        if not other or other.letter != next(factors(summand)).letter or depends(other.whole, own):
            return
        is_best = "_" not in other.whole or any(each in MARKS for each in other.whole)
        is_mean = re.search(r"\\frac\{1\}\{[^{}]*\}$", before)  # the same in both readings
        if is_best and not is_mean:
            head, first, last = map(spelled, (self.since(start)[:length], summand, other.whole))
            readings = f"{head}({first} - {last})", f"({head}{first}) - {last}"
            raise two_readings(self.tokens[start : self.position + 1 + len(other.whole)], *readings)

    def members(self, over: Range, is_filled: bool) -> tuple[str, Bound]:
        """The name of their number, and their index. It notes what is known of them."""
        index, size, own = numbered(over, self.names)
        known = [f"{size} >= {int(is_filled)}"]
        outer, self.bound = self.bound, own
        for condition in over.conditions:
            with suppress(InputError):  # a proof without a hypothesis is still one
                known += [f"for {index} = 1..{size}: {each}" for each in self._relations(condition)]
        self.bound = outer
        self.names.known |= {} if self.names.surveying else dict.fromkeys(known, size)
        return size, own

    def _relations(self, written: Tokens) -> list[Relation]:
        sides, signs = split(written, VERBS)
        if not signs or not {*signs} <= RELATIONS.keys() - {r"\ne"}:
            return []
        links = zip(pairwise(map(self.term_of, sides)), signs, strict=False)
        return [Relation(left, RELATIONS[sign], right) for (left, right), sign in links]

    def _counted(
        self, name: str, below: Tokens, above: Tokens | None
    ) -> tuple[list[Tokens], Term, Term | None] | None:
        """The indices, and their first and last values."""
        parts, signs = split(below, ["=", r"\le", "<", r"\ge", ">", r"\in"])
        listed = split(parts[len(signs) == 2], [","])[0]
        if above is not None:
            is_endless = above in ([r"\infty"], ["+", r"\infty"])
            if signs != ["="]:
                return None
            return listed, self.term_of(parts[1]), None if is_endless else self.term_of(above)
        if has(below, [":"]):
            return None
        if signs in (["="], [r"\in"]) and (ends := integer_set(parts[1])):
            return listed, self.term_of(ends[0]), self.term_of(ends[1])
        # Under \max, 0 \le x \le 1 may be a range of reals.
        counters = {*"ijklmn", "ell", *self.names.integers, *self.names.counters}
        is_counter = len(signs) == 2 and parts[1] and plain_name(parts[1]) in counters
        if name in _EXTREMES and not is_counter:
            return None
        # \sum_{i \ge j} may be over both, or end where the indices do.
        if signs == [r"\ge"] and not listed[1:] and parts[1] not in (["i"], ["j"]):
            return listed, self.term_of(parts[1]), None
        if len(signs) == 2 and {*signs} <= {r"\le", "<"}:
            first, last = self.term_of(parts[0]), self.term_of(parts[2])
            first = first + ONE if signs[0] == "<" else first
            return listed, first, last - ONE if signs[1] == "<" else last
        return None
