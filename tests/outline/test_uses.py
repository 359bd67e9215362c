"""The values at which a lemma is used. Its use is read off the checked certificate."""

import pytest

import verify
from verify.kernel.checker import Checker, check, lines_of
from verify.kernel.limits import Budget
from verify.kernel.parser import parse_chain, parse_statement
from verify.kernel.records import Cases, Each, Use
from verify.outline.model import Assertion, Fact, Outline, Reference, Setting
from verify.outline.proving import Unproved, prove_outline
from verify.outline.steady import steady_counterexample
from verify.outline.trimming import with_definitions
from verify.prover.steps import Draft, searching
from verify.prover.workspace import Clock

LOG = 'assume = "x > 0"\nclaim = "log(x) <= x - 1"'
SQUARES = """integers = "n"
sequences = "a, b"
assume = "n >= 1"
claim = "sum(k = 1..n, a(k)*b(k)) <= sum(k = 1..n, a(k)^2)/2 + sum(k = 1..n, b(k)^2)/2"
"""
POSITIVE = 'integers = "m"\nsequences = "p"\nassume = ["m >= 1", "for 1 <= i <= m: p(i) > 0"]\n'


@pytest.fixture
def last(tmp_path):
    def last(*claims, head=""):
        names = [*["lemma", "other"][: len(claims) - 1], "last"]
        tables = (
            f'[[inequality]]\nname = "{n}"\n{c}\n' for n, c in zip(names, claims, strict=True)
        )
        (tmp_path / "c.toml").write_text(head + "".join(tables))
        return verify.run(tmp_path / "c.toml", timeout=60)[-1]

    return last


def rules(result):
    assert result, result.message
    return [line.rule for line in lines_of(check(result.certificate).certificate.steps[-1].proof)]


def values(result):
    uses = [each for each in rules(result) if isinstance(each, Use) and each.name == "lemma"]
    return [{name: str(value) for name, value in each.at.items()} for each in uses]


def test_a_lemma_is_used_at_two_values(last):
    user = 'uses = "lemma"\nassume = "u, v > 0"\nclaim = "log(u) + log(u*v) <= u + u*v - 2"'
    assert sorted(each["x"] for each in values(last(LOG, user))) == ["u", "u*v"]


def test_a_lemma_is_used_under_a_sum(last):
    claim = 'uses = "lemma"\nclaim = "sum(i = 1..m, log(p(i))) <= sum(i = 1..m, p(i) - 1)"'
    assert values(last(LOG, POSITIVE + claim)) == [{"x": "p(i)"}]


def test_a_lemma_is_used_at_other_sequences(last):
    claim = "sum(i = 1..m, p(i)*log(i)) <= sum(i = 1..m, p(i)^2)/2 + sum(i = 1..m, log(i)^2)/2"
    [at] = values(last(SQUARES, f'{POSITIVE}uses = "lemma"\nclaim = "{claim}"'))
    assert at["n"] == "m"
    assert {at["a"].split(": ")[1], at["b"].split(": ")[1]} == {"p(k0_))", "log(k0_))"}


def test_values_can_be_given_by_hand(last):
    uses = 'uses = [{ name = "lemma", at = { x = "1/p(j)" }, for = "1 <= j <= m" }]\n'
    claim = 'claim = "sum(i = 1..m, log(1/p(i))) <= sum(i = 1..m, 1/p(i) - 1)"'
    assert values(last(LOG, POSITIVE + uses + claim)) == [{"x": "1/p(j)"}]


@pytest.mark.parametrize(
    ("at", "message"),
    [
        ('T = "2"', "T is fixed by the context"),
        ('y = "2"', "'lemma' has no variable y"),
        ('x = "z"', "z occurs in neither the claim nor a hypothesis"),
    ],
)
def test_an_unfit_value_is_an_error(last, at, message):
    user = f'uses = [{{ name = "lemma", at = {{ {at} }} }}]\nclaim = "T > 0"'
    result = last(LOG, user, head='[context]\nassume = "T >= 1"\n')
    assert result.verdict == "error" and f"uses: 'lemma': {message}" in result.message


def test_two_lemmas_are_the_cases_of_a_proof(last):
    small = 'assume = "x <= 1"\nclaim = "min(x, 1) <= x^2 + 1/4"'
    large = 'assume = "x > 1"\nclaim = "min(x, 1) <= x^2 + 1/4"'
    both = last(small, large, 'uses = ["lemma", "other"]\nclaim = "min(x, 1) <= x^2 + 1/4"')
    assert [str(each.split) for each in rules(both) if isinstance(each, Cases)] == ["x <= 1"]


def test_a_given_example_is_the_certificates(last):
    head = '[context]\nassume = ["T >= 1", "U > T"]\nexample = { T = 77 }\n'
    assert (
        str(check(last('claim = "U > 0"', head=head).certificate).certificate.example["T"]) == "77"
    )
    with pytest.raises(verify.InputError, match="context: example: V occurs in neither"):
        last('claim = "U > 0"', head=head.replace("T = 77", "V = 1"))


def test_a_long_chain_stays_within_the_limits(tmp_path):
    text = '[context]\nassume = "T >= 1"\n[[fact]]\nname = "c0"\nclaim = "R >= T"\n'
    for k in range(1, 41):
        text += (
            f'[[inequality]]\nname = "c{k}"\nuses = "c{k - 1}"\nclaim = "R + {k}*T >= {k + 1}*T"\n'
        )
    (tmp_path / "c.toml").write_text(text)
    result = verify.run(tmp_path / "c.toml")[-1]
    assert result.cited == ("c0",) and len(result.certificate) < 20_000


def test_an_outline_in_memory_is_proved_with_one_call():
    setting = Setting(assume=("T >= 1",), facts=(Fact("bound", ("R >= log(T)",)),))
    first = Assertion("first", "R >= 0", uses=(Reference("bound"),))
    second = Assertion("second", "R + T >= 1", uses=(Reference("first"),))
    outline, draft = Outline(setting, {"first": first, "second": second}), Draft(Clock(60))
    with searching():
        steps = prove_outline(outline, draft)
        with pytest.raises(Unproved, match="first: left open: R >= 0"):
            prove_outline(Outline(setting, {"first": first._replace(uses=())}), Draft(Clock(60)))
    checker = Checker(draft.theory, Budget())
    for step in steps:
        checker.add(step)
    assert (steps[-1].label, steps[-1].statement) == ("second", outline.statement("second"))


def fact(claim, context):
    return f'[context]\n{context}\n[[fact]]\nname = "f"\nclaim = {claim!r}\n'


def test_a_free_parameter_is_tuned(last):
    head = fact("for real x > 0: R <= x*T + C/x", 'assume = "T, C > 0"')
    lemma = 'uses = "f"\nassume = "eta > 0"\nclaim = "R <= eta*T + C/eta"'
    [at] = values(last(lemma, 'uses = "lemma"\nclaim = "R <= 2*sqrt(C*T)"', head=head))
    assert "sqrt" in at["eta"]


def test_a_fact_for_every_real_is_used_at_a_value_of_each_round(last):
    step = "for t >= 0, real 0 <= s <= 1: h(t + 1) <= (1 - s)*h(t) + s^2"
    claim = "for t >= 0: h(t + 1) <= t/(t + 2)*h(t) + 4/(t + 2)^2"
    assert last(f'uses = "f"\nclaim = "{claim}"', head=fact(step, 'sequences = "h"'))


def test_a_lemma_is_used_at_the_expression_that_meets_its_hypothesis(last):
    falling = "for 1 <= k <= n: k^2*a(k + 1) + u(k + 1) <= (k - 1)^2*a(k) + u(k)"
    head = fact(falling, 'integers = "n"\nsequences = "a, u"\nassume = "n >= 1"')
    lemma = """integers = "m"\nsequences = "E"\nclaim = "E(m) <= E(0)"
assume = ["m >= 0", "for 0 <= k < m: E(k + 1) <= E(k)"]"""
    user = 'uses = ["f", "lemma"]\nclaim = "n^2*a(n + 1) + u(n + 1) <= u(1)"'
    assert last(lemma, user, head=head)


def test_the_last_value_of_a_sequence_is_not_its_definition(last):
    lemma = """sequences = "y"\nassume = ["y(2) = 0", "y(1) <= y(2) + b"]\nclaim = "y(1) <= b" """
    user = """uses = "lemma"\nsequences = "D"\nclaim = "D(1) <= 2*c"
assume = ["D(2) = 0", "D(1) <= D(2) + 2*c"]"""
    assert [each["b"] for each in values(last(lemma, user))] == ["2*c"]


def test_a_sign_need_not_be_cited_again(last):
    head = fact(["R >= 0", "gap <= R^2/n^2"], 'assume = "n >= 1"')
    lemma = 'uses = "f"\nclaim = "gap <= R^2/n^2"'
    result = last(lemma, 'uses = "lemma"\nassume = "n >= R"\nclaim = "gap <= 1"', head=head)
    assert result and result.cited == ("f",)


def test_a_link_without_its_index_holds_by_itself(last):
    head = fact("for t >= 0: 0 <= V(t) <= B <= 1/c", 'sequences = "V"\nassume = "c > 0"')
    assert last('uses = "f"\nclaim = "(V(5) - V(0))/c <= 1/c^2"', head=head)


def test_constant_sequences_refute_a_claim_that_needs_a_large_size():
    mean = "sum(i = 1..M, sum(j = 1..M, K(i, j)))/M^2"
    given = ["M >= 2", "log(M) >= 4", "for 1 <= i <= M, 1 <= j <= M: K(i, j) <= c", f"I <= {mean}"]

    def found(claim):
        with searching():
            statement = parse_statement(["M"], given, [claim], None, ["K"])
            return steady_counterexample(statement, Clock(60))

    assert int(str(found("I <= log(M)").point["M"])) >= 55
    assert found("I <= c") is None


def test_the_provers_lines_stand_in_the_claims_own_step(last):
    result = last(LOG, 'uses = "lemma"\nassume = "u > 1"\nclaim = "log(u) <= u - 1 < u^2 - 1"')
    assert [each.label for each in check(result.certificate).certificate.steps][-2:] == [
        "lemma",
        "claim",
    ]


def test_no_part_of_the_search_gets_a_share_of_the_time(last, monkeypatch):
    """Then load on the machine could change the certificate."""
    parts, share = set(), Clock.share
    monkeypatch.setattr(Clock, "share", lambda clock, part: parts.add(part) or share(clock, part))
    claim = 'uses = "lemma"\nclaim = "sum(i = 1..m, log(p(i))) <= sum(i = 1..m, p(i) - 1)"'
    assert last(LOG, POSITIVE + claim) and parts <= {1}


def test_a_lemma_that_is_wanted_at_one_round_is_used_at_that_round_alone(last):
    head = fact("for t >= 0: 2*a(t) <= t", 'sequences = "a"')
    lemma = 'uses = "f"\nintegers = "t"\nassume = "t >= 0"\nclaim = "a(t) <= t/2"'
    user = 'uses = "lemma"\nclaim = "sum(k = 3..4, a(k)) <= 4"'
    assert not any(isinstance(each, Each) for each in rules(last(lemma, user, head=head)))


def test_a_definition_is_picked_out_of_a_long_fact():
    given = parse_chain("L = A^(d - 1) and A >= 2 and d >= 1 and S = A^d and eps = 1/sqrt(L*S)")
    [goal] = parse_chain("L >= 1")
    assert with_definitions(given, goal) == list(given[:3])


def test_a_claim_is_proved_from_the_steps_and_not_anew(last):
    result = last("""assume = ["m >= 1", "0 < c <= 1/4", "0 < u <= 1/4"]
steps = [
  "2*c*u <= u/2 <= 1/8",
  "c/(4 + 2*c*u) >= c/(4 + 1/8)",
  "c*(1 + u^2/m)/m <= c/m + c/(16*m^2)",
  "sqrt(1 + u^2/m) <= 1 + u/sqrt(m) <= 1 + 1/(4*sqrt(m))",
]
claim = '''c/(4 + 2*c*u) - c*(1 + u^2/m)/m - c^2*sqrt(1 + u^2/m)
  >= c/(4 + 1/8) - c/m - c/(16*m^2) - c^2 - c^2/(4*sqrt(m))'''""")
    assert "The claim now follows by (2) and (3)." in result.render("text")
