"""The steps inside one proof: at which numbers each is told, in what order, and assuming what."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from ..kernel.algebra import Algebra
from ..kernel.errors import KernelError
from ..kernel.limits import Budget
from ..kernel.records import Use
from ..kernel.scope import Scope
from ..kernel.terms import Relation, Term, variable
from .claims import Claim
from .derivation import SHORT, Derivation, Node, size, uses_of
from .document import Spans
from .grounds import beneath

Cite = Callable[[Claim, int], Spans]  # the reference to one part of a claim


class Folded(NamedTuple):
    claim: Claim
    values: Mapping[str, Term]  # the numbers at which every use takes it
    conditions: tuple[Relation, ...]  # the hypotheses that it still has to state
    shown: Mapping[Relation, Spans]  # those that an earlier step or a lemma gives


class Folding:
    """`claims` are all that are printed. A step that another proof cites stays general."""

    def __init__(self, host: Claim, claims: Sequence[Claim]) -> None:
        self.host, inside = host, [*host.folded, host]
        others = [claim for claim in claims if claim not in inside] if host.folded else []
        outside = {each for claim in others for each in claim.uses()}
        self.values: dict[Claim, dict[str, Term]] = {host: {}}
        self._uses: dict[Claim, list[dict[str, Term]]] = {}
        self.general = outside.intersection(host.folded)
        for claim in reversed(inside):
            if claim in self.general:
                self.general.update(claim.uses())
            if claim is not host:
                self.values[claim] = {} if claim in self.general else self._numbers(claim)
            for use in uses_of(claim.step):
                self._record(use, claim)
        self.defined = {
            name: value.substitute(self.values[claim])
            for claim in host.folded
            for name, value in self._definitions(claim).items()
        }

    def _definitions(self, claim: Claim) -> dict[str, Term]:
        """The names that a step brings into this proof, each with its value."""
        return {
            left.name: right
            for left, op, right in claim.step.statement.hypotheses
            if op == "=" and left.op == "variable" and left.name not in _names(self.host)
        }

    def _record(self, use: Use, user: Claim) -> None:
        if used := user.printed.get(use.name):
            at = {name: use.at.get(name, variable(name)) for name in used.step.statement.variables}
            put = {name: value.substitute(self.values[user]) for name, value in at.items()}
            self._uses.setdefault(used, []).append({**use.at, **put})
        else:  # it may use a step of ours at any values
            hidden = [s for s in user.checked.certificate.steps if s.label == use.name]
            inner = [each.name for step in hidden for each in uses_of(step)]
            self.general.update(user.printed[name] for name in inner if name in user.printed)

    def _numbers(self, claim: Claim) -> dict[str, Term]:
        first, *others = self._uses.get(claim) or [{}]
        return {
            name: value
            for name, value in first.items()
            if name not in claim.step.statement.integers and name not in _names(self.host)
            if not value.names and value.op != "function" and name not in self._definitions(claim)
            if all(each.get(name) == value for each in others)
        }

    def _varied(self, claim: Claim) -> set[str]:
        """The names that do not mean in the claim what they mean in this proof."""
        fixed = {**self.defined, **self.values.get(claim, {})}
        return {
            name
            for at in self._uses.get(claim, [])
            for name, value in at.items()
            if value != variable(name) and not self.is_value(name, value, fixed)
        }

    def is_value(self, name: str, value: Term, fixed: Mapping[str, Term]) -> bool:
        return name in fixed and _are_equal(self.expanded(value), self.expanded(fixed[name]))

    def expanded(self, term: Term) -> Term:
        return term.substitute(self.defined)

    def _at_values(self, claim: Claim, relations: Sequence[Relation]) -> list[Relation]:
        return [each.substitute(self.values.get(claim, {})) for each in relations]

    def _ordered(self) -> list[Claim]:
        """A step comes after those that it uses, and after those that show what it assumes."""
        waiting, ordered = list(self.host.folded), list[Claim]()

        def waits(claim: Claim, other: Claim) -> bool:
            assumed = self._at_values(claim, claim.step.statement.hypotheses)
            shown = self._at_values(other, other.step.statement.claims)
            return other is not claim and any(_gives([a], b) for a in shown for b in assumed)

        while waiting:
            free = [each for each in waiting if not set(each.uses()) & set(waiting)]
            ready = [each for each in free if not any(waits(each, other) for other in waiting)]
            ordered.append((ready or free)[0])
            waiting.remove(ordered[-1])
        return ordered

    def is_early(self, node: Node) -> bool:
        """Whether a line of the host gives what a step assumes, and needs no step itself."""
        labels = {each.step.label for each in self.host.folded}
        if any(isinstance(each.rule, Use) and each.rule.name in labels for each in beneath(node)):
            return False
        return any(
            _gives([node.claim], hypothesis)
            for claim in self.host.folded
            for hypothesis in self._at_values(claim, claim.step.statement.hypotheses)
        )

    def steps(self, told: Mapping[Relation, Spans], cite: Cite) -> Iterator[Folded]:
        given = list(self.host.step.statement.hypotheses)
        known = dict(told)
        for lemma in self.host.uses():
            if lemma.host is None and lemma in self._uses and not self._varied(lemma):
                known |= self._conclusions(lemma, cite)
        for claim in self._ordered():
            hypotheses = self._at_values(claim, claim.step.statement.hypotheses)
            if claim in self.general:
                shared = set(given).difference(claim.passage.assume)
                if set(given) <= set(hypotheses):  # it says no less for being left unsaid
                    shared = set(given)
                yield Folded(claim, {}, tuple(h for h in hypotheses if h not in shared), {})
                continue
            varied = self._varied(claim)
            same = [each for each in hypotheses if varied.isdisjoint(each.gap.names)]
            numbers = {name for name, value in self.defined.items() if not value.names}
            closed = [h for h in same if h.variables <= numbers and h.op != "="]
            new = [each for each in same if each not in closed and each.variables]
            new = [each for each in new if not _gives(given, each)]
            closed = [each for each in closed if size(each) > SHORT]
            shown = {h: known[k] for h in new + closed for k in known if _gives([k], h)}
            left = tuple(h for h in hypotheses if h not in same or (h in new and h not in shown))
            yield Folded(claim, self.values[claim], left, shown)
            if all(is_definition(each, self.defined) for each in left):
                given += left
                known |= self._conclusions(claim, cite)

    def settles(self, last: Folded, derivation: Derivation) -> bool:
        """Whether the last step, as it is told, is the host's own claim."""
        is_open = not all(is_definition(each, self.defined) for each in last.conditions)
        if is_open or last.claim in self.general or self._varied(last.claim):
            return False

        def meanings(claim: Claim) -> list[object]:
            claims = self._at_values(claim, claim.step.statement.claims)
            return [(each.op, derivation.shape(each.substitute(self.defined))) for each in claims]

        return meanings(last.claim) == meanings(self.host)

    def _conclusions(self, claim: Claim, cite: Cite) -> dict[Relation, Spans]:
        claims = self._at_values(claim, claim.step.statement.claims)
        return {each: cite(claim, part) for part, each in enumerate(claims, 1)}


def is_definition(relation: Relation, defined: Mapping[str, Term]) -> bool:
    left, op, right = relation
    return op == "=" and left.op == "variable" and defined.get(left.name) == right


def _are_equal(one: Term, other: Term) -> bool:
    with suppress(KernelError):
        return one == other or Algebra(Budget()).equal(one, other)
    return False


def _names(claim: Claim) -> frozenset[str]:
    return claim.step.statement.variables | claim.checked.certificate.theory.rigid


def _gives(facts: Sequence[Relation], wanted: Relation) -> bool:
    """Whether it is one of them, or differs from one by a number, as m >= 1 from m >= 20."""
    return wanted in facts or _is_near(tuple(facts), wanted)


@lru_cache(maxsize=10_000)  # the theorems of one file ask the same of the same lemmas
def _is_near(facts: tuple[Relation, ...], wanted: Relation) -> bool:
    with suppress(KernelError):
        scope = Scope(Algebra(Budget())).assuming_all("h", facts)
        return any(scope.matches(wanted.gap)) and scope.evident(wanted)
    return False
