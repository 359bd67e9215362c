"""Runs claims, and keeps their files in step with them."""

from collections.abc import Generator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..claim import HERE, TIMEOUT, Claim, seconds
from ..errors import Drift, InputError, cause_of
from ..kernel.errors import KernelError
from ..keys import at
from ..outline.model import Setting
from ..outline.origin import PLAIN
from ..render.labels import MACROS
from ..render.style import Style
from ..result import Result, failed, overall
from . import store
from .evidence import CertificateEvidence
from .file import ClaimsFile, Entry, read_claims_file
from .from_latex import Translator, has_latex, located, notation_of
from .kinds import kind_module, read_claim
from .plan import Plan, Task
from .workers import in_turn, read_jobs
from .writing import locked

if TYPE_CHECKING:
    from ..outline.examples import Found
    from .folder import Proof  # it loads the typesetter, which `check` does without

_SHARED = ("shared files", "files")  # the name and kind of a result that is no claim's
_OUT_OF_DATE = (
    "This says only that the stored files are out of date, not that a claim is false. "
    "Run without --frozen to renew them."
)


class Options(NamedTuple):
    out: Path | None = None
    frozen: bool = False
    timeout: object = None  # for claims that have no timeout of their own
    notation: Mapping[str, str] = {}


class _Outcome(NamedTuple):
    result: Result
    proof: "Proof | None" = None
    outdated: bool = False  # the stored JSON is not of this claim, so its macros must go


def run_claim(kind: str, written: Mapping[str, object], out: Path | None = None) -> Result:
    """Bad input raises `InputError`. A fault of ours gives a result with the verdict `error`."""
    name, origin = kind, PLAIN
    try:
        if has_latex(written):
            written, origin = Translator(HERE, None, {}, []).claim(kind, written)
        if origin.fault:
            raise InputError(origin.fault)
        claim = read_claim(kind, written)
        name = claim.name
        if claim.keys.get("uses"):
            raise InputError("uses: only a claim in a claims file can use another")
        if out is None or _is_slip(claim):
            return located(kind_module(kind).solve(claim), origin)
        from .folder import save_one

        restored = _restored(claim, out)
        result = kind_module(kind).solve(claim) if restored is None else restored
        if result:
            save_one(
                out,
                _proof(result, Style(name, notation_of([origin], {})), out, restored is not None),
            )
    except (InputError, KernelError) as error:
        raise InputError(str(error)) from None
    except Exception as error:
        return failed(name, kind, cause_of(error))
    return located(result, origin)


def _restore(claim: Claim, path: Path, stored: str) -> Result:
    try:
        return kind_module(claim.kind).restore(claim, stored)
    except Drift as drift:
        raise Drift(f"{path} {drift}", drift.link) from None


def _restored(claim: Claim, out: Path) -> Result | None:
    """The result, if the stored JSON is of this very claim."""
    from .folder import refuse_unfit_name

    refuse_unfit_name(out, claim.name)
    try:
        stored = store.stored_text(path := out / f"{claim.name}.json")
        return _restore(claim, path, stored)
    except Drift:
        return None


def _proof(result: Result, style: Style, out: Path, restored: bool) -> "Proof":
    from .folder import Proof

    printed = store.printed_texts(out, result.certificate, style) if restored else {}
    texts = {
        ending: printed.get(ending) or result.render(target, style)
        for ending, target in store.TARGETS.items()
    }
    kept = restored and isinstance(result.evidence, CertificateEvidence)
    is_stored = len(printed) == len(texts)
    return Proof(result, style, {".json": result.certificate, **texts}, kept, is_stored)


def _frozen(claim: Claim, out: Path, style: Style) -> Result:
    try:
        stored = store.stored_text(path := out / f"{claim.name}.json")
        result = _restore(claim, path, stored)
        store.confirm_claim_files(out, stored, style)
    except Drift as drift:
        return _drifted(claim.name, claim.kind, drift)
    return result


def _drifted(name: str, kind: str, drift: Drift) -> Result:
    message = f"drift: {drift}\n{_OUT_OF_DATE}"
    return Result(name, kind, "refuted", failed_step=drift.link, message=message)


def _is_slip(claim: Claim) -> bool:
    """It has no files, so even a frozen run finds its counterexample again."""
    return claim.keys.get("expect") == "refuted"


def _attempt(task: Task, folder: Path, options: Options) -> _Outcome:
    """All the work on one claim, but for writing."""
    entry, outdated = task.entry, False
    try:
        if entry.origin.fault:
            raise InputError(entry.origin.fault)
        claim = read_claim(entry.kind, entry.written, folder)
        claim = claim._replace(surroundings=task.surroundings)
        if task.fault:
            raise InputError(task.fault)
        if task.waits_for:
            message = f"it waits for {task.waits_for}"
            return _Outcome(
                Result(claim.name, claim.kind, "undecided", message=message), None, True
            )
        if options.timeout and "timeout" in claim.keys.keys() - claim.given:
            claim = claim._replace(keys={**claim.keys, "timeout": options.timeout})
        notation = notation_of([entry.origin, *task.origins], options.notation)
        solve, style = kind_module(claim.kind).solve, Style(claim.name, notation)
        if options.out is None or _is_slip(claim):
            return _Outcome(solve(claim), outdated=True)
        if options.frozen:
            return _Outcome(_frozen(claim, options.out, style))
        restored = _restored(claim, options.out)
        outdated = restored is None
        result = solve(claim) if restored is None else restored
        proof = _proof(result, style, options.out, not outdated) if result else None
        return _Outcome(result, proof, outdated)
    except Exception as error:
        return _failed(entry, cause_of(error))._replace(outdated=outdated)


def _failed(entry: Entry, cause: str) -> _Outcome:
    return _Outcome(failed(entry.name, entry.kind, cause))


def _storable(outcome: _Outcome, entry: Entry, out: Path | None) -> _Outcome:
    """A file that is in the way is the error of its claim alone."""
    if out is None or outcome.proof is None or outcome.proof.is_stored:
        return outcome
    from .folder import refuse_loss

    try:
        refuse_loss(out, outcome.proof)
    except Exception as error:
        return _failed(entry, cause_of(error))._replace(outdated=outcome.outdated)
    return outcome


def run_file(path: Path, options: Options, jobs: object = 1) -> Generator[Result, None, None]:
    """The result of each claim, in order, and then any fault in the files that they share."""
    with at("timeout"):
        timeout = None if options.timeout is None else seconds(options.timeout)
    workers, claims = read_jobs(jobs), read_claims_file(path)
    out = path.parent if options.frozen and options.out is None else options.out
    options = options._replace(out=out, timeout=timeout, notation=claims.notation)
    work = partial(_attempt, folder=path.parent, options=options)
    outcomes: list[_Outcome] = []
    faults: list[Result] = []
    with at(path):
        plan = Plan(claims, _setting_examples(claims.setting, options))
    arriving = in_turn(
        work,
        plan.task,
        len(claims.entries),
        workers,
        lambda task, cause: _failed(task.entry, cause),
    )
    try:
        with closing(arriving):
            for outcome, entry in zip(arriving, claims.entries, strict=True):
                outcome = outcome._replace(result=located(outcome.result, entry.origin))
                outcomes.append(_storable(outcome, entry, out))
                result, place = outcomes[-1].result, f"{path}: {entry.kind} {entry.name!r}"
                is_plain = result or result.standing == "proved"
                yield result if is_plain else replace(result, message=f"{place}: {result.message}")
    finally:
        # An interrupted run, too, keeps the proofs that it found.
        if out is not None and not options.frozen:
            faults = _save(path, claims, out, outcomes)
    if out is not None and options.frozen and overall(each.result for each in outcomes) == "proved":
        faults = _confirm(path, claims, out, [each.result for each in outcomes if each.result])
    yield from faults


def _setting_examples(setting: Setting, options: Options) -> "Found":
    """Refuses contradictory facts, unless the folder shows that a run has been through them."""
    if options.frozen or not (setting.assume or setting.facts):
        return {}
    if options.out is not None:
        with suppress(Drift):
            store.confirm_setting(options.out, setting)
            return {}
    from .outlined import setting_examples

    return setting_examples(setting, float(seconds(options.timeout or TIMEOUT.default)))


def _save(path: Path, claims: ClaimsFile, out: Path, outcomes: Sequence[_Outcome]) -> list[Result]:
    from .folder import save_all

    proofs = [outcome.proof for outcome in outcomes if outcome.proof]
    outdated = {outcome.result.name for outcome in outcomes if outcome.outdated}
    try:
        if proofs or (out / MACROS).exists():
            with locked(out):
                # Or a slow run would put its old constants over those of one that started later.
                # As text, since nan differs from itself.
                if path.is_file() and repr(read_claims_file(path)) != repr(claims):
                    raise InputError(f"{path} changed during the run; run it again")
                names = [entry.name for entry in claims.entries]
                save_all(out, proofs, names, outdated, claims.setting, claims.all_notation)
    except Exception as error:
        return [failed(*_SHARED, f"{out} is not up to date: {cause_of(error)}")]
    return []


def _confirm(path: Path, claims: ClaimsFile, out: Path, results: Sequence[Result]) -> list[Result]:
    from .folder import confirm_shared

    try:
        if results or (out / MACROS).exists():
            confirm_shared(path, out, results, claims.all_notation)
            store.confirm_setting(out, claims.setting)
    except Drift as drift:
        return [_drifted(*_SHARED, drift)]
    except Exception as error:
        return [failed(*_SHARED, cause_of(error))]
    return []
