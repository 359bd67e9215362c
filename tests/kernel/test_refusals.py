"""Each refusal gives its reason, and each place that can refuse is reached by one."""

import ast
import traceback
from functools import cache, partial
from pathlib import Path
from unittest.mock import patch

import pytest

from tests.kernel import sums_refused
from tests.kernel.build import certificate, check_steps, combine, line, step
from tests.kernel.oversized import OVERSIZED, WORK
from tests.kernel.rejected import REJECTED
from tests.kernel.text_cases import CERTIFICATES, EXPRESSIONS, NO_COUNTEREXAMPLES, ROOTS
from verify import kernel
from verify.kernel import limits
from verify.kernel.algebra import Algebra
from verify.kernel.checker import check
from verify.kernel.errors import KernelError, Malformed, Rejected, TooLarge
from verify.kernel.limits import MAX_BLOCK_DEPTH, MAX_TERM_DEPTH, Budget
from verify.kernel.parser import parse_chain, parse_statement, parse_term
from verify.kernel.points import confirm_counterexample
from verify.kernel.records import Root
from verify.kernel.scope import Scope
from verify.kernel.terms import number


def refute(claim, value, *assume):
    statement = parse_statement([], assume, [claim])
    return confirm_counterexample(statement, {"x": parse_term(value)}, Scope(Algebra(Budget())))


def check_built(build, reason):
    """The work limit is cut to a tenth, to be quick. benchmarks/limits.py runs the real one."""
    with patch.object(limits, "MAX_WORK", limits.BASE_WORK // (10 if reason == WORK else 1)):
        check(build())


# name: (what to run, the error, part of its message)
REFUSALS = {
    **{
        text: (partial(parse_chain, text), Malformed, why)
        for text, why in (EXPRESSIONS | sums_refused.EXPRESSIONS).items()
    },
    **{
        name: (partial(check, text), (Malformed, Rejected), why)
        for name, (text, why) in (
            CERTIFICATES | sums_refused.FALSE | sums_refused.MALFORMED
        ).items()
    },
    **{
        name: (partial(check_built, build, why), TooLarge, why)
        for name, (build, why) in OVERSIZED.items()
    },
    **{
        f"{claim} at {value}": (
            partial(refute, claim, value),
            Rejected,
            "no claim is shown to fail",
        )
        for claim, value in NO_COUNTEREXAMPLES
    },
    "a counterexample outside the hypotheses": (
        partial(refute, "x > 0", "-1", "x >= 0"),
        Rejected,
        "meet the hypothesis x >= 0",
    ),
    "a counterexample where a hypothesis is undefined": (
        partial(refute, "x > 0", "0", "0/x = 0"),
        Rejected,
        "it divides by 0",
    ),
    "a number too long to write": (partial(number, 10**5000), TooLarge, "4,000 digits"),
}


def outcome(attempt):
    """The type and text of the error, and the lines that it passed through."""
    with pytest.raises(KernelError) as caught:
        attempt()
    frames = traceback.extract_tb(caught.tb)
    return caught.type, str(caught.value), {(Path(each.filename), each.lineno) for each in frames}


@cache
def outcome_of(name):
    return outcome(REFUSALS[name][0])


@pytest.mark.parametrize("name", REFUSALS)
def test_refusal(name):
    _, expected, reason = REFUSALS[name]
    kind, message, _ = outcome_of(name)
    assert issubclass(kind, expected)
    assert reason in message
    assert len(message) < 2_200


def can_refuse(node):
    if isinstance(node, ast.Call):
        return ast.unparse(node.func).rpartition(".")[2].startswith(("require", "_demand"))
    return isinstance(node, ast.Raise) and node.exc is not None


def unsuppressed(node):
    if not (isinstance(node, ast.With) and "suppress(Rejected)" in ast.unparse(node.items[0])):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from unsuppressed(child)


def test_every_raise_and_every_require_has_a_case():
    reached = set().union(*[outcome_of(name)[2] for name in REFUSALS])
    for case, _ in REJECTED.values():
        reached |= outcome(partial(check_steps, *(case if isinstance(case, list) else [case])))[2]
    places = {
        (path, node.lineno)
        for path in Path(kernel.__file__).parent.glob("*.py")
        for node in unsuppressed(ast.parse(path.read_text(encoding="utf-8")))
        if can_refuse(node)
    }
    assert places
    assert [f"{path.name}:{line}" for path, line in sorted(places - reached)] == []


@pytest.mark.parametrize(
    ("claim", "value", "undefined"),
    [
        ("x^2 > 0", "0", False),
        ("x < 1", "1 + 1e-3000", False),
        ("x <= 3.14159265358979323846264338327950288", "pi", False),
        ("x < sqrt(2)", "sqrt(2)", False),
        ("x/x = 1", "0", True),
        ("0*log(x) = 0", "-1", True),
        ("x^(1/2) > 0", "0", False),
        ("x^(-1/2) >= 0", "0", True),
        ("kl(1, x) >= 0", "0", True),
    ],
)
def test_a_counterexample_is_confirmed(claim, value, undefined):
    assert (refute(claim, value).undefined is not None) == undefined


@pytest.mark.parametrize("name", ROOTS)
def test_an_example_may_be_a_root(name):
    assert check(ROOTS[name]).certificate.roots


def test_a_counterexample_must_fail_on_the_whole_interval_of_a_root():
    def refute_at_root(claim):
        statement = parse_statement([], ["x^5 + x = 1"], [claim])
        root = Root("x", parse_term("0.75"), parse_term("0.76"), 1)
        return confirm_counterexample(statement, {}, Scope(Algebra(Budget())), [root])

    assert refute_at_root("x > 0.8").undefined is None
    with pytest.raises(Rejected, match="no claim is shown to fail"):
        refute_at_root("x < 0.755")


def test_a_step_without_variables_settles_a_tie_in_the_example():
    tie = step(line("sqrt(2)^2 = 2", "use", name="sqrt-square", at={"x": "2"}), label="tie")
    goal = step(combine("x^2 >= 0", "x^2"), assume=["x^2 = 2"])
    assert check(certificate(tie, goal, example={"x": "sqrt(2)"})).cited == []


@pytest.mark.parametrize("pattern", ["abs({})", "exp({})", "min(1, {})", "sum(j < 1, {})"])
def test_the_deepest_term_in_the_deepest_block_fits_the_stack(pattern):
    text = "1"
    for _ in range(MAX_TERM_DEPTH - 6):
        text = pattern.format(text)
    inner = [combine(f"0*{text} = 0")]
    for _ in range(MAX_BLOCK_DEPTH):
        inner = [line("0 = 0", "cases", split="0 = 0", holds=inner, fails=[combine("0 = 0")])]
    try:
        assert check(certificate(step(*inner))).cited == []
    except TooLarge as error:
        assert "work limit" in error.reason
