"""Every equation on one MDP and one learner, in exact arithmetic."""

from fractions import Fraction
from functools import cache

from ..claim import NAME, Claim, Keys, claim_of
from ..errors import InputError
from ..kernel.terms import Term
from ..keys import Key, boolean, choice, exact_term, integer, positive_term, rational
from ..result import Result
from . import kind_theorem


def _delta(value: object) -> Fraction:
    if not 0 < (delta := rational(value)) <= 1:
        raise InputError(f"expected a probability above 0, not {exact_term(value)}")
    return delta


def _max_diameter(value: object) -> Fraction:
    if (diameter := rational(value)) < 4:
        raise InputError(f"the two-sided tree needs at least 4, not {exact_term(value)}")
    return diameter


def _later(value: object) -> object:
    """What names a state or a file is read once the gadget and the folder are known."""
    return value


KEYS = Keys(
    Key("copies", "copies of the two-state gadget, joined as a tree", integer(1), 1),
    Key("arms", "arms in each copy", integer(1)),
    Key("gadget", "instead of copies and arms: a TOML file with your own gadget", _later),
    Key("states", "instead of all these: the two-sided tree with S states", integer(4)),
    Key("actions", "A, the actions of the two-sided tree", integer(4)),
    Key("max_diameter", "D, which fixes the delta of the two-sided tree", _max_diameter),
    Key("delta", "the probability of changing class, a rational number", _delta),
    Key(
        "route",
        "whose equations to show: direct, last-arm or two-sided (default: the gadget's own)",
        choice("direct", "last-arm", "two-sided"),
    ),
    Key("horizon", "T, the number of rounds", integer(0), required=True),
    Key("eps", "what the planting adds to delta: p or p + q*sqrt(r)", exact_term),
    Key(
        "kappa",
        "instead of eps: eps = kappa*sqrt(delta*m/T), or kappa*delta*sqrt(D*S*A/T) on the "
        "two-sided tree (default: 1/5, 7/5 for last-arm, 1/2 for two-sided)",
        positive_term,
    ),
    Key("start", "the start state (default: the first)", _later),
    Key("planted", "STATE,ACTION, or all for each arm (default: the last arm)", _later, many=True),
    Key("policy", "uniform, planted, win-stay, or a TOML file with your own", _later, "uniform"),
    Key("diameter", "also compute the diameter", boolean, False, switch=True),
    NAME,
)


@cache
def _certified(route: str, kappa: Term) -> tuple[str, Fraction] | None:
    """The route that proves a constant at this kappa, and the constant."""
    keys = {"timeout": "120"} if route == "two-sided" else {"timeout": "120", "kappa": str(kappa)}
    for prover in ("direct", "sharp") if route == "direct" else (route,):
        result = kind_theorem.solve(
            claim_of("theorem", kind_theorem.KEYS, {**keys, "route": prover})
        )
        if result and isinstance(constant := result.values["constant"], Fraction):
            return prover, constant
    return None


def solve(claim: Claim) -> Result:
    from ..mdp.instance_checks import check_instance
    from ..mdp.instance_input import read_setup
    from ..mdp.theorem_bound import Theorem

    regime = {name: kind_theorem.KEYS.defaults[name] for name in kind_theorem.REGIME_KEYS}
    return check_instance(claim, read_setup(claim), Theorem(regime, _certified))


def restore(claim: Claim, stored: str) -> Result:
    from ..mdp.tabulating import confirm

    return confirm(solve(claim), stored)
