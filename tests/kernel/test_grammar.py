"""Text means what its author reads, and a printed term reads back as itself."""

import copy
import pickle
import sys
import unicodedata
from collections import Counter
from random import Random

import pytest

from tests.kernel.build import term
from tests.kernel.sampling import random_term
from verify.kernel.errors import KernelError, Malformed, TooLarge
from verify.kernel.parser import parse_chain, parse_term
from verify.kernel.terms import Term

READINGS = {
    "-2^2": "-(2^2)",
    "2^3^2": "2^(3^2)",
    "8/4/2": "(8/4)/2",
    "1/2*T": "(1/2)*T",
    "2^-1*3": "(2^(-1))*3",
    "a - b*-c": "a + (-(b*(-c)))",
    "x**2": "x^2",
    "ln(x)": "log(x)",
    "max(1,2,3)": "max(max(1, 2), 3)",
    "min(x, 1, 5)": "min(min(x, 1), 5)",
    "||x| − |y||": "abs(abs(x) - abs(y))",
    "⌊x⌋·⌈y⌉": "floor(x)*ceil(y)",
    "√(ε²)×δ": "sqrt(eps^2)*delta",
    "√2/π": "sqrt(2)/pi",
    "10⁻³": "10^(-3)",
    "xⁿ⁺¹": "x^(n + 1)",
    "2ⁿ⁻¹": "2^(n - 1)",
    "xᵏ": "x^k",
    "(1 − 2·δ)ᵀ": "(1 - 2*delta)^T",
    "γᴴ": "gamma^H",
    "x^y²": "x^(y^2)",
    "1/½": "1/(1/2)",
    "x^1⁄2": "x^(1/2)",
    "δ₀ + x₁₂": "delta0 + x12",
    "pᵢ": "p_i",
    "xᵢ - ξ": "x_i - xi",
    "μᵢⱼ": "mu_ij",
    "log₂(λ)": "log2(lambda)",
    "ℓ - l + ℓ_t": "ell - l + ell_t",
    "𝑥 + ℎ + 𝛿 + ϵ + µ + ∆": "x + h + delta + eps + mu + Delta",
    "\ufeffx\u00a0+\u200b1\r\n": "x + 1",
}


@pytest.mark.parametrize("text", READINGS)
def test_reading(text):
    assert parse_term(text) == parse_term(READINGS[text])


def test_a_chain_is_its_links():
    assert list(map(str, parse_chain("a == b ≤ c > d"))) == ["a = b", "b <= c", "c > d"]


def test_no_character_makes_a_name_that_prints_as_something_else():
    for character in map(chr, range(128, min(sys.maxunicode, 0x1FC00))):
        if unicodedata.normalize("NFKC", character) == character and character > "\u0500":
            continue
        for text in (character, f"p{character}"):
            try:
                parsed = parse_term(text)
            except Malformed:
                continue
            assert parse_term(str(parsed)) == parsed, text
            if unicodedata.decomposition(character).startswith("<super>"):
                assert parsed.op == "pow", text


def test_a_printed_term_reads_back_as_itself():
    rng = Random(6)
    for _ in range(1500):
        tree = random_term(rng, 4)
        tree = (
            Term(
                rng.choice(["sum", "maximum"]),
                (random_term(rng, 1), random_term(rng, 1), tree),
                "x",
            )
            + tree
        )
        assert term(str(tree)) == tree


def test_copies_of_a_term_equal_it():
    original = term("sum(j < n, W(i, j)/2)")
    assert copy.deepcopy(original) == pickle.loads(pickle.dumps(original)) == original


PIECES = [
    *"xy10.e+-*/^(()),<=|⌊⌋√²⁻ⁿ₁ᵢ½⁄δ",
    *["2.5", "1e3", "1e9999", "pi", "**", "<=", "!="],
    *["sqrt(", "max(", "kl(", "sum(j<", " ", "\n", "\x00", "\ud800", "٣", "#", "'"],
]


def test_random_text_is_refused_or_reads_back_as_itself():
    rng, seen = Random(7), Counter()
    for _ in range(20_000):
        text = "".join(rng.choices(PIECES, k=rng.randint(0, 7)))
        try:
            parsed = term(text)
        except KernelError as error:
            assert str(error).isprintable(), text
            seen["refused"] += 1
        else:
            assert term(str(parsed)) == parsed, text
            seen["read"] += 1
    assert min(seen["read"], seen["refused"]) > 500


def test_a_limit_on_an_authors_text_does_not_bind_a_proof():
    text = "for x >= 1: a(x^(2^600)) >= 0"
    with pytest.raises(TooLarge):
        parse_chain(text, None, ["a"])
    assert parse_chain(text, {}, ["a"])[0].is_general
