"""Runs a recursion, and checks each equation on it."""

from fractions import Fraction

from ..claim import Claim
from ..errors import InputError
from ..keys import at
from ..result import Result
from ..values import readable
from .equations import check
from .exact_input import exact_number
from .limits import MAX_HORIZON_DIGITS
from .plays_input import plays_source, read_plays
from .quadratic import ZERO, Quadratic
from .recursion import check_listed_size, run_constant, run_listed
from .tabulating import fingerprint, tabulate

_LABELS = "closed-form reference-sum d-nonnegative telescoping 34 35 35-lower"


def check_recursion(claim: Claim) -> Result:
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
