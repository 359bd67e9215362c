"""What LaTeX's own commands mean."""

import re
from functools import lru_cache


def commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


GREEK = commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda "
    "mu nu xi pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega ell "
    "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
ACCENTS = {
    **{rf"\{name}": name for name in ("hat", "tilde", "bar", "check", "dot", "ddot", "breve")},
    r"\mathring": "ring",
    r"\underline": "under",
}
WIDE = {r"\hat": r"\widehat", r"\tilde": r"\widetilde", r"\bar": r"\overline"}
FONTS = {rf"\math{name}": name for name in ("cal", "bb", "scr", "frak", "sf", "tt", "rm", "it")}
BOLD = commands("mathbf boldsymbol vec")
RELATIONS = {"=": "=", "<": "<", ">": ">", r"\le": "<=", r"\ge": ">=", r"\ne": "!="}
INEXACT = commands("approx sim simeq lesssim gtrsim ll gg asymp propto equiv preceq succeq to")
VERBS = frozenset([*RELATIONS, *INEXACT, r"\in"])
TIMES = commands("cdot times")
LATTICE = {r"\vee": "max", r"\wedge": "min"}
JOINING = frozenset([*VERBS, *TIMES, *LATTICE, "+", "-", "/", r"\implies"])
BIG = {r"\sum": "sum", r"\prod": "prod", r"\max": "maximum", r"\min": "minimum"}
BINDING = frozenset([*BIG, r"\sup", r"\inf"])
LOGARITHMS = commands("log ln exp")
OPERATORS = LOGARITHMS | commands("min max sup inf lim liminf limsup arg")
# Functions of which nothing is known here but their name.
NAMED = commands("Pr det dim deg sin cos tan sinh cosh tanh arctan gcd")
# Papers write V for a number and V(s) for a function in one line, so one use says nothing.
OFTEN_FUNCTIONS = frozenset("fgFVQU") | commands("phi varphi psi ell")
MARKS = {"*": "star", r"\star": "star", r"\prime": "prime", r"\dagger": "dagger", r"\circ": "circ"}
ROW, COLUMN, GAP = "\\\\", "&", r"\quad"
BREAKS = frozenset([ROW, COLUMN, GAP])

SYNONYMS = {
    **dict.fromkeys(commands("leq leqslant leqq"), r"\le"),
    **dict.fromkeys(commands("geq geqslant geqq"), r"\ge"),
    **dict.fromkeys(commands("coloneqq coloneq Coloneqq eqqcolon eqcolon triangleq doteq"), "="),
    **dict.fromkeys(commands("dfrac tfrac cfrac nicefrac sfrac jaofrac"), r"\frac"),
    **dict.fromkeys(commands("dbinom tbinom"), r"\binom"),
    **dict.fromkeys(commands("Rightarrow Longrightarrow"), r"\implies"),
    **dict.fromkeys(commands("ldots cdots dotsc dotsb dotsm dotso"), r"\dots"),
    **dict.fromkeys(commands("qquad hfill hfil"), GAP),
    **dict.fromkeys(commands("vert lvert rvert mid"), "|"),
    **dict.fromkeys(commands("Vert lVert rVert"), r"\|"),
    **dict.fromkeys(commands("bm pmb"), r"\boldsymbol"),
    **dict.fromkeys(commands("mathds mathbbm Bbb"), r"\mathbb"),
    **{wide: narrow for narrow, wide in WIDE.items()},
    **dict.fromkeys(commands("textbf bold"), r"\mathbf"),
    r"\Vec": r"\vec",
    r"\underbracket": r"\underbrace",
    r"\overbracket": r"\overbrace",
    r"\operatornamewithlimits": r"\operatorname",
    r"\backslash": r"\setminus",
    r"\neq": r"\ne",
    r"\lt": "<",
    r"\gt": ">",
    r"\ast": "*",
    **dict.fromkeys(commands("colon vcentcolon"), ":"),
    r"\cr": ROW,
    r"\lbrace": r"\{",
    r"\rbrace": r"\}",
    r"\lparen": "(",
    r"\rparen": ")",
    r"\lbrack": "[",
    r"\rbrack": "]",
    r"\lor": r"\vee",
    r"\land": r"\wedge",
    r"\div": "/",
    r"\slash": "/",
    r"\sp": "^",
    r"\sb": "_",
    "’": "'",
    "′": "'",
}
SPACES = frozenset(["~", "\\ ", r"\;", r"\:", r"\>"]) | commands(
    "medspace thickspace enspace enskip"
)
UNSEEN = (
    SPACES
    | {" ", r"\,", r"\!", r"\/"}
    | commands(
        "displaystyle textstyle scriptstyle scriptscriptstyle "
        "limits nolimits nonumber notag qedhere qed allowbreak "
        "nobreak thinspace negthinspace relax xspace protect mathstrut "
        "strut small footnotesize scriptsize normalsize tiny large Large normalfont noindent "
        "delimsize nonscript negmedspace negthickspace ignorespaces allowdisplaybreaks"
    )
)
UNSEEN_WITH_ARGUMENTS = {
    **dict.fromkeys(commands("MoveEqLeft displaybreak linebreak nolinebreak"), 0),
    **dict.fromkeys(commands("tag phantom hphantom vphantom vspace color footnote index"), 1),
    **dict.fromkeys(commands("intertext shortintertext stepcounter refstepcounter"), 1),
    **dict.fromkeys(commands("addtocounter setcounter"), 2),
}
SKIPS = commands("hspace mspace hskip mskip kern mkern")
WRAPPERS = commands(
    "ensuremath ensurestackMath mathrel mathbin mathord mathopen mathclose smash lefteqn mathclap "
    "shoveleft shoveright mathnormal mathllap mathrlap mathinner mathpunct cramped"
)
SIZE = re.compile(r"\\(left|right|middle|mleft|mright|[bB]igg?[lrm]?)")
TEXTS = commands("text textrm textnormal textup mbox hbox textit textsc texttt textsf emph")
TEXT_FONTS = {rf"\text{name}": rf"\math{name}" for name in ("it", "sc", "tt", "sf")}
UPRIGHT = commands("mathrm operatorname")
OLD_FONTS = {rf"\{name}": rf"\math{name}" for name in ("rm", "cal", "bf", "sf", "tt", "it")}
TEXT_STYLES = commands("normalfont upshape small footnotesize scriptsize tiny")
GLOSSARY = commands("gls glssymbol")
ALIGNED = frozenset(["split", "aligned", "alignedat", "gathered", "multlined"])
# What the printed proof may take over from the paper. It needs amsmath and amssymb alone.
PRINTABLE = (
    GREEK | BOLD | TIMES | OPERATORS | NAMED
    | {*ACCENTS, *FONTS, *MARKS, *RELATIONS, *BIG, *LATTICE}
    | {r"\{", r"\}", r"\|"}
    | commands("frac sqrt langle rangle lfloor rfloor lceil rceil infty nabla top in cup cap sim")
) - {r"\mathscr"}  # fmt: skip
KNOWN = (
    PRINTABLE
    | VERBS
    | commands(
        "dots mathscr notin setminus subset subseteq exists forall emptyset "
        "partial neg intercal bigcup bigcap binom substack land lor otimes succ prec bullet perp "
        "varnothing sharp"
    )
)

_WORD = re.compile(r"\\(math[a-z]+|gls)\{([A-Za-z][A-Za-z0-9_-]*)\}")
_OPERATOR = re.compile(
    r"\\math(bb|bf|sf)\{[EPVI1]\}|\\mathrm\{([EP]|[Vv]ar|[Cc]ov|KL|[Tt]r|sign|sgn|rank|diag|arg.*)\}"
)


def is_operator(name: str) -> bool:
    """What follows one of these is its argument, in any brackets."""
    return bool(_OPERATOR.fullmatch(name))


@lru_cache(maxsize=4096)
def word_of(token: str) -> tuple[str, str] | None:
    r"""The font and the letters of a token such as \mathrm{Reg} or \mathcal{T}."""
    found = _WORD.fullmatch(token)
    return (f"\\{found[1]}", found[2]) if found else None


def is_letter(token: str) -> bool:
    return token in GREEK or (len(token) == 1 and token.isascii() and token.isalpha())


def is_digit(token: str) -> bool:
    return len(token) == 1 and token in "0123456789"
