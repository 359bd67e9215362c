"""The folder of `--out`: each claim's files, and those that they share."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import Drift, InputError
from ..keys import at
from ..outline.model import Setting
from ..render.labels import APPENDIX, BIBLIOGRAPHY, MACROS
from ..render.style import Style
from ..result import Result
from . import macros, store
from .evidence import CertificateEvidence
from .file import folded, refuse_reserved
from .store import text_or_nothing
from .whole_file import appendix
from .writing import (
    backup_path,
    foreign,
    is_vacant,
    locked,
    refuse_read_only,
    remove_drafts,
    write_whole,
)

_OUR_LAYOUT = re.compile(
    r'\{\n "format": "jao-verify([ -]\w+)",\n "version": (\d+),\n "(claim": \{"|kind")'
)


class Proof(NamedTuple):
    """What is to be stored for a proved claim."""

    result: Result
    style: Style
    texts: Mapping[str, str]  # by the ending of the file, and without a stamp
    kept: bool  # its certificate was in the folder already
    is_stored: bool  # so were all its files, unedited


def refuse_unfit_name(folder: Path, name: str) -> None:
    """Files that are there already stay usable, whatever their name."""
    from pathvalidate import is_valid_filename

    refuse_reserved(name)
    if os.path.exists(folder / (file := f"{name}.json")):
        return
    if not is_valid_filename(file, platform="universal"):
        raise InputError(
            f"name: Windows cannot check out a file called {file!r}; "
            'use none of < > : " \\ | ? *, and no device name such as CON, AUX or NUL'
        )
    ours = {folded(name + ending): name + ending for ending in store.ENDINGS}
    for other in os.listdir(folder) if os.path.isdir(folder) else ():
        if not os.path.lexists(folder / ours.get(folded(other), other)):
            raise InputError(
                f"name: Windows and macOS cannot tell {ours[folded(other)]} from {folder / other}; "
                "delete or rename the files of that name"
            )


def _stored_jsons(folder: Path) -> dict[str, str]:
    paths = filter(store.is_generated, folder.glob("*.json"))
    return {path.stem: text_or_nothing(path) for path in paths}


def _may_be_edited(folder: Path, stored_json: str, name: str) -> bool:
    """Of what passes for our work: release 0.1 stamped an edited certificate as it did its own."""
    texts = (text_or_nothing(folder / f"{name}{ending}") for ending in store.TARGETS)
    is_on_record = any(stamp and stamp.json for stamp in map(store.stamp_of, texts))
    layout = _OUR_LAYOUT.match(stored_json)
    return bool(layout and layout[1] == " certificate" and (layout[2] == "1" or not is_on_record))


def _is_our_work(folder: Path, stored_json: str, style: Style) -> bool:
    """JSON has no stamp, so those of the files that were made from it say who wrote it."""
    texts = (text_or_nothing(folder / f"{style.name}{ending}") for ending in store.TARGETS)
    stamps = list(filter(None, map(store.stamp_of, texts)))
    if origins := {stamp.json for stamp in stamps if stamp.json}:
        return store.digest(stored_json) in origins
    # Without that record: it is laid out as ours are, and unchanged since a run saw it.
    if not _OUR_LAYOUT.match(stored_json):
        return False
    sources = [store.claim_source(stored_json, each) for each in (style, Style(style.name))]
    if {stamp.source for stamp in stamps} & {store.digest(each.text) for each in sources}:
        return True
    shared = store.stamp_of(text_or_nothing(folder / MACROS))
    source = store.macros_source(_stored_jsons(folder))
    return shared is not None and shared.source == store.digest(source.text)


def _changes(files: Mapping[Path, str]) -> dict[Path, str]:
    """Line ends make no difference, so a checkout on Windows is not rewritten."""
    changed = {path: text for path, text in files.items() if text != text_or_nothing(path)}
    for path in changed:
        if path.suffix != ".json":
            store.refuse_typed(path)
        refuse_read_only(path)
    return changed


def _claim_changes(folder: Path, proof: Proof) -> dict[Path, str]:
    """Raises `InputError` if they would lose what a person typed."""
    style, text = proof.style, proof.texts[".json"]
    path = folder / f"{style.name}.json"
    stored = text_or_nothing(path)
    if not (stored == text or is_vacant(path) or _is_our_work(folder, stored, style)):
        with at(f"{path.name} does not fit the claim"):
            raise store.edited(path) if store.is_generated(path) else foreign(path)
    by_hand = proof.kept and not _is_our_work(folder, text, style)
    origin = store.BY_HAND if by_hand else store.digest(text)
    files, source = {path: text}, store.claim_source(text, style)
    if stored != text and _may_be_edited(folder, stored, style.name):
        files[backup_path(folder / style.name, stored.encode())] = stored
    for ending in store.TARGETS:
        path = folder / f"{style.name}{ending}"
        files[path] = store.stamped(path, proof.texts[ending], source, origin)
    return _changes(files)


def refuse_loss(folder: Path, proof: Proof) -> None:
    with locked(folder):
        _claim_changes(folder, proof)


def save_one(folder: Path, proof: Proof) -> None:
    """A lone claim starts no macros file, but keeps one that exists in step."""
    with locked(folder):
        files = _claim_changes(folder, proof)
        if store.is_generated(folder / MACROS):
            files |= _macros_changes(folder, [proof], _stored_jsons(folder), ())
        _write(folder, files)


def save_all(
    folder: Path,
    proofs: Sequence[Proof],
    names: Collection[str],
    outdated: Collection[str],
    setting: Setting,
    notation: Mapping[str, str],
) -> None:
    """Stores the proofs and the shared files, all or none. The caller holds the lock."""
    bibliography = store.stamped(
        folder / BIBLIOGRAPHY, macros.bibliography(), store.setting_source(setting)
    )
    files = _changes({folder / BIBLIOGRAPHY: bibliography})
    for proof in proofs:
        files |= _claim_changes(folder, proof)
    # A claim that is not proved now keeps its files, and so its place in the appendix.
    unproved = set(names) - {proof.style.name for proof in proofs}
    if not ((folder / APPENDIX).exists() and unproved & _stored_jsons(folder).keys()):
        files |= _appendix_changes(folder, proofs, notation)
    _write(folder, files | _macros_changes(folder, proofs, names, outdated))


def _appendix_changes(
    folder: Path, proofs: Sequence[Proof], notation: Mapping[str, str]
) -> dict[Path, str]:
    path = folder / APPENDIX
    jsons = {proof.style.name: proof.texts[".json"] for proof in proofs}
    source = store.appendix_source(jsons, notation)
    if store.current_body(path, source) is not None:
        return {}
    results = [proof.result for proof in proofs]
    tables = [
        proof.texts[".tex"]
        for proof in proofs
        if not isinstance(proof.result.evidence, CertificateEvidence)
    ]
    return _changes({path: store.stamped(path, appendix(results, tables, notation), source)})


def _write(folder: Path, files: Mapping[Path, str]) -> None:
    remove_drafts(folder, (*store.ENDINGS, ".bib", ".bak"))
    write_whole({path: text.encode() for path, text in files.items()})


def _macros_changes(
    folder: Path, proofs: Sequence[Proof], names: Collection[str], outdated: Collection[str]
) -> dict[Path, str]:
    """A claim with no new proof keeps the macros that its JSON bears out, unless it is outdated."""
    path, new = folder / MACROS, {proof.style.name: proof.texts[".json"] for proof in proofs}
    earlier, others, kept = macros.definitions_in(text_or_nothing(path)), {}, {}
    for name in set(names) - set(new):
        # A name that is an error may lead out of the folder.
        if Path(name).name == name and (stored := text_or_nothing(folder / f"{name}.json")):
            others[name] = stored
            supported = set() if name in outdated else macros.supported_by(name, stored)
            kept[name] = [line for line in earlier if line in supported]
    body = macros.macros([proof.result for proof in proofs], kept)
    return _changes({path: store.stamped(path, body, store.macros_source(others | new))})


def confirm_shared(
    claims_file: Path, folder: Path, results: Sequence[Result], notation: Mapping[str, str]
) -> None:
    """Raises `Drift` unless the folder holds these claims alone, and their numbers as macros."""
    stored = {each.name: store.stored_text(folder / f"{each.name}.json") for each in results}
    _refuse_orphans(claims_file, folder, stored)
    store.confirm_stamp(path := folder / MACROS, store.macros_source(stored), "a claim")
    if (folder / APPENDIX).exists():  # release 0.1 wrote none
        source = store.appendix_source(stored, notation)
        store.confirm_stamp(folder / APPENDIX, source, "a claim, their order or the notation")
    found = set(macros.definitions_in(store.stored_text(path)))
    supported = {name: macros.supported_by(name, text) for name, text in stored.items()}
    if wrong := found.difference(*supported.values()):
        raise Drift(f"{path} has a number that no stored claim gives: {min(wrong)}")
    for result in results:
        if macros.definitions(result) and not found & supported[result.name]:
            raise Drift(f"{path} lacks the numbers of {result.name!r}")


def _refuse_orphans(claims_file: Path, folder: Path, names: Collection[str]) -> None:
    """A paper could go on using the files of a claim that nothing checks any more."""
    files = [MACROS, APPENDIX, *(name + ending for name in names for ending in store.ENDINGS)]
    expected = {folded(file): folder / file for file in files}
    for path in sorted(folder.iterdir()):
        if path.suffix not in store.ENDINGS or not path.is_file():
            continue
        # macOS may list a name in another spelling than it was given.
        twin = expected.get(folded(path.name))
        if not (twin and twin.exists() and twin.samefile(path)) and store.is_generated(path):
            raise Drift(f"{path} was made for a claim that {claims_file} does not have; delete it")
