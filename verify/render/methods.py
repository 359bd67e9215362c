"""The methods that some lines use, cut down to those that a person would name."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..kernel.calculus import derivative
from ..kernel.records import (
    Cases,
    Combine,
    Enclose,
    Induction,
    Instance,
    Member,
    Monotone,
    Swap,
    Unfold,
    Use,
)
from ..kernel.terms import ZERO, Relation, Term, parameters, variable
from .derivation import SHORT, Derivation, Node, size
from .document import Math, Spans, distinct, formula, math, terms_in
from .grounds import beneath, is_by_contradiction, products_of
from .standard_words import (
    EVALUATION,
    LOGARITHMS,
    POWERS,
    PROGRESSION,
    RAISING,
    ROOT_ORDER,
    ROOTS,
    SLIGHT,
    SQUARING,
    TAKING_LOGARITHMS,
    TELESCOPING,
    routine_rank,
    words_for,
)
from .tidy import tidy, unrooted

FEW_CASES = 4
DIFFERENTIATION = "differentiation"
_MANY_PRODUCTS = 12
_FEW_IDEAS = 3
_EXPANSION = "a long expansion (machine-checked)"


class Methods(NamedTuple):
    named: list[Spans]
    signs: list[Spans]  # such as (x - 1)^2 >= 0


def shown(relation: Relation) -> Math:
    """A relation that the prover wrote."""
    return formula(relation).changed(unrooted)


def case_count(node: Node) -> int:
    return sum(map(case_count, node.ends.values())) if isinstance(node.rule, Cases) else 1


def squares(node: Node) -> Iterator[Term]:
    """The squares of differences among the multipliers of a line."""
    for product in node.rule.products if isinstance(node.rule, Combine) else ():
        waiting = [] if product.times == node.written.gap else [product.times]
        while waiting:
            term = waiting.pop()
            if term.op in ("add", "mul", "div"):
                waiting += term.args[:1] if term.op == "div" else term.args
            elif term.op == "pow" and term.args[1].name == "2" and _is_difference(term.args[0]):
                yield node.put(term)


def _is_difference(term: Term) -> bool:
    return term.op == "add" and any(part.op == "neg" for part in term.args)


def _multipliers(node: Node) -> list[Term]:
    """Not those of equations, which only put values in."""
    return [
        times
        for times, facts in products_of(node)
        if times != node.written.gap and not any(each.claim.op == "=" for each in facts)
    ]


def _is_long(node: Node) -> bool:
    """Whether no person would read its witness. A part of the line itself is no burden."""
    known = set(node.written.gap.subterms())

    def new_parts(term: Term) -> int:
        return 1 if term in known else 1 + sum(map(new_parts, term.args))

    sizes = list(map(new_parts, _multipliers(node)))
    return len(sizes) > _MANY_PRODUCTS or max(sizes, default=0) > max(4 * SHORT, size(node.written))


class Naming:
    """`lines` are the main ones beneath the `claims`, and `given` what those rest on."""

    def __init__(
        self,
        derivation: Derivation,
        claims: Sequence[Relation],
        lines: Sequence[Node],
        given: Sequence[Relation],
    ) -> None:
        self.derivation, self.claims, self.lines, self.given = derivation, claims, lines, given
        self.words = list(dict.fromkeys(filter(None, map(self._word, reversed(lines)))))
        if LOGARITHMS in self.words and not _calls(claims) & {"log", "log2", "kl"}:
            self.words[self.words.index(LOGARITHMS)] = POWERS
        if not _calls([*claims, *given]) and sum(map(size, claims)) <= 2 * SHORT:
            self.words = [POWERS if "log" in each else each for each in self.words]
        if all(each.op == "=" for each in claims):
            self.words = [ROOTS if each in (SQUARING, RAISING) else each for each in self.words]
        self.is_about_sums = any(re.search("sum|telescop|Cauchy", each) for each in self.words)

    def methods(self, has_reference: bool, brief: bool) -> Methods:
        ideas = [each for each in self.words if routine_rank(each) is None]
        is_identity = all(each.op == "=" for each in self.claims) and not ideas
        is_long = _EXPANSION in ideas or (any(map(_is_long, self.lines)) and not is_identity)
        if ideas in ([], [_EXPANSION]) and all(map(self._only_puts_in_bounds, self.claims)):
            return Methods([], [])
        ideas = [each for each in ideas if each != _EXPANSION][:_FEW_IDEAS]
        facts = distinct(filter(None, map(self._fact, self.lines)))
        signs: list[Spans] = [each for each in facts if isinstance(each[0], Math)]
        facts = [each for each in facts if each not in signs]
        words = [*self._routine(has_reference, bool(ideas or facts or is_long)), *ideas]
        named: list[Spans] = [[each] for each in words]
        named += [*facts, *self._inductions()]
        found = [] if is_long else self._squares()
        known = frozenset[str]().union(*[each.gap.names for each in (*self.claims, *self.given)])
        if found[2:] or any(e.size > SHORT or brief or e.names - known for e in found):
            named.append(["a sum of squares" if found[1:] else "completing a square"])
        else:
            signs += [[math(each, ">=", ZERO)] for each in found]
        if is_long:
            return Methods([*named, [_EXPANSION]], signs)
        if not (named or found or has_reference) and self._is_multiplied_out():
            named.append(["multiplying out"])
        return Methods([*named, *self._cases(ideas, brief)], signs)

    def _only_puts_in_bounds(self, claim: Relation) -> bool:
        """Whether one side is the other with numbers for names. The bounds are its reason."""
        ends = {
            left.name: right
            for left, _, right in self.given
            if left.op == "variable" and not right.names and right != ZERO
        }
        for general, special in ((claim.left, claim.right), (claim.right, claim.left)):
            values = {name: ends[name] for name in ends.keys() & general.names - special.names}
            put = Relation(general.substitute(values), "=", special)
            if values and self.derivation.shape(put) is None:
                return True
        return False

    def _is_multiplied_out(self) -> bool:
        """And not merely a bound, put in place of a name on one side."""
        bounded = {name for each in self.given if each.op != "=" for name in each.variables}
        shared = any(e.op != "=" and bounded & e.left.names & e.right.names for e in self.claims)
        return shared and any(
            any(squares(node)) or sum(each.size for each in _multipliers(node)) > 2 * SHORT
            for node in self.lines
        )

    def _routine(self, has_reference: bool, has_idea: bool) -> list[str]:
        ranks = {each: rank for each in self.words if (rank := routine_rank(each)) is not None}
        # Between two roots, a bound on the radicand is all the reason that a person gives.
        if has_reference and all(_has_root(c.left) and _has_root(c.right) for c in self.claims):
            ranks = {e: rank for e, rank in ranks.items() if e not in (SQUARING, ROOT_ORDER)}
        ordered = sorted(ranks, key=ranks.__getitem__)
        if has_idea:
            return [each for each in ordered if each == TAKING_LOGARITHMS]
        first, *others = [each for each in ordered if ranks[each] != SLIGHT] or [""]
        if not first:
            return [each for each in ordered if each == EVALUATION or not has_reference][:1]
        is_enough = has_reference or first in (SQUARING, RAISING, TAKING_LOGARITHMS)
        second = [each for each in others[:1] if ranks[each] != ranks[first] and not is_enough]
        return [first, *second]

    def _word(self, node: Node) -> str | None:
        match node.rule:
            case Use(name=name) if self._is_standard(name):
                return _summing(node, node.rule) if name == "sum-telescope" else words_for(name)
            case Use() if self.derivation.is_hidden(node.rule):
                return None if node.edges and node.is_opened else _EXPANSION
            case Enclose():
                return "interval arithmetic" if node.written.variables else EVALUATION
            case Swap():
                return "exchanging the sums"
            case Member(term=term):
                return f"the definition of the {term.op}"
            case Monotone():
                return DIFFERENTIATION
            case Unfold(term=term) if term.op == "sum" and len(self.lines) < FEW_CASES:
                return "writing out the sum"
        return None

    def _is_standard(self, name: str) -> bool:
        return self.derivation.checked.book[name].source == "library"

    def _fact(self, node: Node) -> Spans | None:
        """A standard one that has no name. A sign is shown as it was used."""
        rule = node.rule
        if not (isinstance(rule, Use) and self._is_standard(rule.name)):
            return None
        if words_for(rule.name) is not None:
            return None
        general = self.derivation.checked.book[rule.name].parts[0].claims[0]
        if ZERO in general and size(node.claim) <= SHORT:
            return [shown(node.claim)]
        is_about_sums = any(part.op == "sum" for part in general.gap.subterms())
        is_fit = size(node.claim) <= 2 * SHORT and node.claim.gap.names <= self.derivation.names
        return ["the bound ", shown(node.claim if is_about_sums and is_fit else general)]

    def _squares(self) -> list[Term]:
        """The square of what a hypothesis bounds is only a product of hypotheses."""
        shape = self.derivation.shape
        bounded = {shape(Relation(each.gap, "=", ZERO)) for each in self.given}
        found = dict.fromkeys(unrooted(each) for node in self.lines for each in squares(node))
        return [e for e in found if e.args and shape(Relation(e.args[0], "=", ZERO)) not in bounded]

    def _inductions(self) -> list[Spans]:
        """The prover may show for every k what the claim says of n."""
        claimed = {name for each in self.claims for name in each.variables}
        instances = [(node, node.rule) for node in self.lines if isinstance(node.rule, Instance)]
        taken = {name for n, rule in instances for at in rule.indices for name in n.put(at).names}
        found: list[Spans] = []
        for node in reversed(self.lines):
            if isinstance(node.rule, Induction):
                on = node.put(variable(node.rule.on)).variables
                own = on & claimed or (claimed & taken) - node.claim.variables
                found.append(
                    ["induction on ", math(variable(*own))] if len(own) == 1 else ["induction"]
                )
        return distinct(found)

    def _cases(self, ideas: Sequence[str], brief: bool) -> list[Spans]:
        splits = [node for node in self.lines if isinstance(node.rule, Cases)]
        if len({node.rule.split for node in splits if isinstance(node.rule, Cases)}) >= FEW_CASES:
            return [[f"a split into {len(splits) + 1} cases (machine-checked)"]]
        tests = list(dict.fromkeys(filter(None, map(real_split, reversed(splits)))))
        if not tests and any(map(is_by_contradiction, splits)):
            return [["contradiction"]]
        if not tests or DIFFERENTIATION in ideas:  # a slope has its sign piece by piece
            return []
        if brief or len(tests) > 2 or sum(map(size, tests)) > SHORT:
            return [["cases"]]
        first, *second = map(shown, tests)
        return [["cases on whether ", first, *([" and whether ", *second] if second else [])]]


def real_split(node: Node) -> Relation | None:
    """None if it only sets a zero aside, or if one of its cases is absurd or is not needed."""
    if not isinstance(node.rule, Cases) or node.rule.split.op in ("=", "!="):
        return None
    for end in node.ends.values():
        if not end.claim.gap.names or end.supposing[-1] not in beneath(end):
            return None
    return node.put(node.rule.split)


def _summing(node: Node, use: Use) -> str:
    """A closed form is checked by telescoping, but a person knows the sum by its kind."""
    if "f" not in use.at:
        return TELESCOPING
    (index,), body = parameters(node.put(use.at["f"]))
    varying = [part for part in terms_in([math(body)]) if index in part.variables]
    powers = [part for part in varying if part.op == "pow" and index in part.args[1].variables]
    inner = terms_in([math(*[each.args[1] for each in powers])])
    divisors = [part.args[1] for part in varying if part.op == "div"]
    if any(index in each.variables for each in divisors) or not all(
        part in powers or part in inner or _is_polynomial(part) for part in varying
    ):
        return TELESCOPING
    if powers:
        return "summing the geometric series"
    is_linear = index not in tidy(derivative(body, index)).variables
    return "" if is_linear else PROGRESSION


def _is_polynomial(part: Term) -> bool:
    if part.op == "pow":
        return part.args[1].name in ("2", "3", "4")
    return part.op in ("variable", "add", "neg", "mul", "div")


def _calls(relations: Sequence[Relation]) -> set[str]:
    return {part.name for part in terms_in(map(Math, relations)) if part.op == "call"}


def _has_root(side: Term) -> bool:
    return any(p.op == "call" and p.name == "sqrt" and p.names for p in side.subterms())
