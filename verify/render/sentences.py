"""The sentences of a proof: each states a formula or ends the proof, and gives its reasons."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from ..kernel.records import Induction
from ..kernel.terms import variable
from .chain_shapes import is_range, is_wide, parts_in
from .derivation import SHORT, Derivation, Node, size
from .difference import evaluated
from .document import Math, Ref, Spans, Tag, capitalised, chains, indices_in, listed, math
from .methods import DIFFERENTIATION, case_count, real_split, shown
from .milestones import Milestones, through_restatements
from .reasons import Reasons, Sources
from .slopes import Explained, explained
from .statements import integers_said
from .tidy import tidy
from .why import Why


class Fullness(NamedTuple):
    milestones: int  # lines of the prover's that may be stated, for each of the author's links
    repeats: bool = True  # whether a chain of the statement is written out again
    is_outlined: bool = False  # whether the author's steps leave only the larger ideas to state
    brief: bool = False  # whether reasons go without formulas


# For a single step, the first of these that fits is printed.
FULLNESS = (
    *[Fullness(milestones) for milestones in (4, 3, 2, 1, 0)],
    Fullness(0, repeats=False),
    Fullness(0, repeats=False, brief=True),
)


class Sentences:
    """They gather in `spans`."""

    def __init__(
        self, derivation: Derivation, sources: Sources, key: str, fullness: Fullness
    ) -> None:
        self.derivation, self.fullness = derivation, fullness
        self.told: dict[Node, Spans] = {}
        self.why: Callable[[Sequence[Node]], Why] = Reasons(
            derivation, sources, self.told, fullness.brief, fullness.is_outlined
        ).of
        self.spans: Spans = []
        self.is_first = True  # whether no formula has been stated in this proof, or announced
        self.previous: Tag | None = None  # the equation that "hence" stands for
        self._tags: Iterator[Tag] = (Tag("equation", f"{key}:line{each}") for each in count(1))

    def say(self, spans: Spans) -> None:
        self.spans += [" ", *capitalised(spans)] if self.spans else capitalised(spans)

    def work(self, node: Node) -> Node:
        return through_restatements(node, self.derivation, self.told)

    def is_aligned(self, chain: Math, nodes: Sequence[Node]) -> bool:
        """Not so for a pair of bounds that are short, or that hold for the same reasons."""
        if len(nodes) != 2 or chain.beside:
            return len(nodes) > 2 and not chain.beside and not is_range(chain)
        first, second = (self.why([node]) for node in nodes)
        is_bounded = not chain.links[0].left.names or not chain.links[1].right.names
        is_short = parts_in(chain) <= (3 if is_bounded else 1) * SHORT
        return not is_short and (first != second or "=" in chain.parts or is_wide(chain))

    def display(
        self, chain: Math, nodes: Sequence[Node], own: Tag | None = None, lead: Spans | None = None
    ) -> None:
        """`lead` has the hypotheses of this one sentence, as in "for n >= 0"."""
        tag = own or next(self._tags)
        self._prepare(nodes)
        stated = chain._replace(stated=True, number=tag)
        is_inductive = isinstance(self.work(nodes[0]).rule, Induction)
        if self.is_aligned(chain, nodes) or (is_wide(chain) and not is_inductive):
            self._align(stated, nodes, lead or [])
        else:
            self._state(nodes, stated, lead or [])
        self.previous, self.is_first = tag, False
        self.told.update({node: [Ref(tag)] for node in nodes})

    def _align(self, stated: Math, nodes: Sequence[Node], lead: Spans) -> None:
        reasons = [self.why([node]) for node in nodes]
        opening: Spans = ["we have " if self.is_first else "next, "]
        if any(self.previous in each.cited for each in reasons):
            opening = ["hence "]
        words = [reasons[0].words(), *[_after_a_line(each).words() for each in reasons[1:]]]
        stated = stated._replace(reasons=tuple(words))
        self.say([*([*lead, " we have "] if lead else opening), stated, "."])

    def _milestones(self, nodes: Sequence[Node]) -> Iterator[Node]:
        longest = min(max(2 * SHORT, *[size(node.claim) * 5 // 4 for node in nodes]), 4 * SHORT)
        milestones = Milestones(self.derivation, self.told, longest, self.fullness.is_outlined)
        for root in (each for each in nodes if each not in self.told):
            yield from milestones.beneath(root, self.fullness.milestones)

    def has_milestones(self, nodes: Sequence[Node]) -> bool:
        return any(self._milestones(nodes))

    def is_argued(self, nodes: Sequence[Node]) -> bool:
        """Whether one of them needs sentences of its own."""
        return any(self._induction(e) or self._slopes(e, self.why([e])) for e in nodes)

    def _prepare(self, nodes: Sequence[Node]) -> None:
        """States the lines of the prover's that lead up to these."""
        for node in self._milestones(nodes):
            tag = next(self._tags)
            stated = shown(node.claim)._replace(stated=True, number=tag)
            if value := evaluated(node.claim):
                self.say(["with the values below, the numerical hypothesis is ", stated])
                self.spans.append(f", which holds as {value}.")
            else:
                self._state([node], stated, _conditions(node))
            self.previous, self.is_first, self.told[node] = tag, False, [Ref(tag)]

    def _state(self, nodes: Sequence[Node], stated: Math, lead: Spans) -> None:
        why = self.why(nodes)
        where: Spans = [*lead, " we have "] if lead else []
        if not nodes[1:] and (induction := self._induction(nodes[0])):
            self.say([*(where or ["we have "]), stated, " by ", *induction])
        elif not nodes[1:] and (slopes := self._slopes(nodes[0], why)):
            account = (
                [*lead, " " if lead[-1] == "," else ", ", *slopes.spans] if lead else slopes.spans
            )
            if slopes.is_difference:
                self.say([*(where or ["we have "]), stated, "."])
                self.say(["indeed, ", *slopes.spans, *_remaining(why), "."])
            else:
                self.say([*account, ", which gives ", stated, *_remaining(why), "."])
        elif not nodes[1:] and (cases := self._cases(nodes[0], ["this"])):
            self.say([*(where or ["we have "]), stated, "."])
            self.say(cases)
        elif why.is_about_sides:
            self.say([*(where or ["we have "]), stated, ", ", *why.words(), "."])
        elif self.previous in why.cited and not (lead or why.has_cases):
            self.say([*_following(why.without(self.previous)), stated, "."])
        else:
            where = where or (["we have "] if why.ends_in_formula else [])
            self.say([*why.words(), ", ", *where, stated, "."])

    def finish(self, nodes: Sequence[Node], name: Spans) -> None:
        """Proves what has been stated under that name."""
        self._prepare(nodes)
        why, is_whole = self.why(nodes), name == ["the claim"] and not self.spans and self.is_first
        named: Spans = ["claim ", *name] if isinstance(name[0], Ref) else name
        subject: Spans = ["this"] if is_whole else named
        if not nodes[1:] and (induction := self._induction(nodes[0])):
            self.say([*subject, " follows by ", *induction])
        elif not nodes[1:] and (slopes := self._slopes(nodes[0], why)):
            if slopes.is_difference:
                opening: Spans = [] if is_whole else ["in ", *name, ", "]
                self.say([*opening, *slopes.spans, *_remaining(why), "."])
            else:
                self.say([*slopes.spans, "."])
                self.say([*(name if is_whole else subject), " follows", *_remaining(why), "."])
        elif not nodes[1:] and (cases := self._cases(nodes[0], subject)):
            self.say(cases)
        elif self.previous in why.cited and not why.has_cases:
            rest = why.without(self.previous)
            now: Spans = [*subject, " now follows ", *rest.words()]
            self.say([*(now if rest else ["this gives ", *name]), "."])
        elif is_whole and (why.cited or why.means):
            self.say([*why.words(), "."])
        elif is_whole and why.is_about_sides and not why.clauses[1:]:
            self.say([*why.clauses[0], "."])
        else:
            self.say([*subject, " holds ", *why.words(), "."])
        self.told.update({node: name for node in nodes if node not in self.told})
        self.previous, self.is_first = None, False

    def finish_all(self, claims: Sequence[tuple[Tag, Sequence[Node]]]) -> None:
        """Several numbered claims, in one sentence. Neighbours may share their reasons."""
        self._prepare([node for _, nodes in claims for node in nodes])
        groups: list[tuple[list[Spans], Why]] = []
        for tag, nodes in claims:
            why = self.why(nodes)
            if not groups or groups[-1][1] != why:
                groups.append(([], why))
            groups[-1][0].append([Ref(tag)])
            self.told.update({node: [Ref(tag)] for node in nodes if node not in self.told})
        if all(_is_one_equation(why) for _, why in groups) and not self.is_first:
            self.say(["this gives each of the claims."])
            return
        (first, why), *others = groups
        parts = [[*listed(first), " hold " if first[1:] else " holds ", *why.words()]]
        parts += [[*listed(names), " ", *why.words()] for names, why in others]
        self.say(["claims " if first[1:] else "claim ", *listed(parts, "; and ", "; "), "."])
        self.previous, self.is_first = None, False

    def _induction(self, root: Node) -> Spans:
        """Nothing, where the reasons for the step cover the start too."""
        node = self.work(root)
        if root in self.told or self.fullness.brief or not isinstance(node.rule, Induction):
            return []
        base, step = (self.why([node.ends[name]]) for name in ("base", "step"))
        is_plain = base.means in ([["elementary algebra"]], [["arithmetic"]], [["linearity"]])
        if not base.clauses and set(base.cited) <= set(step.cited) and (is_plain or not base.means):
            return []
        on = tidy(node.put(variable(node.rule.on)))
        start = math(on, "=", tidy(node.put(node.rule.start)))
        spans: Spans = ["induction on ", math(on), ". The case ", start, " holds ", *base.words()]
        return [*spans, ", and the inductive step ", *step.words(), "."]

    def _cases(self, root: Node, subject: Spans) -> Spans:
        """A sentence with the reasons of each of two cases."""
        node = self.work(root)
        if root in self.told or not self.fullness.milestones or case_count(node) != 2:
            return []
        if (test := real_split(node)) is None or size(test) > SHORT:
            return []
        holds, fails = (self.why([end]) for end in node.ends.values())
        if holds == fails or [DIFFERENTIATION] in (*holds.means, *fails.means):
            return []
        spans: Spans = ["if ", shown(test), ", ", *subject, " holds ", *holds.words()]
        return [*spans, "; otherwise it holds ", *fails.words(), "."]

    def _slopes(self, root: Node, why: Why) -> Explained | None:
        """Says what was differentiated, and with what result, where these are short."""
        if [DIFFERENTIATION] not in why.means or not self.fullness.milestones:
            return None
        return explained(root, self.told)


def _after_a_line(why: Why) -> Why:
    """In a chain, a later link has the line above for its left side."""
    if not why.is_about_sides:
        return why
    *others, (words, *rest) = why.clauses
    return why._replace(clauses=[*others, [str(words).replace("left side", "line above"), *rest]])


def _remaining(why: Why) -> Spans:
    """The reasons that an account of the derivative has not given."""
    rest = why._replace(means=[each for each in why.means if each != [DIFFERENTIATION]])
    return [" ", *rest.words()] if rest else []


def _is_one_equation(why: Why) -> bool:
    return [tag.series for tag in why.cited] == ["equation"] and not (why.means or why.clauses)


def _following(rest: Why) -> Spans:
    """The words that lead from the last equation to the next."""
    if not rest:
        return ["hence "]
    if rest.cited and not rest.means:
        return ["with ", *rest.words()[1:], ", this gives "]
    return [*rest.words(), ", this gives "]


def _conditions(node: Node) -> Spans:
    """What the blocks around a line of the prover's suppose."""
    supposed = [each.claim for each in node.supposing if each.kind == "supposed"]
    unsaid = {each.name for each in node.integers} - indices_in(node.claim)
    ranges = listed([[each.changed(tidy)] for each in chains(supposed)])
    if not unsaid:
        return ["for ", *ranges] if ranges else []
    said = integers_said(unsaid)
    return ["for ", *ranges, ", with ", *said, ","] if ranges else ["with ", *said, ","]
