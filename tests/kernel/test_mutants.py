"""Every small change to the real certificate is rejected, or still proves the same goal."""

import json
import re
from collections import Counter
from fractions import Fraction
from functools import cache
from random import Random

import mpmath
import pytest
import sympy

from tests.kernel.build import real_certificate
from tests.kernel.sums_proved import PROVED
from verify.kernel.checker import Checker, check, lines_of
from verify.kernel.errors import KernelError
from verify.kernel.limits import MAX_CERTIFICATE_CHARACTERS, Budget
from verify.kernel.model import JAO
from verify.kernel.reader import read_certificate
from verify.kernel.records import BLOCK_FIELDS, Use

NUMBER = re.compile(r"(?<![\w.])[0-9]+(?:\.[0-9]+)?")
RELATION = re.compile(r"[<>!]=|[<>=]")
# Each relation is both reversed and made stricter or weaker.
OTHER_RELATIONS = {
    "<": (">", "<="),
    ">": ("<", ">="),
    "<=": (">=", "<"),
    ">=": ("<=", ">"),
    "=": ("<", ">="),
    "!=": ("=", ">"),
}


@cache
def original():
    return json.loads(real_certificate()), check(real_certificate())


def formula_mutants(text):
    for found in NUMBER.finditer(text):
        changed = found[0][:-1] + str((int(found[0][-1]) + 1) % 10)
        yield "number", text[: found.start()] + changed + text[found.end() :]
    for found in RELATION.finditer(text):
        for other in OTHER_RELATIONS[found[0]]:
            yield "relation", text[: found.start()] + other + text[found.end() :]


def other_fact(label):
    """h2 for h1, 4 for 3, and 1.3 for 1.2."""
    return re.sub(r"[0-9]*$", lambda found: str(int(found[0] or 0) + 1), label, count=1)


def mutants(value, key="", row_position=0):
    """Each kind of change, and the JSON value with one such change in it."""
    if isinstance(value, dict):
        for name in value:
            for kind, changed in mutants(value[name], name):
                yield kind, {**value, name: changed}
        if value.get("rule") == "use" and "part" not in value:
            yield "reference", {**value, "part": 2}
    elif isinstance(value, list):
        for position, item in enumerate(value):
            before, after = value[:position], value[position + 1 :]
            if key in ("proof", *BLOCK_FIELDS):
                yield "line", before + after
            if key in ("assume", "integers"):
                yield "hypothesis", before + after
            for kind, changed in mutants(item, key, position):
                yield kind, [*before, changed, *after]
    elif isinstance(value, int):
        yield ("reference" if key == "part" else "number"), value + 1
    elif key == "name":
        names = list(original()[1].book)
        yield "reference", names[names.index(value) - 1 if value in names else 0]
    elif key in ("by", "of") or (key == "products" and row_position > 0):
        yield "reference", other_fact(value)
    elif key not in ("label", "rule"):
        yield from formula_mutants(value)


def error_of(data):
    """None if the whole check accepts; it must then have proved the original goal."""
    try:
        checked = check(json.dumps(data))
    except KernelError as error:
        assert error.step and error.reason
        return error
    assert checked.certificate.goal == original()[1].certificate.goal
    assert checked.certificate.steps[-1].statement == checked.certificate.goal
    return None


def quick_error(position, mutant, algebra):
    """Checks only the changed step and the steps that use it; the others are as they were."""
    data, checked = original()
    steps = checked.certificate.steps
    checker = Checker(JAO, algebra.budget)
    checker.algebra, algebra.budget = algebra, Budget(MAX_CERTIFICATE_CHARACTERS)
    checker.book |= {step.label: checked.book[step.label] for step in steps[:position]}
    try:
        [changed] = read_certificate(json.dumps({**data, "steps": [mutant]})).steps
        checker.add(changed)
        for later in steps[position + 1 :]:
            rules = [line.rule for line in lines_of(later.proof)]
            if any(isinstance(rule, Use) and rule.name == changed.label for rule in rules):
                checker.add(later)
            else:
                checker.book[later.label] = checked.book[later.label]
    except KernelError as error:
        assert error.step and error.reason
        return error
    return None


def test_each_change_inside_a_step():
    data, _ = original()
    algebra = Checker(JAO, Budget()).algebra
    rng, tried, rejected = Random(12), Counter(), Counter()
    for position, step in enumerate(data["steps"]):
        is_last = position == len(data["steps"]) - 1
        for kind, mutant in mutants(step):
            error = quick_error(position, mutant, algebra)
            whole = {**data, "steps": [mutant if each is step else each for each in data["steps"]]}
            if is_last and not error:
                error = error_of(whole)  # only the whole check compares it with the goal
            elif rng.random() < (0.01 if error else 0.1):
                assert str(error_of(whole)) == str(error)
            tried[kind] += 1
            rejected[kind] += error is not None
    # A few changes are harmless, such as a hypothesis made stricter where callers meet it anyway.
    assert tried.keys() == {"number", "relation", "reference", "line", "hypothesis"}
    assert tried.total() > 2000
    for kind in tried:
        assert rejected[kind] > 0.7 * tried[kind], kind


def test_each_change_inside_a_step_about_sums():
    tried, rejected = Counter(), Counter()
    for text in PROVED.values():
        data, goal = json.loads(text), check(text).certificate.goal
        for kind, steps in mutants(data["steps"]):
            tried[kind] += 1
            try:
                assert check(json.dumps({**data, "steps": steps})).certificate.goal == goal
            except KernelError as error:
                assert error.step and error.reason
                rejected[kind] += 1
    assert tried.total() > 800
    for kind in tried:
        assert rejected[kind] > 0.7 * tried[kind], kind


def test_dropping_each_step():
    data, checked = original()
    used = {
        line.rule.name
        for step in checked.certificate.steps
        for line in lines_of(step.proof)
        if isinstance(line.rule, Use)
    }
    for step in data["steps"]:
        error = error_of({**data, "steps": [each for each in data["steps"] if each is not step]})
        if step is data["steps"][-1]:
            assert "the last step is not the goal" in error.reason
        elif step["label"] in used:
            assert f"{step['label']!r} is not an earlier step" in error.reason
        else:
            assert error is None  # a result that stands by itself


def test_each_change_to_the_example_is_judged_against_the_hypotheses():
    data, _ = original()
    for _, example in mutants(data["example"]):
        assert (error_of({**data, "example": example}) is None) == meets_regime(example), example


def meets_regime(example):
    at = {name: sympy.sympify(text, rational=True) for name, text in example.items()}
    m, delta, horizon = at["m"], at["delta"], at["T"]
    return bool(
        m >= 20
        and 0 < delta <= Fraction(1, 3)
        and delta * horizon >= 16 * m
        and at["rho"] in (0, 1)
        and at["eps"] == sympy.sqrt(delta * m / horizon) / 5
    )


def known_minimum(claim):
    """The route's bound on mean regret, at the corner m = min_arms, u = 1/sqrt(min_ratio)."""
    m, ratio, kappa = (real(claim[key]) for key in ("min_arms", "min_ratio", "kappa"))
    u = 1 / mpmath.sqrt(ratio)
    spread = 1 + u**2 / m
    return (
        kappa / (4 + 2 * kappa * u)
        - u / (4 * m)
        - kappa * spread / (4 * m)
        - kappa**2 / 4 * mpmath.sqrt(spread)
    )


def real(text):
    return mpmath.mpf(Fraction(text).numerator) / Fraction(text).denominator


def test_the_known_minimum():
    claim = original()[0]["claim"]
    assert 0 < known_minimum(claim) - real(claim["constant"]) < 1e-6


CLAIM_CHANGES = {
    "constant": ["0.033", "0.0331320", "0.0331321", "0.033133", "0.0332", "0.04"],
    "min_arms": ["19", "21", "2"],
    "min_ratio": ["15", "17"],
    "max_delta": ["1/2", "1/4"],
    "kappa": ["1/6", "2/5"],
}


@pytest.mark.parametrize("key", CLAIM_CHANGES)
def test_a_changed_claim_is_not_proved_by_the_old_steps(key):
    data, _ = original()
    for value in CLAIM_CHANGES[key]:
        error = error_of({**data, "claim": {**data["claim"], key: value}})
        assert "the last step is not the goal" in error.reason


def test_a_claim_changed_throughout_is_accepted_only_below_the_known_minimum():
    data, accepted = original()[0], 0
    for key, values in CLAIM_CHANGES.items():
        old = data["claim"][key]
        for new in values:
            spellings = {old: new, str(Fraction(old)): str(Fraction(new))}
            pattern = rf"(?<![\w.])(?:{'|'.join(map(re.escape, spellings))})(?![\w.])"
            text = re.sub(pattern, lambda found, to=spellings: to[found[0]], real_certificate())
            try:
                claim = check(text).certificate.claim
            except KernelError as error:
                assert error.step and error.reason
            else:
                assert real(claim["constant"]) <= known_minimum(claim)
                accepted += 1
    assert accepted
