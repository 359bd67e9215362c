"""Prove or refute a step from your own paper."""

from ..claims.certificates import check_stored, proved, with_hypotheses
from ..claims.claim import TIMEOUT, Claim
from ..claims.keys import Key, at, text, texts
from ..claims.misreadings import (
    doubtful_name,
    refuse_glued_bases,
    refuse_merged_names,
    refuse_unclear_signs,
)
from ..errors import Drift, InputError
from ..kernel.goal import build_goal
from ..kernel.hypotheses import plainly_gives
from ..kernel.parser import parse_chain, parse_name, parse_sequence_name
from ..kernel.terms import ZERO, Statement
from ..result import Result


def _names(value: object) -> list[str]:
    return [parse_name(name) for each in texts(value) for name in each.split(",")]


def _sequences(value: object) -> list[str]:
    return [parse_sequence_name(name.strip()) for each in texts(value) for name in each.split(",")]


def _name(value: object) -> str:
    return parse_name(text(value))


KEYS = (
    Key(
        "claim",
        "a relation, or a chain such as 'a = b <= c < d'",
        text,
        required=True,
        positional=True,
    ),
    Key("assume", "a hypothesis or a definition; may be repeated", texts, [], many=True),
    Key("integers", "a name that is an integer; may be repeated", _names, [], many=True),
    Key(
        "sequences",
        "a function of integers, such as a(n); may be repeated",
        _sequences,
        [],
        many=True,
    ),
    Key("maximize", "a name whose largest provable value is wanted", _name),
    Key("minimize", "a name whose smallest provable value is wanted", _name),
    TIMEOUT,
)


def _texts(claim: Claim) -> list[str]:
    return [claim.keys["claim"], *claim.keys["assume"]]


def _asked(claim: Claim) -> dict[str, object]:
    """The claim as a certificate records it, but for a value that is still to be found."""
    if claim.keys["maximize"] and claim.keys["minimize"]:
        raise InputError("give maximize or minimize, not both")
    sequences = claim.keys["sequences"]
    for key in ("claim", "assume"):
        for formula in texts(claim.keys[key]):
            with at(key):
                parse_chain(formula, None, sequences)
                refuse_unclear_signs(formula)
    refuse_merged_names(_texts(claim), sequences)
    names = ("claim", "assume", "integers", "maximize", "minimize")
    asked = {"kind": "inequality"} | {k: claim.keys[k] for k in names if claim.keys[k] is not None}
    return asked | {"sequences": sequences} if sequences else asked


def _goal_of(asked: dict[str, object]) -> tuple[list[str], Statement]:
    """What the text means, so that retyping it with other spacing is no drift."""
    direction: list[str] = [key for key in ("maximize", "minimize") if key in asked]
    return direction, build_goal({**asked, "value": str(ZERO)} if direction else asked)


def solve(claim: Claim) -> Result:
    from ..claims.inequalities import decide_inequality

    asked = _asked(claim)
    direction, goal = _goal_of(asked)
    if direction:
        goal = goal._replace(hypotheses=goal.hypotheses[:-1])
    refuse_glued_bases(goal)
    doubt = doubtful_name(_texts(claim), goal, [claim.keys[key] for key in direction])
    # A proof for every value of a name covers the value that was meant; no other answer does.
    if doubt and direction:
        raise InputError(doubt)
    result = decide_inequality(claim.name, asked, float(claim.keys["timeout"]))
    if doubt and not result:
        raise InputError(doubt)
    return result or with_hypotheses(result, goal)


def restore(claim: Claim, stored: str) -> Result:
    asked = _asked(claim)
    with at("claim"):
        wanted = _goal_of(asked)
    checked = check_stored(stored)
    stated, goal = build_goal(checked.certificate.claim), checked.certificate.goal
    if _goal_of(dict(checked.certificate.claim)) != wanted:
        raise Drift("was made for another claim")
    for extra in goal.hypotheses[len(stated.hypotheses) :]:
        if not plainly_gives(stated, extra):
            raise Drift(f"is of format version 1, and proves the claim only where {extra}")
    return proved(claim.name, stored, checked)
