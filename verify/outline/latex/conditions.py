"""Parts a statement into its relations, and the ranges and conditions that stand beside them."""

import re
from collections.abc import Callable

from .shapes import is_name, starts_name
from .symbols import BINDING, JOINING, LOGARITHMS, VERBS
from .tokens import CLOSERS, Tokens, has, not_read, outermost, split, token

FOR, FOR_ALL, IF = r"\for", r"\forall", r"\if"
CONDITIONS = frozenset([FOR_ALL, FOR, IF])


def subjects_of(written: Tokens) -> list[Tokens]:
    """The names that a range is about."""
    parts = split(written, VERBS)[0]
    return split(parts[1] if len(parts) == 3 else parts[0], [","])[0]


def _bounded(clause: Tokens) -> list[Tokens]:
    r"""Like `subjects_of`, but |x| \le 1 is about x."""
    return [each[1:-1] if each[:1] == each[-1:] == ["|"] else each for each in subjects_of(clause)]


def without_conditions(tokens: Tokens) -> tuple[Tokens, list[Tokens], Tokens]:
    r"""The body, each condition or range, and the \forall or \if before each."""
    halves, arrows = split(tokens, [r"\implies"])
    if arrows:
        if arrows[1:] or not all(halves) or any(has(each, CONDITIONS) for each in halves):
            raise not_read(arrows[:1], "is read only between two relations, once in a formula")
        if not has(halves[0], VERBS):
            raise not_read(halves[0], "is no relation")
        return halves[1], halves[:1], arrows
    parts, marks = split(tokens, CONDITIONS)
    body, *ranges = parts
    if marks and not body:
        halves = split(ranges[-1], [":"])[0]
        clauses = halves if len(halves) == 2 else clauses_of(ranges[-1])
        if len(clauses) == 1 and (gaps := spaces_in(ranges[-1])):
            clauses = [ranges[-1][: gaps[0]], ranges[-1][gaps[0] :]]
        if len(clauses) != 2:
            raise not_read(tokens, "needs a colon to show where its range ends")
        ranges[-1], body = clauses
    trimmed = [
        part[:-1] if part[-1:] in ([","], [";"], [":"]) else part for part in [body, *ranges]
    ]
    if not all(trimmed):
        raise not_read(tokens, "lacks a formula or a range")
    if parts[0]:
        _refuse_second_statement(trimmed[0], trimmed[1:], marks)
    return trimmed[0], trimmed[1:], marks


def _refuse_second_statement(body: Tokens, ranges: list[Tokens], marks: Tokens) -> None:
    """In "A if x > 0, B if x < 0", B is no condition of A."""
    earlier = [*body]
    for written, mark in zip(ranges, marks, strict=True):
        is_last = written is ranges[-1]
        first, *others = clauses_of(written)
        is_conjunction = mark == IF and not has(written, [",", "="])
        earlier += first
        for clause in others:
            is_range = has(clause, [r"\in"]) or r"\dots" in clause or not has(clause, VERBS)
            is_bound = _bounds_names(clause, body, earlier, may_be_side=is_last)
            if not (is_range or is_bound or (is_conjunction and is_last)):
                raise not_read(clause, "may be one more condition, or a statement of its own")
            earlier += clause


def _bounds_names(clause: Tokens, body: Tokens, earlier: Tokens, may_be_side: bool) -> bool:
    """Whether it is about earlier names. After a < b, the relation b < c is more of the same."""
    subjects, sides = _bounded(clause), split(body, VERBS)[0]
    listed = {each for subject in subjects for each in subject}
    is_numeric = not any(map(starts_name, {*clause} - listed))
    return all(
        is_name(each)
        and _stands_in(each, earlier)
        and (each not in sides or (may_be_side and is_numeric))
        for each in subjects
    )


def _stands_in(name: Tokens, tokens: Tokens) -> bool:
    return any(tokens[start : start + len(name)] == name for start in range(len(tokens)))


def spaces_in(tokens: Tokens) -> list[int]:
    r"""Where a wide space, such as \;\;, stands between the end of a term and the start of one."""
    spaced = [n for n, each in outermost(tokens) if each.is_apart and each not in JOINING | CLOSERS]
    return [
        n
        for n in spaced
        if n and tokens[n - 1] not in (*JOINING, ",") and not ends_in_operator(tokens[:n])
    ]


def ends_in_operator(tokens: Tokens) -> bool:
    r"""Like \log or \max_{a}, whose operand is still to come."""
    outer = "\0".join(each for _, each in outermost(tokens))
    last = re.sub(r"(\0[_^]\0\{\0\}){1,2}$", "", outer).rpartition("\0")[2]
    return last in BINDING | LOGARITHMS or last == r"\mathbb{E}"


def clauses_of(tokens: Tokens) -> list[Tokens]:
    """Commas part relations, but not the list in x, y > 0 or in k = 1, \\dots, n."""
    parts, marks = split(tokens, [",", ";"])
    clauses = [parts[0]]
    for mark, part in zip(marks, parts[1:], strict=True):
        last = clauses[-1]
        if mark.is_tight and r"\dots" not in tokens and (has(part, VERBS) or not has(last, VERBS)):
            raise not_read([*last[-1:], mark, *part[:1]], "may be one number, or part two")
        is_list = not has(last, VERBS) or (not has(part, VERBS) and r"\dots" in tokens)
        if mark == "," and is_list:
            last += [mark, *part]
        elif part:
            clauses.append(part)
    return clauses


def with_for(tokens: Tokens, is_ranged: Callable[[Tokens, Tokens], bool]) -> Tokens:
    r"""Reads x_t \le 1, \quad t \ge 0 as if it had the word for, where t `is_ranged`."""
    if has(tokens, [*CONDITIONS, r"\implies", ";"]):
        return tokens
    first, *others = clauses_of(tokens)

    def is_range(clause: Tokens) -> bool:
        is_definition = has(clause, ["="]) and r"\dots" not in clause
        return (
            has(clause, VERBS)
            and not is_definition
            and _bounds_names(clause, first, first, may_be_side=True)
            and all(is_ranged(each, first) for each in _bounded(clause))
        )

    if not (others and all(map(is_range, others))):
        return tokens
    return [*first, token(FOR, others[0][0].place), *tokens[len(first) + 1 :]]
