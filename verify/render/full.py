"""Every line of a step, under its label in the certificate, with its rule and its witness."""

from collections.abc import Callable, Iterator

from ..kernel.checker import Checked
from ..kernel.frames import frames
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
    Product,
    Rewrite,
    Step,
    Summation,
    Swap,
    Unfold,
    Use,
    blocks,
)
from ..kernel.scope import Scope
from ..kernel.terms import ONE, variable
from .derivation import algebra_of, named_by
from .document import Paragraph, Plain, Spans, assigned, formula, listed, math

CONVENTION = (
    "The gap of a relation is its larger side minus the smaller, and for an equation the left"
    " minus the right. In a sum, a relation stands for its gap."
)
_OPENINGS = {
    "base": "Base case.",
    "step": "Induction step.",
    "holds": "First case.",
    "fails": "Second case.",
    "each": "At one index.",
    "closed": "On the closed interval.",
    "inside": "Inside the interval.",
}


def example(certificate: Certificate) -> Spans:
    point: list[Spans] = [[assigned(name, "=", at)] for name, at in certificate.example.items()]
    for name, low, high, solves in certificate.roots:
        solved = formula(certificate.goal.hypotheses[solves - 1])
        point.append(["a solution ", math(low, "<=", variable(name), "<=", high), " of ", solved])
    is_needed = point and certificate.goal.hypotheses
    return [" The hypotheses hold at ", *listed(point), "."] if is_needed else []


class Listing:
    def __init__(self, checked: Checked, step: Step, cite: Callable[[Use], Spans]) -> None:
        self.step, self.cite, self.book = step, cite, checked.book
        self.support = checked.support[step.label]
        self.given = dict(Scope.of(step.statement, algebra_of(checked)).facts)

    def paragraphs(self) -> list[Paragraph]:
        return list(self._block(self.step.proof, 0))

    def _block(self, block: Block, depth: int) -> Iterator[Paragraph]:
        for line in block:
            for name, frame in frames(line).items():
                if not (inner := blocks(line.rule)[name]) and not frame.assumptions:
                    continue
                assumed: list[Spans] = [
                    [Plain(f"[{line.label}.{position}]"), " ", formula(each)]
                    for position, each in enumerate(frame.assumptions, frame.first)
                ]
                spans: Spans = [_OPENINGS[name]]
                if frame.fresh:
                    sort = "an integer" if frame.integer else "real"
                    spans += [" Let ", math(variable(frame.fresh)), f" be {sort}."]
                spans += [" Assume ", *listed(assumed), "."] if assumed else []
                yield Paragraph(spans, depth=depth + 1)
                yield from self._block(inner, depth + 1)
            claim = formula(line.claim)._replace(stated=True)
            spans = [Plain(f"[{line.label}]"), " ", claim, ", ", *self._rule(line)]
            yield Paragraph([*spans, *self._side_conditions(line), "."], depth=depth)

    def _fact(self, label: str) -> Spans:
        return [formula(self.given[label])] if label in self.given else [Plain(f"[{label}]")]

    def _side_conditions(self, line: Line) -> Spans:
        others = self.support[line.label] - self.given.keys() - set(named_by(line.rule))
        labels = sorted(others, key=lambda label: (len(label), label))
        return ["; side conditions by ", *listed(list(map(self._fact, labels)))] if labels else []

    def _product(self, product: Product) -> Spans:
        facts = [self._fact(label) for label in product.of]
        is_bare = product.times == ONE and facts
        factors: list[Spans] = facts if is_bare else [[math(product.times)], *facts]
        return listed(factors, " times ", " times ")

    def _rule(self, line: Line) -> Spans:
        match line.rule:
            case Combine(products=products):
                terms = list(map(self._product, products)) or [["zero"]]
                return ["as its gap is ", *listed(terms, ", plus ", ", plus ")]
            case Use(name=name, part=part, at=at) as use:
                values: list[Spans] = [[assigned(key, ":=", value)] for key, value in at.items()]
                is_standard = self.book[name].source == "library"
                claim = self.book[name].parts[part - 1].claims[0]
                source: Spans = (
                    ["the standard fact ", formula(claim)] if is_standard else self.cite(use)
                )
                return ["by ", *source, *([" at ", *listed(values)] if values else [])]
            case Rewrite(by=by, of=of):
                where = [" in ", *self._fact(of)] if of else []
                if not by:
                    return ["by ", *(where[1:] or ["inspection"])]
                return ["by substituting ", *listed(list(map(self._fact, by))), *where]
            case Define():
                return ["which is a definition"]
            case Enclose(bits=bits, box=box):
                ranges: list[Spans] = [[math(a, "<=", term, "<=", b)] for term, a, b in box]
                where = [" on ", *listed(ranges)] if ranges else []
                return [f"by interval arithmetic ({bits} bits)", *where]
            case Instance(of=of, indices=indices):
                at_indices = listed([[math(index)] for index in indices], ", ")
                return ["by ", *self._fact(of), *([" at ", *at_indices] if indices else [])]
            case Needed(of=of):
                return ["as ", *self._fact(of), " is defined"]
            case Unfold(term=term):
                return ["by unfolding ", math(term)]
            case Swap():
                return ["by exchanging the sums"]
            case Member(term=term, position=position):
                return [f"by the definition of the {term.op}, at ", math(position)]
            case Cases():
                return ["in both cases"]
            case Each():
                return ["as the index was arbitrary"]
            case Induction(on=on, start=start):
                return ["by induction on ", math(variable(on)), " from ", math(start)]
            case Summation(fresh=fresh):
                return ["by summing over ", math(variable(fresh))]
            case Monotone(function=function, fresh=fresh):
                of_what: Spans = [math(function), " as a function of ", math(variable(fresh))]
                return ["by the mean value theorem for ", *of_what]
