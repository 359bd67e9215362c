"""The two operations on terms that rules need: the derivative, and the summand of a sum."""

from .domains import fixed_exponent, successor, whole_exponent
from .errors import Rejected
from .terms import ONE, TWO, ZERO, Relation, Term, number, variable


def derivative(term: Term, name: str) -> Term:
    """Wherever the term and this result are both defined, the term has this derivative.

    That holds because nothing is cancelled: a root that varies stays in a divisor.
    """
    if name not in term.variables:
        return ZERO
    match term.name if term.op == "call" else term.op, term.args:
        case "variable", _:
            return ONE
        case "add" | "neg", args:
            return Term(term.op, tuple([derivative(arg, name) for arg in args]))
        case "mul", (left, right):
            return derivative(left, name) * right + left * derivative(right, name)
        case "div", (left, right):
            return derivative(left, name) / right - left * derivative(right, name) / right**TWO
        case "pow", (base, _) if power := whole_exponent(term):
            return number(power) * base ** number(power - 1) * derivative(base, name)
        case "pow", (base, exponent) if fixed_exponent(exponent):
            return exponent * term / base * derivative(base, name)
        case "sqrt", (inner,):
            return derivative(inner, name) / (TWO * term)
        case "log", (inner,):
            return derivative(inner, name) / inner
        case "exp", (inner,):
            return derivative(inner, name) * term
    raise Rejected(f"{term} cannot be differentiated in {name}")


def term_count(start: Term, end: Term) -> Term:
    """The number of indices in start..end, if this is not negative."""
    return end if start == ONE else successor(end) if start == ZERO else end - start + ONE


def summand(term: Term, index: Term, start: Term, end: Term, counting: bool = True) -> Term | None:
    """A term whose sum over the range is `term`, which does not mention the index."""

    def of(part: Term) -> Term | None:
        return summand(part, index, start, end, counting)

    if counting and term == term_count(start, end):
        return ONE
    match term.op, term.args:
        case "number", _ if term == ZERO:
            return ZERO
        case "sum", _ if term.outer == (start, end):
            return term.body_at(index)
        case "add" | "neg", args:
            parts = [part for arg in args if (part := of(arg)) is not None]
            return Term(term.op, tuple(parts)) if len(parts) == len(args) else None
        case "mul", (left, right) if (part := of(right)) is not None:
            return left * part
        case "mul" | "div", (left, right) if (part := of(left)) is not None:
            return Term(term.op, (part, right))
    return None


def uses_count(claim: Relation, start: Term, end: Term) -> bool:
    """Whether a summand of the claim stands for the number of terms."""
    index = variable("@")
    return any(
        summand(side, index, start, end) != summand(side, index, start, end, counting=False)
        for side in (claim.left, claim.right)
    )
