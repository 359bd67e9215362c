"""Damaged and random certificates: only the kernel's own errors, and no false claim accepted."""

import json
from collections import Counter
from random import Random

from tests.inequalities.oracle import FAILS, status_at
from tests.kernel.accepted import ACCEPTED
from tests.kernel.build import cases, certificate, combine, document, line, step
from tests.kernel.rejected import REJECTED
from tests.kernel.sampling import random_point, random_term
from verify.kernel.checker import check
from verify.kernel.errors import KernelError
from verify.kernel.library import LIBRARY
from verify.kernel.library_sums import SUM_FACTS

JUNK = [None, True, 0, -1, 2, 1.5, 10**30, "", "x", "0", "h1", "1", "x > 0", "\ud800", [], {}, [[]]]
SEEDS = [
    document(*(case if isinstance(case, list) else [case]))
    for case in [*ACCEPTED.values(), *[case for case, _ in REJECTED.values()]]
]


def judge(text, rng):
    """Whether the text is accepted. If it is, its goal must hold at some sample points."""
    try:
        goal = check(text).certificate.goal
    except KernelError as error:
        assert str(error).isprintable(), text
        return False
    for _ in range(12):
        assert status_at(goal, random_point(rng, goal.variables), close_ties=True) != FAILS, text
    return True


def slots(value):
    keys = range(len(value)) if isinstance(value, list) else value if type(value) is dict else ()
    for key in keys:
        yield value, key
        yield from slots(value[key])


def test_damaged_structure():
    rng, seen = Random(8), Counter()
    for _ in range(3000):
        data = json.loads(json.dumps(rng.choice(SEEDS)))
        places = list(slots(data))
        (parent, key), (donor, given) = rng.choice(places), rng.choice(places)
        if rng.random() < 0.2:
            del parent[key]
        else:
            parent[key] = json.loads(json.dumps(rng.choice([donor[given], rng.choice(JUNK)])))
        seen[judge(json.dumps(data), rng)] += 1
    assert seen[True] > 5
    assert seen[False] > 2000


def test_damaged_text():
    rng, seen = Random(9), Counter()
    for _ in range(2000):
        text = json.dumps(rng.choice(SEEDS))
        cut = rng.randrange(len(text))
        damaged = (
            text[:cut] + rng.choice(["", *'"\\{}[],:-0x<=\x00é']) + text[cut + rng.randrange(3) :]
        )
        seen[judge(damaged, rng)] += 1
    assert seen[False] > 1500


def random_line(rng, claim, gap):
    """A proof that is often nearly right."""
    kind = rng.randrange(4)
    if kind == 0:
        return combine(claim, gap)
    if kind == 1:
        return line(claim, "enclose", bits=16, box=[["x", "0", "2"], ["y", "-1", "1"]])
    if kind == 2:
        return line(claim, "rewrite", by=[], of=rng.choice(["h1", "h2", "h5", "h5.1"]))
    split = f"{rng.choice('xy')} {rng.choice(['>', '=', '>='])} {rng.choice('01')}"
    return cases(claim, split, [random_line(rng, claim, gap)], [random_line(rng, claim, gap)])


def test_random_claims_with_plausible_proofs():
    rng, seen = Random(10), Counter()
    for _ in range(2000):
        side, op = random_term(rng, 2), rng.choice([">", ">=", "="])
        assume = ["0 <= x <= 2", "-1 <= y <= 1", f"{random_term(rng, 1)} >= 0"]
        proof = step(random_line(rng, f"{side} {op} 0", str(side)), assume=assume)
        seen[judge(certificate(proof), rng)] += 1
    assert min(seen[True], seen[False]) > 100


def test_standard_facts_at_random_values():
    rng, seen = Random(11), Counter()
    names = [name for name in LIBRARY if name not in SUM_FACTS]  # the oracle has no sums
    for _ in range(1500):
        name = rng.choice(names)
        [fact] = LIBRARY[name]
        at = {each: random_term(rng, rng.randrange(2)) for each in sorted(fact.variables)}
        given = fact.substitute(at)
        assume = [str(each) for each in given.hypotheses if rng.random() < 0.7]
        used = line(str(given.claims[0]), "use", name=name, at={k: str(v) for k, v in at.items()})
        seen[judge(certificate(step(used, assume=assume)), rng)] += 1
    assert min(seen[True], seen[False]) > 200
