"""The entry point, and `check`, which starts without the code of the other commands."""

import atexit
import gc
import os
import re
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from io import TextIOWrapper
from pathlib import Path
from signal import SIGINT, SIGTERM, signal
from typing import NoReturn

from .claims.certificates import check_file
from .claims.evidence import CertificateEvidence
from .claims.report import print_results
from .command_line import parse
from .errors import InputError, cause_of
from .kernel.summary import summary
from .result import EXIT_CODES, Result, failed, overall


class _Terminated(KeyboardInterrupt):
    """SIGTERM, which is cleaned up after as Ctrl-C is."""


def _checked(path: Path) -> Result:
    try:
        return check_file(path)
    except InputError as error:
        return failed(path.stem, "certificate", str(error))


def _check(arguments: Namespace) -> int:
    results = list(map(_checked, arguments.certificates))
    for position, result in enumerate(results):
        if isinstance(result.evidence, CertificateEvidence) and not arguments.json:
            statement = re.sub(r"(?m)^  ", "", summary(result.evidence.checked))
            results[position] = Result(result.name, result.kind, result.verdict, message=statement)
    return EXIT_CODES[overall(print_results(results, arguments.json))]


def _act(words: Sequence[str]) -> int:
    try:
        arguments = parse(words)
    except InputError as error:
        from .commands import report_mistyped

        report_mistyped(words, str(error))
        raise
    if arguments.command == "check":
        code = _check(arguments)
    else:
        from .commands import act

        code = act(arguments)
    sys.stdout.flush()
    return code


def _terminate(*_: object) -> NoReturn:
    raise _Terminated


def main(words: Sequence[str] | None = None) -> int:
    if words is None:
        # Terms live to the end of the process, so frequent collections would free little.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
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
