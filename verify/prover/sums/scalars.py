"""Hands goals to the scalar prover: as they are, or with a variable for each opaque term."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from itertools import product as pairs
from math import inf

from ...kernel.checker import entry_of
from ...kernel.errors import KernelError
from ...kernel.records import Step
from ...kernel.terms import (
    BINDERS,
    ONE,
    ZERO,
    Relation,
    Statement,
    Term,
    call,
    unused_name,
    variable,
)
from ..attempt import Attempt
from ..context import Context
from ..known import Known, positive, restated, rewriting, using
from ..lemmas import step_of
from ..linear import combination
from ..nonlinear.methods import quickly, thoroughly
from ..polynomials import canonical, coefficients, constant, expanded, is_call, is_zero, tidy
from ..pruning import without_idle_hypotheses
from ..search import search
from ..steps import Draft
from ..workspace import FRESH_PREFIX, Stuck
from .forms import gap_op, is_leaf
from .place import Place
from .run import STAGES

_GLANCE = 40  # the effort of a brief comparison
_TURN_FUEL = 300
_MAX_STEPS = 5


@dataclass
class _Progress:
    attempt: Attempt
    turns: int = 0
    glanced: bool = False


def scalar(place: Place, context: Context, goal: Relation) -> Known | None:
    """Each level takes up the search where the last one left it."""
    if known := context.evident(goal):
        return known
    if "samples" in vars(context) and not context.samples.allow(goal):
        return None
    if step := _power_step(context, goal):
        simpler = goal.rewritten(step.relation)
        factored = Relation(tidy(simpler.gap), gap_op(goal), ZERO)
        if known := scalar(place, context, factored):
            return rewriting(context, goal, [step], restated(context, known, simpler))
    place.run.spend(3)
    if known := quickly(context, goal):
        return known
    if not (context.samples.allow(goal) and context.wide.signs(goal.gap) <= goal.signs | {0}):
        return None
    progress = context.once(("progress", goal), lambda: _Progress(Attempt(context, [goal])))
    turns = STAGES[place.run.stage].turns - (place.run.lightly > 0)
    if not progress.glanced:
        place.run.spend(_GLANCE)
        progress.glanced = True
        if known := _glance(progress.attempt, goal):
            progress.attempt.proofs[goal] = known
    while goal not in progress.attempt.proofs and progress.turns < turns:
        place.run.spend(_TURN_FUEL * (1 / 2 + progress.turns))
        progress.turns += 1
        with context.workspace.effort.at_most(inf):  # a turn sets its own limit, which ends here
            if progress.turns == 1 and (known := thoroughly(context, goal)):
                progress.attempt.proofs[goal] = known
            else:
                progress.attempt.turn(progress.turns - 1)
    return progress.attempt.proofs.get(goal)


def _glance(attempt: Attempt, goal: Relation) -> Known | None:
    for context, depths in ((attempt.written, (1, 2, 3)), (attempt.context, (1,))):
        with context.workspace.effort.at_most(_GLANCE):
            for depth in depths:
                if known := search(context, goal, depth):
                    return known
    return None


def power_zero(context: Context, term: Term) -> Known | None:
    """Such as x^(n - n) = 1."""
    if term.op == "pow":
        base, exponent = term.args
        if exponent.variables and context.scope.is_integer(exponent) and is_zero(exponent):
            values = {"x": base, "n": exponent}
            return using(context, "power-zero", values, (), Relation(term, "=", ONE))
    return None


def _power_step(context: Context, goal: Relation) -> Known | None:
    """Such as x^(n + 1) = x*x^n, if the goal has both powers."""
    parts = [p for p in goal.gap.subterms() if p.op == "pow" or is_call(p, "exp")]
    parts = [each for each in parts if each.args[-1].variables]
    for power, other in pairs(parts, repeat=2):
        *base, exponent = power.args
        is_whole = bool(base) and context.scope.is_integer(exponent)
        if known := power_zero(context, power):
            return known
        if other.op != power.op or (base and not is_zero(base[0] - other.args[0])):
            continue
        lower, excess = other.args[-1], tidy(exponent - other.args[-1])
        if is_whole and constant(excess) in range(1, _MAX_STEPS):
            less = expanded(exponent - ONE)
            if less.variables and (sign := quickly(context, positive(less, False))):
                claim = Relation(power, "=", base[0] * base[0] ** less)
                return using(context, "power-step", {"x": base[0], "n": less}, [sign], claim)
        is_simpler = (expanded(lower).size, str(lower)) < (expanded(exponent).size, str(exponent))
        if not base and excess != ZERO and is_simpler and lower.variables - excess.variables:
            claim = Relation(power, "=", other * call("exp", excess))
            return using(context, "exp-sum", {"x": lower, "y": excess}, (), claim)
    return None


class _Names:
    """Gives each opaque term a variable."""

    def __init__(self, place: Place, named: Sequence[Term]) -> None:
        self.taken = place.variables | place.run.indices.taken
        self.whole = {term: self._new("x") for term in named}
        self.atoms: dict[Term, Term] = {}
        self.values = {name.name: term for term, name in self.whole.items()}

    def _new(self, stem: str) -> Term:
        self.taken |= {name := unused_name(stem, self.taken)}
        return variable(name)

    def term(self, term: Term) -> Term:
        if term in self.whole:
            return self.whole[term]
        if is_leaf(term) or term.op in BINDERS or term.name.startswith(FRESH_PREFIX):
            if (key := canonical(term)) not in self.atoms:
                stem = term.name if is_leaf(term) else "S" if term.args else "n"
                self.atoms[key] = self._new(stem)
                self.values[self.atoms[key].name] = term
            return self.atoms[key]
        return Term(term.op, tuple(map(self.term, term.args)), term.name)

    def relation(self, relation: Relation) -> Relation:
        return Relation(self.term(relation.left), relation.op, self.term(relation.right))


def as_lemma(
    place: Place,
    goal: Relation,
    facts: Sequence[Relation],
    named: Sequence[Term] = (),
    alone: bool = False,
) -> tuple[Known, list[Relation]] | None:
    """The goal by a scalar lemma, and those of the facts that the lemma assumes.

    Each of the `named` terms is a variable of the lemma. Unless the facts stand `alone`, the plain
    hypotheses count among them. Raises `Stuck` if the lemma looks true, but is not proved.
    """
    names = _Names(place, named)
    claim = names.relation(goal)
    origins = {names.relation(each): each for each in facts}
    given = () if alone else place.plain.hypotheses
    origins |= {names.relation(each.relation): each.relation for each in given}
    hypotheses = _connected(claim, [each for each in origins if each.variables])
    statement = Statement(frozenset(), hypotheses, (claim,))
    is_integer = place.context.scope.is_integer
    integers = {n for n in statement.variables if is_integer(names.values.get(n, variable(n)))}
    workspace, memory = place.context.workspace, place.run.memory
    for wanted in dict.fromkeys([statement._replace(integers=frozenset(integers)), statement]):
        if wanted not in memory:
            place.run.spend(len(wanted.variables) * len(hypotheses) / 2)
            memory[wanted] = Context.of(wanted, workspace)
        if isinstance(context := memory[wanted], Context):
            if known := scalar(place, context, claim):
                with suppress(Stuck, KernelError):
                    memory[wanted] = _recorded(place.run.draft, wanted, context, known)
            elif context.samples.count:
                if context.samples.allow(claim) and context.wide.allow(claim):
                    raise Stuck(goal)  # more facts would only make it harder
                return None
        if isinstance(step := memory[wanted], Step):
            at = {n: v for n, v in names.values.items() if n in step.statement.variables}
            assumed = [origins[each] for each in step.statement.hypotheses]
            return using(place.context, step.label, at, (), goal), assumed
    return None


def _without_idle_bounds(claim: Relation, relations: list[Relation]) -> list[Relation]:
    """Leaves out repeats, and a variable that can meet its hypotheses by being large, or small."""
    relations = list({(expanded(each.gap), each.signs): each for each in relations}.values())
    for name in sorted(
        frozenset().union(*[each.variables for each in relations]) - claim.variables
    ):
        own = [each for each in relations if name in each.variables]
        rows = [coefficients(each.gap, variable(name)) for each in own]
        if all(len(row) == 2 and name not in row[0].variables for row in rows):
            slopes = [constant(row[1]) or 0 for row in rows]
            is_free = all(k > 0 for k in slopes) or all(k < 0 for k in slopes)
            if own and is_free and all(each.op != "=" for each in own):
                return _without_idle_bounds(claim, [e for e in relations if e not in own])
    return relations


def _connected(claim: Relation, relations: list[Relation]) -> tuple[Relation, ...]:
    relations = _without_idle_bounds(claim, relations)
    reached = claim.variables
    while more := [r for r in relations if r.variables & reached and r.variables - reached]:
        reached = reached.union(*[each.variables for each in more])
    return tuple(each for each in relations if each.variables & reached)


def _recorded(draft: Draft, statement: Statement, context: Context, known: Known) -> Step:
    """As a step of its own, without the hypotheses that it has no use for."""
    label = next(n for k in count(1) if (n := f"scalar-{k}") not in draft.book)
    step = without_idle_hypotheses(step_of(label, statement, context, [known]), draft)
    draft.book[label] = entry_of(step, draft.book, draft.theory)
    context.workspace.lemmas[label] = step
    return step


def from_facts(
    place: Place,
    goal: Relation,
    facts: Sequence[Known],
    named: Sequence[Term] = (),
    alone: bool = False,
) -> Known:
    """Raises `Stuck` unless the scalar prover gets the goal from these facts."""
    if not alone and (known := combination(place.context, goal, facts)):
        return known
    by_relation = {each.relation: each for each in [*place.plain.hypotheses, *facts]}
    if (found := as_lemma(place, goal, [each.relation for each in facts], named, alone)) is None:
        raise Stuck(goal)
    known, assumed = found
    return Known(goal, known.how, place.context, tuple(by_relation[each] for each in assumed))
