"""What hypotheses assume without saying so: that their own terms are defined."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from .algebra import Algebra
from .domains import Condition, exponents_of, fixed_exponent, is_integer, own_conditions
from .enclosure import Enclosure, interval_signs
from .errors import KernelError
from .indices import Index, all_parts, quantified
from .limits import Budget
from .scope import Scope
from .signs import ANY, NEGATIVE, NONNEGATIVE, NULL, from_parts, plus, times
from .terms import BINDERS, ZERO, Relation, Signs, Statement, Term, call, opened, variable

Options = tuple[Relation, ...]  # one of them holds
WHY_ADDED = "for the hypotheses to be defined"
_LONGEST_CHAIN = 4
_WORK = 30_000  # past this, a condition is shown even if the others give it


class _Need(NamedTuple):
    """One of the options holds at each value of the indices."""

    indices: tuple[Index, ...]
    options: Options

    def written(self) -> Options:
        return quantified(self.indices, self.options[0]), *self.options[1:]


def added_conditions(statement: Statement) -> list[Options]:
    """What the hypotheses need in order to be defined, but for what the others plainly give.

    A `for` in the first option covers the other options too, as it does in their text.
    """
    waiting = {each: list(_needs(each, statement)) for each in statement.hypotheses}
    known, added = _Known(Scope(_algebra())), list[_Need]()
    while any(waiting.values()):
        # A hypothesis counts only once it is defined, so that none vouches for its own terms.
        ready = [each for each in waiting if all(map(known.meets, waiting[each]))]
        for hypothesis in ready or list(waiting)[:1]:
            for need in waiting.pop(hypothesis):
                if not ready and not known.meets(need):
                    indices, options = need
                    left = [e for e in options if not known.meets(_Need(indices, (e.negated(),)))]
                    added.append(_Need(indices, tuple(left) or options))
                    known = known.assuming(added[-1].written())
            known = known.assuming((hypothesis,))
    weaker = {
        _Need(indices, (first._replace(op=f"{first.op}="),))
        for indices, (first, *others) in added
        if not others
    }
    return [each.written() for each in dict.fromkeys(added) if each not in weaker]


def plainly_gives(statement: Statement, relation: Relation) -> bool:
    """For a relation that is defined wherever the hypotheses are."""
    return _Known(Scope.of(statement, Algebra(Budget()))).gives((relation,))


def options_text(options: Options) -> str:
    return " or ".join(map(str, options))


def _algebra() -> Algebra:
    budget = Budget()
    budget.left = _WORK
    return Algebra(budget)


def _needs(hypothesis: Relation, statement: Statement) -> Iterator[_Need]:
    """But for those without a name in them, which the example settles."""
    for indices, part in all_parts(hypothesis, statement.variables):
        integers = statement.integers.union([each.name for each in indices if each.integer])
        found = [_exact(condition, integers) for condition in own_conditions(part, integers)]
        for limit in part.outer if part.op in BINDERS else ():
            if powers := [Relation(each, ">=", ZERO) for each in exponents_of(limit)]:
                found += [(each, Relation(limit, "=", call("floor", limit))) for each in powers]
        for options in found:
            if any(quantified(indices, option).gap.names for option in options):
                yield _Need(indices, options)


def _exact(condition: Condition, integers: frozenset[str]) -> Options:
    """A proof needs more of a power with a real exponent than its mere definedness does."""
    term, options, necessary = condition
    if term.op != "pow" or necessary or is_integer(term.args[1], integers):
        return options
    base, exponent = term.args
    if options == (Relation(base, ">=", ZERO),):
        return (*options, Relation(exponent, "=", call("floor", exponent)))
    return Relation(base, "!=", ZERO), Relation(exponent, ">=", ZERO)


def _positions(need: _Need) -> dict[Term, bool]:
    """Where a general hypothesis may bear on the need, and whether that is at an integer."""
    parts = [part for option in need.options for part in option.gap.subterms()]
    arguments = [arg for part in parts if part.op == "sequence" for arg in part.args]
    indices = {variable(index.name): index.integer for index in need.indices}
    return {arg: not exponents_of(arg) for arg in arguments} | indices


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

    def meets(self, need: _Need) -> bool:
        known = self
        for guard in [guard for index in need.indices for guard in index.guards]:
            known = known.assuming((guard,))
        with suppress(KernelError):
            positions = _positions(need)
            for fact in self.scope.facts.values():
                if fact.is_general:
                    for instance in list(known._instances(fact, positions)):
                        known = known.assuming((instance,))
        return known.gives(need.options)

    def _instances(self, fact: Relation, positions: dict[Term, bool]) -> Iterator[Relation]:
        if not fact.is_general:
            yield fact
            return
        for position, is_whole in positions.items():
            self.scope.algebra.budget.spend(fact.left.size)
            integer, guards, body = opened(fact, position)
            if (is_whole or not integer) and all(self.gives((guard,)) for guard in guards):
                yield from self._instances(body, positions)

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
        if not term.variables:
            yield interval_signs(Enclosure({}, 64, self.scope.algebra.budget)(term))
        yield from_parts(term, lambda part: self.signs(part, links))
        match term.op, term.args:
            case "add", (Term(op="div", args=(top, bottom)), rest):
                yield times(
                    self.signs(top + rest * bottom, links), self.signs(bottom, links) - NULL
                )
        for fact in self.scope.facts.values():
            rising = times(NEGATIVE, fact.signs) if "<" in fact.op else fact.signs
            falling = times(NEGATIVE, rising)
            for side, other, excess in ((fact[0], fact[2], rising), (fact[2], fact[0], falling)):
                if side.variables and (moved := self._moved(term, side, other, excess, links - 1)):
                    yield plus(moved[1], self.signs(moved[0], links - 1))

    def _moved(
        self, term: Term, side: Term, other: Term, excess: Signs, links: int
    ) -> tuple[Term, Signs] | None:
        """The term with one `side` replaced by `other`, and the signs of what it loses by that."""
        self.scope.algebra.budget.spend(1)
        if term == side:
            return other, excess
        reach = {"add": len(term.args), "neg": 1, "mul": 2, "div": 1, "pow": 1}.get(term.op, 0)
        for place, part in enumerate(term.args[:reach]):
            if side.variables <= part.variables and (
                found := self._moved(part, side, other, excess, links)
            ):
                new, loss = found
                if term.op == "pow":
                    bases = self.signs(part, links) | self.signs(new, links)
                    if not bases <= NONNEGATIVE or (fixed_exponent(term.args[1]) or 0) <= 0:
                        return None
                elif term.op != "add":
                    factor = (
                        NEGATIVE if term.op == "neg" else self.signs(term.args[1 - place], links)
                    )
                    loss = times(loss, factor)
                moved = Term(term.op, (*term.args[:place], new, *term.args[place + 1 :]))
                return None if loss == ANY else (moved, loss)
        return None
