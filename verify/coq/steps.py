"""Each step as a lemma, whose proof hands its lines to the proved checker."""

from collections.abc import Iterator

from ..kernel.algebra import largest_expanded
from ..kernel.book import open_book, step_entry
from ..kernel.calculus import term_count, uses_count
from ..kernel.checker import lines_of
from ..kernel.domains import needs
from ..kernel.frames import frames
from ..kernel.limits import MAX_SEQUENCE_ARGUMENTS
from ..kernel.records import (
    Block,
    Cases,
    Certificate,
    Combine,
    Define,
    Each,
    Enclose,
    Induction,
    Instance,
    Line,
    Member,
    Monotone,
    Needed,
    Rewrite,
    Step,
    Summation,
    Swap,
    Unfold,
    Use,
)
from ..kernel.terms import ZERO, Statement, Term, variable
from .syntax import ORDERS, Data, Names, listed, quoted

Fact = tuple[str, int]  # a name in one of the kernel's tables, and the number of a part
_UNNAMED = "#"  # labels the fact that a variable is an integer


def coq_name(kind: str, label: str, part: int | None = None) -> str:
    """Labels have no underscore and no prime, so different labels stay different."""
    return f"{kind}'{label.replace('-', '_')}" + ("" if part is None else f"'{part}")


def statement_data(statement: Statement, data: Data) -> str:
    return "\n  ".join(
        [
            f"Statement {listed(data(variable(name)) for name in sorted(statement.integers))}",
            listed(map(data.relation, statement.hypotheses)),
            listed(map(data.relation, statement.claims)),
        ]
    )


def in_term_scope(name: str, *sentences: str) -> str:
    opening = f"Section {name}.\nLocal Open Scope string_scope.\nLocal Open Scope term_scope."
    return "\n\n".join([opening, *sentences, f"End {name}."])


class Steps:
    def __init__(self, certificate: Certificate) -> None:
        self.certificate = certificate
        self.book = open_book(certificate.theory)
        self.theory = certificate.theory
        self.names = Names(self.theory.counts | (self.theory.rigid & certificate.goal.integers))
        self.largest = largest_expanded(certificate.version)
        self.steps: dict[str, Step] = {}
        self.rests_on: dict[str, set[Fact]] = {}  # the definitions and cited facts under a step
        self.standard_facts: set[str] = set()  # the lemmas for those that a step uses
        self._facts: dict[Fact, str] = {}
        # The book of the step in hand: by key, a statement and a tactic that shows it usable.
        self._used: dict[str, tuple[str, str]] = {}

    def data(self, name: str) -> Data:
        return Data(self.names, self.theory.rigid if self.book[name].about_model else frozenset())

    def instance(self, fact: Fact, lemma: str) -> str:
        """A tactic that gets a fact's data from a lemma about reals, with sorted variables."""
        name, part = fact
        statement = self.book[name].parts[part - 1]
        free = statement.variables - self.data(name).rigid
        values = "".join(f" (e {self.names.number(each)}%nat)" for each in sorted(free))
        values += "".join(f" ({self.sequence('M', *each)})" for each in statement.sequences.items())
        return f"restates (fun e : nat -> real => {lemma}{values})"

    def sequence(self, model: str, name: str, arity: int) -> str:
        """A sequence of a model, as a function of its own arguments."""
        args = [f"x{position}" for position in range(arity)]
        padded = " ".join([*args, *["0"] * (MAX_SEQUENCE_ARGUMENTS - arity)])
        return (
            f"fun {' '.join(args)} : real => @sequence {model} {self.names.sequence(name)} {padded}"
        )

    def lemmas(self) -> list[str]:
        steps = [self._step(step) for step in self.certificate.steps]
        return [in_term_scope("Steps", *self._facts.values(), *steps)]

    def lemma_apart(self, step: Step) -> str:
        """For a step that is not the certificate's, and uses no fact."""
        return in_term_scope("Apart", self._step(step))

    def _step(self, step: Step) -> str:
        label, statement, proof = step
        rules = [line.rule for line in lines_of(proof)]
        uses = [rule for rule in rules if isinstance(rule, Use) and self._exists(rule)]
        entry = step_entry(statement, [self.book[use.name] for use in uses], self.theory)
        rests_on = {fact for use in uses for fact in self._assumed(use)}
        data = Data(self.names, self.theory.rigid if entry.about_model else frozenset())
        used = self._used = {}
        lines = _indented(list(self._proof(step, data)))
        self.book[label], self.steps[label], self.rests_on[label] = entry, step, rests_on
        name = coq_name("statement", label)
        book = listed(f"({quoted(key)}, {held})" for key, (held, _) in used.items())
        reasons = "".join(f"\n  - {reason}." for _, reason in used.values())
        premises = "".join(f"usable {coq_name('fact', *fact)} -> " for fact in sorted(rests_on))
        return (
            f"Definition {name} := {statement_data(statement, data)}.\n"
            f"Definition {coq_name('lines', label)} := {lines}.\n"
            f"Lemma {coq_name('step', label)} {{M : model}} : {premises}proves {name}.\n"
            f"Proof.\n  intros; apply (by_certificate {self.largest} {book}"
            f" _ {coq_name('lines', label)});\n"
            f"    [each_listed | no_fault].{reasons}\nQed."
        )

    def _exists(self, use: Use) -> bool:
        return use.name in self.book and 1 <= use.part <= len(self.book[use.name].parts)

    def _assumed(self, use: Use) -> set[Fact]:
        if use.name in self.steps:
            return self.rests_on[use.name]
        return {(use.name, use.part)} if self.book[use.name].about_model else set()

    def _entry(self, use: Use) -> tuple[str, tuple[str, str]]:
        """The key in the step's book, the statement there, and a tactic that shows it usable."""
        if use.name in self.steps:
            reason = f"apply proves_usable, {coq_name('step', use.name)}; assumption"
            return use.name, (coq_name("statement", use.name), reason)
        fact, entry = (use.name, use.part), self.book[use.name]
        name, lemma = coq_name("fact", *fact), coq_name("standard", *fact)
        text = statement_data(entry.parts[use.part - 1], self.data(use.name))
        self._facts[fact] = f"Definition {name} := {text}."
        if not entry.about_model:
            self.standard_facts.add(standard := f"fact_{use.name.replace('-', '_')}")
            proof = self.instance(fact, standard)
            self._facts[fact] += (
                f"\nLemma {lemma} {{M : model}} : usable {name}.\nProof. {proof}. Qed."
            )
        reason = "assumption" if entry.about_model else f"apply {lemma}"
        return f"{use.name}.{use.part}", (name, reason)

    def _proof(self, step: Step, data: Data) -> Iterator[str]:
        statement = step.statement
        yield from _assume(*[_UNNAMED] * len(statement.integers))
        for position, hypothesis in enumerate(statement.hypotheses, 1):
            label = f"h{position}"
            yield from _assume(label)
            for count, (_, (need,), _) in enumerate(needs(hypothesis, statement.integers), 1):
                yield f'Line "{label}.{count}" ({data.relation(need)}) (Needed "{label}")'
        yield from self._lines(step.proof, data)
        stating = {line.claim: line.label for line in step.proof}
        for claim in statement.claims:
            yield f"Show {quoted(stating.get(claim, ''))}"

    def _lines(self, block: Block, data: Data) -> list[str]:
        return [self._line(line, data) for line in block]

    def _line(self, line: Line, data: Data) -> str:
        label, claim, number = quoted(line.label), data.relation(line.claim), self.names.number
        one, two, three, four = (f"{line.label}.{position}" for position in range(1, 5))

        def showing(block: Block, *assumptions: str) -> list[str]:
            last = quoted(block[-1].label if block else "")
            return [*_assume(*assumptions), *self._lines(block, data), f"Show {last}"]

        def with_blocks(how: str, first: list[str], second: list[str]) -> str:
            return f"Blocks {label} ({claim}) ({how}) ({_indented(first)}) ({_indented(second)})"

        match rule := line.rule:
            case Define():
                return f"Define {label} {number(rule.fresh)} ({claim})"
            case Cases():
                how = f"Cases ({data.relation(rule.split)})"
                return with_blocks(how, showing(rule.holds, one), showing(rule.fails, two))
            case Each():
                frame = frames(line)["each"]
                given = [*[_UNNAMED] * frame.integer, *[one, two][: len(frame.assumptions)]]
                return with_blocks(f"Each {number(rule.fresh)}", showing(rule.each, *given), [])
            case Induction():
                how = data.applied(
                    f"Induction {number(rule.on)} {number(rule.fresh)}", [rule.start]
                )
                step = showing(rule.step, _UNNAMED, one, two, three)
                return with_blocks(how, showing(rule.base), step)
            case Summation(start=start, end=end):
                counted = uses_count(line.claim, start, end)
                count = data.applied("Some", [term_count(start, end)]) if counted else "None"
                how = f"{data.applied(f'Summation {number(rule.fresh)}', [start, end])} ({count})"
                return with_blocks(how, showing(rule.each, _UNNAMED, one, two, three), [])
            case Monotone():
                head = f"Monotone {data.argument(rule.function)} {number(rule.fresh)}"
                how = f"{data.applied(head, [rule.start, rule.end])} {ORDERS[rule.slope]}"
                # 0 = 0 implies f = f exactly where f is shown defined.
                closed = [*_assume(one, two), *self._lines(rule.closed, data), 'Show ""']
                return with_blocks(how, closed + showing(rule.inside, three, four), [])
            case Use():
                how = self._use(rule, data)
            case Instance():
                how = f"Instance {quoted(rule.of)} {listed(map(data, rule.indices))}"
            case Needed():
                how = f"Needed {quoted(rule.of)}"
            case Combine():
                rows = [
                    f"({data(times)}, {listed(map(quoted, of))})" for times, of in rule.products
                ]
                how = f"Combine {listed(rows)}"
            case Rewrite():
                how = f"Rewrite {listed(map(quoted, rule.by))} {quoted(rule.of or '')}"
            case Enclose():
                box = listed(f"({', '.join(map(data, each))})" for each in rule.box)
                how = f"Enclose ({rule.bits}) {box}"
            case Unfold() | Swap() | Member():
                how = data.applied(type(rule).__name__, rule)
        return f"Line {label} ({claim}) ({how})"

    def _use(self, use: Use, data: Data) -> str:
        if not self._exists(use):
            return f"Use {quoted(use.name)} {max(use.part, 0)} []"
        part, own = self.book[use.name].parts[use.part - 1], self.data(use.name)
        # An integer that only another part mentions can be anything.
        values: dict[str, Term] = dict.fromkeys(part.integers - own.rigid, ZERO)
        values |= {name: use.at.get(name, variable(name)) for name in part.variables}
        values = {name: value for name, value in values.items() if value.op != "function"}
        pairs = [(own(variable(name)), data(values[name])) for name in sorted(values)]
        changed = listed(f"({old}, {new})" for old, new in pairs if old != new)
        position = use.part if use.name in self.steps else 1
        key, (held, reason) = self._entry(use)
        if (table := data.sequence_values(use.at)) != "[]":
            # What holds in every model holds in one whose sequences have these values.
            key, held = f"{key}.{len(self._used)}", f"specialised {changed} {table} {held}"
            reason, changed = f"apply specialised_ok; intro; {reason}", "[]"
        self._used[key] = held, reason
        return f"Use {quoted(key)} {position} {changed}"


def _assume(*labels: str) -> list[str]:
    return [f"Assume {quoted(label)}" for label in labels]


def _indented(lines: list[str]) -> str:
    body = ";\n".join(lines).replace("\n", "\n  ")
    return f"block [\n  {body}]" if lines else "Done"
