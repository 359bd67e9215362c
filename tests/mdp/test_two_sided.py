"""The facts of the theory `two-sided`, on both of its gadgets."""

import random
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

import verify
from tests.mdp.facts import (
    TOLERANCE,
    Histories,
    assert_side,
    depth,
    histories_of,
    random_learner,
    reported_symbols,
    round_verdicts,
    verdicts,
)
from verify.kernel.parser import parse_term
from verify.kernel.two_sided import TWO_SIDED
from verify.mdp.gadget import two_sided_tree
from verify.mdp.optimal import diameter, optimal_gain
from verify.mdp.quadratic import Quadratic
from verify.mdp.transitions import Mdp

FACTS = {**TWO_SIDED.definitions, **TWO_SIDED.cited}
OF_SIZES = ("tree", "complete")
HORIZON = 3
# S, A, D, the start, and eps/delta. The small ones let the learner meet each arm often.
TREES = [
    (4, 4, 4, "low0", "1/2"),
    (5, 4, 4, "high0", "9/10"),
    (5, 4, Fraction(9, 2), "spare", "1/3"),
    (7, 4, 4, "high1", "1/2"),
    (7, 5, 9, "low0", "0"),
    (11, 10, 21, "high4", "1/2"),
]
COMPLETE = [(2, 3, "2/5"), (3, 3, "1/4"), (2, 4, "0")]  # S, A and eps


@cache
def tree_world(states, actions, limit, start, ratio):
    gadget = two_sided_tree(states, actions)
    delta = 1 / Fraction(limit - depth(gadget))
    keys = {"eps": delta * Fraction(ratio), "start": start}
    keys["policy"] = random_learner(states, gadget.actions, 3)
    histories = histories_of(gadget, delta, **keys)
    keys |= {"states": states, "actions": actions, "max_diameter": limit}
    rigid = {"delta": delta, "eps": keys["eps"], "m": len(gadget.arms), "T": HORIZON}
    rigid["rho"] = histories.level(start)
    return rigid, histories.symbols() | reported_symbols(gadget, HORIZON, **keys), keys


def complete_gadget(states, actions):
    """Where each pair leads, and the arms."""
    pairs = product(range(states), range(actions))
    moves = {(state, action): action if action < states else state for state, action in pairs}
    return moves, [pair for pair, target in moves.items() if target == pair[0]]


def table(row, states, actions, reward=lambda state: 0):
    rows = (
        tuple(
            tuple((states.index(to), Quadratic.of(p)) for to, p in row(state, action).items())
            for action in range(actions)
        )
        for state in states
    )
    return Mdp(tuple(map(reward, states)), tuple(rows))


@cache
def complete_world(states, actions, eps):
    """A state of the history also holds the reward of the round before, which is its class."""
    (moves, arms), eps, half = complete_gadget(states, actions), Fraction(eps), Fraction(1, 2)

    def row(i, state, action):
        bias = eps if i is not None and (state[0], action) == arms[i] else 0
        return {
            (moves[state[0], action], 1): half + bias,
            (moves[state[0], action], 0): half - bias,
        }

    def level(state):
        return state[1]

    @cache
    def gain(i):
        every = list(product(range(states), (0, 1)))
        return optimal_gain(
            table(lambda *pair: row(i, *pair), every, actions, level), (0, 0)
        ).fraction()

    sides = [{((state, level), action) for level in (0, 1)} for state, action in arms]
    policy = random_learner(actions, range(actions), 3)
    symbols = Histories(row, level, sides, (0, 1), policy).symbols()
    high, rounds = symbols["W"], range(HORIZON)
    symbols |= {
        "R": lambda i: sum(high(i, n) for n in rounds),
        "gain": gain,
        "regret": lambda i: sum(gain(i) - high(i, n + 1) for n in rounds),
    }
    return {"delta": half, "eps": eps, "m": len(arms), "T": HORIZON, "rho": 1}, symbols


def some_arms(rigid, symbols):
    """The three that are played most, and one more."""
    ranked = sorted(range(rigid["m"]), key=lambda i: symbols["Q0"](i, 0) + symbols["Q0"](i, 2))
    return {*ranked[-3:], random.Random(0).choice(ranked)}


def world_verdicts(name, rigid, symbols, *_, **changed):
    arms = some_arms(rigid, symbols)
    return [set(round_verdicts(each, rigid, symbols, arms, **changed)) for each in FACTS[name]]


@pytest.mark.parametrize("tree", TREES, ids=str)
@pytest.mark.parametrize("name", [name for name in FACTS if name not in OF_SIZES])
def test_fact_on_the_histories_of_a_tree(name, tree):
    assert world_verdicts(name, *tree_world(*tree)) == [{True}] * len(FACTS[name])


@pytest.mark.parametrize("sizes", COMPLETE, ids=str)
@pytest.mark.parametrize("name", [name for name in TWO_SIDED.cited if name not in OF_SIZES])
def test_fact_on_the_histories_of_a_complete_gadget(name, sizes):
    assert world_verdicts(name, *complete_world(*sizes)) == [{True}] * len(FACTS[name])


@pytest.mark.parametrize(
    ("name", "symbol", "wrong"),
    [
        ("one-step", "Q", "1/2"),
        ("disjoint-arms", "Qlow", "1"),
        ("disjoint-arms", "Qhigh", "0"),
        ("divergence-decomposition", "Qhigh", "0"),
        ("change-of-measure", "KL", "-1e-20"),
        ("stationary-gain", "gain", "1/2"),
        ("regret", "gain", "2"),
    ],
)
def test_a_wrong_symbol_is_noticed(name, symbol, wrong):
    changed = {symbol: lambda *_: parse_term(wrong)}
    for world in (tree_world(*TREES[0]), complete_world(*COMPLETE[0])):
        assert any(False in each for each in world_verdicts(name, *world, **changed))


@pytest.mark.parametrize("tree", TREES[:5], ids=str)
def test_the_route_shows_the_quantities_of_its_theory(tree):
    rigid, symbols, keys = tree_world(*tree)
    point = {"i": rigid["m"] - 1, "a": Fraction(1, 14), "b": Fraction(3, 2)}
    result = verify.instance(**keys, horizon=HORIZON)
    bound = "sum(n < T, KL(i, n) + Q0(i, n)*log(b/a) + b - 1 - log(b))"
    assert_side(result, "change-of-measure", "right", bound, rigid, symbols, **point)
    result = verify.instance(**keys, horizon=HORIZON, planted="all")
    for label, text in {
        "disjoint-arms": "sum(i < m, N0(i))",
        "early-plays": "sum(i < m, sum(n < T, sum(j < n, Qlow(i, j))))",
        "early-plays-high": "sum(i < m, sum(n < T, sum(j < n, Qhigh(i, j))))",
        "all-arms": "(b - a)*sum(i < m, N(i))",
    }.items():
        assert_side(result, label, "left", text, rigid, symbols, **point)


def size_verdicts(name, fixed, **numbers):
    symbols = {symbol: lambda value=value: value for symbol, value in numbers.items()}
    return [list(verdicts(clause, {**fixed, "rho": 0}, {}, symbols)) for clause in FACTS[name]]


@pytest.mark.parametrize(
    ("states", "actions", "limit", "levels", "planted"),
    [
        (10, 10, 20, 1, "all"),
        (11, 10, 4, 1, "all"),
        (16, 10, Fraction(9, 2), 1, "all"),
        (17, 10, 25, 1, "all"),
        (18, 10, 4, 2, "all"),
        (19, 10, 26, 2, "all"),
        (21, 11, 5, 2, "all"),
        (116, 10, 5, 3, "low57,loop0"),
        (117, 10, 42, 3, "low0,loop0"),
    ],
)
def test_tree_facts(states, actions, limit, levels, planted):
    gadget = two_sided_tree(states, actions)
    assert (len(gadget.states), len(gadget.actions), depth(gadget)) == (states, actions, levels)
    keys = {"states": states, "actions": actions, "max_diameter": limit, "planted": planted}
    values = verify.instance(**keys, eps="1/50", horizon=0, diameter=True).values
    fixed = {"S": states, "A": actions, "D": limit, "m": len(gadget.arms)}
    fixed |= {"delta": values["delta"], "eps": values["eps"]}
    results = size_verdicts("tree", fixed, depth=levels, diameter=values["diameter"])
    assert results == [[True]] * len(FACTS["tree"])
    assert size_verdicts("tree", fixed, depth=levels, diameter=limit + TOLERANCE)[-1] == [False]


@pytest.mark.parametrize(("states", "actions", "limit"), [(10, 10, 1), (11, 30, Fraction(7, 2))])
def test_complete_facts(states, actions, limit):
    moves, arms = complete_gadget(states, actions)
    longest = diameter(table(lambda *pair: {moves[pair]: 1}, range(states), actions)).fraction()
    fixed = {"S": states, "A": actions, "D": limit, "m": len(arms)}
    fixed |= {"delta": Fraction(1, 2), "eps": Fraction(1, 4)}
    assert size_verdicts("complete", fixed, diameter=longest) == [[True]] * len(FACTS["complete"])
    # The tree's depth is cited for every D.
    of_the_tree = size_verdicts("tree", fixed, depth=depth(two_sided_tree(states, actions)))
    assert of_the_tree == [[], [True], [True], [], []]
