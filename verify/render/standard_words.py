"""What a mathematician calls each standard fact. One that has no words is shown as a formula."""

import re

# By the pattern of its name; the first that matches counts. School algebra gets no mention.
_WORDS = {
    r"square-.*order|sqrt-unique": "squaring",
    r"root-unique|power-(strict-)?cancel|power-equal": "raising to a power",
    r"integer-gap": "integrality",
    r"sqrt-(square|product|power)|root-power|log-(one|exp|zero|nonnegative|positive)": "",
    r"exp-(zero|log|sum|multiple)|log2-definition|abs-non.*": "",
    r"(positive-)?power-(zero|step|even|odd|sum|product|power|integer)|iterate-.*": "",
    r"(sum|prod)-(empty|single|constant)|prod-(product|equal|nonnegative|positive|exp)": "",
    r"converges-(linear|start|shift|geometric|limit)|series-linear": "",
    r"log-(product|quotient|power|sqrt)|prod-log": "the rules for logarithms",
    r"power-definition": "taking logarithms",
    r"sqrt-.*order": "monotonicity of the root",
    r"log-.*order": "monotonicity of log",
    r"exp-.*order": "monotonicity of exp",
    r"(.*power|exponent)-.*order": "monotonicity of powers",
    r"min-order": "monotonicity of min",
    r"max-order": "monotonicity of max",
    r"(floor|ceil)-order": "monotonicity of rounding",
    r"floor-(below|near)": "the definition of the floor",
    r"ceil-(above|near)": "the definition of the ceiling",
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
    r"sum-telescope": "telescoping",
    r"sum-member|series-partial": "dropping nonnegative terms",
    r"sum-triangle": "exchanging the sums",
    r"sum-cauchy-schwarz": "Cauchy–Schwarz",
    r"prod-order": "comparing the factors",
    r"series-order|converges-comparison": "comparing the series",
    r"series-(upper|lower|limit)|converges-bounded": "passing to the limit",
    r"series-geometric": "the geometric series",
    r"diverges-harmonic": "comparison with the harmonic series",
}
# A reader needs no help with these, so they give no cause to state a line of its own.
_ROUTINE = re.compile("monotonicity.*|the rules.*|the definition.*|splitting.*|integrality|")


def words_for(name: str) -> str | None:
    return next((words for pattern, words in _WORDS.items() if re.fullmatch(pattern, name)), None)


def is_routine(name: str, is_outlined: bool) -> bool:
    """Between two lines of an author's, it is also routine to square."""
    words = words_for(name)
    is_squaring = is_outlined and words in ("squaring", "raising to a power")
    return is_squaring or (words is not None and bool(_ROUTINE.fullmatch(words)))
