"""The values at which a lemma is used. Its use is read off the checked certificate."""

import pytest

import verify
from verify.kernel.checker import Checker, check, lines_of
from verify.kernel.limits import Budget
from verify.kernel.records import Cases, Use
from verify.outline.model import Assertion, Fact, Outline, Reference, Setting
from verify.outline.proving import Unproved, prove_outline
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
