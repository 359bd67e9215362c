"""Real learners beside the certified bounds."""

from fractions import Fraction

import pytest

import verify
from verify.mdp.quadratic import Quadratic

CORNER = {"copies": 5, "arms": 4, "delta": "1/3", "horizon": 960, "planted": "all"}


def two_strikes(arms):
    """Leaves an arm after two losses in a row."""
    memory = [f"{arm}/{losses}" for arm in range(arms) for losses in (0, 1)]
    rules = []
    for index, name in enumerate(memory):
        rules.append({"memory": name, "state": "low0", "next": "high0", "to": f"{index // 2}/0"})
        after = memory[(index + 1) % len(memory)]
        rules.append({"memory": name, "state": "low0", "to": after})
    play = {name: {"low0": f"arm{index // 2}"} for index, name in enumerate(memory)}
    return {"memory": memory, "play": play, "update": rules}


LEARNERS = {
    "uniform": {"copies": 5, "arms": 4},
    "win-stay": {"copies": 1, "arms": 20, "policy": "win-stay"},
    "win-stay-in-a-tree": {"copies": 5, "arms": 4, "policy": "win-stay", "start": "high3"},
    "one-arm": {"copies": 1, "arms": 20, "policy": {"*": "arm7"}, "start": "high0"},
    "two-strikes": {"copies": 1, "arms": 20, "policy": two_strikes(20)},
}


def assert_above(values, theorem, arms, delta, horizon):
    assert theorem.verdict == "proved"
    scale = Quadratic.root(Quadratic.of(arms * horizon / Fraction(delta)))
    assert values["max_regret"] >= values["mean_regret"] >= theorem.values["constant"] * scale > 0


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("route", ["direct", "sharp", "printed"])
def test_mean_regret_is_never_below_a_certified_bound(route, learner):
    theorem = verify.theorem(route=route)
    keys = CORNER | LEARNERS[learner]
    result = verify.instance(**keys, kappa=theorem.values["kappa"])
    assert (result.verdict, result.steps[-1][:2]) == ("proved", ("constant", "proved"))
    assert_above(result.values, theorem, 20, keys["delta"], keys["horizon"])


@pytest.mark.parametrize("route", ["direct", "sharp"])
def test_nor_in_another_regime_with_the_best_kappa(route):
    theorem = verify.theorem(route=route, kappa="best", min_arms=8, max_delta="1/4", min_ratio=10)
    keys = {"arms": 8, "delta": "1/4", "horizon": 333, "planted": "all", "policy": two_strikes(8)}
    result = verify.instance(**keys, kappa=theorem.values["kappa"])
    assert_above(result.values, theorem, 8, keys["delta"], keys["horizon"])


@pytest.mark.parametrize("learner", ["uniform", "win-stay", "two-strikes"])
def test_route_last_arm_shows_its_own_constant(learner):
    theorem = verify.theorem(route="last-arm")
    result = verify.instance(**CORNER | LEARNERS[learner], route="last-arm")
    assert {step.verdict for step in result.steps} == {"proved"}
    assert result.values["eps"] == theorem.values["kappa"] / 12
    assert (
        result.values["mean_regret"] >= result.values["bound"] == theorem.values["constant"] * 240
    )


def test_the_bound_beside_the_mean_is_the_theorem_s():
    values = verify.instance(**CORNER).values
    assert values["constant"] == verify.theorem().values["constant"]
    assert values["bound"] == values["constant"] * 240


def test_a_single_planting_may_be_below_the_bound():
    result = verify.instance(**CORNER | LEARNERS["one-arm"])
    assert result.verdict == "proved"
    assert result.values["regret[low0, arm7]"] < 0 < result.values["bound"]


@pytest.mark.parametrize(
    ("changed", "reason"),
    [
        ({"copies": 4}, "needs m >= 20"),
        ({"horizon": 959}, "needs delta*T >= 16*m"),
        ({"delta": "2/5"}, "needs delta <= 1/3"),
        ({"eps": "1/60"}, "sets eps from kappa"),
        ({"kappa": 4}, "no route proves a constant"),
    ],
)
def test_outside_the_theorem_there_is_no_bound(changed, reason):
    result = verify.instance(**CORNER | changed)
    assert (result.verdict, result.steps[-1].verdict) == ("proved", "not-applicable")
    assert reason in result.steps[-1].text
    assert "bound" not in result.values


@pytest.mark.parametrize("copy", range(20))
def test_the_planting_cannot_be_chosen_before_the_start(copy):
    keys = CORNER | {"copies": 20, "arms": 1, "policy": {"*": "arm0"}, "start": f"high{copy}"}
    assert verify.instance(**keys | {"planted": [f"low{copy}", "arm0"]}).values["regret"] < 0


@pytest.mark.parametrize("policy", ["uniform", {"*": "loop0"}], ids=["uniform", "one-arm"])
def test_so_does_route_two_sided(policy):
    keys = {"states": 10, "actions": 10, "max_diameter": 20, "horizon": 2000, "policy": policy}
    result = verify.instance(**keys, planted="all", diameter=True)
    assert {step.verdict for step in result.steps} == {"proved"}
    constant = verify.theorem(route="two-sided").values["constant"]
    assert result.values["mean_regret"] >= result.values["bound"] == constant * 2000
