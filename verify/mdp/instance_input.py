"""Reads the keys of an instance together."""

from collections.abc import Sequence
from fractions import Fraction
from math import prod
from typing import NamedTuple

from ..claim import Claim
from ..errors import InputError
from ..kernel.terms import Term, call, number
from ..keys import at, exact_term
from .exact_input import Names, exact_number
from .gadget import Gadget, Pair, tree, two_sided_depth, two_sided_tree
from .gadget_input import read_gadget, read_pair
from .limits import MAX_VALUE_BITS, within
from .policy_input import Policy, PolicyReader
from .quadratic import Quadratic
from .steps import STEPS

_TWO_SIDED_KEYS = ("states", "actions", "max_diameter")


class Setup(NamedTuple):
    gadget: Gadget
    route: str
    delta: Quadratic
    eps: Quadratic
    kappa: Term | None  # None if eps was given
    horizon: int
    start: int
    planted: Pair | None  # None for each arm in turn
    policy: Policy

    @property
    def plantings(self) -> Sequence[Pair]:
        return self.gadget.arms if self.planted is None else [self.planted]


def read_setup(claim: Claim) -> Setup:
    keys = claim.keys
    for one, other in (("eps", "kappa"), ("gadget", "copies"), ("gadget", "arms")):
        if {one, other} <= claim.given:
            raise InputError(f"give {one} or {other}, not both")
    with at("horizon"):
        within(keys["horizon"], MAX_VALUE_BITS, "rounds", "a recursion takes any horizon")
    route = _route(claim)
    gadget, fraction = _two_sided(claim) if route == "two-sided" else _one_sided(claim)
    states, actions = Names("state", gadget.states), Names("action", gadget.actions)
    with at("delta"):
        delta = exact_number(fraction)
    with at("start"):
        start = 0 if keys["start"] is None else states(keys["start"])
    with at("planted"):
        planted = _planted(keys["planted"], gadget, states, actions)
    kappa = None if keys["eps"] else keys["kappa"] or exact_term(STEPS[route].parameters["kappa"])
    with at("eps" if kappa is None else "kappa"):
        eps = exact_number(
            keys["eps"] if kappa is None else kappa * _scale(claim, gadget, fraction)
        )
        if eps < 0:
            raise InputError(f"expected a number of at least 0, not {eps}")
        if gadget.two_sided and eps > delta:
            advice = "" if kappa is None else "; use a longer horizon, or give eps"
            raise InputError(f"eps = {eps} is above delta = {delta}{advice}")
    with at("policy"):
        policy = PolicyReader(gadget, states, actions).read(keys["policy"], planted, claim.folder)
    return Setup(gadget, route, delta, eps, kappa, keys["horizon"], start, planted, policy)


def _route(claim: Claim) -> str:
    sizes = [key for key in _TWO_SIDED_KEYS if key in claim.given]
    route: str = claim.keys["route"] or ("two-sided" if sizes else "direct")
    if sizes and route != "two-sided":
        raise InputError(f"{sizes[0]} is a key of the two-sided tree, which route {route} lacks")
    return route


def _one_sided(claim: Claim) -> tuple[Gadget, Fraction]:
    """The gadget and its delta."""
    if (delta := claim.keys["delta"]) is None:
        raise InputError("the key delta is missing")
    if "gadget" in claim.given:
        with at("gadget"):
            return read_gadget(claim.keys["gadget"], claim.folder), delta
    if "arms" not in claim.given:
        raise InputError("the key arms is missing; give copies and arms, or a gadget")
    with at("copies and arms"):
        return tree(claim.keys["copies"], claim.keys["arms"]), delta


def _two_sided(claim: Claim) -> tuple[Gadget, Fraction]:
    """The gadget and its delta."""
    rule = "the two-sided tree is fixed by states, actions and max_diameter"
    if others := [key for key in ("copies", "arms", "gadget", "delta") if key in claim.given]:
        raise InputError(f"{others[0]}: {rule}; remove this key")
    if missing := [key for key in _TWO_SIDED_KEYS if key not in claim.given]:
        raise InputError(f"the key {missing[0]} is missing; {rule}")
    states, actions, diameter = (claim.keys[key] for key in _TWO_SIDED_KEYS)
    with at("states and actions"):
        gadget = two_sided_tree(states, actions)
    if diameter < (depth := two_sided_depth(states, actions)) + 2:
        raise InputError(f"max_diameter: a tree of depth {depth} needs at least {depth + 2}")
    return gadget, 1 / (diameter - depth)


def _planted(value: object, gadget: Gadget, states: Names, actions: Names) -> Pair | None:
    if value is None or (isinstance(value, str) and value.strip().lower() == "all"):
        if not gadget.arms:
            raise InputError("the gadget has no arm; name a state of class 0 and an action")
        return gadget.arms[-1] if value is None else None
    pair = read_pair(value, states, actions)
    if gadget.two_sided:
        for arm in gadget.arms:
            if pair in gadget.sides(arm):
                return arm
        cause = "an arm keeps the position, and is neither the action root nor in the state spare"
        raise InputError(f"{gadget.place(pair)} is not an arm: {cause}")
    if gadget.classes[pair[0]]:
        raise InputError(f"{gadget.place(pair)}: the state has class 1, and a planting needs 0")
    return pair


def _scale(claim: Claim, gadget: Gadget, delta: Fraction) -> Term:
    """What kappa is multiplied by."""
    if not gadget.arms or not claim.keys["horizon"]:
        raise InputError("it needs an arm and a round to fix eps; give eps instead")
    square = delta * len(gadget.arms)
    if gadget.two_sided:
        square = delta**2 * prod(claim.keys[key] for key in _TWO_SIDED_KEYS)
    return call("sqrt", number(square / claim.keys["horizon"]))
