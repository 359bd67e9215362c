"""Why a line holds, in a few words. Each reason is something that its certificate really used."""

from collections.abc import Callable, Container, Mapping, Sequence
from typing import NamedTuple

from ..kernel.library import LIBRARY
from ..kernel.records import Combine, Summation, Use
from ..kernel.terms import Relation, Term, variable
from .derivation import SHORT, Derivation, Node, is_bound, size
from .difference import difference, evaluated
from .document import Math, Spans, assigned, distinct, formula, listed, math, terms_in
from .grounds import beneath
from .hypotheses import ALL, FEW, Hypotheses
from .methods import Naming, squares
from .standard_words import EVALUATION
from .tidy import tidy
from .why import Why, why_of

DIFFERENCE, DEFINITION = "the difference of the sides is ", "the definition of "
_INDICES = ("i", "j", "k", "n")
Grounds = Mapping[Node, bool]  # with whether each is a main one


class Sources(NamedTuple):
    """How the printed proof refers to what stands outside it."""

    use: Callable[[Use], Spans]  # a lemma, a cited fact or a definition
    facts: Mapping[Relation, Spans]  # the hypotheses that are facts, or were shown above
    settled: Callable[[Use], Container[str]]  # the names whose values the text has put in
    defined: Mapping[str, Term]  # the names that the text has introduced
    written: Callable[[Term], Term]  # how an author's term is spelled


class Reasons:
    """`told` has the lines that the proof states, and how to refer to each."""

    def __init__(
        self,
        derivation: Derivation,
        sources: Sources,
        told: Mapping[Node, Spans],
        brief: bool,
        is_outlined: bool,
    ) -> None:
        self.derivation, self.sources, self.told = derivation, sources, told
        self.book, self.brief = derivation.checked.book, brief
        self.is_outlined = is_outlined  # then a link is small, and only a square is worth showing
        self.hypotheses = Hypotheses(sources.written, sources.defined, brief)

    def of(self, roots: Sequence[Node]) -> Why:
        grounds = self._grounds(roots)
        lines = [n for n, main in grounds.items() if main and n.rule and n not in self.told]
        references = self._references(grounds)
        if not roots[1:] and (direct := self._direct(roots[0], grounds, bool(references))):
            return direct
        used = self._used(grounds)
        given = self.hypotheses.given(used, roots[0].claim)
        naming = Naming(self.derivation, [each.claim for each in roots], lines, list(used))
        named, formulas = naming.methods(bool(references or given.nouns), self.brief)
        references = self._summed(lines, references, naming.is_about_sums)
        means, clauses = [*references, *given.nouns, *named], [*formulas, *given.clauses]
        is_short = len(means + clauses + given.bounds[1:]) <= FEW and not given.bounds[2:]
        if given.bounds and (is_short or not (references or given.is_telling)):
            if len(given.bounds) > FEW or self.brief:
                means.insert(0, ALL)
            else:
                clauses += given.bounds
        # "with x = 1" would swallow what comes after it.
        means.sort(key=lambda each: " with " in each)
        return why_of(means, clauses) or self._evident(roots[0], grounds)

    def _grounds(self, roots: Sequence[Node]) -> Grounds:
        grounds: dict[Node, bool] = {}
        for root in roots:
            own = {root: True} if root in self.told else beneath(root, self.told)
            for node, main in own.items():
                grounds[node] = main or grounds.get(node, False)
        return grounds

    def _direct(self, root: Node, grounds: Grounds, has_reference: bool) -> Why | None:
        """A value, or a factorisation, that the reader can check alone."""
        is_assumed = any(each.claim == root.claim for each in self.derivation.given)
        if has_reference and not (is_assumed and root not in self.told):
            return None
        numbers = {name: each for name, each in self.sources.defined.items() if not each.names}
        if value := evaluated(root.claim.substitute(numbers)):
            return Why(clauses=[[value]])
        if is_assumed:
            return None if has_reference else Why(means=[["assumption"]])
        has_square = any(any(squares(node)) for node in grounds)
        total = difference(root) if has_square or not self.is_outlined else None
        if total is None or (self.brief and total.size > SHORT):
            return None
        given = [node.claim for node in grounds if node.kind == "hypothesis"]
        equations = self.hypotheses.clauses([each for each in given if each.op == "="])
        return None if equations[1:] else Why(clauses=[*equations, [DIFFERENCE, math(total)]])

    def _references(self, grounds: Grounds) -> list[Spans]:
        """What only gives a sign is named where there is little else."""
        found = {node: each for node in grounds if (each := self._reference(node))}
        needed = [node for node in found if grounds[node] or not is_bound(node.claim)]
        signs = [node for node in found if self._is_unknown(node.claim)]
        every = distinct(found[node] for node in [*needed, *signs] or found)
        chosen = every if len(every) <= 2 or not needed else distinct(found[n] for n in needed)
        return self._with_values(chosen, found)

    def _with_values(self, chosen: list[Spans], found: Mapping[Node, Spans]) -> list[Spans]:
        references: list[Spans] = []
        definitions = [each for each in chosen if each[0] == DEFINITION]
        for each in chosen:
            choices = distinct(self._choice(node) for node in found if found[node] == each)
            values = listed(list(filter(None, choices)), " and with ", ", with ")
            if each not in definitions:
                references.append([*each, " with ", *values] if values else each)
        return references + ([["the definitions"]] if definitions[1:] else definitions)

    def _summed(
        self, lines: Sequence[Node], references: list[Spans], is_implied: bool
    ) -> list[Spans]:
        """A reference that is used at each index becomes "summing (3) over i"."""
        sums = [n for n in lines if isinstance(n.rule, Summation) and n.claim.op != "="]
        if not sums:
            return references
        inside = {each: main for n in sums for each, main in beneath(n, self.told).items()}
        terms = [each for each in self._references(inside) if each in references]
        terms = [each for each in terms if each[0] != DEFINITION]
        indices = distinct(
            [math(node.put(variable(node.rule.fresh)))]
            for node in reversed(sums)
            if isinstance(node.rule, Summation)
        )
        if len(terms) == 1 and " with " not in terms[0]:
            others = [each for each in references if each not in terms]
            return [*others, ["summing ", *terms[0], " over ", *listed(indices)]]
        return references if is_implied else [*references, ["summing over ", *listed(indices)]]

    def _is_unknown(self, claim: Relation) -> bool:
        """Whether it speaks of a sequence or of the model, whose signs are not plain to see."""
        symbols = self.derivation.checked.certificate.theory.symbols
        parts = terms_in([Math(claim)])
        return any(p.op == "sequence" or (p.op == "call" and p.name in symbols) for p in parts)

    def _cited_use(self, node: Node) -> Use | None:
        rule = node.rule
        if not isinstance(rule, Use) or node in self.told or self.derivation.is_hidden(rule):
            return None
        return rule if self.book[rule.name].source != "library" else None

    def _reference(self, node: Node) -> Spans | None:
        if node in self.told:
            return self.told[node]
        if node.kind == "hypothesis":
            return self.sources.facts.get(node.claim)
        return self.sources.use(use) if (use := self._cited_use(node)) else None

    def _choice(self, node: Node) -> Spans:
        """The values at which a lemma or a fact is used, where these are more than an index."""
        if not (use := self._cited_use(node)):
            return []
        statement = self.book[use.name].parts[use.part - 1]
        own = statement.variables & node.values.keys() if use.name in self.derivation.steps else ()
        at = {name: variable(name) for name in sorted(own)} | dict(use.at)
        is_lemma = use.name in self.derivation.steps
        given = {left.name for left, op, _ in statement.hypotheses if op == "=" and is_lemma}
        chosen: list[Spans] = []
        for name, written in at.items():
            value = tidy(self._without_suffixes(node.put(written)))
            is_round = name in _INDICES and value.size <= 4 and value.op != "call"
            is_renamed = value != variable(name) and value.name in self.derivation.names
            is_index = (is_round or value.op == "variable") and not (is_renamed and is_lemma)
            is_said = (name in given and not is_renamed) or name in self.sources.settled(use)
            if not (is_index or is_said) and value.size <= 2 * SHORT:
                chosen.append([assigned(name, "=", value)])
        return listed(chosen, ", ")

    def _without_suffixes(self, value: Term) -> Term:
        """The prover calls an arbitrary index k1, where the author has k."""
        stems = {
            name: name.rstrip("0123456789") for name in value.variables - self.derivation.names
        }
        taken = self.derivation.names | value.variables
        free = {n: stem for n, stem in stems.items() if stem not in taken}
        is_distinct = len(set(free.values())) == len(free)
        return value.substitute({n: variable(s) for n, s in free.items()}) if is_distinct else value

    def _used(self, grounds: Grounds) -> dict[Relation, bool]:
        """In the order of the statement."""
        return {
            node.claim: grounds[node]
            for node in self.derivation.given
            if node in grounds and node.claim not in self.sources.facts and node.claim.gap.names
        }

    def _evident(self, root: Node, grounds: Grounds) -> Why:
        """Where nothing but signs and algebra was needed."""
        rules, is_equation = [node.rule for node in grounds], formula(root.claim).parts[1] == "="
        signs = self.hypotheses.clauses(list(self._used(grounds)))
        if 0 < len(signs) <= 2 and not (is_equation or self.brief):
            return Why(clauses=signs)
        if any(isinstance(rule, Use) and rule.name in LIBRARY for rule in rules):
            words = "elementary algebra"
        elif any(isinstance(rule, Summation) for rule in rules):
            words = "linearity"
        elif not root.claim.gap.names:
            words = "arithmetic" if size(root.claim) <= SHORT else EVALUATION
        elif any(isinstance(r, Combine) and any(p.of[1:] for p in r.products) for r in rules):
            words = "multiplying out"
        else:
            words = "expanding both sides" if is_equation else "the signs of the terms"
        return Why(means=[[words]])
