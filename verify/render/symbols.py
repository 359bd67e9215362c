"""The typesetter for one document."""

from ..kernel.terms import BINDERS
from .as_typed import entry_forms
from .document import MODEL_SYMBOLS, Document, terms_in
from .formula import Typesetter
from .model_words import MODEL_FORMS
from .notation import assign_symbols
from .style import Style


def typesetter(document: Document, style: Style, paged: bool) -> Typesetter:
    """One that knows a distinct symbol for each name in the document."""
    parts = terms_in(document.spans())
    calls = {part.name for part in parts if part.op == "call"}
    functions = {name: style.notation[name] for name in calls & MODEL_SYMBOLS & {*style.notation}}
    # An author's symbol must differ from the letter of each of ours, with or without its index.
    fixed = {
        name: MODEL_FORMS[name].replace("<1>", "i").replace("<2>", "n")
        for name in sorted(calls & MODEL_FORMS.keys())
    }
    fixed |= {name: rf"\mathrm{{{name}}}" for name in sorted(calls & MODEL_SYMBOLS - fixed.keys())}
    fixed |= dict(sorted(functions.items())) | ({"pi": r"\pi"} if "pi" in calls else {})
    variables = {part.name for part in parts if part.op in ("variable", "sequence", *BINDERS)}
    stated = document.stated & variables
    symbols = assign_symbols(stated, variables, style.notation, fixed)
    forms = entry_forms(symbols, style.notation)
    return Typesetter(symbols, functions, paged, document.from_zero, forms)
