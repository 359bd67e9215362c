"""What hypotheses assume without saying so: that their own terms are defined."""

from collections.abc import Iterator
from contextlib import suppress

from .algebra import Algebra
from .domains import Condition, conditions, is_integer
from .errors import KernelError
from .limits import Budget
from .scope import Scope
from .signs import NEGATIVE, NULL, from_parts, plus, sign_of, times
from .terms import ZERO, Relation, Signs, Statement, Term, call, number

Options = tuple[Relation, ...]  # one of them holds
_LONGEST_CHAIN = 4


def added_conditions(statement: Statement) -> list[Options]:
    """What the hypotheses need in order to be defined, but for what the others plainly give."""
    waiting = {
        hypothesis: [
            _exact(condition, statement.integers)
            for side in (hypothesis.left, hypothesis.right)
            for condition in conditions(side, statement.integers)
        ]
        for hypothesis in statement.hypotheses
    }
    known, added = _Known(Scope(Algebra(Budget()))), []
    while waiting:
        # A hypothesis counts only once it is defined, so that none vouches for its own terms.
        ready = [each for each in waiting if all(map(known.gives, waiting[each]))]
        for hypothesis in ready or list(waiting)[:1]:
            for options in waiting.pop(hypothesis):
                if not ready and options not in added and not known.gives(options):
                    added.append(options)
                    known = known.assuming(options)
            known = known.assuming((hypothesis,))
    return added


def plainly_gives(statement: Statement, relation: Relation) -> bool:
    """For a relation that is defined wherever the hypotheses are."""
    return _Known(Scope.of(statement, Algebra(Budget()))).gives((relation,))


def options_text(options: Options) -> str:
    return " or ".join(map(str, options))


def _exact(condition: Condition, integers: frozenset[str]) -> Options:
    """A proof needs more of a power with a real exponent than its mere definedness does."""
    term, options, necessary = condition
    if term.op != "pow" or necessary or is_integer(term.args[1], integers):
        return options
    base, exponent = term.args
    if options == (Relation(base, ">=", ZERO),):
        return (*options, Relation(exponent, "=", call("floor", exponent)))
    return Relation(base, "!=", ZERO), Relation(exponent, ">=", ZERO)


class _Known:
    """The sign tables, and short chains of hypotheses: T >= K and K >= 2 give log(T) > 0."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self._signs: dict[tuple[Term, int], Signs] = {}

    def assuming(self, options: Options) -> "_Known":
        with suppress(KernelError):  # knowing less only shows more
            if len(options) == 1:
                return _Known(self.scope.assuming(str(len(self.scope.facts)), options[0]))
        return self

    def gives(self, options: Options) -> bool:
        with suppress(KernelError):
            return any(
                self.signs(option.gap, links) <= option.signs
                for links in range(_LONGEST_CHAIN + 1)
                for option in options
            )
        return False

    def signs(self, term: Term, links: int) -> Signs:
        if (term, links) not in self._signs:
            found = self.scope.signs(term)
            if len(found) > 1 and links:
                found = found.intersection(*self._bounds(term, links))
            self._signs[term, links] = found
        return self._signs[term, links]

    def _bounds(self, term: Term, links: int) -> Iterator[Signs]:
        yield from_parts(term, lambda part: self.signs(part, links))
        match term.op, term.args:
            case "add", (Term(op="div", args=(top, bottom)), rest):
                cleared = self.signs(top + rest * bottom, links - 1)
                yield times(cleared, self.signs(bottom, links) - NULL)
        scale, shape, offset = self.scope.algebra.affine(term)
        for fact in self.scope.facts.values():
            rising = times(NEGATIVE, fact.signs) if "<" in fact.op else fact.signs
            falling = times(NEGATIVE, rising)
            for side, other, excess in ((fact[0], fact[2], rising), (fact[2], fact[0], falling)):
                own = self.scope.algebra.affine(side)
                self.scope.algebra.budget.spend(1)
                if own.shape == shape and own.scale:
                    ratio = scale / own.scale
                    rest = number(ratio) * other + number(offset - ratio * own.offset)
                    yield plus(times(sign_of(ratio), excess), self.signs(rest, links - 1))
