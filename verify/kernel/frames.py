"""For each rule with blocks: what a block may assume, and what it has to show."""

from typing import NamedTuple

from .calculus import derivative, summand
from .domains import index_range
from .errors import Rejected
from .records import Cases, Each, Induction, Line, Monotone, Summation
from .scope import Scope
from .terms import ONE, ZERO, Relation, opened, variable


class Frame(NamedTuple):
    fresh: str | None
    integer: bool
    assumptions: tuple[Relation, ...]  # labelled LINE.first, LINE.(first + 1), ...
    target: Relation | None
    first: int = 1

    def enter(self, scope: Scope, label: str) -> Scope:
        """The rule has shown the assumptions defined, but for the one that induction gives."""
        scope = scope.declaring(self.fresh, self.integer) if self.fresh else scope
        for position, assumption in enumerate(self.assumptions, self.first):
            scope = scope.assuming(f"{label}.{position}", assumption)
        return scope


def frames(line: Line) -> dict[str, Frame]:
    """By the name of the block. Block `inside` continues the scope of block `closed`."""
    claim = line.claim
    match line.rule:
        case Cases(split=split):
            return {
                "holds": Frame(None, False, (split,), claim),
                "fails": Frame(None, False, (split.negated(),), claim, first=2),
            }
        case Each(fresh=fresh):
            integer, guards, body = opened(claim, variable(fresh))
            return {"each": Frame(fresh, integer, guards, body)}
        case Induction(on=on, fresh=fresh, start=start):
            index = variable(fresh)
            base, now, then = (claim.substitute({on: at}) for at in (start, index, index + ONE))
            given = (Relation(index, ">=", start), now, Relation(index + ONE, "<=", variable(on)))
            return {
                "base": Frame(None, False, (), base),
                "step": Frame(fresh, True, given, then),
            }
        case Summation(fresh=fresh, start=start, end=end):
            index = variable(fresh)
            left, right = (summand(side, index, start, end) for side in (claim.left, claim.right))
            if left is None or right is None:
                raise Rejected(
                    f"a side of {claim} is not a combination of sums over {start}..{end}"
                )
            target = Relation(left, claim.op, right)
            return {"each": Frame(fresh, True, index_range(index, start, end), target)}
        case Monotone(function=function, fresh=fresh, start=start, end=end, slope=slope):
            x = variable(fresh)
            closed = (Relation(start, "<=", x), Relation(x, "<=", end))
            inside = (Relation(start, "<", x), Relation(x, "<", end))
            target = Relation(derivative(function, fresh), slope, ZERO)
            return {
                "closed": Frame(fresh, False, closed, None),
                "inside": Frame(None, False, inside, target, first=3),
            }
    return {}
