"""How each claim is stated, and how a proof refers to it."""

from collections.abc import Sequence
from itertools import cycle

from ..kernel.hypotheses import WHY_ADDED, added_conditions
from ..kernel.terms import Statement
from .chain_shapes import ends, is_calculation
from .claims import Claim
from .document import Assertion, Math, Plain, Ref, Span, Spans, Tag, chains, formula, listed
from .length import ROW, width
from .model_words import JAO_NUMBERS
from .prose import prose
from .setting import Setting
from .statements import Conditions, Written, assumed, sorts, usual_integers
from .tidy import restacked, tidy

_NUMBERED_SIZE = 48  # a larger claim has an equation number, whether or not it is cited


class Stating:
    """The claims have been folded."""

    def __init__(self, claims: Sequence[Claim], setting: Setting, prefix: str, detail: str) -> None:
        self.setting, self.detail, self.of_model = setting, detail, claims[-1].of_model
        self.written: Written = tidy if self.of_model else restacked
        if detail == "full":
            self.written = lambda term: term
        lemmas = [each for each in claims if not (each.is_goal or each.host)]
        shared = [setting.own(each.step.statement) for each in lemmas]
        self.conditions = Conditions(shared if self.of_model else [], prefix, self.written)
        self.is_whole_proof = bool(self.of_model or setting.context or setting.facts)
        statements = [*[each.step.statement for each in claims], *setting.statements()]
        self.usual = usual_integers(statements if self.is_whole_proof else [])

    def tags(self, claim: Claim) -> list[Tag]:
        """One for each chain, or one for all where they share a row."""
        found = chains(claim.step.statement.claims)
        is_new = not any(
            line in each for each in claim.passage.steps for line in claim.passage.links
        )
        is_inner = is_new if claim.host else self.detail == "summary" and not claim.is_goal
        is_one_row = is_inner and width(found) <= ROW and not any(each.ranges for each in found)
        count = 1 if is_one_row else len(found)
        endings = [f"eq{position}" for position in range(1, count + 1)] if count > 1 else ["eq"]
        return [Tag("equation", f"{claim.key}:{ending}") for ending in endings]

    def lasting_tags(self, claim: Claim) -> list[Tag]:
        """Those that a paper may refer to, so that they keep their numbers."""
        size = max(each.gap.size for each in claim.step.statement.claims)
        is_famous = self.of_model and claim.step.label in JAO_NUMBERS
        is_kept = claim.is_goal or is_famous or size > _NUMBERED_SIZE or claim.host is not None
        return self.tags(claim) if is_kept else []

    def reference(self, claim: Claim, part: int) -> Spans:
        found = zip(chains(claim.step.statement.claims), cycle(self.tags(claim)))
        tags = [tag for chain, tag in found for _ in chain.links]
        is_whole = claim.host is None and len(set(tags)) == 1
        return [Ref(Tag("statement", claim.key) if is_whole else tags[part - 1])]

    def assertion(self, claim: Claim) -> Assertion:
        statement, tags = claim.step.statement, self.tags(claim)
        found = [each.changed(self.written) for each in chains(statement.claims)]
        if self.detail == "summary" and not found[1:] and is_calculation(found[0]):
            found = [ends(found[0])]
        found = [self._aligned_if_wide(each)._replace(stated=True) for each in found]
        if len(tags) < len(found):
            found = [found[0]._replace(beside=tuple(found[1:]))]
        conclusions: list[Spans] = [
            [each._replace(displayed=self.of_model, number=tag)]
            for each, tag in zip(found, tags, strict=True)
        ]
        spans = [*self._hypotheses(claim), *listed(conclusions, ", "), "."]
        if claim.is_goal and not self.of_model:
            spans += self._added_conditions(statement)
        keys = [key for each in (claim, *claim.folded) for key in (each.key, *each.aliases)]
        own, *others = (Tag("statement", key) for key in keys)
        title = self._title(claim)
        return Assertion(claim.kind, own, title, spans, tuple(others), claim.step.label)

    def _aligned_if_wide(self, chain: Math) -> Math:
        is_wide = width([chain]) > (ROW if chain.links[1:] else 1.25 * ROW)
        is_aligned = is_wide and (chain.links[1:] or self.is_whole_proof)
        return chain._replace(reasons=tuple([] for _ in chain.links)) if is_aligned else chain

    def _title(self, claim: Claim) -> Spans:
        words = claim.passage.prose
        if title := prose("; ".join(filter(None, [words.title, words.source])), claim.checked):
            return title
        return [] if self.of_model and claim.is_goal else [Plain(claim.passage.name)]

    def _hypotheses(self, claim: Claim) -> Spans:
        statement = claim.step.statement
        is_authors = not self.of_model and claim.passage.assume != statement.hypotheses
        own = self.setting.own(statement) if is_authors or claim.is_goal else statement.hypotheses
        if claim.is_goal:
            given = assumed(own, self.written, displays=self.is_whole_proof)
        else:
            given = self.conditions.of(own)
        # The theorem can be read on its own.
        kinds = sorts(statement, frozenset() if claim.is_goal and self.of_model else self.usual)
        if not given:
            return ["With ", *kinds[1:], ", we have "] if kinds else ["We have "]
        if isinstance(given[0], Ref):
            return ["Assume ", *given, *kinds, ". Then "]
        if len(own) == 1 and kinds[1:] == [Math((own[0].left,)), " an integer"]:
            return ["Let ", *given, " be an integer. Then "]
        opening = "Suppose that " if any(each.is_general for each in own) else "Let "
        return [opening, *given, *kinds, ". Then "]

    def _added_conditions(self, statement: Statement) -> Spans:
        """What the hypotheses assume by being defined. The facts' share is not spelled out."""
        added, spans = added_conditions(statement), list[Span]()
        if added and self.setting.facts:
            own = tuple(each for each in statement.hypotheses if each not in self.setting.facts)
            needed = added_conditions(statement._replace(hypotheses=own))
            added = [each for each in added if each in needed]
        if added:
            either = [listed([[formula(each)] for each in options], " or ") for options in added]
            spans += [f" We assume too, {WHY_ADDED}, that ", *listed(either, ", and ", ", "), "."]
        return spans
