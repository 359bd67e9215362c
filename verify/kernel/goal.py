"""Builds the statement to prove from a claim's keys or original text."""

from typing import Any, NamedTuple

from .domains import is_integer
from .errors import Malformed
from .fields import one_of, record, strings, typed
from .memo import remembered
from .parser import parse_name, parse_sequence_name, parse_statement, parse_term
from .terms import BINDERS, RANGED, Relation, Statement, Term, variable
from .theories import THEORIES
from .theory import NO_THEORY, Theory


class AuthorsFact(NamedTuple):
    name: str
    source: str
    claim: list[str]


def theory_of(claim: object) -> Theory:
    keys: dict[str, Any] = typed(claim, dict, "the claim")
    if one_of(keys.get("kind"), ("theorem", "inequality"), "the claim's kind") == "inequality":
        return NO_THEORY
    return THEORIES[one_of(keys.get("theory", next(iter(THEORIES))), THEORIES, "theory")]


def build_goal(claim: object) -> Statement:
    theory, keys = theory_of(claim), typed(claim, dict, "the claim")
    return _inequality(keys) if theory is NO_THEORY else _theorem(keys, theory)


def authors_facts(claim: dict[str, Any]) -> list[AuthorsFact]:
    facts = []
    for each in typed(claim.get("facts", []), list, "facts"):
        fact = record(each, "a fact", AuthorsFact._fields)
        name, source = (typed(fact[key], str, f"a fact's {key}") for key in ("name", "source"))
        facts.append(AuthorsFact(name, source, strings(fact["claim"], "a fact's claim")))
    if len({fact.name for fact in facts}) < len(facts):
        raise Malformed("two facts have one name")
    return facts


def _theorem(claim: dict[str, Any], theory: Theory) -> Statement:
    numbers, statement = theory.theorems[one_of(claim.get("form"), theory.theorems, "form")]
    record(claim, "the claim", ["kind", "route", "form", *numbers, "searched"], ["theory"])
    # These two record how the certificate was found. They do not bear on what it proves.
    one_of(claim["route"], theory.routes, "route")
    for key in strings(claim["searched"], "searched"):
        one_of(key, ("kappa", "constant"), "each entry of searched")
    return statement.substitute({key: _number(claim[key], key) for key in numbers})


def _inequality(claim: dict[str, Any]) -> Statement:
    direction = [key for key in ("maximize", "minimize") if key in claim][:1]
    optimised = [*direction, "value"] if direction else []
    keys = ["kind", "claim", "assume", "integers", *optimised]
    record(claim, "the claim", keys, ["sequences", "context", "facts"])
    integers = [parse_name(name) for name in strings(claim["integers"], "integers")]
    sequences = list(map(parse_sequence_name, strings(claim.get("sequences", []), "sequences")))
    assume = [
        *strings(claim.get("context", []), "context"),
        *[text for fact in authors_facts(claim) for text in fact.claim],
        *strings(claim["assume"], "assume"),
    ]
    goal = parse_statement(integers, assume, [typed(claim["claim"], str, "claim")], None, sequences)
    best = [parse_name(typed(claim[key], str, key)) for key in direction]
    _require_fitting_names(goal, frozenset(integers), frozenset(sequences), frozenset(best))
    if not best:
        return goal
    fixed = Relation(variable(best[0]), "=", _number(claim["value"], "value"))
    return goal._replace(hypotheses=(*goal.hypotheses, fixed))


@remembered
def _require_fitting_names(
    goal: Statement, integers: frozenset[str], sequences: frozenset[str], best: frozenset[str]
) -> None:
    if "e" in goal.variables and not any("e" in each.variables for each in goal.hypotheses):
        raise Malformed("no hypothesis mentions e; for Euler's number write exp(1), or exp(x)")
    if both := (integers | best) & sequences:
        raise Malformed(f"{min(both)} is a sequence, so it cannot also be a number")
    # An author may list an index among the integers, which it is anyway.
    gaps = [gap for each in goal.hypotheses + goal.claims if not (gap := each.gap).is_total]
    indices = set[str]().union(*map(_indices, gaps)) if integers else set()
    named = integers - indices | best | sequences
    if absent := named.difference(goal.variables, goal.sequences):
        raise Malformed(f"{min(absent)} occurs in neither the claim nor a hypothesis")
    for gap in gaps:
        _require_integer_indices(gap, goal.integers)


@remembered  # a list of names repeats the other side of its relation
def _require_integer_indices(term: Term, integers: frozenset[str]) -> None:
    """Otherwise a forgotten declaration would be refuted at n = 1/2."""
    if term.op == "sequence" or term.op in BINDERS:
        for index in term.outer:
            powers = {part for part in index.subterms() if part.op == "pow" and part.variables}
            whole = {each for each in powers if all(is_integer(a, integers) for a in each.args)}
            if not is_integer(index, integers, whole):
                real = index.variables - integers
                remedy = f"list {min(real)} in integers" if real else f"write floor({index})"
                raise Malformed(f"{index} must be an integer in {term}; {remedy}")
    for position, arg in enumerate(() if term.is_total else term.args):
        if term.op in BINDERS and position == len(term.outer):
            own = {term.name}
            integers = integers - own if term.op == "for real" else integers | own
        _require_integer_indices(arg, integers)


@remembered
def _indices(term: Term) -> frozenset[str]:
    own = frozenset([term.name] if term.op in (*RANGED, "series", "for") else ())
    return own.union(*map(_indices, term.args))


def _number(text: object, key: str) -> Term:
    term = parse_term(typed(text, str, key))
    if term.variables:
        raise Malformed(f"{key} must be a number, but mentions {min(term.variables)}")
    return term
