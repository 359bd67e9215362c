"""All that a claims file proves, as one appendix. Each fact and each lemma is stated once."""

from collections.abc import Mapping, Sequence

from ..kernel.checker import Checked
from ..kernel.theories import THEORIES
from ..kernel.theory import Theory
from ..render.as_typed import with_convention
from ..render.claims import claims_of_file
from ..render.labels import APPENDIX
from ..render.latex import fragment
from ..render.outline import document_of
from ..render.repeats import without_repeats
from ..render.style import Style
from ..result import Result
from .evidence import CertificateEvidence


def _model(theory: Theory) -> str:
    """The name of the first built-in theory of which this one has every fact."""
    extended = (
        name for name, each in THEORIES.items() if each.cited.items() <= theory.cited.items()
    )
    return next(extended, "own")


def appendix(results: Sequence[Result], tables: Sequence[str], notation: Mapping[str, str]) -> str:
    """The proofs among the results, model by model, and then the LaTeX of the tables."""
    groups: dict[str, list[tuple[str, Checked]]] = {}
    for result in results:
        if isinstance(result.evidence, CertificateEvidence):
            checked = result.evidence.checked
            groups.setdefault(_model(checked.certificate.theory), []).append((result.name, checked))
    stem = APPENDIX.removesuffix(".tex")
    # Names that never meet in one claim may share a symbol. Here one of them gets a prime.
    documents = [
        document_of(claims_of_file(certificates), f"{stem}/{theory}")._replace(stated=frozenset())
        for theory, certificates in groups.items()
    ]
    documents = list(without_repeats(documents))
    documents[:1] = [with_convention(each, notation) for each in documents[:1]]
    return "".join([fragment(documents, Style(stem, notation)) if documents else "", *tables])
