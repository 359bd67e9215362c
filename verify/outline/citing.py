"""Uses lemmas in a block, at the values that seem to be meant."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, pairwise

from ..kernel.errors import KernelError
from ..kernel.terms import ONE, Relation, variable
from ..prover.steps import Draft
from ..prover.workspace import Stuck
from .by_hand import given_values
from .guessing import Guesser, Instance, Lemma
from .lines import Lines
from .model import Outline, Reference, label_of
from .parts import names_of
from .pool import IN_LEMMA, Pool

_FEW, _MANY = 2, 5  # instances of one lemma
_LEAST_SCORE = 0.2


def lemmas_of(outline: Outline, user: str, reference: Reference, draft: Draft) -> list[Lemma]:
    label = label_of(reference.name) if reference.name in outline.claims else reference.name
    entry = draft.book[label]
    fixed = entry.rigid | draft.theory.rigid | names_of(outline.setting.statement.hypotheses)
    groups: dict[object, list[int]] = {}
    for position, part in enumerate(entry.parts, 1):
        groups.setdefault(part.hypotheses, []).append(position)
    at, ranges = given_values(outline, user, reference)
    lemmas = []
    for parts in groups.values():
        claims = tuple(entry.parts[position - 1].claims[0] for position in parts)
        statement = entry.parts[parts[0] - 1]._replace(claims=claims)
        lemmas.append(Lemma(label, tuple(parts), statement, fixed, at, ranges))
    return lemmas


def ranked_instances(
    lemmas: Sequence[Lemma], pool: Pool, facts: list[Relation]
) -> list[list[Instance]]:
    """For each lemma. One may bring in the term that the next is about, so there are two passes."""
    facts = list(facts)
    guessers = [Guesser(lemma, pool, facts) for lemma in lemmas]
    ranked: list[list[Instance]] = []
    for _ in range(min(len(lemmas), 2)):
        ranked = []
        for guesser in guessers:
            ranked.append(found := guesser.instances())
            if found and (found[0].score > 0 or not guesser.own):
                for link in found[0].links:
                    pool.add(link, IN_LEMMA, guesser.lemma.label)
        # Its conclusion may be what another assumes of a sequence.
        stated = chain(*[found[0].conclusions for found in ranked if found])
        facts += [each for each in stated if each.is_general]
    # One lemma may give what another assumes.
    return sorted(filter(None, ranked), key=lambda found: len(found[0].values))


class Citer:
    """Gives lines to instances of lemmas, where their hypotheses can be shown."""

    def __init__(self) -> None:
        self.in_use: list[str] = []  # the lemmas whose side conditions are being shown
        self.obstacles: dict[str, Relation] = {}  # by lemma: a hypothesis that was not shown

    def likely(self, lines: Lines, ranked: Sequence[list[Instance]], pool: Pool) -> list[Relation]:
        """From the best instances of each lemma. One that fails is tried again after the others."""
        near = [[e for e in found[:_MANY] if _is_near(e, found[0])] for found in ranked]
        given = [self._used(lines, found, _FEW, pool) for found in near]
        failed = [found for found, own in zip(near, given, strict=True) if not own]
        return [*chain(*given), *chain(*[self._used(lines, found, 1, pool) for found in failed])]

    def tuned(self, lines: Lines, ranked: Sequence[list[Instance]]) -> Iterator[list[Relation]]:
        """One choice of a parameter at a time."""
        for found in ranked:
            for instance in [each for each in found if each.is_tuned][:_MANY]:
                if links := self._used(lines, [instance], 1, None):
                    yield links

    def all(self, lines: Lines, ranked: Sequence[list[Instance]]) -> list[Relation]:
        return [each for found in ranked for each in self._used(lines, found[:_MANY], _MANY, None)]

    def _used(
        self, lines: Lines, instances: Sequence[Instance], most: int, pool: Pool | None
    ) -> list[Relation]:
        found: list[list[Relation]] = []
        for instance in instances:
            self.in_use.append(label := instance.lemma.label)
            try:
                with (
                    suppress(KernelError),
                    lines.helpers.briefly(1 if instance is instances[0] else 1 / 4),
                ):
                    found += [_use(lines, instance, pool)] if len(found) < most else []
            except Stuck as stuck:
                if instance is instances[0] and instance.is_plausible:
                    self.obstacles.setdefault(label, stuck.goal)
            finally:
                self.in_use.pop()
        return list(chain(*found))


def _is_near(instance: Instance, best: Instance) -> bool:
    """A lemma with the author's own names for its values is always worth a look."""
    least = max(best.score * 3 / 4, _LEAST_SCORE)
    is_as_written = instance.values == instance.lemma.at or not instance.values
    return instance.score >= least or (is_as_written and (instance is best or best.score < least))


def _use(lines: Lines, instance: Instance, pool: Pool | None) -> list[Relation]:
    """Gives its links lines. With a pool, a chain whose middle is of no use is just its ends."""
    label, parts, *_ = instance.lemma
    links = []
    for part, link in zip(parts, instance.links, strict=True):
        narrow = instance.narrowed(link)
        links.append(general := narrow.general(link))
        if lines.label_of(general) is None:
            _use_inside(lines, general, narrow, part, {})
    if pool is None or any(pool.weight(link.right, label) for link in links[:-1]):
        return links
    return joined(lines, links)


def joined(lines: Lines, links: Sequence[Relation]) -> list[Relation]:
    """The links have lines. If they are a chain, the relation between its ends stands for them."""
    if (ends := ends_of(links)) is None:
        return list(links)
    if lines.label_of(ends) is None:
        rising = "<" in ends.op
        lines.combine(ends, [(-ONE if each.op == "=" and rising else ONE, each) for each in links])
    return [ends]


def _use_inside(
    lines: Lines, general: Relation, instance: Instance, part: int, indices: dict[str, str]
) -> None:
    if len(indices) == len(instance.ranges):
        renamed = {old: variable(new) for old, new in indices.items()}
        statement = lines.helpers.draft.book[instance.lemma.label].parts[part - 1]
        names = names_of([*statement.hypotheses, *statement.claims])
        at = {k: v.substitute(renamed) for k, v in instance.values.items() if k in names}
        lines.use(instance.lemma.label, part, at)
        return

    def inside(inner: Lines, body: Relation) -> None:
        [fresh] = inner.scope.variables - lines.scope.variables
        more = indices | {instance.ranges[len(indices)].name: fresh}
        _use_inside(inner, body, instance, part, more)

    lines.each(general, inside)


def ends_of(links: Sequence[Relation]) -> Relation | None:
    """The relation between the two ends of a chain."""
    ops = {link.op for link in links} - {"="}
    is_chain = all(one.right == two.left and not one.is_general for one, two in pairwise(links))
    if len(links) < 2 or not is_chain or len({op[0] for op in ops}) > 1:
        return None
    return Relation(links[0].left, min(ops, key=len, default="="), links[-1].right)
