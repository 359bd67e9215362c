"""Puts the lines of the prover's steps in place of their uses, so that no statement is repeated."""

from collections import Counter
from collections.abc import Mapping
from itertools import count

from ..kernel.checker import lines_of
from ..kernel.errors import KernelError
from ..kernel.frames import frames
from ..kernel.records import Block, Define, Each, Instance, Line, Rule, Step, Use, blocks
from ..kernel.scope import labelled_hypotheses
from ..kernel.terms import Relation, Statement, variable
from ..prover.pruning import citing, support_of
from ..prover.steps import Draft

_Facts = dict[Relation, str]  # what is in scope, with its label


def inlined(step: Step, draft: Draft) -> Step:
    """A change after which the step does not check is taken back."""
    uses = Counter(line.rule.name for line in lines_of(step.proof) if isinstance(line.rule, Use))
    helpers = {each.label: each for each in draft.steps if _is_movable(each, uses[each.label])}
    failed: set[object] = set()
    while True:
        copier = _Copier(helpers, failed)
        facts = {each: label for label, each in reversed(_hypotheses(step.statement).items())}
        try:
            whole = step._replace(proof=copier.block(step.proof, facts, {}, "", is_whole=True))
            support_of(whole, draft)
            return whole
        except KernelError as error:
            if not (change := copier.changes.get(error.line)):
                return step
            failed.add(change)


def _is_movable(helper: Step, uses: int) -> bool:
    """A name that it defines would stay in scope, where the next might define it again."""
    defines = any(isinstance(line.rule, Define) for line in helper.proof)
    return not defines and (uses == 1 or len(list(lines_of(helper.proof))) == 1)


def _hypotheses(statement: Statement) -> dict[str, Relation]:
    """By the kernel's labels. What they need in order to be defined comes last."""
    return dict(sorted(labelled_hypotheses(statement), key=lambda pair: "." in pair[0]))


class _Copier:
    """Copies lines under new labels. One that states a fact again is left out."""

    def __init__(self, helpers: Mapping[str, Step], failed: set[object]) -> None:
        self.helpers, self.failed = helpers, failed
        self.changes: dict[object, object] = {}  # for each new line, the change that made it
        self._general: dict[str, tuple[tuple[str, ...], Use]] = {}  # a lemma at all these indices
        self._labels = (f"L{k}" for k in count(1))

    def block(
        self, block: Block, facts: _Facts, moved: dict[str, str], origin: str, is_whole: bool
    ) -> Block:
        """`moved` has the new label for each old one. It and `facts` are added to.

        A step needs a line for each claim, and a block within it needs its last line.
        """
        lines: list[Line] = []
        for line in block:
            known = facts.get(line.claim)
            is_stated = any(each.claim == line.claim for each in lines)
            is_wanted = not is_stated if is_whole else line is block[-1]
            if known is None or is_wanted:
                lines += self._lines(line, facts, moved, origin)
                facts[line.claim] = known = lines[-1].label
            moved[line.label] = known
        return tuple(lines)

    def _lines(self, line: Line, facts: _Facts, moved: dict[str, str], origin: str) -> Block:
        rule = line.rule
        movable = set[object]() if origin else self.helpers.keys() - self.failed
        if isinstance(rule, Use) and rule.name in movable and not rule.at:
            _, statement, proof = self.helpers[rule.name]
            end = next(k for k, each in enumerate(proof, 1) if each.claim == line.claim)
            given = {k: facts[each] for k, each in _hypotheses(statement).items() if each in facts}
            return self.block(proof[:end], facts, given, rule.name, is_whole=False)
        label = next(self._labels)
        self.changes[label] = origin
        inner, around = {}, dict(facts)
        for name, frame in frames(line).items():
            for position, assumption in enumerate(frame.assumptions, frame.first):
                around[assumption] = moved[f"{line.label}.{position}"] = f"{label}.{position}"
            inner[name] = self.block(blocks(rule)[name], around, moved, origin, is_whole=False)
            around = around if name == "closed" else dict(facts)

        def new(old: str) -> str:
            """The kernel rejects what a helper was given and this place is not."""
            return moved.get(old, "absent" if origin else old)

        rule = citing(rule, new)._replace(**inner)  # type: ignore[arg-type]
        if (origin, line.label) not in self.failed and (direct := self._direct_use(rule)):
            rule, self.changes[label] = direct, (origin, line.label)
        if isinstance(rule, Each) and len(rule.each) == 1:
            [(only, _, how)] = rule.each
            if found := ((), how) if isinstance(how, Use) else self._general.get(only):
                self._general[label] = (rule.fresh, *found[0]), found[1]
        return (Line(label, line.claim, rule),)

    def _direct_use(self, rule: Rule) -> Use | None:
        """The prover is given a lemma at every index, and often wants it at one."""
        if not isinstance(rule, Instance) or rule.of not in self._general:
            return None
        names, use = self._general[rule.of]
        if len(names) != len(rule.indices):
            return None
        indices = dict(zip(names, rule.indices, strict=True))
        at = {name: value.substitute(indices) for name, value in use.at.items()}
        return use._replace(at={k: v for k, v in at.items() if v != variable(k)})
