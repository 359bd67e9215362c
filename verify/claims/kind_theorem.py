"""The lower bound, for all parameters in a regime."""

from ..claim import NAME, TIMEOUT, Claim, Keys
from ..errors import Drift, InputError
from ..jao.routes import ROUTES
from ..kernel.algebra import Algebra
from ..kernel.limits import Budget
from ..kernel.model import JAO, THEOREMS
from ..kernel.parser import parse_term
from ..kernel.terms import Term, number
from ..keys import Key, choice, integer, positive_term
from ..result import Result
from .certificates import check_stored, proved

REGIME_KEYS = ("min_arms", "max_delta", "min_ratio")
BEST = "best"


def _kappa(value: object) -> Term | str:
    return (
        BEST if isinstance(value, str) and value.strip().lower() == BEST else positive_term(value)
    )


KEYS = Keys(
    Key("route", ", ".join(ROUTES), choice(*ROUTES), "direct"),
    Key(
        "form",
        "arms for c*sqrt(m*T/delta), or dsat for c*sqrt(D*S*A*T) (default: the route's first)",
        choice(*THEOREMS),
    ),
    Key("min_arms", "the least m", lambda value: number(integer(1)(value)), 20),
    Key("max_delta", "the largest delta", positive_term, "1/3"),
    Key("min_ratio", "the least delta*T/m", positive_term, 16),
    Key(
        "kappa", "in eps = kappa*sqrt(delta*m/T): a number, or best (default: the route's)", _kappa
    ),
    Key("constant", "the c to prove (default: the largest that the route gives)", positive_term),
    TIMEOUT,
    NAME,
)


def asked(claim: Claim) -> dict[str, object]:
    """The claim as a certificate records it. A number that is to be searched for is absent."""
    route, keys = ROUTES[claim.keys["route"]], dict(claim.keys)
    theorems = route.theory.theorems
    form = keys["form"] or next(iter(theorems))
    if form not in theorems:
        raise InputError(f"form: {form} does not apply to route {route.name}; use {min(theorems)}")
    numbers = theorems[form].numbers
    if unfit := [k for k in (*REGIME_KEYS, "kappa") if k in claim.given and k not in numbers]:
        cause = f"form {form} has a fixed regime; remove this key, or use form arms"
        if len(theorems) == 1:
            cause = f"does not apply to route {route.name}, whose planting and regime are fixed"
        raise InputError(f"{unfit[0]}: {cause}")
    if "kappa" in numbers:
        keys["kappa"] = keys["kappa"] or parse_term(route.parameters["kappa"])
    return {
        "kind": "theorem",
        **({} if route.theory is JAO else {"theory": route.theory_name}),
        "route": route.name,
        "form": form,
        **{key: keys[key] for key in numbers if isinstance(keys[key], Term)},
        "searched": [key for key in numbers if not isinstance(keys[key], Term)],
    }


def solve(claim: Claim) -> Result:
    from .theorems import decide_theorem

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
