"""The facts that a direct proof may add up. One that needs a line gets it only if it is used."""

from typing import NamedTuple

from ...kernel.records import Rewrite, Use
from ...kernel.scope import Scope
from ...kernel.terms import Relation, Term
from ..nonlinear.piecewise import PIECES, cases_of
from ..orders import ascending
from ..polynomials import is_call
from ..quoting import stated
from .page import Page

Definitions = dict[str, Relation]  # by their labels, each before those that its value mentions


class Fact(NamedTuple):
    relation: Relation
    source: str | Use | Rewrite  # its label, or how to state it

    def label(self, page: Page) -> str:
        relation, source = self
        if isinstance(source, str):
            return source
        page.define(relation.left, relation.right)
        if isinstance(source, Use):
            return page.know(page.using(relation, source))
        return page.know(page.line(relation, source))


def facts_of(page: Page, definitions: Definitions) -> list[Fact]:
    """Those in scope, without the defined names, and the standard ones about their atoms."""
    facts, known = [], page.scope.facts
    for label, relation in known.items():
        if relation.op != "!=" and label not in definitions:
            relation, by = unfolded(relation, definitions)
            facts.append(Fact(relation, Rewrite(by, label) if by else label))
            page.algebra.form(relation.gap)
            if relation.op in ("<", ">") and not by:
                facts += _integer_gap(relation, page.scope)
    names = {each.left.name for each in definitions.values()}
    for atom in page.algebra.atoms:
        if atom.args and atom.variables.isdisjoint(names):
            at = dict(zip("xy", atom.args, strict=False))
            uses = [Use(name, 1, at) for name in _about(atom, page.scope)]
            facts += [each for each in map(_standard, uses) if each.relation not in known.values()]
    return facts


def _integer_gap(strict: Relation, scope: Scope) -> list[Fact]:
    small, _, large = ascending(strict)
    if not (scope.integers and scope.is_integer(small) and scope.is_integer(large)):
        return []
    return [_standard(Use("integer-gap", 1, {"j": small, "n": large}))]


def _standard(use: Use) -> Fact:
    return Fact(stated(use).claims[0], use)


def _about(atom: Term, scope: Scope) -> tuple[str, ...]:
    if not is_call(atom, *PIECES):
        return ("sqrt-square",) if is_call(atom, "sqrt") else ()
    return (name,) if (name := evident_case(atom, scope)) else PIECES[atom.name][:2]


def evident_case(piece: Term, scope: Scope) -> str | None:
    """The standard fact that gives an abs, a min or a max its value here."""
    return next((name for case, name in cases_of(piece) if scope.evident(case)), None)


def definitions_in(scope: Scope) -> Definitions:
    """The equations `name = value` in which no value mentions a name that is defined later."""
    found: Definitions = {}
    mentioned: set[str] = set()
    for label, relation in scope.facts.items():
        left, op, right = relation
        if op == "=" and left.op == "variable" and left.name not in mentioned | right.variables:
            found[label] = relation
            mentioned |= relation.variables
    return dict(reversed(found.items()))


def unfolded(relation: Relation, definitions: Definitions) -> tuple[Relation, tuple[str, ...]]:
    """With values in place of the names, and the labels of the definitions that were used."""
    by = []
    for label, definition in definitions.items():
        if definition.left.name in relation.variables:
            relation = relation.rewritten(definition)
            by.append(label)
    return relation, tuple(by)
