"""The certified constant as one key varies. Every point is a theorem with its own certificate."""

from collections.abc import Callable, Iterator, Mapping
from importlib.util import find_spec
from pathlib import Path

from ..claim import Keys
from ..errors import InputError
from ..jao.routes import ROUTES
from ..jao.sweep import Point, Sweep
from ..kernel.terms import Term
from ..keys import Key, choice, exact_term, key_spelling, rational, text, texts
from ..result import Result, failed
from ..values import value_of
from . import kind_theorem as theorem
from .kinds import read_claim
from .runner import run_claim
from .store import digest, edited, text_or_nothing
from .workers import in_parallel, read_jobs
from .writing import write_marked

MAX_POINTS = 500
_SEAL = "% Do not edit. body:"
DEFAULT_VALUES = {
    "kappa": "0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 1, 1.2, 1.4, 1.6, 1.8",
    "min_arms": "2, 4, 8, 12, 20, 50, 100, 1000",
    "max_delta": "0.01, 0.05, 0.1, 0.2, 0.25, 1/3, 0.4",
    "min_ratio": "1, 2, 4, 8, 16, 32, 100, 1000",
}
DEFAULT_ROUTES = tuple(name for name, route in ROUTES.items() if route.parameters)


def _values(written: object) -> list[Term]:
    """Numbers, in a list or separated by commas; FIRST:LAST:STEP is a range."""
    items = written if isinstance(written, list | tuple | range) else [written]
    parts = [p for item in items for p in (item.split(",") if isinstance(item, str) else [item])]
    values = [value for part in parts for value in _expanded(part)]
    if not 1 <= len(values) <= MAX_POINTS:
        raise InputError(f"expected from 1 to {MAX_POINTS} values")
    return values


def _expanded(part: object) -> Iterator[Term]:
    if not isinstance(part, str) or ":" not in part:
        yield exact_term(part)
        return
    if len(ends := part.split(":")) != 3:
        raise InputError(f"write the range {part.strip()!r} as FIRST:LAST:STEP")
    first, last, step = map(rational, ends)
    if step <= 0 or not 0 <= (last - first) / step < MAX_POINTS:
        raise InputError(f"the range {part.strip()!r} must rise, in at most {MAX_POINTS} values")
    yield from (exact_term(first + k * step) for k in range(int((last - first) / step) + 1))


def _routes(written: object) -> tuple[str, ...]:
    names = [name for each in texts(written) for name in each.split(",")]
    return tuple(dict.fromkeys(map(choice(*ROUTES), names)))


KEYS = Keys(
    Key(
        "vary",
        f"the key that varies: {', '.join(DEFAULT_VALUES)}",
        lambda value: choice(*DEFAULT_VALUES)(key_spelling(text(value))),
        "kappa",
        positional=True,
    ),
    Key(
        "values",
        "numbers separated by commas, or FIRST:LAST:STEP; may be repeated",
        _values,
        many=True,
    ),
    Key("route", "a route; may be repeated (default: all but two-sided)", _routes, many=True),
    *(key for key in theorem.KEYS if key.name not in ("route", "constant", "name")),
)


def _certified(keys: Mapping[str, object]) -> Result:
    return run_claim("theorem", keys)


def _failed(keys: Mapping[str, object], cause: str) -> Result:
    return failed(str(keys["name"]), "theorem", cause)


def run_sweep(written: Mapping[str, object], jobs: object = 1) -> Sweep:
    workers = read_jobs(jobs)
    own = KEYS.read(written)
    key, routes = own["vary"], own["route"] or DEFAULT_ROUTES
    fixed = {key_spelling(name): value for name, value in written.items() if value is not None}
    fixed = {name: fixed[name] for name in fixed if name not in ("vary", "values", "route")}
    if key in fixed:
        raise InputError(f"{key} varies; give its numbers as values")
    values = own["values"] or _values(DEFAULT_VALUES[key])
    claims = [
        {**fixed, "route": route, key: str(value), "name": route}
        for value in values
        for route in routes
    ]
    for keys in claims:
        theorem.asked(read_claim("theorem", keys))  # a bad value is reported before any work
    results = iter(list(in_parallel(_certified, claims, workers, _failed)))
    points = [
        Point(value_of(value), {route: next(results) for route in routes}) for value in values
    ]
    shown = {name: str(own[name]) for name in fixed if name not in ("form", "timeout")}
    return Sweep(key, own["form"] or "arms", shown, tuple(routes), tuple(points))


def _write_sealed(path: Path, table: str, mark: str) -> None:
    """The last line has a digest of the others, by which an edit shows."""
    earlier, sealed, rest = text_or_nothing(path).partition(_SEAL)
    if sealed and rest.strip() != digest(earlier):
        raise edited(path)
    content = f"{table}{_SEAL}{digest(table)}\n"
    write_marked(path, content.encode(), mark.encode(), keep=not sealed)


def writer_for(path: Path) -> Callable[[Sweep], None]:
    """Chosen by the file's ending, and before any work is done."""
    from ..jao import sweep_tables as tables

    ending = path.suffix.lower().lstrip(".")
    # Neither CSV nor a figure has a digest, so one that is replaced may have been edited.
    if ending == "csv":
        header = f"{tables.CSV_MARK}\n".encode()  # a column that was added breaks it
        return lambda sweep: write_marked(path, tables.as_csv(sweep).encode(), header, keep=True)
    if ending == "tex":
        return lambda sweep: _write_sealed(path, tables.latex(sweep), tables.MARK)
    if ending not in ("pdf", "svg", "png"):
        raise InputError(f"{path}: expected a name that ends in .csv, .tex, .pdf, .svg or .png")
    if find_spec("matplotlib") is None:
        raise InputError("a figure needs matplotlib: pip install matplotlib")
    from ..jao.sweep_figure import figure

    return lambda sweep: write_marked(path, figure(sweep, ending), tables.MARK.encode(), keep=True)
