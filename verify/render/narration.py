"""The proof of one step, in sentences. Every formula in them comes from the checked terms."""

from ..kernel.checker import lines_of
from ..kernel.domains import index_range
from ..kernel.records import (
    Block,
    Cases,
    Combine,
    Define,
    Each,
    Enclose,
    Induction,
    Line,
    Monotone,
    Rewrite,
    Summation,
    Use,
)
from ..kernel.signs import sign_of
from ..kernel.terms import ONE, Relation, opened, variable
from .document import Emphasis, Math, Paragraph, Ref, Spans, chains, joined, listed, math
from .references import THE_CLAIM, THIS, References
from .selection import Subdivision, subdivision
from .witness import witness

_SLOPES = {">=": "nonnegative", ">": "positive", "<=": "nonpositive", "<": "negative", "=": "zero"}
_METHODS = {
    Enclose: "interval arithmetic",
    Combine: "sums of products of known sign",
    Rewrite: "substitution",
    Monotone: "the mean value theorem",
    Induction: "induction",
    Summation: "summation",
}


class Narrator:
    def __init__(self, references: References) -> None:
        self.references, self.selection = references, references.selection
        self.full = references.full
        self.summarised = False  # whether a witness was too long to print

    def proof(self) -> list[Paragraph]:
        # The first telling finds out which lines are referred to.
        for _ in range(1 if self.full else 2):
            self.references.restart()
            self._paragraphs: list[Paragraph] = []
            self._depth, self._new_paragraph = 0, True
            self._case_path, self._case_counts = "", dict[str, int]()
            self._block(self.references.step.proof)
        return self._paragraphs

    def _say(self, spans: Spans) -> None:
        if self.full or self._new_paragraph:
            self._paragraphs.append(Paragraph([*spans], depth=self._depth))
        else:
            self._paragraphs[-1].spans.extend([" ", *spans])
        self.references.previous, self._new_paragraph = None, False

    def _stated(self, block: Block) -> list[Line]:
        return [line for line in block if line.label in self.selection.stated]

    def _block(self, block: Block, target: Spans | None = None) -> None:
        """`target` says what the block shows, in place of its last formula."""
        self.references.previous = None
        for line in self._stated(block):
            absurd = line is block[-1] and self._is_absurd(line.claim)
            self._line(line, target if line is block[-1] and not (absurd or self.full) else None)
            if absurd:
                self._say(["That is absurd, so this case does not occur."])

    def _inner(self, block: Block, target: Spans | None = None) -> None:
        self._depth += self.full
        self._block(block, target)
        self._depth -= self.full

    def _is_absurd(self, claim: Relation) -> bool:
        value = self.references.algebra.constant(claim.gap)
        return value is not None and not sign_of(value) <= claim.signs

    def _line(self, line: Line, target: Spans | None) -> None:
        self.references.enter(line)
        match line.rule:
            case Define():
                self._say(["Put ", *self.references.result(line), "."])
            case Rewrite() as rule:
                self._rewrite(line, rule, target)
            case Cases() as rule:
                self._cases(line, rule, target)
            case Each() as rule:
                self._each(line, rule, target)
            case Induction() as rule:
                self._induction(line, rule, target)
            case Summation() as rule:
                self._summation(line, rule, target)
            case Monotone() as rule:
                self._monotone(line, rule, target)
            case _:
                self._deduction(line, target)
        self.references.previous = line.label

    def _conclude(
        self, opening: Spans, line: Line, target: Spans | None, afterword: Spans | None = None
    ) -> None:
        self.references.previous = None
        guards = _by_step(self.references.side_conditions(line))
        aside = ["; the side conditions hold by ", *joined(guards)] if guards else []
        self._say(
            [*opening, *self.references.result(line, target), *(afterword or []), *aside, "."]
        )

    def _deduction(self, line: Line, target: Spans | None) -> None:
        references = self.references
        afterword: Spans = []
        if isinstance(line.rule, Combine):
            reasons, afterword, summarised = witness(line, line.rule, references)
            self.summarised |= summarised
            if not reasons and not afterword and not self.full:
                reasons = references.premises(line)
        elif isinstance(line.rule, Enclose):
            ranges: list[Spans] = [[math(a, "<=", term, "<=", b)] for term, a, b in line.rule.box]
            method = f"interval arithmetic{f' ({line.rule.bits} bits)' * self.full}"
            reasons = [[method, *([" on ", *listed(ranges, ", ")] if ranges else [])]]
        else:
            reasons = [references.source(line), *_by_step(references.premises(line))]
        others = joined(each for each in reasons if each != THIS)
        opening: Spans
        if THIS in reasons:
            opening = ["By ", *others, ", this gives "] if others else ["This gives "]
        elif others:
            opening = ["By ", *others, " we get "]
        else:
            opening = ["We obtain " if afterword else "Inspection gives "]
        if isinstance(line.rule, Combine | Enclose):
            self._conclude(opening, line, target, afterword)
        else:
            self._say([*opening, *references.result(line, target), "."])

    def _rewrite(self, line: Line, rule: Rewrite, target: Spans | None) -> None:
        references, of = self.references, rule.of
        if of and references.is_restated(of) and not self.full:
            # Such as 0 >= 0, which says only that the two sides become the same.
            of = None if references.algebra.constant(references.relation(of).gap) == 0 else of
        known = references.fact(of) if of else []
        if rule.by:
            where = [" in ", *known] if known else []
            opening = ["Substituting ", *joined(map(references.fact, rule.by)), *where, " gives "]
        else:
            opening = ["By ", *known, " we get "] if known else ["Inspection gives "]
        self._conclude(opening, line, target)

    def _cases(self, line: Line, rule: Cases, target: Spans | None) -> None:
        if not self.full and (found := subdivision(line)):
            self._subdivided(line, found, target)
            return
        aim = target or self.references.own_name(line.label)
        if not self._paragraphs:
            self._say(["We distinguish cases."])
        outer, numbers = self._case_path, []
        self._depth += 1
        for relation, block in ((rule.split, rule.holds), (rule.split.negated(), rule.fails)):
            self._case_counts[outer] = self._case_counts.get(outer, 0) + 1
            numbers.append(f"{outer}{self._case_counts[outer]}")
            self._case_path, self._new_paragraph = f"{numbers[-1]}.", True
            self._say([Emphasis(f"Case {numbers[-1]}:"), " ", Math(relation), "."])
            self._block(block, aim)
        self._depth -= 1
        self._case_path, self._new_paragraph = outer, True
        self._conclude([f"Cases {' and '.join(numbers)} together give "], line, target)

    def _subdivided(self, line: Line, found: Subdivision, target: Spans | None) -> None:
        self.summarised, references = True, self.references
        rules = [each.rule for each in lines_of([line])]
        sides = [side for rule in found.splits for side in (rule.split.left, rule.split.right)]
        compared = joined([math(side)] for side in sides if side.variables)
        kinds = set(map(type, rules))
        methods: list[Spans] = [[words] for kind, words in _METHODS.items() if kind in kinds]
        methods += [references.cite(rule) for rule in rules if isinstance(rule, Use)]
        references.previous = None
        methods += map(references.fact, self.selection.from_outside(line))
        cases = f" with numbers splits the region into {len(found.leaves)} cases. In each we get "
        result = references.result(line, target)
        self._say(["Comparing ", *compared, cases, *result, ", by ", *joined(methods), "."])

    def _each(self, line: Line, rule: Each, target: Spans | None) -> None:
        integer, guards, _ = opened(line.claim, index := variable(rule.fresh))
        where: Spans = [" with ", *listed([[each] for each in chains(guards)])] if guards else []
        self._say(["Let ", math(index), " be an integer" if integer else " be real", *where, "."])
        self._inner(rule.each)
        self._conclude(["As ", math(index), " was arbitrary, we get "], line, target)

    def _induction(self, line: Line, rule: Induction, target: Spans | None) -> None:
        on, fresh = variable(rule.on), variable(rule.fresh)
        whole = self.references.own_name(line.label) == THE_CLAIM
        aim: Spans = ["Use"] if whole else ["To show ", Math(line.claim, stated=True), " we use"]
        self._say([*aim, " induction on ", math(on), "."])
        if self.full:
            self._say(["Begin with the case ", math(on, "=", rule.start), "."])
        self._inner(rule.base, ["the case ", math(on, "=", rule.start)])
        used = {
            label for each in lines_of(rule.step) for label in self.selection.support[each.label]
        }
        bounded = f"{line.label}.3" in used
        below: Spans = [", where ", math(fresh + ONE, "<=", on)] if bounded else []
        self._say(["Assume the case ", math(on, "=", fresh), *below, "."])
        self._inner(rule.step, ["the case ", math(on, "=", fresh + ONE)])
        if not whole:
            self._conclude(["By induction we get "], line, target)

    def _summation(self, line: Line, rule: Summation, target: Spans | None) -> None:
        index, last = variable(rule.fresh), rule.each[-1]
        above, strict, weak = index_range(index, rule.start, rule.end)
        indices = math(*above, *min(strict, weak, key=lambda each: each.right.size)[1:])
        cited = self.selection.cited_in_place(last) and not self.selection.guards(last)
        if cited and self._stated(rule.each) == [last] and not self.full:
            opening = ["Summing ", *self.references.source(last), " over ", indices, " gives "]
        else:
            self._say(["Let ", indices, "."])
            self._inner(rule.each)
            opening = ["Summing over ", math(index), " gives "]
        self._conclude(opening, line, target)

    def _monotone(self, line: Line, rule: Monotone, target: Spans | None) -> None:
        x = variable(rule.fresh)
        closed, inside = (math(rule.start, op, x, op, rule.end) for op in ("<=", "<"))
        self._say(["Consider ", Math((rule.function,), stated=True), " for ", closed, "."])
        self._inner(rule.closed)
        self._say(["Let ", inside, "."])
        self._inner(rule.inside)
        slope = f" is {_SLOPES[rule.slope]}, and the mean value theorem gives "
        self._conclude(["So the derivative in ", math(x), slope], line, target)


def _by_step(references: list[Spans]) -> list[Spans]:
    """Several parts of one lemma are cited as the lemma."""
    heads = [each[0] for each in references]
    return [
        each[:1] if isinstance(each[0], Ref) and heads.count(each[0]) > 1 else each
        for each in references
    ]
