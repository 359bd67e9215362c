"""The kernel's own formulas, evaluated on transition tables and enumerated histories."""

import random
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest

import verify
from tests.mdp.facts import (
    TOLERANCE,
    assert_side,
    depth,
    histories_of,
    random_learner,
    reported_symbols,
    round_verdicts,
    verdicts,
)
from tests.mdp.oracle import random_gadget, tree_gadget
from verify.kernel.parser import parse_term
from verify.kernel.theories import THEORIES
from verify.mdp.gadget import tree
from verify.mdp.gadget_input import read_gadget

CITED = THEORIES["jao"].cited
FACTS = {**THEORIES["last-arm"].definitions, **THEORIES["last-arm"].cited}


def test_no_theory_goes_untested():
    """The facts of `two-sided` are in test_two_sided.py."""
    assert THEORIES.keys() == {"jao", "last-arm", "two-sided"}
    assert {**THEORIES["jao"].definitions, **CITED}.items() <= FACTS.items()


@cache
def world(seed):
    """The rigid numbers, the symbols and the keys of a random gadget and a random learner."""
    rng, horizon = random.Random(seed), 3
    written = tree_gadget(2, 1) if seed == 0 else random_gadget(rng, rng.randint(1, 3), 2, 2, 0.3)
    gadget = read_gadget(written, Path())
    delta = Fraction(rng.randint(1, 9), 10)
    eps = (1 - delta) * Fraction(seed % 5, 5)
    start = rng.randrange(len(gadget.states))
    policy = random_learner(seed, gadget.actions, len(gadget.actions))
    keys = {"delta": delta, "eps": eps, "start": gadget.states[start], "policy": policy}
    histories = histories_of(gadget, **keys)
    law, keys["gadget"] = histories.law, written

    def mean_f(arm):
        """f picks the histories that the first arm makes likelier, where Pinsker is tightest."""
        likelier = (
            each for each, mass in law(0, horizon).items() if mass > law(None, horizon)[each]
        )
        return 7 * sum(law(arm, horizon)[each] for each in likelier)

    symbols = histories.symbols() | reported_symbols(gadget, horizon, **keys)
    symbols |= {"F": mean_f, "F0": lambda: mean_f(None), "B": lambda: 7}
    rigid = {"delta": delta, "eps": eps, "m": len(gadget.arms), "T": horizon}
    return {**rigid, "rho": gadget.classes[start]}, symbols, keys


def world_verdicts(clause, seed, **changed):
    rigid, symbols, _ = world(seed)
    return round_verdicts(clause, rigid, symbols, range(rigid["m"]), **changed)


def tree_verdicts(clause, copies, arms, delta, eps, **changed):
    written = tree_gadget(copies, arms)
    gadget = read_gadget(written, Path())
    keys = {"gadget": written, "delta": delta, "eps": eps, "horizon": 0, "planted": "all"}
    symbols = {
        "states": lambda *_: len(gadget.states),
        "actions": lambda *_: len(gadget.actions),
        "arms": lambda *_: len(gadget.arms),
        "depth": lambda *_: depth(gadget),
        "diameter": lambda *_: verify.instance(**keys, diameter=True).values["diameter"],
    }
    fixed = {"k": copies, "A_prime": arms, "delta": delta, "eps": eps, "rho": 0}
    return list(verdicts(clause, fixed, {}, {**symbols, **changed}))


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("name", [name for name in FACTS if name != "tree"])
def test_fact_on_enumerated_histories(name, seed):
    for clause in FACTS[name]:
        assert set(world_verdicts(clause, seed)) == {True}, clause.claims


@pytest.mark.parametrize("seed", range(10))
def test_route_last_arm_shows_the_quantities_of_its_theory(seed):
    rigid, symbols, keys = world(seed)
    result = verify.instance(**keys, horizon=rigid["T"], route="last-arm")
    point = {"i": rigid["m"] - 1, "a": Fraction(1, 8), "b": Fraction(5, 3)}
    bound = "sum(n < T, KL(i, n) + P0(i, n)*log(b/a) + b - 1 - log(b))"
    for side in [
        ("rises", "left", "delta*sum(n < T, U(i, n)) + U(i, T)"),
        ("change-of-measure", "left", "(b - a)*sum(n < T, P(i, n))"),
        ("change-of-measure", "right", bound),
    ]:
        assert_side(result, *side, rigid, symbols, **point)
    result = verify.instance(**keys, horizon=rigid["T"], route="last-arm", planted="all")
    for side in [
        ("disjoint-credit", "left", "sum(i < m, sum(n < T, P0(i, n)))"),
        ("early-plays", "left", "sum(i < m, sum(n < T, sum(j < n, Q0(i, j))))"),
        ("all-arms", "left", "(b - a)*sum(i < m, sum(n < T, P(i, n)))"),
    ]:
        assert_side(result, *side, rigid, symbols, **point)


@pytest.mark.parametrize(("copies", "arms"), [(2, 2), (3, 2), (4, 2), (8, 2), (5, 4), (6, 4)])
@pytest.mark.parametrize(("delta", "eps"), [("1/3", "1/60"), ("1/10", "0"), ("3/4", "1/5")])
def test_tree_facts(copies, arms, delta, eps):
    for clause in CITED["tree"]:
        results = tree_verdicts(clause, copies, arms, Fraction(delta), Fraction(eps))
        assert results == [True], clause.claims


@pytest.mark.parametrize(("copies", "arms"), [(2, 1), (5, 4), (9, 2), (14, 3)])
def test_the_built_in_tree_is_the_cited_one(copies, arms):
    assert tree(copies, arms) == read_gadget(tree_gadget(copies, arms), Path())


@pytest.mark.parametrize(
    ("name", "symbol", "wrong"),
    [
        ("one-step", "Q", "1/2"),
        ("disjoint-arms", "Q0", "2"),
        ("divergence-decomposition", "KL", "1e-20"),
        ("pinsker", "KL", "0"),
        ("change-of-measure", "KL", "-1e-20"),
        ("stationary-gain", "gain", "1/2"),
        ("regret", "gain", "1"),
        ("credit", "U", "0"),
        ("last-arm", "U", "0"),
        ("disjoint-credit", "P0", "2"),
        ("change-of-measure-credit", "KL", "-1e-20"),
    ],
)
def test_a_wrong_symbol_is_noticed(name, symbol, wrong):
    changed = {symbol: lambda *_: parse_term(wrong)}
    assert not all(all(world_verdicts(clause, 1, **changed)) for clause in FACTS[name])


def test_the_diameter_bound_is_attained():
    """At (S, A, D) = (10, 47, 12), so the bound cannot be lowered."""
    keys = {"copies": 10 // 2, "arms": (47 - 1) // 2, "delta": Fraction(4, 12), "horizon": 5640}
    exact = verify.instance(**keys, diameter=True).values["diameter"]
    assert exact == 12
    clause, shape = CITED["tree"][-1], (5, 23, Fraction(1, 3), Fraction(1, 60))
    assert tree_verdicts(clause, *shape) == [True]
    assert tree_verdicts(clause, *shape, diameter=lambda *_: exact + TOLERANCE) == [False]


@pytest.mark.parametrize(
    ("states", "actions"), [(10, 10), (11, 10), (12, 10), (10, 47), (13, 12), (24, 10), (30, 31)]
)
def test_the_family_in_d_s_and_a_has_diameter_at_most_d(states, actions):
    # The least integer D >= max(12, 20*log_A(S)).
    limit = next(d for d in range(12, 100) if actions**d >= states**20)
    copies, arms, delta = states // 2, (actions - 1) // 2, Fraction(4, limit)
    keys = {"copies": copies, "arms": arms, "delta": delta, "eps": delta / 20, "horizon": 0}
    exact = verify.instance(**keys, planted="all", diameter=True).values["diameter"]
    assert exact <= 2 / delta + 4 * depth(tree(copies, arms)) / (1 - delta) <= limit
