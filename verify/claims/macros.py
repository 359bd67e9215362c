"""The files that a paper shares between its certificates: the constants, and the sources."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from ..kernel.errors import KernelError
from ..kernel.parser import parse_name, parse_term
from ..kernel.terms import Term
from ..render.boxes import INLINE, Level
from ..render.formula import Typesetter
from ..render.labels import claim_key
from ..render.model_words import BIBLIOGRAPHY_ENTRIES
from ..result import Result
from ..values import Value, decimal_text, exact_text, short_exact
from .evidence import CertificateEvidence

_THEOREM_NUMBERS = ("constant", "kappa", "min_arms", "max_delta", "min_ratio")
# Words that can be typed as they are in an argument. None is the key of another name.
_TYPABLE = re.compile(r"[^\s%#\\{}+^]+( [^\s%#\\{}+^]+)*")
_DECIMAL = re.compile(r"-?[\d.]{1,40}(e[-+]\d{1,3}|e[-+][1-3]\d{3})?")
_LONGEST_EXACT = 200
_ACCESSORS = r"""% \jaovalue{CLAIM}{KEY} is a certified number, exactly.
% \jaoconstant{CLAIM} is short for \jaovalue{CLAIM}{constant}.
\providecommand\jaovalue[2]{%
  \ifcsname jao/\detokenize{#1/#2}\endcsname
    \csname jao/\detokenize{#1/#2}\expandafter\endcsname
  \else
    \PackageError{jao-verify}{No proved claim `\detokenize{#1}' has a value `\detokenize{#2}'}%
      {The values are listed in jao-macros.tex.}%
  \fi}
\providecommand\jaoconstant[1]{\jaovalue{#1}{constant}}
\providecommand\jaodefine[3]{%
  \expandafter\gdef\csname jao/\detokenize{#1/#2}\endcsname{\ensuremath{#3}}}
"""


def macros(results: Iterable[Result], kept: Mapping[str, Sequence[str]] = {}) -> str:
    """`kept` has the definitions of other claims, by name."""
    by_name = {**kept, **{result.name: definitions(result) for result in results if result}}
    return _ACCESSORS + "".join(f"{line}\n" for name in sorted(by_name) for line in by_name[name])


def definitions(result: Result) -> list[str]:
    """Nothing is rounded: a value that is too long to print exactly gets no macro."""
    if isinstance(result.evidence, CertificateEvidence):
        return _lines(result.name, _certified(result.evidence.checked.certificate.claim))
    exact = ((key, _exact(value)) for key, value in result.values.items())
    # A planting's key holds the user's names, which TeX might not take as text.
    typable = ((key, text) for key, text in exact if text and _TYPABLE.fullmatch(key))
    return _lines(result.name, ((key, parse_term(text)) for key, text in typable))


def definitions_in(text: str) -> list[str]:
    return re.findall(r"(?m)^\\jaodefine.*", text)


def supported_by(name: str, stored_json: str) -> set[str]:
    """Every definition that agrees with a stored certificate or table. Other text supports none.

    `--frozen` compares these as text, so a release must not respell a number in them.
    """
    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError, KernelError):
        stored = json.loads(stored_json)
        numbers = _tabulated(stored) if "values" in stored else _certified(stored["claim"])
        return set(_lines(name, numbers))
    return set()


def _lines(name: str, numbers: Iterable[tuple[str, Term]]) -> list[str]:
    typesetter = Typesetter({}, {}, paged=False)
    spellings = [claim_key(name), name] if _TYPABLE.fullmatch(name) else [claim_key(name)]
    lines = []
    for key, term in numbers:
        # It may stand before a factor, as in c \sqrt{T}.
        latex = typesetter.box(term, INLINE._replace(followed=True), Level.SIGNED).latex
        lines += [f"\\jaodefine{{{each}}}{{{key}}}{{{latex}}}" for each in dict.fromkeys(spellings)]
    return lines


def _certified(claim: Mapping[str, object]) -> Iterator[tuple[str, Term]]:
    """Spelled as in the statement that was checked."""
    yield from ((key, parse_term(str(claim[key]))) for key in _THEOREM_NUMBERS if key in claim)
    for direction in claim.keys() & {"maximize", "minimize"}:
        yield parse_name(str(claim[direction])), parse_term(str(claim["value"]))


def _tabulated(table: Mapping[str, Any]) -> Iterator[tuple[str, Term]]:
    regrets = {f"regret[{pair}]": entry for pair, entry in table["regrets"].items()}
    for key, entry in {**table["values"], **regrets}.items():
        decimal, exact = entry["decimal"], entry.get("exact")
        if _DECIMAL.fullmatch(decimal) and exact in (None, exact_text(Fraction(decimal))):
            yield key, parse_term(decimal)
        if exact and len(exact) <= _LONGEST_EXACT:
            yield key, parse_term(exact)


def _exact(value: Value) -> str | None:
    if (text := short_exact(value)) or not isinstance(value, Fraction):
        return text
    decimal = decimal_text(value)
    return decimal if _DECIMAL.fullmatch(decimal) and Fraction(decimal) == value else None


def bibliography() -> str:
    entries = [(key, *entry.split("\n", 1)) for key, entry in BIBLIOGRAPHY_ENTRIES.items()]
    return "\n".join(f"@{kind}{{{key},\n{fields}\n}}\n" for key, kind, fields in entries)
