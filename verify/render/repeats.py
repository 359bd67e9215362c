"""A proof that an appendix has already given, about another model, is not given again."""

from collections.abc import Hashable, Iterator, Sequence

from .derivation import is_bound
from .document import (
    Document,
    Math,
    Paragraph,
    Part,
    Proof,
    Ref,
    Span,
    Spans,
    Tag,
    listed,
    spans_of,
)

_SHORT_PROOF = 30  # spans


def without_repeats(documents: Sequence[Document]) -> Iterator[Document]:
    earlier: dict[Hashable, Proof] = {}
    for document in documents:
        yield document._replace(parts=[_shortened(p, earlier, document) for p in document.parts])
        earlier |= {_wording(part): part for part in document.parts if isinstance(part, Proof)}


def _shortened(part: Part, earlier: dict[Hashable, Proof], document: Document) -> Part:
    if not isinstance(part, Proof) or len(list(spans_of(part))) <= _SHORT_PROOF:
        return part
    if (twin := earlier.get(_wording(part))) is None:
        return part
    elsewhere = [span for other in document.parts if other is not part for span in spans_of(other)]
    if any(isinstance(span, Ref) and span.tag in _numbers(part) for span in elsewhere):
        return part
    pairs = dict.fromkeys(zip(_cited(part), _cited(twin), strict=True))
    if len({old for _, old in pairs}) < len(pairs):  # one thing would be replaced by two
        return part
    changes: list[Spans] = [[new, " for ", old] for new, old in pairs if new != old]
    spans: Spans = ["The proof of ", Ref(twin.of), " applies word for word"]
    spans += [", with ", *listed(changes), "."] if changes else ["."]
    return part._replace(paragraphs=[Paragraph(spans)])


def _numbers(proof: Proof) -> list[Tag]:
    return [span.number for span in spans_of(proof) if isinstance(span, Math) and span.number]


def _is_cited(span: Span, own: Sequence[Tag]) -> bool:
    """A reference to what stands outside the proof, or a bound that is given as a reason."""
    if isinstance(span, Math):
        return not span.stated and len(span.links) == 1 and is_bound(span.links[0])
    return isinstance(span, Ref) and span.tag not in own


def _cited(proof: Proof) -> list[Span]:
    own = _numbers(proof)
    return [span for span in spans_of(proof) if _is_cited(span, own)]


def _wording(proof: Proof) -> Hashable:
    """The same for proofs that differ only in their labels, and in what they cite."""
    own = _numbers(proof)

    def word(span: Span) -> Hashable:
        if _is_cited(span, own):
            return None
        if isinstance(span, Ref):
            return own.index(span.tag)
        return (span.parts, span.ranges) if isinstance(span, Math) else span

    return tuple(map(word, spans_of(proof)))
