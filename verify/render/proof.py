"""The proof of one claim: which of the author's chains are told, and in what order."""

from collections.abc import Callable, Iterator, Sequence

from ..kernel.records import Line, Use
from ..kernel.terms import Relation
from ..outline.record import Passage
from .chain_shapes import ends, is_calculation, link_name
from .derivation import Derivation, Node
from .document import Math, Ref, Spans, Tag, chains
from .hypotheses import FEW
from .length import ROW, width
from .reasons import Sources
from .sentences import Fullness, Sentences

Chain = tuple[Math, list[Node]]  # with the line of each link


class Telling(Sentences):
    def __init__(
        self, derivation: Derivation, sources: Sources, key: str, fullness: Fullness
    ) -> None:
        super().__init__(derivation, sources, key, fullness)
        self.written = sources.written

    def folded(self, passage: Passage, tags: Sequence[Tag], given: Spans, is_last: bool) -> None:
        """A claim inside another's proof. `given` has the hypotheses that it must state.

        The last step of a proof may be the claim of that proof, which is not written again.
        """
        steps = list(self._steps(passage))
        found = list(self._chains(passage.links))
        if len(tags) < len(found):
            found = [_in_one_row(found)]
        left = dict(zip(tags, found, strict=True))
        told: list[tuple[Chain, Tag | None]] = []
        for chain, nodes in steps:
            same = next((tag for tag, (own, _) in left.items() if self._says(chain, own)), None)
            if same and not is_last and left[same][0] not in (chain, ends(chain)):
                same = None  # it will be cited in its own form
            told.append(((chain, nodes), same))
            left = {tag: each for tag, each in left.items() if tag != same}
        is_claim = is_last and [len(nodes) for _, nodes in left.values()] == [1]
        told += [] if is_claim else [(each, tag) for tag, each in left.items()]
        is_named = bool(given) and isinstance(given[0], Ref)
        lead: Spans = ["under " if is_named else "for ", *given] if given else []
        if given and (told[1:] or is_claim or self.has_milestones(told[0][0][1])):
            self.say(["assume " if is_named else "let ", *given, "."])
            lead = []
        for (chain, nodes), tag in told:
            self.display(chain, nodes, tag, lead)
        for _, nodes in left.values() if is_claim else ():
            self.finish(nodes, ["the claim"])

    def early(self, passage: Passage, is_early: Callable[[Node], bool]) -> dict[Relation, Spans]:
        """States those of the author's steps that the folded steps after them will assume."""
        for chain, nodes in self._steps(passage):
            if all(map(is_early, nodes)):
                self.display(chain, nodes)
        self.previous = None
        return {node.claim: name for node, name in self.told.items() if not node.supposing}

    def whole(self, passage: Passage, tags: Sequence[Tag]) -> None:
        """Proves what the statement just above claims. Only a long chain is written again."""
        last = None
        for chain, nodes in self._steps(passage):
            if not all(node in self.told for node in nodes):
                self.display(last := chain, nodes)
        found = list(self._chains(passage.links))
        if not found[1:]:
            if not (last and self._says(last, found[0][0])):
                self._conclude(*found[0], ["the claim"], is_alone=True)
        elif len(tags) < len(found):
            self._conclude_row(found)
        else:
            self._conclude_each(found, tags)

    def _conclude_row(self, found: Sequence[Chain]) -> None:
        """Short claims that share a number."""
        _, every = _in_one_row(found)
        why = self.why(every)
        if sum(map(len, why)) <= FEW or not why.cited or all(each in self.told for each in every):
            self.finish(every, ["the claim"])
            return
        for chain, nodes in found:
            if not all(node in self.told for node in nodes):
                self.display(chain, nodes)

    def _conclude_each(self, found: Sequence[Chain], tags: Sequence[Tag]) -> None:
        waiting: list[tuple[Tag, Sequence[Node]]] = []
        for (chain, nodes), tag in zip(found, tags, strict=True):
            if self._is_repeated(chain, nodes) or self.is_argued(nodes):
                if waiting:
                    self.finish_all(waiting)
                waiting = []
                self._conclude(chain, nodes, [Ref(tag)], is_alone=False)
            else:
                waiting.append((tag, nodes))
        if waiting:
            self.finish_all(waiting)

    def _conclude(self, chain: Math, nodes: Sequence[Node], name: Spans, is_alone: bool) -> None:
        if self._is_repeated(chain, nodes) or (is_calculation(chain) and is_alone):
            self.display(chain, nodes)
        elif all(self.why([each]) == self.why(nodes[:1]) for each in nodes):
            self.finish(nodes, name)
        else:
            where: Spans = [] if is_alone else [" of ", *name]
            for position, node in enumerate(nodes):
                self.finish([node], [link_name(position, chain), *where])

    def _is_repeated(self, chain: Math, nodes: Sequence[Node]) -> bool:
        is_new = not any(node in self.told for node in nodes)
        is_calculated = self.is_aligned(chain, nodes) and (
            len(nodes) > 2 or not self.is_argued(nodes)
        )
        return is_new and self.fullness.repeats and is_calculated

    def _steps(self, passage: Passage) -> Iterator[Chain]:
        """The author's. Short formulas of one step share a row."""
        for lines in passage.steps:
            found = [each for each in self._chains(lines) if not self._is_idle(*each)]
            is_plain = not any(self.is_aligned(*each) or each[0].ranges for each in found)
            if found[1:] and is_plain and width([chain for chain, _ in found]) <= ROW:
                found = [_in_one_row(found)]
            yield from found

    def _is_idle(self, chain: Math, nodes: Sequence[Node]) -> bool:
        """Whether it only repeats what it cites, or has become 16 > 0 with numbers put in."""
        if all(not each.names and each.op != "call" and each.size <= 3 for each in chain.terms()):
            return True
        rule = self.work(nodes[0]).rule
        if not (isinstance(rule, Use) and rule.name in self.derivation.printed) or nodes[1:]:
            return False
        return (
            self.derivation.checked.book[rule.name].parts[rule.part - 1].claims[0]
            == nodes[0].written
        )

    def _says(self, chain: Math, claim: Math) -> bool:
        """Whether a chain is the claim, or its ends are once a term changes sides."""
        if chain == claim or chain.ranges != claim.ranges or claim.links[1:] or claim.beside:
            return chain == claim
        (own,), (wanted,) = ends(chain).links, claim.links
        is_same = self.derivation.shape(own) == self.derivation.shape(wanted)
        return own.op == wanted.op and is_same and not chain.beside

    def _chains(self, lines: Sequence[Line]) -> Iterator[Chain]:
        nodes = [self.derivation.nodes[line.label] for line in lines]
        waiting = iter(nodes)
        for chain in chains(node.claim for node in nodes):
            yield chain.changed(self.written), [next(waiting) for _ in chain.links]


def _in_one_row(found: Sequence[Chain]) -> Chain:
    (first, _), *others = found
    row = first._replace(beside=tuple(chain for chain, _ in others))
    return row, [node for _, nodes in found for node in nodes]
