"""Evaluates the kernel's own formulas, with symbols that come from enumerated histories."""

import random
from collections import defaultdict
from fractions import Fraction
from functools import cache, reduce
from itertools import product

import sympy

import verify
from tests.mdp.oracle import random_choice
from verify.kernel.last_arm import LAST_ARM
from verify.kernel.parser import parse_term
from verify.kernel.terms import ZERO, Relation, Term, call, number
from verify.kernel.two_sided import TWO_SIDED
from verify.mdp.quadratic import Quadratic
from verify.mdp.transitions import planted_mdp, reference_mdp
from verify.values import bounds, exact_text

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
    if term.op == "call" and term.name in symbols:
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


def round_verdicts(clause, rigid, symbols, arms, **changed):
    weights = [Fraction(1, 8), Fraction(1), Fraction(7, 4)]
    ranges = {"i": arms, "n": range(rigid["T"] + 1), "a": weights, "b": weights}
    return list(verdicts(clause, rigid, ranges, {**symbols, **changed}))


def random_learner(seed, actions, width):
    """It sees everything, and mixes up to `width` actions in each round."""

    @cache
    def policy(history):
        rng = random.Random(str((seed, history)))
        return random_choice(rng, rng.sample(actions, width))

    return policy


class Histories:
    """The law of the history up to the action of round n + 1, with arm i planted or with None.

    `row(i, state, action)` maps next states to probabilities, `level(state)` is the class, and
    each of `arms` is the set of pairs that count as playing it.
    """

    def __init__(self, row, level, arms, start, policy):
        self.row, self.level, self.arms, self.start, self.policy = row, level, arms, start, policy
        self.law, self.chance = cache(self._law), cache(self._chance)
        self.divergence = cache(self._divergence)

    def _law(self, i, n):
        pasts = {(self.start,): 1}
        if n:
            pasts = {
                (*past, after): mass * probability
                for past, mass in self.law(i, n - 1).items()
                for after, probability in self.row(i, *past[-2:]).items()
            }
        return {
            (*past, action): mass * share
            for past, mass in pasts.items()
            for action, share in self.policy(past).items()
            if share
        }

    def _chance(self, i, n, event, *details):
        return sum(mass for history, mass in self.law(i, n).items() if event(history, *details))

    def _divergence(self, i, n):
        by_ratio = defaultdict(int)
        for history, mass in self.law(None, n).items():
            by_ratio[mass / self.law(i, n)[history]] += mass
        terms = [number(mass) * call("log", number(ratio)) for ratio, mass in by_ratio.items()]
        return reduce(Term.__add__, terms)

    def is_high(self, history):
        return self.level(history[-2]) == 1

    def plays(self, history, arm, levels=(0, 1)):
        return history[-2:] in self.arms[arm] and self.level(history[-2]) in levels

    def is_credited(self, history, arm):
        rounds = zip(history[::2], history[1::2], strict=True)
        lows = [pair for pair in rounds if not self.level(pair[0])]
        return self.is_high(history) and bool(lows) and lows[-1] in self.arms[arm]

    def is_played_or_credited(self, history, arm):
        return self.plays(history, arm) or self.is_credited(history, arm)

    def symbols(self):
        """All that speak of one round."""
        return {
            "W": lambda i, n: self.chance(i, n, self.is_high),
            "W0": lambda n: self.chance(None, n, self.is_high),
            "Q": lambda i, n: self.chance(i, n, self.plays, i),
            "Q0": lambda i, n: self.chance(None, n, self.plays, i),
            "Qlow": lambda i, n: self.chance(None, n, self.plays, i, (0,)),
            "Qhigh": lambda i, n: self.chance(None, n, self.plays, i, (1,)),
            "U": lambda i, n: self.chance(i, n, self.is_credited, i),
            "U0": lambda i, n: self.chance(None, n, self.is_credited, i),
            "P": lambda i, n: self.chance(i, n, self.is_played_or_credited, i),
            "P0": lambda i, n: self.chance(None, n, self.is_played_or_credited, i),
            "KL": self.divergence,
        }


def histories_of(gadget, delta, eps, start, policy):
    """On the transition tables that `instance` uses."""
    delta, eps = Quadratic.of(delta), Quadratic.of(eps)
    tables = {None: reference_mdp(gadget, delta)}
    for i, arm in enumerate(gadget.arms):
        tables[i] = planted_mdp(gadget, tables[None], arm, delta, eps)

    @cache
    def row(i, state, action):
        outcomes = tables[i].rows[gadget.states.index(state)][gadget.actions.index(action)]
        return {gadget.states[after]: probability.fraction() for after, probability in outcomes}

    level = dict(zip(gadget.states, gadget.classes, strict=True)).get
    arms = [{tuple(gadget.names(side)) for side in gadget.sides(arm)} for arm in gadget.arms]
    return Histories(row, level, arms, start, policy)


def reported_symbols(gadget, horizon, /, **keys):
    """The totals and the gain, from `verify.instance`. Definitions tie them to the histories."""

    @cache
    def reported(i, rounds=horizon):
        return verify.instance(**keys, horizon=rounds, planted=gadget.names(gadget.arms[i])).values

    return {
        "d": lambda i, n: reported(i, n)["d_T"],
        "R": lambda i: reported(i)["reward"],
        "R0": lambda: reported(0)["reference_reward"],
        "N": lambda i: reported(i)["plays"],
        "N0": lambda i: reported(i)["reference_plays"],
        "gain": lambda i: reported(i)["gain"],
        "regret": lambda i: reported(i)["regret"],
    }


def depth(gadget):
    """The most moves from the first state to a state `low...`."""
    lows = {state for state, name in enumerate(gadget.states) if name.startswith("low")}
    reached, levels = {0}, 0
    while not lows <= reached:
        reached, levels = reached.union(*(gadget.nav[state] for state in reached)), levels + 1
    return levels


def assert_side(result, label, side, text, rigid, symbols, **point):
    """A side that `instance` shows is this formula in the theory's symbols."""
    (step,) = (step for step in result.steps if step.label == label)
    shown = parse_term(exact_text(step.values[side]))
    wanted = parse_term(text, LAST_ARM.symbols | TWO_SIDED.symbols)
    assert is_true(Relation(shown, "=", wanted), rigid | point, symbols), (label, side)
