"""Joins a replayed certificate to the library, which proves its theory's facts about MDPs."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ..kernel.checker import lines_of
from ..kernel.parser import parse_statement, parse_term
from ..kernel.records import Enclose, Line, Step
from ..kernel.terms import Term
from ..kernel.theories import THEORIES
from ..kernel.theory import Theory
from .bundle import files_with, importing
from .steps import Fact, Steps, coq_name
from .syntax import Reals
from .theorem import conclusion, signature

_RANGE = "in'range"  # no label of a certificate has a prime
_LEAST_BITS = 64


class _Join(NamedTuple):
    """How the library reads one form of a theory's theorem."""

    name: str  # of the definition that states it
    numbers: tuple[str, ...]  # its arguments, in the keys of the claim
    conditions: tuple[str, ...] = ()  # under which the gadget's rows are probabilities


_ARMS = _Join(
    "arms_bound",
    ("min_arms", "max_delta", "min_ratio", "kappa", "constant"),
    ("min_arms > 0", "min_ratio > 0", "kappa >= 0", "max_delta*(1 + kappa/sqrt(min_ratio)) < 1"),
)
_TREE = _Join("tree_bound", ("constant",), ("kappa >= 0", "kappa < 8"))
_JOINS = {
    ("jao", "arms"): _ARMS,
    ("jao", "dsat"): _TREE,
    ("last-arm", "arms"): _ARMS,
    ("last-arm", "dsat"): _TREE,
    ("two-sided", "dsat"): _Join("theorem_5", ("1", "constant")),
}


def theory_files(theory: str) -> list[str]:
    return ["symbols", theory.replace("-", "_")]


def proof_of(theory: Theory, fact: Fact) -> str:
    """A tactic that proves a definition or a cited fact, as the kernel's theory prints it."""
    name, part = fact
    if name in theory.definitions:
        return f'by_definition "{name}"'
    return f"by_lemma (cited_{name.replace('-', '_')}_{part} C)"


def lower_bound(steps: Steps) -> str:
    claim = steps.certificate.claim
    theory, form = str(claim.get("theory", next(iter(THEORIES)))), str(claim["form"])
    join = _JOINS[theory, form]
    numbers = {key: parse_term(str(claim[key])) for key in steps.theory.theorems[form].numbers}
    arguments = [parse_term(each).substitute(numbers) for each in join.numbers]
    statement = Reals().applied(join.name, arguments)

    variables, functions, facts, counts = signature(steps)
    cited = ", ".join(name for name in steps.theory.cited if any(name == used for used, _ in facts))
    own = {name: f"x'{name}" for name in variables if name not in steps.theory.rigid}
    values = [own.get(name, f"(the_{name} C)") for name in [*variables, *functions]]
    opening = Reals().applied(f"{form}_from_certificate", numbers.values())
    proof = [
        *(["pose proof in_range'; unpack."] if join.conditions else []),
        f"apply ({opening}); try stated.",
        f"intros {' '.join(['C', *own.values()])}; intros.",
        f"pose proof (certified {' '.join(values)}) as K; cbv zeta in K.",
        *[f"first_premise K ltac:({proof_of(steps.theory, fact)})." for fact in facts],
        *[f"first_premise K ltac:(by_lemma ({name}_counts C))." for name in counts],
        "by_hypotheses K.",
    ]
    parts = [
        "(** * The lower bound *)",
        *([_in_range(steps, join.conditions, numbers)] if join.conditions else []),
        importing([*files_with({join.name}), *theory_files(theory)]),
        f"(* The library proves the cited facts for the gadget itself: {cited}. *)\n"
        f"Theorem lower_bound : {statement}.\nProof.\n  " + "\n  ".join(proof) + "\nQed.",
    ]
    return "\n\n".join(parts)


def _in_range(steps: Steps, conditions: Iterable[str], numbers: Mapping[str, Term]) -> str:
    """The conditions on the claim's numbers, by the checker's interval arithmetic."""
    statement = parse_statement([], [], list(conditions)).substitute(numbers)
    rules = [line.rule for step in steps.certificate.steps for line in lines_of(step.proof)]
    bits = max([_LEAST_BITS, *[rule.bits for rule in rules if isinstance(rule, Enclose)]])
    lines = [Line(str(at), each, Enclose(bits, ())) for at, each in enumerate(statement.claims)]
    return (
        f"{steps.lemma_apart(Step(_RANGE, statement, tuple(lines)))}\n\n"
        f"Lemma in_range' :\n  {conclusion(statement)}.\n"
        f"Proof. pose proof (@{coq_name('step', _RANGE)} no_model) as Last;"
        " concludes Last (point []). Qed."
    )
