"""Rewrites the tables of a claims file, so that all their formulas are in the plain grammar."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

from ...errors import InputError
from ...kernel.errors import KernelError
from ...kernel.parser import parse_chain, parse_statement
from ...kernel.tokens import tokenize
from ...keys import at, key_spelling, text, texts
from ..origin import Origin, is_latex
from .doubts import connected, doubt_of
from .factors import Factor
from .formulas import Formula, read_formula
from .layout import sentences
from .mentions import Mentions
from .names import Names, plain_name
from .notation import notation
from .opaque import known_ranges, limits
from .paper import Paper
from .scalars import refuse_other_kinds
from .sightings import Sighting, by_letter
from .sources import Sources, Written
from .terms import read_term
from .tokens import not_read

Table = dict[str, object]
_FORMULAS = ("assume", "claim", "steps")


class _Slot(NamedTuple):
    """One formula of a table."""

    table: int
    key: str
    role: str
    where: str
    text: str
    written: Written | None


class TableReader:
    """Made from the context and the facts of a file, whose names hold in each of its claims."""

    def __init__(self, paper: Paper | None, context: Table, facts: Sequence[Table]) -> None:
        self.paper, self.names = paper, Names()
        places = ["context", *[f"fact {each.get('name', n)!r}" for n, each in enumerate(facts, 1)]]
        tables = [*map(_respelled, [context, *facts])]
        with at("context"):
            self.replacements = _replacements(tables[0])
        self.slots: list[_Slot] = []
        for position, (place, table) in enumerate(zip(places, tables, strict=True)):
            with at(place):
                if "paper" in table:
                    raise InputError("paper goes at the top of the file, before any table")
                sources = Sources(paper, self.replacements | _replacements(table))
                _declare(table, self.names, sources)
                self.slots += _slots(table, sources, position, f"{place}: ", "other")
        self.formulas = _read(self.slots, self.names)
        self._mentions = cache(Mentions)
        self._refuse_other_kinds([], [], self.names, paper)
        for position, table in enumerate(tables):
            _write(table, position, self.slots, self.formulas)
        _add(tables[0], "sequences", self.names.found_sequences())
        _add(tables[0], "integers", self.names.size_names())
        self.context, *self.facts = tables
        sequences = self.names.all_sequences()
        with suppress(KernelError):  # which the plain grammar reports
            plain = [each.text for each in self.formulas if each.text]
            self.names.fixed |= parse_statement([], plain, [], None, sequences).variables

    def claim(
        self, written: Mapping[str, object], paper: Paper | None = None
    ) -> tuple[Table, Origin]:
        table, names = _respelled(written), self.names.copy()
        sources = Sources(paper or self.paper, self.replacements | _replacements(table))
        _declare(table, names, sources)
        slots = _slots(table, sources, 0, "", "claim")
        formulas = _read(slots, names)
        if is_latex(target := table.get("solve")):
            with at("solve"), _bounded():
                table["solve"] = _target(text(target), sources, names)
        self._refuse_other_reading(names)
        self._refuse_other_kinds(slots, formulas, names, sources.paper)
        _write(table, 0, slots, formulas)
        _add(
            table, "sequences", sorted({*names.found_sequences()} - {*self.names.found_sequences()})
        )
        _add(table, "integers", sorted({*names.size_names()} - {*self.names.size_names()}))
        _refuse_loose_index(table, slots, formulas, names.all_sequences())
        plain = [t for each in [*formulas, *self.formulas] for t in (each.text, *each.conditions)]
        used = {*re.findall(r"\w+", " ".join(plain))}
        keys = {name: key for name, key in names.keys.items() if name in used or "solve" in table}
        _add(table, "assume", known := known_ranges(keys, names))
        sources_read = [slot.written for slot in [*self.slots, *slots] if slot.written]
        symbols = notation(keys, names, [s.tokens for each in sources_read for s in each.sentences])
        own = list(zip(slots, formulas, strict=True))
        places = [place for slot, each in own if slot.key == "claim" for place in each.places]
        premises = _premises([*self.slots, *slots], [*self.formulas, *formulas], names)
        shared = [each.text for each in self.formulas]
        given = [each.text for slot, each in own if slot.key == "assume"]
        given += [condition for each in formulas for condition in each.conditions]
        whole = " ".join([*given, *[each.text for each in formulas], str(table.get("solve", ""))])
        near = connected(keys, whole, [*shared, *known])
        return table, Origin(
            notation=symbols,
            places=tuple(places),
            doubt=doubt_of(near, names, [*given, *shared]),
            reading=_reading(own, known),
            premises=premises,
            limits=limits(keys),
            has_sets=not keys.keys().isdisjoint(names.size_names()),
        )

    def _refuse_other_kinds(
        self, slots: list[_Slot], formulas: list[Formula], names: Names, paper: Paper | None
    ) -> None:
        def in_paper(written: Written, paper: Paper | None, name: Factor) -> Sighting | None:
            if paper is None or written.position is None:
                return None
            return self._mentions(paper).nearest(name, written.position)

        read = [
            (slot, formula, source)
            for source, *pair in ((self.paper, self.slots, self.formulas), (paper, slots, formulas))
            for slot, formula in zip(*pair, strict=True)
        ]
        with _bounded():
            seen = by_letter(
                e for slot, _, _ in read if slot.written for e in slot.written.sightings
            )
        texts = [text for _, formula, _ in read for text in (formula.text, *formula.conditions)]
        for slot, formula, source in read:
            if slot.written:
                with at(f"{slot.where}{slot.key}"):
                    search = partial(in_paper, slot.written, source)
                    refuse_other_kinds(formula.uses, seen, search, texts, names)

    def _refuse_other_reading(self, names: Names) -> None:
        """What one claim says of a name must not change a formula that all claims share."""
        said = ("sequences", "numbers", "functions", "patterns")
        if any(getattr(names, each) != getattr(self.names, each) for each in said):
            for slot, formula in zip(self.slots, self.formulas, strict=True):
                if _formula(slot, names).text != formula.text:
                    raise InputError(
                        f"{slot.where}{slot.key}: this claim reads a name of {slot.text:.80} in "
                        "another way; declare its sequences, numbers and functions under [context]"
                    )


def _respelled(table: Mapping[str, object]) -> Table:
    found = {key_spelling(key): value for key, value in table.items() if value is not None}
    if len(found) < sum(value is not None for value in table.values()):
        raise InputError("a key is given twice, in two spellings")
    return found


def _replacements(table: Table) -> dict[str, str]:
    with at("read"):
        if not isinstance(pairs := table.pop("read", {}), Mapping):
            raise InputError(r"expected a table, such as { '\log 2T' = '\log(2T)' }")
        return {text(old): text(new) for old, new in pairs.items()}


@contextmanager
def _bounded() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise InputError("the formula is nested too deeply") from None


def _declare(table: Table, names: Names, sources: Sources) -> None:
    """A name in a list may be written in LaTeX too."""

    def plain(written: str) -> list[str]:
        if not re.search(r"[\\${^']", written):
            return [name for each in written.split(",") for name in _words(each)[:1] or [each]]
        if not (tokens := sources.tokens(written)):
            raise InputError(f"{written} is no name")
        return [plain_name(tokens)]

    for key in ("integers", "sequences", "numbers", "functions", "maximize", "minimize"):
        if key in table:
            with at(key), _bounded():
                found = [name for each in texts(table[key]) for name in plain(each)]
            if re.search(r"[\\${^']", "".join(texts(table[key]))):
                table[key] = ", ".join(found) if key.endswith("imize") else found
            getattr(names, key, names.bare).update(found)
    names.bare |= names.integers
    names.numbers |= names.integers & {"e", "d"}
    for key in ("numbers", "functions", "paper"):
        table.pop(key, None)


def _words(plain: str) -> list[str]:
    """The names that stand for numbers in a formula of the plain grammar."""
    with suppress(KernelError):
        return [a.text for a, b in pairwise(tokenize(plain)) if a.kind == "name" and b.text != "("]
    return []


def _slots(table: Table, sources: Sources, position: int, where: str, role: str) -> list[_Slot]:
    if "label" in table:
        if "claim" in table or "solve" in table:
            raise InputError("give label or claim, not both")
        with at("label"):
            table["claim"] = rf"\ref{{{text(table.pop('label'))}}}"
    slots = []
    for key in _FORMULAS:
        with at(key), _bounded():
            for each in texts(table.get(key, [])):
                written = sources.written(each) if is_latex(each) else None
                own = {"claim": role, "assume": "assume", "steps": "other"}[key]
                slots.append(_Slot(position, key, own, where, each, written))
    return slots


def _formula(slot: _Slot, names: Names) -> Formula:
    if slot.written is None:
        names.bare.update(_words(slot.text))
        return Formula(slot.text, [], [], [], [])
    with at(f"{slot.where}{slot.key}"), _bounded():
        if not slot.written.sentences:
            raise InputError("the formula is empty")
        return read_formula(slot.written.sentences, names, slot.role, slot.written.is_spaced)


def _read(slots: list[_Slot], names: Names) -> list[Formula]:
    if any(slot.written and slot.written.has_forall for slot in slots):
        _survey(slots, scout := names.copy())
        names.sizes = scout.sizes  # \forall i may be about the range of a later \sum_i
    _survey(slots, names)
    formulas = [_formula(slot, names) for slot in slots]
    for letter, written in names.ranged.items():
        if letter in names.free or plain_name([letter]) in names.bare:
            cause = rf"may be about the {letter} of the other formulas, or a range for \forall"
            raise not_read(written, cause)
    return formulas


def _survey(slots: list[_Slot], names: Names) -> None:
    names.surveying = True
    for is_given in (True, False):
        for slot in slots:
            if (slot.key == "assume") == is_given:
                with suppress(InputError):  # the second pass reports it
                    plain = _formula(slot, names).text
                    names.assumed += [plain] if slot.role == "assume" or slot.where else []
        names.given |= names.bare if is_given else set()
    names.surveying = False


def _target(written: str, sources: Sources, names: Names) -> str:
    found = sentences(sources.tokens(written))
    if len(found) != 1:
        raise InputError("expected one term")
    return str(read_term(found[0].tokens, names, {}))


def _write(table: Table, position: int, slots: list[_Slot], formulas: list[Formula]) -> None:
    own = [(slot, f) for slot, f in zip(slots, formulas, strict=True) if slot.table == position]
    for key in _FORMULAS:
        if any(slot.written and slot.key == key for slot, _ in own):
            plain = [formula.text for slot, formula in own if slot.key == key and formula.text]
            table[key] = plain[0] if isinstance(table[key], str) and plain else plain
    _add(table, "assume", [each for _, formula in own for each in formula.conditions])
    _add(table, "integers", [each for _, formula in own for each in formula.integers])


def _add(table: Table, key: str, more: Sequence[str]) -> None:
    if more:
        table[key] = list(dict.fromkeys([*texts(table.get(key, [])), *more]))


def _reading(own: list[tuple[_Slot, Formula]], known: list[str]) -> str:
    """With all that the reader adds to the hypotheses."""
    if not (known or any(slot.written for slot, _ in own)):
        return ""
    given = [each.text for slot, each in own if slot.written and slot.key == "assume" and each.text]
    given += [condition for _, each in own for condition in each.conditions] + known
    claim = " and ".join(each.text for slot, each in own if slot.key == "claim")
    return f"{claim}, if {', '.join(given)}" if claim and given else claim


def _premises(slots: list[_Slot], formulas: list[Formula], names: Names) -> dict[str, str]:
    found: dict[str, str] = {}
    for slot, formula in zip(slots, formulas, strict=True):
        if slot.role != "claim" and any(formula.places):
            with suppress(KernelError):  # which the plain grammar reports
                links = parse_chain(formula.text, None, names.all_sequences())
                found.update(zip(map(str, links), formula.places, strict=False))
    return found


def _refuse_loose_index(
    table: Table, slots: list[_Slot], formulas: list[Formula], sequences: list[str]
) -> None:
    r"""Beside \sum_t x_t, the hypothesis x_t \ge 0 is meant for every t, but says so of one."""
    with suppress(KernelError):  # which the plain grammar reports
        links = parse_chain(text(table.get("claim", "0 = 0")), None, sequences)
        indices = {*re.findall(r"\((\w+) = ", str(table.get("claim")))}
        indices -= {name for link in links for name in link.variables}
        for slot, formula in zip(slots, formulas, strict=True):
            is_given = slot.written and slot.key == "assume"
            for each in filter(None, [formula.text] if is_given else formula.conditions):
                for link in parse_chain(each, None, sequences) if indices else ():
                    is_about_more = len(link.gap.names) > 1 if is_given else link.gap.sequences
                    if (loose := link.variables & indices) and is_about_more:
                        index = min(loose)
                        raise InputError(
                            f"{slot.key}: in {each:.80}, {index} may be one number or each index "
                            rf"of the claim's sum; for each, assume \forall {index} \ge 1: ..."
                        )
