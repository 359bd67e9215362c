"""An author's words. A formula between backticks is typeset; all else stays text."""

import re
from collections.abc import Callable, Container, Mapping
from contextlib import suppress

from ..kernel.checker import Checked
from ..kernel.errors import KernelError
from ..kernel.grammar import RESERVED
from ..kernel.parser import parse_chain, parse_term
from ..kernel.terms import Term, variable
from .document import Plain, Spans, chains, listed, math
from .notation import default_symbol
from .tidy import restacked, tidy

_QUOTED = re.compile(r"(`[^`]+`)")


def prose(text: str, checked: Checked, values: Mapping[str, Term] = {}) -> Spans:
    """`values` are the numbers that the proof puts in for names."""
    spans: Spans = []
    for piece in filter(None, _QUOTED.split(" ".join(text.split()))):
        formulas = _formulas(piece[1:-1], checked, values) if _QUOTED.fullmatch(piece) else None
        # The formats trim the author's words, so spaces stand apart.
        before, after = (" " if each == " " else "" for each in (piece[0], piece[-1]))
        words: Spans = [before, Plain(piece.strip()), after] if piece.strip() else [" "]
        spans += formulas or [each for each in words if each]
    return spans


def _formulas(text: str, checked: Checked, values: Mapping[str, Term]) -> Spans | None:
    certificate = checked.certificate
    symbols = certificate.theory.symbols
    sequences = {name for step in certificate.steps for name in step.statement.sequences}
    # A sequence of the context need not occur in this certificate.
    sequences |= set(re.findall(r"(\w+)\(", text)) - RESERVED - symbols.keys() - _names(checked)
    written: Callable[[Term], Term] = lambda term: tidy(term.substitute(values))  # noqa: E731
    with suppress(KernelError):
        if re.search("[<=>≤≥≠]", text):
            found = chains(parse_chain(text, symbols, sequences))
        else:
            found = [
                math(variable(text) if text in sequences else parse_term(text, symbols, sequences))
            ]
        names = {name for each in found for term in each.terms() for name in term.names}
        if all(_is_symbol(name, _names(checked)) for name in names):
            return listed([[each.changed(written if values else restacked)] for each in found])
    return None


def _names(checked: Checked) -> set[str]:
    statements = [step.statement for step in checked.certificate.steps]
    return {name for each in statements for name in (*each.variables, *each.sequences)}


def _is_symbol(name: str, known: Container[str]) -> bool:
    """Any other word between backticks is code."""
    return name in known or not default_symbol(name).startswith(r"\mathrm")
