"""What a mathematician calls each standard fact. One that has no words is shown as a formula."""

import re

SQUARING, RAISING, TELESCOPING = "comparing squares", "comparing powers", "telescoping"
LOGARITHMS, TAKING_LOGARITHMS = "the rules for logarithms", "taking logarithms"
POWERS, ROOTS = "the rules for powers", "the rules for roots"
ROOT_ORDER = "monotonicity of the root"
EVALUATION, PROGRESSION = "numerical evaluation", "summing the progression"

# By the pattern of its name; the first that matches counts. School algebra gets no mention.
_WORDS = {
    r"square-.*order": SQUARING,
    r"power-(strict-)?cancel": RAISING,
    r"sqrt-unique|root-unique|power-equal": ROOTS,
    r"integer-gap": "integrality",
    r"sqrt-(square|product|power)|root-power|log-(one|exp)": "",
    r"exp-(zero|log|sum|multiple)|log2-definition|abs-non.*": "",
    r"(positive-)?power-(zero|step|even|odd|sum|product|power|integer)|iterate-.*": "",
    r"(sum|prod)-(empty|single|constant)|prod-(product|equal|nonnegative|positive|exp)": "",
    r"converges-(linear|start|shift|geometric|limit)|series-linear": "",
    r"log-(product|quotient|power|sqrt)|prod-log|power-definition": LOGARITHMS,
    r"log-(zero|nonnegative|positive)": TAKING_LOGARITHMS,
    r"sqrt-.*order": ROOT_ORDER,
    r"log-.*order": "monotonicity of log",
    r"exp-.*order": "monotonicity of exp",
    r"(.*power|exponent)-.*order": "monotonicity of powers",
    r"min-order": "monotonicity of min",
    r"max-order": "monotonicity of max",
    r"(floor|ceil)-order": "monotonicity of rounding",
    r"floor-(below|near)": "the definition of the floor",
    r"ceil-(above|near)": "the definition of the ceiling",
    r"abs-above.*": "the definition of the absolute value",
    r"sqrt-subadditive": "subadditivity of the root",
    r"quadratic-bound": "solving the quadratic inequality",
    r"power-bernoulli": "Bernoulli’s inequality",
    r"holder-two-terms": "Hölder’s inequality",
    r"kl-(definition|at-.*)": "the definition of kl",
    r"kl-above-square": "Pinsker’s inequality",
    r"kl-above-ratio": "the refined Pinsker inequality",
    r"abs-triangle|sum-abs": "the triangle inequality",
    r"(min-(below-)?(left|right))|minimum-.*": "the definition of the minimum",
    r"(max-(above-)?(left|right))|maximum-.*": "the definition of the maximum",
    r"(sum|prod)-first": "splitting off the first term",
    r"prod-last": "splitting off the last factor",
    r"(sum|prod|series)-split": "splitting the range",
    r"(sum|prod|series)-shift": "shifting the index",
    r"sum-reverse": "reversing the sum",
    r"sum-telescope": TELESCOPING,
    r"sum-member|series-partial": "dropping nonnegative terms",
    r"sum-triangle": "exchanging the sums",
    r"sum-cauchy-schwarz": "Cauchy–Schwarz",
    r"prod-order": "comparing the factors",
    r"series-order|converges-comparison": "comparing the series",
    r"series-(upper|lower|limit)|converges-bounded": "passing to the limit",
    r"series-geometric": "the geometric series",
    r"diverges-harmonic": "comparison with the harmonic series",
}
# A reader needs little help with these. The first ones say most, and are the last to be left out.
_ROUTINE = (
    f"{SQUARING}|{RAISING}",
    "the definition of kl",
    TAKING_LOGARITHMS,
    "splitting.*|writing out.*",
    "the definition.*",
    LOGARITHMS,
    "monotonicity.*",
    "integrality",
    f"{EVALUATION}|{PROGRESSION}|{POWERS}|{ROOTS}|",
)
SLIGHT = len(_ROUTINE) - 1  # the rank of those that go without saying beside any other reason


def words_for(name: str) -> str | None:
    return next((words for pattern, words in _WORDS.items() if re.fullmatch(pattern, name)), None)


def routine_rank(words: str) -> int | None:
    """None for a method that takes an idea."""
    return next((rank for rank, each in enumerate(_ROUTINE) if re.fullmatch(each, words)), None)


def is_routine(name: str, is_outlined: bool) -> bool:
    """Only between two lines of an author's is it routine to square."""
    if (words := words_for(name)) in (SQUARING, RAISING):
        return is_outlined
    return words is not None and routine_rank(words) is not None
