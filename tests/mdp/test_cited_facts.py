"""The kernel's own formulas, evaluated on transition tables and enumerated histories."""

import random
from collections import defaultdict
from fractions import Fraction
from functools import cache, reduce
from itertools import product
from pathlib import Path

import pytest
import sympy

import verify
from tests.mdp.oracle import random_choice, random_gadget, tree_gadget
from verify.kernel.model import CITED, DEFINITIONS, SYMBOLS
from verify.kernel.parser import parse_term
from verify.kernel.terms import ZERO, Term, call, number
from verify.kinds.gadget_input import read_gadget
from verify.mdp.gadget import tree
from verify.mdp.quadratic import Quadratic
from verify.mdp.transitions import planted_mdp, reference_mdp
from verify.values import bounds

FACTS = {**DEFINITIONS, **CITED}
# Rational gaps are exact. One with logarithms counts as 0 if it is this close to it.
TOLERANCE = Fraction(1, 2**100)


def ground(term, point, symbols):
    """The term with every name, symbol and sum replaced by numbers."""
    if term.op == "variable":
        return number(point[term.name])
    if term.op == "sum":
        start, end = (whole(ground(limit, point, symbols)) for limit in term.outer)
        parts = [
            ground(term.args[2], {**point, term.name: n}, symbols) for n in range(start, end + 1)
        ]
        return Term("add", (ZERO, ZERO, *parts))
    args = tuple(ground(arg, point, symbols) for arg in term.args)
    if term.op == "call" and term.name in SYMBOLS:
        value = symbols[term.name](*map(whole, args))
        return value if isinstance(value, Term) else number(value)
    return Term(term.op, args, term.name)


def whole(term):
    low, high = bounds(term)
    assert low == high == int(low)
    return int(low)


def is_true(relation, point, symbols):
    low, high = bounds(ground(relation.gap, point, symbols), 160)
    if low != high and low > -TOLERANCE and high < TOLERANCE:
        return 0 in relation.signs
    return {(end > 0) - (end < 0) for end in (low, high)} <= relation.signs


def verdicts(clause, fixed, ranges, symbols):
    """Of the clause at each point that meets its guards. Its equations fix the other names."""
    names = sorted(clause.variables & ranges.keys() - fixed.keys())
    unknowns = sorted(clause.variables - ranges.keys() - fixed.keys())
    equations = [each.gap for each in clause.hypotheses if each.op == "="]
    if unknowns:
        numbers = {name: number(value) for name, value in fixed.items()}
        gaps = [sympy.sympify(str(gap.substitute(numbers))) for gap in equations]
        solved = sympy.solve(gaps, sympy.symbols(unknowns))
        fixed = {**fixed, **{str(name): Fraction(str(value)) for name, value in solved.items()}}
    for values in product(*(ranges[name] for name in names)):
        point = {**fixed, **dict(zip(names, values, strict=True))}
        if all(is_true(guard, point, symbols) for guard in clause.hypotheses):
            yield all(is_true(claim, point, symbols) for claim in clause.claims)


@cache
def world(seed):
    """The rigid numbers, and the symbols, of a random gadget and a learner that sees everything.

    What is said of single rounds comes from enumerated histories, and the totals and the gain
    from `verify.instance`, so the definitions also tie the two together.
    """
    rng, horizon = random.Random(seed), 3
    written = tree_gadget(2, 1) if seed == 0 else random_gadget(rng, rng.randint(1, 3), 2, 2, 0.3)
    gadget = read_gadget(written, Path())
    delta = Fraction(rng.randint(1, 9), 10)
    eps = (1 - delta) * Fraction(seed % 5, 5)
    start = rng.randrange(len(gadget.states))
    reference = reference_mdp(gadget, Quadratic.of(delta))
    planted = [planted_mdp(gadget, reference, p, Quadratic.of(delta + eps)) for p in gadget.arms]

    @cache
    def policy(history):
        return random_choice(random.Random(str((seed, history))), gadget.actions)

    @cache
    def law(arm, n):
        """Of the history up to the action of round n + 1; arm None is the reference."""
        mdp, pasts = reference if arm is None else planted[arm], {(gadget.states[start],): 1}
        if n:
            pasts = {
                (*past, gadget.states[after]): mass * probability.fraction()
                for past, mass in law(arm, n - 1).items()
                for after, probability in mdp.rows[state(past)][gadget.actions.index(past[-1])]
            }
        return {
            (*past, action): mass * share
            for past, mass in pasts.items()
            for action, share in policy(past).items()
            if share
        }

    def state(history):
        return gadget.states.index(history[-2])

    @cache
    def high(arm, n):
        return sum(mass * gadget.classes[state(each)] for each, mass in law(arm, n).items())

    @cache
    def playing(arm, played, n):
        pair = tuple(gadget.names(gadget.arms[played]))
        return sum(mass for each, mass in law(arm, n).items() if each[-2:] == pair)

    @cache
    def divergence(arm, n):
        by_ratio = defaultdict(int)
        for history, mass in law(None, n).items():
            by_ratio[mass / law(arm, n)[history]] += mass
        terms = [number(mass) * call("log", number(ratio)) for ratio, mass in by_ratio.items()]
        return reduce(Term.__add__, terms)

    def mean_f(arm):
        """f picks the histories that the first arm makes likelier, where Pinsker is tightest."""
        likelier = (
            each for each, mass in law(0, horizon).items() if mass > law(None, horizon)[each]
        )
        return 7 * sum(law(arm, horizon)[each] for each in likelier)

    keys = {"gadget": written, "delta": delta, "eps": eps, "start": gadget.states[start]}

    @cache
    def reported(arm, rounds=horizon):
        pair = gadget.names(gadget.arms[arm])
        return verify.instance(**keys, horizon=rounds, planted=pair, policy=policy).values

    symbols = {
        "W": high,
        "W0": lambda n: high(None, n),
        "Q": lambda i, n: playing(i, i, n),
        "Q0": lambda i, n: playing(None, i, n),
        "KL": divergence,
        "F": mean_f,
        "F0": lambda: mean_f(None),
        "B": lambda: 7,
        "d": lambda i, n: reported(i, n)["d_T"],
        "R": lambda i: reported(i)["reward"],
        "R0": lambda: reported(0)["reference_reward"],
        "N": lambda i: reported(i)["plays"],
        "N0": lambda i: reported(i)["reference_plays"],
        "gain": lambda i: reported(i)["gain"],
        "regret": lambda i: reported(i)["regret"],
    }
    rigid = {"delta": delta, "eps": eps, "m": len(gadget.arms), "T": horizon}
    return {**rigid, "rho": gadget.classes[start]}, symbols


def round_verdicts(clause, seed, **changed):
    rigid, symbols = world(seed)
    weights = [Fraction(1, 8), Fraction(1), Fraction(7, 4)]
    ranges = {"i": range(rigid["m"]), "n": range(rigid["T"] + 1), "a": weights, "b": weights}
    return list(verdicts(clause, rigid, ranges, {**symbols, **changed}))


def depth(gadget):
    reached, levels = {0}, 0
    while (wider := reached.union(*(gadget.nav[state] for state in reached))) != reached:
        reached, levels = wider, levels + 1
    return levels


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
        assert set(round_verdicts(clause, seed)) == {True}, clause.claims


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
    ],
)
def test_a_wrong_symbol_is_noticed(name, symbol, wrong):
    changed = {symbol: lambda *_: parse_term(wrong)}
    assert not all(all(round_verdicts(clause, 1, **changed)) for clause in FACTS[name])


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
