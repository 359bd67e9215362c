import random
from contextlib import suppress

from tests.latex.reading import read
from tests.latex.test_formulas import READINGS, REFUSALS, rows
from verify import InputError
from verify.kernel.errors import KernelError
from verify.kernel.parser import parse_chain
from verify.kernel.terms import ONE, ZERO, Term, call, number, variable
from verify.outline.latex.tokens import spelled, tokenize
from verify.render.formula import DISPLAY, INLINE, SCRIPT, Typesetter
from verify.render.notation import assign_symbols

NAMES = ["a", "x", "n", "T", "delta2", "x_max", "A_prime", "Delta", "eps", "gap"]
SYMBOLS = assign_symbols([*NAMES, "j", "k", "z"], [], {}, {})


def random_term(chance, depth, indices=()):
    def part():
        return random_term(chance, depth - 1, indices)

    kind = chance.choice("+-*/^nfgs" if depth else "vvcz")
    if kind in "vc":
        leaves = map(variable, [*NAMES, *indices]) if kind == "v" else map(number, [2, 3, 17])
        return chance.choice([*leaves, call("pi"), Term("number", name="0.25")])
    if kind == "z":
        return Term("sequence", (variable(chance.choice(["n", *indices])),), "z")
    if kind == "s" and len(indices) < 2:
        index = "jk"[len(indices)]
        body = random_term(chance, depth - 1, (*indices, index))
        op = chance.choice(["sum", "series", "prod", "maximum"])
        return Term(op, (ONE, body) if op == "series" else (ZERO, variable("n"), body), index)
    if kind in "fs":
        return call(chance.choice(["sqrt", "log", "log2", "exp", "abs", "floor", "ceil"]), part())
    if kind == "g":
        return call(chance.choice(["min", "max", "kl"]), part(), part())
    a, b = part(), part()
    return {"+": a + b, "-": a - b, "*": a * b, "/": a / b, "^": a**b, "n": -a}[kind]


def shape(term):
    """The term but for what print cannot show: how sums and products nest, and where a sign is."""
    if term.op == "add":
        parts = [shape(arg) for arg in term.args]
        return ("add", *[p for each in parts for p in (each[1:] if each[0] == "add" else [each])])
    if term.op in ("mul", "div", "neg"):
        sign, factors = signed_factors(term)
        return factors[0] if sign > 0 and len(factors) == 1 else ("product", sign, *factors)
    if term.op == "call" and term.name == "sqrt":
        return shape(term.args[0] ** (ONE / number(2)))
    return (term.op, term.name, *map(shape, term.args))


def signed_factors(term):
    if term.op == "neg":
        sign, factors = signed_factors(term.args[0])
        return -sign, factors
    if term.op not in ("mul", "div"):
        return 1, [shape(term)]
    sign, factors = signed_factors(term.args[0])
    other, more = signed_factors(term.args[1])
    return sign * other, factors + (more if term.op == "mul" else [("over", *more)])


def test_every_printed_formula_reads_back_as_the_same_term():
    chance = random.Random(17)
    for _ in range(600):
        term = random_term(chance, chance.randint(1, 4))
        typesetter = Typesetter(SYMBOLS, {}, paged=chance.random() < 0.5)
        latex = typesetter.box(term, chance.choice([INLINE, DISPLAY, SCRIPT])).latex
        plain = read(f"{latex} = 0", numbers=NAMES, sequences=["z"], integers=["n"])
        assert shape(parse_chain(plain, None, ["z"])[0].left) == shape(term), latex


def test_a_mangled_formula_is_read_or_refused():
    chance = random.Random(17)
    samples = [tokenize(latex) for latex, _ in rows(READINGS) + rows(REFUSALS)]
    pool, accepted = [each for sample in samples for each in sample], 0
    for _ in range(2500):
        tokens = list(chance.choice(samples))
        for _ in range(chance.randint(1, 3)):
            start = chance.randrange(len(tokens) + 1)
            tokens[start : start + chance.randint(0, 2)] = chance.sample(pool, chance.randint(0, 2))
        with suppress(InputError, KernelError):
            accepted += bool(read(spelled(tokens), sequences=chance.choice([[], ["x"]])))
    assert accepted > 100
