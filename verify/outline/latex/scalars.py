"""Refuses a name that would be read as a real number, but seems to be something else."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from ...kernel.errors import KernelError
from ...kernel.parser import parse_chain
from ...kernel.terms import BINDERS, ZERO, Relation, Term, opened, variable
from .factors import Factor
from .names import Names, Use
from .opaque import is_number
from .sightings import COMPLEX, MATRIX, NUMBER, ByLetter, Sighting, Weight
from .tokens import Unreadable, spelled

InPaper = Callable[[Factor], Sighting | None]


class _Counted(NamedTuple):
    """The names that stand where only a number can."""

    surely: set[str]
    unless_matrices: set[str]  # under a root or a logarithm, where no set or vector can


def refuse_other_kinds(
    uses: Iterable[Use],
    seen: ByLetter,
    in_paper: InPaper,
    texts: Sequence[str],
    names: Names,
) -> None:
    """`seen` is from the claim's own formulas, and `texts` has them in the plain grammar."""
    counted = cache(lambda: _counted(texts, names))
    faint: dict[str, tuple[Use, Sighting]] = {}
    for use in {(spelled(each.written.whole), each.is_in_bars): each for each in uses}.values():
        for each in _doubts(use, seen, in_paper, names):
            if each.weight > Weight.HINT or not _is_counted(use, each, counted()):
                faint.setdefault(each.name.letter, (use, each))
                if each.weight > Weight.FAINT:
                    raise _refusal(use, each)
                if len(faint) > 1:
                    raise _refusal(*next(iter(faint.values())))


def _doubts(use: Use, seen: ByLetter, in_paper: InPaper, names: Names) -> Iterator[Sighting]:
    name = use.written
    declared = names.numbers | names.integers | (names.functions if name.arguments else set())
    if not declared.isdisjoint(use.spellings):
        return
    own = [each for each in seen.get(name.letter, []) if each.bears_on(name)]
    is_said = any(each.kind == NUMBER and each.is_of(name) for each in own)
    is_declared = is_said and any(e.kind == NUMBER and e.weight == Weight.DECLARED for e in own)
    for each in filter(None, [*own, None if is_declared else in_paper(name)]):
        # |S| and |x| are sizes, but |A| may be a determinant.
        if each.kind == NUMBER or (use.is_in_bars and each.kind != MATRIX):
            continue
        if each.weight > Weight.HINT and each.is_of(name):
            yield each
        elif not is_said:
            yield each._replace(weight=min(each.weight, Weight.HINT))


def _is_counted(use: Use, sighting: Sighting, counted: _Counted) -> bool:
    if sighting.kind == COMPLEX:
        return False
    may_be_matrix = sighting.kind == MATRIX and sighting.weight > Weight.FAINT
    return use.plain in counted.surely or (
        not may_be_matrix and use.plain in counted.unless_matrices
    )


def _refusal(use: Use, sighting: Sighting) -> Unreadable:
    there = f" at {sighting.written[0].place}" if sighting.written[0].place else ""
    key = "functions" if use.written.arguments else "numbers"
    return Unreadable(
        use.written.whole,
        f"{spelled(use.written.whole):.80} would be read as a real number, but seems to be "
        f"{sighting.kind}: see {spelled(sighting.written):.80}{there}; if it is a number here, "
        f'write {key} = ["{use.declared_as}"] in the claims file',
    )


def _counted(texts: Sequence[str], names: Names) -> _Counted:
    links: list[Relation] = []
    for text in texts:
        with suppress(KernelError):  # which the plain grammar reports
            links += parse_chain(text, None, names.all_sequences())
    links = list(map(_innermost, links))
    parts = [part for link in links for part in (link.left + link.right).subterms()]
    sure = {
        *names.numbers,
        *names.integers,
        *[n for n, key in names.keys.items() if is_number(key)],
    }
    loose = set[str]()
    for part in parts:
        if part.op == "div":
            sure.update(_names_in(part.args[1]))
        elif part.op == "sequence" or part.op in BINDERS:
            sure.update(name for each in part.outer for name in each.variables)
        if part.op in ("div", "pow") or (part.op == "call" and part.name != "abs"):
            loose.update(name for each in part.args[-1:] for name in _names_in(each))
    sums = [[link.left, link.right] for link in links] + [[*p.args] for p in parts if p.op == "add"]
    size = -1
    while size < (size := len(sure)):
        for terms in sums:
            if any(each is not ZERO and _is_number(each, sure) for each in terms):
                sure.update(name for each in terms for name in _forced(each, sure))
    return _Counted(sure, loose)


def _innermost(link: Relation) -> Relation:
    return _innermost(opened(link, variable(link.left.name)).body) if link.is_general else link


def _names_in(term: Term) -> set[str]:
    return {*term.variables, *[name for name, _ in term.sequences]}


def _is_number(term: Term, sure: set[str]) -> bool:
    if term.op in ("variable", "sequence"):
        return term.name in sure
    parts = term.args[-1:] if term.op in BINDERS else term.args
    return (any if term.op == "add" else all)(_is_number(each, sure) for each in parts)


def _forced(term: Term, sure: set[str]) -> Iterator[str]:
    """The names that are numbers if this term is one. In x*y, both may be vectors."""
    if term.op in ("variable", "sequence"):
        yield term.name
    elif term.op == "mul":
        for own, other in (term.args, term.args[::-1]):
            yield from _forced(own, sure) if _is_number(other, sure) else ()
    elif term.op != "pow" or term.args[1].op != "number":  # x^2 may be x.x
        for each in term.args if term.name != "abs" else ():
            yield from _forced(each, sure)
