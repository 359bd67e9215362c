"""What common packages define, as far as formulas about numbers use it."""

# These need no definition, since they have one meaning wherever they are defined.
USUAL = {
    r"\abs": ["|", "|"],
    r"\norm": [r"\|", r"\|"],
    r"\ceil": [r"\lceil", r"\rceil"],
    r"\floor": [r"\lfloor", r"\rfloor"],
}
PACKAGES = {
    "commath": r"""
    \DeclarePairedDelimiter\del() \DeclarePairedDelimiter\sbr{[}{]} \DeclarePairedDelimiter\cbr\{\}
    \DeclarePairedDelimiter\abs|| \let\envert\abs \DeclarePairedDelimiter\norm\|\| \let\enVert\norm
    \DeclarePairedDelimiter\intoc(] \DeclarePairedDelimiter\intco{[}) \let\intoo\del \let\intcc\sbr
    """,
    "physics": r"""
    \DeclarePairedDelimiter\pqty() \DeclarePairedDelimiter\bqty{[}{]}
    \DeclarePairedDelimiter\Bqty\{\} \DeclarePairedDelimiter\vqty||
    \NewDocumentCommand\qty{g}{\IfValueT{#1}{\left\{#1\right\}}} \let\quantity\qty
    \def\flatfrac#1#2{#1/#2} \def\order#1{\mathcal{O}(#1)} \def\div{\nabla\cdot} \def\grad{\nabla}
    \DeclareMathOperator\tr{tr} \DeclareMathOperator\Tr{Tr} \DeclareMathOperator\rank{rank}
    \NewDocumentCommand\qq{s m}{\quad\text{#2}\quad} \let\qqtext\qq \def\qc{,\quad}
    \def\qand{\qq{and}} \def\qif{\qq{if}} \def\qfor{\qq{for}} \NewDocumentCommand\vb{s m}{\bm{#2}}
    """,
}
