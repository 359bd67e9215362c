"""Prove or refute a step from your own paper."""

from collections.abc import Sequence
from dataclasses import replace

from ..claim import TIMEOUT, Claim
from ..errors import Drift, InputError
from ..kernel.goal import build_goal
from ..kernel.hypotheses import plainly_gives
from ..kernel.parser import parse_name, parse_term
from ..kernel.terms import BINDERS, ZERO, Relation, Statement, Term
from ..keys import Key, at, choice, text, texts
from ..outline.model import Outline
from ..outline.placing import asked_of, confirm_outline, is_alone, record_for
from ..result import Result
from .certificates import check_stored, link_of, proved, with_hypotheses
from .evidence import CertificateEvidence
from .from_latex import LATEX_KEYS
from .misreadings import (
    doubtful_name,
    refuse_glued_bases,
    refuse_merged_names,
    refuse_unclear_signs,
)
from .outline_keys import (
    ASSUME,
    DECLARATIONS,
    PROSE,
    ROLE,
    STEPS,
    USES,
    assertion_of,
    read_formulas,
    refuse_misplaced_names,
)
from .solved import is_closed_form, with_closed_form


def _name(value: object) -> str:
    return parse_name(text(value))


KEYS = (
    Key("claim", "a relation, or a chain such as 'a = b <= c < d'", text, positional=True),
    Key("solve", "in place of a claim: a(n), a sum or a product, to find its closed form", text),
    ASSUME,
    *DECLARATIONS,
    Key("maximize", "a name whose largest provable value is wanted", _name),
    Key("minimize", "a name whose smallest provable value is wanted", _name),
    USES,
    STEPS,
    Key("expect", "refuted makes a known slip pass", choice("proved", "refuted"), "proved"),
    *LATEX_KEYS,
    *PROSE,
    ROLE,
    TIMEOUT,
)


def _target(claim: Claim) -> Term | None:
    """What `solve` names."""
    if (written := claim.keys["solve"]) is None:
        if claim.keys["claim"] is None:
            raise InputError("the key claim is missing")
        return None
    for other in ("claim", "maximize", "minimize"):
        if claim.keys[other] is not None:
            raise InputError(f"give solve or {other}, not both")
    sequences = [*claim.surroundings.setting.sequences, *claim.keys["sequences"]]
    with at("solve"):
        target = parse_term(written, None, sequences)
        refuse_unclear_signs(written)
        if not any(part.op == "sequence" or part.op in BINDERS for part in target.subterms()):
            raise InputError(f"{target} has no sequence, sum or product to find a closed form for")
    return target


def _outline(claim: Claim) -> Outline:
    return claim.surroundings.outline(assertion_of(claim.name, claim.keys))


def _texts(outline: Outline, name: str) -> list[str]:
    own, setting = outline.claims[name], outline.setting
    return [own.claim, *own.assume, *own.steps, *setting.texts(setting.facts)]


def _asked(claim: Claim, outline: Outline) -> dict[str, object]:
    """The claim as a certificate records it, but for a value that is still to be found."""
    if claim.keys["maximize"] and claim.keys["minimize"]:
        raise InputError("give maximize or minimize, not both")
    sequences = outline.sequences(claim.name)
    for key in ("assume", "steps") if _target(claim) else ("claim", "assume", "steps"):
        read_formulas(key, texts(claim.keys[key]), sequences)
    refuse_misplaced_names(outline, claim.name)
    refuse_merged_names(_texts(outline, claim.name), sequences)
    direction = {key: claim.keys[key] for key in ("maximize", "minimize") if claim.keys[key]}
    return asked_of(outline, claim.name) | direction


def _goal_of(asked: dict[str, object]) -> tuple[list[str], Statement]:
    """What the text means, so that retyping it with other spacing is no drift."""
    direction: list[str] = [key for key in ("maximize", "minimize") if key in asked]
    return direction, build_goal({**asked, "value": str(ZERO)} if direction else asked)


def solve(claim: Claim) -> Result:
    outline = _outline(claim)
    asked = _asked(claim, outline)
    direction, _ = _goal_of(asked)
    whole = outline.statement(claim.name, outline.setting.facts)
    whole = whole._replace(claims=whole.claims + outline.relations(claim.name, claim.keys["steps"]))
    refuse_glued_bases(whole)
    doubt = doubtful_name(_texts(outline, claim.name), whole, [claim.keys[k] for k in direction])
    # A proof for every value of a name covers the value that was meant; no other answer does.
    if doubt and direction:
        raise InputError(doubt)
    result = _decide(claim, outline, asked, direction)
    if doubt and not result:
        raise InputError(doubt)
    result = result or with_hypotheses(result, outline.statement(claim.name))
    return replace(result, expected=claim.keys["expect"])


def _decide(
    claim: Claim, outline: Outline, asked: dict[str, object], direction: list[str]
) -> Result:
    own, seconds = outline.claims[claim.name], float(claim.keys["timeout"])
    searched = [*direction, *(["solve"] if own.solves else [])]
    if not (searched or is_alone(outline, claim.name)):
        from .outlined import decide_in_outline

        return decide_in_outline(own, claim.surroundings, seconds)
    if own.steps or outline.lemmas(claim.name):
        if not direction:
            raise InputError("solve: it can use facts, but neither steps nor other claims")
        from .outlined_values import best_in_outline

        return best_in_outline(own, claim.surroundings, {k: asked[k] for k in direction}, seconds)
    from ..prover.writer import certificate_text
    from .inequalities import decide_inequality

    result = decide_inequality(claim.name, asked, seconds, _target(claim))
    if isinstance(result.evidence, CertificateEvidence):
        found = result.evidence.checked.certificate
        if (record := record_for(outline, claim.name, found.claim)) is not None:
            text = certificate_text(found.claim, found.example, found.steps, found.roots, record)
            return replace(proved(claim.name, text), values=result.values)
    return result


def _other_claim(wanted: Statement, stored: Statement) -> Drift:
    def missing(own: Sequence[Relation], others: Sequence[Relation]) -> list[Relation]:
        return [each for each in own if each not in others]

    for part in ("claims", "hypotheses"):
        now, then = getattr(wanted, part), getattr(stored, part)
        new, old = missing(now, then), missing(then, now)
        label = link_of(wanted, new[0]).label if new and part == "claims" else None
        if new:
            change = f"{label or 'a hypothesis'} now reads {new[0]}"
            change += f", not {old[0]}" if old else ""
            return Drift(f"was made for another claim: {change}", label)
        if old:
            return Drift(f"was made for another claim: {old[0]} is no longer among its {part}")
    return Drift("was made for another claim")


def restore(claim: Claim, stored: str) -> Result:
    asked = _asked(claim, outline := _outline(claim))
    with at("claim"):
        wanted = _goal_of(asked)
    checked = check_stored(stored)
    form = checked.certificate.goal.claims[0].right
    if target := _target(claim):
        if not is_closed_form(target, form):
            raise Drift("was made for another claim")
        wanted = [], wanted[1]._replace(claims=(Relation(target, "=", form),))
    stated, goal = build_goal(checked.certificate.claim), checked.certificate.goal
    if _goal_of(dict(checked.certificate.claim)) != wanted:
        raise _other_claim(wanted[1], stated)
    for extra in goal.hypotheses[len(stated.hypotheses) :]:
        if not plainly_gives(stated, extra):
            raise Drift(f"is of format version 1, and proves the claim only where {extra}")
    confirm_outline(outline, claim.name, checked)
    result = proved(claim.name, stored, checked)
    return with_closed_form(result, form) if target else result
