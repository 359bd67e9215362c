"""Proves relations in which every sequence is written out, for the kernel to confirm a point by.

It takes off `for`, splits at each `if`, and unfolds short sums. What is left goes to the prover.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import chain, count

from ...kernel.errors import KernelError
from ...kernel.records import Each, Induction, Summation
from ...kernel.terms import BINDERS, ONE, ZERO, Relation, Statement, Term, for_all, variable
from ..cases import branches, by_cases
from ..context import Context
from ..indices import parts_of
from ..known import Known, positive, rewriting, using
from ..plain import Tests, rational
from ..polynomials import canonical, has_varying_exponent
from ..steps import Draft
from ..sums.forms import Span, parameters_of
from ..workspace import Clock, Stuck
from .instances import is_indexed
from .leaves import add_leaf
from .series import convergence, partial_bound, past_exceptions
from .unfolding import evaluated, fresh, neighbours, nested, simpler, with_whole_bounds

_STEPS = variable("steps")


class Ties:
    """Its draft collects the steps."""

    def __init__(self, clock: Clock) -> None:
        self.draft, self.clock = Draft(clock), clock
        self._unused = (f"tie-{n}" for n in count(1))
        self.labels: dict[Statement, str | None] = {}

    def add(self, claim: Relation) -> bool:
        statement = Statement(frozenset(), (), (claim,))
        context = self.draft.context(statement, self.search)
        with suppress(KernelError, Stuck, RecursionError):
            proofs = [context.require(claim)]
            self.draft.add(next(self._unused), statement, context, proofs)
            return True
        return False

    def search(self, context: Context, goal: Relation, depth: int) -> Known | None:
        def attempt() -> Known | None:
            with suppress(Stuck):
                return context.evident(goal) or self._prove(context, goal)
            return None

        self.clock.work(2)
        return context.once(("tie", goal), attempt)

    def _prove(self, context: Context, goal: Relation) -> Known:
        if goal.is_general:
            return nested(context, goal, Each(fresh(context), ()))
        if known := evaluated(context, goal):
            return known
        if goal.left.op == "converges" and (known := convergence(context, goal)):
            return known
        parts = list(dict.fromkeys(goal.gap.subterms()))
        for found in chain(neighbours(context, parts), map(partial(_simpler, context), parts)):
            if isinstance(found, Known):
                rest = context.require(goal.rewritten(found.relation))
                return rewriting(context, goal, [found], rest)
            if found:
                inner = branches(context, found).values()
                proofs = [with_whole_bounds(each).require(goal) for each in inner]
                return by_cases(context, goal, found, proofs)
        return self._leaf(context, goal)

    def _leaf(self, context: Context, goal: Relation) -> Known:
        """Its sums and powers first stand as variables, with little more known than their signs."""
        atoms = _atoms(goal)
        given = [each for each in context.hypotheses if each.relation.op != "!="]
        given += [known for atom in atoms if (known := context.evident(positive(atom, True)))]
        if known := self._instance(context, goal, given, atoms):
            return known
        facts = [known for atom in atoms for known in self._facts(context, atom)]
        bounds = (partial_bound(context, atom, goal) for atom in atoms if atom.op == "series")
        if facts := [*facts, *filter(None, bounds)]:
            known = self._instance(context, goal, given + facts, atoms)
        if known := known or (self._instance(context, goal, given, []) if atoms else None):
            return known
        raise Stuck(goal)

    def _instance(
        self, context: Context, goal: Relation, given: list[Known], atoms: list[Term]
    ) -> Known | None:
        """Of a step of its own, in which the atoms and the variables have new names."""
        relations = [goal, *[known.relation for known in given]]
        taken = {part.name for each in relations for part in parts_of(each.gap)}
        spare = (variable(name) for n in count(1) if (name := f"u{n}") not in taken)
        names = {canonical(atom): next(spare) for atom in atoms}
        at = {names[canonical(atom)].name: atom for atom in atoms}
        relations = [
            each._replace(left=_named(each.left, names), right=_named(each.right, names))
            for each in relations
        ]
        pairs = zip(given, relations[1:], strict=True)
        kept = [(k, r) for k, r in pairs if is_indexed(relations[0]) or not is_indexed(r)]
        statement = Statement(frozenset(), tuple(r for _, r in kept), (relations[0],))
        renamed = {old: next(spare) for old in sorted(statement.variables - at.keys())}
        at |= {new.name: variable(old) for old, new in renamed.items()}
        whole = frozenset(renamed[old].name for old in context.scope.integers & renamed.keys())
        label = self._proved(statement.substitute(renamed)._replace(integers=whole), add_leaf)
        return using(context, label, at, [known for known, _ in kept], goal) if label else None

    def _proved(
        self, statement: Statement, add: Callable[[Draft, str, Statement], bool]
    ) -> str | None:
        if statement not in self.labels:
            label = next(self._unused)
            self.labels[statement] = label if add(self.draft, label, statement) else None
        return self.labels[statement]

    def _facts(self, context: Context, atom: Term) -> Iterator[Known]:
        if atom.op == "iterate":
            yield from self._invariants(context, atom)
        if atom.op not in ("sum", "prod"):
            return
        start, end = atom.outer
        index = variable(fresh(context))
        guards = Span(start, end).containing(index)
        for op in (">", ">=", "<=") if atom.op == "sum" else (">", ">="):
            claim = Relation(atom, op, ZERO)
            if atom.op == "prod":
                each = for_all(index.name, guards, Relation(atom.body_at(index), op, ZERO))
                if termwise := context.show(each):
                    name = "prod-positive" if op == ">" else "prod-nonnegative"
                    yield using(context, name, parameters_of(atom), [termwise], claim)
                    return
            elif op != ">" or context.evident(Relation(start, "<=", end)):
                with suppress(Stuck):
                    yield nested(context, claim, Summation(index.name, start, end, ()))
                    return

    def _invariants(self, context: Context, atom: Term) -> Iterator[Known]:
        """Bounds that hold after any number of steps. Each may rest on those before it."""
        first, steps, body = atom.args
        if first.variables or body.variables - {atom.name}:
            return
        general = Term("iterate", (first, _STEPS, body), atom.name)
        orbit = [{_STEPS.name: rational(n)} for n in range(8)]
        for op, bound in (("<=", first), (">=", first), (">", ZERO), (">=", ZERO), ("<", ONE)):
            claim = Relation(general, op, bound)
            statement = Statement(_STEPS.variables, (Relation(_STEPS, ">=", ZERO),), (claim,))
            if (
                all(map(Tests([claim]).hold, orbit))
                and (label := self._proved(statement, self._by_induction))
                and (counted := context.show(Relation(steps, ">=", ZERO)))
            ):
                at = {_STEPS.name: steps}
                yield using(context, label, at, [counted], claim._replace(left=atom))

    def _by_induction(self, draft: Draft, label: str, statement: Statement) -> bool:
        self.labels[statement] = None  # it cannot rest on itself
        context, [claim] = draft.context(statement, self.search), statement.claims
        with suppress(KernelError, Stuck):
            proof = nested(context, claim, Induction(_STEPS.name, fresh(context), (), ()))
            draft.add(label, statement, context, [proof])
            return True
        return False


def _simpler(context: Context, part: Term) -> Known | Relation | None:
    return past_exceptions(context, part) if part.op == "series" else simpler(context, part)


def _atoms(goal: Relation) -> list[Term]:
    def outermost(term: Term) -> Iterator[Term]:
        if term.op in BINDERS or has_varying_exponent(term):
            yield term
        else:
            for arg in term.outer:
                yield from outermost(arg)

    return list(dict.fromkeys(outermost(goal.gap)))


def _named(term: Term, names: Mapping[Term, Term]) -> Term:
    if names and (term.op in BINDERS or term.op == "pow") and canonical(term) in names:
        return names[canonical(term)]
    outer = [_named(arg, names) for arg in term.outer]
    return Term(term.op, (*outer, *term.args[len(outer) :]), term.name)
