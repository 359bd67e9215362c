"""The shape of a two-class MDP: its states, its actions, and where they lead."""

from typing import NamedTuple

from .limits import MAX_PAIRS, MAX_STATES, within

Pair = tuple[int, int]  # a state and an action


class Gadget(NamedTuple):
    states: tuple[str, ...]
    actions: tuple[str, ...]
    classes: tuple[int, ...]
    # By state and action: where a round leads if the class changes, and where if it does not.
    across: tuple[tuple[int, ...], ...]
    nav: tuple[tuple[int, ...], ...]
    arms: tuple[Pair, ...]  # of class 0
    two_sided: bool = False  # an arm is played, and planted, in both classes

    def sides(self, pair: Pair) -> tuple[Pair, ...]:
        """The pairs that count as a play of this one, and that its planting changes."""
        state, action = pair
        return (pair, (self.across[state][action], action)) if self.two_sided else (pair,)

    def why_no_arm(self, pair: Pair) -> str | None:
        """None if the pair meets the definition of an arm."""
        state, action = pair
        if self.classes[state]:
            return "the state has class 1"
        if (target := self.nav[state][action]) != state:
            return f"it navigates to {self.states[target]!r}"
        if (back := self.across[self.across[state][action]][action]) != state:
            return f"an escape returns to {self.states[back]!r}"
        return None

    def names(self, pair: Pair) -> list[str]:
        return [self.states[pair[0]], self.actions[pair[1]]]

    def place(self, pair: Pair) -> str:
        return "state {!r}, action {!r}".format(*self.names(pair))


def check_size(states: int, actions: int) -> None:
    within(states, MAX_STATES, "states")
    within(states * actions, MAX_PAIRS, "pairs of a state and an action")


def _state_names(copies: int) -> tuple[str, ...]:
    return tuple(f"{level}{copy}" for copy in range(copies) for level in ("low", "high"))


def tree(copies: int, arms: int) -> Gadget:
    """JAO's Figure 4, where copy j hangs below copy (j - 1) // arms. One copy is Figure 3."""
    check_size(2 * copies, arms if copies == 1 else 2 * arms + 1)
    actions = [f"arm{arm}" for arm in range(arms)]
    if copies > 1:
        actions += ["parent", *[f"child{child}" for child in range(arms)]]
    nav: list[tuple[int, ...]] = []
    for copy in range(copies):
        children = range(copy * arms + 1, (copy + 1) * arms + 1)
        targets = [*[copy] * arms, (copy - 1) // arms, *children][: len(actions)]
        nav.append(tuple(2 * (target if 0 <= target < copies else copy) for target in targets))
        nav.append((2 * copy + 1,) * len(actions))
    return Gadget(
        states=_state_names(copies),
        actions=tuple(actions),
        classes=(0, 1) * copies,
        across=tuple((state ^ 1,) * len(actions) for state in range(2 * copies)),
        nav=tuple(nav),
        arms=tuple((2 * copy, arm) for copy in range(copies) for arm in range(arms)),
    )


def two_sided_tree(states: int, actions: int) -> Gadget:
    """The gadget of route `two-sided`. State 2*j + c is position j in class c.

    An action moves the position whether or not the class changes. One with no child to move to
    is a loop, and every loop is an arm.
    """
    check_size(states, actions)
    positions, odd = divmod(states, 2)
    root = actions - 3  # the action that leads to the root; those before it lead to children
    nav: list[list[int]] = []
    across: list[list[int]] = []
    arms: list[Pair] = []
    for position in range(positions):
        children = range(position * root + 1, min((position + 1) * root + 1, positions))
        targets = [*children, *[position] * (actions - len(children))]
        targets[root] = 0
        lows, highs = ([2 * target + level for target in targets] for level in (0, 1))
        if odd and position == 0:
            lows[root] = states - 1
        nav += lows, highs
        across += highs, lows
        arms += [(2 * position, loop) for loop in range(len(children), actions) if loop != root]
    if odd:
        nav.append([0] * actions)
        across.append([1] * actions)
    return Gadget(
        states=(*_state_names(positions), "spare")[:states],
        actions=(*(f"child{child}" for child in range(root)), "root", "loop0", "loop1"),
        classes=tuple(state % 2 for state in range(states)),
        across=tuple(map(tuple, across)),
        nav=tuple(map(tuple, nav)),
        arms=tuple(arms),
        two_sided=True,
    )


def two_sided_depth(states: int, actions: int) -> int:
    """The moves from the root to the last position."""
    position, depth = states // 2 - 1, 0
    while position:
        position, depth = (position - 1) // (actions - 3), depth + 1
    return depth
