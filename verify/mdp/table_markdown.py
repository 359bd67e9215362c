"""The table of a recursion or an instance, as Markdown for GitHub or for Jupyter."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from ..kernel.terms import Term, variable
from ..render.boxes import INLINE
from ..render.escape import markdown_text
from ..render.formula import Typesetter
from ..render.markdown import inline_math
from ..render.style import Style
from ..values import Value, decimal_text, short_exact
from .table import TRUST, WORDS, Line, Table
from .table_symbols import table_symbols


def render(table: Table, style: Style) -> str:
    typesetter = Typesetter(table_symbols(table, style), {}, paged=False)

    def math(*parts: Term | str) -> str:
        return inline_math(typesetter.chain(parts, INLINE).latex, style)

    setting = [f"- {name}: {markdown_text(text)}" for name, text in table.setting.items()]
    setting += [
        f"- {math(variable(name))} = {_number(value)}" for name, value in table.numbers.items()
    ]
    heads = ["step", "equation", "left", "right", "slack", "verdict"]
    blocks = [
        f"## {markdown_text(style.name)} ({table.kind}): {table.verdict}",
        *map(markdown_text, table.notes),
        "\n".join(setting),
        _grid(heads, [_cells(line, math) for line in table.lines]),
        _values("value", table.values),
        _values("planting", table.regrets, "regret"),
        " ".join(
            f"{math(variable(name))} is {meaning}." for name, meaning in table.meanings.items()
        ),
        TRUST,
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _number(value: Value) -> str:
    exact, decimal = short_exact(value), decimal_text(value)
    return decimal if exact is None else f"`{exact}` ≈ {decimal}"


def _cells(line: Line, math: Callable[..., str]) -> list[str]:
    formula = math(*line.relation, *([] if line.worked is None else ["=", line.worked]))
    equation = f"{formula}<br>{markdown_text(line.note)}".removesuffix("<br>")
    sides = [_number(value) for value in line.sides.values()] or [""] * 3
    return [line.label, equation, *sides, WORDS[line.verdict]]


def _values(head: str, values: Mapping[str, Value], column: str = "number") -> str:
    rows = [[markdown_text(name), _number(value)] for name, value in values.items()]
    return _grid([head, column], rows) if rows else ""


def _grid(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [heads, ["---"] * len(heads), *rows])
