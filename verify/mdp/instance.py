"""One gadget and one learner, evaluated under each planting from the transition tables."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from itertools import compress
from operator import is_not
from typing import NamedTuple

from .chain import Chain, lumped
from .equations import Check, check
from .gadget import Gadget, Pair
from .horizon import Horizon, Means, check_value_bits, check_work, plan
from .learners import Learner
from .limits import MAX_DIAMETER_SIZE, MAX_PLANTINGS, MAX_VECTOR_BITS, within
from .optimal import diameter, optimal_gain
from .product import Product
from .progress import progress
from .quadratic import ZERO, Quadratic
from .reals import Infinite
from .tallies import with_credit, with_earlier_total
from .transitions import Mdp, Row, planted_mdp, reference_mdp


class Outcome(NamedTuple):
    """Of one planting."""

    reward: Quadratic
    final: Quadratic  # W(T)
    plays: Quadratic
    reference_plays: Quadratic
    gain: Quadratic
    tallies: tuple[Means, ...]  # the credit, if it is wanted
    reference_tallies: tuple[Means, ...]  # the same, and then the earlier plays in each class


def _differing(these: Sequence[object], those: Sequence[object]) -> Iterable[int]:
    return compress(range(len(these)), map(is_not, these, those))


class Instance:
    def __init__(
        self,
        gadget: Gadget,
        delta: Quadratic,
        eps: Quadratic,
        learner: Learner,
        start: int,
        horizon: int,
        credits: bool,
    ) -> None:
        self.gadget, self.delta, self.eps, self.credits = gadget, delta, eps, credits
        check_value_bits(int(delta.bottom), horizon)
        self.reference = reference_mdp(gadget, delta)
        self.product = Product(self.reference, learner, start, horizon)
        self.horizon = Horizon(horizon)
        self._rewards = self.product.rewards()
        self._gains: dict[Hashable, Quadratic] = {}

    def planted(self, pair: Pair) -> Mdp:
        return planted_mdp(self.gadget, self.reference, pair, self.delta, self.eps)

    def _shape(self, pair: Pair) -> Hashable:
        """Plantings of one shape give the same MDP, but for the names of its actions."""
        return pair[0], self.gadget.nav[pair[0]][pair[1]]

    def _chain(self, mdp: Mdp, *observed: list[int]) -> Chain:
        return lumped(self.product.chain(mdp, observed))

    def _chains(self, mdp: Mdp, pair: Pair) -> tuple[Chain, Chain]:
        """With the planting, and without it."""
        product, sides = self.product, self.gadget.sides(pair)
        plays = product.plays(sides)
        planted = product.chain(mdp, [self._rewards, plays])
        reference = product.chain(self.reference, [plays])
        if self.credits:
            planted = with_credit(planted, product, mdp, pair)
            reference = with_credit(reference, product, self.reference, pair)
        if self.credits or self.gadget.two_sided:
            for side in sides:
                reference = with_earlier_total(reference, product.plays([side]))
        return lumped(planted), lumped(reference)

    def _means(self, chain: Chain) -> list[Means]:
        unit = self.product.unit
        return [Means(total / unit, final / unit) for total, final in self.horizon.means(chain)]

    def reference_reward(self) -> Means:
        return self._means(self._chain(self.reference, self._rewards))[0]

    def reference_plays(self, pairs: Iterable[Pair]) -> Quadratic:
        return self._means(self._chain(self.reference, self.product.plays(pairs)))[0].total

    def outcomes(self, pairs: Sequence[Pair]) -> dict[Pair, Outcome]:
        """Plantings that come to the same share one `Outcome` object."""
        within(len(pairs), MAX_PLANTINGS, "plantings")
        sides = {pair: self.gadget.sides(pair) for pair in pairs}
        parts = self.product.roles(side for each in sides.values() for side in each)
        roles = {pair: (self._shape(pair), *map(parts.get, sides[pair])) for pair in pairs}
        distinct = {role: pair for pair, role in roles.items()}
        by_role: dict[Hashable, Outcome] = {}

        @cache
        def outcome(planted: Chain, reference: Chain, gain: Quadratic) -> Outcome:
            reward, plays, *tallies = self._means(planted)
            plays0, *tallies0 = self._means(reference)
            return Outcome(*reward, plays.total, plays0.total, gain, (*tallies,), (*tallies0,))

        # The last arm of a tree is the deepest, so its chain is the best guide to the whole cost.
        for role, pair in progress(list(distinct.items())[::-1], "plantings"):
            chain, reference = self._chains(mdp := self.planted(pair), pair)
            if not by_role:
                self._check_cost(chain, len(distinct))
            if (shape := self._shape(pair)) not in self._gains:
                self._gains[shape] = optimal_gain(mdp, pair)
            by_role[role] = outcome(chain, reference, self._gains[shape])
        return {pair: by_role[roles[pair]] for pair in pairs}

    def _check_cost(self, chain: Chain, plantings: int) -> None:
        rounds = self.horizon.rounds
        check_work(plantings * (plan(chain, rounds).work + 5_000 * self.product.count))
        bits = 8 * plantings * check_value_bits(chain.unit, rounds)
        within(bits, MAX_VECTOR_BITS, "bits of exact values at once", "shorten the horizon")

    def diameter(self, pairs: Sequence[Pair]) -> Quadratic | Infinite:
        """The largest over the plantings."""
        shapes = self.check_diameter_size(pairs)
        longest = ZERO
        for pair in progress(shapes, "diameters"):
            if isinstance(length := diameter(self.planted(pair)), Infinite):
                return length
            longest = max(longest, length)
        return longest

    def check_diameter_size(self, pairs: Sequence[Pair]) -> list[Pair]:
        """One planting of each shape."""
        shapes = list({self._shape(pair): pair for pair in pairs}.values())
        size = len(self.gadget.states) * sum(map(len, self.reference.choices())) * len(shapes)
        within(size, MAX_DIAMETER_SIZE, "states times distinct rows times plantings for a diameter")
        return shapes

    def one_step(self, pairs: Sequence[Pair]) -> Check:
        """The identity on every row of every table. It shows a row that fails, or a planted one."""
        rewards, verdicts = self.reference.rewards, {}

        @cache
        def check_row(outcomes: Row, rho: int, planted: bool) -> Check:
            """The outcomes are by class."""
            mass = sum((probability for reward, probability in outcomes if reward), ZERO)
            numbers = {"P1": mass, "rho_row": Quadratic.of(rho), "Q": Quadratic.of(int(planted))}
            result = check("one-step", {**numbers, "delta": self.delta, "eps": self.eps})
            is_distribution = sum(p for _, p in outcomes) == 1 and min(p for _, p in outcomes) > 0
            return result._replace(holds=result.holds and is_distribution)

        def record(row: Row, pair: Pair, planted: bool) -> None:
            by_class = tuple((rewards[target], probability) for target, probability in row)
            result = check_row(by_class, rewards[pair[0]], planted)
            verdicts[bool(result.holds), not planted] = result, pair

        for state, rows in enumerate(self.reference.rows):
            for row, action in {row: action for action, row in enumerate(rows)}.items():
                record(row, (state, action), False)
        for pair in pairs:
            mdp, sides = self.planted(pair), self.gadget.sides(pair)
            for state, action in sides:
                record(mdp.rows[state][action], (state, action), True)
            # A row that is the very object in the reference table has been checked.
            for state in _differing(mdp.rows, self.reference.rows):
                for action in _differing(mdp.rows[state], self.reference.rows[state]):
                    record(mdp.rows[state][action], (state, action), (state, action) in sides)
        shown, pair = verdicts[min(verdicts)]
        count = len(rewards) * len(self.gadget.actions)
        scope = f"checked on all {count:,} rows of each of {len(pairs) + 1:,} tables"
        return shown._replace(note=f"{scope}; shown at {self.gadget.place(pair)}")
