"""Which of the prover's lines a reader needs to see on the way to one of the author's."""

from collections.abc import Container, Iterable, Iterator

from ..kernel.records import Cases, Combine, Each, Induction, Monotone, Rewrite, Summation, Use
from ..kernel.terms import ZERO
from .derivation import SHORT, Derivation, Node, is_bound, size
from .difference import difference, evaluated
from .document import terms_in
from .grounds import beneath
from .methods import FEW_CASES, case_count, shown, squares
from .standard_words import is_routine, words_for


def through_restatements(node: Node, derivation: Derivation, told: Container[Node]) -> Node:
    """The line that does the work, where this one only says it again."""
    while node.edges and (isinstance(node.rule, Combine | Each) or derivation.is_hidden(node.rule)):
        main = [each for each, is_main in node.edges if is_main]
        if len(main) != 1 or main[0] in told or main[0].kind != "line":
            break
        is_same = derivation.shape(main[0].claim) == derivation.shape(node.claim)
        if not (is_same or isinstance(node.rule, Each)):
            break
        node = main[0]
    return node


class Milestones:
    """No line is chosen that has more parts than `longest`."""

    def __init__(
        self, derivation: Derivation, told: Container[Node], longest: int, is_outlined: bool
    ) -> None:
        self.is_outlined = is_outlined
        self.derivation, self.told, self.longest = derivation, told, longest

    def beneath(self, root: Node, most: int) -> list[Node]:
        """Those nearest to the root, in the order of the proof."""
        if not most:
            return []
        chosen: list[Node] = []
        start = through_restatements(root, self.derivation, self.told)
        shapes = {self.derivation.shape(each.claim) for each in (root, start)}
        grounds = beneath(root, self.told)
        # Between two lines of an author's, the name of a single idea is enough.
        lines = [node for node, main in grounds.items() if main and node not in self.told]
        ideas = {getattr(node.rule, "name", node) for node in lines if self._is_idea(node)}
        is_routine_link = self.is_outlined and (root.claim.op == "=" or len(ideas) < 2)
        for node in filter(grounds.get, () if is_routine_link else self._candidates(root)):
            if (shape := self.derivation.shape(node.claim)) not in shapes:
                chosen.append(node)
                shapes.add(shape)
            if len(chosen) == most:
                break
        chosen += self._numerical_conditions(grounds)
        return [node for node in grounds if node in chosen]

    def _numerical_conditions(self, grounds: Iterable[Node]) -> list[Node]:
        """The long ones that a lemma puts on the numbers at which it is used."""
        return [
            guard
            for node in grounds
            if isinstance(node.rule, Use) and node.rule.name in self.derivation.printed
            if node not in self.told
            for guard, _ in node.edges
            if guard.kind == "line" and guard not in self.told and evaluated(guard.claim)
        ]

    def _candidates(self, root: Node) -> Iterator[Node]:
        """Breadth first. A node is `wanted` if its use would be a leap without it."""
        seen, waiting = {root}, [(root, False)]
        for node, wanted in waiting:
            if isinstance(node.rule, Summation) and self._is_fit(node.ends["each"], termwise=True):
                yield node.ends["each"]
                wanted = False
            elif wanted and self._is_fit(node):
                yield node
                wanted = False
            is_split = isinstance(node.rule, Cases) and case_count(node) > FEW_CASES
            if is_split or isinstance(node.rule, Monotone):
                continue
            main = [each for each, is_main in node.edges if is_main]
            joins = len({each for each in main if not self._is_school_algebra(each)}) > 1
            if joins and not (isinstance(node.rule, Cases) or self._rewrites_a_fact(node)):
                wanted = True
            for each in main:
                if each not in seen and each not in self.told:
                    seen.add(each)
                    waiting.append((each, wanted))

    def _rewrites_a_fact(self, node: Node) -> bool:
        """Then the line itself is the fact as a person would state it."""
        is_rewritten = isinstance(node.rule, Rewrite) and node.rule.of is not None
        return is_rewritten and bool(node.edges) and self._is_idea(node.edges[0].node)

    def _is_school_algebra(self, node: Node) -> bool:
        return isinstance(node.rule, Use) and words_for(node.rule.name) == ""

    def _is_fit(self, node: Node, termwise: bool = False) -> bool:
        """It takes an idea, and is too long to be given as a reason."""
        if node.kind != "line" or isinstance(node.rule, Each) or node in self.told:
            return False
        if not self._is_readable(node, 2 * self.longest if termwise else self.longest):
            return False
        if isinstance(node.rule, Use) and not self.derivation.is_hidden(node.rule):
            is_short = words_for(node.rule.name) is None and size(node.claim) <= SHORT
            if is_short or node.claim.op == "=" or not self._is_idea(node):
                return False
        grounds = beneath(node, self.told)
        if any(each.kind == "inductive" and each in node.supposing for each in grounds):
            return False
        lines = [each for each, main in grounds.items() if main and each not in self.told]
        is_expanded = ZERO in node.claim and (size(node.claim) > SHORT or is_bound(node.claim))
        if (node.claim.op == "=" and (termwise or self.is_outlined)) or is_expanded:
            return False
        in_induction = any(each.kind == "inductive" for each in node.supposing)
        is_long = size(node.claim) > SHORT
        if (termwise or in_induction) and is_long and difference(node):
            return True
        return any(map(self._is_idea, lines))

    def _is_idea(self, node: Node) -> bool:
        if isinstance(node.rule, Use):
            is_standard = self.derivation.checked.book[node.rule.name].source == "library"
            return is_standard and not is_routine(node.rule.name, self.is_outlined)
        if isinstance(node.rule, Summation):
            return node.claim.op != "=" and ZERO not in node.claim and not self.is_outlined
        return isinstance(node.rule, Induction | Monotone) or any(squares(node))

    def _is_readable(self, node: Node, longest: int) -> bool:
        claims = [node.claim, *[each.claim for each in node.supposing if each.kind == "supposed"]]
        if size(node.claim) > longest or sum(map(size, claims[1:])) > 2 * SHORT:
            return False
        parts = terms_in([shown(node.claim)])
        is_unfinished = any(p.op == "pow" and p.args[0].op == "pow" for p in parts)
        has_long_number = any(p.op == "number" and len(p.name) > 7 for p in parts)
        return bool(node.claim.gap.names) and not (is_unfinished or has_long_number)
