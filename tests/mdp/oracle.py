"""Independent answers: plain `Fraction` stepping over gadgets as users write them, and Storm.

Nothing here imports the product.
"""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory


@dataclass(frozen=True)
class Surd:
    """p + q*sqrt(n), with just the arithmetic that stepping needs."""

    p: Fraction
    q: Fraction
    n: int

    def _lift(self, other):
        return other if isinstance(other, Surd) else Surd(other, 0, self.n)

    def __add__(self, other):
        other = self._lift(other)
        return Surd(self.p + other.p, self.q + other.q, self.n)

    def __mul__(self, other):
        other = self._lift(other)
        p = self.p * other.p + self.n * self.q * other.q
        return Surd(p, self.p * other.q + self.q * other.p, self.n)

    __radd__, __rmul__ = __add__, __mul__

    def __sub__(self, other):
        return self + -1 * other

    def __rsub__(self, other):
        return -1 * self + other


def tree_gadget(copies, arms):
    """With navigation actions even for one copy."""
    names = [f"arm{arm}" for arm in range(arms)]
    states = {}
    for copy in range(copies):
        states[f"low{copy}"] = {"up": f"high{copy}", "nav": {}}
        states[f"high{copy}"] = {"down": f"low{copy}"}
        if copy:
            parent, rank = divmod(copy - 1, arms)
            states[f"low{copy}"]["nav"]["parent"] = f"low{parent}"
            states[f"low{parent}"]["nav"][f"child{rank}"] = f"low{copy}"
    return {
        "actions": [*names, "parent", *(f"child{rank}" for rank in range(arms))],
        "states": states,
        "arms": [[f"low{copy}", name] for copy in range(copies) for name in names],
    }


def random_gadget(rng, lows, highs, actions, moving=0.5):
    """Its first pair is an arm; it need not be communicating."""
    low, high = [f"s{i}" for i in range(lows)], [f"t{i}" for i in range(highs)]
    names = [f"a{i}" for i in range(actions)]
    states = {
        state: {
            "up": rng.choice(high),
            "nav": {action: rng.choice(low) for action in names if rng.random() < moving},
        }
        for state in low
    }
    states |= {state: {"down": rng.choice(low)} for state in high}
    states[states["s0"]["up"]]["down"] = "s0"
    states["s0"]["nav"].pop("a0", None)
    return {"actions": names, "states": states}


def random_choice(rng, actions):
    weights = {action: rng.randrange(4) for action in actions}
    weights[rng.choice(actions)] += 1
    return {action: Fraction(weight, sum(weights.values())) for action, weight in weights.items()}


def arms_of(gadget):
    states = gadget["states"]
    return gadget.get("arms") or [
        [state, action]
        for state, shape in states.items()
        for action in gadget["actions"]
        if "up" in shape
        and shape.get("nav", {}).get(action, state) == state == states[shape["up"]]["down"]
    ]


@dataclass
class Model:
    gadget: dict
    delta: Fraction
    eps: object
    planted: list

    def reward(self, state):
        return int("down" in self.gadget["states"][state])

    def plays(self, state, action):
        return [state, action] == self.planted

    def row(self, state, action):
        shape = self.gadget["states"][state]
        if "down" in shape:
            return {shape["down"]: self.delta, state: 1 - self.delta}
        escape = self.delta + self.eps if self.plays(state, action) else self.delta
        return {shape["up"]: escape, shape.get("nav", {}).get(action, state): 1 - escape}

    def run(self, start, horizon, act, update=lambda memory, *step: memory, memory=0):
        """The reward, the plays, and the probability of class 1 at the end."""
        masses, reward, plays = {(memory, start): Fraction(1)}, 0, 0
        for _ in range(horizon):
            before, masses = masses, defaultdict(int)
            for (memory, state), mass in before.items():
                reward += mass * self.reward(state)
                for action, share in act(memory, state).items():
                    plays += mass * share * self.plays(state, action)
                    for after, probability in self.row(state, action).items():
                        node = update(memory, state, action, after), after
                        masses[node] += mass * share * probability
        return reward, plays, sum(mass * self.reward(state) for (_, state), mass in masses.items())

    def values(self, *run, **learner):
        reward, plays, final = self.run(*run, **learner)
        reference = type(self)(self.gadget, self.delta, 0, self.planted).run(*run, **learner)
        return {
            "reward": reward,
            "plays": plays,
            "reference_reward": reference[0],
            "reference_plays": reference[1],
            "d_T": final - reference[2],
        }

    def uniform_chain(self):
        """The transition matrix under the uniform policy, by position."""
        states, actions = list(self.gadget["states"]), self.gadget["actions"]
        rows = [defaultdict(Fraction) for _ in states]
        for (row, state), action in product(zip(rows, states, strict=True), actions):
            for after, probability in self.row(state, action).items():
                row[states.index(after)] += probability / len(actions)
        return rows

    def _chains(self):
        """The transition rows of every deterministic stationary policy."""
        states = self.gadget["states"]
        rows = [
            {tuple((t, p) for t, p in self.row(s, a).items() if p) for a in self.gadget["actions"]}
            for s in states
        ]
        for picked in product(*rows):
            yield {state: dict(row) for state, row in zip(states, picked, strict=True)}

    def gain(self):
        """The best stationary reward of any recurrent class of any policy."""
        gains = []
        for chain in self._chains():
            reach = {state: _reachable(chain, state) for state in chain}
            closed = {each for each in reach.values() if all(reach[s] == each for s in each)}
            for states in map(list, closed):
                balance = [
                    [chain[s].get(t, 0) - (s == t) for s in states] + [0] for t in states[1:]
                ]
                shares = _solve([*balance, [1] * (len(states) + 1)])
                gains.append(sum(x * self.reward(s) for s, x in zip(states, shares, strict=True)))
        return max(gains)

    def diameter(self):
        """None if it is infinite."""
        best = {}
        for chain, goal in product(self._chains(), self.gadget["states"]):
            chain = {**chain, goal: {}}
            reach = {state: _reachable(chain, state) for state in chain}
            sure = [s for s in chain if s != goal and all(goal in reach[t] for t in reach[s])]
            times = _solve([[(s == t) - chain[s].get(t, 0) for t in sure] + [1] for s in sure])
            for state, time in zip(sure, times, strict=True):
                best[state, goal] = min(time, best.get((state, goal), time))
        count = len(self.gadget["states"])
        return max(best.values()) if len(best) == count * (count - 1) else None


@dataclass
class TwoSided(Model):
    """`gadget` has the actions, and for each state's name its position and class."""

    @staticmethod
    def sized(states, actions, *numbers):
        levels = ("low", "high")
        places = {f"{levels[c]}{j}": (j, c) for j in range(states // 2) for c in (0, 1)}
        places |= {"spare": (None, 0)} if states % 2 else {}
        names = [*(f"child{rank}" for rank in range(actions - 3)), "root", "loop0", "loop1"]
        return TwoSided({"actions": names, "states": places}, *numbers)

    def reward(self, state):
        return self.gadget["states"][state][1]

    def plays(self, state, action):
        return [state.replace("high", "low"), action] == self.planted

    def row(self, state, action):
        states, actions = self.gadget["states"], self.gadget["actions"]
        position, level = states[state]
        if action == "root" or state == "spare":
            position = 0
        elif action.startswith("child"):
            child = position * (len(actions) - 3) + 1 + actions.index(action)
            position = child if f"low{child}" in states else position
        to_spare = "spare" in states and action == "root" and states[state][0] == 0
        rise = 1 - self.delta if level else self.delta
        rise += self.eps if self.plays(state, action) else 0
        return {f"high{position}": rise, "spare" if to_spare else f"low{position}": 1 - rise}

    def diameter(self):
        """By policy iteration, from the uniform policy."""
        states, actions, longest = list(self.gadget["states"]), self.gadget["actions"], 0
        uniform = [{states[to]: p for to, p in row.items()} for row in self.uniform_chain()]
        for goal in states:
            chain = {s: row for s, row in zip(states, uniform, strict=True) if s != goal}
            times, before = {}, None
            while times != before:
                rows = [[(s == t) - chain[s].get(t, 0) for t in chain] + [1] for s in chain]
                before, times = times, dict(zip(chain, _solve(rows), strict=True))
                for state in chain:
                    choices = [self.row(state, action) for action in actions]
                    costs = [sum(p * times.get(t, 0) for t, p in row.items()) for row in choices]
                    chain[state] = choices[costs.index(min(costs))]
            longest = max(longest, *times.values())
        return longest


def _reachable(chain, state):
    found = [state]
    for each in found:
        found += [target for target in chain[each] if target not in found]
    return frozenset(found)


def _solve(rows):
    """Gauss-Jordan elimination; the last column is the right side."""
    for column in range(len(rows)):
        pivot = next(index for index in range(column, len(rows)) if rows[index][column])
        rows[column], rows[pivot] = rows[pivot], rows[column]
        lead = [Fraction(entry) / rows[column][column] for entry in rows[column]]
        rows = [[x - row[column] * y for x, y in zip(row, lead, strict=True)] for row in rows]
        rows[column] = lead
    return [row[-1] for row in rows]


def storm_query(model, horizon):
    """A call that gives Storm's exact reward under the uniform policy, from the first state."""
    import stormpy

    rows, states = model.uniform_chain(), model.gadget["states"]
    lines = ["dtmc", "module chain", f"s : [0..{len(rows) - 1}] init 0;"]
    for source, row in enumerate(rows):
        updates = " + ".join(f"{probability} : (s'={to})" for to, probability in row.items())
        lines.append(f"[] s={source} -> {updates};")
    lines += ["endmodule", "rewards"]
    lines += [f"s={index} : {model.reward(state)};" for index, state in enumerate(states)]
    with TemporaryDirectory() as folder:
        (path := Path(folder) / "chain.pm").write_text("\n".join([*lines, "endrewards"]))
        program = stormpy.parse_prism_program(path)
    (query,) = stormpy.parse_properties(f"R=? [C<={horizon}]", program)
    chain = stormpy.build_model[stormpy.Rational](program, query)
    (start,) = chain.initial_states
    return lambda: stormpy.model_checking(chain, query, only_initial_states=True).get_value(start)
