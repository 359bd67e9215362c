"""Equations (34) and (35) for given numbers, in exact arithmetic."""

from fractions import Fraction

from ..claim import Claim
from ..errors import InputError
from ..keys import Key, at, exact_term, integer, rational
from ..result import Result

_LABELS = "closed-form reference-sum d-nonnegative telescoping 34 35 35-lower"


def _start_class(value: object) -> int:
    if (exact := rational(value)) not in (0, 1):
        raise InputError(f"expected 0 or 1, not {exact_term(value)}")
    return int(exact)


def _delta(value: object) -> Fraction:
    if not (delta := rational(value)):
        raise InputError("(34) and (35) divide by delta, so it cannot be 0")
    return delta


KEYS = (
    Key("delta", "the probability of changing class, a rational number", _delta, required=True),
    Key("eps", "what the planting adds to it: p or p + q*sqrt(r)", exact_term, required=True),
    Key("horizon", "T, the number of rounds", integer(0), required=True),
    Key("start_class", "the class of the start state, 0 or 1", _start_class, 0),
    Key(
        "plays",
        "Q, the probability in each round of playing the planted pair: one number, T numbers, "
        "or a file with one number a line",
        lambda value: value,
        required=True,
        many=True,
    ),
)


def solve(claim: Claim) -> Result:
    from ..mdp.equations import check
    from ..mdp.exact_input import exact_number
    from ..mdp.limits import MAX_HORIZON_DIGITS
    from ..mdp.plays_input import plays_source, read_plays
    from ..mdp.quadratic import ZERO, Quadratic
    from ..mdp.recursion import check_listed_size, run_constant, run_listed
    from ..mdp.tabulating import fingerprint, tabulate
    from ..values import readable

    keys, horizon = claim.keys, claim.keys["horizon"]
    if horizon >= 10**MAX_HORIZON_DIGITS:
        raise InputError(f"horizon: longer than the limit of {MAX_HORIZON_DIGITS:,} digits")
    with at("delta"):
        delta = exact_number(keys["delta"])
    with at("eps"):
        eps = exact_number(keys["eps"])
    ratio, rho = 1 - 2 * delta, Quadratic.of(keys["start_class"])
    with at("plays"):
        plays = plays_source(keys["plays"], claim.folder)
        # d is eps times this run, whose input is Q.
        if isinstance(plays, Fraction):
            run = run_constant(ratio, ZERO, Quadratic.of(plays), horizon)
            written, shown = str(plays), f"{readable(plays)} in every round"
        else:
            check_listed_size(ratio.fraction(), horizon)
            plays = read_plays(plays, horizon)
            run = run_listed(ratio.fraction(), plays)
            written, shown = " ".join(map(str, plays)), f"a list of {len(plays):,} numbers"
    reference = run_constant(ratio, rho, delta, horizon)

    numbers = {"delta": delta, "eps": eps, "T": Quadratic.of(horizon), "rho": rho}
    reward, final = reference.total + eps * run.total, eps * run.final
    symbols = {"R": reward, "R0": reference.total, "W0_T": reference.final, "d_T": final}
    symbols |= {"N": run.inputs, **numbers}
    return tabulate(
        claim,
        identity={"plays": fingerprint(written)},
        setting={"plays": shown},
        numbers=numbers,
        checks=[check(label, symbols) for label in _LABELS.split()],
        values={
            "reward": reward,
            "reference_reward": reference.total,
            "plays": run.inputs,
            "d_T": final,
        },
        regrets={},
    )


def restore(claim: Claim, stored: str) -> Result:
    from ..mdp.tabulating import confirm

    return confirm(solve(claim), stored)
