"""Draws docs/constants.png, the README's figure: `python -m benchmarks.figure`."""

from pathlib import Path

from matplotlib.figure import Figure

import verify
from verify.jao.sweep_figure import as_bytes, draw

KAPPAS = "0.05, 0.1, 0.2, 0.25, 0.4, 0.6, 0.8, 1, 1.2, 1.4, 1.6, 1.8"

if __name__ == "__main__":
    drawing = Figure(figsize=(9, 3.4), layout="constrained")
    arms, dsat = drawing.subplots(1, 2, sharey=True)
    # It has no kappa, so it is a level.
    two_sided = float(verify.theorem(route="two-sided", timeout=60).values["constant"])
    dsat.axhline(two_sided, color="black", linewidth=1.5, label="two-sided")
    dsat.axhline(0.015, color="grey", linewidth=1, linestyle="--", label="the paper's claim")
    dsat.set_ylim(0, 0.19)
    for axes, form in ((arms, "arms"), (dsat, "dsat")):
        draw(verify.sweep("kappa", values=KAPPAS, form=form, timeout=60), axes)
    arms.get_legend().remove()
    dsat.legend(loc="center", frameon=False, ncols=2)
    (Path(__file__).parent.parent / "docs/constants.png").write_bytes(as_bytes(drawing, "png"))
