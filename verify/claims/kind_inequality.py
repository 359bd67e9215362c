"""Prove or refute a step from your own paper."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ..claim import NAME, TIMEOUT, Claim, Keys
from ..errors import Drift, InputError
from ..kernel.goal import build_goal
from ..kernel.hypotheses import plainly_gives
from ..kernel.parser import parse_name, parse_term
from ..kernel.terms import BINDERS, ZERO, Relation, Statement, Term
from ..keys import Key, at, choice, text
from ..outline.model import Outline
from ..outline.placing import asked_of, confirm_outline, is_alone, record_for
from ..result import Result
from .certificates import check_stored, hypotheses_of, link_of, proved
from .evidence import CertificateEvidence
from .from_latex import LATEX_KEYS
from .misreadings import (
    refuse_doubtful_names,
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

_DIRECTIONS = ("maximize", "minimize")


def _name(value: object) -> str:
    return parse_name(text(value))


KEYS = Keys(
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
    NAME,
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


class _Read(NamedTuple):
    """A claim in which nothing was found to be misread."""

    outline: Outline
    asked: dict[str, object]  # as a certificate records it, but for a value that is to be found
    target: Term | None
    texts: list[str]  # every formula that bears on it, its own first


def _read(claim: Claim) -> _Read:
    name, keys = claim.name, claim.keys
    if keys["maximize"] and keys["minimize"]:
        raise InputError("give maximize or minimize, not both")
    outline = claim.surroundings.outline(own := assertion_of(name, keys))
    target, sequences, setting = _target(claim), outline.sequences(name), outline.setting
    formulas = {"claim": () if target else (own.claim,), "assume": own.assume, "steps": own.steps}
    for key, written in formulas.items():
        if written:
            read_formulas(key, written, sequences)
    refuse_misplaced_names(outline, name)
    texts = [own.claim, *own.assume, *own.steps, *setting.texts(setting.facts)]
    refuse_merged_names(texts, sequences)
    asked = asked_of(outline, name)
    for key in _DIRECTIONS:
        if keys[key]:
            asked[key] = keys[key]
    return _Read(outline, asked, target, texts)


def _goal_of(asked: dict[str, object]) -> tuple[set[str], Statement]:
    """What the text means, so that retyping it with other spacing is no drift."""
    direction = asked.keys() & _DIRECTIONS
    return direction, build_goal({**asked, "value": str(ZERO)} if direction else asked)


def solve(claim: Claim) -> Result:
    outline, asked, _, texts = read = _read(claim)
    direction, goal = _goal_of(asked)
    whole = goal if is_alone(outline, claim.name) and not direction else outline.whole(claim.name)
    refuse_glued_bases(whole)
    # A proof for every value of a name covers the value that was meant; no other answer does.
    if direction:
        refuse_doubtful_names(texts, whole, [claim.keys[key] for key in direction])
    if not (result := _decide(claim, read, direction)):
        if not direction:
            refuse_doubtful_names(texts, whole, ())
        result = replace(result, **hypotheses_of(outline.statement(claim.name)))
    expected = claim.keys["expect"]
    return result if expected == result.expected else replace(result, expected=expected)


def _decide(claim: Claim, read: _Read, direction: set[str]) -> Result:
    outline, asked, target, _ = read
    own, seconds = outline.claims[claim.name], float(claim.keys["timeout"])
    if not (direction or target or is_alone(outline, claim.name)):
        from .outlined import decide_in_outline

        return decide_in_outline(own, claim.surroundings, seconds)
    if own.steps or (own.uses and outline.lemmas(claim.name)):
        if not direction:
            raise InputError("solve: it can use facts, but neither steps nor other claims")
        from .outlined_values import best_in_outline

        return best_in_outline(own, claim.surroundings, {k: asked[k] for k in direction}, seconds)
    from .inequalities import decide_inequality

    result = decide_inequality(claim.name, asked, seconds, target)
    if isinstance(result.evidence, CertificateEvidence):
        found = result.evidence.checked.certificate
        if (record := record_for(outline, claim.name, found.claim)) is not None:
            from ..prover.writer import certificate_text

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
    outline, asked, target, _ = _read(claim)
    with at("claim"):
        wanted = _goal_of(asked)
    checked = check_stored(stored)
    form = checked.certificate.goal.claims[0].right
    if target:
        if not is_closed_form(target, form):
            raise Drift("was made for another claim")
        wanted = set(), wanted[1]._replace(claims=(Relation(target, "=", form),))
    stated, goal = build_goal(checked.certificate.claim), checked.certificate.goal
    if _goal_of(dict(checked.certificate.claim)) != wanted:
        raise _other_claim(wanted[1], stated)
    for extra in goal.hypotheses[len(stated.hypotheses) :]:
        if not plainly_gives(stated, extra):
            raise Drift(f"is of format version 1, and proves the claim only where {extra}")
    confirm_outline(outline, claim.name, checked)
    result = proved(claim.name, stored, checked)
    return with_closed_form(result, form) if target else result
