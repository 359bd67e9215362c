"""Interval arithmetic on terms, with rational ends."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from math import ceil, floor

from .elementary import Interval, exp_bounds, log_bounds, outward, pi_bounds, sqrt_bounds
from .errors import Rejected, TooLarge
from .limits import MAX_EVALUATED_RANGE, Budget
from .terms import ONE, RANGED, TWO, Signs, Term, bit_size, call, condition, number, variable

_SIGNS_BETWEEN = {(a, b): frozenset(range(a, b + 1)) for a in (-1, 0, 1) for b in (-1, 0, 1)}


class Undefined(Rejected):
    """The term has no value anywhere in the box."""

    def __init__(self, term: Term, cause: str) -> None:
        super().__init__(f"{term} is undefined: {cause}")
        self.term, self.cause = term, cause


class Unresolved(Rejected):
    """The box is too wide, or the precision too low, to give the term an interval."""


def interval_signs(interval: Interval) -> Signs:
    low, high = interval[0].numerator, interval[1].numerator
    return _SIGNS_BETWEEN[(low > 0) - (low < 0), (high > 0) - (high < 0)]


def indices(first: int, last: int) -> range:
    if last - first >= MAX_EVALUATED_RANGE:
        raise TooLarge(f"a range has more than the limit of {MAX_EVALUATED_RANGE:,} indices")
    return range(first, last + 1)


class Enclosure:
    """Called on a term, shows it defined on the box, and gives an interval with all its values."""

    def __init__(self, box: Mapping[Term, Interval], bits: int, budget: Budget) -> None:
        self.known, self.bits, self.budget = dict(box), bits, budget
        self.box = box
        # Sums that differ only in their last index share their partial sums.
        self._partial: dict[tuple[str, str, Term, int], list[Interval]] = {}

    def __call__(self, term: Term) -> Interval:
        if (known := self.known.get(term)) is None:
            known = self.known[term] = self._shorten(*self._evaluate(term))
        return known

    def _shorten(self, low: Fraction, high: Fraction) -> Interval:
        size = bit_size(low) if low is high else max(bit_size(low), bit_size(high))
        self.budget.spend(4, size)
        return (low, high) if size <= self.bits else outward(low, high, self.bits)

    def _evaluate(self, term: Term) -> Interval:
        """The two ends of a single number stay one object, which halves the work."""
        if term.op == "number":
            return term.value, term.value
        head = term.name if term.op == "call" else term.op
        match head, [self(arg) for arg in term.outer]:
            case "add", [(low, high), *rest]:
                for below, above in rest:
                    least = low + below
                    is_number = low is high and below is above
                    low, high = self._shorten(least, least if is_number else high + above)
                return low, high
            case "neg", [(low, high)]:
                return (least := -high), least if low is high else -low
            case "mul", [left, right]:
                return self._product(left, right)
            case "div", [left, right]:
                return self._product(left, _reciprocal(term, right))
            case "pow", [base, exponent]:
                return self._power(term, base, exponent)
            case "sqrt", [(low, high)]:
                _demand(term, low >= 0, high < 0, "the radicand is negative")
                return self._increasing(sqrt_bounds, low, high)
            case "log", [(low, high)]:
                _demand(term, low > 0, high <= 0, "the argument is not positive")
                return self._increasing(log_bounds, low, high)
            case "log2", [(low, high)]:
                _demand(term, low > 0, high <= 0, "the argument is not positive")
                return self(call("log", *term.args) / call("log", TWO))
            case "exp", [(low, high)]:
                self.budget.spend(6, 3 * ceil(max(-low, high)) // 2)  # the length of the result
                return self._increasing(exp_bounds, low, high)
            case "pi", _:
                self.budget.spend(self.bits // 8, self.bits)
                return pi_bounds(self.bits)
            case "abs", [inner]:
                return _magnitude(inner)
            case "min", [left, right]:
                return min(left[0], right[0]), min(left[1], right[1])
            case "max", [left, right]:
                return max(left[0], right[0]), max(left[1], right[1])
            case "floor", [(low, high)]:
                return Fraction(floor(low)), Fraction(floor(high))
            case "ceil", [(low, high)]:
                return Fraction(ceil(low)), Fraction(ceil(high))
            case "kl", [_, _]:
                p, q = term.args
                return self(self._kl_half(term, p, q) + self._kl_half(term, ONE - p, ONE - q))
            case "if", _:
                test = condition(term)
                signs = interval_signs(self(test.gap))
                if signs <= test.signs or signs.isdisjoint(test.signs):
                    return self(term.args[2 if signs <= test.signs else 3])
            case "iterate", [value, steps]:
                return self._iterated(term, value, _integer(term, steps))
            case op, [start, end] if op in RANGED:
                return self._ranged(term, indices(_integer(term, start), _integer(term, end)))
        raise Unresolved(f"{term} has no known bounds")

    def _ranged(self, term: Term, span: range) -> Interval:
        if not span:
            _demand(term, True, term.op in ("maximum", "minimum"), "its range is empty")
            return (Fraction(term.op == "prod"),) * 2
        partial = self._partial.setdefault((term.op, term.name, term.args[2], span.start), [])
        for index in span[len(partial) :]:
            self.budget.spend(term.args[2].size)
            value = self(term.body_at(number(index)))
            partial.append(self._joined(term.op, partial[-1], value) if partial else value)
        return partial[len(span) - 1]

    def _joined(self, op: str, left: Interval, right: Interval) -> Interval:
        if op == "prod":
            return self._product(left, right)
        join = sum if op == "sum" else max if op == "maximum" else min
        return self._shorten(*[Fraction(join(ends)) for ends in zip(left, right, strict=True)])

    def _iterated(self, term: Term, value: Interval, steps: int) -> Interval:
        body = term.body_at(state := variable(f"@{len(self.box)}"))
        for _ in indices(1, steps):
            self.budget.spend(body.size + len(self.box))
            value = Enclosure({**self.box, state: value}, self.bits, self.budget)(body)
        return value

    def _increasing(
        self, bounds: Callable[[Fraction, int], Interval], low: Fraction, high: Fraction
    ) -> Interval:
        self.budget.spend(24 + self.bits // 2, max(self.bits, bit_size(low), bit_size(high)))
        at_low = bounds(low, self.bits)
        return at_low if low == high else (at_low[0], bounds(high, self.bits)[1])

    def _product(self, left: Interval, right: Interval) -> Interval:
        if left[0] is left[1] and right[0] is right[1]:
            return self._shorten(value := left[0] * right[0], value)
        corners = [a * b for a in set(left) for b in set(right)]
        return self._shorten(min(corners), max(corners))

    def _power(self, term: Term, base: Interval, exponent: Interval) -> Interval:
        low, high = exponent
        if low != high or low.denominator != 1:
            return self._real_power(term, base, exponent)
        power = low.numerator
        base = _reciprocal(term, base) if power < 0 else base
        result = (ONE.value, ONE.value)
        for bit in bin(abs(power))[2:]:
            result = self._product(_magnitude(result), _magnitude(result))
            result = self._product(result, base) if bit == "1" else result
        return result

    def _real_power(self, term: Term, base: Interval, exponent: Interval) -> Interval:
        (least, most), (low, high) = base, exponent
        fractional = floor(high) < low
        _demand(
            term, least >= 0, most < 0 and fractional, "only an integer power takes a base below 0"
        )
        _demand(term, least > 0 or low > 0, most == 0 and high < 0, "it divides by 0")
        if least > 0:
            return self(call("exp", term.args[1] * call("log", term.args[0])))
        # The exponent is positive, so the power grows with its base, from 0.
        highest = call("exp", term.args[1] * call("log", number(most)))
        return least, self(highest)[1] if most else most

    def _kl_half(self, term: Term, p: Term, q: Term) -> Term:
        """p log(p/q), which is 0 at p = 0."""
        (p_low, p_high), (q_low, q_high) = self(p), self(q)
        outside = min(p_high, q_high) < 0
        _demand(term, min(p_low, q_low) >= 0, outside, "an argument is outside [0, 1]")
        if p_high == 0:
            return p
        _demand(term, min(p_low, q_low) > 0, p_low > 0 and q_high == 0, "it is infinite")
        return p * call("log", p / q)


def _demand(term: Term, everywhere: bool, nowhere: bool, cause: str) -> None:
    if nowhere:
        raise Undefined(term, cause)
    if not everywhere:
        raise Unresolved(f"the bounds do not show that {term} is defined")


def _integer(term: Term, limit: Interval) -> int:
    low, high = limit
    _demand(term, low == high, floor(high) < low, "a limit is not an integer")
    return low.numerator


def _reciprocal(term: Term, divisor: Interval) -> Interval:
    low, high = divisor
    _demand(term, low > 0 or high < 0, low == high == 0, "it divides by 0")
    return (least := 1 / high), least if low is high else 1 / low


def _magnitude(interval: Interval) -> Interval:
    low, high = interval
    if low is high:
        return (size := abs(low)), size
    return max(low, -high, Fraction(0)), max(-low, high)
