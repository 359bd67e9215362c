"""The tables of the routes `last-arm` and `two-sided`, beside independent values."""

import json
import pickle
import random
from fractions import Fraction

import pytest

import verify
from tests.mdp.oracle import Surd, TwoSided, random_choice
from verify.kernel.parser import parse_term
from verify.mdp import equations
from verify.mdp.formulas import evaluate
from verify.mdp.gadget import two_sided_tree
from verify.mdp.quadratic import Quadratic
from verify.values import ClosedForm, decimal_text, exact_text

TREE = {"states": 7, "actions": 5, "max_diameter": 5, "eps": "1/10", "horizon": 6}
FIGURE_3 = {"arms": 2, "delta": "1/3", "eps": "1/60", "horizon": 6, "route": "last-arm"}
BOTH = {"two-sided": TREE, "last-arm": FIGURE_3}


def verdicts(result):
    return {step.label: step.verdict for step in result.steps}


@pytest.mark.parametrize("seed", range(12))
def test_values_agree_with_plain_stepping(seed):
    rng, states, actions = random.Random(seed), 4 + seed, 4 + seed % 3
    gadget, horizon = two_sided_tree(states, actions), rng.choice([1, 5, 60])
    planted, start = gadget.names(rng.choice(gadget.arms)), rng.choice(gadget.states)
    policy = {state: random_choice(rng, gadget.actions) for state in gadget.states}
    keys = {"states": states, "actions": actions, "max_diameter": 9, "horizon": horizon}
    eps, text = (Surd(0, Fraction(1, 30), 2), "sqrt(2)/30") if seed % 2 else (Fraction(1, 20),) * 2
    result = verify.instance(**keys, eps=text, planted=planted, start=start, policy=policy)
    assert set(verdicts(result).values()) == {"proved"}
    model = TwoSided.sized(states, actions, result.values["delta"], eps, planted)
    for name, value in model.values(start, horizon, lambda _, state: policy[state]).items():
        if isinstance(value, Surd):
            value = value.p + value.q * Quadratic.root(Quadratic.of(2))
        assert result.values[name] == value, name


@pytest.mark.parametrize(
    ("states", "actions", "depth"),
    [(4, 4, 1), (7, 5, 1), (8, 5, 2), (7, 4, 2), (8, 4, 3), (9, 4, 3)],
)
@pytest.mark.parametrize("limit", [5, Fraction(25, 2)])
def test_the_diameter_is_exact(states, actions, depth, limit):
    gadget, delta = two_sided_tree(states, actions), 1 / Fraction(limit - depth)
    keys = {"states": states, "actions": actions, "max_diameter": limit, "eps": delta / 2}
    for planted in map(gadget.names, (gadget.arms[0], gadget.arms[-1])):
        result = verify.instance(**keys, horizon=0, planted=planted, diameter=True)
        exact = TwoSided.sized(states, actions, delta, delta / 2, planted).diameter()
        assert result.values["diameter"] == exact <= limit
        assert verdicts(result)["diameter"] == "proved"


@pytest.mark.parametrize("start", ["low1", "high1", "spare"])
def test_the_learner_that_knows_the_arm_goes_straight_there(start):
    """From position 1 the way to position 5 is the root, 2, 5, whatever the class does."""
    keys = {"states": 13, "actions": 5, "max_diameter": 6, "eps": "1/8", "horizon": 10}
    result = verify.instance(**keys, planted="high5,loop0", start=start, policy="planted")
    assert result.values["plays"] == 10 - 3


def test_win_stay_keeps_an_arm_that_leads_to_class_1():
    keys = TREE | {"horizon": 2, "start": "high0", "planted": "low0,loop0", "policy": "win-stay"}
    assert verify.instance(**keys).values["plays"] == 1 + (1 - Fraction(1, 4) + Fraction(1, 10))


@pytest.mark.parametrize("route", BOTH)
@pytest.mark.parametrize("changed", [{"horizon": 0}, {"horizon": 5000}, {"eps": "sqrt(2)/99"}])
def test_every_step_holds_and_its_digits_are_the_kernel_s(route, changed):
    result = verify.instance(**BOTH[route] | changed, planted="all")
    assert [label for label, each in verdicts(result).items() if each != "proved"] == ["constant"]
    for step in result.steps:
        for value in step.values.values():
            if "log" in (text := exact_text(value)) and len(text) < 1000:
                assert decimal_text(value) == ClosedForm(parse_term(text)).decimal()


@pytest.mark.parametrize(
    ("route", "label"),
    [
        (route, label)
        for route in BOTH
        for label in equations.ROUTE_EQUATIONS[route]
        if label != "constant"
    ],
)
def test_the_printed_equation_is_the_one_that_is_decided(route, label, monkeypatch):
    opposite = str(equations.equation(label, route).negated()).replace("!=", "<")
    monkeypatch.setitem(equations.ROUTE_EQUATIONS[route], label, opposite)
    result = verify.instance(**BOTH[route], planted="all", diameter=True)
    assert result.failed_step == label
    assert opposite in str(result)


def test_past_half_of_delta_the_bound_on_the_divergence_is_false():
    result = verify.instance(**TREE | {"eps": "1/5"})
    assert result.failed_step == "kl-bound"
    assert "it is not true that 2*eps <= delta" in result.message


@pytest.mark.parametrize("keys", [TREE | {"eps": "1/4"}, FIGURE_3 | {"eps": "2/3"}])
def test_an_infinite_divergence_is_not_applicable(keys):
    found = verdicts(verify.instance(**keys, planted="all"))
    assert {found[label] for label in ("kl-bound", "change-of-measure", "all-arms")} == {
        "not-applicable"
    }


@pytest.mark.parametrize(
    ("text", "sign"),
    [
        ("20*log(100) - 40*log(10)", 0),
        ("kl(1/3, 1/3)", 0),
        ("kl(1/3, 1/3 + 1e-300) - 9e-600/4", -1),
        ("log((sqrt(2) - 1)^200) + 177", 1),
    ],
)
def test_the_sign_of_logarithms(text, sign):
    assert evaluate(parse_term(text), {}, Quadratic.root).sign() == sign


def test_a_zero_that_no_enclosure_shows_gets_no_sign():
    with pytest.raises(verify.InputError, match="to tell two logarithms apart"):
        evaluate(parse_term("log(1/4) - 2*log(1/2)"), {}).sign()


@pytest.mark.parametrize("route", BOTH)
def test_a_table_is_stored_restored_and_rendered(route, tmp_path):
    def write(**changed):
        keys = (f"{key} = {json.dumps(value)}" for key, value in (BOTH[route] | changed).items())
        (tmp_path / "claims.toml").write_text("\n".join(["[[instance]]", *keys]))
        return tmp_path / "claims.toml"

    (result,) = verify.run(write(), out=tmp_path)
    assert verify.run(write(), frozen=True)[0].verdict == "proved"
    assert pickle.loads(pickle.dumps(result)).render("latex") == result.render("latex")
    changed = {"route": "direct"} if route == "last-arm" else {"actions": 6}
    assert "another claim" in verify.run(write(**changed), frozen=True)[0].message


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        ({"max_diameter": "3.9"}, "max_diameter: the two-sided tree needs at least 4"),
        ({"states": 12, "actions": 4}, "max_diameter: a tree of depth 5 needs at least 7"),
        ({"actions": None}, "the key actions is missing"),
        ({"actions": 3}, "actions: expected an integer of at least 4"),
        ({"states": 10**9}, "states, past the limit"),
        ({"delta": "1/4"}, "delta: the two-sided tree is fixed by"),
        ({"arms": 2}, "arms: the two-sided tree is fixed by"),
        ({"route": "last-arm"}, "states is a key of the two-sided tree"),
        ({"eps": "1/3"}, "eps = 1/3 is above delta = 1/4"),
        ({"eps": None}, "use a longer horizon"),
        ({"planted": "low0,root"}, "is not an arm"),
        ({"planted": "low0,child0"}, "is not an arm"),
        ({"planted": "spare,loop0"}, "is not an arm"),
    ],
)
def test_bad_keys(changed, message):
    with pytest.raises(verify.InputError, match=message):
        verify.instance(**TREE | changed)


def test_the_other_gadgets_need_delta():
    with pytest.raises(verify.InputError, match="the key delta is missing"):
        verify.instance(arms=2, horizon=5)


@pytest.mark.parametrize(
    ("changed", "reason"),
    [
        ({"states": 11, "horizon": 2200}, "needs D >= 20*log(S)/log(A)"),
        ({"horizon": 1999}, "needs T >= D*S*A"),
        ({"kappa": "1/3"}, "needs eps = delta/2*sqrt(D*S*A/T)"),
        ({"states": 8}, "needs S >= 10"),
    ],
)
def test_outside_the_theorem_there_is_no_bound(changed, reason):
    keys = {"states": 10, "actions": 10, "max_diameter": 20, "horizon": 2000} | changed
    step = verify.instance(**keys, planted="all").steps[-1]
    assert step.verdict == "not-applicable"
    assert step.text.endswith(reason)
