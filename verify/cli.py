"""What each command does."""

import gc
import os
import re
import shlex
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from io import TextIOWrapper
from pathlib import Path
from signal import SIGINT, SIGTERM, signal
from typing import NoReturn

from .claims import report
from .claims import sweep as sweeps
from .claims.evidence import CertificateEvidence
from .claims.file import read_claims_file
from .claims.kinds import keys_of
from .claims.runner import Options, run_check, run_claim, run_file
from .claims.writing import write_marked, write_whole
from .command_line import junit_files, parse, written_keys
from .errors import Drift, InputError, cause_of
from .examples import example_file
from .kernel.summary import summary
from .render.style import Style
from .result import EXIT_CODES, Result, failed, overall


class _Terminated(KeyboardInterrupt):
    """SIGTERM, which is cleaned up after as Ctrl-C is."""


def _print_errors(results: Iterable[Result]) -> None:
    for result in results:
        if result.verdict == "error":
            print(f"error: {result.message}", file=sys.stderr)


def _report(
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
        return report.result_line(result) if brief and result.standing == "proved" else str(result)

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
        _print_errors([result])
    if as_json:
        print(report.results_json(seen, parts))
    elif brief or len(seen) > 1:
        print(report.tally(seen))
    return seen


def _one_claim(arguments: Namespace) -> int:
    kind = arguments.command
    result = run_claim(kind, written_keys(arguments, keys_of(kind)), arguments.out)
    return EXIT_CODES[overall(_report([result], arguments.json))]


def _write_junit(
    path: Path | None, source: object, results: Sequence[Result], stopped_by: str | None
) -> None:
    if path is not None:
        stop = [] if stopped_by is None else [failed("the run", "run", stopped_by)]
        write_marked(path, report.junit_xml([*results, *stop], str(source)), report.JUNIT_MARK)


def _run(arguments: Namespace) -> int:
    options = Options(arguments.out, arguments.frozen, arguments.timeout)
    seen: list[Result] = []
    stopped_by: str | None = "it did not finish"
    # First of all, so that not even a killed run leaves the report of an earlier one.
    _write_junit(arguments.junit, arguments.file, seen, stopped_by)
    try:
        with closing(run_file(arguments.file, options, arguments.jobs)) as results:
            _report(results, arguments.json, not arguments.verbose, seen.append)
        stopped_by = None
    except Exception as error:
        stopped_by = cause_of(error)
        raise
    finally:
        _write_junit(arguments.junit, arguments.file, seen, stopped_by)
    return EXIT_CODES[overall(seen)]


def _checked(path: Path) -> Result:
    try:
        return run_check(path)
    except InputError as error:
        return failed(path.stem, "certificate", str(error))


def _check(arguments: Namespace) -> int:
    results = list(map(_checked, arguments.certificates))
    for position, result in enumerate(results):
        if isinstance(result.evidence, CertificateEvidence) and not arguments.json:
            statement = re.sub(r"(?m)^  ", "", summary(result.evidence.checked))
            results[position] = Result(result.name, result.kind, result.verdict, message=statement)
    return EXIT_CODES[overall(_report(results, arguments.json))]


def _render(arguments: Namespace) -> int:
    result = run_check(arguments.certificate)
    if not result:
        print(result.message, file=sys.stderr)
        return EXIT_CODES[result.verdict]
    notation = read_claims_file(arguments.notation).all_notation if arguments.notation else {}
    step = arguments.step and arguments.step.strip()
    style = Style(result.name, notation, arguments.detail, step, arguments.standalone)
    print(result.render(arguments.to, style), end="")
    return 0


def _sweep(arguments: Namespace) -> int:
    from .jao.sweep_tables import TABLES

    save = sweeps.writer_for(arguments.out) if arguments.out else None
    sweep = sweeps.run_sweep(written_keys(arguments, sweeps.KEYS), arguments.jobs)
    if save:
        save(sweep)
    results = [result for point in sweep.points for result in point.results.values()]
    if arguments.json:
        results = _report(results, as_json=True)
    else:
        print(TABLES[arguments.to](sweep), end="")
        _print_errors(results)
    # A route that gives nothing at some value is an answer, and no failure.
    return EXIT_CODES[overall(result for result in results if result.verdict != "refuted")]


def _pdf(arguments: Namespace) -> int:
    from .claims.appendix import build

    try:
        faults = build(arguments.file, arguments.folder, arguments.out)
    except Drift as error:
        faults = [str(error)]
    if faults:
        raise InputError("\n".join(faults))
    return 0


def _init(arguments: Namespace) -> int:
    path = arguments.file / "claims.toml" if arguments.file.is_dir() else arguments.file
    if os.path.lexists(path):
        raise InputError(f"{path} exists, and is left as it is")
    if arguments.paper:
        return _draft(arguments, path)
    write_whole({path: example_file(arguments.example)})
    print(f"wrote {path}; next: jao-verify run {shlex.quote(str(path))} --out proofs")
    return 0


def _draft(arguments: Namespace, path: Path) -> int:
    from .outline.latex.draft import draft
    from .outline.latex.paper import Paper

    if arguments.example:
        raise InputError("give --example or --paper, not both")
    way = Path(os.path.relpath(arguments.paper.resolve(), path.parent.resolve()))
    write_whole({path: draft(Paper(arguments.paper), way.as_posix()).encode()})
    print(f"wrote {path}; next: take the # from the entries to check, and add their hypotheses")
    return 0


def _act(words: Sequence[str]) -> int:
    try:
        arguments = parse(words)
    except InputError as error:
        # A mistyped command must not leave the last report either.
        with suppress(InputError):
            for path in junit_files(words):
                _write_junit(path, "the command line", [], str(error))
        raise
    acts = {
        "run": _run,
        "check": _check,
        "render": _render,
        "sweep": _sweep,
        "pdf": _pdf,
        "init": _init,
    }
    code = acts.get(arguments.command, _one_claim)(arguments)
    sys.stdout.flush()
    return code


def _terminate(*_: object) -> NoReturn:
    raise _Terminated


def main(words: Sequence[str] | None = None) -> int:
    if words is None:
        # Terms live to the end of the process, so frequent collections would free little.
        gc.set_threshold(100_000)
    if isinstance(sys.stdout, TextIOWrapper):
        # On Windows, output to a file would otherwise be in a code page that has no ε.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with ExitStack() as stack:
            with suppress(ValueError):  # only the main thread has signals
                stack.callback(signal, SIGTERM, signal(SIGTERM, _terminate))
            return _act(sys.argv[1:] if words is None else words)
    except KeyboardInterrupt as stop:
        print("interrupted", file=sys.stderr)
        return 128 + (SIGTERM if isinstance(stop, _Terminated) else SIGINT)
    except BrokenPipeError:
        # As the docs of `signal` advise, so that Python's last flush does not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:  # Python's own exit code for it is that of `refuted`
        print(f"error: {cause_of(error)}", file=sys.stderr)
    return EXIT_CODES["error"]
