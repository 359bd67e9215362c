"""Replaces parts of a term by bounds on them, wherever the term is monotone in those parts."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import NamedTuple

from ...kernel.domains import whole_exponent
from ...kernel.terms import ONE, TWO, Relation, Term, number
from ..known import Known, Part, using
from ..polynomials import is_atom, power_of, total
from .plans import Bound, Plan, is_positive, side_of
from .shapes import beyond, plain

_INCREASING = ("sqrt", "log", "exp", "floor", "ceil")
_STRICTLY_INCREASING = ("sqrt", "log", "exp")


class Moved(NamedTuple):
    term: Term
    parts: tuple[Part, ...] = ()  # they add up to the distance from the old term
    strict: bool = False


def _times(parts: Iterable[Part], scale: int, *factors: Term) -> tuple[Part, ...]:
    return tuple(Part(each.scale * scale, each.factors + factors, each.of) for each in parts)


class Mover:
    """`bound_for` is asked about each part, with 1 if it may grow and -1 if it may shrink."""

    def __init__(
        self, plan: Plan, bound_for: Callable[[Term, int], Bound | None], strict: bool = False
    ) -> None:
        self.plan, self.context, self.bound_for = plan, plan.context, bound_for
        self.wants_strict = strict
        self.needs: list[Known] = []

    def known(self, term: Term, side: int, moved: Moved) -> Known:
        claim = beyond(term, side, moved.term, moved.strict)
        match moved.parts:
            case [Part(1, (), [known])] if known.relation == claim:
                return known
        return self.plan.sum(claim, moved.parts, self.needs)

    def move(self, term: Term, side: int) -> Moved:
        if bound := self.bound_for(term, side):
            parts = (Part(Fraction(1), (), (bound.prove(self.plan),)),)
            return Moved(bound.relation.right, parts, bound.strict and self.wants_strict)
        return self.inside(term, side)

    def inside(self, term: Term, side: int) -> Moved:
        match term.name if term.op == "call" else term.op, term.args:
            case "add", args:
                moved = [self.move(arg, side) for arg in args]
                parts = tuple(part for each in moved for part in each.parts)
                strict = any(each.strict for each in moved)
                return Moved(total([each.term for each in moved]), parts, strict)
            case "neg", (inner,):
                return (each := self.move(inner, -side))._replace(term=-each.term)
            case "mul" | "div", _:
                # A factor can move where the other has one sign, which a move may give it.
                first = 0 if side_of(self.context, term.args[1]) else 1
                return self._in_turn(self._factor, term, side, first)
            case "pow", (base, _) if (power := whole_exponent(term)) and not is_atom(term):
                return self._whole_power(term, base, power, side)
            case "pow", _:
                return self._in_turn(self._power, term, side, 0)
            case "min" | "max", _:
                return self._extreme(term, side)
            case function, (inner,) if function in _INCREASING:
                return self._increasing(term, self.move(inner, side), side)
        return Moved(term)

    def _in_turn(
        self, step: Callable[[Term, int, int], Moved], term: Term, side: int, first: int
    ) -> Moved:
        one = step(term, first, side)
        other = step(one.term, 1 - first, side)
        return Moved(other.term, one.parts + other.parts, one.strict or other.strict)

    def _weigh(self, moved: Moved, weight: Term, way: int) -> bool:
        """Asks for the sign of a weight, and says whether the move is still strict with it."""
        strict = moved.strict and is_positive(self.context, weight if way > 0 else -weight)
        self.needs.append(self.plan.signed(weight, way, strict))
        return strict

    def _factor(self, term: Term, position: int, side: int) -> Moved:
        own, other = term.args[position], term.args[1 - position]
        divides = term.op == "div" and position == 1
        if not (way := side_of(self.context, other)):
            return Moved(term)
        moved = (self._reciprocal if divides else self.move)(own, side * way)
        if not moved.parts:
            return Moved(term)
        args = (other, moved.term) if position else (moved.term, other)
        weight = other if way > 0 else -other
        if term.op == "div" and not divides:
            self.needs.append(self.plan.signed(other, way, strict=True))
            return Moved(Term("div", args), _times(moved.parts, 1, ONE / weight), moved.strict)
        strict = self._weigh(moved, other, way)
        return Moved(Term(term.op, args), _times(moved.parts, 1, weight), strict)

    def _reciprocal(self, divisor: Term, side: int) -> Moved:
        """The new divisor, with the parts by which its reciprocal moves."""
        if not (way := side_of(self.context, divisor)):
            return Moved(divisor)
        moved = self.move(divisor, -side)
        if not moved.parts or not is_positive(self.context, divisor * moved.term):
            return Moved(divisor)
        self.needs += [self.plan.signed(each, way, True) for each in (divisor, moved.term)]
        return moved._replace(parts=_times(moved.parts, 1, ONE / (divisor * moved.term)))

    def _whole_power(self, term: Term, base: Term, power: int, side: int) -> Moved:
        if power < 0:
            moved = self._reciprocal(power_of(base, -power), side)
            return moved._replace(term=ONE / moved.term) if moved.parts else Moved(term)
        way = side_of(self.context, base)
        if not way or (way < 0 and power != 2):
            return Moved(term)
        moved = self.move(base, side * way)
        if not moved.parts or side_of(self.context, moved.term * number(way)) != 1:
            return Moved(term)
        if power != 2:
            return self._ordered(term, 0, moved, side, "power")
        both = base + moved.term
        strict = self._weigh(moved, both, way)
        return Moved(moved.term**TWO, _times(moved.parts, 1, both if way > 0 else -both), strict)

    def _power(self, term: Term, position: int, side: int) -> Moved:
        if term.op != "pow" or side_of(self.context, term.args[0]) != 1:
            return Moved(term)
        base, exponent = term.args
        if not (way := side_of(self.context, base - ONE if position else exponent)):
            return Moved(term)
        moved = self.move(term.args[position], side * way)
        if not moved.parts:
            return Moved(term)
        least = base if position or side * way > 0 else moved.term
        if side_of(self.context, least) != 1 or (way < 0 and not is_positive(self.context, least)):
            return Moved(term)
        self.needs.append(self.plan.signed(least, 1, way < 0))
        name = ("exponent" if position else "power") + ("-reverse" if way < 0 else "")
        return self._ordered(term, position, moved, side, name)

    def _ordered(self, term: Term, position: int, moved: Moved, side: int, name: str) -> Moved:
        """By the standard fact on how a power varies with its base, or with its exponent."""
        base, exponent = term.args
        new = base**moved.term if position else moved.term**exponent
        reverse = name.endswith("reverse")
        order = self.known(term.args[position], -side if reverse else side, moved)
        low, high = (term.args[position], moved.term)[::side]
        steepness = base - ONE if position else exponent
        strict = moved.strict and not reverse and is_positive(self.context, steepness)
        at = {"x": base, "a": low, "b": high} if position else {"x": low, "y": high, "r": exponent}
        if name == "power" and not is_positive(self.context, exponent):
            name = "weak-power"
        sign = self.plan.signed(steepness, -1 if reverse else 1, strict or name == "power")
        needs = [order, sign, *self.needs, *([] if position else [self.plan.signed(low)])]
        fact = f"{name}-strict-order" if strict else f"{name}-order"
        return self._by_fact(fact, at, needs, beyond(term, side, new, strict))

    def _increasing(self, term: Term, moved: Moved, side: int) -> Moved:
        if not moved.parts:
            return Moved(term)
        function, new = term.name, Term("call", (plain(moved.term),), term.name)
        if not self.context.samples.define(new):
            return Moved(term)
        low, high = (term.args[0], moved.term)[::side]
        needs = [self.known(term.args[0], side, moved)]
        if function in ("sqrt", "log"):
            needs.append(self.plan.signed(low, 1, function == "log"))
        strict = moved.strict and function in _STRICTLY_INCREASING
        fact = f"{function}-strict-order" if strict else f"{function}-order"
        return self._by_fact(fact, {"x": low, "y": high}, needs, beyond(term, side, new, strict))

    def _extreme(self, term: Term, side: int) -> Moved:
        moved = [self.move(arg, side) for arg in term.args]
        new = Term("call", tuple(each.term for each in moved), term.name)
        if new == term:
            return Moved(term)
        low, high = (term, new)[::side]
        at = dict(zip("abxy", low.args + high.args, strict=True))
        needs = [self.known(a, side, m) for a, m in zip(term.args, moved, strict=True) if m.parts]
        return self._by_fact(f"{term.name}-order", at, needs, beyond(term, side, new))

    def _by_fact(
        self, name: str, at: dict[str, Term], needs: list[Known], claim: Relation
    ) -> Moved:
        known = using(self.context, name, at, needs, claim) if self.plan.answer else Known(claim)
        return Moved(claim.right, (Part(Fraction(1), (), (known,)),), known.strict)
