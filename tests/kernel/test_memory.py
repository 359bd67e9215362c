"""Certificates that share a memory get the verdicts that they get alone."""

import json

import pytest

from verify.kernel.checker import Checker, check
from verify.kernel.errors import Rejected


def certificate(bound):
    def step(label, claim, **rule):
        proof = [{"label": "1", "claim": claim, **rule}]
        return {"label": label, "integers": [], "assume": [], "claims": [claim], "proof": proof}

    steps = [
        step("lemma", f"x^2 >= {bound}", rule="combine", products=[[f"x^2 - ({bound})"]]),
        step("claim", "x^2 >= 0", rule="use", name="lemma"),
    ]
    claim = {"kind": "inequality", "claim": "x^2 >= 0", "assume": [], "integers": []}
    head = {"format": "jao-verify certificate", "version": 2, "claim": claim}
    return json.dumps({**head, "example": {"x": "0"}, "steps": steps})


def test_a_shared_step_is_checked_once(monkeypatch):
    memory = {}
    first = check(certificate(0), memory=memory)
    monkeypatch.delattr(Checker, "_proved")
    assert check(certificate(0), memory=memory) == first


def test_a_step_is_checked_again_when_what_it_uses_differs():
    memory = {}
    check(certificate(0), memory=memory)
    with pytest.raises(Rejected, match="x\\^2 >= 0 is needed, but what follows is x\\^2 >= -1"):
        check(certificate(-1), memory=memory)


def test_a_rejected_step_is_rejected_again():
    memory = {}
    for _ in range(2):
        with pytest.raises(Rejected, match="signs of the products"):
            check(certificate(1), memory=memory)
