"""Normal forms, signs, derivatives, enclosures and standard facts, beside SymPy and mpmath."""

from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

import mpmath
import pytest
import sympy

from tests.inequalities.oracle import FAILS, HOLDS, status_at
from tests.kernel.sampling import SMOOTH, VALUES, random_point, random_term, sign_at, terms_at
from verify.kernel.algebra import Algebra
from verify.kernel.calculus import derivative
from verify.kernel.domains import is_integer
from verify.kernel.elementary import exp_bounds, log_bounds, outward, pi_bounds, sqrt_bounds
from verify.kernel.enclosure import Enclosure, Undefined, Unresolved
from verify.kernel.errors import Rejected, TooLarge
from verify.kernel.library import LIBRARY
from verify.kernel.library_sums import SUM_FACTS
from verify.kernel.limits import Budget
from verify.kernel.parser import parse_term
from verify.kernel.scope import Scope
from verify.kernel.terms import GAP_SIGNS, ZERO, Relation, Statement, call, number, variable


def to_sympy(term):
    return sympy.sympify(str(term))


def defined_somewhere(term):
    point = {"x": Fraction(7919, 13), "y": Fraction(-104729, 17)}
    return sign_at(term, point) != "undefined"


def test_identity_agrees_with_sympy():
    rng, seen = Random(1), Counter()
    for _ in range(250):
        term, other = random_term(rng, 3, ()), random_term(rng, 1, ())
        if not (defined_somewhere(term) and defined_somewhere(other)):
            continue
        algebra, reduced = Algebra(Budget()), sympy.cancel(to_sympy(term))
        assert algebra.equal(term, parse_term(str(reduced))), term
        for candidate in (other, term * other, term + other):
            same = sympy.cancel(reduced - to_sympy(candidate)) == 0
            assert algebra.equal(term, candidate) == same, (term, candidate)
            assert algebra.equal(call("exp", term), call("exp", candidate)) == same
            seen[same] += 1
    assert min(seen[True], seen[False]) > 10


def true_hypotheses(rng, point, parts):
    for _ in range(4):
        side, bound = rng.choice(parts), number(rng.choice(VALUES))
        relation = Relation(side, rng.choice(list(GAP_SIGNS)), bound)
        if sign_at(relation.gap, point) in relation.signs:
            yield relation


def test_inferred_signs_and_definedness_hold_at_a_point_of_the_hypotheses():
    rng, informative = Random(2), 0
    for _ in range(3000):
        point, term = random_point(rng), random_term(rng, rng.choice([1, 2, 3]))
        hypotheses = tuple(true_hypotheses(rng, point, list(term.subterms())))
        integers = frozenset(name for name in point if point[name].denominator == 1)
        statement = Statement(integers, hypotheses, (Relation(term, "=", ZERO),))
        scope = Scope.of(statement, Algebra(Budget()))
        for fact in scope.facts.values():
            assert sign_at(fact.gap, point) in {*fact.signs, "unsure"}, (fact, point)
        try:
            scope.require_defined(term)
        except Rejected:
            continue
        assert sign_at(term, point) in {*scope.signs(term), "unsure"}, (statement, point)
        if is_integer(term, integers):
            assert sign_at(term - call("floor", term), point) in (0, "unsure"), (term, point)
        informative += len(scope.signs(term)) < 3
    assert informative > 800


def test_derivatives_agree_with_difference_quotients():
    rng, compared, h = Random(3), 0, Fraction(1, 2**60)
    for _ in range(700):
        point, term = random_point(rng), random_term(rng, 3, SMOOTH)
        try:
            slope = derivative(term, "x")
        except Rejected:
            assert "^0" in str(term)
            continue
        if {sign_at(term, point), sign_at(slope, point)} & {"undefined", "unsure"}:
            continue
        for shift in (number(h), number(-h)):
            moved = term.substitute({"x": variable("x") + shift})
            error = call("abs", (moved - term) / shift - slope)
            tolerance = (number(1) + call("abs", slope) + call("abs", term)) / number(10**8)
            assert sign_at(error - tolerance, point) == -1, (term, point)
        compared += "x" in term.variables
    assert compared > 200


@pytest.mark.parametrize("bits", [1, 8, 64])
def test_enclosures_hold_each_value_in_the_box(bits):
    rng, seen = Random(bits), Counter()
    for _ in range(900):
        term, point = random_term(rng, rng.choice([1, 2, 3])), random_point(rng)
        widths = [0, 0, Fraction(1, 7), 1]
        box = {
            variable(name): (value - rng.choice(widths), value + rng.choice(widths))
            for name, value in point.items()
        }
        try:
            low, high = Enclosure(box, bits, Budget())(term)
            ends = number(low), number(high)
        except Undefined:
            assert sign_at(term, point) == "undefined", (term, box)
            seen["undefined"] += 1
        except (Unresolved, TooLarge):
            continue
        else:
            assert sign_at(term - ends[0], point) in (0, 1, "unsure"), (term, box)
            assert sign_at(ends[1] - term, point) in (0, 1, "unsure"), (term, box)
            seen["bounded"] += 1
    assert seen["undefined"] > 50
    assert seen["bounded"] > 400


def real(value):
    return mpmath.mpf(value.numerator) / value.denominator


def arguments(rng):
    yield from (Fraction(2) ** k + Fraction(s, 10**40) for k in (-3, 0, 1, 8) for s in (-1, 0, 1))
    yield Fraction(1, 10**300)
    for _ in range(60):
        yield Fraction(rng.randrange(1, 10**30), 10 ** rng.randrange(27, 34) + 1)


@pytest.mark.parametrize("bits", [1, 2, 17, 64, 700])
@pytest.mark.parametrize(
    ("bounds", "function", "sign"),
    [
        (sqrt_bounds, mpmath.sqrt, 1),
        (log_bounds, mpmath.log, 1),
        (exp_bounds, mpmath.exp, 1),
        (exp_bounds, mpmath.exp, -1),
        (lambda _, bits: pi_bounds(bits), lambda _: +mpmath.pi, 1),
    ],
    ids=["sqrt", "log", "exp", "exp of a negative", "pi"],
)
def test_elementary_bounds_are_right_and_tight(bounds, function, sign, bits):
    with mpmath.workprec(3000):
        for x in arguments(Random(bits)):
            low, high = map(real, bounds(sign * x, bits))
            value = function(real(sign * x))
            assert low <= value <= high, x
            assert high - low <= (1 + abs(value)) * mpmath.ldexp(1, -bits), x


def test_rounding_is_outward():
    rng = Random(4)
    for _ in range(500):
        low, high = sorted(
            Fraction(rng.randrange(-(10**30), 10**30), rng.randrange(1, 10**40)) for _ in range(2)
        )
        below, above = outward(low, high, 8)
        assert low - abs(low) / 64 <= below <= low <= high <= above <= high + abs(high) / 64


def statuses(statement):
    names = sorted(statement.variables)
    values = sorted(set(VALUES))
    if len(values) ** len(names) > 3000:
        values = [Fraction(each) for each in (-1, 0, "1/2", 1, 2, 4)]
    points = list(product(values, repeat=len(names)))
    points = Random(0).sample(points, min(3000, len(points)))
    return Counter(
        status_at(statement, dict(zip(names, point, strict=True)), close_ties=True)
        for point in points
    )


@pytest.mark.parametrize("name", [name for name in LIBRARY if name not in SUM_FACTS])
def test_a_standard_fact_is_defined_and_true_on_a_grid_within_its_guards(name):
    for statement in LIBRARY[name]:
        seen = statuses(statement)
        assert seen[HOLDS] > 0
        assert seen[FAILS] == 0


def test_the_grid_would_catch_a_missing_guard():
    [fact] = LIBRARY["sqrt-unique"]
    assert statuses(fact._replace(hypotheses=fact.hypotheses[1:]))[FAILS] > 0


def test_substitution_keeps_values():
    rng = Random(5)
    for _ in range(300):
        term, point = random_term(rng, 3), random_point(rng)
        closed = term.substitute(terms_at(point))
        assert not closed.variables
        assert sign_at(closed, {}) == sign_at(term, point)


def test_two_long_numbers_that_round_alike_are_not_shown_equal():
    low, high = Enclosure({}, 32, Budget())(parse_term("(3^3000 + 1) - 3^3000"))
    assert low < 0 < 1 < high
