"""Learners, as controllers: what each plays, and what it remembers."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from heapq import heappop, heappush
from typing import Any, NamedTuple

from .gadget import Gadget, Pair

Choice = tuple[tuple[int, Fraction], ...]  # each action, with its positive probability
Pattern = tuple[int | None, ...]  # a memory, a state, an action and a next state; None is any


class Learner(NamedTuple):
    act: Callable[[Any, int], Choice]  # from the memory and the state
    update: Callable[[Any, int, int, int], Hashable] = lambda memory, *step: memory
    memory: Hashable = 0  # at the start
    remembers_all: bool = False  # no two histories leave the same memory


@cache
def surely(action: int) -> Choice:
    return ((action, Fraction(1)),)


def evenly(actions: int) -> Choice:
    share = Fraction(1, actions)
    return tuple((action, share) for action in range(actions))


def controller(
    choices: Sequence[Mapping[int | None, Choice]], rules: Sequence[tuple[Pattern, int]]
) -> Learner:
    """`choices` is by memory and state, with None for the other states. The first rule wins."""
    first: dict[Pattern, tuple[int, int]] = {}
    for order, (pattern, memory) in enumerate(rules):
        first.setdefault(pattern, (order, memory))
    masks = {tuple(part is not None for part in pattern) for pattern in first}

    def update(*step: int) -> int:
        patterns = (
            tuple(part if kept else None for part, kept in zip(step, mask, strict=True))
            for mask in masks
        )
        return min((first[each] for each in patterns if each in first), default=(0, step[0]))[1]

    learner = Learner(lambda memory, state: choices[memory].get(state, choices[memory][None]))
    return learner._replace(update=update) if rules else learner


def of_history(gadget: Gadget, decide: Callable[[tuple[str, ...]], Choice]) -> Learner:
    """`decide` sees the names of the states and actions so far, ending with the current state."""

    def update(past: tuple[str, ...], state: int, action: int, _: int) -> tuple[str, ...]:
        return (*past, gadget.states[state], gadget.actions[action])

    return Learner(lambda past, state: decide((*past, gadget.states[state])), update, (), True)


class _Ways:
    """Shortest ways between states: first the fewest escapes, then the fewest navigation steps."""

    def __init__(self, gadget: Gadget) -> None:
        self.gadget = gadget
        self.searches: dict[tuple[int, ...], tuple[dict[int, int], list[tuple[int, int]]]] = {}
        self.sources: list[list[tuple[int, int]]] = [[] for _ in gadget.states]
        # Of equally good actions, the first is played.
        self.moves: list[dict[int, int]] = [{} for _ in gadget.states]
        for state, targets in enumerate(gadget.nav):
            for target in set(gadget.across[state]):
                self.sources[target].append((state, len(gadget.states)))
            for action, target in enumerate(targets):
                if self.moves[state].setdefault(target, action) == action and target != state:
                    self.sources[target].append((state, 1))

    def length(self, state: int, pair: Pair) -> int | None:
        """None if there is no way. Dijkstra's search goes only as far as it is asked to."""
        goals = tuple(goal for goal, _ in self.gadget.sides(pair))
        if goals not in self.searches:
            self.searches[goals] = {}, [(0, goal) for goal in sorted(goals)]
        lengths, queue = self.searches[goals]
        while queue and state not in lengths:
            length, nearest = heappop(queue)
            if nearest not in lengths:
                lengths[nearest] = length
                for source, step in self.sources[nearest]:
                    if source not in lengths:
                        heappush(queue, (length + step, source))
        return lengths.get(state)

    def toward(self, pair: Pair, state: int) -> Choice:
        if (state, pair[1]) in self.gadget.sides(pair):
            return surely(pair[1])
        ways = ((self.length(to, pair), action) for to, action in self.moves[state].items())
        return surely(min((way for way in ways if way[0] is not None), default=(0, 0))[1])


def go_and_play(gadget: Gadget, pair: Pair) -> Learner:
    ways = _Ways(gadget)
    return Learner(lambda _, state: ways.toward(pair, state))


def win_stay(gadget: Gadget) -> Learner:
    """Its memory is the arm to play next. It passes over arms that it can no longer reach."""
    ways, arms = _Ways(gadget), gadget.arms

    @cache
    def aim(memory: int, state: int) -> int:
        in_turn = (arm % len(arms) for arm in range(memory, memory + len(arms)))
        return next((a for a in in_turn if ways.length(state, arms[a]) is not None), memory)

    def update(memory: int, state: int, action: int, after: int) -> int:
        arm = aim(memory, state)
        lost = (state, action) in gadget.sides(arms[arm]) and not gadget.classes[after]
        return (arm + lost) % len(arms)

    return Learner(lambda memory, state: ways.toward(arms[aim(memory, state)], state), update)
