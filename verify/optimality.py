"""What a certificate must also prove before its value is called best.

A value of the constant *holds* if some point meets the hypotheses, and the claim is true at all
that do. Extra steps rule out the better values, one range after another, out to infinity. The
kernel checks them like any step; this file says what they must state, and is trusted for that.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from .kernel.checker import Checked
from .kernel.domains import conditions, is_integer
from .kernel.errors import KernelError
from .kernel.goal import build_goal
from .kernel.parser import parse_name, parse_term
from .kernel.terms import Relation, Statement, Term, variable
from .values import bounds

LABEL = "no-better-value"
MAX_RANGES = 8
DECIMALS = 6


class Aim(NamedTuple):
    statement: Statement  # with the constant left free
    name: str
    sense: int  # 1 to maximize, and -1 to minimize

    @classmethod
    def of(cls, claim: Mapping[str, object]) -> "Aim":
        key, sense = ("maximize", 1) if "maximize" in claim else ("minimize", -1)
        goal = build_goal({**claim, "value": "0"})
        free = goal._replace(hypotheses=goal.hypotheses[:-1])
        return cls(free, parse_name(str(claim[key])), sense)

    @property
    def is_whole(self) -> bool:
        return self.name in self.statement.integers

    @property
    def own(self) -> tuple[Relation, ...]:
        """The hypotheses about the constant alone."""
        return tuple(each for each in self.statement.hypotheses if each.variables <= {self.name})

    @property
    def others(self) -> tuple[Relation, ...]:
        return tuple(each for each in self.statement.hypotheses if each.variables - {self.name})

    def better_than(self, value: Term) -> Relation:
        return Relation(variable(self.name), ">" if self.sense > 0 else "<", value)

    def failures(self) -> Iterator[Relation]:
        """Each of these makes a link false or undefined."""
        for claim in self.statement.claims:
            yield claim.negated()
            for _, options, necessary in conditions(claim.gap, self.statement.integers):
                if necessary:
                    yield options[0].negated()

    def failing(
        self, start: Term, stop: Term | None, witness: Mapping[str, Term], failure: Relation
    ) -> Statement:
        """For each value past `start`, up to `stop`, the witness is a counterexample."""
        ends = [self.better_than(start), *([self.better_than(stop).negated()] if stop else [])]
        claims = tuple(each.substitute(witness) for each in (*self.others, failure))
        return Statement(self.statement.integers & {self.name}, (*ends, *self.own), claims)

    def excluding(self, start: Term) -> Statement:
        """No value past `start` meets the hypotheses."""
        return self.statement._replace(claims=(self.better_than(start).negated(),))


def last_digit(value: Fraction) -> Fraction:
    """The place that a best value of this size is rounded to."""
    size, place = abs(value), Fraction(1, 10**DECIMALS)
    if 10**DECIMALS <= size < 10 ** (2 * DECIMALS):
        return Fraction(1)
    while 0 < size < place * 10 ** (DECIMALS - 1):
        place /= 10
    while size >= 10 ** (2 * DECIMALS) and size >= place * 10**DECIMALS:
        place *= 10
    return place


def optimality_note(checked: Checked) -> str:
    """All that a certificate with a value shows about other values."""
    claim = checked.certificate.claim
    aim, value = Aim.of(claim), parse_term(str(claim["value"]))
    steps = [step.statement for step in checked.certificate.steps if step.label.startswith(LABEL)]
    side = "above" if aim.sense > 0 else "below"
    with suppress(KernelError):
        if (limit := _limit(aim, steps)) == value:
            return f"this is the best value: every {aim.name} {side} it is ruled out"
        if limit and _within_last_digit(aim, value, limit):
            return f"this is best to its last digit: every {aim.name} {side} {limit} is ruled out"
    return "the claim is proved for this value; a better one is not ruled out"


def _within_last_digit(aim: Aim, value: Term, limit: Term) -> bool:
    rounded = bounds(value)[0]
    place = last_digit(rounded)
    if rounded % place:  # it has more digits than rounding leaves
        place = min(place, Fraction(1, 10**DECIMALS))
    return bounds(aim.better_than(value).gap.substitute({aim.name: limit}), 4096)[1] <= place


def _limit(aim: Aim, steps: Sequence[Statement]) -> Term | None:
    """The number past which these proved steps leave no value that holds."""
    if not 0 < len(steps) <= MAX_RANGES:
        return None
    step, *rest = steps
    if step == aim.excluding(start := step.claims[0].right):
        return _number(start)
    if len(step.hypotheses) != len(aim.own) + (2 if rest else 1):
        return None
    start, stop = step.hypotheses[0].right, step.hypotheses[1].right if rest else None
    if stop and _limit(aim, rest) != stop:
        return None
    for failure in aim.failures():
        witness = _read_witness(aim, (*aim.others, failure), step.claims)
        whole = (witness[name] for name in aim.statement.integers & witness.keys())
        if (
            step == aim.failing(start, stop, witness, failure)
            and all(term.variables <= {aim.name} for term in witness.values())
            and step.variables == {aim.name}
            and all(is_integer(term, step.integers) for term in whole)
        ):
            return _number(start)
    return None


def _number(term: Term) -> Term:
    bounds(term)  # raises for a variable, or for an undefined end, which would empty its range
    return term


def _read_witness(
    aim: Aim, general: Sequence[Relation], special: Sequence[Relation]
) -> dict[str, Term]:
    """What stands in the place of each variable. The caller checks that it fits everywhere."""
    witness: dict[str, Term] = {}
    waiting = [
        pair
        for one, other in zip(general, special, strict=False)
        for pair in ((one.left, other.left), (one.right, other.right))
    ]
    while waiting:
        pattern, term = waiting.pop()
        if pattern.op == "variable" and pattern.name != aim.name:
            witness[pattern.name] = term
        waiting += zip(pattern.args, term.args, strict=False)
    return witness
