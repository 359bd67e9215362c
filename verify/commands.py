"""What each command does, other than `check`."""

import os
import shlex
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

from .claims import report
from .claims import sweep as sweeps
from .claims.certificates import check_file
from .claims.file import read_claims_file
from .claims.kinds import keys_of
from .claims.runner import Options, run_claim, run_file
from .claims.writing import write_marked, write_whole
from .command_line import junit_files, written_keys
from .errors import Drift, InputError, cause_of
from .examples import example_file
from .render.style import Style
from .result import EXIT_CODES, Result, failed, overall


def _one_claim(arguments: Namespace) -> int:
    kind = arguments.command
    result = run_claim(kind, written_keys(arguments, keys_of(kind)), arguments.out)
    return EXIT_CODES[overall(report.print_results([result], arguments.json))]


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
            report.print_results(results, arguments.json, not arguments.verbose, seen.append)
        stopped_by = None
    except Exception as error:
        stopped_by = cause_of(error)
        raise
    finally:
        _write_junit(arguments.junit, arguments.file, seen, stopped_by)
    return EXIT_CODES[overall(seen)]


def _render(arguments: Namespace) -> int:
    result = check_file(arguments.certificate)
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
        results = report.print_results(results, as_json=True)
    else:
        print(TABLES[arguments.to](sweep), end="")
        report.print_errors(results)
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


def report_mistyped(words: Sequence[str], cause: str) -> None:
    """A command that cannot be read must not leave the last report either."""
    with suppress(InputError):
        for path in junit_files(words):
            _write_junit(path, "the command line", [], cause)


def act(arguments: Namespace) -> int:
    acts = {"run": _run, "render": _render, "sweep": _sweep, "pdf": _pdf, "init": _init}
    return acts.get(arguments.command, _one_claim)(arguments)
