"""Results as text, JSON and JUnit XML."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from ..errors import cause_of
from ..result import Result, condition_texts, failed, overall, reading_text, verdict_text
from ..values import Formula, Value, decimal_text, short_exact

JUNIT_MARK = b'<testsuites name="jao-verify"'
_CONDITIONS_IN_A_LINE = 2
_JUNIT_TAGS = {"refuted": "failure", "undecided": "failure", "error": "error"}
# XML 1.0 has no spelling at all for these.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def result_line(result: Result) -> str:
    """A proved claim in one line, without its steps and the regret of each planting."""
    names = [name for name in result.values if not name.startswith("regret[")]
    more = len(conditions := condition_texts(result)) - _CONDITIONS_IN_A_LINE
    parts = [
        f"{result.name} ({result.kind}): {verdict_text(result)}",
        reading_text(result),
        *[f"assumes {each}" for each in conditions[:_CONDITIONS_IN_A_LINE]],
        f"and {more} more (see --verbose)" if more > 0 else "",
        ", ".join(f"{name} = {_brief(result.values[name])}" for name in names),
        *result.message.splitlines(),
        f"cited: {', '.join(result.cited)}" if result.cited else "",
    ]
    return "; ".join(filter(None, parts))


def _brief(value: Value) -> str:
    exact, decimal = short_exact(value), decimal_text(value)
    if exact is not None and len(exact) <= len(decimal):
        return exact
    if (
        isinstance(value, Formula)
        or decimal == "inf"
        or (isinstance(value, Fraction) and Fraction(decimal) == value)
    ):
        return decimal
    return f"about {decimal}" if "e" in decimal else f"{decimal}..."


def results_json(results: Sequence[Result], claims: Sequence[object]) -> str:
    """`claims` has each result `as_json`."""
    return json.dumps({"verdict": overall(results), "claims": claims}, indent=1)


def tally(results: Sequence[Result]) -> str:
    verdicts = [verdict_text(result).replace(",", "") for result in results]
    return ", ".join(f"{verdicts.count(each)} {each}" for each in dict.fromkeys(verdicts))


def junit_xml(results: Sequence[Result], source: str) -> bytes:
    """An undecided claim is a failure, since CI shows a skipped test as a success."""
    from xml.etree.ElementTree import Element, SubElement, indent, tostring

    tags = [_JUNIT_TAGS.get(result.standing) for result in results]
    counts = {"tests": len(tags), "failures": tags.count("failure"), "errors": tags.count("error")}
    root = Element("testsuites", name="jao-verify")
    suite = SubElement(root, "testsuite", {k: str(n) for k, n in counts.items()}, name=source)
    for result, tag in zip(results, tags, strict=True):
        case = SubElement(suite, "testcase", classname=result.kind, name=result.name)
        if tag is not None:
            message = result.message or verdict_text(result)
            problem = SubElement(case, tag, type=result.verdict, message=message)
            # Some viewers show this text and not the message.
            problem.text = result.message if tag == "error" else str(result)
        elif result.hypotheses or result.reading or not result:
            SubElement(case, "system-out").text = str(result)
    indent(root)
    return _NOT_XML.sub("\ufffd", tostring(root, "unicode")).encode()


def print_errors(results: Iterable[Result]) -> None:
    for result in results:
        if result.verdict == "error":
            print(f"error: {result.message}", file=sys.stderr)


def print_results(
    results: Iterable[Result],
    as_json: bool,
    brief: bool = False,
    record: Callable[[Result], None] = lambda _: None,
) -> list[Result]:
    """Text is printed as each result arrives."""

    def shown(result: Result) -> object:
        if as_json:
            return result.as_json()
        if result.verdict == "error":
            return str(replace(result, message=""))  # which goes to standard error
        return result_line(result) if brief and result.standing == "proved" else str(result)

    seen, parts = [], []
    for result in results:
        try:
            parts.append(shown(result))
        except Exception as error:  # digits are worked out only now
            result = failed(result.name, result.kind, cause_of(error))
            parts.append(shown(result))
        seen.append(result)
        record(result)
        if not as_json:
            print(parts[-1], flush=True)
        print_errors([result])
    if as_json:
        print(results_json(seen, parts))
    elif brief or len(seen) > 1:
        print(tally(seen))
    return seen
