"""The LaTeX symbols of the quantities in a table."""

from ..render.model_words import MODEL_FORMS
from ..render.notation import assign_symbols
from ..render.style import Style
from .table import Table


def _as_in_proofs(symbol: str, argument: str = "") -> str:
    """Without the arm, since a table has only one planting at a time."""
    return MODEL_FORMS[symbol].replace("_<1>", "").replace("<1>", argument).replace("<2>", argument)


_SYMBOLS = {
    **{name: _as_in_proofs(name) for name in ("R", "R0", "N", "N0", "regret")},
    **{f"{name}_T": _as_in_proofs(name, "T") for name in ("W0", "d")},
    **{f"{name}_all": r"\Sigma_i" + MODEL_FORMS[name].replace("<1>", "i") for name in ("N", "N0")},
    "mean_regret": rf"\overline{{{_as_in_proofs('regret')}}}",
    "rho_row": r"\rho_{\mathrm{row}}",
    "U0": r"U_{\mathrm{unif}}",
}
_PARAMETERS = (
    "delta",
    "eps",
    "T",
    "m",
    "rho",
    "S",
    "A",
    "D",
)  # an author's notation applies to these


def table_symbols(table: Table, style: Style) -> dict[str, str]:
    used = {*table.numbers, *(name for line in table.lines for name in line.relation.variables)}
    own = {
        name: style.notation[name] for name in _PARAMETERS if name in style.notation.keys() & used
    }
    return assign_symbols(own, used, {**_SYMBOLS, **own}, {})
