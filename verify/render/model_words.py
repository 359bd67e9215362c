"""What the model's symbols mean and look like, and where its cited facts come from."""

from ..kernel.theory import Theory
from ..kernel.two_sided import TWO_SIDED
from .document import Paragraph, Source, Span, Spans, sentence

_REFERENCE = r"\mathrm{unif}"  # not 0, which numbers an arm
# What stands for each symbol of the model; <1> and <2> are its arguments.
MODEL_FORMS = {
    "W": "W_<1>(<2>)",
    "W0": f"W_{{{_REFERENCE}}}(<1>)",
    "Q": "Q_<1>(<2>)",
    "Q0": f"Q_{{{_REFERENCE},<1>}}(<2>)",
    "U": "U_<1>(<2>)",
    "U0": f"U_{{{_REFERENCE},<1>}}(<2>)",
    "P": "P_<1>(<2>)",
    "P0": f"P_{{{_REFERENCE},<1>}}(<2>)",
    "Qlow": r"Q_{\mathrm{low},<1>}(<2>)",
    "Qhigh": r"Q_{\mathrm{high},<1>}(<2>)",
    "KL": r"\mathrm{KL}_<1>(<2>)",
    "d": "d_<1>(<2>)",
    "gain": "g_<1>",
    "F": r"\mathbb{E}_<1>[f]",
    "F0": rf"\mathbb{{E}}_{{{_REFERENCE}}}[f]",
    "B": "B",
    "R": r"\mathbb{E}_<1>[R]",
    "R0": rf"\mathbb{{E}}_{{{_REFERENCE}}}[R]",
    "N": r"\mathbb{E}_<1>[N_<1>]",
    "N0": rf"\mathbb{{E}}_{{{_REFERENCE}}}[N_<1>]",
    "regret": r"\mathrm{Reg}_<1>",
}

JAO = Source("Jaksch, Ortner and Auer", "jao-verify:jaksch2010")
_BANDITS = Source("Lattimore and Szepesvári", "jao-verify:lattimore2020")
_CONCENTRATION = Source("Boucheron, Lugosi and Massart", "jao-verify:boucheron2013")

BIBLIOGRAPHY_ENTRIES = {
    JAO.key: r"""article
  author  = {Jaksch, Thomas and Ortner, Ronald and Auer, Peter},
  title   = {Near-optimal Regret Bounds for Reinforcement Learning},
  journal = {Journal of Machine Learning Research},
  volume  = {11},
  pages   = {1563--1600},
  year    = {2010}""",
    _BANDITS.key: r"""book
  author    = {Lattimore, Tor and Szepesv{\'a}ri, Csaba},
  title     = {Bandit Algorithms},
  publisher = {Cambridge University Press},
  year      = {2020}""",
    _CONCENTRATION.key: r"""book
  author    = {Boucheron, St{\'e}phane and Lugosi, G{\'a}bor and Massart, Pascal},
  title     = {Concentration Inequalities: A Nonasymptotic Theory of Independence},
  publisher = {Oxford University Press},
  year      = {2013}""",
}

_VARIATIONAL: Spans = ["variational formula for relative entropy; see ", _CONCENTRATION]
# The title of each cited fact, with its source.
FACTS: dict[str, Spans] = {
    "one-step": ["conditioning on one round"],
    "disjoint-arms": ["the arms are distinct pairs"],
    "divergence-decomposition": ["chain rule; ", _BANDITS, ", Lemma 15.1"],
    "pinsker": ["Pinsker’s inequality; ", _BANDITS, ", Chapter 14"],
    "change-of-measure": _VARIATIONAL,
    "stationary-gain": ["a stationary law"],
    "tree": ["counting and hitting times in the tree"],
    "last-arm": ["conditioning on one round, for the latest arm"],
    "disjoint-credit": ["a round is credited to at most one arm"],
    "change-of-measure-credit": _VARIATIONAL,
    "regret": ["the reward is at most the number of rounds in class 1"],
    "complete": ["the complete MDP"],
}

_SETTING = (
    " (JAO; JMLR 11, 2010, Section 6), each state of a Markov decision process (MDP) has class 0"
    " or 1, which is its reward. In each round the class changes with a probability $delta$. An"
    " arm is a class-0 state with an action that either stays there, or moves to a class-1 state"
    " that returns there; the $m$ arms are numbered from 0. Planting an arm raises its probability"
    " of a change to $delta + eps$, and the reference MDP has no planting. Fix any learner, a"
    " horizon $T$ and a start state, of class $rho$."
)
_TREE_SYMBOLS = {"states", "actions", "arms", "depth", "diameter"}
_TREE = (
    "For a bound in the diameter $D$ and the numbers $S$ of states and $A$ of actions, the MDP has"
    " $k$ copies of two states, one of either class. Each copy has $A_prime$ arms. Another"
    " $A_prime + 1$ actions lead from its class-0 state to those of its parent and of its children"
    " in a tree that is filled level by level. We write $states(k, A_prime)$,"
    " $actions(k, A_prime)$, $arms(k, A_prime)$ and $depth(k, A_prime)$ for the sizes of this MDP,"
    " and $diameter(k, A_prime)$ for its largest diameter over the plantings. In the fact about it,"
    " $x$ is the mean time to change class, and $y$ that to pass an edge."
)
_TWO_SIDED_SETTING = (
    " (JAO; JMLR 11, 2010, Section 6) is changed here, to give a Markov decision process (MDP) with"
    " exactly $S$ states and $A$ actions, and a diameter of at most $D$. Each round has class 0 or"
    " 1, and in the reference MDP the class changes with a probability $delta$. There are $m$ arms,"
    " numbered from 0, which may be played in either class. After a play of the planted arm, the"
    " class rises with probability $delta + eps$, and falls with probability $delta - eps$. Fix any"
    " learner, a horizon $T$ and a start state, and let $rho$ be the class of the first round."
)
_TWO_SIDED_GADGETS = {
    "The tree": (
        "For $D >= 4$, a state is one of $floor(S/2)$ positions together with a class, which is its"
        " reward. The positions form a tree, filled level by level. Whether or not the class"
        " changes, $A - 3$ actions lead to the children, one leads to the root, and two keep the"
        " position. These two are arms, and so is an action whose child does not exist. For odd $S$"
        " there is a spare state of class 0, which stands in for the root’s when the action to the"
        " root is played there; all its actions lead to the root. We choose"
        " $delta = 1/(D - depth())$."
    ),
    "The complete MDP": (
        "For $D < 4$, the first $S$ actions lead to the $S$ states, and the others stay. An arm is"
        " a state with an action that stays there. The reward is 1 with probability $1/2$, or"
        " $1/2 + eps$ at the planted arm, and is otherwise 0. The class of a round is the reward of"
        " the round before, and 1 in the first round. So $delta = 1/2$ and $rho = 1$."
    ),
}
_TWO_SIDED_MEANINGS = {
    "R R0 N N0": (
        "Over all rounds, $R(i)$ and $R0()$ are the expected numbers in class 1, and $N(i)$ and"
        " $N0(i)$ the expected plays of arm $i$."
    ),
    "Qlow Qhigh": "Of $Q0(i, n)$, $Qlow(i, n)$ is the part in class 0, $Qhigh(i, n)$ in class 1.",
    "states actions arms depth diameter": (
        "We write $depth()$ for the depth of the tree, and $diameter()$ for the largest diameter"
        " over the plantings."
    ),
}

# In the order of reading. A sentence is printed if one of its symbols is.
_MEANINGS = {
    "W Q W0 Q0": (
        "With arm $i$ planted, round $n + 1$ is in class 1 with probability $W(i, n)$ and plays"
        " arm $i$ with probability $Q(i, n)$; in the reference MDP these are $W0(n)$ and"
        " $Q0(i, n)$."
    ),
    "R R0 N N0": (
        "Likewise $R(i)$ and $R0()$ are the expected rewards of $T$ rounds, and $N(i)$ and $N0(i)$"
        " the expected plays of arm $i$."
    ),
    "U U0 P P0": (
        "With probability $U(i, n)$, or $U0(i, n)$ in the reference MDP, round $n + 1$ is in class"
        " 1 and the latest round in class 0 played arm $i$. Such a round, and one that plays arm"
        " $i$, is credited to that arm."
    ),
    "F F0 B": (
        "Let $f$ be a function of the first $T$ rounds with values from 0 to $B()$; its means are"
        " $F(i)$ and $F0()$."
    ),
    "KL": (
        "The relative entropy from the reference to the planted law of the history, up to the"
        " action of round $n + 1$, is $KL(i, n)$."
    ),
    "gain regret": (
        "The best long-run average reward over all policies and start states is $gain(i)$, and"
        " the regret is $regret(i)$."
    ),
}

# The titles of steps in a certificate that has no outline.
JAO_NUMBERS = {
    **{label: f"JAO ({label}), sharpened" for label in ("34", "35", "36")},
    **{f"printed-{label}": f"JAO ({label})" for label in ("34", "35", "36")},
    "37": "JAO (37)",
    "lemma-13": "JAO Lemma 13",
}


_HEADINGS = {
    "direct": "The direct argument",
    "printed": "The argument as JAO print it",
    "sharp": "A sharper argument, round by round",
    "last-arm": "Crediting the last arm played",
    "two-sided": "Planting in both classes",
}
# How each route goes. Like all sentences, these are not checked.
_PLANS = {
    "direct": (
        "A planting adds reward only through plays of the planted arm. Pinsker’s inequality bounds"
        " these plays by those in the reference MDP, which the arms have to share. Averaging over"
        " the plantings then gives the theorem, which we prove after its lemmas."
    ),
    "printed": (
        "This is the argument by Pinsker’s inequality, with JAO’s own weaker equations"
        " and their rounding at the end. The theorem is proved after its lemmas."
    ),
    "sharp": (
        "A planting adds reward only through plays of the planted arm. A change of measure in each"
        " round bounds these linearly in the divergence, so the bound can be summed over rounds and"
        " plantings without loss. The theorem is proved after its lemmas."
    ),
    "last-arm": (
        "Every round that is not credited to the planted arm adds regret, and a change of measure"
        " bounds that arm’s credit. The theorem is proved after its lemmas."
    ),
    "two-sided": (
        "Every round that misses the planted arm adds regret, and a change of measure bounds the"
        " plays of that arm. We first bound the regret by the number of arms, and then put in the"
        " sizes of the MDP, for three ranges of $D$. The theorem is proved after its lemmas."
    ),
}
_TREE_PLAN = (
    "We fit the tree to $S$ states, $A$ actions and a diameter of $D$, and"
    " apply to it the bound in $m$ and $delta$. The theorem is proved after its lemmas."
)


def model_of(theory: Theory, symbols: set[str]) -> list[Paragraph]:
    if theory is TWO_SIDED:
        spans: Spans = ["The construction of ", JAO, *sentence(_TWO_SIDED_SETTING)]
        gadgets = _TWO_SIDED_GADGETS
        first = Paragraph(spans, "The two-sided model")
    else:
        gadgets = {"The tree": _TREE} if symbols & _TREE_SYMBOLS else {}
        first = Paragraph(["In the construction of ", JAO, *sentence(_SETTING)], "Setting")
    return [first, *[Paragraph(sentence(text, theory.symbols), h) for h, text in gadgets.items()]]


def described(theory: Theory, symbols: set[str]) -> Spans:
    """The meaning of each of these symbols."""
    meanings = _MEANINGS | _TWO_SIDED_MEANINGS if theory is TWO_SIDED else _MEANINGS
    symbols, spans = symbols & theory.symbols.keys(), list[Span]()
    for names, meaning in meanings.items():
        # The later sentences lean on the first.
        if symbols.intersection(names.split()) or (symbols and names.startswith("W")):
            spans += sentence(f" {meaning}", theory.symbols)
    return spans


def plan(route: str, form: str, theory: Theory) -> Paragraph:
    """The heading of a theorem, with the way to it."""
    if form == "dsat" and theory is not TWO_SIDED:
        return Paragraph(sentence(_TREE_PLAN), "The bound on a tree")
    return Paragraph(sentence(_PLANS[route]), _HEADINGS[route])
