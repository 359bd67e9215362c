"""Reads one quantity: a name with its scripts and arguments, an expectation or a norm."""

import re

from ...kernel.terms import Term, call, variable
from . import symbols
from .cursor import BRACKETS
from .factors import carriers, factors
from .names import HOLE, Use, depends, marked, members, plain_name
from .sets import binds
from .shapes import (
    WITH_ARGUMENT,
    is_compound,
    is_label,
    is_like_index,
    is_list,
    is_single,
    is_value,
    occurs,
    outline_of,
    starts_name,
)
from .superscripts import OFTEN_ITERATED, SuperscriptReader
from .symbols import (
    BINDING,
    FONTS,
    LOGARITHMS,
    MARKS,
    NAMED,
    OFTEN_FUNCTIONS,
    TIMES,
    VERBS,
    commands,
    is_digit,
    word_of,
)
from .tokens import (
    Tokens,
    Unreadable,
    has,
    not_read,
    quoted,
    spelled,
    split,
    token,
    two_readings,
)

_EXPECTATION = re.compile(r"E|\\math\w+\{E\}")
_UNBRACKETED = re.compile(r"\\math\w+\{(E|[Vv]ar|[Tt]r|sign|sgn|rank)\}")
_EVENT = re.compile(r"[PpQqI]|\\(mu|nu|chi)|\\math.*")  # what may be applied to a relation
_ORDER = re.compile(
    r"(\\(tilde|hat)\{)?([Oo]|\\math\w+\{([Oo]|poly\w*)\}|\\Omega|\\Theta)\}?([_^].*)?"
)
_RANDOM = frozenset([*"XYZ|", r"\|", *BINDING])  # what a plain E may be the mean of
_OPENINGS = (
    LOGARITHMS
    | BINDING
    | {*"{|0123456789", r"\|"}
    | commands("frac binom sqrt langle lfloor lceil")
)


class QuantityReader(SuperscriptReader):
    def quantity(self, written: Tokens) -> Term:
        bound = {key: index for key, index in self.bound.items() if index}
        if (key := tuple(written)) in bound and not bound[key].member:
            return variable(str(bound[key]))
        self._refuse_stray_index(written)
        self.names.free.update(each for each in written if (each,) not in bound)
        has_member = self._has_member(written)
        if not has_member and (entry := self.names.entry(written, bound)):
            return Term("sequence", tuple(map(self.term_of, entry[1])), entry[0])
        if has_member or depends(written, bound):
            name, indices = self.names.entry_apart(written, bound)
            return Term("sequence", tuple(variable(str(each)) for each in indices), name)
        name = self.names.name(key, written)
        if name in self.bound.values():
            raise not_read(written, f"would be read as the index {name}")
        return variable(name)

    def _has_member(self, written: Tokens) -> bool:
        own = members(self.bound)
        return any(isinstance(each, tuple) for each in marked(written, own, own))

    def _refuse_stray_index(self, written: Tokens) -> None:
        ended = [key for key, name in self.bound.items() if not name]
        if ended and depends(written, [key for key in ended if not binds(written, key)]):
            raise not_read(
                written,
                "has the index of an operator that a + or - has ended; it needs brackets, "
                "if the operator reaches so far",
            )

    def named(self) -> Term:
        """Any power that follows is left."""
        self.settle_loose_word()
        start, names = self.position, self.names
        if (first := self.take()) in WITH_ARGUMENT:
            inner = self.group()
            if not inner or (first in FONTS and len(inner) > 1):
                raise not_read(self.since(start), "is not one name")
        base = self.since(start)
        below = self.script("_")
        if base[0] in (r"\Sigma", r"\Pi") and has(below or [], VERBS):
            raise not_read(self.since(start), "may be a sum or a product")
        self.bracket_index(base, below, self.since(start))
        marks, above = self.superscripts(base, self.since(start))
        head = self.since(start)
        if below:
            self.square_value(head)
        index = self.bound.get(tuple(head))
        if index and not index.member:
            return self.quantity(head)
        if index and self.next != "(":
            return self._noted(self.quantity(head), head, None)
        names.subscripts.update(below or [])
        is_function = not names.functions.isdisjoint([plain_name(head)])
        if not is_function and (constant := self.constant(head)) is not None:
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
        names.subscripts.update(arguments or [])
        names.values.update([spelled(whole)] if arguments else [])
        if arguments and self.tokens[start + len(head)] not in (*BRACKETS, "^"):
            opening, closing = "[]" if _EXPECTATION.fullmatch(base[0]) else "()"
            whole = [*head, token(opening), *arguments, token(closing)]
        names.has_policy |= r"\pi" in whole[: len(head)]
        if (
            whole[:2] == [r"\mathrm{kl}", "("]
            and names.functions.isdisjoint(["kl", "kl_"])
            and len(parts := split(arguments or [], [","])[0]) == 2
        ):
            return call("kl", *map(self.term_of, parts))
        if not is_sequence or self._has_member(whole):
            return self._noted(self.quantity(whole), whole, arguments)
        if not (below or above or arguments):
            raise not_read(head, f"has no index, but {stem} is listed in sequences")
        if (arguments and whole[len(head)] == "^") or depends([*base, *marks], self.bound):
            raise not_read(whole, f"may be an entry of the sequence {stem}, or of another")
        entry = self._entry(stem, [*base, *marks], [below, above, arguments], whole)
        return self._noted(entry, whole, arguments)

    def _noted(self, term: Term, written: Tokens, arguments: Tokens | None) -> Term:
        """Keeps the names that must be numbers, if the term is to be one."""
        own = next(factors(written))._replace(whole=written, arguments=arguments or [])
        is_mean = _EXPECTATION.fullmatch(own.sign) and arguments
        for name in carriers(own.arguments) if is_mean else [own]:
            head = name.whole[: -len(name.arguments) - 2] if name.arguments else name.whole
            stem, plain = plain_name(name.base), plain_name(head)
            spellings = frozenset([term.name, stem, plain])
            self.names.uses.append(Use(name, term.name, stem if name.below else plain, spellings))
        return term

    def _arguments(
        self, base: Tokens, head: Tokens, family: str, is_function: bool
    ) -> Tokens | None:
        """What the name is applied to. None if it is a number, which a bracket multiplies."""
        start = self.position
        is_operator = base[0].is_operator or base[0] in NAMED or symbols.is_operator(spelled(base))
        is_operator |= bool(word_of(base[0]) and VERBS.intersection(head))
        is_operator |= base == ["E"] and self.next == "[" and family not in self.names.bare
        if is_operator and "arg" in base[0]:
            raise not_read(head, "is not read")
        power = self.script("^")
        if self.next in BRACKETS and self._is_applied(
            head, family, power, is_function or is_operator
        ):
            inner = self.group()
            is_loose = self.next == "^" or (self.next == "(" and self.since(start)[-1] == ")")
            # \mathbb{E}(XY)^2 is often the mean of the square.
            is_base = self.next == "^" and self.since(start)[-1] == ")" and not is_single(inner)
            if _EXPECTATION.fullmatch(base[0]) and (is_base or (is_loose and has(inner, "+-"))):
                raise not_read([*head, *self.since(start)], "may take in what follows it, or not")
            if self.is_at_argument:
                raise not_read([*head, *self.since(start)], "seems to be a function itself")
            return inner
        if power is None and (base[0] in NAMED - {r"\Pr"} or _UNBRACKETED.fullmatch(base[0])):
            if operand := self._operand(head):
                return operand
            self.position = start
        self._confirm_number(head, family, power, is_operator)
        self.position = start
        return None

    def _operand(self, head: Tokens) -> Tokens:
        r"""The X of \mathbb{E} X or the A of \det A, if nothing after it may belong to it."""
        start = self.position
        if not (starts_name(self.next) or self.next in _OPENINGS):
            return []
        self.skim(self.factor)
        operand, sign = self.since(start), self.next
        after = next(factors(self.tokens, self.position + (sign in ("+", "-", *TIMES))), None)
        if after is None or (after.sign == head[0] and (head[0] in NAMED or sign in ("+", "-"))):
            return operand
        own = next(factors(operand))
        is_kin = after.letter == own.letter and MARKS.keys().isdisjoint(after.whole)
        is_kin = is_kin or (bool(own.arguments) and after.arguments == own.arguments)
        return operand if sign in ("+", "-") and not (is_kin or head[1:]) else []

    def _confirm_number(
        self, head: Tokens, family: str, power: Tokens | None, is_operator: bool
    ) -> None:
        names, text = self.names, spelled(head)
        way_out = (
            f'if {text} is a number, write numbers = ["{plain_name(head)}"] in the claims file'
        )
        is_followed = starts_name(self.next) or self.next in _OPENINGS
        is_operator |= head == ["E"] and self.next in _RANDOM and "E" not in names.given
        is_indicator = re.match(r"\\math\w+\{1\}_", text)
        if (
            is_followed
            and not is_indicator
            and (is_operator or head[0].startswith((r"\mathcal", r"\mathscr")))
        ):
            raise Unreadable(
                head, f"{text} may act on what follows it, without brackets; {way_out}"
            )
        powers = {spelled(power or [])} | names.powers.get(text, set())
        names.powers[text] = powers
        if ":" in head and len(powers) > 1:  # a^2_{1:t} is often a sum of squares
            raise Unreadable(head, f"a power of {text} may be that of each of its terms; {way_out}")
        if not (power and is_like_index(power)):
            names.bare.update([] if self.next in BRACKETS else [family])
        elif not names.surveying:
            above = spelled(power)
            is_iterate = "_" in head or head[0] in OFTEN_ITERATED
            is_known = family in (names.given if is_iterate else names.bare) and not is_digit(above)
            if above == "T" and is_followed and "T" not in names.bare:
                raise Unreadable(head, f"{text}^T may be a power or a transpose; {way_out}")
            if not is_known:
                index = f"numbers = [{quoted(f'{text}^{{{above}}}')}]"
                cause = f"in {text}^{{{above}}}, {above} may be a power or an index"
                raise Unreadable(head, f"{cause}; {way_out}, and for an index or a label, {index}")

    def _is_applied(
        self, head: Tokens, family: str, power: Tokens | None, is_function: bool
    ) -> bool:
        """To the bracket that follows. Otherwise it multiplies it."""
        names, inner = self.names, self.ahead()
        end = self.position + len(inner) + 2
        whole = [*head, *self.tokens[self.position - (len(power) + 3 if power else 0) : end]]
        is_order = _ORDER.fullmatch(spelled(head)) or spelled(whole) == r"\omega(1)"
        if is_order and plain_name(head) not in names.functions:
            raise not_read(whole, "hides a constant, and only exact relations are decided")
        if has(inner, VERBS) and not (is_function or _EVENT.fullmatch(head[0])):
            raise not_read(self.tokens[self.position : end], "may be a condition, or an argument")
        has_power = self.tokens[end : end + 1] == ["^"]
        # In c(x^*)^2 and c(f(x))^2, the brackets may be there for the power.
        is_base = has_power and ("^" in inner or "(" in inner)
        is_lone = is_single(inner) or is_value(inner)
        if is_function or (is_lone and not is_base) or is_list(inner) or has(inner, VERBS):
            names.applied.add(family)
            return True
        if is_lone and head[0] in OFTEN_FUNCTIONS and family not in names.bare:
            return True
        if occurs(head, inner) or (power and is_digit(power[0]) and has_power):
            names.bare.add(family)  # p(1 - p) and c^2(b - a)^2 apply no function
            return False
        if names.surveying:
            return False
        is_number = family in names.bare and (
            is_compound(inner) or (has_power and not is_single(inner))
        )
        if is_number and family not in names.applied and head[0] not in OFTEN_FUNCTIONS:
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
