"""The table of a recursion or an instance, as LaTeX that needs only the AMS packages.

Each row is a paragraph of boxes with fixed widths, so the table breaks across pages and columns.
"""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal

from ..kernel.parser import parse_term
from ..render.boxes import INLINE
from ..render.escape import latex_text
from ..render.formula import Typesetter
from ..render.style import Style
from ..values import Value, decimal_text, short_exact
from .table import TRUST, WORDS, Line, Table
from .table_symbols import table_symbols

_RULE = r"\par\nobreak\smallskip\hrule\smallskip"
_LEADING = r"\setlength{\lineskip}{3pt}\setlength{\lineskiplimit}{3pt}"  # room for fractions
_UNBROKEN_CHARACTERS = 20
_MAX_EXACT_DIGITS = 14  # in one integer, or it would not fit a third of a column
_MAX_WORKED_CHARACTERS = 160  # a longer formula would run off the page
_DOCUMENT = r"""\documentclass{article}
\usepackage{amsmath,amssymb,amsthm}
\begin{document}
%s\end{document}
"""


def render(table: Table, style: Style) -> str:
    symbols = table_symbols(table, style)
    typesetter = Typesetter(symbols, {}, paged=True)
    setting = [(name, _words(text)) for name, text in table.setting.items()]
    setting += [(f"${symbols[n]}$", _number(v)) for n, v in table.numbers.items()]
    legend = " ".join(
        f"${symbols[name]}$ is {meaning}." for name, meaning in table.meanings.items()
    )
    legend += " Under a decimal stands its exact value, if that is short."
    parts = [
        r"\par\medskip\begingroup\small\raggedright\setlength{\parskip}{0pt}" + _LEADING,
        rf"\noindent\textbf{{{_words(style.name)}}} ({table.kind}): {table.verdict}{_RULE}",
        *(rf"\noindent {_words(note)}\par" for note in table.notes),
        *(_row([(0.32, name), (0.66, text)]) for name, text in setting),
        _RULE,
        _thirds([rf"\emph{{{side}}}" for side in ("left side", "right side", "slack")]) + _RULE,
        *(_equation(line, typesetter) for line in table.lines),
        *_values(table.values),
        *_values(table.regrets, "planting", "regret"),
        rf"{_RULE}\noindent{{\footnotesize {legend} {TRUST}\par}}",
        r"\endgroup\medskip",
    ]
    fragment = "\n".join(parts) + "\n"
    return _DOCUMENT % fragment if style.standalone else fragment


def _row(cells: Sequence[tuple[float, str]]) -> str:
    boxes = (rf"\parbox[t]{{{w}\linewidth}}{{\raggedright\strut {t}\strut}}" for w, t in cells)
    return r"\noindent" + "\\hfill\n".join(boxes) + r"\par"


def _thirds(cells: Sequence[str]) -> str:
    return _row([(0.32, cell) for cell in cells])


def _equation(line: Line, typesetter: Typesetter) -> str:
    formula = typesetter.chain(line.relation, INLINE).latex
    if line.worked is not None and len(str(line.worked)) <= _MAX_WORKED_CHARACTERS:
        formula += f" = {typesetter.box(line.worked, INLINE).latex}"
    label = f"after JAO ({line.label})" if line.label.isdigit() else line.label
    parts = [rf"\noindent\textbf{{{label}}}, {WORDS[line.verdict]}: ${formula}$\par"]
    if line.note:
        parts.append(rf"\noindent{{\footnotesize {_words(line.note)}\par}}")
    if line.sides:
        sides = line.sides.values()
        parts.append(_thirds([f"${_decimal(decimal_text(value))}$" for value in sides]))
        if any(exacts := [_exact(value) for value in sides]):
            parts.append(_thirds([exact and f"${exact}$" for exact in exacts]))
    return "\\nobreak\n".join(parts) + r"\medskip"


def _values(values: Mapping[str, Value], head: str = "value", column: str = "") -> list[str]:
    rows = [_row([(0.32, _words(name)), (0.66, _number(v))]) for name, v in values.items()]
    heading = _row([(0.32, rf"\emph{{{head}}}"), (0.66, rf"\emph{{{column}}}")])
    return [rf"\smallskip\hrule\smallskip{heading}{_RULE}\nobreak", *rows] if rows else []


def _words(text: str) -> str:
    """Escaped, with places to break a word that is too long for a column."""

    def breakable(word: str) -> str:
        if len(word) <= _UNBROKEN_CHARACTERS // 2:
            return latex_text(word)
        return r"\penalty5000{}".join(map(latex_text, word))

    return " ".join(map(breakable, text.split()))


def _digits(digits: str) -> str:
    return r"\allowbreak ".join(re.findall(f".{{1,{_UNBROKEN_CHARACTERS // 2}}}", digits))


def _decimal(text: str) -> str:
    def scientific(match: re.Match[str]) -> str:
        if len(match[2]) > _UNBROKEN_CHARACTERS:
            return rf"\times 10\mathbin{{\uparrow}}({match[1]}{_digits(match[2])})"
        return rf"\times 10^{{{match[1]}{match[2]}}}"

    if re.match(r"-?0\.00", text):  # its zeros would not fit a third of a narrow column
        text = format(Decimal(text), "e")
    return r"\infty" if text == "inf" else re.sub(r"e\+?(-?)(\d+)", scientific, text)


def _exact(value: Value) -> str:
    """Empty unless it is short."""
    if (exact := short_exact(value)) is None:
        return ""
    math = Typesetter({}, {}, paged=True).box(parse_term(exact), INLINE).latex
    return "" if re.search(rf"\d{{{_MAX_EXACT_DIGITS + 1}}}", math) else math


def _number(value: Value) -> str:
    exact, decimal = _exact(value), _decimal(decimal_text(value))
    return rf"${exact} \approx {decimal}$" if exact else f"${decimal}$"
