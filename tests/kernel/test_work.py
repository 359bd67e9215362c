"""What the kernel saves by remembering and by stopping early changes nothing else."""

from unittest.mock import patch
from weakref import ref

import pytest

from tests.kernel.build import certificate, combine, step, term
from tests.kernel.oversized import WITHIN_THE_LIMITS, WORK
from verify.kernel import scope, terms
from verify.kernel.algebra import Algebra
from verify.kernel.checker import check
from verify.kernel.errors import TooLarge
from verify.kernel.limits import Budget
from verify.kernel.parser import parse_statement
from verify.kernel.scope import Scope


@pytest.mark.parametrize("name", WITHIN_THE_LIMITS)
def test_a_certificate_within_the_limits_opens(name):
    assert "claim" in check(WITHIN_THE_LIMITS[name]()).book


def test_hypotheses_are_paid_for_as_they_are_read():
    statement = parse_statement([], ["x > 0"] * 9_000, ["0 = 0"])
    with (
        patch.object(scope, "needs", wraps=scope.needs) as needs,
        pytest.raises(TooLarge, match=WORK),
    ):
        Scope.of(statement, Algebra(Budget()))
    assert needs.call_count < len(statement.hypotheses)


def test_a_shape_is_short_however_long_its_polynomial():
    affine = Algebra(Budget()).affine
    shape = affine(term("(x + y + 1)^9")).shape
    assert shape == affine(term("1 - (x + y + 1)^9/3")).shape != affine(term("(x + y)^9")).shape
    assert len(repr(shape)) < 20


def test_remembered_terms_are_let_go(monkeypatch):
    total = term("sum(k = 1..n, k*let_go)")
    body = ref(total.body_at(terms.ONE))
    assert body() is not None
    monkeypatch.setattr(terms, "_TERMS_BETWEEN_FORGETTING", 10)
    for position in range(10):
        terms.variable(f"let_go{position}")
    assert body() is None


def test_the_support_has_the_fact_that_makes_an_exponent_whole():
    text = certificate(step(combine("0*(-1)^x = 0"), assume=["x = floor(x)"]))
    assert check(text).support == {"claim": {"1": {"h1"}}}
