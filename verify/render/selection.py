"""Which lines of a step a summary states, which it cites in place, and which it leaves out."""

from collections.abc import Iterator
from typing import NamedTuple

from ..kernel.book import Book
from ..kernel.checker import Support, lines_of
from ..kernel.records import (
    Block,
    Cases,
    Combine,
    Define,
    Instance,
    Line,
    Needed,
    Rewrite,
    Step,
    Swap,
    Unfold,
    Use,
    blocks,
)
from ..kernel.terms import ZERO, Term

# A reader applies these on sight, so it is enough to name them.
MECHANICAL = frozenset(["sqrt-square", "power-step", "power-zero", "log-one", "exp-zero"])
_SHORT_CLAIM, _SHORT_MULTIPLIER, _FEW_PRODUCTS = 14, 8, 3
_MOST_CASES_TOLD = 6


def named_by(line: Line) -> list[str]:
    """The facts that the line's rule names. Its other support is guards and side conditions."""
    match line.rule:
        case Combine(products=products):
            return [label for product in products for label in product.of]
        case Rewrite(by=by, of=of):
            return [*by, *([of] if of else [])]
        case Instance(of=of) | Needed(of=of):
            return [of]
    return []


class Subdivision(NamedTuple):
    splits: list[Cases]
    leaves: list[Block]


def subdivision(line: Line) -> Subdivision | None:
    """Cases within cases, too many to tell, each split by comparing a term with a number."""
    found = Subdivision([], [])

    def descend(block: Block) -> None:
        rule = block[-1].rule
        if isinstance(rule, Cases) and not (
            rule.split.left.variables and rule.split.right.variables
        ):
            found.splits.append(rule)
            descend(rule.holds)
            descend(rule.fails)
        else:
            found.leaves.append(block)

    descend((line,))
    return found if len(found.leaves) > _MOST_CASES_TOLD else None


class Selection:
    """With `full`, every line is stated."""

    def __init__(self, step: Step, support: Support, book: Book, full: bool) -> None:
        self.lines = {line.label: line for line in lines_of(step.proof)}
        self.support, self.book, self.full = support, book, full
        self._order = {label: position for position, label in enumerate(self.lines)}
        self.claims: dict[str, list[int]] = {}  # by line, the parts of the step that it proves
        first = {line.claim: line.label for line in reversed(step.proof)}
        for part, claim in enumerate(step.statement.claims, 1):
            self.claims.setdefault(first[claim], []).append(part)
        self.routine: set[str] = set()
        for line in self.lines.values():
            if not full and line.label not in self.claims and self._is_routine(line):
                self.routine.add(line.label)
        self.stated = set(self.lines) if full else self._needed()

    def guards(self, line: Line) -> list[str]:
        """The lines, routine ones apart, that it was checked with and does not name."""
        inner = {each.label for each in lines_of([line])}
        others = (self.support[line.label] & self.lines.keys()) - inner - set(named_by(line))
        return sorted(others - self.routine, key=self._order.__getitem__)

    def from_outside(self, line: Line) -> list[str]:
        """The same for all that is inside its blocks, named lines included."""
        inner = {each.label for each in lines_of([line])}
        used = {label for each in inner for label in self.support[each]} & self.lines.keys()
        return sorted(used - inner - self.routine, key=self._order.__getitem__)

    def cited_in_place(self, line: Line) -> bool:
        """Whether naming its source tells a reader what it says."""
        match line.rule:
            case Use(name=name) if self.book[name].source == "library":
                return name in MECHANICAL
            case Use(at=at):
                return all(value.size <= _SHORT_MULTIPLIER for value in at.values())
        return isinstance(line.rule, Unfold | Swap)

    def _is_routine(self, line: Line) -> bool:
        """A short fact that follows at once from the hypotheses."""
        rule, claim = line.rule, line.claim
        for label in self.support[line.label] & self.lines.keys() - self.routine:
            source = self.lines[label].rule
            if isinstance(source, Use) and source.name in MECHANICAL:
                continue
            is_definition = isinstance(source, Define) and isinstance(rule, Rewrite)
            if not is_definition and (label in named_by(line) or claim.op != "!="):
                return False
        short = claim.op == "!=" or (
            claim.left.size + claim.right.size <= _SHORT_CLAIM
            and ((isinstance(rule, Combine) and claim.op == "=") or not _has_power(claim.gap))
        )
        if isinstance(rule, Combine):
            return is_evident(line) or (
                short
                and len(rule.products) <= _FEW_PRODUCTS
                and all(_is_plain(product.times) for product in rule.products)
            )
        return short and isinstance(rule, Rewrite)

    def _needed(self) -> set[str]:
        stated: set[str] = set()
        seen: set[str] = set()
        waiting = [(label, True) for label in self.claims]
        while waiting:
            label, forced = waiting.pop()
            line = self.lines[label]
            if label in self.routine and not forced:
                continue
            if forced or not self.cited_in_place(line):
                stated.add(label)
            if label not in seen:
                seen.add(label)
                waiting += self._needs(line)
        hidden = {
            each.label
            for label in stated
            if subdivision(self.lines[label])
            for block in blocks(self.lines[label].rule).values()
            for each in lines_of(block)
        }
        return (stated | set(filter(self._defines, self.lines))) - hidden

    def _defines(self, label: str) -> bool:
        return isinstance(self.lines[label].rule, Define)

    def _needs(self, line: Line) -> Iterator[tuple[str, bool]]:
        if subdivision(line):
            yield from ((label, False) for label in self.from_outside(line))
            return
        for label in [*named_by(line), *self.guards(line)]:
            if label in self.lines:
                yield label, False
        for name, block in blocks(line.rule).items():
            if name != "closed":
                yield block[-1].label, True


def is_evident(line: Line) -> bool:
    """Whether its witness is only its own gap, whose sign shows in its parts."""
    if not isinstance(line.rule, Combine) or len(line.rule.products) != 1:
        return False
    times, of = line.rule.products[0]
    return not of and times == line.claim.gap and ZERO in (line.claim.left, line.claim.right)


def _has_power(term: Term) -> bool:
    return any(part.op == "pow" for part in term.subterms())


def _is_plain(multiplier: Term) -> bool:
    return multiplier.size <= _SHORT_MULTIPLIER and all(
        part.op not in ("pow", "call") for part in multiplier.subterms()
    )
