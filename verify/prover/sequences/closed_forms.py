"""Conjectures closed forms, with SymPy. Nothing here is trusted: each needs a proof."""

import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice, product
from typing import Any, NamedTuple

import sympy

from ...kernel.errors import KernelError
from ...kernel.terms import Relation, Statement, Term, unused_name, variable
from ..workspace import Clock, OutOfTime
from .instances import levels
from .symbolic import Expression, Translator

_MOST = 4


class Conjecture(NamedTuple):
    form: Term
    lemmas: tuple[Statement, ...]  # closed forms of sequences, which its proof may need


class _Solved(NamedTuple):
    """A sequence along one argument, from `start` on."""

    use: Expression  # the sequence, with `index` for that argument
    index: Expression
    start: Expression
    value: Expression


def conjectures(target: Term, given: Statement, clock: Clock) -> list[Conjecture]:
    """`given` has the hypotheses. The likeliest come first."""
    found: dict[Term, Conjecture] = {}
    solver = Solver(given)

    def collect() -> None:
        for expression in islice(solver.forms(target), _MOST):
            with suppress(KernelError):
                form = solver.translator.term(_tidied(expression))
                found.setdefault(form, Conjecture(form, solver.lemmas(target)))

    _within(clock, collect)
    return list(found.values())


class _Stop(BaseException):
    """SymPy catches ordinary exceptions."""


def _within(clock: Clock, work: Callable[[], None]) -> None:
    """SymPy has no timeout of its own, so the clock is read at each call of a function."""

    def trace(*_: object) -> None:
        try:
            clock.tick()
        except OutOfTime:
            raise _Stop from None

    before = sys.gettrace()
    with suppress(_Stop):
        try:
            sys.settrace(trace)
            work()
        finally:
            sys.settrace(before)


def _tried(method: Callable[..., Expression], *args: object) -> Expression | None:
    """SymPy raises all kinds of errors on what it cannot do."""
    with suppress(Exception):
        return method(*args)
    return None


class Solver:
    def __init__(self, given: Statement) -> None:
        self.given, self.translator = given, Translator(given.integers)
        self.solved: list[_Solved] = []
        self.active: set[str] = set()

    def forms(self, target: Term) -> Iterator[Expression]:
        closed = _tried(lambda: self._closed(self.translator.expression(target)))
        return iter(()) if closed is None else _branches(closed)

    def lemmas(self, target: Term) -> tuple[Statement, ...]:
        found = []
        name = unused_name("u", self.given.variables.union(self.given.sequences))
        for use, index, start, value in self.solved:
            at = {index: self.translator.symbol(name, True)}
            with suppress(KernelError):
                left, first, right = (
                    self.translator.term(each.subs(at))
                    for each in (use, start, _tidied(next(_branches(value))))
                )
                whole = (left.variables - self.given.variables) | self.given.integers
                hypotheses = (*self.given.hypotheses, Relation(variable(name), ">=", first))
                lemma = Statement(whole, hypotheses, (Relation(left, "=", right),))
                found.append(lemma._replace(integers=whole & lemma.variables))
        return tuple(dict.fromkeys(found[: -1 if target.op == "sequence" else None]))

    def _closed(self, expression: Expression) -> Expression:
        """Inner parts first. What has no closed form stays as it is."""
        if not expression.args:
            return expression
        if isinstance(expression, sympy.Sum | sympy.Product):
            body, *limits = expression.args
            body = next(_branches(self._closed(body)))
            method = sympy.summation if isinstance(expression, sympy.Sum) else sympy.product
            for limit in limits:
                if (found := _tried(method, body, limit)) is None:
                    return expression
                body = _telescoped(found)
            return body
        expression = expression.func(*map(self._closed, expression.args))
        if isinstance(expression, sympy.core.function.AppliedUndef):
            return self._value(expression)
        return expression

    def _value(self, use: Expression) -> Expression:
        if (name := use.func.__name__) in self.active:
            return use
        self.active.add(name)
        try:
            if (stated := self._stated(use)) is not None:
                return self._closed(stated)
            for hypothesis, axis in product(self.given.hypotheses, range(len(use.args))):
                if solved := self._solved(hypothesis, use, axis):
                    self.solved.append(solved)
                    return solved.value.subs(solved.index, use.args[axis])
            return use
        finally:
            self.active.remove(name)

    def _equation(self, hypothesis: Relation) -> tuple[Expression, dict[Expression, Any]] | None:
        """Its gap, and for each index its least value, if it has one."""
        ranges, body = levels(hypothesis)
        if body.op != "=" or not all(level.integer for _, level in ranges):
            return None
        starts = {}
        for name, level in ranges:
            index, start = self.translator.symbol(name, True), None
            for left, op, right in level.guards:
                if (left == variable(name)) == (">" in op):
                    bound = self.translator.expression(right if ">" in op else left)
                    start = sympy.ceiling(bound) if "=" in op else sympy.floor(bound) + 1
            starts[index] = start
        return self.translator.expression(body.gap), starts

    def _stated(self, use: Expression) -> Expression | None:
        """A value that one hypothesis gives outright, such as a first value or a definition."""
        for gap, starts in filter(None, map(self._equation, self.given.hypotheses)):
            if len(own := gap.atoms(use.func)) != 1:
                continue
            [other] = own
            differences = [a - b for a, b in zip(other.args, use.args, strict=True) if a != b]
            matches = _tried(_solutions, differences, list(starts)) if differences else [{}]
            for match in matches or ():
                early = (
                    start - match[k]
                    for k, start in starts.items()
                    if k in match and start is not None
                )
                if match.keys() == starts.keys() and not any(each.is_positive for each in early):
                    values = _tried(_solutions, [gap.subs(match, simultaneous=True)], [use])
                    return values[0][use] if values else None
        return None

    def _solved(self, hypothesis: Relation, use: Expression, axis: int) -> _Solved | None:
        if not hypothesis.is_general or (equation := self._equation(hypothesis)) is None:
            return None
        gap, starts = equation
        if len(uses := list(gap.atoms(use.func))) < 2:
            return None
        others = {uses[0].args[n]: arg for n, arg in enumerate(use.args) if n != axis}
        moving = [each for each in starts if each not in others]
        if len(moving) != 1 or starts[moving[0]] is None:
            return None
        [index] = moving
        shifts = [each.args[axis] - index for each in uses]
        if not all(shift.is_Integer for shift in shifts) or len(set(shifts)) < len(shifts):
            return None

        def at(position: Expression) -> Expression:
            return use.func(*use.args[:axis], position, *use.args[axis + 1 :])

        step, start = sympy.Dummy(integer=True), starts[index] + min(shifts)
        gap = gap.subs({k: v for k, v in others.items() if k in starts}, simultaneous=True)
        gap = next(_branches(self._closed(gap.subs(index, step - min(shifts)))))
        firsts = [at(start + n) for n in range(max(shifts) - min(shifts))]
        firsts = [each if (value := self._stated(each)) is None else value for each in firsts]
        unknown = sympy.Function("#unknown")
        gap = gap.subs({at(step + n): unknown(step + n) for n in range(len(firsts) + 1)})
        for method in (_by_rsolve, _by_summing, _by_reciprocals):
            value = _tried(method, gap, unknown(step), start, firsts)
            if value is not None and not next(_branches(value)).has(sympy.Sum, sympy.Product):
                if (rate := _tried(_rate, gap, unknown(step))) is not None:
                    lower = [each.subs(step, step + 1) - rate * each for each in (at(step), value)]
                    self.solved.append(_Solved(lower[0], step, start, lower[1]))
                return _Solved(at(step), step, start, value)
        return None


def _solutions(equations: list[Expression], unknowns: list[Expression]) -> Any:
    return sympy.solve(equations, unknowns, dict=True) if unknowns else []


def _rate(gap: Expression, unknown: Expression) -> Expression | None:
    """For a recurrence of two steps, r such that a(k + 1) - r*a(k) has one of a single step."""
    [step], rate = unknown.args, sympy.Dummy()
    weights = [sympy.diff(gap, unknown.func(step + n)) for n in range(3)]
    if weights[2] == 0 or any(each.has(step) for each in weights):
        return None
    return sympy.solve(weights[0] + weights[1] * rate + weights[2] * rate**2, rate)[0]


def _by_rsolve(
    gap: Expression, unknown: Expression, start: Expression, firsts: list[Expression]
) -> Expression | None:
    names = [sympy.Dummy() for _ in firsts]
    [step] = unknown.args
    initial = {unknown.func(n): name for n, name in enumerate(names)}
    found = sympy.rsolve(sympy.expand(gap.subs(step, step + start)), unknown, initial)
    # It may answer 0, or leave a constant open, where it has failed.
    if found is None or not found.has(*names) or found.free_symbols - gap.free_symbols - {*names}:
        return None
    found = found.subs(step, step - start).subs(dict(zip(names, firsts, strict=True)))
    return None if found.has(sympy.gamma, sympy.RisingFactorial, sympy.factorial) else found


def _by_summing(
    gap: Expression, unknown: Expression, start: Expression, firsts: list[Expression]
) -> Expression | None:
    """For a(k + 1) = factor*a(k) + added."""
    [first], [step] = firsts, unknown.args
    [following] = sympy.solve(gap, unknown.func(step + 1))
    added, factor = following.subs(unknown, 0), sympy.diff(following, unknown)
    if factor.has(unknown.func):
        return None
    inner, outer = sympy.Dummy(integer=True), sympy.Dummy(integer=True, positive=True)

    def growth(since: Expression) -> Expression:
        grown = sympy.product(sympy.factor(factor).subs(step, inner), (inner, since, step - 1))
        return sympy.combsimp(grown.rewrite(sympy.gamma)) if factor.has(step) else grown

    body = sympy.simplify(added.subs(step, outer) * growth(outer + 1))
    return first * growth(start) + _telescoped(sympy.summation(body, (outer, start, step - 1)))


def _by_reciprocals(
    gap: Expression, unknown: Expression, start: Expression, firsts: list[Expression]
) -> Expression | None:
    """For a recurrence that is linear in 1/a(k)."""
    [first], [step] = firsts, unknown.args
    both = (unknown, unknown.func(step + 1))
    turned = sympy.together(gap.subs({each: 1 / each for each in both}, simultaneous=True))
    found = _by_summing(sympy.numer(sympy.cancel(turned)), unknown, start, [1 / first])
    return None if found is None else 1 / found


def _telescoped(expression: Expression) -> Expression:
    """SymPy leaves the differences of an unknown sequence alone."""

    def ends(total: Expression) -> Expression:
        body, (index, start, end), *more = total.args
        for part in () if more or end.is_infinite else sympy.Add.make_args(sympy.expand(body)):
            rest = sympy.expand(body - part + part.subs(index, index - 1))
            if not rest.has(index):
                return (
                    part.subs(index, end) - part.subs(index, start - 1) + rest * (end - start + 1)
                )
        return total

    return expression.replace(lambda each: isinstance(each, sympy.Sum), ends)


def _branches(expression: Expression) -> Iterator[Expression]:
    """Without `Piecewise`. The general case comes first."""
    if not (choices := sorted(expression.atoms(sympy.Piecewise), key=sympy.default_sort_key)):
        yield expression
        return
    cases = [value for value, _ in reversed(choices[0].args)]
    for value in sorted(cases, key=lambda each: each.has(sympy.Sum)):
        yield from _branches(expression.xreplace({choices[0]: value}))


def _tidied(expression: Expression) -> Expression:
    neat = _tried(_neat, expression)
    return expression if neat is None else neat


def _neat(expression: Expression) -> Expression:
    """Collected by its powers, with no base in a divisor, where it might be 0."""
    if expression.has(sympy.gamma, sympy.RisingFactorial, sympy.factorial):
        expression = sympy.combsimp(expression.rewrite(sympy.gamma))
    powers = [each for each in expression.atoms(sympy.Pow) if each.exp.free_symbols]
    for shift in (0, -1, -2):
        names: dict[Expression, Expression] = {}
        marked = {}
        for power in sorted(powers, key=sympy.default_sort_key):
            whole, rest = power.exp.as_coeff_Add()
            own = shift if power.base.free_symbols else 0
            name = names.setdefault(power.base ** (rest + own), sympy.Dummy())
            marked[power] = name * power.base ** (whole - own)
        joined = sympy.cancel(expression.xreplace(marked))
        divisors = [base for base, _ in sympy.factor_list(sympy.denom(joined))[1]]
        bases = [power.base for power in powers]
        if not any(sympy.cancel(a / b).is_number for a in divisors for b in bases):
            break
    collected = sympy.collect(sympy.expand(joined), [*names.values()], sympy.factor)
    options = [sympy.factor(joined), collected, sympy.expand(joined)]
    back = {name: power for power, name in names.items()}
    return min((each.xreplace(back) for each in options), key=lambda each: len(str(each)))
