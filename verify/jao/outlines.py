"""Reads the routes' files of claims, and puts numbers into them."""

import tomllib
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from ..kernel.model import INTEGERS
from ..kernel.parser import parse_chain
from ..kernel.terms import Relation, Term, variable
from ..outline.model import Assertion, Outline, Prose, Reference, Setting
from ..outline.parts import names_of
from .routes import TWO_SIDED, Route

Claims = dict[str, Assertion]
_FOLDER = Path(__file__).with_name("claims")
_CORNER = {"m": "min_arms", "delta": "max_delta", "u": "max_u"}
_TREE_FILES = ("depth", "tree")


def outline_of(route: Route, claims: Claims) -> Outline:
    """A route has no context and no facts of its own: the theory's stand in the kernel."""
    return Outline(Setting(tuple(INTEGERS), symbols=route.theory.symbols), claims)


@cache
def _document(name: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


def read_claims(files: Iterable[str]) -> Claims:
    """A file's context holds in the files after it too, until one has another."""
    claims: Claims = {}
    context: list[str] = []
    for document in map(_document, files):
        context = document.get("context", {"assume": context})["assume"]
        for table in document.get("inequality", []):
            claims[table["name"]] = Assertion(
                table["name"],
                table["claim"],
                assume=(*context, *table.get("assume", ())),
                integers=tuple(table.get("integers", ())),
                uses=tuple(map(_reference, table.get("uses", ()))),
                steps=tuple(table.get("steps", ())),
                prose=Prose(*[table.get(key, "") for key in Prose._fields]),
            )
    return claims


def context_of(route: Route) -> list[str]:
    """What the first lemmas assume of the gadget."""
    return list(_document(route.lemmas[0])["context"]["assume"])


def _reference(written: str | dict[str, Any]) -> Reference:
    if isinstance(written, str):
        return Reference(written)
    return Reference(written["name"], tuple((k, str(v)) for k, v in written["at"].items()))


def relations(route: Route, *texts: str) -> list[Relation]:
    return [link for text in texts for link in parse_chain(text, route.theory.symbols)]


def last_factor(route: Route, name: str) -> Term:
    """Of the bound that a lemma ends in, with the lemma's own abbreviations written out."""
    claim = read_claims(route.lemmas)[name]
    defined = {
        left.name: right
        for left, op, right in relations(route, *claim.assume)
        if op == "=" and left.name not in route.theory.rigid
    }
    return relations(route, claim.claim)[-1].right.args[-1].substitute(defined)


def lemmas(route: Route, form: str) -> Claims:
    """All that holds whatever the claim's numbers are."""
    if route is TWO_SIDED:
        return read_claims(route.lemmas)
    claims = read_claims([*route.lemmas, *(_TREE_FILES if form == "dsat" else ())])
    free = {"u", *route.parameters}
    assumed = relations(route, *claims["mean-regret"].assume)
    conditions = [str(each) for each in assumed if names_of([each]) <= free]
    values = formulas(route)
    for name in ("averaging", "corner"):
        claim = rewritten(route, claims[name], lambda term: term.substitute(values))
        claims[name] = claim._replace(assume=(*conditions, *claim.assume))
    return claims


def formulas(route: Route) -> dict[str, Term]:
    """The mean regret is at least sqrt(m*T/delta) times `formula`, which is least `at_corner`."""
    formula = last_factor(route, "mean-regret")
    corner = {name: variable(end) for name, end in _CORNER.items()}
    return {"formula": formula, "at_corner": formula.substitute(corner)}


def rewritten(route: Route, claim: Assertion, change: Callable[[Term], Term]) -> Assertion:
    def text(written: str) -> str:
        links = relations(route, written)
        return chain_text(Relation(change(left), op, change(right)) for left, op, right in links)

    return claim._replace(
        claim=text(claim.claim),
        assume=tuple(map(text, claim.assume)),
        steps=tuple(map(text, claim.steps)),
    )


def chain_text(links: Iterable[Relation]) -> str:
    text, end = "", None
    for link in links:
        if link.left == end:
            text += f" {link.op} {link.right}"
        else:
            text += f" and {link}" if text else str(link)
        end = link.right
    return text


def used_at(route: Route, claim: Assertion, known: Claims, values: Mapping[str, Term]) -> Assertion:
    """Its lemmas get these values for the names that they leave free."""

    def reference(name: str) -> Reference:
        free = names_of(relations(route, known[name].claim, *known[name].assume))
        return Reference(name, tuple((k, str(v)) for k, v in values.items() if k in free))

    return claim._replace(uses=tuple(reference(each.name) for each in claim.uses))
