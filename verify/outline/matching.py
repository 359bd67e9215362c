"""Finds values for the unknowns of a pattern, at which it is a given term.

An unknown is a variable or a sequence whose name starts with a question mark. A match is only a
guess at where a lemma is meant to be used, so it may be loose: the kernel checks the use.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, product

from ..kernel.terms import BINDERS, Relation, Term, call, function, opened, variable
from ..prover import polynomials
from ..prover.polynomials import coefficients, constant, flat_factors, is_zero, total
from ..prover.sums.forms import neat

Binding = dict[str, Term]
UNKNOWN = "?"
_BOUND = "!"  # starts the name of an index that both sides bind, and that no value may mention
_MOST_SPLITS = 16
_ORDERS = {">": "<", ">=": "<", "<=": "<"}


def unknowns(term: Term) -> frozenset[str]:
    return frozenset(name for name in term.names if name[0] == UNKNOWN)


def _bound(term: Term) -> frozenset[str]:
    return frozenset(name for name in term.variables if name[0] == _BOUND)


def match(pattern: Term, target: Term, binding: Binding) -> Iterator[Binding]:
    pattern = pattern.substitute(binding)
    if not unknowns(pattern):
        if pattern == target or is_zero(pattern - target):
            yield binding
    elif pattern.op == "variable":
        if not _bound(target):
            yield binding | {pattern.name: target}
    elif pattern.op == "sequence" and pattern.name[0] == UNKNOWN:
        yield from _sequence(pattern, target, binding)
    elif pattern.op in ("add", "neg", "mul", "div"):
        yield from _arithmetic(pattern, target, binding)
    elif pattern.op in BINDERS:
        yield from _binder(pattern, target, binding)
    elif (pattern.op, pattern.name, len(pattern.args)) == (
        target.op,
        target.name,
        len(target.args),
    ):
        yield from match_all(list(zip(pattern.args, target.args, strict=True)), binding)
        if pattern.op == "call" and pattern.name in ("min", "max"):
            yield from match_all(list(zip(pattern.args, target.args[::-1], strict=True)), binding)
    elif pattern.op == "pow" and str(pattern.args[1]) == "2" and _bound(pattern):
        yield from match(pattern.args[0], call("sqrt", target), binding)


def match_all(pairs: Sequence[tuple[Term, Term]], binding: Binding) -> Iterator[Binding]:
    if not pairs:
        yield binding
        return
    (pattern, target), *rest = sorted(pairs, key=lambda p: len(unknowns(p[0]) - binding.keys()))
    for found in match(pattern, target, binding):
        yield from match_all(rest, found)


def match_relation(pattern: Relation, target: Relation, binding: Binding) -> Iterator[Binding]:
    """The ranges of general relations are matched where they can be."""
    if pattern.is_general and target.is_general:
        index = variable(f"{_BOUND}{pattern.left.depth}")
        (_, own, body), (_, other, their_body) = opened(pattern, index), opened(target, index)
        for guard, their_guard in product(own, other):
            binding = next(match_relation(guard, their_guard, binding), binding)
        yield from match_relation(body, their_body, binding)
    elif pattern.is_general or target.is_general:
        return
    elif _ORDERS.get(pattern.op, pattern.op) == _ORDERS.get(target.op, target.op):
        sides = [each[::-2] if ">" in each.op else each[::2] for each in (pattern, target)]
        yield from match_all(list(zip(*sides, strict=True)), binding)


def _binder(pattern: Term, target: Term, binding: Binding) -> Iterator[Binding]:
    if pattern.op == target.op:
        index = variable(f"{_BOUND}{pattern.depth}")
        limits = [
            pair for pair in zip(pattern.outer, target.outer, strict=True) if unknowns(pair[0])
        ]
        yield from match_all([*limits, (pattern.body_at(index), target.body_at(index))], binding)


def _sequence(pattern: Term, target: Term, binding: Binding) -> Iterator[Binding]:
    """a(k + 1) is any term, if k is bound. a(n) is a sequence's value, with one argument moving."""
    names = [f"k{position}_" for position in range(len(pattern.args))]
    if _is_bare(pattern) and len(_bound(pattern)) == len(names):
        moved = {
            index: neat(variable(name) - arg + variable(index))
            for arg, name in zip(pattern.args, names, strict=True)
            for index in _bound(arg)
        }
        if not _bound(body := target.substitute(moved)):
            is_shifted = any(arg.op != "variable" for arg in pattern.args)
            yield binding | {pattern.name: function(names, neat(body) if is_shifted else body)}
    elif target.op == "sequence":
        for first in range(len(target.args) - len(names) + 1):
            before, after = target.args[:first], target.args[first + len(names) :]
            body = Term("sequence", (*before, *map(variable, names), *after), target.name)
            if not _bound(body):
                pairs = list(zip(pattern.args, target.args[first:], strict=False))
                yield from match_all(pairs, binding | {pattern.name: function(names, body)})


def _summands(term: Term) -> list[Term]:
    return [part for arg in term.args for part in _summands(arg)] if term.op == "add" else [term]


def _is_shifted_index(term: Term) -> bool:
    indices = _bound(term)
    return len(indices) == 1 and constant(term - variable(min(indices))) is not None


def _is_bare(term: Term) -> bool:
    """Whether it matches any term at all."""
    return term.name.startswith(UNKNOWN) and all(map(_is_shifted_index, term.args))


def _arithmetic(pattern: Term, target: Term, binding: Binding) -> Iterator[Binding]:
    if pattern.op != "add":
        scale, powers = flat_factors(pattern)
        their_scale, theirs = flat_factors(target)
        if scale and their_scale:
            rest = Counter(theirs)
            rest.subtract({base: k for base, k in powers.items() if not unknowns(base)})
            own = [(base, k) for base, k in powers.items() if k and unknowns(base)]
            own.sort(key=lambda pair: (_is_bare(pair[0]), pair[0].op == "add"))
            yield from _factors(own, their_scale / scale, rest, binding)
        return
    name, *others = unknowns(pattern)
    row = [] if others else coefficients(pattern - target, variable(name))
    if len(row) == 2 and not unknowns(value := -row[0] / row[1]):
        yield from match(variable(name), polynomials.neatened(value), binding)
    else:
        yield from _terms(_summands(pattern), _summands(target), binding)


def _terms(own: list[Term], theirs: list[Term], binding: Binding) -> Iterator[Binding]:
    """The last of `own` takes all that the others leave."""
    first, *rest = sorted(own, key=lambda each: (_is_bare(each), bool(unknowns(each))))
    if not rest:
        yield from match(first, total(theirs), binding)
    elif not unknowns(first):
        left = [each for each in theirs if not is_zero(each - first)]
        yield from _terms(rest, left if len(left) < len(theirs) else [*left, -first], binding)
    else:
        for position, term in enumerate(theirs):
            for found in match(first, term, binding):
                others = theirs[:position] + theirs[position + 1 :]
                yield from _terms([each.substitute(found) for each in rest], others, found)


def _factors(
    own: list[tuple[Term, int]], scale: Fraction, theirs: Counter[Term], binding: Binding
) -> Iterator[Binding]:
    """A factor with a shape takes one of theirs, and bare unknowns share out the rest."""
    left = [(base, power) for base, power in theirs.items() if power]
    if not own:
        yield from [] if any(_bound(base) for base, _ in left) else [binding]
        return
    (base, power), *rest = own
    if not _is_bare(base):
        if base.op == "add" and power == 1 and not rest:
            yield from match(base, polynomials.product(scale, left), binding)
        for their_base, their_power in left:
            if their_power * power > 0:
                less = Counter(theirs)
                less[their_base] -= power
                for found in match(base, their_base, binding):
                    yield from _factors(rest, scale, less, found)
        return
    for owners in islice(product(range(len(own)), repeat=len(left)), _MOST_SPLITS):
        pairs = []
        for place, (base, power) in enumerate(own):
            share = [each for each, owner in zip(left, owners, strict=True) if owner == place]
            if (share or len(own) == 1 or scale != 1) and all(k % power == 0 for _, k in share):
                number = scale**power if abs(power) == 1 and not place else Fraction(1)
                value = polynomials.product(number, [(each, k // power) for each, k in share])
                pairs.append((base, value))
        if len(pairs) == len(own):
            yield from match_all(pairs, binding)
