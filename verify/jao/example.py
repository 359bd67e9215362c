"""A route as a claims file of the reader's own, in which the theory's facts are theirs to edit."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping

from ..kernel.parser import parse_term
from ..kernel.terms import Term
from ..outline.model import Assertion, Reference
from ..prover.steps import searching
from ..values import exact_text, value_of
from .closing import TREE_REGIME, arms_closing, two_sided_closing
from .outlines import Claims, context_of, lemmas, read_claims
from .regime import Choice
from .routes import TWO_SIDED, Route

_HEAD = """\
# The route {} of JAO's lower bound. docs/theorem.md says what its symbols mean.
# For a gadget of your own, change the facts first, and then the claims that no longer follow.
"""
_RANGES = {"i": "0 <= i < m", "n": "n >= 0", "a": "real a > 0", "b": "real b > 0"}
_ARGUMENTS = {"W0": "n"}  # every other symbol takes the arm first
# A learner that plays no arm, from a start in either class by a fair coin. All else is 0.
_IDLE = {"W": "1/2", "W0": "1/2", "R": "T/2", "R0": "T/2", "gain": "1", "regret": "T/2"}


def example_text(route: Route) -> str:
    claims, point = _claims(route)
    context = [*context_of(route), "m >= 1", "T >= 0"]
    facts = dict(_facts(route, claims))
    words = set(re.findall(r"\w+", str([keys["claim"] for keys in facts.values()])))
    symbols = {name: count for name, count in route.theory.symbols.items() if name in words}
    values = {name: point[name] for name in ("m", "T", "delta", "eps")}
    example = {name: exact_text(value_of(value)) for name, value in values.items()} | {"rho": "1/2"}
    for name, count in symbols.items():
        key = f"{name}({', '.join(_ARGUMENTS.get(name, 'in')[:count])})"
        example[key] = exact_text(value_of(parse_term(_IDLE.get(name, "0")).substitute(values)))
    sequences = [name for name, count in symbols.items() if count]
    tables = [
        _table("[context]", integers=["m", "T"], sequences=sequences, assume=context),
        _table(
            "[context.example]  # each certificate shows that some point meets it all", **example
        ),
        *[_table("[[fact]]", name=name, **keys) for name, keys in facts.items()],
        *[_claim(route, claim, context) for claim in claims.values()],
    ]
    return "\n".join([_HEAD.format(route.name), *tables]).replace("()", "")


def _claims(route: Route) -> tuple[Claims, Mapping[str, Term]]:
    """With the default numbers, and a point that meets the theorem's hypotheses."""
    with searching():
        if route is TWO_SIDED:
            files = [*route.lemmas[: route.lemmas.index("depth")], "two-sided-example"]
            return read_claims(files), two_sided_closing(None).example or {}
        parameters = {name: parse_term(value) for name, value in route.parameters.items()}
        closing = arms_closing(Choice(route, parameters, TREE_REGIME), None)
    return lemmas(route, "arms") | closing.claims, closing.example or {}


def _facts(route: Route, claims: Claims) -> Iterator[tuple[str, dict[str, object]]]:
    """Those that are used. The context stands in for their guards on the gadget."""
    theory = route.theory
    used = {each.name: each for claim in claims.values() for each in claim.uses}
    for name, parts in {**theory.definitions, **theory.cited}.items():
        if name in used:
            values = {key: parse_term(text) for key, text in used[name].at}
            texts = []
            for relation in (part.claims[0].substitute(values) for part in parts):
                ranges = [text for index, text in _RANGES.items() if index in relation.variables]
                texts.append(f"for {', '.join(ranges)}: {relation}" if ranges else str(relation))
            source = "a definition" if name in theory.definitions else "the gadget"
            yield name, {"source": source, "claim": texts}


def _claim(route: Route, claim: Assertion, context: list[str]) -> str:
    def reference(each: Reference) -> object:
        at = {name: value for name, value in each.at if name != value}
        return (
            each.name
            if each.name in route.theory.cited or not at
            else {"name": each.name, "at": at}
        )

    assume = [each for each in claim.assume if each not in context]
    return _table(
        "[[inequality]]",
        name=claim.name,
        **claim.prose._asdict(),
        integers=[name for name in ("i", "n") if _RANGES[name] in assume],
        assume=assume,
        uses=list(map(reference, claim.uses)),
        steps=list(claim.steps),
        claim=claim.claim,
    )


def _table(heading: str, /, **keys: object) -> str:
    return "".join(f"{row}\n" for row in [heading, *_pairs(keys)])


def _pairs(keys: Mapping[str, object]) -> Iterable[str]:
    for key, value in keys.items():
        if value:
            yield f"{key if key.isidentifier() else json.dumps(key)} = {_value(value)}"


def _value(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(_pairs(value))} }}"
    if isinstance(value, list):
        items = list(map(_value, value))
        if len(row := ", ".join(items)) < 80:
            return f"[{row}]"
        return "[\n" + "".join(f"  {item},\n" for item in items) + "]"
    return f'"""{value}"""' if "\n" in str(value) else json.dumps(value, ensure_ascii=False)
