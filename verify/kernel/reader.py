"""Turns the JSON text of a certificate into records. It judges form, never truth."""

import json
import re
from collections.abc import Hashable, Mapping
from typing import Any

from .errors import Malformed, TooLarge, located
from .fields import one_of, record, strings, typed
from .goal import build_goal, theory_of
from .limits import MAX_BLOCK_DEPTH, MAX_CERTIFICATE_CHARACTERS, MAX_CERTIFICATE_OPERATORS
from .parser import parse_chain, parse_name, parse_sequence_name, parse_statement, parse_term
from .records import (
    BLOCK_FIELDS,
    FORMAT,
    RULES,
    VERSION,
    Block,
    Certificate,
    Line,
    Product,
    Range,
    Root,
    Step,
    Summation,
    defaults,
)
from .terms import ONE, ZERO, Relation, Term, function
from .tokens import literal

_LABEL = re.compile(r"[A-Za-z0-9][A-Za-z0-9-]{0,39}")
# Each part of a term needs one of these beside it, so their number bounds the cost of parsing.
_OPERATOR = re.compile(r'[^\w\s.":{}\[\]]', re.ASCII)


def read_certificate(text: str, memory: dict[Hashable, Any] | None = None) -> Certificate:
    if len(text) > MAX_CERTIFICATE_CHARACTERS:
        raise TooLarge(
            f"the certificate is longer than the limit of {MAX_CERTIFICATE_CHARACTERS:,} characters"
        )
    if (
        len(text) > MAX_CERTIFICATE_OPERATORS
        and len(_OPERATOR.findall(text)) > MAX_CERTIFICATE_OPERATORS
    ):
        raise TooLarge(
            f"the certificate has more than the limit of {MAX_CERTIFICATE_OPERATORS:,} operators, "
            "brackets and commas"
        )
    data = typed(_decode(text), dict, "a certificate")
    if data.get("format") != FORMAT:
        raise Malformed(f"not a certificate: its format is not {FORMAT!r}")
    if not 1 <= (version := typed(data.get("version"), int, "version")) <= VERSION:
        raise Malformed(f"this checker reads versions 1 to {VERSION}, not {version}")
    data.setdefault("roots", [])
    keys = ["format", "version", "claim", "example", "roots", "steps"]
    outline = record(data, "the certificate", keys, ["outline"]).get("outline")
    goal, theory = build_goal(data["claim"]), theory_of(data["claim"])
    reader = _Reader(theory.symbols, version)
    example = reader.assignment(data["example"], "example")
    roots = tuple(map(reader.root, typed(data["roots"], list, "roots")))
    steps = []
    for value in typed(data["steps"], list, "steps"):
        if memory is None:
            steps.append(reader.step(value))
        elif (key := (version, id(theory), repr(value))) in memory:
            steps.append(memory[key])
        else:
            steps.append(memory.setdefault(key, reader.step(value)))
    return Certificate(data["claim"], goal, example, tuple(steps), version, roots, theory, outline)


def _decode(text: str) -> object:
    try:
        return _DECODER.decode(text)
    except ValueError as error:
        raise Malformed(f"not JSON: {error}") from None
    except RecursionError:
        raise TooLarge("the JSON is nested deeper than the limit on blocks allows") from None


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise Malformed("an object repeats a key")
    return found


_DECODER = json.JSONDecoder(object_pairs_hook=_unique_keys, parse_int=lambda n: int(literal(n)))


def _label(value: object, what: str) -> str:
    label = typed(typed(value, dict, what).get("label"), str, f"the label of {what}")
    if not _LABEL.fullmatch(label):
        raise Malformed(f"the label {label[:50]!r} must be 1 to 40 letters, digits and hyphens")
    return label


class _Reader:
    def __init__(self, symbols: Mapping[str, int], version: int) -> None:
        self.symbols, self.version = symbols, version
        self.sequences: frozenset[str] = frozenset()  # or each parse would build this set again
        self.labels: set[str] = set()

    def root(self, value: object) -> Root:
        data = record(value, "a root", Root._fields)
        low, high = self.term(data["low"], "low"), self.term(data["high"], "high")
        return Root(
            typed(data["name"], str, "name"), low, high, typed(data["solves"], int, "solves")
        )

    def step(self, value: object) -> Step:
        label = _label(value, "a step")
        with located(step=label):
            data = record(
                value, "the step", ["label", "integers", "assume", "claims", "proof"], ["sequences"]
            )
            names = strings(data.get("sequences", []), "sequences")
            names = [parse_sequence_name(name, self.symbols) for name in names]
            self.sequences = frozenset(names)
            texts = [strings(data[key], key) for key in ("integers", "assume", "claims")]
            statement = parse_statement(texts[0], texts[1], texts[2], self.symbols, self.sequences)
            if not statement.claims or len(statement.integers) != len(texts[0]):
                raise Malformed("a step needs a claim, and each of its integers must occur in it")
            if sorted(names) != sorted(statement.sequences):
                raise Malformed("each sequence of a step must be listed once, and occur in it")
            self.labels = set()
            return Step(label, statement, self.block(data["proof"], "proof", 0))

    def block(self, value: object, what: str, depth: int) -> Block:
        if depth > MAX_BLOCK_DEPTH:
            raise TooLarge(f"blocks are nested deeper than the limit of {MAX_BLOCK_DEPTH}")
        return tuple([self.line(item, depth) for item in typed(value, list, what)])

    def line(self, value: Any, depth: int) -> Line:
        label = _label(value, "a line")
        with located(line=label):
            if label in self.labels:
                raise Malformed("two lines of the step have this label")
            self.labels.add(label)
            rule: Any = RULES[one_of(value.get("rule"), RULES, "rule")]
            if rule is Summation and self.version == 1:
                record(value, "the line", ["label", "claim", "rule", "fresh", "limit", "each"])
                end = Term("add", (self.term(value.pop("limit"), "limit"), -ONE))
                value |= {"start": str(ZERO), "end": str(end)}
            fields = {**(optional := defaults(rule))}
            given = [key for key in rule._fields if key in value or key not in optional]
            record(value, "the line", ["label", "claim", "rule", *given])
            for key in given:
                fields[key] = self.field(key, value[key], depth)
            return Line(label, self.relation(value["claim"], "claim"), rule(**fields))

    def field(self, key: str, value: object, depth: int) -> object:
        match key:
            case _ if key in BLOCK_FIELDS:
                return self.block(value, key, depth + 1)
            case "part" | "bits":
                return typed(value, int, key)
            case "name" | "of":
                return typed(value, str, key)
            case "by":
                return tuple(strings(value, key))
            case "on" | "fresh":
                return self.variable(typed(value, str, key))
            case "slope":
                return one_of(value, ("<", "<=", "=", ">=", ">"), key)
            case "split":
                if (split := self.relation(value, key)).is_general:
                    raise Malformed("a split cannot start with for")
                return split
            case "indices":
                return tuple([self.term(text, key) for text in strings(value, key)])
            case "at":
                return self.assignment(value, key)
            case "products":
                rows = [strings(row, "a product") for row in typed(value, list, key)]
                if not all(rows):
                    raise Malformed("a product must start with its multiplier")
                return tuple(Product(self.term(row[0], key), tuple(row[1:])) for row in rows)
            case "box":
                rows = [strings(row, "a range") for row in typed(value, list, key)]
                if any(len(row) != len(Range._fields) for row in rows):
                    raise Malformed("a range is a term, its lower bound and its upper bound")
                return tuple(Range(*(self.term(text, key) for text in row)) for row in rows)
        return self.term(value, key)

    def term(self, value: object, what: str) -> Term:
        return parse_term(typed(value, str, what), self.symbols, self.sequences)

    def relation(self, value: object, what: str) -> Relation:
        first, *rest = parse_chain(typed(value, str, what), self.symbols, self.sequences)
        if rest:
            raise Malformed(f"{what} must be one relation, not a chain")
        return first

    def variable(self, text: str) -> str:
        if (name := parse_name(text)) in self.sequences:
            raise Malformed(f"{name} is a sequence, not the name of a variable")
        return name

    def assignment(self, value: object, what: str) -> dict[str, Term]:
        """The key of a sequence names its arguments too: a(i, t)."""
        values = {}
        for key, text in typed(value, dict, what).items():
            name, bracket, _ = key.partition("(")
            arguments = self.arguments(key, name) if bracket else []
            if name in values or arguments is None:
                raise Malformed(f"{key!r} must give a sequence once, with distinct arguments")
            values[name] = function(arguments, self.term(text, what))
        return values

    def arguments(self, key: str, name: str) -> list[str] | None:
        head = parse_term(key, None, [name])
        names = [self.variable(str(arg)) for arg in head.args]
        return names if head.op == "sequence" and len(set(names)) == len(names) else None
