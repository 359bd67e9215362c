"""A sweep as a figure. It needs matplotlib, from the extra `plot`."""

from io import BytesIO
from math import nan

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..values import Value, decimal_text
from .sweep import Sweep
from .sweep_tables import MARK, SCALES, SYMBOLS

# Okabe and Ito's colours, and a marker each, so that the routes differ in print too.
_LOOKS = {
    "last-arm": ("#CC79A7", "D"),
    "sharp": ("#0072B2", "o"),
    "direct": ("#D55E00", "s"),
    "printed": ("#009E73", "^"),
}
# Without a date, the same sweep gives the same bytes.
_METADATA = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}
_LOGARITHMIC_SPAN = 100


def _position(value: Value) -> float:
    return float(decimal_text(value))


def figure(sweep: Sweep, file_format: str) -> bytes:
    drawing = Figure(figsize=(5.5, 3.4), layout="constrained")
    draw(sweep, drawing.subplots())
    return as_bytes(drawing, file_format)


def draw(sweep: Sweep, axes: Axes) -> None:
    """Markers are certified points. The lines between them only guide the eye."""
    points = sorted(sweep.points, key=lambda point: _position(point.value))
    xs = [_position(point.value) for point in points]
    for route in (each for each in _LOOKS if each in sweep.routes):
        results = [point.results[route] for point in points]
        ys = [_position(result.values["constant"]) if result else nan for result in results]
        colour, marker = _LOOKS[route]
        axes.plot(xs, ys, color=colour, marker=marker, markersize=4, linewidth=1, label=route)
    if xs[-1] >= _LOGARITHMIC_SPAN * xs[0]:
        axes.set_xscale("log")
    axes.set_xlabel(f"${SYMBOLS[sweep.key]}$")
    axes.set_ylabel(rf"certified $c$ in regret $\geq c\,{SCALES[sweep.form]}$")
    axes.set_title(
        ", ".join(f"{key} = {value}" for key, value in sweep.fixed.items()), size="medium"
    )
    axes.set_ylim(bottom=0)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(title="route", frameon=False)


def as_bytes(drawing: Figure, file_format: str) -> bytes:
    output = BytesIO()
    with rc_context({"svg.hashsalt": "jao-verify", "pdf.fonttype": 42}):
        drawing.savefig(
            output, format=file_format, dpi=160, metadata={"Title": MARK, **_METADATA[file_format]}
        )
    return output.getvalue()
