"""Reads the command line."""

import re
from argparse import Action, ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from .errors import InputError
from .keys import Key, unknown
from .render.style import DETAILS, TARGETS

_EXIT_HELP = "exit code: 0 proved, 1 refuted, 2 bad input or another error, 3 undecided"


class _Once(Action):
    """By default, argparse lets the last of two values win in silence."""

    def __call__(self, _: ArgumentParser, found: Namespace, value: Any, flag: Any = None) -> None:
        if (first := vars(found).setdefault(f"first {self.dest}", value)) != value:
            raise _given_twice(flag, first, value)
        setattr(found, self.dest, value)


def _given_twice(what: str, *values: object) -> InputError:
    shown = " and ".join(repr(str(value).strip()) for value in values)
    return InputError(f"{what} is given twice, as {shown}; it takes one value")


class _Parser(ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.register("action", None, _Once)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


class _Version(Action):
    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> NoReturn:
        from importlib.metadata import version

        print(f"jao-verify {version('jao-verify')}")
        parser.exit()


def _add_keys(command: ArgumentParser, keys: Iterable[Key]) -> None:
    for key in keys:
        shown = key.default not in (None, [], False)
        help_text = f"{key.help} (default: {key.default})" if shown else key.help
        flag = f"--{key.name.replace('_', '-')}"
        if key.positional:
            command.add_argument(f"{key.name}_given", metavar=key.name, nargs="?", help=help_text)
            command.add_argument(flag, help=f"the same as the argument {key.name}")
        elif key.switch:
            command.add_argument(flag, action="store_true", default=None, help=help_text)
        else:
            command.add_argument(flag, action="append" if key.many else _Once, help=help_text)


def written_keys(arguments: Namespace, keys: Iterable[Key]) -> dict[str, object]:
    written = {}
    for key in keys:
        bare, value = getattr(arguments, f"{key.name}_given", None), getattr(arguments, key.name)
        if bare is not None and value not in (None, bare):
            raise _given_twice(key.name, bare, value)
        value = value if bare is None else bare
        written[key.name] = value[0] if isinstance(value, list) and len(value) == 1 else value
    return written


def _parser(only_check: bool) -> ArgumentParser:
    parser = _Parser(
        prog="jao-verify",
        description="An exact verifier for the regret lower bound of Jaksch, Ortner and Auer.",
        epilog=_EXIT_HELP,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add(name: str, purpose: str, verdict: bool = True) -> ArgumentParser:
        epilog = _EXIT_HELP if verdict else None
        command = commands.add_parser(
            name, help=purpose, description=purpose, epilog=epilog, allow_abbrev=False
        )
        command.set_defaults(subparser=command)
        if verdict:
            command.add_argument("--json", action="store_true", help="print only JSON")
        return command

    command = add("check", "The trusted checker alone, on stored certificates.")
    command.add_argument("certificates", type=Path, nargs="+", metavar="CERT.json")
    if not only_check:
        _add_other_commands(add)
    return parser


def _add_other_commands(add: Callable[..., ArgumentParser]) -> None:
    """Their options are the keys of each kind of claim, which take a while to load."""
    from .claim import TIMEOUT
    from .claims import sweep as sweeps
    from .claims.kinds import KINDS, keys_of, kind_module
    from .examples import examples

    for kind in KINDS:
        command = add(kind, str(kind_module(kind).__doc__).splitlines()[0])
        _add_keys(command, keys_of(kind))
        command.add_argument("--out", type=Path, metavar="DIR", help="write NAME.json, .tex, .md")

    command = add("run", "Every claim of a TOML file.")
    command.add_argument("file", type=Path)
    command.add_argument("--out", type=Path, metavar="DIR", help="keep each claim's files here")
    command.add_argument(
        "--frozen",
        action="store_true",
        help="write and search nothing; fail if the files in DIR (default: the folder of the "
        "claims file) are missing, invalid, edited or made for another claim",
    )
    command.add_argument("--jobs", default=1, metavar="N", help="claims to run at once")
    command.add_argument("--junit", type=Path, metavar="FILE", help="write a JUnit XML report")
    command.add_argument("-v", "--verbose", action="store_true", help="also list the steps")
    _add_keys(command, [TIMEOUT])

    command = add("render", "Check a certificate, then print it as a proof.", verdict=False)
    command.add_argument("certificate", type=Path, metavar="CERT.json")
    command.add_argument("--to", choices=TARGETS, type=str.lower, default="text")
    command.add_argument("--standalone", action="store_true", help="a whole LaTeX document")
    command.add_argument("--detail", choices=DETAILS, default="summary")
    command.add_argument("--step", metavar="LABEL", help="one step, with what it rests on")
    command.add_argument("--notation", type=Path, metavar="FILE", help="a claims file's [notation]")

    command = add("pdf", "Typeset what run --out wrote, in three layouts.", verdict=False)
    command.add_argument("file", type=Path, help="the claims file")
    command.add_argument("folder", type=Path, help="where run --out wrote its files")
    command.add_argument("out", type=Path, help="where the PDFs go")

    command = add("sweep", "The certified constant of each route, as one key varies.")
    _add_keys(command, sweeps.KEYS)
    command.add_argument("--to", choices=("text", "csv", "latex"), type=str.lower, default="text")
    command.add_argument(
        "--out", type=Path, metavar="FILE", help="write a .csv, .tex, .pdf, .svg or .png"
    )
    command.add_argument("--jobs", default=1, metavar="N", help="points to run at once")

    command = add("init", "Write a starter claims file; never overwrites one.", verdict=False)
    command.add_argument("file", type=Path, nargs="?", default=Path("claims.toml"))
    command.add_argument(
        "--example", metavar="NAME", help=f"a whole proof to start from: {', '.join(examples())}"
    )
    command.add_argument(
        "--paper", type=Path, metavar="MAIN.tex", help="draft an entry for each labelled display"
    )


def parse(words: Sequence[str]) -> Namespace:
    # argparse takes -1<=x for an option, but never a word with a space in it.
    words = [f" {word}" if re.match(r"-(?!-|[hv]$).", word) else word for word in words]
    parser = _parser(only_check=words[:1] == ["check"])
    arguments, extra = parser.parse_known_args(words)
    if extra and extra[0].startswith("--"):
        flags = re.findall(r"--[a-z-]+", arguments.subparser.format_usage())
        raise unknown("option", extra[0].partition("=")[0], flags)
    if extra:
        arguments.subparser.error(f"unexpected argument {extra[0]!r}; quote an expression")
    return arguments


def junit_files(words: Sequence[str]) -> list[Path]:
    """Those that a command names, even if the rest of it cannot be read."""
    parser = _Parser(add_help=False, allow_abbrev=False)
    parser.add_argument("--junit", type=Path, action="append")
    return parser.parse_known_args(words)[0].junit or []
