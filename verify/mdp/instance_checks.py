"""Checks each equation on an evaluated instance."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction

from ..claim import Claim
from ..result import Result
from .equations import Check, check, equation, not_applicable
from .gadget import Pair, two_sided_depth
from .instance import Instance, Outcome
from .instance_input import Setup
from .quadratic import ZERO, Quadratic
from .reals import Infinite, Real
from .steps import STEPS
from .tabulating import fingerprint, tabulate
from .theorem_bound import Theorem, theorem_bound

# The symbols of one planting that are reported, and the names of their values.
_REPORTED = {
    "R": "reward",
    "R0": "reference_reward",
    "N": "plays",
    "N0": "reference_plays",
    "U": "credit",
    "U0": "reference_credit",
    "d_T": "d_T",
    "g": "gain",
    "regret": "regret",
}
_SUMMED = ("N", "N0", "U", "U0", "M", "M_high", "regret")

Symbols = dict[str, Quadratic]


def check_instance(claim: Claim, setup: Setup, theorem: Theorem) -> Result:
    gadget, plantings, steps = setup.gadget, setup.plantings, STEPS[setup.route]
    learner, credits = setup.policy.learner, setup.route == "last-arm"
    instance = Instance(
        gadget, setup.delta, setup.eps, learner, setup.start, setup.horizon, credits
    )
    if claim.keys["diameter"]:
        instance.check_diameter_size(plantings)
    outcomes = instance.outcomes(plantings)
    numbers = _numbers(claim, setup)
    reference = instance.reference_reward()
    shared = {**numbers, "m": Quadratic.of(len(gadget.arms))}
    shared |= {"R0": reference.total, "W0_T": reference.final}
    shared |= {
        name: Quadratic.of(Fraction(steps.parameters[name]))
        for name in "ab"
        if name in steps.parameters
    }
    if "arm-count" in steps.labels:
        shared["N0_all"] = instance.reference_plays(gadget.arms)

    # Plantings that share an outcome are checked once, under the first of them.
    first: dict[int, Pair] = {}
    alike = {pair: first.setdefault(id(outcome), pair) for pair, outcome in outcomes.items()}
    own = {pair: _own_symbols(setup, shared, outcomes[pair]) for pair in first.values()}
    checks = [
        instance.one_step(plantings) if label == "one-step" else _check(label, setup, shared, own)
        for label in steps.labels.split()
    ]
    values: dict[str, Real | Infinite] = {"delta": setup.delta} if gadget.two_sided else {}
    values["eps"] = setup.eps
    regrets: dict[str, Real] = {}
    if setup.planted is not None:
        symbols = shared | own[setup.planted]
        values |= {name: symbols[symbol] for symbol, name in _REPORTED.items() if symbol in symbols}
    else:
        shared = _totals(own, Counter(alike.values())) | shared
        shared["mean_regret"] = shared["regret_all"] / len(plantings)
        values |= {"reference_reward": shared["R0"], "mean_regret": shared["mean_regret"]}
        values["max_regret"] = max(each["regret"] for each in own.values())
        bound, bound_values = theorem_bound(theorem, setup.route, setup.kappa, shared)
        checks += [
            *(_check(each, setup, shared, own) for each in steps.summed_labels.split()),
            bound,
        ]
        values |= bound_values
        regrets = {_pair_text(setup, pair): own[alike[pair]]["regret"] for pair in plantings}
    if claim.keys["diameter"]:
        values["diameter"] = diameter = instance.diameter(plantings)
        if gadget.two_sided:
            checks.append(_diameter_check(diameter, shared))
    identity, setting = _identity(claim, setup), _setting(claim, setup)
    return tabulate(claim, identity, setting, numbers, checks, values, regrets, steps.hypotheses)


def _numbers(claim: Claim, setup: Setup) -> Symbols:
    numbers = {"delta": setup.delta, "eps": setup.eps, "T": Quadratic.of(setup.horizon)}
    numbers["rho"] = Quadratic.of(setup.gadget.classes[setup.start])
    if setup.gadget.two_sided:
        keys = {"S": "states", "A": "actions", "D": "max_diameter"}
        numbers |= {name: Quadratic.of(claim.keys[key]) for name, key in keys.items()}
    return numbers


def _own_symbols(setup: Setup, shared: Symbols, outcome: Outcome) -> Symbols:
    symbols = {
        "R": outcome.reward,
        "N": outcome.plays,
        "N0": outcome.reference_plays,
        "d_T": outcome.final - shared["W0_T"],
        "g": outcome.gain,
        "regret": shared["T"] * outcome.gain - outcome.reward,
    }
    for credit in outcome.tallies:
        symbols |= {"U": credit.total, "U_T": credit.final}
    totals = (tally.total for tally in outcome.reference_tallies)
    return symbols | dict(zip(STEPS[setup.route].reference_tallies, totals, strict=True))


def _totals(own: Mapping[Pair, Symbols], counts: Mapping[Pair, int]) -> Symbols:
    return {
        f"{name}_all": sum((own[pair][name] * count for pair, count in counts.items()), ZERO)
        for name in _SUMMED
        if name in next(iter(own.values()))
    }


def _why_not(label: str, setup: Setup) -> str | None:
    """None if the equation applies."""
    gadget, planted, delta, eps = setup.gadget, setup.planted, setup.delta, setup.eps
    if label == "arm-count" and not gadget.arms:
        return "the gadget has no arm"
    if label in ("gain", "one-arm") and planted and (reason := gadget.why_no_arm(planted)):
        return f"the planted pair is not an arm: {reason}"
    is_certain = delta + eps == 1 or (gadget.two_sided and eps == delta)
    if label in ("kl-bound", "change-of-measure", "all-arms") and is_certain:
        return "a planted row has a probability of 0"
    return None


def _check(label: str, setup: Setup, shared: Symbols, own: Mapping[Pair, Symbols]) -> Check:
    """With several plantings: one where the equation fails, or else where it is tightest."""
    if reason := _why_not(label, setup):
        return not_applicable(label, reason, setup.route)
    names = equation(label, setup.route).variables
    note = "with the reward as f, and B = T" if label == "lemma-13" else ""
    if "a" in names:
        note = f"with a = {shared['a']} and b = {shared['b']}"
    if setup.planted is not None or names <= shared.keys():
        symbols = shared | next(iter(own.values()))
        return check(label, symbols, note, setup.route)
    results = ((check(label, shared | each, "", setup.route), pair) for pair, each in own.items())
    shown, pair = min(results, key=_tightness)
    scope = f"checked for every planting; the least slack is at {setup.gadget.place(pair)}"
    return shown._replace(note=f"{note}; {scope}" if note else scope)


def _diameter_check(diameter: Quadratic | Infinite, shared: Symbols) -> Check:
    if isinstance(diameter, Infinite):
        return Check("diameter", equation("diameter", "two-sided"), {}, False, "it is infinite")
    return check("diameter", {**shared, "diameter": diameter}, route="two-sided")


def _tightness(checked: tuple[Check, Pair]) -> tuple[bool, float]:
    """The float only picks the planting to show."""
    return bool(checked[0].holds), float(checked[0].sides["slack"].ball(128))


def _pair_text(setup: Setup, pair: Pair) -> str:
    """Quoted where a comma in a name would let two pairs read alike."""
    return ", ".join(repr(name) if "," in name else name for name in setup.gadget.names(pair))


def _gadget_identity(claim: Claim, setup: Setup) -> object:
    gadget = setup.gadget
    if gadget.two_sided:
        return "two-sided"
    if "gadget" not in claim.given:
        return {"copies": claim.keys["copies"], "arms": claim.keys["arms"]}
    # Stored tables fix this form. In a user's gadget, all actions of a state change class alike.
    fields = {
        name: getattr(gadget, name) for name in ("states", "actions", "classes", "nav", "arms")
    }
    return fingerprint(fields | {"across": [targets[0] for targets in gadget.across]})


def _identity(claim: Claim, setup: Setup) -> dict[str, object]:
    return {
        "gadget": _gadget_identity(claim, setup),
        **({} if setup.route == "direct" else {"route": setup.route}),
        "eps_from_kappa": setup.kappa is not None,
        "start": setup.gadget.states[setup.start],
        "planted": "all" if setup.planted is None else setup.gadget.names(setup.planted),
        "policy": fingerprint(setup.policy.identity),
        "diameter": claim.keys["diameter"],
    }


def _setting(claim: Claim, setup: Setup) -> dict[str, str]:
    gadget = setup.gadget
    shape = "Figure 3" if claim.keys["copies"] == 1 else f"a tree of {claim.keys['copies']} copies"
    if gadget.two_sided:
        depth = two_sided_depth(len(gadget.states), len(gadget.actions))
        shape = f"the two-sided tree of depth {depth}"
    sizes = f"S = {len(gadget.states)}, A = {len(gadget.actions)}, m = {len(gadget.arms)}"
    return {
        "gadget": f"{'given as a table' if 'gadget' in claim.given else shape}, with {sizes}",
        **({} if setup.route == "direct" else {"route": setup.route}),
        "start": gadget.states[setup.start],
        "planted": "each arm in turn"
        if setup.planted is None
        else _pair_text(setup, setup.planted),
        "policy": setup.policy.title,
    }
