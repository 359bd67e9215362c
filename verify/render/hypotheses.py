"""The hypotheses that a line rests on, as reasons. Signs go without saying."""

from collections.abc import Callable, Container, Mapping, Sequence
from typing import NamedTuple

from ..kernel.terms import ONE, ZERO, Relation, Term, variable
from .derivation import SHORT, is_bound, size
from .document import Spans, chains, distinct, formula, listed, math

FEW = 3  # hypotheses, or reasons in all
ALL: Spans = ["the hypotheses"]
_PLURALS = {"bound on": "bounds on", "value of": "values of", "definition of": "definitions of"}


class Given(NamedTuple):
    nouns: list[Spans]  # such as "the bound on T"
    clauses: list[Spans]  # the short ones, written out
    bounds: list[Spans]  # by numbers; these are the first to be left out
    is_telling: bool  # whether the nouns and clauses are more than values of names


class Hypotheses(NamedTuple):
    written: Callable[[Term], Term]
    defined: Container[str]  # the names that the text has introduced
    brief: bool

    def given(self, used: Mapping[Relation, bool], claim: Relation) -> Given:
        """Each comes with whether it is a main ground."""
        dropped = claim.left.names ^ claim.right.names
        real = [e for e, main in used.items() if main and not _is_plain_sign(e, dropped)]
        # Half of a range, such as x <= 1 without 0 <= x, would mislead.
        bounded = {name for each in used if _is_at_most_one(each) for name in each.variables}
        real = [e for e in used if e in real or (is_bound(e) and e.variables & bounded)]
        bounds = [each for each in real if is_bound(each) and size(each) <= SHORT]
        others = [each for each in real if each not in bounds]
        subjects: dict[str, list[Spans]] = {}
        unnamed = []
        for each in others:
            if noun := self._noun(each, is_one_of_many=len(others) > FEW):
                subjects.setdefault(noun[0], []).append([math(noun[1])])
            else:
                unnamed.append(each)
        nouns: list[Spans] = [
            [f"the {_PLURALS.get(words, words) if found[1:] else words} ", *listed(found)]
            for words, each in subjects.items()
            for found in [distinct(each)]
        ]
        clauses = self.clauses(unnamed)
        is_long = len(nouns + clauses) > FEW or any(size(each) > 2 * SHORT for each in unnamed)
        if is_long or (self.brief and others):
            return Given([ALL], [], [], True)
        return Given(nouns, clauses, self.clauses(bounds), any(e.op != "=" for e in others))

    def clauses(self, hypotheses: Sequence[Relation]) -> list[Spans]:
        bodies = [formula(each).links[0] for each in hypotheses]
        return distinct([each.changed(self.written)] for each in chains(bodies))

    def _noun(self, hypothesis: Relation, is_one_of_many: bool) -> tuple[str, Term] | None:
        """A long one is called after the thing that it bounds."""
        left, op, right = formula(hypothesis).links[0]
        if op == "=" and left.op == "variable" and left.name in self.defined:
            return "definition of", left
        if left.op == "sequence" and left.name in right.names:
            return "recurrence for", variable(left.name)
        if left.size + right.size <= SHORT - 4 and not (is_one_of_many and op == "="):
            return None
        for side in (left, right):
            if side.op in ("variable", "sequence") and side.size <= SHORT // 2:
                return "value of" if op == "=" else "bound on", side
        sequences = [name for name, _ in left.sequences]
        is_long = left.size + right.size > 2 * SHORT
        return ("bound on", variable(*sequences)) if is_long and len(sequences) == 1 else None


def _is_at_most_one(relation: Relation) -> bool:
    return relation.left.op == "variable" and relation[1:] == ("<=", ONE)


def _is_plain_sign(relation: Relation, dropped: Container[str]) -> bool:
    """D >= 1 is more than that where one side drops D."""
    left = relation.left
    is_count = left.op == "variable" and relation[1:] == (">=", ONE) and left.name not in dropped
    return is_count or (is_bound(relation) and ZERO in relation and not relation.gap.sequences)
