"""The proof of one claim: the author's chains, each link with its reason."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from ..kernel.records import Induction, Line, Monotone, Summation, Use
from ..kernel.terms import ONE, ZERO, Relation, Term, variable
from ..outline.record import Passage
from .derivation import Derivation, Node, beneath, size
from .difference import difference
from .document import (
    Math,
    Plain,
    Ref,
    Span,
    Spans,
    Tag,
    capitalised,
    chains,
    indices_in,
    listed,
    math,
)
from .milestones import Milestones, through_restatements
from .reasons import DIFFERENCE, SHORT, Reasons, Sources, because, shown
from .statements import names
from .tidy import tidy

_SLOPES = {
    ">": "increasing",
    ">=": "nondecreasing",
    "<": "decreasing",
    "<=": "nonincreasing",
    "=": "constant",
}
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


class Fullness(NamedTuple):
    milestones: int  # lines of the prover's that may be stated, for each of the author's links
    repeats: bool = True  # whether a chain of the statement is written out again
    is_outlined: bool = False  # whether the author's steps leave only the larger ideas to state
    brief: bool = False  # whether reasons go without formulas


class Telling:
    """`written` spells an author's term. The sentences gather in `spans`."""

    def __init__(
        self,
        derivation: Derivation,
        sources: Sources,
        key: str,
        written: Callable[[Term], Term],
        fullness: Fullness,
    ) -> None:
        self.derivation, self.written, self.fullness = derivation, written, fullness
        self.told: dict[Node, Spans] = {}
        self.reasons = Reasons(derivation, sources, self.told)
        self.spans: Spans = []
        self.goes_on = False  # whether folded steps come before these sentences
        self._tags = (Tag("equation", f"{key}:line{position}") for position in count(1))
        self._lead: Spans = []  # hypotheses that the next sentence has to state
        self._previous: Spans | None = None  # the reference that "hence" stands for

    def folded(self, passage: Passage, tags: Sequence[Tag], lead: Spans, is_last: bool) -> None:
        """A claim inside another's proof. `lead` has its hypotheses, as in "for n >= 0".

        The last step of a proof may be the claim of that proof, which is not written again.
        """
        steps = [each for each in self._steps(passage) if any(t.names for t in each[0].terms())]
        # The author's sentence is about the argument, not about a short side condition before it.
        main = next((c for c, _ in steps if sum(t.size for t in c.terms()) > SHORT), None)
        text: Spans = [Plain(passage.prose.text)] if passage.prose.text else []
        if text and (not main or main is steps[0][0] or lead[:1] == ["put "]):
            self.spans, text = text, []
        if lead[:1] == ["put "]:
            self._say([*lead, "."])
        else:
            self._lead = lead
        found = list(self._chains(passage.links))
        if len(tags) < len(found):  # they share one display
            (first, _), *others = found
            row = first._replace(beside=tuple(chain for chain, _ in others))
            found = [(row, [node for _, nodes in found for node in nodes])]
        left = dict(zip(tags, found, strict=True))
        for chain, nodes in steps:
            if text and chain is main:
                self._say(text)
            same = [tag for tag, (claim, _) in left.items() if claim in (chain, ends(chain))]
            self._display(chain, nodes, same[0] if same else None)
            left = {tag: each for tag, each in left.items() if tag not in same[:1]}
        for tag, (chain, nodes) in left.items():
            if is_last and steps and len(left) == len(nodes) == 1:
                self._finish(nodes[0], ["the claim"])
            else:
                self._display(chain, nodes, tag)

    def early(self, passage: Passage, is_early: Callable[[Node], bool]) -> dict[Relation, Spans]:
        """States those of the author's steps that the folded steps after them will assume."""
        for chain, nodes in self._steps(passage):
            if all(map(is_early, nodes)):
                self._display(chain, nodes)
        self._previous = None
        return {node.claim: name for node, name in self.told.items() if not node.supposing}

    def whole(self, passage: Passage, tags: Sequence[Tag]) -> None:
        """Proves what the statement just above claims. Only a long chain is written again."""
        last = None
        for chain, nodes in self._steps(passage):
            if not all(node in self.told for node in nodes):
                self._display(last := chain, nodes)
        found = list(self._chains(passage.links))
        if last and not found[1:] and self._says(last, found[0][0]):
            return
        alike = [
            tag
            for (_, nodes), tag in zip(found, tags, strict=True)
            if self._is_like(nodes, found[0][1])
        ]
        if len(alike) > 1:
            self._finish(found[0][1][0], ["each of ", *listed([[Ref(tag)] for tag in alike])])
        for (chain, nodes), tag in zip(found, tags, strict=True):
            if len(alike) > 1 and tag in alike:
                continue
            name: Spans = [Ref(tag)] if found[1:] else ["the claim"]
            is_new = not any(node in self.told for node in nodes)
            is_repeated = is_new and self.fullness.repeats and self._is_aligned(chain, nodes)
            if is_repeated or (is_calculation(chain) and not found[1:]):
                self._display(chain, nodes)
            elif not nodes[1:] or all(self._why(each) == self._why(nodes[0]) for each in nodes):
                self._finish(nodes[0], name)
            else:
                where: Spans = [" of ", *name] if found[1:] else []
                for position, node in enumerate(nodes):
                    self._finish(node, [_link_name(position, chain), *where])

    def _steps(self, passage: Passage) -> Iterator[tuple[Math, list[Node]]]:
        """The author's, but for one that only repeats what it cites."""
        for chain, nodes in (each for lines in passage.steps for each in self._chains(lines)):
            rule = through_restatements(nodes[0], self.derivation, self.told).rule
            if isinstance(rule, Use) and rule.name in self.derivation.printed and not nodes[1:]:
                cited = self.derivation.checked.book[rule.name].parts[rule.part - 1]
                if cited.claims[0] == nodes[0].written:
                    continue
            yield chain, nodes

    def _says(self, chain: Math, claim: Math) -> bool:
        """Whether a chain is the claim, or its ends are once a term changes sides."""
        if chain == claim or chain.ranges != claim.ranges or claim.links[1:]:
            return chain == claim
        (own,), (wanted,) = ends(chain).links, claim.links
        return own.op == wanted.op and self.derivation.shape(own) == self.derivation.shape(wanted)

    def _is_like(self, nodes: Sequence[Node], first: Sequence[Node]) -> bool:
        """Whether both are single links that one and the same reference gives."""
        reasons = self._why(nodes[0])
        is_cited = len(reasons) == 1 and isinstance(reasons[0][0], Ref)
        return len(nodes) == len(first) == 1 and is_cited and reasons == self._why(first[0])

    def _is_inductive(self, node: Node) -> bool:
        return isinstance(through_restatements(node, self.derivation, self.told).rule, Induction)

    def _is_aligned(self, chain: Math, nodes: Sequence[Node]) -> bool:
        """Not so for a pair of bounds that are short, or that hold for the same reasons."""
        if len(nodes) != 2 or chain.beside:
            return len(nodes) > 2 and not chain.beside and not _is_range(chain)
        first, second = (self._why(node) for node in nodes)
        is_range = not chain.links[0].left.names or not chain.links[1].right.names
        is_short = sum(term.size for term in chain.terms()) <= (3 if is_range else 1) * SHORT
        return not is_short and (first != second or "=" in chain.parts)

    def _display(self, chain: Math, nodes: Sequence[Node], own: Tag | None = None) -> None:
        tag = own or next(self._tags)
        self._prepare(nodes)
        stated = chain._replace(stated=True, number=tag)
        if self._is_aligned(chain, nodes) or (_is_wide(chain) and not self._is_inductive(nodes[0])):
            reasons = tuple(because(self._why(node)) for node in nodes)
            opening = self._opening("we have " if self._lead else self._next_opening())
            self._say([*opening, stated._replace(reasons=reasons), "."])
        else:
            self._state(nodes, stated)
        self._previous = [Ref(tag)]
        self.told.update(dict.fromkeys(nodes, self._previous))

    def _node(self, line: Line) -> Node:
        return self.derivation.nodes[line.label]

    def _chains(self, lines: Sequence[Line]) -> Iterator[tuple[Math, list[Node]]]:
        nodes = map(self._node, lines)
        for chain in chains(self._node(line).claim for line in lines):
            yield chain.changed(self.written), [next(nodes) for _ in chain.links]

    def _say(self, spans: Spans) -> None:
        self.spans += [" ", *capitalised(spans)] if self.spans else capitalised(spans)

    def _next_opening(self) -> str:
        is_announced = self.spans and isinstance(self.spans[-1], Plain)
        return "now " if (self.spans or self.goes_on) and not is_announced else "we have "

    def _opening(self, *words: Span) -> Spans:
        lead, self._lead = self._lead, []
        return [*lead, ", ", *words] if lead else list(words)

    def _why(self, node: Node) -> list[Spans]:
        if node in self.told:
            return [self.told[node]]
        reasons = self.reasons.of([node], self.fullness.brief)
        work = through_restatements(node, self.derivation, self.told)
        is_elementary = not any(isinstance(span, Ref) for each in reasons for span in each)
        total = difference(node) if is_elementary else None
        if total and (total.size <= SHORT or not self.fullness.brief):
            return [[DIFFERENCE, math(total)], *self.reasons.equations(node)]
        if isinstance(work.rule, Summation) and ["summation"] in reasons:
            over: Spans = [" over ", math(work.put(variable(work.rule.fresh)))]
            rest = [each for each in reasons if each != ["summation"]]
            if len(rest) == 1 and isinstance(rest[0][0], Ref):
                return [["summing ", *rest[0], *over]]
        return reasons

    def _prepare(self, nodes: Sequence[Node]) -> None:
        """States the lines of the prover's that lead up to these."""
        longest = min(max(2 * SHORT, *[size(node.claim) * 5 // 4 for node in nodes]), 4 * SHORT)
        milestones = Milestones(self.derivation, self.told, longest, self.fullness.is_outlined)
        for root in nodes:
            if root in self.told or (self.fullness.is_outlined and root.claim.op == "="):
                continue
            for node in milestones.beneath(root, self.fullness.milestones):
                tag, conditions = next(self._tags), self._conditions(node)
                stated = shown(node.claim)._replace(stated=True, number=tag)
                self._state([node], stated, conditions)
                self._previous = self.told[node] = [Ref(tag)]

    def _conditions(self, node: Node) -> Spans:
        supposed = [each.claim for each in node.supposing if each.kind == "supposed"]
        unsaid = {each.name for each in node.integers} - indices_in(node.claim)
        whole: list[Spans] = [["integer ", *names(unsaid)]] if unsaid else []
        return listed(whole + [[each.changed(tidy)] for each in chains(supposed)])

    def _state(self, nodes: Sequence[Node], stated: Math, conditions: Sequence[Span] = ()) -> None:
        if conditions:
            if self._lead:  # those hold on, and these for one sentence
                self._say(["let " if self._lead[0] == "for " else "assume ", *self._lead[1:], "."])
            self._lead = ["for ", *conditions]
        node, *more = nodes
        work = through_restatements(node, self.derivation, self.told)
        is_told = more or node in self.told or self.fullness.brief
        if isinstance(work.rule, Induction) and not is_told:
            self._say(self._opening("we have ", stated, " by ", *self._induction(work, work.rule)))
            return
        reasons = self.reasons.of(nodes) if more else self._why(node)
        others = [each for each in reasons if each != self._previous]
        if reasons[0][0] == DIFFERENCE:
            self._say(self._opening("we have ", stated, ", ", *because(reasons), "."))
            return
        if not others:
            words: Spans = ["this gives " if self._lead else "hence "]
        elif others != reasons:
            how = ["with ", *listed(others)] if isinstance(others[0][0], Ref) else because(others)
            words = [*how, ", this gives "]
        else:
            words = [*because(others), ", we have " if isinstance(others[-1][-1], Math) else ", "]
        self._say(self._opening(*words, stated, ".", *self._derivative(work)))

    def _finish(self, node: Node, name: Spans) -> None:
        self._prepare([node])
        work = through_restatements(node, self.derivation, self.told)
        subject: Spans = name
        if name == ["the claim"] and not (self.spans or self.goes_on):
            subject = ["this"]
        if isinstance(name[0], Ref):
            subject = ["claim ", *name]
        if node not in self.told and isinstance(work.rule, Induction) and not self.fullness.brief:
            self._say([*subject, " follows by ", *self._induction(work, work.rule)])
        elif (reasons := self._why(node)) == [self._previous]:
            self._say(["This gives ", *name, "."])
        elif self._previous in reasons:
            others = because([each for each in reasons if each != self._previous])
            self._say([*subject, " now follows ", *others, "."])
        else:
            words = because(reasons)
            if subject != ["this"] or (words[0] == "as " and words[1] != DIFFERENCE):
                words = [*subject, " holds ", *words]
            self._say([*(words[1:] if words[0] == "as " else words), ".", *self._derivative(work)])
        self.told.setdefault(node, name)
        self._previous = None

    def _induction(self, node: Node, rule: Induction) -> Spans:
        on, fresh = (tidy(node.put(variable(name))) for name in (rule.on, rule.fresh))
        base, step = (because(self._why(node.ends[name])) for name in ("base", "step"))
        start = math(on, "=", tidy(node.put(rule.start)))
        spans: Spans = ["induction on ", math(on), ". The case ", start, " holds ", *base]
        return [
            *spans,
            ", and the step from ",
            math(fresh),
            " to ",
            math(fresh + ONE),
            " ",
            *step,
            ".",
        ]

    def _derivative(self, work: Node) -> Spans:
        """Says what was differentiated, and with what result, where these are short."""
        for node, main in reversed(beneath(work, self.told).items()):
            is_open = (node is work or node not in self.told) and node.supposing == work.supposing
            if main and is_open and isinstance(node.rule, Monotone) and self.fullness.milestones:
                return _monotonicity(node, node.rule)
        return []


def _monotonicity(node: Node, rule: Monotone) -> Spans:
    function, start, end = (tidy(node.put(each)) for each in (rule.function, rule.start, rule.end))
    if function.size + start.size + end.size > 4 * SHORT:
        return []
    x, last = node.put(variable(rule.fresh)), node.ends["inside"].claim
    spans: Spans = [" Indeed, ", Math((function,), stated=True), f" is {_SLOPES[rule.slope]} in "]
    spans += [math(x), " for ", math(start, "<=", x, "<=", end)]
    # The kernel has found such a left side identical to the derivative.
    if (
        last[1:] == (rule.slope, ZERO)
        and last.op != "="
        and last.left.names
        and size(last) <= 3 * SHORT
    ):
        spans += [", as its derivative is ", shown(last)._replace(stated=True)]
    return [*spans, "."]


def _is_wide(chain: Math) -> bool:
    return not chain.beside and sum(term.size for term in chain.terms()) > 4 * SHORT


def _is_range(chain: Math) -> bool:
    """Such as 0 < x <= y < 1."""
    return "=" not in chain.parts and all(term.size <= 3 for term in chain.terms())


def is_calculation(chain: Math) -> bool:
    """A long chain with an equation in it. Its ends are the result, and the rest is its proof."""
    return len(chain.links) > 2 and "=" in chain.parts


def ends(chain: Math) -> Math:
    sign = next(each for each in ("<", ">", "<=", ">=", "=", "!=") if each in chain.parts)
    return chain._replace(parts=(chain.parts[0], sign, chain.parts[-1]))


def _link_name(position: int, chain: Math) -> str:
    if position >= len(_ORDINALS):
        return f"link {position + 1}"
    return f"the {_ORDINALS[position]} {'link' if '=' in chain.parts else 'inequality'}"
