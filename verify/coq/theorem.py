"""The theorem about real numbers: the one part of a translation that has to be read."""

from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple

from ..kernel.domains import own_conditions
from ..kernel.terms import BINDERS, Relation, Statement, Term, opened, unused_name, variable
from .steps import Fact, Steps, coq_name, in_term_scope, statement_data
from .syntax import Data, Reals, identifier, listed

_real = Reals()
_AND = " /\\ "


def _needs(term: Term) -> Iterator[str]:
    """Where a term is defined, but for what is plain, such as 2 <> 0."""
    for part in term.subterms():
        if part.op == "pow":
            if not (part.args[1].op == "number" and part.args[1].name.isdigit()):
                yield _real.applied("power_defined", part.args)
        elif part.op == "call" and part.name == "kl":
            yield _real.applied("kl_defined", part.args)
        elif part.op in BINDERS:
            yield from _binder_needs(part)
        else:
            for _, (need, *_), _ in own_conditions(part, frozenset()):
                if not (need.left.op == "number" and Decimal(need.left.name)):
                    yield _real.relation(need)


def _binder_needs(term: Term) -> Iterator[str]:
    for limit in term.outer:
        if not (limit.op == "number" and limit.name.isdigit()):
            yield _real.applied("integer", [limit])
    start, *end = term.outer
    if term.op in ("maximum", "minimum"):
        yield _real.relation(Relation(start, "<=", *end))
    # The limits may mention a variable that has the name of the index.
    index = variable(unused_name(term.name, term.names))
    if needs := dict.fromkeys(_needs(term.body_at(index))):
        guards = [Relation(start, "<=", index), *[Relation(index, "<=", each) for each in end]]
        opening = " -> ".join([f"integer {_real(index)}", *map(_real.relation, guards)])
        yield f"(forall {_real(index)} : real, {opening} -> {_AND.join(needs)})"
    if term.op == "series":
        yield _real(Term("converges", term.args, term.name))


def _plain(relation: Relation) -> str:
    """A general relation says for itself where it is defined."""
    if not relation.is_general:
        return _real.relation(relation)
    integer, guards, body = opened(relation, index := variable(relation.left.name))
    text = _AND.join(_with_needs([body])[0])
    for guard in reversed(guards):
        *needs, own = _with_needs([guard])[0]
        text = _AND.join([*needs, f"({own} -> {text})"]) if needs else f"{own} -> {text}"
    sort = f"integer {_real(index)} -> " if integer else ""
    return f"(forall {_real(index)} : real, {sort}{text})"


def _with_needs(relations: Iterable[Relation]) -> list[list[str]]:
    """For each relation: what it needs that no earlier one has said, and then itself."""
    rows, seen = [], set[str]()
    for relation in relations:
        sides = [] if relation.is_general else [relation.left, relation.right]
        needs = dict.fromkeys(need for side in sides for need in _needs(side))
        rows.append([*[need for need in needs if need not in seen], _plain(relation)])
        seen.update(rows[-1])
    return rows


def _premises(statement: Statement, rigid: frozenset[str] = frozenset()) -> list[list[str]]:
    integers = [f"integer {identifier(name)}" for name in sorted(statement.integers - rigid)]
    return [row for row in [integers, *_with_needs(statement.hypotheses)] if row]


def _calls(term: Term) -> set[str]:
    return ({term.name} if term.op == "call" else set()).union(*map(_calls, term.args))


def _binders(variables: Iterable[str], functions: Mapping[str, int]) -> str:
    typed = [*[(name, 0) for name in variables], *functions.items()]
    return " ".join(
        f"({' '.join(identifier(name) for name, _ in group)} : {'real -> ' * arity}real)"
        for arity, group in groupby(typed, lambda pair: pair[1])
    )


def _shared_guards(facts: list[Statement], rigid: frozenset[str]) -> list[Relation]:
    """The range of the model's parameters, which the facts repeat."""
    guards = [guard for fact in facts for guard in fact.hypotheses if guard.variables <= rigid]
    most = max(map(guards.count, guards), default=0)
    shared = [guard for guard in dict.fromkeys(guards) if guards.count(guard) == most]
    return shared if len(shared) > 1 else []


def printed_fact(fact: Statement, shared: list[Relation], rigid: frozenset[str]) -> str:
    premises = []
    if shared and set(shared) <= set(fact.hypotheses):
        premises = ["in_model"]
        fact = fact._replace(hypotheses=tuple(h for h in fact.hypotheses if h not in shared))
    premises += [each for row in _premises(fact, rigid) for each in row]
    names = " ".join(map(identifier, sorted(fact.variables - rigid)))
    opening = (f"forall {names}, " if names else "") + "".join(f"{each} -> " for each in premises)
    claim = _real.relation(fact.claims[0])
    wrap = "\n    " if len(opening + claim) > 90 else " "
    return f"({opening.rstrip()}{wrap}{claim})" if opening else f"({claim})"


class Signature(NamedTuple):
    """What the theorem quantifies over and assumes before its own hypotheses, in order."""

    variables: list[str]
    functions: dict[str, int]
    facts: dict[Fact, Statement]
    counts: list[str]  # the symbols whose values are integers


def signature(steps: Steps) -> Signature:
    goal, last = steps.certificate.goal, steps.certificate.steps[-1].label
    facts: dict[Fact, Statement] = {
        (name, part): statement
        for name, entry in steps.book.items()
        for part, statement in enumerate(entry.parts, 1)
        if (name, part) in steps.rests_on[last]
    }
    relations = [each for s in [goal, *facts.values()] for each in s.hypotheses + s.claims]
    theory, mentioned = steps.theory, set[str]().union(*[_calls(each.gap) for each in relations])
    by_arity = sorted(theory.symbols.items(), key=lambda pair: pair[::-1])
    functions = {name: arity for name, arity in by_arity if name in mentioned} | goal.sequences
    return Signature(sorted(goal.variables), functions, facts, sorted(mentioned & theory.counts))


def conclusion(goal: Statement) -> str:
    rows = [_AND.join(part) for *needs, own in _with_needs(goal.claims) for part in (needs, [own])]
    return "\n  /\\ ".join(filter(None, rows))


def theorem(steps: Steps) -> str:
    goal, rigid = steps.certificate.goal, steps.theory.rigid
    variables, functions, facts, counts = signature(steps)
    shared = _shared_guards(list(facts.values()), rigid)

    lines = [f"forall {_binders(variables, functions)},"] if variables or functions else []
    if shared:
        guards = _AND.join(map(_real.relation, shared))
        lines.append(f"let in_model := {guards} in")
    for name, parts in groupby(facts, lambda fact: fact[0]):
        lines.append(f"(* {steps.book[name].source}: {name} *)")
        lines += [f"{printed_fact(facts[fact], shared, rigid)} ->" for fact in parts]
    for name in counts:
        args = " ".join("xy"[: functions[name]])
        whole = f"(forall {args}, integer ({name} {args}))" if args else f"integer {name}"
        lines += [f"(* model: {name} counts *)", f"{whole} ->"]
    if premises := _premises(goal):
        lines += ["(* hypotheses *)", *[f"{' -> '.join(row)} ->" for row in premises]]
    lines += ["(* conclusion: each claim is defined and true *)", conclusion(goal)]
    statement = "\n  ".join(lines)
    proof = "\n  ".join(_proof(steps, list(facts), variables, functions))
    return f"(** * The theorem *)\n\nTheorem certified :\n  {statement}.\nProof.\n  {proof}\nQed."


def _proof(
    steps: Steps, facts: list[Fact], variables: list[str], functions: Mapping[str, int]
) -> list[str]:
    """Gives the model's symbols and the variables their values in the last step."""
    last = steps.certificate.steps[-1].label
    bound = {name: f"x'{name}" for name in [*variables, *functions]}

    def meaning(name: str, slots: str) -> str:
        args = slots[: functions.get(name, 0)]
        body = " ".join([bound[name], *args]) if name in bound else "0"
        return f"fun {' '.join(slots)} : real => {body}"

    reals, wholes = (
        listed(meaning(name, "ab") for name in steps.names.symbols[whole])
        for whole in (False, True)
    )
    # Another step may use the name of a variable for a sequence, or the other way round.
    own = steps.certificate.goal.sequences
    sequences = listed(
        meaning(name if name in own else "", "abcd") for name in steps.names.sequences
    )
    values = listed(bound[name] if name in variables else "0" for name in steps.names.variables)
    introduced = [*bound.values(), *[coq_name("given", *fact) for fact in facts]]
    # A bare `intros` would go on into a general claim.
    premises = sum(map(len, _premises(steps.certificate.goal)))
    premises += len(steps.theory.counts.intersection(functions))
    return [
        f"cbv zeta{''.join(f'; intro {name}' for name in introduced)}; do {premises} intro.",
        f"assert (Whole : all_whole {wholes}) by (each_listed; auto using integer_IZR).",
        f"pose (M := model_of {reals} _ Whole {sequences}).",
        f"assert (Last : @proves M {coq_name('statement', last)}).",
        f"{{ apply (@{coq_name('step', last)} M).",
        *[f"  - {steps.instance(fact, coq_name('given', *fact))}." for fact in sorted(facts)],
        f"}} concludes Last (point {values}).",
    ]


def example(steps: Steps) -> str:
    """The certificate's point meets the hypotheses, so they do not contradict each other."""
    goal, data = steps.certificate.goal._replace(claims=()), Data(steps.names)
    goal = goal._replace(integers=goal.integers & goal.variables)
    constants = [
        label
        for label, step in steps.steps.items()
        if not (step.statement.variables or step.statement.hypotheses or step.statement.sequences)
        and not steps.book[label].about_model
    ]
    names = sorted(goal.variables)
    values = steps.certificate.example
    point = listed(
        f"({steps.names.variable(name)}, {data(values[name])})" for name in names if name in values
    )
    roots = []
    for name, low, high, solves in steps.certificate.roots:
        for left, _, right in goal.substitute(values).hypotheses[solves - 1 : solves]:
            roots.append(data.applied(f"Root {steps.names.number(name)}", [low, high, left, right]))
    definitions = in_term_scope(
        "Point",
        f"Definition premises_alone := {statement_data(goal, data)}.",
        f"Definition example_roots : list root := {listed(roots)}.",
        f"Definition example_sequences : sequence_values := {data.sequence_values(values)}.",
        f"Definition example_point : list (term * term) := {point}.",
    )
    claim = "\n  /\\ ".join(_AND.join(row) for row in _premises(goal)) or "True"
    lines = [
        f"destruct (@by_example no_model {steps.largest}",
        f"  {listed(coq_name('statement', each) for each in constants)}",
        "  example_roots example_point example_sequences premises_alone)",
        "  as (N & e & Meets); [each_listed | no_fault |].",
        *[f"{{ apply {coq_name('step', label)}. }}" for label in constants],
        *[f"exists (e {steps.names.number(name)}%nat)." for name in names],
        *[f"exists ({steps.sequence('N', *each)})." for each in goal.sequences.items()],
        "apply reads_ok in Meets; destruct N; spell_out; settle.",
    ]
    opening = f"exists {_binders(names, goal.sequences)},\n  " if names or goal.sequences else ""
    proof = "\n  ".join(lines)
    return (
        f'{definitions}\n\nInfix "^" := power : R_scope.\n\n'
        f"Example hypotheses_can_hold :\n  {opening}{claim}.\nProof.\n  {proof}\nQed."
    )
