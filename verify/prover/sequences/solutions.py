"""Solves a recurrence from a first value, or guesses how some values go on."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from math import isqrt, lcm

from flint import arb, fmpz_mat

from ...kernel.terms import ONE, TWO, ZERO, Term, call, number, variable
from ..numeric import fraction
from ..plain import evaluator, is_exact, rational
from ..polynomials import coefficients, constant, is_zero, neatened, polynomial, tidy

PREVIOUS = variable("#previous")
_STEP = variable("#step")
_ORBIT = 12


def offset(argument: Term, shift: int) -> Term:
    return argument + number(shift) if shift else argument


def following(step: Term, argument: Term, start: Term, first: Term) -> Iterator[Term]:
    """Sequences that are `first` at `start`, and `step` of their previous value after that."""
    row, count = coefficients(step, PREVIOUS), neatened(argument - start)
    if len(row) != 2 or any(PREVIOUS.name in each.variables for each in row):
        if argument.name not in step.variables:
            iterated = Term("iterate", (first, count, _totalled(step, first)), PREVIOUS.name)
            yield _fitted(iterated, argument, start)
        return
    added, factor = map(tidy, row)
    if argument.name not in added.variables | factor.variables:
        if factor == ONE:
            yield neatened(first + added * count)
        else:
            rest = tidy(added / (ONE - factor))
            yield _plus(rest, geometric(first - rest, factor, argument, start))
        return

    def over(op: str, body: Term) -> Term:
        inner = body.substitute({argument.name: _STEP})
        return Term(op, (tidy(start + ONE), argument, inner), _STEP.name)

    if factor == ONE:
        yield _fitted(_plus(first, over("sum", added)), argument, start)
        return
    grown = factor**count
    if argument.name in factor.variables:
        grown = _fitted(over("prod", factor), argument, start)
    share = added / grown if grown.op == "prod" else tidy(added / grown)
    total = first if added == ZERO else _plus(first, over("sum", share))
    whole = _scaled(total, grown)
    yield _fitted(whole, argument, start) if argument.name in factor.variables else whole


def _plus(left: Term, right: Term) -> Term:
    if right.op == "mul" and (constant(right.args[0]) or 0) < 0:
        right = -_scaled(tidy(-right.args[0]), right.args[1])
    return right if left == ZERO else left if right == ZERO else left + right


def _scaled(scale: Term, term: Term) -> Term:
    return term if scale == ONE else scale * term


def geometric(first: Term, ratio: Term, argument: Term, start: Term) -> Term:
    if is_zero(first) or ratio == ONE:
        return tidy(first)
    if ratio == ZERO:
        return ZERO
    options = [(tidy(first), neatened(argument - start))]
    if 0 < (constant(start) or 0) < 30:
        options.insert(0, (tidy(first / ratio**start), argument))
    written = [_scaled(scale, ratio**power) for scale, power in options]
    return min(written, key=lambda term: len(str(term)))


def guesses(argument: Term, values: Mapping[int, Term]) -> Iterator[Term]:
    """Simple ways to go on from the last of these values."""
    end = max(values)
    last = values[end]
    yield last
    if (before := values.get(end - 1, last)) != last:
        yield neatened(last + tidy(last - before) * offset(argument, -end))
        if signs := (constant(before) or 0) * (constant(last) or 0):
            yield geometric(last, tidy(last / before), argument, number(end))
        if signs > 0:
            yield tidy(ONE / (ONE / last + (ONE / last - ONE / before) * offset(argument, -end)))
        yield from _two_rates(argument, values)
    shift = max(0, 1 - min(values))
    position, there = offset(argument, shift), number(end + shift)
    yield from (tidy(last * (position / there) ** number(power)) for power in (-1, 1, -2, 2))
    yield neatened(last + offset(argument, -end))
    yield neatened(last - offset(argument, -end))
    for ratio in (ONE / TWO, TWO, ONE / number(10), number(10)):
        yield geometric(last, ratio, argument, number(end))
    yield tidy(last * call("sqrt", there)) / call("sqrt", position)


def _totalled(step: Term, first: Term) -> Term:
    """`iterate` wants its step defined everywhere, so it may have to be kept to its orbit."""
    trials = [rational(Fraction(n, 2)) for n in (*range(-6, 7), -1000, 1000)]
    for inner in (PREVIOUS, call("abs", PREVIOUS), call("max", PREVIOUS, first)):
        total = step.substitute({PREVIOUS.name: inner})
        if total.variables != {PREVIOUS.name} or all(
            arb(evaluator(total)({PREVIOUS.name: each})).is_finite() for each in trials
        ):
            break
    return total


@lru_cache(1 << 10)
def _fitted(formula: Term, argument: Term, start: Term) -> Term:
    """A quotient of polynomials that has the same first values, if there is a small one."""
    if formula.variables != {argument.name}:
        return formula
    indices = [int(constant(start) or 0) + step for step in range(_ORBIT)]
    values = [evaluator(formula)({argument.name: rational(index)}) for index in indices]
    for terms in range(1, 5) if all(map(is_exact, values)) else ():
        rows = [
            [scale * Fraction(index) ** power for scale in (1, -value) for power in range(terms)]
            for index, value in zip(indices, map(fraction, values), strict=True)
        ]
        if weights := _null_vector(rows):
            top, bottom = (list(map(number, each)) for each in (weights[:terms], weights[terms:]))
            return tidy(polynomial(top, argument) / polynomial(bottom, argument))
    return formula


def _null_vector(rows: Sequence[Sequence[Fraction]]) -> list[int] | None:
    scales = [lcm(*[each.denominator for each in row]) for row in rows]
    whole = [[int(each * scale) for each in row] for row, scale in zip(rows, scales, strict=True)]
    basis, nullity = fmpz_mat(whole).nullspace()
    return [int(basis[row, 0]) for row in range(len(rows[0]))] if nullity else None


def _two_rates(argument: Term, values: Mapping[int, Term]) -> Iterator[Term]:
    """If the last values follow a(k + 2) = p*a(k + 1) + q*a(k) + r, with real rates of growth."""
    end = max(values)
    last = [constant(values[k]) if k in values else None for k in range(end - 4, end + 1)]
    if len(known := [each for each in last if each is not None]) < len(last):
        return
    weights = _null_vector([[*known[k : k + 3], Fraction(1)] for k in range(3)])
    if not weights or not weights[0] or not weights[2]:
        return
    q, p, _, r = (Fraction(-each, weights[2]) for each in weights)
    if (width := p * p + 4 * q) < 0 or (r and p + q == 1):
        return
    rest = r / (1 - p - q) if r else r
    now, then = known[0] - rest, known[1] - rest
    for _ in range(end - 4):
        now, then = (then - p * now) / q, now
    power = offset(argument, max(0, 4 - end))
    if not width:
        slope = number(2 * then / p - now)
        yield _plus(number(rest), tidy(number(now) + slope * power) * number(p / 2) ** power)
        return
    square = width.numerator * width.denominator
    spread = number(isqrt(square)) if isqrt(square) ** 2 == square else call("sqrt", number(square))
    spread /= number(width.denominator)
    high, low = (tidy((number(p) + each) / TWO) for each in (spread, -spread))
    modes = (
        _scaled(tidy((number(then) - other * number(now)) / (rate - other)), rate**power)
        for rate, other in ((high, low), (low, high))
    )
    yield _plus(number(rest), Term("add", tuple(modes)))
