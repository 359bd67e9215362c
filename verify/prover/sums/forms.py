"""Terms as linear combinations of unknown monomials.

A term is opaque if it has a sum, a sequence or a theory's symbol in it, and otherwise plain. Only
plain terms have values at sample points.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from ...kernel.algebra import expanded_exponent
from ...kernel.calculus import term_count
from ...kernel.errors import TooLarge
from ...kernel.terms import BINDERS, ONE, ZERO, Relation, Term, function, number, variable
from ..numeric import FUNCTIONS
from ..polynomials import (
    canonical,
    coefficients,
    constant,
    expanded,
    factored,
    flat_factors,
    has_varying_exponent,
    is_atom,
    is_zero,
    product,
    tidy,
    total,
)

Form = dict[Term, Term]  # the coefficient of each monomial; the monomial ONE has the rest
_Pieces = list[tuple[Term, Counter[Term]]]
_CACHED = 1 << 14
_MAX_PIECES = 400
_LINEAR = ("add", "neg", "number", "variable")


class Span(NamedTuple):
    start: Term
    end: Term

    @property
    def length(self) -> Term:
        return term_count(self.start, self.end)

    @property
    def proper(self) -> Relation:
        """Whether `length` is the number of terms."""
        return Relation(self.length, ">=", ZERO)

    def containing(self, index: Term) -> list[Relation]:
        return [Relation(self.start, "<=", index), Relation(index, "<=", self.end)]

    def over(self, index: Term, body: Term, op: str = "sum") -> Term:
        return Term(op, (self.start, self.end, body), index.name)


@lru_cache(_CACHED)
def span_of(ranged: Term) -> Span:
    return Span(*map(expanded, ranged.outer))


def is_leaf(term: Term) -> bool:
    """A value of a sequence or of a symbol."""
    return term.op == "sequence" or (term.op == "call" and term.name not in FUNCTIONS)


@lru_cache(_CACHED)
def is_opaque(term: Term) -> bool:
    return is_leaf(term) or term.op == "if" or term.op in BINDERS or any(map(is_opaque, term.args))


def is_plain(relation: Relation) -> bool:
    return not (is_opaque(relation.left) or is_opaque(relation.right))


@lru_cache(_CACHED)
def opaque_atoms(term: Term) -> tuple[Term, ...]:
    """The outermost sums and values of sequences, as they are written."""
    if is_leaf(term) or term.op in BINDERS:
        return (term,)
    return tuple(dict.fromkeys(atom for arg in term.args for atom in opaque_atoms(arg)))


@lru_cache(_CACHED)
def leaves(term: Term) -> tuple[Term, ...]:
    """The values of sequences, those in bodies too."""
    inner = [each for arg in term.args for each in leaves(arg)]
    return tuple(dict.fromkeys([term, *inner] if is_leaf(term) else inner))


@lru_cache(_CACHED)
def heads(term: Term) -> frozenset[str]:
    return frozenset(each.name for each in leaves(term))


@lru_cache(_CACHED)
def _order(base: Term) -> tuple[int, str]:
    return base.size, str(base)


def monomial(powers: Iterable[tuple[Term, int]]) -> Term:
    return product(Fraction(1), sorted(powers, key=lambda pair: _order(pair[0])))


@lru_cache(_CACHED)
def factors(term: Term) -> dict[Term, int]:
    """Of a monomial."""
    return {base: power for base, power in flat_factors(term)[1].items() if power}


@lru_cache(_CACHED)
def cofactor(whole: Term, part: Term) -> Term:
    powers = Counter(factors(whole))
    powers.subtract(factors(part))
    return monomial(powers.items())


def divides(part: Term, whole: Term) -> bool:
    have = factors(whole)
    return all(0 < power / have.get(base, -power) <= 1 for base, power in factors(part).items())


def times(first: Term, second: Term) -> Term:
    return second if first == ONE else first if second == ONE else first * second


def _pieces(term: Term, is_unknown: Callable[[Term], bool]) -> _Pieces:
    if not is_unknown(term):
        return [(term, Counter())]
    if is_atom(term):
        atom = canonical(term)
        return [(ONE, Counter([atom]))] if is_unknown(atom) else [(atom, Counter())]
    first, last = term.args[0], term.args[-1]
    if term.op == "add":
        return [each for arg in term.args for each in _pieces(arg, is_unknown)]
    if term.op == "neg":
        return [(-weight, powers) for weight, powers in _pieces(first, is_unknown)]
    if term.op == "pow":
        power, found = expanded_exponent(term) or 0, [(ONE, Counter[Term]())]
        base = _inverse(first, is_unknown) if power < 0 else _pieces(first, is_unknown)
        for _ in range(abs(power)):
            found = _multiplied(found, base)
        return found
    other = _pieces if term.op == "mul" else _inverse
    return _multiplied(_pieces(first, is_unknown), other(last, is_unknown))


def _inverse(term: Term, is_unknown: Callable[[Term], bool]) -> _Pieces:
    if not is_unknown(term):
        return [(ONE / term, Counter())]
    scale, powers = factored(term)
    known = product(1 / scale, [(base, -k) for base, k in powers if not is_unknown(base)])
    return [(known, Counter({base: -k for base, k in powers if is_unknown(base)}))]


def _multiplied(left: _Pieces, right: _Pieces) -> _Pieces:
    if len(left) * len(right) > _MAX_PIECES:
        raise TooLarge("a product is too large to expand")
    found = []
    for weight, powers in left:
        for other_weight, other_powers in right:
            merged = powers.copy()
            merged.update(other_powers)
            found.append((times(weight, other_weight), merged))
    return found


def form_by(term: Term, is_unknown: Callable[[Term], bool]) -> Form:
    groups: dict[Term, list[Term]] = {}
    for weight, powers in _pieces(term, is_unknown):
        groups.setdefault(monomial(powers.items()), []).append(weight)
    weights = {key: total(group) for key, group in groups.items()}
    return {key: weight for key, weight in weights.items() if not is_zero(weight)}


@lru_cache(_CACHED)
def form(term: Term, loose: str = "") -> Form:
    """In its opaque monomials. The variable `loose` counts as opaque."""
    return form_by(term, lambda part: is_opaque(part) or loose in part.variables)


@lru_cache(_CACHED)
def form_in(term: Term, index: Term) -> Form:
    """In the monomials that have the index."""
    return form_by(term, lambda part: index.name in part.variables)


def unknowns(term: Term) -> list[Term]:
    return [each for each in form(term) if each != ONE]


def is_linear(term: Term) -> bool:
    return all(each in opaque_atoms(each) for each in unknowns(term))


def separated(term: Term, index: Term) -> tuple[Term, Term]:
    """A factor without the index, and the monomial that is left."""
    scale, powers = factored(term)
    fixed, moving = [], []
    for base, power in powers:
        if index.name not in base.variables:
            fixed.append((base, power))
        elif (row := coefficients(base, index))[1:] and (constant(row[-1]) or 0) < 0:
            scale *= Fraction(-1) ** power
            moving.append((expanded(-base), power))
        else:
            moving.append((base, power))
    return product(scale, fixed), monomial(moving)


def _signed(pieces: Iterable[tuple[Term, Term]]) -> tuple[list[Term], list[Term]]:
    """The products that are added, and those that are subtracted."""
    added, subtracted = list[Term](), list[Term]()
    for weight, unknown in pieces:
        scale, powers = flat_factors(tidy(weight))
        if scale:
            size = product(abs(scale), powers.items())
            (added if scale > 0 else subtracted).append(times(size, unknown))
    return added, subtracted


def combined(pieces: Iterable[tuple[Term, Term]]) -> Term:
    """The sum of coefficient * unknown, each unknown being a factor as a whole."""
    added, subtracted = _signed(pieces)
    return total([*added, *[-each for each in subtracted]])


def balanced(pieces: Iterable[tuple[Term, Term]], op: str) -> Relation:
    """`combined(pieces) op 0`, with the negative terms moved across."""
    high, low = map(total, _signed(pieces))
    return Relation(high, op, low) if op == "=" else Relation(low, op.replace(">", "<"), high)


def at(term: Term, index: Term, value: Term) -> Term:
    return term.substitute({index.name: value})


def plus(term: Term, offset: int | Fraction) -> Term:
    return expanded(term + number(offset))


@lru_cache(_CACHED)
def offset_between(first: Term, second: Term) -> Fraction | None:
    return constant(second - first)


def as_sequence(binder: Term) -> Term:
    return function([binder.name], binder.args[-1])


def parameters_of(binder: Term) -> dict[str, Term]:
    """Its limits and its body, by their names in a standard fact."""
    return {**dict(zip("ab", binder.outer, strict=False)), "f": as_sequence(binder)}


def solved(gap: Term, name: str) -> Term | None:
    """The value of the variable at which the gap is 0, if it has a fixed slope in it."""
    row = coefficients(gap, variable(name))
    if len(row) != 2 or not constant(row[1]) or name in row[0].variables:
        return None
    return expanded(-row[0] / row[1])


def function_parts(term: Term) -> Iterator[Term]:
    """What the factors of a monomial are functions of."""
    for base in factors(term):
        if base.op == "add":
            yield base
        elif not is_leaf(base):
            yield from filter(is_opaque, base.outer)


@lru_cache(_CACHED)
def neat(term: Term) -> Term:
    """With what was put for an index worked out: k + 1 - 1 is k."""
    if term.op == "add" and all(each.op in _LINEAR for each in term.subterms()):
        return expanded(term)
    if has_varying_exponent(term) and constant(term.args[1]) is not None:
        return term  # the kernel tells x^2 from x^(n - n + 2)
    return Term(term.op, tuple(map(neat, term.args)), term.name)


def neat_sides(relation: Relation) -> Relation:
    return Relation(neat(relation.left), relation.op, neat(relation.right))


def gap_op(goal: Relation) -> str:
    """As it stands between the gap and 0."""
    return goal.op.replace("<", ">")
