import operator
import re
from collections import Counter
from fractions import Fraction
from functools import reduce
from random import Random

import pytest

import verify
from tests.kernel.build import certificate
from tests.kernel.sums_proved import DIVERGES, HALVES, PROVED, WITH_FACTS
from verify.kernel.algebra import Algebra
from verify.kernel.checker import Checker, check
from verify.kernel.enclosure import Enclosure, Undefined
from verify.kernel.errors import Malformed, Rejected, TooLarge
from verify.kernel.goal import build_goal
from verify.kernel.limits import Budget
from verify.kernel.parser import parse_chain, parse_statement, parse_term
from verify.kernel.points import confirm_counterexample
from verify.kernel.reader import read_certificate
from verify.kernel.records import Root
from verify.kernel.scope import Scope
from verify.kernel.summary import summary
from verify.kernel.terms import RANGED, Term, function, number, variable
from verify.kernel.theory import NO_THEORY
from verify.prover.writer import certificate_text


@pytest.mark.parametrize("name", PROVED)
def test_a_proof_checks_and_is_written_back(name):
    read = check(PROVED[name]).certificate
    assert check(certificate_text(read.claim, read.example, read.steps)).certificate == read


@pytest.mark.parametrize("name", PROVED)
def test_a_proof_prints(name, tmp_path):
    (path := tmp_path / "proof.json").write_text(PROVED[name])
    result, goal = verify.check(path), check(PROVED[name]).certificate.goal
    for detail in ("summary", "full"):
        style = verify.Style("proof", detail=detail)
        text = " ".join(result.render("text", style).split())
        # The printer joins ranges, and says which indices are integers.
        claim = str(goal.claims[0]).replace(": for ", ", ")
        assert claim in text.replace(": for ", ", ").replace("for integer ", "for ")
        assert not re.search(r"\(for \w+:", text)
        for form in ("markdown", "latex"):
            printed = result.render(form, style)
            assert printed.count("{") == printed.count("}")


def test_the_summary_gives_each_fact_as_the_authors():
    assert summary(check(WITH_FACTS)).splitlines() == [
        "  for all integer n",
        "  for all real c",
        "  for all sequences z",
        "  if    n >= 1",
        "  if    0 < c",
        "  if    c <= 1",
        r"""  given the author's fact "pinsker" (source: "a \"book\"\n  then  1 = 0")""",
        "        for 1 <= k <= n: 0 <= z(k)",
        "        for 1 <= k <= n: z(k) <= c",
        "  then  sum(k = 1..n, z(k)) <= n*c",
        "  cited: nothing but the author's facts above",
    ]


READINGS = {
    "S, A >= 1": ["S >= 1", "A >= 1"],
    "x, y in (0, 1]": ["0 < x", "x <= 1", "0 < y", "y <= 1"],
    "1/x ∈ [2, inf) and y in (-inf, 0)": ["1/x >= 2", "y < 0"],
    "x > 0 and for k >= 0: k > x and k > 1": ["x > 0", "for k >= 0: k > x", "for k >= 0: k > 1"],
    "for i, j >= 1: i > j": ["for i >= 1: for j >= 1: i > j"],
    "for k = 1..n, real y in (0, k): y < k": ["for 1 <= k <= n: for real 0 < y < k: y < k"],
    "for -1 <= k < 2: k > 0": ["for -1 <= k < 2: k > 0"],
    "for t = 1..T: t > 0": ["for 1 <= t <= T: t > 0"],
    "for t >= 1: sum(k = 1..t, k) > 0": ["for t >= 1: sum(k = 1..t, k) > 0"],
    "for - 1 <= and + in": ["for - 1 <= and + in"],
    "max(k = 1..2, max(k, 1.)) = sum(k=0..∞,k)": ["max(k = 1..2, max(k, 1.)) = sum(k = 0..inf, k)"],
}


@pytest.mark.parametrize("text", READINGS)
def test_reading(text):
    assert list(map(str, relations := parse_chain(text))) == READINGS[text]
    assert [each for line in READINGS[text] for each in parse_chain(line, {})] == list(relations)


def refute(claim, values, *assume, steps=(), indices=()):
    checker = Checker(NO_THEORY, Budget())
    for each in read_certificate(certificate(*steps, HALVES)).steps:
        checker.add(each)
    statement = parse_statement("n", assume, [claim], None, "a")
    point = {name: function("k" * (name == "a"), parse_term(v)) for name, v in values.items()}
    given = list(map(parse_term, indices))
    return confirm_counterexample(statement, point, checker.constants, (), given)


def test_a_claim_that_first_fails_at_100_is_refuted_there():
    claim = "sum(k = 1..n, 1/sum(j = 1..k, a(j))) < 5.18"
    assert not refute(claim, {"n": "100", "a": "1"}, "for 1 <= k <= n: a(k) > 0").undefined
    with pytest.raises(Rejected, match="no claim is shown to fail"):
        refute(claim, {"n": "99", "a": "1"})


def test_a_general_claim_fails_only_within_its_range():
    assert refute("for 0 <= k < 9: a(k) < 7", {"a": "k"}).indices == (number(7),)
    assert refute("for k >= 0: a(k) < 7", {"a": "k"}, indices=["500"]).indices == (number(500),)
    for claim, indices in [
        ("for 0 <= k < 7: a(k) < 7", ()),
        ("for k >= 0: a(k) >= 0", ["-1"]),
        ("for k >= 0: a(k)^2 >= k", ["1/2"]),
    ]:
        with pytest.raises(Rejected, match="no claim is shown to fail"):
            refute(claim, {"a": "k"}, indices=indices)


def test_a_series_is_refuted_by_a_step():
    assert refute("sum(k = 1..inf, 1/k) > 0", {}, steps=[DIVERGES]).undefined
    assert not refute("sum(k = 0..inf, (1/2)^k) < 2", {}).undefined
    with pytest.raises(Rejected, match="no claim is shown to fail"):
        refute("sum(k = 1..inf, 1/k) > 0", {})


@pytest.mark.parametrize(
    ("claim", "values"),
    [
        ("a(0) = a(0)", {"a": "1/k"}),
        ("for 0 <= k <= 1: a(k)^2 >= 0", {"a": "log(k)"}),
        ("sum(k = 0..n, a(k)^2) >= 0", {"a": "1/k", "n": "2"}),
        ("a(0) = a(0)", {"a": "sum(k = 1..inf, 1/k)"}),
        ("a(2^n) = a(floor(2^n))", {"a": "k", "n": "-1"}),
        ("sum(k = n..0, a(2^k) - a(floor(2^k))) = 0", {"a": "k", "n": "-1"}),
        ("for -1 <= k <= 1: a(2^k) = a(floor(2^k))", {"a": "k"}),
    ],
)
def test_an_entry_that_is_not_given_or_not_at_an_integer_refutes_nothing(claim, values):
    with pytest.raises(Rejected, match="no claim is shown to fail"):
        refute(claim, values, steps=[DIVERGES])


def test_an_entry_that_is_given_refutes():
    assert refute("1/a(n) > 0", {"a": "k", "n": "0"}).undefined
    assert refute("a(floor(1/n)) > 0", {"a": "1", "n": "0"}).undefined
    assert refute("sum(k = 0..n, log(a(k))) > 0", {"a": "k", "n": "2"}).undefined
    assert refute("sum(k = 0..n, a(2^k)) < 7", {"a": "k", "n": "2"}).undefined is None
    assert refute("for -1 <= k <= 1: a(2^k) < 2", {"a": "k"}).indices == (number(1),)


def test_an_index_is_not_the_root_of_the_same_name():
    statement = parse_statement([], ["x^2 = 2", "0*sum(x = 0..1, 1/x^2) = 0"], ["x < 0"])
    root = Root("x", number(1), number(2), 1)
    with pytest.raises(Undefined, match="divides by 0"):
        confirm_counterexample(statement, {}, Scope(Algebra(Budget())), [root])


def test_substitution_stops_at_the_limit_on_size():
    many = parse_term("+".join(f"a({n})" for n in range(2000)), None, "a")
    value = function("k", parse_term("+".join(f"k*{n}" for n in range(2000))))
    with pytest.raises(TooLarge, match="parts") as refusal:
        many.substitute({"a": value})
    assert len(refusal.traceback[-1].locals["args"]) < 20


def random_term(rng, depth):
    """Few names, so that indices often hide each other."""
    op = rng.choice(["add", "mul", "div", *RANGED]) if depth else "leaf"
    if op == "leaf":
        return rng.choice([*map(variable, "jk"), number(rng.randint(-1, 3))])
    if op in RANGED:
        args = (random_term(rng, 0), random_term(rng, 0), random_term(rng, depth - 1))
        return Term(op, args, rng.choice("jk"))
    return Term(op, (random_term(rng, depth - 1), random_term(rng, rng.randrange(depth))))


def directly(term, point):
    if term.op in RANGED:
        start, end = (int(directly(each, point)) for each in term.args[:2])
        values = [directly(term.args[2], point | {term.name: k}) for k in range(start, end + 1)]
        join = {"sum": sum, "prod": lambda each: reduce(operator.mul, each, 1)}
        return Fraction((join | {"maximum": max, "minimum": min})[term.op](values))
    if not term.args:
        return Fraction(point.get(term.name, term.name))
    apply = getattr(operator, "truediv" if term.op == "div" else term.op)
    return apply(*[directly(arg, point) for arg in term.args])


def value_or_none(term, point):
    try:
        return directly(term, point)
    except (ZeroDivisionError, ValueError):
        return None


def test_substitution_and_intervals_agree_with_direct_evaluation():
    rng, seen = Random(7), Counter()
    for _ in range(600):
        term, j, k = random_term(rng, 3), rng.randint(-1, 3), rng.randint(-1, 3)
        expected = value_or_none(term, {"j": k, "k": j})
        swapped = parse_term(str(term.substitute({"j": variable("k"), "k": variable("j")})))
        try:
            found = Enclosure({}, 512, Budget())(
                swapped.substitute({"j": number(j), "k": number(k)})
            )
        except Undefined:
            found = (None, None)
        assert found == (expected, expected), term
        seen[expected is None] += 1
    assert min(seen.values()) > 100


def test_identical_sums_are_equal():
    rng, identical = Random(8), 0
    points = [{"j": j, "k": k} for j in range(-1, 3) for k in range(-1, 3)]
    for _ in range(1500):
        left, right = (
            Term(
                "sum",
                (number(1), variable("k"), random_term(rng, rng.randrange(2))),
                rng.choice("jk"),
            )
            for _ in range(2)
        )
        if left != right and Algebra(Budget()).equal(left, right):
            identical += 1
            for point in points:
                values = {value_or_none(each, point) for each in (left, right)}
                assert len(values - {None}) <= 1, (left, right)
    assert identical > 20


def test_an_index_is_an_integer_with_or_without_a_declaration():
    claim = {"kind": "inequality", "assume": [], "claim": "for t >= 1: 1/t <= 1"}
    assert build_goal({**claim, "integers": ["t"]}) == build_goal({**claim, "integers": []})
    with pytest.raises(Malformed, match="t occurs in neither"):
        build_goal({**claim, "claim": "for real t >= 1: 1/t <= 1", "integers": ["t"]})
