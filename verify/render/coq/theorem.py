"""The theorem about real numbers: the one part of a translation that has to be read."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import groupby

from ...kernel.domains import conditions
from ...kernel.model import INTEGER_SYMBOLS, RIGID, SYMBOLS
from ...kernel.terms import BINDERS, Relation, Statement, Term
from .steps import Fact, Steps, coq_name, in_term_scope, statement_data
from .syntax import Data, Reals, identifier, listed

_real = Reals()


def _needs(term: Term) -> Iterator[str]:
    """Where a term is defined, but for what is plain, such as 2 <> 0. No goal's sum has needs."""
    for part in term.subterms():
        if part.op == "pow":
            if not (part.args[1].op == "number" and part.args[1].name.isdigit()):
                yield _real.applied("power_defined", part.args)
        elif part.op == "call" and part.name == "kl":
            yield _real.applied("kl_defined", part.args)
        else:
            if part.op in BINDERS:
                yield _real.applied("integer", part.args[:1])
            for owner, (need, *_), _ in conditions(part, frozenset()):
                if owner is part and not (need.left.op == "number" and Decimal(need.left.name)):
                    yield _real.relation(need)


def _with_needs(relations: Iterable[Relation]) -> list[list[str]]:
    """For each relation: what it needs that no earlier one has said, and then itself."""
    rows, seen = [], set[str]()
    for relation in relations:
        needs = dict.fromkeys([*_needs(relation.left), *_needs(relation.right)])
        rows.append([*[need for need in needs if need not in seen], _real.relation(relation)])
        seen.update(rows[-1])
    return rows


def _premises(statement: Statement, rigid: frozenset[str] = frozenset()) -> list[list[str]]:
    integers = [f"integer {identifier(name)}" for name in sorted(statement.integers - rigid)]
    return [row for row in [integers, *_with_needs(statement.hypotheses)] if row]


def _symbols(term: Term) -> set[str]:
    own = {term.name} if term.op == "call" and term.name in SYMBOLS else set()
    return own.union(*map(_symbols, term.args))


def _binders(variables: Iterable[str], symbols: Iterable[str] = ()) -> str:
    typed = [(name, 0) for name in variables] + [(name, SYMBOLS[name]) for name in symbols]
    return " ".join(
        f"({' '.join(identifier(name) for name, _ in group)} : {'real -> ' * arity}real)"
        for arity, group in groupby(typed, lambda pair: pair[1])
    )


def _shared_guards(facts: list[Statement]) -> list[Relation]:
    """The range of the model's parameters, which the facts repeat."""
    guards = [guard for fact in facts for guard in fact.hypotheses if guard.variables <= RIGID]
    most = max(map(guards.count, guards), default=0)
    shared = [guard for guard in dict.fromkeys(guards) if guards.count(guard) == most]
    return shared if len(shared) > 1 else []


def _fact(fact: Statement, shared: list[Relation]) -> str:
    premises = []
    if shared and set(shared) <= set(fact.hypotheses):
        premises = ["in_model"]
        fact = fact._replace(hypotheses=tuple(h for h in fact.hypotheses if h not in shared))
    premises += [each for row in _premises(fact, RIGID) for each in row]
    names = " ".join(map(identifier, sorted(fact.variables - RIGID)))
    opening = f"forall {names}, " * bool(names) + "".join(f"{each} -> " for each in premises)
    claim = _real.relation(fact.claims[0])
    wrap = "\n    " if len(opening + claim) > 90 else " "
    return f"({opening.rstrip()}{wrap * bool(opening)}{claim})"


def theorem(steps: Steps) -> str:
    goal, last = steps.certificate.goal, steps.certificate.steps[-1].label
    facts: dict[Fact, Statement] = {
        (name, part): statement
        for name, entry in steps.book.items()
        for part, statement in enumerate(entry.parts, 1)
        if (name, part) in steps.rests_on[last]
    }
    relations = [each for s in [goal, *facts.values()] for each in s.hypotheses + s.claims]
    mentioned = set().union(*[_symbols(each.gap) for each in relations])
    symbols = sorted(mentioned, key=lambda name: (SYMBOLS[name], name))
    variables, shared = sorted(goal.variables), _shared_guards(list(facts.values()))

    lines = [f"forall {_binders(variables, symbols)},"] if variables or symbols else []
    if shared:
        guards = " /\\ ".join(map(_real.relation, shared))
        lines.append(f"let in_model := {guards} in")
    for name, parts in groupby(facts, lambda fact: fact[0]):
        lines.append(f"(* {steps.book[name].source}: {name} *)")
        lines += [f"{_fact(facts[fact], shared)} ->" for fact in parts]
    for name in sorted(mentioned & INTEGER_SYMBOLS):
        args = " ".join("xy"[: SYMBOLS[name]])
        lines += [f"(* model: {name} counts *)", f"(forall {args}, integer ({name} {args})) ->"]
    if premises := _premises(goal):
        lines += ["(* hypotheses *)", *[f"{' -> '.join(row)} ->" for row in premises]]
    rows = [
        " /\\ ".join(part) for *needs, own in _with_needs(goal.claims) for part in (needs, [own])
    ]
    lines += [
        "(* conclusion: each claim is defined and true *)",
        "\n  /\\ ".join(filter(None, rows)),
    ]
    statement = "\n  ".join(lines)
    proof = "\n  ".join(_proof(steps, list(facts), variables, symbols))
    return f"(** * The theorem *)\n\nTheorem certified :\n  {statement}.\nProof.\n  {proof}\nQed."


def _proof(steps: Steps, facts: list[Fact], variables: list[str], symbols: list[str]) -> list[str]:
    """Gives the model's symbols and the variables their values in the last step."""
    last = steps.certificate.steps[-1].label
    bound = {name: f"x'{name}" for name in variables + symbols}

    def meaning(name: str) -> str:
        args = ["a", "b"][: SYMBOLS.get(name, 0)]
        return f"fun a b : real => {' '.join([bound[name], *args]) if name in bound else 0}"

    reals, wholes = (listed(map(meaning, steps.names.symbols[whole])) for whole in (False, True))
    values = listed(bound.get(name, "0") for name in steps.names.variables)
    introduced = [*bound.values(), *[coq_name("given", *fact) for fact in facts]]
    return [
        f"cbv zeta; intros {' '.join(introduced)}; intros.",
        f"assert (Whole : all_whole {wholes}) by (each_listed; auto using integer_IZR).",
        f"pose (M := model_of {reals} _ Whole).",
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
        if not (step.statement.variables or step.statement.hypotheses)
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
        f"Definition example_point : list (term * term) := {point}.",
    )
    claim = "\n  /\\ ".join(" /\\ ".join(row) for row in _premises(goal)) or "True"
    lines = [
        f"destruct (@by_example no_model {steps.largest}",
        f"  {listed(coq_name('statement', each) for each in constants)}",
        "  example_roots example_point premises_alone) as [e Meets]; [each_listed | no_fault |].",
        *[f"{{ apply {coq_name('step', label)}. }}" for label in constants],
        *[f"exists (e {steps.names.number(name)}%nat)." for name in names],
        "spell_out; settle.",
    ]
    opening = f"exists {_binders(names)},\n  " * bool(names)
    proof = "\n  ".join(lines)
    return (
        f'{definitions}\n\nInfix "^" := power : R_scope.\n\n'
        f"Example hypotheses_can_hold :\n  {opening}{claim}.\nProof.\n  {proof}\nQed."
    )
