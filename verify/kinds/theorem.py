"""The lower bound, for all parameters in a regime."""

from ..claims.certificates import check_stored, proved
from ..claims.claim import TIMEOUT, Claim
from ..claims.keys import Key, choice, integer, positive_term
from ..errors import Drift, InputError
from ..kernel.algebra import Algebra
from ..kernel.limits import Budget
from ..kernel.model import JAO, THEOREMS
from ..kernel.parser import parse_term
from ..kernel.terms import Term, number
from ..result import Result

REGIME_KEYS = ("min_arms", "max_delta", "min_ratio")
BEST = "best"
DEFAULT_KAPPAS = {"direct": "1/5", "sharp": "1", "printed": "1/5"}


def _kappa(value: object) -> Term | str:
    return (
        BEST if isinstance(value, str) and value.strip().lower() == BEST else positive_term(value)
    )


KEYS = (
    Key("route", "direct, sharp or printed", choice(*JAO.routes), "direct"),
    Key(
        "form", "arms for c*sqrt(m*T/delta), or dsat for c*sqrt(D*S*A*T)", choice(*THEOREMS), "arms"
    ),
    Key("min_arms", "the least m", lambda value: number(integer(1)(value)), 20),
    Key("max_delta", "the largest delta", positive_term, "1/3"),
    Key("min_ratio", "the least delta*T/m", positive_term, 16),
    Key(
        "kappa", "in eps = kappa*sqrt(delta*m/T): a number, or best (default: the route's)", _kappa
    ),
    Key("constant", "the c to prove (default: the largest that the route gives)", positive_term),
    TIMEOUT,
)


def asked(claim: Claim) -> dict[str, object]:
    """The claim as a certificate records it. A number that is to be searched for is absent."""
    keys = {
        **claim.keys,
        "kappa": claim.keys["kappa"] or parse_term(DEFAULT_KAPPAS[claim.keys["route"]]),
    }
    if keys["form"] == "dsat" and (fixed := [key for key in REGIME_KEYS if key in claim.given]):
        raise InputError(
            f"{fixed[0]}: form dsat has a fixed regime; remove this key, or use form arms"
        )
    numbers = [*(REGIME_KEYS if keys["form"] == "arms" else ()), "kappa", "constant"]
    return {
        "kind": "theorem",
        "route": keys["route"],
        "form": keys["form"],
        **{key: keys[key] for key in numbers if isinstance(keys[key], Term)},
        "searched": [key for key in numbers if not isinstance(keys[key], Term)],
    }


def solve(claim: Claim) -> Result:
    from ..claims.theorems import decide_theorem

    return decide_theorem(claim.name, asked(claim), float(claim.keys["timeout"]))


def restore(claim: Claim, stored: str) -> Result:
    wanted, checked = asked(claim), check_stored(stored)
    found, algebra = checked.certificate.claim, Algebra(Budget())
    for key, value in wanted.items():
        if isinstance(value, Term):
            same = key in found and algebra.equal(value, parse_term(str(found[key])))
        else:
            same = value == found.get(key)
        if not same:
            raise Drift(f"was made for another claim: its {key} is {found.get(key)}, not {value}")
    return proved(claim.name, stored, checked)
