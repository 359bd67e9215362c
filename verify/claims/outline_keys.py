"""Reads the keys that make a claims file an outline: `[context]`, `[[fact]]`, `uses`, `steps`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..claim import NAME, Keys, single_spaced
from ..errors import InputError
from ..kernel.goal import build_goal
from ..kernel.parser import parse_chain, parse_name, parse_sequence_name
from ..keys import Key, at, choice, key_spelling, text, texts
from ..outline.by_hand import given_point, refuse_unfit_values
from ..outline.model import Assertion, Fact, Outline, Prose, Reference, Setting
from ..outline.parts import names_of
from ..outline.placing import asked_of
from .misreadings import refuse_glued_bases, refuse_merged_names, refuse_unclear_signs


def _names(value: object) -> list[str]:
    return [parse_name(name) for each in texts(value) for name in each.split(",")]


def _sequences(value: object) -> list[str]:
    return [parse_sequence_name(name.strip()) for each in texts(value) for name in each.split(",")]


def _values(value: object) -> tuple[tuple[str, str], ...]:
    if not isinstance(value, Mapping):
        raise InputError('expected a table, such as { x = "1/T", "a(k)" = "1/k" }')
    return tuple((name, str(each)) for name, each in value.items())


_REFERENCE = Keys(
    NAME._replace(required=True),
    Key("at", "values for some of its names", _values, {}),
    Key("for", "the ranges of the indices in those values", text, ""),
)


def _reference(value: object) -> Reference:
    if not isinstance(value, Mapping):
        return Reference(single_spaced(text(value)))
    keys = _REFERENCE.read(value)
    return Reference(keys["name"], keys["at"], keys["for"])


def references(value: object) -> tuple[Reference, ...]:
    return tuple(map(_reference, value if isinstance(value, list | tuple) else [value]))


ASSUME = Key("assume", "a hypothesis or a definition; may be repeated", texts, [], many=True)
DECLARATIONS = (
    Key("integers", "a name that is an integer; may be repeated", _names, [], many=True),
    Key(
        "sequences",
        "a function of integers, such as a(n); may be repeated",
        _sequences,
        [],
        many=True,
    ),
)
PROSE = (
    Key("source", "where it comes from, as free text", text, ""),
    Key("title", "its heading in the printed proof", text, ""),
    Key("text", "a sentence that leads up to it in the printed proof", text, ""),
)
_ROLES = ("lemma", "proposition", "theorem", "corollary", "step")
ROLE = Key(
    "role", "what to call it; a step is part of the first proof that uses it", choice(*_ROLES)
)
USES = Key("uses", "a fact or an earlier claim of the file", references, [], many=True)
STEPS = Key("steps", "a statement to prove on the way; may be repeated", texts, [], many=True)
_CONTEXT = Keys(
    ASSUME,
    *DECLARATIONS,
    Key("example", "values at which all holds", _values, {}),
    Key("text", "what the names mean; it opens the printed proof", text, ""),
)
_FACT = Keys(
    NAME._replace(required=True),
    Key("claim", "what is taken on trust", texts, required=True),
    *DECLARATIONS,
    *PROSE,
)


def _prose(keys: Mapping[str, Any]) -> Prose:
    return Prose(keys["source"], keys["title"], keys["text"], keys.get("role") or "")


def assertion_of(name: str, keys: Mapping[str, Any]) -> Assertion:
    target = keys["solve"]
    return Assertion(
        name,
        f"{target} = {target}" if target else keys["claim"],
        tuple(keys["assume"]),
        tuple(keys["integers"]),
        tuple(keys["sequences"]),
        keys["uses"],
        tuple(keys["steps"]),
        _prose(keys),
        bool(target),
    )


def written_value(table: Mapping[str, object], key: str) -> object:
    return next((value for name, value in table.items() if key_spelling(name) == key), None)


def read_formulas(key: str, formulas: Iterable[str], sequences: Sequence[str]) -> None:
    with at(key):
        for formula in formulas:
            parse_chain(formula, None, sequences)
            refuse_unclear_signs(formula)


def read_setting(context: object, facts: object) -> Setting:
    if not isinstance(context, Mapping):
        raise InputError("write the context as one table, under [context]")
    with at("context"):
        tables = [_CONTEXT.read(context)]
    for position, table in enumerate(facts if isinstance(facts, list) else [facts], 1):
        if not isinstance(table, Mapping):
            raise InputError("write each fact as a table, under [[fact]]")
        with at(f"fact {written_value(table, 'name') or position!r}"):
            tables.append(_FACT.read(table))
    integers, sequences = (
        tuple(dict.fromkeys(name for table in tables for name in table[key.name]))
        for key in DECLARATIONS
    )
    if both := set(integers) & set(sequences):
        raise InputError(f"context: {min(both)} is a sequence, so it cannot also be a number")
    setting = Setting(integers, sequences, tuple(tables[0]["assume"]), text=tables[0]["text"])
    with at("context"):
        read_formulas("assume", setting.assume, sequences)
    for keys in tables[1:]:
        fact = Fact(keys["name"], tuple(keys["claim"]), _prose(keys))
        with at(f"fact {fact.name!r}"):
            if not fact.claim:
                raise InputError("claim: it is empty")
            if any(fact.name == each.name for each in setting.facts):
                raise InputError("two facts have this name")
            read_formulas("claim", fact.claim, sequences)
        setting = setting._replace(facts=(*setting.facts, fact))
    _refuse_misread(setting)
    setting = setting._replace(example=tables[0]["example"])
    with at("context: example"):
        given_point(setting)
    return setting


def _refuse_misread(setting: Setting) -> None:
    """Names the first place at which the setting so far is wrong."""
    places = ["context", *[f"fact {fact.name!r}" for fact in setting.facts]]
    for count, place in enumerate(places):
        so_far = setting._replace(facts=setting.facts[:count])
        uses = tuple(Reference(fact.name) for fact in so_far.facts)
        outline = Outline(so_far, {"": Assertion("", "0 = 0", uses=uses)})
        with at(place):
            refuse_merged_names(["", *so_far.texts(so_far.facts)], setting.sequences)
            refuse_glued_bases(build_goal(asked_of(outline, "")))


def refuse_misplaced_names(outline: Outline, name: str) -> None:
    """In one claim, whose formulas have been read."""
    own = outline.claims[name]
    if own.sequences and (both := outline.setting.statement.variables.intersection(own.sequences)):
        raise InputError(f"sequences: {min(both)} is a number in the context or a fact")
    if own.steps:
        statement = outline.statement(name)
        known = names_of(statement.hypotheses + statement.claims)
        if unknown := names_of(outline.relations(name, own.steps)) - known:
            raise InputError(
                f"steps: {min(unknown)} occurs in neither the claim nor a hypothesis; "
                f"for a step about every {min(unknown)}, start with for"
            )
    for reference in own.uses:
        if reference.at or reference.ranges:
            with at(f"uses: {reference.name!r}"):
                if reference.name not in outline.claims:
                    raise InputError("a fact takes no values, since its names are fixed")
                refuse_unfit_values(outline, name, reference)
