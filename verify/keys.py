"""The keys of a claim. One definition serves the command line, a claims file and Python.

A reader takes a value from any of the three, and raises `InputError` with the cause alone: its
caller adds the place.
"""

import re
from collections.abc import Callable, Collection
from decimal import Decimal
from fractions import Fraction
from numbers import Rational
from pathlib import Path
from typing import Any, NamedTuple

from .errors import InputError
from .kernel.algebra import Algebra, bit_size
from .kernel.errors import KernelError
from .kernel.limits import MAX_LITERAL_DIGITS, Budget
from .kernel.parser import parse_term
from .kernel.terms import Term, number
from .values import bounds, value_of

_TOML_HINT = 'a fraction or a formula goes in straight quotes ("1/3"), and a decimal takes a point'


class Key(NamedTuple):
    name: str
    help: str
    read: Callable[[Any], Any]
    default: object = None  # as a user would write it
    required: bool = False
    many: bool = False  # its flag may be repeated
    switch: bool = False  # its flag takes no value
    positional: bool = False


class at:
    """Put a place in front of what goes wrong inside."""

    def __init__(self, place: object) -> None:
        self.place = place

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: object, __: object) -> None:
        if error is not None and isinstance(error, InputError | KernelError):
            raise InputError(f"{self.place}: {error}") from None


def unknown(what: str, word: str, known: Collection[str]) -> InputError:
    from difflib import get_close_matches

    nearest = get_close_matches(word, known, n=1, cutoff=0.5)
    hint = f"did you mean {nearest[0]!r}?" if nearest else f"expected one of {', '.join(known)}"
    return InputError(f"unknown {what} {word!r}; {hint}")


def key_spelling(word: str) -> str:
    """`Min-Arms` and `min_arms` are one key."""
    return word.strip().lower().replace("-", "_").replace(" ", "_")


def read_file(path: Path, limit: int) -> str:
    """The text of a UTF-8 file of at most `limit` characters."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: byte {error.start} is not UTF-8; save it as UTF-8") from None
    if len(content) > limit:
        raise InputError(f"{path}: longer than the limit of {limit:,} characters")
    return content


def read_toml(path: Path, limit: int) -> dict[str, Any]:
    """Decimals stay exact."""
    import tomllib

    content = read_file(path, limit)
    try:
        return tomllib.loads(content, parse_float=Decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        # The line is shown escaped, since the cause may be a character that looks like another.
        place = re.search(r"at line (\d+)", str(error))
        line = content.split("\n")[int(place[1]) - 1][:100] if place else ""
        shown = f" in {line!a}" * bool(line)
        raise InputError(f"{path}: not valid TOML: {error}{shown}; {_TOML_HINT}") from None


def exact_term(value: object) -> Term:
    """A number, as a defined term without variables."""
    if isinstance(value, float):
        raise InputError(f'the float {value} is not exact; write "{value}" or Fraction("{value}")')
    if isinstance(value, Rational) and not isinstance(value, bool):
        fraction = Fraction(int(value.numerator), int(value.denominator))
        if bit_size(fraction) > 3 * MAX_LITERAL_DIGITS:
            raise InputError(f"a number has more than the limit of {MAX_LITERAL_DIGITS:,} digits")
        return number(fraction)
    if type(value).__module__.startswith("sympy."):
        value = _sympy_text(value)
    if not isinstance(value, str | Decimal):
        raise InputError(f"expected a number, not {value!r}")
    term = parse_term(str(value))
    if term.variables:
        raise InputError(f"expected a number, not {str(value)!r}")
    bounds(term)
    return term


def _sympy_text(value: Any) -> str:
    import sympy

    if value.has(sympy.Float):
        raise InputError(f'{value} holds a float, which is not exact; write "{value}"')
    return str(value.subs(sympy.E, sympy.Symbol("exp(1)")))


def rational(value: object) -> Fraction:
    if isinstance(exact := value_of(exact_term(value)), Fraction):
        return exact
    # Only the algebra of version 1 multiplies out a power as long as 10^2000.
    if (expanded := Algebra(Budget(), version=1).constant(exact.term)) is None:
        raise InputError(f"expected a rational number, not {exact}")
    return expanded


def positive_term(value: object) -> Term:
    if bounds(term := exact_term(value))[0] <= 0:
        raise InputError(f"expected a positive number, not {term}")
    return term


def integer(least: int) -> Callable[[object], int]:
    def read(value: object) -> int:
        if (exact := rational(value)).denominator != 1 or exact < least:
            raise InputError(f"expected an integer of at least {least}, not {exact_term(value)}")
        return exact.numerator

    return read


def text(value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"expected text in quotes, not {value!r}")
    return value.strip()


def texts(value: object) -> list[str]:
    """A list, or one item alone."""
    return list(map(text, value)) if isinstance(value, (list, tuple)) else [text(value)]


def choice(*choices: str) -> Callable[[object], str]:
    def read(value: object) -> str:
        if (word := text(value).lower()) not in choices:
            raise unknown("value", word, choices)
        return word

    return read


def boolean(value: object) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"expected true or false, not {value!r}")
    return value
