"""Reads the values that an author gives, in `uses` or as an example."""

from collections.abc import Collection, Iterable

from ..errors import InputError
from ..kernel.grammar import Symbols
from ..kernel.parser import parse_name, parse_term
from ..kernel.terms import Term, function, opened, parameters, variable
from .model import Outline, Range, Reference, Setting
from .parts import names_of


def read_values(
    written: Iterable[tuple[str, str]], symbols: Symbols = None, sequences: Collection[str] = ()
) -> dict[str, Term]:
    """The key of a sequence names its arguments too: a(i, t)."""
    values = {}
    for key, text in written:
        name, bracket, _ = (part.strip() for part in key.partition("("))
        arguments = parse_term(key, None, [name]).args if bracket else ()
        names = [parse_name(str(each)) for each in arguments]
        values[parse_name(name)] = function(names, parse_term(text, symbols, sequences))
    return values


def given_point(setting: Setting) -> dict[str, Term]:
    point, statement = read_values(setting.example), setting.statement
    arities = dict.fromkeys(statement.variables, 0) | statement.sequences
    for name, value in point.items():
        if name not in arities:
            raise InputError(f"{name} occurs in neither the context nor a fact")
        if len(parameters(value)[0]) != arities[name]:
            raise InputError(f"{name} takes {arities[name]} argument(s)")
        if value.variables:
            raise InputError(f"the value of {name} mentions {min(value.variables)}; give a number")
    return point


def given_values(
    outline: Outline, user: str, reference: Reference
) -> tuple[dict[str, Term], tuple[Range, ...]]:
    values = read_values(reference.at, outline.setting.symbols, outline.sequences(user))
    ranges = []
    if reference.ranges:
        # The grammar wants each index mentioned after the colon.
        mentioned = " + ".join(sorted({"0"}.union(*[each.variables for each in values.values()])))
        [relation] = outline.relations(user, [f"for {reference.ranges}: {mentioned} = 0"])
        while relation.is_general:
            integer, guards, body = opened(relation, variable(relation.left.name))
            ranges.append(Range(relation.left.name, integer, guards))
            relation = body
    return values, tuple(ranges)


def refuse_unfit_values(outline: Outline, user: str, reference: Reference) -> None:
    """For a reference to a claim of the outline."""
    values, ranges = given_values(outline, user, reference)
    lemma, own = outline.statement(reference.name), outline.statement(user)
    fixed = names_of(outline.setting.statement.hypotheses)
    indices = {each.name for each in ranges}
    if taken := indices & own.variables:
        raise InputError(f"the index {min(taken)} is a name of the claim too; rename it")
    for name, value in values.items():
        if name in fixed:
            raise InputError(f"{name} is fixed by the context or a fact, so it takes no value")
        if name not in (lemma.sequences if value.op == "function" else lemma.variables):
            sort = "sequence" if value.op == "function" else "variable"
            raise InputError(f"{reference.name!r} has no {sort} {name}")
        if unknown := value.names - indices - names_of(own.hypotheses + own.claims):
            raise InputError(f"{min(unknown)} occurs in neither the claim nor a hypothesis")
