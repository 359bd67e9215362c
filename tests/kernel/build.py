"""Small certificates, written by hand."""

import json
import re
from functools import cache

import verify
from verify.kernel.checker import Checker
from verify.kernel.errors import KernelError
from verify.kernel.limits import Budget
from verify.kernel.model import JAO, SYMBOLS
from verify.kernel.parser import parse_chain, parse_statement, parse_term
from verify.kernel.reader import read_certificate
from verify.kernel.records import VERSION

THEOREM = {
    "kind": "theorem",
    "route": "direct",
    "form": "arms",
    "min_arms": "20",
    "max_delta": "1/3",
    "min_ratio": "16",
    "kappa": "1/5",
    "constant": "0.033",
    "searched": [],
}
MODEL = ["0 < delta", "0 <= eps", "delta + eps < 1", "0 <= rho <= 1"]


@cache
def real_certificate(route="direct", form="arms"):
    return verify.theorem(route=route, form=form, timeout=120).certificate


def term(text):
    return parse_term(text, SYMBOLS)


def line(claim, rule, **keys):
    return {"claim": claim, "rule": rule, **keys}


def combine(claim, *products):
    """A product is a list, or only its multiplier."""
    rows = [[each] if isinstance(each, str) else each for each in products]
    return line(claim, "combine", products=rows)


def use(claim, name, part=1, **at):
    return line(claim, "use", name=name, part=part, at=at)


def rewrite(claim, *by, **of):
    return line(claim, "rewrite", by=list(by), **of)


def define(claim, fresh="u"):
    return line(claim, "define", fresh=fresh)


def enclose(claim, *box, bits=64):
    return line(claim, "enclose", bits=bits, box=[list(each) for each in box])


def _left_side(equation):
    return str(parse_chain(equation, SYMBOLS, "a")[0].left)


def unfold(claim, term=None):
    return line(claim, "unfold", term=term or _left_side(claim))


def swap(claim, term=None):
    return line(claim, "swap", term=term or _left_side(claim))


def member(claim, position):
    return line(claim, "member", term=re.split(" [<>]= ", claim)[1], position=position)


def cases(claim, split, holds, fails):
    return line(claim, "cases", split=split, holds=holds, fails=fails)


def induction(claim, base, then, on="n", fresh="t", **start):
    return line(claim, "induction", on=on, fresh=fresh, base=base, step=then, **start)


def summation(claim, *lines, limit="n", fresh="t"):
    return over(claim, *lines, start="0", end=f"{limit} - 1", fresh=fresh)


def over(claim, *lines, start="1", end="n", fresh="t"):
    return line(claim, "summation", fresh=fresh, start=start, end=end, each=list(lines))


def each(claim, *lines, fresh="t"):
    return line(claim, "each", fresh=fresh, each=list(lines))


def instance(claim, of, *indices):
    return line(claim, "instance", of=of, indices=list(indices))


def use_at(claim, name, sequences, **at):
    return line(claim, "use", name=name, at=at | sequences)


def monotone(claim, function, start, end, slope, *inside, closed=(), fresh="t"):
    keys = {"function": function, "fresh": fresh, "start": start, "end": end, "slope": slope}
    return line(claim, "monotone", **keys, closed=list(closed), inside=list(inside))


def step(*lines, assume=(), integers="", label="claim", claims=None, sequences=""):
    """Claims what its last line says. Lines are numbered 1, 2, ... in the order of the text."""
    numbers = iter(range(1, 10**6))

    def numbered(value):
        if isinstance(value, list):
            return [numbered(each) for each in value]
        if not isinstance(value, dict) or "rule" not in value:
            return value
        return {"label": str(next(numbers)), **{key: numbered(value[key]) for key in value}}

    return {
        "label": label,
        "integers": integers.split(),
        **({"sequences": sequences.split()} if sequences else {}),
        "assume": list(assume),
        "claims": [lines[-1]["claim"]] if claims is None else claims,
        "proof": numbered(list(lines)),
    }


def document(*steps, claim=None, example=None, version=VERSION, **more):
    """By default, the claim is the last step, and the example makes each variable 1."""
    if claim is None:
        last = steps[-1]
        claim = {"kind": "inequality", "claim": last["claims"][0]}
        claim |= {"assume": last["assume"], "integers": last["integers"]}
        claim |= {key: last[key] for key in ["sequences"] if key in last}
    if example is None:
        try:
            names = parse_statement([], claim["assume"], [claim["claim"]]).variables
        except (KernelError, KeyError):
            names = ()
        example = dict.fromkeys(sorted(names), "1")
    head = {"format": "jao-verify certificate", "version": version}
    return {**head, "claim": claim, "example": example, "steps": list(steps), **more}


def certificate(*steps, **keys):
    return json.dumps(document(*steps, **keys))


def check_steps(*steps):
    """Checks steps that may speak of the model, without asking for a goal."""
    checker = Checker(JAO, Budget())
    for each in read_certificate(certificate(*steps, claim=THEOREM)).steps:
        checker.add(each)
    return checker
