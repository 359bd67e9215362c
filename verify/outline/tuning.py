"""Values for a lemma's free parameter, where the author only says "choose it well"."""

from collections.abc import Iterator
from contextlib import suppress

from ..kernel.errors import KernelError
from ..kernel.terms import ONE, Relation, Term, variable
from ..prover.indices import parts_of
from ..prover.polynomials import root_of
from ..prover.solving import roots, slope
from ..prover.sums.forms import opaque_atoms


def best_values(link: Relation, name: str) -> Iterator[Term]:
    """Those at which the gap of the link, or an exponent in it, has slope 0."""
    exponents = [part.args[0] for part in link.gap.subterms() if part.name == "exp" and part.args]
    for term in (link.gap, *exponents):
        with suppress(KernelError):
            # Sums and values of sequences are constants here, which `slope` has to be told.
            constants = {
                f"constant_{k}": atom
                for k, atom in enumerate(opaque_atoms(term))
                if name not in atom.variables
            }
            for constant, atom in constants.items():
                term = term.replace(atom, variable(constant))
            if name in term.variables and (derivative := slope(term, name)):
                yield from (each.substitute(constants) for each in roots(derivative, name))


def scales(goal: Relation, fixed: frozenset[str]) -> Iterator[Term]:
    """The claim's own names. And a bound with sqrt(T) often comes from the choice 1/sqrt(T)."""
    yield from map(variable, sorted(goal.variables - fixed))
    for part in dict.fromkeys(parts_of(goal.gap)):
        if part.variables <= goal.variables and part.variables and root_of(part):
            yield from (ONE / part, part)
