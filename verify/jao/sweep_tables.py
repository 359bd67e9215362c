"""A sweep as a text table, CSV or a LaTeX table."""

import csv
from fractions import Fraction
from io import StringIO

from ..kernel.parser import parse_term
from ..render.boxes import INLINE
from ..render.formula import Typesetter
from ..result import Result
from ..values import Value, decimal_text, exact_text
from .sweep import Sweep

# By these, a file of ours is told from the user's own.
MARK, CSV_MARK = "Made by jao-verify sweep", "route,verdict,constant,kappa_used,failed_step"
SYMBOLS = {"kappa": r"\kappa", "min_arms": "m_0", "max_delta": r"\delta_0", "min_ratio": "r"}
SCALES = {"arms": r"\sqrt{mT/\delta}", "dsat": r"\sqrt{DSAT}"}


def _written(value: Value) -> str:
    is_decimal = isinstance(value, Fraction) and Fraction(decimal_text(value)) == value
    return decimal_text(value) if is_decimal else exact_text(value)


def _cell(result: Result) -> str:
    if result:
        return decimal_text(result.values["constant"])
    return f"fails: {result.failed_step}" if result.failed_step else result.verdict


def text(sweep: Sweep) -> str:
    rows = [[sweep.key, *sweep.routes]]
    rows += [[_written(value), *map(_cell, results.values())] for value, results in sweep.points]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "".join("  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in rows)


def as_csv(sweep: Sweep) -> str:
    """One row for each value and route. `kappa_used` differs from row to row under `best`."""
    output = StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow([sweep.key, *CSV_MARK.split(",")])
    for value, results in sweep.points:
        for route, result in results.items():
            constant = _cell(result) if result else ""
            kappa = decimal_text(result.values["kappa"]) if "kappa" in result.values else ""
            # Decimals, because a spreadsheet reads 1/3 as a date.
            writer.writerow(
                [decimal_text(value), route, result.verdict, constant, kappa, result.failed_step]
            )
    return output.getvalue()


def latex(sweep: Sweep) -> str:
    """A dash stands where the route certifies no positive constant."""
    rows = [[f"${SYMBOLS[sweep.key]}$", *(rf"\texttt{{{route}}}" for route in sweep.routes)]]
    for value, results in sweep.points:
        cells = [_math(_cell(result)) if result else "--" for result in results.values()]
        rows.append([_math(_written(value)), *cells])
    head, *body = (" & ".join(row) + r" \\" for row in rows)
    columns = "l" * (1 + len(sweep.routes))
    lines = [rf"\begin{{tabular}}{{{columns}}}", r"\hline", head, r"\hline", *body, r"\hline"]
    return "\n".join([f"% {MARK}", *lines, r"\end{tabular}", ""])


def _math(expression: str) -> str:
    return f"${Typesetter({}, {}, paged=False).box(parse_term(expression), INLINE).latex}$"


TABLES = {"text": text, "csv": as_csv, "latex": latex}
