"""A best value for a claim that has `steps`, or uses other claims."""

from dataclasses import replace
from time import monotonic

from ..outline.citing import ends_of
from ..outline.model import Assertion
from ..outline.parts import connected, names_of
from ..outline.placing import Surroundings
from ..outline.trimming import statement_of
from ..result import Result
from .evidence import CertificateEvidence
from .inequalities import decide_inequality
from .outlined import decide_in_outline


def best_in_outline(
    own: Assertion, surroundings: Surroundings, aim: dict[str, object], seconds: float
) -> Result:
    """The value is found with the lemmas as hypotheses, and the claim is then proved for it."""
    start, outline = monotonic(), surroundings.outline(own)
    used = {each.name for each in own.uses}
    goal = outline.statement(own.name, [f for f in outline.setting.facts if f.name in used])
    given = list(goal.hypotheses)
    known = names_of([*outline.setting.statement.hypotheses, *given, *goal.claims])
    for lemma in (outline.statement(name) for name in outline.claims if name in used):
        if names_of(lemma.claims) <= known:
            given += [ends] if (ends := ends_of(lemma.claims)) else lemma.claims
    flat = statement_of(goal.integers, connected(given, goal.claims), goal.claims)
    asked = {"kind": "inequality", "claim": own.claim, "assume": list(map(str, flat.hypotheses))}
    declared = {"integers": sorted(flat.integers), "sequences": sorted(flat.sequences)}
    found = decide_inequality(own.name, {**asked, **declared, **aim}, seconds / 2)
    if not isinstance(found.evidence, CertificateEvidence):
        return found
    best = aim | {"value": found.evidence.checked.certificate.claim["value"]}
    result = decide_in_outline(own, surroundings, seconds - (monotonic() - start), best)
    # That value failing says nothing of whether another would do.
    return result or replace(result, verdict="undecided", failed_step=None, counterexample=None)
