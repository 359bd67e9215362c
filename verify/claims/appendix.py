"""Typesets all that `run --out` wrote for a claims file, in three layouts."""

import re
import shutil
import subprocess
from pathlib import Path

from ..errors import InputError
from ..render.labels import APPENDIX, BIBLIOGRAPHY, MACROS
from .file import read_claims_file
from .store import stored_text

_MARGINS = r"\usepackage[margin=1in]{geometry}"
LAYOUTS = {
    "article": rf"\documentclass{{article}}{_MARGINS}",
    "amsart": r"\documentclass{amsart}",
    "twocolumn": rf"\documentclass[twocolumn]{{article}}{_MARGINS}",
}
_PREAMBLE = r"""
\usepackage{amsmath,amssymb,amsthm}
\usepackage[hidelinks,bookmarks=false]{hyperref}
\newcommand\jaocite[2]{#2~\cite{#1}}
"""
_FAULTS = r"^! .*|^.*Warning: .*(?:undefined|multiply.defined|same identifier).*"


def typeset(source: Path, overfull_allowed: bool = False) -> list[str]:
    """Makes the PDF beside the source, and gives the faults that LaTeX reports."""

    def run(*command: str) -> bool:
        return subprocess.run(command, cwd=source.parent, capture_output=True).returncode == 0

    latex = ("pdflatex", "-interaction=nonstopmode", "-halt-on-error", source.name)
    source.with_suffix(".aux").unlink(missing_ok=True)
    compiled = run(*latex)
    if compiled and r"\bibdata" in source.with_suffix(".aux").read_text(errors="replace"):
        compiled = run("bibtex", source.stem) and run(*latex)
    compiled = compiled and run(*latex)
    log = source.with_suffix(".log").read_text(errors="replace")
    faults = re.findall(_FAULTS + ("" if overfull_allowed else r"|^Overfull \\hbox.*"), log, re.M)
    return faults if faults or compiled else ["pdflatex or bibtex failed"]


def build(claims: Path, folder: Path, out: Path) -> list[str]:
    """The faults of all layouts. Only two columns may have an overfull line."""
    if not (shutil.which("pdflatex") and shutil.which("bibtex")):
        raise InputError("pdflatex and bibtex are needed: install texlive-latex-recommended")
    names = [entry.name for entry in read_claims_file(claims).entries]
    # Release 0.1 wrote no appendix.
    files = [APPENDIX] if (folder / APPENDIX).exists() else [f"{name}.tex" for name in names]
    body = "".join(stored_text(folder / file) for file in files)
    if r"\jaocite{" in body:
        body += f"\\bibliographystyle{{plain}}\\bibliography{{{Path(BIBLIOGRAPHY).stem}}}\n"
    preamble = _PREAMBLE + stored_text(folder / MACROS)
    out.mkdir(parents=True, exist_ok=True)
    (out / BIBLIOGRAPHY).write_text(stored_text(folder / BIBLIOGRAPHY), "utf-8")
    faults = []
    for layout, opening in LAYOUTS.items():
        source = out / f"proofs-{layout}.tex"
        text = f"{opening}{preamble}\\begin{{document}}\n{body}\\end{{document}}\n"
        source.write_text(text, "utf-8")
        found = typeset(source, overfull_allowed=layout == "twocolumn")
        faults += [f"{source}: {fault}" for fault in found]
        if not found:
            print(source.with_suffix(".pdf"))
    return faults
