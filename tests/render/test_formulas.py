import random

import pytest

from tests.render.reader import Ambiguous, Reader, value
from tests.render.samples import SAMPLES
from verify import Style
from verify.kernel.limits import MAX_TERM_DEPTH
from verify.kernel.model import SYMBOLS
from verify.kernel.parser import parse_term
from verify.kernel.terms import ONE, ZERO, Term, call, variable
from verify.render.boxes import DISPLAY, INLINE, SCRIPT
from verify.render.document import Math, terms_in
from verify.render.formula import Typesetter
from verify.render.notation import assign_symbols
from verify.render.outline import outline
from verify.render.symbols import typesetter
from verify.render.tidy import restacked, tidy

NAMES = [
    "a",
    "b",
    "c",
    "x",
    "j",
    "n",
    "delta2",
    "x_max",
    "A_prime",
    "Delta",
    "lambda",
    "KL",
    "eps",
    "N",
    "d",
]
SYMBOL_OF = assign_symbols(NAMES, [], {}, {})
NAME_OF = {symbol: name for name, symbol in SYMBOL_OF.items()}
NUMBERS = ["1", "2", "3", "17", "0.25", ".5", "5.", "1e-30", "2.5e3", "1" * 30]


def printed(text, place=INLINE):
    return Typesetter(SYMBOL_OF, {}, paged=False).box(parse_term(text, SYMBOLS), place).latex


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("b + a - c", "b + a - c"),
        ("((a)) + (b + c)", "a + b + c"),
        ("a + (-b + c)", "a - b + c"),
        ("a - (b + c)", "a - (b + c)"),
        ("-(a - b)", "-(a - b)"),
        ("a - -b", "a - (-b)"),
        ("a*(-b)", "a (-b)"),
        ("(-a)*b", "-a b"),
        ("a*(b*c)", "a b c"),
        ("(a + b)*c", "(a + b) c"),
        ("2*3", r"2 \cdot 3"),
        ("x*2", r"x \cdot 2"),
        ("2*(1/5)", r"2 \cdot \frac{1}{5}"),
        ("1/5/(4 + x)", r"\frac{1/5}{4 + x}"),
        ("(a^b)^c", "(a^b)^c"),
        ("a^b^c", "a^{b^c}"),
        ("(-a)^2", "(-a)^2"),
        ("-a^2", "-a^2"),
        ("(a + b)^2", "(a + b)^2"),
        ("a^(1/b*c)", "a^{(1/b) c}"),
        ("a^(1/(b*c))", "a^{1/(b c)}"),
        ("log(x)^2", r"(\log x)^2"),
        ("log(x^2)", r"\log(x^2)"),
        ("a*log(x)", r"a \log x"),
        ("log(x)*a", r"\log(x) a"),
        ("1e-30", "10^{-30}"),
        ("2.5e3^2", r"(2.5 \cdot 10^3)^2"),
        ("sum(j < n, j + a)", r"\sum_{j=0}^{n - 1} (j + a)"),
        ("sum(j < n + 1, j)*a", r"\bigl(\sum_{j=0}^n j\bigr) a"),
        ("A_prime + 1", "A' + 1"),
        ("delta2*x_max", r"\delta_2 x_{\mathrm{max}}"),
        ("Delta*lambda*KL*eps", r"\Delta \lambda\,\mathrm{KL}\,\varepsilon"),
        ("N(j) - N0(j)", r"\mathbb{E}_j[N_j] - \mathbb{E}_{\mathrm{unif}}[N_j]"),
    ],
)
def test_order_and_brackets(text, latex):
    assert printed(text) == latex


def test_arm_zero_is_not_the_reference():
    assert printed("W(0, n)") != printed("W0(n)")
    assert printed("R(0)") != printed("R0()")


def random_term(rng, depth):
    if depth == 0 or rng.random() < 0.1:
        if rng.random() < 0.4:
            return Term("number", name=rng.choice(NUMBERS))
        return variable(rng.choice(NAMES))

    def part():
        return random_term(rng, depth - 1)

    op = rng.choice(["add", "add", "neg", "mul", "mul", "div", "div", "pow", "call", "sum"])
    if op == "call":
        name = rng.choice(
            ["sqrt", "log", "log", "log2", "exp", "abs", "floor", "ceil", "kl", "max"]
        )
        return call(name, *[part() for _ in range(2 if name in ("kl", "max") else 1)])
    if op == "sum":
        limit = parse_term(rng.choice(["n", "n + 1", "n - 2", "0", "3", "a*b"]))
        return Term(rng.choice(["sum", "maximum"]), (ZERO, Term("add", (limit, -ONE)), part()), "j")
    if op == "pow":
        return part() ** random_term(rng, min(depth - 1, 2))
    count = {"neg": 1, "add": rng.choice([2, 3])}.get(op, 2)
    return Term(op, tuple(part() for _ in range(count)))


@pytest.mark.parametrize("place", [INLINE, DISPLAY, SCRIPT])
@pytest.mark.parametrize("paged", [False, True])
def test_random_terms_read_back_with_the_same_value(place, paged):
    rng, compared = random.Random(6), 0
    for _ in range(700):
        term = random_term(rng, rng.randint(1, 5))
        try:
            expected = value(term)
        except (ZeroDivisionError, ValueError):  # undefined, or too many digits
            continue
        latex = Typesetter(SYMBOL_OF, {}, paged).box(term, place).latex
        (read,) = Reader(latex, NAME_OF).chain()
        assert value(read) == expected, (term, latex)
        compared += 1
    assert compared > 600


@pytest.mark.parametrize(
    "latex", ["a/b c", "a/b/c", r"\log x a", r"2 \frac{1}{5}", "x 2", r"\frac{a}{b}^2"]
)
def test_the_reader_refuses_to_guess(latex):
    with pytest.raises(Ambiguous):
        Reader(latex, NAME_OF).chain()


@pytest.mark.parametrize("change", [tidy, restacked])
def test_tidying_keeps_the_value(change):
    rng, changed = random.Random(7), 0
    for _ in range(3000):
        term = random_term(rng, rng.randint(1, 4))
        try:
            expected = value(term)
        except (ZeroDivisionError, ValueError):
            continue
        # To the reader, a root or a power of 1 is arbitrary.
        bases = [part.args[0] for part in terms_in([Math((term,))]) if part.op in ("call", "pow")]
        if all(value(base) not in (0, 1) for base in bases):
            assert value(change(term)) == expected, term
            changed += change(term) != term
    assert changed > 50


@pytest.mark.parametrize(
    ("text", "tidied"),
    [
        ("1*sqrt(x)", "sqrt(x)"),
        ("1/5/(4 + x)", "1/(5*(4 + x))"),
        ("1/5/(4 + 2*x/5)", "1/(20 + 2*x)"),
        ("7/4 - 1 - log(x)", "3/4 - log(x)"),
        ("a*x/(b*x)", "a/b"),
        ("a*(1 + x^2/n)/(4*n)", "a/(4*n)*(1 + x^2/n)"),
        ("(a + b/c)/n", "1/n*(a + b/c)"),
        ("n/2*eps/sqrt(x)", "n*eps/(2*sqrt(x))"),
        ("2*2/1 + 0", "4"),
        ("1/(a*1)", "1/a"),
    ],
)
def test_numbers_are_tidy(text, tidied):
    assert str(tidy(parse_term(text))) == tidied


@pytest.mark.parametrize("detail", ["summary", "full"])
@pytest.mark.parametrize("sample", SAMPLES)
def test_every_formula_of_a_proof_reads_back(sample, detail):
    checked, style = SAMPLES[sample](), Style("x", detail=detail)
    document = outline(checked, style)
    setter = typesetter(document, style, paged=True)
    names = {symbol: name for name, symbol in setter.variables.items()}
    model = checked.certificate.claim["kind"] == "theorem"

    def values(parts):
        return [part if isinstance(part, str) else value(part) for part in parts]

    formulas = [span for span in document.spans() if isinstance(span, Math)]
    sequences = {name for span in formulas for term in span.terms() for name, _ in term.sequences}
    for parts in {each.parts for span in formulas for each in (span, *span.ranges)}:
        for place in (INLINE, DISPLAY):
            latex = setter.chain(parts, place).latex
            assert values(Reader(latex, names, model, sequences).chain()) == values(parts), latex


@pytest.mark.parametrize("wrap", [lambda t: call("sqrt", t), lambda t: variable("a") / t])
def test_the_deepest_term_prints(wrap):
    term = variable("x")
    while term.depth < MAX_TERM_DEPTH:
        term = wrap(term)
    assert Typesetter(SYMBOL_OF, {}, True).box(term, DISPLAY).latex.count("x") == 1
