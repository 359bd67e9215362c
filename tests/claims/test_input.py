"""Claims read the same however they are written, or get a message that names the cause."""

import json
import re
from decimal import Decimal
from fractions import Fraction as F

import pytest
import sympy

import verify
from verify.keys import exact_term, rational
from verify.values import decimal_text, value_of

CLEAN = """\
[[inequality]]
name = "step"
assume = ["0 < delta <= 1/3", "0 < eps <= delta"]
claim = "eps^2/delta <= 1 - 2*delta"
"""


@pytest.mark.parametrize(
    "written",
    [
        "3/200",
        "0.015",
        " 1.5e-2 ",
        "15*10^-3",
        "sqrt(9/40000)",
        "1.5E−2",
        F(3, 200),
        Decimal("0.015"),
        sympy.Rational(3, 200),
    ],
)
def test_a_number_is_exact_however_it_is_written(written):
    assert rational(written) == F(3, 200)


def test_sympy_numbers():
    assert decimal_text(value_of(exact_term(sympy.sqrt(2) * sympy.E))) == "3.84423102816"


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        (0.1, 'write "0.1"'),
        (sympy.Float(0.5), "holds a float"),
        (True, "expected a number"),
        ("0,5", "a decimal takes a point"),
        ("x", "expected a number"),
        (Decimal("NaN"), "expected a number"),
        (10**5000, "limit of 4,000 digits"),
        ("1e99999", "limit of 4,000 digits"),
        ("9^9^9", "limit"),
    ],
    ids=range(9),
)
def test_what_is_no_exact_number(written, cause):
    with pytest.raises(verify.InputError, match=f"constant: .*{cause}"):
        verify.theorem(constant=written)


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        "\n\n# my claims\n" + CLEAN.replace("\n", "  \n\n  "),
        CLEAN.replace("inequality", "Inequality").replace("claim", "CLAIM"),
        CLEAN.replace("[[inequality]]", "[inequality]"),
        CLEAN.replace('"step"', '" step "'),
        CLEAN.replace("delta", "δ")
        .replace("eps", "ε")
        .replace("<=", "≤")
        .replace("^2", "²")
        .replace("-", "−")
        .replace("*", "·"),
        CLEAN.replace(" <= ", "\u00a0<=\u2009"),
    ],
    ids=["bom", "crlf", "blank", "case", "one-table", "spaces", "unicode", "odd-spaces"],
)
def test_a_file_as_people_save_it(cli, tmp_path, saved):
    (tmp_path / "clean.toml").write_text(CLEAN)
    (tmp_path / "saved.toml").write_bytes(saved.encode())
    clean = cli("run", "clean.toml", "--out", "proofs", "--json")
    assert json.loads(clean.out)["verdict"] == "proved"
    assert cli("run", "saved.toml", "--json").out == clean.out
    assert cli("run", "saved.toml", "--out", "proofs", "--frozen").code == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no claims"),
        (b"[notation]\n", "no claims"),
        (b"[[theorm]]\n", "did you mean 'theorem'"),
        (b"theorem = 3\n", r"under \[\[theorem\]\]"),
        (b"[[theorem]]\nconstant = 0,5\n", "line 2"),
        (b"[[theorem]]\nconstant = 1/30\n", "line 2.*quotes"),
        ("[[theorem]]\nroute =\u00a0'sharp'\n".encode(), r"line 2.*route =\\xa0"),
        (b"[[theorem]]\nname = ''\n", "name: it is empty"),
        (b"[[theorem]]\nconstant = inf\n", "constant: expected a number"),
        (b"[[theorem]]\nroute = 'sharp'\nRoute = 'direct'\n", "given twice"),
        (b"[[theorem]]\nname = 'a'\n[[theorem]]\nname = 'A'\n", "would share files"),
        (b"[[theorem]]\nname = 'jao-macros'\n", "kept for the macros file"),
        (b"[[theorem]]\nname = '../up'\n", "cannot name a file"),
        (b"[[inequality]]\n", "claim is missing"),
        (b"[[inequality]]\nclaim = '2x > 0'\n", "column 2.*operator is missing"),
        (b"[[inequality]]\nclaim = '1/2T > 0'\n", r"1/\(2\*T\)"),
        (CLEAN.encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_a_bad_file_gets_one_message_with_its_place(cli, tmp_path, content, cause):
    (tmp_path / "claims.toml").write_bytes(content)
    run = cli("run", "claims.toml")
    assert run.code == 2
    assert re.fullmatch(f"error: claims.toml: .*{cause}.*\n", run.err)


def test_a_missing_file(cli):
    assert cli("run", "none.toml").err == "error: none.toml: No such file or directory\n"


def test_a_file_past_the_limit(cli, tmp_path):
    (tmp_path / "claims.toml").write_text("#" * 5_000_000)
    assert "limit of 4,000,000 characters" in cli("run", "claims.toml").err


def test_unnamed_claims_get_their_own_names(tmp_path):
    (tmp_path / "c.toml").write_text("[[inequality]]\nclaim = '1 < 2'\n" * 2)
    assert [each.name for each in verify.run(tmp_path / "c.toml")] == ["inequality", "inequality-2"]


def test_a_name_as_people_type_it():
    assert verify.inequality("1 < 2", name="step\u00a0one 👨\u200d🔧").name == "step one 👨\u200d🔧"
