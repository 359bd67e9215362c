"""The Python interface. Each kind of claim takes the keys that a claims file takes."""

from os import PathLike
from pathlib import Path

from .claims.certificates import check_file
from .claims.runner import Options, run_claim, run_file
from .claims.sweep import run_sweep
from .jao.sweep import Sweep
from .result import Result

Location = str | PathLike[str]


def _run(kind: str, keys: dict[str, object], out: Location | None) -> Result:
    return run_claim(kind, keys, None if out is None else Path(out))


def theorem(*, out: Location | None = None, **keys: object) -> Result:
    """The lower bound of Jaksch, Ortner and Auer (JMLR 2010, Section 6), in a whole regime.

    >>> theorem().values["constant"]
    Fraction(8283, 250000)
    >>> theorem(constant="0.0332").failed_step
    'constant'
    """
    return _run("theorem", keys, out)


def recursion(*, out: Location | None = None, **keys: object) -> Result:
    """Equations (34) and (35) for given numbers.

    >>> recursion(delta="1/5", eps="1/10", horizon=2, plays=[1, 0]).values["d_T"]
    Fraction(3, 50)
    """
    return _run("recursion", keys, out)


def instance(*, out: Location | None = None, **keys: object) -> Result:
    """Every equation, on one MDP and one learner.

    >>> instance(copies=1, arms=2, delta="1/3", eps="1/60", horizon=6).values["gain"]
    Fraction(21, 41)
    """
    return _run("instance", keys, out)


def inequality(claim: str | None = None, *, out: Location | None = None, **keys: object) -> Result:
    """Prove or refute a relation, as it stands in a paper, or `solve` for a closed form.

    >>> inequality("log(1 + x) <= x", assume=["x > -1"]).verdict
    'proved'
    """
    return _run("inequality", {"claim": claim, **keys}, out)


def run(
    file: Location,
    *,
    out: Location | None = None,
    frozen: bool = False,
    jobs: int = 1,
    timeout: object = None,
) -> list[Result]:
    """Every claim of a file. A bad claim gives a result with the verdict `error`."""
    options = Options(None if out is None else Path(out), frozen, timeout)
    return list(run_file(Path(file), options, jobs))


def sweep(vary: str = "kappa", *, jobs: int = 1, **keys: object) -> Sweep:
    """The theorem for each route, at each of the `values` of one key.

    >>> [point] = sweep("min_arms", values=[20], route="sharp").points
    >>> point.results["sharp"].values["constant"]
    Fraction(117479, 1000000)
    """
    return run_sweep({"vary": vary, **keys}, jobs)


def check(file: Location) -> Result:
    """Run the trusted checker alone on a certificate. An invalid one is `refuted`."""
    return check_file(Path(file))
