"""Reads a user's own gadget."""

from os import PathLike
from pathlib import Path

from ..errors import InputError
from ..keys import at
from .exact_input import Names, brief, fields, items, table, table_file
from .gadget import Gadget, Pair, check_size


def read_gadget(value: object, folder: Path) -> Gadget:
    if not isinstance(value, str | PathLike):
        return _gadget(value)
    document = table_file(path := folder / str(value).strip(), "gadget")
    with at(path):
        return _gadget(document)


def read_pair(value: object, states: Names, actions: Names) -> Pair:
    if isinstance(value, str):
        value = [
            word.strip(" \"'") for word in value.strip(" []()").split("," if "," in value else None)
        ]
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise InputError(f"expected a state and an action, not {brief(value)}")
    return states(value[0]), actions(value[1])


def _gadget(value: object) -> Gadget:
    written = fields(value, ("actions", "states", "arms"), required=("actions", "states"))
    with at("actions"):
        action_names = items(written["actions"])
    with at("states"):
        entries = table(written["states"])
    check_size(len(entries), len(action_names))
    states, actions = Names("state", entries), Names("action", action_names)

    shapes = []
    for name, entry in zip(states.names, entries.values(), strict=True):
        with at(f"state {name!r}"):
            shapes.append(shape := fields(entry, ("up", "down", "nav")))
            if ("up" in shape) == ("down" in shape):
                raise InputError("give either up (for class 0) or down (for class 1)")
            if "down" in shape and shape.get("nav"):
                raise InputError("it has down, so its class is 1, and only class 0 has nav")
    classes = tuple(int("down" in shape) for shape in shapes)

    def target(name: object, key: str, wanted: int) -> int:
        if classes[state := states(name)] != wanted:
            found = f"{states.names[state]!r} has class {classes[state]}"
            raise InputError(f"{key} must lead to class {wanted}, but {found}")
        return state

    across, nav = [], []
    for state, (name, shape) in enumerate(zip(states.names, shapes, strict=True)):
        key, targets = "down" if classes[state] else "up", [state] * len(actions.names)
        with at(f"state {name!r}"):
            across.append((target(shape[key], key, 1 - classes[state]),) * len(targets))
            moves = actions.keyed(table(shape.get("nav", {})))
        for action, after in moves.items():
            with at(f"state {name!r}, action {actions.names[action]!r}"):
                targets[action] = target(after, "nav", 0)
        nav.append(tuple(targets))

    gadget = Gadget(states.names, actions.names, classes, tuple(across), tuple(nav), arms=())
    if "arms" in written:
        with at("arms"):
            listed = [read_pair(each, states, actions) for each in items(written["arms"])]
            return gadget._replace(arms=_valid_arms(gadget, listed))
    pairs = ((s, a) for s in range(len(shapes)) for a in range(len(actions.names)))
    return gadget._replace(arms=tuple(pair for pair in pairs if not gadget.why_no_arm(pair)))


def _valid_arms(gadget: Gadget, listed: list[Pair]) -> tuple[Pair, ...]:
    seen = set()
    for pair in listed:
        if reason := gadget.why_no_arm(pair):
            raise InputError(f"{gadget.place(pair)} is not an arm: {reason}")
        if pair in seen:
            raise InputError(f"{gadget.place(pair)} is listed twice")
        seen.add(pair)
    return tuple(listed)
