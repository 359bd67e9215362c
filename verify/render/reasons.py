"""Why a line holds, in a few words. Each reason is something that its certificate really used."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..kernel.library import LIBRARY
from ..kernel.records import (
    Cases,
    Combine,
    Enclose,
    Induction,
    Member,
    Monotone,
    Summation,
    Swap,
    Unfold,
    Use,
)
from ..kernel.terms import ONE, ZERO, Relation, Term, variable
from .derivation import Derivation, Node, beneath, is_bound, size
from .document import Math, Spans, assigned, distinct, formula, listed, math, terms_in
from .standard_words import words_for
from .tidy import tidy

SHORT = 15  # parts of a formula that may stand among the words of a reason
FEW_CASES = 4
DIFFERENCE = "the difference of the sides is "
_LONG_WITNESS = 120  # parts of all the multipliers of a line
_FEW_HYPOTHESES = _FEW_METHODS = 3
_MINOR = [["numerical evaluation"], *[[f"monotonicity of {f}"] for f in ("log", "exp", "powers")]]
_EXPANDING: Spans = ["expanding both sides"]
_MACHINE: Spans = ["a long expansion (machine-checked)"]


class Sources(NamedTuple):
    """How the printed proof refers to what stands outside it."""

    use: Callable[[Use], Spans]  # a lemma, a cited fact or a definition
    facts: Mapping[Relation, Spans]  # the hypotheses that are facts, or were shown above
    settled: Callable[[Use], Container[str]]  # the names whose values the text has put in


def shown(relation: Relation) -> Math:
    """A relation that the prover wrote."""
    return formula(relation).changed(tidy)


def because(reasons: list[Spans]) -> Spans:
    """Such as "by (3) and squaring", or "as x > 0"."""
    are_clauses = all(isinstance(each[0], Math) or each[0] == DIFFERENCE for each in reasons)
    return ["as " if are_clauses else "by ", *listed(reasons)]


def case_count(node: Node) -> int:
    return sum(map(case_count, node.ends.values())) if isinstance(node.rule, Cases) else 1


def squares(node: Node) -> Iterator[Term]:
    """The squares of differences among the multipliers of a line."""
    for product in node.rule.products if isinstance(node.rule, Combine) else ():
        waiting = [] if product.times == node.written.gap else [product.times]
        while waiting:
            term = waiting.pop()
            if term.op in ("mul", "div"):
                waiting += term.args[: 2 if term.op == "mul" else 1]
            elif term.op == "pow" and term.args[1].name == "2" and _is_difference(term.args[0]):
                yield node.put(term)


def _is_difference(term: Term) -> bool:
    return term.op == "add" and any(part.op == "neg" for part in term.args)


def is_long(node: Node) -> bool:
    """Whether no person would read its witness."""
    if not isinstance(node.rule, Combine):
        return False
    products = [each for each in node.rule.products if each.times != node.written.gap]
    return sum(each.times.size + 3 * len(each.of) for each in products) > _LONG_WITNESS


class Reasons:
    """`told` has the lines that the proof states, and how to refer to each."""

    def __init__(
        self, derivation: Derivation, sources: Sources, told: Mapping[Node, Spans]
    ) -> None:
        self.derivation, self.sources, self.told = derivation, sources, told
        self.book = derivation.checked.book

    def of(self, roots: Sequence[Node], brief: bool = False) -> list[Spans]:
        """Methods come first, then references, then formulas. `brief` shortens the formulas."""
        grounds: dict[Node, bool] = {}
        for root in roots:
            for node, main in (
                {root: True} if root in self.told else beneath(root, self.told)
            ).items():
                grounds[node] = main or grounds.get(node, False)
        around = {each for root in roots for each in root.supposing}
        grounds = {n: main for n, main in grounds.items() if n.kind != "inductive" or n in around}
        lines = [n for n, main in grounds.items() if main and n.rule and n not in self.told]
        named = distinct(each for node in lines for each in self._methods(node, brief))
        methods = [*self._blocks(lines, brief), *[e for e in named if isinstance(e[0], str)]]
        given_numbers = [n.claim for n, main in grounds.items() if main and n.kind == "hypothesis"]
        if any(
            not each.gap.names and size(each) > SHORT and each not in self.sources.facts
            for each in given_numbers
        ):
            methods.append(["numerical evaluation"])
        formulas = [each for each in named if not isinstance(each[0], str)]
        if ["telescoping"] in methods or ["exchanging the sums"] in methods:
            methods = [each for each in methods if each != ["summation"]]
        if ["squaring"] in methods:
            methods = [each for each in methods if each != ["monotonicity of the root"]]
        if len(methods := distinct(methods)) + len(formulas) > _FEW_METHODS:
            methods = [each for each in methods if each not in _MINOR] or methods[:1]
        others = [*methods, *self._references(grounds), *formulas]
        is_identity = all(root.claim.op == "=" for root in roots) and not methods
        if any(map(is_long, lines)) and not is_identity:
            return [*others, *self._hypotheses(grounds, brief=True, is_all=False), _MACHINE]
        if (
            others == [["numerical evaluation"]]
            and roots[0].claim.variables
            and size(roots[0].claim) > 3 * SHORT
        ):
            over_a_range: Spans = ["estimates over the whole range (machine-checked)"]
            return [over_a_range]
        if len(found := self._squares(lines)) > 2 or (found and brief):
            found = [["a sum of squares"]]
        given = self._hypotheses(grounds, brief, is_all=not (others or found))
        if not (others or found) and any(map(_multiplies_facts, lines)):
            others = [["multiplying out"]]
        reasons = [*others, *found, *given] or [self._evident(roots[0], grounds)]
        return [*reasons, *self._choices(grounds)]

    def equations(self, root: Node) -> list[Spans]:
        """The hypotheses of that form which it rests on."""
        given = [node.claim for node in beneath(root, self.told) if node.kind == "hypothesis"]
        return distinct([shown(each)] for each in given if each.op == "=")

    def _references(self, grounds: Mapping[Node, bool]) -> list[Spans]:
        """What only gives a sign is named where there is little else."""
        found = {node: self._reference(node) for node in grounds}
        needed = distinct(
            e for n, e in found.items() if e and (grounds[n] or not is_bound(n.claim))
        )
        signs = [each for node, each in found.items() if each and self._is_unknown(node.claim)]
        every = distinct([*needed, *signs]) or distinct(filter(None, found.values()))
        return every if len(every) <= 2 or not needed else needed

    def _is_unknown(self, claim: Relation) -> bool:
        """Whether it speaks of a sequence or of the model, whose signs are not plain to see."""
        symbols = self.derivation.checked.certificate.theory.symbols
        parts = terms_in([Math(claim)])
        return any(p.op == "sequence" or (p.op == "call" and p.name in symbols) for p in parts)

    def _is_cited(self, node: Node) -> bool:
        rule = node.rule
        if not isinstance(rule, Use) or node in self.told or self.derivation.is_hidden(rule):
            return False
        return self.book[rule.name].source != "library"

    def _reference(self, node: Node) -> Spans | None:
        if node in self.told:
            return self.told[node]
        if node.kind == "inductive":
            return ["the induction hypothesis"]
        if node.kind == "hypothesis":
            return self.sources.facts.get(node.claim)
        return (
            self.sources.use(node.rule)
            if isinstance(node.rule, Use) and self._is_cited(node)
            else None
        )

    def _choices(self, grounds: Mapping[Node, bool]) -> list[Spans]:
        """The values at which lemmas and facts are used, where these are more than an index."""
        chosen: list[Spans] = []
        for node in filter(self._is_cited, grounds):
            if isinstance(use := node.rule, Use):
                own = self.book[use.name].parts[use.part - 1].variables & node.values.keys()
                at = {
                    name: variable(name)
                    for name in sorted(own)
                    if use.name in self.derivation.steps
                }
                for name, written in (at | dict(use.at)).items():
                    value = tidy(node.put(written))
                    is_index = name in ("i", "j", "k", "n") or value.op == "variable"
                    if (
                        not is_index
                        and name not in self.sources.settled(use)
                        and value.size <= 2 * SHORT
                    ):
                        chosen.append([assigned(name, "=", value)])
        return [["the choice ", *listed(distinct(chosen), ", ")]] if chosen else []

    def _methods(self, node: Node, brief: bool) -> Iterator[Spans]:
        match node.rule:
            case Use(name=name) if self.book[name].source == "library":
                if (words := words_for(name)) is None:
                    fits = size(node.claim) <= SHORT and not brief
                    yield [shown(node.claim if fits else self.book[name].parts[0].claims[0])]
                elif words:
                    yield [words]
            case Use() if self.derivation.is_hidden(node.rule) and not (
                node.edges and node.is_opened
            ):
                yield _MACHINE
            case Enclose():
                yield ["interval arithmetic" if node.written.variables else "numerical evaluation"]
            case Swap():
                yield ["exchanging the sums"]
            case Member(term=term):
                yield [f"the definition of the {term.op}"]

    def _squares(self, lines: Sequence[Node]) -> list[Spans]:
        found = [tidy(each) for node in lines if not is_long(node) for each in squares(node)]
        return distinct(
            [math(each, ">=", ZERO)] if each.size <= SHORT else ["completing a square"]
            for each in found
        )

    def _blocks(self, lines: Sequence[Node], brief: bool) -> list[Spans]:
        found: list[Spans] = []
        splits = [node for node in lines if isinstance(node.rule, Cases)]
        for node in reversed(lines):
            match node.rule:
                case Induction(on=on):
                    found.append(["induction on ", math(tidy(node.put(variable(on))))])
                case Summation() if node.claim.op != "=":
                    found.append(["summation"])
                case Monotone():
                    found.append(["differentiation"])
                case Unfold(term=term) if term.op == "sum" and len(lines) < FEW_CASES:
                    found.append(["writing out the sum"])
        tests = [node.put(node.rule.split) for node in splits if isinstance(node.rule, Cases)]
        if len(tests) >= FEW_CASES:
            found.insert(0, [f"a split into {len(tests) + 1} cases (machine-checked)"])
        elif len(tests) == 1 and size(tests[0]) <= SHORT and not brief:
            found.insert(0, ["cases on whether ", shown(tests[0])])
        elif tests:
            found.insert(0, ["cases"])
        return found

    def _hypotheses(self, grounds: Mapping[Node, bool], brief: bool, is_all: bool) -> list[Spans]:
        """Bounds such as x > 0 go without saying beside another reason."""
        used = {
            node.claim: main
            for node, main in grounds.items()
            if node.kind == "hypothesis"
            and node.claim not in self.sources.facts
            and node.claim.gap.names
        }
        real = [each for each, main in used.items() if main and not _is_plain_sign(each)]
        # Half of a range, such as x <= 1 without 0 <= x, would mislead.
        real += [each for each in used if _is_upper_bound(each) and each not in real]
        bounded = {name for each in real if _is_upper_bound(each) for name in each.variables}
        real = [e for e in used if e in real or (e.variables and e.variables <= bounded)]
        chosen = real or (list(used) if is_all else [])
        bounds = [each for each in chosen if is_bound(each) and size(each) <= SHORT]
        if len(chosen) > _FEW_HYPOTHESES or (brief and chosen):
            rest = [] if brief else distinct(_named(each) for each in chosen if each not in bounds)
            if not rest or len(rest) > _FEW_HYPOTHESES:
                return [["the hypotheses"]]
            return [*rest, ["the other hypotheses"]] if bounds else rest
        return distinct(map(_named, chosen))

    def _evident(self, root: Node, grounds: Mapping[Node, bool]) -> Spans:
        rules = [node.rule for node in grounds]
        if any(isinstance(rule, Use) and rule.name in LIBRARY for rule in rules):
            return ["elementary algebra"]
        if any(isinstance(rule, Summation) for rule in rules):
            return ["linearity"]
        if not root.claim.left.names and not root.claim.right.names and not root.claim.is_general:
            return ["arithmetic" if size(root.claim) <= SHORT else "numerical evaluation"]
        is_equation = formula(root.claim).parts[1] == "="
        return _EXPANDING if is_equation else ["the signs of the terms"]


def _multiplies_facts(node: Node) -> bool:
    return isinstance(node.rule, Combine) and any(each.of[1:] for each in node.rule.products)


def _is_upper_bound(relation: Relation) -> bool:
    return relation.left.op == "variable" and relation[1:] == ("<=", ONE)


def _is_plain_sign(relation: Relation) -> bool:
    is_count = relation.left.op == "variable" and relation[1:] == (">=", ONE)
    return is_count or (is_bound(relation) and ZERO in relation and not relation.gap.sequences)


def _named(hypothesis: Relation) -> Spans:
    """A long one is called after the thing that it bounds."""
    written = formula(hypothesis).changed(tidy)
    left, op, right = written.links[0]
    if left.op == "sequence" and any(name == left.name for name, _ in right.sequences):
        return ["the recurrence for ", math(variable(left.name))]
    if left.size + right.size <= SHORT - 4:
        return [math(left, op, right)]
    for side in (left, right):
        if side.op in ("variable", "sequence") and side.size <= SHORT // 2:
            return ["the value of " if op == "=" else "the bound on ", math(side)]
    return [math(left, op, right)] if left.size + right.size <= 2 * SHORT else ["the hypotheses"]
